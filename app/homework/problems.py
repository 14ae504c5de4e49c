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
        "Find the assumed σ with the least NLL. How is it related to the mean squared error? What is the "
        "misfit term there, and why?",
        hidden=("data.name", "button.best-scale"),
    ).model_copy(update={"model": ModelSpec(noise=NoiseSpec(scale=1000))})
    best = _fitted(scene)
    answer = (
        f"σ = {number(best.scale)}, the square root of the MSE, {number(best.mse)}. There SSE/2σ² is n/2, "
        f"which is {number(best.penalty_term)}."
    )
    return Assignment("The most likely σ", scene, answer)


def _outlier() -> Assignment:
    scene = _scene(
        "explorer",
        "anscombe-3",
        "Note the slope under Gaussian and under Laplace noise. Delete the outlier and note both again. "
        "Which moved, and why?",
        hidden=("data.name",),
    )
    points = points_of(scene)
    without = scene.model_copy(update={"edits": Edits(removed=(int(points.ids[points.y.argmax()]),))})
    answer = (
        f"Gaussian: {_slope(_fitted(scene))}, then {_slope(_fitted(without))}. Laplace: "
        f"{_slope(_fitted(scene, 'laplace'))}, then {_slope(_fitted(without, 'laplace'))}. Under squared "
        "error a point pulls in proportion to its residual; under absolute error its pull is bounded."
    )
    return Assignment("One outlier, two losses", scene, answer)


def _leverage() -> Assignment:
    scene = _scene(
        "explorer",
        "anscombe-4",
        "Drag the lone point on the right up and down. What is its residual? Does any shape of noise "
        "protect the slope from it?",
        hidden=("data.name",),
    )
    answer = (
        "Its residual stays at zero, under every shape. It alone has another x, so the line can always reach "
        "it at no cost to the others. Leverage is not cured by a change of loss."
    )
    return Assignment("A point with all the leverage", scene, answer)


def _varying_sigma() -> Assignment:
    scene = _scene(
        "lab",
        "engel",
        "Add a second model, make it Gaussian too, and let its σ vary with income. How do the slope and the "
        "AIC change? Which households gained weight in the fit?",
    )
    steady, varying = _fitted(scene), _fitted(scene, log_scale_degree=1)
    answer = (
        f"With log σ linear in income the slope goes from {_slope(steady)} to {_slope(varying)}, and the AIC "
        f"falls by {number(steady.aic - varying.aic, 3)}. Poorer households, whose spending varies least, "
        "gained weight."
    )
    return Assignment("When one σ will not do", scene, answer)


@cache
def homework() -> list[Assignment]:
    return [_best_sigma(), _outlier(), _leverage(), _varying_sigma()]
