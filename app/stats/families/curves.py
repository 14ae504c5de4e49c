"""A noise model drawn against the residual."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from whysquared.stats.arrays import Floats, as_floats, quietly
from whysquared.stats.families.noise import Noise


@dataclass(frozen=True)
class NoiseCurve:
    """`nll` = `penalty` + `log_term` = −log `density`, and `gradient` is its slope in the residual."""

    scale: float
    density: Floats
    nll: Floats
    penalty: Floats
    log_term: float
    gradient: Floats


@quietly()
def noise_curve(noise: Noise, residuals: ArrayLike) -> NoiseCurve:
    """The density, the loss with its two terms apart, and the gradient, at the model's scale (or 1)."""
    r = as_floats(residuals, "residuals")
    penalty, log_term = noise.terms(r)
    nll = penalty + log_term
    return NoiseCurve(noise.scale or 1.0, np.exp(-nll), nll, penalty, float(log_term), noise.gradient(r))
