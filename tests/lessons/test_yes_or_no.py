"""Each claim of the lesson, against scipy, statsmodels and scikit-learn."""

from itertools import combinations

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats
from scipy.optimize import minimize_scalar
from scipy.special import expit, logit
from sklearn.metrics import log_loss

from tests.lessons.scenes import onward_from, picture_at
from whysquared.errors import InputError
from whysquared.lab import VIEW as LAB
from whysquared.lessons.yes_or_no import LESSON, counts, figure, mistake, separated
from whysquared.lessons.yes_or_no.figure import HOURS, PASSED
from whysquared.lessons.yes_or_no.knobs import OutcomeKnobs
from whysquared.stats import Bernoulli, fit

LOGISTIC = sm.Logit(PASSED, sm.add_constant(HOURS)).fit(disp=False)
POISSON = sm.Poisson(counts.SOLD, sm.add_constant(counts.TEMPERATURES)).fit(disp=False)


def read(text):
    return float(text.replace("−", "-"))


def said(step, **knobs):
    values = picture_at(LESSON, step, **knobs).values
    return lambda name: read(values[name])


def fact(name):
    return read(LESSON.facts[name])


def mark(step, chart, kind, label=None, **knobs):
    marks = picture_at(LESSON, step, **knobs).charts[chart].marks
    return next(each for each in marks if each["kind"] == kind and label in (None, each.get("label")))


def s_curve(x, low, high):
    return expit(logit(0.1) + (x - low) / (high - low) * 2 * logit(0.9))


def test_the_least_squares_line_gives_impossible_probabilities():
    first, last = np.polyval(np.polyfit(HOURS, PASSED, 1), [0, fact("most_hours")])
    assert [fact("line_first"), fact("line_last")] == pytest.approx([first, last], abs=0.005)
    assert first < 0
    assert last > 1


@pytest.mark.parametrize(("low", "high"), [(5.5, 25), (17, 45), (26, 34), (50, 10)])
def test_the_bars_are_bernoulli_probabilities_and_their_losses(low, high):
    knobs, p = {"low": low, "high": high}, s_curve(HOURS, low, high)
    curve = mark("curve", 0, "line", "Your curve", **knobs)
    assert_allclose(curve["y"], s_curve(curve["x"], low, high))
    actual = stats.bernoulli.pmf(PASSED, p)
    assert_allclose(mark("curve", 1, "bars", **knobs)["y2"], actual)
    assert_allclose(mark("curve", 1, "points", **knobs)["y"], actual)
    assert_allclose(mark("loss", 1, "bars", **knobs)["y2"], -np.log(actual), atol=1e-12)
    assert said("loss", **knobs)("nll") == pytest.approx(log_loss(PASSED, p, normalize=False), abs=0.005)


def test_the_best_curve_is_logistic_regression_and_the_handles_can_reach_it():
    assert_allclose(picture_at(LESSON, "loss").charts[0].coefficients, LOGISTIC.params)
    low, high = (logit([0.1, 0.9]) - LOGISTIC.params[0]) / LOGISTIC.params[1]
    value = said("loss", low=low, high=high)
    assert value("nll") == value("least") == pytest.approx(-LOGISTIC.llf, abs=0.005)
    assert value("likelihood") == value("most_likely") == pytest.approx(np.exp(LOGISTIC.llf), rel=0.005)


def test_the_derivation_follows_a_learner_who_failed():
    assert PASSED[fact("example_hours") == HOURS].tolist() == [0]
    value, p = said("explain", low=17, high=45), s_curve(fact("example_hours"), 17, 45)
    shown = [value(name) for name in ("z", "p", "actual", "loss")]
    assert shown == pytest.approx([logit(p), p, 1 - p, -np.log(1 - p)], abs=0.005)
    assert picture_at(LESSON, "explain", low=10, high=11).values["p"] == "0.999…"


def test_a_surer_mistake_doubles_cross_entropy_and_hardly_changes_squared_error():
    for name in ("sure", "surer"):
        assert fact(f"entropy_{name}") == pytest.approx(-np.log(1 - fact(name)), abs=0.05)
        assert fact(f"squared_{name}") == pytest.approx(fact(name) ** 2, abs=5e-5)
    assert fact("entropy_surer") == 2 * fact("entropy_sure")
    assert said("confident", **LESSON.step("confident").sets)("p") == fact("sure")
    assert LOGISTIC.predict([1, fact("sure_hours")]) == pytest.approx(fact("sure"), abs=0.001)


@pytest.mark.parametrize(
    ("label", "loss"),
    [
        ("Cross-entropy", lambda z: -stats.bernoulli.logpmf(0, expit(z))),
        ("Squared error", lambda z: expit(z) ** 2),
    ],
)
def test_the_two_losses_and_their_derivatives_with_respect_to_z(label, loss):
    curve, slopes = (mark(step, 1, "line", label) for step in ("mistake", "gradient"))
    z = curve["x"]
    assert_allclose(curve["y"], loss(z))
    assert_allclose(slopes["y"], (loss(z + 1e-4) - loss(z - 1e-4)) / 2e-4, atol=1e-7)


def test_only_squared_error_is_bounded_and_loses_its_gradient():
    start, middle, end = (said("gradient", hours=hours) for hours in (20, 34, 80))
    assert 0.999 < end("squared") < 1 < 8 < end("entropy")
    assert start("entropy_slope") < middle("entropy_slope") < 0.999 < end("entropy_slope") < 1
    assert end("squared_slope") < 0.001 < start("squared_slope") < middle("squared_slope")


