"""A live class loses nobody's work, shares no more than was agreed, and says only what is so."""

import json
import time

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.classroom.attending import follow_me, join, key_of, on_step, site, start, vote
from tests.browser.driving import (
    PROJECTOR,
    another_tab,
    centre,
    coefficients,
    drag,
    enter,
    forgive,
    go_to,
    paste_table,
    press,
    refusal,
    reload,
    serious_violations,
    settle,
    shows,
    visit,
)

MARKS = "hours\tstudent_id\tmark\n1\t90210\t2\n2\t90211\t5\n4\t90212\t5\n"
OFFLINE = "ERR_INTERNET_DISCONNECTED", "ERR_FAILED"


@pytest.fixture
def teacher(person, server):
    page = person(PROJECTOR)
    page.link = start(page, site(server))
    page.code = page.link.partition("#")[2]
    page.room = f"{server.url}/api/v1/rooms/{page.code}"
    return page


@pytest.fixture
def student(person, teacher):
    return join(person(), teacher.link)


def following(student, address):
    student.wait_for_url(address)
    shows(student, "Following")
    settle(student)


def ask_from_the_menu(teacher, name):
    teacher.get_by_label("Another question").select_option(name)
    press(teacher, "Ask")


def test_a_students_work_is_back_after_following(teacher, student, server):
    go_to(student, "Explorer")
    press(student, "add-outlier")
    outliers = coefficients(student)
    go_to(student, "Lab")
    paste_table(student, MARKS)
    table = coefficients(student)

    go_to(teacher, "Explorer")
    follow_me(teacher)
    following(student, f"{site(server)}/")
    assert coefficients(student) == coefficients(teacher) != outliers
    reload(student)
    go_to(teacher, "Lab")
    following(student, "**/lab")
    assert coefficients(student) == coefficients(teacher) != table

    follow_me(teacher, on=False)
    shows(student, "This is your own work again")
    settle(student)
    assert coefficients(student) == table
    visit(student, site(server))
    assert coefficients(student) == outliers


def test_a_student_who_changes_the_teachers_scene_can_still_get_their_own_back(teacher, student, server):
    go_to(student, "Explorer")
    press(student, "add-outlier")
    own = coefficients(student)
    go_to(teacher, "Explorer")
    follow_me(teacher)
    following(student, f"{site(server)}/")
    press(student, "new-sample")
    press(student, "Undo")
    assert coefficients(student) == own

    for way_back in ("My work", "Leave"):
        for _ in range(2):
            press(student, "Rejoin the teacher")
            following(student, f"{site(server)}/")
            press(student, "new-sample")
        press(student, "Rejoin the teacher")
        following(student, f"{site(server)}/")
        press(student, way_back)
        assert coefficients(student) == own


def test_a_new_question_waits_for_a_student_who_is_typing(teacher, student):
    go_to(student, "Lab")
    press(student, "Use your own")
    press(student, "Type a new table")
    student.keyboard.type("17")
    with student.expect_response(lambda reply: "by-eye.why" in reply.text()):
        ask_from_the_menu(teacher, "by-eye.why")
    settle(student)
    student.keyboard.type("5")
    expect(student.get_by_label("x, row 1", exact=True)).to_have_value("175")
    student.locator("#editor").get_by_role("button", name="Close").click()
    shows(student, "Choose one")


def test_following_to_the_end_does_not_finish_a_lesson_or_give_away_an_answer(teacher, student, server):
    visit(teacher, f"{site(server)}/lessons/by-eye")
    follow_me(teacher)
    following(student, "**/by-eye")
    options = student.locator(".step:visible .option")
    borders = set()
    for option in options.all():
        option.click()
        borders.add(option.evaluate("(option) => getComputedStyle(option).boxShadow"))
        expect(student.locator(".reply:visible")).to_have_count(0)
    assert len(borders) == 1
    shows(student, "The answer stays hidden")

    for dot in teacher.locator(".stepper li button").all()[1:]:
        dot.click()
        on_step(student, teacher.locator(".step:visible").get_attribute("data-step"))
    go_to(student, "Lessons")
    expect(student.locator("[data-slug=by-eye] .state")).to_have_text("Started")
    follow_me(teacher, on=False)
    visit(student, f"{site(server)}/lessons/by-eye")
    shows(student, "has a very negative sum")


