"""Built-in data. SOURCES.md gives each file's origin and terms."""

from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Dataset:
    """A CSV file whose first column of numbers is the usual predictor and whose last is the response."""

    name: str
    label: str
    credit: str
    text_columns: tuple[str, ...] = ()
    family: str | None = None
    """The model that the lab starts with, if y is 0 or 1, or a count."""

    @cached_property
    def columns(self) -> dict[str, NDArray[Any]]:
        header, *rows = (files(__name__) / f"{self.name}.csv").read_text(encoding="utf-8").splitlines()
        cells = zip(header.split(","), np.loadtxt(rows, dtype=str, delimiter=",").T, strict=True)
        columns = {name: text.astype(object if name in self.text_columns else float) for name, text in cells}
        for values in columns.values():
            values.flags.writeable = False
        return columns


_ANSCOMBE = "Eleven invented points. Anscombe (1973), from plotnine (MIT licence)."
DATASETS = {
    dataset.name: dataset
    for dataset in (
        Dataset("anscombe-1", "Anscombe I: a straight line", _ANSCOMBE),
        Dataset("anscombe-2", "Anscombe II: a curve", _ANSCOMBE),
        Dataset("anscombe-3", "Anscombe III: one outlier", _ANSCOMBE),
        Dataset("anscombe-4", "Anscombe IV: one far x", _ANSCOMBE),
        Dataset(
            "engel",
            "Engel’s food budgets",
            "Each point is a Belgian household. Engel (1857), from statsmodels. Public domain.",
        ),
        Dataset(
            "penguins",
            "Palmer penguins",
            "Each point is one penguin. Gorman, Williams and Fraser (2014), Palmer Station LTER. CC0.",
            text_columns=("species",),
        ),
        Dataset(
            "stack-loss",
            "Stack loss",
            "Each point is one day at a chemical plant. Brownlee (1965), from statsmodels. Public domain.",
        ),
        Dataset(
            "nile",
            "Flow of the Nile",
            "Each point is one year. Cobb (1978), from statsmodels. Public domain.",
        ),
        Dataset(
            "penguin-sex",
            "Male or female penguin (0 or 1)",
            "Each point is one penguin. Gorman, Williams and Fraser (2014), Palmer Station LTER. CC0.",
            text_columns=("species",),
            family="bernoulli",
        ),
        Dataset(
            "doctor-visits",
            "Visits to a doctor (counts)",
            "Each point is one person’s year. RAND Health Insurance Experiment, from statsmodels. "
            "Public domain.",
            family="poisson",
        ),
    )
}
