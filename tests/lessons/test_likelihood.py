import math
import re

import numpy as np
import pytest
from scipy import integrate, stats

from whysquared.charts import number
from whysquared.lessons.likelihood import BEST_ENDS, LESSON, MANY, RIVER
from whysquared.lessons.likelihood.figure import RIGHT, LikelihoodKnobs
from whysquared.scene import points_of

POINTS = points_of(LESSON.opening)


def scene_at(step, n=RIVER.n, **knobs):
    return LESSON.opening.model_copy(
        update={"step": step, "knobs": knobs, "data": RIVER.model_copy(update={"n": n})}
    )


def said(name, scene):
    return float(LESSON.view.picture(scene).values[name].replace("−", "-"))


def densities(scene):
    points, knobs = points_of(scene), LikelihoodKnobs(**scene.knobs)
    line = knobs.left + (knobs.right - knobs.left) * points.x / RIGHT
    return stats.norm.pdf(points.y / knobs.unit, line / knobs.unit, knobs.sigma / knobs.unit)


@pytest.mark.parametrize("knobs", [{}, BEST_ENDS, {**BEST_ENDS, "sigma": 0.2}])
def test_the_bars_are_the_densities_and_the_likelihood_their_product(knobs):
    scene = scene_at("explain", **knobs)
    assert LESSON.view.picture(scene).charts[1].marks[0]["y2"] == pytest.approx(densities(scene))
    assert said("likelihood", scene) == pytest.approx(densities(scene).prod(), rel=5e-3)
    assert (
        said("nll", scene) == -said("log", scene) == pytest.approx(-np.log(densities(scene)).sum(), rel=5e-3)
    )


def test_the_likelihood_peaks_at_the_quoted_line_and_is_no_distribution_over_lines():
    intercepts, slopes = np.linspace(-3, 5, 401), np.linspace(-0.5, 0.9, 351)
    lines = intercepts[:, None, None] + slopes[:, None] * POINTS.x
    hill = stats.norm.pdf(POINTS.y, lines, LikelihoodKnobs().sigma).prod(axis=2)
    assert (
        said("best", LESSON.opening)
        == float(LESSON.facts["likelihood"])
        == pytest.approx(hill.max(), abs=1e-3)
    )
    volume = np.trapezoid(np.trapezoid(hill, slopes), intercepts)
    assert float(LESSON.facts["volume"]) == pytest.approx(volume, abs=5e-4)


def test_the_product_underflows_near_the_quoted_n():
    n = int(LESSON.facts["underflow_n"])
    before, after = scene_at("underflow", n - 100, **BEST_ENDS), scene_at("underflow", n + 100, **BEST_ENDS)
    assert densities(before).prod() > 0
    assert LESSON.view.picture(before).values["likelihood"] != "0"
    assert said("likelihood", after) == 0
    assert densities(scene_at("underflow", MANY, **BEST_ENDS)).prod() == 0
    assert densities(after).max() <= float(LESSON.facts["peak"]) < 1
    assert LESSON.facts["floor"] == "5×10⁻³²⁴"


def test_logs_tell_lines_apart_where_the_product_cannot():
    scene = scene_at("log", MANY)
    assert said("likelihood", scene) == said("best", scene) == 0
    assert said("log", scene) == pytest.approx(np.log(densities(scene)).sum(), abs=0.5)
    assert said("best_log", scene) > said("log", scene) + 1000


def test_a_density_passes_one_below_the_quoted_sigma():
    tall = float(LESSON.facts["unit_peak_sigma"])
    assert tall == 0.399
    assert stats.norm.pdf(0, scale=tall - 0.001) > 1 > stats.norm.pdf(0, scale=tall + 0.001)


def test_the_nll_turns_negative_and_is_least_near_the_quoted_sigma():
    sigmas = np.arange(5, 51) / 100
    nlls = [-np.log(densities(scene_at("narrow", sigma=sigma, **BEST_ENDS))).sum() for sigma in sigmas]
    assert sigmas[np.argmin(nlls)] == float(LESSON.facts["best_sigma"])
    assert min(nlls) < 0 < min(nlls[0], nlls[-1])


@pytest.mark.parametrize("unit", [0.01, 3, 100])
def test_a_unit_shifts_every_nll_alike_and_leaves_the_picture(unit):
    metres, other = scene_at("units"), scene_at("units", unit=unit)
    assert densities(other) == pytest.approx(unit * densities(metres))
    assert said("nll", other) == pytest.approx(said("nll", metres) - RIVER.n * math.log(unit), abs=0.06)
    assert said("behind", other) == said("behind", metres)
    before, after = (LESSON.view.picture(scene).charts[1].marks[0]["y2"] for scene in (metres, other))
    assert after == pytest.approx(before)


def test_the_challenge_can_be_worked_out_from_the_quoted_nll():
    unit = math.exp((float(LESSON.facts["rough_nll"]) + 0.5) / RIVER.n)
    assert LESSON.challenge(LESSON.opening, LikelihoodKnobs(unit=unit)).met
    assert "smaller unit" in LESSON.challenge(LESSON.opening, LikelihoodKnobs(unit=2 * unit)).message
    assert "larger unit" in LESSON.challenge(LESSON.opening, LikelihoodKnobs(unit=1 / unit)).message


def test_a_negative_nll_from_another_picture_does_not_count():
    knobs = {**BEST_ENDS, "sigma": 0.3}
    assert -1 < said("nll", scene_at("narrow", **knobs)) < 0
    verdict = LESSON.challenge(LESSON.opening, LikelihoodKnobs(**knobs))
    assert not verdict.met
    assert "change only the unit" in verdict.message


def test_a_fair_share_of_units_passes_and_no_refusal_prints_a_passing_nll():
    units = np.geomspace(0.01, 100, 400)
    edges = np.exp((said("nll", scene_at("units")) + np.array([-0.003, 0.003, 2.997, 3.003])) / RIVER.n)
    verdicts = [LESSON.challenge(LESSON.opening, LikelihoodKnobs(unit=unit)) for unit in [*units, *edges]]
    assert np.mean([verdict.met for verdict in verdicts[: len(units)]]) > 0.05
    for verdict in verdicts:
        nll = float(re.search(r"NLL is (\S+)\. ", verdict.message)[1].replace("−", "-"))
        assert verdict.met == (float(LESSON.facts["lowest"].replace("−", "-")) <= nll <= 0)
        assert ("larger unit" in verdict.message) == (nll > 0)


def test_a_point_on_the_line_has_the_quoted_density():
    height = float(POINTS.y[0])
    on_it = said("first", scene_at("explain", left=height, right=height))
    assert on_it == float(LESSON.facts["peak"]) == round(stats.norm.pdf(0, scale=LikelihoodKnobs().sigma), 3)


@pytest.mark.parametrize("sigma", [0.05, 0.16, 0.25, 1])
def test_the_area_under_the_likelihood_is_not_one(sigma):
    def likelihood(slope):
        return stats.norm.pdf(POINTS.y, BEST_ENDS["left"] + slope * POINTS.x, sigma).prod()

    area, _ = integrate.quad(likelihood, -2, 2, points=[0.19, 0.2], epsabs=0)
    scene = scene_at("area", sigma=sigma, **BEST_ENDS)
    assert LESSON.view.picture(scene).values["area"] == number(area, 2)
    assert area < 0.5
    (chart,) = LESSON.view.picture(scene).charts
    assert chart.marks[0]["y"].max() < chart.y.high
