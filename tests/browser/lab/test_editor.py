"""The lab's table editor: it behaves like a spreadsheet, loses nothing and says only what is true."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    DESKTOP,
    PHONE,
    another_tab,
    coefficients,
    forgive,
    go_to,
    hold_back,
    overflow,
    press,
    reload,
    serious_violations,
    settle,
    text,
    visit,
    watched,
)

READER = "**/api/v1/tables/column"
FOUR_ROWS = "1\t10\t2\t20\t3\t30\t4\t45"
FOUR_SHOWN = [["1", "10"], ["2", "20"], ["3", "30"], ["4", "45"]]
WIDE = "a\tb\tc\ty\n" + "".join(f"{n}\t{n * n % 7}\t{n**3 % 11}\t{3 * n + n % 2}\n" for n in range(1, 10))
NO_STORAGE = """for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
    Object.defineProperty(window, name, { get() { throw new DOMException("No", "SecurityError"); } });
}"""


@pytest.fixture
def lab(page, server):
    visit(page, f"{server.url}/lab")
    return page


def line(x, y):
    return pytest.approx(np.polyfit(x, y, 1)[::-1])


def begin(page, keys=""):
    press(page, "Use your own")
    press(page, "Type a new table")
    write(page, keys)


def write(page, keys):
    """Types, with a press of Tab for each tab character."""
    for index, run in enumerate(keys.split("\t")):
        if index:
            page.keyboard.press("Tab")
        page.keyboard.type(run)


def strike(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def paste(page, copied):
    page.evaluate(
        """(text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            const event = new ClipboardEvent("paste", { bubbles: true, clipboardData });
            document.activeElement.dispatchEvent(event);
        }""",
        copied,
    )


def cell(page, name):
    return page.locator("#editor").get_by_label(name, exact=True)


def tool(page, name):
    return page.locator("#editor").get_by_role("button", name=name, exact=True)


def shown(page):
    """The rows on the editor's page that are not empty."""
    rows = page.locator("#editor tbody tr").evaluate_all(
        "(rows) => rows.map((row) => [...row.querySelectorAll('[inputmode]')].map((box) => box.value))"
    )
    return [row for row in rows if any(row)]


def names(page):
    return [box.input_value() for box in page.locator("#editor thead input").all()]


def remarks(page):
    return page.locator("#editor [role=status]")


def waiting(page):
    return page.locator(".lab-waiting li")


def resume(page, which=""):
    waiting(page).filter(has_text=which).get_by_role("button", name="Continue").click()


def close(page):
    tool(page, "Close").click()


def apply(page):
    tool(page, "Use this table").click()
    page.wait_for_selector("#editor", state="hidden")
    settle(page)


def load(page, copied):
    begin(page)
    paste(page, copied)
    apply(page)


def variables(page):
    return [menu.input_value() for menu in page.locator(".lab-variables select").all()]


def test_typing_a_table(lab):
    begin(lab, "\n".join(map(str, range(1, 10))) + "\n")
    cell(lab, "y, row 1").focus()
    write(lab, "2\n3,5\nlots\n5 %\n−1\n\n7\n8\n1e1\n")
    press(lab, "Use this table")
    expect(remarks(lab)).to_contain_text("Row 3 of “y”: “lots” is not a number")
    expect(cell(lab, "y, row 3")).to_be_focused()
    write(lab, "4")
    expect(remarks(lab)).not_to_contain_text("lots")
    cell(lab, "Use row 5").uncheck()
    cell(lab, "Name of column 2").fill("mass")
    apply(lab)
    assert coefficients(lab) == line([1, 2, 3, 4, 7, 8, 9], [2, 3.5, 4, 5, 7, 8, 10])
    assert (
        text(lab, "rows")
        == "7 rows fitted. 1 row left out because a value is missing. 1 row excluded by you."
    )
    assert variables(lab) == ["mass", "x"]
    expect(waiting(lab)).to_have_count(0)


