"""Which of several models the data favour, and how strongly, in words that claim no more than the scores."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from whysquared.errors import InputError
from whysquared.stats.arrays import quietly
from whysquared.stats.diagnostics.contest import Contest, ScoredModel, Strength
from whysquared.stats.diagnostics.folds import fit_folds
from whysquared.stats.diagnostics.outcome import ADVICE, suited_family
from whysquared.stats.diagnostics.wording import NameRow, named_rows, numbered_row
from whysquared.stats.discrete.result import AnyFit, DiscreteFit
from whysquared.stats.formatting import listed

NEVER_LOG_Y = "a Bernoulli or Poisson model is fitted to y itself, and never to log y"


@dataclass(frozen=True)
class ModelScores:
    """Scores of y in nats: lower is better, and NaN is undefined. Only `held_out_nll` is a mean per point.

    `aicc` is AIC with the correction for small samples, which an assumed scale does not need.
    """

    parameters: int
    nll: float
    aic: float
    aicc: float
    held_out_nll: float = math.nan


@dataclass(frozen=True)
class Comparison:
    """At strength "none", `best` is the simplest of the models that fit about equally well, if one is.

    `rows` are those that the reason names, counted from 0.
    """

    best: int | None
    strength: Strength
    headline: str
    reason: str
    rows: list[int]
    models: list[ModelScores]


def score_fit(fit: AnyFit, log_y: bool = False) -> ModelScores:
    """The scores that need no refit. With `log_y`, a fit to log y is scored on y itself.

    A prior leaves no AIC, because the fit is not the most likely one and its parameters are not free.
    """
    count = fit.parameters
    jacobian = float(fit.y.sum()) if log_y else 0.0
    nll = fit.nll + jacobian if math.isfinite(fit.aic) else math.nan
    aic = math.nan if fit.prior_sd else 2 * (count + nll)
    if fit.scale_is_assumed:
        return ModelScores(count, nll, aic, aic)
    spare = fit.n - count - 1
    return ModelScores(count, nll, aic, aic + 2 * count * (count + 1) / spare if spare > 0 else math.nan)


@quietly()
def compare(
    fits: Sequence[AnyFit],
    *,
    names: Sequence[str] | None = None,
    log_y: Sequence[bool] | None = None,
    name_row: NameRow = numbered_row,
    held_out: bool = True,
    check_y: bool = True,
) -> Comparison:
    """Ranks fits to the same rows by AICc, and checks the winner on held-out data.

    `log_y` marks each fit that was made to log y. `held_out=False` spares the five refits of each model.
    A density is never ranked against a probability: beside Bernoulli or Poisson models, no other is ranked.
    If all are densities but y is 0 or 1, or looks like a count, `check_y` puts that in the headline.
    """
    names = [f"Model {index + 1}" for index in range(len(fits))] if names is None else names
    log_y = [False] * len(fits) if log_y is None else log_y
    _check_comparable(fits, names, log_y)
    scores = [score_fit(fit, logged) for fit, logged in zip(fits, log_y, strict=True)]
    folded = [
        fit_folds(fit, logged) if held_out and math.isfinite(score.nll) else None
        for fit, logged, score in zip(fits, log_y, scores, strict=True)
    ]
    # This is NaN in any row that some model never holds out and 0 elsewhere, so all score the same rows.
    gaps = sum(each.point_nll * 0 for each in folded if each)
    models = []
    for index, (fit, each) in enumerate(zip(fits, folded, strict=True)):
        point_nll = each.point_nll + gaps if each and np.isfinite(gaps).sum() > 1 else None
        if point_nll is not None:
            scores[index] = replace(scores[index], held_out_nll=float(np.nanmean(point_nll)))
        models.append(ScoredModel(index, names[index], fit, log_y[index], scores[index].aicc, point_nll))
    if len({isinstance(fit, DiscreteFit) for fit in fits}) > 1:
        return _mixed_verdict(models, name_row, scores)
    verdict = _verdict(models, name_row, scores)
    return _with_advice(verdict, models) if check_y else verdict


def _with_advice(verdict: Comparison, models: list[ScoredModel]) -> Comparison:
    """A density can win on 0s and 1s, or on counts, just by piling up on a value that is repeated."""
    plain = next((each.fit for each in models if not each.log_y), None)
    if plain is None or isinstance(plain, DiscreteFit):
        return verdict
    family = suited_family(plain.x, plain.y)
    # Whoever gives error bars to counts has chosen how to treat them.
    if family is None or (family == "poisson" and any(each.fit.weights is not None for each in models)):
        return verdict
    why = "Each model here allows values that such a y cannot have, so what follows can mislead."
    return replace(verdict, headline=ADVICE[family], reason=f"{why} {verdict.headline} {verdict.reason}")


def _check_comparable(fits: Sequence[AnyFit], names: Sequence[str], log_y: Sequence[bool]) -> None:
    if not fits:
        raise InputError("models", "there must be at least one model")
    for field, values in (("names", names), ("log_y", log_y)):
        if len(values) != len(fits):
            raise InputError(field, "needs one value for each model")
    if any(logged and isinstance(fit, DiscreteFit) for fit, logged in zip(fits, log_y, strict=True)):
        raise InputError("log_y", NEVER_LOG_Y)
    first, *others = (np.exp(fit.y) if logged else fit.y for fit, logged in zip(fits, log_y, strict=True))
    if not all(y.shape == first.shape and np.allclose(y, first, rtol=1e-9, atol=0) for y in others):
        raise InputError("models", "every model must be fitted to the same rows and the same y")


def _mixed_verdict(models: list[ScoredModel], name_row: NameRow, scores: list[ModelScores]) -> Comparison:
    discrete = [each for each in models if isinstance(each.fit, DiscreteFit)]
    others = [each for each in models if each not in discrete]
    give = ["give" if len(group) > 1 else "gives" for group in (discrete, others)]
    why = (
        f"{_names(discrete)} {give[0]} each y a probability, but {_names(others)} {give[1]} it a density. "
        "A density is not a probability: it changes with the units of y, and can be above 1. So the scores "
        "of the two kinds of model cannot be compared."
    )
    if len(discrete) == 1:
        return Comparison(None, "none", "These models cannot be compared.", why, [], scores)
    verdict = _verdict(discrete, name_row, scores)
    headline = f"{verdict.headline} {_names(others)} {'are' if len(others) > 1 else 'is'} not ranked."
    return replace(verdict, headline=headline, reason=f"{verdict.reason} {why}")


def _verdict(models: list[ScoredModel], name_row: NameRow, scores: list[ModelScores]) -> Comparison:
    if len(models) == 1:
        reason = "Add another model to see which one the data favour."
        return Comparison(None, "none", "There is only one model.", reason, [], scores)
    if exact := [each for each in models if each.rows_off_exact_fit is not None]:
        return _exact_verdict(exact, name_row, scores)
    with_aicc = [each for each in models if math.isfinite(each.aicc)]
    with_held_out = [each for each in models if each.held_out is not None]
    by_aicc = len(with_aicc) >= len(with_held_out)
    ranked = with_aicc if by_aicc else with_held_out
    notes = [each.why_unranked(by_aicc) for each in models if each not in ranked]
    if len(ranked) < 2:
        return Comparison(None, "none", "These models cannot be compared.", " ".join(notes), [], scores)
    ranked.sort(key=lambda each: round(each.aicc if by_aicc else scores[each.index].held_out_nll, 9))
    leader = ranked[0]
    twins = [each for each in ranked if each.is_same_as(leader)]
    contests = [Contest(leader, each, by_aicc, name_row) for each in ranked if each not in twins]
    if len(twins) > 1:
        notes.insert(0, f"{_names(twins)} give the same fit and the same scores.")
    ties = [contest for contest in contests if contest.strength == "none"]
    wins = [contest for contest in contests if contest.strength != "none"]
    best: int | None
    if wins and not ties:
        shown = [min(wins, key=lambda contest: contest.strength == "strong")]
        best, strength = leader.index, shown[0].strength
        headline = _win(twins, strength)
    else:
        tied = [*twins, *(contest.other for contest in ties)]
        simplest = _simplest(tied) if by_aicc else None
        best, headline = _tie(tied, simplest)
        strength = "none"
        shown = [next((each for each in ties if each.other is simplest), ties[-1])] if ties else []
    behind = [contest for contest in wins if not shown or contest is not shown[0]]
    # A close race for first place must not hide that another model has clearly lost.
    if strength != "strong" and (losers := [each.other for each in behind if each.strength == "strong"]):
        headline += f" There is strong evidence against {_names(losers)}."
    reason = " ".join([*(each.reason for each in shown), *(each.brief_reason for each in behind), *notes])
    rows = sorted({row for contest in (*shown, *behind) for row in contest.rows})
    return Comparison(best, strength, headline, reason, rows, scores)


def _exact_verdict(models: list[ScoredModel], name_row: NameRow, scores: list[ModelScores]) -> Comparison:
    """A curve through every point, or all but a few, has no finite score and beats any that has one."""
    rows = min((each.rows_off_exact_fit or [] for each in models), key=len)
    exact = [each for each in models if each.rows_off_exact_fit == rows]
    passes = f"{_names(exact)} {'pass' if len(exact) > 1 else 'passes'} exactly through every point"
    passes += f" except {named_rows(rows, name_row)}" if rows else ""
    reason = f"{passes}, so the likelihood grows without limit as the scale shrinks to 0."
    if len(exact) > 1:
        best, headline = _tie(exact, _simplest(exact))
        return Comparison(best, "none", headline, reason, rows, scores)
    strength: Strength = "strong" if exact[0].fit.degrees_of_freedom > 2 else "some"
    return Comparison(exact[0].index, strength, _win(exact, strength), reason, rows, scores)


def _win(winners: list[ScoredModel], strength: Strength) -> str:
    favour = "strongly favour" if strength == "strong" else "favour"
    return f"The data {favour} {_names(winners)}."


def _tie(tied: list[ScoredModel], simplest: ScoredModel | None) -> tuple[int | None, str]:
    headline = f"The data cannot choose between {_names(tied)}"
    if simplest is None:
        return None, f"{headline}."
    return simplest.index, f"{headline}, so prefer {simplest.name}, which has fewer parameters."


def _simplest(models: list[ScoredModel]) -> ScoredModel | None:
    first, second, *_ = sorted(models, key=lambda each: each.fit.parameters)
    return first if first.fit.parameters < second.fit.parameters else None


def _names(models: list[ScoredModel]) -> str:
    return listed([each.name for each in sorted(models, key=lambda each: each.index)])
