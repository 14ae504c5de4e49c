"""How a summary describes a fit's noise."""

import numpy as np

from whysquared.stats.arrays import Floats
from whysquared.stats.families import Noise
from whysquared.stats.formatting import capitalised
from whysquared.stats.summary import written


def describe_noise(noise: Noise) -> str:
    """Such as "Student-t noise (ν = 4)"."""
    settings = [f"{each.symbol} = {written(getattr(noise, name))}" for name, each in noise.parameters.items()]
    return f"{noise.label} noise" + (f" ({', '.join(settings)})" if settings else "")


def describe_scale(noise: Noise, scales: float | Floats, is_weighted: bool) -> dict[str, str]:
    """`noise` is as the user gave it, and `scales` is one scale or one for each row, at weight 1."""
    name = f"{capitalised(noise.scale_name)} {noise.scale_symbol}" + (" at weight 1" if is_weighted else "")
    low, high = written(float(np.min(scales))), written(float(np.max(scales)))
    if np.ndim(scales):
        return {name: f"{low} to {high} (it varies with x)"}
    return {name: f"{low} ({'assumed' if noise.scale else 'estimated by maximum likelihood'})"}
