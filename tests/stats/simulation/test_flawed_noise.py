import itertools

import numpy as np
import pytest
from scipy import integrate, stats

from whysquared.stats.simulation import Assumptions

Z = np.linspace(-12, 12, 48_001)
N = 50_000


@pytest.mark.parametrize(("symmetric", "light_tails"), list(itertools.product([True, False], repeat=2)))
def test_each_shape_has_mean_zero_and_the_density_that_it_claims(symmetric, light_tails):
    noise, density = Assumptions(symmetric=symmetric, light_tails=light_tails).warp(Z)
    assert integrate.simpson(noise * stats.norm.pdf(Z), x=Z) == pytest.approx(0, abs=1e-9)
    area = integrate.cumulative_trapezoid(density, noise, initial=0)
    assert area == pytest.approx(stats.norm.cdf(Z), abs=1e-5)


def test_with_every_assumption_kept_the_noise_is_standard_normal():
    assert stats.kstest(Assumptions().draw(N, 1)[1], "norm").pvalue > 0.05


def faults(position, noise):
    """Each by a measure that the other three faults leave alone."""
    blocks = noise.reshape(25, -1)
    low, lower, middle, upper, high = np.quantile(blocks, [0.02, 0.25, 0.5, 0.75, 0.98], axis=1)
    # A geometric mean of the two sides cancels this kind of skew.
    reach = np.sqrt((high - middle) * (middle - low) / (upper - middle) / (middle - lower))
    return {
        "independent": np.mean(np.sign(noise[1:]) * np.sign(noise[:-1])) > 0.4,
        "symmetric": np.median((high - middle) / (middle - low)) > 1.5,
        "light_tails": np.median(reach) > 4,
        "one_spread": stats.iqr(noise[position > 0.8]) > 2 * stats.iqr(noise[position < 0.2]),
    }


@pytest.mark.parametrize("kept", list(itertools.product([True, False], repeat=4)))
def test_the_assumptions_break_one_by_one(kept):
    assumptions = Assumptions(*kept)
    found = faults(*assumptions.draw(N, 1))
    assert found == {name: not getattr(assumptions, name) for name in found}
