"""A step or a knob that a lesson lacks is an error wherever it is named."""

from dataclasses import replace

import pytest

from whysquared.lessons import LESSONS
from whysquared.lessons.lesson import Step
from whysquared.web.pages.rendering import templates

LESSON = LESSONS["by-eye"]
BLOCKS = [step.block for step in LESSON.steps]


def posted(step):
    return {"scene": LESSON.opening.model_dump(mode="json") | {"step": step}}


@pytest.mark.anyio
@pytest.mark.parametrize(
    "path",
    [
        "views/by-eye",
        "views/bell-to-parabola/actions/best-line",
        "lessons/by-eye/challenge",
        "lessons/by-eye/onward",
    ],
)
async def test_a_scene_at_an_unknown_step_is_refused(client, path):
    reply = await client.post(f"/api/v1/{path}", json=posted("typo"))
    assert reply.status_code == 422
    assert reply.json()["detail"][0]["loc"][-1] == "step"


@pytest.mark.anyio
async def test_a_scene_with_no_step_is_at_the_first(client):
    empty, first, last = [
        (await client.post("/api/v1/views/by-eye", json=posted(step))).json()
        for step in ("", "predict", "remember")
    ]
    assert empty == first != last


@pytest.mark.anyio
async def test_an_unknown_step_in_the_address_opens_the_lesson(client):
    assert (await client.get("/lessons/by-eye?step=typo")).text == (await client.get("/lessons/by-eye")).text


@pytest.mark.anyio
@pytest.mark.parametrize(("stored", "opened"), [("typo", "predict"), ("check", "check")])
async def test_a_link_or_a_file_at_an_unknown_step_opens_at_the_first(client, stored, opened):
    link = (await client.post("/api/v1/links", json=posted(stored))).json()
    assert (await client.post("/api/v1/links/open", json=link)).json()["step"] == opened
    assert (await client.post("/api/v1/scenes/open", json=posted(stored)["scene"])).json()["step"] == opened


@pytest.mark.anyio
async def test_the_explorer_sends_newcomers_to_the_short_route(client):
    assert 'lessons">Take the short route' in (await client.get("/")).text


@pytest.mark.parametrize("way", ["sets", "glides"])
@pytest.mark.parametrize("settings", [{"typo": 1}, {"data.typo": 1}, {"typo.n": 1}, {"left": 1000}])
def test_a_step_cannot_set_what_the_scene_lacks(way, settings):
    with pytest.raises(ValueError, match=r"typo|left"):
        replace(LESSON, steps=[*LESSON.steps, Step("extra", "Try", "Extra", **{way: settings})])


def test_two_steps_cannot_share_a_name():
    with pytest.raises(ValueError, match="two steps"):
        replace(LESSON, steps=[*LESSON.steps, Step("try", "Try", "Again")])


def test_the_cover_must_be_a_step():
    with pytest.raises(ValueError, match="typo"):
        replace(LESSON, cover=("typo", "data"))


@pytest.mark.parametrize(("blocks", "named"), [(BLOCKS[1:], BLOCKS[0]), ([*BLOCKS, "step_typo"], "typo")])
def test_steps_and_prose_must_match(blocks, named):
    with pytest.raises(ValueError, match=named):
        LESSON.check_prose(blocks)


@pytest.mark.parametrize(
    "source",
    [
        '{{ macros.readout("sse", "SSE", when="step=try|typo") }}',
        '{{ macros.switch("knobs.left", "Left", when="step!=typo") }}',
        '{% call parts.group(when="step=typo") %}{% endcall %}',
        '{% call parts.line("Why", {"typo": 1}) %}{% endcall %}',
    ],
)
def test_prose_cannot_name_what_the_lesson_lacks(source):
    imports = (
        '{% import "macros.html" as macros with context %}'
        '{% import "lesson_macros.html" as parts with context %}'
    )
    with pytest.raises(ValueError, match="typo"):
        templates.from_string(imports + source).render(lesson=LESSON, values={})
