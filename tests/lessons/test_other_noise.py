import numpy as np
import pytest
from scipy import optimize, special, stats

from tests.lessons.scenes import onward_from, picture_at
from whysquared.lessons.other_noise import LESSON
from whysquared.lessons.other_noise.figure import ASSUMED, FEW, NoiseKnobs
from whysquared.lessons.other_noise.repeats import (
    INTERCEPT,
    MIDDLE,
    POINTS,
    REPEATS,
    SIGMA,
    SLOPE,
    Estimates,
    fitted_lines,
)
from whysquared.lessons.shared import sample_of
from whysquared.scene import Scene, points_of
from whysquared.stats import Gaussian, Laplace, fit, simulate

SAMPLE = points_of(Scene(data=NoiseKnobs().data()))
CHALLENGE = LESSON.opening.model_copy(update={"step": "challenge"})


def said(step, **knobs):
    values = picture_at(LESSON, step, **knobs).values
    return {name: float(text.replace("−", "-")) for name, text in values.items()}


def least_absolute(x, y):
    """By linear programming: each residual is the difference of two parts that cannot be negative."""
    n = len(y)
    sums = np.column_stack([np.ones(n), x, np.eye(n), -np.eye(n)])
    bounds = [(None, None)] * 2 + [(0, None)] * (2 * n)
    return optimize.linprog([0, 0] + [1] * (2 * n), A_eq=sums, b_eq=y, bounds=bounds).x[:2]


def rows(truth, what="slope"):
    return [Estimates(truth, NoiseKnobs().spec(family).build(), what) for family in ASSUMED]


def on_target(row, target):
    return stats.ttest_1samp(row.values, target).pvalue > 0.01


@pytest.mark.parametrize(
    ("assumed", "loss"),
    [
        ("gaussian", lambda r: -stats.norm.logpdf(r)),
        ("laplace", lambda r: -stats.laplace.logpdf(r)),
        ("huber", lambda r: special.huber(1.345, r)),
        ("student_t", lambda r: -stats.t.logpdf(r, 4)),
    ],
)
@pytest.mark.parametrize("r", [-7, 0.5, 3])
def test_each_loss_is_the_negative_log_of_its_density_and_the_pull_is_its_slope(assumed, loss, r):
    values = said("losses", assumed=assumed, miss=r)
    assert values["cost"] == pytest.approx(loss(r) - loss(0), rel=0.005)
    assert values["pull"] == pytest.approx((loss(r + 1e-6) - loss(r)) / 1e-6, rel=0.005)


def test_the_laplace_nll_is_least_at_the_least_absolute_error():
    intercept, slope = least_absolute(SAMPLE.x, SAMPLE.y)
    residuals, values = SAMPLE.y - intercept - slope * SAMPLE.x, said("explain")
    b = np.abs(residuals).mean()
    nll = -stats.laplace.logpdf(residuals, scale=b).sum()
    expected = {"total": POINTS * b, "b": b, "log_term": POINTS * np.log(2 * b), "nll": nll}
    assert values == pytest.approx(expected, rel=1e-3)
    assert not fit(SAMPLE.x, SAMPLE.y, noise=Laplace()).notices


def test_the_assumed_scale_moves_only_the_huber_and_student_lines():
    narrow, wide = said("scale", scale=1), said("scale", scale=30)
    plain = np.polyfit(SAMPLE.x, SAMPLE.y, 1)[0]
    assert narrow["gaussian"] == wide["gaussian"] == round(plain, 3)
    assert narrow["laplace"] == wide["laplace"] == round(least_absolute(SAMPLE.x, SAMPLE.y)[1], 3)
    for family in ("huber", "student_t"):
        assert narrow[family] > plain + 0.2
        assert wide[family] == pytest.approx(plain, abs=0.01)


def test_the_repeats_are_fits_of_the_same_samples():
    line = (INTERCEPT, SLOPE)
    samples = simulate(n=POINTS, seed=1, sigma=SIGMA, shape="skewed", coefficients=line, repeats=REPEATS)
    assert fitted_lines("skewed", Gaussian()) == pytest.approx(np.polyfit(samples.x, samples.y.T, 1)[::-1].T)
    for index in (0, 500, 999):
        expected = least_absolute(samples.x, samples.y[index])
        assert fitted_lines("skewed", Laplace())[index] == pytest.approx(expected)


