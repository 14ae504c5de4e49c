import csv
import json
from xml.etree import ElementTree

import numpy as np
import pytest
import statsmodels.api as sm
from openpyxl import Workbook
from playwright.sync_api import expect

from tests.browser.driving import (
    DESKTOP,
    PHONE,
    choose,
    coefficients,
    overflow,
    press,
    serious_violations,
    settle,
    text,
    transfer,
    visit,
    watched,
    with_axes,
)
from whysquared.scene.links import from_fragment

MESSY = """Spring lab

date;who;load;length
;;N;cm
01/04/2025;Al;1.250;3,2
02/04/2025;Bo;2.000;4,1
03/04/2025;Al;3.100;n/a
04/04/2025;Bo;4.000;5,9
05/04/2025;Al;5.200;7,2
06/04/2025;Al;6.000;7,7
Total;;21.550;28,1
"""
DAYS, LOAD, LENGTH = [0, 1, 3, 4, 5], [1250, 2000, 4000, 5200, 6000], [3.2, 4.1, 5.9, 7.2, 7.7]


@pytest.fixture
def lab(page, server):
    visit(page, f"{server.url}/lab")
    return page


def line(x, y):
    return pytest.approx(np.polyfit(x, y, 1)[::-1])


def upload(page, content, name="springs.csv", state="read"):
    press(page, "Use your own")
    buffer = content.encode() if isinstance(content, str) else content
    page.locator("#bring [type=file]").set_input_files({"name": name, "mimeType": "", "buffer": buffer})
    page.wait_for_selector(f"#preview[data-state={state}]")


def apply(page):
    press(page, "Use this table")
    page.wait_for_selector("#editor", state="hidden")
    settle(page)


def scores(page):
    return page.locator("[data-table=comparison] tbody tr").all_inner_texts()


