"""Likelihood as a product of densities, and why its log is used instead."""

import math

import numpy as np

from whysquared.charts import number
from whysquared.lessons.lesson import Lesson, Option, Question, RightOption, Step, Verdict, remember
from whysquared.lessons.likelihood import figure, over_slopes
from whysquared.lessons.likelihood.figure import FLOOR, LEFT, RIGHT, Figure, LikelihoodKnobs, scored
from whysquared.lessons.onward import with_model
from whysquared.lessons.shared import sample_of
from whysquared.scene import ModelSpec, NoiseSpec, Scene, Simulated, points_of
from whysquared.stats import Gaussian, fit

RIVER = Simulated(n=5, seed=5, sigma=0.2, intercept=1.2, slope=0.2)
BEST = fit(sample_of(RIVER).x, sample_of(RIVER).y)
BEST_ENDS = dict(zip(("left", "right"), BEST.predict([LEFT, RIGHT]).round(2).tolist(), strict=True))
MANY = 4_000
"""Enough points for even the best line's product to underflow."""
LOWEST = -3.0
"""How far below zero the challenge's NLL may be."""


def facts() -> dict[str, float | str]:
    points, rough, good = sample_of(RIVER), LikelihoodKnobs(), LikelihoodKnobs(**BEST_ENDS)
    many = sample_of(RIVER.model_copy(update={"n": MANY}))
    vanishes = MANY * FLOOR / scored(many, good.line, good).log10_likelihood
    likelihood = scored(points, good.line, good).likelihood
    # Over intercept and slope the likelihood is itself a Gaussian hill, whose volume has a closed form.
    volume = likelihood * 2 * math.pi * good.sigma**2 / (len(points) * np.std(points.x))
    return {
        "peak": float(Gaussian(rough.sigma).density(0.0)),
        "floor": number(10**FLOOR, 1),
        "underflow_n": round(vanishes, -2),
        "most": figure.MAX_POINTS,
        "unit_peak_sigma": float(Gaussian(1.0).density(0.0)),
        "best_sigma": number(BEST.ml_scale, 2),
        "rough_nll": scored(points, rough.line, rough).nll,
        "lowest": LOWEST,
        "narrower": NARROWER["sigma"],
        "likelihood": likelihood,
        "volume": number(volume, 2),
    }


def challenge(scene: Scene, knobs: LikelihoodKnobs) -> Verdict:
    rough, points = LikelihoodKnobs(unit=knobs.unit), points_of(scene)
    if knobs != rough or scene.data != RIVER:
        return Verdict(
            False, "The line, the points or σ have changed. Press Reset, then change only the unit."
        )
    nll = round(scored(points, knobs.line, knobs).nll, 2)
    said = f"With u = {number(knobs.unit, 3)} m, the NLL is {number(nll)}."
    if nll > 0:
        return Verdict(False, f"{said} That is too high. Choose a larger unit, so that log u is larger.")
    if nll < LOWEST:
        return Verdict(False, f"{said} That is below {number(LOWEST)}. Choose a smaller unit.")
    best = scored(points, fit(points.x, points.y).coefficients, knobs).nll
    return Verdict(
        True,
        f"{said} But the line fits no better than before. In the same unit, the best line has an even lower "
        f"NLL: {number(best, 3)}.",
    )