def test_the_bar_holds_nine_tenths_of_the_slopes():
    row = Estimates("gaussian", Gaussian())
    assert ((row.values > row.ends[0]) & (row.values < row.ends[1])).mean() == 0.9
    standard_error = SIGMA / np.sqrt(POINTS * 10**2 / 12)
    assert row.spread == pytest.approx(2 * stats.norm.ppf(0.95) * standard_error, rel=0.06)


@pytest.mark.parametrize("truth", ["gaussian", "laplace", "heavy_tailed", "contaminated", "skewed"])
def test_every_pairing_centres_on_the_true_slope(truth):
    assert all(on_target(row, SLOPE) for row in rows(truth))


@pytest.mark.parametrize(
    ("truth", "factor"), [("contaminated", 1.8), ("heavy_tailed", 1.5), ("laplace", 1.05)]
)
def test_least_squares_spreads_widest_under_heavy_tails(truth, factor):
    plain, *others = rows(truth)
    assert all(plain.spread > factor * other.spread for other in others)


def test_least_squares_wins_under_gaussian_noise():
    plain, *others = rows("gaussian")
    assert all(plain.spread < other.spread for other in others)


def test_under_skew_only_least_squares_centres_on_the_mean():
    plain, laplace, *between = rows("skewed", "height")
    mean, drop = INTERCEPT + SLOPE * MIDDLE, stats.expon.mean() - stats.expon.median()
    assert on_target(plain, mean)
    assert LESSON.facts["median"] == f"{drop:.3f}"
    assert laplace.centre == pytest.approx(mean - drop, abs=0.04)
    assert all(laplace.centre < row.centre < mean - 0.1 for row in between)


def test_the_laplace_line_ignores_how_far_down_a_point_is_but_not_how_far_out():
    high, low = said("leverage", x=9, y=0), said("leverage", x=9, y=-12)
    assert high["laplace"] == low["laplace"]
    assert low["gaussian"] < high["gaussian"] - 0.2
    for y in (0, -14):
        intercept, slope = least_absolute(np.append(sample_of(FEW).x, 38), np.append(sample_of(FEW).y, y))
        assert intercept + slope * 38 == pytest.approx(y)
        assert said("leverage", x=38, y=y)["laplace"] == pytest.approx(slope, abs=1e-3)


@pytest.mark.parametrize(
    ("knobs", "met", "hint"),
    [
        ({"assumed": "gaussian"}, False, "least squares itself"),
        ({"assumed": "laplace"}, False, "rounder bottom"),
        ({"assumed": "huber", "delta": 0.6}, False, "must δ go to round it"),
        ({"assumed": "huber", "delta": 1.3}, True, "narrower if it is not"),
        ({"assumed": "huber", "delta": 2}, False, "too like a parabola"),
        ({"assumed": "student_t", "df": 2}, False, "must ν go to round it"),
        ({"assumed": "student_t", "df": 5}, True, "narrower if it is not"),
        ({"assumed": "student_t", "df": 15}, False, "too like a parabola"),
    ],
)
def test_only_a_loss_between_the_extremes_is_cheap_insurance(knobs, met, hint):
    verdict = LESSON.challenge(CHALLENGE, NoiseKnobs(**knobs))
    assert verdict.met == met
    assert hint in verdict.message


def test_repeats_stay_off_the_event_loop_and_drags_stay_on_it():
    def leaves(step):
        scene = LESSON.opening.model_copy(update={"step": step})
        return not LESSON.view.size(scene).is_simple

    assert all(map(leaves, ["repeat", "skew", "challenge"]))
    assert not any(map(leaves, ["losses", "scale", "leverage"]))
    assert not LESSON.challenge(LESSON.opening, NoiseKnobs(assumed="huber")).met


def test_the_explorer_carries_on_with_the_same_sample_and_assumption():
    knobs = {"assumed": "student_t", "truth": "skewed", "sample": 3}
    scene = onward_from(LESSON, **knobs)
    points = points_of(scene)
    slope = scene.model.fit(points.x, points.y).coefficients[1]
    drawn = LESSON.view.picture(LESSON.opening.model_copy(update={"step": "sample", "knobs": knobs})).charts[
        0
    ]
    assert slope == drawn.coefficients[1]
