"""The lab in a browser: a file of 100,000 rows goes from being chosen to being fitted and drawn."""

import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from openpyxl import Workbook
from playwright.sync_api import sync_playwright

from tests.browser.driving import DESKTOP, launch, press, settle, text, visit, watched, with_axes
from tests.servers import serve

ROWS = 100_000
RUNS = 3
HEAD = ("100,000 rows", "preview, s", "two fits, s", "in all, s", "opening the editor, s")


def write_files(folder):
    cells = np.random.default_rng(0).normal(50, 10, (ROWS, 3)).round(3)
    np.savetxt(folder / "rows.csv", cells, "%.3f", ",", header="a,b,y", comments="")
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [["a", "b", "y"], *cells.tolist()]:
        sheet.append(row)
    book.save(folder / "rows.xlsx")
    return folder / "rows.csv", folder / "rows.xlsx"


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def load(page, file):
    """Seconds to the preview, from there to the fit, and to open the editor."""

    def read():
        page.locator("#bring [type=file]").set_input_files(file)
        page.wait_for_selector("#preview[data-state=read]")

    def accept():
        page.keyboard.press("Enter")
        settle(page)

    press(page, "Reset")
    press(page, "Use your own")
    seconds = timed(read), timed(accept), timed(lambda: press(page, "Edit table"))
    assert f"all {ROWS:,} rows" in text(page, "rows")
    page.keyboard.press("Escape")
    return seconds


def rows():
    with (
        tempfile.TemporaryDirectory() as folder,
        serve() as server,
        sync_playwright() as playwright,
        launch(playwright) as browser,
        watched(browser, viewport=DESKTOP) as page,
    ):
        visit(page, f"{server.url}/lab")
        with_axes(page)
        for file in write_files(Path(folder)):
            runs = [load(page, file) for _ in range(RUNS)]
            read, fit, edit = map(statistics.median, zip(*runs, strict=True))
            yield file.suffix[1:], *(f"{seconds:.2f}" for seconds in (read, fit, read + fit, edit))
