"""The negative log of a Gaussian is a parabola, so maximum likelihood is least squares."""

from whysquared.charts import number
from whysquared.lessons.bell_to_parabola import figure
from whysquared.lessons.bell_to_parabola.figure import NOISE, SIGMA, MorphKnobs
from whysquared.lessons.lesson import Lesson, Option, Question, RightOption, Step, Verdict, remember
from whysquared.scene import ModelSpec, NoiseSpec, Scene, Simulated, points_of
from whysquared.stats import fit, score

TILT, ALLOWANCE = 0.15, 3.0


def facts() -> dict[str, float]:
    return {"sigma": SIGMA, "tilt": TILT, "allowance": ALLOWANCE}


def challenge(scene: Scene, knobs: MorphKnobs) -> Verdict:
    points = points_of(scene)
    best = fit(points.x, points.y, noise=NOISE)
    tilt = abs(knobs.slope - float(best.coefficients[1]))
    excess = score(points.x, points.y, knobs.line, noise=NOISE).nll - best.nll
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


PREDICT = Question(
    "shape",
    r"What shape is $-\log p(r)$?",
    Option(
        "An upside-down bell, flat at both ends.",
        r"That is $-p(r)$. The log matters: as $p$ nears zero, $-\log p$ grows without limit.",
    ),
    Option(
        "A V with straight sides.",
        "Straight sides need a density that falls by the same factor at each step. The bell’s falls ever "
        "faster.",
    ),
    RightOption("A U that keeps getting steeper.", "Exactly a parabola, as you will see."),
)
CHECK = Question(
    "affine",
    "With σ fixed, one line has twice the MSE of another. What about its NLL?",
    RightOption(
        "It is larger, though not in general twice as large.",
        "Only the first term doubles. The constant stays, and may have either sign.",
    ),
    Option(
        "It is twice as large, because NLL is proportional to MSE.",
        r"That forgets the plinth, $\frac{n}{2} \log 2\pi\sigma^2$, which does not double.",
    ),
    Option(
        r"It is smaller, because the data term is $-\text{SSE}/2\sigma^2$.",
        "That minus sign belongs to the log-likelihood, which we maximise. The NLL has a plus.",
    ),
)

ROUGH = MorphKnobs().model_dump(include={"intercept", "slope"})
STEPS = (
    Step("predict", "Predict", "A bell, about to change", {"morph": 0}, asks=PREDICT),
    Step("log", "Try", "Take the log", {"morph": 0}),
    Step("flip", "See", "Turn it over", {"morph": 1}),
    Step("algebra", "Explain", "The square was there all along", {"morph": 0}),
    Step("sum", "Explain", "Add up the points", draw=figure.draw_sum),
    Step("surface", "Try", "Every line at once", draw=figure.draw_surface),
    Step("five", "See", "Five scores, one answer", {"slope": 0.45}, draw=figure.draw_five),
    Step("challenge", "Challenge", "Wrong, but hardly worse", ROUGH, draw=figure.draw_surface),
    Step("check", "Check", "Same thing, or not?", asks=CHECK, draw=figure.draw_five),
    remember({"morph": 2}),
)
LESSON = Lesson(
    __name__,
    title="From bell to parabola",
    teaser="Take the log of a bell, turn it over, and the square appears.",
    figure=figure.VIEW,
    steps=STEPS,
    scene=Scene(data=Simulated(n=12, seed=8, sigma=SIGMA), model=ModelSpec(noise=NoiseSpec(scale=SIGMA))),
    cover=("sum", "loss"),
    compute_facts=facts,
    challenge=challenge,
)
