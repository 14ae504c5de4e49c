"""The engine's endpoints: their examples, their answers, and their limits."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from whysquared import stats
from whysquared.scene.model import NoiseSpec
from whysquared.web.api import experiments, fits, losses
from whysquared.web.api.fits import FitRequest

pytestmark = pytest.mark.anyio

ROUTES = {route.path: route for module in (fits, losses, experiments) for route in module.router.routes}
DATA = {"x": [1, 2, 3, 4, 5, 6], "y": [2, 1, 4, 3, 8, 6]}
LINE = DATA | {"coefficients": [0, 1]}
ROWS = {"x": list(range(3000)), "y": [1] * 3000}


def example_of(path):
    return ROUTES[path].endpoint.__annotations__["ask"].model_json_schema()["examples"][0]


async def answer(client, path, body):
    response = await client.post(f"/api/v1{path}", json=body)
    assert response.status_code == 200, response.text
    return response.json()


@pytest.mark.parametrize("path", ROUTES)
async def test_the_example_gets_the_documented_answer(client, path):
    body = await answer(client, path, example_of(path))
    assert ROUTES[path].response_model.model_validate(body, extra="forbid").model_dump() == body


@pytest.mark.parametrize("path", ROUTES)
async def test_an_unknown_field_is_refused(client, path):
    response = await client.post(f"/api/v1{path}", json=example_of(path) | {"degre": 2})
    assert response.status_code == 422
    assert "degre" in response.json()["detail"][0]["msg"]


async def test_a_fit_by_hand(client):
    body = await answer(
        client, "/fit", {"x": [0, 1, 2, 3, None], "y": [1, 0, 3, 4, 9], "predict_at": [5, None]}
    )
    assert body["equation"] == "y = 0.2 + 1.2 x"
    assert body["residuals"] == pytest.approx([0.8, -1.4, 0.4, 0.2, None])
    assert body["predicted"] == pytest.approx([6.2, None])
    assert body["nll"] == pytest.approx(2 * np.log(2 * np.pi * 0.7) + 2)
    assert body["least_squares"]["leverage"] == pytest.approx([0.7, 0.3, 0.3, 0.7, None])
    assert body["least_squares"]["prediction_upper"] == body["predicted_upper"]
    assert [notice["code"] for notice in body["notices"]] == ["rows_left_out"]


async def test_a_missing_row_of_several_predictors_is_left_out(client):
    x = [None, [1, 0], [0, 1], [1, 1], [2, 5], [3, None], [4, 4]]
    assert (await answer(client, "/fit", {"x": x, "y": [1, 2, 3, 4, 5, 6, 7]}))["n"] == 5


async def test_what_is_undefined_is_null(client):
    body = await answer(client, "/fit", {"x": [1, 3], "y": [2, 8]})
    assert [body["nll"], body["aic"], *body["least_squares"]["standard_errors"]] == [None] * 4


@pytest.mark.parametrize("family", stats.FAMILIES)
async def test_every_setting_reaches_the_engine(client, family):
    own = {"huber": {"delta": 0.5}, "student_t": {"df": 9}, "quantile": {"tau": 0.3}}.get(family, {})
    sample = stats.simulate(n=30, seed=1, sigma=1)
    model = {"degree": 2, "intercept": False, "log_scale_degree": 1, "prior_sd": 0.5}
    data = {"x": sample.x.tolist(), "y": sample.y.tolist()}
    body = await answer(
        client, "/fit", data | model | {"noise": {"family": family, **own}, "predict_at": [3], "level": 0.5}
    )
    want = stats.fit(sample.x, sample.y, noise=stats.FAMILIES[family](**own), **model)
    assert (body["scale"], body["least_squares"]) == (None, None)
    assert_allclose(body["coefficients"], want.coefficients)
    assert_allclose([body["predicted_lower"], body["predicted_upper"]], want.interval([3], 0.5))


WEIGHED = {
    "x": [*range(12)],
    "y": [1, 4, 2, 6, 5, 9, 6, 11, 9, 12, 10, 15],
    "weights": [1, 4, 2] * 4,
    "groups": ["b", 7] * 6,
}


async def test_weights_and_groups_reach_the_engine(client):
    new = {"predict_at": [3, 4], "predict_groups": ["b", 7], "predict_weights": [9], "level": 0.8}
    body = await answer(client, "/fit", WEIGHED | new)
    want = stats.fit(**WEIGHED, level=0.8)
    assert body["group_labels"] == ["7", "b"]
    for name in ("coefficients", "standard_errors", "coefficient_lower", "coefficient_upper"):
        assert_allclose(body[name], getattr(want, name))
    assert_allclose(body["predicted"], want.predict([3, 4], ["b", "7"]))
    assert_allclose(body["predicted_scale"], want.scale / 3)
    assert_allclose(body["predicted_upper"], want.interval([3, 4], 0.8, ["b", "7"], 9)[1])
    assert_allclose(body["least_squares"]["prediction_upper"], body["predicted_upper"])
    assert_allclose((await answer(client, "/qq", WEIGHED))["observed"], np.sort(want.standardised_residuals))
    assert_allclose((await answer(client, "/held-out", WEIGHED | {"test": WEIGHED}))["nll"], want.nll)


async def test_cross_validation_keeps_each_row_with_its_weight_and_group(client):
    data = {name: values[:10] for name, values in WEIGHED.items()}
    body = await answer(client, "/held-out", data | {"folds": 10})
    rest = stats.fit(**data).refit(np.arange(1, 10))
    assert_allclose(body["point_nll"][0], rest.noise.nll(1 - rest.predict([0], "b")))


@pytest.mark.parametrize(
    ("path", "given", "field"),
    [
        ("/fit", {"weights": [0] * 12}, "weights"),
        ("/fit", {"groups": ["a"]}, "groups"),
        ("/fit", {"predict_at": [1], "predict_groups": ["c"]}, "predict_groups"),
        ("/fit", {"predict_at": [1], "predict_weights": [1, 2]}, "predict_weights"),
        ("/fit", {"predict_groups": ["b"]}, "predict_at"),
        ("/held-out", {"groups": ["a"] + ["b"] * 11}, "groups"),
    ],
)
async def test_weights_and_groups_that_do_not_suit_are_refused_by_name(client, path, given, field):
    response = await client.post(f"/api/v1{path}", json=WEIGHED | given)
    assert (response.status_code, response.json()["detail"][0]["loc"][1]) == (422, field)


def test_intervals_that_take_refits_leave_the_event_loop():
    def is_simple(y):
        return FitRequest(x=list(range(len(y))), y=y, log_scale_degree=1).size().is_simple

    assert is_simple([1.0] * 40)
    assert not is_simple([1.0] * 10 + [None] * 30)


async def test_a_surface_has_a_row_for_each_value_down(client):
    across, down = (
        {"index": 1, "low": 1, "high": 2, "count": 2},
        {"index": 0, "low": 0, "high": 2, "count": 3},
    )
    body = await answer(client, "/loss-surface", LINE | {"across": across, "down": down, "measure": "sse"})
    x, y = np.array(DATA["x"]), np.array(DATA["y"])
    assert_allclose(body["values"], [[((y - a - b * x) ** 2).sum() for b in (1, 2)] for a in (0, 1, 2)])


async def test_held_out_points_can_be_given(client):
    body = await answer(
        client, "/held-out", {"x": [0, 1], "y": [0, 1], "noise": {"scale": 1}, "test": {"x": [2], "y": [4]}}
    )
    assert body["nll"] == pytest.approx(2 + np.log(2 * np.pi) / 2)


def test_a_scene_keeps_the_parameters_of_other_families():
    assert NoiseSpec(family="huber", delta=2, df=9, tau=0.1).build() == stats.Huber(delta=2)


AXIS = {"index": 0, "low": 0, "high": 1, "count": 300}


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        (
            "/fit",
            DATA | {"noise": {"family": "laplace", "tau": 0.9}},
            "noise.tau: is not a parameter of Laplace",
        ),
        ("/fit", DATA | {"noise": {"scale": 1}, "log_scale_degree": 1}, "noise.scale"),
        ("/fit", DATA | {"x": [1, 2, "3", 4, 5, 6]}, "x[2] must be a number"),
        ("/fit", DATA | {"y": [True] * 6}, "y[0] must be a number"),
        ("/fit", DATA | {"x": [[1, 2]] * 5 + [[1]]}, "same count in every row"),
        ("/fit", DATA | {"x": [[1] * 21] * 6}, "at most 20"),
        ("/fit", DATA | {"predict_at": [[1, 2]]}, "predict_at"),
        ("/scale-profile", LINE | {"scales": {"low": 0, "high": 1}}, "above 0"),
        (
            "/loss-surface",
            LINE | {"across": AXIS, "down": AXIS | {"index": 1, "count": 400}},
            "at most 100,000",
        ),
        ("/loss-surface", LINE | ROWS | {"across": AXIS, "down": AXIS | {"index": 1}}, "at most 50,000,000"),
        ("/simulate", {"x_range": [1, 1]}, "x_range"),
        ("/refits", {"n": 5000}, "at most 1,000,000"),
        ("/sums", {"k": 1000, "n": 100_000}, "at most 50,000,000"),
        ("/gradient-descent", DATA | {"step_size": 1, "start": [1]}, "start"),
        ("/scale-training", DATA | {"steps": 200, "at": [1] * 5000}, "at most 1,000,000"),
    ],
)
async def test_refusals_name_their_cause(client, path, body, cause):
    response = await client.post(f"/api/v1{path}", json=body)
    assert response.status_code == 422
    assert cause in response.json()["detail"][0]["msg"]
