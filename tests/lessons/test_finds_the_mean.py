import numpy as np
import pytest
from scipy import integrate, stats

from tests.lessons.scenes import onward_from, picture_at
from whysquared.lessons.finds_the_mean import LESSON
from whysquared.lessons.finds_the_mean.deliveries import (
    CLOSES,
    OPENS,
    SPREAD,
    evening,
    mean_time,
    quantile_time,
    times,
)
from whysquared.lessons.finds_the_mean.figure import EARLY, LATE, MeanKnobs, best_line, slice_means
from whysquared.scene import points_of

SAMPLES = ["skewed", "bell", "humps", "flat"]
QUOTES = np.linspace(0, 90, 901)


@pytest.mark.parametrize("sample", SAMPLES)
def test_squared_loss_is_least_at_the_mean_whatever_the_shape(sample):
    knobs = MeanKnobs(sample=sample)
    assert knobs.best == pytest.approx(times(sample).mean())
    assert QUOTES[knobs.cost(QUOTES).argmin()] == pytest.approx(knobs.best, abs=0.05)


@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.parametrize("quote", [0, 27.3, 90])
def test_the_loss_is_the_variance_plus_the_squared_distance_from_the_mean(sample, quote):
    y, said = times(sample), picture_at(LESSON, "explain", sample=sample, quote=quote).values
    assert MeanKnobs(sample=sample).cost(quote) == pytest.approx(y.var() + (y.mean() - quote) ** 2)
    assert float(said["total"]) == pytest.approx(float(said["variance"]) + float(said["excess"]))
    assert float(said["excess"]) == pytest.approx((y.mean() - quote) ** 2, abs=0.1)


def test_well_over_half_of_the_skewed_sample_beat_the_mean():
    y = times("skewed")
    assert LESSON.facts["sooner"] == f"{stats.percentileofscore(y, y.mean()):.0f}%" == "68%"


def test_no_delivery_is_near_the_mean_of_two_humps():
    assert np.abs(times("humps") - times("humps").mean()).min() > 10


@pytest.mark.parametrize(
    ("quote", "state"), [(20, "tips to the right"), (27.1, "balances"), (35, "tips to the left")]
)
def test_the_board_tips_towards_the_mean(quote, state):
    assert state in picture_at(LESSON, "try", quote=quote).charts[0].summary


def test_absolute_loss_finds_the_median():
    assert MeanKnobs(loss="absolute").best == np.median(times("skewed"))


@pytest.mark.parametrize("sample", SAMPLES)
def test_pinball_loss_finds_the_quantile_at_every_stop_of_the_slider(sample):
    for tau in np.arange(5, 96) / 100:
        knobs = MeanKnobs(sample=sample, loss="pinball", tau=tau)
        assert knobs.best == np.quantile(times(sample), tau, method="inverted_cdf")
        assert knobs.cost(knobs.best) == pytest.approx(knobs.cost(QUOTES).min())


@pytest.mark.parametrize("count", [1, 4, 60])
def test_slices_hold_their_own_mean_and_variance(count):
    _, means, variances = slice_means(count)
    for statistic, found in (("mean", means), (np.var, variances)):
        expected = stats.binned_statistic(*evening(), statistic, count, (OPENS, CLOSES)).statistic
        assert found == pytest.approx(expected)


def test_slices_close_in_on_the_true_mean_until_they_are_too_thin():
    one, four, twelve, sixty = (
        float(picture_at(LESSON, "curve", slices=k).values["stairs_gap"]) for k in (1, 4, 12, 60)
    )
    assert one > four > twelve < sixty


def test_the_line_is_the_best_straight_approximation_to_the_true_mean():
    hours = evening()[0]
    straight = np.polyval(np.polyfit(hours, mean_time(hours), 1), hours)
    assert np.abs(best_line().fitted - straight).max() < 1.5
    assert np.abs(straight - mean_time(hours)).max() > 10


def test_the_three_curves_are_the_mean_the_median_and_the_peak():
    hours, y = evening()
    mean = float(mean_time(np.array(20.0)))
    truth = stats.expon(mean * (1 - SPREAD), mean * SPREAD)
    assert integrate.quad(lambda t: t * truth.pdf(t), truth.ppf(0), np.inf)[0] == pytest.approx(mean)
    assert [quantile_time(share, np.array(20.0)) for share in (0, 0.5)] == pytest.approx(truth.ppf([0, 0.5]))
    assert stats.kstest(y / mean_time(hours) * mean, truth.cdf).pvalue > 0.05


def test_the_shops_cost_is_a_multiple_of_a_pinball_loss_and_is_lowest_at_that_quantile():
    y, knobs = times("skewed"), MeanKnobs(loss="pinball", tau=LATE / (LATE + EARLY))
    costs = np.array([np.where(y > a, LATE * (y - a), EARLY * (a - y)).mean() for a in QUOTES])
    assert costs == pytest.approx((LATE + EARLY) * knobs.cost(QUOTES))
    assert picture_at(LESSON, "challenge", **knobs.model_dump()).values["shop"] == f"{costs.min():.1f}"
    assert LESSON.challenge(LESSON.opening, knobs).met


def test_a_shop_that_pays_the_square_pays_less_at_the_mean_than_at_the_median():
    y = times("skewed")
    mean, median = (picture_at(LESSON, "real-cost", quote=a).values["cost"] for a in (y.mean(), np.median(y)))
    assert float(mean) == round(y.var(), 2) < float(median)


@pytest.mark.parametrize("loss", ["squared", "absolute"])
def test_the_mean_loss_shows_a_move_of_half_a_minute_from_the_best_prediction(loss):
    best = MeanKnobs(loss=loss).best
    shown = [
        picture_at(LESSON, "try", loss=loss, quote=best + move).values["cost"] for move in (0, -0.5, 0.5)
    ]
    assert float(shown[0]) < min(map(float, shown[1:]))


@pytest.mark.parametrize(
    ("knobs", "hint"),
    [
        ({"loss": "absolute"}, "equally"),
        ({"loss": "pinball", "tau": 0.2}, "Raise τ"),
        ({"loss": "pinball", "tau": 0.65}, "Raise τ"),
        ({"loss": "pinball", "tau": 0.9}, "Lower τ"),
    ],
)
def test_each_wrong_attempt_gets_its_own_hint(knobs, hint):
    assert hint in LESSON.challenge(LESSON.opening, MeanKnobs(**knobs)).message


def test_the_explorer_carries_on_with_the_chosen_quantile():
    scene = onward_from(LESSON, loss="pinball", tau=0.9)
    points = points_of(scene)
    assert (scene.model.fit(points.x, points.y).residuals < 0).mean() == pytest.approx(0.9, abs=0.03)
