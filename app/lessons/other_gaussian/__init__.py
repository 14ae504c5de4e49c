"""Lesson 12."""

from whysquared.charts.picture import number
from whysquared.lessons.lesson import Lesson, Option, Question, Verdict, in_explorer
from whysquared.lessons.other_gaussian.figure import (
    TARGET,
    TOP_DEGREE,
    VIEW,
    Beliefs,
    PriorKnobs,
    curve,
    errors,
)
from whysquared.scene import Scene, Simulated, points_of

DATA = Simulated(n=TOP_DEGREE + 1, seed=2, sigma=TARGET.sigma)
OPENING = Scene(page="other-gaussian", step="predict", data=DATA)
TAME = 2.0
"""A τ that suits the curve's coefficients."""
TOLERANCE, WANTED = 0.02, 0.3
"""The challenge: how far the slope may stray, and the posterior standard deviation to reach."""


def facts() -> dict[str, float]:
    target, wild = Beliefs.of(points_of(OPENING), TARGET), curve(DATA, TOP_DEGREE, None)
    return {
        "n": DATA.n,
        "wildest": abs(wild.coefficients[1:]).max(),
        "line_error": errors(DATA, curve(DATA, 1, None))[1],
        "wild_error": errors(DATA, wild)[1],
        "tame": TAME,
        "tame_error": errors(DATA, curve(DATA, TOP_DEGREE, TAME))[1],
        "target": target.slope,
        "doubt": target.posterior_width,
        "tolerance": TOLERANCE,
        "wanted": WANTED,
    }


def challenge(scene: Scene, knobs: PriorKnobs) -> Verdict:
    points = points_of(scene)
    yours, target = Beliefs.of(points, knobs), Beliefs.of(points, TARGET)
    if abs(yours.slope - target.slope) > TOLERANCE:
        steep = abs(yours.slope) > abs(target.slope)
        fault = "too steep: the prior is too weak" if steep else "too flat: the prior is too strong"
        return Verdict(
            False, f"A slope of {number(yours.slope, 3)} is {fault}. Which mix of σ and τ sets the line?"
        )
    if yours.posterior_width < WANTED:
        return Verdict(
            False,
            f"The line is right, but the standard deviation is only {number(yours.posterior_width, 3)}. "
            "Can you widen both bells and leave λ alone?",
        )
    return Verdict(
        True,
        f"σ and τ grew together, so λ = σ²/τ² is still about {number((knobs.sigma / knobs.tau) ** 2, 2)}. "
        "The penalty fixes the line, but does not say how sure of it to be.",
    )


def onward(scene: Scene) -> Scene:
    return in_explorer(scene).model_copy(update={"model": VIEW.knobs_of(scene).model})


LESSON = Lesson(
    title="The other Gaussian",
    teaser="A bell over y gave the loss. A bell over the slope gives the penalty.",
    view=VIEW,
    opening=OPENING,
    cover=("sigma", "slope"),
    compute_facts=facts,
    challenge=challenge,
    onward=onward,
    questions={
        "sigma": Question(
            r"You fit with this prior, then raise the assumed noise $\sigma$. What does the line do?",
            (
                Option(
                    r"Nothing: $\sigma$ only rescales the loss.",
                    "That was so while the loss stood alone. Now it has a rival, "
                    "and its scale decides who wins.",
                ),
                Option(
                    "It moves towards least squares.",
                    "Wider bells forgive misses, so the points pull less, not more.",
                ),
                Option(
                    "It gets flatter.",
                    "Noisier data are weaker evidence, so the prior has more say.",
                    right=True,
                ),
            ),
        ),
        "which": Question(
            "Keep the Gaussian prior on the slope, but assume Laplace noise. What do you now minimise?",
            (
                Option(
                    r"A new penalty: $\sum r^2 + \lambda |\theta_1|$",
                    "That is the lasso, from a Laplace prior. Here it is the noise that changes.",
                ),
                Option(
                    r"A new loss: $\sum |r| + \lambda \theta_1^2$",
                    "The noise sets the loss and the prior sets the penalty. "
                    "Each can change without the other.",
                    right=True,
                ),
                Option(
                    r"Both new: $\sum |r| + \lambda |\theta_1|$",
                    "The penalty comes from the prior, and that is still a bell.",
                ),
                Option(
                    r"As before: $\sum r^2 + \lambda \theta_1^2$",
                    r"A bell over $\theta$ says nothing about residuals. "
                    "Their square came from the bell over $y$.",
                ),
            ),
        ),
    },
)
