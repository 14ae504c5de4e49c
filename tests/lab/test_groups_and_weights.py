import csv
import io

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from tests.lab.scenes import analysed, cells, figure, marks, model, picture, scene, table
from whysquared.datasets import DATASETS
from whysquared.errors import InputError
from whysquared.lab.exports.rows import as_csv, as_table
from whysquared.scene import links

SPECIES, _, LENGTH, DEPTH, _ = DATASETS["penguins"].columns.values()
BILLS = {"x": ["bill length (mm)"], "y": "bill depth (mm)", "group": "species"}

X, NOISE = np.linspace(1, 10, 30), np.random.default_rng(0).normal(size=30)
ERRORS = 0.1 * X
Y = 5 + 2 * X + ERRORS * NOISE
MEASURED = table(x=X, y=Y, e=ERRORS, w=ERRORS**-2)


def with_weights(column, meaning="error_bars", data=MEASURED, **rest):
    return picture(data, variables={"x": ["x"], "y": "y", "weights": column, "weights_are": meaning}, **rest)


def numbers(shown, column):
    return [figure(row[column]) for row in cells(shown, "coefficients") if row[2]]


def test_groups_reverse_the_slope_of_the_penguins_bills_as_in_statsmodels():
    shown = picture("penguins", variables=BILLS, rivals=[{"terms": {"ignore_groups": True}}])
    design = np.column_stack([np.ones(342), LENGTH, SPECIES == "Chinstrap", SPECIES == "Gentoo"])
    expected = sm.OLS(DEPTH, design).fit()
    assert shown.charts[0].coefficients == pytest.approx(expected.params)
    assert numbers(shown, 2) == pytest.approx(expected.bse, 1e-4)
    assert cells(shown, "coefficients")[3][0] == "Shift from Adelie to Gentoo"
    assert [row[1] for row in cells(shown)] == ["y = 10.59 + 0.1999 x + group shift", "y = 20.89 − 0.08502 x"]
    assert shown.values["headline"] == "The data strongly favour A."


def test_each_group_has_its_own_colour_and_symbol_in_every_chart():
    for chart in picture("penguins", variables=BILLS, knobs={"plot": "all"}).charts:
        groups = marks(chart, "points")
        assert [mark["label"] for mark in groups] == ["Adelie", "Chinstrap", "Gentoo"]
        assert len({mark["ink"] for mark in groups}) == len({mark["symbol"] for mark in groups}) == 3
        assert all((SPECIES[mark["ids"]] == mark["label"]).all() for mark in groups)


def test_excluding_a_whole_group_keeps_the_others_colours_and_matches_the_terms():
    removed = np.flatnonzero(SPECIES == "Chinstrap").tolist()
    whole, part = (picture("penguins", variables=BILLS, edits={"removed": each}) for each in ([], removed))
    assert marks(part.charts[0], "points")[2]["ink"] == marks(whole.charts[0], "points")[2]["ink"]
    name, *_, with_every_row = cells(part, "coefficients")[2]
    assert [name, with_every_row] == cells(whole, "coefficients")[3][:2]


def test_numbers_can_name_groups_and_a_row_without_a_group_is_left_out():
    data = table(x=X, y=Y, g=[4, 6.5, None] * 10)
    shown = picture(data, variables={"x": ["x"], "y": "y", "group": "g"})
    assert [mark["label"] for mark in marks(shown.charts[0], "points")] == ["4", "6.5"]
    assert shown.values["rows"].startswith("20 rows fitted. 10 rows left out")


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"group": "name"}, "has 30 different values, and the limit is 20"),
        ({"x": ["name"]}, "text can be used only for the groups"),
        ({"weights": "name"}, "text can be used only for the groups"),
        ({"group": "absent"}, "not in the data"),
    ],
)
def test_a_column_that_cannot_play_its_role_is_refused(variables, cause):
    with pytest.raises(InputError, match=cause):
        picture(table(name=[f"no. {row}" for row in range(30)], x=X, y=Y), variables=variables)


