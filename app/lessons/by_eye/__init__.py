"""Least squares as a way to choose a line, before there is any reason for it."""

from whysquared.charts import number
from whysquared.lessons.by_eye import figure, other_losses
from whysquared.lessons.lesson import Lesson, Option, Question, RightOption, Step, Verdict, remember
from whysquared.scene import Scene, Simulated, points_of
from whysquared.stats import fit

SCENE = Scene(data=Simulated(n=12, seed=8, sigma=1.5))
BALANCED = 3.0
"""How near to zero the residuals must add up."""


def poor_sse(scene: Scene) -> int:
    """The SSE that the challenge asks for: about three times the smallest."""
    points = points_of(scene)
    return round(3 * fit(points.x, points.y).sse)


def facts() -> dict[str, float]:
    return {"mean": float(points_of(SCENE).y.mean()), "balanced": BALANCED, "poor": poor_sse(SCENE)}


def challenge(scene: Scene, knobs: figure.EyeKnobs) -> Verdict:
    points = points_of(scene)
    best, (total, sse) = fit(points.x, points.y), figure.shown_sums(points, knobs)
    if abs(total) > BALANCED:
        side, way = ("low", "up") if total > 0 else ("high", "down")
        return Verdict(
            False,
            f"The sum of the residuals is {number(total)}, so your line is too {side} on average. "
            f"Drag a handle {way}.",
        )
    if sse < poor_sse(scene):
        left, right = ("up", "down") if knobs.line[1] < best.coefficients[1] else ("down", "up")
        return Verdict(
            False,
            f"The sum of the residuals is near zero, but the SSE is only {number(sse)}. To make it larger, "
            f"drag the left handle {left} and the right handle {right}.",
        )
    return Verdict(
        True,
        f"The sum of the residuals is near zero, but your SSE is {number(sse)} and the smallest is "
        f"{number(best.sse)}. The sum is zero for every line through the point (mean of x, mean of y), "
        "whatever its slope.",
    )


PREDICT = Question(
    "balance",
    "Suppose that the residuals of a line add up to zero. Must this line fit the points well?",
    Option(
        "Yes. A sum of zero is the best result.",
        "Positive and negative residuals cancel, even when they are large. For the horizontal line "
        r"$y = \fact{mean}$ the sum is zero, but that line fits badly.",
    ),
    RightOption(
        "No. It can be far from most points.",
        "Large positive residuals can cancel large negative ones. So the sum of the residuals cannot tell "
        "us whether a line is good.",
    ),
    Option(
        "Yes. It must touch every point.",
        "Residuals such as $+2$ and $-2$ add up to zero, although neither point is on the line.",
    ),
    Option(
        "No. A negative sum would be even better.",
        "A line far above all the points has a very negative sum, and it fits very badly.",
    ),
)
DISTANCE = Question(
    "perpendicular",
    "Will your friend’s line be different from the least-squares line?",
    RightOption(
        "Yes. The two distances lead to different slopes.",
        "A residual is measured vertically, not at a right angle. The next step shows both lines.",
    ),
    Option(
        "No. A residual is already the shortest distance.",
        "A residual is the vertical distance. Unless the line is horizontal, the perpendicular distance is "
        "shorter.",
    ),
    Option(
        "No. One distance is a fixed multiple of the other.",
        "That multiple depends on the slope. So the two sums are smallest at different slopes.",
    ),
    Option(
        "Yes. It will have the same slope, but be lower.",
        "Both lines pass through the point (mean of $x$, mean of $y$). But their slopes are different.",
    ),
)
CHECK = Question(
    "why",
    "Which statement about squaring the residuals is true?",
    Option(
        "Only squaring stops residuals from cancelling.",
        "The absolute value $|r|$ and the fourth power $r^4$ are also never negative, so they also stop "
        "residuals from cancelling.",
    ),
    Option(
        "Squaring is best because it gives the smallest SSE.",
        "The SSE is made of squares, so it cannot tell us whether squares are best. If we added up $|r|$ "
        "instead, a different line would have the smallest sum.",
    ),
    RightOption(
        "Squaring is a choice that still needs a reason.",
        "We could also add up $|r|$ or $r^4$. Nothing that we have seen so far says that $r^2$ is better.",
    ),
)

STEPS = (
    Step("predict", "Predict", "What makes a line good?", asks=PREDICT, draw=figure.draw_unscored, core=True),
    Step("try", "Try", "Choose a line by looking", draw=figure.draw_unscored),
    Step("squares", "Try", "Add up the squared residuals", draw=figure.draw_unrevealed, core=True),
    Step("reveal", "See", "The least-squares line"),
    Step("distance", "Predict", "Another way to measure distance", asks=DISTANCE, draw=figure.draw_best),
    Step("vertical", "See", "Why residuals are vertical", draw=figure.draw_perpendicular),
    Step("explain", "Explain", "Least squares in symbols"),
    Step("challenge", "Challenge", "A bad line whose residuals cancel", draw=figure.draw_unrevealed),
    Step("check", "Check", "Why do we square?", asks=CHECK, core=True),
    Step("usual", "See", "The usual reason is not enough", draw=other_losses.draw_lines, core=True),
    Step("harm", "Explain", "When large residuals do more harm", draw=other_losses.draw_losses),
    remember(),
)
LESSON = Lesson(
    __name__,
    title="Fit a line by eye",
    teaser="Move a line until it fits the points. Then ask why the usual method squares the distances.",
    figure=figure.VIEW,
    steps=STEPS,
    scene=SCENE,
    cover=("reveal", "data"),
    compute_facts=facts,
    challenge=challenge,
)
OPENING = LESSON.opening
"""A live class fits its lines to these points too."""
