import gc
import weakref

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from tests.lab.scenes import analysed, cells, figure, marks, model, picture, scene, table
from whysquared.datasets import DATASETS
from whysquared.lab import OPENING, VIEW
from whysquared.lab.analysis import can_cross_validate
from whysquared.scene import links

INCOME, FOOD = DATASETS["engel"].columns.values()
SMALL_SAMPLE = 2 * 3 * 4 / (235 - 3 - 1)
LOGS = {"log_x": True, "log_y": True}


def rival(*args, **options):
    return {"model": model(*args, **options)}


def simulated(shape, n=300, seed=1):
    return {"source": "simulated", "shape": shape, "n": n, "seed": seed}


def test_the_opening_table_agrees_with_statsmodels_and_the_log_normal_density():
    plain, logs = cells(VIEW.picture(OPENING))
    ols = sm.OLS(FOOD, sm.add_constant(INCOME)).fit()
    assert plain[:2] == ["A · Gaussian", "y = 147.5 + 0.4852 x"]
    assert [figure(cell) for cell in plain[3:5]] == pytest.approx(
        [-ols.llf, ols.aic + 2 + SMALL_SAMPLE], abs=0.005
    )
    power = sm.OLS(np.log(FOOD), sm.add_constant(np.log(INCOME))).fit()
    nll = -stats.lognorm.logpdf(FOOD, np.sqrt(power.ssr / 235), scale=np.exp(power.fittedvalues)).sum()
    assert [figure(cell) for cell in logs[3:5]] == pytest.approx([nll, 2 * nll + 6 + SMALL_SAMPLE], abs=0.005)


def test_the_units_of_y_do_not_change_the_verdict_between_y_and_its_log():
    said = [picture(table(x=INCOME, y=FOOD * unit), rivals=[{"terms": LOGS}]).values for unit in (1, 1e-9)]
    assert said[0]["headline"] == "The data strongly favour B."
    assert said[0]["reason"] == said[1]["reason"]


@pytest.mark.parametrize(
    ("data", "rivals", "headline"),
    [
        ("engel", [], "There is only one model."),
        ("engel", [rival()], "The data cannot choose between A and B."),
        (simulated("gaussian", 2000), [rival("laplace")], "The data strongly favour A."),
        (simulated("fan"), [rival("huber"), rival(log_scale_degree=1)], "The data strongly favour C."),
        ("anscombe-3", [rival("student_t")], "The data strongly favour B."),
        ("anscombe-4", [rival(degree=2)], "There is nothing to compare yet."),
    ],
)
def test_the_verdict(data, rivals, headline):
    assert picture(data, rivals=rivals).values["headline"] == headline


def test_the_verdict_names_the_row_that_decides_it_as_the_table_numbers_it():
    said = picture("anscombe-3", rivals=[rival("student_t")], edits={"removed": [0]}).values
    assert "row 3" in said["reason"].lower()


def test_a_model_with_no_fit_is_left_out_and_the_others_keep_their_letters():
    said = picture("anscombe-4", rivals=[rival(degree=2), rival(degree=0)]).values
    assert said["reason"].endswith("B has no fit, so it is not compared.")
    assert "C" in said["reason"]


def test_each_scale_has_its_own_name():
    shown = picture(rivals=[rival("laplace"), rival("student_t"), {"terms": LOGS}])
    assert [row[2].split(" = ")[0] for row in cells(shown)] == ["σ", "b", "s", "σ of log y"]


def test_a_prior_has_no_aic_and_the_verdict_does_not_use_it():
    shown = picture(rivals=[rival(prior_sd=0.01)])
    assert cells(shown)[1][4] == "–"
    assert "held-out" in shown.values["reason"]


def test_a_refit_whose_scale_collapses_gives_no_held_out_score():
    shown = picture("anscombe-3", model=model(log_scale_degree=2))
    assert cells(shown)[0][5] == "–"
    assert "no held-out NLL" in shown.values["notes"]


