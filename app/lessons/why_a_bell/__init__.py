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
"""The challenge: the fewest effects, the first one's least share, and the largest distance."""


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
        return Verdict(False, "Cauchy effects have no finite variance. Press Reset to use the other shapes.")
    if knobs.k < FEWEST:
        return Verdict(False, f"Use at least {FEWEST} effects. You have {knobs.k}.")
    # What is judged is what the page shows: a percentage with one decimal.
    share, gap = round(knobs.share, 3), round(sums_of(knobs).distance, 3)
    if share < SHARE:
        return Verdict(
            False,
            f"The first effect gives only {share:.1%} of the variance. Increase its size.",
        )
    if gap <= GAP:
        return Verdict(
            True,
            f"The distance is {gap:.1%}. The noise has nearly the shape of the first effect, and this shape "
            "is not very far from a Gaussian. The ends of the Q-Q plot still show the difference.",
        )
    hint = (
        "This shape can work. Make the first effect smaller."
        if knobs.effect == "uniform"
        else "Try another shape: one that is symmetric and has no gap in the middle."
    )
    return Verdict(False, f"The first effect is large enough, but the distance is {gap:.1%}. {hint}")


def onward(_: Scene, knobs: BellKnobs) -> Scene:
    """A line whose noise is the lesson's sums."""
    noise = noise_of(knobs)[:100]
    line = simulate(n=len(noise), seed=1, sigma=0, coefficients=(2, 0.7))
    columns = {"x": line.x.round(3), "y": (line.y + noise).round(3)}
    return Scene(data=table_of("A line plus summed effects", columns))


PREDICT = Question(
    "thirty",
    "For each house we add {{ facts.many }} independent effects like this one. What shape will the "
    "histogram of the sums have?",
    Option(
        "More skewed, because the long tails add up.",
        "That would need many large effects in the same house. With independent effects, this is rare.",
    ),
    RightOption(
        "Nearly symmetric, with one peak.",
        "In most houses, a few large positive effects and many small negative effects nearly cancel.",
    ),
    Option(
        "The same shape, but wider.",
        "That happens if we multiply one effect by {{ facts.many }}. Independent effects partly cancel, and "
        "this changes the shape.",
    ),
    Option(
        "Flat: every sum is equally likely.",
        "There are many more ways to get a sum near the middle than a very large or very small sum.",
    ),
)
CHECK = Question(
    "bet",
    "Which noise is most likely to be nearly Gaussian?",
    Option(
        "Skewed train delays, recorded a million times.",
        "More data shows the skewed shape more clearly, but does not change it. What matters is how many "
        "effects are added in each value.",
    ),
    Option(
        "A sum of 50 costs, all proportional to the oil price.",
        "These costs are not independent. They act as one large effect, so their sum has the same shape as "
        "the price of oil.",
    ),
    Option(
        "The average of 100 independent Cauchy effects.",
        "This average has the same distribution as one Cauchy effect. The central limit theorem needs a "
        "finite variance.",
    ),
    RightOption(
        "A sum of 40 small, independent rounding errors.",
        "The effects are many, small and independent, so the central limit theorem applies. You should "
        "still check the residuals.",
    ),
)

ONE = BellKnobs().model_dump()
TWO, SUMMED = ONE | {"k": 2}, ONE | {"k": MANY}
STEPS = (
    Step("predict", "Predict", "Where does noise come from?", ONE, asks=PREDICT, draw=figure.draw_one_effect),
    Step("add", "Try", "Add many small effects", ONE, draw=figure.draw_without_qq),
    Step("qq", "See", "Check the shape with a Q-Q plot", TWO, draw=figure.draw_qq_only),
    Step("distance", "See", "Measure the distance from a Gaussian", TWO, draw=figure.draw_qq_only),
    Step("explain", "Explain", "Why the skew disappears", ONE | {"k": 4}, draw=figure.draw_with_skewness),
    Step("cauchy", "See", "Exception: very heavy tails", ONE | {"cauchy": True}),
    Step("dominant", "See", "Exception: one large effect", SUMMED | {"effect": "coin"}),
    Step(
        "rows", "See", "More data does not make noise Gaussian", TWO | {"rows": 50}, draw=figure.draw_qq_only
    ),
    Step("challenge", "Challenge", "One large effect, but nearly Gaussian", SUMMED),
    Step("check", "Check", "When can you expect Gaussian noise?", SUMMED, asks=CHECK),
    remember(SUMMED),
)
LESSON = Lesson(
    __name__,
    title="Why noise is often Gaussian",
    teaser="Add many small random effects, and see when their sum is nearly Gaussian and when it is not.",
    figure=figure.VIEW,
    steps=STEPS,
    scene=Scene(knobs={"effect": "coin", "k": 14}),  # These are for the cover: each step sets its own.
    cover=("check", "sums"),
    compute_facts=facts,
    challenge=challenge,
    onward=onward,
)
