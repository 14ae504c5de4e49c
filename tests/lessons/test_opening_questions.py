"""The questions of lessons 1 to 6 cannot be guessed, and keep the meaning of stored answers."""

from collections import Counter

from whysquared.classroom.questions import listed
from whysquared.lessons import LESSONS

RIGHT = {
    f"{slug}.{name}": [option.right for option in question.options].index(True)
    for slug, lesson in list(LESSONS.items())[:6]
    for name, question in lesson.questions.items()
}
STORED = {
    "by-eye.balance": 1,
    "by-eye.why": 2,
    "noise-story.histogram": 2,
    "noise-story.enough": 1,
    "why-a-bell.thirty": 1,
    "why-a-bell.bet": 3,
    "likelihood.more": 2,
    "likelihood.meaning": 0,
    "bell-to-parabola.shape": 2,
    "bell-to-parabola.affine": 0,
    "what-sigma-controls.line": 1,
    "what-sigma-controls.wider": 2,
}
"""Browsers and classes store an answer as its position. A question whose options move needs a new name."""


def test_a_stored_right_answer_is_still_right():
    assert STORED.items() <= RIGHT.items()


def test_no_position_is_usually_right():
    assert max(Counter(RIGHT.values()).values()) <= 0.4 * len(RIGHT)


def test_neither_the_shortest_nor_the_longest_option_is_usually_right():
    lengths = {name: [len(option) for option in listed(name).options] for name in RIGHT}
    for extreme in (min, max):
        wins = [name for name, right in RIGHT.items() if lengths[name][right] == extreme(lengths[name])]
        assert len(wins) <= len(RIGHT) / 3, wins


def test_yes_is_right_as_often_as_no_and_neither_stands_alone():
    answers = Counter()
    for name, right in RIGHT.items():
        starts = [option.split()[0].rstrip(".,") for option in listed(name).options]
        if starts[right] in ("Yes", "No"):
            answers[starts[right]] += 1
            assert starts.count(starts[right]) > 1, name
    assert answers["Yes"] > 0
    assert abs(answers["Yes"] - answers["No"]) <= 1
