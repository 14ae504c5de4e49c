"""The pages need nothing newer than Safari 16.5, Chrome 112 and Firefox 121, and tell an older browser so."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.classroom.attending import follow_me, join, on_step, site, start
from tests.browser.driving import (
    PROJECTOR,
    coefficients,
    go_to,
    link_of,
    paste_table,
    press,
    reload,
    visit,
    with_axes,
)
from tests.browser.lessons.walking import advance

# Each of these is missing from at least one of the three browsers.
WITHOUT_NEWER_FEATURES = """
    const iterators = Object.getPrototypeOf(Object.getPrototypeOf([].values()));
    for (const [owner, names] of [
        [CanvasRenderingContext2D.prototype, "reset filter"],
        [Element.prototype, "checkVisibility setHTMLUnsafe getHTML moveBefore"],
        [HTMLElement.prototype, "popover showPopover togglePopover"],
        [HTMLDialogElement.prototype, "requestClose closedBy"],
        [Document.prototype, "startViewTransition"],
        [iterators, "map filter find some every reduce forEach flatMap take drop toArray"],
        [Set.prototype, "union intersection difference isSubsetOf isSupersetOf isDisjointFrom"],
        [Map.prototype, "getOrInsert getOrInsertComputed"],
        [URLSearchParams.prototype, "size"],
        [Object, "groupBy"], [Map, "groupBy"], [Array, "fromAsync"], [RegExp, "escape"],
        [Promise, "withResolvers try"], [AbortSignal, "any"], [URL, "canParse parse"],
        [window, "Iterator requestIdleCallback scheduler navigation"],
    ]) for (const name of names.split(" ")) delete owner[name];
    // Safari never fires `loadingdone`.
    FontFaceSet.prototype.addEventListener = () => {};
"""
PAINTED = """(canvas) =>
    canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"""
PICTURE = "(canvas) => canvas.toDataURL()"


@pytest.fixture
def old(page):
    page.add_init_script(WITHOUT_NEWER_FEATURES)
    return page


def test_every_part_works_without_newer_features(old, person, server):
    student = person()
    student.add_init_script(WITHOUT_NEWER_FEATURES)
    join(student, start(old, site(server)))
    go_to(old, "Explorer")
    with_axes(old)
    canvas = old.locator(".area > canvas").first
    press(old, "add-outlier")
    assert canvas.evaluate(PAINTED)
    press(old, "Share")
    assert link_of(old)
    press(old, "Save a figure for slides or a report")
    with old.expect_download():
        press(old, "Save as PNG")
    old.keyboard.press("Escape")

    go_to(old, "Lab")
    paste_table(old, "a\tb\n1\t9\n2\t5\n3\t4\n")
    reload(old)
    assert coefficients(old) == pytest.approx([11, -2.5])
    press(old, "Edit table")
    old.keyboard.type("0")
    press(old, "Use this table")
    expect(old.locator("#editor")).to_be_hidden()

    visit(old, f"{site(server)}/lessons/bell-to-parabola")
    follow_me(old)
    while advance(old):
        with_axes(old)
    on_step(student, "remember")
    expect(old.get_by_text("too old")).to_be_hidden()


def test_a_new_picture_leaves_nothing_of_the_last(old, server):
    visit(old, server.url)
    with_axes(old)
    canvas = old.locator(".area > canvas").first
    opening = canvas.evaluate(PICTURE)
    press(old, "new-sample")
    assert canvas.evaluate(PICTURE) != opening
    press(old, "Undo")
    assert canvas.evaluate(PICTURE) == opening


def test_labels_are_redrawn_when_a_late_font_arrives(old, server):
    fonts = []
    old.set_viewport_size(PROJECTOR)
    old.route("**/*.woff2", lambda route: fonts.append(route))
    old.add_init_script("""const { clearRect } = CanvasRenderingContext2D.prototype;
        window.paintings = 0;
        CanvasRenderingContext2D.prototype.clearRect = function (...area) {
            if (document.fonts.check('1em "Why Sans"')) paintings++;
            clearRect.apply(this, area);
        };""")
    old.goto(server.url, wait_until="domcontentloaded")
    with_axes(old)
    old.evaluate("paintings = 0")
    # The charts' own size is fixed, so that only the font can cause a new painting.
    old.add_style_tag(content=".area { flex: none; width: 300px; height: 200px; }")
    with_axes(old)
    assert old.evaluate("paintings") == 0
    for route in fonts:
        route.continue_()
    old.wait_for_function("() => paintings >= 3")


def test_an_older_browser_is_told_so(page, server):
    page.add_init_script("CSS.supports = (...feature) => !feature.join().includes('&');")
    visit(page, server.url)
    go_to(page, "Lessons")
    expect(page.get_by_role("alert")).to_contain_text("too old")


def test_no_nested_rule_starts_with_an_element_name():
    """Safari before 17.2 and Chrome before 120 would drop it."""
    sheets = list(Path(__file__).parents[3].glob("static/css/*.css"))
    assert sheets
    for sheet in sheets:
        enclosing = []
        for prelude, brace in re.findall(
            r"([^{};]*)([{}])", re.sub(r"(?s)/\*.*?\*/", "", sheet.read_text("utf-8"))
        ):
            if brace == "}":
                enclosing.pop()
                continue
            if any(not outer.startswith("@") for outer in enclosing):
                assert not re.match(r"\s*\w", prelude), (sheet.name, prelude)
            enclosing.append(prelude.strip())
