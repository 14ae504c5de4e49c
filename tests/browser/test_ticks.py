"""The page's choice of ticks, on axes of every size."""

import itertools
import math

import numpy as np
import pytest

from tests.browser.driving import visit

TICKS = """async (cases) => {
    const main = new URL(document.body.dataset.release, location);
    const { ticksOf } = await import(new URL("charts/ticks.js", main));
    return cases.map(([low, high, kind, ems]) => ticksOf({ low, high, kind, ticks: null }, ems, "x"));
}"""
PLAIN = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-")


def read(label):
    if label.lstrip("−").startswith("10") and label[-1] in "⁰¹²³⁴⁵⁶⁷⁸⁹" and "×" not in label:
        label = label.replace("10", "1×10")
    return float(label.replace("×10", "e").translate(PLAIN))


def random_axes(count):
    rng = np.random.default_rng(0)
    for _ in range(count):
        ems, span = rng.uniform(15, 70), 10 ** rng.uniform(-30, 30)
        low = span * rng.normal() * 10 ** rng.uniform(-1, 9)
        yield low, low + span, "linear", ems
        yield span, span * 10**10 ** rng.uniform(-3, 2), "log", ems


def test_ticks_are_round_true_and_apart(page, server):
    visit(page, f"{server.url}/lessons")
    examples = [(-0.5, 10.5, "linear", 40), (0, 0.3, "linear", 20), (0.8, 120, "log", 40)]
    assert [" ".join(label for _, label in ticks) for ticks in page.evaluate(TICKS, examples)] == [
        "0 2 4 6 8 10",
        "0 0.1 0.2 0.3",
        "1 2 5 10 20 50 100",
    ]
    cases = list(random_axes(1000))
    for (low, high, kind, ems), ticks in zip(cases, page.evaluate(TICKS, cases), strict=True):
        assert (2 if ems > 40 else 0) <= len(ticks) <= 10, (low, high, kind, ems)
        place = math.log if kind == "log" else float
        at = [ems * (place(value) - place(low)) / (place(high) - place(low)) for value, _ in ticks]
        assert all(-0.01 < spot < ems + 0.01 for spot in at)
        assert [read(label) for _, label in ticks] == pytest.approx([value for value, _ in ticks], 1e-15, 0)
        for (left, (_, one)), (right, (_, other)) in itertools.pairwise(zip(at, ticks, strict=True)):
            assert right - left > 0.5 * (len(one) + len(other)) / 2
