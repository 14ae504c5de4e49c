"""What holds for the words of the whole course: its questions, its terms and the time that it states."""

import json
import re
from collections import Counter

import httpx
import pytest
from bs4 import BeautifulSoup

from whysquared.glossary import TERMS
from whysquared.lessons import LESSONS
from whysquared.lessons.route import ROUTE
from whysquared.web.replies import to_json

pytestmark = pytest.mark.anyio

OTHER_PAGES = ["", "lessons", "summary", "derivation", "teach", "lab", "class", "glossary"]
OTHER_PAGES += ["libraries", "practice", "teach/homework"]
# Each of these has a standard name: residual, quadratic term, log term, Gaussian, spread, held-out data.
RETIRED = re.compile(
    r"\b(miss(es)?|misfit|normaliser|rent|plinth|bells?(?![- ](shape|curve))|quiet\w*|loud\w*|ghost|"
    r"(fresh|new) (data|points)|(NLL|nats) a point|log\W?2π)\b",
    re.IGNORECASE,
)
NOT_SHOWN = {"ink", "name", "kind", "layout", "sets_x", "sets_y"}
WORDS_PER_MINUTE = 130
"""Careful reading in a second language."""
MINUTES_WITH_A_FIGURE = 0.5


@pytest.fixture(scope="module")
async def pages(app):
    paths = [*OTHER_PAGES, *(f"lessons/{slug}" for slug in LESSONS)]
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://test") as client:
        return {path: BeautifulSoup((await client.get(f"/{path}")).text, "html.parser") for path in paths}


@pytest.fixture(scope="module")
def questions(pages):
    """For each question, its options as they read, and the place of the right one."""
    found = [question.select(".option") for page in pages.values() for question in page.select(".question")]
    assert len(found) == sum(len(lesson.questions) for lesson in LESSONS.values())
    return [
        ([each.get_text() for each in options], [each.has_attr("data-right") for each in options].index(True))
        for options in found
    ]


def chance(questions):
    return sum(1 / len(options) for options, _ in questions)


@pytest.mark.parametrize("extreme", [min, max])
async def test_length_does_not_give_the_right_option_away(questions, extreme):
    guessed = [options[right] for options, right in questions if options[right] == extreme(options, key=len)]
    assert len(guessed) <= 1.4 * chance(questions), guessed


async def test_position_does_not_give_it_away(questions):
    places = Counter(right for _, right in questions)
    last = sum(right == len(options) - 1 for options, right in questions)
    assert max(*places.values(), last) <= 1.4 * chance(questions), places
    assert min(places[0], places[1], places[2]) >= 0.5 * chance(questions), places


async def test_the_answer_is_sometimes_yes_and_sometimes_no(questions):
    answers = Counter(re.match(r"\w*", options[right])[0] for options, right in questions)
    assert min(answers["Yes"], answers["No"]) >= (answers["Yes"] + answers["No"]) / 4 > 0, answers


def terms_in(part):
    return {term["data-defined"] for term in part.select("[data-defined]")}


def uses(part, key):
    return key in terms_in(part) or TERMS[key].name.lower() in part.get_text().lower()


async def test_every_term_is_used_outside_the_glossary(pages):
    parts = [page.main for path, page in pages.items() if path != "glossary"]
    assert [key for key in TERMS if not any(uses(part, key) for part in parts)] == []


async def test_a_page_has_the_meanings_of_its_own_terms_and_no_others(pages):
    for path, page in pages.items():
        sent = sorted(meaning["id"].removeprefix("meaning-") for meaning in page.select(".meaning"))
        assert sent == sorted(terms_in(page)), path
        assert not page.select(":is(a, button, label, summary) .defined"), path


async def test_the_glossary_links_each_term_to_a_step_that_names_it(pages):
    unnamed = []
    for key in TERMS:
        path, _, step = (
            pages["glossary"].select_one(f"#{key} a")["href"].removeprefix("./").partition("?step=")
        )
        part = pages[path].select_one(f'[data-step="{step}"]' if step else "main")
        if not uses(part, key):
            unnamed.append(key)
    assert unnamed == []


def sentences_in(content):
    if isinstance(content, dict):
        content = [value for key, value in content.items() if key not in NOT_SHOWN]
    if isinstance(content, list):
        return [sentence for part in content for sentence in sentences_in(part)]
    return [content] if isinstance(content, str) else []


def retired_in(sentences):
    return [
        " ".join(sentence[max(0, found.start() - 30) : found.end() + 30].split())
        for sentence in dict.fromkeys(sentences)
        for found in RETIRED.finditer(sentence)
    ]


@pytest.mark.parametrize("path", [*OTHER_PAGES, *(f"lessons/{slug}" for slug in LESSONS)])
async def test_no_page_uses_a_retired_word(pages, path):
    page = pages[path]
    labels = [part[name] for name in ("aria-label", "title") for part in page.select(f"[{name}]")]
    pictures = [json.loads(script.string)["picture"] for script in page.select("#opening, #attempt")]
    assert retired_in([page.body.get_text(), *labels, *sentences_in(pictures)]) == []


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=list(LESSONS))
async def test_no_picture_or_verdict_uses_a_retired_word(lesson):
    shown = []
    for step in lesson.steps:
        knobs = {name: value for name, value in {**step.sets, **step.glides}.items() if "." not in name}
        scene = lesson.opening.model_copy(update={"step": step.name, "knobs": knobs})
        shown += [lesson.view.picture(scene), lesson.challenge(scene, lesson.view.knobs_of(scene))]
    assert retired_in(sentences_in(json.loads(to_json(shown)))) == []


def time_for(step):
    """Minutes to read a step, with one reply to its question, and to use its figure."""
    unread = sum(len(reply.get_text().split()) for reply in step.select(".reply.wrong, .held-back"))
    return (len(step.get_text().split()) - unread) / WORDS_PER_MINUTE + MINUTES_WITH_A_FIGURE


async def test_the_stated_times_fit_the_steps(pages):
    steps = [pages[f"lessons/{stop.slug}"].select_one(f'[data-step="{stop.step}"]') for stop in ROUTE]
    every = [step for page in pages.values() for step in page.select(".step")]
    stated = [int(found) for found in re.findall(r"about (\d+) minutes", pages["lessons"].get_text())]
    needed = [sum(map(time_for, steps)), sum(map(time_for, every)) / len(LESSONS)]
    assert stated == pytest.approx(needed, abs=3)
    assert stated[0] <= 30
