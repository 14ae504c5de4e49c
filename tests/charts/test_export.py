"""Every picture becomes a figure that Plotly accepts, and that holds the picture's numbers."""

import html
import json
import re
from contextlib import suppress

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.charts.scenes import LONG, MARKUP, OTHERS, STEPS, changed
from tests.lab.test_any_scene import scenes
from whysquared.charts import Axis, Handle, Picture
from whysquared.charts.export import figure_of
from whysquared.charts.export.inks import inks_of
from whysquared.charts.export.text import escaped, width_of, wrapped
from whysquared.charts.export.ticks import tick_choices
from whysquared.charts.export.traces import USUAL
from whysquared.errors import InputError
from whysquared.stats import DISCRETE_FAMILIES, FAMILIES
from whysquared.web.figures import VIEWS
from whysquared.web.pages.assets import assets
from whysquared.web.replies import to_json

SCENES = STEPS | OTHERS


def picture_of(scene):
    return VIEWS[scene.page].picture(scene, for_export=True)


def pairs(x, y):
    x, y = (each.ravel() for each in np.broadcast_arrays(np.asarray(x, float), np.asarray(y, float)))
    known = np.isfinite(x + y)
    return set(zip(x[known].tolist(), y[known].tolist(), strict=True))


def places_in(mark):
    """The corners that a mark names."""
    first = pairs(mark["x"], mark["y"])
    return first | pairs(mark.get("x2", mark["x"]), mark["y2"]) if "y2" in mark else first


def places_of(trace):
    if trace["type"] != "bar":
        return pairs(trace["x"], trace["y"])
    x, y, x2, y2 = trace["customdata"].T
    drawn = trace["x"] - trace["width"] / 2, trace["base"], trace["base"] + trace["y"]
    np.testing.assert_allclose(drawn, (np.minimum(x, x2), y, y2), rtol=1e-9, atol=1e-9)
    return pairs(x, y) | pairs(x2, y2) | pairs(x, y2)


def words(text):
    return html.unescape(text.replace("<br>", " "))


def legend_of(figure):
    return [words(trace["name"]) for trace in figure.data if trace["showlegend"]]


def caption_of(figure):
    return words(figure.layout["annotations"][-1]["text"])


@pytest.mark.parametrize("name", SCENES)
def test_the_figure_holds_the_picture(name):
    picture = picture_of(SCENES[name])
    figure = figure_of(picture)
    accepted = go.Figure(json.loads(to_json(figure)))
    assert len(accepted.data) == len(figure.data)
    for index, chart in enumerate(picture.charts):
        suffix = str(index + 1) if index else ""
        for letter, axis in (("x", chart.x), ("y", chart.y)):
            ends = np.array(accepted.layout[f"{letter}axis{suffix}"].range)
            assert (10**ends if axis.kind == "log" else ends) == pytest.approx(
                [axis.low, axis.high], rel=1e-9
            )
        traces = [trace for trace in figure.data if trace["xaxis"] == f"x{suffix}"]
        assert all(trace["name"] and ("hovertemplate" in trace or "hoverinfo" in trace) for trace in traces)
        if chart.surface:
            assert np.array_equal(traces.pop(0)["z"], chart.surface["z"])
        drawn = set().union(*map(places_of, traces))
        notes = [words(note["text"]) for note in figure.layout["annotations"] if note["xref"] == f"x{suffix}"]
        for mark in (mark for mark in chart.marks if mark.get("opacity") != 0):
            if mark["kind"] == "text":
                assert mark["text"] in notes or chart.zoomed
            else:
                assert places_in(mark) <= drawn
                assert mark.get("label", "")[:30] in " | ".join(legend_of(figure))
        assert {(each.x, each.y) for each in chart.handles if not each.grip} <= drawn


@settings(max_examples=40, derandomize=True)
@given(scenes([*FAMILIES, *DISCRETE_FAMILIES]), st.sampled_from(["wide", "square"]))
def test_any_scene_of_the_lab_gives_a_figure_or_a_refusal(scene, shape):
    with suppress(InputError):
        figure = figure_of(VIEWS["lab"].picture(scene, for_export=True), shape=shape)
        assert b"null" not in to_json(figure.layout)
        assert "nan" not in caption_of(figure).split()
        go.Figure(figure.data, figure.layout)


