"""The losses that a network can be trained with. Each is the penalty of a noise family."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from whysquared.stats.arrays import Floats
from whysquared.stats.families.gaussian import Gaussian
from whysquared.stats.families.huber import Huber
from whysquared.stats.families.laplace import Laplace
from whysquared.stats.families.noise import Noise

LossName = Literal["mse", "mae", "huber", "gaussian_nll"]


@dataclass(frozen=True)
class Loss:
    """The mean of `factor` × the noise's penalty of r or, with a second output for log σ, the whole NLL."""

    noise: Noise
    torch_name: str
    factor: float = 1.0
    outputs: int = 1

    def value(self, residuals: Floats, sigma: Floats | None = None) -> float:
        if self.outputs == 2:
            return float(self.noise.nll(residuals, sigma).sum()) / len(residuals)
        return self.factor * self.noise.total(residuals) / len(residuals)

    def slopes(self, outputs: Floats, y: Floats) -> Floats:
        """The derivative of `value` in each of the network's outputs, which it may overwrite."""
        if self.outputs == 1:
            return self.noise.slope(y - outputs) * (-self.factor / len(y))
        precision = np.exp(-outputs[1])
        z = (y - outputs[0]) * precision
        slope = self.noise.slope(z)
        np.multiply(slope, precision, out=outputs[0])
        np.subtract(slope * z, 1.0, out=outputs[1])
        outputs *= -1 / len(y)
        return outputs


NETWORK_LOSSES: dict[LossName, Loss] = {
    "mse": Loss(Gaussian(), "MSELoss", factor=2.0),
    "mae": Loss(Laplace(), "L1Loss"),
    "huber": Loss(Huber(), "HuberLoss"),
    "gaussian_nll": Loss(Gaussian(), "GaussianNLLLoss", outputs=2),
}
