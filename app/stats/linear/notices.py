"""What a fit has to say about itself, in plain words."""

from dataclasses import dataclass

from whysquared.stats.arrays import Rows


@dataclass(frozen=True)
class Notice:
    code: str
    message: str


def rows_left_out(count: int, rows: Rows) -> Notice:
    how_many = "1 row was" if count == 1 else f"{count:,} rows were"
    *others, last = (
        ["x", "y"] + ["the weight"] * (rows.weights is not None) + ["the group"] * bool(rows.groups)
    )
    return Notice("rows_left_out", f"{how_many} left out because {', '.join(others)} or {last} is missing.")


NO_FREEDOM = Notice(
    "no_residual_freedom",
    "There are only as many points as coefficients, so the data say nothing about the noise: "
    "its scale, standard errors and intervals cannot be estimated.",
)
EXACT_FIT = Notice(
    "exact_fit",
    "The fit passes through every point, so the best scale is 0, where the likelihood grows without limit.",
)
PRIOR_OVERRULED = Notice(
    "prior_overruled",
    "At a scale of 0 the data outweigh any prior. Assume a scale to see the prior's effect.",
)
CONSTANT_Y = Notice(
    "constant_y", "Every y is the same, so there is no variation to explain and R² is undefined."
)
UNCENTRED = Notice(
    "uncentred_r_squared",
    "Without an intercept R² is uncentred: it compares the fit with y = 0, not with the mean of y, "
    "so it cannot be compared with the R² of a model that has one.",
)
TIED = Notice(
    "tied_solutions", "Several fits tie for the smallest loss. The one shown lies in the middle of them."
)
TIED_MAXIMA = Notice("tied_solutions", "Two or more different fits are equally likely. One of them is shown.")
COLLAPSED = Notice(
    "scale_at_floor",
    "The fit passes through so many points exactly that the likelihood keeps growing as the scale shrinks "
    "to 0. The scale is held at a tiny floor, so the NLL cannot be compared with another model's.",
)
COLLAPSED_LOCALLY = Notice(
    "scale_at_floor",
    "The fit passes almost exactly through the points in one region of x, and the likelihood is still "
    "growing when the scale there has shrunk to nearly 0. It is held at a tiny floor, so the NLL cannot be "
    "compared with another model's.",
)
UNBOUNDED = Notice(
    "unbounded_likelihood",
    "A curve can pass exactly through every point on one side of the mean of x, so the likelihood grows "
    "without limit as the scale there shrinks to 0. The fit shown is only a local maximum.",
)
BEATEN_BY_COLLAPSE = Notice(
    "unbounded_likelihood",
    "The likelihood is higher still for a curve that passes almost exactly through a few points, with a "
    "scale of nearly 0 there. That says little about the other points, so a lower peak of the likelihood is "
    "shown. More points, or a simpler model, may help.",
)
DEGENERATE_SCALE = Notice(
    "degenerate_scale",
    "The scale is over 1,000 times smaller at a few points than at others, so the curve passes almost "
    "exactly through those few. They may line up only by chance. More points, or a simpler model, may help.",
)
SECOND_MAXIMUM = Notice(
    "second_maximum",
    "The likelihood has a second peak that is nearly as high: a different fit explains these points almost "
    "as well. A small change in the data could make the fit jump to it.",
)
NOT_CONVERGED = Notice(
    "not_converged",
    "The search stopped before it had settled. This is the best fit it found, and may not be the best.",
)
