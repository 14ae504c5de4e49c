"""Lesson 4."""

import math

import numpy as np

from whysquared.charts.picture import number
from whysquared.lessons.lesson import Lesson, Option, Question, Verdict, in_explorer
from whysquared.lessons.likelihood.figure import FLOOR, LEFT, MAX_POINTS, RIGHT, VIEW, LikelihoodKnobs, scored
from whysquared.scene import ModelSpec, NoiseSpec, Scene, Simulated, points_of
from whysquared.stats import Gaussian, fit

RIVER = Simulated(n=5, seed=5, sigma=0.2, intercept=1.2, slope=0.2)
OPENING = Scene(page="likelihood", step="predict", data=RIVER)
CROWD = 4_000
"""Enough points for even the best line's product to underflow."""
LOWEST = -1.0
"""How far below zero the challenge's NLL may be."""


def facts() -> dict[str, float | str]:
    points, rough = points_of(OPENING), LikelihoodKnobs()
    best = fit(points.x, points.y)
    left, right = best.predict([LEFT, RIGHT]).round(2)
    good = LikelihoodKnobs(left=left, right=right)
    crowd = points_of(Scene(data=RIVER.model_copy(update={"n": CROWD})))
    vanishes = CROWD * FLOOR / scored(crowd, good.line, good).log10_likelihood
    likelihood = scored(points, good.line, good).likelihood
    # Over intercept and slope the likelihood is itself a Gaussian hill, whose volume has a closed form.
    volume = likelihood * 2 * math.pi * good.sigma**2 / (len(points) * np.std(points.x))
    return {
        "left": left,
        "right": right,
        "peak": float(Gaussian(rough.sigma).density(0.0)),
        "floor": number(10**FLOOR, 1),
        "vanishes": round(vanishes, -2),
        "crowd": CROWD,
        "most": MAX_POINTS,
        "tall": float(Gaussian(1.0).density(0.0)),
        "best_sigma": number(best.ml_scale, 2),
        "centimetre": 0.01,
        "hundred": 100,
        "poor": scored(points, rough.line, rough).nll,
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


def onward(scene: Scene) -> Scene:
    model = ModelSpec(noise=NoiseSpec(scale=VIEW.knobs_of(scene).sigma))
    return in_explorer(scene).model_copy(update={"model": model})


LESSON = Lesson(
    title="Likelihood",
    teaser="Score a line by how well its bells explain the points, and see why everyone takes the log.",
    view=VIEW,
    opening=OPENING,
    cover=("predict", "data"),
    compute_facts=facts,
    challenge=challenge,
    onward=onward,
    questions={
        "more": Question(
            "Keep these bells, find the best line, and collect thousands more points. Its likelihood will…",
            (
                Option(
                    "climb towards 1, as the evidence grows.",
                    "Likelihood is not confidence in the line. Each point is one more factor, here below 1.",
                ),
                Option(
                    "stay about the same.",
                    "An average of the densities would. A product gains another factor with every point.",
                ),
                Option(
                    "plunge towards 0.",
                    "These bells never reach 1, so even the best line’s product shrinks with every point.",
                    right=True,
                ),
            ),
        ),
        "meaning": Question(
            "This line’s likelihood is {{ facts.likelihood }}. What can you conclude?",
            (
                Option(
                    "Little, until I compare it with another line’s.",
                    "Its size depends on $n$ and on the units. The ratio between two lines on the same data "
                    "says which explains them better.",
                    right=True,
                ),
                Option(
                    "That is the probability that this line is the true one.",
                    "Likelihood is not a distribution over lines. Over all intercepts and slopes, this one "
                    "integrates to {{ facts.volume }}, not to 1.",
                ),
                Option(
                    "That is the probability of getting exactly these data.",
                    "Exact depths have probability 0. This is a density: other units can push it past 1.",
                ),
                Option(
                    "The fit is poor, as a good one scores near 1.",
                    "There is nothing special about 1. Under these bells, no line does noticeably better.",
                ),
            ),
        ),
    },
)
