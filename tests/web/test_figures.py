"""The call that gives a scene as a Plotly figure."""

import re
from pathlib import Path

import plotly.graph_objects as go
import pytest

from tests.charts.scenes import LONG, OTHERS, STEPS, changed, table
from whysquared.scene import Scene

pytestmark = pytest.mark.anyio


async def ask(client, scene, **options):
    body = {"scene": scene.model_dump(mode="json"), **options}
    return await client.post(f"/api/v1/views/{scene.page}/figure", json=body)


def caption_of(reply):
    return go.Figure(reply.json()).layout.annotations[-1].text.replace("<br>", " ")


async def test_built_in_data_are_credited_even_without_a_caption_and_edits_are_declared(client):
    credit = "Data: Engel’s food budgets. Each point is a Belgian household. Engel (1857), from statsmodels."
    assert caption_of(await ask(client, OTHERS["lab"], caption=False)).startswith(credit)
    edited = changed(OTHERS["lab"], {"edits.removed": [1, 2], "edits.added": [(500, 500)]})
    caption = caption_of(await ask(client, edited))
    assert credit in caption
    assert caption.endswith("For this figure, 1 point was added and 2 points were left out.")


async def test_only_edits_that_change_the_data_are_counted(client):
    moved = {1: (5, 5), 2: (6, 6), 15: (7, 7)}
    scene = changed(OTHERS["explorer"], {"data.n": 10, "edits.moved": moved, "edits.removed": [2, 2, 16]})
    caption = caption_of(await ask(client, scene))
    assert "n = 9." in caption
    assert caption.endswith("For this figure, 1 point was moved and 1 point was left out.")


async def test_long_names_do_not_push_the_edits_out_of_the_caption(client):
    scene = table(x=LONG, y=LONG.upper(), groups=[f"{n} {LONG}" for n in range(7)])
    caption = caption_of(await ask(client, changed(scene, {"edits.removed": [0]})))
    assert caption.endswith("n = 59. For this figure, 1 point was left out.")


async def test_a_lesson_says_that_its_data_are_made_up_if_it_shows_any(client):
    learners = Scene(page="yes-or-no")
    assert caption_of(await ask(client, learners, caption=False)) == "The data are made up."
    bells = Scene(page="what-sigma-controls", step="three")
    assert "made up" not in caption_of(await ask(client, bells))


async def test_the_truth_behind_simulated_data_is_not_given_away(client):
    scene = changed(OTHERS["explorer"], {"data.sigma": 1.234})
    caption = caption_of(await ask(client, scene, chart="data"))
    assert caption.endswith("for Gaussian noise with assumed σ = 1.5. The data are simulated.")
    assert "1.23" not in caption


async def test_a_lesson_does_not_declare_edits_that_its_step_leaves_out(client):
    scene = changed(STEPS["what-sigma-controls/three"], {"edits.added": [(1, 1)]})
    assert "added" not in caption_of(await ask(client, scene))


@pytest.mark.parametrize(("field", "value"), [("chart", "zebra"), ("shape", "zebra"), ("theme", "zebra")])
async def test_a_bad_option_is_refused_by_name(client, field, value):
    reply = await ask(client, OTHERS["explorer"], **{field: value})
    assert reply.status_code == 422
    assert field in reply.text
    assert value not in reply.text


def test_the_example_in_the_guide_runs(server):
    guide = (Path(__file__).parents[2] / "docs" / "sharing.md").read_text(encoding="utf-8")
    (code,) = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    exec(code.replace("http://127.0.0.1:8000", server.url), names := {})
    assert "Gentoo" in [trace.name for trace in names["figure"].data]


async def test_the_largest_table_gives_a_small_figure_that_says_it_is_a_sample(client):
    reply = await ask(client, table(n=100_000))
    assert len(reply.content) < 250_000
    assert "n = 100,000. Every row is fitted, but only a sample is drawn." in caption_of(reply)