def test_tab_goes_from_cell_to_cell_and_then_out(lab):
    begin(lab, FOUR_ROWS)
    assert shown(lab) == FOUR_SHOWN
    strike(lab, "Shift+Tab", "Shift+Tab")
    expect(cell(lab, "y, row 3")).to_be_focused()
    strike(lab, "Control+End", "Tab")
    expect(tool(lab, "Use this table")).to_be_focused()
    cell(lab, "x, row 1").focus()
    strike(lab, "Shift+Tab", "Shift+Tab", "Shift+Tab")
    expect(tool(lab, "Add a column")).to_be_focused()
    apply(lab)
    assert coefficients(lab) == line([1, 2, 3, 4], [10, 20, 30, 45])


def test_typing_runs_on_over_a_page_and_enter_returns_to_the_first_column(lab):
    begin(lab, "".join(f"{n}\t{n % 5}\n" for n in range(52)))
    assert shown(lab) == [["50", "0"], ["51", "1"]]
    apply(lab)
    assert coefficients(lab) == line(range(52), np.arange(52) % 5)


def test_arrows_reach_every_control(lab):
    begin(lab, FOUR_ROWS)
    strike(lab, "ArrowLeft", "0")
    assert shown(lab)[3] == ["4", "405"]
    strike(lab, "ArrowUp", "ArrowLeft", "ArrowLeft", "Space")
    expect(cell(lab, "Use row 3")).not_to_be_checked()
    strike(lab, "ArrowUp", "ArrowRight", "ArrowRight", "ArrowRight", "Enter")
    assert shown(lab) == [["1", "10"], ["3", "30"], ["4", "405"]]
    expect(cell(lab, "Use row 2")).not_to_be_checked()
    tool(lab, "Add a column").click()
    strike(lab, "ArrowLeft", "ArrowUp", "Enter")
    assert names(lab) == ["x", "column 3"]


def test_escape_cancels_the_cell_and_then_closes(lab):
    begin(lab, FOUR_ROWS + "\t")
    cell(lab, "y, row 2").click()
    write(lab, "99")
    strike(lab, "Escape")
    expect(cell(lab, "y, row 2")).to_be_focused()
    assert shown(lab) == FOUR_SHOWN
    strike(lab, "Escape")
    expect(waiting(lab)).to_contain_text("Your new table is not fitted yet. 4 rows")
    expect(waiting(lab).get_by_role("button", name="Continue")).to_be_focused()
    strike(lab, "Enter")
    assert shown(lab) == FOUR_SHOWN


@pytest.mark.parametrize("way", ["close", "reload", "back", "closed tab"])
def test_a_draft_survives_with_the_cell_being_typed(page, server, way):
    visit(page, f"{server.url}/lessons")
    go_to(page, "Lab")
    begin(page, FOUR_ROWS)
    if way == "close":
        close(page)
    elif way == "reload":
        reload(page)
    elif way == "back":
        page.go_back()
        page.wait_for_selector("#editor", state="detached")
        page.go_forward()
    else:
        page.close()
        page = another_tab(page, f"{server.url}/lab")
    resume(page)
    assert shown(page) == FOUR_SHOWN
    apply(page)
    expect(page.get_by_role("button", name="Edit table")).to_be_focused()
    reload(page)
    expect(waiting(page)).to_have_count(0)


@pytest.mark.parametrize("rows_below", [0, 99_000])
def test_the_last_key_survives_a_database_that_is_still_busy(lab, rows_below):
    begin(lab)
    paste(lab, "\t\n" * 60 + "123.5\t456.25\n" * rows_below)
    write(lab, FOUR_ROWS[:-1])
    lab.evaluate("""async () => {
        const main = document.querySelector("script").src;
        const { withRecords } = await import(new URL("storage/database.js", main));
        withRecords(async (records) => { for (;;) await records.get("nothing"); }).catch(() => {});
    }""")
    write(lab, FOUR_ROWS[-1])
    reload(lab)
    expect(waiting(lab)).to_have_count(1)
    resume(lab)
    assert shown(lab) == FOUR_SHOWN


def test_two_tabs_do_not_overwrite_each_other(lab):
    begin(lab, "1\t10")
    other = another_tab(lab, lab.url)
    resume(other)
    cell(other, "x, row 2").fill("7")
    close(other)
    write(lab, "\t2\t20\t3\t30")
    close(lab)
    for page in (lab, other):
        expect(waiting(page)).to_have_count(2)
    resume(lab, "2 rows")
    assert shown(lab) == [["1", "10"], ["7", ""]]
    waiting(other).filter(has_text="3 rows").get_by_role("button", name="Discard").click()
    expect(waiting(lab)).to_have_count(1)


