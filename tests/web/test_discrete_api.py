"""Bernoulli and Poisson through the API: a right answer, or a refusal that names its cause."""

import numpy as np
import pytest
import statsmodels.api as sm

from whysquared.web.figures import VIEWS

pytestmark = pytest.mark.anyio

X = list(range(12))
DATA = {"bernoulli": [0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1], "poisson": [0, 1, 0, 2, 1, 4, 3, 3, 7, 6, 11, 9]}
both = pytest.mark.parametrize("family", DATA)


def body(family, **rest):
    return {"x": X, "y": DATA[family], "noise": {"family": family}} | rest


@both
async def test_a_fit_is_that_of_statsmodels(client, family):
    answer = (await client.post("/api/v1/fit", json=body(family, predict_at=[5, 1e6]))).json()
    model = sm.Logit if family == "bernoulli" else sm.Poisson
    expected = model(DATA[family], sm.add_constant(X)).fit(disp=0)
    for field, values in {"coefficients": expected.params, "standard_errors": expected.bse}.items():
        assert answer[field] == pytest.approx(values)
    assert answer["fitted"] == pytest.approx(expected.predict())
    assert [answer["nll"], answer["aic"]] == pytest.approx([-expected.llf, expected.aic])
    assert answer["predicted"][0] == pytest.approx(expected.predict()[5])
    assert answer["predicted_lower"][0] == 0 < answer["predicted_upper"][0]
    assert answer["scale"] is answer["predicted_scale"] is answer["least_squares"] is None


@both
async def test_every_call_that_takes_a_noise_answers_or_refuses(client, family):
    spec = (await client.get("/openapi.json")).json()
    answered = set()
    for path, calls in spec["paths"].items():
        content = calls.get("post", {}).get("requestBody", {}).get("content", {})
        name = content.get("application/json", {}).get("schema", {}).get("$ref", "").split("/")[-1]
        schema = spec["components"]["schemas"].get(name, {})
        if "noise" not in schema.get("properties", {}):
            continue
        own = {field: value for field, value in body(family).items() if field in schema["properties"]}
        response = await client.post(path, json=schema["examples"][0] | own)
        if response.status_code == 200:
            answered.add(path.removeprefix("/api/v1"))
        else:
            assert response.status_code == 422, path
    assert {"/fit", "/checks", "/qq"} <= answered <= {"/fit", "/checks", "/qq", "/held-out", "/score"}


@both
async def test_no_figure_fails_on_a_discrete_model(client, family):
    for page, view in VIEWS.items():
        for step in view.steps or [""]:
            scene = {"page": page, "step": step, "model": {"noise": {"family": family}}}
            response = await client.post(f"/api/v1/views/{page}", json={"scene": scene})
            assert response.status_code in (200, 422), (page, step)


@pytest.mark.parametrize(
    ("path", "changes", "place", "words"),
    [
        ("fit", {"noise": {"family": "poisson", "scale": 2}}, ["noise", "scale"], "no scale"),
        ("fit", {"noise": {"family": "poisson", "df": 2}}, ["noise", "df"], "not a parameter"),
        ("fit", {"weights": [1] * 12}, ["weights"], "no scale"),
        ("fit", {"noise": {"family": "bernoulli"}}, ["y"], "row 4 and 7 more"),
        ("held-out", {"y": [None, *[1] * 10, 0.5]}, ["y"], "and row 12 does not"),
        ("held-out", {"y": [0] * 5 + [3] + [0] * 6}, ["y"], "once some rows are held out, every y is 0"),
        ("held-out", {"test": {"x": [1, 2], "y": [1, -1]}}, ["y"], "row 2 does not"),
        ("gradient-descent", {"step_size": 0.1}, ["noise", "family"], "added to the curve"),
    ],
)
async def test_a_refusal_names_the_field_and_the_cause(client, path, changes, place, words):
    response = await client.post(f"/api/v1/{path}", json=body("poisson", **changes))
    assert response.status_code == 422
    assert response.json()["detail"][0]["loc"][1:] == place
    assert words in response.json()["cause"]


async def test_compare_refuses_to_rank_a_density_and_names_a_model_that_cannot_fit(client):
    ask = {"x": X, "y": DATA["poisson"], "models": [{}, {"noise": {"family": "poisson"}}]}
    answer = (await client.post("/api/v1/compare", json=ask)).json()
    assert (answer["best"], answer["strength"]) == (None, "none")
    assert "density" in answer["reason"]
    assert np.isfinite([each["nll"] for each in answer["models"]]).all()
    response = await client.post("/api/v1/compare", json=ask | {"y": [0.5] * 12})
    assert response.status_code == 422
    assert response.json()["detail"][0]["msg"].startswith("models.1.noise.family")
