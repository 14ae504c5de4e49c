from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tables.reading import read, said, values
from whysquared.tables import read_typed


def typed(cells, decimal=None, beside_points=False):
    return read_typed(cells.split("|") if isinstance(cells, str) else cells, decimal, beside_points, 1e100)


@pytest.mark.parametrize(
    "meanings",
    [
        {"0,75": 0.75, "0,875": 0.875, "1,125": 1.125},
        {"0,875": 0.875, "1,125": 1.125},
        {"0.75": 0.75, "1.125": 1.125, "950": 950},
        {"3,5": 3.5, "5 %": 5, "−1": -1, "1e1": 10, "NA": None},
    ],
)
def test_a_column_has_one_convention_in_any_order(meanings):
    for cells in permutations(meanings):
        column = typed(list(cells))
        assert (column.values, column.refused, column.doubt) == ([*map(meanings.get, cells)], [], None)


@pytest.mark.parametrize(
    ("cells", "guessed", "switched"),
    [
        ("1,125|2", [1125, 2], [1.125, 2]),
        ("1.125|950", [1.125, 950], [1125, 950]),
        ("1,125|0.5", [1125, 0.5], [1.125, 0.5]),
        ("1.125|0,5", [1125, 0.5], [1.125, 0.5]),
        ("1,125|0,5k", [1125, None], [1.125, None]),
    ],
)
def test_a_doubt_is_stated_and_can_be_switched_both_ways(cells, guessed, switched):
    first = typed(cells)
    second = typed(cells, first.doubt.other_mark)
    assert (first.values, second.values) == (guessed, switched)
    assert (float(first.doubt.value), float(first.doubt.other_value)) == (guessed[0], switched[0])
    assert typed(cells, second.doubt.other_mark).values == guessed


def test_a_point_stays_a_decimal_point_beside_the_tables_own_numbers():
    assert typed("1.126", beside_points=True).doubt is None
    column = typed("1.126|0,75|1,125|2,5", beside_points=True)
    assert (column.values, column.doubt.text) == ([1.126, 0.75, 1.125, 2.5], "1.126")


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("1O", "letter O"),
        ("2o", "letter O"),
        ("O.5", "letter O"),
        ("5k", "letter after"),
        ("5 kg", "letter after"),
        ("1e", "letter after"),
        ("1:30", "a time"),
        ("2025-03-20", "a date"),
        ("1/2", "not a number"),
        ("1e101", "too large"),
        ("1e999", "too large"),
    ],
)
def test_what_is_not_a_number_is_refused_with_the_cause(cell, cause):
    for cells in ([cell], [cell, cell, "7"]):
        column = typed(cells)
        (refused,) = column.refused
        assert cause in refused.cause
        assert refused.cells == [row for row, each in enumerate(cells) if each == cell]
        assert column.values == [7 if each == "7" else None for each in cells]


def test_unusual_cells_are_explained():
    assert typed("1|-2.5|1e3").examples == []
    assert typed("5 %|6 %|(2)|n/a").examples == [
        "“n/a” is read as an empty cell",
        "“5 %” is read as 5",
        "“(2)” is read as -2",
    ]


@given(st.lists(st.text("019.,-e kO%$:\0\x01", max_size=7) | st.text(max_size=4), min_size=1, max_size=6))
def test_any_text_gets_an_answer(cells):
    column = typed(cells)
    assert len(column.values) == len(cells)
    assert all(column.values[row] is None for refused in column.refused for row in refused.cells)


def test_a_file_does_not_take_a_slip_for_a_unit():
    for slip in ("1O", "5g"):
        table = read(f"x,y\n1,{slip}\n2,20\n", header=1)
        assert values(table)["y"] == [None, 20]
        assert slip in said(table, "unread_cells")
    assert values(read("x,y\n1,1O\n2,2O\n", header=1))["y"] == ["1O", "2O"]
    assert "“k”" in said(read("x,y\n1,1k\n2,2k\n3,5k\n"), "unit")
