"""A table that was sent once stands in for itself, for the page that knows its key and for nobody else."""

import secrets

import httpx
import numpy as np
import pytest

from whysquared.web.app import create_app
from whysquared.web.computing.kept_tables import KeptTable
from whysquared.web.replies import to_json

pytestmark = pytest.mark.anyio


@pytest.fixture(scope="module")
def app():
    app = create_app()
    yield app
    app.state.pools.stop()


def scene_of(rows, slope=2):
    x = np.linspace(0, 1, rows)
    columns = {"x": x, "y": slope * x + np.random.default_rng(0).normal(size=rows)}
    table = [{"name": name, "values": values.tolist()} for name, values in columns.items()]
    return {"data": {"source": "table", "columns": table}}


async def draw(client, scene, view="explorer", **headers):
    headers = {f"{verb}-Table": key for verb, key in headers.items()}
    return await client.post(f"/api/v1/views/{view}", json={"scene": scene}, headers=headers)


@pytest.mark.parametrize(("view", "rows"), [("explorer", 100), ("explorer", 3000), ("lab", 100)])
async def test_a_kept_table_gives_the_picture_that_the_table_gives(client, view, rows):
    key, edits = secrets.token_hex(16), {"edits": {"removed": [3]}}
    for slope in (2, -5):  # A key that is used again names the new table.
        scene = scene_of(rows, slope)
        assert (await draw(client, scene, view, Keep=key)).status_code == 200
        expected = (await draw(client, scene | edits, view)).json()
        for _ in range(3):
            assert (await draw(client, edits, view, Use=key)).json() == expected


async def test_another_key_another_worker_and_a_forgotten_table_all_ask_for_it_again(
    app, client, monkeypatch
):
    key, scene = secrets.token_hex(16), scene_of(100)
    await draw(client, scene, Keep=key)
    async with httpx.AsyncClient(
        transport=httpx.ASGITransport(create_app()), base_url="http://test"
    ) as other:
        replies = [await draw(other, {}, Use=key), await draw(client, {}, Use=secrets.token_hex(16))]
    monkeypatch.setattr(app.state.tables, "limit", 1)
    await draw(client, scene, Keep=secrets.token_hex(16))
    replies.append(await draw(client, {}, Use=key))
    assert [(reply.status_code, reply.content) for reply in replies] == 3 * [(204, b"")]


async def test_every_computing_call_that_takes_a_scene_takes_a_kept_table(app, client):
    document, scene, key = app.openapi(), scene_of(30), secrets.token_hex(16)
    await draw(client, scene, Keep=key)
    paths = []
    for path, methods in document["paths"].items():
        body = methods.get("post", {}).get("requestBody", {}).get("content", {}).get("application/json", {})
        schema = document["components"]["schemas"].get(
            body.get("schema", {}).get("$ref", "").split("/")[-1], {}
        )
        if "scene" in schema.get("properties", {}) and "{code}" not in path:
            paths.append(path.format(name="explorer", action="best-scale", slug="by-eye"))
            more = {"site": "http://test/"} if "site" in schema["properties"] else {}
            whole = await client.post(paths[-1], json={"scene": scene} | more)
            kept = await client.post(paths[-1], json={"scene": {}} | more, headers={"Use-Table": key})
            assert (kept.status_code, kept.content) == (200, whole.content), path
    assert {"/api/v1/lab/rows", "/api/v1/lab/code", "/api/v1/links"} < set(paths)
    other = await client.post("/api/v1/simulate", json={"n": 5}, headers={"Use-Table": key})
    assert other.status_code == 400


@pytest.mark.parametrize("key", ["", "1", "g" * 32])
async def test_a_key_that_could_be_guessed_is_refused(client, key):
    reply = await draw(client, scene_of(5), Keep=key)
    assert (reply.status_code, "Keep-Table" in reply.json()["detail"]) == (400, True)


@pytest.mark.parametrize("scene", [{}, {"data": {"source": "table", "columns": []}}])
async def test_a_body_that_held_no_sound_table_is_refused_when_it_is_used(client, scene):
    key = secrets.token_hex(16)
    await draw(client, scene, Keep=key)
    assert (await draw(client, {}, Use=key)).status_code == 422


def test_a_process_reads_a_table_once():
    name = secrets.token_hex()
    assert KeptTable(name, to_json({"scene": scene_of(5)})).read() is KeptTable(name).read()
