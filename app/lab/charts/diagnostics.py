"""The four plots that check the chosen model: residuals, Q-Q, spread and influence."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

import numpy as np

from whysquared.charts.chart import Axis, Chart
from whysquared.charts.picture import number
from whysquared.lab.charts.plotter import Plotter, axis_around, curve_grid, fill_band
from whysquared.lab.models import FittedModel
from whysquared.lab.names import logged
from whysquared.stats import AnyFit, Fit, Floats, Noise
from whysquared.stats.formatting import capitalised

_PROBABILITIES = (np.arange(400) + 0.5) / 400

Fitted = TypeVar("Fitted", bound=AnyFit)


class Plots(ABC, Generic[Fitted]):
    """What the plots of every kind of model share. `fit` is that of `fitted`."""

    def __init__(self, plotter: Plotter, fitted: FittedModel, fit: Fitted) -> None:
        self.plotter, self.fitted, self.drawn = plotter, fitted, plotter.drawn
        self.fit: Fitted = fit
        self.candidate = fitted.candidate
        points, terms = fitted.points, fitted.candidate.terms
        self.single = points.x.ndim == 1
        self.x = points.x if self.single else self.candidate.back_transformed(self.fit.fitted)
        predicted = "fitted probability" if fitted.is_binary else "predicted y"
        name, log = (points.x_names[0], terms.log_x) if self.single else (predicted, terms.log_y)
        self.x_axis = axis_around(name, self.x[self.drawn], log)
        self.name = plotter.names.of(fitted.candidate)

    @abstractmethod
    def residuals(self) -> None: ...

    @abstractmethod
    def qq(self) -> None: ...

    @abstractmethod
    def spread(self) -> None: ...

    @abstractmethod
    def influence(self) -> None: ...

    def draw(self) -> None:
        """Adds the plot that the knobs name, or all four."""
        for plot in (self.residuals, self.qq, self.spread, self.influence):
            if self.plotter.knobs.plot in (plot.__name__, "all"):
                plot()

    def _chart(self, name: str, title: str, x: Axis, y: Axis, checks: list[str]) -> Chart:
        """Its text alternative is what the named checks saw."""
        chart = self.plotter.chart(name, title, x, y)
        if not (self.plotter.picture.mid_drag or self.plotter.picture.for_export):
            seen = dict.fromkeys(self.plotter.analysis.checks[check].summary for check in checks)
            chart.summary = " ".join(f"{capitalised(clause)}." for clause in seen if clause)
        return chart

    def _axis(self, title: str, values: Floats, *included: float) -> Axis:
        return axis_around(title, np.append(values[self.drawn], included))

    def _residual_chart(self) -> Chart:
        y = self._axis(f"residual of {logged('y', self.candidate.terms.log_y)}", self.fit.residuals, 0)
        title = f"Residuals of {self.name}"
        return self._chart("residuals", title, self.x_axis, y, ["curve", "spread", "independence"])

    def _qq(self, observed: Floats, noise: Noise, y_title: str, label: str) -> None:
        # The rows are ranked and not sorted, so that each point keeps its identity in the other charts.
        shares = np.empty(len(observed))
        shares[observed.argsort()] = (np.arange(len(observed)) + 0.5) / len(observed)
        rows = slice(None) if self.plotter.knobs.zoom_chart == "qq" else self.drawn
        expected = np.full(len(observed), np.nan)
        expected[rows] = noise.quantile(shares[rows], 1.0)
        x, y = self._axis(f"{noise.label} quantile", expected), self._axis(y_title, observed)
        chart = self._chart("qq", f"Q-Q plot of {self.name}", x, y, ["tails", "symmetry"])
        ends = (chart.x.low, chart.x.high)
        chart.line(ends, ends, ink=self.candidate.ink, label=label)
        self.plotter.scatter(chart, expected, observed)

    def _influence(self, moved: str, leverage: Floats, sizes: Floats, distances: Floats, fit: AnyFit) -> None:
        """`moved` names the `fit` whose standardised residuals and Cook's distances these are."""
        x, y = self._axis("leverage", leverage, 0), self._axis("standardised residual", sizes, -2, 2)
        chart = self._chart("influence", f"Influence on {moved}", x, y, [])
        at = chart.x.grid()
        limit = np.sqrt(len(fit.coefficients) * (1 - at) / at)
        chart.line(at, np.array([limit, -limit]), ink="outlier", dash="dash", label="Cook’s distance of 1")
        self.plotter.scatter(chart, leverage, sizes)
        row = int(np.nan_to_num(distances, nan=np.inf).argmax())
        name, distance = self.plotter.analysis.name_row(row), float(distances[row])
        chart.text(leverage[row], sizes[row], name, anchor="end", offset=(-0.7, 0.5), ink="data")
        if fit.sse:
            size = "a leverage of 1" if np.isnan(distance) else f"a Cook’s distance of {number(distance, 2)}"
            chart.summary = f"The single point that moves {moved} most is {name}, with {size}."


