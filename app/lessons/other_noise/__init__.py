"""Each noise distribution has its own loss, and heavy tails reward the robust ones."""

import math

from whysquared.lessons.lesson import Lesson, Option, Question, RightOption, Step, Verdict, remember
from whysquared.lessons.other_noise import figure
from whysquared.lessons.other_noise.figure import NoiseKnobs
from whysquared.lessons.other_noise.repeats import COVERED, REPEATS, SIGMA, SpreadComparison
from whysquared.scene import ModelSpec, Scene
from whysquared.stats.simulation import CONTAMINATED_SHARE, CONTAMINATED_WIDTH

PREMIUM, SAVING = 10, 45
"""In per cent of least squares' spread: the most to add if Gaussian, the least to save if contaminated."""


def facts() -> dict[str, float | str]:
    return {
        "one_in": 1 / CONTAMINATED_SHARE,
        "width_ratio": CONTAMINATED_WIDTH,
        "repeats": f"{REPEATS:,}",
        "covered": f"{COVERED:.0%}",
        "median": f"{SIGMA * (1 - math.log(2)):.1f}",
        "premium": PREMIUM,
        "saving": SAVING,
    }


def challenge(scene: Scene, knobs: NoiseKnobs) -> Verdict:
    if scene.step != ATTEMPT.name:  # Only at that step do new repeats leave the event loop.
        return Verdict(False, "Make your attempt at the challenge step.")
    noise = knobs.spec().build()
    clean, contaminated = SpreadComparison("gaussian", noise), SpreadComparison("contaminated", noise)
    knob = {"huber": "δ", "student_t": "ν"}.get(knobs.assumed)
    if -contaminated.wider < SAVING:
        if not knob:
            return Verdict(
                False, "With Gaussian, your method is least squares itself. Choose Huber or Student-t."
            )
        return Verdict(
            False,
            f"With contaminated noise, your spread is only {contaminated}. Your loss is still too close to "
            f"squared error. Choose a smaller {knob}.",
        )
    if clean.wider > PREMIUM:
        hint = f"Choose a larger {knob}." if knob else "Choose Huber or Student-t."
        return Verdict(
            False,
            f"With Gaussian noise, your spread is {clean}. Your loss must be closer to squared error for "
            f"ordinary residuals. {hint}",
        )
    return Verdict(
        True,
        f"Your spread is {clean} with Gaussian noise, and {contaminated} with contaminated noise. Your loss "
        "is close to squared error for ordinary residuals, but grows more slowly for outliers.",
    )


def onward(_: Scene, knobs: NoiseKnobs) -> Scene:
    return Scene(data=knobs.data(), model=ModelSpec(noise=knobs.spec()))


PREDICT = Question(
    "slopes",
    "You fit a least-squares line to each of {{ facts.repeats }} such samples. What is true of the slopes?",
    RightOption(
        "They are right on average, but another loss would make them vary less.",
        "Outliers raise the slope as often as they lower it. But they make it vary a lot, and another loss "
        "can reduce this.",
    ),
    Option(
        "They are wrong on average, because the noise is not Gaussian.",
        "The slopes are right on average whenever the noise has mean zero at each $x$. The problem is how "
        "much they vary.",
    ),
    Option(
        "They are right on average, and no other loss would make them vary less.",
        "That is true for Gaussian noise. Here, a loss that gives less weight to outliers makes the slopes "
        "vary much less.",
    ),
)
LEVERAGE = Question(
    "leverage",
    "Can one outlier turn the Laplace line far away from the 9 good points?",
    Option(
        "No, absolute error ignores every kind of outlier.",
        "Near the other points’ x, lowering the outlier does not move the Laplace line. Drag it to the far "
        "right, and see.",
    ),
    Option(
        "Yes, if it is far enough below them.",
        "Near the other points’ x, lowering it does not move the Laplace line. Drag it to the far right.",
    ),
    RightOption(
        "Yes, if it is far enough to the right.",
        "Drag the outlier to the far right. It then has high leverage, and the Laplace line passes exactly "
        "through it.",
    ),
)
CHECK = Question(
    "symmetry",
    "Your noise is independent and symmetric, and has the same spread at every $x$. Is the least-squares "
    "line then always the maximum-likelihood line?",
    Option(
        "Yes, such noise is always Gaussian.",
        "Laplace noise also has all three properties, and it gives absolute error.",
    ),
    Option(
        "Yes, if there are enough points.",
        "More points do not change the shape of the noise, and the shape decides the loss.",
    ),
    RightOption(
        "No, the shape of the noise also matters.",
        r"The loss is $-\log p(r)$. Only a Gaussian density makes this a parabola.",
    ),
    Option(
        "No, absolute error is always the better choice.",
        "Absolute error is right for Laplace noise. With Gaussian noise, its slopes vary more than the "
        "least-squares slopes.",
    ),
)

USUAL = NoiseKnobs().model_dump(include={"assumed", "delta", "df"})
CONTAMINATED = USUAL | {"truth": "contaminated", "sample": 0}
SLOPES = CONTAMINATED | {"what": "slope"}
SKEWED = USUAL | {"truth": "skewed", "what": "height", "assumed": "laplace"}
NEARBY = USUAL | {"x": figure.NEARBY_X, "y": 0}
NEARLY_L2 = USUAL | {"delta": 3, "df": 50}
ATTEMPT = Step("challenge", "Challenge", "One loss for both cases", NEARLY_L2, draw=figure.draw_spreads)
STEPS = (
    Step(
        "predict",
        "Predict",
        "Noise that is not Gaussian",
        CONTAMINATED,
        asks=PREDICT,
        draw=figure.draw_opening,
    ),
    Step("losses", "Try", "Each noise has its own loss", USUAL, draw=figure.draw_two_losses),
    Step(
        "explain",
        "Explain",
        "Laplace noise gives absolute error",
        CONTAMINATED,
        draw=figure.draw_derivation,
        core=True,
    ),
    Step("outlier", "Try", "Two losses and one outlier", NEARBY, draw=figure.draw_outlier, core=True),
    Step(
        "why-squared",
        "See",
        "So, why squared error?",
        USUAL | {"assumed": "laplace"},
        draw=figure.draw_comparison,
        core=True,
    ),
    Step("huber", "Try", "Huber and Student-t noise", USUAL | {"assumed": "huber"}),
    Step("scale", "Try", "The scale can move the line", CONTAMINATED | {"scale": 1}, draw=figure.draw_scaled),
    Step("sample", "Try", "True noise and assumed noise", CONTAMINATED, draw=figure.draw_sample),
    Step("repeat", "See", f"Repeat it {REPEATS:,} times", SLOPES, draw=figure.draw_repeats),
    Step("skew", "See", "When the noise is skewed", SKEWED, draw=figure.draw_repeats),
    Step(
        "leverage",
        "Try",
        "Is the Laplace line always safe?",
        NEARBY,
        asks=LEVERAGE,
        draw=figure.draw_leverage,
    ),
    Step("jump", "See", "Why the Laplace line jumps", NEARBY | {"x": 14}, draw=figure.draw_jump),
    ATTEMPT,
    Step("check", "Check", "Is symmetric noise enough?", USUAL | {"assumed": "laplace"}, asks=CHECK),
    remember(USUAL | {"assumed": "student_t"}),
)
LESSON = Lesson(
    __name__,
    title="Other noise, other loss",
    teaser="Assume noise that is not Gaussian, and you get a different loss. Some of these losses are less "
    "affected by outliers.",
    figure=figure.VIEW,
    steps=STEPS,
    cover=("huber", "loss"),
    compute_facts=facts,
    challenge=challenge,
    onward=onward,
)
