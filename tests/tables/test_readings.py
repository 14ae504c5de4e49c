"""Cells whose meaning shows only when the whole column is seen, and the user's say in it."""

from datetime import date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tables.reading import column_of, read, refusal, said, values, warnings


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        ("Apr 11|Apr 14|May 2", [0, 3, 21]),
        ("11-Apr|14-Apr|2-May", [0, 3, 21]),
        ("11 April|14 April|2nd May", [0, 3, 21]),
        ("Mon, Apr 11|Thu, Apr 14", [0, 3]),
        ("Apr-11|Apr-12|Apr-13", [0, 1, 2]),
        ("11. Okt.|14. Okt.", [0, 3]),
        ("13.04.|02.05.", [0, 19]),
        ("Dec 20|Dec 27|Jan 3|Jan 10", [0, 7, 14, 21]),
        ("Jan 10|Jan 3|Dec 27", [0, -7, -14]),
        ("Feb 27|Mar 1|Mar 3", [0, 2, 4]),
        ("Dec 31|Feb 29|Mar 1", [0, 60, 61]),
        ("Apr 11 06:00|Apr 11 18:00|Apr 12 06:00", [0, 0.5, 1]),
    ],
)
def test_days_with_no_year_are_counted_from_the_first(cells, days):
    column, table = column_of(cells)
    assert (column.values, column.unit) == (days, f"days since {cells.split('|')[0]}")
    assert "no_year" in warnings(table)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("Nov-29|Dec-29|Jan-30", "2029-11-01|2029-12-01|2030-01-01"),
        ("Jan-30|Dec-29|Nov-29", "2030-01-01|2029-12-01|2029-11-01"),
        ("Dec-99|Jan-00", "1999-12-01|2000-01-01"),
        ("Jan 24|Feb 24|Mar 24", "2024-01-01|2024-02-01|2024-03-01"),
        ("24-Jan|24-Feb|24-Mar", "2024-01-01|2024-02-01|2024-03-01"),
        ("Jun-28|Jun-31|Jun-34", "2028-06-01|2031-06-01|2034-06-01"),
        ("Jun '19|Jun '20", "2019-06-01|2020-06-01"),
        ("31/12/29|01/01/30", "2029-12-31|2030-01-01"),
        ("15-Mar-35|20-Jan-27|3-Jul-31", "2035-03-15|2027-01-20|2031-07-03"),
        ("15/1/10|15/1/50|15/1/90|15/1/20", "1910-01-15|1950-01-15|1990-01-15|2020-01-15"),
        ("15/1/45|15/1/05|15/1/72", "1945-01-15|2005-01-15|1972-01-15"),
        ("2021-Q4|2022Q1|2022 Q2|Q3 2022|4Q2022", "2021-10-01|2022-01-01|2022-04-01|2022-07-01|2022-10-01"),
        ("Q4-21|Q1/22|2Q22", "2021-10-01|2022-01-01|2022-04-01"),
        ("2021M12|2022M01", "2021-12-01|2022-01-01"),
        ("2011-10|2011-11|2011-12", "2011-10-01|2011-11-01|2011-12-01"),
        ("2024/05/02 8:05:00 PM GMT+2", "2024-05-02T18:05:00"),
        ("2024/05/02 8:05:00 p.m. GMT-3:30", "2024-05-02T23:35:00"),
        (
            "2024/05/02 8:05:00 AM GMT+5:30|2024/05/02 9:00:00 AM UTC+10",
            "2024-05-02T02:35:00|2024-05-01T23:00:00",
        ),
        (
            "2024/05/02 8:05:00 PM EST|2024/05/03 9:00:00 a. m. CEST",
            "2024-05-02T20:05:00|2024-05-03T09:00:00",
        ),
        ("Thu May 02 2024 08:05:00 GMT+0200 (Central European Summer Time)", "2024-05-02T06:05:00"),
        ("May 2, 2024 at 8:05 PM", "2024-05-02T20:05:00"),
    ],
)
def test_centuries_quarters_and_zones(cells, expected):
    assert column_of(cells)[0].values == expected.split("|")


