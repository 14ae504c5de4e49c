"""A damaged row costs a class that row alone, and everyone who should know is told."""

import csv
import sqlite3
from contextlib import closing

import pytest

from tests.classroom.api.test_rooms import VOTE, plain_room

__all__ = ["plain_room"]
pytestmark = pytest.mark.anyio

NEVER_AN_ANSWER = [
    b"{secret",
    b'"secret"',
    b"null",
    b"true",
    b"0.5",
    b"-1",
    b"{}",
    b"",
    b"\xff\xfe",
    b"[" * 9999,
]
NOT_A_LINE = [b"1", b"[]", b"[1]", b"[1, 2, 3]", b'[1, "2"]', b"[NaN, 1]", b"[1e999, 1]", b"[[1], [2]]"]
NOT_A_VOTE = [b"[1, 2]", b"99"]


@pytest.fixture
def damage(tmp_path):
    def damage(statement, stored):
        with closing(sqlite3.connect(tmp_path / "rooms.db")) as file, file:
            file.execute(statement.replace("?", "CAST(? AS TEXT)"), [stored])

    return damage


@pytest.mark.parametrize(
    ("question", "good", "stored"),
    [
        *[("eye-fit", [2.0, 0.5], stored) for stored in NEVER_AN_ANSWER + NOT_A_LINE],
        *[(VOTE, 0, stored) for stored in NEVER_AN_ANSWER + NOT_A_VOTE],
    ],
    ids=lambda value: repr(value)[:16],
)
async def test_a_damaged_answer(plain_room, damage, caplog, question, good, stored):
    room = plain_room
    await room.ask(question)
    student = await room.join()
    await room.call("PUT", f"/answers/{question}", {"value": good}, student)
    await room.answer(question, good)
    damage("UPDATE class_answers SET value = ? WHERE participant = 1", stored)

    await room.ask(question, state="revealed")
    shown = (await room.news())["question"]
    assert "1 damaged answer is left out." in str(shown)
    assert (
        shown.get("counts") == [[1, 0, 0]] or shown["picture"]["charts"][0]["title"] == "1 line fitted by eye"
    )
    rows = csv.DictReader((await room.call("GET", "/results.csv")).content.decode("utf-8-sig").splitlines())
    assert [row["choice"] == "damaged" for row in rows] == [True, False]
    assert (await room.call("GET", f"/answers/{question}")).json()["answers"][1] == {"value": good}
    assert "damaged answers: 1 of 2" in caplog.text and "secret" not in caplog.text

    await room.ask(question)
    assert (await room.call("PUT", f"/answers/{question}", {"value": good}, student)).is_success
    assert (await room.call("GET", f"/answers/{question}")).json()["answers"] == [{"value": good}] * 2


@pytest.mark.parametrize("stored", [b"{secret", b"[]", b"7", b'{"data": "secret"}', b"\xff", b""])
async def test_a_damaged_scene(plain_room, damage, caplog, stored):
    room = plain_room
    await room.call("PUT", "/scene", {"scene": {}})
    damage("UPDATE class_scenes SET scene = ?", stored)
    assert (await room.call("GET", "/progress")).json()["news"]["lead"] is None
    assert (await room.call("GET", "/scene")).json() is None
    assert (await room.call("GET", "/picture")).json()["picture"] is None
    assert "damaged scene" in caplog.text and "secret" not in caplog.text
    await room.call("PUT", "/scene", {"scene": {}})
    assert (await room.news())["lead"]
