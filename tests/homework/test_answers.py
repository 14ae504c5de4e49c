import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whysquared.errors import InputError
from whysquared.homework.answers import judge, read_number
from whysquared.homework.parts import Line, Points
from whysquared.homework.tasks import TASKS
from whysquared.homework.tasks.most_likely_sigma import MostLikelySigma
from whysquared.homework.tasks.three_point_nll import ThreePointNll
from whysquared.homework.variants import for_practice

TYPED = {
    1.25: [
        "1.25",
        "1,25",
        " 1.25 ",
        "+1.25",
        "= 1.25",
        "≈1,25",
        "5/4",
        "5 / 4",
        "1 1/4",
        "1¼",
        "2,5/2",
        "125e-2",
    ],
    -0.4: ["-0.4", "−0,4", "– 0.4", "-.4", "-,4", "- 2/5", "2/-5", "\u00a0−\u202f0.4", "-0. 4", "－０．４"],
    1.125: ["1,125", "1.125"],
    0.75: ["3/4", "¾", "3⁄4", "0 ,75", "٠٫٧٥"],
    -1.5: ["-1 1/2", "−1½"],
    1234.5: ["1,234.5", "1.234,5", "1 234,5"],
    12: ["12", "12.", "12,0"],
}


@pytest.mark.parametrize(("typed", "value"), [(each, value) for value in TYPED for each in TYPED[value]])
def test_a_number_is_read_as_people_type_it(typed, value):
    assert read_number(typed) == pytest.approx(value)


@pytest.mark.parametrize(
    "typed",
    ["", " ", "-", "abc", "1.2.3", "1/0", "1/2/3", "2²", "1+2", "nan", "inf", "1e999", "1 2", "--1", "75%"],
)
def test_anything_else_is_refused_and_not_guessed_at(typed):
    with pytest.raises(InputError, match="answer"):
        read_number(typed)


@given(st.text("0123456789.,/-−+e ½%²", max_size=12) | st.text(max_size=40))
def test_any_text_gives_a_finite_number_or_a_refusal(typed):
    try:
        assert math.isfinite(read_number(typed))
    except InputError as error:
        assert error.field == "answer"


@pytest.mark.parametrize("task", TASKS.values())
def test_the_tolerance_is_the_boundary(task):
    variant = for_practice(task, 1)
    offsets = 0, 1, -1, 1.1, -1.1, 1e7
    states = [judge(variant, variant.key + each * task.tolerance).state for each in offsets]
    assert states == ["right", "right", "right", "near", "near", "wrong"]
    for slip in variant.slips:
        assert judge(variant, round(slip.value, task.places)).advice == slip.advice


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (14 / 4 + 1.5 * math.log(8 * math.pi), "the 2 in the quadratic term"),
        (14 / 8, "left out the log term"),
        (14 / 8 + 3 * math.log(2), r"$2\pi$"),
        (14 / 8 + 1.5 * math.log10(8 * math.pi), "base 10"),
    ],
)
def test_slips_in_an_nll_are_named(answer, advice):
    residuals_1_2_3 = ThreePointNll(Line(1, 1), 2, Points((1, 2, 3), (3, 1, 7)))
    assert advice in judge(residuals_1_2_3, round(answer, 2)).advice


def test_dividing_by_n_minus_2_is_named():
    sse_is_84 = MostLikelySigma(Line(0, 0), Points((1, 2, 3, 4, 5, 6, 7), (5, 0, -3, -4, -3, 0, 5)))
    assert judge(sse_is_84, 3.46).state == "right"
    assert "$n - 2$" in judge(sse_is_84, 4.10).advice
