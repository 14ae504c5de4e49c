"""Yes-or-no data and counts in the lab, from pasting them to the right model."""

import numpy as np
import pytest
import statsmodels.api as sm
from playwright.sync_api import expect

from tests.browser.driving import (
    PHONE,
    choose,
    coefficients,
    overflow,
    paste_table,
    press,
    reload,
    serious_violations,
    settle,
    text,
    visit,
)
from whysquared.scene import BuiltIn, ModelSpec, NoiseSpec, Rival, Scene
from whysquared.scene.links import to_fragment
from whysquared.scene.scene import Exercise

RNG = np.random.default_rng(4)
X = np.arange(40) / 4
COUNTS = RNG.poisson(np.exp(0.4 * X - 1))
PASSED = RNG.random(40) < 1 / (1 + np.exp(4 - 0.8 * X))


def paste(page, name, values):
    paste_table(page, f"hours\t{name}\n" + "\n".join(f"{x}\t{y}" for x, y in zip(X, values, strict=True)))
    settle(page)


def test_counts_get_their_model_with_one_press(page, server):
    visit(page, f"{server.url}/lab")
    paste(page, "colonies", COUNTS)
    assert text(page, "headline") == "y looks like a count, so try a Poisson model."
    press(page, "y is not a count")
    assert text(page, "headline").startswith("The data")
    press(page, "Undo")
    press(page, "Use a Poisson model")
    assert coefficients(page) == pytest.approx(sm.Poisson(COUNTS, sm.add_constant(X)).fit(disp=0).params)
    expect(page.locator("[data-table=comparison] tbody th")).to_have_text(
        ["A · Poisson", "B · Poisson, quadratic"]
    )
    for path in ("terms.log_y", "model.log_scale_degree"):
        expect(page.locator(f'[data-path="{path}"]')).to_be_hidden()
    assert not serious_violations(page)

    choose(page, "model.noise.family", "gaussian")
    assert "A density is not a probability" in text(page, "reason")
    page.select_option("select[name=source]", "nile")
    settle(page)
    assert "Poisson" not in page.locator("[data-table=comparison]").inner_text()


def test_a_column_of_words_becomes_y_and_survives_editing(page, server):
    page.set_viewport_size(PHONE)
    visit(page, f"{server.url}/lab")
    paste(page, "passed", np.where(PASSED, "TRUE", "FALSE"))
    press(page, "Use a Bernoulli model")
    expected = pytest.approx(sm.Logit(PASSED, sm.add_constant(X)).fit(disp=0).params)
    assert coefficients(page) == expected
    press(page, "Edit table")
    press(page, "Use this table")
    reload(page)
    assert coefficients(page) == expected
    page.get_by_role("radio", name="Calibration").check()
    expect(page.get_by_text("Calibration of A")).to_be_visible()
    assert text(page, "spread_label") == "Does not apply"
    assert overflow(page)[0] == 0


def test_separated_data_are_explained_and_a_prior_fits_them(page, server):
    visit(page, f"{server.url}/lab")
    paste(page, "passed", (X > 5) * 1)
    press(page, "Use a Bernoulli model")
    expect(page.locator(".showing .status")).to_contain_text("completely separated")
    page.get_by_text("More options").click()
    page.get_by_label("Prior on the slopes").check()
    settle(page)
    intercept, slope = coefficients(page)
    assert -intercept / slope == pytest.approx(5.125, abs=0.05)


def test_built_in_data_open_with_their_own_family(page, server):
    visit(page, f"{server.url}/lab")
    for name, label in (
        ("penguin-sex", "A · Bernoulli"),
        ("doctor-visits", "A · Poisson"),
        ("engel", "A · Gaussian"),
    ):
        page.select_option("select[name=source]", name)
        expect(page.locator("[data-table=comparison] tbody th").first).to_have_text(label)


def test_a_second_predictor_leaves_the_models_different(page, server):
    visit(page, f"{server.url}/lab")
    page.select_option("select[name=source]", "penguin-sex")
    press(page, "Add a predictor")
    expect(page.locator("[data-table=comparison] tbody th")).to_have_text(
        ["A · Bernoulli", "B · Bernoulli, constant"]
    )


def test_a_hidden_verdict_is_neither_shown_nor_announced(page, server):
    rival = Rival(model=ModelSpec(noise=NoiseSpec(family="student_t")))
    scene = Scene(
        page="lab", data=BuiltIn(name="engel"), rivals=(rival,), exercise=Exercise(hidden=("verdict",))
    )
    visit(page, f"{server.url}/lab#{to_fragment(scene)}")
    choose(page, "model.degree", 2)
    expect(page.locator("#announcer")).to_contain_text("Model A is")
    assert "favour" not in page.locator("body").aria_snapshot()
    expect(page.locator(".lab-verdict")).to_be_hidden()
