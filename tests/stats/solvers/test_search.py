"""Where a likelihood has several maxima, the fit is the highest that an independent search finds."""

import numpy as np
import pytest
from scipy import optimize, signal, stats

from tests.stats.oracles import codes, design, least_pinball
from whysquared.stats import Laplace, Quantile, StudentT, fit, simulate
from whysquared.stats.linear.notices import BEATEN_BY_COLLAPSE

SLOPES = np.linspace(-7, 7, 281)


def divided(n, seed):
    """x and y in random order, with a group of points that contradicts the rest."""
    rng = np.random.default_rng([n, seed])
    x = np.sort(rng.uniform(0, 1, n) if rng.random() < 0.5 else rng.exponential(0.3, n))[::-1]
    y = x + rng.normal(size=n)
    count = max(1, int(n * rng.choice([0.02, 0.05, 0.1, 0.2])))
    y[:count] += rng.choice([5, 15, 50])
    x[:count] += rng.choice([0, 0, 1, 5])
    order = rng.permutation(n)
    return x[order], y[order]


def orthogonal(x, degree):
    return np.linalg.qr(design((x - x.mean()) / x.std(), degree))[0] * len(x) ** 0.5


def gaussian_profile(x, y, degree, slopes=SLOPES):
    """The least NLL at each slope of log σ against standardised x, by weighted least squares."""
    weights = np.exp(-np.outer(slopes, (x - x.mean()) / x.std()))
    weighted = np.column_stack((orthogonal(x, degree), y)) * weights[..., None]
    # QR keeps its digits under such weights only if the heaviest rows come first.
    weighted = np.take_along_axis(weighted, (-weights).argsort()[..., None], axis=1)
    sse = np.linalg.qr(weighted, mode="r")[:, -1, -1] ** 2
    return len(y) / 2 * (1 + np.log(2 * np.pi * sse / len(y)))


def gaussian_maxima(x, y, degree):
    """The NLL at each local maximum of the likelihood, best first."""
    profile = gaussian_profile(x, y, degree)
    return np.sort(profile[signal.argrelmin(profile)])


def student_t_maxima(x, y, degree, df, log_scale_degree=0, starts=25):
    """The NLL that scipy reaches from each of many curves through random points, best first."""
    columns, scale_columns = orthogonal(x, degree), orthogonal(x, log_scale_degree)
    (n, p), rng = columns.shape, np.random.default_rng(0)

    def nll(v):
        log_scales = scale_columns @ v[p:]
        z = (y - columns @ v[:p]) * np.exp(-log_scales)
        slope = (df + 1) * z / (df + z * z)
        gradient = np.append(-(slope * np.exp(-log_scales)) @ columns, (1 - slope * z) @ scale_columns)
        return ((df + 1) / 2 * np.log1p(z * z / df) + log_scales).mean(), gradient / n

    found = []
    for _ in range(starts):
        rows = rng.choice(n, p, replace=False)
        theta = np.linalg.solve(columns[rows], y[rows])
        log_scale = np.log(np.median(np.abs(y - columns @ theta)))
        gamma = np.append(log_scale * scale_columns[0, 0], rng.normal(0, 0.5, log_scale_degree))
        with np.errstate(all="ignore"):
            found.append(optimize.minimize(nll, np.append(theta, gamma), jac=True, method="L-BFGS-B").fun)
    return np.sort(n * (np.array(found) - stats.t.logpdf(0, df)))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("df", [1, 4])
@pytest.mark.parametrize("n", [12, 25, 60, 400, 2000])
def test_student_t_is_as_likely_as_scipy_from_many_starts(n, df, seed):
    x, y = divided(n, seed)
    degree = 1 + seed % 2
    assert fit(x, y, degree=degree, noise=StudentT(df=df)).nll <= student_t_maxima(x, y, degree, df)[0] + 1e-7


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("log_scale_degree", [1, 2])
@pytest.mark.parametrize("n", [60, 400])
def test_a_varying_student_t_scale_is_as_likely_as_scipy_from_many_starts(n, log_scale_degree, seed):
    x, y = divided(n, seed)
    result = fit(x, y, noise=StudentT(), log_scale_degree=log_scale_degree)
    assert result.nll <= student_t_maxima(x, y, 1, 4, log_scale_degree)[0] + 1e-7


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("n", [19, 30, 60, 150, 400, 2000])
def test_a_varying_sigma_is_as_likely_as_at_any_slope_of_its_log(n, seed):
    x, y = divided(n, seed)
    degree = 1 + seed % 3
    result, profile = fit(x, y, degree=degree, log_scale_degree=1), gaussian_profile(x, y, degree)
    if "scale_at_floor" in codes(result):  # then the best σ is below a millionth of its geometric mean
        assert (SLOPES[profile.argmin()] * (x - x.mean()) / x.std()).min() < np.log(1e-6)
    else:
        assert result.nll <= profile.min() + 1e-9


def smooth_at_one_end(seed):
    """Nineteen points, of which the first eight follow their curve far more closely than the rest."""
    x = np.arange(19.0)
    return x, x + np.random.default_rng(seed).normal(size=19) * np.where(x < 8, 0.01, 1)


