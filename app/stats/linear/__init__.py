"""The linear model: its basis, its fit, and what a fit reports."""

from whysquared.stats.linear import notices

__all__ = ["notices"]
