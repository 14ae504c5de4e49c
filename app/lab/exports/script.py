"""A Python script that reproduces one model's numbers with numpy and scipy or statsmodels alone."""

from collections.abc import Iterator
from textwrap import dedent, indent

import numpy as np

from whysquared.lab.analysis import FOLDS, FittedModel
from whysquared.lab.exports.rows import CSV_NAME, FIRST_PREDICTOR
from whysquared.scene import ModelSpec, Points
from whysquared.stats import Fit
from whysquared.stats.linear import notices

MAX_INLINE = 2_000
"""Beyond this many numbers, code reads its data from a file."""

_POLYNOMIAL = '''def powers(count):
    """Powers of standardised x keep their digits. The matrix turns their coefficients into those of x."""
    t = np.polynomial.Polynomial([-x.mean(), 1]) / (x.std() or 1)
    to_x = np.column_stack([np.pad((t**j).coef, (0, count - 1 - j)) for j in range(count)])
    return np.vander((x - x.mean()) / (x.std() or 1), count, increasing=True), to_x
'''

_LEAST_SQUARES = '''def fit(fold):
    """The coefficients without one fold's rows, and every row's scale."""
    ols = sm.OLS(y[folds != fold], X[folds != fold]).fit(method="qr")
    return ols.params, np.full(n, {scale})
'''

_LIKELIHOOD = '''def fit(fold):
    """The {best} coefficients without one fold, each row's scale, and its log's coefficients."""
    rows = folds != fold
    unit = {unit}
    origin = np.log(unit) * np.eye(1, S.shape[1])[0]
    # BFGS needs a round bowl, so it works on orthogonal columns and in units of the noise.
    A = np.linalg.inv(np.linalg.qr({columns}, mode="r"))
    B = np.linalg.inv(np.linalg.qr(S[rows], mode="r"))
    D, E, p = X[rows] @ A, S[rows] @ B, len(A)
    start = A @ (D.T @ y[rows]) / unit**2
    r = y[rows] - X[rows] @ start

    def objective(v, rounding):
        s = unit * np.exp(E @ v[p:])
        z = (r - D @ v[:p]) / s
        cost, slope = loss(z, rounding)
        value, gradient = np.sum(cost + E @ v[p:]), np.r_[-(slope / s) @ D, (1 - slope * z) @ E]
{prior_cost}        return value, gradient

    def search(v, roundings):
        for rounding in roundings:
            v = optimize.minimize(objective, v, (rounding,), jac=True, tol=1e-9).x
        return v

    v = search(np.zeros(p + len(B)), {roundings})
{tie_break}    return start + A @ v[:p], unit * np.exp(S @ B @ v[p:]), origin + B @ v[p:]
'''

_PRIOR_COST = """        pull = prior @ (start + A @ v[:p])
        value += pull @ pull / 2
        gradient[:p] += pull @ prior @ A
"""

_TIE_BREAK = """    # This likelihood can have ties or several peaks, so climb the one that the lab chose too.
    mean, spread = {choices}[fold]
    lab = np.r_[np.linalg.solve(raw @ A, mean - raw @ start), np.linalg.solve({to_spread}, spread - origin)]
    fresh, v = v, search(lab, [1e-10])
    v = lab if objective(lab, 0)[0] < objective(v, 0)[0] + 1e-7 else v
    if (gain := objective(v, 0)[0] - objective(fresh, 0)[0]) > 1e-3:
        print(f"# Fold {{fold}} has another peak, higher by {{gain:.3f}} nats.")
"""

_HELD_OUT = f'print("held-out NLL", sum(nll(*fit(k)[:2])[folds == k].sum() for k in range({FOLDS})))'


def is_inline(points: Points) -> bool:
    return points.x.size + points.y.size <= MAX_INLINE


def _data(fitted: FittedModel) -> Iterator[str]:
    points, columns, terms = fitted.points, fitted.candidate.columns, fitted.candidate.terms
    yield f"# x is {', '.join(repr(points.x_names[column]) for column in columns)}; y is {points.y_name!r}"
    if is_inline(points):
        yield f"x = np.array({fitted.candidate.predictors(points.x).tolist()})"
        yield f"y = np.array({points.y.tolist()})"
    else:
        layout = 'delimiter=",", skiprows=1, encoding="utf-8"'
        y = FIRST_PREDICTOR + len(points.x_names)
        x = [FIRST_PREDICTOR + column for column in columns]
        yield f'rows = np.loadtxt("{CSV_NAME}", {layout}, usecols=range({y + 1}))'
        yield "rows = rows[rows[:, 1] == 1]  # without the excluded ones"
        yield f"x, y = rows[:, {x[0] if len(x) == 1 else x}], rows[:, {y}]"
    yield from (f"{name} = np.log({name})" for name, log in (("x", terms.log_x), ("y", terms.log_y)) if log)
    yield "n = len(y)"
    yield f"folds = np.random.default_rng(0).permutation(n) % {FOLDS}"


def _design(matrix: str, raw: str, degree: int, intercept: bool) -> str:
    """Assigns a model's columns, and the matrix that turns their coefficients into those on screen."""
    if degree > 1:
        times_x = "" if intercept else f"\n{matrix} = {matrix} * x[:, None]  # no intercept"
        return f"{matrix}, {raw} = powers({degree + intercept}){times_x}"
    columns = ", ".join(["np.ones(n)"] * intercept + ["x"] * degree)
    return f"{matrix} = np.column_stack([{columns}])\n{raw} = np.eye({matrix}.shape[1])"


