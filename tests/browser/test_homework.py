"""The teacher's homework page and the student's practice page."""

import csv
import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    DESKTOP,
    PHONE,
    forgive,
    hold_back,
    overflow,
    refusal,
    reload,
    serious_violations,
    settle,
    visit,
    watched,
)
from tests.homework.reading import read_moodle
from whysquared.homework.tasks import TASKS
from whysquared.homework.variants import for_practice


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def download(page):
    with page.expect_download(timeout=120_000) as saved:
        button(page, "Download").click()
    return saved.value


def on_screen(page):
    query = parse_qs(urlsplit(page.url).query)
    return for_practice(TASKS[query["task"][0]], int(query["variant"][0]))


def answer(page, typed):
    page.get_by_label("Your answer").fill(typed)
    page.keyboard.press("Enter")
    return page.locator(".practice .reply")


def test_a_teacher_makes_one_bank_in_two_formats(page, server):
    visit(page, f"{server.url}/teach/homework")
    expect(page.locator("#unreachable")).to_be_visible()
    page.get_by_label(f"All {len(TASKS)} tasks").uncheck()
    button(page, "Download").click()
    expect(page.locator("#bank [role=status]")).to_have_text("Choose at least one task.")

    for name in ("weighted-mean", "ridge-slope"):
        page.get_by_role("checkbox", name=TASKS[name].title).check()
    page.get_by_label("Variants of each task").fill("4")
    page.get_by_label("Links start with").fill("https://example.edu/?page=1")
    expect(page.locator("#site:invalid")).to_be_visible()
    page.get_by_label("Links start with").fill(" https://example.edu/stats ")
    expect(page.locator("#size")).to_have_text("8 questions")
    expect(page.locator("#unreachable")).to_be_hidden()
    first = download(page)
    questions = read_moodle(first.path().read_bytes())
    assert [question.link.partition("#")[0] for question in questions] == ["https://example.edu/stats/"] * 8
    seed = page.locator("#bank [role=status] b").text_content()
    assert first.suggested_filename == f"homework-{seed}.xml"

    reload(page)
    button(page, "Use this seed again").click()
    page.get_by_label("CSV").check()
    expect(page.locator("#bank ol:visible")).to_contain_text("spreadsheet")
    rows = csv.DictReader(download(page).path().read_text("utf-8-sig").splitlines())
    assert [float(row["key"]) for row in rows] == [question.key for question in questions]


def test_a_refused_download_is_explained_and_can_be_tried_again(page, server):
    visit(page, f"{server.url}/teach/homework")
    page.get_by_label("Variants of each task").fill("1")
    busy = refusal(503, "busy", "The server is busy.")
    page.route("**/api/v1/homework", lambda route: route.fulfill(**busy), times=1)
    button(page, "Download").click()
    expect(page.locator("#bank [role=status]")).to_have_text("The server is busy.")
    forgive(page, "503")
    page.get_by_label("Canvas QTI").check()
    assert download(page).path().read_bytes().startswith(b"PK")


def test_a_teacher_previews_a_task(page, server):
    visit(page, f"{server.url}/teach/homework")
    opener = page.get_by_label("Preview: Find the most likely σ")
    opener.click()
    dialog = page.get_by_role("dialog", name="Find the most likely σ")
    expect(dialog.locator("[data-part=solution] math").first).to_be_visible()
    expect(dialog.locator("[data-part=slips]")).to_contain_text("unbiased")
    before = dialog.locator("table").text_content()
    button(page, "Another example").click()
    expect(dialog.locator("table")).not_to_have_text(before)
    page.keyboard.press("Escape")
    expect(opener).to_be_focused()


def test_a_student_is_told_their_slip_and_then_gets_it_right(page, server):
    visit(page, f"{server.url}/practice?lesson=likelihood")
    variant = on_screen(page)
    assert variant.name == "three-point-nll"
    [base_ten] = (slip for slip in variant.slips if "base 10" in slip.advice)
    expect(answer(page, f"{base_ten.value:.2f}".replace(".", ","))).to_contain_text("base 10")
    expect(answer(page, "about five")).to_contain_text("This is not one number")
    forgive(page, "422")
    assert variant.answer not in page.content()
    expect(answer(page, f" {round(variant.key * 100)} / 100")).to_contain_text(" is right.")
    page.get_by_text("Worked solution").click()
    expect(page.locator("[data-part=solution]")).to_contain_text(variant.answer)


def test_reload_and_back_keep_the_question_and_the_answer(page, server):
    visit(page, f"{server.url}/practice?lesson=other-gaussian")
    question, box = page.locator("[data-part=question]"), page.get_by_label("Your answer")
    first, typed = question.text_content(), on_screen(page).answer
    expect(answer(page, typed)).to_contain_text(" is right.")

    def is_as_it_was():
        expect(question).to_have_text(first)
        expect(box).to_have_value(typed)
        expect(page.locator(".reply.right")).to_be_visible()

    reload(page)
    is_as_it_was()
    page.get_by_role("link", name="See these data").click()
    expect(page.locator(".exercise")).to_contain_text("the points of your question")
    settle(page)
    page.go_back()
    is_as_it_was()
    button(page, "Try other numbers").dblclick()
    expect(question).not_to_have_text(first)
    expect(box).to_have_value("")
    box.fill("0,1")
    page.go_back()
    is_as_it_was()
    page.go_forward()
    expect(box).to_have_value("0,1")
    expect(page.locator(".practice .reply")).to_have_count(0)


def test_a_slow_verdict_does_not_land_on_the_next_question(page, server):
    visit(page, f"{server.url}/practice")
    release = hold_back(page, "**/practice/answer")
    with page.expect_request("**/practice/answer"):
        answer(page, on_screen(page).answer)
    button(page, "Next task").click()
    expect(page.locator("[data-part=question]")).to_contain_text("price of a house")
    with page.expect_request_finished(lambda request: request.url.endswith("/answer")):
        release()
    page.get_by_text("Worked solution").click()
    expect(page.locator("[data-part=solution]")).to_contain_text("ratio")
    expect(page.locator(".practice .reply")).to_have_count(0)


def test_a_damaged_address_still_gives_a_question(page, server):
    for query, task in [
        ("task=gone&variant=1", "best-intercept"),
        ("task=ridge-slope&variant=x", "ridge-slope"),
    ]:
        visit(page, f"{server.url}/practice?{query}")
        expect(page).to_have_url(re.compile(rf"task={task}&variant=\d+$"))
        expect(page.locator("[data-part=question] table")).to_be_visible()


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")])
def test_every_task_fits_and_both_pages_are_accessible(browser, server, viewport, scheme):
    with watched(browser, viewport=viewport, color_scheme=scheme) as page:
        visit(page, f"{server.url}/teach/homework")
        assert (overflow(page)[0], serious_violations(page)) == (0, [])
        visit(page, f"{server.url}/practice")
        for name in TASKS:
            assert on_screen(page).name == name
            page.get_by_text("Worked solution").click()
            expect(page.locator("[data-part=solution]")).to_contain_text(on_screen(page).answer)
            assert (name, overflow(page)[0]) == (name, 0)
            button(page, "Next task").click()
            expect(page.locator("[data-part=solution]")).to_be_empty()
        expect(answer(page, "1")).to_be_visible()
        assert serious_violations(page) == []
