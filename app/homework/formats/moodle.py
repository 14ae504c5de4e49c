"""Moodle XML: a category for each task, which holds a numerical question for each variant."""

from xml.etree.ElementTree import Element

from whysquared.homework.bank import TITLE, Group, Question
from whysquared.homework.formats.elements import document, node
from whysquared.homework.markup import for_platform


def _html(tag: str, html: str) -> Element:
    return node(tag, node("text", html), format="html")


def _answer(value: float, tolerance: float, percent: int, feedback: str) -> Element:
    parts = node("text", value), _html("feedback", for_platform([feedback])), node("tolerance", tolerance)
    return node("answer", *parts, fraction=str(percent))


def _question(question: Question) -> Element:
    variant = question.variant
    return node(
        "question",
        node("name", node("text", question.name)),
        _html("questiontext", question.html),
        _html("generalfeedback", for_platform(variant.worked_solution())),
        node("defaultgrade", 1),
        # Moodle uses the first answer that matches.
        _answer(variant.key, variant.tolerance, 100, "That is right."),
        *(_answer(slip.value, variant.tolerance, 0, slip.advice) for slip in variant.slips),
        type="numerical",
    )


def write(bank: list[Group]) -> bytes:
    quiz = node("quiz")
    for group in bank:
        # With no context in its path, a category goes into whichever question bank the teacher has open.
        quiz.append(
            node("question", node("category", node("text", f"{TITLE}/{group.title}")), type="category")
        )
        quiz.extend(map(_question, group.questions))
    return document(quiz)
