import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from tests.stats.diagnostics import truths
from tests.stats.diagnostics.truths import built_in, line, samples
from whysquared.errors import InputError
from whysquared.stats import FAMILIES, Gaussian, Laplace, StudentT, check_assumptions, fit
from whysquared.stats.diagnostics.assumptions import independence, outliers
from whysquared.stats.diagnostics.assumptions.residuals import Residuals, orthonormal
from whysquared.stats.diagnostics.wording import compared


def checks(x, y, **model):
    return {check.name: check for check in check_assumptions(fit(x, y, **model))}


def broken(x, y, **model):
    return {name for name, check in checks(x, y, **model).items() if check.state == "broken"}


def one(make):
    return samples(make, 1)[0]


def numbers(check):
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", check.finding)]


def test_anscombe_s_quartet():
    found = [broken(*built_in(f"anscombe-{number}")) for number in "1234"]
    assert found == [set(), {"curve"}, {"tails", "influence"}, {"influence"}]


def test_with_a_prior_and_no_outliers_the_tails_are_measured_on_the_fit_s_own_residuals():
    x, y = samples(line(10, truths.heavy), 9)[-1]
    *others, largest = np.sort(np.abs(fit(x, y, prior_sd=0.1).residuals))
    check = checks(x, y, prior_sd=0.1)["tails"]
    assert check.finding.startswith(f"The largest residual is {largest / np.mean(others):.1f} times")
    assert check.rows == []


def test_the_influence_check_gives_the_slope_without_the_rows_it_names():
    x, y = one(truths.cluster(20))
    check = checks(x, y)["influence"]
    slopes = [np.polyfit(x[rows, 0], y[rows], 1)[0] for rows in (slice(17), slice(20))]
    assert check.finding.startswith("Rows 18, 19 and 20 lie far")
    assert f"the slope would be {slopes[0]:.3g} instead of {slopes[1]:.3g}" in check.finding
    assert "Gaussian" not in check.finding


def test_rows_count_among_those_given_and_take_the_callers_names():
    x, y = (np.append(np.nan, values) for values in built_in("anscombe-3"))
    check = check_assumptions(fit(x, y), name_row=lambda row: f"town {row}")[-1]
    assert (check.rows, check.finding[:11]) == ([3], "Town 3 lies")


def test_summaries_say_what_the_residuals_do():
    x, y = one(line(200, truths.fan))
    assert checks(x, y)["spread"].summary == "the residuals fan out as x grows"
    assert checks(-x, y)["spread"].summary == "the residuals get narrower as x grows"
    x, y = one(line(200, truths.bend))
    assert checks(x, y)["curve"].summary == "the residuals curve upwards at both ends of x"
    assert checks(x, -y)["curve"].summary == "the residuals curve downwards at both ends of x"
    x, y = one(line(200, truths.skewed))
    assert "longer tail above" in checks(x, y)["symmetry"].summary
    assert "longer tail below" in checks(x, -y)["symmetry"].summary


def test_predictors_take_the_callers_names():
    engel = fit(*built_in("engel"))
    assert "fan out as income grows" in check_assumptions(engel, x_names=["income"])[1].summary
    with pytest.raises(InputError, match="x_names"):
        check_assumptions(engel, x_names=["a", "b"])


def test_a_slight_departure_in_many_rows_is_fine():
    x, y = one(line(50_000, lambda rng, x: rng.normal(size=len(x)) * (1 + x / 100) + 0.01 * x**2))
    assert {check.state for check in checks(x, y).values()} == {"fine"}


@pytest.mark.parametrize(("n", "factor"), [(30, 1.6), (30, 0.6), (5, 4)])
def test_error_bars_of_the_wrong_size_get_the_chi_square_test(n, factor):
    x, y = one(line(n, lambda rng, x: factor * rng.normal(size=len(x))))
    ssr = sm.OLS(y, sm.add_constant(x)).fit().ssr
    check = checks(x, y, weights=np.ones(n), noise=Gaussian(1))["spread"]
    _, chi_square, freedom, p = numbers(check)
    expected = 2 * min(stats.chi2.cdf(ssr, n - 2), stats.chi2.sf(ssr, n - 2))
    assert (check.state, chi_square, freedom) == ("broken", pytest.approx(ssr, rel=0.005), n - 2)
    ratio = (ssr / freedom) ** 0.5
    assert (f"{ratio:.1f} times" if factor > 1 else f"{1 - ratio:.0%} smaller") in check.finding
    assert p == pytest.approx(max(expected, 0.001), rel=0.05)
    assert f"{'larger' if factor > 1 else 'smaller'} than the error bars" in check.summary


