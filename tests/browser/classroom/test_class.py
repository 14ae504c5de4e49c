"""A live class in real browsers, on plain http as in a school."""

import csv
import json

import httpx
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.classroom.attending import join, key_of, on_step, site, start, vote
from tests.browser.driving import (
    PROJECTOR,
    coefficients,
    drag,
    forgive,
    overflow,
    press,
    serious_violations,
    settle,
    shows,
    text,
    visit,
)
from tests.proxy import PREFIX, nginx
from tests.servers import free_port, serve, wait_until
from whysquared.lessons import LESSONS
from whysquared.lessons.by_eye import OPENING
from whysquared.scene import points_of


def test_a_teacher_and_three_students_fit_by_eye_and_vote(person, server):
    teacher = person(PROJECTOR)
    link = start(teacher, site(server))
    code = link.partition("#")[2]
    assert link == f"{site(server)}/class#{code}"
    students = [join(person(), link), join(person(color_scheme="dark"), link), person()]
    visit(students[2], f"{site(server)}/class")
    assert not serious_violations(students[2])
    students[2].get_by_label("The code on the teacher’s screen").fill(f"{code[:3]} {code[3:]}".lower())
    students[2].keyboard.press("Enter")
    shows(teacher, "3 joined")

    lines = []
    for number, student in enumerate(students):
        drag(student, student.locator(".handle").first, 0, 40 + 20 * number)
        press(student, "Send my line")
        shows(student, "Your answer was received")
        lines.append(coefficients(student))
    shows(teacher, "3 answered")
    for page in (teacher, students[1]):
        assert "east squares" not in page.locator(".board .figure").inner_html()
        assert not serious_violations(page)
    press(teacher, "Show answers")
    points = points_of(OPENING)
    for page in (teacher, *students):
        shows(page, "3 lines fitted by eye")
        settle(page)
        assert coefficients(page) == pytest.approx(np.polyfit(points.x, points.y, 1)[::-1])
    shows(students[0], "Your line")
    assert overflow(teacher) == [0, 0]

    teacher.get_by_label("Another question").select_option("by-eye.why")
    press(teacher, "Ask")
    for student, option in zip(students, [0, 1, 2], strict=True):
        vote(student, option)
    press(teacher, "Stop voting")
    shows(students[0], "Answers are closed")
    press(teacher, "Ask again")
    for student, option in zip(students, [2, 0, 2], strict=True):
        shows(student, "Choose one")
        vote(student, option)
    press(teacher, "Show answers")
    shares = ["33% (1)", "33% (1)", "33% (1)", "0% (0)", "33% (1)", "67% (2)"]
    for page in (teacher, students[1]):
        expect(page.locator(".share")).to_have_text(shares)
        expect(page.locator(".option[data-right]")).to_contain_text("needs a reason. Correct")
        assert not serious_violations(page)
    shows(students[1], "A is not correct")

    with teacher.expect_download() as download:
        press(teacher, "Download results")
    rows = list(csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines()))
    assert [row["choice"][0] for row in rows[:6]] == list("ABCCAC")
    assert [[float(row["intercept"]), float(row["slope"])] for row in rows[6:]] == lines

    secret = key_of(teacher, code)
    assert secret not in teacher.content() + " ".join(teacher.requests) + server.output
    press(teacher, "End class")
    press(teacher, "End and delete")
    for page in (teacher, *students):
        shows(page, "The class has ended")
        forgive(page, "404")


def test_students_follow_a_lesson_explore_and_rejoin(person, server):
    teacher = person(PROJECTOR)
    student = join(person(), start(teacher, site(server)))
    visit(teacher, f"{site(server)}/lessons/by-eye?projector")
    teacher.get_by_role("switch", name="Follow me").click()
    on_step(student, "predict")

    press(teacher, "Ask the class")
    vote(student, 1)
    shows(teacher, "1 answered")
    press(teacher, "Stop voting")
    shows(teacher, "Reopen")
    bar, tools = (teacher.locator(name).bounding_box() for name in (".class-bar .asking", ".tools"))
    assert bar["x"] + bar["width"] <= tools["x"]
    press(teacher, "Show answers")
    shows(student, "B is correct")
    assert overflow(teacher) == [0, 0]
    assert not serious_violations(teacher) and not serious_violations(student)

    teacher.get_by_role("button", name="Step 7").click()
    teacher.keyboard.press("PageDown")
    drag(teacher, teacher.locator(".handle").first, 0, 60)
    expect(student.locator("[data-value=sse]").first).to_have_text(text(teacher, "sse"))
    expect(student.locator(".line:visible")).to_have_count(2)
    assert not [address for address in student.requests if "/views/" in address]

    press(student, "Back")
    teacher.get_by_role("button", name="Step 3").click()
    student.reload()
    shows(student, "Rejoin the teacher")
    on_step(student, "explain")
    press(student, "Rejoin the teacher")
    on_step(student, "squares")

    student.get_by_role("link", name="Explorer").click()
    press(student, "Rejoin the teacher")
    on_step(student, "squares")
    press(student, "Leave")
    expect(student.locator(".class-bar")).to_have_count(0)


