"""Going through a lesson as a student does: with Next, from the first step to the last."""

from contextlib import contextmanager

from tests.browser.driving import press, settle, visit


def current(page):
    return page.locator(".step:not([hidden])")


def advance(page):
    """False at the end of the lesson."""
    button = page.locator("[data-go=next]")
    if button.is_disabled():
        return False
    button.click()
    settle(page)
    return True


def verdict(page):
    """Whether the server finds the challenge met."""
    with page.expect_response("**/challenge") as reply:
        press(page, "Check my answer")
    judged = reply.value.json()
    page.locator(".challenge .reply").filter(has_text=judged["message"]).wait_for()
    return judged["met"]


def _answer_every_way(page):
    options = current(page).locator(".option").all()
    replies = []
    for option in options:
        option.click()
        replies.append(current(page).locator(".question .reply:visible").inner_text())
    assert len(set(replies)) == len(options)
    assert not options or sum(reply.startswith("Correct.") for reply in replies) == 1


@contextmanager
def walk(page, server, slug):
    """Yields `at(step)`, which goes on to that step and answers its question. No step may be passed over."""
    visit(page, f"{server.url}/lessons/{slug}")
    ahead = [step.get_attribute("data-step") for step in page.locator(".step").all()]

    def at(name):
        assert name == ahead.pop(0)
        while current(page).get_attribute("data-step") != name:
            assert advance(page)
        _answer_every_way(page)

    yield at
    at("remember")
    assert not ahead
