"""Using the pages as a person would."""

import json
import shutil
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

DESKTOP = {"width": 1366, "height": 768}
PROJECTOR = {"width": 1024, "height": 768}
PHONE = {"width": 390, "height": 844}
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP class.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def launch(playwright):
    """The Chromium on the PATH, or else Playwright's own."""
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)


@contextmanager
def watched(browser, **options):
    """A page in a fresh profile. A test that provokes errors checks and clears `page.errors`."""
    with browser.new_context(**{"reduced_motion": "reduce", **options}) as context:
        page = _new_tab(context, [])
        yield page
        assert not page.errors, page.errors


def _new_tab(context, errors):
    page = context.new_page()
    page.errors = errors
    page.on("pageerror", lambda error: errors.append(error.stack))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    return page


def another_tab(page, url):
    """In the same profile as `page`, and with the same list of errors."""
    tab = _new_tab(page.context, page.errors)
    visit(tab, url)
    return tab


def refusal(status, code, sentence):
    """The arguments with which a route answers as the server does when it refuses."""
    return {"status": status, "json": {"detail": sentence, "code": code, "cause": sentence}}


def forgive(page, *words):
    """Chromium logs each failed request."""
    page.errors[:] = [error for error in page.errors if not any(word in error for word in words)]


def hold_back(page, pattern):
    """Keeps requests waiting, until the function that this returns is called."""
    waiting = []
    holding = [True]
    page.route(pattern, lambda route: waiting.append(route) if holding else route.continue_())

    def release():
        holding.clear()
        for route in waiting:
            route.continue_()
        settle(page)

    return release


def settle(page):
    """Wait until the picture has caught up with the scene."""
    page.wait_for_selector("body[data-ready]", state="attached")
    page.evaluate("""async () => {
        const frame = () => new Promise(requestAnimationFrame);
        do { await frame(); await frame(); } while (document.querySelector("[aria-busy=true]"));
    }""")


def visit(page, url):
    page.goto(url)
    settle(page)


def reload(page):
    page.reload()
    settle(page)


def go_to(page, name):
    """Follow a link in the site's menu."""
    link = page.get_by_role("navigation", name="Site").get_by_role("link", name=name)
    link.click()
    expect(link).to_have_attribute("aria-current", "page")
    settle(page)


def shows(page, words):
    expect(page.get_by_text(words).filter(visible=True).first).to_be_visible()


def link_of(page):
    expect(page.get_by_label("Link", exact=True)).not_to_have_value("")
    return page.get_by_label("Link", exact=True).input_value()


def transfer(page, event, text, name=None):
    """Pastes text, or drops it as a file."""
    page.evaluate(
        """([event, text, name]) => {
            const data = new DataTransfer();
            if (name) data.items.add(new File([text], name));
            else data.setData("text/plain", text);
            const Kind = event === "paste" ? ClipboardEvent : DragEvent;
            const options = { bubbles: true, clipboardData: data, dataTransfer: data };
            document.body.dispatchEvent(new Kind(event, options));
        }""",
        [event, text, name],
    )


def paste_table(page, text):
    transfer(page, "paste", text)
    press(page, "Use this data")


def with_axes(page):
    """Wait for every chart's axes, and its contours if it has any, as a screenshot must."""
    settle(page)
    expect(page.locator(".axes:empty, .axes > p")).to_have_count(0, timeout=60_000)
    settle(page)


def with_plotly(page):
    """Wait until Plotly has taken over from the plain axes."""
    with_axes(page)
    expect(page.locator(".axes:not(:has(.main-svg))")).to_have_count(0, timeout=60_000)


def press(page, name):
    """Press a button, by its test id or its text, and wait for its effect."""
    page.get_by_test_id(name).or_(page.get_by_role("button", name=name, exact=True)).filter(
        visible=True
    ).click()
    settle(page)


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, locator, right, down):
    x, y = centre(locator)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + right, y + down, steps=5)
    page.mouse.up()
    settle(page)


def enter(page, path, value):
    """Type a value beside the slider of a scene path."""
    box = page.locator(f'.slider[data-path="{path}"] [type=text]')
    box.fill(str(value))
    box.press("Enter")
    settle(page)


def choose(page, path, value):
    """Set the menu, tabs or switch of a scene path."""
    field = page.locator(f'.choice[data-path="{path}"]').filter(visible=True)
    if field.locator("select").count():
        field.locator("select").select_option(json.dumps(value))
    elif field.locator("[type=checkbox]").count():
        field.locator("input").set_checked(value)
    else:
        field.locator(f"input[value='{json.dumps(value)}']").check()
    settle(page)


def text(page, name):
    """A live slot's text."""
    return page.locator(f'[data-value="{name}"]').first.text_content()


def number(page, name):
    return float(text(page, name).replace("−", "-").replace(",", "").rstrip("%"))


def coefficients(page, chart="data"):
    return json.loads(page.get_by_test_id(f"{chart}-chart").get_attribute("data-coefficients"))


def serious_violations(page):
    tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
    found = Axe().run(page, options={"runOnly": tags, "resultTypes": ["violations"]}).response["violations"]
    return [
        (violation["id"], [node["target"] for node in violation["nodes"][:3]])
        for violation in found
        if violation["impact"] in ("serious", "critical")
    ]


def overflow(page):
    """How many pixels the page can scroll, across and down."""
    return page.evaluate("""() => {
        const { scrollWidth, scrollHeight } = document.documentElement;
        return [scrollWidth - innerWidth, scrollHeight - innerHeight];
    }""")
