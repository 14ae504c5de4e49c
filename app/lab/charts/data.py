"""The lab's main chart: the data under every model's curve, or observed against predicted."""

from dataclasses import dataclass

import numpy as np

from whysquared.charts.chart import Axis, Chart
from whysquared.lab.charts.plotter import Plotter, average_in, axis_around, bins_along, curve_grid, fill_band
from whysquared.lab.models import FittedModel
from whysquared.scene import Terms
from whysquared.stats import Fit, Floats

MAX_GROUP_BANDS = 4
"""With more groups, their bands would hide the points."""
MAX_BAND_SEGMENTS = 400
FEWEST_AVERAGED = 20


@dataclass
class _Curve:
    """A model has one curve, or one for each group, across that group's own range of x."""

    x: Floats
    y: Floats
    group: str | None
    ink: str


def _curves(plotter: Plotter, axis: Axis, fitted: FittedModel) -> list[_Curve]:
    candidate = fitted.candidate
    terms, shown = candidate.terms, plotter.analysis.chosen.terms
    is_straight = candidate.model.degree <= 1 and (terms.log_x, terms.log_y) == (shown.log_x, shown.log_y)
    is_straight &= not candidate.model.noise.is_discrete
    if not candidate.has_shifts:
        x = curve_grid(axis, is_straight)
        return [_Curve(x, fitted.predicted(x), None, candidate.ink)]
    curves = []
    for label, ink in plotter.groups_of(fitted):
        low, high = fitted.x_ranges[label]
        margin = 0.0 if axis.kind == "log" else axis.span / 50
        x = curve_grid(Axis("", axis.clip(low - margin), axis.clip(high + margin), axis.kind), is_straight)
        curves.append(_Curve(x, fitted.predicted(x, label), label, ink))
    return curves


def _edges(plotter: Plotter, fitted: FittedModel, curve: _Curve) -> list[Floats]:
    return [fitted.candidate.back_transformed(edge) for edge in plotter.band(fitted, curve.x, curve.group)]


def _draw_bands(chart: Chart, plotter: Plotter, fitted: FittedModel, curves: list[_Curve]) -> None:
    candidate = fitted.candidate
    if fitted is plotter.analysis.chosen_fit and len(curves) <= MAX_GROUP_BANDS:
        for curve in curves:
            label = plotter.band_name(fitted) if curve is curves[0] else ""
            fill_band(chart, curve.x, _edges(plotter, fitted, curve), curve.ink, label)
    elif len(plotter.analysis.fits) == 2 and not (plotter.analysis.rows.group_labels or fitted.is_binary):
        # With more models or with groups, or around S-curves, the edges of the other bands are unreadable.
        edges, label = np.array(_edges(plotter, fitted, curves[0])), plotter.names.own(candidate, "band")
        chart.line(curves[0].x, edges, ink=candidate.ink, width=1, opacity=0.7, label=label)


def _draw_curves(chart: Chart, plotter: Plotter, models: list[tuple[FittedModel, list[_Curve]]]) -> None:
    analysis = plotter.analysis
    if analysis.with_every_row:
        curves = _curves(plotter, chart.x, analysis.with_every_row)
        x, y = np.array([(curve.x, curve.y) for curve in curves]).swapaxes(0, 1)
        label = f"{plotter.names.label(analysis.chosen)} with every row"
        chart.line(x, y, ink="ghost", dash="dot", label=label)
    for place, (fitted, curves) in enumerate(models):
        ink, letter = fitted.candidate.ink, fitted.candidate.letter
        for curve in curves:
            label = plotter.names.label(fitted.candidate) if curve is curves[0] else ""
            if fitted is analysis.chosen_fit:
                label = "" if curve.group and not plotter.names.in_words else label
                chart.line(curve.x, curve.y, ink=curve.ink, width=3, label=label)
            else:
                chart.line(curve.x, curve.y, ink=ink, dash=plotter.names.dash(fitted.candidate), label=label)
            # Curves often run close together, so each letter stands at a different place along its own.
            inside = np.flatnonzero((chart.y.low < curve.y) & (curve.y < chart.y.high))
            if len(inside) and len(curves) <= MAX_GROUP_BANDS and not plotter.names.in_words:
                at = inside[int(len(inside) * (0.96 - 0.08 * place))]
                own = curve.ink if fitted is analysis.chosen_fit else ink
                chart.text(curve.x[at], curve.y[at], letter, anchor="middle", offset=(0, 0.8), ink=own)


