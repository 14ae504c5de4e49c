"""One model of the lab: which variables it takes and how, and its fit."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from whysquared.errors import InputError
from whysquared.lab import names
from whysquared.scene import ModelSpec, NoiseSpec, Points, Rival, Terms, Variables
from whysquared.stats import AnyFit, Bernoulli, DiscreteFit, Floats, quietly
from whysquared.stats.arrays import MAX_WEIGHT_RATIO

RowLabels = NDArray[np.str_]


@dataclass(frozen=True)
class Candidate:
    """`columns` are the predictors that the model uses. `weighting` is None if it uses no weights."""

    letter: str
    label: str
    ink: str
    model: ModelSpec
    terms: Terms
    columns: list[int]
    has_shifts: bool
    weighting: Literal["error_bars", "weights"] | None

    @classmethod
    def of(cls, letter: str, ink: str, rival: Rival, variables: Variables) -> "Candidate":
        """`variables` has its defaults filled in."""
        model, terms, count = rival.model, rival.terms, len(variables.x)
        if model.noise.is_discrete:
            # The scene keeps these settings for when the user returns to noise with a scale.
            model = model.model_copy(
                update={"noise": NoiseSpec(family=model.noise.family), "log_scale_degree": 0}
            )
            terms = terms.model_copy(update={"log_y": False, "ignore_weights": True})
        weighting = None if variables.weights is None or terms.ignore_weights else variables.weights_are
        # The scene keeps any assumed scale, but a spread that varies with x is always estimated.
        scale = None if model.log_scale_degree else model.noise.scale
        label = ", ".join(names.traits(model, scale is not None, terms, variables))
        if weighting == "error_bars" and not (scale or terms.rescale_errors or model.log_scale_degree):
            scale = 1.0
        if scale != model.noise.scale:
            model = model.model_copy(update={"noise": model.noise.model_copy(update={"scale": scale})})
        columns = [at for at, name in enumerate(variables.x) if count == 1 or name not in terms.without]
        has_shifts = variables.group is not None and not terms.ignore_groups
        return cls(letter, label, ink, model, terms, columns, has_shifts, weighting)

    @cached_property
    def key(self) -> Hashable:
        return self.letter, self.ink, self.label, self.model.model_dump_json(), self.terms

    def as_least_squares(self) -> "Candidate":
        return replace(
            self, label="", model=ModelSpec(degree=self.model.degree, intercept=self.model.intercept)
        )

    def terms_named(self, x_names: Sequence[str]) -> list[str]:
        """What the model takes as x, given the names of all the predictors."""
        return [names.logged(x_names[column], self.terms.log_x) for column in self.columns]

    def predictors(self, x: Floats) -> Floats:
        return x if x.ndim == 1 else x[:, self.columns[0] if len(self.columns) == 1 else self.columns]

    def inputs(self, x: Floats) -> Floats:
        """The data's x as the model takes it."""
        return np.log(self.predictors(x)) if self.terms.log_x else self.predictors(x)

    def back_transformed(self, response: Floats) -> Floats:
        """Turns what the model predicts back into the units of y."""
        return np.exp(response) if self.terms.log_y else response

    def _weights(self, points: Points) -> Floats | None:
        if self.weighting is None or points.weights is None:
            return None
        _require_positive(points, points.weights > 0, f"{self.weighting.replace('_', ' ')} must be above 0")
        if self.weighting == "weights":
            return points.weights
        # A small error e in y is an error e / y in log y.
        weights = ((points.y if self.terms.log_y else 1) / points.weights) ** 2
        if not weights.max() <= MAX_WEIGHT_RATIO * weights.min():
            low, high = (names.point_name(int(points.ids[at])) for at in (weights.argmax(), weights.argmin()))
            raise InputError("terms", f"the error bar of {high} is too large beside that of {low}")
        return weights

    @quietly()
    def fitted_to(self, points: Points) -> "FittedModel":
        if not len(points):
            raise InputError("x", "no row has a value in every chosen column")
        if not self.columns:
            raise InputError("terms.without", "every predictor is left out")
        if self.terms.log_x:
            _require_positive(points, self.predictors(points.x) > 0, "log x needs values above 0")
        if self.terms.log_y:
            _require_positive(points, points.y > 0, "log y needs values above 0")
        x, y = self.inputs(points.x), np.log(points.y) if self.terms.log_y else points.y
        groups = points.groups if self.has_shifts else None
        best = self.model.fit_any(x, y, weights=self._weights(points), groups=groups)
        # The coefficients are read here because they can overflow, which must count as a refusal.
        return FittedModel(self, points, best, best.coefficients, best.log_scale_coefficients)


def _require_positive(points: Points, is_positive: NDArray[np.bool_], rule: str) -> None:
    ids = points.ids[~is_positive.reshape(len(points), -1).all(axis=1)]
    if count := len(ids):
        first = names.point_name(int(ids[0]))
        which = f"{first} has" if count == 1 else f"{first} and {count - 1:,} more have"
        raise InputError("terms", f"{rule}, and {which} 0 or less")


@dataclass
class FittedModel:
    """`fit` is made after any logarithms, and the methods here answer in the data's own units."""

    candidate: Candidate
    points: Points
    fit: AnyFit
    coefficients: Floats
    log_scale_coefficients: Floats | None
    cells: list[str] | None = None
    """Its row in the table of models, once that has been written."""

    @property
    def is_binary(self) -> bool:
        return isinstance(self.fit.noise, Bernoulli)

    @cached_property
    def typical_weight(self) -> float | None:
        """A band needs a weight for the point that it predicts, so the median weight stands in."""
        return None if self.fit.weights is None else float(np.median(self.fit.weights))

    @cached_property
    def x_ranges(self) -> dict[str, tuple[float, float]]:
        """The least and the greatest x of each group."""
        each = {label: self.points.x[self.points.groups == label] for label in self.fit.group_labels}
        return {label: (x.min(), x.max()) for label, x in each.items()}

    def predicted(self, x: Floats, groups: RowLabels | str | None = None) -> Floats:
        """NaN for a group of which no row was fitted."""
        candidate, inputs = self.candidate, self.candidate.inputs(x)
        if not candidate.has_shifts or groups is None:
            return candidate.back_transformed(self.fit.predict(inputs))
        is_known = np.isin(groups, self.fit.group_labels)
        curve = self.fit.predict(inputs, np.where(is_known, groups, self.fit.group_labels[0]))
        return candidate.back_transformed(np.where(is_known, curve, np.nan))

    def band(self, x: Floats, level: float, groups: RowLabels | str | None, is_rough: bool) -> list[Floats]:
        """Its two edges, after any logarithm of y. A rough band leaves out the fit's own uncertainty.

        A new y of 0 or 1 can nearly always be either, so that model's band is for the probability.
        """
        fit, inputs, groups = (
            self.fit,
            self.candidate.inputs(x),
            groups if self.candidate.has_shifts else None,
        )
        if isinstance(fit, DiscreteFit):
            return list((fit.mean_interval if self.is_binary else fit.interval)(inputs, level, groups))
        return list(
            (fit.noise_band if is_rough else fit.interval)(inputs, level, groups, self.typical_weight)
        )
