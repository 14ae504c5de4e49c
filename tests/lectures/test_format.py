"""stored.json holds a lecture in format version 1. Never regenerate it: later releases must open it."""

import base64
import json
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whysquared.errors import InputError
from whysquared.lectures import links
from whysquared.lectures.lecture import MAX_ITEMS, Lecture, SceneItem
from whysquared.scene import Column, Scene, Table

STORED = json.loads((Path(__file__).parent / "stored.json").read_text(encoding="utf-8"))
FILE, LINK = STORED["file"], STORED["link"]
STEP = {"kind": "step", "lesson": "by-eye", "step": "try"}


def holds(opened, stored):
    """Whether nothing stored is lost. A later release may add fields."""
    if isinstance(stored, dict):
        return all(key in opened and holds(opened[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(opened) == len(stored) and all(map(holds, opened, stored))
    return opened == stored


def with_items(*items):
    return json.dumps(FILE | {"items": items}).encode()


@pytest.mark.anyio
async def test_the_stored_link_and_file_open_whole_and_their_scenes_draw(client):
    from_link = (await client.post("/api/v1/lectures/links/open", json={"fragment": LINK})).json()
    from_file = (await client.post("/api/v1/lectures/open", json=FILE)).json()
    assert from_link == from_file
    assert holds(from_file, FILE)
    assert {item["kind"] for item in FILE["items"]} == {"step", "scene", "question", "eye-fit"}
    for scene in (item["scene"] for item in from_file["items"] if item["kind"] == "scene"):
        assert (await client.post(f"/api/v1/views/{scene['page']}", json={"scene": scene})).json()["charts"]


@pytest.mark.anyio
async def test_a_link_is_the_file_deflated(client):
    fragment = (await client.post("/api/v1/lectures/links", json={"lecture": FILE})).json()["fragment"]
    name, _, packed = fragment.partition("=")
    assert name == "lecture"
    assert holds(json.loads(zlib.decompress(base64.urlsafe_b64decode(packed + "=="))), FILE)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_opens_after_an_editor_has_saved_it(encoding):
    text = json.dumps(FILE, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    assert links.from_file(text.encode(encoding)) == links.from_fragment(LINK)


@settings(max_examples=50)
@given(st.integers(8, len(LINK) - 1), st.text(max_size=2), st.booleans())
def test_a_damaged_link_never_opens_as_another_lecture(place, patch, is_cut):
    with suppress(InputError):
        damaged = LINK[:place] + patch + ("" if is_cut else LINK[place + 1 :])
        assert links.from_fragment(damaged) == links.from_fragment(LINK)


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a Why Squared lecture"),
        (b"x,SECRET\n1,2\n", "not a Why Squared lecture"),
        (b"[1]", "not a Why Squared lecture"),
        (json.dumps(FILE).encode()[:-40], "damaged or was cut short"),
        (Scene().model_dump_json().encode(), "a scene, not a lecture"),
        (b'{"format": "lecture"}', "no version number"),
        (json.dumps(FILE | {"version": 2, "SECRET": 1}).encode(), "newer"),
        (json.dumps(FILE | {"title": ["SECRET"]}).encode(), "damaged: it holds"),
        (with_items({"kind": "scene", "scene": {"version": 2}}), "newer"),
        (with_items(STEP, {"kind": "SECRET"}), "item 2 holds"),
        (with_items(STEP, STEP, STEP | {"minutes": -1}), "item 3 holds"),
        (with_items(STEP | {"notes": "\ud800"}), "item 1 holds"),
        (with_items({"kind": "question", "question": {"kind": "number", "text": " "}}), "item 1 holds"),
        (with_items(STEP, STEP | {"step": "secret"}), "item 2 of this lecture needs a lesson or step"),
        (with_items(STEP | {"lesson": "secret"}), "item 1 of this lecture needs a lesson or step"),
        (with_items({"kind": "scene", "scene": {"page": "secret"}}), "item 1 of this lecture needs"),
        (with_items(*[STEP] * (MAX_ITEMS + 1)), f"at most {MAX_ITEMS} items"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_the_refusal_names_the_cause_and_repeats_nothing(client, content, cause):
    reply = await client.post("/api/v1/lectures/open", content=content)
    assert reply.status_code == 422
    assert cause in reply.json()["cause"]
    assert "secret" not in reply.text.lower()


@pytest.mark.anyio
async def test_a_lecture_given_as_a_scene_says_where_to_open_it(client):
    assert "Teachers page" in (await client.post("/api/v1/scenes/open", json=FILE)).json()["cause"]


def test_a_large_lecture_has_a_file_but_no_link():
    table = Table(columns=[Column(name="x", values=np.random.default_rng(0).random(2000).tolist())])
    lecture = Lecture(items=(SceneItem(kind="scene", scene=Scene(page="lab", data=table)),))
    assert links.to_fragment(lecture) is None
    assert links.from_file(lecture.model_dump_json().encode()) == lecture


def test_the_file_in_the_guide_opens():
    guide = (Path(__file__).parents[2] / "docs/lectures.md").read_text(encoding="utf-8")
    assert len(links.from_file(guide.split("```")[1].removeprefix("json").encode()).items) == 4
