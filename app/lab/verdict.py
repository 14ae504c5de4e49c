"""What the data favour, and how strongly, in a sentence that claims no more than the scores show."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from scipy.special import stdtrit

from whysquared.charts.picture import number
from whysquared.lab.analysis import FittedModel
from whysquared.lab.names import join_with_and

# These are Burnham and Anderson's rules of thumb for a difference in AIC.
AIC_TIE, AIC_STRONG = 2, 10
_MIXED = "The evidence is mixed."


@dataclass(frozen=True)
class HeldOutDifference:
    """How much lower one model's held-out NLL is than another's, summed, with its standard error.

    It counts as significant if it passes a t-test at 5% and is worth more than a tie in AIC.
    """

    nats: float
    error: float
    is_significant: bool

    def __str__(self) -> str:
        return f"{number(abs(self.nats), 3)}\xa0±\xa0{number(self.error, 2)} nats"


def held_out_difference(best: FittedModel, other: FittedModel) -> HeldOutDifference | None:
    """Scores are paired by point, as a point that is hard for one model is usually hard for both."""
    best_nll, other_nll = best.held_out_nll, other.held_out_nll
    if best_nll is None or other_nll is None:
        return None
    gains = other_nll - best_nll
    nats, error = float(gains.sum()), float(gains.std(ddof=1)) * math.sqrt(len(gains))
    if max(abs(nats), error) < 1e-6:  # Two names, such as Laplace and median, can mean one model.
        return HeldOutDifference(0.0, 0.0, False)
    critical_t = float(stdtrit(len(gains) - 1, 0.975))
    return HeldOutDifference(nats, error, abs(nats) > max(AIC_TIE / 2, critical_t * error))


def _by_aic(best: FittedModel, second: FittedModel) -> tuple[str, str]:
    a, b = best.candidate.letter, second.candidate.letter
    gap, lead = second.aic - best.aic, held_out_difference(best, second)
    aic = f"{a}’s AIC is {gap:.1f} lower than {b}’s"
    if gap < AIC_TIE:
        aic = f"Their AICs differ by only {gap:.1f}"
    if lead is None:
        headline = f"AIC {'favours' if gap >= AIC_STRONG else 'leans towards'} {a}."
        return _tie(
            a, b
        ) if gap < AIC_TIE else headline, f"{aic}. There is no held-out score to check that by."
    winner = a if lead.nats > 0 else b
    if not lead.is_significant:
        chance = f"{winner}’s lead on held-out points, {lead}, is too small to trust"
        if gap < AIC_TIE:
            return _tie(a, b), f"{aic}, and {chance}." if lead.nats else f"{aic}."
        if lead.nats < -AIC_TIE / 2:
            return _MIXED, f"{aic}, but {b} does better on held-out points, by {lead}."
        return f"The data lean towards {a}.", f"{aic}, but {chance}."
    better = f"{winner} predicts held-out points better, by {lead}"
    if gap < AIC_TIE:
        return f"The data lean towards {winner}.", f"{aic}, but {better}."
    if winner == b:
        return _MIXED, f"{aic}, but {better}."
    return f"The data {'strongly ' * (gap >= AIC_STRONG)}favour {a}.", f"{aic}, and {better}."


def _by_held_out(best: FittedModel, second: FittedModel) -> tuple[str, str]:
    a, b, lead = best.candidate.letter, second.candidate.letter, held_out_difference(best, second)
    if lead and lead.is_significant:
        return f"The data favour {a}.", f"It predicts held-out points better than {b}, by {lead}."
    return _tie(a, b), f"{a}’s lead on held-out points, {lead}, is too small to trust."


def _tie(*letters: str) -> str:
    return f"The data cannot choose between {join_with_and(sorted(letters))}."


def verdict(fits: Sequence[FittedModel], models: int) -> tuple[str, str]:
    """A headline and its reason. The best model is set against the runner-up."""
    if models == 1:
        return "One model so far.", "Add another to see which the data favour."
    by_aic = sorted((each for each in fits if math.isfinite(each.aic)), key=lambda each: each.aic)
    held = [(float(nll.sum()), each) for each in fits if (nll := each.held_out_nll) is not None]
    by_held_out = [each for _, each in sorted(held, key=lambda pair: pair[0])]
    ranked, judge = (by_aic, _by_aic) if len(by_aic) >= len(by_held_out) else (by_held_out, _by_held_out)
    if len(ranked) < 2:
        return "Nothing to compare yet.", "It takes two models with a score."
    headline, reason = judge(*ranked[:2])
    if rest := sorted(each.candidate.letter for each in ranked[2:]):
        reason += (
            f" Models {join_with_and(rest)} rank lower." if rest[1:] else f" Model {rest[0]} ranks lower."
        )
    if len(ranked) < models:
        reason += " Models without that score are not ranked."
    return headline, reason
