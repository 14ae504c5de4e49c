import math

import numpy as np
import pytest
from scipy import stats

from tests.lessons.scenes import picture_at
from whysquared.lessons.why_a_bell import FEWEST, LESSON, MANY
from whysquared.lessons.why_a_bell.figure import (
    EDGE,
    FINITE_VARIANCE,
    MAX_K,
    ROWS,
    BellKnobs,
    noise_of,
    skewness,
    sums_of,
)


def gap(**knobs):
    return stats.kstest(noise_of(BellKnobs(**knobs)), "norm").statistic


def skewed_sum(k):
    """The exact distribution of k standardised exponential effects."""
    return stats.gamma(k, loc=-math.sqrt(k), scale=1 / math.sqrt(k))


@pytest.mark.parametrize("effect", FINITE_VARIANCE)
def test_every_shape_keeps_its_width_and_nears_the_bell(effect):
    assert gap(effect=effect, k=MAX_K) < gap(effect=effect, k=1) / 4
    assert noise_of(BellKnobs(effect=effect, k=MAX_K)).var() == pytest.approx(1, abs=0.05)
    assert picture_at(LESSON, "qq", effect=effect, k=3).values["gap"] == f"{gap(effect=effect, k=3):.1%}"


@pytest.mark.parametrize("k", [1, 4, MANY])
def test_skew_fades_as_the_derivation_says(k):
    assert stats.kstest(noise_of(BellKnobs(k=k)), skewed_sum(k).cdf).pvalue > 0.01
    fading = float(picture_at(LESSON, "explain", k=k).values["fading"])
    assert fading == pytest.approx(skewed_sum(k).stats("s"), abs=0.005)
    assert skewness("uniform") == 0


def test_the_ends_of_the_qq_plot_are_last_to_arrive():
    ranked = sums_of(BellKnobs(k=MAX_K)).qq
    gaps = np.abs(ranked.observed - ranked.expected)
    assert gaps[np.abs(ranked.expected) > 3].mean() > 4 * gaps[np.abs(ranked.expected) < 1].mean()


@pytest.mark.parametrize("k", [1, 5, 12, MAX_K])
def test_the_bars_of_coin_flips_are_binomial(k):
    bars = picture_at(LESSON, "add", effect="coin", k=k).charts[0].marks[0]
    heads = ((bars["x"] + bars["x2"]) / 2 * math.sqrt(k) + k) / 2
    assert heads == pytest.approx(heads.round(), abs=0.01)
    assert bars["y2"] * 2 / math.sqrt(k) == pytest.approx(stats.binom.pmf(heads.round(), k, 0.5), abs=0.015)


@pytest.mark.parametrize("k", [1, 7, MAX_K])
def test_an_average_of_cauchy_effects_is_distributed_like_one(k):
    assert stats.kstest(noise_of(BellKnobs(cauchy=True, k=k)), "cauchy").pvalue > 0.01


def test_the_quoted_tails():
    assert LESSON.facts["cauchy_beyond"] == f"{2 * stats.cauchy.sf(EDGE):.0%}"
    assert LESSON.facts["bell_beyond"] == f"{2 * stats.norm.sf(EDGE):.3%}"


def test_a_giant_coin_splits_the_noise_in_two():
    knobs = BellKnobs(effect="coin", k=MANY, dominant=15)
    noise = noise_of(knobs)
    assert np.mean(np.abs(noise) < 0.25) < np.mean(np.abs(noise - 1) < 0.25) / 5
    assert np.var(np.abs(noise)) == pytest.approx(1 - knobs.share, abs=0.01)


def test_more_rows_settle_on_the_true_gap_and_not_on_zero():
    z = np.linspace(-4, 4, 8001)
    truth = np.abs(skewed_sum(2).cdf(z) - stats.norm.cdf(z)).max()
    assert float(LESSON.facts["lasting_gap"].rstrip("%")) / 100 == pytest.approx(truth, abs=0.002)
    assert gap(k=2, rows=2 * ROWS) == pytest.approx(gap(k=2, rows=ROWS // 2), abs=0.01)


@pytest.mark.parametrize("k", [FEWEST, 17, MANY, MAX_K])
def test_only_a_flat_giant_can_hide(k):
    size = math.ceil(10 * math.sqrt(3 * (k - 1)) + 0.01) / 10
    met = [
        shape
        for shape in FINITE_VARIANCE
        if LESSON.challenge(LESSON.opening, BellKnobs(effect=shape, k=k, dominant=size)).met
    ]
    assert met == ["uniform"]


@pytest.mark.parametrize(
    ("knobs", "hint"),
    [
        ({"k": 2, "dominant": 2}, "at least 10"),
        ({"k": 10, "dominant": 3}, "only 50.0%"),
        ({"k": 10, "dominant": 20}, "Make the first effect smaller"),
        ({"k": 10, "dominant": 6, "cauchy": True}, "no finite variance"),
    ],
)
def test_a_failed_attempt_is_told_what_is_missing(knobs, hint):
    verdict = LESSON.challenge(LESSON.opening, BellKnobs(effect="uniform", **knobs))
    assert not verdict.met
    assert hint in verdict.message


def test_a_share_that_is_shown_as_the_target_meets_it():
    knobs = BellKnobs(effect="uniform", k=MANY, dominant=9.32)
    assert knobs.share < 0.75
    assert picture_at(LESSON, "challenge", **knobs.model_dump()).values["share"] == "75.0%"
    assert LESSON.challenge(LESSON.opening, knobs).met


@pytest.mark.parametrize("k", [FEWEST, MANY, MAX_K])
def test_a_fair_share_of_sizes_passes_and_the_hints_point_to_them(k):
    sizes = np.arange(1, 20.1, 0.5)
    verdicts = [LESSON.challenge(LESSON.opening, BellKnobs(effect="uniform", k=k, dominant=s)) for s in sizes]
    passing = sizes[[verdict.met for verdict in verdicts]]
    assert len(passing) > 0.05 * len(sizes)
    for size, verdict in zip(sizes, verdicts, strict=True):
        assert ("Increase" in verdict.message) == (size < passing.min())
        assert ("smaller" in verdict.message) == (size > passing.max())