def test_error_bars_are_taken_as_known_standard_deviations():
    shown = with_weights("e")
    expected = sm.WLS(Y, sm.add_constant(X), ERRORS**-2).fit(cov_type="fixed scale")
    assert shown.charts[0].coefficients == pytest.approx(expected.params)
    assert numbers(shown, 2) == pytest.approx(expected.bse, 1e-4)
    nll = -stats.norm.logpdf(Y, expected.fittedvalues, ERRORS).sum()
    assert [figure(cell) for cell in cells(shown)[0][3:5]] == pytest.approx([nll, 2 * nll + 4], abs=0.005)
    [bars] = marks(shown.charts[0], "segments")
    assert (bars["y"], bars["y2"]) == (pytest.approx(Y - ERRORS), pytest.approx(Y + ERRORS))


@pytest.mark.parametrize(("column", "meaning"), [("e", "error_bars"), ("w", "weights")])
def test_weights_and_rescaled_error_bars_agree_with_statsmodels(column, meaning):
    shown = with_weights(column, meaning, terms={"rescale_errors": True})
    expected = sm.WLS(Y, sm.add_constant(X), ERRORS**-2).fit()
    assert numbers(shown, 2) == pytest.approx(expected.bse, 1e-4)
    assert figure(cells(shown)[0][3]) == pytest.approx(-expected.llf, abs=0.005)


def test_using_the_error_bars_mends_the_spread_and_wins():
    x, noise = np.linspace(1, 10, 200), np.random.default_rng(1).normal(size=200)
    data, ignored = table(x=x, y=x + 0.1 * x * noise, e=0.1 * x), {"ignore_weights": True}
    assert with_weights("e", data=data, terms=ignored).values["spread_state"] == "broken"
    said = with_weights("e", data=data, rivals=[{"terms": ignored}]).values
    assert said["spread_state"] != "broken"
    assert said["headline"] == "The data strongly favour A."


def test_an_error_bar_of_zero_is_named_and_excluding_its_row_mends_it():
    data = table(x=X, y=Y, e=[0, *ERRORS[1:]])
    assert (
        cells(with_weights("e", data=data))[0][1]
        == "No fit: error bars must be above 0, and row 1 has 0 or less."
    )
    assert cells(with_weights("e", data=data, edits={"removed": [0]}))[0][1].startswith("y = ")


def test_links_tables_and_rows_carry_the_groups_and_the_weights():
    labels = ["=1+1", 'a, "b"', "<b>é"] * 10
    variables = {"x": ["x"], "y": "y", "group": "g", "weights": "e"}
    shared = scene(table(g=labels, x=X, y=Y, e=ERRORS), variables=variables, model=model("huber"))
    assert links.from_fragment(links.to_fragment(shared)) == shared
    assert as_table(shared).model_dump()["columns"] == shared.data.model_dump()["columns"]
    rows = list(csv.DictReader(io.StringIO(as_csv(analysis := analysed(shared)))))
    assert [row["g"] for row in rows[:3]] == ["'=1+1", *labels[1:3]]
    assert [float(row["e"]) for row in rows] == ERRORS.tolist()
    assert [float(row["fitted A"]) for row in rows] == pytest.approx(analysis.chosen_fit.fit.fitted)


def test_the_scale_of_log_y_is_said_to_be_the_error_bar_over_y():
    assert cells(with_weights("e", terms={"log_y": True}))[0][2] == "σ of log y = error bar ÷ y"


def test_a_huge_error_bar_is_named_and_does_not_flatten_the_chart():
    shown = with_weights("e", data=table(x=X, y=Y, e=[*ERRORS[:-1], 1e30]))
    assert cells(shown)[0][1] == "No fit: the error bar of row 30 is too large beside that of row 1."
    assert shown.values["rows"] == "30 rows."
    assert shown.charts[0].y.span < 4 * np.ptp(Y)


@pytest.mark.parametrize("log_y", [False, True])
def test_a_zoom_into_residuals_holds_only_in_their_own_units(log_y):
    zoom = {"zoom_chart": "residuals", "zoom_x_high": 5, "zoom_y_high": 1, "zoom_log_y": True}
    assert with_weights("e", knobs=zoom, terms={"log_y": log_y}).charts[1].zoomed == log_y


def test_no_two_of_twenty_groups_look_alike():
    shown = picture(table(x=X, y=Y, g=np.arange(30) % 20), variables={"x": ["x"], "y": "y", "group": "g"})
    looks = [(mark["ink"], mark["symbol"]) for mark in marks(shown.charts[0], "points")]
    assert (len(set(looks)), len({symbol for _, symbol in looks[:8]})) == (20, 8)
