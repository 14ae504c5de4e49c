import itertools
from dataclasses import asdict

import numpy as np
import pytest
from scipy import stats

from tests.lessons.scenes import onward_from, picture_at
from whysquared.lessons.noise_story import LESSON
from whysquared.lessons.noise_story.figure import (
    BASE,
    MYSTERY,
    RATE,
    REACH,
    TOWN,
    StoryKnobs,
    add_house,
    houses_of,
    mystery_town,
)
from whysquared.lessons.noise_story.house_plane import THETA, town_and_fit
from whysquared.scene import points_of
from whysquared.stats.simulation import Assumptions


def town(**knobs):
    return houses_of(StoryKnobs(houses=TOWN, **knobs))


def test_a_new_house_leaves_the_others_where_they_are():
    assert houses_of(StoryKnobs(houses=9)).price[:8] == pytest.approx(houses_of(StoryKnobs(houses=8)).price)
    assert add_house(LESSON.opening, StoryKnobs(houses=TOWN)) == {"knobs.houses": TOWN}


@pytest.mark.parametrize("houses", range(1, 8))
def test_the_sum_on_the_page_is_the_newest_house(houses):
    said = picture_at(LESSON, "draw", houses=houses).values
    noise = float(said["noise"]) * (-1 if said["sign"] == "−" else 1)
    assert float(said["price"]) == float(said["mean"]) + noise
    assert float(said["price"]) == pytest.approx(houses_of(StoryKnobs(houses=houses)).price[-1], abs=1)


@pytest.mark.parametrize(("area", "sigma"), [(60, 20), (180, 45)])
def test_price_given_area_is_a_bell_on_the_line(area, sigma):
    picture, truth = (
        picture_at(LESSON, "slice", area=area, sigma=sigma),
        stats.norm(BASE + RATE * area, sigma),
    )
    bell = next(mark for mark in picture.charts[0].marks if mark["kind"] == "shape")
    assert (bell["x"][0, 1:-1] - area) / REACH == pytest.approx(truth.pdf(bell["y"][0, 1:-1]))
    assert float(picture.values["sample_mean"]) == pytest.approx(truth.mean(), abs=0.1 * sigma)
    assert float(picture.values["sample_spread"]) == pytest.approx(sigma, rel=0.06)


def test_prices_grow_two_humps_while_the_residuals_hardly_stir():
    residuals = []
    for split in (0, 1):
        houses = town(split=split)
        residuals.append(houses.price - np.polyval(np.polyfit(houses.area, houses.price, 1), houses.area))
        assert stats.shapiro(residuals[-1]).pvalue > 0.05
    low, middle, high = np.histogram(houses.price, [130, 250, 370, 490])[0]
    assert min(low, high) > 10 * middle
    assert residuals[1] == pytest.approx(residuals[0], abs=3)


@pytest.mark.parametrize(("fact", "predictors"), [("with_distance", 2), ("without_distance", 1)])
def test_the_spreads_quoted_for_the_plane_are_those_of_least_squares(fact, predictors):
    houses, _ = town_and_fit(True)
    design = np.column_stack([np.ones(len(houses.y)), houses.x[:, :predictors]])
    theta, sse, *_ = np.linalg.lstsq(design, houses.y)
    assert float(LESSON.facts[fact]) == pytest.approx(np.sqrt(sse[0] / len(houses.y)), abs=0.05)
    assert theta[1:] == pytest.approx(THETA[1 : predictors + 1], rel=0.2)


def test_the_share_beyond_three_sigma():
    assert LESSON.facts["far"] == f"{2 * stats.norm.sf(3):.1%}"


def test_each_fault_is_plain_in_the_opening_town():
    def in_order(houses):
        return houses.noise[np.argsort(houses.area)]

    runs, fan = in_order(town(independent=False)), in_order(town(one_spread=False))
    assert stats.pearsonr(runs[1:], runs[:-1]).statistic > 0.8
    assert stats.skew(town(symmetric=False).noise) > 1
    assert np.median(town(symmetric=False).noise) < 0
    heavy = town(light_tails=False).noise / StoryKnobs().sigma
    assert min(np.sum(heavy > 3), np.sum(heavy < -3)) >= 5
    assert fan[-100:].std() > 3 * fan[:100].std()


def test_the_mystery_town_shows_its_two_faults_and_no_other():
    houses = mystery_town()
    noise = houses.noise[np.argsort(houses.area)]
    assert stats.levene(noise[:200], noise[200:]).pvalue < 1e-6
    assert noise.max() > -2 * noise.min()
    assert stats.spearmanr(noise[1:], noise[:-1]).pvalue > 0.05


def test_only_the_mystery_towns_own_faults_meet_the_challenge():
    for kept in itertools.product([True, False], repeat=4):
        guess = Assumptions(*kept)
        assert LESSON.challenge(LESSON.opening, StoryKnobs(**asdict(guess))).met == (guess == MYSTERY)


def test_the_explorer_gets_the_students_town():
    points = points_of(onward_from(LESSON, sigma=50))
    assert points.y == pytest.approx(town(sigma=50).price[: len(points)], abs=0.05)
