"""Prints the table of rates in docs/checks.md. Its seed is the first argument."""

import sys
from contextlib import suppress

import numpy as np

from tests.stats.diagnostics import truths
from tests.stats.diagnostics.truths import cluster, line
from whysquared.errors import InputError
from whysquared.stats import Bernoulli, Huber, Laplace, Poisson, StudentT, check_assumptions, compare, fit

RUNS = 1000
T, VARYING = {"noise": StudentT()}, {"log_scale_degree": 1}


def check(name, state="broken", **model):
    def happens(x, y):
        return any(
            name in ("any", c.name) and c.state == state for c in check_assumptions(fit(x, y, **model))
        )

    return happens


def all_fine(x, y):
    return all(each.state == "fine" for each in check_assumptions(fit(x, y)))


def sorted_by_y(x, y):
    return check("independence")(x[y.argsort()], np.sort(y))


def wins(is_decided=False, **model):
    def happens(x, y):
        found = compare([fit(x, y), fit(x, y, **model)])
        return found.best == 1 and (not is_decided or (found.strength, found.rows) == ("strong", [2]))

    return happens


def discrete(noise, n, intercept, slope):
    """A right model. Separated samples have no fit to check, so they are drawn again."""

    def make(rng):
        while True:
            x = rng.uniform(-2, 2, n)
            y = noise.sample(rng, noise.link.inverse(intercept + slope * x))
            with suppress(InputError):
                return x, fit(x, y, noise=noise).y

    z = f"{intercept} + {slope}x".replace("-", "−").replace("1x", "x").removeprefix("0 + ")
    return f"{noise.label}, z = {z}, {n} rows", "any check is broken", make, check("any", noise=noise)


CASES = [
    ("Gaussian noise, 10 rows", "any check is broken", line(10), check("any")),
    ("Gaussian noise, 10 rows, fitted by a cubic", "any check is broken", line(10), check("any", degree=3)),
    (
        "Gaussian noise, 50 rows, lognormal x",
        "any check is broken",
        line(50, design="lognormal"),
        check("any"),
    ),
    ("Gaussian noise, 500 rows", "all six are fine", line(500), all_fine),
    ("tenfold fan, 20 rows", "`spread` is fine", line(20, truths.fan), check("spread", "fine")),
    ("tenfold fan, 20 rows", "`spread` is broken", line(20, truths.fan), check("spread")),
    ("tenfold fan, 50 rows", "`spread` is broken", line(50, truths.fan), check("spread")),
    ("the same, fitted with varying σ", "any check is broken", line(50, truths.fan), check("any", **VARYING)),
    ("Student-t noise (ν = 3), 200 rows", "`tails` is broken", line(200, truths.heavy), check("tails")),
    ("the same, fitted with ν = 4", "any check is broken", line(200, truths.heavy), check("any", **T)),
    ("exponential noise, 100 rows", "`symmetry` is broken", line(100, truths.skewed), check("symmetry")),
    ("a parabola, 20 rows", "`curve` is broken", line(20, truths.bend), check("curve")),
    (
        "correlation 0.7, 50 rows",
        "`independence` is broken",
        line(50, truths.correlated, "sorted"),
        check("independence"),
    ),
    ("correlation 0.7, 50 rows", "`curve` is broken", line(50, truths.correlated, "sorted"), check("curve")),
    (
        "50 rows sorted by y, five values of x",
        "`independence` is broken",
        line(50, design="tied"),
        sorted_by_y,
    ),
    ("three-point leverage cluster, 20 rows", "`influence` is broken", cluster(20), check("influence")),
    ("the same", "`curve` is broken", cluster(20), check("curve")),
    (
        "one 30σ outlier, 10 rows",
        "Student-t wins strongly, naming the row",
        line(10, truths.outlier),
        wins(True, **T),
    ),
    ("the same", "Laplace does", line(10, truths.outlier), wins(True, noise=Laplace())),
    ("the same", "Huber does", line(10, truths.outlier), wins(True, noise=Huber())),
    ("Gaussian noise, 10 rows", "varying σ wins", line(10), wins(**VARYING)),
    ("Gaussian noise, 100 rows", "a quadratic wins", line(100), wins(degree=2)),
    discrete(Bernoulli(), 15, 0, 1),
    discrete(Bernoulli(), 40, 0, 3),
    discrete(Bernoulli(), 200, 0, 1),
    discrete(Poisson(), 15, -2, 1),
    discrete(Poisson(), 40, 1, 1),
    discrete(Poisson(), 200, 1, 1),
]

if __name__ == "__main__":
    rng = np.random.default_rng(int(sys.argv[1]))
    for truth, outcome, make, happens in CASES:
        rate = np.mean([happens(*make(rng)) for _ in range(RUNS)])
        print(f"| {truth} | {outcome} | {rate:.1%} |", flush=True)
