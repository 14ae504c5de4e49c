"""A printed fit says what statsmodels says, and printing never fails or refits."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from whysquared.errors import InputError
from whysquared.stats import FAMILIES, Gaussian, Huber, Poisson, StudentT, fit
from whysquared.stats.linear import intervals

RNG = np.random.default_rng(1)
FRAME = pd.DataFrame({"dose": RNG.uniform(0, 9, 40), "site": RNG.choice(["2", "10", "100"], 40)})
FRAME["effect"] = FRAME.dose + RNG.normal(size=40)


def numbers_after(label, text):
    row = re.search(rf"^{re.escape(label)}  (.*)", text, re.MULTILINE)[1]
    return [float(each) for each in re.findall(r"-?\d[\d.]*", row.replace("−", "-"))]


def test_it_prints_the_numbers_of_statsmodels_beside_their_names():
    text = str(fit(FRAME.dose, FRAME.effect, groups=FRAME.site, degree=2, level=0.9))
    theirs = smf.ols("effect ~ dose + I(dose**2) + site", FRAME).fit()
    rows = {
        "Intercept, for 10": "Intercept",
        "dose": "dose",
        "dose²": "I(dose ** 2)",
        "Shift from 10 to 2": "site[T.2]",
        "Shift from 10 to 100": "site[T.100]",
    }
    for label, term in rows.items():
        expected = [theirs.params[term], theirs.bse[term], *theirs.conf_int(0.1).loc[term]]
        assert numbers_after(label, text) == pytest.approx(expected, rel=1e-4)
    assert text.index("to 2 ") < text.index("to 100 ")
    assert numbers_after("Standard deviation σ", text) == pytest.approx([(theirs.ssr / 40) ** 0.5], rel=1e-4)
    assert numbers_after("R²", text) == pytest.approx([theirs.rsquared], rel=1e-4)
    assert numbers_after("NLL of all the points", text) == pytest.approx([-theirs.llf], abs=0.005)
    # statsmodels does not count σ as a parameter.
    assert numbers_after("AIC", text) == pytest.approx([theirs.aic + 2], abs=0.005)
    assert text.startswith("Gaussian noise, fitted to 40 points in 3 groups\neffect = ")
    assert "90% confidence interval" in text


@pytest.mark.parametrize(
    ("model", "said", "unsaid"),
    [
        ({"noise": StudentT(df=3)}, "Student-t noise (ν = 3)", "R²"),
        ({"noise": Huber(2)}, "2 (assumed)", "estimated"),
        ({"prior_sd": 0.5}, "95% credible interval", "AIC"),
        ({"log_scale_degree": 1}, "(it varies with x)", "estimated"),
        ({"weights": FRAME.dose}, "σ at weight 1", "\nR²"),
        ({"intercept": False}, "Note: Without an intercept", "Intercept"),
    ],
)
def test_it_describes_the_model(model, said, unsaid):
    text = repr(fit(FRAME.dose, FRAME.effect, **model))
    assert said in text
    assert unsaid not in text


def test_printing_leaves_refits_to_the_summary(monkeypatch):
    fitted = fit(FRAME.dose[:10], FRAME.effect[:10], log_scale_degree=1)
    with monkeypatch.context() as patch:
        patch.delattr(intervals, "Bootstrap")
        assert "summary()" in repr(fitted)
    assert numbers_after("dose", fitted.summary())[1] == pytest.approx(fitted.standard_errors[1], rel=1e-4)
    assert "summary()" not in fitted.summary()


def test_the_inference_of_least_squares_says_what_it_holds():
    assert "cooks_distance, degrees_of_freedom, leverage" in repr(fit(FRAME.dose, FRAME.effect).least_squares)


def test_coefficients_that_overflow_are_explained():
    text = repr(fit(FRAME.dose * 1e60, FRAME.effect, degree=4))
    assert "The coefficients cannot be shown: x is too large" in text
    assert numbers_after("NLL of all the points", text)


@settings(max_examples=300)
@given(
    rows=st.lists(st.tuples(*[st.integers(-3, 3) | st.none()] * 3), min_size=1, max_size=14),
    units=st.tuples(*[st.sampled_from([1, 1, 1e-90, 1e90])] * 2),
    noise=st.sampled_from([*(family() for family in FAMILIES.values()), Gaussian(1.0)]),
    model=st.fixed_dictionaries(
        {},
        optional={
            "degree": st.integers(0, 3),
            "intercept": st.booleans(),
            "log_scale_degree": st.integers(0, 2),
            "prior_sd": st.just(1.0),
        },
    ),
    grouped=st.booleans(),
)
def test_whatever_can_be_fitted_can_be_printed(rows, units, noise, model, grouped):
    x, y, third = np.array(rows, dtype=float).T
    try:
        fitted = fit(x * units[0], y * units[1], noise=noise, groups=third > 0 if grouped else None, **model)
    except InputError:
        reject()
    text = " ".join(repr(fitted).split())
    assert all(notice.message in text for notice in fitted.notices)
    assert not re.search(r"\b(nan|inf)\b", text)


def test_rounding_neither_shows_as_a_deviance_nor_closes_an_interval():
    lines = fit([1], [10**12], noise=Poisson(), degree=0).summary().splitlines()
    assert lines[4].endswith("27.631019 to 27.631023")  # log 10¹² ± 1.96 ÷ 10⁶
    assert lines[6].split() == ["Deviance", "0.00"]
