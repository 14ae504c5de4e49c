"""The parts of the exported scripts that fit a Bernoulli or Poisson model."""

from typing import NamedTuple

from whysquared.scene import ModelSpec


class Family(NamedTuple):
    """Each field is code, in terms of `y` and the linear predictor `pred`."""

    meaning: str
    """What `pred` is, in words."""
    mean: str
    variance: str
    nll: str
    statsmodels: str
    pytorch: str
    guess: str
    """A rough pred for each row, and the square root of its weight."""


FAMILIES = {
    "bernoulli": Family(
        meaning="the log-odds that y is 1",
        mean="special.expit(pred)",
        variance="mean * (1 - mean)",
        nll="np.logaddexp(0, pred) - y * pred",
        statsmodels="Binomial",
        pytorch='return F.binary_cross_entropy_with_logits(pred, y, reduction="none")',
        guess="4 * y - 2, np.full(n, 0.5)",
    ),
    "poisson": Family(
        meaning="the log of the mean count",
        mean="np.exp(pred)",
        variance="mean",
        nll="np.exp(pred) - y * pred + special.gammaln(y + 1)",
        statsmodels="Poisson",
        pytorch="""# This loss leaves out log(y!), and full=True only approximates it.
    return F.poisson_nll_loss(pred, y, reduction="none") + torch.lgamma(y + 1)""",
        guess="np.log(y + 0.5), np.sqrt(y + 0.5)",
    ),
}

_COORDINATES = """
# The search is quickest on orthogonal columns, from a rough first fit. A makes that change.
guess, root = {guess}
Xw = X * root[:, None]
A = np.linalg.inv(np.linalg.qr({columns}, mode="r"))
start = A @ ((Xw @ A).T @ (guess * root))
"""

_FUNCTIONS = '''

def nll(coefficients):
    """Each row's negative log-likelihood."""
    pred = X @ coefficients  # {family.meaning}
    return {family.nll}


def derivatives(coefficients, rows):
    """The gradient and the Hessian of the loss."""
    pred = X[rows] @ coefficients
    mean = {family.mean}
    gradient, hessian = X[rows].T @ (mean - y[rows]), X[rows].T * ({family.variance}) @ X[rows]
    return {derivatives}

'''

_GLM = '''def fit(fold):
    """The most likely coefficients without one fold."""
    rows = folds != fold
    return sm.GLM(y[rows], X[rows], sm.families.{family.statsmodels}()).fit(tol=1e-10).params
'''

_WITH_PRIOR = '''def fit(fold):
    """The most probable coefficients without one fold."""
    rows = folds != fold
    v = optimize.minimize(
        lambda v: nll(start + A @ v)[rows].sum() + np.sum((prior @ (start + A @ v)) ** 2) / 2,
        np.zeros(len(A)),
        jac=lambda v: A.T @ derivatives(start + A @ v, rows)[0],
        hess=lambda v: A.T @ derivatives(start + A @ v, rows)[1] @ A,
        method="trust-exact",
        tol=1e-9,
    ).x
    return start + A @ v
'''

REPORT = """found = fit(-1)  # every row
errors = np.sqrt(np.diag(raw @ np.linalg.inv(derivatives(found, folds != -1)[1]) @ raw.T))
reach = special.ndtri(0.975) * errors
print("coefficients", (raw @ found).tolist())
print("standard errors", errors.tolist())
print("95% from", (raw @ found - reach).tolist())
print("95% to", (raw @ found + reach).tolist())"""


def coordinates(model: ModelSpec) -> str:
    """Assigns A and start, for a search over v in which the coefficients are start + A v."""
    columns = "np.vstack([Xw, prior])" if model.prior_sd else "Xw"
    return _COORDINATES.format(guess=FAMILIES[model.noise.family].guess, columns=columns)


def functions(model: ModelSpec) -> str:
    """Defines `nll`, `derivatives` and `fit` for the numpy script."""
    family = FAMILIES[model.noise.family]
    if not model.prior_sd:
        return (_FUNCTIONS + "\n" + _GLM).format(family=family, derivatives="gradient, hessian")
    derivatives = "gradient + prior.T @ prior @ coefficients, hessian + prior.T @ prior"
    return coordinates(model) + _FUNCTIONS.format(family=family, derivatives=derivatives) + "\n" + _WITH_PRIOR
