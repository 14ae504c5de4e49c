"""The calls that check a model and compare models."""

from dataclasses import asdict

import numpy as np
import pytest

from whysquared import stats
from whysquared.web.api import checks

pytestmark = pytest.mark.anyio

SAMPLE = stats.simulate(n=40, seed=1, sigma=1, shape="fan", coefficients=(9, 2))
X, Y, WEIGHTS, GROUPS = SAMPLE.x, SAMPLE.y, (SAMPLE.scale**-2).tolist(), ["a", "b"] * 20
DATA = {"x": X.tolist(), "y": Y.tolist()}


async def answer(client, path, body):
    response = await client.post(f"/api/v1{path}", json=body)
    assert response.status_code == 200, response.text
    return response.json()


@pytest.mark.parametrize("route", checks.router.routes, ids=lambda route: route.path)
async def test_the_example_gets_the_documented_answer(client, route):
    example = route.endpoint.__annotations__["ask"].model_json_schema()["examples"][0]
    body = await answer(client, route.path, example)
    assert route.response_model.model_validate(body, extra="forbid").model_dump() == body


async def test_checks_judge_the_whole_model(client):
    model = {"degree": 2, "weights": WEIGHTS, "groups": GROUPS}
    body = await answer(client, "/checks", DATA | model | {"noise": {"family": "laplace"}, "predict_at": [1]})
    expected = stats.check_assumptions(stats.fit(X, Y, noise=stats.Laplace(), **model))
    assert body["checks"] == [asdict(check) for check in expected]


async def test_each_model_may_replace_the_weights_and_groups(client):
    models = [{}, {"weights": None}, {"groups": GROUPS, "log_y": True}]
    body = await answer(client, "/compare", DATA | {"weights": WEIGHTS, "models": models})
    fits = [
        stats.fit(X, Y, weights=WEIGHTS),
        stats.fit(X, Y),
        stats.fit(X, np.log(Y), weights=WEIGHTS, groups=GROUPS),
    ]
    assert body == asdict(stats.compare(fits, log_y=[False, False, True]))
    assert body["best"] == 0


async def test_a_row_that_one_model_lacks_is_left_out_of_all(client):
    body = await answer(client, "/compare", DATA | {"models": [{}, {"weights": [None, *WEIGHTS[1:]]}]})
    assert body["models"][0]["nll"] == pytest.approx(stats.fit(X[1:], Y[1:]).nll)


async def test_what_is_undefined_is_null(client):
    body = await answer(client, "/compare", DATA | {"models": [{"prior_sd": 1}], "held_out": False})
    assert [body["best"], body["models"][0]["aicc"], body["models"][0]["held_out_nll"]] == [None] * 3


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"models": []}, "models"),
        ({"models": [{}] * 9}, "models"),
        ({"models": [{}, {"degree": 0, "intercept": False}]}, "models.1.intercept"),
        ({"models": [{"weights": [1]}]}, "models.0.weights"),
        ({"models": [{}], "weights": [1]}, "weights"),
        ({"models": [{"log_y": True}], "y": [0, *Y[1:]]}, "models.0.log_y"),
    ],
)
async def test_a_refusal_names_the_field(client, change, field):
    response = await client.post("/api/v1/compare", json=DATA | change)
    assert response.status_code == 422
    assert ".".join(map(str, response.json()["detail"][0]["loc"][1:])) == field
