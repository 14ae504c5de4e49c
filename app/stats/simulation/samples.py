"""Seeded data from a chosen truth."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.polynomial.polynomial import polyval

from whysquared.errors import InputError
from whysquared.stats.arrays import LARGEST, MAX_PREDICTORS, MAX_ROWS, Floats, Matrix, check_range, quietly

Generator = np.random.Generator

CORRELATION = 0.9
CONTAMINATED_SHARE, CONTAMINATED_WIDTH = 0.1, 8.0
FAN_RATIO = 10.0


@dataclass(frozen=True)
class Shape:
    """`draw(rng, size)` gives noise of mean 0 at sigma 1; its last axis runs along ascending x."""

    label: str
    description: str
    draw: Callable[[Generator, tuple[int, ...]], Floats]
    spread: Callable[[Floats], Floats] = np.ones_like
    """The factor on sigma at each position, from 0 at the left of the x range to 1 at the right."""


def _gaussian(rng: Generator, size: tuple[int, ...]) -> Floats:
    return rng.standard_normal(size)


def _contaminated(rng: Generator, size: tuple[int, ...]) -> Floats:
    noise = rng.standard_normal(size)
    return np.where(rng.random(size) < CONTAMINATED_SHARE, CONTAMINATED_WIDTH * noise, noise)


def _correlated(rng: Generator, size: tuple[int, ...]) -> Floats:
    """A stationary first-order autoregression, summed by doubling the lag rather than point by point."""
    noise = rng.standard_normal(size)
    noise[..., 1:] *= math.sqrt(1 - CORRELATION**2)
    lag = 1
    while lag < size[-1]:
        noise[..., lag:] += CORRELATION**lag * noise[..., :-lag]
        lag *= 2
    return noise


def _fan(position: Floats) -> Floats:
    """Log-linear, so that a log scale of degree 1 is the true model, and of mean square 1."""
    return FAN_RATIO**position * math.sqrt(2 * math.log(FAN_RATIO) / (FAN_RATIO**2 - 1))


SHAPES: dict[str, Shape] = {
    "gaussian": Shape(
        "Gaussian", "Independent Gaussian (normal) noise with standard deviation σ.", _gaussian
    ),
    "laplace": Shape(
        "Laplace",
        "A sharper peak and heavier tails than a Gaussian, with standard deviation σ.",
        lambda rng, size: rng.laplace(0, math.sqrt(0.5), size),
    ),
    "heavy_tailed": Shape(
        "Heavy-tailed",
        "σ times Student-t noise with 2 degrees of freedom, whose variance is infinite.",
        lambda rng, size: rng.standard_t(2, size),
    ),
    "skewed": Shape(
        "Skewed",
        "Exponential noise moved to mean 0, with standard deviation σ; its median is −0.307σ.",
        lambda rng, size: rng.standard_exponential(size) - 1,
    ),
    "contaminated": Shape(
        "Contaminated", "Gaussian noise with standard deviation σ, or 8σ for one point in ten.", _contaminated
    ),
    "correlated": Shape(
        "Correlated",
        "Gaussian noise of standard deviation σ; neighbouring points have correlation 0.9.",
        _correlated,
    ),
    "fan": Shape(
        "Fan-shaped",
        "Gaussian noise whose spread grows ten times from left to right, and is σ overall.",
        _gaussian,
        _fan,
    ),
}


@dataclass(frozen=True)
class Sample:
    """`mean` is the true curve at each x, and `scale` is sigma there."""

    x: Floats | Matrix
    y: Floats | Matrix
    mean: Floats
    scale: Floats


@quietly()
def simulate(
    *,
    n: int,
    seed: int,
    sigma: float,
    shape: str = "gaussian",
    coefficients: Sequence[float] = (1.0, 2.0),
    x_range: tuple[float, float] = (0, 10),
    other_ranges: Sequence[tuple[float, float]] = (),
    repeats: int | None = None,
) -> Sample:
    """n points from y = curve(x) + sigma × noise. Changing sigma or the curve keeps the same draws.

    x is ascending, with one point in each of n equal slices of `x_range`, and `coefficients` are the
    intercept and ascending powers. Each of `other_ranges` adds an independent predictor: x then has a row
    for each point, and `coefficients` are the intercept and one slope a predictor. With `repeats`, y has
    a row for each repeat of the experiment at the same x.
    """
    check_range("n", n, 1, MAX_ROWS)
    check_range("seed", seed, 0, math.inf)
    check_range("sigma", sigma, 0, LARGEST)
    check_range("other_ranges", len(other_ranges), 0, MAX_PREDICTORS - 1)
    if shape not in SHAPES:
        raise InputError("shape", f"must be one of {', '.join(SHAPES)}")
    if not all(-LARGEST <= low < high <= LARGEST for low, high in (x_range, *other_ranges)):
        raise InputError("x_range", "a range must run from a lower number to a higher one")
    if not len(coefficients) or (other_ranges and len(coefficients) != len(other_ranges) + 2):
        raise InputError("coefficients", "must hold an intercept, then one slope for each predictor or power")
    places, draws = np.random.default_rng([seed, 0]), np.random.default_rng([seed, 1])
    position = (np.arange(n) + places.uniform(0.1, 0.9, n)) / n
    x = x_range[0] + (x_range[1] - x_range[0]) * position
    if other_ranges:
        others = [low + (high - low) * places.permutation(position) for low, high in other_ranges]
        x = np.column_stack((x, *others))
        mean = coefficients[0] + x.dot(coefficients[1:])
    else:
        mean = np.asarray(polyval(x, coefficients), dtype=np.float64)
    scale = sigma * SHAPES[shape].spread(position)
    y = mean + scale * SHAPES[shape].draw(draws, (n,) if repeats is None else (repeats, n))
    if not np.isfinite(y).all():
        raise InputError("coefficients", "the curve grows too large over this range of x")
    return Sample(x, y, mean, scale)
