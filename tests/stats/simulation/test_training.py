"""Paths go where the mathematics says, and report where they end."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.stats.oracles import cloud, design
from whysquared.stats import Gaussian, Huber, fit, gradient_descent, simulate, train_scale

X, Y = cloud(1)
CURVATURES = np.linalg.eigvalsh(design(X).T @ design(X) / len(X))


def test_a_step_on_the_mse_follows_minus_two_r():
    path = gradient_descent(X, Y, step_size=0.01, steps=1, start=[1, -1], noise=Gaussian(0.5**0.5))
    residuals = Y - 1 + X
    assert path.losses[0] == pytest.approx(np.mean(residuals**2))
    assert_allclose(path.path[1], [1, -1] + 0.01 * 2 * residuals @ design(X) / len(X))


@pytest.mark.parametrize(
    ("share", "steps", "status"),
    [(0.9, 500, "converged"), (0.01, 20, "unfinished"), (1.01, 20, "diverged"), (1e6, 500, "diverged")],
)
def test_the_step_size_decides_the_ending(share, steps, status):
    path = gradient_descent(X, Y, step_size=share * 2 / CURVATURES[1], steps=steps)
    assert path.status == status
    assert (path.converged_at is not None) == (status == "converged")
    assert (path.largest_stable_step, path.condition) == pytest.approx(
        (2 / CURVATURES[1], CURVATURES[1] / CURVATURES[0])
    )
    assert np.isfinite(path.losses).all()


@pytest.mark.parametrize("noise", [Gaussian(1), Huber(1)], ids=repr)
def test_centring_reaches_the_same_line_sooner(noise):
    raw, centred = (
        gradient_descent(X + 3, Y, step_size=step, steps=5000, noise=noise, centre=centre)
        for step, centre in ((0.08, False), (0.5, True))
    )
    assert 5 * centred.converged_at < raw.converged_at
    assert_allclose(centred.lines[-1], fit(X + 3, Y, noise=noise).coefficients)


def test_the_log_term_holds_sigma_back():
    sample = simulate(n=80, seed=1, sigma=1, shape="fan")
    best = fit(sample.x, sample.y, log_scale_degree=1)
    held, free = (train_scale(sample.x, sample.y, log_term=on, steps=40) for on in (True, False))
    assert_allclose(held.log_scale_coefficients[-1], best.log_scale_coefficients, rtol=1e-4)
    assert held.objective[-1] == pytest.approx(best.nll)
    assert (held.ran_away, free.ran_away) == (False, True)
    assert (free.scales[1:] > 1.25 * free.scales[:-1]).all()
    assert (np.diff(free.objective) < 0).all() and (np.diff(free.nll) > 0).all()