def test_without_storage_a_draft_lasts_for_the_visit(page, server):
    page.add_init_script(NO_STORAGE)
    visit(page, f"{server.url}/lab")
    begin(page, FOUR_ROWS)
    close(page)
    expect(waiting(page)).to_contain_text("could not save")
    go_to(page, "Lessons")
    go_to(page, "Lab")
    resume(page)
    assert shown(page) == FOUR_SHOWN
    with page.expect_event("dialog") as asked:
        page.close(run_before_unload=True)
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()


def test_discarding_can_be_undone_and_an_untouched_table_is_not_a_draft(lab):
    begin(lab, "1\t")
    strike(lab, "Control+z", "Escape")
    press(lab, "Edit table")
    close(lab)
    expect(waiting(lab)).to_have_count(0)
    begin(lab, FOUR_ROWS)
    close(lab)
    lab.get_by_role("button", name="Discard").dblclick()
    expect(waiting(lab)).to_contain_text("was discarded")
    press(lab, "Undo discard")
    reload(lab)
    resume(lab)
    assert shown(lab) == FOUR_SHOWN


def test_each_draft_stays_with_its_own_table(lab):
    load(lab, "p\tq\n1\t2\n2\t5\n3\t6\n4\t9\n")
    press(lab, "Edit table")
    cell(lab, "q, row 1").fill("0")
    cell(lab, "Use row 4").uncheck()
    close(lab)
    lab.locator("[name=source]").select_option("nile")
    press(lab, "Edit table")
    assert names(lab) != ["p", "q"]
    write(lab, "1800")
    close(lab)
    load(lab, "r\ts\n1\t1\n2\t3\n3\t4\n")
    expect(waiting(lab)).to_have_count(2)
    resume(lab, "4 rows")
    apply(lab)
    assert (variables(lab), coefficients(lab)) == (["q", "p"], line([1, 2, 3], [0, 5, 6]))
    lab.locator("[name=source]").select_option("nile")
    press(lab, "Edit table")
    assert shown(lab)[0][0] == "1800"


def test_an_edited_table_replaces_its_original_in_the_menu(lab):
    load(lab, "1\t2\n2\t5\n3\t6\n")
    press(lab, "Edit table")
    write(lab, "0")
    apply(lab)
    expect(lab.locator("[name=source] optgroup option")).to_have_count(1)
    press(lab, "Undo")
    assert coefficients(lab) == line([1, 2, 3], [2, 5, 6])


def test_a_point_excluded_while_a_draft_waits_stays_excluded(lab):
    load(lab, "1\t9\n2\t5\n3\t6\n4\t9\n5\t11\n")
    press(lab, "Edit table")
    tool(lab, "Delete row 5").click()
    close(lab)
    lab.get_by_test_id("data-chart").get_by_test_id("point").first.click()
    resume(lab)
    apply(lab)
    assert coefficients(lab) == line([2, 3, 4], [5, 6, 9])


def test_a_paste_lands_at_the_cell_and_is_one_undo_away(lab):
    begin(lab, FOUR_ROWS)
    cell(lab, "y, row 3").click()
    paste(lab, '7\r\n\r\n"1,5"\r\n')
    assert shown(lab) == [*FOUR_SHOWN[:2], ["3", "7"], ["4", ""], ["", "1,5"]]
    expect(lab.locator("#preview")).to_be_hidden()
    reload(lab)
    resume(lab)
    strike(lab, "Control+z")
    assert shown(lab) == FOUR_SHOWN
    paste(lab, "8\n")
    strike(lab, "ArrowUp")
    paste(lab, "5\t6")
    assert shown(lab) == [["1", "10", ""], ["2", "5", "6"], ["3", "8", ""], ["4", "45", ""]]


