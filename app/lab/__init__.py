"""The lab: several models of one table, compared, checked and exported."""

from whysquared.lab.figure import OPENING, VIEW

__all__ = ["OPENING", "VIEW"]
