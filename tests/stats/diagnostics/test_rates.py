"""How often each check reaches each state, on seeded data from a known truth."""

import numpy as np
import pytest

from tests.stats.diagnostics import truths
from tests.stats.diagnostics.truths import cluster, line, samples
from whysquared.stats import Gaussian, Huber, Laplace, Quantile, StudentT, check_assumptions, fit

NAMES = ["curve", "spread", "tails", "symmetry", "independence", "influence"]


def rates(fits, state="broken"):
    """The share of fits in which each check has this state, and in which any has."""
    found = np.array([[check.state == state for check in check_assumptions(each)] for each in fits])
    return dict(zip(NAMES, found.mean(axis=0), strict=True), any=found.any(axis=1).mean())


def fitted(make, count=60, **model):
    return [fit(x, y, **model) for x, y in samples(make, count)]


@pytest.mark.parametrize(
    ("n", "design", "degree"),
    [(10, "uniform", 1), (10, "sorted", 3), (30, "lognormal", 1), (30, "tied", 2), (60, "three", 1)],
)
def test_clean_data_seldom_show_a_broken_check(n, design, degree):
    assert rates(fitted(line(n, design=design), 250, degree=degree))["any"] <= 0.1


@pytest.mark.parametrize("noise", [Laplace(), Huber(), StudentT(), Quantile(tau=0.9)], ids=lambda n: n.family)
def test_each_family_is_seldom_broken_on_its_own_noise(noise):
    assert rates(fitted(line(25, lambda rng, x: noise.sample(rng, len(x))), 200, noise=noise))["any"] <= 0.1


def test_weighted_and_grouped_fits_are_seldom_broken_on_their_own_data():
    def make(rng):
        x, errors, groups = rng.uniform(0, 10, 40), rng.lognormal(size=40), rng.integers(3, size=40)
        y = x + 5 * groups + errors * rng.normal(size=40)
        return fit(x, y, weights=errors**-2, groups=groups.astype(str), noise=Gaussian(1))

    assert rates(samples(make, 200))["any"] <= 0.1


@pytest.mark.parametrize("design", ["uniform", "three"])
def test_500_clean_rows_are_fine(design):
    assert min(rates(fitted(line(500, design=design)), "fine").values()) >= 0.75


@pytest.mark.parametrize(
    ("name", "noise"),
    [("spread", truths.fan), ("tails", truths.heavy), ("symmetry", truths.skewed), ("curve", truths.bend)],
)
def test_a_fault_in_20_rows_is_not_called_fine(name, noise):
    assert rates(fitted(line(20, noise), 100), "fine")[name] < 0.1


@pytest.mark.parametrize(
    ("noise", "faults"),
    [
        (truths.bend, {"curve"}),
        (truths.fan, {"spread"}),
        (truths.heavy, {"tails"}),
        (truths.skewed, {"symmetry", "tails"}),
        (truths.correlated, {"independence"}),
    ],
)
def test_a_fault_breaks_its_own_check_and_seldom_another(noise, faults):
    found = rates(fitted(line(200, noise, "sorted")))
    assert min(found[name] for name in faults) >= 0.9
    assert max(found[name] for name in NAMES if name not in faults) <= 0.15


@pytest.mark.parametrize(
    ("name", "make", "model"),
    [
        ("curve", line(60, truths.bend), {"degree": 2}),
        ("spread", line(60, truths.fan), {"log_scale_degree": 1}),
        ("tails", line(200, truths.heavy), {"noise": StudentT()}),
        ("tails", line(20, truths.outlier), {"noise": StudentT()}),
        ("influence", line(20, truths.outlier), {"noise": StudentT()}),
    ],
)
def test_mending_a_fault_turns_its_check(name, make, model):
    assert rates(fitted(make))[name] >= 0.9
    assert rates(fitted(make, **model))[name] <= 0.05


def test_a_few_rows_do_not_show_that_a_robust_model_has_the_right_tails():
    cauchy = line(12, lambda rng, x: rng.standard_cauchy(len(x)))
    assert rates(fitted(cauchy, noise=Laplace()), "fine")["tails"] <= 0.05


def test_weights_mend_the_spread():
    fits = [fit(x, y, weights=100 ** (-x / 10)) for x, y in samples(line(60, truths.fan), 60)]
    assert rates(fits)["spread"] <= 0.05


@pytest.mark.parametrize(("n", "predictors"), [(12, 1), (20, 1), (100, 1), (30, 3)])
def test_a_leverage_cluster_is_found_and_named(n, predictors):
    checks = [check_assumptions(each)[-1] for each in fitted(cluster(n, predictors))]
    assert (
        np.mean([each.state == "broken" and {n - 3, n - 2, n - 1} <= {*each.rows} for each in checks]) >= 0.8
    )


def test_a_leverage_cluster_is_seldom_called_a_bend():
    assert rates(fitted(cluster(20)))["curve"] <= 0.15


def test_absolute_error_does_not_mend_a_leverage_cluster():
    assert rates(fitted(cluster(20), noise=Laplace()))["influence"] >= 0.8


@pytest.mark.parametrize("design", ["uniform", "tied", "three"])
@pytest.mark.parametrize(
    "keys",
    [
        lambda _, y: [y],
        lambda _, y: [-y],
        lambda _, y: [y.round(1)],
        lambda x, y: [y, x.reshape(100, -1)[:, 0]],
    ],
    ids=["y", "descending", "rounded", "x-then-y"],
)
def test_sorting_does_not_make_independent_noise_look_dependent(design, keys):
    data = [(x, y, np.lexsort(keys(x, y))) for x, y in samples(line(100, design=design), 25)]
    assert rates([fit(x[order], y[order]) for x, y, order in data])["independence"] < 0.1


@pytest.mark.parametrize("design", ["uniform", "sorted", "tied", "three"])
def test_correlated_noise_is_found_in_any_design(design):
    assert rates(fitted(line(60, truths.correlated, design), 40))["independence"] >= 0.85
