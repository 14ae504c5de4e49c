"""What every kind of fit can say about the rows that it was fitted to."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from whysquared.errors import InputError
from whysquared.stats.arrays import Floats, Indices, Rows, as_column, lazy


class FittedRows:
    _rows: Rows

    @property
    def x(self) -> Floats:
        """A number for each row, or a row of numbers if there are several predictors."""
        x: Floats = self._rows.x[0] if len(self._rows.x) == 1 else self._rows.x.T
        return x

    @lazy
    def groups(self) -> NDArray[np.str_] | None:
        return self._rows.groups.names() if self._rows.groups else None

    @lazy
    def row_indices(self) -> Indices:
        """The place of each fitted row among the rows given."""
        return self._rows.places

    def _rows_to_refit(self, rows: ArrayLike | None, y: ArrayLike | None) -> Rows:
        own = self._rows
        ys = own.y if y is None else as_column(y, "y")
        if ys.shape != own.y.shape:
            raise InputError("y", f"needs one value for each of the {len(own.y):,} fitted rows")
        chosen = slice(None) if rows is None else np.asarray(rows)
        weights, groups = (None if one is None else one[chosen] for one in (own.weights, self.groups))
        data = Rows.read(self.x[chosen], ys[chosen], weights, groups)
        return data if data.names is own.names else replace(data, names=own.names)
