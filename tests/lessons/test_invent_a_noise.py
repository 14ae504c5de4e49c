"""What lesson 15 claims, against scipy and a search of every line on a fine grid."""

import re
from itertools import pairwise, product

import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

from tests.lessons.scenes import picture_at
from whysquared.lessons.invent_a_noise import (
    FLAT_TOPPED,
    GAUSSIAN,
    LESSON,
    LOPSIDED,
    TWO_PEAKS,
    figure,
    shape,
)
from whysquared.lessons.invent_a_noise.search import best_lines
from whysquared.lessons.invent_a_noise.sketch import KNOTS, Sketched
from whysquared.scene import Edits, points_of
from whysquared.stats import fit

POINTS = points_of(LESSON.opening)
LEAST_SQUARES = np.polyfit(POINTS.x, POINTS.y, 1)[::-1]


def sketch(seed):
    """Even seeds give heights near the top and the bottom of the chart, which are the hardest."""
    low, high, rng = figure.LOWEST, figure.HIGHEST, np.random.default_rng(seed)
    heights = rng.uniform(low, high, 7) if seed % 2 else np.exp(rng.uniform(np.log(low), np.log(high), 7))
    return Sketched(heights=tuple(heights))


def line_at(step, knobs, moved=None):
    scene = LESSON.opening.model_copy(
        update={"step": step, "knobs": knobs, "edits": Edits(moved=moved or {})}
    )
    return next(chart for chart in LESSON.view.picture(scene).charts if chart.name == "data").coefficients


def area_under(curve):
    edges = [-np.inf, *KNOTS, np.inf]
    return sum(integrate.quad(curve, *piece)[0] for piece in pairwise(edges))


@pytest.mark.parametrize("seed", range(12))
def test_the_sketch_meets_its_handles_and_the_density_has_area_one(seed):
    noise = sketch(seed)
    assert noise.sketch(KNOTS) == pytest.approx(noise.heights)
    assert area_under(noise.density) == pytest.approx(1, abs=1e-5)
    assert noise.nll(figure.R) == pytest.approx(-np.log(noise.sketch(figure.R)) + np.log(noise.area))
    assert integrate.quad(noise.density, -60, noise.quantile(0.3), limit=200)[0] == pytest.approx(
        0.3, abs=1e-3
    )


def test_between_two_handles_the_sketch_stays_between_their_heights_and_its_tails_fall():
    extremes = [Sketched(heights=each) for each in product((figure.LOWEST, figure.HIGHEST), repeat=7)]
    for noise in [*extremes, *map(sketch, range(30))]:
        pieces = noise.sketch(KNOTS[:-1, None] + np.linspace(0, 1, 21))
        assert (np.diff(pieces) * np.sign(np.diff(noise.heights))[:, None] >= -1e-12).all()
        assert pieces.max() == pytest.approx(max(noise.heights))
        tails = noise.sketch(np.outer([-1, 1], np.linspace(3, 45, 85)))
        assert (np.diff(tails) <= 0).all()
        assert tails[:, -1].max() < 1e-9


@pytest.mark.parametrize("seed", range(6))
def test_the_derivatives_match_differences(seed):
    noise, z, step = sketch(seed), np.arange(-5.3, 5.4, 0.5), 1e-6
    assert noise.slope(z) == pytest.approx(
        (noise.penalty(z + step) - noise.penalty(z - step)) / (2 * step), abs=1e-6
    )
    assert noise.curvature(z) == pytest.approx(
        (noise.slope(z + step) - noise.slope(z - step)) / (2 * step), abs=1e-6
    )
    assert noise.slope(KNOTS - 1e-9) == pytest.approx(noise.slope(KNOTS + 1e-9), abs=1e-6)


def test_the_gaussians_heights_give_the_gaussian_and_least_squares():
    r = np.linspace(-9, 9, 73)
    assert figure.Shape(**GAUSSIAN).noise.nll(r) == pytest.approx(-stats.norm.logpdf(r))
    assert line_at("try", GAUSSIAN) == pytest.approx(LEAST_SQUARES)


# With the last four, the challenge's best line lies beyond all its points.
@pytest.mark.parametrize("seed", [*range(30), 1062, 1078, 1176, 1306])
@pytest.mark.parametrize("points", [POINTS, figure.unknown_noise(figure.TRAINING_POINTS)])
def test_no_line_on_a_fine_grid_is_better(points, seed):
    noise = sketch(seed)
    best = best_lines(points, fit(points.x, points.y), noise)[0]
    heights, slopes = np.meshgrid(np.linspace(-2, 12, 197), np.linspace(-0.7, 1.7, 97))
    residuals = points.y - heights[..., None] - slopes[..., None] * (points.x - 5)
    assert best.residuals == pytest.approx(points.y - np.polyval(best.coefficients[::-1], points.x))
    assert best.nll <= noise.nll(residuals).sum(axis=-1).min() + 1e-9


def test_raising_one_handle_raises_the_loss_elsewhere():
    before, after = (
        picture_at(LESSON, "try", right_2=height).values for height in (GAUSSIAN["right_2"], 0.4)
    )
    assert float(before["area"]) == 1 < float(after["area"])
    assert float(after["at_zero"]) - float(before["at_zero"]) == pytest.approx(
        np.log(float(after["area"])), abs=0.01
    )


def test_scaling_the_sketch_does_not_move_the_line():
    halved = {name: height / 2 for name, height in TWO_PEAKS.items()}
    assert line_at("try", halved) == pytest.approx(line_at("try", TWO_PEAKS))


