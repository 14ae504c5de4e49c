"""A user's file becomes typed columns, with every guess and every skipped row stated."""

from whysquared.tables.model import Reading, Table
from whysquared.tables.reader import read_table
from whysquared.tables.typed import TypedColumn, read_typed

__all__ = ["Reading", "Table", "TypedColumn", "read_table", "read_typed"]
