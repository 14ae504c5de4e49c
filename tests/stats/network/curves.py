"""Curved, fan-shaped data whose true density is known. None of it was used to choose the defaults."""

import numpy as np

from whysquared.stats.network import train_network

CURVES = {
    "wave": lambda u: 2 * np.sin(9 * u + 1),
    "cubic": lambda u: 25 * u * (u - 0.45) * (u - 1),
    "growth": lambda u: np.exp(2.5 * u),
    "saturation": lambda u: 5 * u / (0.15 + u),
    "seasons": lambda u: 3 * u + np.cos(15 * u),
    "peak": lambda u: 3 / (1 + 60 * (u - 0.6) ** 2),
}
FANS = {
    "growing": lambda u: 0.08 + 0.7 * u,
    "shrinking": lambda u: 0.9 * np.exp(-2.3 * u),
    "bow tie": lambda u: 0.1 + 1.2 * abs(u - 0.5),
}
UNITS = [((0, 1), (0, 1)), ((1950, 70), (3e6, 4e5)), ((-1e-3, 2e-3), (0, 1e-6))]
"""The origin and the unit of x, and those of y."""


def sample(curve, fan, seed, n=400):
    source = np.random.default_rng(seed)
    x = source.random(n)
    return x, curve(x) + fan(x) * source.normal(size=n)


def nats_from_truth(curve, fan, seed):
    """How much higher the network's NLL per point is than the true density's, on unlimited held-out data."""
    (x, y), grid = sample(curve, fan, seed), np.linspace(0, 1, 1001)
    (x_origin, x_unit), (y_origin, y_unit) = UNITS[seed % len(UNITS)]
    run = train_network(x_origin + x_unit * x, y_origin + y_unit * y, "gaussian_nll")
    at = x_origin + x_unit * grid
    f, sigma = (run.predict(at) - y_origin) / y_unit, run.scale_at(at) / y_unit
    return np.mean(
        np.log(sigma / fan(grid)) + (fan(grid) ** 2 + (f - curve(grid)) ** 2) / (2 * sigma**2) - 0.5
    )