def test_a_log_never_drops_rows_silently():
    shown = picture(table(x=[1, 2, 3, 4, 5], y=[2, 0, 3, -1, 6]), rivals=[{"terms": {"log_y": True}}])
    assert cells(shown)[1][1] == "No fit: log y needs values above 0, and row 2 and 1 more have 0 or less."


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
    assert shown.values["rows"] == "29 rows fitted. 1 row left out because a value is missing."


def test_an_excluded_point_stays_on_the_chart_and_its_effect_is_shown():
    shown = picture(edits={"removed": [137]})
    kept = np.arange(235) != 137
    without, whole = (sm.OLS(FOOD[rows], sm.add_constant(INCOME[rows])).fit() for rows in (kept, slice(None)))
    slope = [figure(end) for cell in cells(shown, "coefficients")[1][1:] for end in cell.split(" to ")]
    assert slope == pytest.approx(
        [without.params[1], without.bse[1], *without.conf_int()[1], without.HC3_se[1], whole.params[1]], 1e-4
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
    assert "The fits use all 100,000 rows." in shown.values["rows"]


def test_zooming_into_a_large_table_draws_every_row_in_view():
    x, noise = np.random.default_rng(0).normal(size=(2, 20_000))
    zoom = {"zoom_chart": "data", "zoom_x_low": 1, "zoom_x_high": 1.1, "zoom_y_low": 0, "zoom_y_high": 3}
    chart, other = picture(table(x=x, y=x + noise), knobs=zoom).charts
    in_view = (x >= 1) & (x <= 1.1) & (x + noise >= 0) & (x + noise <= 3)
    assert (chart.x.low, chart.x.high, chart.zoomed, other.zoomed) == (1, 1.1, True, False)
    assert marks(chart, "points")[0]["ids"].tolist() == np.flatnonzero(in_view).tolist()


def test_a_zoom_that_a_log_axis_cannot_show_is_ignored():
    zoom = {"zoom_chart": "data", "zoom_x_low": -5, "zoom_x_high": 900, "zoom_y_low": 1, "zoom_y_high": 900}
    assert not picture(terms=LOGS, knobs=zoom).charts[0].zoomed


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


def test_slow_work_waits_visibly_for_the_end_of_a_drag():
    dragged = scene("anscombe-1", model=model(log_scale_degree=1), rivals=[rival()])
    moving, still = (VIEW.picture(dragged, held=held) for held in ({"data": (3, 15, 0, 15)}, None))
    assert [row[:-1] for row in cells(moving)] == [row[:-1] for row in cells(still)]
    assert [row[-1] for row in cells(moving)] == ["…", "…"]
    assert "when you let go" in moving.values["reason"]
    assert moving.values["spread_label"] == "Waiting"
    rough, honest = (marks(each.charts[0], "band")[0]["label"] for each in (moving, still))
    assert ("95%" in rough, "95%" in honest) == (False, True)


def test_a_drag_of_many_simulated_points_draws_the_same_few_and_fits_them_all():
    held = {"data": (0, 10, 0, 15)}
    scenes = [scene(simulated("gaussian", 5000) | {"sigma": sigma}) for sigma in (1, 2)]
    first, second = (VIEW.picture(each, held=held).charts[0] for each in scenes)
    assert marks(first, "points")[0]["ids"].tolist() == marks(second, "points")[0]["ids"].tolist()
    assert len(marks(first, "points")[0]["ids"]) == 500
    assert second.coefficients == pytest.approx(VIEW.picture(scenes[1]).charts[0].coefficients)


def test_a_drag_refits_only_the_model_that_it_changes():
    data = scene(table(x=INCOME, y=FOOD), model=model("huber", 50), rivals=[rival("laplace")])
    before = analysed(data).fits
    after = analysed(data.model_copy(update={"model": scene(model=model("huber", 60)).model})).fits
    assert after["B"] is before["B"]
    assert after["A"].fit.scale == 60


def test_the_fits_of_a_user_s_table_are_forgotten_with_it():
    data = scene(table(x=INCOME, y=FOOD))
    fit = weakref.ref(analysed(data).chosen_fit)
    gc.collect()
    assert fit() is not None
    del data
    gc.collect()
    assert fit() is None
