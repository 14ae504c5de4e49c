import pytest
from scipy import optimize, stats

from tests.lessons.scenes import picture_at
from whysquared.lessons.what_sigma_controls import LESSON
from whysquared.lessons.what_sigma_controls.figure import sums_of_squares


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
