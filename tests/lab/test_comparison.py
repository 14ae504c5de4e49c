import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from tests.lab.scenes import analysed, figure, model, picture, scene, table
from whysquared.datasets import DATASETS
from whysquared.lab import OPENING, VIEW
from whysquared.lab.analysis import can_cross_validate
from whysquared.lab.verdict import held_out_difference
from whysquared.scene import Simulated, links

INCOME, FOOD = DATASETS["engel"].columns.values()
LOGS = {"log_x": True, "log_y": True}


def cells(shown, name="comparison"):
    return [list(row.cells) for row in shown.tables[name].rows]


def rival(*args, **options):
    return {"model": model(*args, **options)}


def simulated(shape, n=300, seed=1):
    return {"source": "simulated", "shape": shape, "n": n, "seed": seed}


def test_the_opening_table_agrees_with_statsmodels_and_the_log_normal_density():
    plain, logs = cells(VIEW.picture(OPENING))
    ols = sm.OLS(FOOD, sm.add_constant(INCOME)).fit()
    assert plain[:2] == ["A · Gaussian", "y = 147.5 + 0.4852 x"]
    assert [figure(cell) for cell in plain[3:5]] == pytest.approx([-ols.llf, ols.aic + 2], abs=0.005)
    power = sm.OLS(np.log(FOOD), sm.add_constant(np.log(INCOME))).fit()
    nll = -stats.lognorm.logpdf(FOOD, np.sqrt(power.ssr / 235), scale=np.exp(power.fittedvalues)).sum()
    assert [figure(cell) for cell in logs[3:5]] == pytest.approx([nll, 2 * nll + 6], abs=0.005)


def test_the_units_of_y_do_not_change_the_verdict_between_y_and_its_log():
    said = [picture(table(x=INCOME, y=FOOD * unit), rivals=[{"terms": LOGS}]).values for unit in (1, 1e-9)]
    assert said[0]["headline"] == "The data strongly favour B."
    assert said[0]["reason"] == said[1]["reason"]


def test_a_lead_is_clear_when_a_paired_t_test_says_so():
    outcomes = set()
    for seed in range(12):
        a, b = analysed(scene(simulated("laplace", 120, seed), rivals=[rival("laplace")])).fits.values()
        outcomes.add(clear := held_out_difference(b, a).is_significant)
        assert clear == (stats.ttest_rel(a.held_out_nll, b.held_out_nll).pvalue < 0.05)
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("data", "rivals", "headline"),
    [
        ("engel", [], "One model so far."),
        ("engel", [rival()], "The data cannot choose between A and B."),
        (simulated("gaussian", 2000), [rival("laplace")], "The data strongly favour A."),
        (simulated("fan"), [rival("huber"), rival(log_scale_degree=1)], "The data strongly favour C."),
        (simulated("heavy_tailed", 200), [rival(log_scale_degree=1)], "The data lean towards B."),
        # The far lower AIC comes from a scale that shrinks onto a few points, and fails on new ones.
        ("anscombe-3", [rival(log_scale_degree=1)], "The evidence is mixed."),
        (simulated("gaussian"), [rival(prior_sd=1e-4)], "The data favour A."),
        (simulated("gaussian"), [rival(prior_sd=1e3)], "The data cannot choose between A and B."),
        ("anscombe-4", [rival(degree=2)], "Nothing to compare yet."),
        ("anscombe-4", [rival(degree=0)], "AIC favours A."),
    ],
)
def test_the_verdict(data, rivals, headline):
    assert picture(data, rivals=rivals).values["headline"] == headline


def test_a_needless_term_is_seldom_favoured():
    said = [
        picture(simulated("gaussian", 60, seed), rivals=[rival(degree=2)]).values["headline"]
        for seed in range(100)
    ]
    assert sum("cannot choose" in headline for headline in said) > 80
    assert sum("favour B" in headline for headline in said) <= 2


def test_laplace_and_the_median_are_one_model():
    values = picture(model=model("laplace"), rivals=[rival("quantile")]).values
    assert values["reason"] == "Their AICs differ by only 0.0."


def test_a_prior_has_no_aic_and_the_verdict_does_not_use_it():
    shown = picture(rivals=[rival(prior_sd=0.01)])
    assert cells(shown)[1][4] == "–"
    assert "AIC" not in shown.values["reason"]


def test_a_refit_whose_scale_collapses_gives_no_held_out_score():
    shown = picture("anscombe-3", model=model(log_scale_degree=2))
    assert cells(shown)[0][5] == "–"
    assert "no best fit once rows are held out" in shown.values["notes"]


def test_a_log_never_drops_rows_silently():
    shown = picture(table(x=[1, 2, 3, 4, 5], y=[2, 0, 3, -1, 6]), rivals=[{"terms": {"log_y": True}}])
    assert cells(shown)[1][1] == "No fit: log y needs values above 0, and 2 rows have 0 or less."


