"""What a fit has to say about itself, in plain words."""

from dataclasses import dataclass

from whysquared.stats.arrays import Rows
from whysquared.stats.formatting import listed


@dataclass(frozen=True)
class Notice:
    code: str
    message: str


def rows_left_out(count: int, rows: Rows) -> Notice:
    how_many = "1 row was" if count == 1 else f"{count:,} rows were"
    needed = ["x", "y"]
    if rows.weights is not None:
        needed.append("the weight")
    if rows.groups:
        needed.append("the group")
    return Notice("rows_left_out", f"{how_many} left out because {listed(needed, 'or')} is missing.")


def about_rows(rows: Rows) -> list[Notice]:
    """What reading the user's rows did to them."""
    left_out = [] if rows.kept is None else [rows_left_out(len(rows.kept) - len(rows.y), rows)]
    return left_out + [INDEXES_DIFFER] * rows.indexes_differ


INDEXES_DIFFER = Notice(
    "indexes_differ",
    "The columns have different pandas indexes. Their rows were paired by position, first with first, and "
    "not by index. To pair them by index, put them in one DataFrame before you fit.",
)
NO_FREEDOM = Notice(
    "no_residual_freedom",
    "There are only as many points as coefficients, so the data say nothing about the noise. "
    "The scale, standard errors and intervals cannot be estimated from them.",
)
EXACT_FIT = Notice(
    "exact_fit",
    "The fit passes through every point, so every residual is 0. The likelihood has no maximum over the "
    "scale: it keeps growing as the scale shrinks to 0.",
)
PRIOR_OVERRULED = Notice(
    "prior_overruled",
    "The estimated scale is 0, so the prior has no effect on the fit. Assume a scale to see its effect.",
)
CONSTANT_Y = Notice(
    "constant_y", "Every y is the same, so there is no variation to explain and R² is undefined."
)
UNCENTRED = Notice(
    "uncentred_r_squared",
    "Without an intercept, R² is uncentred: it compares the fit with y = 0, not with the mean of y. "
    "It cannot be compared with the R² of a model that has an intercept.",
)
TIED = Notice(
    "tied_solutions", "Several fits have the same smallest loss. The one shown lies in the middle of them."
)
TIED_MAXIMA = Notice(
    "tied_solutions", "Two or more different fits have the same likelihood. One of them is shown."
)
_NO_MAXIMUM = (
    "The scale shown is the smallest that the search allows. There are no standard errors or intervals, "
    "and the NLL cannot be compared with another model's."
)
COLLAPSED = Notice(
    "scale_at_floor",
    "The fit passes exactly through so many points that the likelihood keeps growing as the scale shrinks "
    f"to 0. {_NO_MAXIMUM}",
)
COLLAPSED_LOCALLY = Notice(
    "scale_at_floor",
    "The fit passes almost exactly through the points in one region of x, and the likelihood is still "
    f"growing when the scale there is nearly 0. {_NO_MAXIMUM}",
)
UNBOUNDED = Notice(
    "unbounded_likelihood",
    "A curve can pass exactly through every point on one side of the mean of x, so the likelihood grows "
    "without limit as the scale there shrinks to 0. The fit shown is only a local maximum: it is more likely "
    "than any similar fit.",
)
BEATEN_BY_COLLAPSE = Notice(
    "unbounded_likelihood",
    "The fit shown is only a local maximum of the likelihood. The likelihood is higher for a curve that "
    "passes almost exactly through a few points, with a scale of nearly 0 there, but that curve ignores the "
    "other points. More points, or a simpler model, may help.",
)
DEGENERATE_SCALE = Notice(
    "degenerate_scale",
    "The fitted scale is over 1,000 times smaller at a few points than at others, so the curve passes almost "
    "exactly through those few. They may lie on one curve only by chance. More points, or a simpler model, "
    "may help.",
)
SECOND_MAXIMUM = Notice(
    "second_maximum",
    "The likelihood has a second maximum that is nearly as high: a different fit explains these points "
    "almost as well. A small change in the data could make that fit the best one.",
)
NOT_CONVERGED = Notice(
    "not_converged",
    "The search for the best fit did not finish. The fit shown is the best that it found, and a better "
    "one may exist.",
)