def _solution(fit: Fit, model: ModelSpec) -> tuple[list[float], list[float]]:
    """The coefficients of the curve and of the log scale."""
    log_scale = fit.log_scale_coefficients
    if log_scale is None:
        log_scale = np.log([] if model.noise.scale else [fit.noise.scale or 1])
    return fit.coefficients.tolist(), np.nan_to_num(log_scale).tolist()


def _likelihood(model: ModelSpec, fits: list[Fit]) -> str:
    """`fits` are those without each fold, and last the one to every row."""
    noise, scale = model.noise.build(), model.noise.scale
    is_multimodal = (
        not noise.convex or model.log_scale_degree or (model.prior_sd and (noise.corner or not scale))
    )
    has_ties = any(notice.code == notices.TIED.code for fit in fits for notice in fit.notices)
    tie_break = _TIE_BREAK.format(
        choices=[_solution(fit, model) for fit in fits],
        to_spread="raw_scale @ B" if model.log_scale_degree else "B",
    )
    estimated = "np.std(y - X @ np.linalg.lstsq(X, y, rcond=0)[0]) or np.std(y) or 1"
    return _LIKELIHOOD.format(
        best="most probable" if model.prior_sd else "most likely",
        unit=f"{scale!r}  # the assumed scale" if scale else estimated,
        columns="np.vstack([X[rows] / unit, prior])" if model.prior_sd else "X[rows] / unit",
        prior_cost=_PRIOR_COST if model.prior_sd else "",
        roundings="np.logspace(0, -10, 6)" if noise.corner else "[0]",
        tie_break=tie_break if is_multimodal or has_ties else "",
    )


def _report(fitted: FittedModel) -> Iterator[str]:
    model = fitted.candidate.model
    if not fitted.has_maximum:
        yield "# This likelihood grows without limit as the scale shrinks, so a search may stop anywhere."
    yield "found = fit(-1)  # every row"
    yield 'print("coefficients", (raw @ found[0]).tolist())'
    if model.log_scale_degree:
        yield 'print("log scale", (raw_scale @ found[2]).tolist())'
    else:
        yield 'print("scale", found[1][0])'
    if fitted.fit.least_squares and fitted.fit.n > len(fitted.coefficients):
        yield 'for name, kind in ("standard errors", "nonrobust"), ("robust errors", "HC3"):'
        yield "    covariance = raw @ sm.OLS(y, X).fit(cov_type=kind).cov_params() @ raw.T"
        yield "    print(name, np.sqrt(np.diag(covariance)).tolist())"
    if fitted.has_maximum:
        yield 'print("NLL", nll(*found[:2]).sum())'
        if not model.prior_sd:
            yield f'print("AIC", 2 * nll(*found[:2]).sum() + 2 * {fitted.fit.parameters})'
    if fitted.held_out:
        yield _HELD_OUT


def _lines(fitted: FittedModel, refits: list[Fit]) -> Iterator[str]:
    candidate, model = fitted.candidate, fitted.candidate.model
    is_ols, noise = bool(fitted.fit.least_squares), model.noise.build()
    yield f'"""Model {candidate.letter} of the Why Squared lab."""\n\nimport numpy as np'
    special = ", special" if "special." in noise.snippet else ""
    yield "import statsmodels.api as sm\n" if is_ols else f"from scipy import optimize{special}\n"
    yield from _data(fitted)
    if max(model.degree, model.log_scale_degree) > 1:
        yield f"\n\n{_POLYNOMIAL}\n"
    yield _design("X", "raw", model.degree, model.intercept)
    if model.log_scale_degree:
        yield "# The log of the scale is a combination of the columns of S."
        yield _design("S", "raw_scale", model.log_scale_degree, True)
    elif not is_ols:
        count, remark = (0, "no scale to estimate") if noise.scale else (1, "one scale for all")
        yield f"S = np.ones((n, {count}))  # {remark}"
    if model.prior_sd:
        yield f"prior = raw[{int(model.intercept)}:] / {model.prior_sd!r}  # none on the intercept"
    remark = " `rounding` blunts its corner." if noise.corner else ""
    yield f"\n\ndef loss(z{'' if is_ols else ', rounding=0'}):"
    yield f'    """Minus the log density of z = residual / scale, and its slope.{remark}"""'
    yield from (f"    {name} = {getattr(noise, name)!r}" for name in noise.parameters)
    yield indent(dedent(noise.snippet).strip(), "    ") + "\n\n"
    scale = repr(noise.scale) if noise.scale else "np.sqrt(ols.ssr / ols.nobs)"
    yield (_LEAST_SQUARES.format(scale=scale) if is_ols else _likelihood(model, [*refits, fitted.fit])) + "\n"
    jacobian = " + y  # adding log y scores y itself" if candidate.terms.log_y else ""
    yield "def nll(coefficients, scales):"
    yield f"    return loss((y - X @ coefficients) / scales)[0] + np.log(scales){jacobian}\n\n"
    yield from _report(fitted)


def python_script(fitted: FittedModel, held_out: bool = True) -> str:
    refits = fitted.cross_validate() if held_out else []
    return "\n".join(_lines(fitted, refits)) + "\n"
