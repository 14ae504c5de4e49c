"""How good a model is: scores, held-out checks and tests of its assumptions."""

from whysquared.stats.diagnostics import departures
from whysquared.stats.diagnostics.departures import Evidence

__all__ = ["Evidence", "departures"]