@settings(max_examples=40)
@given(st.dates(date(1900, 1, 1), date(2050, 1, 1)), st.lists(st.integers(1, 170), min_size=3, max_size=30))
def test_a_series_keeps_its_steps_without_its_century_or_its_year(start, steps):
    dates = [start + timedelta(sum(steps[:count])) for count in range(len(steps))]
    found = column_of("|".join(f"{day:%d %b %y}" for day in dates))[0].values
    short = [(datetime.fromisoformat(day) - datetime.fromisoformat(found[0])).days for day in found]
    bare = column_of("|".join(f"{day:%b %d}" for day in dates), read_as={2: "date"})[0].values
    # Only the leap days are unknown.
    assert short == pytest.approx([(day - start).days for day in dates], abs=1)
    assert bare == pytest.approx(short, abs=4)


@pytest.mark.parametrize(
    ("cells", "expected", "warning"),
    [
        ("21:30|23:45|00:15|02:00", [1290, 1425, 1455, 1560], "past_midnight"),
        ("23:30|00:15|22:45", [1410, 1455, 1365], "past_midnight"),
        ("11:00 PM|12:00 AM|1:00 AM", [1380, 1440, 1500], "past_midnight"),
        ("23:59:58|00:00:03", [86398, 86403], "past_midnight"),
        ("18:00|0:00|6:00|12:00|18:00|0:00", [1080, 1440, 1800, 2160, 2520, 2880], "past_midnight"),
        ("11:30|12:30|1:30", [690, 750, 810], "past_midnight"),
        ("06:00|19:00|21:00", [360, 1140, 1260], None),
        ("4:10|3:55|4:02", [250, 235, 242], None),
        ("31:05|59:30|1:02:03", [1865, 3570, 3723], "short_times"),
        ("9:00 AM|9:30:15 AM", [32400, 34215], "short_times"),
        ("PT23H00M00S|PT36H30M00.5S", [82800, 131400.5], None),
        ("870|1.1k|2M|3.5bn", [870, 1100, 2e6, 3.5e9], "suffixes"),
        ("$950K|$1.2M", [950e3, 1.2e6], "suffixes"),
        ("1,5k|900", [1500, 900], "suffixes"),
        ("1k|2k", [1, 2], "suffixes"),
        ("290 K|300 K", [290, 300], None),
        ("1/8|3/4|2 1/2|-1/2|3|1-1/4", [0.125, 0.75, 2.5, -0.5, 3, 1.25], "fractions"),
        ("½|1¼|2", [0.5, 1.25, 2], "fractions"),
        ("1/2 in|3/4 in", [0.5, 0.75], "fractions"),
        ("3×10^8|1.5 x 10^-3|2*10^(-2)|4·10⁶|6.6 × 10⁻³⁴|7", [3e8, 1.5e-3, 0.02, 4e6, 6.6e-34, 7], None),
        ("1,5×10^3|2,5×10^−3", [1500, 0.0025], None),
        ("1998-99|1999-00|2000-01", [1998, 1999, 2000], None),
        ("2009/10|2010/11", [2009, 2010], None),
        ("2009–2010|2010–2011", [2009, 2010], None),
        ("199911|199912|200001", [199911, 199912, 200001], "serial_dates"),
        ("19991231|20000101", [19991231, 20000101], "serial_dates"),
        ("1999.09|1999.1|1999.11", [1999.09, 1999.1, 1999.11], "serial_dates"),
        ("2023.3|2023.4|2024.1", [2023.3, 2023.4, 2024.1], "serial_dates"),
        ("2023:12|2024:01", [121392, 121441], "serial_dates"),
        ("2300|0000|0130", [2300, 0, 130], "coded_times"),
        ("23.30|00.00|00.30", [23.3, 0, 0.3], "coded_times"),
        ("98|99|00|01", [98, 99, 0, 1], "short_years"),
        ("0001|0002|0003", [1, 2, 3], None),
        ("1.15|2.30|3.45", [1.15, 2.3, 3.45], None),
        ("12.5|999.9|13", [12.5, 999.9, 13], "missing_code"),
        ("00:00:00|00:00:00", [0, 0], "early_dates"),
        ("(5)|(7.5)", [-5, -7.5], "brackets"),
    ],
)
def test_numbers_and_times_with_a_warning_for_each_guess(cells, expected, warning):
    column, table = column_of(cells)
    assert (column.values, warnings(table)) == (expected, [warning] if warning else [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Year,y\n98,1\n99,2\n0,4\n1,3\n", ["short_years"]),
        ("Year,y\n1,1\n30,2\n60,4\n90,3\n", []),
        ("Date,y\n28.2,1\n1.3,2\n5.3,4\n", ["serial_dates"]),
        ("t,y\n2025-11-02 01:30 EDT,1\n2025-11-02 01:30 EST,2\n", ["time_zones"]),
        ("t,y\n2025-11-02 01:30 EST,1\n2025-11-03 01:30 EST,2\n", []),
        ("1,2,3\n0.9,0.91,0.89\n1.27,1.26,1.28\n", ["numeric_header"]),
        ("1,2,3\n2,4.5,6.1\n3,6.2,9.4\n", []),
        ("mass,10,20,30,40,50\nlength,1.1,2.3,3.2,4.1,5.4\n", ["sideways"]),
    ],
)
def test_a_warning_where_the_plain_reading_may_be_wrong(text, expected):
    assert warnings(read(text)) == expected


