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
    assert LESSON.facts["median"] == f"{drop:.1f}"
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


def test_the_nearby_outlier_moves_only_the_gaussian_line_however_far_down_it_is():
    shown = [said("outlier", x=38, y=y) for y in (0, -7, -14)]
    assert len({values["laplace"] for values in shown}) == 1
    assert (np.diff([values["gaussian"] for values in shown]) < -0.2).all()


def test_the_laplace_line_passes_through_the_two_ringed_points_and_jumps_when_they_change():
    few, pairs, slopes, plain = sample_of(FEW), [], [], []
    for far in np.arange(14.1, 41, 0.5):
        x, y = np.append(few.x, far), np.append(few.y, 0)
        picture = picture_at(LESSON, "jump", x=far, y=0)
        (rings,) = [mark for mark in picture.charts[0].marks if mark.get("symbol") == "ring"]
        assert len(rings["x"]) == 2
        assert np.polyfit(rings["x"], rings["y"], 1)[::-1] == pytest.approx(least_absolute(x, y))
        pairs.append(tuple(np.isin(x, rings["x"])))
        slopes.append(least_absolute(x, y)[1])
        plain.append(np.polyfit(x, y, 1)[0])
    jumps = np.abs(np.diff(slopes)) > 0.02
    assert all(pairs[index] != pairs[index + 1] for index in np.flatnonzero(jumps))
    assert np.abs(np.diff(slopes)).max() > 5 * np.abs(np.diff(plain)).max()


@pytest.mark.parametrize("scale", [0.5, 1, 4])
def test_hubers_threshold_is_in_units_of_the_scale(scale):
    noise = NoiseKnobs(delta=2).spec("huber", scale).build()
    inside, edge, beyond = noise.gradient(2 * scale * np.array([0.5, 1, 3]))
    assert 2 * inside == pytest.approx(edge) == beyond


def test_the_student_derivative_starts_to_fall_sooner_with_fewer_degrees_of_freedom():
    r = np.arange(0.5, 10, 0.5)
    pulls = [[said("huber", assumed="student_t", df=df, miss=at)["pull"] for at in r] for df in (1, 4, 25)]
    assert r[np.argmax(pulls, axis=1)].tolist()[:2] == [1, 2]
    assert 4 < r[np.argmax(pulls[2])] < 6


@pytest.mark.parametrize(("assumed", "words"), [("gaussian", "least squares itself"), ("laplace", "wider")])
def test_a_loss_with_no_setting_fails_the_challenge_and_is_told_why(assumed, words):
    verdict = LESSON.challenge(CHALLENGE, NoiseKnobs(assumed=assumed))
    assert not verdict.met
    assert words in verdict.message
    assert "Choose Huber or Student-t" in verdict.message


def test_only_repeats_for_settings_that_the_page_does_not_offer_leave_the_event_loop():
    def leaves(step, delta=0.77):
        scene = LESSON.opening.model_copy(update={"step": step, "knobs": {"delta": delta}})
        return not LESSON.view.size(scene).is_simple

    assert all(map(leaves, ["repeat", "skew", "challenge"]))
    assert not any(map(leaves, ["losses", "scale", "leverage"]))
    assert not leaves("challenge", delta=0.6)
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
