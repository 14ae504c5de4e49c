"""The scripts are run, and what they print is compared with the lab's numbers."""

import io
import json
import os
import re
import subprocess
import sys
from contextlib import redirect_stdout
from itertools import product

import numpy as np
import pytest

from tests.lab.scenes import analysed, model, scene, table
from whysquared.datasets import DATASETS
from whysquared.lab.exports.pytorch import pytorch_script
from whysquared.lab.exports.rows import CSV_NAME, as_csv
from whysquared.lab.exports.script import python_script
from whysquared.stats import DISCRETE_FAMILIES, FAMILIES, compare

SPREADS = {"estimated": {}, "assumed": {"scale": 0.8}, "varying": {"log_scale_degree": 1}}
FROM_PYTORCH = {"coefficients", "scale", "log scale", "NLL"}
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
    if fitted.candidate.model.noise.is_discrete:
        numbers |= {"standard errors": fit.standard_errors}
        numbers |= {"95% from": fit.coefficient_lower, "95% to": fit.coefficient_upper}
    else:
        numbers |= {"scale": fit.scale} if fit.scale else {"log scale": fitted.log_scale_coefficients}
    if not fitted.candidate.model.prior_sd:
        numbers |= {"AIC": scores.aic, "AICc": scores.aicc}
    if getattr(fit, "least_squares", None):
        robust = fit.least_squares.robust_standard_errors
        numbers |= {"standard errors": fit.standard_errors} | (
            {} if np.isnan(robust).any() else {"robust errors": robust}
        )
        numbers |= {"95% from": fit.coefficient_lower, "95% to": fit.coefficient_upper}
    return numbers


def assert_reproduces(found, fitted, write):
    expected = on_screen(fitted)
    if write is pytorch_script:
        expected = {name: expected[name] for name in expected.keys() & FROM_PYTORCH}
    assert found.keys() == expected.keys()
    for name, value in expected.items():
        # Closer than the last digit on screen: two decimals for scores, five digits for the rest.
        tolerance = {"abs": 0.004} if "NLL" in name or "AIC" in name else {"rel": 1e-5}
        if write is pytorch_script and name == "log scale":
            tolerance = {"rel": 1e-5, "abs": 1e-5}  # This is five digits of the scale itself.
        assert found[name] == pytest.approx(value, **tolerance), name


@pytest.fixture(params=[python_script, pytest.param(pytorch_script, marks=pytest.mark.libraries)])
def write(request):
    """Each of the two scripts."""
    if request.param is pytorch_script:
        request.getfixturevalue("torch")
    return request.param


@pytest.fixture
def check(write, tmp_path, monkeypatch):
    def check(**parts):
        fitted = (found := analysed(scene(**parts))).chosen_fit
        monkeypatch.chdir(tmp_path)
        (tmp_path / CSV_NAME).write_text(as_csv(found), encoding="utf-8-sig", newline="")
        assert_reproduces(run(write(fitted)), fitted, write)

    return check


@pytest.mark.parametrize(("family", "spread", "prior"), list(product(FAMILIES, SPREADS, [None, 0.05])))
def test_every_noise_spread_and_prior(check, family, spread, prior):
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
def test_every_curve_and_transform(check, family, options, terms):
    check(model=model(family, **options), terms=terms, edits={"removed": [137]})


@pytest.mark.parametrize(
    "spec", [model(), model("huber", log_scale_degree=1), model("student_t", prior_sd=5)]
)
@pytest.mark.parametrize("left_out", [0, 1, 2])
def test_several_predictors(check, spec, left_out):
    x = list(DATASETS["penguins"].columns)[1:4]
    check(data="penguins", variables={"x": x}, model=spec, terms={"without": x[:left_out]})


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("options", [{"log_scale_degree": 1}, {"prior_sd": 0.05}])
def test_the_script_finds_the_fit_without_the_lab_s_tie_break(write, family, options):
    found = analysed(scene(model=model(family, **options)))
    script = write(found.chosen_fit)
    alone = re.sub(r"(?m)^( *lab = ).*", r"\1v", script)
    assert alone != script
    assert run(alone)["coefficients"] == pytest.approx(found.chosen_fit.coefficients, rel=1e-5)


