"""A σ that depends on x gives weighted least squares, and needs the log term."""

import math

import numpy as np

from whysquared.charts import number
from whysquared.lessons.lesson import Lesson, Option, Question, RightOption, Step, Verdict, remember
from whysquared.lessons.onward import with_model
from whysquared.lessons.shared import percent, sample_of, simulation_of
from whysquared.lessons.varying_noise import figure
from whysquared.lessons.varying_noise.models import (
    LEVEL,
    NEW_POINTS,
    REACH,
    WIDTH,
    best_ends,
    fitted,
    new_points,
)
from whysquared.scene import ModelSpec, Scene, Simulated
from whysquared.stats import SHAPES

DATA = Simulated(n=50, seed=765, sigma=2.2, shape="fan")
OVERALL, WORST = 0.9, 0.85
"""The challenge: the least coverage overall, and the most in the worst third of x."""
FULL = 0.99
"""A third with this much coverage has almost nothing to gain from a wider band."""
ENDS = (("left", "smallest"), ("right", "largest"))


def slope_error(weighted: bool) -> float:
    """The standard deviation of the fitted slope over many samples, with the true weights or none."""
    x = sample_of(DATA).x
    scales = DATA.sigma * SHAPES[DATA.shape].spread(x / WIDTH)
    weights = scales**-2 if weighted else np.ones_like(x)
    offsets = x - np.average(x, weights=weights)
    return float(np.linalg.norm(weights * offsets * scales) / (weights @ offsets**2))


def facts() -> dict[str, float | str]:
    shares = {"level": LEVEL, "overall": OVERALL, "worst": WORST}
    return {
        "n": DATA.n,
        "held_out": NEW_POINTS,
        "reach": REACH,
        "slope": DATA.slope,
        "plain_error": number(slope_error(weighted=False), 2),
        "weighted_error": number(slope_error(weighted=True), 2),
        "tenfold": number(math.log(10) / DATA.n, 2),
        **{name: percent(share) for name, share in shares.items()},
    }


def challenge(scene: Scene, knobs: figure.SpreadKnobs) -> Verdict:
    data = simulation_of(scene)
    model, new = knobs.by_hand(data), new_points(data)
    overall, thirds = float(model.holds(new).mean()), model.coverage(new)
    if overall >= OVERALL and thirds.min() <= WORST:
        return Verdict(
            True,
            f"The coverage is {overall:.1%} overall, but only {thirds.min():.1%} in one third. The held-out "
            f"NLL per point shows the problem: it is {model.nll(new):.3f} for your σ(x), and "
            f"{fitted(data, 'fan').nll(new):.3f} for the fitted one.",
        )
    # Once one end covers nearly everything, the other end alone can meet both conditions.
    (weak, weak_end), (strong, strong_end) = ENDS if thirds[0] < thirds[-1] else ENDS[::-1]
    if overall < OVERALL:
        said = f"The overall coverage is only {overall:.1%}."
        if max(thirds[0], thirds[-1]) < FULL:
            return Verdict(False, f"{said} Raise σ at the {strong_end} x, to widen the band on the {strong}.")
        return Verdict(False, f"{said} Raise σ at the {weak_end} x a little.")
    return Verdict(
        False,
        f"The lowest coverage in any third is still {thirds.min():.1%}. Lower σ at the {weak_end} x, to "
        f"narrow the band on the {weak}.",
    )


