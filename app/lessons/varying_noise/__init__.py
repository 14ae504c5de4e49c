"""A σ that depends on x gives weighted least squares, and needs the log term."""

import math

import numpy as np

from whysquared.charts import number
from whysquared.lessons.lesson import Lesson, Option, Question, RightOption, Step, Verdict, remember
from whysquared.lessons.onward import with_model
from whysquared.lessons.shared import percent, sample_of, simulation_of
from whysquared.lessons.varying_noise import figure
from whysquared.lessons.varying_noise.models import LEVEL, REACH, WIDTH, best_ends, fitted, new_points
from whysquared.scene import ModelSpec, Scene, Simulated
from whysquared.stats import SHAPES

DATA = Simulated(n=50, seed=765, sigma=2.2, shape="fan")
OVERALL_LOW, OVERALL_HIGH, QUIET = 0.94, 0.96, 0.88
"""The challenge: the shares for the band to hold overall, and the most in the quietest third."""


def slope_error(weighted: bool) -> float:
    """The standard deviation of the fitted slope over many samples, with the true weights or none."""
    x = sample_of(DATA).x
    scales = DATA.sigma * SHAPES[DATA.shape].spread(x / WIDTH)
    weights = scales**-2 if weighted else np.ones_like(x)
    offsets = x - np.average(x, weights=weights)
    return float(np.linalg.norm(weights * offsets * scales) / (weights @ offsets**2))


def facts() -> dict[str, float | str]:
    shares = {"level": LEVEL, "overall_low": OVERALL_LOW, "overall_high": OVERALL_HIGH, "quiet": QUIET}
    return {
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
    overall, quiet = float(model.holds(new).mean()), float(model.coverage(new)[0])
    if quiet > QUIET:
        return Verdict(
            False, f"The quietest third has {quiet:.1%} inside. Make σ too small for the points there."
        )
    if overall < OVERALL_LOW:
        return Verdict(
            False,
            f"Overall only {overall:.1%} are inside. The quietest third may use up nearly all the misses, "
            "so the band must miss almost nothing elsewhere.",
        )
    if overall > OVERALL_HIGH:
        return Verdict(False, f"Overall {overall:.1%} are inside. Let a few more escape.")
    return Verdict(
        True,
        f"{overall:.1%} overall hides {quiet:.1%} in one third. The NLL of new points is not fooled: "
        f"{number(model.nll(new), 3)}, against {number(fitted(data, 'fan').nll(new), 3)} for the fitted fan.",
    )


PREDICT = Question(
    "moves",
    r"Let $\sigma$ grow with $x$, and find the most likely line again. What does it do?",
    Option(
        r"It stays put: $\sigma$ only reshapes the bells.",
        r"One $\sigma$ rescales every square alike. Different ones make some misses dearer than others.",
    ),
    RightOption(
        "It heeds the quiet points more.",
        r"A miss costs $r^2/2\sigma^2$, so it is dearest where $\sigma$ is small.",
    ),
    Option(
        "It heeds the noisy points more.",
        r"Their squares are the largest, but each is now divided by a large $\sigma^2$.",
    ),
)
RUNAWAY = Question(
    "runaway",
    r"With only $\sum r^2/2\sigma(x)^2$ to lower, what will $\sigma$ do?",
    Option(
        "Settle as before: the term was a constant.",
        r"It is constant only while $\sigma$ is fixed. Here $\sigma$ is being learnt.",
    ),
    Option(
        "Shrink to zero, for the tightest fit.",
        r"$\sigma$ divides the squares, so shrinking it makes every miss dearer.",
    ),
    RightOption(
        "Grow without end.", r"A huge $\sigma$ excuses every miss. Only the log term charges for being vague."
    ),
)
CHECK = Question(
    "trust",
    r"A model of $\sigma(x)$ claims a {{ facts.level }} band. What is the best evidence that it is honest?",
    RightOption(
        "About {{ facts.level }} of new points fall inside it, in each region of $x$.",
        "New points expose a model that has learnt accidents, and regions expose errors that cancel.",
    ),
    Option(
        "Its training NLL is the lowest of all the models tried.",
        "The wiggly model beat the fan in training, and a pinch can beat anything. Both do worse on new "
        "points.",
    ),
    Option(
        "About {{ facts.level }} of all new points fall inside it.",
        "A band can be too narrow in one place and too wide in another, and still be right on average.",
    ),
    Option(
        "It was trained with the log term, which guarantees that it is calibrated.",
        "The log term rewards honesty, but only among the shapes allowed. The backwards model had it too.",
    ),
)

EVEN, UNTRAINED = {"left": 2, "right": 2}, {"log_term": True, "steps": 0}
BEST = {end: float(number(sigma, 3)) for end, sigma in best_ends(DATA).items()}
STEPS = (
    Step("predict", "Predict", "One σ will not do", asks=PREDICT, draw=figure.draw_opening),
    Step("try", "Try", "Shape the noise", EVEN, draw=figure.draw_unsized),
    Step("weights", "See", "Quiet points get more say", EVEN, glides=BEST),
    Step("explain", "Explain", "The same bell, a new loss", BEST, draw=figure.draw_derivation),
    Step("runaway", "Try", "Switch off the log term", UNTRAINED, asks=RUNAWAY, draw=figure.draw_training),
    Step("held-out", "See", "Ask points it has never seen", {"choice": "constant"}, draw=figure.draw_models),
    Step("pinch", "See", "A loss with no floor", {"pinch": 1}, draw=figure.draw_pinch),
    Step("challenge", "Challenge", "Right on average", EVEN, draw=figure.draw_attempt),
    Step("check", "Check", "Can you trust the band?", BEST, asks=CHECK),
    remember(BEST),
)
LESSON = Lesson(
    __name__,
    title="When noise depends on x",
    teaser="Let the bell widen along the line. Points gain weights, and the log term earns its keep.",
    figure=figure.VIEW,
    steps=STEPS,
    scene=Scene(data=DATA, model=ModelSpec(log_scale_degree=1)),
    cover=("weights", "data"),
    compute_facts=facts,
    challenge=challenge,
    onward=lambda scene, _: with_model(scene, scene.model, page="lab"),
)
