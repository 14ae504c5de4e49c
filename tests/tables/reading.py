"""Short ways to ask what the reader made of a file."""

import pytest

from whysquared.errors import InputError
from whysquared.tables import Reading, read_table


def read(content, **choices):
    return read_table(content.encode() if isinstance(content, str) else content, Reading(**choices))


def values(table):
    return {column.name: column.values for column in table.columns}


def said(table, code):
    return " ".join(notice.message for notice in table.notices if notice.code == code)


def warnings(table):
    return [notice.code for notice in table.notices if notice.level == "warning"]


def column_of(cells, **choices):
    """The cells as the second column of a pasted table."""
    rows = "".join(f"{i}\t{cell}\n" for i, cell in enumerate(cells.split("|"), 1))
    table = read(f"i\tv\n{rows}", **choices)
    return table.columns[1], table


def choice(table, parameter):
    return next((choice for choice in table.choices if choice.parameter == parameter), None)


def refusal(content, **choices):
    with pytest.raises(InputError) as caught:
        read(content, **choices)
    return caught.value.message
