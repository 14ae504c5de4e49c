import pytest

from tests.tables.reading import choice, column_of, read, said, values


@pytest.mark.parametrize(
    ("cells", "expected", "unit"),
    [
        ("1|-2.5|+3|.5|6.|1e-3|2.5E+4", [1, -2.5, 3, 0.5, 6, 0.001, 25000], None),
        ("1,5|-2,25|1,250|1,5E-3", [1.5, -2.25, 1.25, 0.0015], None),
        ("0,125|1,250|2,375", [0.125, 1.25, 2.375], None),
        ("1,234.5|12,000|7", [1234.5, 12000, 7], None),
        ("1.234,5|12.000|7", [1234.5, 12000, 7], None),
        ("1.234.567|12.000", [1234567, 12000], None),
        ("1 234,5|12\xa0000|1\u202f000\u202f000", [1234.5, 12000, 1e6], None),
        ("1'234.5|12’000", [1234.5, 12000], None),
        ("1,23,456|12,34,567.5", [123456, 1234567.5], None),
        ("−3|–4|5-|(6.5)", [-3, -4, -5, -6.5], None),
        ("１２．５|٣٤", [12.5, 34], None),
        ("-$40.00|$-3|($1,150.25)| $(2.00)| $-   |7", [-40, -3, -1150.25, -2, 0, 7], "$"),
        ("1.150,25 €|-3,00 €", [1150.25, -3], "€"),
        ("CHF 12.50|CHF 8", [12.5, 8], "CHF"),
        ("5 %|12.5%|-1%", [5, 12.5, -1], "%"),
        ("3.2 cm|4cm", [3.2, 4], "cm"),
        ("21.5 °C|-3 °C", [21.5, -3], "°C"),
        ("0:30|1:30|12:05", [30, 90, 725], None),
        ("0:00:30.5|1:02:03|1:00:00 PM", [30.5, 3723, 46800], "s"),
        ("0.1|0.30000000000000004|1e-320", [0.1, 0.1 + 0.2, 1e-320], None),
    ],
)
def test_numbers_as_people_write_them(cells, expected, unit):
    column, table = column_of(cells)
    assert (column.kind, column.values, column.unit) == ("number", expected, unit)
    assert choice(table, "decimal") is None


@pytest.mark.parametrize(
    "cell", ["", "NA", "n/a", "NaN", "-", "—", ".", "?", "null", "-inf", "#DIV/0!", "#N/A"]
)
def test_a_missing_cell_keeps_its_place(cell):
    column, table = column_of(f"4|{cell}|6")
    assert column.values == [4, None, 6]
    assert "row 3" in said(table, "missing_cells")


@pytest.mark.parametrize(
    "cell",
    [
        "about 5",
        "<0.5",
        "10²",
        "3-4",
        "1.2.3",
        "1e999",
        "1_000",
        "05-Jan",
        "5 Mar",
        "5-year",
        "5%",
        "(5",
    ],
)
def test_a_cell_that_only_resembles_a_number_is_missing_and_named(cell):
    column, table = column_of(f"4|{cell}|6")
    assert column.values == [4, None, 6]
    assert cell in said(table, "unread_cells")


def test_another_unit_is_not_read_as_the_same_quantity():
    column, table = column_of("2 kg|500 g|3 kg")
    assert (column.values, column.unit) == ([2, None, 3], "kg")
    assert "500 g" in said(table, "unread_cells")


@pytest.mark.parametrize("cells", ["1a|2b|3c", "$5|€6|£7", "007|n/a|red|<b>x</b>|=1+1|TRUE"])
def test_text_stays_as_typed(cells):
    column, table = column_of(cells)
    assert (column.kind, column.values) == ("text", cells.split("|"))
    assert said(table, "mixed_column")


def test_both_decimal_marks_in_one_column_are_pointed_out():
    column, table = column_of("1.5|2,5|3.5")
    assert column.values == [1.5, 2.5, 3.5]
    assert said(table, "mixed_marks")


@pytest.mark.parametrize(
    ("text", "mark", "expected"),
    [
        ("x,v\n1,1.250\n2,2.500\n", "point", [1.25, 2.5]),
        ('x,v\n1,"1,250"\n2,"2,500"\n', "point", [1250, 2500]),
        ("x;v\n1;1,250\n2;2,500\n", "comma", [1.25, 2.5]),
        ("x;v\n1;1.250\n2;2.500\n3;3,5\n", "point", [1.25, 2.5, 3.5]),
        ("x;v\n1;950\n2;2.500\n", "comma", [950, 2500]),
        ("x;v\n1,5;1.250\n2,5;2.500\n", "comma", [1250, 2500]),
        ("x\tv\n1,5\t1,250\n2,5\t2,500\n", "comma", [1.25, 2.5]),
    ],
)
def test_an_ambiguous_mark_is_guessed_stated_and_offered(text, mark, expected):
    table = read(text)
    assert values(table)["v"] == expected
    assert said(table, "decimal_mark")
    assert choice(table, "decimal").value == mark