def test_a_heading_tells_a_date_from_a_fraction():
    assert values(read("Date,y\n4/11,1\n4/14,2\n5/2,4\n"))["Date"] == [0, 3, 21]


@pytest.mark.parametrize(
    "cells",
    [
        "2021-W01|2021-W02",
        "5'11\"|6'0\"",
        "1h 5m|2h 10m",
        "3.2 ± 0.1|4.0 ± 0.2",
        "<0.5|<0.1|2",
        "1 - Poor|5 - Good",
        "Week 1|Week 2",
        "FY2020|FY2021",
        "Spring 2020|Autumn 2020",
        "approx. 2.5|approx. 3.5",
        "10^-1|10^-2",
        "(1,2)|(3,4)",
        "(1.5, 2)|(3, 4)",
        "2 kg|500 g|1 lb",
        "2021-14|2021-15",
    ],
)
def test_text_that_looks_like_values_is_a_warning_until_the_user_asks_for_text(cells):
    column, table = column_of(cells)
    assert (column.kind, column.values, warnings(table)) == ("text", cells.split("|"), ["mixed_column"])
    assert not warnings(column_of(cells, read_as={2: "text"})[1])


@pytest.mark.parametrize(
    "cells",
    [
        "setosa|virginica",
        "F|M|NA",
        "Mazda RX4|Merc 240D|Fiat 128",
        "S01|S02",
        "Group 1|Group 2",
        "May|June",
        "ann92@example.org|bo@example.org",
        "TRUE|FALSE",
        "1st|2nd|1st",
        "None|Low|High",
    ],
)
def test_ordinary_text_raises_nothing(cells):
    column, table = column_of(cells)
    assert (column.kind, column.values, table.notices) == ("text", cells.split("|"), [])


@pytest.mark.parametrize(
    ("cells", "reading", "expected"),
    [
        ("1|2|1", "text", ["1", "2", "1"]),
        ("1 - Poor|Week 3|<0.5|-3.2 ± 0.1|S-07|no", "first_number", [1, 3, 0.5, -3.2, 7, None]),
        ("310K|300", "first_number", [310, 300]),
        ("7|lost|broken", "number", [7, None, None]),
        ("199912|200001", "month", ["1999-12-01", "2000-01-01"]),
        ("19991231|20000101", "date", ["1999-12-31", "2000-01-01"]),
        ("Apr 11|Apr 12", "month", ["2011-04-01", "2012-04-01"]),
        ("Jan 15|Feb 15", "date", [0, 31]),
        ("4/13|4/16", "date", [0, 3]),
        ("2009-10|2010-11", "date", ["2009-10-01", "2010-11-01"]),
        ("23:00|1:00", "duration", [1380, 60]),
        ("9:00|9:30:15", "clock", [32400, 34215]),
        ("5||7|", "filled", [5, 5, 7, 7]),
    ],
)
def test_another_reading_is_offered_and_obeyed(cells, reading, expected):
    assert f"2:{reading}" in [option.value for option in column_of(cells)[1].column_choices[1].options]
    column, table = column_of(cells, read_as={2: reading})
    assert (column.values, table.column_choices[1].value) == (expected, f"2:{reading}")
    assert set(warnings(table)) <= {"unread_cells"}


def test_a_reading_that_cannot_apply_leaves_text_and_says_so():
    column, table = column_of("red|blue", read_as={2: "date"})
    assert (column.kind, table.column_choices[1].value) == ("text", "2:text")
    assert "“red”" in said(table, "mixed_column")
    assert "No column of numbers" in refusal("y\n1\n2\n", read_as={1: "text"})
