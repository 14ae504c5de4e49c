"""One model against another: its lead, whether chance could explain that, and which rows decide it."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from whysquared.stats.arrays import LARGEST, Floats, Indices, lazy
from whysquared.stats.diagnostics.assumptions.independence import information_lost
from whysquared.stats.diagnostics.wording import NameRow, named_rows
from whysquared.stats.discrete.result import DISPERSION_LIMIT, AnyFit, DiscreteFit
from whysquared.stats.formatting import format_number

Strength = Literal["strong", "some", "none"]

# These are Burnham and Anderson's rules of thumb for a difference in AIC, which is twice one in nats.
SOME_GAP, STRONG_GAP = 4, 10
MAX_DECIDING_ROWS = 5
# A row can decide only if one model finds it this many nats less likely than the other does.
DECISIVE_NATS = 10
# Such rows overrule a tie in AICc from this lead, which is that of a Gaussian residual of 10σ.
OVERWHELMING_NATS = 50


@dataclass(eq=False)
class ScoredModel:
    """`held_out` is each fitted row's NLL when held out, and NaN for a row that never is."""

    index: int
    name: str
    fit: AnyFit
    log_y: bool
    aicc: float
    held_out: Floats | None

    @lazy
    def rows_off_exact_fit(self) -> list[int] | None:
        """The rows off a curve that passes exactly through all or nearly all of them. Otherwise None.

        A curve can meet any points if it has as many coefficients, so it must meet more to count.
        """
        fit, sizes = self.fit, np.abs(self.fit.residuals)
        if math.isfinite(fit.aic) or fit.scale is None or not fit.degrees_of_freedom:
            return None
        rows: list[int] = np.flatnonzero(sizes > 1e-6 * np.nanmax(sizes)).tolist()
        return rows if len(rows) <= min(MAX_DECIDING_ROWS, fit.degrees_of_freedom // 4) else None

    @lazy
    def point_nll(self) -> Floats:
        fit = self.fit
        if isinstance(fit, DiscreteFit):
            return fit.point_nll[fit.row_indices]
        return fit.noise.nll(fit.residuals, fit.scales)[fit.row_indices] + fit.y * self.log_y

    @lazy
    def deleted_nll(self) -> Floats:
        """Stands in for `held_out`. An outlier hides in least squares, so its residual is studentized."""
        fit = self.fit
        if not fit.least_squares or fit.scale_is_assumed:
            return self.point_nll
        extra = (fit.least_squares.studentized_residuals**2 - fit.standardised_residuals**2) / 2
        # It is undefined for a residual of 0, and infinite where all the other rows fit exactly.
        is_alone = np.isnan(extra) & (np.abs(fit.standardised_residuals) > 1) & (fit.degrees_of_freedom > 2)
        nll: Floats = self.point_nll + np.where(is_alone, LARGEST, np.nan_to_num(extra))[fit.row_indices]
        return nll

    @lazy
    def inflation(self) -> float:
        """By what factor this model's scores overstate the evidence."""
        return self.fit.overdispersion if isinstance(self.fit, DiscreteFit) else information_lost(self.fit)

    @property
    def why_inflated(self) -> str:
        if isinstance(self.fit, DiscreteFit):
            return "the counts vary more than a Poisson model allows"
        return "neighbouring residuals are correlated"

    def is_same_as(self, other: "ScoredModel") -> bool:
        """Two names, such as Laplace and the quantile 0.5, can mean one model."""
        same_count = self.fit.parameters == other.fit.parameters
        return same_count and np.allclose(self.point_nll, other.point_nll, rtol=0, atol=1e-6)

    def why_unranked(self, by_aicc: bool) -> str:
        if self.fit.degrees_of_freedom and not math.isfinite(self.fit.aic):
            cause = "it passes exactly through some points, and its likelihood has no maximum"
        elif not by_aicc:
            cause = "it cannot be fitted once some rows are held out"
        elif self.fit.prior_sd and self.held_out is not None:
            cause = "a model with a prior has no AIC, and some other model has no held-out score"
        elif self.fit.prior_sd:
            cause = "a model with a prior has no AIC, and it has no held-out score to compare"
        else:
            cause = f"{self.fit.n:,} rows are too few for its {self.fit.parameters} parameters"
        return f"{self.name} is not ranked, because {cause}."


def _amount(value: float) -> str:
    return f"{value:,.1f}" if 0.1 <= value < 1e7 else format_number(value, 3)


def _z_score(gains: Floats, total: float) -> float:
    """Scores are paired by row, as a row that is hard for one model is usually hard for both."""
    gains = gains[np.isfinite(gains)]
    if len(gains) < 2:
        return 0.0
    error = float(gains.std(ddof=1)) * math.sqrt(len(gains))
    return total / error if error else math.inf


@dataclass
class Contest:
    """`leader` has the lower AICc, or the lower held-out NLL if the contest is not `by_aicc`."""

    leader: ScoredModel
    other: ScoredModel
    by_aicc: bool
    name_row: NameRow

    @property
    def gap(self) -> float:
        return self.other.aicc - self.leader.aicc

    @lazy
    def gains(self) -> Floats | None:
        """How many nats better the leader predicts each held-out row."""
        ours, theirs = self.leader.held_out, self.other.held_out
        return None if ours is None or theirs is None else theirs - ours

    @lazy
    def lead(self) -> float:
        return math.nan if self.gains is None else float(np.nansum(self.gains))

    @property
    def _leader_fails(self) -> bool:
        """Whether only the leader cannot be fitted once rows are held out."""
        return self.leader.held_out is None and self.other.held_out is not None

    @property
    def _is_only_correction(self) -> bool:
        """Whether the leader is ahead only by the correction for small samples, which is no evidence."""
        extra = self.other.fit.parameters - self.leader.fit.parameters
        aic_gap = 2 * (extra + (self.other.point_nll - self.leader.point_nll).sum())
        return bool(aic_gap < SOME_GAP <= self.gap / 2)

    @property
    def _is_overstated(self) -> bool:
        """Whether correlated noise or overdispersion could account for a gap that seems strong."""
        return not len(self._deciding_rows) and self.gap < STRONG_GAP * self.leader.inflation

    @lazy
    def _is_only_overdispersion(self) -> bool:
        """Whether the gap is small in quasi-AIC, which divides each NLL by the dispersion."""
        ours, theirs = self.leader.fit, self.other.fit
        if not (isinstance(ours, DiscreteFit) and isinstance(theirs, DiscreteFit)):
            return False
        dispersion = min(ours.overdispersion, theirs.overdispersion)
        gap = 2 * ((theirs.nll - ours.nll) / dispersion + theirs.parameters - ours.parameters)
        return dispersion >= DISPERSION_LIMIT and gap < SOME_GAP

    @lazy
    def _deciding_rows(self) -> Indices:
        """The fewest rows that stand far apart from the rest and make up over half of the lead."""
        if self.by_aicc and self.leader.fit.parameters < self.other.fit.parameters:
            return np.empty(0, np.intp)  # A larger model can fail on any row, just by overfitting.
        gains = self.other.deleted_nll - self.leader.deleted_nll if self.gains is None else self.gains
        gains = np.nan_to_num(gains)
        top = np.argsort(-gains)[: MAX_DECIDING_ROWS + 1]
        decisive = DECISIVE_NATS * (self.leader.inflation if isinstance(self.leader.fit, DiscreteFit) else 1)
        for count in range(1, min(len(top), len(gains) // 3)):
            last, following = gains[top[count - 1]], gains[top[count]]
            stand_apart = last >= max(decisive, 3 * following)
            if stand_apart and gains[top[:count]].sum() > gains.sum() / 2 > 0:
                return np.sort(top[:count])
        return top[:0]

    @lazy
    def strength(self) -> Strength:
        return self._strength_by_aicc() if self.by_aicc else self._strength_by_held_out()

    def _strength_by_aicc(self) -> Strength:
        if self._is_only_overdispersion:
            return "none"
        # A lead that comes from one extreme row would fail the z-test below, although it is not chance.
        is_ahead = self.gap >= SOME_GAP or self.lead >= OVERWHELMING_NATS
        overfits = self._leader_fails and self.leader.fit.parameters > self.other.fit.parameters
        if len(self._deciding_rows) and is_ahead and not overfits:
            return "strong"
        if self.gap < SOME_GAP or self._is_only_correction:
            return "none"
        z = _z_score(self.other.point_nll - self.leader.point_nll, self.gap / 2)
        if self.lead < 0 or self._leader_fails:
            return "some" if self.gap >= STRONG_GAP and z >= 2 else "none"
        if self.gap >= STRONG_GAP and z >= 1.645:
            return "some" if self._is_overstated else "strong"
        return "some" if z >= 1 else "none"

    def _strength_by_held_out(self) -> Strength:
        assert self.gains is not None
        z = math.inf if len(self._deciding_rows) else _z_score(self.gains, self.lead)
        if 2 * self.lead >= STRONG_GAP and z >= 3:
            return "strong"
        return "some" if 2 * self.lead >= SOME_GAP and z >= 2 else "none"

    @property
    def rows(self) -> list[int]:
        rows: list[int] = self.leader.fit.row_indices[self._deciding_rows].tolist()
        return [] if self.strength == "none" else rows

    @property
    def reason(self) -> str:
        a, b = self.leader.name, self.other.name
        is_tie = self.strength == "none"
        nats = f"{_amount(abs(self.lead))} nats"
        if not self.by_aicc:
            text = f"The held-out NLL of {a} is {nats} lower than that of {b}"
            text += ", which could be chance." if is_tie else "."
        elif self.gap < SOME_GAP and is_tie:
            first, second = (a, b) if self.leader.index < self.other.index else (b, a)
            gap = f"only {self.gap:.1f}" if self.gap >= 0.1 else "less than 0.1"
            return f"The corrected AICs of {first} and {second} differ by {gap}."
        else:
            text = f"The corrected AIC of {a} is {_amount(self.gap)} lower than that of {b}"
            if is_tie and self._is_only_correction:
                text += f", but mostly because there are so few rows for the parameters of {b}."
            elif self._is_only_overdispersion:
                text += f", but {self.leader.why_inflated}, so chance could give a lead of this size."
            elif self.lead < 0:
                text += f", but its held-out NLL is {nats} higher."
            elif self._leader_fails and self.strength != "strong":
                text += f", but {a} has no best fit once some rows are held out."
            elif is_tie:
                text += ", but its lead varies so much from row to row that it could be chance."
            else:
                text += f", and its held-out NLL is {nats} lower." if self.lead > 0 else "."
                if self.gap >= STRONG_GAP and self.strength == "some":
                    text += (
                        f" But {self.leader.why_inflated}, so these scores may overstate the lead."
                        if self._is_overstated
                        else " But the lead varies too much from row to row to be certain."
                    )
        return text + self._deciding_sentence("the lead")

    @property
    def brief_reason(self) -> str:
        """For a model that has clearly lost, when another contest decides the verdict."""
        score, gap = ("corrected AIC", self.gap) if self.by_aicc else ("held-out NLL", self.lead)
        text = f"The {score} of {self.other.name} is {_amount(gap)} higher than that of {self.leader.name}."
        return text + self._deciding_sentence(f"the lead over {self.other.name}")

    def _deciding_sentence(self, lead: str) -> str:
        if not self.rows:
            return ""
        which = named_rows(self.rows, self.name_row)
        return f" Most of {lead} comes from {which}, which {self.other.name} treats as almost impossible."
