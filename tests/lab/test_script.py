"""The scripts are run, and what they print is compared with the lab's numbers."""

import io
import json
import re
import subprocess
import sys
from contextlib import redirect_stdout
from itertools import product

import numpy as np
import pytest

from tests.lab.scenes import analysed, model, scene, table
from whysquared.datasets import DATASETS
from whysquared.lab.exports.rows import CSV_NAME, as_csv
from whysquared.lab.exports.script import python_script
from whysquared.stats import FAMILIES, compare

SPREADS = {"estimated": {}, "assumed": {"scale": 0.8}, "varying": {"log_scale_degree": 1}}
DATA = {"source": "simulated", "n": 81, "shape": "laplace", "intercept": 12}


def printed(output):
    lines = [line.replace(", ", ",").rsplit(" ", 1) for line in output.splitlines() if line[0] != "#"]
    return {name: json.loads(value.replace("nan", "NaN")) for name, value in lines}


def run(script):
    with redirect_stdout(io.StringIO()) as output:
        exec(script, {})
    return printed(output.getvalue())


def on_screen(fitted):
    fit = fitted.fit
    [scores] = compare([fit], log_y=[fitted.candidate.terms.log_y]).models
    numbers = {
        "coefficients": fitted.coefficients,
        "NLL": scores.nll,
        "held-out NLL": scores.held_out_nll * fit.n,
    }
    numbers |= {"scale": fit.scale} if fit.scale else {"log scale": fitted.log_scale_coefficients}
    if not fitted.candidate.model.prior_sd:
        numbers |= {"AIC": scores.aic, "AICc": scores.aicc}
    if fit.least_squares:
        robust = fit.least_squares.robust_standard_errors
        numbers |= {"standard errors": fit.standard_errors} | (
            {} if np.isnan(robust).any() else {"robust errors": robust}
        )
        numbers |= {"95% from": fit.coefficient_lower, "95% to": fit.coefficient_upper}
    return numbers


def assert_reproduces(found, fitted):
    expected = on_screen(fitted)
    assert found.keys() == expected.keys()
    for name, value in expected.items():
        # Closer than the last digit on screen: two decimals for scores, five digits for the rest.
        tolerance = {"abs": 0.004} if "NLL" in name or "AIC" in name else {"rel": 1e-5}
        assert found[name] == pytest.approx(value, **tolerance), name


def check(**parts):
    found = analysed(scene(**parts))
    assert_reproduces(run(python_script(found.chosen_fit)), found.chosen_fit)


@pytest.mark.parametrize(("family", "spread", "prior"), list(product(FAMILIES, SPREADS, [None, 0.05])))
def test_every_noise_spread_and_prior(family, spread, prior):
    spec = model(family, **SPREADS[spread], prior_sd=prior)
    spec["noise"] |= {"tau": 0.27, "df": 3, "delta": 0.9}
    check(data=DATA, model=spec)


@pytest.mark.parametrize("family", ["gaussian", "laplace", "student_t"])
@pytest.mark.parametrize(
    ("options", "terms"),
    [
        ({"degree": 0}, {}),
        ({"degree": 3}, {"log_x": True}),
        ({"intercept": False}, {"log_y": True}),
        ({"degree": 2, "intercept": False, "prior_sd": 0.1}, {}),
        ({"degree": 2, "log_scale_degree": 2}, {"log_x": True, "log_y": True}),
    ],
)
def test_every_curve_and_transform(family, options, terms):
    check(model=model(family, **options), terms=terms, edits={"removed": [137]})


@pytest.mark.parametrize(
    "spec", [model(), model("huber", log_scale_degree=1), model("student_t", prior_sd=5)]
)
@pytest.mark.parametrize("left_out", [0, 1, 2])
def test_several_predictors(spec, left_out):
    x = list(DATASETS["penguins"].columns)[1:4]
    check(data="penguins", variables={"x": x}, model=spec, terms={"without": x[:left_out]})


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("options", [{"log_scale_degree": 1}, {"prior_sd": 0.05}])
def test_the_script_finds_the_fit_without_the_lab_s_tie_break(family, options):
    found = analysed(scene(model=model(family, **options)))
    script = python_script(found.chosen_fit)
    alone = script.replace("fresh, v = v, search(lab, [1e-10])", "fresh = lab = v")
    assert alone != script
    assert run(alone)["coefficients"] == pytest.approx(found.chosen_fit.coefficients, rel=1e-5)


@pytest.mark.parametrize("spec", [model(degree=8), model("huber", degree=5)])
def test_powers_of_years(spec):
    check(data="nile", model=spec)


@pytest.mark.parametrize(
    "spec",
    [model(), model(degree=2), model("laplace"), model("student_t", log_scale_degree=1), model(prior_sd=1)],
)
@pytest.mark.parametrize(
    ("meaning", "terms"),
    [("weights", {}), ("error_bars", {}), ("error_bars", {"log_y": True, "rescale_errors": True})],
)
def test_groups_and_weights(spec, meaning, terms):
    rng = np.random.default_rng(2)
    x, errors, groups = rng.uniform(1, 9, 61), rng.uniform(0.5, 2, 61), ["b", "a", "c"] * 20 + ["alone"]
    y = 20 + x + 3 * (np.array(groups) == "b") + errors * rng.normal(size=61)
    is_least_squares = spec["noise"]["family"] == "gaussian"
    data = table(
        **{
            name: values[: 60 + is_least_squares]
            for name, values in {"x": x, "y": y, "e": errors, "g": groups}.items()
        }
    )
    variables = {"x": ["x"], "y": "y", "group": "g", "weights": "e", "weights_are": meaning}
    check(data=data, variables=variables, model=spec, terms=terms)


@pytest.mark.parametrize("spec", [model(), model("huber")])
def test_the_script_says_to_install_what_it_imports(spec):
    script = python_script(analysed(scene(model=spec)).chosen_fit)
    installed = re.search(r"pip install (.*)", script)[1].split()
    assert sorted(installed) == sorted(re.findall(r"^(?:import|from) (\w+)", script, re.MULTILINE))


def test_a_large_table_is_read_from_the_csv_whatever_its_columns_are_called(tmp_path):
    x, other, noise = np.random.default_rng(1).normal(size=(3, 1500))
    names = ['=1+1,"a"\nraise SystemExit(1)', '"""; é <b>', "y'\\"]
    data = table(**dict(zip(names, [other, x, 2 * x + noise], strict=True)), e=1 + other**2, g=[*names] * 500)
    found = analysed(
        scene(
            data,
            variables={"x": names[:2], "y": names[2], "group": "g", "weights": "e"},
            terms={"without": names[:1]},
            edits={"removed": [3, 9]},
            model=model("huber"),
        )
    )
    (tmp_path / CSV_NAME).write_text(as_csv(found), encoding="utf-8-sig", newline="")
    (tmp_path / "model.py").write_text(script := python_script(found.chosen_fit), encoding="utf-8")
    assert CSV_NAME in script
    assert "whysquared" not in script
    done = subprocess.run(
        [sys.executable, "model.py"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert_reproduces(printed(done.stdout), found.chosen_fit)
