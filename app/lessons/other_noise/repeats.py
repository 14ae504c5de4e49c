"""One experiment run a thousand times, fitted under several assumptions, and drawn as rows of histograms."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from whysquared.charts import Axis, Chart
from whysquared.stats import Floats, Gaussian, Noise, histogram, simulate
from whysquared.stats.simulation.experiments import refit_lines

REPEATS, POINTS, SIGMA = 1_000, 30, 1.0
INTERCEPT, SLOPE = 2.0, 0.7
MIDDLE = 5.0
"""Where along x a line's height is read."""
COVERED = 0.9
"""The spread is the width of the range that holds this share. Unlike a variance, it is always finite."""

SLOPES = Axis("fitted slope", SLOPE - 0.45, SLOPE + 0.45)
HEIGHTS = Axis(
    f"height of the fitted line at x = {MIDDLE:g}", *(INTERCEPT + SLOPE * MIDDLE + np.array([-1.3, 1.3]))
)


@lru_cache(maxsize=128)
def fitted_lines(truth: str, noise: Noise) -> Floats:
    """An intercept and a slope for each repeat. Every assumption meets the same samples."""
    line = (INTERCEPT, SLOPE)
    samples = simulate(n=POINTS, seed=1, sigma=SIGMA, shape=truth, coefficients=line, repeats=REPEATS)
    return refit_lines(samples.x, samples.y, noise)


class Estimates:
    """The slopes, or the heights, that one assumption gives over all the repeats."""

    def __init__(self, truth: str, noise: Noise, what: str = "slope") -> None:
        self.noise = noise
        self.values = fitted_lines(truth, noise) @ ((0, 1) if what == "slope" else (1, MIDDLE))
        self.centre = float(self.values.mean())
        self.ends = np.quantile(self.values, ((1 - COVERED) / 2, (1 + COVERED) / 2))
        self.spread = float(np.ptp(self.ends))
        across = SLOPES if what == "slope" else HEIGHTS
        self.bars = histogram(self.values, across.low, across.high, 45)


estimates_of = lru_cache(maxsize=128)(Estimates)


class SpreadComparison:
    """The spread of an assumption's slopes beside that of least squares, under one truth."""

    def __init__(self, truth: str, noise: Noise) -> None:
        self.plain, self.yours = estimates_of(truth, Gaussian()), estimates_of(truth, noise)
        self.wider = round(100 * (self.yours.spread / self.plain.spread - 1))
        """In whole per cent, as shown, so that the verdict agrees with the chart."""

    def __str__(self) -> str:
        return f"{abs(self.wider)}% {'narrower' if self.wider < 0 else 'wider'}"


def rows_axis(count: int) -> Axis:
    return Axis("", -0.05, count, "bare")


def draw_rows(chart: Chart, rows: Sequence[Estimates], captions: Sequence[Sequence[str]]) -> None:
    """From the top down, on one scale, each with a bar under its spread and a dot at its centre."""
    tallest = max(row.bars.density.max() for row in rows)
    truth = "True slope" if chart.x == SLOPES else "True mean of y"
    chart.vline(chart.x.low + chart.x.span / 2, ink="truth", dash="dash", width=1.5, label=truth)
    for index, (row, caption) in enumerate(zip(rows, captions, strict=True)):
        floor, ink, edges = len(rows) - index - 0.84, row.noise.family, row.bars.edges
        chart.bars(edges[:-1], floor, edges[1:], floor + 0.72 / tallest * row.bars.density, ink=ink)
        chart.line(row.ends, floor - 0.08, ink=ink, width=3)
        chart.points(row.centre, floor - 0.08, ink=ink, size=4.5, fill=1)
        chart.text(chart.x.low, floor + 0.5, row.noise.label, ink=ink)
        for line, words in enumerate(caption):
            rise = 1.1 * ((len(caption) - 1) / 2 - line)
            chart.text(chart.x.high, floor + 0.5, words, anchor="end", offset=(0, rise), ink=ink)
    chart.summary = " ".join(
        f"Assuming {row.noise.label} noise: mean {row.centre:.2f}, spread {row.spread:.3f}." for row in rows
    )