def blank(x=None, y=None):
    picture = Picture(_for_export=True)
    return picture, picture.chart("only", "Title", x or Axis("x", 0, 10), y or Axis("y", 0, 10))


def plot_size(figure):
    layout, margin = figure.layout, figure.layout["margin"]
    return layout["width"] - margin["l"] - margin["r"], layout["height"] - margin["t"] - margin["b"]


@pytest.mark.parametrize("shape", ["wide", "square"])
def test_squares_are_square_on_paper(shape):
    picture, chart = blank(y=Axis("y", 0, 500))
    chart.squares([0.1, 5, 5], [300, 300, 100], [200, 200, 250])
    figure = figure_of(picture, shape=shape)
    (bars,), (width, height) = figure.data, plot_size(figure)
    assert bars["width"] / 10 * width == pytest.approx(np.abs(bars["y"]) / 500 * height)
    assert (bars["x"] > [0.1, 5, 5]).tolist() == [True, False, True]


def test_a_point_beyond_the_axes_is_an_arrowhead_that_keeps_its_value():
    picture, chart = blank()
    chart.points([5, 5, -3, np.nan], [5, 70, 5, 99])
    points, arrows = figure_of(picture).data
    assert points["y"][1] == 70
    assert pairs(arrows["x"], arrows["y"]) == {(5, 10), (0, 5)}
    assert arrows["marker"]["angle"].tolist() == [0, -90]
    assert arrows["customdata"].tolist() == [[5, 70], [-3, 5]]
    assert arrows["showlegend"]
    chart.zoomed = True
    assert len(figure_of(picture).data) == 1


def test_only_a_handle_that_means_something_is_drawn():
    picture, chart = blank()
    chart.handles += [Handle("Held here", 1, 1, "a", grip=True), Handle("The assumed σ", 2.5, 3, "b")]
    assert legend_of(figure_of(picture)) == ["The assumed σ: 2.5"]


def test_a_label_steps_off_a_curve_or_else_hides_what_is_behind_it():
    picture, chart = blank(x=Axis("x", 1, 100, "log"))
    chart.hline(5)
    chart.text(10, 5, "Here", anchor="middle")
    (note,) = figure_of(picture).layout["annotations"]
    assert (note["x"], note["y"]) == (1, 5)
    assert note["font"]["size"] / 2 < abs(note["yshift"]) < note["font"]["size"]
    assert note["bgcolor"].endswith("0.000)")
    for height in np.linspace(0, 10, 80):
        chart.hline(height)
    assert figure_of(picture).layout["annotations"][0]["bgcolor"] == "rgba(255,255,255,1.000)"


def test_the_three_densities_are_named_and_explained():
    figure = figure_of(picture_of(STEPS["what-sigma-controls/remember"]))
    curves = [trace for trace in figure.data if trace["line"]["width"]]
    assert [curve["name"] for curve in curves] == ["σ = 0.5", "σ = 1", "σ = 1.8"] * 2
    assert max(curves[0]["y"]) == pytest.approx(2 / np.sqrt(2 * np.pi))
    assert "−log p(r) = r²/(2σ²) + ½ log(2πσ²)" in caption_of(figure)


@pytest.mark.parametrize("plot", ["residuals", "all"])
def test_the_lab_names_its_models_in_words_and_gives_no_verdict(plot):
    scene = changed(OTHERS["lab/four-models"], {"knobs.plot": plot})
    figure = figure_of(picture_of(changed(scene, {"exercise.hidden": ["verdict"]})))
    text = " ".join([*legend_of(figure), *(words(note["text"]) for note in figure.layout["annotations"])])
    assert not re.search(r"\b[A-D]\b", text)
    for name in ("Student-t model (ν = 4, quadratic): y =", "Gaussian model (log–log): log y ="):
        assert name in caption_of(figure)
    shown = VIEWS["lab"].picture(scene).values
    findings = [value for name, value in shown.items() if name in ("headline", "reason") or "finding" in name]
    assert not any(sentence in text for finding in findings for sentence in finding.split(". "))
    assert not re.search("NLL|AIC|favour|best|broken", text)


