"""Least squares as a score for a line, before there is any reason for it."""

from whysquared.charts import number
from whysquared.lessons.by_eye import figure
from whysquared.lessons.lesson import Lesson, Option, Question, RightOption, Step, Verdict, remember
from whysquared.scene import Scene, Simulated, points_of
from whysquared.stats import fit

SCENE = Scene(data=Simulated(n=12, seed=8, sigma=1.5))
BALANCED = 1.0
"""How near to zero the residuals must add up."""


def facts() -> dict[str, float]:
    return {"mean": float(points_of(SCENE).y.mean()), "balanced": BALANCED}


def challenge(scene: Scene, knobs: figure.EyeKnobs) -> Verdict:
    points = points_of(scene)
    residuals = points.y - knobs.at(points.x)
    total, sse, least = float(residuals.sum()), float(residuals @ residuals), fit(points.x, points.y).sse
    if abs(total) > BALANCED:
        way = "Raise" if total > 0 else "Lower"
        return Verdict(
            False, f"The residuals add up to {number(total, 3)}. {way} the line until they cancel."
        )
    if sse < 3 * least:
        return Verdict(
            False, "They cancel, but the line is still too good. Raise one end and lower the other."
        )
    return Verdict(
        True,
        f"The residuals cancel, yet your squares total {number(sse, 3)} against {number(least, 3)}. "
        "Any line through the middle of the points balances, however it is tilted.",
    )


PREDICT = Question(
    "balance",
    "Suppose a line’s residuals add up to exactly zero. Must it be the best line?",
    Option(
        "Yes: its errors cancel perfectly.",
        r"Cancelling hides errors. The flat line at $y = \fact{mean}$ balances too, and misses the trend "
        "altogether.",
    ),
    RightOption(
        "No: a bad line can balance too.",
        "Large misses above can cancel large misses below. We need a score in which every miss counts.",
    ),
    Option(
        "No line can do that unless it hits every point.",
        "Residuals have signs, so they can add up to zero while none of them is zero.",
    ),
)
CHECK = Question(
    "why",
    "What have you seen so far that shows squares to be the right score?",
    Option(
        "They stop misses from cancelling.",
        "So do $|r|$ and $r^4$, and each picks its own line. That does not single out the square.",
    ),
    Option(
        "Their line has the smallest total.",
        "The smallest total of squares. Every score prefers its own winner, so this argues in a circle.",
    ),
    RightOption(
        "Nothing yet.",
        "The square is still a choice without a reason. The reason is a belief about the noise.",
    ),
)

STEPS = (
    Step("predict", "Predict", "What makes a line good?", asks=PREDICT, draw=figure.draw_unscored),
    Step("try", "Try", "Trust your eye", draw=figure.draw_unscored),
    Step("squares", "Try", "Now keep score", draw=figure.draw_unrevealed),
    Step("reveal", "See", "The least-squares line"),
    Step("vertical", "See", "Why straight up and down?", draw=figure.draw_perpendicular),
    Step("explain", "Explain", "The score in symbols"),
    Step("challenge", "Challenge", "Balanced, and bad", draw=figure.draw_unrevealed),
    Step("check", "Check", "But why squares?", asks=CHECK),
    remember(),
)
LESSON = Lesson(
    __name__,
    title="Fit a line by eye",
    teaser="Find the best line by hand, and meet the question that the course answers.",
    figure=figure.VIEW,
    steps=STEPS,
    scene=SCENE,
    cover=("reveal", "data"),
    compute_facts=facts,
    challenge=challenge,
)
OPENING = LESSON.opening
"""A live class fits its lines to these points too."""
