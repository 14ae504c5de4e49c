"""Links of format version 1, one for each page, must open whole and show the same numbers for ever.

stored.json is a record of what users hold: add to it, and never regenerate it.
"""

import json
from pathlib import Path

import pytest

from whysquared.lessons import LESSONS
from whysquared.scene.links import from_fragment
from whysquared.web.figures import VIEWS

STORED = json.loads(Path(__file__).with_name("stored.json").read_text(encoding="utf-8"))


def test_every_page_has_a_stored_link():
    assert {from_fragment(link["fragment"]).page for link in STORED} == {"explorer", "lab", *LESSONS}


@pytest.mark.parametrize("link", STORED, ids=lambda link: link["name"])
def test_a_stored_link_shows_what_it_showed(link):
    scene = from_fragment(link["fragment"])
    values = VIEWS[scene.page].picture(scene).values
    assert {name: values[name] for name in link["values"]} == link["values"]
    for step in link["steps"]:
        assert LESSONS[scene.page].step(step)
