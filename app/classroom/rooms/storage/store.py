"""Every read and write of a room. Each call blocks, and returns only once its change is committed."""

import json
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, fields
from hmac import compare_digest
from typing import Any

import sqlalchemy as sa
from sqlalchemy import bindparam, delete, func, insert, select, update

from whysquared.classroom.rooms import limits
from whysquared.classroom.rooms.keys import hashed, new_code, new_token
from whysquared.classroom.rooms.model import (
    EYE_FIT,
    LARGEST_NUMBER,
    OWN,
    Answer,
    Room,
    State,
    StoredQuestion,
    Value,
)
from whysquared.classroom.rooms.refusals import NoRoomError, NotAllowedError, NotNowError
from whysquared.classroom.rooms.storage.erasing import erase_deleted
from whysquared.classroom.rooms.storage.schema import (
    answers,
    participants,
    questions,
    rooms,
    scenes,
    versions,
)
from whysquared.web.serving.logs import log

Record = sa.Row[*tuple[Any, ...]]

LIFETIME_SECONDS = limits.LIFETIME_DAYS * 24 * 3600
UNUSED_SECONDS = 3600
ERASING_SECONDS = 3
MAX_OPTIONS = 26
"""Options are shown as letters, so there can be no more than the alphabet has."""

# Answers are read as text, so that a damaged one does not fail the whole query.
_VALUE = answers.c.value.cast(sa.Text).label("value")

# These statements run for every student, so they are built in advance.
_ALIVE = rooms.c.expires > bindparam("now", callable_=lambda: int(time.time()))
_ROOMS = select(*(rooms.c[field.name] for field in fields(Room))).where(
    rooms.c.code.in_(bindparam("codes", expanding=True)), _ALIVE
)
_TOUCH = (
    update(rooms)
    .where(rooms.c.code == bindparam("room"), _ALIVE)
    .values(activity=rooms.c.activity + 1, joined=rooms.c.joined + bindparam("arrivals"))
    .returning(rooms)
)
_THEIR_ANSWER = sa.and_(
    answers.c.code == participants.c.code,
    answers.c.question == bindparam("question"),
    answers.c.round == bindparam("round"),
    answers.c.participant == participants.c.number,
)
_PARTICIPANT = (
    select(participants.c.number, _VALUE)
    .outerjoin_from(participants, answers, _THEIR_ANSWER)
    .where(participants.c.code == bindparam("code"), participants.c.token_hash == bindparam("token_hash"))
)


def _one_room(found: Sequence[Record]) -> Record:
    if not found:
        raise NoRoomError
    return found[0]


def _check_teacher(room: Record, token: str) -> None:
    if not compare_digest(room.teacher_hash, hashed(token)):
        raise NotAllowedError("Only this class’s teacher can do that.")


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= LARGEST_NUMBER


def _parse_answer(question: str, stored: str | None) -> Value | None:
    """Parses a stored answer. It gives None unless that is the kind of answer that the question takes."""
    try:
        value = json.loads(stored or "")
    except (ValueError, RecursionError):
        return None
    if question.startswith(OWN):
        return value if _is_number(value) else None
    if question != EYE_FIT:
        return value if type(value) is int and 0 <= value < MAX_OPTIONS else None
    return value if isinstance(value, list) and len(value) == 2 and all(map(_is_number, value)) else None


def _announce(connection: sa.Connection, room: Record, **changes: object) -> None:
    """Change the room in a way that every student's page must hear of."""
    connection.execute(update(rooms).filter_by(code=room.code).values(revision=room.revision + 1, **changes))


def _ask(connection: sa.Connection, room: Record, question: str, state: State, again: bool = False) -> None:
    asked = select(answers.c.question, answers.c.round).filter_by(code=room.code).distinct()
    answered = {(name, number) for name, number in connection.execute(asked)}
    latest = max((number for name, number in answered if name == question), default=0)
    round = latest + 1 if again else room.round if question == room.question else max(latest, 1)
    if state == "open" and len(answered | {(question, round)}) > limits.ROUNDS:
        raise NotNowError(f"A class can have at most {limits.ROUNDS} rounds. Start a new class.")
    _announce(connection, room, question=question, round=round, state=state, finished=False)


