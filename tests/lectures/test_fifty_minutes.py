from itertools import groupby

from whysquared.lectures import links
from whysquared.lectures.fifty_minutes import FIFTY_MINUTES
from whysquared.lessons import LESSONS

STEPS = [item for item in FIFTY_MINUTES.items if item.kind == "step"]
PARTS = [
    (LESSONS[slug], [LESSONS[slug].step(item.step) for item in items])
    for slug, items in groupby(STEPS, lambda item: item.lesson)
]


def test_it_takes_fifty_minutes_and_fits_in_a_link():
    assert sum(item.minutes for item in FIFTY_MINUTES.items) == 50
    assert links.from_fragment(links.to_fragment(FIFTY_MINUTES)) == FIFTY_MINUTES


def test_each_part_opens_with_a_prediction_and_the_lecture_ends_with_a_check():
    assert [steps[0].phase for _, steps in PARTS] == ["Predict"] * 7 + ["Check"]
    assert all(steps[0].asks for _, steps in PARTS)


def test_each_part_keeps_the_order_of_its_lesson():
    for lesson, steps in PARTS:
        assert steps == [step for step in lesson.steps if step in steps]
