"""The rows that a scene chooses, kept for a while with their fits, because a drag changes only one model."""

import weakref
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from whysquared.lab.outcome import Offer, suited_to
from whysquared.scene import Scene, Table
from whysquared.scene.points import edited, unedited
from whysquared.stats import MAX_ROWS
from whysquared.stats.groups import in_reading_order

MAX_KEPT = 100
MAX_KEPT_ROWS = 2 * MAX_ROWS
MAX_KEPT_RESULTS = 10

Result = TypeVar("Result")


class Selection:
    """`all_points` includes the rows that the user has excluded; `points` are those that are fitted."""

    def __init__(self, scene: Scene) -> None:
        whole, edits = unedited(scene.data, scene.variables), scene.edits
        self.all_points = edited(whole, edits.model_copy(update={"removed": ()}))
        self.is_used = ~np.isin(self.all_points.ids, edits.removed) if edits.removed else slice(None)
        self.points = self.all_points[self.is_used]
        self.excluded = self.all_points[slice(0) if isinstance(self.is_used, slice) else ~self.is_used]
        roles = {"group": None, "weights": None} if scene.data.source == "simulated" else {}
        self.variables = scene.variables.model_copy(update={"x": whole.x_names, "y": whole.y_name} | roles)
        self._results: dict[Hashable, Any] = {}

    @cached_property
    def group_labels(self) -> list[str]:
        """Excluded rows count, so that excluding a group does not change the colours of the others."""
        groups = self.all_points.groups
        return [] if groups is None else in_reading_order(np.unique(groups).tolist())

    @cached_property
    def suited(self) -> Offer | None:
        """The model to offer if y is 0 or 1, or looks like a count."""
        return suited_to(self.points)

    def remembered(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """A dictionary keeps its order, so the result that was used longest ago is its first."""
        result: Result = self._results.pop(key) if key in self._results else compute()
        self._results[key] = result
        if len(self._results) > MAX_KEPT_RESULTS:
            del self._results[next(iter(self._results))]
        return result


_kept: dict[Hashable, Selection] = {}


def selection_of(scene: Scene) -> Selection:
    """A user's table is cached by its `id`, so its selections are dropped when the table is freed."""
    data = scene.data
    data_key = id(data) if isinstance(data, Table) else data
    key = data_key, scene.variables, scene.edits.model_dump_json()
    if not (selection := _kept.pop(key, None)):
        selection = Selection(scene)
        if isinstance(data, Table):
            weakref.finalize(data, _kept.pop, key, None)
        room = MAX_KEPT_ROWS - len(selection.all_points)
        while len(_kept) >= MAX_KEPT or sum(len(each.all_points) for each in [*_kept.values()]) > room:
            _kept.pop(next(iter(_kept)), None)
    _kept[key] = selection
    return selection
