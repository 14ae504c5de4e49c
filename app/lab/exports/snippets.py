"""The fixed pieces of an exported script."""

from whysquared.stats import FOLDS

POLYNOMIAL = '''def powers(count):
    """Powers of standardised x keep their digits. The matrix turns their coefficients into those of x."""
    t = np.polynomial.Polynomial([-x.mean(), 1]) / (x.std() or 1)
    to_x = np.column_stack([np.pad((t**j).coef, (0, count - 1 - j)) for j in range(count)])
    return np.vander((x - x.mean()) / (x.std() or 1), count, increasing=True), to_x
'''

LEAST_SQUARES = '''def fit(fold):
    """The coefficients without one fold's rows, and every row's scale."""
    rows = folds != fold
    wls = sm.WLS(y[rows], X[rows], w[rows]).fit(method="qr")
    return wls.params, {scale} / np.sqrt(w)
'''

LIKELIHOOD = '''def fit(fold):
    """The {best} coefficients without one fold, each row's scale, and its log's coefficients."""
    rows = folds != fold
    Xw, yw = X[rows] * np.sqrt(w[rows, None]), y[rows] * np.sqrt(w[rows])
    unit = {unit}
    origin = np.log(unit) * np.eye(1, S.shape[1])[0]
    # BFGS needs a round bowl, so it works on orthogonal columns and in units of the noise.
    A = np.linalg.inv(np.linalg.qr({columns}, mode="r"))
    B = np.linalg.inv(np.linalg.qr(S[rows], mode="r"))
    D, E, p = Xw @ A, S[rows] @ B, len(A)
    start = A @ (D.T @ yw) / unit**2
    r = yw - Xw @ start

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
{tie_break}    return start + A @ v[:p], unit * np.exp(S @ B @ v[p:]) / np.sqrt(w), origin + B @ v[p:]
'''

PRIOR_COST = """        pull = prior @ (start + A @ v[:p])
        value += pull @ pull / 2
        gradient[:p] += pull @ prior @ A
"""

TIE_BREAK = """    # This likelihood can have ties or several peaks, so climb the one that the lab chose too.
    mean, spread = {choices}[fold]
    lab = np.r_[np.linalg.solve(raw @ A, mean - raw @ start), np.linalg.solve({to_spread}, spread - origin)]
    fresh, v = v, search(lab, [1e-10])
    v = lab if objective(lab, 0)[0] < objective(v, 0)[0] + 1e-7 else v
    if (gain := objective(v, 0)[0] - objective(fresh, 0)[0]) > 1e-3:
        print(f"# Fold {{fold}} has another peak, higher by {{gain:.3f}} nats.")
"""

DRAW_FOLDS = f"folds = np.random.default_rng(0).permutation(n) % {FOLDS}"

HELD_OUT = f"""held_out = np.concatenate([nll({{}})[folds == k] for k in range({FOLDS})])
print("held-out NLL", n * held_out.mean())"""

SHIFTS = """labels = np.array({labels})
X = np.column_stack([X, group[:, None] == labels[1:]])  # a shift for each group after the first
raw = linalg.block_diag(raw, np.eye(len(labels) - 1))"""

SMALL_GROUPS = f"""for label in labels:  # A group that lies wholly in one fold cannot be held out.
    folds[group == label] = folds[group == label] if np.ptp(folds[group == label]) else {FOLDS}"""

ERRORS = """wls = sm.WLS(y, X, w)
errors = np.sqrt(np.diag(raw @ wls.fit({known}).cov_params() @ raw.T))
reach = {quantile} * errors
print("standard errors", errors.tolist())
print("95% from", (raw @ found[0] - reach).tolist())
print("95% to", (raw @ found[0] + reach).tolist())"""

ROBUST_ERRORS = """robust = raw @ wls.fit(cov_type="HC3").cov_params() @ raw.T
print("robust errors", np.sqrt(np.diag(robust)).tolist())"""
