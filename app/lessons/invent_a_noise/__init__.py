"""Any density gives a loss: the student shapes one by hand, and the loss and the best line follow."""

import numpy as np

from whysquared.charts import number
from whysquared.lessons.invent_a_noise import figure
from whysquared.lessons.invent_a_noise.sketch import KNOTS
from whysquared.lessons.lesson import Lesson, Option, Question, RightOption, Step, Verdict, remember
from whysquared.scene import Changes, Scene, Simulated, points_of
from whysquared.stats import Floats, Noise, fit

DATA = Simulated(n=24, seed=5, sigma=1.0, intercept=3, slope=0.4)
GOAL = 1.4
"""The challenge's held-out NLL per point. No sketch reaches it with one handle, but a rough match does."""


def shape(*heights: float) -> dict[str, float]:
    return dict(zip(figure.HANDLES, heights, strict=True))


GAUSSIAN = shape(*figure.GAUSSIAN)
LOPSIDED = shape(0.0005, 0.004, 0.04, 0.42, 0.26, 0.14, 0.075)
FLAT_TOPPED = shape(0.0005, 0.03, 0.33, 0.33, 0.33, 0.03, 0.0005)
TWO_PEAKS = shape(0.002, 0.04, 0.55, 0.04, 0.55, 0.04, 0.002)
UNMOVED: Changes = {"edits.moved": {}, "edits.added": []}


def facts() -> dict[str, float | str]:
    points = points_of(Scene(data=DATA))
    return {
        "above": int((fit(points.x, points.y).residuals > 0).sum()),
        "goal": f"{GOAL:.2f}",
    }


def most_underrated(noise: Noise, residuals: Floats) -> float:
    """The knot around which the share of the residuals is furthest above the area under the density."""
    shares = (np.abs(residuals - KNOTS[:, None]) < 0.5).mean(axis=1)
    areas = noise.density(KNOTS[:, None] + np.linspace(-0.475, 0.475, 20)).mean(axis=1)
    return float(KNOTS[(shares - areas).argmax()])


def challenge(_: Scene, knobs: figure.Shape) -> Verdict:
    best, yours = figure.challenge_fit(knobs)
    if round(yours, 2) > GOAL:
        place = number(most_underrated(knobs.noise, best.residuals))
        return Verdict(
            False,
            f"Your held-out NLL per point is {yours:.2f}, and the goal is {GOAL:.2f} or less. Near "
            f"r = {place}, the bars have more area than your density. Raise the handle there, or lower a "
            "handle where the bars are low.",
        )
    return Verdict(
        True,
        f"Your noise gives {yours:.2f}, and the best Gaussian gives {figure.gaussian_held_out_nll():.2f}. So "
        "your noise predicts the held-out data better.",
    )


PREDICT = Question(
    "area",
    "We change this density so that residuals near $r = 2$ become much more likely. The rest of the curve "
    "keeps its shape. What happens to the loss of a point whose residual is 0?",
    Option(
        "It stays the same, because we changed only $r = 2$.",
        "The area under a density must be 1. If one part gets more area, the other parts must get less.",
    ),
    RightOption(
        "It rises, because the density at 0 must fall.",
        "The area must stay 1, so the rest of the density becomes lower. A lower density gives a higher "
        "loss.",
    ),
    Option(
        "It falls, because there is more density.",
        "The total cannot grow, because the area is always 1. The density rises near $r = 2$ and falls "
        "elsewhere.",
    ),
)
LEAN = Question(
    "lopsided",
    "We fit a line with this loss, to points whose noise is really Gaussian. Where will the line be?",
    RightOption(
        "Below the least-squares line.",
        "A point below the line has a negative residual, which now has a high loss. So the line moves down, "
        "until few points are far below it.",
    ),
    Option(
        "Above the least-squares line.",
        "If the line moves up, more points are below it. Their residuals are negative, and this loss is "
        "high there.",
    ),
    Option(
        "In the same place, because the points are the same.",
        "The best line depends on the loss as well as on the points. This loss treats the two sides "
        "differently.",
    ),
)
TWO = Question(
    "two-lines",
    "With this loss, can two lines both be best, while the line halfway between them is much worse?",
    Option(
        "No. One line always has the smallest NLL.",
        "That is true for squared error, which has only one minimum. This loss has two.",
    ),
    Option(
        "No. A line between two best lines is also best.",
        "That is true for a convex loss, such as absolute error. This loss is not convex.",
    ),
    RightOption(
        "Yes. The residuals can all be near either peak.",
        "One line puts the residuals near $r = 1$, and the other puts them near $r = -1$. The next step "
        "shows both.",
    ),
)
CHECK = Question(
    "capped",
    r"Is there a density $p(r)$, for $r$ from $-\infty$ to $\infty$, that gives this loss (plus a constant)?",
    Option(
        "Yes. Every loss comes from a density.",
        "Every density gives a loss, but a loss gives a density only if the area under $e^{-\\text{loss}}$ "
        "is finite.",
    ),
    Option(
        "No. It is not convex, so it has no density.",
        "A loss does not need to be convex. The density with two peaks gave a loss that is not convex.",
    ),
    RightOption(
        "No. The area under $e^{-\\text{loss}}$ is infinite.",
        "Beyond $r = 2$, the curve $e^{-\\text{loss}}$ stays at the height $e^{-4}$ for ever. So we cannot "
        "divide by its area. Your friend can still use the loss, but it is not an NLL.",
    ),
)

STEPS = (
    Step(
        "predict", "Predict", "Change one part of a density", GAUSSIAN, asks=PREDICT, draw=figure.draw_density
    ),
    Step("try", "Try", "Shape your own noise", GAUSSIAN | UNMOVED),
    Step("explain", "Explain", "From a sketch to a loss", glides=GAUSSIAN | {"right_2": 0.4}),
    Step("lean", "Predict", "A noise with one long tail", LOPSIDED, asks=LEAN, draw=figure.draw_density),
    Step("lopsided", "See", "A long tail moves the line", GAUSSIAN | UNMOVED, glides=LOPSIDED),
    Step("flat", "See", "A flat top", FLAT_TOPPED | UNMOVED, draw=figure.draw_flat),
    Step("peaks", "Predict", "A noise with two peaks", TWO_PEAKS, asks=TWO, draw=figure.draw_density),
    Step("two-lines", "See", "Two best lines", TWO_PEAKS, draw=figure.draw_two_lines),
    Step(
        "known",
        "See",
        "The losses that you already know",
        UNMOVED | {"edits.added": [[9.3, 0.2]]},
        draw=figure.draw_known,
    ),
    Step("challenge", "Challenge", "Match an unknown noise", GAUSSIAN, draw=figure.draw_challenge),
    Step("check", "Check", "Does every loss have a density?", asks=CHECK, draw=figure.draw_capped),
    remember(LOPSIDED | UNMOVED),
)
LESSON = Lesson(
    __name__,
    title="Invent a noise",
    teaser="Shape a density by hand. It gives a loss, and that loss chooses a line.",
    figure=figure.VIEW,
    steps=STEPS,
    scene=Scene(data=DATA),
    cover=("lean", "density"),
    compute_facts=facts,
    challenge=challenge,
)
