import gzip

import pytest

from tests.tables.reading import choice, read, refusal, said, values, warnings

XY = {"x": [1.5, 20], "y": [2.5, 3]}


@pytest.mark.parametrize(
    "text",
    [
        "x,y\r1.5,2.5\r20,3",
        "x, y\n1.5, 2.5\n20, 3\n",
        '"x","y"\n"1,5","2,5"\n"20","3"\n',
        "x;y\n1,5;2,5\n20;3\n",
        "x\ty\n1,5\t2,5\n20\t3\n",
        "x|y\n1.5|2.5\n20|3\n",
        "sep=;\nx;y\n1,5;2,5\n20;3\n",
        "x y\n1,5 2,5\n20 3\n",
        "    x     y\n  1.5   2.5\n   20     3\n",
        "# x y\n1.5e+00 2.5e+00\n2.0e+01 3.0e+00\n",
        "| x | y |\n|---|:---:|\n| 1.5 | 2.5 |\n| 20 | 3 |\n",
        "```csv\nx,y\n1.5,2.5\n20,3\n```\n",
        "Ann, Bo, Cy\nLab 2, bench 4, Monday\nx;y\n1,5;2,5\n20;3\n",
        "Ann; Bo\nx,y\n1.5,2.5\n20,3\n",
        "x,y" + "," * 1000 + "\n1.5,2.5" + "," * 1000 + "\n20,3\n\x1a",
    ],
)
def test_separators(text):
    assert values(read(text)) == XY


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,5;2,5\n3,5;4,5\n", {"Column 1": [1.5, 3.5], "Column 2": [2.5, 4.5]}),
        ("1,5 2,5\n3,5 4,5\n", {"Column 1": [1.5, 3.5], "Column 2": [2.5, 4.5]}),
        ("1, 5\n3, 4\n", {"Column 1": [1, 3], "Column 2": [5, 4]}),
        ("mass\n1,5\n2,5\n3\n", {"mass": [1.5, 2.5, 3]}),
        ("mass\n1,5\n2,5\n", {"mass": [1.5, 2.5]}),
        ("body mass\n1.5\n2.5\n", {"body mass": [1.5, 2.5]}),
        ("body mass\n1.5 kg\n2.5 kg\n", {"body mass": [1.5, 2.5]}),
        ("day\n5 Mar 2025\n6 Mar 2025\n", {"day": ["2025-03-05", "2025-03-06"]}),
        ("full name,y\nAnn Lee,1\nBo Ng,2\n", {"full name": ["Ann Lee", "Bo Ng"], "y": [1, 2]}),
        ("body mass   age (yr)\n1   5\n2   6\n", {"body mass": [1, 2], "age (yr)": [5, 6]}),
        ("Lab 2, bench 4\n\nRun 2,y\n,1\n2,3\n4,5\n", {"Run 2": [None, 2, 4], "y": [1, 3, 5]}),
        ("Run 2\n1.5\n2.5\n", {"Run 2": [1.5, 2.5]}),
        ("tags,y\na;b,1\nc;d,2\n", {"tags": ["a;b", "c;d"], "y": [1, 2]}),
        ("n, a;y, b\nLee, A;1,5\nNg, B;2,5\n", {"n, a": ["Lee, A", "Ng, B"], "y, b": [1.5, 2.5]}),
        ("pipe,y\n5\" wide,1\nO'Neil\\,2\n", {"pipe": ['5" wide', "O'Neil\\"], "y": [1, 2]}),
    ],
)
def test_marks_that_only_look_like_separators(text, expected):
    assert values(read(text)) == expected


def test_the_separator_can_be_switched():
    assert choice(read("1,5\n2,5\n"), "separator").value == "comma"
    assert values(read("1,5\n2,5\n", separator="none")) == {"Column 1": [1.5, 2.5]}


def test_a_row_with_a_hole_in_a_spaced_file_is_not_guessed_at():
    table = read("x y z\n1 2 3\n4   6\n7 8 9\n")
    assert values(table)["y"] == [2, 8]
    assert "row 3" in said(table, "uneven_rows")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Durée (µs)", "°C", "€", "Größe", "x²"])
def test_encodings(encoding, name):
    assert values(read(f"{name},y\n1,2\n".encode(encoding))) == {name: [1], "y": [2]}


@pytest.mark.parametrize(
    ("encoding", "names"), [("utf-8", "Δt,y"), ("utf-8", "€,°C"), ("utf-8", "−,ã"), ("cp1252", "…,£,§")]
)
def test_a_few_rare_letters_are_not_taken_for_another_encoding(encoding, names):
    """A statistical detector garbles each of these."""
    row = ",".join("466" for _ in names.split(","))
    assert list(values(read(f"{names}\n{row}\n".encode(encoding)))) == names.split(",")


def test_an_alphabet_that_cannot_be_the_files_is_refused():
    assert "chosen alphabet" in refusal("Šťáva,y\n1,2\n".encode("cp1250"), encoding="cp1252")


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1251", "Масса"), ("cp1250", "Šťáva"), ("cp932", "表、質量")]
)
def test_another_code_page_opens_and_can_be_switched(encoding, name):
    data = f"{name},y\n1,2\n".encode(encoding)
    assert choice(read(data), "encoding").value == "cp1252"
    assert values(read(data, encoding=encoding)) == {name: [1], "y": [2]}


