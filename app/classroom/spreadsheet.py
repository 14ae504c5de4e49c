"""A class's results as a CSV file."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from string import ascii_uppercase

import numpy as np

from whysquared.classroom import questions
from whysquared.classroom.questions import Listed, Question, lines
from whysquared.classroom.rooms import Answer, Value
from whysquared.lessons import by_eye
from whysquared.scene import Points, points_of

COLUMNS = ["question", "round", "student", "choice", "right", "intercept", "slope", "sum_of_squares"]


def _as_text(cell: str) -> str:
    """No cell starts with a teacher's text, but in many countries Excel starts a new cell at a semicolon."""
    return re.sub(r""";(?=[\s"]*[=+\-@])""", ";'", cell)


def _title(name: str, question: Question | None, plain: Listed | None) -> str:
    if not (question and plain and questions.is_own(name)):
        return name
    right = "" if question.right_number is None else f" (correct value: {question.right_number:.15g})"
    return _as_text(f"{name}: {plain.text}{right}")


def _cells(
    value: Value | None, question: Question | None, plain: Listed | None, points: Points
) -> list[object]:
    if isinstance(value, list):
        return ["", "", *value, lines.totals(points, np.array([value]))[0]]
    if value is not None and (question.kind == "number" if question else isinstance(value, float)):
        return [value]
    if not (isinstance(value, int) and 0 <= value < len(ascii_uppercase)):
        return ["damaged"]
    if not (question and plain and question.accepts(value)):
        return [ascii_uppercase[value]]
    has_key = any(option.right for option in question.options)
    right = "yes" if question.options[value].right else "no" if has_key else ""
    return [_as_text(f"{ascii_uppercase[value]}. {plain.options[value]}"), right]


def spreadsheet(answers: Sequence[Answer], stored: Mapping[str, str]) -> bytes:
    """One row for each answer, own questions last. The mark at the start is how Excel knows UTF-8."""
    text, points = io.StringIO(), points_of(by_eye.OPENING)
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    places = {name: place for place, name in enumerate(stored, 1)}
    in_order = sorted(answers, key=lambda answer: places.get(answer.question, 0))
    for name, group in groupby(in_order, lambda answer: answer.question):
        question = questions.named(name, stored)
        plain = questions.listed(name, question) if question else None
        title = _title(name, question, plain)
        for answer in group:
            row = [title, answer.round, answer.participant, *_cells(answer.value, question, plain, points)]
            writer.writerow(dict(zip(COLUMNS, row, strict=False)))
    return text.getvalue().encode("utf-8-sig")
