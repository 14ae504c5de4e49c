import numpy as np
import pytest
from scipy import stats

from tests.lessons.scenes import picture_at
from whysquared.lessons.bell_to_parabola import ALLOWANCE, LESSON, TILT
from whysquared.lessons.bell_to_parabola.figure import INTERCEPTS, SIGMA, SLOPES, MorphKnobs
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
    charts = picture_at(LESSON, "five").charts[1:]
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
    along = MorphKnobs(slope=SLOPE - 0.21, intercept=INTERCEPT + 0.21 * POINTS.x.mean())
    assert LESSON.challenge(LESSON.opening, along).met
    assert not LESSON.challenge(LESSON.opening, MorphKnobs(slope=SLOPE - 0.21, intercept=INTERCEPT)).met
    assert not LESSON.challenge(LESSON.opening, MorphKnobs(slope=SLOPE, intercept=INTERCEPT)).met


def judged(intercept, slope):
    return LESSON.challenge(LESSON.opening, MorphKnobs(intercept=intercept, slope=slope))


def test_a_fair_share_of_the_chart_meets_the_challenge():
    assert np.mean([judged(a, b).met for a in INTERCEPTS.grid(25) for b in SLOPES.grid(25)]) > 0.05


@pytest.mark.parametrize("intercept", [-0.5, 1.9, 4.5])
@pytest.mark.parametrize("slope", [0.25, 0.7, 0.8, 1.15])
def test_following_the_hints_meets_the_challenge(intercept, slope):
    moves = {"up.": (0, 0.02), "down.": (0, -0.02), "left.": (-0.1, 0), "right.": (0.1, 0)}
    for _ in range(80):
        if (verdict := judged(intercept, slope)).met:
            break
        across, up = moves[verdict.message.split()[-1]]
        intercept, slope = intercept + across, slope + up
    assert verdict.met


@pytest.mark.parametrize("tilt", [TILT - 0.0006, TILT - 0.0004, *np.arange(0.32, 0.345, 0.002)])
def test_the_verdict_agrees_with_the_numbers_on_the_page(tilt):
    line = {"intercept": INTERCEPT - tilt * POINTS.x.mean(), "slope": SLOPE + tilt}
    said = picture_at(LESSON, "challenge", **line).values
    assert judged(**line).met == (float(said["tilt"]) >= TILT and float(said["excess"]) <= ALLOWANCE)


def test_each_step_from_zero_divides_the_density_by_more():
    shown = np.array([float(picture_at(LESSON, "log", r=r).values["p"]) for r in np.arange(0, 2.6, 0.5)])
    assert np.all(np.diff(shown[:-1] / shown[1:]) > 0)


@pytest.mark.parametrize("slope", [0.3, 0.555, 0.62, 1.1])
def test_the_terms_on_the_page_add_up(slope):
    said = picture_at(LESSON, "sum", slope=slope).values
    assert float(said["penalty"]) + float(said["log_term"]) == pytest.approx(float(said["nll"]))
