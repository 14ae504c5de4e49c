"""The questions of lessons 7 to 12 cannot be guessed."""

from collections import Counter

import pytest

from whysquared.classroom.questions import listed
from whysquared.lessons import LESSONS

RIGHT = {
    f"{slug}.{name}": [option.right for option in question.options].index(True)
    for slug, lesson in list(LESSONS.items())[6:12]
    for name, question in lesson.questions.items()
}


def test_no_position_is_usually_right():
    assert max(Counter(RIGHT.values()).values()) <= 0.4 * len(RIGHT)


@pytest.mark.parametrize("extreme", [min, max])
def test_length_does_not_give_the_right_option_away(extreme):
    lengths = {name: [len(option) for option in listed(name).options] for name in RIGHT}
    wins = [name for name, right in RIGHT.items() if lengths[name][right] == extreme(lengths[name])]
    assert len(wins) <= len(RIGHT) / 3, wins


def test_the_answer_is_sometimes_yes_and_sometimes_no():
    assert {"Yes,", "No,"} <= {listed(name).options[right].split()[0] for name, right in RIGHT.items()}
