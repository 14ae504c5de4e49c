"""What the server packs for a drag, the page unpacks to within a fraction of a pixel."""

import json

import numpy as np
import pytest

from tests.browser.driving import coefficients, forgive, settle, visit
from tests.servers import free_port, serve
from whysquared.charts import Axis, Picture
from whysquared.charts.frame import frame_of
from whysquared.scene import Scene, links
from whysquared.web.replies import to_json

RNG = np.random.default_rng(0)
ASK = """async () => {
  const address = new URL("core/frames.js", document.querySelector("script[type=module][src]").src);
  window.asker ??= new (await import(address)).Frames();
  return asker.ask("explorer", { data: { source: "simulated" } }, {});
}"""


def picture_along(axis):
    """Every kind of array, some of it far outside the axes."""
    picture = Picture()
    chart = picture.chart("only", "", axis, axis)
    inside = axis.grid(1001)[RNG.integers(0, 1001, (3, 40))]
    chart.points(inside[0], inside[1], ids=np.arange(-3, 37), size=RNG.uniform(1, 9, 40))
    chart.shape(inside, inside[:, ::-1])
    chart.line(inside[0], np.append(inside[2, 1:], np.nan))
    chart.segments(inside[0], np.append(inside[2, 1:], 1e305), axis.high + axis.span * 1e4, inside[2])
    chart.contours(inside[0], inside[1, :3], RNG.normal(size=(3, 40)))
    return picture


def shares(values, axis):
    values, ends = np.array(values, dtype=float), np.array([axis.low, axis.high])
    values, (low, high) = (np.log(values), np.log(ends)) if axis.kind == "log" else (values, ends)
    with np.errstate(over="ignore"):
        return (values - low) / (high - low)


def test_a_frame_is_the_picture_to_a_fraction_of_a_pixel_at_any_scale_and_offset(page, server):
    visit(page, server.url)
    sent = []

    def answer(route):
        sent.append(frame_of(picture, route.request.post_data_json["known"]))
        route.fulfill(body=to_json(sent[-1]), content_type="application/json")

    page.route("**/views/explorer", answer)
    ends = [(-3, 13), (1e-90, 3e-90), (-4e99, 1e100), (1.7e9, 1.7e9 + 0.01), (1e15, 1e15 + 8)]
    for axis in [
        *(Axis("", *pair) for pair in ends),
        Axis("", 1e-200, 1e9, "log"),
        Axis("", 7, 7.001, "log"),
    ]:
        picture = picture_along(axis)
        first, again = page.evaluate(ASK), page.evaluate(ASK)
        assert first == again
        assert not (sent[-1].moves or sent[-1].exact)
        (exact,), (shown,) = json.loads(to_json(picture))["charts"], first["charts"]
        assert shown["surface"] == exact["surface"]
        assert shown["marks"][0]["ids"] == exact["marks"][0]["ids"]
        assert shown["marks"][0]["size"] == pytest.approx(exact["marks"][0]["size"], abs=0.04)
        for mark, original in zip(shown["marks"], exact["marks"], strict=True):
            for field in {"x", "y", "x2", "y2"} & set(mark):
                np.testing.assert_allclose(
                    shares(mark[field], axis), shares(original[field], axis), atol=1 / 8000
                )


def test_a_long_table_is_sent_once_and_again_after_a_restart(page):
    x = np.linspace(0, 10, 400).round(3)
    y = (3 * x + RNG.normal(size=400)).round(3)
    columns = [{"name": "x", "values": x.tolist()}, {"name": "y", "values": y.tolist()}]
    scene = Scene.model_validate({"data": {"source": "table", "columns": columns}})
    port, uploads = free_port(), []
    page.on("request", lambda sent: "/views/" in sent.url and uploads.append('"columns"' in sent.post_data))

    def nudge():
        for _ in range(3):
            page.get_by_test_id("assumed-sigma").press("ArrowRight")
            settle(page)
        assert coefficients(page) == pytest.approx(np.polyfit(x, y, 1)[::-1])

    with serve(port=port) as server:
        visit(page, f"{server.url}/#{links.to_fragment(scene)}")
        nudge()
        assert (sum(uploads), len(uploads) > 3) == (1, True)
    with serve(port=port):
        nudge()
        assert sum(uploads) == 2
    forgive(page, "ERR_CONNECTION_REFUSED")
