import itertools

import numpy as np
import pytest
from scipy import optimize

from tests.lessons.scenes import picture_at
from whysquared.lessons.by_eye import BALANCED, LESSON, OPENING
from whysquared.lessons.by_eye.figure import EyeKnobs, Y, perpendicular_slope
from whysquared.lessons.by_eye.other_losses import best_line
from whysquared.scene import points_of

POINTS = points_of(OPENING)


def judged(left, right):
    return LESSON.challenge(OPENING, EyeKnobs(left=left, right=right))


def minimiser(loss):
    return optimize.minimize(loss, [1, 1], method="Nelder-Mead", options={"xatol": 1e-8, "fatol": 1e-10}).x


def residuals(line):
    return POINTS.y - line[0] - line[1] * POINTS.x


@pytest.mark.parametrize("units", [0.1, 1, 10])
def test_the_perpendicular_line_is_the_first_principal_axis(units):
    _, axes = np.linalg.eigh(np.cov(POINTS.x, units * POINTS.y))
    assert perpendicular_slope(POINTS, units) == pytest.approx(axes[1, -1] / axes[0, -1] / units)


def test_perpendicular_distances_give_another_slope_through_the_same_centre():
    line = minimiser(lambda line: np.sum(residuals(line) ** 2) / (1 + line[1] ** 2))
    said = picture_at(LESSON, "vertical").values
    assert said["perpendicular"] == f"{line[1]:.3g}" != said["slope"]
    assert residuals(line).mean() == pytest.approx(0, abs=1e-6)


def test_each_loss_chooses_a_line_of_its_own():
    said = picture_at(LESSON, "usual").values
    for power in (1, 2, 4):
        line = minimiser(lambda line, power=power: np.sum(np.abs(residuals(line)) ** power))
        assert best_line(POINTS, power) == pytest.approx(line, abs=1e-5)
        assert said[f"slope_{power}"] == f"{line[1]:.3g}"
    assert float(said["slope_1"]) - 0.05 > float(said["slope_2"]) > float(said["slope_4"]) + 0.05


def test_the_flat_line_at_the_mean_balances_and_is_bad():
    assert judged(POINTS.y.mean(), POINTS.y.mean()).met


def test_the_best_line_balances_but_is_too_good():
    assert "SSE is only" in judged(*np.polyval(np.polyfit(POINTS.x, POINTS.y, 1), [1, 9])).message


def test_a_fair_share_of_one_handles_range_meets_the_challenge():
    assert np.mean([judged(7, right).met for right in Y.grid(151)]) > 0.05


def test_the_verdict_agrees_with_the_numbers_on_the_page():
    for right in np.arange(3.9, 5.9, 0.004):
        said = picture_at(LESSON, "challenge", left=6.2, right=right).values
        total, sse = float(said["total"].replace("−", "-")), float(said["sse"])
        assert judged(6.2, right).met == (abs(total) <= BALANCED and sse >= float(LESSON.facts["poor"]))


@pytest.mark.parametrize(("left", "right"), list(itertools.product([1, 4, 9], [2, 8, 12])))
def test_following_the_hints_meets_the_challenge(left, right):
    moves = {
        "a handle up": (0.2, 0.2),
        "a handle down": (-0.2, -0.2),
        "left handle up": (0.2, -0.2),
        "left handle down": (-0.2, 0.2),
    }
    for _ in range(80):
        if (verdict := judged(left, right)).met:
            break
        (move,) = [move for hint, move in moves.items() if hint in verdict.message]
        left, right = Y.clip(left + move[0]), Y.clip(right + move[1])
    assert verdict.met
