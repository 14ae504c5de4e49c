"""Gradient descent on the MSE: its step size, its conditioning, and the derivative of each loss."""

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
NEAR_LIMIT = float(number(0.97 * LIMIT, 3))
CENTRED_RATE, YEAR = 0.1, 2020
NEAR_FLOOR = -0.7
"""A starting slope from which the growing jumps of a divergence stay on the chart."""
FEW = 10
"""The challenge: the most steps allowed."""
ROUND = 2
"""A bowl with a condition number below this can be descended in `FEW` steps."""


def facts() -> dict[str, float | str]:
    raw = DescentKnobs(rate=NEAR_LIMIT, slope=NEAR_FLOOR).descend(POINTS, 1000)
    centred = DescentKnobs(shift=MEAN_X, rate=CENTRED_RATE).descend(POINTS)
    years = gradient_descent(POINTS.x + YEAR, POINTS.y, step_size=0, steps=1).condition
    return {
        "limit": LIMIT,
        "condition": raw.condition,
        "near_limit": NEAR_LIMIT,
        "raw_steps": number(raw.converged_at),
        "mean": MEAN_X,
        "centred_rate": CENTRED_RATE,
        "centred_steps": number(centred.converged_at),
        "corner": CORNER,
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
            f"Steps needed: {run.converged_at}. When x has mean 0 and standard deviation 1, the curvature is "
            "the same in every direction, and η = 0.5 needs only one step. Changing x in this way is called "
            "standardising it.",
        )
    if run.condition < ROUND:
        size, change = ("long", "Lower") if knobs.rate > run.largest_stable_step / 2 else ("short", "Raise")
        return Verdict(False, f"The contours are round enough, but the steps are too {size}. {change} η.")
    if abs(x.mean()) > 0.1 * x.std():
        change = "more" if x.mean() > 0 else "less"
        return Verdict(
            False, f"The contours are tilted, because the mean of x is not 0. Subtract {change} from x."
        )
    direction, change = ("slope", "larger") if x.std() > 1 else ("intercept", "smaller")
    return Verdict(
        False,
        f"The curvature is {number(run.condition, 2)} times as large in the direction of the {direction} as "
        f"in the other direction. Divide x by a {change} number.",
    )


PREDICT = Question(
    "bigger",
    r"What happens if you make $\eta$ larger and larger?",
    RightOption(
        "The MSE starts to grow at each step.",
        "A step that is too long goes past the lowest point, and ends higher than it started.",
    ),
    Option(
        "The best line is found sooner and sooner.",
        "That is true only up to a limit. A step that is too long goes past the lowest point.",
    ),
    Option(
        "The steps end at another minimum.",
        "This MSE has only one minimum. The danger is that a long step goes far past it.",
    ),
)
CHECK = Question(
    "convex",
    r"For which models is the MSE certain to be a convex function of $\theta$?",
    Option(
        "For every model, because the square is convex.",
        r"The MSE also depends on how $\theta$ changes the prediction. For the wave in option D, the MSE "
        "has many separate valleys.",
    ),
    Option(
        r"Only for the straight line $\theta_0 + \theta_1 x$",
        "The MSE is also convex for some curves. It is convex whenever each coefficient only multiplies a "
        "known number, such as $x^2$.",
    ),
    RightOption(
        r"For the line, and also for the curve $\theta_0 + \theta_1 x + \theta_2 x^2$",
        "This prediction is curved in $x$, but each coefficient only multiplies a known number. We say "
        r"that it is linear in $\theta$. That makes the MSE convex.",
    ),
    Option(
        r"For the line, and also for the wave $\theta_0 + \sin(\theta_1 x)$",
        r"Here $\theta_1$ is inside the sine. As $\theta_1$ grows, the MSE falls and rises many times, so "
        "it is not convex.",
    ),
)

RAW = DescentKnobs().model_dump(exclude={"outlier"})
AT_START = RAW | {"steps": 0, "rate": 0.01}
ON_FLOOR = RAW | {"steps": 16, "slope": NEAR_FLOOR}
NEARLY_UNSTABLE = RAW | {"slope": NEAR_FLOOR, "rate": NEAR_LIMIT}
CENTRED = RAW | {"shift": MEAN_X, "rate": CENTRED_RATE}
OUTLIER = {"steps": 0, "outlier": 14}
STEPS = (
    Step("predict", "Predict", "Search in small steps", RAW, asks=PREDICT, draw=figure.draw_start),
    Step("try", "Try", "Run gradient descent", AT_START),
    Step(
        "diverge",
        "See",
        "When the step is too long",
        ON_FLOOR,
        glides={"rate": float(number(1.05 * LIMIT, 3))},
    ),
    Step("curvature", "See", "Why it is so slow here", NEARLY_UNSTABLE),
    Step("explain", "Explain", "The gradient of the MSE", AT_START, draw=figure.draw_gradient),
    Step("outlier", "Try", "The derivative for an outlier", OUTLIER, draw=figure.draw_outlier),
    Step("three-losses", "See", "Three losses, three lines", OUTLIER, draw=figure.draw_outlier),
    Step("centre", "See", "Subtract the mean from x", RAW),
    Step("closed-form", "Explain", "A formula for the best line", RAW | {"steps": 0}, draw=figure.draw_start),
    Step("challenge", "Challenge", f"Converge in {FEW} steps", RAW, draw=figure.draw_fixed_start),
    Step("check", "Check", "Is the MSE always convex?", CENTRED, asks=CHECK),
    remember(CENTRED),
)
LESSON = Lesson(
    __name__,
    title="Gradient descent",
    teaser="How a computer finds the best line step by step, and why this can be slow or can fail.",
    figure=figure.VIEW,
    steps=STEPS,
    scene=SCENE,
    cover=("centre", "bowl"),
    compute_facts=facts,
    challenge=challenge,
)
