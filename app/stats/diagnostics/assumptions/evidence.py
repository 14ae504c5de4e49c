"""The rule that turns a measured departure into a state and a sentence."""

from dataclasses import dataclass, field, replace
from typing import Literal

from whysquared.stats.diagnostics.assumptions.residuals import SIGNIFICANCE, Residuals
from whysquared.stats.formatting import capitalised, format_number

Name = Literal["curve", "spread", "tails", "symmetry", "independence", "influence"]
State = Literal["broken", "unclear", "fine"]

# A one-sided 95% confidence bound lies this many standard errors beyond the estimate.
BOUND = 1.645


@dataclass(frozen=True)
class Check:
    """`finding` gives the size seen, and `rows` are those that it names, counted from 0.

    `summary` is a short clause that describes these residuals, for the text alternative of a chart.
    If the model makes no such assumption, `applies` is false and the state is "fine".
    """

    name: Name
    state: State
    finding: str
    rows: list[int] = field(default_factory=list)
    summary: str = ""
    applies: bool = True

    def with_judgement(self, sentence: str) -> "Check":
        """This check with `sentence` in place of its judgement, which must start with "This"."""
        return replace(self, finding=f"{self.finding.rpartition('. This ')[0]}. {sentence}")


@dataclass(frozen=True)
class Evidence:
    """The `size` of a departure, an upper confidence `bound` on it, and the p-value of there being none.

    A departure matters from the size `limit`, but is not called broken below `tolerated`.
    The p-value `is_adjusted` if it is the best of several.
    """

    p: float
    size: float
    bound: float
    limit: float
    is_adjusted: bool = False
    tolerated: float = 0.0

    @property
    def state(self) -> State:
        if self.bound < self.limit:
            return "fine"
        is_large = self.size >= max(self.limit, self.tolerated)
        return "broken" if self.p < SIGNIFICANCE and is_large else "unclear"


@dataclass(frozen=True)
class Words:
    """What was `seen`, what "fine" has `ruled_out`, the `advice` if broken, and each state's summary."""

    seen: str
    ruled_out: str
    advice: str
    broken: str
    unclear: str
    fine: str


def conclude(name: Name, evidence: Evidence, words: Words, sample: Residuals | None = None) -> Check:
    """`sample` is what the size in `words.seen` was measured on, if that was not every row as it is."""
    state, p = evidence.state, evidence.p
    p_value = "adjusted p-value " if evidence.is_adjusted else "p-value "
    p_value += "below 0.001" if p < 0.001 else format_number(p, 2)
    if state == "fine":
        judgement = f"The data rule out {words.ruled_out}."
    elif state == "broken":
        judgement = f"This is unlikely to be chance ({p_value}). {words.advice}"
    elif p < SIGNIFICANCE:
        judgement = f"This is unlikely to be chance ({p_value}), but it may be too small to matter."
    elif p < 0.05:
        judgement = f"This suggests a problem, but the evidence is weak ({p_value})."
    elif evidence.size >= evidence.limit:
        judgement = "This could be chance, so more rows are needed to tell."
    else:
        judgement = "This is not a clear sign of a problem, but the data cannot rule one out."
    allowances, rows = (sample.allowances, list(sample.aside)) if sample else ("", [])
    finding = f"{capitalised(allowances + words.seen)}. {judgement}"
    return Check(name, state, finding, rows, allowances + getattr(words, state))


def cannot_tell(name: Name, cause: str) -> Check:
    return Check(name, "unclear", f"This cannot be checked, because {cause}.", summary=cause)


def variance_inflation(correlation: float) -> float:
    """How much more a mean varies when neighbouring terms have this correlation.

    For residuals of correlation ρ, their sizes have about ρ², their skew ρ³ and their tail weight ρ⁴.
    """
    return max(1.0, (1 + correlation) / (1 - correlation))


def bonferroni(p: float, tries: float) -> float:
    """The p-value of the best of several tests."""
    return min(1.0, p * tries)
