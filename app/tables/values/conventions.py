"""Settles what 1.250 and 01/04/2025 mean: by the rest of the column, else by the table, else by a guess."""

from collections import Counter
from itertools import islice, pairwise
from operator import itemgetter
from typing import TypeVar

from whysquared.tables.model import DateOrder, DecimalMark, Separator
from whysquared.tables.report import Report, as_text, listed, quoted
from whysquared.tables.values.columns import Draft, moments
from whysquared.tables.values.dates import DateForm
from whysquared.tables.values.numerals import Numeral

Convention = TypeVar("Convention", DecimalMark, DateOrder)
MARKS: tuple[DecimalMark, ...] = ("point", "comma")
ORDERS: dict[DateOrder, str] = {
    "day_first": "Day first",
    "month_first": "Month first",
    "year_first": "Year first",
}


def decimal_marks(
    drafts: list[Draft], separator: Separator | None, chosen: DecimalMark | None, report: Report
) -> list[DecimalMark]:
    proofs = [proven_marks(draft) for draft in drafts]
    for draft, proof in zip(drafts, proofs, strict=True):
        if len(proof) > 1:
            report.warn(
                "mixed_marks",
                f"{quoted(draft.name)} mixes decimal points and decimal commas. Both were read.",
            )
    if commas := [
        quoted(draft.name) for draft, proof in zip(drafts, proofs, strict=True) if set(proof) == {"comma"}
    ]:
        report.note(
            "decimal_comma", f"In {listed(commas)}, a comma is the decimal mark and a point marks thousands."
        )
    doubts = [
        (draft, form, draft.cells.texts[rows[0]])
        for draft, proof in zip(drafts, proofs, strict=True)
        if len(proof) != 1
        for form, rows in islice((group for group in draft.of(Numeral) if len(group[0].marks) == 2), 1)
    ]
    if not doubts:
        return _settle(proofs, "point")
    draft, form, text = max(doubts, key=lambda doubt: _suggests_thousands(*doubt[:2]))
    mark = (
        chosen
        or _commonest(proofs)
        or _likely_mark(text[form.digits], _suggests_thousands(draft, form), separator)
    )
    readings = {option: as_text(form.read([text], option)[0]) for option in MARKS}
    names = listed([quoted(draft.name) for draft, _, _ in doubts])
    other = readings["comma" if mark == "point" else "point"]
    is_plain = mark == "point" and "." in text and separator == "comma"
    tell = report.note if chosen or is_plain else report.warn
    tell(
        "decimal_mark",
        f"In {names}, a number such as {quoted(text)} was read as {readings[mark]}, not {other}.",
    )
    options: dict[str, str] = {
        option: f"{option.title()}: {text.strip()} is {readings[option]}" for option in MARKS
    }
    report.offer("decimal", "Decimal mark", options, mark)
    return _settle(proofs, mark)


def date_orders(drafts: list[Draft], chosen: DateOrder | None, report: Report) -> list[DateOrder]:
    proofs = [_proven_orders(draft) for draft in drafts]
    doubts = []
    for draft, proof in zip(drafts, proofs, strict=True):
        if len(proof) == 1:
            report.note(
                "date_order", f"The dates in {quoted(draft.name)} are written {ORDERS[min(proof)].lower()}."
            )
        elif any(form.swappable for form, _ in draft.of(DateForm)):
            doubts.append(draft)
    if not doubts:
        return _settle(proofs, "day_first")
    orders = [order for order in ORDERS if order != "year_first" or any(map(_may_open_with_year, doubts))]
    order = chosen if chosen in orders else _commonest(proofs) or _likely_order(doubts[0], orders)
    form, text = max(
        ((form, text) for form, rows in doubts[0].of(DateForm) for text in doubts[0].cells.texts[rows[:50]]),
        key=lambda pair: len({pair[0].read(pair[1], option) for option in orders} - {None}),
    )
    examples = {
        option: f": {text.strip()} is {moment.day} {moment:%B %Y}"
        if (moment := form.read(text, option))
        else ""
        for option in orders
    }
    names = listed([quoted(draft.name) for draft in doubts])
    tell = report.note if chosen else report.warn
    tell(
        "date_order",
        f"The dates in {names} are ambiguous, and were read {ORDERS[order].lower()}{examples[order]}.",
    )
    report.offer("dates", "Dates", {option: ORDERS[option] + examples[option] for option in orders}, order)
    return _settle(proofs, order)