@pytest.mark.parametrize(
    ("copied", "heading", "rows"),
    [
        ('"load\n(N)"\t"a ""b"""\n1\t2\n', ["load (N)", 'a "b"'], [["1", "2"]]),
        ("t;v\n0,5;2\n", ["t", "v"], [["0,5", "2"]]),
        ("t,v\n1,2\n", ["t", "v"], [["1", "2"]]),
        ("% yield\tv\n1\t2\n", ["% yield", "v"], [["1", "2"]]),
        ("NA\n1,5\n", ["x", "y"], [["NA", ""], ["1,5", ""]]),
        ('5"\t"6\n7\t8', ["x", "y"], [['5"', '"6'], ["7", "8"]]),
    ],
)
def test_pasted_names_quotes_and_separators(lab, copied, heading, rows):
    begin(lab)
    paste(lab, copied)
    assert (names(lab), shown(lab)) == (heading, rows)


def test_a_paste_may_fill_the_table_but_not_overflow_it(lab):
    x, y = np.random.default_rng(0).normal(size=(2, 100_000)).round(4)
    copied = "".join(f"{a}\t{b}\n" for a, b in zip(x, y, strict=True))
    begin(lab, "\n")
    for too_much, limit in ((copied, "100,000 rows"), ("1\t" * 200 + "1", "200 columns")):
        paste(lab, too_much)
        expect(remarks(lab)).to_contain_text(f"at most {limit}")
        assert shown(lab) == []
    strike(lab, "ArrowUp")
    paste(lab, copied)
    expect(remarks(lab)).not_to_contain_text("at most")
    strike(lab, "Control+End", "5", "Tab")
    expect(tool(lab, "Earlier")).to_be_focused()
    reload(lab)
    resume(lab)
    apply(lab)
    assert coefficients(lab) == line(x, [*y[:-1], 5])


def test_undo_and_redo_stay_in_the_editor(lab):
    lab.locator("[name=source]").select_option("nile")
    begin(lab, FOUR_ROWS)
    tool(lab, "Delete row 1").dblclick()
    assert shown(lab) == FOUR_SHOWN[1:]
    strike(lab, "Control+z", "Control+z", "Control+z")
    assert shown(lab) == FOUR_SHOWN[:3]
    strike(lab, "Control+y")
    close(lab)
    resume(lab)
    tool(lab, "Redo").click()
    assert shown(lab) == FOUR_SHOWN
    tool(lab, "Undo").click()
    assert shown(lab)[3] == ["4", ""]
    assert lab.locator("[name=source]").input_value() == "nile"


def test_deleting_keeps_exclusions_variables_and_terms(lab):
    load(lab, WIDE)
    lab.locator(".lab-variables select").first.select_option("y")
    press(lab, "Add a predictor")
    press(lab, "Add a predictor")
    lab.locator(".lab-uses input").last.uncheck()
    press(lab, "Edit table")
    cell(lab, "Use row 5").uncheck()
    apply(lab)
    press(lab, "Edit table")
    tool(lab, "Delete row 2").click()
    tool(lab, "Delete column a").click()
    cell(lab, "Name of column 2").fill("a")
    apply(lab)
    kept = np.array([1, 3, 4, 6, 7, 8, 9])
    assert (variables(lab), coefficients(lab)) == (["y", "b", "a"], line(kept**2 % 7, 3 * kept + kept % 2))

    press(lab, "Edit table")
    tool(lab, "Delete column y").click()
    expect(tool(lab, "Delete column a")).to_be_hidden()
    apply(lab)
    assert (variables(lab), coefficients(lab)) == (["a", "b"], line(kept**2 % 7, kept**3 % 11))


@pytest.mark.parametrize("order", [[0, 1, 2], [2, 1, 0]])
def test_a_column_has_one_convention(lab, order):
    begin(lab, "".join(f"{row}\t{('0,75', '0,875', '1,125')[row]}\t" for row in order))
    apply(lab)
    assert coefficients(lab) == line([0, 1, 2], [0.75, 0.875, 1.125])


def test_a_doubt_is_shown_before_the_table_is_used_and_can_be_switched(lab):
    load(lab, "1\t1.125\n2\t2.5\n")
    press(lab, "Edit table")
    cell(lab, "x, row 3").focus()
    write(lab, "3\t")
    release = hold_back(lab, READER)
    write(lab, "3,125")
    tool(lab, "Use this table").click()
    release()
    expect(remarks(lab)).to_contain_text("“3,125” is read as 3125")
    tool(lab, "Read it as 3.125").click()
    expect(tool(lab, "Read it as 3125")).to_be_visible()
    apply(lab)
    assert coefficients(lab) == line([1, 2, 3], [1.125, 2.5, 3.125])