class Store:
    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine
        # An earlier run may have stopped between deleting and erasing.
        self._erased = False

    def _fetch(self, query: sa.Executable, **parameters: object) -> Sequence[Record]:
        with self.engine.connect() as connection:
            return connection.execute(query, parameters).all()

    @contextmanager
    def _lock_room(self, code: str, arrivals: int = 0) -> Iterator[tuple[sa.Connection, Record]]:
        """Writing to the room first locks it, so its changes take turns across workers and replicas."""
        with self.engine.begin() as connection:
            found = connection.execute(_TOUCH, {"room": code, "arrivals": arrivals}).all()
            yield connection, _one_room(found)

    def _delete_rooms(self, connection: sa.Connection, which: sa.ColumnElement[bool]) -> int:
        """Delete rooms and count them. A locked room is left for next time, so that nobody waits for it."""
        unlocked = select(rooms.c.code).where(which).with_for_update(skip_locked=True)
        if count := connection.execute(delete(rooms).where(rooms.c.code.in_(unlocked))).rowcount:
            self._erased = False
        return count

    def sweep(self) -> None:
        """Delete expired rooms, and erase whatever has been deleted and not yet erased."""
        with self.engine.begin() as connection:
            self._delete_rooms(connection, ~_ALIVE)
        self._erased = self._erased or erase_deleted(self.engine, 0)

    def create(self) -> tuple[str, str]:
        """A new room's code and its teacher's token."""
        token, expires = new_token(), int(time.time()) + LIFETIME_SECONDS
        with self.engine.begin() as connection:
            # This update changes nothing but takes a lock, so that rooms are created one at a time.
            connection.execute(update(versions).values(version=versions.c.version))
            taken = set(connection.scalars(select(rooms.c.code)))
            if len(taken) >= limits.ROOMS:
                unused = (rooms.c.joined == 0) & (rooms.c.expires < expires - UNUSED_SECONDS)
                if not self._delete_rooms(connection, unused | ~_ALIVE):
                    raise NotNowError(
                        "This server has no space for another class. End a class, or try later."
                    )
            while (code := new_code()) in taken:
                pass
            connection.execute(
                insert(rooms).values(code=code, teacher_hash=hashed(token), expires=expires, question=EYE_FIT)
            )
        return code, token

    def join(self, code: str) -> str:
        token = new_token()
        with self._lock_room(code, arrivals=1) as (connection, room):
            if room.joined - room.removed > limits.PARTICIPANTS:
                raise NotNowError(f"This class is full. The limit is {limits.PARTICIPANTS:,} students.")
            row = {"code": code, "token_hash": hashed(token), "number": room.joined}
            connection.execute(insert(participants), row)
        return token

    def remove(self, code: str, token: str) -> None:
        """Delete a participant and their answers. Their number is not used again."""
        with self._lock_room(code) as (connection, room):
            leaving = delete(participants).filter_by(code=code, token_hash=hashed(token))
            if (number := connection.scalar(leaving.returning(participants.c.number))) is None:
                raise NotAllowedError("You are not in this class.")
            connection.execute(update(rooms).filter_by(code=code).values(removed=room.removed + 1))
            if not connection.execute(delete(answers).filter_by(code=code, participant=number)).rowcount:
                return
            # The rounds of a rehearsal must not come before those of the real class.
            others = select(answers.c.round).filter_by(code=code, question=room.question).limit(1)
            restart: dict[str, object] = {} if connection.scalar(others) else {"round": 1}
            if room.joined == room.removed + 1 and not room.finished:
                restart["state"] = "open"
            _announce(connection, room, **restart)
        self._erased = False

    def answer(self, code: str, token: str, question: str, value: Value, round: int | None = None) -> None:
        """Naming the round keeps a delayed answer out of the next one."""
        with self._lock_room(code) as (connection, room):
            key = {"code": code, "question": question, "round": round or room.round}
            own = connection.execute(_PARTICIPANT, key | {"token_hash": hashed(token)}).first()
            if own is None:
                raise NotAllowedError("Join the class before you answer.")
            if _parse_answer(question, own.value) == value:  # A client repeats an unacknowledged answer.
                return
            if (room.question, room.round, room.state) != (question, key["round"], "open"):
                raise NotNowError("That question is not open.")
            key["participant"] = own.number
            if own.value is None:
                connection.execute(insert(answers), key | {"value": value})
            else:
                connection.execute(update(answers).filter_by(**key).values(value=value))

    def ask(self, code: str, token: str, question: str, state: State, again: bool = False) -> None:
        """Put a question before the class. `again` starts a new round, unless the last has no answers."""
        with self._lock_room(code) as (connection, room):
            _check_teacher(room, token)
            _ask(connection, room, question, state, again)

    def ask_own(self, code: str, token: str, own: StoredQuestion) -> str:
        """Store a question that the teacher wrote, open it, and return its name."""
        used = select(func.count(), func.coalesce(func.sum(func.length(questions.c.scene)), 0))
        with self._lock_room(code) as (connection, room):
            _check_teacher(room, token)
            count, size = connection.execute(used.where(questions.c.code == code)).one()
            if count >= limits.OWN_QUESTIONS:
                raise NotNowError(f"A class can have at most {limits.OWN_QUESTIONS} of your own questions.")
            if size + len(own.scene or "") > limits.FIGURE_MEGABYTES * 2**20:
                raise NotNowError(
                    f"This class’s figures would hold over {limits.FIGURE_MEGABYTES} MB of data. "
                    "Ask the question without the figure, or start a new class."
                )
            name = f"{OWN}{count + 1}"
            connection.execute(insert(questions).values(code=code, name=name, **asdict(own)))
            _ask(connection, room, name, "open")
        return name

    def finish(self, code: str, token: str, question: str) -> None:
        """Stop the voting and go on. It does nothing if another question has been asked since."""
        with self._lock_room(code) as (connection, room):
            _check_teacher(room, token)
            if room.question == question and not room.finished:
                _announce(
                    connection, room, finished=True, state="closed" if room.state == "open" else room.state
                )

    def lead(
        self,
        code: str,
        token: str,
        scene: str | None,
        tab: str = "",
        start: bool = True,
        take_over: bool = True,
    ) -> None:
        """Set the scene to follow; None turns Follow me off.

        Only with `start` can this turn it on, and only with `take_over` can it replace another tab's scene.
        The name of the tab is stored on a line before the scene.
        """
        replacing = delete(scenes).filter_by(code=code)
        if not take_over:
            replacing = replacing.where(scenes.c.scene.startswith(f"{tab}\n", autoescape=True))
        with self._lock_room(code) as (connection, room):
            _check_teacher(room, token)
            if not (connection.execute(replacing).rowcount or (start and take_over)):
                return
            if scene is not None:
                connection.execute(insert(scenes).values(code=code, scene=f"{tab}\n{scene}"))
            _announce(connection, room, scene_revision=room.revision + 1)

    def end(self, code: str, token: str) -> None:
        with self._lock_room(code) as (connection, room):
            _check_teacher(room, token)
            connection.execute(delete(rooms).filter_by(code=code))
        self._erased = erase_deleted(self.engine, ERASING_SECONDS)

    def check_teacher(self, code: str, token: str) -> None:
        _check_teacher(_one_room(self._fetch(select(rooms).where(rooms.c.code == code, _ALIVE))), token)

    def rooms(self, codes: Collection[str]) -> dict[str, Room]:
        return {row.code: Room(*row) for row in self._fetch(_ROOMS, codes=list(codes))}

    def scene(self, code: str) -> tuple[int, str, str | None]:
        """The revision at which the teacher's scene was set, the tab that set it, and the scene."""
        query = select(rooms.c.scene_revision, scenes.c.scene).outerjoin_from(rooms, scenes)
        row = _one_room(self._fetch(query.where(rooms.c.code == code, _ALIVE)))
        tab, _, scene = (row.scene or "").rpartition("\n")
        return row.scene_revision, tab, None if row.scene is None else scene

    def own_questions(self, code: str, name: str | None = None) -> dict[str, str]:
        """The teacher's questions by name, in the order in which they were written; or only the one named."""
        query = select(questions.c.name, questions.c.question).filter_by(code=code)
        query = query.filter_by(name=name) if name else query
        return {
            row.name: row.question
            for row in self._fetch(query.order_by(func.length(questions.c.name), "name"))
        }

    def figure(self, code: str, name: str) -> tuple[str | None, str | None]:
        """The `scene` and the `figure_of` of one of the teacher's questions."""
        found = self._fetch(select(questions.c.scene, questions.c.figure_of).filter_by(code=code, name=name))
        return (found[0].scene, found[0].figure_of) if found else (None, None)

    def has_figure(self, code: str, name: str) -> bool:
        given = questions.c.scene.is_not(None) | questions.c.figure_of.is_not(None)
        return bool(self._fetch(select(questions.c.name).filter_by(code=code, name=name).where(given)))

    def answered(self, room: Room) -> int:
        current = {"code": room.code, "question": room.question, "round": room.round}
        return int(self._fetch(select(func.count()).select_from(answers).filter_by(**current))[0][0])

    def answered_questions(self, code: str) -> list[str]:
        query = select(answers.c.question).filter_by(code=code).distinct().order_by(answers.c.question)
        return [row.question for row in self._fetch(query)]

    def answers(self, code: str, question: str | None = None, rounds: Collection[int] = ()) -> list[Answer]:
        """All of a room's answers, or those to some rounds of one question."""
        key = answers.c.question, answers.c.round, answers.c.participant
        query = select(*key, _VALUE).where(answers.c.code == code).order_by(*key)
        if question is not None:
            query = query.where(answers.c.question == question, answers.c.round.in_(rounds))
        rows = self._fetch(query)
        found = [Answer(name, round, number, _parse_answer(name, text)) for name, round, number, text in rows]
        if damaged := sum(answer.value is None for answer in found):
            log.error("The database of classes holds damaged answers: %d of %d read", damaged, len(found))
        return found

    def latest_round(self, code: str, question: str) -> int:
        """The current round if this is the room's question, or else the last round with an answer."""
        current = select(rooms.c.round).filter_by(code=code, question=question)
        last = select(func.max(answers.c.round)).filter_by(code=code, question=question)
        with self.engine.connect() as connection:
            return int(connection.scalar(current) or connection.scalar(last) or 1)
