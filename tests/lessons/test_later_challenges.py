"""The challenges of lessons 7 to 12 are fair: they can be found, and their hints and numbers are true."""

import itertools
import re

import numpy as np
import pytest

from whysquared.lessons import LESSONS
from whysquared.lessons.other_noise.figure import OFFERED
from whysquared.web.pages.rendering import templates

GRIDS = {
    "finds-the-mean": {"loss": ["pinball"], "tau": np.arange(5, 96) / 100},
    "one-bad-point": {"x": np.linspace(-1, 31, 14), "y": np.linspace(-5, 23, 14)},
    "varying-noise": dict.fromkeys(["left", "right"], np.geomspace(0.1, 25, 16)),
    "gradients": {"shift": [0, 3, 5, 8], "unit": [1, 2, 3, 4], "rate": np.geomspace(0.001, 1, 7)},
    "other-gaussian": {"sigma": np.geomspace(1, 6, 14), "tau": np.geomspace(0.12, 3, 30)},
}
"""Settings of each challenge's controls, evenly spaced on screen."""
MOVES = {
    "finds-the-mean": {"Raise τ": {"tau": (1, 0.02)}, "Lower τ": {"tau": (1, -0.02)}},
    "one-bad-point": {"to the right": {"x": (1, 2)}, "drag it down": {"y": (1, -2)}},
    "varying-noise": {
        "Raise σ at the smallest": {"left": (1.15, 0)},
        "Lower σ at the smallest": {"left": (0.87, 0)},
        "Raise σ at the largest": {"right": (1.15, 0)},
        "Lower σ at the largest": {"right": (0.87, 0)},
    },
    "gradients": {
        "Subtract more": {"shift": (1, 0.5)},
        "Subtract less": {"shift": (1, -0.5)},
        "larger number": {"unit": (1, 0.3)},
        "smaller number": {"unit": (1, -0.3)},
        "Raise η": {"rate": (1.4, 0)},
        "Lower η": {"rate": (0.7, 0)},
    },
    "other-gaussian": {
        "Lower σ₀": {"tau": (0.85, 0)},
        "Raise σ₀": {"tau": (1.18, 0)},
        "by the same factor": {"sigma": (1.2, 0), "tau": (1.2, 0)},
    },
}
"""Each hint multiplies some knobs by the first number, and adds the second."""


def judged(slug, **knobs):
    lesson = LESSONS[slug]
    return lesson.challenge(
        lesson.opening.model_copy(update={"step": "challenge"}), lesson.view.knobs(**knobs)
    )


def attempts(slug):
    grid = GRIDS[slug]
    return [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]


def numbers_in(message):
    return [float(found.replace("−", "-")) for found in re.findall(r"−?\d+(?:\.\d+)?", message)]


@pytest.mark.parametrize("slug", [slug for slug in GRIDS if slug != "gradients"])
def test_a_sensible_share_of_the_controls_passes(slug):
    assert 0.04 < np.mean([judged(slug, **knobs).met for knobs in attempts(slug)]) < 0.25


@pytest.mark.parametrize(
    ("knob", "values"),
    [("shift", np.linspace(0, 8, 40)), ("unit", np.linspace(1, 4, 40)), ("rate", np.geomspace(0.001, 1, 40))],
)
def test_each_of_the_three_descent_sliders_has_a_wide_window(knob, values):
    solved = {"shift": 5, "unit": 3, "rate": 0.5}
    assert np.mean([judged("gradients", **solved | {knob: value}).met for value in values]) >= 0.15


def test_a_third_of_each_noise_menu_passes_and_the_hints_point_to_it():
    prose = templates.loader.get_source(templates, LESSONS["other-noise"].template)[0]
    for assumed, knob in (("huber", "delta"), ("student_t", "df")):
        options = re.findall(r'"([\d.]+)"', re.search(rf'menu\("knobs.{knob}".*', prose)[0])
        assert [float(each) for each in options] == list(OFFERED[knob][1:])
        verdicts = [judged("other-noise", assumed=assumed, **{knob: float(each)}) for each in options]
        told = ["solved" if each.met else re.search("larger|smaller", each.message)[0] for each in verdicts]
        assert told == ["larger"] * 2 + ["solved"] * 2 + ["smaller"] * 2


@pytest.mark.parametrize("slug", GRIDS)
def test_following_the_hints_solves_it_from_anywhere(slug):
    limits = LESSONS[slug].view.knobs.model_json_schema()["properties"]
    for start in attempts(slug)[::3]:
        knobs = dict(start)
        for _ in range(80):
            if (verdict := judged(slug, **knobs)).met:
                break
            (move,) = [move for words, move in MOVES[slug].items() if words in verdict.message]
            for name, (factor, addition) in move.items():
                moved = knobs[name] * factor + addition
                knobs[name] = np.clip(moved, limits[name]["minimum"], limits[name]["maximum"])
        assert verdict.met, (start, knobs, verdict.message)


def test_a_refused_cost_is_above_the_target():
    target = float(LESSONS["finds-the-mean"].facts["target"])
    for knobs in attempts("finds-the-mean"):
        verdict = judged("finds-the-mean", **knobs)
        assert verdict.met == (numbers_in(verdict.message)[1] <= target)


def near_the_edge(slug, failing, passing):
    """The refusal that is closest to passing, between two attempts."""
    assert judged(slug, **passing).met and not judged(slug, **failing).met
    for _ in range(30):
        middle = {name: (failing[name] + passing[name]) / 2 for name in passing}
        failing, passing = (failing, middle) if judged(slug, **middle).met else (middle, passing)
    return numbers_in(judged(slug, **failing).message)


def test_the_closest_refusal_does_not_print_a_number_that_meets_the_target():
    assert near_the_edge("one-bad-point", {"x": 30, "y": 12}, {"x": 30, "y": 4})[0] >= 0.1
    own, others = near_the_edge("one-bad-point", {"x": 20, "y": 0}, {"x": 30, "y": 0})
    assert own >= others

    assert near_the_edge("varying-noise", {"left": 2, "right": 1}, {"left": 2, "right": 2.1})[0] < 90
    assert near_the_edge("varying-noise", {"left": 2, "right": 5}, {"left": 2, "right": 2.1})[0] > 85

    solved = {"sigma": 3.6, "tau": 0.6}
    assert near_the_edge("other-gaussian", solved | {"tau": 1}, solved)[0] > 0.65
    assert near_the_edge("other-gaussian", solved | {"tau": 0.3}, solved)[0] < 0.5
    assert near_the_edge("other-gaussian", {"sigma": 1.5, "tau": 0.25}, solved)[0] < 0.3
