"""A Gaussian prior on the coefficients gives the ridge penalty."""

from whysquared.charts import number
from whysquared.lessons.lesson import Lesson, Option, Question, RightOption, Step, Verdict, remember
from whysquared.lessons.onward import with_model
from whysquared.lessons.other_gaussian import figure
from whysquared.lessons.other_gaussian.figure import TARGET, TOP_DEGREE, Posterior, PriorKnobs, curve, errors
from whysquared.lessons.shared import sample_of
from whysquared.scene import Scene, Simulated, points_of

DATA = Simulated(n=TOP_DEGREE + 1, seed=2, sigma=TARGET.sigma)
GOOD_TAU = 2.0
"""A τ that suits the curve's coefficients."""
TOLERANCE, WANTED = 0.02, 0.3
"""The challenge: how far the slope may stray, and the posterior standard deviation to reach."""


def facts() -> dict[str, float]:
    target, overfit = Posterior(sample_of(DATA), TARGET), curve(DATA, TOP_DEGREE, None)
    return {
        "n": DATA.n,
        "largest": abs(overfit.coefficients[1:]).max(),
        "line_error": errors(DATA, curve(DATA, 1, None))[1],
        "overfit_error": errors(DATA, overfit)[1],
        "good_tau": GOOD_TAU,
        "ridge_error": errors(DATA, curve(DATA, TOP_DEGREE, GOOD_TAU))[1],
        "target": target.slope,
        "sd": target.sd,
        "tolerance": TOLERANCE,
        "wanted": WANTED,
    }


def challenge(scene: Scene, knobs: PriorKnobs) -> Verdict:
    points = points_of(scene)
    yours, target = Posterior(points, knobs), Posterior(points, TARGET)
    if abs(yours.slope - target.slope) > TOLERANCE:
        steep = abs(yours.slope) > abs(target.slope)
        fault = "too steep: the prior is too weak" if steep else "too flat: the prior is too strong"
        return Verdict(
            False, f"A slope of {number(yours.slope, 3)} is {fault}. Which mix of σ and τ sets the line?"
        )
    if yours.sd < WANTED:
        return Verdict(
            False,
            f"The line is right, but the standard deviation is only {number(yours.sd, 3)}. "
            "Can you widen both bells and leave λ alone?",
        )
    return Verdict(
        True,
        f"σ and τ grew together, so λ = σ²/τ² is still about {number((knobs.sigma / knobs.tau) ** 2, 2)}. "
        "The penalty fixes the line, but does not say how sure of it to be.",
    )


PREDICT = Question(
    "sigma",
    r"You fit with this prior, then raise the assumed noise $\sigma$. What does the line do?",
    Option(
        r"Nothing: $\sigma$ only rescales the loss.",
        "That was so while the loss stood alone. Now it has a rival, and its scale decides who wins.",
    ),
    Option(
        "It moves towards least squares.", "Wider bells forgive misses, so the points pull less, not more."
    ),
    RightOption("It gets flatter.", "Noisier data are weaker evidence, so the prior has more say."),
)
CHECK = Question(
    "which",
    "Keep the Gaussian prior on the slope, but assume Laplace noise. What do you now minimise?",
    Option(
        r"A new penalty: $\sum r^2 + \lambda |\theta_1|$",
        "That is the lasso, from a Laplace prior. Here it is the noise that changes.",
    ),
    RightOption(
        r"A new loss: $\sum |r| + \lambda \theta_1^2$",
        "The noise sets the loss and the prior sets the penalty. Each can change without the other.",
    ),
    Option(
        r"Both new: $\sum |r| + \lambda |\theta_1|$",
        "The penalty comes from the prior, and that is still a bell.",
    ),
    Option(
        r"As before: $\sum r^2 + \lambda \theta_1^2$",
        r"A bell over $\theta$ says nothing about residuals. Their square came from the bell over $y$.",
    ),
)

USUAL, WIDE = TARGET.model_dump(include={"prior", "sigma", "tau"}), {"width": figure.MAX_WIDTH}
STEPS = (
    Step("predict", "Predict", "A second bell", USUAL, asks=PREDICT, draw=figure.draw_prior),
    Step("try", "Try", "Tighten the prior", USUAL | {"tau": 1}),
    Step("sigma", "See", "Now σ moves the line", USUAL),
    Step("explain", "Explain", "Two bells, two squares", USUAL, draw=figure.draw_derivation),
    Step("degree", "Try", "Too much freedom", {"degree": 1}, draw=figure.draw_polynomial),
    Step("tame", "See", "The prior tames it", WIDE, glides={"width": GOOD_TAU}, draw=figure.draw_ridge),
    Step("challenge", "Challenge", "Same line, more doubt", USUAL, draw=figure.draw_target),
    Step("check", "Check", "Which bell gave which square?", USUAL, asks=CHECK),
    remember(USUAL),
)
LESSON = Lesson(
    __name__,
    title="The other Gaussian",
    teaser="A bell over y gave the loss. A bell over the slope gives the penalty.",
    figure=figure.VIEW,
    steps=STEPS,
    scene=Scene(data=DATA),
    cover=("sigma", "slope"),
    compute_facts=facts,
    challenge=challenge,
    onward=lambda scene, knobs: with_model(scene, knobs.model),
)
