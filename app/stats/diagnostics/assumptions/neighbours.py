"""The orders in which rows have neighbours. None may depend on y, or it would make neighbours alike."""

import numpy as np

from whysquared.stats.arrays import Floats, Indices

# Rows count as sorted if y moves the same way in this share of their steps. By chance it is a half.
SORTED_SHARE = 0.8


def _is_sorted_by_y(x: Floats, y: Floats, fitted: Floats, groups: Indices | None) -> bool:
    """Wholly, or within groups, or within equal x. A predictor that orders every row rules that out."""
    steps, x_steps = np.sign(np.diff(y)), np.diff(x)
    if any((each > 0).all() or (each < 0).all() for each in x_steps):
        return False
    same_group = True if groups is None else np.diff(groups) == 0
    for block in (True, same_group, *(x_steps == 0), (x_steps == 0).all(axis=0)):
        within = steps * block
        moves, net = np.count_nonzero(within), abs(within.sum())
        # A few steps can agree by chance, but then they are too few to matter unless they are all there are.
        is_common = moves > max(2, len(y) / 16) or moves == np.count_nonzero(steps)
        # In repeated series, such as growth curves, y keeps rising only because x does.
        follows_x = net <= np.abs((np.sign(x_steps) * block).sum(axis=1)).max()
        if is_common and net >= (2 * SORTED_SHARE - 1) * moves and not follows_x:
            return True
    # Sorting by a rounded y leaves y smoother than the fitted values, which added noise could not do.
    is_smoother = np.diff(y).var() < np.diff(fitted).var() / 2
    return bool(is_smoother and abs(np.corrcoef(y.argsort(), np.arange(len(y)))[0, 1]) > 0.98)


def neighbour_orders(
    x: Floats, y: Floats, fitted: Floats, groups: Indices | None, x_name: str
) -> list[tuple[str, Indices]]:
    """Row order, and with one predictor the order along x within each group. Each comes with its name."""
    n, along_x = len(y), f"along {x_name}"
    orders = [] if _is_sorted_by_y(x, y, fitted, groups) else [("in the order of the rows", np.arange(n))]
    if len(x) > 1:
        return orders
    if orders and any((way * np.diff(x[0]) >= 0).all() for way in (1, -1)) and groups is None:
        return [(along_x, np.arange(n))]
    if 4 * len(np.unique(x[0])) < n:  # Most neighbours along x would be arbitrary.
        return orders
    # Equal x are shuffled, as their own order may be that of y.
    order = np.random.default_rng(0).permutation(n)
    order = order[x[0][order].argsort(kind="stable")]
    if groups is not None:
        order = order[groups[order].argsort(kind="stable")]
    return [*orders, (along_x, order)]
