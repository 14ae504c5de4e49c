"""Why squared error is the negative log-likelihood of Gaussian noise.

The statistics are in `whysquared.stats`. For a fit made there, `plot` draws it, and `link` and `save_scene`
open it in the lab.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from whysquared.notebook.link import link, save_scene
    from whysquared.notebook.plot import plot

__all__ = ["link", "plot", "save_scene"]

# Each is imported at its first use, so that the statistics load without Plotly or the web stack.
_MODULES = {"link": "notebook.link", "plot": "notebook.plot", "save_scene": "notebook.link"}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
