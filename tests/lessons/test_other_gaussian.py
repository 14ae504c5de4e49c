import numpy as np
import pytest
from scipy.stats import norm

from tests.lessons.scenes import onward_from, picture_at
from whysquared.lessons.other_gaussian import DATA, GOOD_TAU, LESSON
from whysquared.lessons.other_gaussian.figure import (
    TOP_DEGREE,
    Posterior,
    PriorKnobs,
    curve,
    errors,
    rescaled,
)
from whysquared.scene import points_of

POINTS = points_of(LESSON.opening)


def slope(**knobs):
    return Posterior(POINTS, PriorKnobs(**knobs)).slope


def ridge(x, degree, strength):
    design = np.vander(x, degree + 1, increasing=True)
    penalty = strength * np.diag([0] + [1] * degree)
    return np.linalg.solve(design.T @ design + penalty, design.T @ POINTS.y)


def marks(step, line=0):
    chart = LESSON.view.picture(LESSON.opening.model_copy(update={"step": step, "line": line})).charts[1]
    return {mark.get("label"): mark for mark in chart.marks}


@pytest.mark.parametrize(("sigma", "tau"), [(1, 3), (1.5, 0.25), (6, 0.12)])
def test_the_most_probable_line_is_ridge_with_lambda_the_ratio_of_variances(sigma, tau):
    assert slope(sigma=sigma, tau=tau) == pytest.approx(ridge(POINTS.x, 1, sigma**2 / tau**2)[1])


def test_sigma_flattens_the_line_only_when_there_is_a_prior():
    plain = np.polyfit(POINTS.x, POINTS.y, 1)[0]
    assert plain > slope(sigma=1) > slope(sigma=2) > slope(sigma=6) > 0
    assert [slope(sigma=sigma, prior=False) for sigma in (1, 6)] == pytest.approx([plain, plain])
    assert slope(tau=3) == pytest.approx(plain, abs=0.005)


def test_the_posterior_drawn_is_bayes_rule_summed_over_intercepts():
    knobs, drawn = PriorKnobs(), marks("sigma")["Posterior"]
    slopes, intercepts = drawn["x"], np.linspace(-12, 20, 400)
    lines = intercepts[:, None, None] + slopes[:, None] * POINTS.x
    product = norm.pdf(POINTS.y, lines, knobs.sigma).prod(axis=2).sum(axis=0) * norm.pdf(slopes, 0, knobs.tau)
    assert drawn["y"] == pytest.approx(product / np.trapezoid(product, slopes), abs=1e-3)


def test_the_parabolas_are_the_terms_of_the_derivation():
    knobs, drawn = PriorKnobs(), marks("explain", line=1)
    slopes = drawn["Loss, from the noise"]["x"]
    sse = len(POINTS) * (POINTS.y - slopes[:, None] * POINTS.x).var(axis=1)
    assert drawn["Loss, from the noise"]["y"] == pytest.approx(sse / (2 * knobs.sigma**2))
    assert drawn["Penalty, from the prior"]["y"] == pytest.approx(slopes**2 / (2 * knobs.tau**2))
    assert slopes[drawn["Their sum"]["y"].argmin()] == pytest.approx(slope(), abs=0.02)


def test_the_top_degree_fits_its_own_points_exactly_and_new_ones_badly():
    own, new = errors(DATA, curve(DATA, TOP_DEGREE, None))
    assert own == pytest.approx(0, abs=1e-9)
    assert new > 2 * errors(DATA, curve(DATA, 1, None))[1]
    powers = np.polyfit(rescaled(POINTS.x), POINTS.y, TOP_DEGREE)
    largest = picture_at(LESSON, "degree", degree=TOP_DEGREE).values["largest"]
    assert float(largest) == pytest.approx(np.abs(powers).max(), abs=0.5)


def test_the_tamed_curve_is_ridge_and_a_narrower_prior_overdoes_it():
    shrunk = curve(DATA, TOP_DEGREE, GOOD_TAU)
    assert shrunk.coefficients == pytest.approx(
        ridge(rescaled(POINTS.x), TOP_DEGREE, (DATA.sigma / GOOD_TAU) ** 2)
    )
    narrow, good, wide = (errors(DATA, curve(DATA, TOP_DEGREE, tau))[1] for tau in (0.1, GOOD_TAU, 1000))
    assert good < 0.75 * min(narrow, wide)
    assert good == pytest.approx(float(LESSON.facts["line_error"]), rel=0.03)


@pytest.mark.parametrize("tau", [None, GOOD_TAU])
def test_the_expected_error_is_what_new_points_show(tau):
    rng, found = np.random.default_rng(0), curve(DATA, TOP_DEGREE, tau)
    x = rng.uniform(POINTS.x.min(), POINTS.x.max(), 100_000)
    residuals = rng.normal(DATA.intercept + DATA.slope * x, DATA.sigma) - found.predict(rescaled(x))
    assert errors(DATA, found)[1] == pytest.approx(np.sqrt(np.mean(residuals**2)), rel=0.02)


@pytest.mark.parametrize(
    ("sigma", "tau", "words"),
    [(1.5, 0.25, "only"), (1.5, 1, "too large"), (4, 0.25, "too small"), (3.6, 0.6, "raised both")],
)
def test_the_challenge_says_what_is_missing(sigma, tau, words):
    verdict = LESSON.challenge(LESSON.opening, PriorKnobs(sigma=sigma, tau=tau))
    assert words in verdict.message
    assert verdict.met == (words == "raised both")


def test_the_explorer_opens_on_the_same_line():
    onward = onward_from(LESSON, sigma=3.0)
    assert onward.model.fit(POINTS.x, POINTS.y).coefficients[1] == pytest.approx(slope(sigma=3))