class NoisePlots(Plots[Fit]):
    """For noise that is added to the curve."""

    @property
    def over_scale(self) -> str:
        return f" ÷ {self.fit.noise.scale_symbol}"

    def residuals(self) -> None:
        residuals, candidate = self.fit.residuals, self.candidate
        chart = self._residual_chart()
        # With weights or groups, no one band is right for all the points.
        if candidate.weighting:
            rows = self.plotter.rows_in(chart, self.x, residuals)
            x, middles, scales = self.x[rows], residuals[rows], self.fit.scales[rows]
            label = f"±{self.fit.noise.scale_symbol} of each row"
            chart.segments(
                x, middles - scales, x, middles + scales, ink="data", width=1.2, opacity=0.5, label=label
            )
        elif self.single and self.plotter.knobs.band and not candidate.has_shifts:
            x = curve_grid(chart.x, max(candidate.model.degree, candidate.model.log_scale_degree) <= 1)
            curve = self.fit.predict(candidate.inputs(x))
            edges = [edge - curve for edge in self.plotter.band(self.fitted, x)]
            fill_band(chart, x, edges, candidate.ink, self.plotter.band_name(self.fitted))
        chart.hline(0, ink=candidate.ink)
        self.plotter.scatter(chart, self.x, residuals)

    def qq(self) -> None:
        residuals, title = self.fit.standardised_residuals, f"residual{self.over_scale}"
        self._qq(residuals, self.fit.noise, title, "If the noise is as assumed")

    def spread(self) -> None:
        sizes = np.abs(self.fit.standardised_residuals)
        expected = float(np.median(np.abs(self.fit.noise.quantile(_PROBABILITIES, 1.0))))
        y = self._axis(f"|residual|{self.over_scale}", sizes, 0, expected)
        chart = self._chart("spread", f"Spread around {self.name}", self.x_axis, y, ["spread"])
        self.plotter.scatter(chart, self.x, sizes)
        chart.hline(expected, ink=self.candidate.ink, dash="dash", label="Median as assumed")
        if len(sizes) >= 10:
            slices = np.array_split(self.x.argsort(), min(12, max(2, round(len(sizes) ** 0.35))))
            x, medians = ([float(np.median(each[rows])) for rows in slices] for each in (self.x, sizes))
            chart.line(x, medians, ink="residual", width=2.5, label="Median of nearby points")

    def influence(self) -> None:
        analysis = self.plotter.analysis
        if not (analysis.least_squares and (influence := analysis.least_squares.fit.least_squares)):
            return
        plain, leverage = analysis.least_squares.fit, influence.leverage
        residuals = plain.residuals * np.sqrt(1 if plain.weights is None else plain.weights)
        sizes = np.nan_to_num(residuals / (influence.residual_sd * np.sqrt(1 - leverage)), posinf=0, neginf=0)
        self._influence("least squares", leverage, sizes, influence.cooks_distance, plain)