def saved(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path().read_text(encoding="utf-8-sig")


def link(page):
    press(page, "Share")
    expect(field := page.locator("#share [name=link]")).not_to_have_value("")
    return field.input_value()


def test_from_upload_to_comparison_to_link_to_a_fresh_browser(lab, browser):
    upload(lab, MESSY)
    for said in (
        "Left out row 1",
        "Left out row 11",
        "read as 1250",
        "day first",
        "“who”",
        "days since 2025-04-01",
    ):
        expect(lab.locator(".lab-notices")).to_contain_text(said)
    press(lab, "Use this data")
    assert coefficients(lab) == line(DAYS, LENGTH)
    assert [row.split("\t")[0] for row in scores(lab)] == ["A · Gaussian", "B · Laplace"]

    lab.locator(".lab-variables select").nth(1).select_option("load (N)")
    press(lab, "Add a model")
    choose(lab, "model.noise.family", "gaussian")
    choose(lab, "terms.log_y", True)
    lab.get_by_test_id("data-chart").get_by_test_id("point").first.click()
    settle(lab)
    assert coefficients(lab) == line(LOAD[1:], np.log(LENGTH[1:]))
    before = scores(lab), text(lab, "reason"), coefficients(lab)
    assert len(before[0]) == 3

    with watched(browser, viewport=DESKTOP) as fresh:
        visit(fresh, link(lab))
        assert (scores(fresh), text(fresh, "reason"), coefficients(fresh)) == before
    lab.reload()
    settle(lab)
    assert (scores(lab), text(lab, "reason"), coefficients(lab)) == before
    press(lab, "Include them again")
    assert coefficients(lab) == line(LOAD, np.log(LENGTH))


def test_a_guess_and_the_sheet_can_be_switched(lab, tmp_path):
    upload(lab, MESSY)
    lab.locator("#preview [name=dates]").select_option("month_first")
    expect(lab.locator("#preview tbody")).to_contain_text("2025-06-04")
    press(lab, "Use this data")
    assert coefficients(lab) == line([0, 31, 90, 120, 151], LENGTH)

    book = Workbook()
    for sheet, slope in ((book.active, 2), (book.create_sheet("Second"), -3)):
        for row in [("x", "y"), *((x, slope * x + x % 2) for x in range(1, 9))]:
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    upload(lab, (tmp_path / "book.xlsx").read_bytes(), "book.xlsx")
    lab.locator("#preview [name=sheet]").select_option("2")
    expect(lab.locator("#preview tbody")).to_contain_text("-24")
    press(lab, "Use this data")
    assert coefficients(lab) == line(range(1, 9), [-3 * x + x % 2 for x in range(1, 9)])


def test_an_unreadable_file_leaves_the_scene(lab):
    before = scores(lab)
    for content, cause in ((b"%PDF-1.7", "a PDF"), ("x,y\n1,2\n2,1e200\n", "too large to fit")):
        upload(lab, content, state="refused")
        expect(lab.locator("#preview [role=status]")).to_contain_text(cause)
        expect(lab.get_by_role("button", name="Use this data")).to_be_hidden()
        lab.keyboard.press("Escape")
        lab.keyboard.press("Escape")
    assert scores(lab) == before
    assert all("422" in error for error in lab.errors)
    lab.errors.clear()


def test_pasting_dropping_and_undoing(lab):
    opening = coefficients(lab)
    transfer(lab, "paste", "a\tb\n1\t2\n2\t5\n3\t6\n")
    press(lab, "Use this data")
    assert coefficients(lab) == line([1, 2, 3], [2, 5, 6])
    transfer(lab, "drop", "height\n4\n9\n11\n", "one.csv")
    press(lab, "Use this data")
    assert coefficients(lab) == line([1, 2, 3], [4, 9, 11])
    press(lab, "Undo")
    press(lab, "Undo")
    assert coefficients(lab) == opening


def test_a_large_table_is_edited_by_the_page_and_shared_as_a_file(lab):
    x, y = np.random.default_rng(0).normal(size=(2, 20_000)).round(4)
    upload(lab, "x,y\n" + "".join(f"{a},{b}\n" for a, b in zip(x, y, strict=True)))
    press(lab, "Use this data")
    assert "all 20,000 rows" in text(lab, "rows")
    press(lab, "Edit table")
    assert lab.locator("#editor tbody tr").count() == 50
    lab.locator("#editor").get_by_label("Go to row").fill("19,990")
    lab.keyboard.press("Enter")
    lab.get_by_label("y, row 19990").fill("500")
    apply(lab)
    y[19_989] = 500
    assert coefficients(lab) == line(x, y)

    press(lab, "Share")
    expect(lab.locator("#share [role=status]")).to_contain_text("too large for a link")
    file = saved(lab, "Save scene file")
    lab.keyboard.press("Escape")
    press(lab, "Reset")
    transfer(lab, "drop", file, "lab.whysquared.json")
    expect(lab.locator("[data-value=rows]")).to_contain_text("20,000")
    assert coefficients(lab) == line(x, y)


def test_models_and_predictors(lab):
    choose(lab, "model.degree", 3)
    lab.locator("[name=source]").select_option("stack-loss")
    press(lab, "Add a predictor")
    press(lab, "Add a predictor")
    assert coefficients(lab) == pytest.approx([-39.9197, 0.71564, 1.29529, -0.152123], rel=1e-5)
    lab.locator(".lab-uses input").last.uncheck()
    settle(lab)
    assert coefficients(lab) == pytest.approx([-50.3588, 0.671154, 1.29535], rel=1e-5)
    lab.locator("[data-table=comparison] tbody tr").last.click()
    settle(lab)
    assert (text(lab, "letter"), len(coefficients(lab))) == ("B", 4)

    lab.get_by_text("More options").click()
    lab.get_by_label("Prior on the slopes").check()
    settle(lab)
    assert "prior σ₀" in scores(lab)[1]
    press(lab, "Remove model B")
    assert [row.split("\t")[0] for row in scores(lab)] == ["A · Gaussian, without x₃"]
    expect(lab.get_by_label("Prior on the slopes")).not_to_be_checked()


GROUPED = "x,y,error,kind,private\n" + "".join(
    f"{x},{2 * x + 10 * (x % 2) + x % 3},{1 + x % 4},<b>{'ab'[x % 2]},secret {x}\n" for x in range(12)
)


def grouped_and_weighted(kinds):
    x = np.arange(12)
    design = np.column_stack([np.ones(12), x, *(np.array(kinds) == kind for kind in sorted(set(kinds))[1:])])
    return pytest.approx(sm.WLS(2 * x + 10 * (x % 2) + x % 3, design, (1.0 + x % 4) ** -2).fit().params)


def choose_roles(page):
    menus = page.locator(".lab-variables")
    menus.locator("select").first.select_option("y")
    menus.get_by_label("Groups").select_option("kind")
    menus.get_by_label("Error bars or weights").select_option("error")
    settle(page)


def test_groups_and_error_bars_from_a_file_to_an_edit_to_a_link(lab, browser):
    upload(lab, GROUPED)
    press(lab, "Use this data")
    expect(lab.get_by_label("Ignore the groups")).to_be_hidden()
    choose_roles(lab)
    assert coefficients(lab) == grouped_and_weighted(list("ab" * 6))
    expect(lab.locator(".legend").first).to_contain_text("<b>a")

    press(lab, "Edit table")
    lab.get_by_label("kind, row 1", exact=True).fill("c")
    apply(lab)
    expected = grouped_and_weighted(["c", *("ab" * 6)[1:]])
    assert coefficients(lab) == expected
    address = link(lab)
    assert "secret" not in from_fragment(address.partition("#")[2]).model_dump_json()
    with watched(browser, viewport=DESKTOP) as fresh:
        visit(fresh, address)
        assert coefficients(fresh) == expected
        fresh.get_by_label("Ignore the groups").check()
        fresh.get_by_label("Ignore the error bars").check()
        settle(fresh)
        assert coefficients(fresh) == line(range(12), [2 * x + 10 * (x % 2) + x % 3 for x in range(12)])


def test_words_pasted_into_the_editor_can_be_kept_as_groups(lab):
    press(lab, "Use your own")
    press(lab, "Type a new table")
    transfer(lab, "paste", GROUPED.replace(",", "\t"))
    for left in (1, 0):
        lab.get_by_role("button", name="Keep this column as text").first.click()
        expect(lab.get_by_role("button", name="Keep this column as text")).to_have_count(left)
    apply(lab)
    choose_roles(lab)
    assert coefficients(lab) == grouped_and_weighted(list("ab" * 6))


def test_names_stay_text_in_charts_and_exports(lab):
    x, y = "<b>a</b><img src=x>", "=1+1 \"b\" 'c'"
    quoted = y.replace('"', '""')
    upload(lab, f'{x},"{quoted}"\n1,2\n2,5\n3,6\n4,9\n', "<i>mine.csv")
    press(lab, "Use this data")
    with_axes(lab)
    assert set(lab.get_by_test_id("data-chart").locator(".axis-title").all_text_contents()) == {x, y}
    assert next(csv.reader(saved(lab, "Save the rows as CSV").splitlines()))[2:4] == [x, f"'{y}"]
    press(lab, "Share")
    press(lab, "Save a figure for slides or a report")
    assert {x, y} <= set(ElementTree.fromstring(saved(lab, "Save as SVG")).itertext())
    lab.keyboard.press("Escape")
    press(lab, "Show the code")
    exec(saved(lab, "Save script"), script := {})
    assert script["found"][0] == pytest.approx(coefficients(lab))
    lab.keyboard.press("Escape")
    press(lab, "Edit table")
    assert lab.get_by_label("Name of column 1").input_value() == x
    assert not lab.locator("body img").count()


def test_an_exercise_hides_the_way_to_other_data(lab, server):
    exercise = {"prompt": "Mend the spread.", "hidden": ["button.bring", "data.name", "checks"]}
    scene = {"page": "lab", "data": {"source": "built_in", "name": "nile"}, "exercise": exercise}
    made = lab.request.post(
        f"{server.url}/api/v1/links",
        data=json.dumps({"scene": scene}),
        headers={"Content-Type": "application/json"},
    )
    lab.goto(f"{server.url}/lab#{made.json()['fragment']}")
    expect(lab.get_by_text("Mend the spread.")).to_be_visible()
    for hidden in (".lab-checks", "[name=source]", "[data-lab=bring]"):
        expect(lab.locator(hidden)).to_be_hidden()
    transfer(lab, "paste", "a\tb\n1\t2\n")
    assert not lab.locator("dialog[open]").count()


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")])
def test_the_page_and_its_dialogs_are_accessible(browser, server, viewport, scheme):
    with watched(browser, viewport=viewport, color_scheme=scheme, has_touch=viewport is PHONE) as page:
        visit(page, f"{server.url}/lab")
        page.get_by_text("More options").click()
        page.evaluate("scrollTo(0, 0)")
        assert serious_violations(page) == []
        upload(page, MESSY)
        assert serious_violations(page) == []
        press(page, "Use this data")
        press(page, "Add a predictor")
        assert overflow(page)[0] == 0
        for button, dialog in (("Edit table", "#editor"), ("Show the code", "#code")):
            press(page, button)
            page.wait_for_selector(dialog)
            assert serious_violations(page) == []
            page.keyboard.press("Escape")


@pytest.mark.parametrize("rows", [100, 3000])
def test_a_table_that_the_server_keeps_is_the_one_exported(lab, rows, tmp_path, monkeypatch):
    x = np.arange(rows) / 8
    upload(lab, "x,y\n" + "".join(f"{each},{each + each % 3}\n" for each in x))
    press(lab, "Use this data")
    text = saved(lab, "Rows as CSV")
    assert [float(row[2]) for row in csv.reader(text.splitlines()[1:])] == x.tolist()
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lab-rows.csv").write_text(text, encoding="utf-8")
    press(lab, "Show the code")
    exec(saved(lab, "Save script"), script := {})
    assert script["found"][0] == line(x, x + x % 3)


def test_error_bars_and_row_numbers_are_not_taken_for_x_or_y(lab):
    cases = {
        "x,y,err": "x y",
        "t,v,σ": "t v",
        "n,load,length,sd": "load length",
        "y,z,x": "x y",
        ",a,b": "a b",
    }
    for names, expected in cases.items():
        rows = ([row, 7 * row % 5, row**2, 0.5][: names.count(",") + 1] for row in range(1, 7))
        upload(lab, "\n".join([names, *(",".join(map(str, row)) for row in rows)]))
        press(lab, "Use this data")
        menus = [lab.get_by_role("combobox", name=name, exact=True) for name in "xy"]
        assert [menu.input_value() for menu in menus] == expected.split()


def test_the_names_of_twenty_groups_leave_the_charts_their_room(lab):
    upload(lab, "x,y,site\n" + "".join(f"{i},{i % 7},A field with a long name {i % 20}\n" for i in range(60)))
    press(lab, "Use this data")
    lab.get_by_role("combobox", name="Groups").select_option("site")
    for viewport in DESKTOP, PHONE:
        lab.set_viewport_size(viewport)
        for plot in "all", "residuals":
            choose(lab, "knobs.plot", plot)
            for chart in lab.locator(".lab .chart").all():
                outer, area = chart.bounding_box(), chart.locator(".area").bounding_box()
                assert area["height"] > 150
                assert area["y"] + area["height"] <= outer["y"] + outer["height"] + 1
