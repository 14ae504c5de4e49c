"""Which of the Gaussian assumptions look broken, judged on least squares with the chosen model's curve."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whysquared.charts.chart import Array
from whysquared.charts.picture import number
from whysquared.errors import InputError
from whysquared.lab.study import Fitted
from whysquared.scene import ModelSpec, Points
from whysquared.stats.diagnostics import Evidence, departures

BROKEN, FINE, UNKNOWN = "Looks broken", "No sign of trouble", "Cannot tell"
CHANCE = 0.01
"""With six checks, data that break nothing raise a false alarm about one time in twenty."""
LEAST_SPARE_ROWS = 6

Finding = tuple[str, str]


def _judged(evidence: Evidence, matters: bool, broken: str, fine: str) -> Finding:
    if math.isnan(evidence.p):
        return UNKNOWN, "These data do not allow the test."
    p = "p\xa0<\xa00.001" if evidence.p < 0.001 else f"p\xa0=\xa0{number(evidence.p, 2)}"
    if evidence.p >= CHANCE:
        return FINE, f"{fine} ({p})."
    return (BROKEN, f"{broken} ({p}).") if matters else (FINE, f"A departure shows ({p}), but it is slight.")


class Inspection:
    def __init__(self, fitted: Fitted, points: Points) -> None:
        self.x, self.y, self.plain, self.ids = fitted.x, fitted.y, fitted.plain, points.ids

    @cached_property
    def _spread(self) -> Evidence:
        along = self.x if self.x.ndim == 1 else np.vstack([self.plain.fitted, self.x.T])
        return departures.changing_spread(along, self.plain.residuals)

    @cached_property
    def _levelled(self) -> Array:
        """The residuals with any change of spread divided out, or it would pass for heavy tails."""
        if self._spread.p < CHANCE:
            degree = 2 if self.x.ndim == 1 and len(self.y) > 50 else 1
            model = ModelSpec(
                degree=self.plain.degree, intercept=self.plain.intercept, log_scale_degree=degree
            )
            with suppress(InputError):
                return model.fit(self.x, self.y).standardised_residuals
        return self.plain.residuals

    def curve(self) -> Finding:
        found = departures.missed_bend(self.x, self.y, self.plain)
        broken = f"A further bend would remove {found.size:.0%} of the squared error"
        return _judged(found, found.size > 0.02, broken, "A further bend gains no more than chance would")

    def spread(self) -> Finding:
        size = self._spread.size
        times = f"{number(size, 2)} times as wide" if size < 1000 else "far wider"
        broken = (
            f"The residuals are {times} in one third of the data {'as' if size < 1000 else 'than'} in another"
        )
        return _judged(self._spread, size > 1.25, broken, "Each third of the data has about the same spread")

    def tails(self) -> Finding:
        found = departures.heavy_tails(self._levelled)
        broken = "Large residuals are more common than a bell allows"
        return _judged(
            found, found.size > 3.3, broken, "Large residuals are no more common than a bell allows"
        )

    def symmetry(self) -> Finding:
        found = departures.skew(self._levelled)
        broken = f"The residuals reach further {'above' if found.size > 0 else 'below'} the fit"
        return _judged(found, abs(found.size) > 0.05, broken, "The residuals balance above and below")

    def independence(self) -> Finding:
        single = self.x.ndim == 1
        found = departures.dependence(
            self._levelled[self.x.argsort(kind="stable")] if single else self._levelled
        )
        neighbours = "Neighbours along x" if single else "Neighbouring rows"
        broken = f"{neighbours} have correlation {number(found.size, 2)}; a missed bend can do this too"
        return _judged(found, abs(found.size) > 0.1, broken, f"{neighbours} look unrelated")

    def influence(self) -> Finding:
        assert self.plain.least_squares
        distances = self.plain.least_squares.cooks_distance
        worst = int(np.nan_to_num(distances, nan=np.inf).argmax())
        row, distance = point_name(int(self.ids[worst])), float(distances[worst])
        if math.isnan(distance):
            return BROKEN, f"The fit must pass through {row}, wherever it lies."
        if distance > 1:
            return BROKEN, f"Cook’s distance is {number(distance, 3)} for {row}. Exclude it and see."
        return FINE, f"The largest Cook’s distance is {number(distance, 2)}, for {row}; above 1 is a worry."


def point_name(point: int) -> str:
    return f"row {point + 1:,}" if point >= 0 else "an added point"


@dataclass(frozen=True)
class Check:
    name: str
    title: str
    lesson: str
    run: Callable[[Inspection], Finding]


CHECKS = (
    Check("curve", "The right curve", "finds-the-mean", Inspection.curve),
    Check("spread", "One spread", "varying-noise", Inspection.spread),
    Check("tails", "Light tails", "other-noise", Inspection.tails),
    Check("symmetry", "Symmetric noise", "why-a-bell", Inspection.symmetry),
    Check("independence", "Independent noise", "noise-story", Inspection.independence),
    Check("influence", "No point rules the fit", "one-bad-point", Inspection.influence),
)


def findings(fitted: Fitted | None, points: Points) -> dict[str, Finding]:
    if fitted is None:
        reason = "There is no fit to check."
    elif len(points) - len(fitted.coefficients) < LEAST_SPARE_ROWS:
        reason = "There are too few rows."
    elif not fitted.plain.sse:
        reason = "The fit leaves no noise to check."
    else:
        inspection = Inspection(fitted, points)
        return {check.name: check.run(inspection) for check in CHECKS}
    return {check.name: (UNKNOWN, reason) for check in CHECKS}


def summary(found: dict[str, Finding]) -> str:
    states = [state for state, _ in found.values()]
    if broken := states.count(BROKEN):
        return f"{broken} of {len(states)} {'looks' if broken == 1 else 'look'} broken"
    return "none looks broken" if FINE in states else "cannot tell"
