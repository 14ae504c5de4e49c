"""Refitting all the repeats together gives the lines that fitting them one by one gives."""

import pytest
from numpy.testing import assert_allclose

from whysquared.stats import Huber, Laplace, StudentT, refit, simulate
from whysquared.stats.simulation.experiments import refit_lines


@pytest.mark.parametrize("shape", ["gaussian", "contaminated", "heavy_tailed"])
@pytest.mark.parametrize(
    "noise", [Huber(delta=0.3), Huber(), Huber(2), StudentT(df=1), StudentT(), Laplace()], ids=repr
)
def test_the_lines_agree_with_the_full_search(shape, noise):
    sample = simulate(n=30, seed=1, sigma=1, shape=shape, repeats=150)
    expected = refit(sample.x, sample.y, noise=noise).coefficients
    assert_allclose(refit_lines(sample.x, sample.y, noise), expected, atol=2e-6)
