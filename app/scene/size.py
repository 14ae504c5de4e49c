"""How large a piece of work is. This decides where it runs, and is no estimate of its time."""

from dataclasses import dataclass

from whysquared.datasets import DATASETS
from whysquared.scene.data import BuiltIn, Simulated
from whysquared.scene.model import ModelSpec
from whysquared.scene.points import MAX_DRAWN_GROUPS
from whysquared.scene.scene import Scene
from whysquared.stats.linear.intervals import simulated_share
from whysquared.stats.linear.intervals.bootstrap import REFITS

SEARCH_STARTS = 10
"""A varying scale or a prior needs a search from several starts, so its fit counts this many times."""


@dataclass(frozen=True)
class Size:
    numbers: int = 0
    is_simple: bool = True
    """False for work that can be slow however few numbers it has."""


def total_size(sizes: list[Size]) -> Size:
    return Size(sum(size.numbers for size in sizes), all(size.is_simple for size in sizes))


def size_of_fit(model: ModelSpec, rows: int, predictors: int = 1, fits: int = 1, groups: int = 1) -> Size:
    """Rows × coefficients × fits.

    Least squares is simple. So is one straight line under any noise, or under Gaussian noise of log-linear σ.
    """
    coefficients = groups + (model.degree + model.log_scale_degree) * predictors
    searches = bool(model.log_scale_degree or model.prior_sd)
    is_line = fits == predictors == groups == 1 and model.degree <= 1 and not model.prior_sd
    if model.noise.family == "gaussian":
        is_simple = not searches or (is_line and model.log_scale_degree == 1)
    else:
        is_simple = is_line and not searches
    return Size(rows * coefficients * fits * (SEARCH_STARTS if searches else 1), is_simple)


def size_with_intervals(
    model: ModelSpec, rows: int, predictors: int = 1, fits: int = 1, groups: int = 1
) -> Size:
    """Of fits and their intervals, which in a small sample take refits. `rows` counts complete rows only."""
    coefficients = model.intercept + model.degree * predictors + groups - 1
    slopes = model.log_scale_degree * predictors
    if model.noise.is_discrete or not simulated_share(model.noise.build(), rows, coefficients, slopes):
        return size_of_fit(model, rows, predictors, fits, groups)
    return size_of_fit(model, rows, predictors, fits * (1 + REFITS), groups)


def rows_of(scene: Scene) -> int:
    """The rows of the data, before any edits."""
    data = scene.data
    if isinstance(data, Simulated):
        return data.n
    if isinstance(data, BuiltIn):
        return len(next(iter(DATASETS[data.name].columns.values())))
    return len(data.columns[0].values)


def size_of_scene(scene: Scene, fits: int = 1) -> Size:
    """Of fitting each of its models `fits` times."""
    rows, predictors = rows_of(scene) + len(scene.edits.added), len(scene.variables.x) or 1
    models = [scene.model, *(rival.model for rival in scene.rivals)]
    # Counting the groups would mean reading every row, so their limit stands in.
    groups = 1 if scene.variables.group is None else MAX_DRAWN_GROUPS
    return total_size([size_of_fit(model, rows, predictors, fits, groups) for model in models])


def always_small(*_: object) -> Size:
    """For work that the length of its request bounds."""
    return Size()
