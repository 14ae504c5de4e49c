import pytest
from playwright.sync_api import expect

from tests.browser.classroom.attending import join, on_step, site, vote
from tests.browser.driving import (
    DESKTOP,
    PROJECTOR,
    another_tab,
    coefficients,
    drag,
    enter,
    forgive,
    overflow,
    press,
    reload,
    serious_violations,
    settle,
    shows,
    visit,
)
from tests.browser.lectures.lecturing import (
    add_steps,
    at,
    button,
    click_to,
    in_editor,
    lists,
    new_lecture,
    open_lecture,
    scene,
    step,
)
from whysquared import lab
from whysquared.lectures.fifty_minutes import FIFTY_MINUTES
from whysquared.scene import Scene, Simulated

NOISY = Scene(data=Simulated(sigma=3))


def true_sigma(page):
    return page.locator('.slider[data-path="data.sigma"] [type=text]')


def test_a_teacher_builds_a_lecture_with_an_own_question_and_teaches_it_to_three_phones(person, server):
    teacher, phones = person(PROJECTOR), [person() for _ in range(3)]
    new_lecture(teacher, site(server))
    add_steps(teacher, "1. Fit a line by eye", "Everyone fits a line by eye")
    add_steps(teacher, "6. What σ controls", "The true σ and the assumed σ")
    button(teacher, "Write a question").click()
    teacher.keyboard.type(r"Does $\sigma$ double the slope?")
    teacher.get_by_label("Option A", exact=True).fill("Yes, it does")
    teacher.get_by_label("Option B", exact=True).fill("No, it does not")
    teacher.get_by_label("B is correct").check()
    button(teacher, "Add").click()
    button(teacher, "Add a scene").click()
    teacher.locator("dialog#scene").get_by_role("link", name="explorer").click()
    expect(true_sigma(teacher)).to_be_visible()
    settle(teacher)
    enter(teacher, "data.sigma", 3)
    line = coefficients(teacher)
    press(teacher, "Share")
    teacher.get_by_text("Add it to a lecture").click()
    button(teacher, "Add").click()
    teacher.get_by_role("link", name="Open the lecture").click()
    button(teacher, "Item 4: Move up").click()
    expect(teacher.get_by_label("Item 4: figure")).to_contain_text("item 3")

    button(teacher, "Start a class and present").click()
    at(teacher, "1 of 4")
    for phone in phones:
        join(phone, teacher.locator("main .address a").get_attribute("href"))
        phone.get_by_role("button", name="Send").click()
    expect(teacher.locator(".tally:visible")).to_have_text("3 answered")
    teacher.keyboard.press("PageDown")
    shows(teacher, "The class’s lines and the least-squares line")
    click_to(teacher, "2 of 4")

    def ask_and_reveal(choices):
        expect(button(teacher, "Ask the class")).to_be_enabled()
        teacher.keyboard.press("PageDown")
        for phone, choice in zip(phones, choices, strict=True):
            shows(phone, "Choose one answer")
            vote(phone, choice)
        expect(teacher.locator(".tally:visible")).to_have_text("3 answered")
        teacher.keyboard.press("PageDown")
        for screen in (teacher, *phones):
            expect(screen.locator(".option[data-right]:visible .share")).to_have_text("67% (2)")

    for phone in phones:
        on_step(phone, "predict")
    ask_and_reveal([1, 1, 2])
    click_to(teacher, "3 of 4")
    for phone in phones:
        expect(true_sigma(phone)).to_have_value(true_sigma(teacher).input_value())
        settle(phone)
        assert coefficients(phone) == pytest.approx(line)
    click_to(teacher, "4 of 4")
    ask_and_reveal([0, 1, 1])
    for screen in (teacher, *phones):
        expect(screen.locator(".vote:visible math")).to_be_visible()
        expect(screen.get_by_test_id("data-chart").filter(visible=True)).to_be_visible()
    assert overflow(teacher) == [0, 0]
    click_to(teacher, "The end")
    button(teacher, "End the lecture").click()
    in_editor(teacher)
    expect(teacher.get_by_role("switch", name="Follow me")).not_to_be_checked()


