"""Lab scenes, written briefly."""

from whysquared.lab import VIEW
from whysquared.lab.analysis import Analysis
from whysquared.scene import Scene


def built_in(name):
    return {"source": "built_in", "name": name}


def table(**columns):
    return {"source": "table", "columns": [{"name": n, "values": list(v)} for n, v in columns.items()]}


def model(family="gaussian", scale=None, **rest):
    return {"noise": {"family": family, "scale": scale}, **rest}


def scene(data="engel", **rest):
    return Scene.model_validate(
        {"page": "lab", "data": built_in(data) if isinstance(data, str) else data, **rest}
    )


def analysed(scene):
    """With held-out scores."""
    found = Analysis(scene, VIEW.knobs_of(scene))
    for fitted in found.fits.values():
        fitted.cross_validate(0.95)
    return found


def picture(data="engel", **rest):
    return VIEW.picture(scene(data, **rest))


def figure(text):
    return float(text.replace("−", "-"))