def test_few_rows_find_a_degenerate_maximum_beyond_a_lower_one_and_say_so():
    contested = 0
    for x, y in map(smooth_at_one_end, range(40)):
        result, maxima = fit(x, y, degree=5, log_scale_degree=1), gaussian_maxima(x, y, 5)
        span = result.scales.max() / result.scales.min()
        assert result.nll <= maxima[0] + 1e-9 or codes(result) & {"unbounded_likelihood", "scale_at_floor"}
        assert span < 1000 or codes(result) & {"degenerate_scale", "scale_at_floor"}
        assert span > 1000 or "degenerate_scale" not in codes(result)
        contested += len(maxima) > 1 and "degenerate_scale" in codes(result)
    assert contested >= 3


def test_a_scale_that_really_spans_many_powers_of_ten_is_not_called_degenerate():
    x = np.linspace(0, 10, 200)
    result = fit(x, x + np.exp(x) * np.random.default_rng(0).normal(size=200), log_scale_degree=1)
    assert result.scales.max() > 1e4 * result.scales.min()
    assert not result.notices


def test_a_true_maximum_is_shown_in_place_of_a_more_likely_collapse():
    shown = 0
    for seed in range(150):
        x, y = divided(14, seed)
        result = fit(x, y, degree=2, log_scale_degree=1)
        if BEATEN_BY_COLLAPSE in result.notices:
            shown += 1
            assert codes(result) >= {"unbounded_likelihood"}
            assert np.abs(gaussian_maxima(x, y, 2) - result.nll).min() < 0.05
            assert gaussian_profile(x, y, 2, 2 * SLOPES).min() < result.nll
    assert shown >= 3


def test_a_second_maximum_is_reported_only_while_it_is_nearly_as_high():
    clean = simulate(n=20, seed=1, sigma=0.3, coefficients=(0, 1))
    reported = []
    for height in range(-30, 21, 3):
        x, y = np.append(clean.x, [30, 31, 32]), np.append(clean.y, height + np.array([0, 1, 0]))
        result, maxima = fit(x, y, noise=StudentT()), student_t_maxima(x, y, 1, 4)
        assert result.nll <= maxima[0] + 1e-7
        gaps = maxima[maxima > result.nll + 1e-3] - result.nll
        reported.append("second_maximum" in codes(result))
        assert reported[-1] == (gaps < 2).any()
    assert 0 < sum(reported) < len(reported)


@pytest.mark.parametrize("n", [20, 50, 500])
@pytest.mark.parametrize("shape", ["gaussian", "heavy_tailed", "contaminated", "fan"])
@pytest.mark.parametrize("model", [{"noise": StudentT()}, {"log_scale_degree": 1}, {"prior_sd": 1}], ids=repr)
def test_ordinary_data_get_no_notice(model, shape, n):
    samples = (simulate(n=n, seed=seed, sigma=1, shape=shape) for seed in range(10))
    assert not [notice for one in samples for notice in fit(one.x, one.y, **model).notices]


@pytest.mark.parametrize("seed", range(8))
def test_a_varying_quantile_scale_is_as_likely_as_at_any_slope_of_its_log(seed):
    sample = simulate(n=40, seed=seed, sigma=1, shape="contaminated")
    t = (sample.x - sample.x.mean()) / 10

    def nll(slope):
        weights = np.exp(-slope * t)
        loss = least_pinball(design(t) * weights[:, None], sample.y * weights, 0.8)
        return 40 * (1 + np.log(loss / 40 / 0.16))

    result = fit(sample.x, sample.y, noise=Quantile(tau=0.8), log_scale_degree=1)
    assert result.nll <= min(map(nll, np.linspace(-4, 4, 25))) + 1e-7


def test_a_varying_laplace_scale_with_a_prior_passes_a_lower_maximum():
    sample = simulate(n=81, seed=1, sigma=1.2, shape="laplace", coefficients=(12, 0.7))
    x, y = sample.x, sample.y

    def cost(v, bend):
        log_scale = v[2] + v[3] * (x - 5)
        z = (y - v[0] - v[1] * x) / np.exp(log_scale)
        return (np.hypot(z, bend) + log_scale + np.log(2)).sum() + (v[1] / 0.05) ** 2 / 2

    best = [y.mean(), 0, 0, 0]
    for bend in 10.0 ** -np.arange(6):
        best = optimize.minimize(cost, best, args=bend).x
    result = fit(x, y, noise=Laplace(), log_scale_degree=1, prior_sd=0.05)
    assert result.coefficients[1] == pytest.approx(0.286, abs=1e-3)
    assert result.nll + (result.coefficients[1] / 0.05) ** 2 / 2 <= cost(best, 0) + 1e-9


@pytest.mark.parametrize(
    ("seed", "n", "shape", "least"),
    [(397, 120, "skewed", 235.030348), (464, 36, "skewed", 83.667561), (482, 22, "correlated", 42.228707)],
)
def test_a_varying_quantile_scale_with_a_prior_finds_a_maximum_close_to_another(seed, n, shape, least):
    """The least costs are from a scan over both slopes, with the intercept and the scale found exactly."""
    sample = simulate(n=n, seed=seed, sigma=1.2, shape=shape, coefficients=(12, 0.7))
    result = fit(sample.x, sample.y, noise=Quantile(tau=0.27), log_scale_degree=1, prior_sd=0.05)
    assert result.nll + (result.coefficients[1] / 0.05) ** 2 / 2 == pytest.approx(least, abs=1e-5)
