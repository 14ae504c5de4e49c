"""The rows that a scene chooses, kept for a while with their fits, because a drag changes only one model."""

import weakref
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import TypeVar, cast

import numpy as np

from whysquared.lab.outcome import Offer, suited_to
from whysquared.scene import Scene, Table
from whysquared.scene.points import edited, unedited
from whysquared.stats import MAX_ROWS
from whysquared.stats.groups import in_reading_order
from whysquared.web.computing.recent import Recent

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
        self._results: Recent[object] = Recent(MAX_KEPT_RESULTS)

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
        if (result := self._results.get(key)) is None:
            self._results.put(key, result := compute())
        return cast(Result, result)


_kept: Recent[Selection] = Recent(MAX_KEPT_ROWS)


def selection_of(scene: Scene) -> Selection:
    """A user's table is cached by its `id`, so its selections are dropped when the table is freed."""
    data = scene.data
    data_key = id(data) if isinstance(data, Table) else data
    key = data_key, scene.variables, scene.edits.model_dump_json()
    if not (selection := _kept.get(key)):
        selection = Selection(scene)
        _kept.put(key, selection, max(len(selection.all_points), MAX_KEPT_ROWS // MAX_KEPT))
        if isinstance(data, Table):
            weakref.finalize(data, _kept.forget, key)
    return selection