@pytest.mark.parametrize("options", [{"degree": 2}, {"log_scale_degree": 2}])
def test_a_model_whose_coefficients_would_overflow_is_refused_alone(options):
    first, second = cells(picture(table(x=INCOME * 1e80, y=FOOD), rivals=[rival(**options)]))
    assert first[1].startswith("y = ")
    assert second[1].startswith("No fit")


def test_models_keep_their_letters_and_inks_whichever_is_edited():
    first = picture(rivals=[rival("huber"), rival(degree=2)])
    last = picture(model=model(degree=2), rivals=[rival(), rival("huber")], knobs={"slot": 2})
    assert cells(first) == cells(last)
    assert [row.strong for row in last.tables["comparison"].rows] == [False, False, True]
    assert len({row.ink for row in last.tables["comparison"].rows}) == 3


def test_models_with_fewer_predictors_use_the_same_rows():
    a, b, y = np.random.default_rng(0).normal(size=(3, 30))
    data = table(a=a, b=[None, *b[1:]], y=y)
    shown = picture(data, variables={"x": ["a", "b"]}, terms={"without": ["b"]})
    expected = sm.OLS(y[1:], sm.add_constant(a[1:])).fit()
    assert shown.charts[0].title == "Observed against predicted"
    assert shown.charts[0].coefficients == pytest.approx(expected.params)
    assert shown.values["rows"] == "29 rows fitted. 1 row left out for a missing value."


def test_an_excluded_point_stays_on_the_chart_and_its_effect_is_shown():
    shown = picture(edits={"removed": [137]})
    kept = np.arange(235) != 137
    without, whole = (sm.OLS(FOOD[rows], sm.add_constant(INCOME[rows])).fit() for rows in (kept, slice(None)))
    slope = [figure(cell) for cell in cells(shown, "coefficients")[1][1:]]
    assert slope == pytest.approx(
        [without.params[1], without.bse[1], without.HC3_se[1], whole.params[1]], 1e-4
    )
    marks = {mark.get("label"): mark for mark in shown.charts[0].marks}
    assert marks["Excluded"]["ids"].tolist() == [137]
    assert "A with every row" in marks


def test_the_diagnostic_plots_agree_with_statsmodels():
    charts = {chart.name: chart for chart in picture(knobs={"plot": "all"}).charts}
    dots = {name: next(m for m in chart.marks if m["kind"] == "points") for name, chart in charts.items()}
    ols = sm.OLS(FOOD, sm.add_constant(INCOME)).fit()
    influence, z = ols.get_influence(), ols.resid / np.sqrt(ols.ssr / 235)
    assert dots["residuals"]["y"] == pytest.approx(ols.resid)
    assert dots["spread"]["y"] == pytest.approx(abs(z))
    assert dots["qq"]["y"] == pytest.approx(z)
    assert np.sort(dots["qq"]["x"]) == pytest.approx(stats.norm.ppf((np.arange(235) + 0.5) / 235))
    assert (np.diff(dots["qq"]["y"][dots["qq"]["x"].argsort()]) >= 0).all()
    assert dots["influence"]["x"] == pytest.approx(influence.hat_matrix_diag)
    assert dots["influence"]["y"] == pytest.approx(influence.resid_studentized_internal)


def test_a_large_table_is_fitted_whole_and_drawn_thinned_with_its_outlier():
    x, noise = np.random.default_rng(0).normal(size=(2, 100_000))
    noise[54_321] = 9
    shown = picture(table(x=x, y=5 * x + noise))
    drawn = next(mark for mark in shown.charts[0].marks if mark["kind"] == "points")["ids"]
    assert shown.charts[0].coefficients == pytest.approx(np.polyfit(x, 5 * x + noise, 1)[::-1])
    assert len(drawn) <= 2000
    assert 54_321 in drawn
    assert f"all 100,000 rows; the charts draw {len(drawn):,}" in shown.values["rows"]


def test_refits_are_given_up_before_they_outgrow_a_request():
    slow = rival("laplace", degree=12, log_scale_degree=6)
    heavy = scene(simulated("fan", 100_000), **slow, rivals=[slow] * 3)
    assert not can_cross_validate(heavy)
    assert can_cross_validate(scene(simulated("fan", 100_000), rivals=[rival("student_t"), rival("laplace")]))


def test_a_link_restores_the_comparison():
    shared = scene(
        terms=LOGS, rivals=[rival("huber")], knobs={"slot": 1, "plot": "qq"}, edits={"removed": [4]}
    )
    assert links.from_fragment(links.to_fragment(shared)) == shared


def test_slow_refits_wait_for_the_end_of_a_drag():
    scene = OPENING.model_copy(update={"data": Simulated(n=50_000), "rivals": ()})
    moving, still = (VIEW.picture(scene, held=held) for held in ({"data": (0, 10, 0, 15)}, None))
    [*scores, held_out], [*same, later] = (
        each.tables["comparison"].rows[0].cells for each in (moving, still)
    )
    assert (scores, held_out) == (same, "–")
    assert float(later) > float(same[3])
    assert "when you let go" in moving.values["reason"]
