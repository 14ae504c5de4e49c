"""Answers found without the engine, and data to ask about."""

from fractions import Fraction

import numpy as np
from scipy import optimize, sparse


def design(x, degree=1, intercept=True):
    x = np.asarray(x)
    columns = [x**power for power in range(1, degree + 1)] if x.ndim == 1 else list(x.T)
    return np.column_stack([np.ones(len(x), dtype=x.dtype)] * intercept + columns)


def exact_least_squares(x, y, degree=1, intercept=True, ridge=0, weights=1.0):
    """The normal equations solved in fractions, and rounded once at the end."""
    fractions = np.vectorize(Fraction, otypes=[object])
    columns = design(fractions(np.asarray(x, dtype=float)), degree, intercept)
    system = (columns.T * fractions(weights)) @ np.column_stack(
        (columns, fractions(np.asarray(y, dtype=float)))
    )
    for j in range(intercept, len(system)):
        system[j, j] += Fraction(ridge)
    for j in range(len(system)):
        system[j] = system[j] / Fraction(system[j, j])
        for i in range(len(system)):
            if i != j:
                system[i] = system[i] - system[i, j] * system[j]
    return system[:, -1].astype(float)


def least_pinball(columns, y, tau):
    """The least Σ r (tau − [r < 0]), from the dual linear programme."""
    balance = sparse.csr_array(columns.T)
    result = optimize.linprog(-y, A_eq=balance, b_eq=np.zeros(columns.shape[1]), bounds=(tau - 1, tau))
    return -result.fun


def cloud(seed, n=40, predictors=1):
    """A plane, in noise that is heavy-tailed and widens along the first predictor."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 3, (n, predictors))
    y = 1 + x.sum(axis=1) + rng.standard_t(3, n) * np.exp(x[:, 0] / 4)
    return (x[:, 0] if predictors == 1 else x), y


def codes(result):
    return {notice.code for notice in result.notices}
