"""Leaving out rows and changing a column's reading, before a file is used."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driving import coefficients, press, visit
from tests.browser.lab.test_lab import upload

WEEKS, HEIGHTS = [1, 2, 4, 5, 7], [2.1, 3.4, 9.9, 6.2, 8.3]
ROWS = "".join(f"Week {week},{height}\n" for week, height in zip(WEEKS, HEIGHTS, strict=True))
FILE = f"when,height\n{ROWS}Average,5.98\n"


@pytest.fixture
def lab(page, server):
    visit(page, f"{server.url}/lab")
    return page


def wait_until_read(page):
    page.wait_for_selector("#preview[data-state=read]")


def test_rows_and_readings_are_changed_with_the_keyboard(lab):
    upload(lab, FILE)
    expect(lab.locator(".lab-notices .warning")).to_contain_text("Week 1")
    expect(lab.get_by_label("Use row 7")).not_to_be_checked()
    lab.get_by_label("Read when as").select_option(label="First number only")
    wait_until_read(lab)
    expect(lab.locator(".lab-notices .warning")).to_have_count(0)

    lab.get_by_label("Read height as").focus()
    for key in "Tab", "ArrowDown", "ArrowDown", "Space":
        lab.keyboard.press(key)
    expect(lab.locator("#preview [role=status]")).to_contain_text("4 rows")
    expect(lab.get_by_label("Use row 4")).to_be_focused()
    lab.keyboard.press("Tab")
    expect(lab.get_by_role("button", name="Use this data")).to_be_focused()
    press(lab, "Use this data")
    assert coefficients(lab) == pytest.approx(np.polyfit(np.delete(WEEKS, 2), np.delete(HEIGHTS, 2), 1)[::-1])


def test_a_row_is_ticked_back_and_a_refused_change_is_taken_back(lab):
    upload(lab, FILE)
    lab.get_by_label("Use row 7").check()
    expect(lab.locator("#preview [role=status]")).to_contain_text("6 rows")
    lab.get_by_label("Read height as").select_option(label="Text")
    expect(lab.locator("#preview [role=status]")).to_contain_text("No column of numbers")
    expect(lab.get_by_role("button", name="Use this data")).to_be_disabled()
    lab.get_by_label("Read height as").select_option(label="Numbers")
    expect(lab.locator("#preview [role=status]")).to_contain_text("6 rows")
    assert all("422" in error for error in lab.errors)
    lab.errors.clear()


def test_a_tick_on_a_later_page_keeps_that_page(lab):
    upload(lab, "x,y\n" + "".join(f"{x},{x % 7}\n" for x in range(120)))
    lab.locator("#preview").get_by_role("button", name="Later").click()
    lab.get_by_label("Use row 90", exact=True).uncheck()
    expect(lab.locator("#preview [role=status]")).to_contain_text("119 rows")
    expect(lab.get_by_label("Use row 90", exact=True)).to_be_in_viewport()
