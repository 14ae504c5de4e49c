"""Checking and comparing Bernoulli and Poisson models."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
import scipy.stats
import statsmodels.api as sm

from whysquared import stats
from whysquared.errors import InputError
from whysquared.stats import Bernoulli, Poisson
from whysquared.stats.diagnostics.outcome import suited_family

BERNOULLI, POISSON = Bernoulli(), Poisson()


def drawn(noise, curve):
    return lambda rng, x: noise.sample(rng, noise.link.inverse(curve(x)))


def overdispersed(rng, x):
    return rng.poisson(np.exp(1.5 + 0.5 * x) * rng.gamma(2, 0.5, len(x)))


def fits(noise, make, n, repeats=40):
    rng = np.random.default_rng(11)
    for _ in range(repeats):
        x = rng.uniform(-2, 2, n)
        yield stats.fit(x, make(rng, x), noise=noise)


def checks(fit):
    return {check.name: check for check in stats.check_assumptions(fit)}


@pytest.mark.parametrize(("noise", "intercept"), [(BERNOULLI, 0), (POISSON, -2), (POISSON, 1), (POISSON, 20)])
def test_a_right_model_is_seldom_called_broken(noise, intercept):
    made = fits(noise, drawn(noise, lambda x: intercept + x), 80, 60)
    assert sum(any(each.state == "broken" for each in checks(fit).values()) for fit in made) <= 5


@pytest.mark.parametrize(
    ("noise", "make", "name", "words"),
    [
        (BERNOULLI, drawn(BERNOULLI, lambda x: 1 + x - x * x), "curve", "fitted probabilities"),
        (POISSON, drawn(POISSON, lambda x: 2 + x - 0.3 * x * x), "curve", "fitted mean counts"),
        (POISSON, overdispersed, "spread", "overdispersion"),
        (POISSON, lambda rng, x: rng.binomial(10, np.exp(0.1 * x - 0.4)), "spread", "underdispersion"),
        (POISSON, lambda rng, x: rng.poisson(5, len(x)) * (rng.random(len(x)) > 0.2), "tails", "zeros"),
        (
            BERNOULLI,
            lambda rng, x: np.repeat(rng.random(len(x) // 3) < 0.5, 3),
            "independence",
            "order of the rows",
        ),
    ],
)
def test_each_fault_is_found_and_named(noise, make, name, words):
    found = [checks(fit)[name] for fit in fits(noise, make, 180, 20)]
    assert sum(each.state == "broken" and words in each.finding for each in found) >= 18


def test_overdispersion_does_not_make_a_bend_or_a_winner():
    bends = winners = 0
    for line in fits(POISSON, lambda rng, x: overdispersed(rng, x + 4), 100):
        bends += checks(line)["curve"].state == "broken"
        verdict = stats.compare([line, stats.fit(line.x, line.y, noise=POISSON, degree=2)])
        winners += verdict.best == 1
        assert [notice.code for notice in line.notices] == ["overdispersion"]
    assert bends <= 3
    assert winners <= 5


def test_checks_that_do_not_apply_say_so_even_with_few_rows():
    found = checks(stats.fit([1, 2, 3, 4], [0, 1, 0, 1], noise=BERNOULLI))
    assert [name for name, each in found.items() if not each.applies] == ["spread", "tails", "symmetry"]
    assert "more rows are needed, at least 7" in found["curve"].finding


def test_rounding_in_an_exact_fit_is_not_read_as_a_pattern():
    fit = stats.fit(range(12), [3] * 12, noise=POISSON)
    assert (fit.equation(digits=4), fit.dispersion) == ("log(mean of y) = 1.099 + 0 x", 0)
    assert "every residual is 0" in checks(fit)["independence"].finding
    assert "by 0 on average" in checks(fit)["curve"].finding


def test_rows_sorted_by_y_are_not_called_dependent():
    fit = next(fits(BERNOULLI, drawn(BERNOULLI, lambda x: x), 200))
    assert checks(fit.refit(fit.y.argsort()))["independence"].state != "broken"


def test_the_only_row_that_prevents_separation_is_named():
    y = [None, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1]
    found = checks(stats.fit(range(11), y, noise=BERNOULLI))["influence"]
    assert (found.state, found.rows) == ("unclear", [3])
    assert "Without row 4 there would be no best fit" in found.finding


@pytest.mark.parametrize(
    ("noise", "n", "intercept", "slope"),
    [(BERNOULLI, 15, 0, 1), (BERNOULLI, 15, 0, 3), (POISSON, 15, -2, 1), (POISSON, 40, 1, 0.3)],
)
def test_clean_samples_seldom_have_an_influential_outlier(noise, n, intercept, slope):
    rng, states = np.random.default_rng(5), []
    for _ in range(200):
        x = rng.lognormal(0, 0.8, n) - 1
        with suppress(InputError):
            fit = stats.fit(x, noise.sample(rng, noise.link.inverse(intercept + slope * x)), noise=noise)
            states.append(checks(fit)["influence"].state)
    assert states.count("broken") <= 0.02 * len(states)


@pytest.mark.parametrize(
    ("noise", "slope", "wrong"), [(BERNOULLI, 3, 0), (POISSON, 0.5, 0), (POISSON, 0.5, 90)]
)
def test_a_wrong_y_at_an_extreme_x_is_found(noise, slope, wrong):
    made = fits(noise, drawn(noise, lambda x: 1 + slope * x), 60, 20)
    found = [checks(stats.fit([*fit.x, 4], [*fit.y, wrong], noise=noise))["influence"] for fit in made]
    assert sum((each.state, each.rows) == ("broken", [60]) for each in found) >= 18


def test_a_row_that_sets_the_slope_by_itself_is_named():
    x, y = [1] * 11 + [2], [3, 5, 4, 2, 6, 4, 3, 5, 4, 7, 2, 9]
    found = checks(stats.fit(x, y, noise=POISSON))["influence"]
    assert (found.state, found.rows) == ("broken", [11])
    alone = checks(stats.fit(range(12), y, noise=POISSON, groups=x))["influence"]
    assert alone.rows != [11]


def test_ratings_that_cannot_be_0_are_not_explained_by_a_poisson_model():
    survey = sm.datasets.anes96.load_pandas().data
    found = checks(stats.fit(survey.age, survey.selfLR, noise=POISSON))["tails"]
    assert found.state == "broken"
    assert found.finding.startswith("No count is 0, and the model expects about 13. So few zeros")


def test_the_pull_of_a_prior_is_not_called_dependence():
    x = np.linspace(-2, 2, 100)
    separated = checks(stats.fit(x, x > 0, noise=BERNOULLI, prior_sd=1))["independence"]
    assert (separated.state, separated.summary) == ("unclear", "the model has no best fit without its prior")
    y = np.random.default_rng(0).poisson(np.exp(1 + x))
    shrunk = checks(stats.fit(x, y, noise=POISSON, prior_sd=0.01))["independence"]
    assert shrunk.state != "broken"
    assert shrunk.finding.startswith("Without the prior, the correlation")


@pytest.mark.parametrize("noise", [stats.Gaussian(), POISSON])
def test_findings_call_a_column_by_its_name(noise):
    dose = pd.Series([1] * 11 + [2], name="dose")
    found = checks(stats.fit(dose, [3, 5, 4, 2, 6, 4, 3, 5, 4, 7, 2, 9], noise=noise))
    assert "dose" in found["curve"].finding
    assert not [each for each in found.values() if re.search(r"\bx\b", each.finding)]


@pytest.mark.parametrize(("noise", "advice"), [(BERNOULLI, "use a Bernoulli"), (POISSON, "try a Poisson")])
def test_a_comparison_of_densities_says_when_y_needs_probabilities(noise, advice):
    data = next(fits(noise, drawn(noise, lambda x: x), 200))
    densities = [stats.fit(data.x, data.y), stats.fit(data.x, data.y, log_scale_degree=1)]
    warned, plain = stats.compare(densities), stats.compare(densities, check_y=False)
    assert advice in warned.headline
    assert "favour" not in warned.headline
    assert warned.reason.endswith(f"can mislead. {plain.headline} {plain.reason}")
    assert (warned.best, warned.strength, warned.models) == (plain.best, plain.strength, plain.models)
    heights = [fit.refit(y=np.round(170 + 9 * np.sin(np.arange(200)))) for fit in densities]
    assert stats.compare(heights) == stats.compare(heights, check_y=False)


def test_cooks_distance_and_quantile_residuals_match_their_definitions():
    fit = next(fits(BERNOULLI, drawn(BERNOULLI, lambda x: x), 60))
    expected = sm.GLM(fit.y, sm.add_constant(fit.x), sm.families.Binomial()).fit(tol=1e-13).get_influence()
    assert fit.cooks_distance == pytest.approx(expected.cooks_distance[0], rel=1e-4)
    counts = POISSON.sample(rng := np.random.default_rng(0), np.full(2000, 0.7))
    residuals = stats.fit(rng.random(2000), counts, noise=POISSON).quantile_residuals
    assert scipy.stats.kstest(residuals, "norm").pvalue > 0.01


def test_a_density_is_never_ranked_against_a_probability():
    line = next(fits(POISSON, drawn(POISSON, lambda x: -2 + x - x * x), 600))
    bent, gaussian = stats.fit(line.x, line.y, noise=POISSON, degree=2), stats.fit(line.x, line.y, degree=2)
    alone, together = stats.compare([gaussian, line]), stats.compare([gaussian, line, bent])
    assert (alone.best, alone.strength) == (None, "none")
    assert (together.best, together.headline) == (
        2,
        "The data strongly favour Model 3. Model 1 is not ranked.",
    )
    assert all("A density is not a probability" in each.reason for each in (alone, together))
    with pytest.raises(InputError, match="never to log y"):
        stats.compare([line], log_y=[True])


def test_the_held_out_score_is_that_of_statsmodels_on_the_same_folds():
    fit = next(fits(POISSON, drawn(POISSON, lambda x: 1 + x), 50))
    folds, design, total = np.random.default_rng(0).permutation(50) % 5, sm.add_constant(fit.x), 0
    for out in (folds == fold for fold in range(5)):
        mean = sm.Poisson(fit.y[~out], design[~out]).fit(disp=0).predict(design[out])
        total -= scipy.stats.poisson.logpmf(fit.y[out], mean).sum()
    assert stats.compare([fit]).models[0].held_out_nll == pytest.approx(total / 50)
    scored = stats.cross_validate(lambda x, y: stats.fit(x, y, noise=POISSON), fit.x, fit.y)
    assert scored.nll == pytest.approx(total)


def test_a_rating_scale_from_0_is_not_taken_for_a_count():
    survey = sm.datasets.anes96.load_pandas().data
    assert suited_family(survey.age.to_numpy(), survey.PID.to_numpy()) is None
    for intercept in (-1, 0):
        made = fits(POISSON, drawn(POISSON, lambda x, at=intercept: at + x / 4), 100)
        assert {suited_family(fit.x, fit.y) for fit in made} == {"poisson"}


def test_a_zero_that_holds_down_a_steep_curve_is_not_called_harmless():
    x, y = [0.36, 144, 0, 0.04, 29, 0.64, 0.01, 0.03, 0.16], [5, 0, 0, 7, 65, 40, 0, 33749, 0]
    found = checks(stats.fit(x, y, noise=POISSON, degree=2, prior_sd=1))["influence"]
    assert (found.state, found.rows) == ("unclear", [1])
