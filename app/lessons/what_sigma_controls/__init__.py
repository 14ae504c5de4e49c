"""Lesson 6."""

import math

import numpy as np

from whysquared.charts.picture import number
from whysquared.lessons.lesson import Lesson, Option, Question, Verdict, in_explorer
from whysquared.lessons.what_sigma_controls.figure import MISS, REPEATS, VIEW, SigmaKnobs
from whysquared.scene import ModelSpec, NoiseSpec, Scene, Simulated
from whysquared.stats import Gaussian, best_scale

POINTS = 20
OPENING = Scene(page="what-sigma-controls", step="predict", data=Simulated(n=POINTS, seed=8, sigma=1.2))


def facts() -> dict[str, float | str]:
    def loss(sigma: float, r: float) -> float:
        return float(Gaussian(sigma).nll(np.array(r)))

    # The loss is linear in r². So the gap between two σ's is too, and its expectation is its value at r² = 1.
    gap_at_0, gap_at_1 = (loss(1.8, r) - loss(1, r) for r in (0, 1))
    return {
        "crossing": number(math.sqrt(gap_at_0 / (gap_at_0 - gap_at_1)), 4),
        "too_small": loss(0.1, 1) - loss(1, 1),
        "too_large": loss(10, 1) - loss(1, 1),
        "small_miss_narrow": loss(1, 0.5),
        "small_miss_wide": loss(1.8, 0.5),
        "n": POINTS,
        "miss": MISS,
        "repeats": f"{REPEATS:,}",
    }


def challenge(_: Scene, knobs: SigmaKnobs) -> Verdict:
    ratio = knobs.sigma / best_scale(Gaussian(), [MISS])
    if ratio < 0.95:
        return Verdict(False, "Too sure of itself: a wider bell would save more in the square than it pays.")
    if ratio > 1.05:
        return Verdict(False, "Too vague: a narrower bell would save more in the log term than it pays.")
    return Verdict(True, "The best σ is the size of the miss itself. That is SSE/n with one point.")


def onward(scene: Scene) -> Scene:
    model = ModelSpec(noise=NoiseSpec(scale=VIEW.knobs_of(scene).sigma))
    return in_explorer(scene).model_copy(update={"model": model})


LESSON = Lesson(
    title="What σ controls",
    teaser="A wider bell is a flatter parabola. So why does the line stay still?",
    view=VIEW,
    opening=OPENING,
    cover=("three", "density"),
    compute_facts=facts,
    challenge=challenge,
    onward=onward,
    questions={
        "line": Question(
            "Keep the points, and triple the assumed σ. What does the most likely line do?",
            (
                Option(
                    "It flattens, as it trusts the data less.",
                    "Trusts them less than what? With no prior there is nothing else to lean on.",
                ),
                Option(
                    "It stays where it is.",
                    "Every square is divided by the same number, so the same line wins.",
                    right=True,
                ),
                Option(
                    "It shifts, as the points get noisier.",
                    "That is the other σ. An assumption cannot move the points.",
                ),
            ),
        ),
        "wider": Question(
            "A point misses by 0.5. The assumed σ goes from 1 to 1.8. What happens to its whole loss?",
            (
                Option(
                    "It falls, because the parabola is flatter.",
                    "Only the squared term falls, and it was small. The log term rises by more.",
                ),
                Option(
                    "Nothing, because the line does not move.",
                    "The residual is unchanged, but its price depends on σ.",
                ),
                Option(
                    "It rises.",
                    "From {{ facts.small_miss_narrow }} to {{ facts.small_miss_wide }}: the wide bell has "
                    "spent its density on misses that did not happen.",
                    right=True,
                ),
            ),
        ),
    },
)