def test_two_models_alike_get_different_names_and_every_curve_its_own_dash():
    figure = figure_of(picture_of(changed(OTHERS["lab"], {"rivals": [{}, {}, {}]})), "data")
    curves = {
        trace["name"]: trace["line"].get("dash")
        for trace in figure.data
        if "Gaussian model" in trace["name"] and trace["showlegend"] and "fill" not in trace
    }
    assert [name.split()[0] for name in curves] == ["First", "Second", "Third", "Fourth"]
    assert len(set(curves.values())) == 4


def test_one_legend_entry_holds_a_models_curves_for_all_the_groups():
    scene = changed(OTHERS["lab/groups"], {"rivals": [{"model": {"noise": {"family": "laplace"}}}]})
    traces = figure_of(picture_of(scene), "data").data
    for name in ("Gaussian model (groups)", "Laplace model (groups)", "95% prediction band"):
        (listed,) = [each for each in traces if each["showlegend"] and words(each["name"]).startswith(name)]
        hidden = [each for each in traces if each.get("legendgroup") == listed["legendgroup"]]
        assert len({each["x"][0] for each in hidden}) == 3
        groups = {"Chinstrap", "Gentoo"} if name.startswith("Gaussian") else set()
        assert {each["name"] for each in hidden} == {listed["name"], *groups}


def test_a_number_stays_after_a_name_that_is_written_from_right_to_left():
    assert escaped("0 for צפון, −2 for דרום and 3") == "0 for צפון\u200e, −2 for דרום and 3"


def test_every_ink_has_a_colour_in_both_themes():
    light, dark = inks_of("light"), inks_of("dark")
    assert light.keys() == dark.keys()
    assert all(re.fullmatch("#[0-9a-f]{6}", colour) for colour in [*light.values(), *dark.values()])
    assert light["paper"] == "#ffffff"
    assert light["gaussian"] == light["middle"] == light["fit"] != dark["fit"] == dark["gaussian"]


def test_marks_have_the_strokes_and_fills_that_the_page_gives_them():
    script = assets()["js/charts/marks.js"].content.decode()
    painted = re.findall(r"^  (\w+): \[([\d.]+), ([\d.]+)\],$", script, re.MULTILINE)
    assert {kind: (float(width), float(fill)) for kind, width, fill in painted if kind != "text"} == USUAL


def test_markup_is_escaped():
    text = escaped(MARKUP)
    assert html.unescape(text) == MARKUP
    assert not re.search(r"[<>$]|%\{", text)
    assert escaped("Price ($)") == "Price ($)"


@settings(max_examples=100, derandomize=True)
@given(st.text("aW i=σ漢", max_size=120) | st.just(LONG), st.integers(30, 400))
def test_wrapping_loses_no_letter_and_stays_in_its_room(text, room):
    lines = wrapped(text, room, 14)
    assert "".join("".join(lines).split()) == "".join(text.split())
    assert all(width_of(line, 14) <= room + 1e-9 for line in lines)


@settings(max_examples=100, derandomize=True)
@given(st.floats(-200, 200), st.floats(-9, 1.9))
def test_a_log_axis_has_true_and_distinct_labels(start, extent):
    axis = Axis("", 10**start, 10 ** (start + 10**extent), "log")
    ticks = tick_choices(axis)[0]
    assert 2 <= len({label for _, label in ticks}) == len(ticks) <= 9
    for value, label in ticks:
        mantissa, _, power = re.fullmatch(r"([\d.]*?)(×?10(?=[⁻⁰¹²³⁴-⁹]))?([⁻⁰¹²³⁴-⁹]*)", label).groups()
        exponent = power.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")) or 0
        assert float(f"{mantissa or 1}e{exponent}") == pytest.approx(value, rel=1e-12, abs=0)
