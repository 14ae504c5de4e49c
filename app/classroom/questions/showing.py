"""A question and its revealed answers, as every screen shows them."""

from collections.abc import Sequence

import numpy as np

from whysquared.charts import number
from whysquared.classroom.questions import Question, dots, lines
from whysquared.classroom.rooms import Room, Value
from whysquared.lessons import by_eye
from whysquared.web.pages.rendering import templates

Rounds = Sequence[Sequence[Value | None]]
"""The answers of the revealed rounds, the latest last. There are none until the teacher shows them."""


def ballot(
    question: Question, is_revealed: bool, counts: Sequence[Sequence[int]] = (), note: str = ""
) -> str:
    """The question's HTML. It has no trace of the correct answer until that is revealed."""
    return templates.get_template("classroom/templates/vote.html").render(
        asked=question, revealed=is_revealed, counts=counts, note=note, number=number
    )


def _left_out(count: int) -> str:
    return "1 damaged answer is left out." if count == 1 else f"{count} damaged answers are left out."


def _content(question: Question, rounds: Rounds) -> dict[str, object]:
    usable = [[value for value in values if question.accepts(value)] for values in rounds]
    damaged = sum(map(len, rounds)) - sum(map(len, usable))
    notes = [_left_out(damaged)] if damaged else []
    if question.kind == "choice":
        counts = [[values.count(option) for option in range(len(question.options))] for values in usable]
        return {"html": ballot(question, bool(rounds), counts, " ".join(notes)), "counts": counts}
    arrays = [np.array(values, dtype=float) for values in usable]
    if not rounds:
        is_line = question.kind == "line"
        return (
            {"picture": lines.points_alone(by_eye.OPENING)} if is_line else {"html": ballot(question, False)}
        )
    if question.kind == "line":
        picture = lines.revealed(by_eye.OPENING, [array.reshape(-1, 2) for array in arrays])
        picture.say(verdict=" ".join([picture.values["verdict"], *notes]))
        return {"picture": picture}
    picture = dots.revealed(arrays, question.right_number)
    note = " ".join([picture.values["note"], *notes]).strip()
    return {"picture": picture, "html": ballot(question, True, note=note)}


def shown(room: Room, question: Question | None, rounds: Rounds) -> dict[str, object]:
    common = {"name": room.question, "round": room.round, "state": room.state, "finished": room.finished}
    if question is None:
        return common | {"kind": "choice", "state": "closed", "html": "<p>Waiting for the next question.</p>"}
    return common | {"kind": question.kind} | _content(question, rounds)
