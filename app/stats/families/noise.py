"""What every noise model is: a penalty of the standardised residual, from which the rest follows."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Self, get_args, get_type_hints

import numpy as np
from numpy.typing import ArrayLike

from whysquared.stats.arrays import LARGEST, SMALLEST, Floats, as_floats, as_pair, check_range, quietly

Scale = float | Floats
Size = int | tuple[int, ...]


@dataclass(frozen=True)
class Parameter:
    """Annotates a family's shape parameter: `df: Annotated[float, Parameter(...)] = 4`."""

    symbol: str
    description: str
    limits: tuple[float, float]
    slider_label: str
    slider_range: tuple[float, float]
    slider_step: float | None = None
    """Without a step, the slider is logarithmic."""


@dataclass(frozen=True)
class Noise(ABC):
    """The density p(r) = exp(−penalty(r / scale) − log_normaliser) / scale, with no constant dropped.

    A scale of None asks `fit` to estimate it. The methods on raw residuals take an optional scale (one
    number, or one for each residual) in place of the model's own, and use 1 when there is neither.
    """

    scale: float | None = None

    family: ClassVar[str]
    label: ClassVar[str]
    colours: ClassVar[tuple[str, str]]
    """For the light theme and the dark one, as #rrggbb."""
    scale_symbol: ClassVar[str] = "s"
    """The letter for the scale, in labels and in `formula`. σ is kept for a standard deviation."""
    scale_name: ClassVar[str] = "scale"
    """As it is written in the middle of a sentence."""
    formula: ClassVar[tuple[str, str]]
    """The NLL of n residuals in LaTeX: the sum of the penalties, and the log term."""
    snippet: ClassVar[str]
    """The body of `loss(z)` in exported code, which returns −log p(z) at scale 1 and its derivative.

    It may use the parameters, `np`, scipy's `special`, and `rounding`, the width that smooths a corner.
    """
    parameters: ClassVar[dict[str, Parameter]]
    """By name, collected from the annotated fields."""
    homogeneous: ClassVar[bool] = False
    """Whether rescaling z only rescales the penalty, so that the scale does not move the best curve."""
    convex: ClassVar[bool] = True
    """Whether the penalty is convex. If not, the likelihood can have several maxima."""
    quadratic: ClassVar[bool] = False
    """Whether the penalty is z²/2, so that weighted least squares finds the best curve in one step."""

    def __init_subclass__(cls) -> None:
        cls.parameters = {
            name: annotation
            for name, hint in get_type_hints(cls, include_extras=True).items()
            for annotation in get_args(hint)
            if isinstance(annotation, Parameter)
        }

    def __post_init__(self) -> None:
        if self.scale is not None:
            check_range("noise.scale", self.scale, SMALLEST**2, LARGEST**2)
        for name, parameter in self.parameters.items():
            check_range(f"noise.{name}", getattr(self, name), *parameter.limits)

    @abstractmethod
    def penalty(self, z: Floats) -> Floats:
        """The cost of a standardised residual z = r / scale; 0 at z = 0."""

    @abstractmethod
    def slope(self, z: Floats) -> Floats:
        """The penalty's derivative; 0 at a corner."""

    @abstractmethod
    def curvature(self, z: Floats) -> Floats:
        """The penalty's second derivative."""

    @property
    @abstractmethod
    def log_normaliser(self) -> float:
        """The log of the area under exp(−penalty)."""

    @abstractmethod
    def standard_quantile(self, p: Floats) -> Floats:
        """The inverse distribution function at scale 1."""

    @property
    def corner(self) -> tuple[float, float] | None:
        """For a penalty of two straight arms, how steep the left and the right one are."""
        return None

    @property
    def bend(self) -> float | None:
        """For a penalty that is z²/2 near 0 and straight beyond, the |z| at which it changes."""
        return None

    def weight(self, z: Floats) -> Floats:
        """slope(z) / z: a point's weight in iteratively reweighted least squares."""
        away = np.copysign(np.maximum(np.abs(z), 1e-9), z)
        return self.slope(away) / away

    @property
    def is_mild(self) -> bool:
        """Whether the tails are too light for a few points to outvote the rest."""
        return True

    def derivatives(self, z: Floats) -> tuple[Floats, Floats]:
        """The slope and the curvature, for a family to find together if they share work."""
        return self.slope(z), self.curvature(z)

    def total(self, z: Floats) -> float:
        """The sum of the penalties."""
        return float(np.add.reduce(self.penalty(z)))

    def with_scale(self, scale: float | None) -> Self:
        return replace(self, scale=scale)

    def _read(self, values: ArrayLike, field: str, scale: Scale | None) -> tuple[Floats, Scale]:
        if scale is None or isinstance(scale, float):
            return as_floats(values, field), (self.scale or 1.0) if scale is None else scale
        return as_pair(values, scale, (field, "scale"))

    @quietly()
    def terms(self, r: ArrayLike, scale: Scale | None = None) -> tuple[Floats, Scale]:
        """The two parts of −log p(r): each residual's penalty, and the log term, which ignores r."""
        r, scale = self._read(r, "r", scale)
        return self.penalty(r / scale), np.log(scale) + self.log_normaliser

    def nll(self, r: ArrayLike, scale: Scale | None = None) -> Floats:
        """−log p(r) for each residual, in nats."""
        penalty, log_term = self.terms(r, scale)
        return penalty + log_term

    def density(self, r: ArrayLike, scale: Scale | None = None) -> Floats:
        return np.exp(-self.nll(r, scale))

    @quietly()
    def gradient(self, r: ArrayLike, scale: Scale | None = None) -> Floats:
        """The derivative of `nll` in the residual. In the prediction it has the opposite sign."""
        r, scale = self._read(r, "r", scale)
        return self.slope(r / scale) / scale

    @quietly()
    def quantile(self, p: ArrayLike, scale: Scale | None = None) -> Floats:
        """The residual below which the share p of the noise falls."""
        p, scale = self._read(p, "p", scale)
        return self.standard_quantile(p) * scale

    def sample(self, rng: np.random.Generator, size: Size, scale: Scale | None = None) -> Floats:
        return self.quantile(rng.uniform(2.0**-60, 1.0, size), scale)
