"""A scene's models, each fitted to the same rows, with the checks of one and the comparison of all."""

from functools import cached_property

from whysquared.errors import InputError, RowError
from whysquared.lab import names, outcome
from whysquared.lab.knobs import LabKnobs
from whysquared.lab.models import Candidate, FittedModel
from whysquared.lab.selection import selection_of
from whysquared.scene import Points, Rival, Scene, Variables
from whysquared.scene.size import size_of_scene
from whysquared.stats import Check, Comparison, Discrete, check_assumptions, compare

LETTERS = "ABCD"
MAX_CROSS_VALIDATED_SIZE = 30_000_000
"""Larger scenes get no held-out score, because their refits could outlast a request."""

# A second model of the same family takes one of these colours. Bernoulli and Poisson share the Gaussian's.
_SPARE_INKS = ("spread", "density", "residual")


def _candidates(scene: Scene, slot: int, variables: Variables) -> list[Candidate]:
    rivals = list(scene.rivals)
    rivals.insert(slot, Rival.model_construct(model=scene.model, terms=scene.terms))
    candidates: list[Candidate] = []
    for letter, rival in zip(LETTERS, rivals, strict=False):
        taken = [candidate.ink for candidate in candidates]
        own = "gaussian" if rival.model.noise.is_discrete else rival.model.noise.family
        ink = next(ink for ink in (own, *_SPARE_INKS) if ink not in taken)
        candidates.append(Candidate.of(letter, ink, rival, variables))
    return candidates


def can_cross_validate(scene: Scene) -> bool:
    return size_of_scene(scene).numbers <= MAX_CROSS_VALIDATED_SIZE


def _fit_or_cause(candidate: Candidate, points: Points) -> FittedModel | str:
    try:
        return candidate.fitted_to(points)
    except RowError as error:
        return error.naming(names.point_name(int(points.ids[error.row])))
    except InputError as error:
        return error.message


class Analysis:
    """`fits` and `errors` are by letter, and each model is in one of the two."""

    def __init__(self, scene: Scene, knobs: LabKnobs) -> None:
        self.scene, self.knobs, self.rows = scene, knobs, selection_of(scene)
        self.candidates = _candidates(scene, knobs.slot, self.rows.variables)
        self.chosen = self.candidates[min(knobs.slot, len(scene.rivals))]
        results = {candidate.letter: self._fitted(candidate) for candidate in self.candidates}
        self.fits = {letter: each for letter, each in results.items() if not isinstance(each, str)}
        self.errors = {letter: each for letter, each in results.items() if isinstance(each, str)}
        self.chosen_fit = self.fits.get(self.chosen.letter)

    def _fitted(self, candidate: Candidate) -> FittedModel | str:
        return self.rows.remembered(candidate.key, lambda: _fit_or_cause(candidate, self.rows.points))

    def name_row(self, index: int) -> str:
        return names.point_name(int(self.rows.points.ids[index]))

    @cached_property
    def least_squares(self) -> FittedModel | None:
        """A fit with the chosen model's curve and variables, which that model's sliders do not change."""
        chosen = self.chosen_fit
        if chosen is None or (chosen.fit.least_squares and not chosen.fit.scale_is_assumed):
            return chosen
        fitted = self._fitted(self.chosen.as_least_squares())
        return None if isinstance(fitted, str) else fitted

    @cached_property
    def offer(self) -> outcome.Offer | None:
        """A family that suits y, if no model on screen does."""
        noises = [candidate.model.noise for candidate in self.candidates]
        suited = self.rows.suited
        if not any(noise.is_discrete for noise in noises):
            # Whoever gives error bars to counts has chosen how to treat them.
            is_declined = self.knobs.not_counts or self.rows.variables.weights is not None
            return None if suited is outcome.POISSON and is_declined else suited
        families = [noise.build_any() for noise in noises]
        y = self.rows.points.y
        if all(isinstance(each, Discrete) and not each.allows(y).all() for each in families):
            return suited or outcome.GAUSSIAN
        return None

    @cached_property
    def unscored(self) -> list[str]:
        """The letters of the models that give a density, if others give a probability."""
        densities = [
            letter for letter, each in self.fits.items() if not each.candidate.model.noise.is_discrete
        ]
        return densities if len(densities) < len(self.fits) else []

    @cached_property
    def with_every_row(self) -> FittedModel | None:
        """The chosen model as it would be if nothing were excluded."""
        if not len(self.rows.excluded):
            return None
        fitted = _fit_or_cause(self.chosen, self.rows.all_points)
        return None if isinstance(fitted, str) else fitted

    @cached_property
    def checks(self) -> dict[str, Check]:
        """The checks of the chosen model, by name. There are none if it has no fit."""
        if (fitted := self.chosen_fit) is None:
            return {}
        x_names = self.chosen.terms_named(names.symbols(len(self.rows.variables.x)))
        checks = self.rows.remembered(
            ("checks", self.chosen.key),
            lambda: check_assumptions(fitted.fit, name_row=self.name_row, x_names=x_names),
        )
        return {check.name: check for check in checks}

    @cached_property
    def comparison(self) -> Comparison | None:
        """The comparison of the models that have a fit, in order."""
        fits = list(self.fits.values())

        def compared() -> Comparison:
            return compare(
                [each.fit for each in fits],
                names=list(self.fits),
                log_y=[each.candidate.terms.log_y for each in fits],
                name_row=self.name_row,
                held_out=can_cross_validate(self.scene),
                check_y=False,  # The lab's offer does this, and the user can decline it.
            )

        return self.rows.remembered(tuple(each.key for each in self.candidates), compared) if fits else None
