"""What several tasks share: a line with a few points around it, links to scenes, and some advice."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from whysquared.homework.dice import Dice, Numbers
from whysquared.homework.task import Link, Rows, added, series, written
from whysquared.lessons import LESSONS
from whysquared.scene import Column, ModelSpec, NoiseSpec, Scene, Table
from whysquared.scene.points import points_of
from whysquared.scene.scene import Exercise

BASE_TEN = "You may have used logarithms to base 10. Use the natural logarithm, which is ln on a calculator."
LOST_HALF = r"You may have left out the 2 in the quadratic term, $r^2/(2\sigma^2)$."
SIGMA_NOT_SQUARED = r"You may have divided by $2\sigma$. The quadratic term divides by $2\sigma^2$."
LOG_LIKELIHOOD = "This is the log-likelihood. The NLL has the opposite sign."
PER_POINT = "This is the NLL per point. The question asks for the sum over all the points."

_WITHHELD = ("data.name", "model.noise.family", "button.best-scale")


@dataclass(frozen=True)
class Line:
    intercept: float
    slope: float

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        """A falling line starts high, so that its points stay above 0."""
        slope = dice.signed(0.2, 1.9)
        return cls(round(dice.number(2, 8) + max(0, -9 * slope), 1), slope)

    def __call__(self, x: float) -> float:
        return self.intercept + self.slope * x

    def __str__(self) -> str:
        return f"$f(x) = {added([self.intercept, self.slope])}x$".replace(" 1x", " x")

    def points(self, x: Numbers, noise: Numbers) -> "Points":
        return Points(x, tuple(round(self(at) + each, 1) + 0.0 for at, each in zip(x, noise, strict=True)))

    def residuals(self, points: "Points") -> Numbers:
        return tuple(round(y - self(x), 9) for x, y in points.pairs)

    def working(self, points: "Points") -> str:
        """The first step of a solution."""
        return (
            f"The line predicts {series(map(self, points.x))}. "
            f"So the residuals $r = y - f(x)$ are {series(self.residuals(points))}."
        )


@dataclass(frozen=True)
class Points:
    x: Numbers
    y: Numbers

    def __len__(self) -> int:
        return len(self.x)

    @property
    def pairs(self) -> list[tuple[float, float]]:
        return list(zip(self.x, self.y, strict=True))

    @property
    def rows(self) -> Rows:
        return {"$x$": self.x, "$y$": self.y}

    def table(self, x_name: str = "x", y_name: str = "y") -> Table:
        columns = [Column(name=x_name, values=list(self.x)), Column(name=y_name, values=list(self.y))]
        return Table(name="Homework", columns=columns)

    def link(self, note: str, model: ModelSpec | None = None) -> Link:
        return in_explorer(self.table(), f"These are the points of your question. {note}", model)


OTHER_LINE = "The line here is their least-squares line, which may differ from the line in the question."


def numbered(values: Numbers) -> Points:
    return Points(tuple(map(float, range(1, len(values) + 1))), values)


def assuming(sigma: float) -> ModelSpec:
    return ModelSpec(noise=NoiseSpec(scale=sigma))


def in_explorer(table: Table, prompt: str, model: ModelSpec | None = None) -> Link:
    exercise = Exercise(prompt=prompt, hidden=_WITHHELD)
    return explorer_link("See these data", Scene(data=table, model=model or ModelSpec(), exercise=exercise))


def in_lesson(slug: str, step: str, knobs: Mapping[str, float], prompt: str) -> Scene:
    changes = {"step": step, "knobs": knobs, "exercise": Exercise(prompt=prompt)}
    return Scene.model_validate(dict(LESSONS[slug].opening) | changes)


def explorer_link(label: str, scene: Scene) -> Link:
    points = points_of(scene)
    fit = scene.model.fit(points.x, points.y)
    results = *fit.coefficients, fit.mse, fit.nll, fit.penalty_term, fit.log_term, fit.noise.scale or 0
    return Link(label, scene, tuple(map(float, results)))


def sum_of_squares(values: Numbers) -> float:
    return sum(value * value for value in values)


def squares_added(values: Numbers) -> str:
    return f"{added(value * value for value in values)} = {written(sum_of_squares(values))}"
