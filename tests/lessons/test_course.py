"""What holds for every lesson's steps, questions and figure."""

import re
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whysquared.errors import InputError
from whysquared.lessons import LESSONS
from whysquared.scene import BuiltIn, Column, Edits, ModelSpec, NoiseSpec, Simulated, Table
from whysquared.web.replies import to_json

pytestmark = pytest.mark.parametrize("lesson", LESSONS.values(), ids=list(LESSONS))


def test_it_runs_from_a_prediction_to_a_check(lesson):
    phases = [step.phase for step in lesson.steps]
    assert (phases[0], phases[-1]) == ("Predict", "Remember")
    assert {"Try", "See", "Explain", "Challenge", "Check"} <= set(phases)
    assert all(step.asks for step in lesson.steps if step.phase in ("Predict", "Check"))
    assert len(lesson.questions) == sum(bool(step.asks) for step in lesson.steps)


@pytest.mark.anyio
async def test_its_page_has_every_step_in_order(client, lesson):
    page = (await client.get(f"/lessons/{lesson.slug}")).text
    assert re.findall(r'data-step="(.*?)"', page) == [step.name for step in lesson.steps]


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
    step = data.draw(st.sampled_from([*(step.name for step in lesson.steps), ""]))
    check_picture_or_reason(lesson, odd, knobs=knobs, step=step)


def test_every_step_gives_a_picture_or_a_reason_for_every_odd_scene(lesson):
    for step, odd in product(lesson.steps, ODD_PARTS):
        check_picture_or_reason(lesson, odd, step=step.name)


def check_picture_or_reason(lesson, odd, **parts):
    scene = lesson.opening.model_copy(update=parts | odd)
    try:
        picture, checked = lesson.view.picture(scene), lesson.view.knobs_of(scene)
        assert to_json([picture, *(action(scene, checked) for action in lesson.view.actions.values())])
        assert lesson.challenge(scene, checked).message
        assert lesson.onward(scene, checked).page in ("explorer", "lab")
    except InputError:
        assert odd
    else:
        assert all(chart.x.low < chart.x.high and chart.y.low < chart.y.high for chart in picture.charts)
