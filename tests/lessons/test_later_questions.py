"""The questions of lessons 7 to 12 cannot be guessed, and keep the meaning of stored answers."""

from collections import Counter

import pytest

from whysquared.classroom.questions import listed
from whysquared.lessons import LESSONS

RIGHT = {
    f"{slug}.{name}": [option.right for option in question.options].index(True)
    for slug, lesson in list(LESSONS.items())[6:12]
    for name, question in lesson.questions.items()
}
STORED = {
    "finds-the-mean.share": 1,
    "finds-the-mean.learns": 3,
    "one-bad-point.tilt": 2,
    "other-noise.slopes": 0,
    "other-noise.symmetry": 2,
    "varying-noise.moves": 1,
    "varying-noise.runaway": 2,
    "varying-noise.trust": 0,
    "gradients.bigger": 0,
    "gradients.convex": 2,
    "other-gaussian.sigma": 2,
    "other-gaussian.which": 1,
}
"""Browsers and classes store an answer as its position. A question whose options move needs a new name."""


def test_a_stored_answer_keeps_its_meaning_or_is_not_shown():
    assert STORED.items() <= RIGHT.items()
    assert "one-bad-point.clear" not in RIGHT


def test_no_position_is_usually_right():
    assert max(Counter(RIGHT.values()).values()) <= 0.4 * len(RIGHT)


@pytest.mark.parametrize("extreme", [min, max])
def test_length_does_not_give_the_right_option_away(extreme):
    lengths = {name: [len(option) for option in listed(name).options] for name in RIGHT}
    wins = [name for name, right in RIGHT.items() if lengths[name][right] == extreme(lengths[name])]
    assert len(wins) <= len(RIGHT) / 3, wins


def test_the_answer_is_sometimes_yes_and_sometimes_no():
    assert {"Yes,", "No,"} <= {listed(name).options[right].split()[0] for name, right in RIGHT.items()}
