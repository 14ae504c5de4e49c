import numpy as np
import pytest
from scipy import stats

from tests.lessons.test_course import ODD_PARTS
from whysquared.errors import InputError
from whysquared.explorer.figure import OPENING, VIEW
from whysquared.scene import BuiltIn, Column, Edits, ModelSpec, NoiseSpec, Simulated, Table, points_of
from whysquared.stats import FAMILIES
from whysquared.web.replies import to_json

ORACLES = {
    "gaussian": stats.norm(scale=2),
    "laplace": stats.laplace(scale=2),
    "student_t": stats.t(4, scale=2),
}


def scene_with(family="gaussian", scale=2.0, **parts):
    return OPENING.model_copy(
        update={"model": ModelSpec(noise=NoiseSpec(family=family, scale=scale)), **parts}
    )


def marks(chart, kind):
    return [mark for mark in chart.marks if mark["kind"] == kind]


@pytest.mark.parametrize("family", ORACLES)
def test_the_curves_and_the_points_on_them_are_the_true_density_and_loss(family):
    picture = VIEW.picture(scene_with(family))
    _, density, loss = picture.charts
    curve, [points] = marks(density, "band")[0], marks(loss, "points")
    assert curve["y"] == pytest.approx(ORACLES[family].pdf(curve["x"]))
    assert points["y"] == pytest.approx(-ORACLES[family].logpdf(points["x"]))
    assert float(picture.values["nll"]) == pytest.approx(points["y"].sum(), abs=0.006)


def test_axes_hold_still_and_bells_keep_their_true_height_as_sigma_changes():
    narrow, wide = (VIEW.picture(scene_with(scale=scale)).charts for scale in (0.5, 2))
    assert [(chart.x, chart.y) for chart in narrow] == [(chart.x, chart.y) for chart in wide]
    reaches = [np.ptp(marks(charts[0], "shape")[0]["x"][0]) for charts in (narrow, wide)]
    assert reaches[0] == pytest.approx(4 * reaches[1])


def test_held_axes_are_kept_and_free_ones_cover_every_point():
    scene = scene_with(edits=Edits(added=((30, -50),)))
    free, held = (VIEW.picture(scene, held=held).charts[0] for held in (None, {"data": (0, 10, 0, 10)}))
    assert free.x.high >= 30 and free.y.low <= -50
    assert (held.x.high, held.y.low) == (10, 0)


def test_the_ghost_is_the_fit_without_the_added_points():
    chart = VIEW.picture(scene_with(edits=Edits(added=((9, -2), (8, -1))))).charts[0]
    [ghost], points = [mark for mark in chart.marks if mark["ink"] == "ghost"], points_of(OPENING)
    assert ghost["y"] == pytest.approx(np.polyval(np.polyfit(points.x, points.y, 1), ghost["x"]))


def test_edits_follow_their_rows():
    plain = points_of(OPENING)
    points = points_of(scene_with(edits=Edits(moved={2: (1, 1), 99: (0, 0)}, removed=(0,), added=((7, 7),))))
    assert points.ids.tolist() == [*range(1, 20), -1]
    assert points.y.tolist() == [plain.y[1], 1, *plain.y[3:], 7]


@pytest.mark.parametrize("scale", [None, 1e-40, 1e40])
@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("odd", [part for part in ODD_PARTS if "model" not in part])
def test_any_data_give_a_picture(odd, family, scale):
    scene = scene_with(family, scale, **odd)
    picture = VIEW.picture(scene)
    assert to_json([picture, VIEW.actions["add-outlier"](scene, VIEW.knobs())])
    assert all(
        -np.inf < axis.low < axis.high < np.inf for chart in picture.charts for axis in (chart.x, chart.y)
    )


def test_an_axis_of_tiny_numbers_grows_to_a_huge_point():
    data = Table(columns=[Column(name="x", values=[1, 2, 3]), Column(name="y", values=[1e-300, 0, 5e-300])])
    chart = VIEW.picture(scene_with(data=data, edits=Edits(added=((2, 1e100),)))).charts[0]
    assert chart.y.high == pytest.approx(1e100)


@pytest.mark.parametrize("data", [Simulated(sigma=3e4), Simulated(slope=1e-4)])
def test_noise_that_dwarfs_the_line_still_shows_a_bell(data):
    density = VIEW.picture(scene_with(scale=None, data=data)).charts[1]
    assert 0.5 < density.marks[0]["y"].max() / density.y.high < 1


def test_an_empty_chart_says_what_to_do():
    picture = VIEW.picture(scene_with(edits=Edits(removed=tuple(range(20)))))
    assert picture.notices == ["No points are left. Click or tap the chart to add one."]


def held_axes(scene):
    charts = VIEW.picture(scene).charts
    return {chart.name: (chart.x.low, chart.x.high, chart.y.low, chart.y.high) for chart in charts}


def test_the_nll_has_enough_digits_to_show_where_it_is_least():
    data = BuiltIn(name="penguins")
    best = VIEW.actions["best-scale"](scene_with(data=data), VIEW.knobs())["model.noise.scale"]
    pictures = [VIEW.picture(scene_with(scale=best * factor, data=data)) for factor in (0.99, 1, 1.01)]
    below, least, above = (float(picture.values["nll"]) for picture in pictures)
    assert below > least < above


@pytest.mark.parametrize("family", FAMILIES)
def test_a_fit_that_jumps_under_a_drag_says_why(family):
    scene = scene_with(family, edits=Edits(moved={3: (2, 9)}))
    picture = VIEW.picture(scene, held=held_axes(scene))
    rings = [mark for mark in marks(picture.charts[0], "points") if mark["symbol"] == "ring"]
    assert (
        bool(rings)
        == ("jumps" in "".join(ring["label"] for ring in rings))
        == (family in ("laplace", "quantile"))
    )
    for ring in rings:
        assert ring["y"] == pytest.approx(np.polyval(picture.charts[0].coefficients[::-1], ring["x"]))
        assert len(ring["x"]) == 2


@pytest.mark.parametrize("scale", [0.7, 1.5, 6])
@pytest.mark.parametrize("family", ORACLES)
def test_the_shorter_curves_of_a_drag_are_within_a_pixel_or_two_of_those_at_rest(family, scale):
    scene = scene_with(family, scale)
    at_rest, dragged = (VIEW.picture(scene, held=held).charts[1:] for held in (None, held_axes(scene)))
    for chart, other in zip(at_rest, dragged, strict=True):
        fine, coarse = marks(chart, "band")[-1], marks(other, "band")[-1]
        assert len(coarse["x"]) < 0.6 * len(fine["x"])
        gaps = np.abs(np.interp(fine["x"], coarse["x"], coarse["y"]) - fine["y"])
        assert gaps[fine["y"] < chart.y.high].max() < 0.01 * chart.y.span


@pytest.mark.parametrize("family", ["bernoulli", "poisson"])
def test_a_model_without_a_density_is_sent_to_the_lab(family):
    with pytest.raises(InputError, match="use the lab"):
        VIEW.picture(scene_with(family, scale=None))


def test_too_many_points_are_refused_by_name():
    with pytest.raises(InputError, match="at most 5,000 points"):
        VIEW.picture(scene_with(data=Simulated(n=5001)))
