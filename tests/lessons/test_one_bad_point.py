import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from tests.lessons.scenes import onward_from, picture_at
from whysquared.lessons.one_bad_point import LESSON, TARGET_SLOPE
from whysquared.lessons.one_bad_point.figure import (
    FAR_X,
    LARGE_OFFSET,
    MEAN_X,
    PART_WAY,
    SMALL_OFFSET,
    FullFit,
    PointKnobs,
    odds_against,
    trend,
)
from whysquared.scene import points_of

GOOD = points_of(LESSON.opening)
WITHOUT = sm.OLS(GOOD.y, sm.add_constant(GOOD.x)).fit()
PLACES = [(5, 12), (20, 2), (30, 6), (-1, 23), (31, -5)]


def oracle(x, y):
    return sm.OLS(np.append(GOOD.y, y), sm.add_constant(np.append(GOOD.x, x))).fit()


def said(step, **knobs):
    values = picture_at(LESSON, step, **knobs).values
    return lambda name: float(values[name].replace("−", "-").replace(",", "").rstrip("%"))


def test_the_smaller_offset_far_out_tilts_the_line_and_the_larger_one_in_the_middle_does_not():
    assert LARGE_OFFSET == 2 * SMALL_OFFSET
    assert oracle(MEAN_X, trend(MEAN_X) + LARGE_OFFSET).params[1] == pytest.approx(WITHOUT.params[1])
    assert LESSON.facts["slope"] == f"{WITHOUT.params[1]:.3g}"
    assert LESSON.facts["tilted"] == f"{oracle(FAR_X, trend(FAR_X) - SMALL_OFFSET).params[1]:.3g}" == "0.375"


def test_an_outlier_moves_the_squared_error_line_further_than_the_absolute_error_line():
    def height(fit_of, y):
        x = sm.add_constant(np.append(GOOD.x, MEAN_X))
        return fit_of(np.append(GOOD.y, y), x).fit().params @ (1, MEAN_X)

    squared, absolute = (height(each, 14) - height(each, trend(MEAN_X)) for each in (sm.OLS, sm.QuantReg))
    assert squared > 2 * abs(absolute)
    assert FullFit(MEAN_X, 14).line.fitted[-1] - trend(MEAN_X) == pytest.approx(squared)


def test_a_point_at_the_mean_of_x_has_the_lowest_leverage_and_keeps_a_large_residual():
    full = FullFit(MEAN_X, 14)
    assert full.leverage[-1] == pytest.approx(1 / 13) == full.leverage.min()
    assert full.line.residuals[-1] > 0.9 * full.deleted_residuals[-1]


def test_twice_the_residual_gives_four_times_the_squared_error():
    three, six = (said("double", y=trend(MEAN_X) + offset) for offset in (3, 6))
    assert (three("cost"), six("quarter"), six("cost")) == (9, 9, 36)
    assert float(LESSON.facts["equal"]) ** 2 == pytest.approx(WITHOUT.ssr, rel=0.01)


@pytest.mark.parametrize("sigmas", [0, 1, -5, 16])
def test_the_odds_are_those_of_both_tails(sigmas):
    assert odds_against(sigmas) == pytest.approx(0.5 / stats.norm.sf(abs(sigmas)))


def test_the_surprise_is_measured_in_the_good_points_own_sigma():
    value = said("surprise", y=trend(MEAN_X) + 4 * np.sqrt(WITHOUT.ssr / len(GOOD)))
    assert (value("sigmas"), value("odds")) == (4, 16_000)


@pytest.mark.parametrize(("x", "y"), PLACES)
def test_the_deleted_residual_splits_into_influence_and_residual(x, y):
    full, fitted, value = FullFit(x, y), oracle(x, y), said("explain", x=x, y=y)
    influence, centred = fitted.get_influence(), full.x - full.x.mean()
    assert full.leverage == pytest.approx(influence.hat_matrix_diag)
    assert full.leverage == pytest.approx(1 / len(centred) + centred**2 / (centred @ centred))
    assert full.deleted_residuals == pytest.approx(influence.resid_press)
    assert full.shares == pytest.approx(fitted.resid**2 / fitted.ssr)
    without = WITHOUT.params @ (1, x)
    expected = [y - without, fitted.fittedvalues[-1] - without, fitted.resid[-1]]
    assert [value("miss"), value("influence"), value("residual")] == pytest.approx(
        expected, rel=0.005, abs=0.005
    )


def test_dragged_to_the_right_the_point_does_more_damage_and_takes_less_of_the_loss():
    path = [FullFit(x, -1) for x in (5, 8, 11, 14, 18)]
    damage = [abs(full.line.predict([full.x[-1]])[0] - trend(full.x[-1])) for full in path]
    shares = [full.shares[-1] for full in path]
    assert damage == sorted(damage)
    assert shares == sorted(shares, reverse=True)


def test_influence_is_greatest_where_an_outlier_meets_leverage():
    def placed(action):
        changes = LESSON.view.actions[action](LESSON.opening, PointKnobs())
        return said("words", x=changes["knobs.x"], y=changes["knobs.y"])

    outlier, leverage, both = map(placed, ["outlier", "leverage", "both"])
    assert abs(outlier("miss")) == abs(both("miss"))
    assert leverage("leverage") == both("leverage") > 10 * outlier("leverage")
    assert abs(both("influence")) > 10 * abs(outlier("influence")) > leverage("influence") == 0


def test_the_checks_point_has_an_ordinary_residual_and_steers_the_line():
    fitted = oracle(30, 6)
    assert (np.abs(fitted.resid[:-1]) > abs(fitted.resid[-1])).sum() >= 3
    assert fitted.params[1] < WITHOUT.params[1] / 4


def test_the_challenge_is_judged_as_stated_and_can_be_met_only_far_out():
    met = []
    for x in range(-1, 32, 2):
        for y in range(-5, 24):
            fitted = oracle(x, y)
            expected = round(fitted.params[1], 3) < TARGET_SLOPE and np.abs(fitted.resid).argmax() < len(GOOD)
            assert LESSON.challenge(LESSON.opening, PointKnobs(x=x, y=y)).met == expected
            met += [x] * bool(expected)
    assert len(met) > 10
    assert min(met) > PART_WAY[0].high


@pytest.mark.parametrize(
    ("x", "y", "hint"),
    [(8, -5, "too little leverage"), (28, 10, "drag it down"), (15, -5, "Higher leverage")],
)
def test_each_wrong_attempt_gets_its_own_hint(x, y, hint):
    assert hint in LESSON.challenge(LESSON.opening, PointKnobs(x=x, y=y)).message


def test_the_explorer_carries_on_with_the_same_points():
    points = points_of(onward_from(LESSON, x=20, y=2))
    assert np.polyfit(points.x, points.y, 1)[::-1] == pytest.approx(oracle(20, 2).params)
