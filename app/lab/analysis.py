"""A scene's models, each fitted to the same rows and scored in the units of y."""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from whysquared.charts.view import Knobs
from whysquared.errors import InputError
from whysquared.lab import names
from whysquared.scene import ModelSpec, Points, Rival, Scene, Terms
from whysquared.scene.points import edited, unedited
from whysquared.scene.scene import MAX_RIVALS, Word
from whysquared.scene.size import size_of_scene
from whysquared.stats import Fit, Floats, HeldOut, cross_validate, fit, quietly

LETTERS = "ABCD"
FOLDS = 5
MAX_CROSS_VALIDATED_SIZE = 30_000_000
"""Larger scenes get no held-out score, because their refits could outlast a request."""
MAX_MID_DRAG_SIZE = 50_000
"""During a drag, only least squares is refitted, and only up to this size."""

# A second model of the same family takes one of these colours.
_SPARE_INKS = ("spread", "density", "residual")


class LabKnobs(Knobs):
    slot: int = Field(0, ge=0, le=MAX_RIVALS)
    """Where the scene's own model, the one being edited, stands among its rivals."""
    plot: Literal["residuals", "qq", "spread", "influence", "all"] = "residuals"
    band: bool = True
    level: float = Field(0.95, ge=0.5, le=0.999)
    zoom_chart: Word = ""
    """The chart that is drawn on the axes below, if any."""
    zoom_x_low: float = 0
    zoom_x_high: float = 0
    zoom_y_low: float = 0
    zoom_y_high: float = 0


@dataclass(frozen=True)
class Candidate:
    """One model of the comparison. `columns` are the predictors that it uses."""

    letter: str
    label: str
    ink: str
    model: ModelSpec
    terms: Terms
    columns: list[int]

    def predictors(self, x: Floats) -> Floats:
        return x if x.ndim == 1 else x[:, self.columns[0] if len(self.columns) == 1 else self.columns]

    def inputs(self, x: Floats) -> Floats:
        """The data's x as the model takes it."""
        return np.log(self.predictors(x)) if self.terms.log_x else self.predictors(x)

    def back_transformed(self, response: Floats) -> Floats:
        """Turns what the model predicts back into the units of y."""
        return np.exp(response) if self.terms.log_y else response

    @quietly()
    def fitted_to(self, points: Points) -> "FittedModel":
        if not len(points):
            raise InputError("x", "no row has a value for both x and y")
        if not self.columns:
            raise InputError("terms.without", "every predictor is left out")
        x, y = self.inputs(points.x), np.log(points.y) if self.terms.log_y else points.y
        for axis, values in (("x", x), ("y", y)):
            if count := int((~np.isfinite(values)).reshape(len(y), -1).any(axis=1).sum()):
                have = "1 row has" if count == 1 else f"{count:,} rows have"
                raise InputError("terms", f"log {axis} needs values above 0, and {have} 0 or less")
        best = self.model.fit(x, y)
        # The coefficients are read here because they can overflow, which must count as a refusal.
        return FittedModel(self, points, x, y, best, best.coefficients, best.log_scale_coefficients)


