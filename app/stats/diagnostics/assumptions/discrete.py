"""The six checks, for a Bernoulli or Poisson fit. Its residuals are not meant to look like Gaussian noise."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtr, chdtrc, chdtri, fdtrc

from whysquared.errors import InputError
from whysquared.stats.arrays import Floats, Rows, lazy
from whysquared.stats.diagnostics.assumptions import independence
from whysquared.stats.diagnostics.assumptions.evidence import (
    BOUND,
    Check,
    Evidence,
    Name,
    State,
    Words,
    bonferroni,
    cannot_tell,
    conclude,
)
from whysquared.stats.diagnostics.assumptions.neighbours import neighbour_orders
from whysquared.stats.diagnostics.assumptions.residuals import (
    MIN_FREEDOM,
    SIGNIFICANCE,
    midranks,
    orthonormal,
)
from whysquared.stats.diagnostics.wording import NameRow, compared
from whysquared.stats.discrete.families import Bernoulli
from whysquared.stats.discrete.newton import Objective, minimise
from whysquared.stats.discrete.result import DISPERSION_LIMIT, DiscreteFit, DiscreteModel
from whysquared.stats.formatting import capitalised, format_number, listed

# A wrong curve matters once its added terms lower the deviance by this much for each row.
CURVE_LIMIT = {"bernoulli": 0.02, "poisson": 0.04}
# Zeros matter from this many times the number that the model expects.
ZEROS_LIMIT = 1.25
COOKS_LIMIT = 0.5
# This keeps a wider model finite if its added terms separate the data, and is too small to matter otherwise.
RIDGE = 1e-3
MAX_ROWS_REFITTED = 5000

_NO_SHAPE = "A y of 0 or 1 has only two values, so its probability already fixes "
_NOT_APPLICABLE: dict[str, dict[Name, str]] = {
    "bernoulli": {
        "spread": f"{_NO_SHAPE}its variance. There is no separate assumption about the spread.",
        "tails": f"{_NO_SHAPE}its whole distribution. There are no tails to check.",
        "symmetry": "A Bernoulli model does not assume that the residuals are symmetric.",
    },
    "poisson": {
        "symmetry": "A Poisson model does not assume symmetry. Small counts are expected to be skewed to the "
        "right, because no count can be below 0."
    },
}


@dataclass
class _Wider:
    """The model with more terms. `fall` is how much they lower the deviance, and `mean` is its fit."""

    terms: str
    advice: str
    count: int
    fall: float
    mean: Floats
    dispersion: float

    def p_value(self, freedom: int) -> float:
        if self.dispersion <= 1:
            return float(chdtrc(self.count, self.fall))
        return float(fdtrc(self.count, freedom - self.count, self.fall / self.dispersion / self.count))


@dataclass
class _Checker:
    fit: DiscreteFit
    x_names: Sequence[str]
    name_row: NameRow

    def __post_init__(self) -> None:
        fit, kept = self.fit, self.fit.row_indices
        self.x, self.y, self.noise = np.atleast_2d(fit.x.T), fit.y, fit.noise
        self.eta, self.mean = fit.linear_predictor[kept], fit.fitted[kept]
        self.z = fit.standardised_residuals[kept]
        self.is_binary = isinstance(fit.noise, Bernoulli)
        labels = fit.group_labels
        self.groups = None if fit.groups is None or len(labels) < 2 else np.searchsorted(labels, fit.groups)
        self.quantity = "probabilities" if self.is_binary else "mean counts"

    def _change_to(self, mean: Floats) -> str:
        """The average change in the fitted means. One far below the noise is only rounding."""
        change, noise = np.abs(mean - self.mean).mean(), np.sqrt(self.noise.variance(self.mean)).mean()
        return format_number(float(change) if change > noise / 1e4 else 0, 2)

    def _additions(self) -> Iterator[tuple[str, str, Floats]]:
        """Terms that the curve may lack: their name, what to do about it, and their columns."""
        fit, single = self.fit, len(self.x) == 1
        for name, values in zip(self.x_names, self.x, strict=True):
            t = (values - values.mean()) / (np.ptp(values) or 1)
            waves = np.cos(np.pi * np.outer([1, 2, 3], midranks(values)))
            if single:
                advice = "Try a curve of higher degree, or look for a missing predictor or group."
                yield f"the next power of {name}", advice, t[None] ** (fit.degree + 1)
                yield "a more flexible curve", advice, waves
            else:
                yield f"a bend along {name}", f"The effect of {name} may not be a straight line.", waves[:2]
        if not single:
            advice = "The effect of one predictor may depend on another."
            yield "a bend along the fitted values", advice, (self.eta - self.eta.mean())[None] ** 2
        if self.groups is not None and single and fit.degree:
            slopes = (self.groups == np.arange(1, len(fit.group_labels))[:, None]) * t
            yield "a slope for each group", "Try fitting each group by itself.", slopes
        if not fit.intercept:
            yield "an intercept", "Include an intercept.", np.ones((1, fit.n))

    def _widened(self, columns: Floats) -> tuple[float, Floats]:
        """The deviance and the means of the best fit with these orthonormal columns."""
        objective = Objective(
            self.noise, columns * math.sqrt(self.fit.n), self.y, np.full(len(columns), RIDGE)
        )
        theta = minimise(objective, objective.columns.dot(self.eta) / self.fit.n).theta
        eta = self.eta if theta is None else theta.dot(objective.columns)
        return float(self.noise.deviance(self.y, eta).sum()), self.noise.link.inverse(eta)

    def _wider_models(self) -> tuple[list[_Wider], int]:
        """Those worth fitting, and how many were tried. In a large table, a score test picks one."""
        fit, basis = self.fit, self.fit.design.T / math.sqrt(self.fit.n)
        additions = [(terms, advice, orthonormal(new, basis)) for terms, advice, new in self._additions()]
        additions = [each for each in additions if 0 < len(each[2]) <= fit.degrees_of_freedom - 3]
        roots = np.sqrt(self.noise.variance(self.mean))
        known = orthonormal(basis * roots)
        scored = [
            (*each, float(np.sum(orthonormal(each[2] * roots, known).dot(self.z) ** 2))) for each in additions
        ]
        if scored and fit.n * len(scored) > MAX_ROWS_REFITTED:
            scored = [max(scored, key=lambda each: each[3] - 2 * len(each[2]))]
        models = []
        for terms, advice, new, score in scored:
            deviance, mean = self._widened(np.vstack([basis, new]))
            squares = np.nansum((self.y - mean) ** 2 / self.noise.variance(mean))
            dispersion = 1.0 if self.is_binary else max(1.0, squares / (fit.degrees_of_freedom - len(new)))
            # With a prior, the model's own coefficients are set free too.
            count = len(new) + (fit.parameters - fit.intercept if fit.prior_sd else 0)
            # A few 0s and 1s are often separated by chance, which misleads the deviance but not the score.
            fall = min(
                max(fit.deviance - deviance, 0), math.inf if fit.prior_sd or not self.is_binary else score
            )
            models.append(_Wider(terms, advice, count, fall, mean, dispersion))
        return models, len(additions)

    @lazy
    def curve(self) -> Check:
        fit, (models, tried) = self.fit, self._wider_models()
        if not models:
            cause = f"there are too few different values of {listed(self.x_names)} to show another bend"
            return cannot_tell("curve", cause)
        p_values = [
            each.p_value(fit.degrees_of_freedom + bool(fit.prior_sd) * fit.parameters) for each in models
        ]
        best = models[min(range(len(models)), key=lambda at: (p_values[at], -models[at].fall))]
        excess = [max(each.fall / each.dispersion - each.count, 0) for each in (best, *models)]
        bound = (math.sqrt(max(excess)) + BOUND) ** 2 / fit.n
        p, limit = bonferroni(min(p_values), tried), CURVE_LIMIT[self.noise.family]
        change = self._change_to(best.mean)
        change_by = f"would change the fitted {self.quantity} by {change} on average"
        words = Words(
            f"{'removing the prior and ' if fit.prior_sd else ''}adding {best.terms} {change_by}",
            "a bend that is large enough to matter",
            f"Try a wider prior. {best.advice}" if fit.prior_sd else best.advice,
            "the curve misses a pattern in the data",
            "there is no clear pattern that the curve misses",
            "the curve follows the data",
        )
        return conclude("curve", Evidence(p, excess[0] / fit.n, bound, limit, tried > 1), words)

    @lazy
    def spread(self) -> Check:
        freedom, dispersion = self.fit.degrees_of_freedom, self.fit.dispersion
        # Farrington's term gives every row the variance of a χ², however small its mean count is.
        tested = max(freedom * dispersion - float(np.sum(self.z / np.sqrt(self.mean.clip(1e-300)))), 1e-9)
        tested = (min if dispersion > 1 else max)(tested, freedom * dispersion)
        p = min(1.0, 2 * float((chdtrc if dispersion > 1 else chdtr)(freedom, tested)))
        ratio = max(dispersion, 1e-9)
        bound = max(ratio * freedom / chdtri(freedom, 0.95), chdtri(freedom, 0.05) / freedom / ratio)
        if dispersion > 1:
            remedy = "Look for a missing predictor, or fit a negative binomial model in other software."
            advice = (
                "Such extra spread is called overdispersion. The band is too narrow, and the standard errors "
                f"should be multiplied by about {format_number(math.sqrt(dispersion), 2)}. "
            ) + (
                "A wrong curve can cause it, so correct the curve first."
                if self.curve.state == "broken"
                else remedy
            )
        else:
            advice = "Too little spread is called underdispersion. The band and the intervals are too wide."
        words = Words(
            f"the dispersion is {format_number(dispersion, 3)}: the variance of the counts around the "
            f"curve is {compared(dispersion)} the model expects",
            "a difference that is large enough to matter",
            advice,
            f"the counts vary {'more' if dispersion > 1 else 'less'} than Poisson counts do",
            "the counts do not clearly vary more or less than Poisson counts do",
            "the counts vary about as much as Poisson counts do",
        )
        return conclude("spread", Evidence(p, max(ratio, 1 / ratio), float(bound), DISPERSION_LIMIT), words)

    @lazy
    def _least_likely(self) -> tuple[int, float]:
        """The row that is farthest out in its distribution, and the chance that some row is so far out."""
        at_most, below = self.noise.cdf(self.y, self.mean), self.noise.cdf(self.y - 1, self.mean)
        tails = np.minimum(at_most, 1 - below)
        row = int(np.lexsort([-np.abs(self.z), tails.clip(1e-15)])[0])
        return row, bonferroni(float(tails[row]), 2 * self.fit.n)

    def tails(self) -> Check:
        """Too many or too few zeros, and single counts that the model treats as almost impossible."""
        chances, zeros = np.exp(-self.mean), int(np.count_nonzero(self.y == 0))
        expected, error = float(chances.sum()), math.sqrt(chances.dot(1 - chances))
        # The number of zeros varies less than a Poisson count with its mean, so both tests are cautious.
        below, at_most = self.noise.cdf(np.array([zeros - 1.0, zeros]), np.array(expected))
        by_counts = min(1 - below, at_most)
        by_normal = chdtrc(1, (max(abs(zeros - expected) - 0.5, 0) / max(error, 1e-9)) ** 2) / 2
        zeros_p, (row, row_p) = float(by_normal if error > 3 else by_counts), self._least_likely
        also = " The overdispersion may be enough to explain this." if self.spread.state == "broken" else ""
        also = also if self.fit.dispersion > 1 else ""
        about = f"about {expected:,.0f}" if expected >= 1 else "less than 1"
        seen = f"{zeros:,} of the counts are 0" if zeros > 1 else f"{zeros or 'No'} count is 0"
        seen += f", and the model expects {about}"
        if zeros_p < SIGNIFICANCE / 2 and zeros >= max(ZEROS_LIMIT * expected, 2):
            advice = also or " Some rows may be 0 for a special reason. This is called zero inflation."
            finding = f"{seen}. So many zeros are unlikely to be chance.{advice}"
            return Check("tails", "broken", finding, summary="there are more zeros than the model expects")
        if zeros_p < SIGNIFICANCE / 2 and ZEROS_LIMIT * zeros <= expected:
            advice = "Check whether y can be 0, and whether the rows with a count of 0 were recorded."
            finding = f"{seen}. So few zeros are unlikely to be chance. {advice}"
            return Check("tails", "broken", finding, summary="there are fewer zeros than the model expects")
        named, rows = self._named(row)
        count = format_number(self.y[row], 16)
        mean = format_number(self.mean[row], max(3, len(count)))
        farthest = f"The least likely count is {count}, in {named}, where the fitted mean is {mean}"
        if row_p < SIGNIFICANCE / 2:
            finding = f"{farthest}. A Poisson model almost never gives a count so far from its mean."
            advice = also or " Check this row for a mistake or a special cause."
            return Check("tails", "broken", finding + advice, rows, f"the count in {named} is very unlikely")
        finding = f"{seen}. {farthest}." if zeros or expected >= 1 else f"{farthest}."
        if self.fit.n >= 50 and min(zeros_p, row_p) > 0.05:
            finding += " The model can explain these counts."
            return Check("tails", "fine", finding, rows, "no count is far out of line")
        if zeros_p < SIGNIFICANCE / 2:
            finding += " The number of zeros is unlikely to be chance, but the difference is small."
        else:
            finding += " This is not a clear sign of a problem, but the data cannot rule one out."
        return Check("tails", "unclear", finding, rows, "no count is clearly out of line")

    def _is_sorted_by_y(self) -> bool:
        """With so many equal y, sorted rows show as a few steps that all go the same way."""
        steps, same_x = np.sign(np.diff(self.y)), (np.diff(self.x) == 0).all(axis=0)
        blocks = [same_x] if self.groups is None else [same_x, np.diff(self.groups) == 0]
        # Counts that follow a steep curve keep rising only because x does.
        follows_x = any(abs(np.sign(each).sum()) == len(each) for each in np.diff(self.x))
        is_monotonic = abs(steps.sum()) == np.count_nonzero(steps) and not follows_x
        return is_monotonic or any(
            abs(steps[each].sum()) == np.count_nonzero(steps[each]) > 1 for each in blocks
        )

    def independence(self) -> Check:
        if self.fit.prior_sd:
            return self._independence_without_prior()
        orders = neighbour_orders(self.x, self.y, self.mean, self.groups, self.x_names[0])
        if self._is_sorted_by_y():
            orders = [(where, order) for where, order in orders if (np.diff(order) != 1).any()]
        basis = orthonormal(self.fit.design.T * np.sqrt(self.noise.variance(self.mean)))
        limit = 4.5 * math.sqrt(max(self.fit.dispersion, 1))
        check = independence.check_neighbours(basis, self.z.clip(-limit, limit), orders)
        if check.state == self.curve.state == "broken":
            return check.with_judgement(
                "This is unlikely to be chance, but a wrong curve can also cause it. Correct the curve first."
            )
        return check

    def _independence_without_prior(self) -> Check:
        """A prior pulls the curve away from neighbouring rows alike, which would look like dependence."""
        fit = self.fit
        try:
            free = DiscreteFit(
                Rows.read(fit.x, fit.y, None, fit.groups), DiscreteModel(fit.noise, fit.degree, fit.intercept)
            )
        except InputError:
            return cannot_tell("independence", "the model has no best fit without its prior")
        check = _Checker(free, self.x_names, self.name_row).independence()
        return replace(check, finding=check.finding.replace("The corr", "Without the prior, the corr", 1))

    def _named(self, row: int) -> tuple[str, list[int]]:
        number = int(self.fit.row_indices[row])
        return self.name_row(number), [number]

    def _is_outlier(self, fall: float) -> bool:
        """The likelihood-ratio test, from the `fall` in deviance when the row is left out."""
        return bonferroni(float(chdtrc(1, max(fall, 0))), self.fit.n) < SIGNIFICANCE

    def influence(self) -> Check:
        # Cook's distance is NaN at leverage 1. A row that is alone in its group sets only its own shift.
        fit, distances = self.fit, np.nan_to_num(self.fit.cooks_distance[self.fit.row_indices], nan=np.inf)
        is_alone = False if self.groups is None else np.bincount(self.groups)[self.groups] == 1
        row = int(np.where(is_alone, -1, distances).argmax())
        named, rows = self._named(row)
        try:
            refit = fit.refit(np.arange(fit.n) != row)
            moved = refit.predict(fit.x, fit.groups)
        except InputError:
            finding = (
                f"Without {named} there would be no best fit, so the fit depends heavily on this one row. "
                "Collect more rows, or try a simpler model or a prior."
            )
            # Small clean samples are often one row from separation. The fall is at least the row's deviance.
            fall = float(self.noise.deviance(self.y[row], self.eta[row])) / fit.overdispersion
            state: State = "broken" if self._is_outlier(fall) or np.isinf(distances[row]) else "unclear"
            return Check("influence", state, finding, rows, f"there would be no best fit without {named}")
        change = self._change_to(moved)
        words = f"the fitted {self.quantity} would change by {change} on average"
        if fit.degree == 1 and len(self.x) == 1:
            new, old = (format_number(each.coefficients[int(fit.intercept)], 3) for each in (refit, fit))
            words = f"the slope would be {new} instead of {old}, and {words}" if new != old else words
        # This is Cook's distance from the refit itself, in a form that also sees a tiny mean become large.
        shifts = refit.predict_linear(fit.x, fit.groups) - self.eta
        distance = (moved - self.mean).dot(shifts) / fit.parameters / fit.overdispersion
        if distance < COOKS_LIMIT:
            finding = f"No row was found that decides the fit. Without {named}, for example, {words}."
            return Check("influence", "fine", finding, rows, "no row moves the fit much")
        if self._is_outlier((fit.deviance - refit.deviance) / refit.overdispersion):
            finding = (
                f"{capitalised(named)} is far from the pattern of the other rows. Without it, {words}. "
                "Check this row for a mistake or a special cause."
            )
            return Check("influence", "broken", finding, rows, f"the fit is pulled strongly by {named}")
        finding = f"The fit depends on {named}, but it is not clearly an outlier. Without it, {words}."
        return Check("influence", "unclear", finding, rows, f"the fit depends noticeably on {named}")


def check_discrete(fit: DiscreteFit, x_names: Sequence[str], name_row: NameRow) -> dict[Name, Check]:
    """The checks that could be made, and those that do not apply to this model."""
    checks = [
        Check(name, "fine", reason, applies=False)
        for name, reason in _NOT_APPLICABLE[fit.noise.family].items()
    ]
    if fit.degrees_of_freedom >= MIN_FREEDOM:
        checker = _Checker(fit, x_names, name_row)
        checks += [checker.curve, checker.independence(), checker.influence()]
        checks += [] if checker.is_binary else [checker.spread, checker.tails()]
    return {check.name: check for check in checks}
