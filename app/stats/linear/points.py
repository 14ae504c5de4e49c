"""The points at which a fit is asked to predict."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from whysquared.errors import InputError
from whysquared.stats.arrays import Floats, as_predictors, as_weights, quietly
from whysquared.stats.groups import Groups, Labels
from whysquared.stats.linear.estimate import Estimate


@dataclass(frozen=True)
class Points:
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
    ) -> "Points":
        """One label or weight serves for every x. The defaults are the first group and the weight 1."""
        basis, (x_field, groups_field, weights_field) = found.basis, fields
        count = as_predictors(x, x_field).shape[1]
        labelled = None
        if groups is not None:
            if basis.groups is None:
                raise InputError(groups_field, "the fit has no groups")
            labelled = Groups.read(groups, groups_field, basis.groups.labels)
            _check_count(groups_field, len(labelled.codes), count)
        each = np.ones(1) if weights is None else as_weights(weights, weights_field)
        _check_count(weights_field, len(each), count)
        columns = basis.at(x, x_field, labelled)
        scale_columns = found.scale_basis.at(x, x_field) if found.scale_basis else None
        return cls(
            columns, scale_columns, found.solution.theta.dot(columns) + found.y_origin, np.full(count, each)
        )

    def part(self, points: slice) -> "Points":
        scale_columns = None if self.scale_columns is None else self.scale_columns[:, points]
        return Points(self.columns[:, points], scale_columns, self.curve[points], self.weights[points])


def _check_count(field: str, given: int, count: int) -> None:
    if given not in (1, count):
        raise InputError(field, f"needs one value for each of the {count:,} points, or one value for all")
