import pytest

from tests.tables.reading import choice, read, refusal, said, values

DATA = "10,3.2\n20,4.1\n30,5.3\n"
SPRING = {"load": [10, 20, 30], "length": [3.2, 4.1, 5.3]}


@pytest.mark.parametrize(
    ("above", "rows"),
    [
        ("Spring lab\n", "row 1"),
        ("Spring lab, group 4\n", "row 1"),
        ("Spring lab,\n,\n", "row 1"),
        ("2025\n\n", "row 1"),
        ("Name,Ann\nDate,2025-03-05\nMass,50\n", "rows 1–3"),
        ("Mass,50\nTemperature,21\nTrials,3\nGroup,4\n\n", "rows 1–4"),
        ("# Exported: 2025-03-05\n# Runs: 1, 2, 3\n", "rows 1–2"),
        ("Applied,Measured\n", "row 1"),
        ("a line of an instrument's log\n" * 150, "rows 1–150"),
    ],
)
def test_what_stands_above_the_header_is_skipped_and_stated(above, rows):
    table = read(f"{above}load,length\n{DATA}")
    assert values(table) == SPRING
    assert rows in said(table, "rows_above")


@pytest.mark.parametrize(
    ("below", "code"),
    [
        ("Total,12.6\n", "total_rows"),
        ("Mean,4.2\nSD,1.05\n", "total_rows"),
        ("Uncertainty,0.1\n", "total_rows"),
        (",12.6\n", "total_rows"),
        ("Yhteensä,12.6\n", "total_rows"),
        ("Source: lab book\n", "note_rows"),
        ("\nslope,0.105\nintercept,2.1\n", "note_rows"),
        ("\nmass,time\n1,2\n3,4\n", "rows_below"),
    ],
)
def test_what_stands_below_the_data_is_skipped_and_stated(below, code):
    table = read(f"load,length\n{DATA}{below}")
    assert values(table) == SPRING
    assert said(table, code)


@pytest.mark.parametrize(
    "between", ["\n", ",\n", "   \n", "load,length\n", "\nload,length\n", "# 15,9.9\n", "Run 2\n"]
)
def test_rows_between_the_data_are_skipped_and_stated(between):
    table = read(f"load,length\n10,3.2\n{between}20,4.1\n30,5.3\n")
    assert values(table) == SPRING
    assert "row 3" in said(table, "empty_rows") + said(table, "note_rows")
    assert table.row_numbers[1] == 3 + between.count("\n")


@pytest.mark.parametrize("units", ["N,cm", "(N),[cm]"])
def test_a_units_row(units):
    table = read(f"Spring lab\nload,length\n{units}\n{DATA}")
    assert values(table) == SPRING
    assert [column.unit for column in table.columns] == ["N", "cm"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (DATA, {"Column 1": [10, 20, 30], "Column 2": [3.2, 4.1, 5.3]}),
        ("a,1\nb,2\n", {"Column 1": ["a", "b"], "Column 2": [1, 2]}),
        ("1,NA\n2,5\n3,6\n", {"Column 1": [1, 2, 3], "Column 2": [None, 5, 6]}),
        ("x,y\n1,2\n", {"x": [1], "y": [2]}),
        ("x,y\n1,lost\n2,5\n3,6\n", {"x": [1, 2, 3], "y": [None, 5, 6]}),
        ("x,y\nabout 1,4\n2,5\n3,6\n", {"x": [None, 2, 3], "y": [4, 5, 6]}),
        ("x,y\nNA,NA\n2,5\n3,6\n", {"x": [None, 2, 3], "y": [None, 5, 6]}),
        ("x,y\n-,-\n2,5\n3,6\n", {"x": [2, 3], "y": [5, 6]}),
        ("who,y\nAnn,absent\nBo,5\nCy,6\n", {"who": ["Ann", "Bo", "Cy"], "y": [None, 5, 6]}),
        ("who,y\nAnn,4\nBo,absent\nCy,6\nDi,\n", {"who": ["Ann", "Bo", "Cy", "Di"], "y": [4, None, 6, None]}),
        ("x,y\n1,2\n2,4,odd\n3,7\n", {"x": [1, 2, 3], "y": [2, 4, 7], "Column 3": [None, "odd", None]}),
        ("t,1,2\n0,5,6\n1,7,8\n", {"t": [0, 1], "1": [5, 7], "2": [6, 8]}),
        ("land,2023,2024\na,5,6\nb,7,8\n", {"land": ["a", "b"], "2023": [5, 7], "2024": [6, 8]}),
        (
            "a,b,2023,2024\nc,d,5,\ne,f,7,8\n",
            {"a": ["c", "e"], "b": ["d", "f"], "2023": [5, 7], "2024": [None, 8]},
        ),
        ("2001,1950\n2002,1800\n", {"Column 1": [2001, 2002], "Column 2": [1950, 1800]}),
        (",y\n0,5\n1,7\n", {"Column 1": [0, 1], "y": [5, 7]}),
        (",y,who\n0,5,a\n1,7,b\n", {"Column 1": [0, 1], "y": [5, 7], "who": ["a", "b"]}),
        (",0,1\n0,5,6\n1,7,8\n", {"Column 1": [0, 1], "0": [5, 7], "1": [6, 8]}),
        ("who,y\nAnn,3\nMax,4\n", {"who": ["Ann", "Max"], "y": [3, 4]}),
        ("#,Na\n1,5\n2,6\n", {"#": [1, 2], "Na": [5, 6]}),
        ("x,x,\n1,2,3\n", {"x": [1], "x (2)": [2], "Column 3": [3]}),
        ("Day,,Night,\nx,y,x,y\n1,2,3,4\n", {"Day x": [1], "Day y": [2], "Night x": [3], "Night y": [4]}),
        ("Load,Length,\n,left,right\n1,2,3\n", {"Load": [1], "left": [2], "right": [3]}),
        ("a,b,c\nfirst one,second one,third\n1,2,3\n", {"a": [1], "b": [2], "c": [3]}),
        ('"x" "y"\n"1" 5 6\n"2" 7 8\n', {"Column 1": ["1", "2"], "x": [5, 7], "y": [6, 8]}),
        (
            "grade,y\nAverage,1\nGood,2\nAverage,4\n",
            {"grade": ["Average", "Good", "Average"], "y": [1, 2, 4]},
        ),
    ],
)
def test_headers_and_rows_that_resemble_them(text, expected):
    assert values(read(text)) == expected


