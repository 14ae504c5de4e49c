"""Outliers, leverage and influence under least squares."""

import math

import numpy as np

from whysquared.charts import number
from whysquared.lessons.lesson import Lesson, Option, Question, RightOption, Step, Verdict, remember
from whysquared.lessons.one_bad_point import figure
from whysquared.lessons.one_bad_point.figure import CLEAN, DATA, FAR_X, FullFit, PointKnobs, trend
from whysquared.scene import Edits, Scene

TARGET_SLOPE = 0.1
"""The challenge asks for a slope below this."""


def facts() -> dict[str, float]:
    return {
        "target": TARGET_SLOPE,
        "sse": CLEAN.sse,
        "equal": math.sqrt(CLEAN.sse),
        "sigma": math.sqrt(CLEAN.mse),
        "slope": CLEAN.coefficients[1],
        "tilted": FullFit(FAR_X, trend(FAR_X) - figure.SMALL_OFFSET).slope,
    }


def challenge(_: Scene, knobs: PointKnobs) -> Verdict:
    """Numbers are compared as they are shown, so that a verdict agrees with them."""
    full = FullFit(knobs.x, knobs.y)
    sizes, slope = np.abs(full.line.residuals).round(2), round(full.slope, 3)
    own, others = sizes[-1], sizes[:-1].max()
    if slope >= TARGET_SLOPE:
        hint = (
            "Your point has too little leverage. Drag it to the right."
            if full.leverage[-1] < 0.5
            else "Your point has high leverage. Now drag it down."
        )
        return Verdict(False, f"The slope is still {number(slope, 3)}. {hint}")
    said = f"Your point’s residual has size {own:.2f}, and the largest of the others has size {others:.2f}."
    if own >= others:
        return Verdict(
            False, f"{said} Higher leverage brings the line closer to your point. Drag it to the right."
        )
    return Verdict(
        True, f"{said} So a person who deletes the point with the largest residual would delete a good point."
    )


PREDICT = Question(
    "tilt",
    "You fit the line again with the extra point. Which position changes the slope more?",
    Option(
        "P, because it is further from the line.",
        "P has the larger squared error. But it is at the mean of $x$, so it lifts the whole line and does "
        "not change the slope.",
    ),
    Option(
        "Neither: one point cannot change it much.",
        "One point can change the slope a lot. Q changes it from {{ facts.slope }} to {{ facts.tilted }}.",
    ),
    RightOption(
        "Q, because it is further to the right.",
        "Q changes the slope from {{ facts.slope }} to {{ facts.tilted }}. P does not change the slope at "
        "all.",
    ),
)
SQUARING = Question(
    "squaring",
    "The loss could use $|r|$ or $r^2$. How does choosing $r^2$ change the effect of an outlier?",
    Option(
        "It weakens the effect, so the outlier moves the line less.",
        "Squaring does the opposite. A residual that is 10 times as large adds 100 times as much to the "
        "loss, so the line moves towards the outlier.",
    ),
    RightOption(
        "It strengthens the effect, so the line moves more.",
        "A residual that is 10 times as large adds 100 times as much to the loss. The line moves towards "
        "the outlier to reduce that one large square.",
    ),
    Option(
        "It does nothing except remove the minus signs.",
        "Squaring also changes the sizes. A residual that is 10 times as large adds 100 times as much to "
        "the loss, so the line moves towards the outlier.",
    ),
)
CHECK = Question(
    "clear",
    "A friend fits a line by least squares. No residual is much larger than the others. What can you "
    "conclude?",
    RightOption(
        "Very little. One point may still control the line.",
        "A point with high leverage pulls the line close to itself. To find such a point, look at the "
        "leverages, or remove one point at a time and fit the line again. The next step shows your "
        "friend’s data.",
    ),
    Option(
        "No point is an outlier.",
        r"The residual is $r = (1 - h)\,d$. When the leverage $h$ is near 1, an outlier with a large $d$ "
        "can have a small residual.",
    ),
    Option(
        "No point has high leverage.",
        "Leverage depends only on $x$, so the residuals do not show it. High leverage makes a point’s "
        "residual smaller, not larger.",
    ),
    Option(
        "Removing any one point would change the line very little.",
        "A point with a small residual can have a large influence. The next step shows your friend’s data, "
        "where removing one point changes the slope a lot.",
    ),
)

HIDDEN = {"x": 30, "y": 6}
"""An outlier whose residual looks ordinary."""
STEPS = (
    Step("predict", "Predict", "One typing mistake", asks=PREDICT, draw=figure.draw_candidates),
    Step(
        "squaring",
        "Predict",
        "Squaring and outliers",
        {"y": 11},
        asks=SQUARING,
        draw=figure.draw_unfitted,
        core=True,
    ),
    Step("double", "Try", "Double the residual", {"y": 11}, draw=figure.draw_doubling),
    Step("surprise", "See", "How rare is such a point?", {"y": 8.2}, draw=figure.draw_surprise),
    Step("middle", "Try", "The line follows the outlier", {"y": 9}, draw=figure.draw_at_mean_x, core=True),
    Step("far", "Try", "Move the outlier sideways", {"x": 5, "y": -1}, draw=figure.draw_part_way),
    Step("words", "See", "Outlier, leverage, influence", {"x": 17, "y": 1}, draw=figure.draw_influence),
    Step("explain", "Explain", "How far the line moves", {"x": 17, "y": 1}, draw=figure.draw_influence),
    Step("challenge", "Challenge", "Hide the outlier", {"x": 8, "y": 12}),
    Step("check", "Check", "Do residuals show outliers?", HIDDEN, asks=CHECK, draw=figure.draw_sizes),
    remember(HIDDEN, draw=figure.draw_influence),
)
LESSON = Lesson(
    __name__,
    title="What one outlier does",
    teaser="One unusual point can move the least-squares line a long way, and still have a small residual.",
    figure=figure.VIEW,
    steps=STEPS,
    scene=Scene(data=DATA),
    cover=("remember", "data"),
    compute_facts=facts,
    challenge=challenge,
    onward=lambda _, knobs: Scene(data=DATA, edits=Edits(added=((knobs.x, knobs.y),))),
)
