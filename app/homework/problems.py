"""Homework: each exercise is a scene with a prompt, and its answer comes from the engine."""

from dataclasses import dataclass
from functools import cache

from whysquared.charts import number
from whysquared.scene import BuiltIn, Edits, ModelSpec, NoiseSpec, Scene, points_of
from whysquared.scene.links import to_fragment
from whysquared.scene.scene import Exercise
from whysquared.stats import Fit


@dataclass(frozen=True)
class Assignment:
    title: str
    scene: Scene
    answer: str

    @property
    def address(self) -> str:
        """Relative to the root of the site."""
        return f"{'lab' if self.scene.page == 'lab' else ''}#{to_fragment(self.scene)}"


def _scene(page: str, dataset: str, prompt: str, hidden: tuple[str, ...] = ()) -> Scene:
    return Scene(page=page, data=BuiltIn(name=dataset), exercise=Exercise(prompt=prompt, hidden=hidden))


def _fitted(scene: Scene, family: str = "gaussian", log_scale_degree: int = 0) -> Fit:
    points = points_of(scene)
    model = ModelSpec(noise=NoiseSpec(family=family), log_scale_degree=log_scale_degree)
    return model.fit(points.x, points.y)


def _slope(fit: Fit) -> str:
    return number(fit.coefficients[1], 3)


def _best_sigma() -> Assignment:
    scene = _scene(
        "explorer",
        "penguins",
        "Find the assumed σ that gives the lowest NLL. How is this σ related to the mean squared error "
        "(MSE)? What is the value of the quadratic term at this σ, and why?",
        hidden=("data.name", "button.best-scale"),
    ).model_copy(update={"model": ModelSpec(noise=NoiseSpec(scale=1000))})
    best = _fitted(scene)
    answer = (
        f"The best σ is {number(best.scale)}. It is the square root of the MSE, which is {number(best.mse)}. "
        f"Then σ² = SSE/n, so the quadratic term SSE/(2σ²) equals n/2, which is {number(best.penalty_term)}."
    )
    return Assignment("Estimate σ by maximum likelihood", scene, answer)


def _outlier() -> Assignment:
    scene = _scene(
        "explorer",
        "anscombe-3",
        "Write down the slope when the model assumes Gaussian noise, and when it assumes Laplace noise. "
        "Delete the outlier, and write down both slopes again. Which slope changed more, and why?",
        hidden=("data.name",),
    )
    points = points_of(scene)
    without = scene.model_copy(update={"edits": Edits(removed=(int(points.ids[points.y.argmax()]),))})
    answer = (
        f"With Gaussian noise the slope is {_slope(_fitted(scene))} before and {_slope(_fitted(without))} "
        f"after. With Laplace noise it is {_slope(_fitted(scene, 'laplace'))} before and "
        f"{_slope(_fitted(without, 'laplace'))} after. The derivative of squared error grows with the "
        "residual, so a distant point has a large effect. The derivative of absolute error does not grow."
    )
    return Assignment("One outlier, two losses", scene, answer)


def _leverage() -> Assignment:
    scene = _scene(
        "explorer",
        "anscombe-4",
        "Move the single point on the right straight up and down. What is its residual? Is there a noise "
        "distribution for which this point does not change the slope?",
        hidden=("data.name",),
    )
    answer = (
        "Its residual stays at zero for every distribution. All the other points have the same x, so the "
        "line can pass through this point without changing their residuals. So this point changes the "
        "slope with every loss. Its leverage is 1, the highest possible value."
    )
    return Assignment("A point with the highest possible leverage", scene, answer)


def _varying_sigma() -> Assignment:
    scene = _scene(
        "lab",
        "engel",
        "Add a second model, make it Gaussian too, and let its σ vary with income. How do the slope and the "
        "AIC change? Which households now have more weight in the fit?",
    )
    steady, varying = _fitted(scene), _fitted(scene, log_scale_degree=1)
    answer = (
        f"When log σ is a linear function of income, the slope changes from {_slope(steady)} to "
        f"{_slope(varying)}, and the AIC falls by {number(steady.aic - varying.aic, 3)}. Households with a "
        "low income now have more weight, because their spending on food varies least."
    )
    return Assignment("Noise whose spread changes with x", scene, answer)


@cache
def homework() -> list[Assignment]:
    return [_best_sigma(), _outlier(), _leverage(), _varying_sigma()]
