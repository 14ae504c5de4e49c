"""The questions that a class can be asked, and how they and their answers are shown."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from html import unescape
from string import ascii_uppercase
from xml.etree.ElementTree import XML, Element

import numpy as np
from markupsafe import Markup, escape

from whysquared.charts.picture import Picture
from whysquared.classroom import lines
from whysquared.classroom.rooms import EYE_FIT, Answer, Room, Value
from whysquared.errors import InputError
from whysquared.lessons import LESSONS, NUMBERS, by_eye
from whysquared.scene import points_of
from whysquared.web.pages.rendering import templates

VOTES = {f"{slug}.{name}": (slug, name) for slug, lesson in LESSONS.items() for name in lesson.questions}
NAMES = [EYE_FIT, *VOTES]
JOINTS = {"msub": "_", "msup": "^", "msubsup": "_^", "mfrac": "/"}
COLUMNS = ["question", "round", "student", "choice", "right", "intercept", "slope", "sum_of_squares"]


@dataclass(frozen=True)
class Listed:
    name: str
    lesson: str
    text: str
    options: list[str]


def check_name(name: str, field: str) -> str:
    if name not in NAMES:
        raise InputError(field, "there is no such question")
    return name


def check_value(name: str, value: Value) -> None:
    if check_name(name, "question") == EYE_FIT:
        if isinstance(value, int):
            raise InputError("value", "a line is a list of two numbers: its intercept and its slope")
        return
    slug, own_name = VOTES[name]
    count = len(LESSONS[slug].questions[own_name].options)
    if not (isinstance(value, int) and 0 <= value < count):
        raise InputError("value", f"a vote is the number of an option, from 0 to {count - 1}")


def _typed(node: Element) -> str:
    """MathML as one would type it, such as θ_1^2."""
    parts = [_typed(child) for child in node]
    if node.tag not in JOINTS:
        text = "".join(parts) or node.text or ""
        return f" {text} " if text in ("+", "−", "=") else text.replace("\N{FUNCTION APPLICATION}", " ")
    base, *rest = [f"({part})" if len(child) > 1 else part for child, part in zip(node, parts, strict=True)]
    return base + "".join(joint + part for joint, part in zip(JOINTS[node.tag], rest, strict=True))


def _plain(source: str, slug: str) -> str:
    html = templates.from_string("{{ source | prose }}").render(source=source, facts=LESSONS[slug].facts)
    # XML knows few of HTML's entities.
    html = re.sub(r"&\w+;", lambda entity: escape(unescape(entity[0])), html)
    return Markup(
        re.sub(r"(?s)<math.*?</math>", lambda found: escape(_typed(XML(found[0]))), html)
    ).striptags()


@cache
def listed(name: str) -> Listed:
    """In plain text, for a menu or a spreadsheet."""
    if name == EYE_FIT:
        return Listed(name, "To start the lecture", "Fit a line by eye", [])
    slug, own_name = VOTES[name]
    question = LESSONS[slug].questions[own_name]
    lesson = f"{NUMBERS[slug]}. {LESSONS[slug].title}"
    return Listed(name, lesson, _plain(question.text, slug), [_plain(o.text, slug) for o in question.options])


def _left_out(count: int) -> str:
    return "1 damaged answer is left out." if count == 1 else f"{count} damaged answers are left out."


def _lines(rounds: Sequence[Sequence[Value | None]]) -> Picture:
    drawn = [np.array([line for line in values if line], dtype=float).reshape(-1, 2) for values in rounds]
    picture = lines.revealed(by_eye.OPENING, drawn)
    if damaged := sum(values.count(None) for values in rounds):
        picture.say(verdict=f"{picture.values['verdict']} {_left_out(damaged)}")
    return picture


def shown(room: Room, rounds: Sequence[Sequence[Value | None]]) -> dict[str, object]:
    """The room's question for every screen. `rounds` holds the revealed answers, if any, the latest last."""
    common = {"name": room.question, "round": room.round, "state": room.state}
    if room.question == EYE_FIT:
        return common | {"picture": _lines(rounds) if rounds else lines.points_alone(by_eye.OPENING)}
    if room.question not in VOTES:  # An upgrade has removed it.
        return common | {"state": "closed", "html": "<p>Waiting for the next question.</p>"}
    slug, own_name = VOTES[room.question]
    question = LESSONS[slug].questions[own_name]
    counts = [[values.count(option) for option in range(len(question.options))] for values in rounds]
    html = templates.get_template("classroom/templates/vote.html").render(
        asked=question, facts=LESSONS[slug].facts, counts=counts
    )
    if damaged := sum(map(len, rounds)) - sum(map(sum, counts)):
        html += f"<p>{_left_out(damaged)}</p>"
    return common | {"html": html, "counts": counts}


def spreadsheet(answers: Sequence[Answer]) -> bytes:
    """One row for each answer. The mark at the start is how Excel knows UTF-8."""
    text, points = io.StringIO(), points_of(by_eye.OPENING)
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    for answer in answers:
        start, value = [answer.question, answer.round, answer.participant], answer.value
        if value is None:
            writer.writerow([*start, "damaged", "", "", "", ""])
        elif isinstance(value, int):
            writer.writerow([*start, *_choice(answer.question, value), "", "", ""])
        else:
            writer.writerow([*start, "", "", *value, lines.totals(points, np.array([value]))[0]])
    return text.getvalue().encode("utf-8-sig")


def _choice(name: str, option: int) -> tuple[str, str]:
    letter = ascii_uppercase[option]
    if name not in VOTES or option >= len(listed(name).options):
        return letter, ""
    slug, own_name = VOTES[name]
    right = LESSONS[slug].questions[own_name].options[option].right
    return f"{letter}. {listed(name).options[option]}", "yes" if right else "no"
