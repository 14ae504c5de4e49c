"""Times the lab in a browser: `python -m tests.benchmarks.lab_load`.

Sliders are dragged; then a file of 100,000 rows goes from being chosen to being fitted and drawn.
"""

import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from openpyxl import Workbook
from playwright.sync_api import sync_playwright

from tests.browser.driving import DESKTOP, choose, launch, press, settle, text, visit, watched, with_axes
from tests.servers import serve

ROWS = 100_000
RUNS = 3

DRAG = """async (path) => {
    const range = document.querySelector(`.slider[data-path="${path}"] [type=range]`);
    const frame = () => new Promise(requestAnimationFrame);
    const chart = document.querySelector("[data-testid=data-chart]");
    const seen = new Set();
    range.dispatchEvent(new Event("pointerdown"));
    const began = performance.now();
    for (let share = 0; share < 1; share = (performance.now() - began) / 3000) {
        range.value = Number(range.min) + share * (range.max - range.min);
        range.dispatchEvent(new Event("input"));
        await frame();
        seen.add(chart.dataset.coefficients);
    }
    range.dispatchEvent(new Event("pointerup"));
    return (1000 * seen.size) / (performance.now() - began);
}"""


def write_files(folder):
    rows = np.random.default_rng(0).normal(50, 10, (ROWS, 3)).round(3)
    np.savetxt(folder / "rows.csv", rows, "%.3f", ",", header="a,b,y", comments="")
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [["a", "b", "y"], *rows.tolist()]:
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


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        serve() as server,
        sync_playwright() as playwright,
        launch(playwright) as browser,
        watched(browser, viewport=DESKTOP) as page,
    ):
        visit(page, f"{server.url}/lab")
        with_axes(page)
        choose(page, "model.noise.family", "student_t")
        print(f"Engel, two models, dragging ν: {page.evaluate(DRAG, 'model.noise.df'):.0f} updates/s")
        page.locator("[name=source]").select_option("simulated")
        settle(page)
        print(f"100 points, two models, dragging σ: {page.evaluate(DRAG, 'data.sigma'):.0f} updates/s")
        press(page, "Add a model")
        press(page, "Add a model")
        print(f"100 points, four models, dragging σ: {page.evaluate(DRAG, 'data.sigma'):.0f} updates/s")

        for file in write_files(Path(folder)):
            runs = [load(page, file) for _ in range(RUNS)]
            read, fit, edit = map(statistics.median, zip(*runs, strict=True))
            totals = ", ".join(f"{run[0] + run[1]:.2f}" for run in runs)
            print(
                f"{file.name}: preview {read:.2f} s, fit {fit:.2f} s (totals {totals}); editor {edit:.2f} s"
            )


if __name__ == "__main__":
    main()
