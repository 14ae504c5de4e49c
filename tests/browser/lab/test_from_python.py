"""A fit made in Python, opened by its link or its scene file, is the fit that the lab shows."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import whysquared
from tests.browser.driving import coefficients, settle, shows, transfer, visit
from whysquared.stats import StudentT, fit


def plants(n):
    rng = np.random.default_rng(3)
    frame = pd.DataFrame({"days": rng.uniform(1, 9, n), "plot": rng.choice([2, 10, 100], n)})
    return frame.assign(height=frame.days + rng.standard_t(3, n), count=rng.integers(1, 5, n))


def test_a_link_opens_the_same_fit(page, server):
    data = plants(60)
    ours = fit(data.days, data.height, noise=StudentT(df=3), weights=data["count"], groups=data["plot"])
    visit(page, whysquared.link(ours, site=server.url))
    shows(page, "Shift from 10 to 2")
    assert coefficients(page) == pytest.approx(ours.coefficients)
    shows(page, f"{ours.nll:.2f}")
    expect(page.get_by_test_id("data-chart")).to_contain_text("height")


def test_a_scene_file_opens_the_same_fit(page, server, tmp_path):
    data = plants(3000)
    ours = fit(data.days, data.height, degree=2)
    file = whysquared.save_scene(ours, tmp_path / "fit.json")
    visit(page, f"{server.url}/lab")
    transfer(page, "drop", file.read_text(encoding="utf-8"), file.name)
    shows(page, f"{ours.nll:.2f}")
    settle(page)
    assert coefficients(page) == pytest.approx(ours.coefficients)