def test_a_lopsided_noise_moves_the_line_away_from_its_long_tail():
    ends = np.array([[1, 0], [1, 10]])
    other_way = dict(zip(LOPSIDED, reversed(LOPSIDED.values()), strict=True))
    assert (ends @ (line_at("lopsided", LOPSIDED) - LEAST_SQUARES) < -0.4).all()
    assert (ends @ (line_at("lopsided", other_way) - LEAST_SQUARES) > 0.4).all()
    above = int(picture_at(LESSON, "lopsided", **LOPSIDED).values["above"].split()[0])
    assert (
        int(LESSON.facts["above"]) == (np.polyval(LEAST_SQUARES[::-1], POINTS.x) < POINTS.y).sum() < above - 4
    )


def test_under_a_flat_top_only_the_points_outside_the_band_move_the_line():
    line = line_at("flat", FLAT_TOPPED)
    on_line = np.polyval(line[::-1], POINTS.x)
    inside = np.flatnonzero(np.abs(POINTS.y - on_line) < 1)
    assert 8 < len(inside) < len(POINTS) - 4
    for row in inside:
        for residual in (-0.95, 0.95):
            moved = {int(row): (POINTS.x[row], on_line[row] + residual)}
            assert line_at("flat", FLAT_TOPPED, moved) == pytest.approx(line, abs=1e-6)
        raised = line_at("flat", FLAT_TOPPED, {int(row): (POINTS.x[row], on_line[row] + 2.5)})
        assert np.polyval(raised[::-1], POINTS.x[row]) > on_line[row] + 0.01


def test_two_equal_peaks_give_two_best_lines_and_the_higher_peak_wins():
    noise, points = figure.Shape(**TWO_PEAKS).noise, figure.SYMMETRIC
    above, below = (
        optimize.minimize(lambda line: noise.nll(points.y - line[0] - line[1] * points.x).sum(), [start, 0.4])
        for start in (4, 2)
    )
    picture = picture_at(LESSON, "two-lines", **TWO_PEAKS)
    values = picture.values
    assert above.fun == pytest.approx(below.fun) == pytest.approx(float(values["nll"]), abs=0.01)
    assert above.x[0] - below.x[0] > 1.9
    assert (picture.charts[2].title, float(values["nll_between"]) > 2 * above.fun) == ("2 best lines", True)
    for left, winner in ((0.5, below), (0.6, above)):
        knobs = TWO_PEAKS | {"left_1": left}
        assert picture_at(LESSON, "two-lines", **knobs).charts[2].title == "The best line"
        assert line_at("two-lines", knobs) == pytest.approx(winner.x, abs=0.05)


@pytest.mark.parametrize("step", ["try", "flat", "two-lines"])
def test_a_loss_that_is_flat_for_every_residual_is_said_to_have_many_best_lines(step):
    for knobs, is_flat in ((shape(*[figure.HIGHEST] * 7), True), (TWO_PEAKS, False), (GAUSSIAN, False)):
        titles = [chart.title for chart in picture_at(LESSON, step, **knobs).charts]
        assert ("One of many best lines" in titles) == is_flat


@pytest.mark.parametrize(
    ("name", "loss"),
    [
        ("gaussian", lambda r: r**2 / 2),
        ("laplace", lambda r: abs(r) / 0.9),
        ("huber", lambda r: special.huber(1.345, r / 0.7)),
        ("student_t", lambda r: -stats.t.logpdf(r, 2, scale=0.7)),
        ("quantile", lambda r: r * (0.25 - (r < 0)) / 0.3),
    ],
)
def test_going_backwards_from_each_known_loss_gives_its_density(name, loss):
    density = picture_at(LESSON, "known", known=name).charts[1].marks[0]
    area = area_under(lambda r: np.exp(-loss(r)))
    assert density["y"] == pytest.approx(np.exp(-loss(density["x"])) / area)


def judged(*heights):
    return LESSON.challenge(LESSON.opening, figure.Shape(**dict(zip(figure.HANDLES, heights, strict=True))))


def test_the_challenge_needs_both_peaks_but_not_their_exact_heights():
    assert judged(0.005, 0.08, 0.45, 0.05, 0.03, 0.3, 0.02).met
    assert judged(0.02, 0.15, 0.4, 0.08, 0.05, 0.4, 0.05).met
    assert not judged(0.02, 0.25, 0.25, 0.25, 0.25, 0.25, 0.02).met
    assert not judged(*LOPSIDED.values()).met


def test_no_single_handle_solves_the_challenge():
    for name, height in product(figure.HANDLES, np.geomspace(figure.LOWEST, figure.HIGHEST, 12)):
        assert not judged(*(GAUSSIAN | {name: height}).values()).met


@pytest.mark.parametrize("seed", range(12))
def test_the_hint_names_a_place_where_the_bars_have_more_area_than_the_density(seed):
    noise = sketch(seed)
    place = float(re.search(r"Near r = (\S+),", judged(*noise.heights).message)[1].replace("−", "-"))
    residuals = figure.challenge_fit(figure.Shape(**shape(*noise.heights)))[0].residuals
    area = integrate.quad(noise.density, place - 0.5, place + 0.5)[0]
    assert np.mean(np.abs(residuals - place) < 0.5) > area


def test_the_challenge_compares_with_the_best_gaussian():
    training, held_out = (
        figure.unknown_noise(figure.TRAINING_POINTS),
        figure.unknown_noise(figure.HELD_OUT_POINTS),
    )
    line = np.polyfit(training.x, training.y, 1)
    sigma = np.std(training.y - np.polyval(line, training.x))
    expected = -stats.norm.logpdf(held_out.y, np.polyval(line, held_out.x), sigma).mean()
    assert picture_at(LESSON, "challenge").values["gaussian"] == f"{expected:.2f}"
