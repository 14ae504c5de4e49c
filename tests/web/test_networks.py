"""POST /api/v1/network gives what the engine gives, and refuses what is too much."""

import pytest

from tests.stats.network.curves import CURVES, FANS, sample
from whysquared.stats.network import NETWORK_LOSSES, train_network

pytestmark = pytest.mark.anyio

X, Y = (values.tolist() for values in sample(CURVES["wave"], FANS["growing"], seed=0, n=40))


async def post(client, **fields):
    return await client.post("/api/v1/network", json={"x": X, "y": Y, "steps": 60} | fields)


@pytest.mark.parametrize("loss", NETWORK_LOSSES)
async def test_it_answers_as_the_engine_does(client, loss):
    held_out = {"held_out_x": X[:5], "held_out_y": Y[5:10]}
    answer = (await post(client, loss=loss, predict_at=[0.2, None], seed=5, **held_out)).json()
    run = train_network(X, Y, loss, steps=60, seed=5, **held_out)
    assert answer["predicted"] == [pytest.approx(run.predict([0.2])[0]), None]
    assert answer["predicted_scale"] == [pytest.approx(run.scale_at([0.2])[0]), None]
    assert answer["path"] == {name: pytest.approx(list(values)) for name, values in vars(run.path).items()}
    assert (answer["diverged"], answer["notices"]) == (False, [])


async def test_it_predicts_at_the_data_unless_told_otherwise(client):
    assert len((await post(client)).json()["predicted"]) == len(X)
    assert (await post(client, predict_at=[])).json()["predicted"] == []


async def test_divergence_is_an_answer_with_a_notice(client):
    answer = (await post(client, loss="gaussian_nll", step_size=100)).json()
    assert answer["diverged"]
    assert answer["notices"][0]["message"].startswith("Training diverged")


@pytest.mark.parametrize(
    ("field", "fields"),
    [
        ("steps", {"steps": 10**9}),
        ("steps", {"x": X * 10, "y": Y * 10, "steps": 20_000, "units": 128}),
        ("units", {"units": 10**6}),
        ("loss", {"loss": "hinge"}),
        ("predict_at", {"predict_at": [[1, 2]]}),
        ("y", {"y": Y[1:]}),
    ],
)
async def test_a_refusal_names_the_field(client, field, fields):
    reply = await post(client, **fields)
    assert (reply.status_code, reply.json()["detail"][0]["loc"][-1]) == (422, field)
