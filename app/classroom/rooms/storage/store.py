"""Every read and write of a room. Each call blocks, and returns only once its change is committed."""

import json
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import fields
from hmac import compare_digest
from typing import Any, TypeVar

from sqlalchemy import (
    ColumnElement,
    Connection,
    Engine,
    Row,
    Text,
    and_,
    bindparam,
    delete,
    func,
    insert,
    select,
    update,
)

from whysquared.classroom.rooms import limits
from whysquared.classroom.rooms.keys import hashed, new_code, new_token
from whysquared.classroom.rooms.model import EYE_FIT, LARGEST_COEFFICIENT, Answer, Room, State, Value
from whysquared.classroom.rooms.refusals import NoRoomError, NotAllowedError, NotNowError
from whysquared.classroom.rooms.storage.erasing import erase_deleted
from whysquared.classroom.rooms.storage.faults import log
from whysquared.classroom.rooms.storage.schema import answers, participants, rooms, scenes, versions

R = TypeVar("R")

LIFETIME_SECONDS = limits.LIFETIME_DAYS * 24 * 3600
UNUSED_SECONDS = 3600
ERASING_SECONDS = 3
MOST_OPTIONS = 26
"""Options are shown as letters."""

# Answers are read as text, so that a damaged one does not fail the whole query.
_VALUE = answers.c.value.cast(Text).label("value")

