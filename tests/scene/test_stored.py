"""Links of format version 1, one for each page, must open whole and show the same numbers for ever.

stored.json is a record of what users hold: add to it, and never regenerate it.
"""

import json
from pathlib import Path

import pytest

from whysquared.lessons import LESSONS
from whysquared.scene.links import from_fragment

STORED = json.loads(Path(__file__).with_name("stored.json").read_text(encoding="utf-8"))


def test_every_page_has_a_stored_link():
    assert {from_fragment(link["fragment"]).page for link in STORED} == {"explorer", "lab", *LESSONS}


@pytest.mark.anyio
@pytest.mark.parametrize("link", STORED, ids=lambda link: link["name"])
async def test_a_stored_link_shows_what_it_showed(client, link):
    scene = (await client.post("/api/v1/links/open", json={"fragment": link["fragment"]})).json()
    assert scene == from_fragment(link["fragment"]).model_dump(mode="json")
    values = (await client.post(f"/api/v1/views/{scene['page']}", json={"scene": scene})).json()["values"]
    assert {name: values[name] for name in link["values"]} == link["values"]
    for step in link["steps"]:
        assert LESSONS[scene["page"]].step(step)