def test_a_table_goes_to_the_class_only_by_agreement_and_only_the_columns_on_screen(teacher, student):
    def served():
        return httpx.get(f"{teacher.room}/scene").json()

    sent = []
    teacher.on("request", lambda request: "/rooms/" in request.url and sent.append(request.post_data or ""))
    go_to(teacher, "Lab")
    follow_me(teacher)
    following(student, "**/lab")
    paste_table(teacher, MARKS)
    shows(teacher, "every row of “hours” and “mark”")
    assert not serious_violations(teacher)
    teacher.keyboard.press("Escape")
    press(teacher, "Add a model")
    shows(student, "Waiting for the teacher")
    assert served() is None and "hours" not in "".join(sent)

    press(teacher, "Show my table")
    press(teacher, "Show it to the class")
    following(student, "**/lab")
    shows(student, "3 rows fitted")
    assert [column["name"] for column in served()["data"]["columns"]] == ["hours", "mark"]

    teacher.locator(".lab-variables select").nth(1).select_option("student_id")
    press(teacher, "Keep it private")
    shows(student, "Waiting for the teacher")
    assert "90210" not in "".join(sent)


def test_a_teacher_has_several_classes_and_can_carry_one_to_another_browser(teacher, student, person, server):
    second = another_tab(teacher, f"{site(server)}/class")
    press(second, "My classes")
    second.get_by_role("button", name="Start a class").click()
    expect(second.locator(".address a")).not_to_have_attribute("href", teacher.link)
    shows(second, "0 joined")
    reload(teacher)
    shows(teacher, "1 joined")

    press(second, "My classes")
    expect(second.locator(".own-classes li")).to_have_count(2)
    shows(second, "1 joined.")
    assert not serious_violations(second)
    press(second, f"Open class {teacher.code}")
    shows(second, "Which line fits best")
    press(second, "Teacher’s link")
    expect(field := second.get_by_label("Teacher’s link")).not_to_have_value("")
    link, key = field.input_value(), key_of(teacher, teacher.code)
    second.once("dialog", lambda dialog: dialog.accept())
    press(second, "Remove from this browser")
    for tab in (second, teacher):
        expect(tab.locator(".own-classes li")).to_have_count(1)
    assert key not in teacher.evaluate("JSON.stringify(localStorage)")

    at_home = person(PROJECTOR)
    visit(at_home, link[:-5])
    shows(at_home, "wrong or incomplete")
    at_home.goto(link)
    shows(at_home, "1 joined")
    assert key not in at_home.url + "".join(at_home.requests)
    press(at_home, "End class")
    press(at_home, "End and delete")
    shows(student, "The class has ended")
    for page in (at_home, student):
        forgive(page, "403", "404")


def test_a_key_stored_by_the_first_release_still_opens_its_class(person, server):
    opened = httpx.post(f"{server.url}/api/v1/rooms").json()
    seat = {"role": "teacher", "code": opened["code"], "token": opened["teacher_token"]}
    page = person(PROJECTOR)
    visit(page, f"{site(server)}/teach")
    page.evaluate("(seat) => localStorage['whysquared.teacher'] = seat", json.dumps(seat))
    visit(page, f"{site(server)}/class")
    expect(page.locator(".invitation .code")).to_have_text(opened["code"])


def test_a_key_outlives_a_server_that_has_mislaid_its_class(teacher):
    missing = refusal(404, "no_room", "The page must not depend on these words.")
    teacher.route("**/progress*", lambda route: route.fulfill(**missing))
    teacher.reload()
    shows(teacher, "has ended, or is on another server")
    teacher.unroute("**/progress*")
    reload(teacher)
    press(teacher, f"Open class {teacher.code}")
    shows(teacher, "0 joined")
    forgive(teacher, "404")


