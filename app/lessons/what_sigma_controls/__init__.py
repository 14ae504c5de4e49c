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
NEAR = 1.12
"""The factor by which the challenge's σ may differ from the best."""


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
    best = best_scale(Gaussian(), [figure.ONE_RESIDUAL])
    if knobs.sigma < best / NEAR:
        return Verdict(
            False, "Make σ larger. At first, the quadratic term will fall more than the log term rises."
        )
    if knobs.sigma > best * NEAR:
        return Verdict(
            False, "Make σ smaller. At first, the log term will fall more than the quadratic term rises."
        )
    return Verdict(
        True,
        f"The loss is smallest at σ = {number(best)}, which is the size of the residual. This is the formula "
        "σ² = SSE/n, with only one point.",
    )


PREDICT = Question(
    "line",
    "We keep the same points and make the assumed σ three times as large. What happens to the best line?",
    Option(
        "It becomes less steep.",
        r"In the NLL, every squared residual is divided by the same number, $2\sigma^2$. So the best slope "
        "does not change.",
    ),
    RightOption(
        "It stays in the same place.",
        r"In the NLL, every squared residual is divided by the same number, $2\sigma^2$. So the same line "
        "still has the smallest NLL.",
    ),
    Option(
        "It moves, because the points spread out.",
        "The points would spread out if the true σ changed. The assumed σ is only part of our model, so it "
        "cannot move the points.",
    ),
)
UNBIASED = Question(
    "unbiased",
    r"How does the average of all these estimates compare with the true $\sigma^2$?",
    RightOption(
        "It is smaller than the true value.",
        "Each line is chosen to make its SSE as small as possible. So its SSE is smaller than the SSE of the "
        "true line.",
    ),
    Option(
        "It is exactly equal to the true value.",
        "That would be right if we measured the residuals from the true line. But we use the best line, "
        "which has a smaller SSE.",
    ),
    Option(
        "It is larger than the true value.",
        "The best line is not the true line, but it has the smallest SSE of all lines. So fitting makes "
        "the SSE smaller, not larger.",
    ),
)
CHECK = Question(
    "wider",
    "A point has a residual of 0.5. The assumed σ changes from 1 to 1.8. What happens to this point’s loss, "
    r"$-\log p(r)$?",
    Option(
        "It falls, because the parabola is flatter.",
        "The quadratic term falls, but it was already small. The log term rises by more.",
    ),
    Option(
        "It stays the same, because the line does not move.",
        "The residual stays the same, but both terms of the loss depend on σ.",
    ),
    RightOption(
        "It rises, because the density at this point is lower.",
        "It rises from {{ facts.loss_narrow }} to {{ facts.loss_wide }}. The log term rises by more than the "
        "quadratic term falls.",
    ),
)

STEPS = (
    Step(
        "predict",
        "Predict",
        "The true σ and the assumed σ",
        {"sigma": 1},
        asks=PREDICT,
        draw=figure.draw_data,
        core=True,
    ),
    Step("try", "Try", "Change the assumed σ", draw=figure.draw_loss, core=True),
    Step("three", "See", "Three Gaussians and their losses", {"log_term": False}, core=True),
    Step(
        "plinth",
        "See",
        "A larger σ can give a larger loss",
        {"log_term": True, "r": 2},
        draw=figure.draw_probed,
    ),
    Step("tug", "Try", "Find the σ with the smallest NLL", {"sigma": 3}, draw=figure.draw_profile),
    Step("explain", "Explain", "A formula for the best σ", draw=figure.draw_profile),
    Step(
        "average",
        "Predict",
        "Is this estimate right on average?",
        {"sigma": 1},
        asks=UNBIASED,
        draw=figure.draw_data,
    ),
    Step("bias", "See", "SSE/n is too small on average", draw=figure.draw_bias),
    Step(
        "challenge",
        "Challenge",
        "Find the best σ for one residual",
        {"sigma": 0.6},
        draw=figure.draw_one_point,
    ),
    Step(
        "check",
        "Check",
        "What does a larger σ do to the loss?",
        {"sigma": 1},
        asks=CHECK,
        draw=figure.draw_data,
    ),
    remember({"log_term": True}),
)
LESSON = Lesson(
    __name__,
    title="What σ controls",
    teaser="A wider Gaussian gives a flatter loss curve. See why the best line still does not move.",
    figure=figure.VIEW,
    steps=STEPS,
    scene=Scene(data=DATA),
    cover=("three", "density"),
    compute_facts=facts,
    challenge=challenge,
    onward=lambda scene, knobs: with_model(scene, ModelSpec(noise=NoiseSpec(scale=knobs.sigma))),
)
