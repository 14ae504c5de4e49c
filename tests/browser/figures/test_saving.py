"""Saving a figure from a page in each format, and looking inside the files."""

import base64
import re
import struct
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    DESKTOP,
    PHONE,
    forgive,
    overflow,
    press,
    refusal,
    serious_violations,
    visit,
    watched,
)
from tests.charts.scenes import LONG, MARKUP, OTHERS, table
from whysquared.charts.export.inks import inks_of
from whysquared.scene.links import to_fragment

COLOURS = """async (png) => {
    const bytes = Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0));
    const image = await createImageBitmap(new Blob([bytes]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const counts = new Map();
    for (const pixel of new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer)) {
        counts.set(pixel, (counts.get(pixel) ?? 0) + 1);
    }
    const byte = (pixel, at) => ((pixel >> at) & 255).toString(16).padStart(2, "0");
    const hex = (pixel) => byte(pixel, 0) + byte(pixel, 8) + byte(pixel, 16);
    return [...counts].sort((a, b) => b[1] - a[1]).slice(0, 20).map(([pixel]) => `#${hex(pixel)}`);
}"""


def open_dialog(page, address):
    visit(page, address)
    press(page, "Share")
    press(page, "Save a figure for slides or a report")
    return page.get_by_role("dialog", name="Save a figure")


def saved(page, kind):
    with page.expect_download() as download:
        page.get_by_role("button", name=f"Save as {kind}").click()
    return download.value


def texts_in(download):
    svg = ElementTree.parse(download.path())
    return [" ".join(text.itertext()) for text in svg.iterfind(".//{*}text")]


def size_and_colours(page, download):
    png = download.path().read_bytes()
    return struct.unpack(">II", png[16:24]), page.evaluate(COLOURS, base64.b64encode(png).decode())


def test_the_three_densities_are_saved_light_from_a_dark_page(browser, server):
    with watched(browser, viewport=DESKTOP, color_scheme="dark") as page:
        dialog = open_dialog(page, f"{server.url}/lessons/what-sigma-controls?step=remember")
        expect(dialog.get_by_role("img")).to_be_visible()
        assert not serious_violations(page)
        png = saved(page, "PNG")
        assert png.suggested_filename == "what-sigma-controls-remember.png"
        size, colours = size_and_colours(page, png)
        assert (size, colours[0]) == ((3072, 1728), "#ffffff")
        assert {inks_of("light")[ink] for ink in ("low", "middle", "high")} <= set(colours)
        texts = texts_in(saved(page, "SVG"))
        assert [text for text in texts if text.startswith("σ =")] == ["σ = 0.5", "σ = 1", "σ = 1.8"] * 2
        assert any("½ log(2πσ²)" in text for text in texts)

        dialog.get_by_label("Charts").select_option(label="The density, p(r)")
        for choice in ("Square", "Dark"):
            dialog.get_by_label(choice).check()
        dialog.get_by_label("Caption").uncheck()
        size, colours = size_and_colours(page, saved(page, "PNG"))
        assert (size, colours[0]) == ((2304, 2304), inks_of("dark")["paper"])
        words = [text for text in texts_in(saved(page, "SVG")) if any(map(str.isalpha, text))]
        assert set(words) == {
            "The density, p(r)",
            "residual r",
            "density p(r)",
            "σ = 0.5",
            "σ = 1",
            "σ = 1.8",
        }

        read = "(names) => names.map((name) => getComputedStyle(document.body).getPropertyValue(`--${name}`))"
        assert page.evaluate(read, list(inks_of("dark"))) == list(inks_of("dark").values())


def test_an_svg_has_only_the_plain_texts_that_office_programs_place_correctly(page, server):
    open_dialog(page, f"{server.url}/lab#{to_fragment(table(x=LONG, unit=-1e-9))}")
    svg = ElementTree.parse(saved(page, "SVG").path())
    assert not svg.findall(".//{*}tspan")
    assert "−1×10⁻⁸" in [text.text for text in svg.iterfind(".//{*}text")]
    lines = svg.findall(".//{*}text[@class='xtitle']")
    em = float(re.search(r"font-size: ([\d.]+)px", lines[0].get("style"))[1])
    assert np.diff([float(line.get("y")) for line in lines]) == pytest.approx([1.3 * em] * 2, abs=0.02)
    assert LONG.startswith(" ".join(line.text for line in lines).removesuffix("…"))


def test_the_interactive_page_stands_alone_and_keeps_names_as_text(page, server, tmp_path):
    open_dialog(page, f"{server.url}/lab#{to_fragment(table(n=12, x=MARKUP, groups=('north', 'south')))}")
    assert MARKUP in texts_in(saved(page, "SVG"))
    saved(page, "interactive page").save_as(file := tmp_path / "figure.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())
    expect(page.locator(".xtitle")).to_have_text(MARKUP)
    points = page.locator(".subplot .point")
    expect(points).to_have_count(24)
    points.nth(3).hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text('northRow 7<a href="x">b</a> &amp; $c$ %{x}')
    page.locator(".traces", has_text="south").click()
    expect(points).to_have_count(12)
    buttons = page.locator(".modebar-btn").evaluate_all("(all) => all.map(({ dataset }) => dataset.title)")
    assert buttons == ["Zoom", "Pan", "Zoom in", "Zoom out", "Reset axes"]
    assert not page.locator("a[href]").count()
    assert requests == [file.as_uri()]


def test_on_a_phone_a_refusal_is_explained_and_the_next_choice_recovers(browser, server):
    with watched(browser, viewport=PHONE) as page:
        page.route(
            "**/figure", lambda route: route.fulfill(**refusal(422, "invalid", "it is too large")), times=1
        )
        dialog = open_dialog(page, f"{server.url}/lab#{to_fragment(OTHERS['lab/groups'])}")
        expect(dialog.get_by_role("status")).to_have_text("The figure could not be drawn. It is too large.")
        expect(dialog.get_by_role("button", name="Save as PNG")).to_be_disabled()
        forgive(page, "422")
        dialog.get_by_label("Square").check()
        texts = texts_in(saved(page, "SVG"))
        assert {"Adelie", "Chinstrap", "Gentoo"} <= set(texts)
        assert any("Gorman, Williams and Fraser (2014)" in text for text in texts)
        assert overflow(page)[0] == 0
        page.keyboard.press("Escape")
        expect(page.get_by_role("button", name="Share")).to_be_focused()
