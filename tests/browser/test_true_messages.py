"""The screen claims only what has happened, and stops claiming it when it is no longer so."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    coefficients,
    drag,
    enter,
    forgive,
    go_to,
    hold_back,
    link_of,
    number,
    paste_table,
    press,
    refusal,
    settle,
    shows,
    text,
    transfer,
    visit,
)
from tests.browser.lessons.walking import verdict
from tests.servers import serve
from whysquared.scene import Scene, Simulated
from whysquared.scene.links import from_fragment, to_fragment
from whysquared.web import limits

BUSY = refusal(503, "busy", "The server is busy. Try again in a moment.")
MARKS = "hours\tstudent_id\tmark\n1\t90210\t2\n2\t90211\t5\n4\t90212\t6\n"


@pytest.fixture
def explorer(page, server):
    visit(page, server.url)
    return page


def test_nothing_can_be_copied_until_there_is_a_link(explorer):
    copiers, status = explorer.locator("[data-copies]:enabled"), explorer.locator("#share [role=status]")
    explorer.route("**/links", lambda route: route.abort())
    press(explorer, "Share")
    expect(status).to_contain_text("not ready. The server is not answering")
    expect(copiers).to_have_count(0)
    explorer.unroute_all()
    expect(copiers).to_have_count(2)
    expect(status).to_be_empty()
    press(explorer, "Copy link")
    expect(status).to_have_text("Copied.")

    release = hold_back(explorer, "**/links")
    explorer.get_by_text("Make it an exercise").click()
    explorer.get_by_label("Instructions for students").fill("Look.")
    expect(copiers).to_have_count(0)
    expect(status).to_be_empty()
    release()
    forgive(explorer, "ERR_FAILED")


def test_links_and_frames_have_the_public_address(page):
    with serve("--public-url", "https://example.edu/stats") as server:
        visit(page, f"{server.url}/lab")
        press(page, "Share")
        assert link_of(page).startswith("https://example.edu/stats/lab#scene=")
        assert 'src="https://example.edu/stats/lab?embed#' in page.locator("[name=frame]").input_value()


def test_a_link_that_others_cannot_open_says_so(explorer):
    press(explorer, "Share")
    shows(explorer, "This link works on this computer only")


def test_a_computer_on_several_networks_offers_each_address(explorer):
    sites = ["http://192.0.2.1:8000/", "http://192.0.2.2:8000/"]
    explorer.route("**/addresses", lambda route: route.fulfill(json={"sites": sites, "advice": None}))
    press(explorer, "Share")
    assert link_of(explorer).startswith(sites[0])
    explorer.get_by_label("try another address").select_option(sites[1])
    assert link_of(explorer).startswith(sites[1])


def test_a_link_carries_only_the_columns_on_screen_unless_asked(page, server):
    def linked():
        return [column.name for column in from_fragment(link_of(page).partition("#")[2]).data.columns]

    visit(page, f"{server.url}/lab")
    paste_table(page, MARKS)
    press(page, "Share")
    expect(page.locator(".spare .names")).to_have_text("student_id")
    assert linked() == ["hours", "mark"]
    page.get_by_label("Include them in the link").check()
    assert linked() == ["hours", "student_id", "mark"]
    page.get_by_label("Include them in the scene file").uncheck()
    with page.expect_download() as download:
        press(page, "Save scene file")
    assert len(json.loads(download.value.path().read_text())["data"]["columns"]) == 2


def test_a_verdict_goes_when_the_scene_changes(page, server):
    visit(page, f"{server.url}/lessons/by-eye?step=challenge")
    reply = page.locator(".challenge .reply")
    verdict(page)
    drag(page, page.locator(".handle").first, 0, 60)
    expect(reply).to_be_hidden()

    release = hold_back(page, "**/challenge")
    press(page, "Check my answer")
    drag(page, page.locator(".handle").first, 0, 60)
    with page.expect_response("**/challenge"):
        release()
    settle(page)
    assert reply.is_hidden()


def test_the_last_step_alone_does_not_finish_a_lesson(page, server):
    visit(page, f"{server.url}/lessons/by-eye")
    page.locator(".stepper li button").last.click()
    expect(page.locator(".stepper .seen")).to_have_count(2)
    go_to(page, "Lessons")
    expect(page.locator("[data-slug=by-eye] .state")).to_have_text("Started")


def test_a_typed_number_counts_when_the_chart_is_clicked(explorer):
    box = explorer.locator('.slider[data-path="model.noise.scale"] [type=text]')
    box.fill("4")
    explorer.get_by_test_id("data-chart").click(position={"x": 150, "y": 110})
    expect(explorer.get_by_test_id("point")).to_have_count(21)
    expect(explorer.get_by_test_id("assumed-sigma")).to_have_attribute("aria-valuetext", "4")
    assert number(explorer, "penalty") == pytest.approx(21 * number(explorer, "mse") / 32, rel=2e-3)

    box.fill("7")
    box.press("Escape")
    expect(box).to_have_value("4")


def test_ctrl_z_works_after_a_menu_and_after_a_typed_number(explorer):
    opening, menu = coefficients(explorer), explorer.get_by_label("Shape of the noise").first
    menu.focus()
    menu.select_option('"laplace"')
    explorer.keyboard.press("Control+z")
    expect(menu).to_have_value('"gaussian"')
    enter(explorer, "data.sigma", 3)
    explorer.keyboard.press("Control+z")
    settle(explorer)
    assert (coefficients(explorer), explorer.locator(":focus").input_value()) == (opening, "1.2")


def test_a_busy_server_is_called_busy_and_the_old_numbers_fade(explorer):
    explorer.route("**/views/explorer", lambda route: route.fulfill(**BUSY))
    explorer.get_by_test_id("assumed-sigma").press("End")
    expect(explorer.locator(".status")).to_contain_text("The server is busy.")
    expect(explorer.locator(".ledger [data-value=nll]")).to_have_css("opacity", "0.35")
    explorer.unroute_all()
    expect(explorer.locator(".status")).to_be_empty()
    expect(explorer.locator(".ledger [data-value=nll]")).to_have_css("opacity", "1")
    forgive(explorer, "503")


def test_a_failed_database_is_not_called_a_busy_server(explorer):
    failed = refusal(503, "no_storage", "This server’s database of classes failed.")
    explorer.route("**/views/explorer", lambda route: route.fulfill(**failed))
    explorer.get_by_test_id("assumed-sigma").press("End")
    expect(explorer.locator(".status")).to_contain_text("database of classes failed. Your changes are kept")
    forgive(explorer, "503")


def test_a_fault_is_not_called_a_missing_server(explorer):
    fault = refusal(500, "fault", "Something went wrong on the server.")
    explorer.route("**/views/explorer", lambda route: route.fulfill(**fault))
    press(explorer, "new-sample")
    expect(explorer.locator(".status")).to_contain_text("Something went wrong on the server.")
    assert text(explorer, "nll") == "–"
    forgive(explorer, "500")


def test_a_reply_that_never_comes_is_mentioned(page, server):
    page.clock.install()
    visit(page, server.url)
    release = hold_back(page, "**/views/explorer")
    with page.expect_request("**/views/explorer"):
        page.get_by_test_id("new-sample").click()
    page.clock.fast_forward(10_000)
    shows(page, "taking a long time")
    release()
    expect(page.locator(".status")).to_be_empty()


def test_an_upload_waits_for_a_busy_server_and_for_as_long_as_the_server_allows(page, server):
    page.add_init_script("""const timeout = AbortSignal.timeout;
        AbortSignal.timeout = (ms) => { window.patience = ms; return timeout.call(AbortSignal, ms); };""")
    visit(page, f"{server.url}/lab")
    page.route("**/tables?*", lambda route: route.fulfill(**BUSY))
    transfer(page, "drop", "x,y\n" + "1000,2000\n1001,2003\n" * 3000, "long.csv")
    shows(page, "long.csv has not been read yet. The server is busy.")
    page.unroute_all()
    shows(page, "6,000 rows and 2 columns")
    allowed = limits.TRANSFER_SECONDS + limits.QUEUE_SECONDS + limits.JOB_SECONDS
    assert page.evaluate("patience") > 1000 * allowed
    forgive(page, "503")


def test_a_link_that_the_figure_refuses_shows_no_numbers(page, server):
    for earlier in ("teach", ""):
        visit(page, f"{server.url}/{earlier}")
        page.goto(f"{server.url}/#{to_fragment(Scene(data=Simulated(n=9000 + len(earlier))))}")
        shows(page, "This scene cannot be drawn. This figure draws at most 5,000 points")
        assert not re.search(r"\d", "".join(page.locator("[data-value]").all_text_contents()))
        expect(page.locator(".chart")).to_have_count(0)
    page.goto(f"{server.url}/#{to_fragment(Scene())}")
    expect(page.locator(".chart")).to_have_count(3)
    forgive(page, "422")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x;größe\n1;2\n".encode("cp1252"), "not a scene file"),
        (b"x,y\n1,2\n", "not a scene file"),
        (b"[1, 2]", "not a Why Squared scene"),
        (b'{"version": 1, "pa', "damaged or was cut short"),
    ],
)
def test_a_file_that_is_no_scene_is_called_what_it_is(explorer, content, cause):
    press(explorer, "Share")
    link_of(explorer)
    explorer.locator("#share [type=file]").set_input_files({"name": "a", "mimeType": "", "buffer": content})
    expect(explorer.locator("#share [role=status]")).to_contain_text(cause)
    forgive(explorer, "422")


def test_a_count_may_be_typed_with_a_thousands_mark(explorer):
    enter(explorer, "data.n", "1,000")
    expect(explorer.locator('[data-path="data.n"] [type=range]')).to_have_attribute("aria-valuetext", "1000")
