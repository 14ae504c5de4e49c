"""The questions of lessons 1 to 6 cannot be guessed."""

from collections import Counter

from whysquared.classroom.questions import listed
from whysquared.lessons import LESSONS

RIGHT = {
    f"{slug}.{name}": [option.right for option in question.options].index(True)
    for slug, lesson in list(LESSONS.items())[:6]
    for name, question in lesson.questions.items()
}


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
