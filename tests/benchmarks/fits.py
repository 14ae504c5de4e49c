"""Times each kind of fit beside its fastest rival: python -m tests.benchmarks.fits [SEED]."""

import contextlib
import io
import sys
import time
import warnings
from statistics import geometric_mean

import numpy as np
from threadpoolctl import threadpool_limits

from tests.benchmarks.fit_rivals import SMALL_ONLY, STOCK, TUNED
from whysquared.stats import Bernoulli, Huber, Laplace, Poisson, StudentT, fit

SIZES = (50, 1000, 100_000)
# Small data sets differ in how much checking they call for, so each shape is drawn several times.
DRAWS = dict(zip(SIZES, (5, 3, 1), strict=True))
MODELS = {
    "least squares with influence": {},
    "Laplace": {"noise": Laplace()},
    "Huber": {"noise": Huber()},
    "Student-t": {"noise": StudentT()},
    "varying σ": {"log_scale_degree": 1},
}
OUTCOMES = {"Bernoulli": Bernoulli(), "Poisson": Poisson()}
INFLUENCE = (
    "standard_errors",
    "robust_standard_errors",
    "leverage",
    "cooks_distance",
    "studentized_residuals",
)
HEADER = [
    "| fit | rows | ours, ms | fastest stock rival | times faster | worst data set | against tuned scipy |",
    "|---|--:|--:|---|--:|--:|--:|",
]


def shapes(n, seed):
    """x, y and degree: a line in heavy tails, a cubic in years with a fan, five predictors with outliers."""
    rng = np.random.default_rng([seed, n])
    x = rng.uniform(0, 10, n)
    yield x, 1 + 2 * x + rng.standard_t(3, n), 1
    t = rng.uniform(-1, 1, n)
    yield 2000 + 25 * t, 40 + 9 * t - 4 * t**2 + 6 * t**3 + np.exp(t) * rng.normal(size=n), 3
    table = rng.normal(size=(n, 5)) + rng.normal(size=(n, 1))
    yield table, table @ [3, -2, 1, 0, 0.5] + rng.normal(size=n) * np.where(rng.random(n) < 0.1, 6, 1), 1


def data_sets(job, n, seed):
    """For yes-or-no outcomes and counts, the y of each shape sets the mean of a new draw."""
    rng = np.random.default_rng(seed)
    for x, y, degree in shapes(n, seed):
        if family := OUTCOMES.get(job):
            y = family.sample(rng, family.link.inverse(0.3 + 0.9 * ((y - y.mean()) / y.std()).clip(-3, 3)))
        yield x, y, degree


def ours(job, x, y, degree):
    if job in OUTCOMES:
        result = fit(x, y, degree=degree, noise=OUTCOMES[job])
        return result.coefficients, result.nll, result.standard_errors
    result = fit(x, y, degree=degree, **MODELS[job])
    extras = [getattr(result.least_squares, name) for name in INFLUENCE] if result.least_squares else []
    return result.coefficients, result.nll, extras


def seconds(function, *arguments):
    """The least processor time of several runs."""
    times = []
    while len(times) < 3 or (sum(times) < 0.05 and len(times) < 200):
        began = time.process_time()
        function(*arguments)
        times.append(time.process_time() - began)
    return min(times)


def fastest(rivals, x, y, degree):
    usable = {name: rival for name, rival in rivals.items() if len(y) < SIZES[-1] or name != SMALL_ONLY}
    return min((seconds(rival, x, y, degree), name) for name, rival in usable.items())


def cell(job, n, seed):
    """One line of the table, and its ratios to the fastest stock rival and to the fastest of all."""
    times, names, stock, tuned = [], [], [], []
    for data in (one for draw in range(DRAWS[n]) for one in data_sets(job, n, 10 * seed + draw)):
        times.append(seconds(ours, job, *data))
        rival, name = fastest(STOCK[job], *data)
        names.append(name)
        stock.append(rival / times[-1])
        tuned.append((fastest(TUNED[job], *data)[0] if job in TUNED else rival) / times[-1])
    ratio, hard = geometric_mean(stock), geometric_mean(tuned)
    line = (
        f"| {job} | {n:,} | {1e3 * geometric_mean(times):.3g} | {max(names, key=names.count)} | {ratio:.1f} "
    )
    return line + f"| {min(stock):.1f} | {f'{hard:.1f}' if job in TUNED else '–'} |", ratio, hard


def rows(seed=0):
    """The lines of a Markdown table. Times and ratios are geometric means over the data sets."""
    with (
        threadpool_limits(1),
        warnings.catch_warnings(action="ignore"),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        lines, stock, tuned = zip(*(cell(job, n, seed) for job in MODELS for n in SIZES), strict=True)
        outcomes = [cell(job, n, seed)[0] for job in OUTCOMES for n in SIZES]
    means = f"**{geometric_mean(stock):.1f}** | | **{geometric_mean(tuned):.1f}**"
    return [*HEADER, *lines, f"| **geometric mean** | | | | {means} |", *outcomes]


if __name__ == "__main__":
    print("\n".join(rows(*map(int, sys.argv[1:2]))))
