"""Which of the Gaussian assumptions look broken, judged on least squares with the chosen model's curve."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whysquared.charts.picture import number
from whysquared.errors import InputError
from whysquared.lab.analysis import FittedModel
from whysquared.scene import ModelSpec
from whysquared.stats import Floats
from whysquared.stats.diagnostics import Evidence, departures

BROKEN, FINE, UNKNOWN = "Looks broken", "No sign of trouble", "Cannot tell"
SIGNIFICANCE = 0.01
"""With six checks, data that break nothing raise a false alarm about one time in twenty."""
MIN_DEGREES_OF_FREEDOM = 6

Finding = tuple[str, str]


def _finding(evidence: Evidence, is_large: bool, broken: str, fine: str) -> Finding:
    """An assumption looks broken only if the departure from it is both significant and large."""
    if math.isnan(evidence.p):
        return UNKNOWN, "These data do not allow the test."
    p = "p\xa0<\xa00.001" if evidence.p < 0.001 else f"p\xa0=\xa0{number(evidence.p, 2)}"
    if evidence.p >= SIGNIFICANCE:
        return FINE, f"{fine} ({p})."
    return (BROKEN, f"{broken} ({p}).") if is_large else (FINE, f"A departure shows ({p}), but it is slight.")


class ResidualTests:
    def __init__(self, fitted: FittedModel) -> None:
        self.x, self.y, self.ols, self.ids = fitted.x, fitted.y, fitted.ols, fitted.points.ids

    @cached_property
    def _spread(self) -> Evidence:
        along = self.x if self.x.ndim == 1 else np.vstack([self.ols.fitted, self.x.T])
        return departures.changing_spread(along, self.ols.residuals)

    @cached_property
    def _standardised(self) -> Floats:
        """The residuals with any change of spread divided out, as that would look like heavy tails."""
        if self._spread.p < SIGNIFICANCE:
            degree = 2 if self.x.ndim == 1 and len(self.y) > 50 else 1
            model = ModelSpec(degree=self.ols.degree, intercept=self.ols.intercept, log_scale_degree=degree)
            with suppress(InputError):
                return model.fit(self.x, self.y).standardised_residuals
        return self.ols.residuals

    def curve(self) -> Finding:
        found = departures.missed_bend(self.x, self.y, self.ols)
        broken = f"A further bend would remove {found.size:.0%} of the squared error"
        return _finding(found, found.size > 0.02, broken, "A further bend gains no more than chance would")

    def spread(self) -> Finding:
        size = self._spread.size
        wider, than = (f"{number(size, 2)} times as wide", "as") if size < 1000 else ("far wider", "than")
        broken = f"The residuals are {wider} in one third of the data {than} in another"
        return _finding(self._spread, size > 1.25, broken, "Each third of the data has about the same spread")

    def tails(self) -> Finding:
        found = departures.heavy_tails(self._standardised)
        broken = "Large residuals are more common than a bell allows"
        fine = "Large residuals are no more common than a bell allows"
        return _finding(found, found.size > 3.3, broken, fine)

    def symmetry(self) -> Finding:
        found = departures.skew(self._standardised)
        broken = f"The residuals reach further {'above' if found.size > 0 else 'below'} the fit"
        return _finding(found, abs(found.size) > 0.05, broken, "The residuals balance above and below")

    def independence(self) -> Finding:
        single = self.x.ndim == 1
        order = self.x.argsort(kind="stable") if single else slice(None)
        found = departures.dependence(self._standardised[order])
        neighbours = "Neighbours along x" if single else "Neighbouring rows"
        broken = f"{neighbours} have correlation {number(found.size, 2)}; a missed bend can do this too"
        return _finding(found, abs(found.size) > 0.1, broken, f"{neighbours} look unrelated")

    def influence(self) -> Finding:
        assert self.ols.least_squares
        distances = self.ols.least_squares.cooks_distance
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
    run: Callable[[ResidualTests], Finding]


CHECKS = (
    Check("curve", "The right curve", "finds-the-mean", ResidualTests.curve),
    Check("spread", "One spread", "varying-noise", ResidualTests.spread),
    Check("tails", "Light tails", "other-noise", ResidualTests.tails),
    Check("symmetry", "Symmetric noise", "why-a-bell", ResidualTests.symmetry),
    Check("independence", "Independent noise", "noise-story", ResidualTests.independence),
    Check("influence", "No point rules the fit", "one-bad-point", ResidualTests.influence),
)


def findings(fitted: FittedModel | None) -> dict[str, Finding]:
    if fitted is None:
        reason = "There is no fit to check."
    elif len(fitted.y) - len(fitted.coefficients) < MIN_DEGREES_OF_FREEDOM:
        reason = "There are too few rows."
    elif not fitted.ols.sse:
        reason = "The fit leaves no noise to check."
    else:
        tests = ResidualTests(fitted)
        return {check.name: check.run(tests) for check in CHECKS}
    return {check.name: (UNKNOWN, reason) for check in CHECKS}


def summary(found: dict[str, Finding]) -> str:
    states = [state for state, _ in found.values()]
    if broken := states.count(BROKEN):
        return f"{broken} of {len(states)} {'looks' if broken == 1 else 'look'} broken"
    return "none looks broken" if FINE in states else "cannot tell"
