import statistics
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whysquared.charts import number
from whysquared.classroom.questions.dots import BINS, revealed


def plot(*rounds, right=None):
    return revealed([np.array(answers, dtype=float) for answers in rounds], right)


def dots(chart):
    return [
        (x, y)
        for mark in chart.marks
        if mark["kind"] == "points"
        for x, y in zip(mark["x"], mark["y"], strict=True)
    ]


def words(chart):
    return [mark.get("label") or mark.get("text") for mark in chart.marks if mark["kind"] != "points"]


def test_equal_answers_are_stacked_at_their_value():
    (chart,) = plot([2, 2, 2, 4, 4, 7], right=2.5).charts
    assert sorted(dots(chart)) == [(2, 1), (2, 2), (2, 3), (4, 1), (4, 2), (7, 1)]
    assert words(chart) == ["Correct: 2.5", "Median: 3"] and chart.title == "6 answers"


@pytest.mark.parametrize(
    "honest", [[2], [2, 2], [0, 0], [1, 1.1, 5], [-3, 4, 4, 9], [1e6, 2e6], [1e-9, 3e-9]]
)
@pytest.mark.parametrize(("joke", "side"), [(1e99, "1 higher →"), (-1e99, "← 1 lower")])
def test_an_absurd_answer_is_counted_and_does_not_move_the_axis(honest, joke, side):
    picture = plot([*honest, joke])
    (chart,) = picture.charts
    assert chart.x == plot(honest).charts[0].x
    assert len(dots(chart)) == len(honest) and side in words(chart)
    assert picture.values["note"] == "1 answer is too far away to be drawn."


def test_a_common_mistake_far_from_a_tight_majority_is_drawn():
    (chart,) = plot([2.0] * 150 + [2.01] * 90 + [20.0] * 60).charts
    assert Counter(round(x) for x, _ in dots(chart)) == {2: 240, 20: 60}


def test_a_mistake_that_a_few_students_share_is_drawn_but_single_distant_answers_are_not():
    majority = np.random.default_rng(0).normal(2.5, 0.2, 185)
    (chart,) = plot([*majority, *[6.2, 6.25, 6.3] * 4, 9, 42, -5], right=2.5).charts
    assert sum(x > 6 for x, _ in dots(chart)) == 12
    assert {"← 1 lower", "2 higher →"} <= set(words(chart))


def test_a_large_class_is_spread_over_the_axis():
    answers = np.append(np.random.default_rng(0).normal(1000, 2, 298), [0, 5000])
    (chart,) = plot(answers).charts
    assert chart.x.span < 20 and len({x for x, _ in dots(chart)}) > 15


def test_two_rounds_share_their_axes():
    before, after = plot([1, 5, 9], [4, 4], right=4).charts
    assert (before.x, before.y) == (after.x, after.y)
    assert (before.title, after.title) == ("Before: 3 answers", "After: 2 answers")


numbers = st.floats(-1e100, 1e100) | st.integers(-3, 3)


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.lists(numbers, max_size=12), st.none() | numbers)
def test_every_answer_is_drawn_near_its_value_or_counted_at_an_edge(answers, right):
    (chart,) = plot(answers, right=right).charts
    x = chart.x
    inside = sorted(answer for answer in answers if x.low <= answer <= x.high)
    at_edges = [
        int(text.strip("←→ lowerhig")) for text in words(chart) if "lower" in text or "higher" in text
    ]
    assert 0 < x.span < np.inf and (right is None or x.low < right < x.high)
    assert len(set(dots(chart))) == len(inside) == len(answers) - sum(at_edges) >= len(answers) / 2
    assert np.allclose(sorted(at for at, _ in dots(chart)), inside, rtol=0, atol=x.span / BINS)
    assert all(0 < up < chart.y.high for _, up in dots(chart))
    assert not answers or f"Median: {number(statistics.median(answers), 6)}" in words(chart)
