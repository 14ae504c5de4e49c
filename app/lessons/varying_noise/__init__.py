"""Lesson 10."""

import math

import numpy as np

from whysquared.charts.picture import number
from whysquared.lessons.lesson import Lesson, Option, Question, Verdict, in_lab
from whysquared.lessons.varying_noise.figure import VIEW, SpreadKnobs, percent
from whysquared.lessons.varying_noise.models import (
    LEVEL,
    REACH,
    WIDTH,
    fitted,
    new_points,
    simulation_of,
    training,
)
from whysquared.scene import ModelSpec, Scene, Simulated
from whysquared.stats import SHAPES

DATA = Simulated(n=50, seed=765, sigma=2.2, shape="fan")
OPENING = Scene(page="varying-noise", step="predict", data=DATA, model=ModelSpec(log_scale_degree=1))
OVERALL_LOW, OVERALL_HIGH, QUIET = 0.94, 0.96, 0.88
"""The challenge: the shares for the band to hold overall, and the most in the quietest third."""


def slope_error(weighted: bool) -> float:
    """The standard deviation of the fitted slope over many samples, with the true weights or none."""
    x = training(DATA).x
    scales = DATA.sigma * SHAPES[DATA.shape].spread(x / WIDTH)
    weights = scales**-2 if weighted else np.ones_like(x)
    offsets = x - np.average(x, weights=weights)
    return float(np.linalg.norm(weights * offsets * scales) / (weights @ offsets**2))


def facts() -> dict[str, float | str]:
    left, right = fitted(DATA, "fan").sigma(np.array([0, WIDTH]))
    shares = {"level": LEVEL, "overall_low": OVERALL_LOW, "overall_high": OVERALL_HIGH, "quiet": QUIET}
    return {
        "left": left,
        "right": right,
        "reach": REACH,
        "slope": DATA.slope,
        "plain_error": number(slope_error(weighted=False), 2),
        "weighted_error": number(slope_error(weighted=True), 2),
        "tenfold": number(math.log(10) / DATA.n, 2),
        **{name: f"{share:.0%}" for name, share in shares.items()},
    }


def challenge(scene: Scene, knobs: SpreadKnobs) -> Verdict:
    data = simulation_of(scene)
    model, new = knobs.by_hand(data), new_points(data)
    overall, quiet = float(model.holds(new).mean()), float(model.coverage(new)[0])
    if quiet > QUIET:
        return Verdict(
            False, f"The quietest third has {percent(quiet)} inside. Make σ too small for the points there."
        )
    if overall < OVERALL_LOW:
        return Verdict(
            False,
            f"Overall only {percent(overall)} are inside. "
            "The quietest third may use up nearly all the misses, "
            "so the band must miss almost nothing elsewhere.",
        )
    if overall > OVERALL_HIGH:
        return Verdict(False, f"Overall {percent(overall)} are inside. Let a few more escape.")
    return Verdict(
        True,
        f"{percent(overall)} overall hides {percent(quiet)} in one third. "
        "The NLL of new points is not fooled: "
        f"{number(model.nll(new), 3)}, against {number(fitted(data, 'fan').nll(new), 3)} for the fitted fan.",
    )


LESSON = Lesson(
    title="When noise depends on x",
    teaser="Let the bell widen along the line. Points gain weights, and the log term earns its keep.",
    view=VIEW,
    opening=OPENING,
    cover=("weights", "data"),
    compute_facts=facts,
    challenge=challenge,
    onward=in_lab,
    questions={
        "moves": Question(
            r"Let $\sigma$ grow with $x$, and find the most likely line again. What does it do?",
            (
                Option(
                    r"It stays put: $\sigma$ only reshapes the bells.",
                    r"One $\sigma$ rescales every square alike. "
                    "Different ones make some misses dearer than others.",
                ),
                Option(
                    "It heeds the quiet points more.",
                    r"A miss costs $r^2/2\sigma^2$, so it is dearest where $\sigma$ is small.",
                    right=True,
                ),
                Option(
                    "It heeds the noisy points more.",
                    r"Their squares are the largest, but each is now divided by a large $\sigma^2$.",
                ),
            ),
        ),
        "runaway": Question(
            r"With only $\sum r^2/2\sigma(x)^2$ to lower, what will $\sigma$ do?",
            (
                Option(
                    "Settle as before: the term was a constant.",
                    r"It is constant only while $\sigma$ is fixed. Here $\sigma$ is being learnt.",
                ),
                Option(
                    "Shrink to zero, for the tightest fit.",
                    r"$\sigma$ divides the squares, so shrinking it makes every miss dearer.",
                ),
                Option(
                    "Grow without end.",
                    r"A huge $\sigma$ excuses every miss. Only the log term charges for being vague.",
                    right=True,
                ),
            ),
        ),
        "trust": Question(
            r"A model of $\sigma(x)$ claims a {{ facts.level }} band. "
            "What is the best evidence that it is honest?",
            (
                Option(
                    "About {{ facts.level }} of new points fall inside it, in each region of $x$.",
                    "New points expose a model that has learnt accidents, "
                    "and regions expose errors that cancel.",
                    right=True,
                ),
                Option(
                    "Its training NLL is the lowest of all the models tried.",
                    "The wiggly model beat the fan in training, and a pinch can beat anything. "
                    "Both do worse on "
                    "new points.",
                ),
                Option(
                    "About {{ facts.level }} of all new points fall inside it.",
                    "A band can be too narrow in one place and too wide in another, "
                    "and still be right on average.",
                ),
                Option(
                    "It was trained with the log term, which guarantees that it is calibrated.",
                    "The log term rewards honesty, but only among the shapes allowed. "
                    "The backwards model had it too.",
                ),
            ),
        ),
    },
)
