"""Times each kind of fit beside its fastest rival: python -m tests.benchmarks.fits [SEED]."""

import sys
import time
import warnings
from statistics import geometric_mean

import numpy as np
from threadpoolctl import threadpool_limits

from tests.benchmarks.fit_rivals import RIVALS
from whysquared.stats import Huber, Laplace, StudentT, fit

SIZES = (50, 1000, 100_000)
MODELS = {
    "least squares with influence": {},
    "Laplace": {"noise": Laplace()},
    "Huber": {"noise": Huber()},
    "Student-t": {"noise": StudentT()},
    "varying σ": {"log_scale_degree": 1},
}
INFLUENCE = (
    "standard_errors",
    "robust_standard_errors",
    "leverage",
    "cooks_distance",
    "studentized_residuals",
)
HEADER = [
    "| fit | rows | ours, ms | fastest rival | its ms | times faster | in the worst shape |",
    "|---|--:|--:|---|--:|--:|--:|",
]
# Its time grows faster than the rows, and it is already the slower at 1,000.
SMALL_ONLY = "scikit-learn QuantileRegressor"


def shapes(n, seed):
    """x, y and the degree: a line in heavy tails, a cubic in years with a fan, five predictors with outliers."""
    rng = np.random.default_rng([seed, n])
    x = rng.uniform(0, 10, n)
    yield x, 1 + 2 * x + rng.standard_t(3, n), 1
    t = rng.uniform(-1, 1, n)
    yield 2000 + 25 * t, 40 + 9 * t - 4 * t**2 + 6 * t**3 + np.exp(t) * rng.normal(size=n), 3
    table = rng.normal(size=(n, 5)) + rng.normal(size=(n, 1))
    yield table, table @ [3, -2, 1, 0, 0.5] + rng.normal(size=n) * np.where(rng.random(n) < 0.1, 6, 1), 1


def standardised(x, degree):
    z = ((x - x.mean(axis=0)) / x.std(axis=0)).reshape(len(x), -1)
    return np.column_stack([np.ones(len(x)), *(z**power for power in range(1, degree + 1))])


def ours(job, x, y, degree):
    result = fit(x, y, degree=degree, **MODELS[job])
    extras = [getattr(result.least_squares, name) for name in INFLUENCE] if result.least_squares else []
    return result.coefficients, result.nll, extras


def seconds(function, *arguments):
    """The least processor time of several runs."""
    times = []
    while len(times) < 3 or (sum(times) < 0.15 and len(times) < 200):
        began = time.process_time()
        function(*arguments)
        times.append(time.process_time() - began)
    return min(times)


def measure(job, seed):
    """For each size, and each shape of data: our time, the fastest rival's, and its name."""
    for n in SIZES:
        rivals = {name: rival for name, rival in RIVALS[job].items() if n < SIZES[-1] or name != SMALL_ONLY}
        results = []
        for x, y, degree in shapes(n, seed):
            arguments = standardised(x, degree), y, standardised(x, 1)
            times = {name: seconds(rival, *arguments) for name, rival in rivals.items()}
            best = min(times, key=times.get)
            results.append((seconds(ours, job, x, y, degree), times[best], best))

        yield n, results


def rows(seed=0, jobs=MODELS):
    """The lines of a Markdown table. Times and ratios are geometric means over the shapes of data."""
    lines, ratios = list(HEADER), []
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for job in jobs:
            for n, results in measure(job, seed):
                mine, theirs, names = zip(*results, strict=True)
                each = [rival / own for own, rival in zip(mine, theirs, strict=True)]
                ratios.append(geometric_mean(each))
                lines.append(
                    f"| {job} | {n:,} | {1e3 * geometric_mean(mine):.3g} | {max(names, key=names.count)} "
                    f"| {1e3 * geometric_mean(theirs):.3g} | {ratios[-1]:.1f} | {min(each):.1f} |"
                )
    return [*lines, f"| **geometric mean** | | | | | **{geometric_mean(ratios):.1f}** | |"]


if __name__ == "__main__":
    print("\n".join(rows(*map(int, sys.argv[1:2]))))
