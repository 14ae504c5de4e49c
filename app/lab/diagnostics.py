"""The four plots that check the chosen model: residuals, Q-Q, spread and influence."""

import numpy as np

from whysquared.charts.chart import Axis, Chart
from whysquared.charts.parts import draw_points
from whysquared.charts.picture import Picture
from whysquared.lab.analysis import FittedModel, LabKnobs
from whysquared.lab.charts import axis_around, draw_band
from whysquared.lab.checks import point_name
from whysquared.lab.names import logged
from whysquared.stats.arrays import Floats, Indices

_PROBABILITIES = (np.arange(400) + 0.5) / 400


class DiagnosticPlots:
    def __init__(self, picture: Picture, fitted: FittedModel, rows: Indices, knobs: LabKnobs) -> None:
        self.picture, self.fitted, self.rows, self.knobs = picture, fitted, rows, knobs
        points = fitted.points
        self.fit, self.candidate, self.drawn = fitted.fit, fitted.candidate, points[rows]
        self.single, terms = points.x.ndim == 1, self.candidate.terms
        if self.single:
            self.x, name, log = points.x, points.x_names[0], terms.log_x
        else:
            self.x, name, log = self.candidate.back_transformed(self.fit.fitted), "predicted", terms.log_y
        self.x_axis = axis_around(name, self.x, log)

    def draw(self) -> None:
        """Adds the plot that the knobs name, or all four."""
        for plot in (self.residuals, self.qq, self.spread, self.influence):
            if self.knobs.plot in (plot.__name__, "all"):
                plot()

    def _chart(self, name: str, title: str, x: Axis, y: Axis, summary: str) -> Chart:
        chart = self.picture.chart(name, title, x, y)
        chart.summary, chart.editing = summary, "pick"
        return chart

    def _scatter(self, chart: Chart, x: Floats, y: Floats) -> None:
        draw_points(chart, self.drawn, x[self.rows], y[self.rows])

    def residuals(self) -> None:
        residuals, letter = self.fit.residuals, self.candidate.letter
        y = axis_around(f"residual of {logged('y', self.candidate.terms.log_y)}", np.append(residuals, 0))
        summary = "A good curve leaves no pattern around zero."
        chart = self._chart("residuals", f"Residuals of {letter}", self.x_axis, y, summary)
        if self.single and self.knobs.band:
            x = chart.x.grid()
            inputs = self.candidate.inputs(x)
            ends = [end - self.fit.predict(inputs) for end in self.fit.interval(inputs, self.knobs.level)]
            draw_band(chart, x, ends, self.fitted, self.knobs.level)
        chart.hline(0, ink=self.candidate.ink)
        self._scatter(chart, self.x, residuals)

    def qq(self) -> None:
        observed, noise = self.fit.standardised_residuals, self.fit.noise
        # The rows are ranked and not sorted, so that each point keeps its identity in the other charts.
        ranks = np.empty(len(observed))
        ranks[observed.argsort()] = np.arange(len(observed))
        expected = noise.quantile((ranks[self.rows] + 0.5) / len(ranks), 1.0)
        x, y = axis_around(f"{noise.label} quantile", expected), axis_around("residual ÷ σ", observed)
        summary = "Points leave the line where the noise is not of the assumed shape."
        chart = self._chart("qq", f"Q-Q plot of {self.candidate.letter}", x, y, summary)
        ends = (chart.x.low, chart.x.high)
        chart.line(ends, ends, ink=self.candidate.ink, label="If the noise is as assumed")
        draw_points(chart, self.drawn, expected, observed[self.rows])

    def spread(self) -> None:
        sizes = np.abs(self.fit.standardised_residuals)
        expected = float(np.median(np.abs(self.fit.noise.quantile(_PROBABILITIES, 1.0))))
        y = axis_around("|residual| ÷ σ", np.append(sizes, [0, expected]))
        summary = "The running median stays level if the model has the spread right."
        chart = self._chart("spread", f"Spread about {self.candidate.letter}", self.x_axis, y, summary)
        self._scatter(chart, self.x, sizes)
        chart.hline(expected, ink=self.candidate.ink, dash="dash", label="As assumed")
        if len(sizes) >= 10:
            slices = np.array_split(self.x.argsort(), min(12, max(2, round(len(sizes) ** 0.35))))
            x, medians = ([float(np.median(each[rows])) for rows in slices] for each in (self.x, sizes))
            chart.line(x, medians, ink="residual", width=2.5, label="Running median")

    def influence(self) -> None:
        influence = self.fitted.ols.least_squares
        assert influence
        leverage, distances = influence.leverage, influence.cooks_distance
        sizes = self.fitted.ols.residuals / (influence.residual_sd * np.sqrt(1 - leverage))
        sizes = np.nan_to_num(sizes, posinf=0, neginf=0)
        x = axis_around("leverage", np.append(leverage, 0))
        y = axis_around("standardised residual", np.append(sizes, [-2, 2]))
        summary = "A point beyond the dashed curves moves least squares a long way by itself."
        chart = self._chart("influence", "Influence on least squares", x, y, summary)
        at = chart.x.grid()
        limit = np.sqrt(len(self.fitted.coefficients) * (1 - at) / at)
        chart.line(at, np.array([limit, -limit]), ink="outlier", dash="dash", label="Cook’s distance 1")
        self._scatter(chart, leverage, sizes)
        worst = int(np.nan_to_num(distances[self.rows], nan=np.inf).argmax())
        row, name = self.rows[worst], point_name(int(self.drawn.ids[worst]))
        chart.text(leverage[row], sizes[row], name, anchor="end", offset=(-0.7, 0.5), ink="data")
