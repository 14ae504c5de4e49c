"""The page of other libraries, and the lab's tabs of code."""

import math
import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    DESKTOP,
    PHONE,
    coefficients,
    overflow,
    press,
    reload,
    serious_violations,
    settle,
    visit,
    watched,
)
from whysquared.libraries.examples import EXAMPLES
from whysquared.libraries.sections import LIBRARIES, sections


def clipboard(page):
    page.context.grant_permissions(["clipboard-read"])
    return page.evaluate("navigator.clipboard.readText()")


def shown(page):
    return {entry.get_attribute("data-entry") for entry in page.locator("[data-entry]:visible").all()}


def test_the_four_numbers_follow_from_each_other_as_the_page_says(page, server):
    visit(page, f"{server.url}/libraries")
    mse, default, full, nll = map(float, page.locator(".ladder td:last-child").all_inner_texts())
    assert default == pytest.approx(mse / (2 * mse) + math.log(mse) / 2, abs=1e-3)
    assert full == pytest.approx(default + math.log(2 * math.pi) / 2, abs=1e-3)
    assert nll == pytest.approx(10 * full, abs=6e-3)


def test_an_address_names_a_model_a_library_or_both(page, server):
    visit(page, f"{server.url}/libraries#huber-r")
    expect(page.locator("#huber h2")).to_be_in_viewport()
    assert shown(page) == {"r"}
    page.locator(".names").get_by_role("link", name="LogisticRegression").click()
    expect(page.locator("#bernoulli-scikit-learn h3")).to_be_in_viewport()
    page.go_back()
    expect(page.locator("#huber-r h3")).to_be_in_viewport()
    visit(page, f"{server.url}/libraries#statsmodels")
    expect(page.locator("#gaussian-statsmodels h3")).to_be_in_viewport()
    page.goto("about:blank")
    visit(page, f"{server.url}/libraries#poisson")
    expect(page.locator("#poisson-statsmodels h3")).to_be_in_viewport()
    visit(page, f"{server.url}/libraries#%22]nothing")
    assert shown(page) == {"statsmodels"}


def test_a_tab_stays_where_it_is_pressed_and_survives_a_reload(page, server):
    visit(page, f"{server.url}/libraries#poisson")
    tab = page.locator("#poisson").get_by_role("radio", name="R", exact=True)
    before = tab.bounding_box()["y"]
    tab.check()
    settle(page)
    assert tab.bounding_box()["y"] == pytest.approx(before, abs=2)
    page.keyboard.press("ArrowLeft")
    assert page.url.endswith("#poisson-statsmodels")
    reload(page)
    expect(page.locator("#poisson-statsmodels h3")).to_be_in_viewport()


def test_copy_gives_the_code_and_the_site_s_own_address(page, server):
    visit(page, f"{server.url}/libraries#student-t-r")
    press(page, "Copy R code for Student-t noise")
    expect(page.locator("#student-t-r [role=status]")).to_have_text("Copied.")
    assert clipboard(page) == sections()["student-t"].entries["r"].code.rstrip()
    press(page, "Copy PyTorch code that scores a network")
    assert f'"{server.url}/api/v1/score"' in clipboard(page)


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_lab_opens_an_example_with_the_same_numbers(page, server, name):
    page.route("**/plotly.min.js", lambda route: route.fulfill(content_type="text/javascript"))
    visit(page, f"{server.url}/libraries#{name}")
    page.locator(f"#{name}").get_by_role("link", name="Open this example").click()
    expect(page.locator("main")).to_contain_text(f"{EXAMPLES[name].fit.nll:.2f}")
    assert coefficients(page) == pytest.approx(EXAMPLES[name].fit.coefficients)


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")])
def test_every_library_fits_the_screen(browser, server, viewport, scheme):
    with watched(browser, viewport=viewport, color_scheme=scheme) as page:
        visit(page, f"{server.url}/libraries")
        assert serious_violations(page) == []
        for library in LIBRARIES.values():
            page.locator("#gaussian").get_by_role("radio", name=library, exact=True).check()
            assert overflow(page)[0] == 0
            cut = "(all) => all.filter((m) => m.scrollWidth > m.clientWidth + 1).map((m) => m.textContent)"
            assert page.locator("math[display]:visible").evaluate_all(cut) == []


def test_the_lab_has_a_tab_for_each_kind_of_code(page, server):
    visit(page, f"{server.url}/lab")
    press(page, "Show the code")
    code = page.get_by_role("textbox", name="Code")
    expect(code).to_have_value(re.compile("import numpy"))
    page.get_by_role("radio", name="PyTorch").check()
    press(page, "Copy")
    assert "torch.optim.LBFGS" in clipboard(page)
    with page.expect_download() as download:
        press(page, "Save script")
    assert download.value.path().read_text(encoding="utf-8") == code.input_value()
    page.get_by_role("radio", name="curl").check()
    assert code.input_value().startswith(f"curl {server.url}/api/v1/fit")
    expect(page.get_by_role("button", name="Save script")).to_be_hidden()
    page.get_by_role("link", name="See how to convert").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("The same loss in your library")
