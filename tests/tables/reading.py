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


def choice(table, parameter):
    return next((choice for choice in table.choices if choice.parameter == parameter), None)


def refusal(content, **choices):
    with pytest.raises(InputError) as caught:
        read(content, **choices)
    return caught.value.message
