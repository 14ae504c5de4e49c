"""Round trips through many ways of saving, and input that is no table at all."""

from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import get_args

from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.tables.reading import choice, read, values
from tests.tables.saving import WORKBOOKS, as_csv
from whysquared.errors import InputError
from whysquared.tables.model import ReadAs

NAMES = ["load", "Durée (µs)", "mass, dry", 'the "y"', "<b>x</b>", "=1+1", "a;b", "speed km/h", "Run 2"]
WORDS = ["red", "Ann Lee", "Lee, Ann", "a;b", 'say "hi"', "Zoë", "=A1"]
NUMBER_STYLES = {
    "point": ["", ",", "\xa0", "'"],
    "comma": ["", ".", "\xa0"],
}
DATE_STYLES = {
    "%Y-%m-%d": None,
    "%d %b %Y": None,
    "%B %d, %Y": None,
    "%d/%m/%Y": "day_first",
    "%d.%m.%Y": "day_first",
    "%m/%d/%Y": "month_first",
}
numbers = st.builds(
    lambda n, places: Decimal(n).scaleb(-places), st.integers(-(10**8), 10**8), st.integers(0, 4)
)
days = st.dates(date(1950, 1, 1), date(2050, 1, 1))


@st.composite
def tables(draw):
    """Columns by name: numbers with a few holes, and perhaps dates and words."""
    size = draw(st.integers(3, 8))
    kinds = draw(
        st.permutations(
            [
                numbers,
                numbers,
                *draw(st.lists(st.sampled_from([numbers, days, st.sampled_from(WORDS)]), max_size=2)),
            ]
        )
    )
    columns = [draw(st.lists(kind, min_size=size, max_size=size)) for kind in kinds]
    if draw(st.booleans()):
        columns[kinds.index(numbers)][draw(st.integers(0, size - 2))] = None
    return dict(zip(draw(st.permutations(NAMES)), columns, strict=False))


@st.composite
def dressed(draw, table, write):
    """The table's rows, with some of what people put around them."""
    rows = [[write(cell) for cell in row] for row in zip(*table.values(), strict=True)]
    if draw(st.booleans()):
        rows.insert(1, [])
    above = draw(
        st.sampled_from(
            [[], [["Spring lab"]], [["Lab 2, bench 4"], []], [["Name", "Ann"], ["Mass", "50"], []]]
        )
    )
    units = draw(st.sampled_from([[], [["kg"] * len(table)]]))
    below = draw(st.sampled_from([[], [[], ["Source: lab book"]], [["Total", *["99"] * (len(table) - 1)]]]))
    return [*above, list(table), *units, *rows, *below]


def expected(table):
    def plain(cell):
        return (
            float(cell) if isinstance(cell, Decimal) else cell.isoformat() if isinstance(cell, date) else cell
        )

    return {name: [plain(cell) for cell in column] for name, column in table.items()}


@settings(max_examples=300)
@given(tables(), st.data())
def test_text_is_read_back_or_its_ambiguity_is_offered(table, data):
    def pick(options):
        return data.draw(st.sampled_from(list(options)))

    mark, date_style, hole = pick(NUMBER_STYLES), pick(DATE_STYLES), pick(["", "NA", "#N/A"])
    marks = str.maketrans({",": pick(NUMBER_STYLES[mark]), ".": "." if mark == "point" else ","})
    money = pick(["{}", "{} €"])

    def write(cell):
        if isinstance(cell, Decimal):
            return money.format(f"{cell:,f}".translate(marks))
        return cell.strftime(date_style) if isinstance(cell, date) else cell or hole

    file = as_csv(
        data.draw(dressed(table, write)),
        pick(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        delimiter=pick(",;\t|"),
        lineterminator=pick(["\n", "\r\n", "\r"]),
        quoting=pick([0, 1]),
    )
    first = read(file)
    truth = {"decimal": mark, "dates": DATE_STYLES[date_style]}
    offered = {name: value for name, value in truth.items() if choice(first, name)}
    assert values(read(file, **offered)) == expected(table)


@settings(max_examples=30)
@given(tables(), st.sampled_from(WORKBOOKS), st.data())
def test_a_workbook_is_read_back(table, save, data):
    rows = data.draw(dressed(table, lambda cell: float(cell) if isinstance(cell, Decimal) else cell))
    assert values(read(save(Data=rows))) == expected(table)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1))
def test_every_float_survives_exactly(floats):
    assert values(read("y\n" + "\n".join(map(repr, floats))))["y"] == floats


PIECES = [
    *'\n\n\n\r,,,;\t| "#-.:%$()e\0\x01\x1f\x1cé−٣',
    *("1", "25", "0", "1.250", "1,5", "1e999", "x", "kg", "NA", "Total", "Mean", "2024", "\n1,2", "\nx,y\n"),
    *("13/01/2025", "1/2/25", "1/13/25", "0000-01-01", "0001-01-01 0:00+01", "1:30", "PM", "Mar"),
]
CELLS = [
    *(
        "",
        "",
        "1",
        "2",
        "3",
        "6",
        "0",
        "-999",
        "2024",
        "2025",
        "1.250",
        "2,5",
        "1e308",
        "5 kg",
        "$ -",
        "NA",
        "-",
    ),
    *(
        "x",
        "y",
        "cm",
        "Total",
        "Mean",
        "# a",
        "1:30",
        "1:02:03",
        "1/2/25",
        "13/13/25",
        "25-01-13",
        "Mar 2025",
        *("Feb 29", "Dec-99", "1/0", "1 1/2", "2k", "1e3", "2×10^3", "2008-09", "Q5 2020", "23:00", "(1,2)"),
    ),
]
jumbles = st.lists(st.sampled_from(PIECES), min_size=4, max_size=40).map("".join)
grids = st.lists(st.lists(st.sampled_from(CELLS), max_size=4).map(";".join), max_size=10).map("\n".join)
answers = st.fixed_dictionaries(
    {},
    optional={
        "header": st.integers(0, 4),
        "separator": st.sampled_from(["comma", "space", "none"]),
        "encoding": st.sampled_from(["cp1251", "cp932"]),
        "totals": st.sampled_from(["skip", "keep"]),
        "variables": st.just("rows"),
        "dates": st.just("year_first"),
        "skip": st.lists(st.integers(1, 6)),
        "keep": st.lists(st.integers(1, 6)),
        "read_as": st.dictionaries(st.integers(1, 3), st.sampled_from(get_args(ReadAs))),
    },
)


@settings(max_examples=400)
@given(st.binary() | jumbles | grids, answers)
@example("x;1;1\nNA;x\n1", {})
def test_any_bytes_give_a_whole_table_or_a_refusal(content, choices):
    with suppress(InputError):
        table = read(content, **choices)
        assert {len(column.values) for column in table.columns} == {len(table.row_numbers)}
        assert len(values(table)) == len(table.columns)
        for each in table.choices + table.column_choices:
            assert each.value in [option.value for option in each.options]
        assert {len(cells) for cells in table.left_out.values()} <= {len(table.columns)}


@settings(max_examples=30)
@given(
    st.sampled_from(WORKBOOKS),
    st.lists(st.tuples(st.floats(0, 1, exclude_max=True), st.integers(0, 255)), min_size=1),
)
def test_a_damaged_workbook_gives_a_whole_table_or_a_refusal(save, damage):
    data = bytearray(save(Data=[["x", "y"], [1, 2], [3, 4]]))
    for place, byte in damage:
        data[int(place * len(data))] = byte
    with suppress(InputError):
        table = read(bytes(data))
        assert {len(column.values) for column in table.columns} == {len(table.row_numbers)}
