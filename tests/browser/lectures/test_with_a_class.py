"""What happens between the planned steps of a lecture that a class follows."""

import pytest
from playwright.sync_api import expect

from tests.browser.classroom.attending import on_step, site, vote
from tests.browser.driving import PROJECTOR, press, shows
from tests.browser.lectures.lecturing import at, button, click_to, open_lecture, scene, step
from whysquared.scene import Column, Scene, Simulated, Table


@pytest.fixture
def begin(person, server):
    """Presents the items to a new class of one."""

    def present(*items):
        teacher, phone = person(PROJECTOR), person()
        open_lecture(teacher, site(server), *items)
        button(teacher, "Start a class and present").click()
        invitation = teacher.get_by_role("dialog", name="How to join")
        phone.goto(invitation.locator(".address a").get_attribute("href"))
        shows(phone, "Following")
        click_to(teacher, f"1 of {len(items)}")
        return teacher, phone

    return present


def click_for(teacher, label):
    """The Next button says what the clicker will do."""
    expect(teacher.locator(".lecture-bar .primary")).to_have_text(label)
    expect(teacher.locator(".asking [aria-disabled=true]")).to_have_count(0)
    teacher.keyboard.press("PageDown")


def improvise(teacher, phone):
    press(teacher, "Your own question")
    teacher.get_by_label("Question", exact=True).fill("How many points are there?")
    teacher.get_by_label("Type a number").check()
    button(teacher.get_by_role("dialog"), "Ask the class").click()
    expect(phone.get_by_label("Your answer")).to_be_visible()


def test_the_lecture_goes_on_through_a_scene_with_the_teachers_own_table(begin):
    columns = [Column(name="dose", values=[1, 2, 3, 4, 5]), Column(name="effect", values=[2, 5, 6, 9, 9])]
    own = Scene(page="lab", data=Table(name="Trial", columns=columns))
    teacher, phone = begin(step("by-eye", "squares"), scene(own), scene(Scene()))
    click_to(teacher, "2 of 3")
    press(teacher, "Keep it private")
    shows(phone, "Waiting for the teacher")
    press(teacher, "Show my table")
    press(teacher, "Show it to the class")
    expect(phone.get_by_test_id("data-chart")).to_contain_text("dose")
    click_to(teacher, "3 of 3")


def test_the_clicker_finishes_a_question_that_was_typed_during_the_lecture(begin):
    teacher, phone = begin(scene(Scene()), scene(Scene(data=Simulated(sigma=3))))
    improvise(teacher, phone)
    click_for(teacher, "Next: show the answers")
    shows(phone, "Nobody answered")
    click_for(teacher, "Next: close the question")
    shows(phone, "Following")
    at(teacher, "1 of 2")
    click_for(teacher, "Next")
    at(teacher, "2 of 2")

    improvise(teacher, phone)
    click_to(teacher, "1 of 2", "PageUp")
    shows(phone, "Following")
    expect(teacher.locator(".question-panel")).to_be_hidden()


def test_a_choice_made_before_the_voting_opens_is_counted_and_the_answer_is_explained(begin):
    teacher, phone = begin(step("by-eye", "predict"), step("by-eye", "squares"))
    on_step(phone, "predict")
    phone.locator(".option:visible").nth(2).click()
    click_for(teacher, "Next: ask the class")
    shows(phone, "Your answer was received")
    vote(phone, 3)
    expect(teacher.locator(".tally:visible")).to_have_text("1 answered")
    click_for(teacher, "Next: show the answers")
    expect(teacher.locator(".share")).to_have_text(["0% (0)", "0% (0)", "0% (0)", "100% (1)"])
    expect(teacher.locator(".reply:visible")).to_contain_text("B is correct.")
    expect(phone.locator(".reply:visible")).to_contain_text("D is not correct.")
    expect(phone.locator(".reply:visible")).to_be_in_viewport(ratio=1)
    expect(button(teacher, "Ask again")).to_be_enabled()
    press(teacher, "Ask again")
    click_for(teacher, "Next: show the answers")
    shows(teacher, "Before")
    assert teacher.locator(".steps").evaluate("(prose) => prose.scrollHeight - prose.clientHeight") == 0
    click_for(teacher, "Next")
    at(teacher, "2 of 2")


def test_the_clicker_closes_the_code_that_was_shown_to_a_latecomer(begin):
    teacher, _ = begin(step("by-eye", "squares"), scene(Scene()))
    click_to(teacher, "2 of 2")
    teacher.locator(".shows-qr").click()
    click_to(teacher, "2 of 2")
    expect(teacher.get_by_role("dialog")).to_be_hidden()
