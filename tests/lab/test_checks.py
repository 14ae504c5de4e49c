import numpy as np
import pytest

from tests.lab.scenes import model, picture, scene, table
from whysquared.lab.analysis import Analysis, LabKnobs
from whysquared.lab.checks import BROKEN, CHECKS, UNKNOWN, findings
from whysquared.lessons import LESSONS


def broken(data, **rest):
    analysis = Analysis(scene(data, **rest), LabKnobs())
    return {name for name, (state, _) in findings(analysis.chosen_fit).items() if state == BROKEN}


def samples(shape, n=300, count=40):
    return [broken({"source": "simulated", "n": n, "shape": shape, "seed": seed}) for seed in range(count)]


@pytest.mark.parametrize(
    ("shape", "faults"),
    [
        ("laplace", {"tails"}),
        ("contaminated", {"tails"}),
        ("skewed", {"symmetry", "tails"}),
        ("fan", {"spread"}),
    ],
)
def test_a_fault_is_named_and_the_others_seldom_are(shape, faults):
    assert np.mean([found == faults for found in samples(shape)]) >= 0.8


def test_correlated_noise_is_named():
    assert all("independence" in found for found in samples("correlated"))


@pytest.mark.parametrize("n", [20, 200])
def test_gaussian_noise_seldom_raises_an_alarm(n):
    assert np.mean([bool(found) for found in samples("gaussian", n, 300)]) < 0.08


def test_anscombe_s_quartet():
    found = [broken(f"anscombe-{number}") for number in "1234"]
    assert found == [set(), {"curve"}, {"tails", "influence"}, {"influence"}]


def test_the_right_curve_or_excluding_the_point_mends_its_fault():
    assert "curve" not in broken("anscombe-2", model=model(degree=2))
    assert "row 3" in picture("anscombe-3").values["influence_finding"]
    assert "influence" not in broken("anscombe-3", edits={"removed": [2]})


def test_a_slight_departure_in_many_rows_is_not_called_broken():
    x = np.linspace(0, 1, 50_000)
    y = x + np.random.default_rng(0).normal(size=len(x)) * (1 + 0.1 * x)
    assert "it is slight" in picture(table(x=x, y=y)).values["spread_finding"]


@pytest.mark.parametrize("data", [table(x=[1, 2, 3, 4], y=[1, 3, 2, 5]), table(x=range(20), y=range(20))])
def test_too_few_rows_or_no_noise_is_no_verdict(data):
    values = picture(data).values
    assert {values[f"{check.name}_state"] for check in CHECKS} == {UNKNOWN}


def test_every_check_links_to_a_lesson():
    assert {check.lesson for check in CHECKS} <= LESSONS.keys()