DENSITY = Question(
    "on-the-line",
    "We move the line until it passes exactly through one point. What is that point’s density now?",
    RightOption(
        "The height of the curve at its peak.",
        "The peak is on the line, so a residual of zero has the highest density. Here it is "
        "{{ facts.peak }}. The further a point is from the line, the lower its density.",
    ),
    Option(
        "0, because its residual is 0.",
        "The density is the height of the curve, not the distance from the line. The curve is highest where "
        "the residual is 0.",
    ),
    Option(
        "1, because the prediction is exactly right.",
        "A density is not a probability, so 1 does not mean “certain”. The peak of these curves has a "
        "height of {{ facts.peak }}.",
    ),
)
PREDICT = Question(
    "more",
    "We keep the same σ, collect thousands more points, and find the best line. What happens to its "
    "likelihood?",
    Option(
        "It rises towards one.",
        "The likelihood does not measure how sure we are of the line. Each new point multiplies it by one "
        "more density, and here every density is below 1.",
    ),
    Option(
        "It stays about the same.",
        "The mean of the densities would stay about the same. But the likelihood is their product, and each "
        "new point adds one more factor.",
    ),
    RightOption(
        "It falls towards zero.",
        "Here every density is below 1. So each new point makes the product smaller, even for the best line.",
    ),
)
NEGATIVE = Question(
    "negative",
    "Can the NLL also be negative?",
    Option(
        "No. A density is at most 1, so its log is at most 0.",
        "A probability is at most 1, but a density can be larger. Only the area under the curve must be 1.",
    ),
    Option(
        "No. A loss of 0 already means a perfect fit.",
        "That is true for the SSE. For the NLL, 0 means only that the product of the densities is 1.",
    ),
    RightOption(
        "Yes. The densities can be larger than 1.",
        r"If their product $L$ is above 1, then $\log L$ is positive and the NLL is negative.",
    ),
    Option(
        "Yes, if most residuals are negative.",
        "The density depends on $r^2$, so the sign of a residual makes no difference.",
    ),
)
AREA = Question(
    "area",
    "What is the area under this curve?",
    Option(
        "Exactly 1, because some slope is the true one.",
        "That would be right if the curve were a probability distribution for the slope. But each height "
        "says how well a slope fits the points, not how probable that slope is.",
    ),
    Option(
        "Exactly 1, because each Gaussian has area 1.",
        "A Gaussian has area 1 when the line is fixed and $y$ varies. Here the $y$ values are fixed and the "
        "line varies.",
    ),
    Option(
        "Not 1, but it may approach 1 with more points.",
        "More points make the peak narrower. But they also multiply its height by more densities, so the "
        "area does not approach 1.",
    ),
    RightOption(
        "Not 1, even with many more points.",
        "There is no rule that makes this area equal to 1. The next step measures it.",
    ),
)
CHECK = Question(
    "meaning",
    "The likelihood of this line is {{ facts.likelihood }}. What does this number tell you?",
    RightOption(
        "Not much, until I compare it with other lines.",
        "The size of a likelihood depends on $n$ and on the units. It is useful when you compare it with "
        "the likelihood of another line, for the same data.",
    ),
    Option(
        "The probability that this line is the true line.",
        "A likelihood says how well a line fits, not how probable the line is. You saw that the area under "
        "the likelihood curve is not 1. If we also try every intercept, the area becomes a volume. That is "
        "not 1 either: it is {{ facts.volume }}.",
    ),
    Option(
        "The probability of getting exactly these data.",
        "The likelihood is a product of densities, not of probabilities. In other units it can be larger "
        "than 1.",
    ),
    Option(
        "That the fit is bad, because a good fit is near 1.",
        "The value 1 has no special meaning for a likelihood. This line is already the best one for these "
        "points.",
    ),
)

ROUGH = LikelihoodKnobs().model_dump() | {"data.n": RIVER.n}
GOOD = ROUGH | BEST_ENDS
CROWDED, NARROWER = ROUGH | {"data.n": MANY}, GOOD | {"sigma": 0.25}
STEPS = (
    Step(
        "density",
        "Predict",
        "Each point has a density",
        ROUGH,
        asks=DENSITY,
        draw=Figure(bars=False),
        core=True,
    ),
    Step("move", "Try", "Multiply the densities", ROUGH, draw=Figure(handles=True), core=True),
    Step("predict", "Predict", "What if we have more points?", GOOD, asks=PREDICT),
    Step("underflow", "Try", "The product becomes too small", GOOD, draw=Figure(product=True)),
    Step(
        "log",
        "See",
        "Add the logs of the densities",
        CROWDED,
        draw=Figure(handles=True, logs=True),
        core=True,
    ),
    Step("explain", "Explain", "Likelihood in symbols", ROUGH, draw=Figure(handles=True)),
    Step("negative", "Predict", "The sign of the NLL", GOOD, asks=NEGATIVE),
    Step("narrow", "See", "A density can be larger than 1", GOOD, draw=Figure(narrow=True)),
    Step("units", "See", "The NLL depends on the units", ROUGH, draw=Figure(ruler=True)),
    Step(
        "challenge",
        "Challenge",
        "A bad line with a negative NLL",
        ROUGH,
        draw=Figure(ruler=True, numbers=False),
    ),
    Step("slopes", "Predict", "The likelihood of every slope", NARROWER, asks=AREA, draw=over_slopes.draw),
    Step("area", "See", "A likelihood is not a distribution", NARROWER, draw=over_slopes.draw_measured),
    Step("check", "Check", "What does a likelihood mean?", GOOD, asks=CHECK),
    remember(GOOD, draw=Figure(handles=True)),
)
LESSON = Lesson(
    __name__,
    title="Likelihood",
    teaser="Multiply the densities of the points to measure how well a line fits them. Then take the log.",
    figure=figure.VIEW,
    steps=STEPS,
    scene=Scene(data=RIVER),
    cover=("density", "data"),
    compute_facts=facts,
    challenge=challenge,
    onward=lambda scene, knobs: with_model(scene, ModelSpec(noise=NoiseSpec(scale=knobs.sigma))),
)
