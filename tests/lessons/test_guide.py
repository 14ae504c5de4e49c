"""The recipe in docs/lessons.md, followed to the letter in a copy of the app, adds a lesson."""

import re
import shutil
from pathlib import Path

import httpx
import pytest

from tests.servers import serve
from whysquared.lessons import LESSONS

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs/lessons.md").read_text(encoding="utf-8")
NUMBER = len(LESSONS) + 1


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    package = tmp_path_factory.mktemp("recipe") / "whysquared"
    shutil.copytree(ROOT / "app", package)
    for folder in ("static", "templates"):
        shutil.copytree(ROOT / folder, package / folder)
    *files, (course, line) = re.findall(r"`app/(\S+)`:\n\n```\w+\n(.*?)```", GUIDE, re.DOTALL)
    for name, content in files:
        (package / name).parent.mkdir(exist_ok=True)
        (package / name).write_text(content, encoding="utf-8")
    listing = (package / course).read_text(encoding="utf-8")
    (package / course).write_text(listing.replace("\n}", f"\n{line}}}", 1), encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(package.parent))
        with serve() as server, httpx.Client(base_url=server.url, timeout=60) as client:
            yield client


def test_the_page_has_its_number_its_steps_and_its_facts(site):
    page = site.get("/lessons/tip-it-over").text
    assert f"Lesson {NUMBER}</a> Tip it over" in page
    assert re.findall(r'data-step="(\w+)"', page) == ["predict", "challenge", "remember"]
    assert "fewer than 20 outliers" in page


def test_the_course_leads_to_it(site):
    assert f"<span>{NUMBER}</span> Tip it over" in site.get("/lessons").text
    assert "Next lesson: Tip it over" in site.get(f"/lessons/{list(LESSONS)[-1]}").text


@pytest.mark.parametrize(("added", "met"), [([], False), ([[10, -99]], True)])
def test_it_draws_and_judges(site, added, met):
    sent = {"scene": {"page": "tip-it-over", "step": "challenge", "edits": {"added": added}}}
    assert site.post("/api/v1/views/tip-it-over", json=sent).json()["charts"]
    assert site.post("/api/v1/lessons/tip-it-over/challenge", json=sent).json()["met"] == met
