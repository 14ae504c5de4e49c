"""The four plots that check a Bernoulli or Poisson model."""

import numpy as np

from whysquared.charts.chart import Axis, Chart
from whysquared.lab.charts.diagnostics import Plots
from whysquared.lab.charts.plotter import average_in, bins_along, curve_grid, fill_band
from whysquared.stats import DiscreteFit, Floats, Gaussian


class DiscretePlots(Plots[DiscreteFit]):
    def influence(self) -> None:
        fit = self.fit
        variances = (1 - fit.leverage) * fit.overdispersion
        sizes = np.where(fit.leverage < 1 - 1e-9, fit.standardised_residuals / np.sqrt(variances), 0)
        self._influence(self.name, fit.leverage, sizes, fit.cooks_distance, fit)


class PoissonPlots(DiscretePlots):
    def residuals(self) -> None:
        residuals, candidate = self.fit.residuals, self.candidate
        chart = self._residual_chart()
        if self.single and self.plotter.knobs.band and not candidate.has_shifts:
            x = curve_grid(chart.x, False)
            edges = [edge - self.fitted.predicted(x) for edge in self.plotter.band(self.fitted, x)]
            fill_band(chart, x, edges, candidate.ink, self.plotter.band_name(self.fitted))
        chart.hline(0, ink=candidate.ink)
        self.plotter.scatter(chart, self.x, residuals)

    def qq(self) -> None:
        residuals = self.fit.quantile_residuals
        self._qq(residuals, Gaussian(), "quantile residual", "If the counts are Poisson")

    def spread(self) -> None:
        sizes = np.abs(self.fit.standardised_residuals)
        y = self._axis("|residual| ÷ √mean", sizes, 0, 1)
        chart = self._chart("spread", f"Spread around {self.name}", self.x_axis, y, ["spread"])
        self.plotter.scatter(chart, self.x, sizes)
        chart.hline(1, ink=self.candidate.ink, dash="dash", label="As assumed")
        if len(bins := bins_along(self.x)) > 1:
            x, squares = average_in(bins, self.x), average_in(bins, sizes**2)
            chart.line(x, np.sqrt(squares), ink="residual", width=2.5, label="Root mean square nearby")


class BernoulliPlots(DiscretePlots):
    """Single residuals of 0s and 1s say little. In place of Q-Q and spread come calibration and each loss."""

    def _averages(self, chart: Chart, along: Floats, values: Floats, centres: Floats) -> None:
        """The average of `values` in each bin, over the range in which the model expects it."""
        bins, fit = bins_along(along), self.fit
        x, middles = average_in(bins, along), average_in(bins, centres)
        counts = np.array([len(rows) for rows in bins])
        reach = 2 * np.sqrt(average_in(bins, fit.noise.variance(fit.fitted)) / counts)
        ink, label = self.candidate.ink, "±2 standard errors"
        chart.segments(x, middles - reach, x, middles + reach, ink=ink, width=5, opacity=0.3, label=label)
        chart.points(
            x, average_in(bins, values), symbol="diamond", size=5, ink="residual", label="Average nearby"
        )

    def residuals(self) -> None:
        chart = self._residual_chart()
        chart.hline(0, ink=self.candidate.ink)
        self.plotter.scatter(chart, self.x, self.fit.residuals)
        self._averages(chart, self.x, self.fit.residuals, np.zeros(self.fit.n))

    def qq(self) -> None:
        fit = self.fit
        x, y = Axis("fitted probability", -0.06, 1.06), Axis("y", -0.06, 1.06)
        chart = self._chart("qq", f"Calibration of {self.name}", x, y, ["curve"])
        chart.line((0, 1), (0, 1), ink=self.candidate.ink)
        self.plotter.scatter(chart, fit.fitted, fit.y)
        self._averages(chart, fit.fitted, fit.y, fit.fitted)

    def spread(self) -> None:
        losses, even = self.fit.point_nll, float(np.log(2))
        y = self._axis("loss (nats)", losses, 0, even)
        chart = self._chart("spread", f"Losses of {self.name}", self.x_axis, y, [])
        chart.hline(even, ink=self.candidate.ink, dash="dash", label="Loss at probability ½")
        self.plotter.scatter(chart, self.x, losses)
        worst = self.plotter.analysis.name_row(int(losses.argmax()))
        chart.summary = f"The largest loss is {losses.max():.2f} nats, in {worst}."
