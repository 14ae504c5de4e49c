"""Data from a known truth. Each maker takes a generator, and returns x and y."""

import numpy as np
from scipy.signal import lfilter

from whysquared.datasets import DATASETS

DESIGNS = {
    "uniform": lambda rng, n: rng.uniform(0, 10, n),
    "sorted": lambda rng, n: np.sort(rng.uniform(0, 10, n)),
    "lognormal": lambda rng, n: rng.lognormal(size=n),
    "tied": lambda _, n: np.arange(n) % 5 * 2.5,
    "three": lambda rng, n: rng.normal(size=(n, 3)),
}


def gaussian(rng, x):
    return rng.normal(size=len(x))


def fan(rng, x):
    return gaussian(rng, x) * 10 ** (x / 10)


def bend(rng, x):
    return gaussian(rng, x) + 0.3 * (x - 5) ** 2


def heavy(rng, x):
    return rng.standard_t(3, len(x))


def skewed(rng, x):
    return rng.exponential(size=len(x))


def outlier(rng, x):
    """Row 3 is 30σ out."""
    return gaussian(rng, x) + 30 * (np.arange(len(x)) == 2)


def correlated(rng, x):
    return lfilter([1], [1, -0.7], gaussian(rng, x))


def line(n, noise=gaussian, design="uniform"):
    def make(rng):
        x = DESIGNS[design](rng, n)
        total = x if x.ndim == 1 else x.sum(axis=1)
        return x, 2 + 0.7 * total + noise(rng, total)

    return make


def cluster(n, predictors=1):
    """The last three rows lie together far out in x, and well below the others' line."""

    def make(rng):
        x = rng.uniform(0, 10, (n, predictors))
        x[-3:] = 5 + 17 / predictors**0.5 + 0.3 * rng.normal(size=(3, predictors))
        return x, x.sum(axis=1) + gaussian(rng, x) - 15 * (np.arange(n) >= n - 3)

    return make


def samples(make, count):
    rng = np.random.default_rng(0)
    return [make(rng) for _ in range(count)]


def built_in(name):
    x, *_, y = DATASETS[name].columns.values()
    return x, y