@dataclass
class FittedModel:
    """`x` and `y` are the points after any logarithms. Scores are of the untransformed y, so they compare."""

    candidate: Candidate
    points: Points
    x: Floats
    y: Floats
    fit: Fit
    coefficients: Floats
    log_scale_coefficients: Floats | None
    held_out: HeldOut | None = None

    @property
    def log_jacobian(self) -> Floats:
        """Adding it turns each point's NLL of log y into its NLL of y."""
        return self.y if self.candidate.terms.log_y else np.zeros(len(self.y))

    @property
    def has_maximum(self) -> bool:
        return math.isfinite(self.fit.aic)

    @property
    def nll(self) -> float:
        return self.fit.nll + float(self.log_jacobian.sum()) if self.has_maximum else math.nan

    @property
    def aic(self) -> float:
        """It is NaN under a prior, as the fit is then not the most likely and its parameters are not free."""
        return math.nan if self.candidate.model.prior_sd else 2 * (self.fit.parameters + self.nll)

    @property
    def held_out_nll(self) -> Floats | None:
        """Each point's NLL under the fit from which it was held out."""
        return self.held_out.point_nll + self.log_jacobian if self.held_out else None

    def cross_validate(self, level: float = 0.95) -> list[Fit]:
        """Sets `held_out` if every refit has a maximum, and returns the fit made without each fold."""
        refits: list[Fit] = []

        def refit(x: Floats, y: Floats) -> Fit:
            refits.append(self.candidate.model.fit(x, y))
            return refits[-1]

        if self.has_maximum:
            with suppress(InputError):
                scored = cross_validate(refit, self.x, self.y, folds=FOLDS, level=level, regions=1)
                # A refit with no maximum stops at an arbitrary smallest scale, so its score means nothing.
                is_sound = abs(scored.nll) < 1e100 and all(math.isfinite(each.aic) for each in refits)
                self.held_out = scored if is_sound else None
        return refits

    @cached_property
    def ols(self) -> Fit:
        """Ordinary least squares with the same curve."""
        model = self.candidate.model
        if self.fit.least_squares and model.noise.scale is None:
            return self.fit
        return fit(self.x, self.y, degree=model.degree, intercept=model.intercept)

    def predicted(self, x: Floats) -> Floats:
        return self.candidate.back_transformed(self.fit.predict(self.candidate.inputs(x)))


def _candidates(scene: Scene, slot: int, x_names: tuple[str, ...]) -> list[Candidate]:
    rivals = list(scene.rivals)
    rivals.insert(slot, Rival(model=scene.model, terms=scene.terms))
    candidates: list[Candidate] = []
    symbols = names.symbols(len(x_names))
    for letter, rival in zip(LETTERS, rivals, strict=False):
        model, taken = rival.model, [candidate.ink for candidate in candidates]
        if model.log_scale_degree:  # The scene keeps any assumed scale, but a varying σ must ignore it.
            model = model.model_copy(update={"noise": model.noise.model_copy(update={"scale": None})})
        without = rival.terms.without if len(x_names) > 1 else ()
        columns = [index for index, name in enumerate(x_names) if name not in without]
        left_out = [symbol for symbol, name in zip(symbols, x_names, strict=True) if name in without]
        ink = next(ink for ink in (model.noise.family, *_SPARE_INKS) if ink not in taken)
        label = names.describe(model, rival.terms, left_out)
        candidates.append(Candidate(letter, label, ink, model, rival.terms, columns))
    return candidates


def can_cross_validate(scene: Scene) -> bool:
    return size_of_scene(scene).numbers <= MAX_CROSS_VALIDATED_SIZE


def can_cross_validate_mid_drag(scene: Scene) -> bool:
    size = size_of_scene(scene, FOLDS)
    return size.is_simple and size.numbers <= MAX_MID_DRAG_SIZE


class Analysis:
    """`all_points` includes the rows that the user has excluded; `points` are those that are fitted."""

    def __init__(self, scene: Scene, knobs: LabKnobs) -> None:
        whole = unedited(scene.data, scene.variables)
        self.all_points = edited(whole, scene.edits.model_copy(update={"removed": ()}))
        self.is_used = ~np.isin(self.all_points.ids, scene.edits.removed)
        self.points, self.excluded = self.all_points[self.is_used], self.all_points[~self.is_used]
        self.candidates = _candidates(scene, knobs.slot, whole.x_names)
        self.chosen = self.candidates[min(knobs.slot, len(scene.rivals))]
        self.fits: dict[str, FittedModel] = {}
        self.errors: dict[str, str] = {}
        for candidate in self.candidates:
            try:
                self.fits[candidate.letter] = candidate.fitted_to(self.points)
            except InputError as error:
                self.errors[candidate.letter] = error.message
        self.chosen_fit = self.fits.get(self.chosen.letter)

    @cached_property
    def with_every_row(self) -> FittedModel | None:
        """The chosen model as it would be if nothing were excluded."""
        if len(self.excluded):
            with suppress(InputError):
                return self.chosen.fitted_to(self.all_points)
        return None
