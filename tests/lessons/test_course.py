"""What holds for every lesson's registry entry, template and figure."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whysquared.errors import InputError
from whysquared.lessons import LESSONS
from whysquared.scene import BuiltIn, Column, Edits, ModelSpec, NoiseSpec, Simulated, Table
from whysquared.web.pages.rendering import templates
from whysquared.web.replies import to_json

pytestmark = pytest.mark.parametrize("lesson", LESSONS.values(), ids=list(LESSONS))


def source_of(lesson):
    return templates.loader.get_source(templates, lesson.template)[0]


def steps_of(lesson):
    return dict(re.findall(r'call step\("([\w-]+)", "(\w+)"', source_of(lesson))) | {"remember": "Remember"}


def test_it_runs_from_a_prediction_to_a_check(lesson):
    steps = steps_of(lesson)
    assert next(iter(steps)) == lesson.opening.step
    assert {"Predict", "Try", "See", "Explain", "Challenge", "Check"} <= set(steps.values())
    assert set(re.findall(r'question\("([\w-]+)"\)', source_of(lesson))) == set(lesson.questions)


def test_each_question_has_one_right_answer_and_a_reply_for_each_mistake(lesson):
    for question in lesson.questions.values():
        assert sum(option.right for option in question.options) == 1
        assert len({option.reply for option in question.options}) == len(question.options) >= 3


def test_the_challenge_is_not_met_by_doing_nothing(lesson):
    scene = lesson.opening.model_copy(update={"step": "challenge"})
    assert not lesson.challenge(scene, lesson.view.knobs_of(scene)).met


def knob_values(schema):
    if "enum" in schema:
        return st.sampled_from(schema["enum"])
    if schema["type"] == "boolean":
        return st.booleans()
    low, high = schema["minimum"], schema["maximum"]
    return st.integers(low, high) if schema["type"] == "integer" else st.floats(low, high)


def table(x, y):
    return Table(columns=[Column(name="x", values=x), Column(name="y", values=y)])


ODD_PARTS = [
    {},
    {"data": Simulated(n=1)},
    {"data": Simulated(n=2)},
    {"data": Simulated(n=3, sigma=1e-6, slope=0)},
    {"data": BuiltIn(name="anscombe-4")},
    {"data": table([], [])},
    {"data": table([1, 1, 1, 1], [2, 2, 2, 2])},
    {"data": table([1, 2, 3, 4], [2, 4, 6, 8])},
    {"data": table([1e-90, 2e-90, 3e-90, 5e-90], [1e100, -1e100, 0, 1])},
    {"edits": Edits(removed=tuple(range(2000)))},
    {"edits": Edits(added=((1e100, -1e100),), moved={0: (5, 5)})},
    {"model": ModelSpec(degree=0, noise=NoiseSpec(family="student_t", scale=1e-30))},
    {"model": ModelSpec(degree=3, intercept=False, log_scale_degree=1)},
]


@settings(max_examples=60)
@given(data=st.data())
def test_any_scene_gives_a_picture_or_a_reason(lesson, data):
    fields = lesson.view.knobs.model_json_schema()["properties"]
    knobs = data.draw(
        st.fixed_dictionaries({}, optional={name: knob_values(s) for name, s in fields.items()})
    )
    odd = data.draw(st.just({}) | st.sampled_from(ODD_PARTS))
    step = data.draw(st.sampled_from([*steps_of(lesson), "unknown"]))
    scene = lesson.opening.model_copy(update={"knobs": knobs, "step": step, **odd})
    try:
        picture, checked = lesson.view.picture(scene), lesson.view.knobs_of(scene)
        assert to_json([picture, *(action(scene, checked) for action in lesson.view.actions.values())])
        assert lesson.challenge(scene, checked).message
        assert lesson.onward(scene).page in ("explorer", "lab")
    except InputError:
        assert odd
    else:
        assert all(chart.x.low < chart.x.high and chart.y.low < chart.y.high for chart in picture.charts)
