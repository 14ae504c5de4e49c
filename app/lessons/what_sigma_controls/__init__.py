"""The assumed σ changes the NLL but not the line, and has a best value of its own."""

import math

import numpy as np

from whysquared.charts import number
from whysquared.lessons.lesson import Lesson, Option, Question, RightOption, Step, Verdict, remember
from whysquared.lessons.onward import with_model
from whysquared.lessons.what_sigma_controls import figure
from whysquared.scene import ModelSpec, NoiseSpec, Scene, Simulated
from whysquared.stats import Gaussian, best_scale

DATA = Simulated(n=20, seed=8, sigma=1.2)


def facts() -> dict[str, float | str]:
    def loss(sigma: float, r: float) -> float:
        return float(Gaussian(sigma).nll(np.array(r)))

    # The loss is linear in r². So the gap between two σ's is too, and its expectation is its value at r² = 1.
    gap_at_0, gap_at_1 = (loss(1.8, r) - loss(1, r) for r in (0, 1))
    return {
        "crossing": number(math.sqrt(gap_at_0 / (gap_at_0 - gap_at_1)), 4),
        "too_small": loss(0.1, 1) - loss(1, 1),
        "too_large": loss(10, 1) - loss(1, 1),
        "loss_narrow": loss(1, 0.5),
        "loss_wide": loss(1.8, 0.5),
        "n": DATA.n,
        "residual": figure.ONE_RESIDUAL,
        "repeats": f"{figure.REPEATS:,}",
    }


def challenge(_: Scene, knobs: figure.SigmaKnobs) -> Verdict:
    ratio = knobs.sigma / best_scale(Gaussian(), [figure.ONE_RESIDUAL])
    if ratio < 0.95:
        return Verdict(False, "Too sure of itself: a wider bell would save more in the square than it pays.")
    if ratio > 1.05:
        return Verdict(False, "Too vague: a narrower bell would save more in the log term than it pays.")
    return Verdict(True, "The best σ is the size of the miss itself. That is SSE/n with one point.")


PREDICT = Question(
    "line",
    "Keep the points, and triple the assumed σ. What does the most likely line do?",
    Option(
        "It flattens, as it trusts the data less.",
        "Trusts them less than what? With no prior there is nothing else to lean on.",
    ),
    RightOption(
        "It stays where it is.", "Every square is divided by the same number, so the same line wins."
    ),
    Option(
        "It shifts, as the points get noisier.", "That is the other σ. An assumption cannot move the points."
    ),
)
CHECK = Question(
    "wider",
    "A point misses by 0.5. The assumed σ goes from 1 to 1.8. What happens to its whole loss?",
    Option(
        "It falls, because the parabola is flatter.",
        "Only the squared term falls, and it was small. The log term rises by more.",
    ),
    Option(
        "Nothing, because the line does not move.", "The residual is unchanged, but its price depends on σ."
    ),
    RightOption(
        "It rises.",
        "From {{ facts.loss_narrow }} to {{ facts.loss_wide }}: the wide bell has spent its "
        "density on misses that did not happen.",
    ),
)

STEPS = (
    Step("predict", "Predict", "Two things called σ", {"sigma": 1}, asks=PREDICT, draw=figure.draw_data),
    Step("try", "Try", "Change your mind about σ", draw=figure.draw_loss),
    Step("three", "See", "Three bells, three parabolas", {"log_term": False}),
    Step("plinth", "See", "Vagueness has a price", {"log_term": True, "r": 2}, draw=figure.draw_probed),
    Step("tug", "Try", "A tug of war", {"sigma": 3}, draw=figure.draw_profile),
    Step("explain", "Explain", "The most likely σ", draw=figure.draw_profile),
    Step("bias", "See", "A little too hopeful", draw=figure.draw_bias),
    Step("challenge", "Challenge", "One miss, the best excuse", {"sigma": 0.6}, draw=figure.draw_one_point),
    Step("check", "Check", "Is wider always cheaper?", {"log_term": True}, asks=CHECK),
    remember({"log_term": True}),
)
LESSON = Lesson(
    __name__,
    title="What σ controls",
    teaser="A wider bell is a flatter parabola. So why does the line stay still?",
    figure=figure.VIEW,
    steps=STEPS,
    scene=Scene(data=DATA),
    cover=("three", "density"),
    compute_facts=facts,
    challenge=challenge,
    onward=lambda scene, knobs: with_model(scene, ModelSpec(noise=NoiseSpec(scale=knobs.sigma))),
)
