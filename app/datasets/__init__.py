"""Built-in data. SOURCES.md gives each file's origin and terms."""

from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Dataset:
    """A CSV file whose first column is the usual predictor and whose last is the response."""

    name: str
    label: str
    credit: str

    @cached_property
    def columns(self) -> dict[str, NDArray[np.float64]]:
        header, *rows = (files(__name__) / f"{self.name}.csv").read_text(encoding="utf-8").splitlines()
        values = np.loadtxt(rows, delimiter=",").T.copy()
        values.flags.writeable = False
        return dict(zip(header.split(","), values, strict=True))


_ANSCOMBE = "Anscombe (1973), from plotnine (MIT licence)."
DATASETS = {
    dataset.name: dataset
    for dataset in (
        Dataset("anscombe-1", "Anscombe I: a plain line", _ANSCOMBE),
        Dataset("anscombe-2", "Anscombe II: a curve", _ANSCOMBE),
        Dataset("anscombe-3", "Anscombe III: one outlier", _ANSCOMBE),
        Dataset("anscombe-4", "Anscombe IV: one lever", _ANSCOMBE),
        Dataset("engel", "Engel’s food budgets", "Engel (1857), from statsmodels. Public domain."),
        Dataset(
            "penguins", "Palmer penguins", "Gorman, Williams and Fraser (2014), Palmer Station LTER. CC0."
        ),
        Dataset("stack-loss", "Stack loss", "Brownlee (1965), from statsmodels. Public domain."),
        Dataset("nile", "Flow of the Nile", "Cobb (1978), from statsmodels. Public domain."),
    )
}