def test_switching_the_mark_leaves_certain_columns_alone():
    table = read("x;v\n1.5;1.250\n2.5;2.500\n", decimal="comma")
    assert values(table) == {"x": [1.5, 2.5], "v": [1250, 2500]}
    assert [option.label for option in choice(table, "decimal").options] == [
        "Point: 1.250 is 1.25",
        "Comma: 1.250 is 1250",
    ]


@pytest.mark.parametrize(
    "cells",
    [
        "2025-03-05|2025-03-20",
        "2025/3/5|2025/3/20",
        "05/03/2025|20/03/2025",
        "3/5/2025|3/20/2025",
        "5.3.25|20.3.25",
        "5 Mar 2025|20th March 2025",
        "05-Mar-25|20-MAR-25",
        "Mar 5, 2025|Thursday, March 20, 2025",
        "5. März 2025|20 mars 2025",
        "2025年3月5日|2025年3月20日",
        "2025-03-05 00:00:00|2025-03-20T00:00",
    ],
)
def test_dates_as_people_write_them(cells):
    column, table = column_of(cells)
    assert (column.kind, column.values) == ("date", ["2025-03-05", "2025-03-20"])
    assert choice(table, "dates") is None


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("3/20/2025 1:05 PM|3/21/2025 12:00 AM", ["2025-03-20T13:05:00", "2025-03-21T00:00:00"]),
        ("2025-03-05T01:00:00+05:30|2025-03-05 01:00Z", ["2025-03-04T19:30:00", "2025-03-05T01:00:00"]),
        ("2025-03|Apr 2025|5/2025", ["2025-03-01", "2025-04-01", "2025-05-01"]),
        ("2025-02-28|2025-02-30|2025-03-01", ["2025-02-28", None, "2025-03-01"]),
    ],
)
def test_times_zones_months_and_impossible_days(cells, expected):
    assert column_of(cells)[0].values == expected


def test_an_ambiguous_date_is_stated_and_can_be_switched():
    column, table = column_of("01/04/2025|02/04/2025")
    assert column.values == ["2025-04-01", "2025-04-02"]
    assert "1 April 2025" in said(table, "date_order")
    assert choice(table, "dates").value == "day_first"
    assert column_of("01/04/2025|02/04/2025", dates="month_first")[0].values == ["2025-01-04", "2025-02-04"]


def test_the_order_of_the_rows_suggests_the_order_of_a_date():
    assert column_of("1/10/2025|2/3/2025|3/1/2025")[0].values == ["2025-01-10", "2025-02-03", "2025-03-01"]


def test_even_steps_suggest_the_order_of_a_date():
    assert column_of("11/1/85|12/1/85|1/1/86")[0].values == ["1985-11-01", "1985-12-01", "1986-01-01"]


def test_one_column_is_never_read_in_both_orders():
    column, table = column_of("20/03/2025|21/03/2025|03/22/2025")
    assert column.values == ["2025-03-20", "2025-03-21", None]
    assert choice(table, "dates")


def test_the_column_that_suggests_thousands_settles_the_others():
    assert values(read("p\tn\n1,125\t950\n2,250\t15.000\n")) == {"p": [1.125, 2.25], "n": [950, 15000]}


def test_numbers_that_may_be_codes_are_kept_and_questioned():
    table = read("date,y\n45721,-999\n45727,3\n")
    assert values(table) == {"date": [45721, 45727], "y": [-999, 3]}
    assert [notice.code for notice in table.notices] == ["serial_dates", "missing_code"]
    assert not read("salary,y\n45721,-999\n45727,-800\n").notices


def test_two_digits_at_the_start_of_a_date_may_be_its_year():
    assert column_of("25-03-14|25-03-15", dates="year_first")[0].values == ["2025-03-14", "2025-03-15"]
    column, table = column_of("03-14-25|03-15-25")
    assert column.values == ["2025-03-14", "2025-03-15"]
    assert choice(table, "dates") is None
    assert len(choice(column_of("03-04-05|03-05-05")[1], "dates").options) == 3
