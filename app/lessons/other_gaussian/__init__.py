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
"""A σ₀ that suits the curve's coefficients."""
FLATTEST, STEEPEST, WANTED = 0.5, 0.65, 0.3
"""The challenge: the slopes allowed, and the posterior standard deviation to reach."""


def facts() -> dict[str, float]:
    target, overfit = Posterior(sample_of(DATA), TARGET), curve(DATA, TOP_DEGREE, None)
    return {
        "n": DATA.n,
        "line_error": errors(DATA, curve(DATA, 1, None))[1],
        "overfit_error": errors(DATA, overfit)[1],
        "good_tau": GOOD_TAU,
        "ridge_error": errors(DATA, curve(DATA, TOP_DEGREE, GOOD_TAU))[1],
        "target": target.slope,
        "sd": target.sd,
        "flattest": FLATTEST,
        "steepest": STEEPEST,
        "wanted": WANTED,
    }


def challenge(scene: Scene, knobs: PriorKnobs) -> Verdict:
    """Numbers are compared as they are shown, so that a verdict agrees with them."""
    yours = Posterior(points_of(scene), knobs)
    slope, sd = round(yours.slope, 3), round(yours.sd, 3)
    if slope > STEEPEST:
        return Verdict(False, f"The slope is {number(slope, 3)}, which is too large. Lower σ₀ to increase λ.")
    if slope < FLATTEST:
        return Verdict(False, f"The slope is {number(slope, 3)}, which is too small. Raise σ₀ to reduce λ.")
    if sd < WANTED:
        return Verdict(
            False,
            f"The slope is right, but the posterior’s standard deviation is only {number(sd, 3)}. Raise σ, "
            "and then raise σ₀ by the same factor, so that λ stays the same.",
        )
    return Verdict(
        True,
        "You raised both σ and σ₀. The line depends only on the ratio λ = σ²/σ₀², so it stayed near the "
        "starting line. But the posterior is much wider. So λ alone does not tell you how uncertain the "
        "slope is.",
    )


PREDICT = Question(
    "sigma",
    r"You fit a line using both the data and this prior. Then you raise the assumed $\sigma$ of the noise. "
    "What does the line do?",
    Option(
        "It does not move.",
        r"That was true without a prior. Now $\sigma$ decides how much effect the data have, compared with "
        "the prior.",
    ),
    Option(
        "It gets steeper.",
        r"A larger $\sigma$ gives the data less effect. So the slope moves towards the prior’s mean, 0.",
    ),
    RightOption(
        "It gets flatter.",
        "Noisier data are weaker evidence. So the prior has more effect, and the slope moves towards 0.",
    ),
)
CHECK = Question(
    "which",
    "You keep the Gaussian prior on the slope, but you assume Laplace noise. What do you minimise now?",
    Option(
        r"The penalty changes: $\sum r^2 + \lambda |\theta_1|$",
        "This method is called the lasso. It comes from a Laplace prior, but you changed the noise, not "
        "the prior.",
    ),
    RightOption(
        r"The loss changes: $\sum |r| + \lambda \theta_1^2$",
        "The assumed noise decides the loss, and the prior decides the penalty. You can change one and "
        "keep the other.",
    ),
    Option(
        r"Both change: $\sum |r| + \lambda |\theta_1|$",
        r"The penalty comes from the prior. The prior is still Gaussian, so the penalty keeps its square.",
    ),
    Option(
        r"Nothing changes: $\sum r^2 + \lambda \theta_1^2$",
        r"The $r^2$ came from Gaussian noise, not from the prior. Laplace noise gives $|r|$ instead.",
    ),
)

USUAL, WIDE = TARGET.model_dump(include={"prior", "sigma", "tau"}), {"width": figure.MAX_WIDTH}
STEPS = (
    Step("predict", "Predict", "A Gaussian for the slope", USUAL, asks=PREDICT, draw=figure.draw_prior),
    Step("try", "Try", "Combine prior and data", USUAL | {"tau": 1}),
    Step("sigma", "See", "Now σ moves the line", USUAL),
    Step("explain", "Explain", "Two Gaussians, two squares", USUAL, draw=figure.draw_derivation),
    Step("degree", "Try", "A curve that is too flexible", {"degree": 1}, draw=figure.draw_polynomial),
    Step(
        "tame",
        "See",
        "The prior reduces overfitting",
        WIDE,
        glides={"width": GOOD_TAU},
        draw=figure.draw_ridge,
    ),
    Step("challenge", "Challenge", "Same line, less certainty", USUAL, draw=figure.draw_target),
    Step("check", "Check", "Loss or penalty?", USUAL, asks=CHECK),
    remember(USUAL),
)
LESSON = Lesson(
    __name__,
    title="Priors and ridge regression",
    teaser="Gaussian noise gives squared error. A second Gaussian assumption, about the slope, adds a "
    "penalty for steep lines.",
    figure=figure.VIEW,
    steps=STEPS,
    scene=Scene(data=DATA),
    cover=("sigma", "slope"),
    compute_facts=facts,
    challenge=challenge,
    onward=lambda scene, knobs: with_model(scene, knobs.model),
)