PREDICT = Question(
    "moves",
    r"You assume Gaussian noise whose $\sigma$ grows with $x$, and find the maximum-likelihood line. "
    "How does it differ from the least-squares line in the chart?",
    Option(
        r"It does not differ, because $\sigma$ never moves the line.",
        r"That is true when all points share one $\sigma$. Now each $r^2$ is divided by a different number.",
    ),
    RightOption(
        "Points with little noise have more effect on it.",
        r"Each point adds $r^2/(2\sigma^2)$ to the loss. So the same residual adds more where $\sigma$ is "
        "small.",
    ),
    Option(
        "Points with a lot of noise have more effect on it.",
        r"Those points have the largest $r^2$. But each $r^2$ is now divided by a large $\sigma^2$, so they "
        "have less effect than before.",
    ),
)
UNBIASED = Question(
    "unbiased",
    "With this noise, is the ordinary least-squares slope still right on average?",
    RightOption(
        "Yes, but it varies more than the weighted slope.",
        "Both slopes are right on average. Over many samples, the ordinary slope has a standard deviation "
        r"of {{ facts.plain_error }}. With weights from the true $\sigma(x)$, this falls to {{ "
        "facts.weighted_error }}.",
    ),
    Option(
        "No, it is too steep on average.",
        "It is too steep in this sample. In other samples it is too flat, because the noise is negative as "
        "often as it is positive.",
    ),
    Option(
        "Yes, so the weighted slope has no advantage over it.",
        r"The weights do help. Over many samples, weights from the true $\sigma(x)$ lower the standard "
        "deviation of the slope from {{ facts.plain_error }} to {{ facts.weighted_error }}.",
    ),
)
RUNAWAY = Question(
    "runaway",
    r"Without the log term, the loss is only $\sum r_i^2/(2\sigma_i^2)$. What will training do to $\sigma$?",
    Option(
        "It will find the same values as before.",
        r"You can ignore the log term only when $\sigma$ is fixed. Here $\sigma$ is being chosen too.",
    ),
    Option(
        r"It will make $\sigma$ shrink to zero.",
        r"We divide by $\sigma^2$, so a smaller $\sigma$ makes this loss larger.",
    ),
    RightOption(
        r"It will make $\sigma$ grow without limit.",
        r"A larger $\sigma$ always makes this loss smaller. Only the log term stops $\sigma$ from growing.",
    ),
)
CHECK = Question(
    "trust",
    r"A model of $\sigma(x)$ gives a {{ facts.level }} band. What is the best evidence that the band is "
    "right?",
    RightOption(
        "It covers about {{ facts.level }} of held-out points in each region of $x$.",
        "If the model overfits, you will see it on held-out points. Checking each region shows whether the "
        "band is too wide in one place and too narrow in another.",
    ),
    Option(
        "Its training NLL is the lowest of all the models that you tried.",
        "The Flexible model had the lowest training NLL, but it did worse than the Growing model on "
        "held-out data.",
    ),
    Option(
        "It covers about {{ facts.level }} of all the held-out points together.",
        r"The Constant model does that too. But its band is too wide at small $x$ and too narrow at large "
        "$x$.",
    ),
    Option(
        "It was trained with the log term, which keeps the band the right width.",
        r"The log term cannot correct a wrong shape for $\sigma(x)$. The Shrinking model was also trained "
        "with it.",
    ),
)

EVEN, UNTRAINED = {"left": 2, "right": 2}, {"log_term": True, "steps": 0}
BEST = {end: float(number(sigma, 3)) for end, sigma in best_ends(DATA).items()}
STEPS = (
    Step("predict", "Predict", "The spread grows with x", asks=PREDICT, draw=figure.draw_opening),
    Step("try", "Try", "Choose σ at each x", EVEN, draw=figure.draw_unsized),
    Step("weights", "See", "Less noise, more weight", EVEN, glides=BEST),
    Step("unbiased", "Check", "Is least squares now wrong?", BEST, asks=UNBIASED),
    Step("explain", "Explain", "Where the weights come from", BEST, draw=figure.draw_derivation),
    Step("runaway", "Try", "Switch off the log term", UNTRAINED, asks=RUNAWAY, draw=figure.draw_training),
    Step("held-out", "See", "Test on held-out data", {"choice": "constant"}, draw=figure.draw_models),
    Step("bad-models", "See", "Two bad models of σ(x)", {"choice": "backwards"}, draw=figure.draw_models),
    Step("pinch", "See", "The NLL has no lower limit", {"pinch": 1}, draw=figure.draw_pinch),
    Step("challenge", "Challenge", "Make a misleading band", BEST, draw=figure.draw_attempt),
    Step("check", "Check", "Can you trust the band?", BEST, asks=CHECK),
    remember(BEST),
)
LESSON = Lesson(
    __name__,
    title="When noise depends on x",
    teaser="When the spread of the noise changes with x, points with less noise get more weight.",
    figure=figure.VIEW,
    steps=STEPS,
    scene=Scene(data=DATA, model=ModelSpec(log_scale_degree=1)),
    cover=("weights", "data"),
    compute_facts=facts,
    challenge=challenge,
    onward=lambda scene, _: with_model(scene, scene.model, page="lab"),
)
