"""Finds the rows that summarise the others, such as totals and means, by their labels or their numbers."""

import re
from collections import Counter

import numpy as np

from whysquared.tables.model import Column, Mask, Reading, RowIndices, Table
from whysquared.tables.report import name_rows
from whysquared.tables.sheet import Sheet
from whysquared.tables.values.cells import CellKind
from whysquared.tables.values.times import Values

LABEL = re.compile(
    r"(?i)(?!.{41})\W*+(?:(?P<total>(\w++ )?(sub-?)?totals?( \(.*| for .*| all)?|sum|summe|gesamt|insgesamt"
    r"|totale|totaal|somme|suma|soma|razem|итого|всего|合计|合計|Σ|(?!above|below)\w++ (?-i:Average))"
    r"|(class |grand )?(mean|average)|avg|median|min(imum)?|max(imum)?|range|count|s\.?d|std|variance|sem"
    r"|st(d|andard)?\.? ?(dev(iation)?|err(or)?)|overall|all|totals? .*|mittelwert|durchschnitt|moyenne"
    r"|uncertainty|m[eé]dia|promedio|gemiddelde)\W*+"
)
TOTALS = {"skip": "Leave out", "keep": "Keep as data"}
REASON = "with a total, mean or other summary of the data"


def labelled(sheet: Sheet, rows: RowIndices) -> Mask:
    """Rows that open with `Total`, or with a statistic such as `Average` unless that could be a category."""
    totals, statistics = np.zeros((2, len(rows)), bool)
    firsts = (sheet.kinds[rows] >= CellKind.TEXT).argmax(axis=1)
    for index in np.unique(firsts):
        places = np.flatnonzero((firsts == index) & (sheet.kinds[rows, index] == CellKind.TEXT))
        counts = Counter(labels := sheet.columns[index].texts[rows[places]].tolist())
        found = {match[0]: match for match in filter(None, map(LABEL.fullmatch, counts))}
        certain = {label for label, match in found.items() if match["total"] or sheet.is_numeric[index]}
        for place, label in zip(places.tolist(), labels, strict=True) if found else ():
            totals[place], statistics[place] = label in certain, label in found and counts[label] == 1
    at_end = np.logical_and.accumulate((totals | statistics)[::-1])[::-1]
    # With no other summary beside it, a last row labelled Max or Min may be a person's.
    is_name = at_end.sum() == 1 and {"Max", "Min"} & set(sheet.texts(rows[-1]))
    return np.zeros_like(totals) if at_end.all() else totals if is_name else totals | at_end


def leave_out(sheet: Sheet, totals: RowIndices, rest: Table, reading: Reading) -> None:
    """Leaves out the labelled `totals`, and any rows at the end of the `rest` that are calculated from it."""
    count, is_certain = _calculated(rest.columns)
    last = np.searchsorted(sheet.row_numbers, rest.row_numbers[-count:] if count else [])
    answer = reading.totals or ("skip" if is_certain or not count else "keep")
    if reading.totals != "keep":
        sheet.leave_out(totals, "total_rows", REASON)
    if answer == "skip":
        sheet.leave_out(last, "total_rows", REASON, warn=not reading.totals)
    elif count and rest.row_numbers[-1] not in reading.skip:
        sheet.report.note("total_rows", f"Kept {name_rows(sheet.row_numbers[last])}, perhaps {REASON}.", True)
    if count or totals.size:
        sheet.report.offer("totals", "Totals and means", TOTALS, answer)


def _calculated(columns: list[Column]) -> tuple[int, bool]:
    """How many rows at the end are statistics of the rows above, and whether that is beyond chance."""
    filled = [column for column in columns if column.kind == "number" and column.values[-1] is not None]
    arrays = [np.array(column.values, float) for column in filled[:4]]
    has_gap = any(column.values[-1] is None and None not in column.values[:-8] for column in columns)
    for count in range(min(8, len(columns[0].values) - 3), 0, -1):
        evidence = np.array([_evidence(values, count) for values in arrays]).reshape(-1, count)
        if evidence.sum() + has_gap > 1:
            is_outside = any(max(np.nanargmin(v), np.nanargmax(v)) >= len(v) - count for v in arrays)
            matching_rows = (evidence >= 1).any(axis=0).sum()
            return count, bool(has_gap or evidence.max() > 1 or (is_outside and matching_rows > 1))
    return 0, False


@np.errstate(all="ignore")
def _evidence(values: Values, count: int) -> list[float]:
    """For each last value: 1 if it is a sum, mean or spread, or 2 if it also has more decimals than the data.

    A value with one significant digit often matches by chance, so it gives only 0.75. Data often equal their
    own median or extremes, so these give 0. Any other value rules a summary out.
    """
    above = values[:-count][~np.isnan(values[:-count])]
    if (n := len(above)) < 3 or not (variance := above.var()):
        return [0 if np.isnan(value) or value in (0, *above[:1]) else -np.inf for value in values[-count:]]
    variances = variance * np.array([1, n / (n - 1), 1 / (n - 1)])
    telling = np.array([above.sum(), above.mean(), *variances[:2], *np.sqrt(variances)])
    extremes, usual, evidence = (n, above.min(), above.max()), max(map(_decimals, above[-20:])), list[float]()
    for value in values[-count:]:
        unit = 10.0 ** -(places := max(usual, _decimals(value)))
        if value and (abs(telling - value) <= 0.5 * unit * (places > 0) + 1e-9 * abs(value)).any():
            evidence.append(1 + (places > usual) if abs(value) > 9.5 * unit else 0.75)
        elif value in extremes or max((above < value).sum(), (above > value).sum()) <= n / 2:
            evidence.append(0)
        else:
            return [-np.inf] * count
    return evidence


def _decimals(value: float) -> int:
    return len(np.format_float_positional(value).partition(".")[2])
