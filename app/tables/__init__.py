"""A user's file becomes typed columns, with every guess and every skipped row stated."""

from whysquared.tables.model import Choice, Column, Notice, Option, Reading, Table
from whysquared.tables.reader import read_table

__all__ = ["Choice", "Column", "Notice", "Option", "Reading", "Table", "read_table"]
