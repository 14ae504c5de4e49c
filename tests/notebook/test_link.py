"""A fit made in Python opens in the lab as the same fit."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import whysquared
from whysquared.errors import InputError
from whysquared.lab import VIEW
from whysquared.lab.analysis import Analysis
from whysquared.scene.links import from_file, from_fragment
from whysquared.stats import Bernoulli, Gaussian, Huber, Laplace, Poisson, Quantile, StudentT, fit

RNG = np.random.default_rng(2)
FRAME = pd.DataFrame(RNG.uniform(1, 9, (40, 3)), columns=["dose", "age", "precision"])
FRAME["site"] = RNG.choice([2, 10, 100], 40)
FRAME["effect"] = FRAME.dose + FRAME.site / 50 + RNG.normal(size=40)
LINE = fit(FRAME.dose, FRAME.effect)
MODELS = {
    "line": {},
    "arrays": {"x": FRAME[["dose", "age"]].to_numpy(), "y": FRAME.effect.to_numpy()},
    "everything": {"x": FRAME[["dose", "age"]], "weights": FRAME.precision, "groups": FRAME.site},
    "gaps": {"y": FRAME.effect.where(FRAME.age > 2), "groups": FRAME.site.where(FRAME.dose > 2)},
    "one name": {"y": np.log(FRAME.dose), "weights": FRAME.dose, "groups": FRAME.dose > 5},
    "long name": {"x": FRAME.dose.rename("d" * 400), "y": FRAME.effect.rename("d" * 500)},
    "spaces": {"groups": FRAME.site.astype(str) + " "},
    "error bars": {"weights": FRAME.precision, "noise": Gaussian(1)},
    "laplace": {"noise": Laplace(), "degree": 3},
    "huber": {"noise": Huber(0.5, delta=2), "intercept": False},
    "student": {"noise": StudentT(df=2.5), "log_scale_degree": 1},
    "quantile": {"noise": Quantile(tau=0.8), "level": 0.8},
    "bernoulli": {"noise": Bernoulli(), "y": FRAME.age > 5, "groups": FRAME.site},
    "separated": {"noise": Bernoulli(), "y": FRAME.dose > 5, "prior_sd": 2},
    "poisson": {"noise": Poisson(), "y": FRAME.age.round().astype("Int64"), "degree": 2},
    "prior": {"prior_sd": 0.1, "level": 0.9999},
}


def opened(link):
    return from_fragment(link.partition("#")[2])


def in_the_lab(scene):
    return Analysis(scene, VIEW.knobs_of(scene)).chosen_fit.fit


@pytest.mark.parametrize("model", MODELS.values(), ids=list(MODELS))
def test_the_lab_finds_the_same_fit(model):
    ours = fit(**{"x": FRAME.dose, "y": FRAME.effect} | model)
    theirs = in_the_lab(opened(whysquared.link(ours)))
    assert_allclose([*theirs.coefficients, theirs.nll, theirs.n], [*ours.coefficients, ours.nll, ours.n])


def test_the_lab_gets_the_names_and_the_level():
    ours = fit(FRAME.dose, FRAME.effect, weights=FRAME.precision, groups=FRAME.site, level=0.8)
    scene = opened(whysquared.link(ours))
    assert [column.name for column in scene.data.columns] == ["dose", "effect", "precision", "site"]
    assert scene.knobs == {"level": 0.8}


@pytest.mark.parametrize("site", ["https://a.test/why", "https://a.test/why/", "https://a.test/why/lab"])
def test_the_link_starts_with_the_site(site):
    assert whysquared.link(LINE, site=site).startswith("https://a.test/why/lab#scene=")


@pytest.mark.parametrize("site", ["", "localhost:8000", "ftp://a.test", "http://a.test/#x", "http://[", None])
def test_a_site_must_be_an_address(site):
    with pytest.raises(InputError, match=r"^site: .*such as http"):
        whysquared.link(LINE, site=site)


def test_data_too_many_for_a_link_go_in_a_scene_file(tmp_path):
    ours = fit(*RNG.normal(size=(2, 1000)), noise=Laplace())
    with pytest.raises(InputError, match=r"1,000 rows do not fit in a link.*save_scene"):
        whysquared.link(ours)
    scene = from_file(whysquared.save_scene(ours, tmp_path / "fit.json").read_bytes())
    assert_allclose(in_the_lab(scene).coefficients, ours.coefficients)


def test_a_file_that_the_lab_would_refuse_is_not_written(tmp_path):
    huge = fit(RNG.normal(size=(100_000, 11)), RNG.normal(size=100_000))
    with pytest.raises(InputError, match="the lab opens at most 20 MB"):
        whysquared.save_scene(huge, tmp_path / "fit.json")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (range(21), "at most 20 groups"),
        (["a", "a "], "spaces"),
        (["a", " b"], "spaces"),
        (["a", " "], "spaces"),
        (["a", "b" * 301], "characters"),
    ],
)
def test_groups_that_the_lab_would_change_are_refused(labels, cause):
    with pytest.raises(InputError, match=f"^groups: .*{cause}"):
        whysquared.link(fit(FRAME.dose, FRAME.effect, groups=np.resize(labels, 40)))


def test_only_a_fit_has_a_link():
    with pytest.raises(InputError, match=r"^fit: must be the result"):
        whysquared.link(FRAME)


def test_fitting_and_printing_load_neither_pandas_nor_the_web_stack():
    code = "import sys, whysquared.stats as s; repr(s.fit([1, 2, 3], [1, 3, 2])); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True, text=True).stdout
    assert not {"pandas", "plotly", "pydantic", "fastapi", "jinja2"} & set(loaded.split())


def test_the_package_lists_its_calls_and_no_others():
    assert all(callable(getattr(whysquared, name)) and name in dir(whysquared) for name in whysquared.__all__)
    assert not hasattr(whysquared, "typo")
