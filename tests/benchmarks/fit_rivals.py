"""Each fitting job as statsmodels, scikit-learn and scipy do it.

Rivals get every advantage: their design matrix is built and standardised before the clock starts, and
scipy's minimisers get exact gradients and a single least-squares start.
"""

import numpy as np
import statsmodels.api as sm
from scipy import optimize
from sklearn.linear_model import HuberRegressor, QuantileRegressor

DELTA, DF = 1.345, 4


def influence(design, y, _):
    result = sm.OLS(y, design).fit()
    measures = result.get_influence()
    # Its own externally studentized residuals refit once for every row, so the closed form stands in.
    internal = measures.resid_studentized_internal
    external = internal * np.sqrt((result.df_resid - 1) / (result.df_resid - internal**2))
    return (
        result.params,
        result.bse,
        result.HC3_se,
        measures.hat_matrix_diag,
        measures.cooks_distance,
        external,
    )


def minimiser(loss, method, varying=False):
    """`loss(z)` gives the summed penalty and its slope at each z."""

    def run(design, y, scale_design):
        n, p = design.shape

        def objective(v):
            log_scale = scale_design @ v[p:] if varying else v[p]
            inverse = np.exp(-log_scale)
            z = (y - design @ v[:p]) * inverse
            penalty, slope = loss(z)
            in_scale = (1 - slope * z) @ scale_design if varying else [n - slope @ z]
            return penalty / n + np.mean(log_scale), np.concatenate(
                (-(slope * inverse) @ design, in_scale)
            ) / n

        start = np.linalg.lstsq(design, y)[0]
        log_scale = np.zeros(scale_design.shape[1] if varying else 1)
        log_scale[0] = np.log(np.std(y - design @ start))
        return optimize.minimize(objective, np.concatenate((start, log_scale)), jac=True, method=method).x

    return run


def _huber(z):
    slope = np.clip(z, -DELTA, DELTA)
    return slope @ (z - slope / 2), slope


def _student(z):
    spread = DF + z * z
    return (DF + 1) / 2 * np.log(spread).sum(), (DF + 1) * z / spread


def _gaussian(z):
    return z @ z / 2, z


def _minimisers(loss, varying=False):
    return {f"scipy {method}": minimiser(loss, method, varying) for method in ("BFGS", "L-BFGS-B")}


def _linear_programme(design, y, _):
    return QuantileRegressor(alpha=0, fit_intercept=False, solver="highs-ipm").fit(design, y)


RIVALS = {
    "least squares with influence": {"statsmodels OLS": influence},
    "Laplace": {
        "statsmodels QuantReg": lambda design, y, _: sm.QuantReg(y, design).fit(),
        "scikit-learn QuantileRegressor": _linear_programme,
    },
    "Huber": {
        "statsmodels RLM": lambda design, y, _: sm.RLM(y, design).fit(),
        "scikit-learn HuberRegressor": lambda design, y, _: HuberRegressor(
            epsilon=DELTA, alpha=0, fit_intercept=False
        ).fit(design, y),
        **_minimisers(_huber),
    },
    "Student-t": _minimisers(_student),
    "varying σ": _minimisers(_gaussian, varying=True),
}
