"""The questions that a class can be asked: the fit by eye, those of the lessons, and the teacher's own."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Literal

from markupsafe import Markup
from pydantic import TypeAdapter, ValidationError

from whysquared.classroom.questions.own import ChoiceQuestion, OwnQuestion
from whysquared.classroom.questions.plain_text import plain_text
from whysquared.classroom.rooms import EYE_FIT, LARGEST_NUMBER, OWN, Value
from whysquared.errors import InputError
from whysquared.lessons import LESSONS, NUMBERS
from whysquared.web.pages.rendering import templates
from whysquared.web.pages.user_text import typeset_user_text
from whysquared.web.serving.logs import log

VOTES = {f"{slug}.{name}": (slug, name) for slug, lesson in LESSONS.items() for name in lesson.questions}
NAMES = [EYE_FIT, *VOTES]
_OWN_QUESTION = TypeAdapter[OwnQuestion](OwnQuestion)

Kind = Literal["line", "choice", "number"]


@dataclass(frozen=True)
class Option:
    text: Markup
    right: bool
    reply: Markup | None = None


@dataclass(frozen=True)
class Question:
    """Any question, typeset."""

    kind: Kind
    heading: str
    """What the menu lists it under."""
    text: Markup
    options: tuple[Option, ...] = ()
    right_number: float | None = None

    def accepts(self, value: Value | None) -> bool:
        if self.kind == "choice":
            return isinstance(value, int) and 0 <= value < len(self.options)
        if self.kind == "number":
            return isinstance(value, int | float) and abs(value) <= LARGEST_NUMBER
        return isinstance(value, list)

    def check(self, value: Value) -> None:
        expected = {
            "line": "a line is a list of two numbers: its intercept and its slope",
            "choice": f"a vote is the number of an option, from 0 to {len(self.options) - 1}",
            "number": f"the answer is one number, no further from 0 than {LARGEST_NUMBER:g}",
        }
        if not self.accepts(value):
            raise InputError("value", expected[self.kind])


@dataclass(frozen=True)
class Listed:
    """In plain text, for a menu or a spreadsheet."""

    name: str
    lesson: str
    text: str
    options: list[str]


def is_own(name: str) -> bool:
    return bool(re.fullmatch(rf"{OWN}[1-9][0-9]{{0,5}}", name))


@cache
def _built_in(name: str) -> Question:
    if name == EYE_FIT:
        return Question("line", "To start the lecture", Markup("Fit a line by eye"))
    slug, own_name = VOTES[name]
    lesson, prose = LESSONS[slug], templates.from_string("{{ source | prose }}")
    asked = lesson.questions[own_name]

    def typeset(source: str) -> Markup:
        return Markup(prose.render(source=source, facts=lesson.facts))

    options = tuple(Option(typeset(each.text), each.right, typeset(each.reply)) for each in asked.options)
    return Question("choice", f"{NUMBERS[slug]}. {lesson.title}", typeset(asked.text), options)


def from_teacher(own: OwnQuestion) -> Question:
    heading, text = "Your own questions", typeset_user_text(own.text)[0]
    if not isinstance(own, ChoiceQuestion):
        return Question("number", heading, text, right_number=own.right)
    options = (
        Option(typeset_user_text(each)[0], index == own.right) for index, each in enumerate(own.options)
    )
    return Question("choice", heading, text, tuple(options))


def named(name: str, stored: Mapping[str, str]) -> Question | None:
    """`stored` holds the class's own questions. Gives None if an upgrade removed it, or if it is damaged."""
    if name not in stored:
        return _built_in(name) if name in NAMES else None
    try:
        return from_teacher(_OWN_QUESTION.validate_json(stored[name]))
    except ValidationError:
        log.error("The database of classes holds a damaged question")
        return None


def listed(name: str, own: Question | None = None) -> Listed:
    question = own or _built_in(name)
    options = [plain_text(option.text) for option in question.options]
    return Listed(name, question.heading, plain_text(question.text), options)


def menu(names: list[str], stored: Mapping[str, str]) -> list[Listed]:
    return [listed(name, question) for name in names if (question := named(name, stored))]