@pytest.mark.parametrize("spec", [model(degree=8), model("huber", degree=5)])
def test_powers_of_years(check, spec):
    check(data="nile", model=spec)


@pytest.mark.parametrize(
    "spec",
    [model(), model(degree=2), model("laplace"), model("student_t", log_scale_degree=1), model(prior_sd=1)],
)
@pytest.mark.parametrize(
    ("meaning", "terms"),
    [("weights", {}), ("error_bars", {}), ("error_bars", {"log_y": True, "rescale_errors": True})],
)
def test_groups_and_weights(check, spec, meaning, terms):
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


@pytest.mark.parametrize("family", DISCRETE_FAMILIES)
@pytest.mark.parametrize(
    ("options", "variables", "terms"),
    [
        ({}, {}, {}),
        ({"degree": 0}, {}, {}),
        ({"degree": 3}, {}, {"log_x": True}),
        ({"intercept": False}, {"x": ["x", "z"]}, {}),
        ({}, {"group": "g"}, {}),
        ({"degree": 2, "prior_sd": 0.1}, {"group": "g"}, {}),
        ({"prior_sd": 2}, {"x": ["x", "z"], "weights": "z"}, {"log_y": True}),
    ],
)
def test_yes_or_no_and_counts(check, family, options, variables, terms):
    rng = np.random.default_rng(3)
    x, z = rng.uniform(1, 9, (2, 120))
    noise = DISCRETE_FAMILIES[family]()
    data = table(x=x, z=z, g=["b", "a", "c"] * 40, y=noise.sample(rng, noise.link.inverse(0.5 * x - 2)))
    check(
        data=data, variables={"x": ["x"], "y": "y"} | variables, model=model(family, **options), terms=terms
    )


@pytest.mark.libraries
@pytest.mark.parametrize("family", FAMILIES)
def test_pytorch_finds_a_line_through_every_point(torch, family):
    x = np.arange(8.0)
    fitted = analysed(scene(table(x=x, y=2 * x + 1), model=model(family, log_scale_degree=1))).chosen_fit
    assert run(pytorch_script(fitted))["coefficients"] == pytest.approx([1, 2])


@pytest.mark.parametrize(("name", "family"), [("penguin-sex", "bernoulli"), ("doctor-visits", "poisson")])
def test_built_in_outcomes_and_their_rows(check, name, family):
    check(data=name, model=model(family))
    found = analysed(scene(name, model=model(family)))
    *_, y, mean, residual = np.loadtxt(as_csv(found).splitlines(), delimiter=",", skiprows=1).T
    assert mean == pytest.approx(found.chosen_fit.fit.fitted)
    assert residual == pytest.approx(y - mean)


def test_separated_outcomes_with_a_prior_and_large_counts(check):
    x = np.arange(20.0)
    check(data=table(x=x, y=1.0 * (x > 8)), model=model("bernoulli", prior_sd=10))
    counts = np.random.default_rng(0).poisson(np.exp(5 + x / 2)).astype(float)
    check(data=table(x=x + 2000, y=counts), model=model("poisson"))


@pytest.mark.parametrize("spec", [model(), model("huber")])
def test_the_script_says_to_install_what_it_imports(write, spec):
    script = write(analysed(scene(model=spec)).chosen_fit)
    installed = re.search(r"pip install (.*)", script)[1].split()
    assert sorted(installed) == sorted(set(re.findall(r"^(?:import|from) (\w+)", script, re.MULTILINE)))


def test_a_large_table_is_read_from_the_csv_whatever_its_columns_are_called(write, tmp_path, monkeypatch):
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
    (tmp_path / "model.py").write_text(script := write(found.chosen_fit), encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    assert CSV_NAME in script
    assert "whysquared" not in script
    done = subprocess.run(
        [sys.executable, "model.py"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert_reproduces(printed(done.stdout), found.chosen_fit, write)
