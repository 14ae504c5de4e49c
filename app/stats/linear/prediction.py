"""The points at which a fit is asked to predict."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from whysquared.errors import InputError
from whysquared.stats.arrays import Floats, as_weights, quietly
from whysquared.stats.groups import Groups, Labels
from whysquared.stats.linear.basis import Basis
from whysquared.stats.linear.estimate import Estimate


@dataclass(frozen=True)
class PredictionPoints:
    """The fit's columns, its log scale's columns and its curve at some new x, and the weight of each."""

    columns: Floats
    scale_columns: Floats | None
    curve: Floats
    weights: Floats

    @classmethod
    @quietly()
    def read(
        cls,
        found: Estimate,
        x: ArrayLike,
        groups: Labels | None = None,
        weights: ArrayLike | None = None,
        fields: tuple[str, str, str] = ("x", "groups", "weights"),
    ) -> "PredictionPoints":
        """One label or weight serves for every x. The defaults are the first group and the weight 1."""
        x_field, groups_field, weights_field = fields
        columns = _columns(found.basis, x, groups, x_field, groups_field)
        scale_columns = found.scale_basis.at(x) if found.scale_basis else None
        curve = found.solution.theta.dot(columns) + found.y_origin
        given = np.ones(1) if weights is None else as_weights(weights, weights_field)
        _check_count(weights_field, len(given), len(curve))
        return cls(columns, scale_columns, curve, np.full(len(curve), given))

    def part(self, points: slice) -> "PredictionPoints":
        scale_columns = None if self.scale_columns is None else self.scale_columns[:, points]
        return PredictionPoints(
            self.columns[:, points], scale_columns, self.curve[points], self.weights[points]
        )


@quietly()
def curve_at(found: Estimate, x: ArrayLike, groups: Labels | None) -> Floats:
    """The curve alone, which every frame of a drag asks for."""
    curve: Floats = found.solution.theta.dot(_columns(found.basis, x, groups, "x", "groups")) + found.y_origin
    return curve


def _columns(basis: Basis, x: ArrayLike, groups: Labels | None, x_field: str, groups_field: str) -> Floats:
    if groups is None:
        return basis.at(x, x_field)
    if basis.groups is None:
        raise InputError(groups_field, "can be given only for a fit that has groups")
    labelled = Groups.read(groups, groups_field, basis.groups.labels)
    values = basis.read(x, x_field)
    _check_count(groups_field, len(labelled.codes), values.shape[1])
    return basis.at(values.T, x_field, labelled)


def _check_count(field: str, given: int, count: int) -> None:
    if given not in (1, count):
        raise InputError(field, f"needs one value for each of the {count:,} points, or one value for all")