def test_a_table_too_large_for_a_link_is_followed_and_fetched_once(person, server, tmp_path):
    x = np.random.default_rng(0).normal(size=3000)
    columns = [{"name": "x", "values": x.tolist()}, {"name": "y", "values": (x + x**2).tolist()}]
    file = tmp_path / "scene.json"
    file.write_text(
        json.dumps({"version": 1, "page": "lab", "data": {"source": "table", "columns": columns}})
    )
    teacher = person(PROJECTOR)
    student = join(person(), start(teacher, site(server)))
    visit(teacher, f"{site(server)}/lab")
    teacher.get_by_role("switch", name="Follow me").click()
    student.wait_for_url("**/lab")

    def followed(scene):
        file.write_text(json.dumps(scene))
        teacher.locator("#share [name=file]").set_input_files(file)
        if scene["model"]["degree"] == 1:
            press(teacher, "Show it to the class")
        expected = np.polyfit(x, x + x**2, scene["model"]["degree"])[::-1]
        drawn = student.locator("[data-coefficients]").first
        wait_until(
            lambda: json.loads(drawn.get_attribute("data-coefficients")) == pytest.approx(expected), 30
        )

    for degree in (1, 2):
        followed(json.loads(file.read_text()) | {"model": {"degree": degree}})
    assert sum(address.endswith("/scene") for address in student.requests) == 1
    shows(student, "Following")


def test_a_reload_and_a_restart_lose_nothing(person, tmp_path):
    options, port = ["--database", f"sqlite:///{tmp_path / 'rooms.db'}"], free_port()
    teacher, student = person(PROJECTOR), person()
    with serve(*options, port=port) as server:
        link = start(teacher, site(server))
        join(student, link)
        drag(student, student.locator(".handle").first, 0, 50)
        line = coefficients(student)
        server.process.kill()
    press(student, "Send my line")
    shows(student, "Not sent yet")
    shows(teacher, "Reconnecting")
    with serve(*options, port=port):
        shows(student, "Your answer was received")
        shows(teacher, "1 answered")
        student.goto("about:blank")
        join(student, link)
        shows(student, "Your answer was received")
        settle(student)
        assert coefficients(student) == line
        teacher.reload()
        shows(teacher, "1 joined")
        for page in (teacher, student):
            page.goto("about:blank")
            forgive(page, "net::ERR")


def test_a_sleeping_phone_holds_no_connection_and_catches_up(person, server):
    teacher = person(PROJECTOR)
    student = join(person(), start(teacher, site(server)))
    hide = """(value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    student.evaluate(hide, True)
    press(teacher, "Stop voting")
    shows(teacher, "Reopen")
    shows(student, "Send my line")
    student.evaluate(hide, False)
    shows(student, "Answers are closed")


def test_a_proxys_refusal_does_not_end_the_class(person, server):
    teacher = person(PROJECTOR)
    start(teacher, site(server))
    teacher.route("**/progress?*", lambda route: route.fulfill(status=404, body="Not Found"), times=1)
    press(teacher, "Stop voting")
    shows(teacher, "Reconnecting")
    press(teacher, "Show answers")
    shows(teacher, "Nobody sent a line")
    forgive(teacher, "404")


@pytest.mark.parametrize("slug", LESSONS)
def test_every_vote_fits_a_projector_with_before_and_after(person, server, slug):
    teacher = person(PROJECTOR)
    code = start(teacher, site(server)).partition("#")[2]
    room = f"{server.url}/api/v1/rooms/{code}"
    student = {"Authorization": f"Bearer {httpx.post(f'{room}/participants').json()['token']}"}
    visit(teacher, f"{site(server)}/lessons/{slug}?projector")
    scrolls = "(box) => box.scrollHeight > box.clientHeight"
    for name in LESSONS[slug].questions:
        steps = [
            step.locator(f"[data-question='{slug}.{name}']").count()
            for step in teacher.locator(".step").all()
        ]
        teacher.locator(".stepper li button").nth(steps.index(1)).click()
        for button in ("Ask the class", "Ask again"):
            press(teacher, button)
            shows(teacher, "0 answered")
            httpx.put(f"{room}/answers/{slug}.{name}", json={"value": 0}, headers=student).raise_for_status()
            press(teacher, "Show answers")
        shows(teacher, "Before")
        assert overflow(teacher) == [0, 0] and not teacher.locator(".steps").evaluate(scrolls)
        teacher.get_by_role("link", name="Class screen").click()
        teacher.locator(".ballot .option[data-right]").click()
        assert overflow(teacher) == [0, 0] and not teacher.locator(".ballot").evaluate(scrolls)
        teacher.get_by_role("link", name="Back to teaching").click()
        teacher.locator(".projector .class-bar").wait_for()


def test_a_frame_without_storage_can_still_take_part(person, server):
    teacher, student = person(PROJECTOR), person()
    student.add_init_script("""for (const name of ["localStorage", "sessionStorage"])
        Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });""")
    join(student, start(teacher, site(server)))
    visit(teacher, f"{site(server)}/lessons/by-eye")
    teacher.get_by_role("switch", name="Follow me").click()
    on_step(student, "predict")
    shows(student, "Following")


def test_a_wrong_code_and_an_unreachable_address_are_explained(person, server):
    page = person()
    visit(page, f"{server.url}/class#CCCCCC")
    shows(page, "No class has that code")
    forgive(page, "404")
    page.get_by_role("button", name="Start a class").click()
    shows(page, "--host 0.0.0.0")
    expect(page.locator(".invitation img")).to_have_count(0)


def test_other_pages_load_nothing_of_the_class(person, server):
    page = person()
    visit(page, f"{server.url}/lessons/by-eye")
    assert not [address for address in page.requests if "/classroom/" in address or "/rooms" in address]


@pytest.mark.services
def test_the_link_works_behind_a_proxy(person):
    with serve("--root-path", PREFIX) as server, nginx(server.port, strip=True) as proxy:
        teacher = person(PROJECTOR)
        link = start(teacher, site(proxy) + PREFIX)
        assert link.startswith(f"{site(proxy)}{PREFIX}/class#")
        student = join(person(), link)
        visit(teacher, f"{site(proxy)}{PREFIX}/lessons/by-eye")
        teacher.get_by_role("switch", name="Follow me").click()
        on_step(student, "predict")
        for page in (teacher, student):
            page.goto("about:blank")
