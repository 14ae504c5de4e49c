"""`/score` with a model's own predictions."""

import pytest
from scipy import stats

pytestmark = pytest.mark.anyio

OWN = {"y": [1, 0, 1], "predictions": [0.5, 0.25, 0.75]}
BERNOULLI, POISSON = ({"noise": {"family": family}} for family in ("bernoulli", "poisson"))


@pytest.mark.parametrize(
    ("extra", "oracle"),
    [
        ({"scales": 2}, stats.norm(OWN["predictions"], 2).logpdf),
        ({"noise": {"scale": 2}}, stats.norm(OWN["predictions"], 2).logpdf),
        ({"scales": [[1], [2], [3]]}, stats.norm(OWN["predictions"], [1, 2, 3]).logpdf),
        ({"scales": 2, "noise": {"family": "student_t", "df": 3}}, stats.t(3, OWN["predictions"], 2).logpdf),
        (BERNOULLI, stats.bernoulli(OWN["predictions"]).logpmf),
        (POISSON, stats.poisson(OWN["predictions"]).logpmf),
    ],
)
async def test_predictions_are_scored(client, extra, oracle):
    answer = (await client.post("/api/v1/score", json=OWN | extra)).json()
    assert answer["nll"] == pytest.approx(-oracle(OWN["y"]).sum())
    assert answer["nll_per_point"] == pytest.approx(-oracle(OWN["y"]).mean())


@pytest.mark.parametrize(
    ("changes", "field", "cause"),
    [
        ({"x": [1, 2, 3], "coefficients": [1, 2]}, "predictions", "not both"),
        ({"predictions": None}, "coefficients", "give either coefficients, or predictions"),
        ({"predictions": None, "coefficients": [1]}, "x", "is needed with coefficients"),
        ({"y": []}, "y", "must hold between 1 and"),
        ({"y": [None] * 3}, "y", "must hold between 1 and"),
        ({"predictions": [1, 2]}, "predictions", "y has 3 rows and predictions has 2"),
        ({"predictions": [[1, 2]] * 3}, "predictions", "its length must be at most 1"),
        ({"predictions": [1, None, 2]}, "predictions", "row 2 has none"),
        ({"predictions": [1, 2, 1e200]}, "predictions", "row 3 is larger"),
        ({"predictions": [1, "a", 2]}, "predictions", "must be a number"),
        ({"predictions": [1, 0, 1]}, "scales", "must be given, because so many predictions equal their y"),
        ({"scales": [1, 2]}, "scales", "y has 3 rows and scales has 2"),
        ({"scales": []}, "scales", "scales has 0"),
        ({"scales": 0}, "scales", "must be above 0"),
        ({"scales": "wide"}, "scales", "must be a number"),
        ({"scales": [1, 1, -1], "y": [None, 0, 1]}, "scales", "row 3 has 0 or less"),
        ({"scales": [1, 1e-200, 1]}, "scales", "row 2 is smaller"),
        ({"scales": 1, "noise": {"scale": 1}}, "scales", "not both"),
        (BERNOULLI | {"scales": 1}, "scales", "has no scale"),
        (BERNOULLI | {"predictions": [0.5, -2, 3]}, "predictions", "not logits, and row 2"),
        (
            BERNOULLI | {"predictions": [0.5, 1, 1]},
            "predictions",
            "row 2 gives its y a probability of exactly 0",
        ),
        (BERNOULLI | {"y": [0, 1, 2]}, "y", "0 or 1, and row 3"),
        (POISSON | {"predictions": [0.5, -2, 3]}, "predictions", "not their logs, and row 2"),
        (POISSON | {"predictions": [0, 1, 1]}, "predictions", "row 1 gives its y a probability of exactly 0"),
        (POISSON | {"predictions": None, "x": [1, 2, 3], "coefficients": [0, 99]}, "coefficients", "row 3"),
    ],
)
async def test_a_refusal_names_the_field_and_the_cause(client, changes, field, cause):
    reply = await client.post("/api/v1/score", json=OWN | changes)
    assert reply.status_code == 422
    [problem] = reply.json()["detail"]
    assert problem["loc"][1] == field
    assert cause in problem["msg"]