def test_a_line_break_in_quotes_is_kept_and_stated():
    table = read('note,y\n"two\nlines",1\nplain,2\n')
    assert values(table) == {"note": ["two\nlines", "plain"], "y": [1, 2]}
    assert "row 2" in said(table, "multiline_cells")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (" \n,,\n\n", "empty"),
        ("x,y\n", "No column of numbers"),
        ("Dear all,\nthe data follow soon.\n", "No column of numbers"),
        ('x,y\n1,2\n"3,4\n5,6\n', "Row 3 has a quotation mark"),
        ("x,y\n1," + "2" * 200_000, "huge cell"),
        (b"\x89PNG\r\n\x1a\n" + bytes(100), "picture"),
        (b"%PDF-1.7\n1 0 obj\n", "PDF"),
        (gzip.compress(b"x,y\n1,2\n", mtime=0), "compressed"),
        (bytes(range(256)) * 4, "neither text nor a workbook"),
        ("<html><table><tr><td>1</td></tr></table>", "web page"),
        ('[{"x": 1, "y": 2},\n{"x": 3, "y": 4}]', "JSON"),
        ("x,y\n" + "1,2\n" * 100_001, "100,000 rows"),
        ("x,y\n" + "1,2\n" * 200_000, "100,000 rows"),
        ("1," * 200 + "1\n", "200 columns"),
        ("1," * 199 + "1\n" + "1,2\n" * 50_000, "far more cells"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_refusal_names_its_cause(content, cause):
    assert cause in refusal(content)


def test_the_largest_table_is_read_to_its_last_row():
    table = read("Title\nx,y\n" + "".join(f"{i},{i / 4}\n" for i in range(100_000)))
    assert values(table) == {"x": list(range(100_000)), "y": [i / 4 for i in range(100_000)]}


@pytest.mark.parametrize(
    "text",
    [
        "(1,5)\n(2,3)\n(4,-7)\n",
        "(1, 5), (2, 3), (4, -7)",
        "{(1,5),(2,3),(4,-7)}",
        "[[1, 5],\n [2, 3],\n [4, -7]]",
        "{{1,5},{2,3},{4,-7}}",
        "(x, y)\r\n(1.0, 5.0)\r\n(2.0, 3.0)\r\n(4.0, −7.0)",
        "x,y\n(1,5)\n(2,3)\n(4,-7)\n",
        "Points\n(1,5)\n(2,3)\n(4,-7)\n",
        'Points\n"(1,5)"\n"(2,3)"\n"(4,-7)"\n',
        "A(1,0|5,0) B(2,0|3,0) C(4,0|-7,0)",
        "P1 = (1; 5)\nP2 = (2; 3)\nP3 = (4; -7)\n",
    ],
)
def test_points_in_brackets(text):
    assert list(values(read(text)).values()) == [[1, 2, 4], [5, 3, -7]]


def test_brackets_around_thousands_may_be_a_loss():
    text = "loss\n(1,250)\n(2,500)\n"
    assert "points" in warnings(read(text))
    assert values(read(text, separator="none")) == {"loss": [-1250, -2500]}


@pytest.mark.parametrize(
    "text",
    [
        '"x" "y"\n"4" 1.5 2.5\n"19" 20 3\n',
        '"x","y"\n"4",1.5,2.5\n"19",20,3\n',
        "x\ty\n4\t1.5\t2.5\n19\t20\t3\n",
        '"x";"y"\n"4";1,5;2,5\n"19";20;3\n',
        "      x   y\n4   1.5 2.5\n19 20.0 3.0\n",
        "# A tibble: 2 × 2\n      x     y\n  <dbl> <dbl>\n1   1.5   2.5\n2  20     3\n",
        '"x" "y"\n"New York" 1.5 2.5\n"Ohio" 20 3\n',
    ],
)
def test_row_names_from_r(text):
    table = read(text)
    assert (table.columns[0].kind, values(table)["x"], values(table)["y"]) == ("text", XY["x"], XY["y"])


@pytest.mark.parametrize(
    ("above", "names"),
    [
        ("# Tide gauge\n#\n# year month level\n", "year|month|level"),
        ("# Gaps are marked\n# year month level\n#\n", "year|month|level"),
        ("% Tide gauge, 1990 to 2020\n%\n% year month level\n", "year|month|level"),
        ("#year month level\n", "year|month|level"),
        ("#YY MM WVHT\n#yr mo m\n", "YY|MM|WVHT"),
        ("# Gaps are marked\nyear month level\n", "year|month|level"),
        ("Monthly means of the level at the pier\nyear month level\n", "year|month|level"),
        ("# Tide gauge\n#   year   month   sea level\n", "year|month|sea level"),
        ("# Gaps are marked\n# with a minus sign\n", "Column 1|Column 2|Column 3"),
        ('# A "tide gauge\n# year month level\n', "year|month|level"),
        ("# Tide gauge\n#\n", "Column 1|Column 2|Column 3"),
    ],
)
def test_only_the_last_comment_can_name_the_columns(above, names):
    table = read(f"{above}1990 1 7.25\n1990 2 7.5\n")
    assert values(table) == dict(zip(names.split("|"), [[1990, 1990], [1, 2], [7.25, 7.5]], strict=True))


@pytest.mark.parametrize(
    "above",
    ["# x,y\n", "# Made by Ann, Bo, Cy\n# x, y\n", "# Ann, Bo\n#\nx,y\n", "# Gauge\n# Ann, Bo\nx,y\n"],
)
def test_comments_above_commas(above):
    table = read(f"{above}1.5,2.5\n20,3\n")
    assert (values(table), table.columns[0].unit) == (XY, None)


def test_a_missing_value_that_touches_its_neighbours():
    table = read("Year a b c\n1880 -17***** -9\n1881 -19 -14 3\n1882 16 13.5-999.9\n1883 1 2 3\n")
    assert values(table)["b"] == [None, -14, 13.5, 2]
    assert (values(table)["c"], warnings(table)) == ([-9, 3, -999.9, 3], ["missing_code"])