def test_each_z_lies_under_its_x():
    assert_allclose(
        LOGISTIC.params @ [[1, 1], [mistake.X.low, mistake.X.high]], [mistake.Z.low, mistake.Z.high]
    )


def test_both_losses_aim_at_the_true_probability():
    for loss in (lambda y, p: (y - p) ** 2, lambda y, p: Bernoulli().nll(y, logit(p))):
        found = minimize_scalar(lambda p, loss=loss: 0.3 * loss(1, p) + 0.7 * loss(0, p), bounds=(0, 1))
        assert found.x == pytest.approx(0.3, abs=1e-4)


def test_every_verdict_of_the_challenge_is_true():
    assert fact("coin") == pytest.approx(len(HOURS) * np.log(2), abs=0.005)
    assert fact("enough") == np.sum((LOGISTIC.predict() > 0.5) == PASSED)
    met = 0
    for low, high in combinations(np.arange(0.1, 60, 1.3), 2):
        z = logit(0.1) + (HOURS - low) / (high - low) * 2 * logit(0.9)
        losses, wrong = np.logaddexp(0, np.where(PASSED, -z, z)), (z > 0) != PASSED
        is_accurate = np.sum(~wrong) >= fact("enough")
        verdict = LESSON.challenge(LESSON.opening, OutcomeKnobs(low=low, high=high))
        assert verdict.met == (is_accurate and losses.sum().round(2) > fact("coin"))
        if verdict.met:
            met += 1
            assert wrong.sum() <= 4
            assert losses[wrong].sum() > 0.8 * losses.sum()
        elif not is_accurate:
            assert ("to the right" in verdict.message) == ((low + high) / 2 < 30)
    assert met > 20
    assert not LESSON.challenge(LESSON.opening, OutcomeKnobs(**LESSON.step("challenge").sets)).met


def test_separated_data_have_no_best_fit():
    with pytest.raises(InputError, match="no best fit"):
        fit(HOURS, separated.PASSED, noise=Bernoulli())
    curve = mark("steeper", 1, "line", "NLL")
    assert (np.diff(curve["y"]) < 0).all()
    assert 0 < curve["y"][-1] < 0.03
    p = expit(0.4 * (HOURS - fact("boundary")))
    expected = log_loss(fact("boundary") < HOURS, p, normalize=False)
    assert said("steeper", slope=0.4)("nll") == pytest.approx(expected, abs=0.005)


def test_a_prior_gives_them_one_where_the_chart_says():
    curve = mark("steeper", 1, "line", "NLL + penalty", prior=True)
    best = fit(HOURS, separated.PASSED, noise=Bernoulli(), prior_sd=fact("prior_sd"))
    assert curve["x"][curve["y"].argmin()] == pytest.approx(best.coefficients[1], rel=0.05)
    value = said("steeper", slope=1, prior=True)
    assert value("penalised") - value("nll") == pytest.approx(1 / (2 * fact("prior_sd") ** 2), abs=0.01)


def test_the_counts_follow_poisson_regression_and_the_line_goes_below_zero():
    assert (np.polyval(np.polyfit(counts.TEMPERATURES, counts.SOLD, 1), counts.TEMPERATURES[:2]) < 0).all()
    assert_allclose(picture_at(LESSON, "poisson").charts[0].coefficients, POISSON.params)
    cold, warm = POISSON.predict([[1, 9], [1, 26]])
    value = said("counts", cold=cold, warm=warm)
    assert value("nll") == value("least") == pytest.approx(-POISSON.llf, abs=0.005)
    for label, mean in (("At 9 °C", cold), ("At 26 °C", warm)):
        bars = mark("counts", 1, "bars", label, cold=cold, warm=warm)
        assert_allclose(bars["y2"], stats.poisson.pmf(bars["x"], mean))


def test_the_poisson_loss_is_smallest_at_the_count_and_steeper_below_it():
    y, value = fact("example_sold"), said("poisson")
    assert value("actual") == pytest.approx(stats.poisson.pmf(y, value("mean")), abs=0.001)
    assert value("loss") == pytest.approx(-stats.poisson.logpmf(y, value("mean")), abs=0.01)
    curve = mark("poisson", 1, "line", "Poisson loss")
    assert_allclose(curve["y"], -stats.poisson.logpmf(y, curve["x"]))
    below, at, above = np.interp([y - 5, y, y + 5], curve["x"], curve["y"])
    assert curve["y"].min() == pytest.approx(at, abs=0.01)
    assert at < above < below


def test_the_three_losses_are_the_three_negative_logs():
    oracles = (
        lambda z: stats.norm.logpdf(1.5, z),
        lambda z: stats.bernoulli.logpmf(1, expit(z)),
        lambda z: stats.poisson.logpmf(3, np.exp(z)),
    )
    (chart,) = picture_at(LESSON, "libraries").charts
    for curve, log_p in zip(chart.marks, oracles, strict=True):
        seen = curve["y"] < chart.y.high
        assert_allclose(curve["y"][seen], -log_p(curve["x"][seen]))


def test_the_lab_continues_with_the_same_fit():
    assert_allclose(LAB.picture(onward_from(LESSON)).charts[0].coefficients, figure.BEST.coefficients)