def _draw_predictions(chart: Chart, plotter: Plotter, fitted: FittedModel, at: Floats) -> None:
    """With several predictors, the band is a vertical segment at each of some predictions."""
    candidate = fitted.candidate
    if plotter.knobs.band and not fitted.is_binary:
        rows = plotter.drawn[:: 1 + len(plotter.drawn) // MAX_BAND_SEGMENTS]
        some = fitted.points[rows]
        lower, upper = map(candidate.back_transformed, plotter.band(fitted, some.x, some.groups))
        label = plotter.band_name(fitted)
        chart.segments(at[rows], lower, at[rows], upper, ink=candidate.ink, opacity=0.2, label=label)
    ends = (chart.x.low, chart.x.high)
    chart.line(
        ends, ends, ink=candidate.ink, label="Right on average" if fitted.is_binary else "Perfect prediction"
    )


def _error_bars(plotter: Plotter) -> tuple[Floats, Floats, str] | None:
    """Their lower and upper ends, and their name. Weights are drawn as the scale that each gives its row."""
    points, fitted = plotter.points, plotter.analysis.chosen_fit
    if points.weights is None:
        return None
    if plotter.analysis.rows.variables.weights_are == "error_bars":
        return points.y - points.weights, points.y + points.weights, "Error bars"
    if not (fitted and fitted.candidate.weighting and isinstance(fitted.fit, Fit)):
        return None
    fit, back = fitted.fit, fitted.candidate.back_transformed
    label = f"±{fit.noise.scale_symbol} of each row, from its weight"
    return back(fit.y - fit.scales), back(fit.y + fit.scales), label


def draw_data(plotter: Plotter) -> Chart:
    analysis, points, drawn = plotter.analysis, plotter.points, plotter.drawn
    chosen, excluded = analysis.chosen_fit, analysis.rows.excluded
    single = points.x.ndim == 1
    terms = analysis.chosen.terms if chosen else Terms()
    if chosen and not single:
        title = "Observed against predicted"
        predicted = "probability" if chosen.is_binary else "y"
        name, log = f"{predicted} predicted by {plotter.names.of(analysis.chosen)}", terms.log_y
        x = analysis.chosen.back_transformed(chosen.fit.fitted)
        x_excluded = chosen.predicted(excluded.x, excluded.groups) if len(excluded) else np.empty(0)
    else:
        fits = "fits" if len(analysis.candidates) > 1 else "fit"
        title = f"The data and the {fits}" if single else "The data"
        name, log = points.x_names[0], terms.log_x
        x, x_excluded = (each.x if single else each.x[:, 0] for each in (points, excluded))
    bars = _error_bars(plotter)
    heights = np.concatenate([points.y[drawn], excluded.y])
    if bars and len(heights):
        # A huge bar is allowed to run off the chart, or it would squeeze the points into a line.
        ends, reach = np.append(bars[0][drawn], bars[1][drawn]), np.ptp(heights) or np.inf
        heights = np.append(heights, ends.clip(heights.min() - reach, heights.max() + reach))
    x_axis = axis_around(name, np.concatenate([x[drawn], x_excluded]), log)
    y_title = f"{points.y_name} (1 = {points.y_labels[1]})" if points.y_labels else points.y_name
    chart = plotter.chart("data", title, x_axis, axis_around(y_title, heights, terms.log_y))

    models = [(fitted, _curves(plotter, chart.x, fitted)) for fitted in analysis.fits.values() if single]
    if plotter.knobs.band:
        for fitted, curves in models:
            _draw_bands(chart, plotter, fitted, curves)
    if chosen and not single:
        _draw_predictions(chart, plotter, chosen, x)
    if bars:
        lower, upper, label = bars
        rows = plotter.rows_in(chart, x, points.y)
        # A log axis has no place for an end below 0.
        lower, upper = (chart.drawable(end[rows]) for end in (lower, upper))
        chart.segments(x[rows], lower, x[rows], upper, ink="data", width=1.2, opacity=0.5, label=label)
    plotter.scatter(chart, x, points.y)
    if (
        chosen
        and chosen.is_binary
        and len(points) >= FEWEST_AVERAGED
        and not (single and chosen.candidate.has_shifts)
    ):
        bins = bins_along(x)
        shares = average_in(bins, x), average_in(bins, points.y)
        chart.points(*shares, symbol="diamond", size=5, ink="residual", label="Share of 1s nearby")
    if single:
        _draw_curves(chart, plotter, models)
    if len(excluded):
        chart.points(
            x_excluded, excluded.y, ids=excluded.ids, symbol="ring", size=4, ink="outlier", label="Excluded"
        )
    chart.coefficients = chosen.coefficients if chosen else None
    return chart
