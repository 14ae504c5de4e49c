"""Browsers and classes store an answer as a question's name and a position, so neither may change."""

import pytest

from whysquared.lessons import LESSONS

RELEASED = {
    "by-eye.balance": (1, 3),
    "by-eye.why": (2, 3),
    "noise-story.histogram": (2, 3),
    "noise-story.enough": (1, 4),
    "why-a-bell.thirty": (1, 4),
    "why-a-bell.bet": (3, 4),
    "likelihood.more": (2, 3),
    "likelihood.meaning": (0, 4),
    "bell-to-parabola.shape": (2, 3),
    "bell-to-parabola.affine": (0, 3),
    "what-sigma-controls.line": (1, 3),
    "what-sigma-controls.wider": (2, 3),
    "finds-the-mean.share": (1, 3),
    "finds-the-mean.learns": (3, 4),
    "one-bad-point.tilt": (2, 3),
    "one-bad-point.clear": (0, 4),
    "other-noise.slopes": (0, 3),
    "other-noise.symmetry": (2, 4),
    "varying-noise.moves": (1, 3),
    "varying-noise.runaway": (2, 3),
    "varying-noise.trust": (0, 4),
    "gradients.bigger": (0, 3),
    "gradients.convex": (2, 4),
    "other-gaussian.sigma": (2, 3),
    "other-gaussian.which": (1, 4),
    "by-eye.perpendicular": (0, 4),
    "likelihood.on-the-line": (0, 3),
    "likelihood.negative": (2, 4),
    "likelihood.area": (3, 4),
    "what-sigma-controls.unbiased": (0, 3),
    "finds-the-mean.real-cost": (3, 4),
    "one-bad-point.squaring": (1, 3),
    "other-noise.leverage": (2, 3),
    "varying-noise.unbiased": (0, 3),
    "any-curve.which-loss": (2, 3),
    "any-curve.branches": (1, 3),
    "any-curve.longer": (2, 3),
    "any-curve.estimates": (0, 4),
    "yes-or-no.straight": (2, 4),
    "yes-or-no.confident": (0, 3),
    "yes-or-no.separated": (1, 4),
    "yes-or-no.why": (3, 4),
    "invent-a-noise.area": (1, 3),
    "invent-a-noise.lopsided": (0, 3),
    "invent-a-noise.two-lines": (2, 3),
    "invent-a-noise.capped": (2, 3),
}
"""The position of each question's right option, and its number of options. New options go at the end."""


@pytest.mark.parametrize("name", RELEASED)
def test_a_stored_answer_keeps_its_question_and_its_mark(name):
    slug, _, question = name.partition(".")
    right, count = RELEASED[name]
    options = LESSONS[slug].questions[question].options
    assert len(options) >= count
    assert [place for place, option in enumerate(options) if option.right] == [right]


def test_every_question_is_listed():
    assert {
        f"{slug}.{name}" for slug, lesson in LESSONS.items() for name in lesson.questions
    } == RELEASED.keys()
