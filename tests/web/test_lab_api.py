import csv
import io
import json
import shlex

import numpy as np
import pytest

from tests.lab.scenes import analysed, built_in, model, scene, table
from whysquared.lessons import LESSONS
from whysquared.stats import score_fit

pytestmark = pytest.mark.anyio


async def ask(client, path, scene, **more):
    reply = await client.post(f"/api/v1/{path}", json={"scene": scene.model_dump(mode="json"), **more})
    assert reply.status_code == 200, reply.text
    return reply.json()


async def rows_of(client, scene):
    return list(csv.reader(io.StringIO((await ask(client, "lab/rows", scene))["text"])))


async def test_rows_carry_each_model_s_fit_in_the_units_of_y(client):
    x, y = np.array([1, 2, 4, 5, 6.0]), np.array([2, 3, 50, 7, 9.0])
    data = table(x=[1, 2, None, 4, 5, 6], y=[2, 3, 1, 50, 7, 9])
    head, *rows = await rows_of(
        client, scene(data, edits={"removed": [3]}, rivals=[{"terms": {"log_y": True}}])
    )
    assert head == ["row", "used", "x", "y", "fitted A", "residual A", "fitted B", "residual B"]
    used = np.array([1, 1, 0, 1, 1], bool)
    a = np.polyval(np.polyfit(x[used], y[used], 1), x)
    b = np.exp(np.polyval(np.polyfit(x[used], np.log(y[used]), 1), x))
    assert (
        pytest.approx(np.array([[1, 2, 4, 5, 6], used, x, y, a, y - a, b, y - b])) == np.array(rows, float).T
    )


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("=1+1", "'=1+1"),
        ("+a", "'+a"),
        ("-a", "'-a"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("\t\r\n=1", "'=1"),
        ("a;=1", "a;'=1"),
        ('<b>"a", b</b>', '<b>"a", b</b>'),
    ],
)
async def test_a_name_is_never_a_formula(client, name, written):
    head, *_ = await rows_of(client, scene(table(**{name: [1, 2, 3], "y": [1, 3, 2]})))
    assert head[2:4] == [written, "y"]


@pytest.mark.parametrize(
    "parts",
    [
        {},
        {"model": model("student_t", scale=80, degree=2, prior_sd=1), "edits": {"removed": [137]}},
        {"model": model("laplace", scale=5, log_scale_degree=1), "terms": {"log_x": True, "log_y": True}},
        {"data": "stack-loss", "variables": {"x": ["air flow", "water temperature"]}},
        {"data": {"source": "simulated", "n": 1500}, "model": model("huber")},
    ],
)
async def test_the_curl_call_gives_the_numbers_on_screen(client, parts):
    shown = scene(**parts)
    code = await ask(client, "lab/code", shown, site="http://test/")
    _, address, *_, body = shlex.split(code["curl"].replace("\\\n", ""), comments=True)
    if code["request"]:
        assert body == f"@{code['request']['name']}"
        body = code["request"]["text"]
    answer, fitted = (await client.post(address, json=json.loads(body))).json(), analysed(shown).chosen_fit
    added = float(code["curl"].split(" add ")[1].split()[0]) if shown.terms.log_y else 0
    assert answer["coefficients"] == pytest.approx(fitted.coefficients)
    assert answer["nll"] + added == pytest.approx(
        score_fit(fitted.fit, fitted.candidate.terms.log_y).nll, abs=1e-4
    )


async def test_code_for_no_fit_is_refused_with_the_cause(client):
    reply = await client.post(
        "/api/v1/lab/code", json={"scene": {"data": built_in("anscombe-4"), "model": {"degree": 3}}}
    )
    assert reply.status_code == 422
    assert "distinct x values" in reply.json()["detail"][0]["msg"]


async def test_a_table_has_moved_and_added_points_written_in(client):
    edits = {"moved": {1: (8, 9), 7: (0, 0)}, "added": [(5, 6)], "removed": [0]}
    found = await ask(client, "lab/table", scene(table(x=[1, 2], z=[None, 4], y=[3, 4]), edits=edits))
    assert [column["values"] for column in found["columns"]] == [[1, 8, 5], [None, 4, None], [3, 9, 6]]


@pytest.mark.parametrize("slug", LESSONS)
async def test_a_lesson_s_scene_opens_with_a_fit(client, slug):
    lesson = LESSONS[slug]
    picture = await ask(client, "views/lab", lesson.onward(lesson.opening, lesson.view.knobs()))
    assert picture["charts"][0]["coefficients"]


async def test_the_page_arrives_with_its_verdict(client):
    assert "The data strongly favour B." in (await client.get("/lab")).text
