"""Lesson 9."""

import math

from whysquared.lessons.lesson import Lesson, Option, Question, Verdict
from whysquared.lessons.other_noise.figure import VIEW, Bargain, NoiseKnobs
from whysquared.lessons.other_noise.repeats import COVERED, REPEATS, SIGMA
from whysquared.scene import ModelSpec, Scene
from whysquared.stats.simulation import CONTAMINATED_SHARE, CONTAMINATED_WIDTH

OPENING = Scene(page="other-noise", step="predict")
PREMIUM, SAVING = 10, 45
"""In per cent of least squares' spread: the most to pay under a bell, the least to save if contaminated."""


def facts() -> dict[str, float | str]:
    return {
        "one_in": 1 / CONTAMINATED_SHARE,
        "wilder": CONTAMINATED_WIDTH,
        "repeats": f"{REPEATS:,}",
        "covered": f"{COVERED:.0%}",
        "median": SIGMA * (1 - math.log(2)),
        "premium": PREMIUM,
        "saving": SAVING,
    }


def challenge(scene: Scene, knobs: NoiseKnobs) -> Verdict:
    if scene.step != "challenge":  # Only that step sends the repeats to a worker process.
        return Verdict(False, "Make your attempt at the challenge step.")
    noise = knobs.spec().build()
    clean, dirty = Bargain.under("gaussian", noise), Bargain.under("contaminated", noise)
    dial = {"huber": "δ", "student_t": "ν"}.get(knobs.assumed)
    if -dirty.wider < SAVING:
        if not dial:
            return Verdict(
                False, "This is least squares itself. It pays nothing, and protects against nothing."
            )
        return Verdict(
            False,
            f"Under contamination you are only {dirty}. The loss is still too like a parabola: which way "
            f"must {dial} go for far points to count less?",
        )
    if clean.wider > PREMIUM:
        hint = f"Which way must {dial} go to round it?" if dial else "Is there a loss with a rounder bottom?"
        return Verdict(
            False,
            f"You are well protected, but {clean} under Gaussian noise. So sharp a loss wastes what the "
            f"ordinary points know. {hint}",
        )
    return Verdict(
        True,
        f"You are {clean} if the bell is right, and {dirty} if it is not. Your loss treats ordinary points "
        "much as the square does, and holds back only the wild ones.",
    )


def onward(scene: Scene) -> Scene:
    knobs = VIEW.knobs_of(scene)
    return Scene(data=knobs.data(), model=ModelSpec(noise=knobs.spec()))


LESSON = Lesson(
    title="Other noise, other loss",
    teaser="Swap the bell for heavier tails, and see over a thousand experiments what that buys.",
    view=VIEW,
    opening=OPENING,
    cover=("losses", "loss"),
    compute_facts=facts,
    challenge=challenge,
    onward=onward,
    questions={
        "slopes": Question(
            "You fit least squares anyway, to {{ facts.repeats }} fresh samples. What will the slopes be "
            "like?",
            (
                Option(
                    "Right on average, but needlessly scattered.",
                    "Wild points tilt the line either way, so it is unbiased. Another loss can be far "
                    "steadier.",
                    right=True,
                ),
                Option(
                    "Wrong on average, as the noise is not Gaussian.",
                    "Least squares is unbiased for any noise of mean zero at each $x$. It loses something "
                    "else.",
                ),
                Option(
                    "As steady as any unbiased method could make them.",
                    "No unbiased weighted sum of the $y$ values beats it. But a fit that discounts wild "
                    "points is no fixed weighted sum.",
                ),
            ),
        ),
        "symmetry": Question(
            "Your noise is independent, symmetric and of one spread. Must least squares give the most "
            "likely line?",
            (
                Option(
                    "Yes: those are the Gaussian assumptions.",
                    "They are only some of them. Laplace noise has all three, and leads to absolute error.",
                ),
                Option(
                    "Yes, once there are enough points.",
                    "More points do not change the shape of the noise, and the shape sets the loss.",
                ),
                Option(
                    "No: that depends on its shape.",
                    "The loss is $-\\log p$, and only a Gaussian makes that a parabola.",
                    right=True,
                ),
                Option(
                    "No: absolute error is always the safer guess.",
                    "It suits Laplace noise. Under a bell, its slopes scatter more than least squares’.",
                ),
            ),
        ),
    },
)