def _settle(proofs: list[Counter[Convention]], otherwise: Convention) -> list[Convention]:
    return [min(proof) if len(proof) == 1 else otherwise for proof in proofs]


def _commonest(proofs: list[Counter[Convention]]) -> Convention | None:
    total: Counter[Convention] = sum(proofs, Counter())
    return total.most_common(1)[0][0] if total else None


def proven_marks(draft: Draft) -> Counter[DecimalMark]:
    """How many cells make sense under only one of the marks."""
    proof: Counter[DecimalMark] = Counter()
    doubtful: Counter[DecimalMark] = Counter()
    shows_thousands = False
    for form, rows in draft.of(Numeral):
        texts = draft.cells.texts[rows]
        digits = texts[0][form.digits]
        if len(form.marks) == 1:
            proof[form.marks[0]] += len(rows)
            shows_thousands |= digits.count(".") + digits.count(",") > 1
        elif form.marks:
            has_zero = "0" in map(itemgetter(form.digits.start), texts)  # 0.125 has no thousands
            (proof if has_zero else doubtful)["point" if "." in digits else "comma"] += len(rows)
    # One mistyped 1,5 must not multiply a column of 1.250s by a thousand.
    outvoted = any(doubtful[mark] > proof.total() for mark in MARKS if mark not in proof)
    return Counter() if outvoted and not shows_thousands else proof


def _suggests_thousands(draft: Draft, form: Numeral) -> bool:
    """950 beside 1.250 does, and so does money, which has no third decimal."""
    whole = (draft.cells.texts[rows[0]][other.digits] for other, rows in draft.of(Numeral) if not other.marks)
    return form.is_money or 3 in map(len, whole)


def _likely_mark(digits: str, grouped: bool, separator: Separator | None) -> DecimalMark:
    if "." in digits:
        return "comma" if grouped and separator != "comma" else "point"
    return "comma" if separator == "semicolon" and not grouped else "point"


def _proven_orders(draft: Draft) -> Counter[DateOrder]:
    """How many dates have a day past the twelfth, in each position."""
    proof: Counter[DateOrder] = Counter()
    if _may_open_with_year(draft):
        return proof
    for form, rows in draft.of(DateForm):
        if form.swappable and form.day and isinstance(form.month, slice):
            for text in draft.cells.texts[rows].tolist():
                first, second = int(text[form.day]), int(text[form.month])
                if min(first, second) <= 12 < max(first, second):
                    proof["day_first" if first > second else "month_first"] += 1
    return proof


def _may_open_with_year(draft: Draft) -> bool:
    """25-03-14 may be in March 2014 or in March 2025."""
    return any(form.may_open_with_year for form, _ in draft.of(DateForm))


def _likely_order(draft: Draft, orders: list[DateOrder]) -> DateOrder:
    """Day first, as in most of the world, unless another order reads more dates or runs more smoothly."""

    def disorder(order: DateOrder) -> tuple[int, bool, bool, bool]:
        days = [moment.toordinal() for moment in moments(draft, order) if moment]
        steps = {after - before for before, after in pairwise(days)} - {0} or {1}
        goes_back, is_uneven = min(steps) < 0, max(map(abs, steps)) > 10 * min(map(abs, steps))
        return -len(days), goes_back and max(steps) > 0, goes_back, is_uneven

    return min(orders, key=disorder)