def test_the_header_can_be_switched():
    assert values(read("1,2\n3,4\n5,6\n", header=1)) == {"1": [3, 5], "2": [4, 6]}
    assert values(read("t,1,2\n0,5,6\n1,7,8\n", header=0))["Column 2"] == [1, 5, 7]
    assert "cannot hold the names" in refusal(DATA, header=9)


def test_a_second_table_is_offered():
    text = f"load,length\n{DATA}\nmass,time\n1,2\n3,4\n"
    assert "6" in [option.value for option in choice(read(text), "header").options]
    assert values(read(text, header=6)) == {"mass": [1, 3], "time": [2, 4]}


def test_subtotals_are_skipped_and_can_be_kept():
    text = "shop,y\na,1\nb,2\nNorth total,3\nc,4\nGrand Total,7\n"
    assert values(read(text))["y"] == [1, 2, 4]
    assert values(read(text, totals="keep"))["y"] == [1, 2, 3, 4, 7]


def test_a_last_row_that_may_be_a_sum_by_chance_is_kept_and_can_be_skipped():
    text = "x,y\n1,2\n2,4\n3,6\n6,12\n"
    assert values(read(text))["x"] == [1, 2, 3, 6]
    assert "Kept row 5" in said(read(text), "total_rows")
    assert values(read(text, totals="skip"))["x"] == [1, 2, 3]


def test_a_row_pushed_along_by_an_unquoted_comma_is_not_read():
    table = read("x,y\n1,950\n2,1,250\n3,990\n")
    assert values(table) == {"x": [1, 3], "y": [950, 990]}
    assert "row 3" in said(table, "uneven_rows")
    assert "more cells than there are names" in refusal("x,y\n1,5,2,5\n2,5,3,5\n")


def test_notices_stay_small_however_much_there_is_to_say():
    header = ",".join(f"{'name' * 500}{i}" for i in range(200))
    rows = "".join(",".join(["x" * 30 if i % 3 == 2 else "1"] * 199) + ",1\n\n" for i in range(300))
    table = read(f"{header}\n{rows}")
    assert len(table.columns) == 200
    assert "191 more columns" in said(table, "unread_cells")
    assert sum(len(notice.message) for notice in table.notices) < 5000


def test_a_table_that_runs_sideways_can_be_turned():
    text = "x,1,2,3,4\ny,2.5,4,6,8\n"
    assert choice(read(text), "variables").value == "columns"
    assert values(read(text, variables="rows")) == {"x": [1, 2, 3, 4], "y": [2.5, 4, 6, 8]}


def test_a_last_value_that_matches_a_statistic_to_one_digit_is_kept():
    """The variance of 0, 0 and 1 is 0.22."""
    assert values(read("load,time\n0,0\n0,0\n0,1\n0,0.2\n"))["time"] == [0, 0, 1, 0.2]
