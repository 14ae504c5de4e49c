"""Trains a network a step at a time, with the gradient over all the points."""

import math
from dataclasses import dataclass, replace
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from whysquared.errors import InputError
from whysquared.stats.arrays import EPSILON, Floats, Rows, check_range, quietly, typical_size
from whysquared.stats.families.huber import Huber
from whysquared.stats.network.losses import NETWORK_LOSSES, Loss, LossName
from whysquared.stats.network.model import Network, Scaling, first_weights, layers, one_predictor
from whysquared.stats.solvers.scale import rough_scale

UNITS, MAX_UNITS = 16, 128
STEP_SIZE, STEP_SIZES = 0.02, (1e-6, 100.0)
DELTAS = 1e-3, 1e3
HALVING_STEPS = 500
"""After t steps, the step size is η / (1 + t / HALVING_STEPS)."""
BETAS, ADAM_EPSILON = (0.95, 0.99), 1e-8
_GAP_IN_SIGMAS = 0.9539
"""The median distance between two independent Gaussian values."""


@dataclass(frozen=True)
class Scores:
    """Means over some points, in the units of y."""

    loss: float
    nll: float


class Trainer:
    """Adam in its AMSGrad form, in double precision, with a step size that falls.

    With plain Adam, or a constant step size, a difference in the last digit grows until it changes the curve.
    A link would then show another run on another processor.
    """

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        loss: LossName = "mse",
        *,
        units: int = UNITS,
        step_size: float = STEP_SIZE,
        seed: int = 0,
        delta: float = Huber.delta,
    ) -> None:
        if loss not in NETWORK_LOSSES:
            raise InputError("loss", f"must be one of {', '.join(NETWORK_LOSSES)}")
        check_count("units", units, 1, MAX_UNITS)
        check_range("step_size", step_size, *STEP_SIZES)
        check_range("delta", delta, *DELTAS)
        self.rows = Rows.read(x, y)
        self.x, self.y = one_predictor(self.rows.x, "x"), self.rows.y
        for field, values in (("x", self.x), ("y", self.y)):
            if values.min() == values.max():
                raise InputError(field, "needs at least two different values, or there is no curve to learn")
        self.units, self.step_size, self.steps = units, step_size, 0
        self.loss = self._standard_loss = NETWORK_LOSSES[loss]
        self.noise = self.loss.noise
        self._x_scaling, self._y_scaling = Scaling.of(self.x), Scaling.of(self.y, not self.noise.quadratic)
        if loss == "huber":
            scale = max(_scale_between_neighbours(self.x, self.y), EPSILON * self._y_scaling.spread)
            self.noise = Huber(scale, delta)
            self._standard_loss = _with_threshold(self.loss, delta * scale / self._y_scaling.spread)
            self.loss = _with_threshold(self.loss, delta * scale)

        # A row of ones under each layer's inputs makes its biases part of one matrix product.
        self._inputs = np.stack([self._x_scaling.standard(self.x), np.ones(len(self.x))])
        self._activations = np.ones((units + 1, len(self.x)))
        self._targets = self._y_scaling.standard(self.y)
        self.weights = first_weights(self._inputs[0], units, self.loss.outputs, int(seed))
        self._gradient, self._mean, self._square, self._largest_square = np.zeros((4, len(self.weights)))
        self._layers, self._layer_gradients = layers(self.weights, units), layers(self._gradient, units)

    def gradient(self) -> Floats:
        """Of the loss on the standardised data, in the weights, by backpropagation."""
        (hidden, output), (hidden_gradient, output_gradient) = self._layers, self._layer_gradients
        tanh = self._activations[:-1]
        np.tanh(hidden.dot(self._inputs, out=tanh), out=tanh)
        slopes = self._standard_loss.slopes(output.dot(self._activations), self._targets)
        slopes.dot(self._activations.T, out=output_gradient)
        tanh *= tanh
        back = output[:, :-1].T.dot(slopes)
        back *= np.subtract(1.0, tanh, out=tanh)
        back.dot(self._inputs.T, out=hidden_gradient)
        return self._gradient

    @quietly()
    def advance(self, steps: int = 1) -> None:
        mean, square, largest = self._mean, self._square, self._largest_square
        for _ in range(steps):
            gradient, rate = self.gradient(), self.step_size / (1 + self.steps / HALVING_STEPS)
            self.steps += 1
            mean += (1 - BETAS[0]) * (gradient - mean)
            square += (1 - BETAS[1]) * (gradient * gradient - square)
            np.maximum(largest, square, out=largest)
            correction = math.sqrt(1 - BETAS[1] ** self.steps)
            rate *= correction / (1 - BETAS[0] ** self.steps)
            self.weights -= rate * mean / (np.sqrt(largest) + ADAM_EPSILON * correction)

    def network(self, weights: Floats | None = None) -> Network:
        """The network as it now is, or as it was when it had these weights."""
        weights = self.weights.copy() if weights is None else weights
        return Network(weights, self.units, self._x_scaling, self._y_scaling)

    @quietly()
    def scale(self, network: Network) -> float:
        """The one scale of the noise that goes with the loss: σ̂, b̂ or Huber's s. NaN if σ depends on x."""
        if self.loss.outputs == 2:
            return math.nan
        return self.noise.scale or rough_scale(self.noise, self.y - network(self.x)[0])

    @quietly()
    def scores(self, network: Network, scale: float, x: Floats, y: Floats) -> Scores:
        f, sigma = network(x)
        loss = self.loss.value(y - f, sigma)
        return Scores(loss, float(self.noise.nll(y - f, scale).sum()) / len(y) if sigma is None else loss)


def check_count(field: str, count: int, low: int, high: int) -> None:
    if not (isinstance(count, Integral) and low <= count <= high):
        raise InputError(field, f"must be a whole number from {low} to {high:,}")


def _with_threshold(loss: Loss, threshold: float) -> Loss:
    return replace(loss, noise=Huber(delta=min(max(threshold, 1e-100), 1e100)))


def _scale_between_neighbours(x: Floats, y: Floats) -> float:
    """Neighbours in x have almost the same f(x), so the difference in their y is mostly noise."""
    return typical_size(np.abs(np.diff(y[np.argsort(x, kind="stable")]))) / _GAP_IN_SIGMAS
