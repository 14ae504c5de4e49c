"""A fitted curve as a line of text that reproduces it."""

import math
from collections.abc import Sequence

import numpy as np

from whysquared.stats.arrays import Floats
from whysquared.stats.columns import numbered
from whysquared.stats.formatting import MINUS, format_number, superscript
from whysquared.stats.groups import in_reading_order
from whysquared.stats.linear.basis import Basis
from whysquared.stats.linear.estimate import Estimate

# Terms may be this many times the spread of y before their cancelling costs the reader digits.
MAX_TERM_RATIO = 30.0
# Beyond this many extra digits, the centred form reads better.
MAX_EXTRA_DIGITS = 2


def _round_centre(centre: float, unit: float) -> float:
    """A short number well inside the data: 2020 for the years 2015 to 2024."""
    return round(centre, 1 - math.ceil(math.log10(unit)))


def _sizes(basis: Basis, origins: list[float]) -> list[float]:
    """About how large each term's variable gets in the data."""
    extents = [abs(c - o) + u for o, c, u in zip(origins, basis.centres, basis.units, strict=True)]
    if not basis.polynomial:
        return ([1.0] * basis.intercept + extents)[: basis.terms]
    first = 1.0 if basis.intercept else abs(basis.centres[0]) + basis.units[0]
    return [first * float(np.float64(extents[0]) ** j) for j in range(basis.terms)]


def _variables(basis: Basis, names: Sequence[str], origins: list[float]) -> list[str]:
    shifted = [
        f"({name} {MINUS if origin > 0 else '+'} {format_number(abs(origin), 16)})" if origin else name
        for name, origin in zip(names, origins, strict=True)
    ]
    if not basis.polynomial:
        return ([""] * basis.intercept + shifted)[: basis.terms]
    base = f"({shifted[0]})" if " " in names[0] and not origins[0] else shifted[0]
    powers = ["", shifted[0], *(base + superscript(power) for power in range(2, basis.degree + 1))]
    if basis.intercept:
        return powers[: basis.terms]
    return [f"{names[0]} {power}".strip() for power in powers[:-1]] if origins[0] else powers[1:]


def _written(value: float, digits: int) -> str:
    """A leading "0." counts as a digit, so that 147.4754 and 0.485178 are as long as each other."""
    return format_number(value, digits - 1 if abs(value) < 1 and digits > 4 else digits)


def write_equation(
    found: Estimate,
    raw: Floats,
    x_names: Sequence[str],
    y_name: str,
    group_name: str,
    digits: int,
    with_shifts: bool = True,
) -> str:
    basis, theta = found.basis, found.solution.theta
    if len(x_names) != basis.predictors:
        x_names = numbered(basis.predictors)
    shifted = basis.groups.labels[1:] if basis.groups else ()
    variance = theta[1:].dot(theta[1:]) if basis.intercept else theta.dot(basis.columns).var()
    spread = math.sqrt(variance + found.residuals.dot(found.residuals) / basis.n)

    def terms(values: list[float], origins: list[float]) -> list[float]:
        sizes = _sizes(basis, origins) + [1.0] * len(shifted)
        return [abs(value) * size for value, size in zip(values, sizes, strict=True)]

    def extra_digits(sizes: list[float]) -> int:
        excess = max(sizes) / (MAX_TERM_RATIO * spread) if spread else 0.0
        return math.ceil(math.log10(min(excess, 1e17))) if excess > 1 else 0

    values, origins = raw.tolist(), [0.0] * basis.predictors
    sizes = terms(values, origins)
    if extra_digits([0.0, *sizes[basis.intercept : basis.terms]]) > MAX_EXTRA_DIGITS and (
        basis.intercept or basis.polynomial
    ):
        origins = [_round_centre(c, u) for c, u in zip(basis.centres, basis.units, strict=True)]
        values = basis.about(origins, theta.dot(basis.to_centred)).tolist()
        values[0] += found.y_origin
        sizes = terms(values, origins)
    digits = min(digits + extra_digits(sizes), 17)
    rounding = min(8 * found.resolution * (1 + min(basis.offset, 1e6)), 1e-7 * spread)
    text = ""
    variables = dict(enumerate(_variables(basis, x_names, origins)))
    for label in in_reading_order(shifted) if with_shifts else ():
        variables[basis.terms + shifted.index(label)] = f"[{group_name} = {label}]"
    for place, variable in variables.items():
        shown = values[place] if sizes[place] > rounding else 0.0
        number = (
            f" {MINUS if shown < 0 else '+'} {_written(abs(shown), digits)}"
            if text
            else _written(shown, digits)
        )
        text += f"{number} {variable}" if variable else number
    return f"{y_name} = {text}" + (" + group shift" if shifted and not with_shifts else "")