def test_an_earlier_question_comes_back_with_its_answers(teacher, student, server):
    for name, option in (("by-eye.balance", 1), ("by-eye.why", 0)):
        ask_from_the_menu(teacher, name)
        shows(student, "Choose one")
        vote(student, option)
        press(teacher, "Show answers")
    ask_from_the_menu(teacher, "by-eye.balance")
    shows(teacher, "Reopen")
    press(teacher, "Show answers")
    expect(teacher.locator(".share")).to_have_text(["0% (0)", "100% (1)", "0% (0)", "0% (0)"])
    expect(student.locator(".vote .option").nth(1)).to_have_attribute("aria-pressed", "true")
    visit(teacher, f"{site(server)}/lessons/by-eye?step=check")
    press(teacher, "Back to this question’s answers")
    press(teacher, "Show answers")
    expect(teacher.locator(".share")).to_have_text(["100% (1)", "0% (0)", "0% (0)"])


@pytest.mark.parametrize(("button", "state"), [("Show answers", "revealed"), ("Stop voting", "closed")])
def test_a_double_click_does_not_press_the_button_that_takes_its_place(teacher, button, state):
    moves = []
    teacher.on("request", lambda request: request.url.endswith("/question") and moves.append(request))
    teacher.clock.install()
    place = centre(teacher.get_by_role("button", name=button, exact=True))
    teacher.clock.pause_at(time.time() + 5)
    teacher.mouse.click(*place)
    expect(teacher.locator(".board")).to_have_attribute("data-state", state)
    teacher.mouse.click(*place)
    teacher.clock.resume()
    settle(teacher)
    assert len(moves) == 1


def test_every_tab_of_a_teacher_agrees_about_follow_me(teacher, student, server):
    visit(teacher, f"{site(server)}/lessons/by-eye")
    follow_me(teacher)
    following(student, "**/by-eye")
    board = another_tab(teacher, f"{site(server)}/class")
    shows(board, "1 joined")
    second = another_tab(teacher, f"{site(server)}/lessons/likelihood")
    shows(second, "Lead from this tab")
    board.close()
    press(teacher, "Next")
    on_step(student, "try")

    press(second, "Lead from this tab")
    following(student, "**/likelihood")
    shows(teacher, "Lead from this tab")
    follow_me(second, on=False)
    expect(teacher.get_by_role("switch", name="Follow me")).not_to_be_checked()
    expect(student.locator(".where")).to_be_empty()


def test_phones_wait_while_the_teacher_is_on_a_page_without_a_figure(teacher, student, server):
    for leave in (
        lambda: go_to(teacher, "Lessons"),
        *(lambda path=path: teacher.goto(f"{site(server)}/{path}") for path in ("derivation", "docs")),
    ):
        visit(teacher, f"{site(server)}/lessons/by-eye")
        if not httpx.get(teacher.room).json()["follow_me"]:
            follow_me(teacher)
        following(student, "**/by-eye")
        leave()
        expect(student.locator(".where")).to_have_text("Waiting for the teacher")


def test_an_offline_phone_shows_and_sends_the_same_line(teacher, student):
    handle = student.locator(".handle").first
    x, y = centre(handle)
    student.context.set_offline(True)
    student.mouse.move(x, y)
    student.mouse.down()
    student.mouse.move(x, y + 70, steps=4)
    student.mouse.up()
    shows(student, "cannot be redrawn")
    assert centre(handle) == pytest.approx((x, y + 70), abs=1)
    student.get_by_role("button", name="Send my line").click()
    student.context.set_offline(False)
    shows(student, "Your answer was received")
    settle(student)
    assert centre(handle) == pytest.approx((x, y + 70), abs=1)
    key = {"Authorization": f"Bearer {key_of(teacher, teacher.code)}"}
    (answer,) = httpx.get(f"{teacher.room}/answers/eye-fit", headers=key).json()["answers"]
    assert answer["value"] == coefficients(student)
    forgive(student, *OFFLINE)


