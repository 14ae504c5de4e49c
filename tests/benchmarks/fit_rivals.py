"""Each fitting job as statsmodels, scikit-learn and scipy do it. A rival takes x, y and the degree.

STOCK holds the libraries' own estimators, and scipy's minimisers given only the likelihood. TUNED holds
those minimisers given a hand-derived gradient too. Every minimiser gets standardised columns, makes one
start from least squares, and stops at its default tolerance of about five digits.
"""

import numpy as np
import statsmodels.api as sm
from scipy import optimize
from sklearn.linear_model import HuberRegressor, QuantileRegressor
from statsmodels.miscmodels.tmodel import TLinearModel

DELTA, DF = 1.345, 4
# Its time grows faster than the rows, and at 1,000 it is already the slower.
SMALL_ONLY = "scikit-learn QuantileRegressor"


def design(x, degree):
    columns = np.ascontiguousarray(x.T).reshape(-1, len(x))
    z = (columns - columns.mean(axis=1, keepdims=True)) / columns.std(axis=1, keepdims=True)
    powers = [np.ones((1, len(x))), z]
    while len(powers) <= degree:
        powers.append(powers[-1] * z)
    return np.concatenate(powers).T


def _influence(x, y, degree):
    result = sm.OLS(y, design(x, degree)).fit()
    measures = result.get_influence()
    # Its own externally studentized residuals refit once for every row, so the closed form stands in.
    internal = measures.resid_studentized_internal
    external = internal * np.sqrt((result.df_resid - 1) / (result.df_resid - internal**2))
    return result.llf, result.bse, result.HC3_se, measures.hat_matrix_diag, measures.cooks_distance, external


def _minimiser(loss, method, gradient, varying):
    penalty, slope = loss

    def run(x, y, degree):
        columns = design(x, degree)
        n, p = columns.shape
        scale_columns = columns[:, : 1 + x.size // n]

        def objective(v):
            inverse = np.exp(-(scale_columns @ v[p:] if varying else v[p]))
            z = (y - columns @ v[:p]) * inverse
            value = penalty(z) / n + v[p]
            if not gradient:
                return value
            pull = slope(z)
            in_scale = (1 - pull * z) @ scale_columns if varying else [n - pull @ z]
            return value, np.concatenate((-(pull * inverse) @ columns, in_scale)) / n

        start = np.linalg.lstsq(columns, y)[0]
        log_scale = np.zeros(scale_columns.shape[1] if varying else 1)
        log_scale[0] = np.log(np.std(y - columns @ start))
        return optimize.minimize(objective, np.concatenate((start, log_scale)), jac=gradient, method=method)

    return run


def _minimisers(loss, gradient, varying=False):
    return {f"scipy {method}": _minimiser(loss, method, gradient, varying) for method in ("BFGS", "L-BFGS-B")}


def _huber_penalty(z):
    clipped = z.clip(-DELTA, DELTA)
    return clipped @ (z - clipped / 2)


HUBER = _huber_penalty, lambda z: z.clip(-DELTA, DELTA)
STUDENT = lambda z: (DF + 1) / 2 * np.log(DF + z * z).sum(), lambda z: (DF + 1) * z / (DF + z * z)
GAUSSIAN = lambda z: z @ z / 2, lambda z: z


def _statsmodels(model, **options):
    return lambda x, y, degree: model(y, design(x, degree), **options).fit()


def _scikit(model, **options):
    return lambda x, y, degree: model(alpha=0, fit_intercept=False, **options).fit(design(x, degree), y)


def _student(x, y, degree):
    return TLinearModel(y, design(x, degree), fix_df=DF).fit(method="bfgs", disp=False, skip_hessian=True)


def _discrete(model):
    """These classes are quicker than statsmodels' GLM."""

    def run(x, y, degree):
        result = model(y, design(x, degree)).fit(disp=False)
        return result.params, result.llf, result.bse

    return run


STOCK = {
    "least squares with influence": {"statsmodels OLS": _influence},
    "Laplace": {
        "statsmodels QuantReg": _statsmodels(sm.QuantReg),
        SMALL_ONLY: _scikit(QuantileRegressor, solver="highs-ipm"),
    },
    "Huber": {
        "statsmodels RLM": _statsmodels(sm.RLM),
        "scikit-learn HuberRegressor": _scikit(HuberRegressor, epsilon=DELTA),
        **_minimisers(HUBER, False),
    },
    "Student-t": {"statsmodels TLinearModel": _student, **_minimisers(STUDENT, False)},
    "varying σ": _minimisers(GAUSSIAN, False, varying=True),
    "Bernoulli": {"statsmodels Logit": _discrete(sm.Logit)},
    "Poisson": {"statsmodels Poisson": _discrete(sm.Poisson)},
}
TUNED = {
    "Huber": _minimisers(HUBER, True),
    "Student-t": _minimisers(STUDENT, True),
    "varying σ": _minimisers(GAUSSIAN, True, varying=True),
}
