"""Solves each task from its exported text alone, by definitions and searches instead of its own formula."""

from fractions import Fraction

import numpy as np
import statsmodels.api as sm
from scipy import optimize, stats
from sklearn.linear_model import Ridge


def argmin(loss, low=-100, high=100):
    return optimize.minimize_scalar(loss, bounds=(low, high), method="bounded", options={"xatol": 1e-9}).x


def least_squares(x, y):
    return sm.OLS(y, sm.add_constant(x)).fit()


def best_intercept(asked):
    x, y = asked.rows
    return argmin(lambda intercept: np.sum((y - intercept - asked.line.coef[1] * x) ** 2))


def density_ratio(asked):
    _, area, price = asked.rows
    first, second, _ = stats.norm(asked.line(area), asked.after(r"\sigma =")).pdf(price)
    return first / second


def summed_effects(asked):
    counts, sizes = asked.rows
    each = np.repeat(sizes, counts.astype(int))
    assert len(each) == asked.after("the sum of")
    ones = np.ones(len(each))
    return np.sqrt(ones @ stats.multivariate_normal(cov=np.diag(each**2)).cov @ ones)


def three_point_nll(asked):
    return -stats.norm(0, asked.after(r"\sigma =")).logpdf(asked.residuals).sum()


def nll_from_mse(asked):
    n, noise = asked.after("n ="), stats.norm(0, asked.after(r"\sigma ="))
    first, second = (-n * noise.logpdf(np.sqrt(asked.after(words))) for words in ("(MSE) of", "an MSE of"))
    assert abs(first - asked.after("(NLL) of")) <= 0.005
    return second


def most_likely_sigma(asked):
    assert np.allclose(least_squares(*asked.rows).params, asked.line.coef, atol=1e-9)
    return argmin(lambda sigma: -stats.norm.logpdf(asked.residuals, 0, sigma).sum(), 0.1, 20)


def mean_or_median(asked):
    minutes = [Fraction(str(each)) for each in asked.rows[0]]
    absolute = sorted((sum(abs(each - guess) for each in minutes), guess) for guess in minutes)
    assert absolute[0][0] < absolute[1][0], "a tie"

    def mse(guess):
        return float(sum((each - guess) ** 2 for each in minutes) / len(minutes))

    return mse(absolute[0][1]) - mse(argmin(mse))


def outlier_slope(asked):
    x, y = asked.rows
    assert abs(least_squares(x, y).params[1] - asked.after("Its slope is")) <= 0.00051
    [row] = np.flatnonzero(x == asked.after("x ="))
    assert y[row] == asked.after("instead of")
    return least_squares(x, np.where(x == x[row], asked.after("y ="), y)).params[1]


def deleted_residual(asked):
    x, y = asked.rows
    assert abs(least_squares(x, y).resid[-1] - asked.after("r =")) <= 0.000051
    return y[-1] - least_squares(x[:-1], y[:-1]).params @ [1, x[-1]]


def gaussian_or_laplace(asked):
    r = asked.residuals
    gaussian, laplace = (noise.nnlf(noise.fit(r, floc=0), r) for noise in (stats.norm, stats.laplace))
    return gaussian - laplace


def weighted_mean(asked):
    y, sigma = asked.rows
    return argmin(lambda length: -stats.norm.logpdf(y, length, sigma).sum())


def gradient_step(asked):
    (x, y), start = asked.rows, asked.line.coef
    gradient = optimize.approx_fprime(start, lambda theta: np.mean((y - theta[0] - theta[1] * x) ** 2))
    return (start - asked.after(r"\eta =") * gradient)[1]


def ridge_slope(asked):
    (x, y), sigma, prior = asked.rows, asked.after(r"\sigma ="), asked.after(r"\sigma_0 =")
    assert x.sum() == 0
    ridge = Ridge(alpha=(sigma / prior) ** 2).fit(x[:, None], y)

    def loss(slope):
        likelihood = stats.norm.logpdf(y, ridge.intercept_ + slope * x, sigma).sum()
        return -likelihood - stats.norm.logpdf(slope, 0, prior)

    assert abs(argmin(loss) - ridge.coef_[0]) < 1e-6
    return ridge.coef_[0]


def pytorch_nll(asked):
    # Residuals of 0 and this σ give the reported loss. Any other data that give it have the same NLL.
    sigma = np.exp(asked.after("a loss of")) * asked.after("every \\(y\\) is divided by")
    return -asked.after("n =") * stats.norm.logpdf(0, 0, sigma)


def cross_entropy(asked):
    x, y = asked.rows
    return -sm.Logit(y, sm.add_constant(x)).loglike(asked.line.coef) / len(x)


def poisson_loss(asked):
    x, y = asked.rows
    return -stats.poisson(np.exp(asked.line(x))).logpmf(y).sum()


def invented_density(asked):
    low, high = asked.after(r"from 0 at \(r ="), asked.after(r"to 0 at \(r =")
    return -stats.triang(-low / (high - low), low, high - low).logpdf(asked.rows[0]).sum()
