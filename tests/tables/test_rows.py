"""Summaries under the data, merged cells, and the rows that the user leaves out or keeps."""

import io
import statistics

import numpy as np
import openpyxl
import pytest

from tests.tables.reading import read, refusal, said, values, warnings
from tests.tables.saving import WORKBOOKS, as_csv, as_xlsx, saved

X, Y = [2, 4, 5, 7, 11, 14], [1.3, 2.9, 3.1, 4.8, 7.7, 9.2]
DATA = [["x", "y"], *zip(X, Y, strict=True)]
FORMULAS = {
    "mean": statistics.mean,
    "sd": statistics.stdev,
    "population_sd": statistics.pstdev,
    "variance": statistics.variance,
    "error": lambda column: statistics.stdev(column) / len(column) ** 0.5,
    "median": statistics.median,
    "sum": sum,
    "min": min,
    "max": max,
    "count": len,
}


@pytest.mark.parametrize("places", [2, 15])
@pytest.mark.parametrize("first", ["number", "empty", "label"])
@pytest.mark.parametrize(
    "formulas",
    ["mean", "mean sd", "sum mean", "count min max median mean", "mean variance population_sd error"],
)
def test_summaries_with_no_known_label_are_left_out_with_a_warning(formulas, first, places):
    rows = [[round(FORMULAS[name](column), places) for column in (X, Y)] for name in formulas.split()]
    table = read(
        as_csv([*DATA, *([{"number": x, "empty": "", "label": "keskiarvo"}[first], y] for x, y in rows)])
    )
    assert values(table) == {"x": X, "y": Y}
    assert warnings(table) == ["total_rows"]
    assert list(table.left_out) == [str(8 + index) for index in range(len(rows))]


def test_a_summary_beside_names_and_after_a_labelled_one():
    rows = [["who", "y"], *zip("abcdef", Y, strict=True), ["Mean", 4.83], [], ["", 3.05]]
    assert values(read(as_csv(rows)))["y"] == Y


@pytest.mark.parametrize("places", [0, 1, 3])
def test_ordinary_last_rows_are_not_taken_for_summaries(places):
    rng = np.random.default_rng(places)
    tables = [rng.normal(3, 1.5, (rng.integers(4, 20), rng.integers(1, 4))).round(places) for _ in range(150)]
    lost = [len(read(as_csv(table.tolist())).row_numbers) < len(table) for table in tables]
    assert sum(lost) <= 1


@pytest.mark.parametrize("top", [1, 3, 9])
def test_small_counts_are_not_taken_for_summaries(top):
    rng = np.random.default_rng(top)
    for _ in range(150):
        table = rng.integers(0, top + 1, (rng.integers(4, 12), 2))
        assert len(read(as_csv([["x", "y"], *table.tolist()])).row_numbers) == len(table)


def test_rows_are_left_out_and_kept_by_their_numbers():
    text = "Title\nx,y\nm,s\n1,2\n2,5\n3,1,5\n4,7\nAverage,4.7\n"
    assert read(text).left_out == {"3": ["m", "s"], "6": ["3", "1"], "8": ["Average", "4.7"]}
    table = read(text, skip=[5, 99], keep=[6, 8])
    assert values(table) == {"x": [1, 3, 4, None], "y": [2, 1, 7, 4.7]}
    assert (table.row_numbers, list(table.left_out)) == ([4, 6, 7, 8], ["3", "5"])
    assert not said(table, "total_rows") + said(table, "uneven_rows")
    assert "No rows are left" in refusal(text, skip=[4, 5, 7])


def test_a_row_that_is_left_out_has_no_say_in_how_its_column_is_read():
    assert warnings(read("x,y\n1,2\n2,-999\n3,4\n", skip=[3])) == []


BLOCKS = [["dose", "trial", "y"], [5, 1, 1.5], [None, 2, 1.6], [10, 1, 2.5], [None, 2, 2.7], [20, 1, 4.1]]


@pytest.mark.parametrize("save", [*WORKBOOKS, lambda **sheets: as_csv(sheets["Data"])])
def test_a_value_written_once_for_its_block_is_copied_down(save):
    data = save(Data=BLOCKS)
    assert (values(read(data))["dose"], warnings(read(data))) == ([5, 5, 10, 10, 20], ["filled"])
    assert values(read(data, skip=[4]))["dose"] == [5, 5, 10, 20]
    assert values(read(data, read_as={1: "number"}))["dose"] == [5, None, 10, None, 20]


def test_gaps_elsewhere_stay_empty_with_a_warning():
    table = read(as_csv([row[::-1] for row in BLOCKS]))
    assert (values(table)["dose"], warnings(table)) == ([5, None, 10, None, 20], ["missing_cells"])


def test_merged_cells_belong_to_each_of_their_rows():
    rows = [
        [],
        [None, "y", "site", "dose"],
        [None, "cm", None, "mg"],
        [None, 1.5, "A", 5],
        [None, 1.6],
        [None, 3, "B", 9],
    ]
    book = openpyxl.load_workbook(io.BytesIO(as_xlsx(Data=rows)))
    for cells in "C2:C3", "C4:C5", "D4:D5", "A1:A9", "H8:H12":
        book.active.merge_cells(cells)
    table = read(saved(book))
    assert values(table) == {"y": [1.5, 1.6, 3], "site": ["A", "A", "B"], "dose": [5, 5, 9]}
    assert not warnings(table)


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("mass,Time,\n,1,2", ["mass", "Time 1", "Time 2"]),
        ("mass,Trial,Trial\n,1,2", ["mass", "Trial 1", "Trial 2"]),
        ("Lab 3\n\nmass,Angle,\n,30,45", ["mass", "Angle 30", "Angle 45"]),
        (",Trial,\nmass,1,2", ["mass", "1", "2"]),
    ],
)
def test_numbers_under_a_merged_heading_are_names(header, names):
    table = read(f"{header}\n50,3.1,3.3\n100,4.4,4.5\n150,5.2,5.6\n")
    assert list(values(table)) == names
    assert (values(table)["mass"], warnings(table)) == ([50, 100, 150], ["numeric_header"])


def test_the_averages_that_a_spreadsheet_puts_after_each_group():
    text = "g,y\nA,1\nA,4\nA Average,2.5\nBelow Average,8\nB,3\nB Average,3\nGrand Average,4\n"
    assert values(read(text))["y"] == [1, 4, 8, 3]
