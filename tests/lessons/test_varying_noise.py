import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import minimize
from scipy.stats import norm

from tests.lessons.scenes import onward_from, picture_at
from whysquared.lessons.shared import sample_of
from whysquared.lessons.varying_noise import DATA, LESSON, slope_error
from whysquared.lessons.varying_noise.figure import SpreadKnobs, most_likely, trained
from whysquared.lessons.varying_noise.models import CHOICES, fitted, new_points, pinched
from whysquared.stats import fit, held_out, simulate

POINTS, NEW = sample_of(DATA), new_points(DATA)
DESIGN = sm.add_constant(POINTS.x)


def by_hand(left, right):
    return SpreadKnobs(left=left, right=right).by_hand(DATA)


def test_the_hand_shaped_line_is_weighted_least_squares():
    scales = np.exp(np.interp(POINTS.x, [0, 10], np.log([0.4, 7])))
    assert by_hand(0.4, 7).coefficients == pytest.approx(sm.WLS(POINTS.y, DESIGN, scales**-2).fit().params)


def test_only_the_ratio_of_the_ends_moves_the_line():
    plain = sm.OLS(POINTS.y, DESIGN).fit().params
    assert by_hand(9, 9).coefficients == pytest.approx(plain)
    assert by_hand(0.5, 5).coefficients == pytest.approx(by_hand(2, 20).coefficients)
    assert abs(by_hand(0.5, 5).coefficients[1] - plain[1]) > 0.15


def test_the_best_fan_is_the_maximum_of_the_likelihood():
    def nll(p):
        return -norm.logpdf(POINTS.y, DESIGN @ p[:2], np.exp(DESIGN @ p[2:])).mean()

    found = minimize(nll, [2, 0.7, 0, 0])
    ends = list(most_likely(LESSON.opening, SpreadKnobs()).values())
    assert ends == pytest.approx(np.exp(found.x[2] + found.x[3] * np.array([0, 10])), rel=1e-3)
    assert by_hand(*ends).nll(POINTS) == pytest.approx(found.fun)


def test_the_terms_of_the_derivation_add_up_to_the_nll():
    said = picture_at(LESSON, "explain").values
    model = SpreadKnobs().by_hand(DATA)
    nll = -norm.logpdf(POINTS.y, model.mean(POINTS.x), model.sigma(POINTS.x)).sum()
    logs = 0.5 * np.log(2 * np.pi * model.sigma(POINTS.x) ** 2).sum()
    shown = [float(said[term]) for term in ("quadratic", "logs", "total")]
    assert shown == pytest.approx([nll - logs, logs, nll], abs=0.1)


def test_the_band_is_the_noise_alone_around_the_fitted_line():
    model = SpreadKnobs().by_hand(DATA)
    (band,) = [mark for mark in picture_at(LESSON, "try").charts[0].marks if mark["kind"] == "band"]
    expected = norm.interval(0.95, model.mean(band["x"]), model.sigma(band["x"]))
    assert np.array([band["y2"], band["y"]]) == pytest.approx(np.array(expected))


def test_the_nll_shows_a_change_of_a_tenth_in_either_end():
    best = {
        path.removeprefix("knobs."): end for path, end in most_likely(LESSON.opening, SpreadKnobs()).items()
    }
    for end, sigma in best.items():
        said = picture_at(LESSON, "try", **best | {end: 1.1 * sigma}).values
        assert float(said["nll"]) > float(said["least"])


@pytest.mark.parametrize("weighted", [False, True])
def test_both_slopes_are_unbiased_and_scatter_as_stated(weighted):
    many = simulate(
        n=DATA.n, seed=DATA.seed, sigma=DATA.sigma, shape="fan", coefficients=(2, 0.7), repeats=8000
    )
    slopes = np.polyfit(many.x, many.y.T, 1, w=1 / many.scale if weighted else None)[0]
    assert slopes.mean() == pytest.approx(DATA.slope, abs=0.005)
    assert slopes.std() == pytest.approx(slope_error(weighted), rel=0.03)


def test_training_settles_on_the_fan_with_the_log_term_and_runs_away_without():
    assert trained(DATA, True).scales[-1] == pytest.approx(fitted(DATA, "fan").sigma([0, 10]), rel=1e-3)
    loose = trained(DATA, False)
    assert (loose.scales[1:] > 1.25 * loose.scales[:-1]).all()
    assert loose.objective[-1] < 1e-3 * loose.objective[0]
    assert (np.diff(loose.nll) > 0).all()


def test_new_points_are_scored_as_the_engine_scores_them():
    best = fit(POINTS.x, POINTS.y, log_scale_degree=1)
    judged, (lower, upper) = held_out(best, NEW.x, NEW.y), best.noise_band(NEW.x)
    assert fitted(DATA, "fan").nll(NEW) == pytest.approx(judged.mean_nll)
    coverage, inside = fitted(DATA, "fan").coverage(NEW), (lower <= NEW.y) & (NEW.y <= upper)
    assert coverage == pytest.approx(inside.reshape(3, -1).mean(axis=1))
    # The engine judges the full prediction interval, which the lesson says is wider than its band.
    assert (coverage < [region.coverage for region in judged.regions]).all()


def test_the_fan_mends_the_coverage_that_one_sigma_gets_wrong_at_both_ends():
    left, _, right = fitted(DATA, "constant").coverage(NEW)
    assert left > 0.99 and right < 0.9
    assert fitted(DATA, "constant").holds(NEW).mean() == pytest.approx(0.95, abs=0.005)
    assert fitted(DATA, "fan").coverage(NEW) == pytest.approx([0.95] * 3, abs=0.02)


def test_a_bad_model_does_worse_on_new_points_though_it_may_win_in_training():
    own, new = ({name: fitted(DATA, name).nll(points) for name in CHOICES} for points in (POINTS, NEW))
    assert min(own, key=own.get) == "wiggly"
    assert min(new, key=new.get) == "fan"
    assert max(own, key=own.get) == max(new, key=new.get) == "backwards"


def test_each_tenfold_pinch_lowers_the_training_nll_equally_and_harms_new_points():
    models = [pinched(DATA, 10.0**power) for power in range(7)]
    falls = -np.diff([model.nll(POINTS) for model in models])
    assert falls == pytest.approx([float(LESSON.facts["tenfold"])] * 6, abs=0.002)
    assert (np.diff([model.nll(NEW) for model in models]) > 0).all()


@pytest.mark.parametrize(
    ("left", "right", "words"),
    [(0.5, 6, "is still"), (0.2, 4, "is only"), (0.22, 20, "the problem"), (2, 2.1, "the problem")],
)
def test_the_challenge_says_what_is_missing(left, right, words):
    verdict = LESSON.challenge(LESSON.opening, SpreadKnobs(left=left, right=right))
    assert words in verdict.message
    assert verdict.met == (words == "the problem")
    assert not verdict.met or by_hand(left, right).nll(NEW) > fitted(DATA, "fan").nll(NEW)


def test_the_lab_opens_with_a_varying_sigma():
    onward = onward_from(LESSON)
    assert (onward.page, onward.model.log_scale_degree) == ("lab", 1)
