"""The noise families, one to a file. Menus, schemas, scenes and exported code all read `FAMILIES`."""

from pkgutil import resolve_name

from whysquared.stats.families.gaussian import Gaussian
from whysquared.stats.families.noise import Noise, Scale

__all__ = ["FAMILIES", "GAUSSIAN", "Noise", "Scale"]

# Each entry is "file:Class", and menus keep this order.
_REGISTERED = [
    "gaussian:Gaussian",
    "laplace:Laplace",
    "huber:Huber",
    "student_t:StudentT",
    "quantile:Quantile",
]
FAMILIES: dict[str, type[Noise]] = {
    noise.family: noise for noise in (resolve_name(f"{__name__}.{entry}") for entry in _REGISTERED)
}
GAUSSIAN = Gaussian()
