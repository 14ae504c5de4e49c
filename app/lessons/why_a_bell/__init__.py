"""The central limit theorem as a reason for Gaussian noise, and where it fails."""

import math

from whysquared.lessons.lesson import Lesson, Option, Question, RightOption, Step, Verdict, remember
from whysquared.lessons.onward import table_of
from whysquared.lessons.why_a_bell import figure
from whysquared.lessons.why_a_bell.figure import EDGE, ROWS, BellKnobs, noise_of, sums_of
from whysquared.scene import Scene
from whysquared.stats import simulate

MANY = 30
FEWEST, SHARE, GAP = 10, 0.75, 0.04
"""The challenge: how many effects at least, the giant's least share, and the gap to stay under."""


def facts() -> dict[str, float | str]:
    return {
        "rows": f"{ROWS:,}",
        "many": MANY,
        "edge": EDGE,
        "cauchy_beyond": f"{1 - 2 * math.atan(EDGE) / math.pi:.0%}",
        "bell_beyond": f"{math.erfc(EDGE / math.sqrt(2)):.3%}",
        "lasting_gap": f"{sums_of(BellKnobs(k=2, rows=2 * ROWS)).distance:.1%}",
        "fewest": FEWEST,
        "share": f"{SHARE:.0%}",
        "gap": f"{GAP:.0%}",
    }


def challenge(_: Scene, knobs: BellKnobs) -> Verdict:
    if knobs.cauchy:
        return Verdict(False, "Cauchy effects have no variance to share out. Reset the step.")
    if knobs.k < FEWEST:
        return Verdict(False, f"Use at least {FEWEST} effects: you have {knobs.k}.")
    if knobs.share < SHARE:
        return Verdict(
            False,
            f"The giant supplies only {knobs.share:.1%}. Its variance is its size squared, "
            f"against {knobs.k - 1} for all the others together.",
        )
    gap = sums_of(knobs).distance
    if gap < GAP:
        return Verdict(
            True,
            f"The gap is {gap:.1%}. The noise inherits the giant’s shape, so the one to choose is symmetric, "
            "with no hole in its middle. The Q-Q plot’s ends still give it away.",
        )
    hint = (
        "The shape will do, but the giant is larger than it need be."
        if knobs.effect == "uniform"
        else "The others can only blur the giant’s shape. Which shape starts nearest to a bell?"
    )
    return Verdict(False, f"The giant is large enough, but the gap is {gap:.1%}. {hint}")


def onward(_: Scene, knobs: BellKnobs) -> Scene:
    """A line whose noise is the lesson's sums."""
    noise = noise_of(knobs)[:100]
    line = simulate(n=len(noise), seed=1, sigma=0, coefficients=(2, 0.7))
    columns = {"x": line.x.round(3), "y": (line.y + noise).round(3)}
    return Scene(data=table_of("A line plus summed effects", columns))


PREDICT = Question(
    "thirty",
    "Each house gets {{ facts.many }} independent effects like this. What shape has their sum?",
    Option(
        "More lopsided, as the long tails add up.",
        "That needs many large effects in one house. Independent ones seldom strike together.",
    ),
    RightOption(
        "Nearly symmetric, with one hump.",
        "A house’s few large pushes up are mostly offset by its many small pushes down.",
    ),
    Option(
        "The same shape, only wider.",
        "That is one effect multiplied by {{ facts.many }}. Separate effects partly cancel, which changes "
        "the shape.",
    ),
    Option(
        "Flat: any total is as likely.",
        "There are more ways to reach a middling total than an extreme one, as with two dice.",
    ),
)
CHECK = Question(
    "bet",
    "Which noise has the best reason to be nearly Gaussian?",
    Option(
        "Skewed delays, recorded a million times.",
        "A million rows draw the skew precisely. What counts is the effects within each row.",
    ),
    Option(
        "Fifty small costs that all rise and fall with oil.",
        "Effects that move together act as one giant: the sum takes the oil price’s shape.",
    ),
    Option(
        "The average of a hundred Cauchy errors.",
        "That average is exactly as wild as one error. The theorem needs a finite variance.",
    ),
    RightOption(
        "Dozens of tiny, unrelated jolts to a scale.",
        "They are many, small and independent. It is still a bet, so look at the residuals.",
    ),
)

ONE = BellKnobs().model_dump()
TWO, SUMMED = ONE | {"k": 2}, ONE | {"k": MANY}
STEPS = (
    Step("predict", "Predict", "What is noise made of?", ONE, asks=PREDICT, draw=figure.draw_one_effect),
    Step("add", "Try", "Add them up", ONE, draw=figure.draw_without_qq),
    Step("qq", "See", "A sharper test", TWO, draw=figure.draw_qq_only),
    Step("explain", "Explain", "Why the shape is forgotten", ONE | {"k": 4}, draw=figure.draw_with_skewness),
    Step("cauchy", "See", "It fails for wild effects", ONE | {"cauchy": True}),
    Step("dominant", "See", "It fails for one giant", SUMMED | {"effect": "coin"}),
    Step("rows", "See", "More rows are not more effects", TWO | {"rows": 50}, draw=figure.draw_qq_only),
    Step("challenge", "Challenge", "Hide a giant", SUMMED),
    Step("check", "Check", "Where would you bet on a bell?", SUMMED, asks=CHECK),
    remember(SUMMED),
)
LESSON = Lesson(
    __name__,
    title="Why a bell",
    teaser="Add up small effects of any shape and watch a bell appear. Then find out when it does not.",
    figure=figure.VIEW,
    steps=STEPS,
    scene=Scene(knobs={"effect": "coin", "k": 14}),  # These are for the cover: each step sets its own.
    cover=("check", "sums"),
    compute_facts=facts,
    challenge=challenge,
    onward=onward,
)
