"""Gradient descent on the MSE: its step size, its conditioning, and the pull of a residual."""

import math
import sys

from whysquared.charts import number
from whysquared.lessons.gradients import figure
from whysquared.lessons.gradients.figure import CORNER, DescentKnobs
from whysquared.lessons.lesson import Lesson, Option, Question, RightOption, Step, Verdict, remember
from whysquared.scene import Scene, Simulated, points_of
from whysquared.stats import gradient_descent

SCENE = Scene(data=Simulated(n=9, seed=22, sigma=1.0))
POINTS = points_of(SCENE)
MEAN_X = round(float(POINTS.x.mean()), 2)
LIMIT = DescentKnobs().descend(POINTS, 1).largest_stable_step
CENTRED_RATE, YEAR = 0.1, 2020
NEAR_FLOOR = -0.7
"""A starting slope from which the growing jumps of a divergence stay on the chart."""
FEW = 5
"""The challenge: the most steps allowed."""
ROUND = 1.5
"""A bowl with a condition number below this can be descended in `FEW` steps."""


def facts() -> dict[str, float | str]:
    near_limit = float(number(0.97 * LIMIT, 3))
    raw = DescentKnobs(rate=near_limit, slope=NEAR_FLOOR).descend(POINTS, 1000)
    centred = DescentKnobs(shift=MEAN_X, rate=CENTRED_RATE).descend(POINTS)
    years = gradient_descent(POINTS.x + YEAR, POINTS.y, step_size=0, steps=1).condition
    return {
        "limit": LIMIT,
        "condition": raw.condition,
        "near_limit": near_limit,
        "raw_steps": number(raw.converged_at),
        "mean": MEAN_X,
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
        f"so no one step size suits both directions. Divide x by {way}.",
    )


PREDICT = Question(
    "bigger",
    r"Every step sets off downhill. What if you keep raising $\eta$?",
    RightOption(
        "It can climb right out of the bowl.",
        "Downhill is only true where the step begins. A long one ends high on the far side.",
    ),
    Option(
        "It just reaches the bottom sooner.",
        "Only up to a point. The gradient says which way is down, not for how far.",
    ),
    Option(
        "It can settle in the wrong hollow.",
        "This bowl has no other hollow. The danger is in the length of the step.",
    ),
)
CHECK = Question(
    "convex",
    r"Which model’s MSE is sure to be convex in $\theta$, with no false bottoms?",
    Option(
        "Any model, because the square is convex.",
        r"It is convex in the prediction. If $f$ bends with $\theta$, as a neural network does, the surface "
        "can have many hollows.",
    ),
    Option(
        r"Only the straight line $\theta_0 + \theta_1 x$",
        r"A line is safe, but not because it is straight in $x$. Ask how $f$ depends on $\theta$.",
    ),
    RightOption(
        r"The curve $\theta_0 + \theta_1 x + \theta_2 x^2$",
        r"It bends in $x$ but is linear in $\theta$, and that is what keeps the bowl a bowl.",
    ),
    Option(
        r"The wave $\theta_0 + \sin(\theta_1 x)$",
        r"As $\theta_1$ grows, the wave falls in and out of step with the data, leaving many hollows.",
    ),
)

RAW = DescentKnobs().model_dump(exclude={"outlier"})
AT_START = RAW | {"steps": 0, "rate": 0.01}
ON_FLOOR = RAW | {"steps": 16, "slope": NEAR_FLOOR}
CENTRED = RAW | {"shift": MEAN_X, "rate": CENTRED_RATE}
STEPS = (
    Step("predict", "Predict", "Downhill, step by step", RAW, asks=PREDICT, draw=figure.draw_start),
    Step("try", "Try", "Let it roll", AT_START),
    Step("diverge", "See", "A step too far", ON_FLOOR, glides={"rate": float(number(1.05 * LIMIT, 3))}),
    Step("explain", "Explain", "Every residual pulls", AT_START, draw=figure.draw_gradient),
    Step("outlier", "Try", "A pull without limit", {"steps": 0, "outlier": 14}, draw=figure.draw_outlier),
    Step("centre", "See", "Straighten the valley", RAW),
    Step("challenge", "Challenge", "Straight to the bottom", RAW, draw=figure.draw_fixed_start),
    Step("check", "Check", "Always one bowl?", CENTRED, asks=CHECK),
    remember(CENTRED),
)
LESSON = Lesson(
    __name__,
    title="Gradients",
    teaser="Roll down the bowl, bounce out of it, and feel how hard each residual pulls.",
    figure=figure.VIEW,
    steps=STEPS,
    scene=SCENE,
    cover=("centre", "bowl"),
    compute_facts=facts,
    challenge=challenge,
)
