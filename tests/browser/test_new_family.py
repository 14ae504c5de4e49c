"""Follows the recipe in docs/architecture.md on a copy of the product, and uses the family everywhere."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import optimize, special, stats

from tests.browser.driving import choose, coefficients, enter, link_of, number, press, shows, visit
from tests.lab.test_script import run
from tests.scene.test_stored import STORED, assert_shows_what_it_showed
from tests.servers import serve
from whysquared.datasets import DATASETS
from whysquared.explorer.figure import OPENING
from whysquared.scene import points_of

ROOT = Path(__file__).parents[2]
RECIPE = (ROOT / "docs/architecture.md").read_text(encoding="utf-8").split("## Adding a noise family")[1]
INCOME, FOOD = DATASETS["engel"].columns.values()


def follow_recipe(folder, edit=lambda code: code):
    """Returns the environment in which Python imports the changed copy."""
    package = folder / "whysquared"
    for source, target in (("app", ""), ("static", "static"), ("templates", "templates")):
        shutil.copytree(ROOT / source, package / target)
    file, code = re.search(r"`app/(\S+)`.*?```python\n(.*?)```", RECIPE, re.DOTALL).groups()
    (package / file).write_text(edit(code), encoding="utf-8")
    line, name, file = re.search(r"Add `(.+?)` to `(\w+)` in `app/(\S+)`", RECIPE).groups()
    registry = (package / file).read_text(encoding="utf-8")
    (package / file).write_text(re.sub(rf"(?s)({name} = \[.*?)\]", rf"\1{line}]", registry), encoding="utf-8")
    return {"PYTHONPATH": str(folder)}


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    return follow_recipe(tmp_path_factory.mktemp("product"))


@pytest.fixture(scope="module")
def site(environment):
    with serve(env=environment) as server:
        yield server.url


def post(site, path, **body):
    return httpx.post(f"{site}/api/v1/{path}", json=body, timeout=60, trust_env=False)


def nll(residuals, scale, alpha):
    """This noise is the logit of a Beta(α, α) variable."""
    z = residuals / scale
    log_density = stats.beta.logpdf(special.expit(z), alpha, alpha) + stats.logistic.logpdf(z)
    return (np.log(scale) - log_density).sum()


def most_likely(x, y, alpha, scale=None):
    def objective(v):
        return nll(y - v[0] - v[1] * x, scale or np.exp(v[2]), alpha)

    start = [*np.polyfit(x, y, 1)[::-1], np.log(y.std())]
    options = {"xatol": 1e-9, "fatol": 1e-11, "maxfev": 5000}
    return optimize.minimize(objective, start[: 2 if scale else 3], method="Nelder-Mead", options=options)


def test_the_api_agrees_with_scipy(site):
    data = {"x": INCOME.tolist(), "y": FOOD.tolist()}
    fit = post(site, "fit", **data, noise={"family": "logistic", "alpha": 2.5}).json()
    best = most_likely(INCOME, FOOD, 2.5)
    assert [*fit["coefficients"], np.log(fit["scale"])] == pytest.approx(best.x, rel=1e-5)
    assert fit["nll"] == pytest.approx(best.fun, abs=1e-7)

    fit = post(site, "fit", **data, noise={"family": "logistic"}, degree=0).json()
    assert [*fit["coefficients"], fit["scale"]] == pytest.approx(stats.logistic.fit(FOOD), rel=1e-6)


@pytest.mark.parametrize(
    ("noise", "cause"),
    [
        ({"family": "logistic", "alpha": 0}, "noise.alpha must be at least 0.1"),
        ({"family": "logistic", "df": 2}, "noise.df: is not a parameter of Logistic noise"),
        ({"family": "huber", "alpha": 2}, "noise.alpha: is not a parameter of Huber noise"),
    ],
)
def test_the_api_refuses_a_wrong_parameter(site, noise, cause):
    assert cause in post(site, "fit", x=[1, 2, 3], y=[1, 3, 2], noise=noise).json()["detail"][0]["msg"]


def test_the_schema_describes_it(site):
    schemas = httpx.get(f"{site}/openapi.json", timeout=60, trust_env=False).json()["components"]["schemas"]
    fields = schemas["StrictNoise"]["properties"]
    assert "logistic" in fields["family"]["enum"]
    assert (fields["alpha"]["default"], fields["alpha"]["description"]) == (1, "Logistic: 1 is the logistic.")


def test_the_explorer_draws_it_and_a_link_restores_it(page, person, site):
    visit(page, site)
    expect(page.get_by_label("Shape α", exact=True)).to_be_hidden()
    page.get_by_label("Shape of the noise").select_option(label="Logistic")
    enter(page, "model.noise.alpha", 3)
    points = points_of(OPENING)
    best = most_likely(points.x, points.y, 3, OPENING.model.noise.scale)
    assert coefficients(page) == pytest.approx(best.x, rel=1e-5)
    assert number(page, "nll") == pytest.approx(best.fun, abs=0.006)
    expect(page.locator(".formula > [data-when]").filter(visible=True)).to_contain_text("cosh")
    shows(page, "Logistic fit")
    shows(page, "It changes the loss and the line.")
    shows(page, "Now we assume Logistic noise.")
    slider = page.locator('.slider[data-path="model.noise.alpha"]')
    for scheme, colour in (("light", "#00707d"), ("dark", "#5fd3e0")):
        page.emulate_media(color_scheme=scheme)
        assert slider.evaluate("(slider) => getComputedStyle(slider).getPropertyValue('--ink')") == colour

    press(page, "Share")
    reader = person()
    visit(reader, f"{site}/#{link_of(page).split('#')[1]}")
    expect(reader.get_by_label("Shape α, typed")).to_have_value("3")
    assert coefficients(reader) == coefficients(page)


@pytest.mark.parametrize("link", STORED, ids=lambda link: link["name"])
def test_a_link_made_before_the_family_existed_shows_what_it_showed(site, link):
    scene = post(site, "links/open", fragment=link["fragment"]).json()
    assert_shows_what_it_showed(post(site, f"views/{scene['page']}", scene=scene).json(), link)


def code_shown(page, tab):
    page.get_by_role("radio", name=tab).check()
    return page.get_by_role("textbox", name="Code").input_value()


def test_the_lab_names_it_and_exports_code_that_gives_the_same_numbers(page, site):
    visit(page, f"{site}/lab")
    choose(page, "model.noise.family", "logistic")
    enter(page, "model.noise.alpha", 2.5)
    row = page.get_by_role("row").filter(has_text="A · Logistic (α = 2.5)")
    scores = [float(cell) for cell in row.locator("td").all_text_contents()[-3:]]
    assert scores[0] == pytest.approx(most_likely(INCOME, FOOD, 2.5).fun, abs=0.006)

    press(page, "Show the code")
    page.wait_for_selector("#code")
    script, call = (code_shown(page, name) for name in ("Python", "curl"))
    printed = run(script)
    assert printed["coefficients"] == pytest.approx(coefficients(page), rel=1e-5)
    assert [printed[name] for name in ("NLL", "AICc", "held-out NLL")] == pytest.approx(scores, abs=0.006)
    answer = subprocess.run(shlex.split(call.replace("\\\n", "")), capture_output=True, check=True).stdout
    assert json.loads(answer)["coefficients"] == pytest.approx(coefficients(page))


def test_the_page_of_libraries_sends_its_reader_to_the_lab(site):
    assert "does not cover Logistic noise" in httpx.get(f"{site}/libraries", timeout=60, trust_env=False).text


@pytest.mark.libraries
def test_pytorch_trains_it(site, torch):
    model = {"noise": {"family": "logistic", "alpha": 2.5}}
    scene = {"page": "lab", "data": {"source": "built_in", "name": "engel"}, "model": model}
    printed, best = run(post(site, "lab/code", scene=scene).json()["pytorch"]), most_likely(INCOME, FOOD, 2.5)
    assert [*printed["coefficients"], np.log(printed["scale"])] == pytest.approx(best.x, rel=1e-5)
    assert printed["NLL"] == pytest.approx(best.fun, abs=1e-6)


def python(environment, *arguments):
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True)


def test_it_passes_the_tests_of_every_family(environment):
    done = python(environment, "-m", "pytest", "tests/stats/families", "-k", "Logistic")
    assert done.returncode == 0, done.stdout


def test_a_parameter_cannot_take_the_name_of_another_family_s(tmp_path):
    environment = follow_recipe(tmp_path, lambda code: code.replace("alpha", "df"))
    assert "another name for df" in python(environment, "-c", "import whysquared.scene").stderr
