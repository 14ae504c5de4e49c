"""Exported figures as Plotly really draws them: no text is cut off, covered or crossed by a curve."""

import json
from pathlib import Path

import pytest

from tests.charts.scenes import OTHERS, STEPS
from whysquared.charts.export import figure_of
from whysquared.lessons import LESSONS
from whysquared.web.figures import VIEWS
from whysquared.web.pages.assets import PLOTLY, assets
from whysquared.web.replies import to_json

FIND_FAULTS = Path(__file__).with_name("faults.js").read_text(encoding="utf-8")
THREE = "what-sigma-controls/plinth"
WIDE = [THREE, *(f"{slug}/{lesson.cover[0]}" for slug, lesson in LESSONS.items()), *OTHERS]
SQUARE = [THREE, "other-noise/huber", "explorer", "lab/checks", "lab/long-names", "lab/log-axes"]


@pytest.fixture(scope="module")
def faults_in(browser):
    with browser.new_page() as page:
        page.add_script_tag(content=assets()[PLOTLY].content.decode())
        yield lambda figure: page.evaluate(FIND_FAULTS, json.dumps(figure))


def figure(name, shape="wide"):
    scene = (STEPS | OTHERS)[name]
    return json.loads(to_json(figure_of(VIEWS[scene.page].picture(scene, for_export=True), shape=shape)))


@pytest.mark.parametrize(("shape", "names"), [("wide", WIDE), ("square", SQUARE)])
def test_every_text_is_clear(faults_in, shape, names):
    found = {name: faults for name in names if (faults := faults_in(figure(name, shape)))}
    assert not found


def test_each_kind_of_fault_would_be_found(faults_in):
    spoilt = figure(THREE)
    title, on_a_curve, *_, caption = spoilt["layout"]["annotations"]
    title["yshift"] += 40
    on_a_curve["xshift"] = on_a_curve["yshift"] = 0
    caption["yshift"] += 35
    assert {fault.split(":")[0] for fault in faults_in(spoilt)} == {"cut off", "crossed", "overlap"}
