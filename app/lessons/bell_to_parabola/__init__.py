"""The negative log of a Gaussian is a parabola, so maximum likelihood is least squares."""

from whysquared.charts import number
from whysquared.lessons.bell_to_parabola import figure
from whysquared.lessons.bell_to_parabola.figure import SIGMA, MorphKnobs
from whysquared.lessons.lesson import Lesson, Option, Question, RightOption, Step, Verdict, remember
from whysquared.scene import ModelSpec, NoiseSpec, Scene, Simulated, points_of

TILT, ALLOWANCE = 0.2, 8.0


def facts() -> dict[str, float]:
    at_0, at_1, at_2 = (float(figure.NOISE.density(r)) for r in (0.0, 1.0, 2.0))
    ratios = {"first_ratio": round(at_0 / at_1), "second_ratio": round(at_1 / at_2)}
    return {"sigma": SIGMA, "tilt": TILT, "allowance": ALLOWANCE, **ratios}


def challenge(scene: Scene, knobs: MorphKnobs) -> Verdict:
    points = points_of(scene)
    tilt, excess = figure.from_the_best(points, knobs)
    if abs(tilt) < TILT:
        return Verdict(
            False,
            f"Your slope is too close to the best slope: the difference is {number(abs(tilt))}. "
            f"Drag the handle {'down' if tilt < 0 else 'up'}.",
        )
    if excess > ALLOWANCE:
        # For any slope, the best intercept is the one that makes the mean residual zero.
        lift = float((points.y - knobs.slope * points.x).mean()) - knobs.intercept
        centred = knobs.model_copy(update={"intercept": knobs.intercept + lift})
        if figure.from_the_best(points, centred)[1] > ALLOWANCE:
            hint = f"This slope is too far from the best. Drag the handle {'up' if tilt < 0 else 'down'}."
        else:
            hint = f"Keep this slope, and drag the handle to the {'right' if lift > 0 else 'left'}."
        return Verdict(False, f"Your NLL is {number(excess)} above the smallest NLL. {hint}")
    return Verdict(
        True,
        "A larger slope with a smaller intercept, or the opposite, still gives a line through the middle of "
        "the points. So the NLL rises only slowly in that direction.",
    )


PREDICT = Question(
    "shape",
    r"What shape is the graph of $-\log p(r)$?",
    Option(
        "The same curve upside down, flat at both ends.",
        r"That is the graph of $-p(r)$, without the log. As $p$ gets close to zero, $-\log p$ grows without "
        "limit.",
    ),
    Option(
        "The shape of a V, with two straight sides.",
        r"The graph would be a V if $-\log p$ grew like $|r|$. That happens for a different kind of noise, "
        "called Laplace noise.",
    ),
    RightOption(
        "The shape of a U, steeper as $|r|$ grows.",
        "It is a parabola: the graph of $r^2$, stretched and moved up. You will now see why.",
    ),
)
CHECK = Question(
    "affine",
    "We keep σ fixed and move the line so that its MSE doubles. What happens to the NLL?",
    RightOption(
        "It rises, but not in proportion to the MSE.",
        "The quadratic term doubles, but the log term stays the same. So the NLL is a multiple of the MSE, "
        "plus a fixed number.",
    ),
    Option(
        "It doubles, because it is proportional to the MSE.",
        r"The NLL also contains the log term, $\frac{n}{2} \log(2\pi\sigma^2)$, which does not double.",
    ),
    Option(
        "It falls, because the NLL has a minus sign.",
        r"The log-likelihood contains $-\text{SSE}/(2\sigma^2)$. In the NLL the two minus signs cancel, so a "
        "larger MSE gives a larger NLL.",
    ),
)

SCENE = Scene(data=Simulated(n=12, seed=8, sigma=SIGMA), model=ModelSpec(noise=NoiseSpec(scale=SIGMA)))
BEST = figure.best_line(SCENE, MorphKnobs())
STEPS = (
    Step("predict", "Predict", "From a density to a loss", {"morph": 0}, asks=PREDICT, core=True),
    Step("log", "Try", "Take the log", {"morph": 0}),
    Step("flip", "See", "Change the sign", {"morph": 1}),
    Step("algebra", "Explain", "Where the square comes from", {"morph": 0}, core=True),
    Step("sum", "Explain", "Add the losses of all the points", draw=figure.draw_sum, core=True),
    Step("surface", "Try", "The NLL of every line", draw=figure.draw_surface),
    Step("five", "See", "Five measures, one best line", {"slope": 0.45}, draw=figure.draw_five, core=True),
    Step("challenge", "Challenge", "Change the slope, keep the NLL low", BEST, draw=figure.draw_surface),
    Step("check", "Check", "Is the NLL the same as the MSE?", asks=CHECK, draw=figure.draw_five),
    remember({"morph": 2}),
)
LESSON = Lesson(
    __name__,
    title="From Gaussian to squared error",
    teaser="Take the log of the Gaussian density and change its sign. The squared residual appears.",
    figure=figure.VIEW,
    steps=STEPS,
    scene=SCENE,
    cover=("sum", "loss"),
    compute_facts=facts,
    challenge=challenge,
)
