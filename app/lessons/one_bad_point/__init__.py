"""Lesson 8."""

import math

import numpy as np

from whysquared.charts.picture import number
from whysquared.lessons.lesson import Lesson, Option, Question, Verdict
from whysquared.lessons.one_bad_point.figure import (
    DATA,
    FAR_X,
    SMALL_MISS,
    VIEW,
    PointKnobs,
    Spoiled,
    ghost,
    trend,
)
from whysquared.scene import Edits, Scene

OPENING = Scene(page="one-bad-point", step="predict", data=DATA)


def facts() -> dict[str, float]:
    return {
        "sse": ghost().sse,
        "equal": math.sqrt(ghost().sse),
        "sigma": math.sqrt(ghost().mse),
        "slope": ghost().coefficients[1],
        "tilted": Spoiled.by(FAR_X, trend(FAR_X) - SMALL_MISS).slope,
    }


def challenge(_: Scene, knobs: PointKnobs) -> Verdict:
    spoiled = Spoiled.by(knobs.x, knobs.y)
    sizes, slope = np.abs(spoiled.line.residuals), number(spoiled.slope, 2)
    own, others = number(sizes[-1], 3), number(sizes[:-1].max(), 3)
    if spoiled.slope >= 0:
        hint = (
            "So near the others, your point has too little leverage."
            if spoiled.leverage[-1] < 0.5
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


def onward(scene: Scene) -> Scene:
    knobs = VIEW.knobs_of(scene)
    return Scene(data=DATA, edits=Edits(added=((knobs.x, knobs.y),)))


LESSON = Lesson(
    title="One bad point",
    teaser="How a single point can take over a fit, and leave the others to take the blame.",
    view=VIEW,
    opening=OPENING,
    cover=("check", "data"),
    compute_facts=facts,
    challenge=challenge,
    onward=onward,
    questions={
        "tilt": Question(
            "Fit the line again by least squares. Which would change its slope more?",
            (
                Option(
                    "P: twice the miss is four times the cost.",
                    "P does cost more, but tilting cannot bring the line nearer to a point in the very "
                    "middle.",
                ),
                Option(
                    "Neither: one point in thirteen is outvoted.",
                    "Points do not get equal votes. One of these takes the slope from {{ facts.slope }} to "
                    "{{ facts.tilted }}.",
                ),
                Option(
                    "Q, though it misses by less.",
                    "Q takes the slope from {{ facts.slope }} to {{ facts.tilted }}, and P leaves it as "
                    "it was. Cost is only half of the story.",
                    right=True,
                ),
            ),
        ),
        "clear": Question(
            "A colleague fits a line by least squares, and no residual stands out. What does that show?",
            (
                Option(
                    "Little: one point may still be steering it.",
                    "As here. Look at the leverages too, or refit without each point in turn.",
                    right=True,
                ),
                Option(
                    "That no point is an outlier.",
                    "A residual shows only $(1 - h)\\,d$. With $h$ near 1, a huge miss leaves a small "
                    "residual.",
                ),
                Option(
                    "That no point has high leverage.",
                    "Leverage depends on $x$ alone, and it makes a point’s residual smaller, not larger.",
                ),
                Option(
                    "That dropping any one point would change little.",
                    "Here the extra point’s residual looks ordinary, yet dropping it gives the dashed line.",
                ),
            ),
        ),
    },
)