def test_groups_with_their_own_slopes_or_spreads_are_found():
    rng, groups = np.random.default_rng(0), np.arange(120) % 2
    x, noise, labels = rng.uniform(0, 10, 120), rng.normal(size=120), np.array(["a", "b"])[groups]
    found = checks(x, x * (1 + groups) + noise, groups=labels)
    assert found["curve"].finding.startswith("Adding a separate slope")
    assert found["tails"].finding.startswith("After allowing for a separate slope for each group, ")
    spread = checks(x, x + noise * (1 + 3 * groups), groups=labels)["spread"]
    assert spread.summary == "the residuals are wider in the group b than in the group a"


def test_every_size_is_the_one_that_a_reader_would_compute():
    x, y = one(line(90, lambda rng, x: rng.standard_t(6, len(x)), "sorted"))
    ols, found = sm.OLS(y, np.vander(x, 2)).fit(), checks(x, y)
    sizes, centred = np.abs(ols.resid), ols.resid - np.median(ols.resid)
    thirds, ordered = sizes.reshape(3, -1).mean(axis=1), np.sort(sizes)
    sides = centred.clip(0).sum(), -centred.clip(None, 0).sum()
    assert compared(thirds.max() / thirds.min()) in found["spread"].finding
    assert numbers(found["tails"])[:2] == [9, round(ordered[81:].mean() / ordered[:81].mean(), 1)]
    assert compared(max(sides) / min(sides), "further", "closer", "far")[:9] in found["symmetry"].finding
    assert numbers(found["independence"])[0] == round(abs(sm.tsa.acf(ols.resid)[1]), 2)
    kept = np.delete(np.arange(90), found["influence"].rows)
    refit = sm.OLS(y[kept], np.vander(x[kept], 2)).fit()
    expected = np.abs(refit.predict(np.vander(x, 2)) - ols.fittedvalues).mean(), np.abs(refit.resid).mean()
    assert numbers(found["influence"])[-2:] == pytest.approx(expected, rel=0.05)


@pytest.mark.parametrize(("wild", "opening"), [(0, "Adding"), (100, "Without row 1, adding")])
def test_the_fall_in_sse_is_statsmodels_on_the_rows_that_the_sentence_gives(wild, opening):
    x, y = one(line(60, truths.bend))
    y[0] += wild
    rows = slice(int(wild > 0), None)
    straight, bent = (sm.OLS(y[rows], np.vander(x[rows], k)).fit().ssr for k in (2, 3))
    expected = f"{opening} x² would lower the SSE by {1 - bent / straight:.0%}."
    assert checks(x, y)["curve"].finding.startswith(expected)


def test_growth_curves_are_not_taken_for_rows_sorted_by_y():
    rng, time = np.random.default_rng(0), np.tile(np.arange(12.0), 20)
    y = time * np.repeat(rng.normal(8, 2, 20), 12) + rng.normal(size=240)
    assert "independence" in broken(time, y)


def test_a_row_alone_in_its_group_is_not_influential():
    assert not broken(*one(line(40)), groups=["a"] * 39 + ["b"])


def test_a_missing_intercept_or_a_tight_prior_breaks_the_curve():
    x, y = one(line(100))
    assert "an intercept" in checks(x, y, intercept=False)["curve"].summary
    assert "the prior holds" in checks(x, y, prior_sd=0.01)["curve"].summary
    assert not broken(x, y, prior_sd=10)


def test_a_huge_bend_breaks_no_other_check():
    assert broken(*one(line(500, lambda rng, x: np.exp(x) + 0.01 * rng.normal(size=len(x))))) == {"curve"}


