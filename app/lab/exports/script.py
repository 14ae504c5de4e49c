"""A Python script that reproduces one model's numbers with numpy and scipy or statsmodels alone."""

import math
from collections.abc import Iterator
from textwrap import dedent, indent

import numpy as np

from whysquared.lab.exports import discrete, preamble, snippets
from whysquared.lab.models import FittedModel
from whysquared.scene import ModelSpec
from whysquared.stats import Fit, FoldFits, fit_folds, score_fit


def _likelihood(model: ModelSpec, fits: list[Fit]) -> str:
    """`fits` are those without each fold, and last the one to every row."""
    tie_break = snippets.TIE_BREAK.format(
        choices=[preamble.solution(fit, model) for fit in fits],
        to_spread="raw_scale @ B" if model.log_scale_degree else "B",
    )
    return snippets.LIKELIHOOD.format(
        best="most probable" if model.prior_sd else "most likely",
        unit=preamble.unit(model),
        columns="np.vstack([Xw / unit, prior])" if model.prior_sd else "Xw / unit",
        prior_cost=snippets.PRIOR_COST if model.prior_sd else "",
        roundings="np.logspace(0, -10, 6)" if model.noise.build().corner else "[0]",
        tie_break=tie_break if preamble.may_find_another_fit(model, fits) else "",
    )


def _report(fitted: FittedModel, fit: Fit, folded: FoldFits | None) -> Iterator[str]:
    model, scores = fitted.candidate.model, score_fit(fit)
    if math.isnan(scores.nll):
        yield "# This likelihood grows without limit as the scale shrinks, so a search may stop anywhere."
    yield "found = fit(-1)  # every row"
    yield 'print("coefficients", (raw @ found[0]).tolist())'
    if model.log_scale_degree:
        yield 'print("log scale", (raw_scale @ found[2]).tolist())'
    else:
        yield 'print("scale", found[1][0] * np.sqrt(w[0]))'
    if fit.least_squares and (freedom := fit.degrees_of_freedom):
        scale = model.noise.scale
        known = f'cov_type="fixed scale", cov_kwds={{"scale": {scale!r}**2}}' if scale else ""
        yield snippets.ERRORS.format(
            known=known, quantile="stats.norm.ppf(0.975)" if scale else f"stats.t.ppf(0.975, {freedom})"
        )
        if np.isfinite(fit.least_squares.robust_standard_errors).all():
            yield snippets.ROBUST_ERRORS
    elif np.isfinite(fit.standard_errors).all():
        yield "# The next three lines are copied from the lab. The curl call computes them."
        given = {
            "standard errors": fit.standard_errors,
            "95% from": fit.coefficient_lower,
            "95% to": fit.coefficient_upper,
        }
        yield from (
            f"# {name}: {', '.join(f'{value:.6g}' for value in values)}" for name, values in given.items()
        )
    yield from _scores(fitted, "*{}[:2]", folded)


def _scores(fitted: FittedModel, arguments: str, folded: FoldFits | None) -> Iterator[str]:
    """`arguments` are those of the script's `nll`, for a fit named {}."""
    scores, total = score_fit(fitted.fit), f"nll({arguments.format('found')}).sum()"
    if math.isfinite(scores.nll):
        yield f'print("NLL", {total})'
    if math.isfinite(scores.aic):
        yield f"k = {fitted.fit.parameters}  # the numbers that were estimated"
        yield f'print("AIC", aic := 2 * {total} + 2 * k)'
    if math.isfinite(scores.aicc):
        correction = "" if scores.aicc == scores.aic else " + 2 * k * (k + 1) / (n - k - 1)"
        yield f'print("AICc", aic{correction})'
    if folded:
        if (folded.folds < 0).any():
            yield snippets.SMALL_GROUPS
        yield snippets.HELD_OUT.format(arguments.format("fit(k)"))


def _discrete_lines(fitted: FittedModel, folded: FoldFits | None) -> Iterator[str]:
    model = fitted.candidate.model
    imports = [] if model.prior_sd else ["import statsmodels.api as sm"]
    yield from preamble.header(fitted, imports, {"optimize": bool(model.prior_sd), "special": True})
    yield from preamble.data(fitted)
    yield snippets.DRAW_FOLDS
    yield from preamble.columns(fitted)
    yield discrete.functions(model) + "\n"
    yield discrete.REPORT
    yield from _scores(fitted, "{}", folded)


def _lines(fitted: FittedModel, fit: Fit, folded: FoldFits | None) -> Iterator[str]:
    candidate, model = fitted.candidate, fitted.candidate.model
    is_ols, noise = bool(fit.least_squares), model.noise.build()
    scipy = {"optimize": not is_ols, "special": "special." in noise.snippet, "stats": is_ols}
    yield from preamble.header(fitted, ["import statsmodels.api as sm"] * is_ols, scipy)
    yield from preamble.data(fitted)
    yield snippets.DRAW_FOLDS
    yield from preamble.columns(fitted)
    if not is_ols:
        yield from preamble.constant_scale(model)
    remark = " `rounding` blunts its corner." if noise.corner else ""
    yield f"\n\ndef loss(z{'' if is_ols else ', rounding=0'}):"
    yield f'    """Minus the log density of z = residual / scale, and its slope.{remark}"""'
    yield from (f"    {name} = {getattr(noise, name)!r}" for name in noise.parameters)
    yield indent(dedent(noise.snippet).strip(), "    ") + "\n\n"
    if is_ols:
        scale = repr(noise.scale) if noise.scale else "np.sqrt(wls.ssr / wls.nobs)"
        yield snippets.LEAST_SQUARES.format(scale=scale) + "\n"
    else:
        refits = [each for each in (folded.refits if folded else []) if isinstance(each, Fit)]
        yield _likelihood(model, [*refits, fit]) + "\n"
    jacobian = " + y  # adding log y scores y itself" if candidate.terms.log_y else ""
    yield "def nll(coefficients, scales):"
    yield f"    return loss((y - X @ coefficients) / scales)[0] + np.log(scales){jacobian}\n\n"
    yield from _report(fitted, fit, folded)


def python_script(fitted: FittedModel, held_out: bool = True) -> str:
    folded = fit_folds(fitted.fit) if held_out and math.isfinite(fitted.fit.aic) else None
    lines = (
        _lines(fitted, fitted.fit, folded) if isinstance(fitted.fit, Fit) else _discrete_lines(fitted, folded)
    )
    return "\n".join(lines) + "\n"
