"""Likelihood as a product of densities, and why its log is used instead."""

import math

import numpy as np

from whysquared.charts import number
from whysquared.lessons.lesson import Lesson, Option, Question, RightOption, Step, Verdict, remember
from whysquared.lessons.likelihood import figure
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
LOWEST = -1.0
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
        "centimetre": 0.01,
        "hundred": 100,
        "rough_nll": scored(points, rough.line, rough).nll,
        "lowest": LOWEST,
        "likelihood": likelihood,
        "volume": number(volume, 2),
    }


def challenge(scene: Scene, knobs: LikelihoodKnobs) -> Verdict:
    rough, points = LikelihoodKnobs(unit=knobs.unit), points_of(scene)
    if knobs != rough or scene.data != RIVER:
        return Verdict(
            False,
            f"That changes the picture. Keep the line, and σ at {number(rough.sigma)} m: "
            "Reset restores them. What else can move the NLL?",
        )
    nll = scored(points, knobs.line, knobs).nll
    said = f"With a unit of {number(knobs.unit, 3)} m the NLL is {number(nll, 3)}."
    if nll >= 0:
        way = "A smaller unit shrinks every density." if knobs.unit < 1 else "It falls by n log u."
        return Verdict(False, f"{said} {way} How large must log u be to cancel it all?")
    if nll < LOWEST:
        return Verdict(False, f"{said} That is too far. Let n log u only just pass the NLL in metres.")
    best = scored(points, fit(points.x, points.y).coefficients, knobs).nll
    return Verdict(
        True, f"{said} The line is no better: in the same unit the best one scores {number(best, 3)}."
    )


PREDICT = Question(
    "more",
    "Keep these bells, find the best line, and collect thousands more points. Its likelihood will…",
    Option(
        "climb towards 1, as the evidence grows.",
        "Likelihood is not confidence in the line. Each point is one more factor, here below 1.",
    ),
    Option(
        "stay about the same.",
        "An average of the densities would. A product gains another factor with every point.",
    ),
    RightOption(
        "plunge towards 0.",
        "These bells never reach 1, so even the best line’s product shrinks with every point.",
    ),
)
CHECK = Question(
    "meaning",
    "This line’s likelihood is {{ facts.likelihood }}. What can you conclude?",
    RightOption(
        "Little, until I compare it with another line’s.",
        "Its size depends on $n$ and on the units. The ratio between two lines on the same data says which "
        "explains them better.",
    ),
    Option(
        "That is the probability that this line is the true one.",
        "Likelihood is not a distribution over lines. Over all intercepts and slopes, this one integrates "
        "to {{ facts.volume }}, not to 1.",
    ),
    Option(
        "That is the probability of getting exactly these data.",
        "Exact depths have probability 0. This is a density: other units can push it past 1.",
    ),
    Option(
        "The fit is poor, as a good one scores near 1.",
        "There is nothing special about 1. Under these bells, no line does noticeably better.",
    ),
)

ROUGH = LikelihoodKnobs().model_dump() | {"data.n": RIVER.n}
GOOD = ROUGH | BEST_ENDS
STEPS = (
    Step("predict", "Predict", "Score a line by its bells", ROUGH, asks=PREDICT),
    Step("move", "Try", "Make the data likely", ROUGH, draw=Figure(handles=True)),
    Step("underflow", "Try", "Now collect more", GOOD, draw=Figure(product=True)),
    Step("log", "See", "Add logs instead", ROUGH | {"data.n": MANY}, draw=Figure(handles=True, logs=True)),
    Step("explain", "Explain", "Likelihood in symbols", ROUGH, draw=Figure(handles=True)),
    Step("narrow", "See", "A density can pass 1", GOOD, draw=Figure(narrow=True)),
    Step("units", "See", "Change the ruler", ROUGH, draw=Figure(ruler=True)),
    Step("challenge", "Challenge", "Flatter a poor line", ROUGH, draw=Figure(ruler=True, numbers=False)),
    Step("check", "Check", "What does the number mean?", GOOD, asks=CHECK),
    remember(GOOD, draw=Figure(handles=True)),
)
LESSON = Lesson(
    __name__,
    title="Likelihood",
    teaser="Score a line by how well its bells explain the points, and see why everyone takes the log.",
    figure=figure.VIEW,
    steps=STEPS,
    scene=Scene(data=RIVER),
    cover=("predict", "data"),
    compute_facts=facts,
    challenge=challenge,
    onward=lambda scene, knobs: with_model(scene, ModelSpec(noise=NoiseSpec(scale=knobs.sigma))),
)