def test_a_class_that_starts_with_a_step_is_brought_to_the_line_by_eye_later(person, server):
    teacher, phone = person(PROJECTOR), person()
    open_lecture(teacher, site(server), step("by-eye", "squares"), {"kind": "eye-fit"})
    button(teacher, "Start a class and present").click()
    invitation = teacher.get_by_role("dialog", name="How to join")
    phone.goto(invitation.locator(".address a").get_attribute("href"))
    on_step(phone, "squares")
    click_to(teacher, "1 of 2")
    expect(invitation).to_be_hidden()
    click_to(teacher, "2 of 2")
    phone.get_by_role("button", name="Send").click()
    expect(teacher.locator(".tally:visible")).to_have_text("1 answered")
    click_to(teacher, "1 of 2", "PageUp")
    on_step(phone, "squares")


def test_the_clicker_shows_the_ready_made_lecture_and_no_other_step(person, server):
    page, items = person(PROJECTOR), FIFTY_MINUTES.items
    visit(page, f"{server.url}/teach/lectures/fifty-minutes")
    button(page, "Present").click()
    for number, item in enumerate(items, start=1):
        at(page, f"{number} of {len(items)}")
        lesson, name = (item.lesson, item.step) if item.kind == "step" else ("by-eye", "try")
        assert f"/lessons/{lesson}?projector" in page.url
        on_step(page, name)
        shown = page.locator(".step:visible")
        for _ in range(shown.locator(".line[hidden]").count() + shown.locator(".question").count()):
            page.keyboard.press("PageDown")
        settle(page)
        expect(shown.locator(".line[hidden], .reply.right[hidden]")).to_have_count(0)
        hidden = page.locator(".steps").evaluate("(prose) => prose.scrollHeight - prose.clientHeight")
        assert (number, overflow(page), hidden) == (number, [0, 0], 0)
        page.keyboard.press("PageDown")
    at(page, "The end")
    click_to(page, "The end")
    click_to(page, f"{len(items)} of {len(items)}", "PageUp")


def test_the_place_survives_going_back_a_reload_a_detour_and_a_lost_connection(page, server):
    open_lecture(page, server.url, step("bell-to-parabola", "algebra"), scene(NOISY), scene(lab.OPENING))
    notes = another_tab(page, page.url)
    button(page, "Present").click()
    at(page, "1 of 3")
    lines = page.locator(".line:visible")
    count = page.locator("[data-step=algebra] .line").count()
    for _ in range(count - 1):
        page.keyboard.press("ArrowRight")
    expect(lines).to_have_count(count)
    click_to(page, "2 of 3")
    expect(notes.locator("li[aria-current]")).to_contain_text("A scene in the explorer")
    enter(page, "data.sigma", 2)
    changed = coefficients(page)
    reload(page)
    at(page, "2 of 3")
    assert coefficients(page) == changed
    click_to(page, "1 of 3", "PageUp")
    expect(lines).to_have_count(count)
    page.keyboard.press("PageUp")
    expect(lines).to_have_count(count - 1)

    page.get_by_role("link", name="Lesson 5").click()
    shows(page, "Paused at item 1 of 3")
    reload(page)
    button(page, "Back to the lecture").click()
    at(page, "1 of 3")
    expect(lines).to_have_count(count - 1)

    page.keyboard.press("Escape")
    assert serious_violations(page) == []
    page.route("**/lab?*", lambda route: route.abort(), times=1)
    button(page, "A scene in the lab").click()
    shows(page, "the server did not answer")
    at(page, "1 of 3")
    page.keyboard.press("Escape")
    button(page, "A scene in the lab").click()
    at(page, "3 of 3")
    click_to(page, "2 of 3", "PageUp")
    assert coefficients(page) == changed
    forgive(page, "ERR_FAILED")


