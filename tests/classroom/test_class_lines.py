import numpy as np
import pytest

from whysquared.classroom.questions import lines as class_lines
from whysquared.lessons.by_eye import OPENING
from whysquared.lessons.by_eye.figure import EyeKnobs
from whysquared.scene import points_of

POINTS = points_of(OPENING)


def marks(chart, kind, ink):
    return [mark for mark in chart.marks if (mark["kind"], mark["ink"]) == (kind, ink)]


def test_nothing_before_the_reveal_holds_least_squares_or_a_score():
    attempt = class_lines.attempt(OPENING, EyeKnobs(left=3, right=7))
    assert attempt.charts[0].coefficients.tolist() == [2.5, 0.5]
    for picture in (attempt, class_lines.points_alone(OPENING)):
        (chart,) = picture.charts
        assert not picture.values and "squares" not in chart.summary
        assert all(mark["ink"] != "fit" and mark["kind"] != "squares" for mark in chart.marks)


@pytest.mark.parametrize("count", [1, 3, 40, 1000])
def test_the_reveal_draws_and_scores_every_line(count):
    lines = np.random.default_rng(count).normal([2, 0.8], [0.8, 0.15], (count, 2))
    data, scores = class_lines.revealed(OPENING, [lines]).charts
    assert data.coefficients == pytest.approx(np.polyfit(POINTS.x, POINTS.y, 1)[::-1])
    drawn = marks(data, "line", "guess")[0]
    assert drawn["y"] == pytest.approx(
        np.array([np.polyval(line[::-1], drawn["x"]) for line in lines]), abs=1e-3
    )
    (swarm,) = marks(scores, "points", "guess")
    expected = sorted(sum((POINTS.y - a - b * POINTS.x) ** 2) for a, b in lines)
    assert swarm["y"] == pytest.approx(expected, abs=1e-3)
    assert np.abs(swarm["x"]).max() < scores.x.high


def test_one_wild_line_moves_neither_the_median_nor_the_axes_far():
    lines = np.array([[2, 0.8], [2, 0.8], [1e100, -1e100]])
    data, scores = class_lines.revealed(OPENING, [lines]).charts
    (median,) = marks(data, "line", "text")
    assert median["y"] == pytest.approx(2 + 0.8 * median["x"])
    assert scores.y.high < 10 * sum((POINTS.y - 2 - 0.8 * POINTS.x) ** 2)


@pytest.mark.parametrize("counts", [[0], [0, 0], [2, 0], [0, 2]])
def test_a_round_may_have_no_lines(counts):
    picture = class_lines.revealed(OPENING, [np.ones((count, 2)) for count in counts])
    assert picture.values["verdict"].startswith("Nobody") == (counts[-1] == 0)
