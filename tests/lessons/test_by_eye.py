import numpy as np
import pytest

from whysquared.lessons.by_eye import LESSON, OPENING
from whysquared.lessons.by_eye.figure import EyeKnobs, perpendicular_slope
from whysquared.scene import points_of

POINTS = points_of(OPENING)


@pytest.mark.parametrize("units", [0.1, 1, 10])
def test_the_perpendicular_line_is_the_first_principal_axis(units):
    _, axes = np.linalg.eigh(np.cov(POINTS.x, units * POINTS.y))
    assert perpendicular_slope(POINTS, units) == pytest.approx(axes[1, -1] / axes[0, -1] / units)


def test_the_flat_line_at_the_mean_balances_and_is_bad():
    assert LESSON.challenge(OPENING, EyeKnobs(left=POINTS.y.mean(), right=POINTS.y.mean())).met


def test_the_best_line_balances_but_is_too_good():
    left, right = np.polyval(np.polyfit(POINTS.x, POINTS.y, 1), [1, 9])
    assert "too good" in LESSON.challenge(OPENING, EyeKnobs(left=left, right=right)).message
