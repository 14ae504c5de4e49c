"""A label for each row, such as a species. Each label after the first adds a shift to the curve."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from whysquared.errors import InputError

Labels = ArrayLike | Sequence[str | float | None]

MAX_GROUPS = 50
MISSING = -1


def is_missing(value: object) -> bool:
    """None, NaN or pandas' NA, which cannot say whether it equals itself."""
    try:
        return value is None or bool(value != value)
    except TypeError:
        return True


def in_reading_order(labels: Iterable[str]) -> list[str]:
    """For display, labels that are all numbers go by size: 2, 10, 100. Coefficients keep the text's order."""
    ordered = sorted(labels)
    try:
        return ordered if any(math.isnan(float(label)) for label in ordered) else sorted(ordered, key=float)
    except ValueError:
        return ordered


def _as_list(values: object, field: str) -> list[object]:
    if hasattr(values, "index") and hasattr(values, "astype"):
        # On its own, pandas would turn whole numbers into floats if one is missing, and 2 into "2.0".
        values = values.astype(object)
    array = values if isinstance(values, np.ndarray) else np.asarray(values, dtype=object)
    if array.shape[1:] not in ((), (1,)):
        raise InputError(field, "must be a list of labels")
    labels: list[object] = array.ravel().tolist()
    return labels


@dataclass(frozen=True)
class Groups:
    """The sorted `labels`, and each row's place among them. None, NaN and "" have the code MISSING."""

    labels: tuple[str, ...]
    codes: NDArray[np.intp]

    @classmethod
    def read(cls, values: object, field: str = "groups", known: tuple[str, ...] | None = None) -> "Groups":
        """With `known` labels, any other is refused."""
        given = _as_list(values, field)
        try:
            texts = {one: str(one) for one in set(given) if not is_missing(one) and one != ""}
        except TypeError:
            raise InputError(field, "must be a list of labels") from None
        labels = tuple(sorted(set(texts.values()))) if known is None else known
        places = {label: place for place, label in enumerate(labels)}
        if not places.keys() >= set(texts.values()):
            raise InputError(field, "has a label that none of the fitted rows has")
        codes = {one: places[text] for one, text in texts.items()}
        return cls(labels, np.array([codes.get(one, MISSING) for one in given], dtype=np.intp))

    def names(self) -> NDArray[np.str_]:
        """The label of each row."""
        return np.array(self.labels)[self.codes]

    def subset(self, rows: NDArray[np.bool_] | NDArray[np.intp]) -> "Groups":
        """Of some rows that all have a label. Labels that no longer occur are dropped."""
        codes = self.codes[rows]
        occurs = np.bincount(codes, minlength=len(self.labels)) > 0
        labels = tuple(label for label, kept in zip(self.labels, occurs, strict=True) if kept)
        return Groups(labels, (occurs.cumsum() - 1)[codes])

    def indicators(self, rows: slice = slice(None)) -> NDArray[np.float64]:
        """For each label after the first, 1 in its rows and 0 in the others; NaN in a row with no label."""
        codes = self.codes[rows]
        return np.where(codes == MISSING, np.nan, codes == np.arange(1, len(self.labels))[:, None])
