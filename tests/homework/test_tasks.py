"""Every task, as the exported file gives it."""

import json
import re
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup

from tests.homework import oracles
from tests.homework.reading import NUMBER, number, read_moodle
from tests.lessons.test_wording import retired_in, sentences_in
from whysquared.homework.bank import make_bank
from whysquared.homework.dice import Dice
from whysquared.homework.formats import moodle
from whysquared.homework.markup import for_page
from whysquared.homework.tasks import TASKS
from whysquared.homework.variants import fingerprint, for_bank, for_practice, is_for_practice
from whysquared.lessons import LESSONS, NUMBERS
from whysquared.scene import Table
from whysquared.scene.links import from_fragment
from whysquared.web.figures import VIEWS
from whysquared.web.replies import to_json

every_task = pytest.mark.parametrize("name", TASKS)


@cache
def exported(name):
    return read_moodle(moodle.write(make_bank((name,), 40, "tests", "https://example.edu/stats/")))


def test_every_lesson_has_a_task_and_they_come_in_order():
    assert list(dict.fromkeys(task.lesson for task in TASKS.values())) == list(LESSONS)


@every_task
def test_the_text_alone_leads_to_the_key(name):
    solve = getattr(oracles, name.replace("-", "_"))
    for asked in exported(name):
        assert solve(asked) == pytest.approx(asked.key, abs=asked.tolerance / 10), asked.text


@every_task
def test_the_question_states_its_tolerance_and_rounding_as_it_asks_is_safe(name):
    for asked in exported(name):
        assert asked.after("is within") == asked.tolerance
        assert 10 ** -asked.after("with at least") <= asked.tolerance


@every_task
def test_the_solution_reaches_the_key(name):
    for asked in exported(name):
        assert asked.key in map(number, re.findall(rf"(?:=|is) ({NUMBER})", asked.solution))


@every_task
def test_no_answer_matches_two_entries_and_only_the_key_scores(name):
    for asked in exported(name):
        assert [percent for _, _, percent, _ in asked.answers] == [100] + [0] * (len(asked.answers) - 1)
        assert len(asked.answers) > 3
        for (one, *_), (other, *_) in combinations(asked.answers, 2):
            assert abs(one - other) > 2 * asked.tolerance


@every_task
def test_advice_is_the_same_for_every_variant_so_it_holds_no_key(name):
    assert len({tuple(feedback for *_, feedback in asked.answers) for asked in exported(name)}) == 1


@every_task
def test_the_link_opens_the_data_and_does_not_print_the_key(name):
    for asked in exported(name)[:20]:
        address, fragment = asked.link.split("#")
        scene = from_fragment(fragment)
        path = {"explorer": "", "lab": "lab"}.get(scene.page, f"lessons/{scene.page}")
        assert address == f"https://example.edu/stats/{path}"
        if isinstance(scene.data, Table):
            assert scene.data.columns[-1].values in [row.tolist() for row in asked.rows]
        picture = json.loads(to_json(VIEWS[scene.page].picture(scene)))
        shown = " ".join(sentences_in([picture["values"], picture["tables"], picture["notices"]]))
        printed = [abs(number(each)) for each in re.findall(rf"{NUMBER}(?![\d.]*[%×])", shown)]
        assert printed
        assert min(abs(each - abs(asked.key)) for each in printed) > asked.tolerance, (asked.key, shown)


def test_the_scene_of_two_lines_shows_the_numbers_of_the_first():
    for asked in exported("nll-from-mse"):
        values = VIEWS["explorer"].picture(from_fragment(asked.link.split("#")[1])).values
        assert number(values["mse"]) == asked.after("(MSE) of")
        assert number(values["nll"]) == pytest.approx(asked.after("(NLL) of"), abs=0.011)


@every_task
def test_the_words_are_plain_and_the_formulas_valid(name):
    variant = for_practice(TASKS[name], 0)
    advice = [slip.advice for slip in variant.slips]
    html = for_page([*variant.question(), *variant.worked_solution(), *advice])
    assert "$" not in html and "\\" not in html
    words = BeautifulSoup(html, "html.parser").get_text()
    assert retired_in([words, variant.title, variant.link.label, variant.link.scene.exercise.prompt]) == []
    # Moodle can turn these into pictures of thumbs and hearts, and a row of underscores into the answer box.
    assert not re.search(r"\([ynh]\)|_____", exported(name)[0].html + exported(name)[0].solution)


@every_task
def test_there_are_too_many_variants_to_find_one_by_downloading_banks(name):
    """With only ten million variants, about 11 pairs of these draws would be equal."""
    dice, draws = Dice("count"), 15_000
    assert len({TASKS[name].draw(dice) for _ in range(draws)}) >= draws - 1


@every_task
def test_no_one_guess_is_often_right(name):
    variants = for_bank(TASKS[name], "guess", 200)
    keys = np.array([variant.key for variant in variants])
    assert max(np.mean(np.abs(keys - guess) <= TASKS[name].tolerance) for guess in keys) < 0.08
    assert len({str(variant.question()) for variant in variants}) == 200
    assert not any(map(is_for_practice, variants))
    for scene in (variant.link.scene for variant in variants):
        VIEWS[scene.page].knobs_of(scene)  # This refuses a setting that is out of range.
    assert np.abs(keys).max() < 1000, "a comma before three digits is read as a decimal comma"


def test_the_same_question_is_always_on_the_same_side():
    summed = TASKS["summed-effects"]
    assert fingerprint(summed((1, 0), (2, 3))) == fingerprint(summed((1.0, -0.0), (2.0, 3.0)))
    assert fingerprint(summed((1, 0), (2, 3))) != fingerprint(summed((1, 0), (2, 4)))


@every_task
def test_practice_never_draws_what_a_bank_can_hold(name):
    practised = [for_practice(TASKS[name], number) for number in range(20)]
    assert all(is_for_practice(variant) and variant.is_fair() for variant in practised)
    assert len(set(practised)) == 20


def test_the_guide_lists_every_task_with_its_lesson_and_tolerance():
    guide = (Path(__file__).parents[2] / "docs" / "homework.md").read_text("utf-8")
    listed = re.findall(r"^\| (\d+) \| `(.+?)` \| .+ \| ([\d.]+) \|$", guide, re.MULTILINE)
    assert listed == [(str(NUMBERS[task.lesson]), name, str(task.tolerance)) for name, task in TASKS.items()]
