import numpy as np
import pytest
from scipy import stats

from tests.lessons.scenes import picture_at
from whysquared.lessons.bell_to_parabola import LESSON
from whysquared.lessons.bell_to_parabola.figure import SIGMA, MorphKnobs
from whysquared.lessons.bell_to_parabola.morph import heights
from whysquared.scene import points_of

POINTS = points_of(LESSON.opening)
SLOPE, INTERCEPT = np.polyfit(POINTS.x, POINTS.y, 1)
R = np.linspace(-2.6, 2.6, 27)
DENSITY = stats.norm.pdf(R, scale=SIGMA)


@pytest.mark.parametrize(("morph", "shown"), [(0, DENSITY), (1, np.log(DENSITY)), (2, R**2)])
def test_each_stop_of_the_morph_is_the_curve_that_it_names(morph, shown):
    assert np.corrcoef(heights(DENSITY, morph, DENSITY[0]), shown)[0, 1] == pytest.approx(1, abs=1e-9)


def test_the_morph_has_no_jump():
    frames = np.array([heights(DENSITY, morph, DENSITY[0]) for morph in np.linspace(0, 2, 401)])
    assert np.abs(np.diff(frames, axis=0)).max() < 0.01


def test_all_five_scores_turn_at_the_least_squares_slope():
    charts = picture_at(LESSON, "five").charts
    turns = [
        mark["x"][best(mark["y"])]
        for chart, best in zip(charts, (np.argmax, np.argmin), strict=True)
        for mark in chart.marks
        if "label" in mark
    ]
    assert turns == pytest.approx([SLOPE] * 5, abs=0.004)


def test_the_nll_is_affine_in_mse_and_not_proportional():
    def shown(slope):
        values = LESSON.view.picture(
            LESSON.opening.model_copy(update={"step": "sum", "knobs": {"slope": slope}})
        ).values
        return float(values["mse"]), float(values["nll"])

    (mse, nll), (other_mse, other_nll) = shown(0.3), shown(0.62)
    n = len(POINTS)
    assert nll == pytest.approx(n * mse / (2 * SIGMA**2) + n / 2 * np.log(2 * np.pi * SIGMA**2), rel=0.005)
    assert nll / mse != pytest.approx(other_nll / other_mse, rel=0.1)


def test_the_challenge_is_met_along_the_valley_only():
    along = MorphKnobs(slope=SLOPE - 0.16, intercept=INTERCEPT + 0.16 * POINTS.x.mean())
    assert LESSON.challenge(LESSON.opening, along).met
    assert not LESSON.challenge(LESSON.opening, MorphKnobs(slope=SLOPE - 0.16, intercept=INTERCEPT)).met
    assert not LESSON.challenge(LESSON.opening, MorphKnobs(slope=SLOPE, intercept=INTERCEPT)).met
