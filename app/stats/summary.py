"""A fit as the text that `print` and a notebook show."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Protocol

from whysquared.errors import InputError
from whysquared.stats.arrays import Floats, quietly
from whysquared.stats.columns import Names
from whysquared.stats.formatting import format_interval, format_number, format_score, power_name
from whysquared.stats.groups import in_reading_order
from whysquared.stats.linear.notices import Notice

WIDTH = 88
DIGITS = 5


class Summarised(Protocol):
    """What every kind of fit can say about itself."""

    @property
    def n(self) -> int: ...
    @property
    def names(self) -> Names: ...
    @property
    def degree(self) -> int: ...
    @property
    def intercept(self) -> bool: ...
    @property
    def prior_sd(self) -> float | None: ...
    @property
    def level(self) -> float: ...
    @property
    def weights(self) -> Floats | None: ...
    @property
    def group_labels(self) -> tuple[str, ...]: ...
    @property
    def coefficients(self) -> Floats: ...
    @property
    def standard_errors(self) -> Floats: ...
    @property
    def coefficient_lower(self) -> Floats: ...
    @property
    def coefficient_upper(self) -> Floats: ...
    @property
    def nll(self) -> float: ...
    @property
    def aic(self) -> float: ...
    @property
    def notices(self) -> list[Notice]: ...
    def equation(self, *, digits: int = ..., shifts: bool = ...) -> str: ...


def written(value: float) -> str:
    return format_number(value, DIGITS)


def term_names(x_names: Sequence[str], degree: int, intercept: bool) -> list[str]:
    """In the order of a curve's coefficients."""
    powers = [power_name(name, power) for power in range(1, degree + 1) for name in x_names]
    return ["Intercept"] * intercept + powers


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The first column is set flush left, and the others flush right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["   ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows]


def _coefficient_table(fit: Summarised, with_intervals: bool) -> list[str]:
    terms, labels = term_names(fit.names.x, fit.degree, fit.intercept), fit.group_labels
    order = [*range(len(terms))]
    order += [len(terms) + labels.index(label) - 1 for label in in_reading_order(labels[1:])]
    terms += [f"Shift from {labels[0]} to {label}" for label in labels[1:]]
    if len(labels) > 1 and fit.intercept:
        terms[0] = f"Intercept, for {labels[0]}"
    columns = {"Term": terms, "Estimate": [*map(written, fit.coefficients)]}
    if with_intervals:
        kind = "credible" if fit.prior_sd else "confidence"
        columns["Standard error"] = [*map(written, fit.standard_errors)]
        columns[f"{100 * fit.level:.10g}% {kind} interval"] = [
            *map(format_interval, fit.coefficient_lower, fit.coefficient_upper)
        ]
    return _aligned([[*columns], *([cells[row] for cells in columns.values()] for row in order)])


def _facts(fit: Summarised, own: Mapping[str, str]) -> list[str]:
    facts = {**own, "NLL of all the points": format_score(fit.nll)}
    if fit.prior_sd:
        # The fit is then not the most likely one, so AIC does not apply.
        facts["Prior"] = f"Gaussian with σ₀ = {written(fit.prior_sd)}; the NLL leaves it out"
    else:
        facts["AIC"] = format_score(fit.aic)
    width = max(map(len, facts))
    return [f"{name.ljust(width)}   {value}" for name, value in facts.items()]


def _note(text: str) -> str:
    return textwrap.fill(text, WIDTH, initial_indent="Note: ", subsequent_indent=" " * 6)


@quietly()
def write_summary(
    fit: Summarised, model: str, facts: Mapping[str, str] | None = None, *, with_intervals: bool = True
) -> str:
    """`model` opens the first line, and `facts` are set before the NLL, such as `{"R²": "0.8"}`."""
    title = f"{model}, fitted to {fit.n:,} {'point' if fit.n == 1 else 'points'}"
    if fit.weights is not None:
        title += " with weights"
    if len(fit.group_labels) > 1:
        title += f" in {len(fit.group_labels)} groups"
    notes = [notice.message for notice in fit.notices]
    try:
        curve = [[title, fit.equation(digits=DIGITS, shifts=False)], _coefficient_table(fit, with_intervals)]
    except InputError as error:  # A curve can be fitted although its coefficients overflow.
        curve, notes = [[title]], [f"The coefficients cannot be shown: {error.message}.", *notes]
    if not with_intervals:
        notes.append(
            "With so few points for this model, standard errors and intervals are found by simulation, "
            "which takes longer. To see them, print this fit's summary()."
        )
    blocks = [*curve, _facts(fit, facts or {}), [*map(_note, notes)]]
    return "\n\n".join("\n".join(lines) for lines in blocks if lines)
