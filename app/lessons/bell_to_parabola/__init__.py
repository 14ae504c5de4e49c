"""Lesson 5."""

from whysquared.charts.picture import number
from whysquared.lessons.bell_to_parabola.figure import NOISE, SIGMA, VIEW, MorphKnobs
from whysquared.lessons.lesson import Lesson, Option, Question, Verdict
from whysquared.scene import ModelSpec, NoiseSpec, Scene, Simulated, points_of
from whysquared.stats import fit, score

OPENING = Scene(
    page="bell-to-parabola",
    step="predict",
    data=Simulated(n=12, seed=8, sigma=SIGMA),
    model=ModelSpec(noise=NoiseSpec(scale=SIGMA)),
)
TILT, ALLOWANCE = 0.15, 3.0


def facts() -> dict[str, float]:
    return {"sigma": SIGMA, "tilt": TILT, "allowance": ALLOWANCE}


def challenge(scene: Scene, knobs: MorphKnobs) -> Verdict:
    points = points_of(scene)
    best = fit(points.x, points.y, noise=NOISE)
    tilt = abs(knobs.slope - float(best.coefficients[1]))
    excess = score(points.x, points.y, (knobs.intercept, knobs.slope), noise=NOISE).nll - best.nll
    if tilt < TILT:
        return Verdict(False, f"Your slope is only {number(tilt, 2)} from the best. Tilt the line further.")
    if excess > ALLOWANCE:
        return Verdict(
            False,
            f"The NLL is {number(excess, 3)} above the least. Stay on the valley floor, and tilt no more "
            "than you must.",
        )
    return Verdict(
        True,
        "A steeper line with a lower intercept, or the reverse, still passes through the middle of the "
        "points. Along that valley the data say little.",
    )


LESSON = Lesson(
    title="From bell to parabola",
    teaser="Take the log of a bell, turn it over, and the square appears.",
    view=VIEW,
    opening=OPENING,
    cover=("sum", "loss"),
    compute_facts=facts,
    challenge=challenge,
    questions={
        "shape": Question(
            "What shape is $-\\log p(r)$?",
            (
                Option(
                    "An upside-down bell, flat at both ends.",
                    "That is $-p(r)$. The log matters: as $p$ nears zero, $-\\log p$ grows without limit.",
                ),
                Option(
                    "A V with straight sides.",
                    "Straight sides need a density that falls by the same factor at each step. The bell’s "
                    "falls ever faster.",
                ),
                Option("A U that keeps getting steeper.", "Exactly a parabola, as you will see.", right=True),
            ),
        ),
        "affine": Question(
            "With σ fixed, one line has twice the MSE of another. What about its NLL?",
            (
                Option(
                    "It is larger, though not in general twice as large.",
                    "Only the first term doubles. The constant stays, and may have either sign.",
                    right=True,
                ),
                Option(
                    "It is twice as large, because NLL is proportional to MSE.",
                    "That forgets the plinth, $\\frac{n}{2} \\log 2\\pi\\sigma^2$, which does not double.",
                ),
                Option(
                    "It is smaller, because the data term is $-\\text{SSE}/2\\sigma^2$.",
                    "That minus sign belongs to the log-likelihood, which we maximise. The NLL has a plus.",
                ),
            ),
        ),
    },
)
