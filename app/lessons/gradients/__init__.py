"""Lesson 11."""

import math
import sys

from whysquared.charts.picture import number
from whysquared.lessons.gradients.figure import CORNER, VIEW, DescentKnobs
from whysquared.lessons.lesson import Lesson, Option, Question, Verdict
from whysquared.scene import Scene, Simulated, points_of
from whysquared.stats import gradient_descent

OPENING = Scene(page="gradients", step="predict", data=Simulated(n=9, seed=22, sigma=1.0))
CENTRED_RATE, YEAR = 0.1, 2020
NEAR_FLOOR = -0.7
"""A starting slope from which the growing jumps of a divergence stay on the chart."""
FEW = 5
"""The challenge: the most steps allowed."""
ROUND = 1.5
"""A bowl with a condition number below this can be descended in `FEW` steps."""


def facts() -> dict[str, float | str]:
    points = points_of(OPENING)
    raw = DescentKnobs().descend(points, 1)
    brisk = float(number(0.97 * raw.largest_stable_step, 3))
    mean = float(number(points.x.mean(), 3))
    centred = DescentKnobs(shift=mean, rate=CENTRED_RATE).descend(points)
    years = gradient_descent(points.x + YEAR, points.y, step_size=0, steps=1).condition
    return {
        "limit": raw.largest_stable_step,
        "too_far": 1.05 * raw.largest_stable_step,
        "condition": raw.condition,
        "brisk": brisk,
        "raw_steps": number(DescentKnobs(rate=brisk, slope=NEAR_FLOOR).descend(points, 1000).converged_at),
        "near_floor": str(NEAR_FLOOR),
        "mean": mean,
        "centred_rate": CENTRED_RATE,
        "centred_steps": number(centred.converged_at),
        "cap": 2 * CORNER,
        "year": YEAR,
        "year_condition": number(years, 1),
        "lost": round(math.log10(years)),
        "digits": round(-math.log10(sys.float_info.epsilon)),
        "few": FEW,
    }


def challenge(scene: Scene, knobs: DescentKnobs) -> Verdict:
    points = points_of(scene)
    run, x = knobs.descend(points), knobs.rescaled(points.x)
    if run.converged_at is not None and run.converged_at <= FEW:
        return Verdict(
            True,
            f"Steps taken: {run.converged_at}. With x at mean 0 and standard deviation 1 the bowl is round, "
            "and η = 0.5 lands on the bottom in one. That is why inputs are standardised.",
        )
    if run.condition < ROUND:
        fault = "overshoots" if knobs.rate > run.largest_stable_step / 2 else "falls short"
        return Verdict(False, f"The bowl is round enough, but the step {fault}. Aim to land in one.")
    if abs(x.mean()) > 0.1 * x.std():
        return Verdict(
            False, "The valley lies at a slant, so intercept and slope still trade. Shift x to mean 0."
        )
    steeper, way = ("slope", "more") if x.std() > 1 else ("intercept", "less")
    return Verdict(
        False,
        f"The bowl curves {number(run.condition, 2)} times as sharply along the {steeper}, "
        "so no one step size "
        f"suits both directions. Divide x by {way}.",
    )


LESSON = Lesson(
    title="Gradients",
    teaser="Roll down the bowl, bounce out of it, and feel how hard each residual pulls.",
    view=VIEW,
    opening=OPENING,
    cover=("centre", "bowl"),
    compute_facts=facts,
    challenge=challenge,
    questions={
        "bigger": Question(
            r"Every step sets off downhill. What if you keep raising $\eta$?",
            (
                Option(
                    "It can climb right out of the bowl.",
                    "Downhill is only true where the step begins. A long one ends high on the far side.",
                    right=True,
                ),
                Option(
                    "It just reaches the bottom sooner.",
                    "Only up to a point. The gradient says which way is down, not for how far.",
                ),
                Option(
                    "It can settle in the wrong hollow.",
                    "This bowl has no other hollow. The danger is in the length of the step.",
                ),
            ),
        ),
        "convex": Question(
            r"Which model’s MSE is sure to be convex in $\theta$, with no false bottoms?",
            (
                Option(
                    "Any model, because the square is convex.",
                    r"It is convex in the prediction. If $f$ bends with $\theta$, "
                    "as a neural network does, the "
                    "surface can have many hollows.",
                ),
                Option(
                    r"Only the straight line $\theta_0 + \theta_1 x$",
                    "A line is safe, but not because it is straight in $x$. "
                    r"Ask how $f$ depends on $\theta$.",
                ),
                Option(
                    r"The curve $\theta_0 + \theta_1 x + \theta_2 x^2$",
                    r"It bends in $x$ but is linear in $\theta$, and that is what keeps the bowl a bowl.",
                    right=True,
                ),
                Option(
                    r"The wave $\theta_0 + \sin(\theta_1 x)$",
                    r"As $\theta_1$ grows, the wave falls in and out of step with the data, "
                    "leaving many hollows.",
                ),
            ),
        ),
    },
)
