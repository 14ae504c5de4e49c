"""Says why some data have no best fit: the loss keeps falling as a coefficient grows without limit."""

import math

from whysquared.errors import InputError, RowError
from whysquared.stats.arrays import Floats, Rows
from whysquared.stats.discrete.families import Discrete

_REMEDY = "A prior on the coefficients gives a fit. More data or a simpler model may also help"


def _limit(family: Discrete, y: float) -> str:
    what = "probability" if math.isfinite(family.largest) else "mean count"
    return f"the loss keeps falling as the fitted {what} gets closer to {y:.0f}"


def _is_at_an_end(family: Discrete, y: Floats) -> bool:
    return y[0] in (0, family.largest) and bool((y == y[0]).all())


def refuse_constant(family: Discrete, y: Floats) -> None:
    """For a model with an intercept. A prior does not help, because it leaves the intercept free."""
    if _is_at_an_end(family, y):
        raise InputError("y", f"every y is {y[0]:.0f}, so there is no best fit: {_limit(family, y[0])}")


def explain(family: Discrete, rows: Rows, gains: Floats) -> InputError:
    """`gains` are positive in the rows whose loss can be taken to 0 at no cost to the others."""
    perfect = gains > 1e-6 * gains.max()
    if rows.groups and len(rows.groups.labels) > 1:
        for code in range(len(rows.groups.labels)):
            members = rows.groups.codes == code
            if perfect[members].all() and _is_at_an_end(family, y := rows.y[members]):
                cause = f"every y is {y[0]:.0f} in the group that {{row}} belongs to, so there is no best fit"
                message = f"{cause}: {_limit(family, y[0])} in that group. {_REMEDY}"
                return RowError("groups", message, int(rows.places[members.argmax()]))
    if not math.isfinite(family.largest):
        return RowError(
            "y",
            "the zero counts are separated from the other counts, so there is no best fit: "
            f"{_limit(family, 0)} at {{row}}, and no other row is fitted worse. {_REMEDY}",
            int(rows.places[gains.argmax()]),
        )
    steeper = f"so there is no best fit: the loss keeps falling as the curve gets steeper. {_REMEDY}"
    if gains.min() > 1e-9 * gains.max():
        return InputError("y", f"the 0s and the 1s are completely separated, with no overlap, {steeper}")
    return RowError(
        "y",
        f"the 0s and the 1s are separated, except for rows on the boundary such as {{row}}, {steeper}",
        int(rows.places[gains.argmin()]),
    )


def unsettled(has_prior: bool) -> InputError:
    if has_prior:
        return InputError("prior_sd", "the data are separated, and this prior is too wide to limit the fit")
    return InputError("y", f"the data are so nearly separated that no best fit could be found. {_REMEDY}")