# A whole class runs these at once, so they are built only once.
_ALIVE = rooms.c.expires > bindparam("now")
_ROOMS = select(*(rooms.c[field.name] for field in fields(Room))).where(
    rooms.c.code.in_(bindparam("codes", expanding=True)), _ALIVE
)
_TOUCH = (
    update(rooms)
    .where(rooms.c.code == bindparam("room"), _ALIVE)
    .values(activity=rooms.c.activity + 1, joined=rooms.c.joined + bindparam("arrivals"))
    .returning(rooms)
)
_THEIR_ANSWER = and_(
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


def _now() -> int:
    return int(time.time())


def _found(room: R | None) -> R:
    if room is None:
        raise NoRoomError
    return room


def _check_teacher(room: Row[*tuple[Any, ...]], token: str) -> None:
    if not compare_digest(room.teacher_hash, hashed(token)):
        raise NotAllowedError("Only this class’s teacher can do that.")


def _value(question: str, stored: str | None) -> Value | None:
    """None unless it is the kind of answer that the question takes."""
    try:
        value = json.loads(stored or "")
    except (ValueError, RecursionError):
        return None
    if question != EYE_FIT:
        return value if type(value) is int and 0 <= value < MOST_OPTIONS else None
    if not (isinstance(value, list) and len(value) == 2):
        return None
    return value if all(type(x) in (int, float) and abs(x) <= LARGEST_COEFFICIENT for x in value) else None


class Store:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        # An earlier run may have stopped between deleting and erasing.
        self._erased = False

    @contextmanager
    def _changing(self, code: str, arrivals: int = 0) -> Iterator[tuple[Connection, Row[*tuple[Any, ...]]]]:
        """Writing to the room first locks it, so its changes take turns across workers and replicas."""
        with self.engine.begin() as link:
            yield (
                link,
                _found(link.execute(_TOUCH, {"room": code, "now": _now(), "arrivals": arrivals}).first()),
            )

    def _discard(self, link: Connection, which: ColumnElement[bool]) -> int:
        """Delete rooms and count them. One that is locked is left for next time, and holds up nobody."""
        unlocked = select(rooms.c.code).where(which).with_for_update(skip_locked=True)
        if count := link.execute(delete(rooms).where(rooms.c.code.in_(unlocked))).rowcount:
            self._erased = False
        return count

    def sweep(self) -> None:
        """Delete expired rooms, and erase whatever has been deleted and not yet erased."""
        with self.engine.begin() as link:
            self._discard(link, rooms.c.expires <= _now())
        self._erased = self._erased or erase_deleted(self.engine, 0)

    def create(self) -> tuple[str, str]:
        """A new room's code and its teacher's token."""
        token, expires = new_token(), _now() + LIFETIME_SECONDS
        with self.engine.begin() as link:
            link.execute(update(versions).values(version=versions.c.version))  # Creators take turns.
            taken = set(link.scalars(select(rooms.c.code)))
            if len(taken) >= limits.ROOMS:
                unused = and_(rooms.c.joined == 0, rooms.c.expires < expires - UNUSED_SECONDS)
                if not self._discard(link, unused | (rooms.c.expires <= _now())):
                    raise NotNowError("This server holds as many classes as it can. End one, or try later.")
            while (code := new_code()) in taken:
                pass
            link.execute(
                insert(rooms).values(code=code, teacher_hash=hashed(token), expires=expires, question=EYE_FIT)
            )
        return code, token

    def join(self, code: str) -> str:
        token = new_token()
        with self._changing(code, arrivals=1) as (link, room):
            if room.joined > limits.PARTICIPANTS:
                raise NotNowError(f"This class is full: it takes {limits.PARTICIPANTS:,} students.")
            link.execute(
                insert(participants), {"code": code, "token_hash": hashed(token), "number": room.joined}
            )
        return token

    def answer(self, code: str, token: str, question: str, value: Value, round: int | None = None) -> None:
        """Naming the round keeps a delayed answer out of the next one."""
        with self._changing(code) as (link, room):
            key = {"code": code, "question": question, "round": round or room.round}
            own = link.execute(_PARTICIPANT, key | {"token_hash": hashed(token)}).first()
            if own is None:
                raise NotAllowedError("Join the class before you answer.")
            if _value(question, own.value) == value:  # Sent again because the acknowledgement was lost.
                return
            if (room.question, room.round, room.state) != (question, key["round"], "open"):
                raise NotNowError("That question is not open.")
            key["participant"] = own.number
            if own.value is None:
                link.execute(insert(answers), key | {"value": value})
            else:
                link.execute(update(answers).filter_by(**key).values(value=value))

    def ask(self, code: str, token: str, question: str, state: State, again: bool = False) -> None:
        """Put a question before the class. `again` starts a new round, unless the last has no answers."""
        with self._changing(code) as (link, room):
            _check_teacher(room, token)
            asked = select(answers.c.question, answers.c.round).filter_by(code=code).distinct()
            answered = {(name, number) for name, number in link.execute(asked)}
            latest = max((number for name, number in answered if name == question), default=0)
            round = latest + 1 if again else room.round if question == room.question else max(latest, 1)
            if state == "open" and len(answered | {(question, round)}) > limits.ROUNDS:
                raise NotNowError(f"A class takes {limits.ROUNDS} rounds of answers. Start a new class.")
            changes = {"question": question, "round": round, "state": state, "revision": room.revision + 1}
            link.execute(update(rooms).filter_by(code=code).values(changes))

    def lead(self, code: str, token: str, scene: str | None, start: bool = True) -> None:
        """Set the scene that students follow, or with None let them go.

        Without `start`, a class that has been let go stays so.
        """
        with self._changing(code) as (link, room):
            _check_teacher(room, token)
            was_following = link.execute(delete(scenes).filter_by(code=code)).rowcount
            if not (start or was_following):
                return
            if scene is not None:
                link.execute(insert(scenes).values(code=code, scene=scene))
            revision = room.revision + 1
            link.execute(
                update(rooms).filter_by(code=code).values(revision=revision, scene_revision=revision)
            )

    def end(self, code: str, token: str) -> None:
        with self._changing(code) as (link, room):
            _check_teacher(room, token)
            link.execute(delete(rooms).filter_by(code=code))
        self._erased = erase_deleted(self.engine, ERASING_SECONDS)

    def check_teacher(self, code: str, token: str) -> None:
        with self.engine.connect() as link:
            room = link.execute(select(rooms).where(rooms.c.code == code, _ALIVE), {"now": _now()}).first()
        _check_teacher(_found(room), token)

    def rooms(self, codes: Collection[str]) -> dict[str, Room]:
        with self.engine.connect() as link:
            return {
                row.code: Room(*row) for row in link.execute(_ROOMS, {"codes": list(codes), "now": _now()})
            }

    def scene(self, code: str) -> tuple[int, str | None]:
        """The teacher's scene, after the revision that set it."""
        query = select(rooms.c.scene_revision, scenes.c.scene).outerjoin_from(rooms, scenes)
        with self.engine.connect() as link:
            row = _found(link.execute(query.where(rooms.c.code == code, _ALIVE), {"now": _now()}).first())
        return row.scene_revision, row.scene

    def answered(self, room: Room) -> int:
        query = select(func.count()).select_from(answers)
        with self.engine.connect() as link:
            return link.scalar(query.filter_by(code=room.code, question=room.question, round=room.round)) or 0

    def answered_questions(self, code: str) -> list[str]:
        query = select(answers.c.question).filter_by(code=code).distinct().order_by(answers.c.question)
        with self.engine.connect() as link:
            return list(link.scalars(query))

    def answers(self, code: str, question: str | None = None, rounds: Collection[int] = ()) -> list[Answer]:
        """All of a room's answers, or those to some rounds of one question."""
        key = answers.c.question, answers.c.round, answers.c.participant
        query = select(*key, _VALUE).where(answers.c.code == code).order_by(*key)
        if question is not None:
            query = query.where(answers.c.question == question, answers.c.round.in_(rounds))
        with self.engine.connect() as link:
            rows = link.execute(query).all()
        found = [Answer(name, round, number, _value(name, stored)) for name, round, number, stored in rows]
        if damaged := sum(answer.value is None for answer in found):
            log.error("The database of classes holds damaged answers: %d of %d read", damaged, len(found))
        return found

    def latest_round(self, code: str, question: str) -> int:
        """The round before the class if this is its question, or else the last with an answer."""
        current = select(rooms.c.round).filter_by(code=code, question=question)
        last = select(func.max(answers.c.round)).filter_by(code=code, question=question)
        with self.engine.connect() as link:
            return int(link.scalar(current) or link.scalar(last) or 1)
