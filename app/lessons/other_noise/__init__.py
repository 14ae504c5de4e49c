"""Each noise distribution has its own loss, and heavy tails reward the robust ones."""

import math

from whysquared.lessons.lesson import Lesson, Option, Question, RightOption, Step, Verdict, remember
from whysquared.lessons.other_noise import figure
from whysquared.lessons.other_noise.figure import NoiseKnobs
from whysquared.lessons.other_noise.repeats import COVERED, REPEATS, SIGMA, SpreadComparison
from whysquared.scene import ModelSpec, Scene
from whysquared.stats.simulation import CONTAMINATED_SHARE, CONTAMINATED_WIDTH

PREMIUM, SAVING = 10, 45
"""In per cent of least squares' spread: the most to pay under a bell, the least to save if contaminated."""


def facts() -> dict[str, float | str]:
    return {
        "one_in": 1 / CONTAMINATED_SHARE,
        "width_ratio": CONTAMINATED_WIDTH,
        "repeats": f"{REPEATS:,}",
        "covered": f"{COVERED:.0%}",
        "median": SIGMA * (1 - math.log(2)),
        "premium": PREMIUM,
        "saving": SAVING,
    }


def challenge(scene: Scene, knobs: NoiseKnobs) -> Verdict:
    if scene.step != ATTEMPT.name:  # Only that step sends the repeats to a worker process.
        return Verdict(False, "Make your attempt at the challenge step.")
    noise = knobs.spec().build()
    clean, wild = SpreadComparison("gaussian", noise), SpreadComparison("contaminated", noise)
    knob = {"huber": "δ", "student_t": "ν"}.get(knobs.assumed)
    if -wild.wider < SAVING:
        if not knob:
            return Verdict(
                False, "This is least squares itself. It pays nothing, and protects against nothing."
            )
        return Verdict(
            False,
            f"Under contamination you are only {wild}. The loss is still too like a parabola: which way "
            f"must {knob} go for far points to count less?",
        )
    if clean.wider > PREMIUM:
        hint = f"Which way must {knob} go to round it?" if knob else "Is there a loss with a rounder bottom?"
        return Verdict(
            False,
            f"You are well protected, but {clean} under Gaussian noise. So sharp a loss wastes what the "
            f"ordinary points know. {hint}",
        )
    return Verdict(
        True,
        f"You are {clean} if the bell is right, and {wild} if it is not. Your loss treats ordinary points "
        "much as the square does, and holds back only the wild ones.",
    )


def onward(_: Scene, knobs: NoiseKnobs) -> Scene:
    return Scene(data=knobs.data(), model=ModelSpec(noise=knobs.spec()))


PREDICT = Question(
    "slopes",
    "You fit least squares anyway, to {{ facts.repeats }} fresh samples. What will the slopes be like?",
    RightOption(
        "Right on average, but needlessly scattered.",
        "Wild points tilt the line either way, so it is unbiased. Another loss can be far steadier.",
    ),
    Option(
        "Wrong on average, as the noise is not Gaussian.",
        "Least squares is unbiased for any noise of mean zero at each $x$. It loses something else.",
    ),
    Option(
        "As steady as any unbiased method could make them.",
        "No unbiased weighted sum of the $y$ values beats it. But a fit that discounts wild points is no "
        "fixed weighted sum.",
    ),
)
CHECK = Question(
    "symmetry",
    "Your noise is independent, symmetric and of one spread. Must least squares give the most likely line?",
    Option(
        "Yes: those are the Gaussian assumptions.",
        "They are only some of them. Laplace noise has all three, and leads to absolute error.",
    ),
    Option(
        "Yes, once there are enough points.",
        "More points do not change the shape of the noise, and the shape sets the loss.",
    ),
    RightOption(
        "No: that depends on its shape.", r"The loss is $-\log p$, and only a Gaussian makes that a parabola."
    ),
    Option(
        "No: absolute error is always the safer guess.",
        "It suits Laplace noise. Under a bell, its slopes scatter more than least squares’.",
    ),
)

USUAL = NoiseKnobs().model_dump(include={"assumed", "delta", "df"})
WILD = USUAL | {"truth": "contaminated", "sample": 0}
SLOPES = WILD | {"what": "slope"}
SKEWED = USUAL | {"truth": "skewed", "what": "height", "assumed": "laplace"}
NEARLY_L2 = USUAL | {"delta": 3, "df": 50}
ATTEMPT = Step("challenge", "Challenge", "Cheap insurance", NEARLY_L2, draw=figure.draw_spreads, slow=True)
STEPS = (
    Step("predict", "Predict", "When the bell is wrong", WILD, asks=PREDICT, draw=figure.draw_opening),
    Step("losses", "Try", "Choose a noise, get a loss", USUAL),
    Step("explain", "Explain", "Laplace gives absolute error", WILD, draw=figure.draw_derivation),
    Step("scale", "Try", "Now the scale can matter", WILD | {"scale": 1}, draw=figure.draw_scaled),
    Step("sample", "Try", "What is true, and what you assume", WILD, draw=figure.draw_sample),
    Step("repeat", "See", f"{REPEATS:,} times over", SLOPES, draw=figure.draw_repeats, slow=True),
    Step("skew", "See", "Skew moves the target", SKEWED, draw=figure.draw_repeats, slow=True),
    Step("leverage", "Try", "No cure for leverage", USUAL | {"x": 9, "y": 0}, draw=figure.draw_leverage),
    ATTEMPT,
    Step("check", "Check", "Is symmetry enough?", USUAL | {"assumed": "laplace"}, asks=CHECK),
    remember(USUAL | {"assumed": "student_t"}),
)
LESSON = Lesson(
    __name__,
    title="Other noise, other loss",
    teaser="Swap the bell for heavier tails, and see over a thousand experiments what that buys.",
    figure=figure.VIEW,
    steps=STEPS,
    cover=("losses", "loss"),
    compute_facts=facts,
    challenge=challenge,
    onward=onward,
)