def test_a_line_not_yet_sent_survives_a_reload(student):
    drag(student, student.locator(".handle").first, 0, 70)
    line = coefficients(student)
    student.reload()
    shows(student, "Send my line")
    settle(student)
    assert coefficients(student) == line


@pytest.mark.parametrize("moves_on", [False, True])
def test_an_answer_that_came_too_late_says_so(teacher, student, moves_on):
    ask_from_the_menu(teacher, "by-eye.why")
    shows(student, "Choose one")
    student.context.set_offline(True)
    student.locator(".vote .option").first.click()
    press(teacher, "Show answers")
    if moves_on:
        ask_from_the_menu(teacher, "by-eye.balance")
    shows(teacher, "Must this line fit the points well" if moves_on else "Ask again")
    student.context.set_offline(False)
    shows(student, "was not counted")
    expect(student.locator(".vote [aria-pressed=true]")).to_have_count(0)
    forgive(student, *OFFLINE, "409")


def test_a_networks_sign_in_page_is_not_taken_for_the_servers_receipt(teacher, student):
    ask_from_the_menu(teacher, "by-eye.why")
    student.route(
        "**/answers/*", lambda route: route.fulfill(content_type="text/html", body="Sign in"), times=1
    )
    vote(student, 0)
    shows(teacher, "1 answered")


@pytest.mark.parametrize("ending", ["closing the tab", "removing the key"])
def test_a_table_is_no_longer_served_once_its_tab_stops_teaching(teacher, student, server, ending):
    lab = another_tab(teacher, f"{site(server)}/lab")
    paste_table(lab, MARKS)
    follow_me(lab)
    press(lab, "Show it to the class")
    shows(student, "3 rows fitted")
    lab.wait_for_timeout(500)  # The tab is then idle, and no longer between two scenes.
    if ending == "closing the tab":
        lab.close(run_before_unload=True)
    else:
        press(teacher, "Teacher’s link")
        teacher.once("dialog", lambda dialog: dialog.accept())
        press(teacher, "Remove from this browser")
    shows(student, "Waiting for the teacher")
    student.wait_for_timeout(500)
    assert httpx.get(f"{teacher.room}/scene").json() is None


def test_two_browsers_of_one_teacher_do_not_fight_over_the_class(teacher, student, person, server):
    go_to(teacher, "Explorer")
    follow_me(teacher)
    following(student, f"{site(server)}/")
    other = person(PROJECTOR)
    visit(other, f"{teacher.link}.{key_of(teacher, teacher.code)}")
    ask_from_the_menu(other, "by-eye.why")
    shows(student, "Choose one")
    shows(teacher, "Lead from this tab")

    go_to(other, "Lab")
    following(student, "**/lab")
    visit(other, f"{site(server)}/derivation")
    shows(student, "Waiting for the teacher")
    reload(teacher)
    shows(teacher, "Lead from this tab")
    assert httpx.get(teacher.room).json()["lead"] is None


def test_own_work_comes_back_after_a_touch_and_a_reload_and_never_replaces_later_work(
    teacher, student, server
):
    def sigma():
        return student.locator('.slider[data-path="data.sigma"] [type=text]')

    go_to(student, "Explorer")
    go_to(teacher, "Explorer")
    for own in ("1.11", "3.33"):
        enter(student, "data.sigma", own)
        follow_me(teacher)
        expect(sigma()).to_have_value("1.2")
        enter(student, "data.sigma", 2)
        reload(student)
        shows(student, "My work")
        follow_me(teacher, on=False)
        expect(sigma()).to_have_value(own)
    press(student, "Undo")
    reload(student)
    expect(sigma()).to_have_value("2")


def test_own_work_comes_back_on_a_page_that_was_out_of_sight_when_the_class_ended(teacher, student, server):
    go_to(student, "Explorer")
    press(student, "add-outlier")
    own = coefficients(student)
    go_to(teacher, "Explorer")
    follow_me(teacher)
    following(student, f"{site(server)}/")
    press(student, "new-sample")
    go_to(student, "Lessons")
    press(student, "Leave")
    visit(student, site(server))
    assert coefficients(student) == own
