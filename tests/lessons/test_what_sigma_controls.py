import numpy as np
import pytest
from scipy import optimize, stats

from tests.lessons.scenes import picture_at
from whysquared.lessons.what_sigma_controls import LESSON
from whysquared.lessons.what_sigma_controls.figure import ONE_RESIDUAL, SIGMAS, SigmaKnobs, sums_of_squares


def test_the_wide_bell_costs_more_until_the_densities_cross():
    crossing = optimize.brentq(lambda r: stats.norm.pdf(r) - stats.norm.pdf(r, scale=1.8), 0, 3)
    assert LESSON.facts["crossing"] == f"{crossing:.3f}" == "1.304"


@pytest.mark.parametrize(("fact", "sigma"), [("too_small", 0.1), ("too_large", 10)])
def test_the_expected_price_of_a_wrong_sigma(fact, sigma):
    extra = stats.norm.expect(lambda r: stats.norm.logpdf(r) - stats.norm.logpdf(r, scale=sigma))
    assert LESSON.facts[fact] == f"{extra:.3g}"


def test_the_table_keeps_the_quadratic_term_apart_from_the_whole_loss():
    wide = picture_at(LESSON, "plinth").tables["costs"].rows[-1]
    assert (wide.cells[1], wide.cells[3]) == (f"{2 / 1.8**2:.3f}", f"{-stats.norm.logpdf(2, scale=1.8):.3f}")


@pytest.mark.parametrize("n", [3, 4, 20])
def test_sse_has_n_minus_two_degrees_of_freedom(n):
    assert stats.kstest(sums_of_squares(n, 1), stats.chi2(n - 2).cdf).pvalue > 0.01


def test_the_table_drops_the_log_term_with_the_chart():
    table = picture_at(LESSON, "plinth", log_term=False).tables["costs"]
    assert table.head[1:] == ["Quadratic term"]
    assert [row.cells[1:] for row in table.rows] == [[f"{2 / sigma**2:.3f}"] for sigma in (0.5, 1, 1.8)]


@pytest.mark.parametrize("n", [3, 4, 20])
def test_sse_over_n_is_too_small_on_average_and_over_n_minus_two_is_not(n):
    said = picture_at(LESSON, "bias", n=n).values
    assert (float(said["biased"]), float(said["fair"])) == pytest.approx(((n - 2) / n, 1), abs=0.05)


def test_the_nll_has_enough_digits_to_show_its_minimum():
    best = float(picture_at(LESSON, "tug").values["best"])
    low, least, high = (
        float(picture_at(LESSON, "tug", sigma=f * best).values["nll"]) for f in (0.97, 1, 1.03)
    )
    assert least < min(low, high)


def test_a_fair_share_of_sigmas_passes_and_the_hints_point_to_the_best():
    sigmas = SIGMAS.grid(200)
    best = sigmas[stats.norm.pdf(ONE_RESIDUAL, scale=sigmas).argmax()]
    verdicts = [LESSON.challenge(LESSON.opening, SigmaKnobs(sigma=sigma)) for sigma in sigmas]
    assert np.mean([verdict.met for verdict in verdicts]) > 0.05
    for sigma, verdict in zip(sigmas, verdicts, strict=True):
        assert verdict.met or ("Make σ larger" if sigma < best else "Make σ smaller") in verdict.message
