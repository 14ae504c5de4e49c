"""A fit as a Plotly figure, compared with statsmodels and with the fit itself."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
import statsmodels.api as sm

import whysquared
from whysquared import stats

RNG = np.random.default_rng(3)
X = RNG.uniform(1, 10, 40)
Y = 2 + 0.7 * X + RNG.normal(size=40)
GROUPS = np.array(["north", "south"] * 20)


def listed(figure, words):
    return next(trace for trace in figure.data if words in trace.name and trace.showlegend)


def band_of(figure):
    """Its x, and its lower and upper edges."""
    edge = listed(figure, "band")
    other = next(trace for trace in figure.data if trace.name == edge.name)
    return edge.x, np.sort([edge.y, other.y], axis=0)


def caption_of(figure):
    return figure.layout.annotations[-1].text.replace("<br>", " ")


def test_points_curve_band_equation_and_names():
    table = pd.DataFrame({"rain <mm>": X, "yield": Y})
    figure = whysquared.plot(stats.fit(table["rain <mm>"], table["yield"], level=0.9))
    assert isinstance(figure, go.Figure)
    assert (figure.layout.xaxis.title.text, figure.layout.yaxis.title.text) == ("rain &lt;mm&gt;", "yield")
    (points,) = figure.select_traces({"mode": "markers"})
    assert np.array_equal([points.x, points.y], [X, Y])
    oracle, curve = sm.OLS(Y, sm.add_constant(X)).fit(), listed(figure, "Gaussian model")
    assert curve.y == pytest.approx(oracle.predict(sm.add_constant(curve.x)))
    x, edges = band_of(figure)
    assert pytest.approx(oracle.get_prediction(sm.add_constant(x)).conf_int(obs=True, alpha=0.1)) == edges.T
    assert listed(figure, "band").name == "90% prediction band"
    intercept, slope = oracle.params
    assert f"y = {intercept:.4g} + {slope:.4g} x, with σ = {np.sqrt(oracle.ssr / 40):.4g}." in caption_of(
        figure
    )


@pytest.mark.parametrize(
    "model", [{"degree": 3}, {"log_scale_degree": 1}, {"noise": stats.Laplace()}, {"prior_sd": 0.1}]
)
def test_the_curve_and_band_are_those_of_the_fit(model):
    fit = stats.fit(X, Y, **model)
    figure = whysquared.plot(fit)
    curve, (x, edges) = listed(figure, " model"), band_of(figure)
    assert curve.y == pytest.approx(fit.predict(curve.x))
    assert edges == pytest.approx(np.array(fit.interval(x)))


def test_each_group_has_its_points_its_curve_and_its_shift():
    fit = stats.fit(X, Y + 3 * (GROUPS == "south"), groups=GROUPS)
    figure = whysquared.plot(fit)
    assert np.array_equal(listed(figure, "south").x, X[1::2])
    *_, curve = figure.select_traces({"name": "south", "mode": "lines"})
    assert curve.y == pytest.approx(fit.predict(curve.x, "south"))
    assert f"0 for north and {fit.coefficients[-1]:.4g} for south" in caption_of(figure)


def test_weights_are_drawn_as_error_bars():
    errors = X / 5
    figure = whysquared.plot(stats.fit(X, Y, weights=errors**-2, noise=stats.Gaussian(1)))
    ends = listed(figure, "±σ of each row").y
    assert np.array([ends[::3], ends[1::3]]) == pytest.approx(np.array([Y - errors, Y + errors]))


def test_several_predictors_give_observed_against_predicted():
    fit = stats.fit(pd.DataFrame({"rain": X, "sun": RNG.normal(size=40)}), Y)
    figure = whysquared.plot(fit)
    (points,) = figure.select_traces({"mode": "markers"})
    assert points.x == pytest.approx(fit.fitted)
    assert "x₁ is rain and x₂ is sun" in caption_of(figure)


@pytest.mark.parametrize(
    ("noise", "family", "y"),
    [
        (stats.Bernoulli(), sm.families.Binomial(), (Y > 6).astype(float)),
        (stats.Poisson(), sm.families.Poisson(), Y.round().clip(0)),
    ],
)
def test_a_discrete_fit_is_drawn_as_the_mean_of_y(noise, family, y):
    figure = whysquared.plot(stats.fit(X, y, noise=noise))
    curve, oracle = listed(figure, f"{noise.label} model"), sm.GLM(y, sm.add_constant(X), family).fit()
    assert curve.y == pytest.approx(oracle.predict(sm.add_constant(curve.x)), rel=1e-6)
    assert f"{abs(oracle.params[1]):.4g} x" in caption_of(figure)
    assert "σ" not in caption_of(figure)
