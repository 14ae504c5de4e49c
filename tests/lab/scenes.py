"""Lab scenes, written briefly."""

from whysquared.lab import VIEW
from whysquared.lab.analysis import Analysis
from whysquared.scene import Scene


def built_in(name):
    return {"source": "built_in", "name": name}


def column(name, values):
    is_text = any(isinstance(value, str) for value in values)
    return {"name": name, "values": values} | ({"kind": "text"} if is_text else {})


def table(**columns):
    return {"source": "table", "columns": [column(name, list(values)) for name, values in columns.items()]}


def model(family="gaussian", scale=None, **rest):
    return {"noise": {"family": family, "scale": scale}, **rest}


def scene(data="engel", **rest):
    return Scene.model_validate(
        {"page": "lab", "data": built_in(data) if isinstance(data, str) else data, **rest}
    )


def analysed(scene):
    return Analysis(scene, VIEW.knobs_of(scene))


def picture(data="engel", **rest):
    return VIEW.picture(scene(data, **rest))


def cells(shown, name="comparison"):
    return [list(row.cells) for row in shown.tables[name].rows]


def marks(chart, kind):
    return [mark for mark in chart.marks if mark["kind"] == kind]


def figure(text):
    return float(text.replace("−", "-"))
