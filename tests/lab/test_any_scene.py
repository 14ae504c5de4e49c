"""A scene that validates gets a picture and exports, or a refusal that names its cause."""

import math
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.lab.scenes import built_in, model, scene, table
from whysquared.datasets import DATASETS
from whysquared.errors import InputError
from whysquared.lab import VIEW
from whysquared.lab.analysis import Analysis
from whysquared.lab.exports.routes import curl_call
from whysquared.lab.exports.rows import as_csv, as_table
from whysquared.lab.exports.script import python_script
from whysquared.stats import DISCRETE_FAMILIES, FAMILIES, SHAPES
from whysquared.web.replies import to_json

NUMBERS = st.floats(-1e100, 1e100)
POSITIVE = st.sampled_from([None, None, None, 1e-100, 1e-9, 1.0, 1e100])


@st.composite
def tables(draw, largest_y=None):
    n = draw(st.sampled_from([0, 1, 2, 3, 5, 9, 14, 30]))
    wild = [NUMBERS | st.none(), st.integers(0, 2), st.sampled_from([0, 5e-324, 1e-99, 1e100]), st.just(7)]
    kinds = st.sampled_from([*wild, *[st.integers(1, 1000)] * 4, st.integers(10**15, 10**15 + 9)])
    cells = {"g": st.sampled_from(["p", "q", "q", "r", None])} | {name: draw(kinds) for name in "wabc"}
    if largest_y:
        cells["c"] = st.integers(0, largest_y)
    return table(**{name: draw(st.lists(cell, min_size=n, max_size=n)) for name, cell in cells.items()})


@st.composite
def rivals(draw, families):
    spec = model(
        draw(st.sampled_from(families)),
        draw(POSITIVE),
        degree=draw(st.sampled_from([1, 1, 1, 0, 2, 12])),
        intercept=draw(st.sampled_from([True, True, False])),
        log_scale_degree=draw(st.sampled_from([0, 0, 0, 1, 6])),
        prior_sd=draw(POSITIVE),
    )
    spec["noise"] |= {
        "df": draw(st.sampled_from([4, 0.1, 1e12])),
        "delta": draw(st.sampled_from([1.3, 1e-100, 1e100])),
        "tau": draw(st.sampled_from([0.3, 1e-6, 1 - 1e-6])),
    }
    seldom = st.sampled_from([False, False, True])
    without = draw(st.sampled_from([[], [], ["a"], ["a", "b"]]))
    return {"model": spec, "terms": {"log_x": draw(seldom), "log_y": draw(seldom), "without": without}}


@st.composite
def scenes(draw, families):
    simulated = st.fixed_dictionaries(
        {"source": st.just("simulated"), "n": st.integers(1, 60), "shape": st.sampled_from(list(SHAPES))}
    )
    data = draw(st.one_of(tables(), tables(), simulated, st.sampled_from(list(DATASETS)).map(built_in)))
    if "poisson" in families:
        data = draw(tables(draw(st.sampled_from([1, 1, 4, 10**15]))))
    places = st.tuples(NUMBERS, NUMBERS)
    edits = {"removed": draw(st.lists(st.integers(0, 9), max_size=4))}
    if not draw(st.integers(0, 4)):
        edits |= {"added": draw(st.lists(places, max_size=2)), "moved": {1: draw(places)}}
    variables = {
        "x": draw(st.sampled_from([["a"], ["a", "b"], ["c"]])),
        "group": draw(st.sampled_from([None, None, "g", "b"])),
        "weights": draw(st.sampled_from([None, None, "w"])),
        "weights_are": draw(st.sampled_from(["error_bars", "weights"])),
    }
    plots = st.sampled_from(["residuals", "all"])
    return scene(
        data,
        **draw(rivals(families)),
        rivals=draw(st.lists(rivals(families), max_size=2)),
        variables=variables if "columns" in data else {},
        edits=edits,
        knobs={"slot": draw(st.integers(0, 3)), "plot": draw(plots)},
    )


@settings(max_examples=200)
@given(scenes(list(FAMILIES)))
def test_any_scene_is_drawn_on_usable_axes_or_refused(scene):
    check(scene)


@settings(max_examples=200)
@given(scenes([*DISCRETE_FAMILIES, *DISCRETE_FAMILIES, "gaussian"]))
def test_so_is_any_scene_of_counts_or_of_zeros_and_ones(scene):
    check(scene)


def check(scene):
    with suppress(InputError):
        picture = VIEW.picture(scene)
        to_json(picture)
        to_json(VIEW.picture(scene, held={"data": (1, 2, 1, 2)}))
        for axis in (axis for chart in picture.charts for axis in (chart.x, chart.y)):
            assert math.isfinite(axis.span)
            assert axis.span > 0
            assert axis.kind != "log" or axis.low > 0
        assert not any("nan" in text.split() or "nan%" in text for text in picture.values.values())

        analysis = Analysis(scene, VIEW.knobs_of(scene))
        assert len(as_csv(analysis).splitlines()) == len(analysis.rows.all_points) + 1
        assert as_table(scene).model_dump()["columns"]
        if analysis.chosen_fit:
            compile(python_script(analysis.chosen_fit), "script", "exec")
            assert "NaN" not in curl_call(analysis.chosen_fit, "http://127.0.0.1/")
