"""Links of format version 1, one for each page, must open whole and show the same numbers for ever.

stored.json is a record of what users hold: add to it, and never regenerate it.
"""

import json
import re
from decimal import Decimal
from pathlib import Path

import pytest

from whysquared.lessons import LESSONS
from whysquared.scene.links import from_fragment

STORED = json.loads(Path(__file__).with_name("stored.json").read_text(encoding="utf-8"))


NUMBER = re.compile(r"−?\d+(?:\.\d+)?")


def numbers_in(text):
    return [Decimal(number.replace("−", "-")) for number in NUMBER.findall(text)]


def assert_same_numbers(shown, stored):
    """A later release may show more digits, which must round to the stored ones."""
    for now, then in zip(numbers_in(shown), numbers_in(stored), strict=True):
        assert now.as_tuple().exponent <= then.as_tuple().exponent, (shown, stored)
        assert abs(now - then) <= Decimal("0.5").scaleb(then.as_tuple().exponent), (shown, stored)


def gaps_between_models(picture):
    """The stored verdict gives the gaps in AIC and in held-out NLL. Its words may change, but not those.

    These two models have equally many parameters, so AICc has the same gap as AIC.
    """
    a, b = ([Decimal(cell) for cell in row["cells"][-2:]] for row in picture["tables"]["comparison"]["rows"])
    return f"{a[0] - b[0]} and {a[1] - b[1]}"


def assert_shows_what_it_showed(picture, link):
    values = picture["values"] | ({"reason": gaps_between_models(picture)} if link["name"] == "lab" else {})
    for name, stored in link["values"].items():
        assert_same_numbers(values[name], stored.partition("±")[0])


def test_every_page_has_a_stored_link():
    assert {from_fragment(link["fragment"]).page for link in STORED} == {"explorer", "lab", *LESSONS}


@pytest.mark.anyio
@pytest.mark.parametrize("link", STORED, ids=lambda link: link["name"])
async def test_a_stored_link_shows_what_it_showed(client, link):
    scene = (await client.post("/api/v1/links/open", json={"fragment": link["fragment"]})).json()
    assert scene == from_fragment(link["fragment"]).model_dump(mode="json")
    picture = (await client.post(f"/api/v1/views/{scene['page']}", json={"scene": scene})).json()
    assert_shows_what_it_showed(picture, link)
    for step in link["steps"]:
        assert LESSONS[scene["page"]].step(step)
