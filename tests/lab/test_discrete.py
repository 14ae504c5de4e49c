"""The lab with a y of 0 or 1, or of counts."""

import numpy as np
import pytest
import statsmodels.api as sm

from tests.lab.scenes import analysed, cells, figure, marks, model, picture, scene, table
from whysquared.datasets import DATASETS
from whysquared.errors import InputError
from whysquared.web.replies import to_json

RNG = np.random.default_rng(4)
X = np.linspace(0, 10, 60)
COUNTS = RNG.poisson(np.exp(0.4 * X - 1))
PASSED = RNG.random(60) < 1 / (1 + np.exp(4 - 0.8 * X))
RIVAL = [{"model": model("laplace")}]


def with_y(y, **more):
    return table(x=X[: len(y)].tolist(), **more, y=np.asarray(y).tolist())


@pytest.mark.parametrize(
    ("y", "family"),
    [
        (PASSED * 1, "bernoulli"),
        (COUNTS, "poisson"),
        (RNG.poisson(np.exp(0.5 * X + 1.6)), "poisson"),
        (RNG.poisson(RNG.gamma(0.5, 12, 60)), "poisson"),
        (RNG.normal(170, 10, 60).round(), ""),
        (RNG.lognormal(3 + 0.3 * X, 0.6).round(), ""),
        (RNG.integers(1, 6, 60), ""),
        (RNG.uniform(0, 100, 60).round(), ""),
        (np.arange(10) ** 2, ""),
        ([0, 1, 1, 3, 4], ""),
        (COUNTS + 0.5, ""),
    ],
    ids=[
        "0 or 1",
        "counts",
        "large",
        "overdispersed",
        "heights",
        "prices",
        "ratings",
        "marks",
        "squares",
        "few",
        "halves",
    ],
)
def test_only_counts_and_zeros_and_ones_get_an_offer_in_place_of_a_ranking(y, family):
    values = picture(with_y(y), rivals=RIVAL).values
    assert values["offer"] == family
    assert ("so they are not ranked" in values["reason"]) == bool(family)


@pytest.mark.parametrize("name", DATASETS)
def test_built_in_data_are_offered_only_the_family_that_they_start_with(name):
    assert picture(name).values["offer"] == (DATASETS[name].family or "")


def test_the_offer_can_be_declined_and_goes_once_taken():
    declined = picture(with_y(COUNTS), rivals=RIVAL, knobs={"not_counts": True}).values
    assert (declined["offer"], declined["headline"][:8]) == ("", "The data")
    assert picture(with_y(COUNTS), model=model("poisson")).values["offer"] == ""


def test_a_model_that_cannot_give_y_names_the_row_and_offers_one_that_can():
    shown = picture(with_y([9.5, 0, 1, 2.5, 4]), model=model("poisson"), edits={"removed": [0]})
    assert "row 4 does not" in shown.notices[0]
    assert shown.values["offer"] == "gaussian"
    assert picture(with_y(COUNTS), model=model("bernoulli")).values["offer"] == "poisson"


@pytest.mark.parametrize(
    "words", [("no", "Yes"), ("FALSE", "TRUE"), ("died", "survived"), ("not ill", "ill")]
)
def test_text_with_two_values_is_fitted_as_zero_and_one(words):
    data = with_y([None, *(words[each] for each in (PASSED[1:] * 1).tolist())])
    shown = picture(data, variables={"x": ["x"], "y": "y"}, model=model("bernoulli"))
    expected = sm.Logit(PASSED[1:], sm.add_constant(X[1:])).fit(disp=0)
    assert shown.charts[0].coefficients == pytest.approx(expected.params)
    assert figure(cells(shown, "coefficients")[1][-1]) == pytest.approx(np.exp(expected.params[1]), rel=1e-4)
    assert f"y is 1 for “{words[1]}” and 0 for “{words[0]}”. 1 row left out" in shown.values["rows"]
    right = int(np.trace(expected.pred_table()))
    assert f"is right for {right} of the 59 rows" in shown.values["goodness"]


def test_text_with_more_values_cannot_be_y():
    with pytest.raises(InputError, match="this has 3"):
        picture(with_y(["a", "b", "c"]), variables={"y": "y"})


def test_the_band_of_counts_is_whole_and_never_below_zero():
    (band,) = marks(picture(with_y(COUNTS), model=model("poisson")).charts[0], "band")
    assert band["y"].min() == 0
    assert (band["y"] % 1 == 0).all()


def test_beside_a_probability_a_density_gets_no_score():
    shown = picture(with_y(COUNTS), rivals=[{"model": model("poisson")}])
    gaussian, poisson = cells(shown)
    assert gaussian[3:] == ["–"] * 3
    assert figure(poisson[3]) == round(-sm.Poisson(COUNTS, sm.add_constant(X)).fit(disp=0).llf, 2)
    assert shown.values["headline"] == "These models cannot be compared."


def test_settings_that_need_a_scale_are_ignored():
    plain = analysed(scene(with_y(COUNTS), model=model("poisson"))).chosen_fit
    data, spec = with_y(COUNTS, w=[1, 2] * 30), model("poisson", 3, log_scale_degree=1)
    other = analysed(scene(data, model=spec, terms={"log_y": True}, variables={"weights": "w"})).chosen_fit
    assert other.fit.nll == plain.fit.nll
    assert other.candidate.label == "Poisson, error bars ignored"


def test_overdispersed_counts_also_get_the_errors_of_a_quasi_poisson_fit():
    x, *_, y = DATASETS["doctor-visits"].columns.values()
    expected = sm.GLM(y, sm.add_constant(x), sm.families.Poisson()).fit(scale="X2")
    shown = picture("doctor-visits", model=model("poisson"))
    assert [figure(row[4]) for row in cells(shown, "coefficients")] == pytest.approx(expected.bse, rel=1e-3)
    assert (shown.values["spread_state"], shown.values["symmetry_label"]) == ("broken", "Does not apply")


@pytest.mark.parametrize("data", ["anscombe-3", with_y(COUNTS)], ids=["verdict", "offer"])
def test_an_exercise_can_hide_the_verdict_and_the_scores_everywhere(data):
    whole = picture(data, rivals=RIVAL)
    hidden = picture(data, rivals=RIVAL, exercise={"hidden": ["verdict", "scores"]})
    assert whole.values["headline"] in whole.charts[0].summary
    for secret in (whole.values["headline"], whole.values["reason"], *cells(whole)[0][3:]):
        assert secret.encode() not in to_json(hidden)
    assert hidden.values["offer"] == ""
