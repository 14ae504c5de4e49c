"""Outliers, leverage and influence under least squares."""

import math

import numpy as np

from whysquared.charts import number
from whysquared.lessons.lesson import Lesson, Option, Question, RightOption, Step, Verdict, remember
from whysquared.lessons.one_bad_point import figure
from whysquared.lessons.one_bad_point.figure import CLEAN, DATA, FAR_X, FullFit, PointKnobs, trend
from whysquared.scene import Edits, Scene


def facts() -> dict[str, float]:
    return {
        "sse": CLEAN.sse,
        "equal": math.sqrt(CLEAN.sse),
        "sigma": math.sqrt(CLEAN.mse),
        "slope": CLEAN.coefficients[1],
        "tilted": FullFit(FAR_X, trend(FAR_X) - figure.SMALL_OFFSET).slope,
    }


def challenge(_: Scene, knobs: PointKnobs) -> Verdict:
    full = FullFit(knobs.x, knobs.y)
    sizes, slope = np.abs(full.line.residuals), number(full.slope, 2)
    own, others = number(sizes[-1], 3), number(sizes[:-1].max(), 3)
    if full.slope >= 0:
        hint = (
            "So near the others, your point has too little leverage."
            if full.leverage[-1] < 0.5
            else "Your point has leverage. Now it needs a larger miss, below the trend."
        )
        return Verdict(False, f"The line still rises, with slope {slope}. {hint}")
    if sizes[-1] >= sizes[:-1].max():
        return Verdict(
            False,
            f"The line falls, but your residual of {own} gives you away: the next largest is {others}. "
            "Only a share 1 − h of the miss shows. How can you raise h?",
        )
    return Verdict(
        True,
        f"The slope is {slope}, and your residual is only {own} against a good point’s {others}. "
        "Anyone who deletes the largest residual will throw out the wrong point.",
    )


PREDICT = Question(
    "tilt",
    "Fit the line again by least squares. Which would change its slope more?",
    Option(
        "P: twice the miss is four times the cost.",
        "P does cost more, but tilting cannot bring the line nearer to a point in the very middle.",
    ),
    Option(
        "Neither: one point in thirteen is outvoted.",
        "Points do not get equal votes. One of these takes the slope from {{ facts.slope }} to {{ "
        "facts.tilted }}.",
    ),
    RightOption(
        "Q, though it misses by less.",
        "Q takes the slope from {{ facts.slope }} to {{ facts.tilted }}, and P leaves it as it was. Cost is "
        "only half of the story.",
    ),
)
CHECK = Question(
    "clear",
    "A colleague fits a line by least squares, and no residual stands out. What does that show?",
    RightOption(
        "Little: one point may still be steering it.",
        "As here. Look at the leverages too, or refit without each point in turn.",
    ),
    Option(
        "That no point is an outlier.",
        r"A residual shows only $(1 - h)\,d$. With $h$ near 1, a huge miss leaves a small residual.",
    ),
    Option(
        "That no point has high leverage.",
        "Leverage depends on $x$ alone, and it makes a point’s residual smaller, not larger.",
    ),
    Option(
        "That dropping any one point would change little.",
        "Here the extra point’s residual looks ordinary, yet dropping it gives the dashed line.",
    ),
)

STEPS = (
    Step("predict", "Predict", "A slip of the keyboard", asks=PREDICT, draw=figure.draw_candidates),
    Step("double", "Try", "Twice the miss, four times the cost", {"y": 11}, draw=figure.draw_doubling),
    Step("surprise", "See", "The bell cannot believe it", {"y": 8.2}, draw=figure.draw_surprise),
    Step("middle", "Try", "Let the line go", {"y": 9}, draw=figure.draw_at_mean_x),
    Step("far", "Try", "Give it a lever", {"x": 5, "y": -1}, draw=figure.draw_part_way),
    Step("words", "See", "Three words, three things", {"x": 17, "y": 1}, draw=figure.draw_influence),
    Step("explain", "Explain", "Where the miss goes", {"x": 17, "y": 1}, draw=figure.draw_influence),
    Step("challenge", "Challenge", "The perfect crime", {"x": 8, "y": 12}),
    Step("check", "Check", "All clear?", {"x": 30, "y": 6}, asks=CHECK),
    remember({"x": 27, "y": 2}, draw=figure.draw_influence),
)
LESSON = Lesson(
    __name__,
    title="One bad point",
    teaser="How a single point can take over a fit, and leave the others to take the blame.",
    figure=figure.VIEW,
    steps=STEPS,
    scene=Scene(data=DATA),
    cover=("check", "data"),
    compute_facts=facts,
    challenge=challenge,
    onward=lambda _, knobs: Scene(data=DATA, edits=Edits(added=((knobs.x, knobs.y),))),
)
