"""The rule that turns a measured departure into a state and a sentence."""

from dataclasses import dataclass, field, replace
from typing import Literal

from whysquared.stats.diagnostics.wording import capitalised
from whysquared.stats.formatting import format_number

Name = Literal["curve", "spread", "tails", "symmetry", "independence", "influence"]
State = Literal["broken", "unclear", "fine"]

# With six checks, data that break nothing raise a false alarm about one time in twenty.
SIGNIFICANCE = 0.01
# A one-sided 95% confidence bound lies this many standard errors beyond the estimate.
BOUND = 1.645


@dataclass(frozen=True)
class Check:
    """`finding` gives the size seen, and `rows` are those that it names, counted from 0.

    `summary` is a short clause that describes these residuals, for the text alternative of a chart.
    """

    name: Name
    state: State
    finding: str
    rows: list[int] = field(default_factory=list)
    summary: str = ""

    def ending(self, sentence: str) -> "Check":
        """With another last sentence in its finding."""
        return replace(self, finding=f"{self.finding.rpartition('. ')[0]}. {sentence}")


@dataclass(frozen=True)
class Limits:
    """A departure below `slight` is never called broken. Fine needs the data to rule out `matters`."""

    slight: float
    matters: float


@dataclass(frozen=True)
class Evidence:
    """The `size` of a departure, an upper confidence `bound` on it, and the p-value of there being none."""

    p: float
    size: float
    bound: float
    limits: Limits

    @property
    def state(self) -> State:
        if self.bound < self.limits.matters:
            return "fine"
        return "broken" if self.p < SIGNIFICANCE and self.size >= self.limits.slight else "unclear"


@dataclass(frozen=True)
class Words:
    """Clauses for what was `seen` and what "fine" has `ruled_out`, and a summary for each state."""

    seen: str
    ruled_out: str
    broken: str
    unclear: str
    fine: str


def conclude(name: Name, evidence: Evidence, words: Words, allowances: str = "") -> Check:
    state, p = evidence.state, evidence.p
    p_value = "p-value below 0.001" if p < 0.001 else f"p-value {format_number(p, 2)}"
    if state == "fine":
        ending = f". The data rule out {words.ruled_out}."
    elif state == "broken":
        ending = f". This is too large to be chance ({p_value})."
    elif p < SIGNIFICANCE:
        ending = f". This is more than chance ({p_value}), but it may be too small to matter."
    elif p < 0.05:
        ending = f". This suggests a problem, but the evidence is weak ({p_value})."
    elif evidence.size >= evidence.limits.matters:
        ending = ". This could be chance, so more rows are needed to tell."
    else:
        ending = f". This could be chance, but the data cannot rule out {words.ruled_out}."
    finding = capitalised(allowances + words.seen) + ending
    return Check(name, state, finding, summary=allowances + getattr(words, state))


def cannot_tell(name: Name, cause: str) -> Check:
    return Check(name, "unclear", f"This cannot be checked, because {cause}.", summary=cause)


def variance_inflation(correlation: float) -> float:
    """How much more a mean varies when neighbouring terms have this correlation.

    For residuals of correlation ρ, their sizes have about ρ², their skew ρ³ and their tail weight ρ⁴.
    """
    return max(1.0, (1 + correlation) / (1 - correlation))


def best_of(p: float, tries: float) -> float:
    """The p-value of the best of several tests, by Bonferroni's correction."""
    return min(1.0, p * tries)