def test_presenting_leaves_the_teachers_own_work_and_answers_as_they_were(page, server):
    visit(page, f"{server.url}/lessons/by-eye")
    page.locator(".option:visible").first.click()
    visit(page, server.url)
    enter(page, "data.sigma", 0.4)
    own, progress = coefficients(page), page.evaluate("localStorage['whysquared.by-eye']")
    open_lecture(page, server.url, step("by-eye", "predict"), step("by-eye", "squares"), scene(NOISY))
    button(page, "Present").click()
    at(page, "1 of 3")
    expect(page.locator(".reply:visible")).to_have_count(0)
    page.keyboard.press("PageDown")
    click_to(page, "2 of 3")
    click_to(page, "3 of 3")
    press(page, "add-outlier")
    changed = coefficients(page)

    # A detour to the same page shows the teacher's own work, and the browser's Back returns to the lecture.
    page.get_by_role("link", name="Why Squared").click()
    shows(page, "Paused")
    settle(page)
    assert coefficients(page) == own
    page.go_back()
    at(page, "3 of 3")
    assert coefficients(page) == changed
    page.keyboard.press("Escape")
    button(page, "End the lecture").click()
    in_editor(page)
    button(page, "Item 3: Present from here").click()
    at(page, "3 of 3")
    assert coefficients(page) not in (own, changed)

    other = another_tab(page, server.url)
    assert coefficients(other) == own
    visit(other, f"{server.url}/lessons/by-eye")
    on_step(other, "predict")
    assert other.evaluate("localStorage['whysquared.by-eye']") == progress


def test_a_question_takes_the_figure_that_was_chosen_and_the_lecture_can_change_meanwhile(page, server):
    question = {"kind": "number", "text": "What is the slope?", "right": 0.75}
    asking = {"kind": "question", "question": question, "figure": "next"}
    open_lecture(page, server.url, step("by-eye", "try"), asking, scene(NOISY), step("by-eye", "reveal"))
    editor = another_tab(page, page.url)
    button(page, "Item 2: Present from here").click()
    at(page, "2 of 4")
    panel = page.get_by_role("region", name="Question for the class")
    expect(panel).to_contain_text("What is the slope?")
    expect(panel).not_to_contain_text("0.75")
    expect(page.locator(".ledger")).to_be_hidden()
    drag(page, page.get_by_test_id("point").first, 0, -60)
    changed = coefficients(page)
    page.keyboard.press("PageDown")
    expect(panel).to_contain_text("0.75")
    button(editor, "Item 1: Remove").click()
    lists(editor, "What is the slope?", "A scene in the explorer", "The least-squares line")
    at(page, "1 of 3")
    click_to(page, "2 of 3")
    expect(panel).to_be_hidden()
    assert coefficients(page) == changed


@pytest.mark.parametrize("viewport", [PROJECTOR, DESKTOP])
def test_the_explorer_and_the_lab_fit_a_projector(person, server, viewport):
    page = person(viewport)

    def fits():
        hidden = page.locator(".panel").evaluate("(panel) => panel.scrollHeight - panel.clientHeight")
        assert (overflow(page), hidden) == ([0, 0], 0)
        assert page.locator(".area").first.bounding_box()["height"] > 250

    for path in ("", "lab"):
        visit(page, f"{server.url}/{path}")
        press(page, "Projector")
        assert page.url.endswith("?projector")
        fits()
        reload(page)
        fits()
        page.keyboard.press("Escape")
        expect(page.get_by_role("navigation", name="Site")).to_be_visible()
    open_lecture(page, server.url, scene(NOISY), scene(lab.OPENING))
    button(page, "Present").click()
    at(page, "1 of 2")
    fits()
    click_to(page, "2 of 2")
    fits()
