"""The worked examples. Every number that a snippet should print is computed here, by the engine."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import ndtri

from whysquared import stats
from whysquared.scene import Column, ModelSpec, Scene, Table
from whysquared.stats import AnyFit, DiscreteFit, Fit, Floats

X = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10)
MEASURED = (2.6, 5.3, 6.4, 9.8, 10.1, 14.2, 13.7, 18.9, 16.8, 25.5)
YES_OR_NO = (0, 0, 1, 0, 0, 1, 1, 0, 1, 1)
COUNTS = (0, 1, 1, 3, 2, 4, 7, 5, 9, 12)
N = len(X)

Numbers = Mapping[str, float | Floats]
"""By the label that a snippet prints before them."""


def _model(family: str, prior_sd: float | None = None, degree: int = 0, **noise: float) -> ModelSpec:
    """`degree` is that of the log of the scale."""
    parts = {"noise": {"family": family, **noise}, "prior_sd": prior_sd, "log_scale_degree": degree}
    return ModelSpec.model_validate(parts)


@dataclass(frozen=True)
class Example:
    y: tuple[float, ...]
    model: ModelSpec
    own_numbers: Callable[[Any], Numbers] = lambda _: {}

    @cached_property
    def fit(self) -> AnyFit:
        return self.model.fit_any(X, self.y)

    @cached_property
    def numbers(self) -> Numbers:
        fit = self.fit
        scores = {"NLL": fit.nll, "NLL per point": fit.nll / N, "AIC": fit.aic}
        return {"line": fit.coefficients, **scores, **self.own_numbers(fit)}

    @property
    def scene(self) -> Scene:
        """The same fit in the lab."""
        columns = [Column(name="x", values=list(X)), Column(name="y", values=list(self.y))]
        return Scene(page="lab", data=Table(name="Ten points", columns=columns), model=self.model)


def _gaussian_nll_loss(fit: Fit) -> float:
    return fit.nll / N - math.log(2 * math.pi) / 2


def _scale(fit: Fit) -> float:
    return fit.noise.scale or math.nan


def _gaussian(fit: Fit) -> Numbers:
    unbiased = fit.sse / fit.degrees_of_freedom
    return {
        "SSE": fit.sse,
        "MSE": fit.mse,
        "sigma": _scale(fit),
        "GaussianNLLLoss": _gaussian_nll_loss(fit),
        "unbiased variance": unbiased,
        "residual standard error": math.sqrt(unbiased),
    }


def _varying(fit: Fit) -> Numbers:
    return {"log sigma": np.asarray(fit.log_scale_coefficients), "GaussianNLLLoss": _gaussian_nll_loss(fit)}


def _huber_with_rule(fit: Fit, rule: Callable[[Fit], float | np.floating[Any]]) -> Fit:
    """The fit at the assumed scale that makes `rule` equal to 1. Each library has its own rule."""
    from scipy.optimize import brentq  # It is slow to load, and would delay the server's start.

    def at(scale: float) -> Fit:
        return stats.fit(fit.x, fit.y, noise=fit.noise.with_scale(scale))

    return at(brentq(lambda scale: rule(at(scale)) - 1, _scale(fit) / 4, _scale(fit) * 4))


def _huber(fit: Fit) -> Numbers:
    by_median = _huber_with_rule(fit, lambda at: np.median(np.abs(at.standardised_residuals)) / ndtri(0.75))
    by_slopes = _huber_with_rule(fit, lambda at: np.mean(at.noise.slope(at.standardised_residuals) ** 2))
    return {
        "s": _scale(fit),
        "HuberLoss": fit.penalty_term * _scale(fit) ** 2 / N,
        "s from the median": _scale(by_median),
        "line for that s": by_median.coefficients,
        "its own s": _scale(by_slopes),
        "line for its own s": by_slopes.coefficients,
    }


def _bernoulli(fit: DiscreteFit) -> Numbers:
    penalised = _model("bernoulli", prior_sd=1).fit_any(X, YES_OR_NO)
    return {"deviance": fit.deviance, "line with the default penalty": penalised.coefficients}


def _poisson(fit: DiscreteFit) -> Numbers:
    penalised = _model("poisson", prior_sd=N**-0.5).fit_any(X, COUNTS)
    return {
        "PoissonNLLLoss": (fit.nll - sum(math.lgamma(count + 1) for count in COUNTS)) / N,
        "deviance": fit.deviance,
        "line with the default penalty": penalised.coefficients,
    }


# The page keeps this order. Each name is an address, and names a file in models/.
EXAMPLES = {
    "gaussian": Example(MEASURED, _model("gaussian"), _gaussian),
    "varying-sigma": Example(MEASURED, _model("gaussian", degree=1), _varying),
    "laplace": Example(MEASURED, _model("laplace"), lambda fit: {"MAE": _scale(fit)}),
    "huber": Example(MEASURED, _model("huber", delta=1.345), _huber),
    "student-t": Example(MEASURED, _model("student_t", df=4), lambda fit: {"s": _scale(fit)}),
    "quantile": Example(
        MEASURED, _model("quantile", tau=0.75), lambda fit: {"mean pinball loss": _scale(fit)}
    ),
    "bernoulli": Example(YES_OR_NO, _model("bernoulli"), _bernoulli),
    "poisson": Example(COUNTS, _model("poisson"), _poisson),
    "ridge": Example(MEASURED, _model("gaussian", prior_sd=0.5, scale=2)),
}
