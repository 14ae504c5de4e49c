"""The lab's main chart: the data under every model's curve, or observed against predicted."""

import math

import numpy as np

from whysquared.charts.chart import Axis, Chart
from whysquared.charts.parts import draw_points
from whysquared.charts.picture import Picture, number
from whysquared.lab.analysis import Analysis, FittedModel, LabKnobs
from whysquared.scene import Points, Terms
from whysquared.stats.arrays import Floats, Indices, systematic_sample

MAX_DRAWN = 2_000
EXTREMES = 60
MAX_TICKS = 6


def drawn_rows(analysis: Analysis) -> Indices:
    """An even sample of a large table, with the extremes that a sample would lose."""
    points, chosen_fit = analysis.points, analysis.chosen_fit
    if len(points) <= MAX_DRAWN:
        return np.arange(len(points))
    measures = [points.y, points.x if points.x.ndim == 1 else points.x[:, 0]]
    if chosen_fit and chosen_fit.ols.least_squares:
        measures += [chosen_fit.fit.standardised_residuals, chosen_fit.ols.least_squares.cooks_distance]
    orders = [values.argpartition([EXTREMES, -EXTREMES]) for values in measures]
    ends = [end for order in orders for end in (order[:EXTREMES], order[-EXTREMES:])]
    sample = systematic_sample(len(points), MAX_DRAWN - EXTREMES * len(ends))
    return np.unique(np.concatenate([sample, *ends]))


def _log_ticks(low: float, high: float) -> list[tuple[float, str]] | None:
    """A few round numbers, because Plotly's own ticks overlap. None leaves a short range to Plotly."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for mantissas in ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)):
        ticks = [tick for power in powers for m in mantissas if low <= (tick := m * 10.0**power) <= high]
        if len(ticks) <= MAX_TICKS:
            break
    ticks = ticks[:: math.ceil(len(ticks) / MAX_TICKS) or 1]
    return [(tick, number(tick)) for tick in ticks] if len(ticks) > 1 else None


def axis_around(title: str, values: Floats, log: bool = False) -> Axis:
    values = np.log10(values) if log else values
    axis = Axis.around(title, values[np.abs(values) < (250 if log else 1e200)], 0.06)
    if log:
        low, high = 10 ** max(axis.low, -300), 10 ** min(axis.high, 300)
        return Axis(title, low, max(high, low * (1 + 1e-12)), "log", _log_ticks(low, high))
    return axis if axis.span > 1e-200 else Axis(title, -1e-200, 1e-200)


def _band_name(fitted: FittedModel, level: float) -> str:
    return f"{fitted.candidate.letter}’s {100 * level:g}% prediction band"


def draw_band(chart: Chart, x: Floats, ends: list[Floats], fitted: FittedModel, level: float) -> None:
    """The band is clipped to the chart, because one that reaches infinity has no outline to fill."""
    known = ~np.isnan(ends[0] + ends[1])
    if known.any():
        lower, upper = (end[known].clip(chart.y.low, chart.y.high) for end in ends)
        chart.band(x[known], lower, upper, ink=fitted.candidate.ink, width=0, label=_band_name(fitted, level))


def _interval(fitted: FittedModel, x: Floats, level: float) -> list[Floats]:
    candidate = fitted.candidate
    return [candidate.back_transformed(end) for end in fitted.fit.interval(candidate.inputs(x), level)]


def _draw_curves(chart: Chart, analysis: Analysis, knobs: LabKnobs) -> None:
    x, chosen_fit = chart.x.grid(), analysis.chosen_fit
    if chosen_fit and knobs.band:
        draw_band(chart, x, _interval(chosen_fit, x, knobs.level), chosen_fit, knobs.level)
    if analysis.with_every_row:
        y = analysis.with_every_row.predicted(x)
        chart.line(x, y, ink="ghost", dash="dot", label=f"{analysis.chosen.letter} with every row")
    curves = [(fitted, fitted.predicted(x)) for fitted in analysis.fits.values()]
    for fitted, y in curves:
        ink, letter = fitted.candidate.ink, fitted.candidate.letter
        if fitted is chosen_fit:
            chart.line(x, y, ink=ink, width=3, label=letter)
            continue
        chart.line(x, y, ink=ink, dash="dash", label=letter)
        if knobs.band and len(curves) <= 2:  # With more models, their bands' edges are unreadable.
            edges = np.array(_interval(fitted, x, knobs.level))
            chart.line(x, edges, ink=ink, width=1, opacity=0.7, label=f"{letter}’s band")
    # Curves often run close together, so each letter stands at a different place along its own.
    for place, (fitted, y) in enumerate(curves):
        if len(inside := np.flatnonzero((chart.y.low < y) & (y < chart.y.high))):
            at, candidate = inside[int(len(inside) * (0.96 - 0.07 * place))], fitted.candidate
            chart.text(x[at], y[at], candidate.letter, anchor="middle", offset=(0, 0.8), ink=candidate.ink)


def _draw_predictions(chart: Chart, fitted: FittedModel, points: Points, at: Floats, knobs: LabKnobs) -> None:
    """With several predictors, the band is a vertical segment at each of some predictions."""
    ink = fitted.candidate.ink
    if knobs.band:
        some = slice(None, None, 1 + len(points) // 400)
        lower, upper = (end[some] for end in _interval(fitted, points.x, knobs.level))
        label = _band_name(fitted, knobs.level)
        chart.segments(at[some], lower, at[some], upper, ink=ink, opacity=0.2, label=label)
    ends = (chart.x.low, chart.x.high)
    chart.line(ends, ends, ink=ink, label="Perfect prediction")


def draw_data(picture: Picture, analysis: Analysis, knobs: LabKnobs, rows: Indices) -> Chart:
    all_points, points, chosen_fit = analysis.all_points, analysis.points[rows], analysis.chosen_fit
    terms, single = analysis.chosen.terms if chosen_fit else Terms(), points.x.ndim == 1
    if chosen_fit and not single:
        title, x = "Observed against predicted", chosen_fit.predicted(all_points.x)
        x_axis = axis_around(f"predicted by {analysis.chosen.letter}", x, terms.log_y)
    else:
        title, x = ("The data and the fits", all_points.x) if single else ("The data", all_points.x[:, 0])
        x_axis = axis_around(points.x_names[0], x, terms.log_x)
    chart = picture.chart("data", title, x_axis, axis_around(points.y_name, all_points.y, terms.log_y))
    at = x[analysis.is_used][rows]
    if chosen_fit and not single:
        _draw_predictions(chart, chosen_fit, points, at, knobs)
    draw_points(chart, points, at)
    if single:
        _draw_curves(chart, analysis, knobs)
    if len(analysis.excluded):
        x, y, ids = x[~analysis.is_used], analysis.excluded.y, analysis.excluded.ids
        chart.points(x, y, ids=ids, symbol="ring", size=4, ink="outlier", label="Excluded")
    chart.editing = "pick"
    chart.coefficients = chosen_fit.coefficients if chosen_fit else None
    return chart
