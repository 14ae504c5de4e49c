import math

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from tests.stats.diagnostics import truths
from tests.stats.diagnostics.truths import built_in, line, samples
from whysquared.errors import InputError
from whysquared.stats import Gaussian, Huber, Laplace, Quantile, StudentT, compare, fit, fit_folds, score_fit

X, Y = samples(line(40), 1)[0]


def compared(x, y, *models, **options):
    return compare([fit(x, y, **model) for model in models], names="ABCD"[: len(models)], **options)


@pytest.mark.parametrize("noise", [StudentT(), Laplace(), Huber()], ids=lambda noise: noise.family)
@pytest.mark.parametrize(("n", "design"), [(10, "uniform"), (30, "three"), (500, "sorted")])
def test_one_outlier_is_strong_evidence_for_a_robust_model_and_is_named(noise, n, design):
    found = [compared(x, y, {}, {"noise": noise}) for x, y in samples(line(n, truths.outlier, design), 25)]
    right = [(each.best, each.strength, each.rows) == (1, "strong", [2]) for each in found]
    assert np.mean(right) >= 0.85


@pytest.mark.parametrize("held_out", [True, False])
def test_anscombe_3_is_decided_by_row_3(held_out):
    found = compared(*built_in("anscombe-3"), {}, {"noise": StudentT()}, held_out=held_out)
    assert (found.headline, found.rows) == ("The data strongly favour B.", [2])
    assert "row 3" in found.reason
    assert math.isnan(found.models[0].held_out_nll) != held_out


@pytest.mark.parametrize("n", [10, 60])
@pytest.mark.parametrize(
    "extra", [{"log_scale_degree": 1}, {"log_scale_degree": 2}, {"degree": 3}, {"noise": StudentT()}], ids=str
)
def test_a_needless_model_seldom_wins(n, extra):
    assert np.mean([compared(x, y, {}, extra).best == 1 for x, y in samples(line(n), 50)]) < 0.1


@pytest.mark.parametrize(
    ("noise", "model"), [(truths.fan, {"log_scale_degree": 1}), (truths.bend, {"degree": 2})]
)
def test_a_needed_model_wins(noise, model):
    found = [compared(x, y, {}, model) for x, y in samples(line(60, noise), 30)]
    assert np.mean([(each.best, each.strength) == (1, "strong") for each in found]) >= 0.85


def test_a_tie_goes_to_the_simpler_model_and_the_loser_is_mentioned():
    found = compared(X, Y, {"degree": 2}, {"degree": 1}, {"degree": 0})
    assert (found.best, found.strength) == (1, "none")
    assert found.headline == (
        "The data cannot choose between A and B, so prefer B, which has fewer parameters. "
        "There is strong evidence against C."
    )
    assert "The corrected AIC of C is" in found.reason


def test_two_close_robust_models_do_not_hide_the_row_that_defeats_least_squares():
    x, y = samples(line(30, truths.outlier), 1)[0]
    found = compared(x, y, {}, {"noise": StudentT()}, {"noise": StudentT(df=5)})
    gap = found.models[0].aicc - found.models[1].aicc
    assert found.headline.endswith("There is strong evidence against A.")
    assert f"The corrected AIC of A is {gap:.1f} higher than that of B." in found.reason
    assert (found.rows, "the lead over A comes from row 3" in found.reason) == ([2], True)


def test_the_correction_for_few_rows_is_not_evidence():
    found = compared(X[:6], Y[:6], {}, {"degree": 2})
    assert (found.best, found.strength, "so few rows" in found.reason) == (0, "none", True)


def test_a_random_walk_is_seldom_strong_evidence_of_a_bend():
    walks = samples(line(100, lambda rng, x: rng.normal(size=len(x)).cumsum(), "sorted"), 30)
    assert np.mean([compared(x, y, {}, {"degree": 2}).strength == "strong" for x, y in walks]) < 0.15


def test_scores_are_statsmodels():
    ols, scores = sm.OLS(Y, sm.add_constant(X)).fit(), score_fit(fit(X, Y))
    expected = [-ols.llf, ols.aic + 2, sm.tools.eval_measures.aicc(ols.llf, 40, 3)]
    assert [scores.nll, scores.aic, scores.aicc] == pytest.approx(expected)
    known = score_fit(fit(X, Y, noise=Gaussian(1)))
    assert known.aicc == known.aic


def test_a_fit_to_log_y_is_scored_on_y():
    y = np.exp(Y / 2)
    logged = fit(X, np.log(y))
    found = compare([fit(X, y), logged], log_y=[False, True])
    density = stats.lognorm(logged.scale, scale=np.exp(logged.fitted))
    assert found.models[1].nll == pytest.approx(-density.logpdf(y).sum())
    shift = found.models[1].held_out_nll - fit_folds(logged).point_nll.mean()
    assert (found.best, shift) == (1, pytest.approx(np.log(y).mean()))


def test_held_out_scores_use_weights_and_keep_every_group():
    weights, groups = np.linspace(1, 9, 40), np.array(["a"] * 20 + ["b"] * 19 + ["c"])
    folded = fit_folds(fit(X, Y, weights=weights, groups=groups))
    design, out = np.column_stack([np.ones(40), X, groups == "b", groups == "c"]), folded.folds == 0
    wls = sm.WLS(Y[~out], design[~out], weights[~out]).fit()
    scales = np.sqrt(wls.ssr / wls.nobs / weights[out])
    assert folded.point_nll[out] == pytest.approx(
        -stats.norm.logpdf(Y[out], wls.predict(design[out]), scales)
    )
    assert np.flatnonzero(np.isnan(folded.point_nll)).tolist() == [39]
    plain = compared(X, Y, {}, {"groups": groups}).models[0]
    assert plain.held_out_nll == pytest.approx(fit_folds(fit(X, Y)).point_nll[:39].mean())


def test_a_prior_is_judged_on_held_out_rows():
    found = compared(X, Y, {}, {"prior_sd": 1e-3})
    assert (found.best, found.strength, math.isnan(found.models[1].aic)) == (0, "strong", True)
    assert "AIC" not in found.reason
    assert "prior has no AIC" in compared(X, Y, {}, {"prior_sd": 1}, held_out=False).reason


@pytest.mark.parametrize(
    ("y", "models", "best", "words"),
    [
        (Y, [{}], None, "only one model"),
        (Y, [{}, {}], None, "A and B give the same fit"),
        (Y[:39], [{"noise": Laplace()}, {"noise": Quantile()}, {"degree": 0}], 0, "favour A and B"),
        (X**2, [{}, {"degree": 2}], 1, "B passes exactly through every point"),
        (X, [{"degree": 2}, {}], 1, "A and B pass exactly through every point"),
        (np.append(99, X[1:]), [{}, {"noise": StudentT()}], 1, "every point except row 1"),
        (np.append(99, X[1:]), [{}, {"noise": Laplace()}], 1, "comes from row 1"),
        (np.append(Y[:7], X[7:]), [{}, {"noise": StudentT()}], None, "has no maximum"),
        (Y[:4], [{"degree": 0}, {"degree": 3}], None, "too few for its 5 parameters"),
    ],
)
def test_awkward_comparisons_say_what_is_so(y, models, best, words):
    found = compared(X[: len(y)], y, *models)
    assert found.best == best
    assert words in f"{found.headline} {found.reason}"


@pytest.mark.parametrize("fits", [[], [fit(X, Y), fit(X[1:], Y[1:])], [fit(X, Y), fit(X, Y + 1)]])
def test_fits_to_different_data_are_refused(fits):
    with pytest.raises(InputError, match="models"):
        compare(fits)