def test_a_slip_is_refused_even_as_the_only_cell(lab):
    begin(lab)
    for slip, cause in (("1O", "the letter O"), ("2o", "the letter O"), ("5k", "a letter after the number")):
        write(lab, slip)
        tool(lab, "Use this table").click()
        expect(remarks(lab)).to_contain_text(f"“{slip}” has {cause}")
        expect(cell(lab, "x, row 1")).to_have_attribute("aria-invalid", "true")
        expect(cell(lab, "x, row 1")).to_be_focused()
    strike(lab, "Delete")
    expect(remarks(lab)).to_be_empty()
    tool(lab, "Use this table").click()
    expect(remarks(lab)).to_have_text("The table has no numbers yet.")


def test_cells_typed_offline_are_read_when_the_server_is_back(lab):
    begin(lab, "1\t1,125\t")
    expect(remarks(lab)).to_contain_text("1125")
    lab.context.set_offline(True)
    write(lab, "2\t0,5\t3\t4\t")
    expect(remarks(lab)).to_have_text("The server is not answering. Trying again… You can keep typing.")
    expect(lab.locator("#editor [aria-invalid=true]")).to_have_count(0)
    lab.context.set_offline(False)
    expect(remarks(lab)).to_have_text("In “y”, “1,125” is read as 1.125.")
    apply(lab)
    assert coefficients(lab) == line([1, 2, 3], [1.125, 0.5, 4])
    forgive(lab, "Failed to load resource")


def test_a_slow_server_loses_no_keys_and_does_not_cut_typing_short(lab):
    release = hold_back(lab, READER)
    begin(lab, FOUR_ROWS)
    tool(lab, "Use this table").click()
    expect(remarks(lab)).to_contain_text("Reading the numbers")
    cell(lab, "x, row 1").click()
    write(lab, "0\t1")
    release()
    expect(remarks(lab)).to_be_empty()
    write(lab, "2")
    assert shown(lab) == [["0", "12"], *FOUR_SHOWN[1:]]
    apply(lab)
    assert coefficients(lab) == line([0, 2, 3, 4], [12, 20, 30, 45])


def test_built_in_data_open_once_the_server_is_back(lab):
    lab.context.set_offline(True)
    lab.get_by_role("button", name="Edit table").click()
    expect(remarks(lab)).to_contain_text("not answering")
    lab.context.set_offline(False)
    expect(lab.locator("#editor tbody [inputmode]").first).to_be_focused()
    expect(remarks(lab)).to_be_empty()
    forgive(lab, "Failed to load resource")


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "dark"), (PHONE, "light")])
def test_the_editor_and_its_messages_are_accessible(browser, server, viewport, scheme):
    with watched(browser, viewport=viewport, color_scheme=scheme, has_touch=viewport is PHONE) as page:
        visit(page, f"{server.url}/lab")
        begin(page, "1O\t1,125\t")
        tool(page, "Add a column").click()
        expect(tool(page, "Read it as 1.125")).to_be_in_viewport()
        assert serious_violations(page) == []
        close(page)
        assert (serious_violations(page), overflow(page)[0]) == ([], 0)


def test_a_phone_has_a_number_keypad_and_a_minus_sign(browser, server):
    with watched(browser, viewport=PHONE, has_touch=True, is_mobile=True) as page:
        visit(page, f"{server.url}/lab")
        begin(page)
        box = cell(page, "y, row 2")
        box.tap()
        expect(box).to_have_attribute("inputmode", "decimal")
        tool(page, "Change the sign").tap()
        page.keyboard.type("25")
        expect(box).to_have_value("-25")
        tool(page, "Change the sign").tap()
        expect(box).to_have_value("25")
        sizes = page.locator("#editor input:not([type=checkbox])").evaluate_all(
            "(boxes) => boxes.map((box) => parseFloat(getComputedStyle(box).fontSize))"
        )
        assert min(sizes) >= 16
        tool(page, "Undo").tap()
        assert shown(page) == []