@pytest.mark.parametrize(
    ("y", "model", "cause"),
    [
        ([1, 3, 2, 5], {}, "more rows"),
        (range(20), {}, "every point"),
        (range(20), {"noise": Gaussian(1)}, "every residual is 0"),
        ([*range(19), 99], {"noise": StudentT()}, "some points"),
    ],
)
def test_what_cannot_be_checked_says_why(y, model, cause):
    found = checks(range(len(y)), y, **model)
    assert all(found[name].state == "unclear" and cause in found[name].finding for name in ("curve", "tails"))


def test_one_outlier_among_exact_points_pulls_only_least_squares():
    x = np.arange(12.0)
    y = 0.3 * x + 20 * (x == 5)
    assert (broken(x, y), broken(x, y, noise=Laplace())) == ({"tails", "influence"}, set())


def test_units_do_not_matter():
    x, y = one(line(80, truths.fan))
    assert list(checks(x * 1e30 + 1e33, y * 1e-40).values())[:5] == list(checks(x, y).values())[:5]


def test_no_sentence_contradicts_its_state_on_awkward_data():
    rng, seen = np.random.default_rng(0), set()
    columns = [rng.standard_cauchy, np.arange, lambda n: rng.integers(3, size=n), lambda n: np.arange(n) == 0]
    for _ in range(400):
        n, family = rng.choice([3, 8, 12, 40, 300]), rng.choice(list(FAMILIES))
        x, y = (columns[index](n) * 1.0 for index in rng.integers(4, size=2))
        try:
            found = checks(x, y, noise=FAMILIES[family](rng.choice([None, 1])), degree=rng.integers(3))
        except InputError:
            continue
        for check in found.values():
            seen.add(check.state)
            assert not re.search(r"undefined|nan\b|∞", check.finding + check.summary)
            assert len(re.findall(r"\.( |$)", check.finding)) <= 4
            assert "could be chance" not in check.finding or check.state == "unclear"
            assert "The data rule out" not in check.finding or check.state == "fine"
            if p := re.search(r"unlikely to be chance \(\D+([\d.]+)", check.finding):
                assert (check.state != "fine", float(p[1]) <= 0.01) == (True, True)
            assert check.state != "broken" or re.search(
                r"\. (Try|Look|Check|Correct) [^.]+\.$", check.finding
            )
    assert seen == {"broken", "unclear", "fine"}


def test_one_outlier_gets_statsmodels_bonferroni_test():
    x, y = one(line(30))
    y[7] += 6
    sample = Residuals.of(fit(x, y), ["x"])
    found = outliers.scattered_outliers(sample.basis, sample.z)
    bonferroni = sm.OLS(y, sm.add_constant(x)).fit().outlier_test()[7, 2]
    # Sets of one row get half of the chance of a false alarm.
    assert (found.rows.tolist(), found.p) == ([7], pytest.approx(2 * bonferroni))


def test_the_null_moments_of_the_correlation_match_a_simulation():
    rng = np.random.default_rng(0)
    basis, noise = orthonormal(np.vander(np.linspace(-1, 1, 12), 4).T), rng.normal(size=(100_000, 12))
    residuals = noise - noise @ basis.T @ basis
    simulated = np.vecdot(residuals[:, 1:], residuals[:, :-1]) / np.vecdot(residuals, residuals)
    found = independence._correlation(basis, residuals[0], np.arange(12))
    assert found == pytest.approx([simulated[0], simulated.mean(), simulated.var()], rel=0.02)


def test_a_bend_under_correlated_noise_gets_statsmodels_gls_test(monkeypatch):
    x, y = one(line(40, lambda rng, x: rng.uniform(-1, 1, len(x)) + 0.05 * x**2, "sorted"))
    sample = Residuals.of(fit(x, y), ["x"])
    monkeypatch.setattr(independence, "CORRELATIONS", np.array([0.5]))
    p, _ = independence.despite_correlation(sample, orthonormal(x[None] ** 2, sample.basis), np.arange(40))
    covariance = 0.5 ** np.abs(np.subtract.outer(range(40), range(40)))
    assert p == pytest.approx(sm.GLS(y, np.vander(x, 3), covariance).fit().pvalues[0], rel=1e-4)
