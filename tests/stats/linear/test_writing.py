"""Numbers and equations as people read them."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.stats.oracles import cloud
from whysquared.stats import fit, format_number

PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (-0.0, "0"),
        (2.5, "2.5"),
        (-0.123456, "−0.1235"),
        (9999.6, "10000"),
        (1234567.8, "1234568"),
        (1e9, "1×10⁹"),
        (4e-15, "4×10⁻¹⁵"),
        (0.00012, "0.00012"),
        (np.nan, "undefined"),
        (-np.inf, "−∞"),
    ],
)
def test_numbers(value, text):
    assert format_number(value) == text


@pytest.mark.parametrize(
    ("x", "intercept", "slope", "text"),
    [
        ([400, 900, 5000], 147.47538852, 0.48517842, "y = 147.4754 + 0.485178 x"),
        ([0.1, 0.2, 0.3, 0.7], 0, 3, "y = 0 + 3 x"),
        ([5e14, 7e14, 9e14], -2, -4.25e-15, "y = −2 − 4.25×10⁻¹⁵ x"),
        ([1, 2, 3], 4.1, 0, "y = 4.1 + 0 x"),
    ],
)
def test_lines(x, intercept, slope, text):
    assert fit(x, intercept + slope * np.array(x)).equation() == text


def test_names_and_digits():
    result = fit([[1, 0], [0, 1], [1, 1], [2, 5]], [1 / 3 + 2, 1 / 3 - 1, 1 / 3 + 1, 1 / 3 - 1])
    assert result.equation(("area", "age"), "price", digits=3) == "price = 0.333 + 2 area − 1 age"


def evaluate(equation, **variables):
    code = re.sub(r"[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"**\g<0>", equation.removeprefix("y = ")).translate(PLAIN)
    return eval(re.sub(r"(?<=[\dx]) (?=[x(])", "*", code.replace("×", "*")), variables)


@pytest.mark.parametrize("origin", [0, -40, 2020, 1.76e12])
@pytest.mark.parametrize("level", [0, 1e9])
@pytest.mark.parametrize(("degree", "intercept"), [(1, True), (3, True), (9, True), (3, False)])
def test_the_printed_equation_reproduces_the_curve(origin, level, degree, intercept):
    x, y = cloud(1)
    result = fit(x + origin, y + level, degree=degree, intercept=intercept)
    tolerance = 1e-3 * max(np.ptp(y), np.ptp(result.fitted))
    assert_allclose(evaluate(result.equation(), x=x + origin), result.fitted, rtol=0, atol=tolerance)


def test_several_far_predictors_are_printed_centred():
    x, y = cloud(2, predictors=2)
    x += [1.76e9, 0]
    result = fit(x, y)
    assert "(x1 − 176000000" in result.equation()
    assert_allclose(evaluate(result.equation(), x1=x[:, 0], x2=x[:, 1]), result.fitted, atol=1e-4)
