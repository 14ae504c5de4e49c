"""Fitting one step at a time, with the path kept so that it can be watched."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from whysquared.errors import InputError
from whysquared.stats.arrays import LARGEST, Floats, Matrix, Rows, as_floats, check_range, max_abs, quietly
from whysquared.stats.diagnostics.scoring import raw_columns
from whysquared.stats.families import GAUSSIAN, Noise
from whysquared.stats.linear.basis import Basis
from whysquared.stats.linear.fitting import MAX_LOG_SCALE_DEGREE, fit

MAX_STEPS = 10_000
MAX_SCALE_STEPS = 200
BLOCK_NUMBERS = 10_000
# A path stops once its loss is this many times what it was at the start.
RUNAWAY = 1e12
# It has arrived once it has closed all but this share of the gap between its start and the minimum.
ARRIVED = 1e-6


@dataclass(frozen=True)
class Descent:
    """`path`, `losses` and `gradients` have one row for the start and one for each step taken.

    Coefficients are those of x − `centre`; `lines` is the path in the coefficients of x itself. `status` is
    "converged" (from step `converged_at`), "diverged" or "unfinished". `largest_stable_step` is for squared
    error only, else NaN. `condition` is how many times more sharply that bowl curves across than along.
    """

    path: Matrix
    lines: Matrix
    losses: Floats
    gradients: Matrix
    status: str
    converged_at: int | None
    optimum: Floats
    least_loss: float
    centre: Floats
    largest_stable_step: float
    condition: float


def descend(
    columns: Floats, y: Floats, noise: Noise, theta: Floats, step_size: float
) -> Iterator[tuple[Floats, Floats]]:
    """Theta and the residuals in scales, at the start and after each step, without end."""
    scale = noise.scale or 1.0
    columns, z = columns / scale, y / scale
    downhill = columns * (step_size / len(y))
    while True:
        residuals = z - theta.dot(columns)
        yield theta, residuals
        theta = theta + downhill.dot(noise.slope(residuals))


@quietly()
def gradient_descent(
    x: ArrayLike,
    y: ArrayLike,
    *,
    step_size: float,
    steps: int = 100,
    start: ArrayLike | None = None,
    noise: Noise = GAUSSIAN,
    centre: bool = False,
) -> Descent:
    """Gradient descent on a line, or a plane, from `start` (zeros unless given).

    The loss is the mean of penalty(r / scale), at scale 1 unless one is given: MSE / 2 for Gaussian noise
    (the MSE itself, of slope −2r, at scale √½) and mean |r| for Laplace. `centre` subtracts the mean of x.
    """
    check_range("steps", steps, 1, MAX_STEPS)
    check_range("step_size", step_size, 0, LARGEST)
    rows, scale = Rows.read(x, y), noise.scale or 1.0
    n, p = len(rows.y), len(rows.x) + 1
    means = rows.x.mean(axis=1) if centre else np.zeros(p - 1)
    xs = rows.x - means[:, None]
    best = fit(xs.T, rows.y, noise=noise.with_scale(scale))
    theta = np.zeros(p) if start is None else as_floats(start, "start")
    if theta.shape != (p,) or not max_abs(theta) <= LARGEST:
        raise InputError("start", "must hold an intercept and one slope for each predictor")
    columns = raw_columns(xs, p, True)
    walk, blocks = islice(descend(columns, rows.y, noise, theta, step_size), steps + 1), []
    # Many steps are scored at once, but not so many that their residuals fill the memory.
    while block := list(islice(walk, 1 + BLOCK_NUMBERS // n)):
        thetas, z = map(np.array, zip(*block, strict=True))
        blocks.append(
            (thetas, noise.penalty(z).sum(axis=1) / n, noise.slope(z).dot(columns.T) / (-n * scale))
        )
    points, losses, gradients = map(np.concatenate, zip(*blocks, strict=True))
    if len(runaway := np.flatnonzero(~(losses <= RUNAWAY * losses[0]))):
        points, losses, gradients = (values[: runaway[0] + 1] for values in (points, losses, gradients))

    least, columns = best.penalty_term / n, columns / scale
    sizes = np.linalg.svd(columns / max_abs(columns), compute_uv=False) * max_abs(columns)
    stable = float(2 * n / sizes[0] ** 2) if noise.quadratic else math.nan
    away = np.flatnonzero(~(losses - least <= ARRIVED * (losses[0] - least) + 1e-12 * least))
    arrival = int(away[-1]) + 1 if len(away) else 0
    if arrival < len(losses) and not (arrival and step_size > stable):
        status = "converged"
    else:
        status = "diverged" if step_size > stable or len(losses) <= steps else "unfinished"
    lines = points.copy()
    lines[:, 0] -= points[:, 1:].dot(means)
    return Descent(
        path=points,
        lines=lines,
        losses=losses,
        gradients=gradients,
        status=status,
        converged_at=arrival if status == "converged" else None,
        optimum=best.coefficients,
        least_loss=least,
        centre=means,
        largest_stable_step=stable,
        condition=float((sizes[0] / sizes[-1]) ** 2),
    )


@dataclass(frozen=True)
class ScaleTraining:
    """One row for the start and one for each step; `means` and `scales` are curves at the x asked for.

    `objective` is `penalty_term`, plus `log_term` if that was on. `nll` is always their sum.
    """

    coefficients: Matrix
    log_scale_coefficients: Matrix
    means: Matrix
    scales: Matrix
    objective: Floats
    penalty_term: Floats
    log_term: Floats
    nll: Floats
    ran_away: bool


@quietly()
def train_scale(
    x: ArrayLike,
    y: ArrayLike,
    *,
    log_term: bool = True,
    steps: int = 20,
    degree: int = 1,
    log_scale_degree: int = 1,
    at: ArrayLike | None = None,
) -> ScaleTraining:
    """Lower Σ [r² / 2σ(x)² + ½ log 2πσ(x)²] from the least-squares fit, with or without its log term.

    Each step moves log σ(x) by half a Newton step and refits the mean with weights 1 / σ(x)². With the log
    term the path settles at a maximum of the likelihood. Without it nothing resists a larger σ, which grows
    by over a quarter at every step as the objective falls to 0. Curves are drawn `at` (the data's x).
    """
    check_range("steps", steps, 1, MAX_SCALE_STEPS)
    check_range("log_scale_degree", log_scale_degree, 0, MAX_LOG_SCALE_DEGREE)
    rows = Rows.read(x, y)
    mean, spread = Basis(rows.x, degree, True), Basis(rows.x, log_scale_degree, True, "log_scale_degree")
    gamma = np.zeros(spread.size)
    start = fit(rows.x.T, rows.y, degree=degree).ml_scale
    if not start:
        raise InputError("y", "the curve passes through every point, so there is no spread to estimate")
    gamma[0] = math.log(start)
    thetas, gammas, penalties = [], [], []
    for _ in range(steps + 1):
        scales = np.exp(gamma.dot(spread.columns))
        theta = np.linalg.lstsq((mean.columns / scales).T, rows.y / scales)[0]
        squares = ((rows.y - theta.dot(mean.columns)) / scales) ** 2
        thetas.append(theta)
        gammas.append(gamma)
        penalties.append(squares.sum() / 2)
        hessian = 2 * (spread.columns * squares).dot(spread.columns.T)
        step = np.linalg.lstsq(hessian, spread.columns.dot(squares - log_term))[0] / 2
        gamma = gamma + step / max(1.0, 2 * max_abs(step.dot(spread.columns)))
    theta_path, gamma_path, penalty = np.array(thetas), np.array(gammas), np.array(penalties)
    logs = mean.n * (gamma_path[:, 0] + GAUSSIAN.log_normaliser)
    grid = rows.x.T if at is None else at
    return ScaleTraining(
        coefficients=theta_path.dot(mean.to_raw),
        log_scale_coefficients=gamma_path.dot(spread.to_raw),
        means=theta_path.dot(mean.at(grid, "at")),
        scales=np.exp(gamma_path.dot(spread.at(grid, "at"))),
        objective=penalty + logs * log_term,
        penalty_term=penalty,
        log_term=logs,
        nll=penalty + logs,
        ran_away=bool(penalty[-1] < penalty[0] / 10),
    )
