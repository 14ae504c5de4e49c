"""A teacher's own questions, the figures of all questions, and removing a rehearsal."""

import csv
import gzip
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from tests.classroom.api.test_rooms import VOTE, plain_room, room
from tests.classroom.databases import database, new_postgresql
from whysquared.classroom.questions import VOTES
from whysquared.classroom.rooms import EYE_FIT, limits

__all__ = ["database", "new_postgresql", "plain_room", "room"]
pytestmark = pytest.mark.anyio

CHOICE = {"kind": "choice", "text": r"Is $\sigma^2$ larger?", "options": ["Yes", "No", "$r_i$"], "right": 1}
NUMBER = {"kind": "number", "text": "Estimate the slope.", "right": 0.7351}


async def ask_own(room, question, **more):
    return (
        (await room.call("POST", "/questions", {"question": question, **more}))
        .raise_for_status()
        .json()["name"]
    )


async def shown(room):
    return (await room.news())["question"]


async def figure(room):
    return (await room.client.get(f"/rooms/{room.code}/question/picture")).json()["picture"]


async def results(room):
    return list(
        csv.DictReader((await room.call("GET", "/results.csv")).content.decode("utf-8-sig").splitlines())
    )


async def test_a_vote_keeps_its_answer_back_and_can_be_asked_again(room):
    name = await ask_own(room, CHOICE)
    await room.answer(name, 0, 0, 1)
    question = await shown(room)
    assert (question["name"], question["kind"], question["state"]) == ("own-1", "choice", "open")
    assert "<math" in question["html"] and "right" not in str(question) and "Correct" not in str(question)
    await room.ask(name, again=True)
    await room.answer(name, 1)
    await room.ask(name, state="revealed")
    question = await shown(room)
    assert question["counts"] == [[2, 1, 0], [0, 1, 0]] and question["html"].count("data-right") == 1
    rows = [(row["question"], row["choice"], row["right"]) for row in await results(room)]
    assert rows[1:3] == [("own-1: Is σ² larger?", "A. Yes", "no"), ("own-1: Is σ² larger?", "B. No", "yes")]


async def test_numbers_are_revealed_as_dots(room):
    name = await ask_own(room, NUMBER)
    await room.answer(name, 1, -0.25, 1e99)
    assert "7351" not in str(await room.news()) and "picture" not in await shown(room)
    await room.ask(name, state="revealed")
    question = await shown(room)
    (chart,) = question["picture"]["charts"]
    assert [mark["x"] for mark in chart["marks"] if mark["kind"] == "points"] == [[-0.25, 1]]
    assert "0.7351" in question["html"] and "1 answer is too far" in question["html"]
    rows = await results(room)
    assert [float(row["choice"]) for row in rows] == [1, -0.25, 1e99]
    assert rows[0]["question"] == "own-1: Estimate the slope. (correct value: 0.7351)"


@pytest.mark.parametrize(
    ("question", "values"),
    [(CHOICE, [3, -1, 1.0, 0.5, [1, 2], True, "1"]), (NUMBER, [[1, 2], 1e101, 10**400, True, "1", None])],
)
async def test_an_answer_of_the_wrong_kind_is_refused(plain_room, question, values):
    name, token = await ask_own(plain_room, question), await plain_room.join()
    for value in values:
        reply = await plain_room.call("PUT", f"/answers/{name}", {"value": value}, token)
        assert reply.status_code == 422 and reply.json()["detail"][0]["loc"][:2] == ["body", "value"], value


async def test_a_bad_question_is_refused_by_field(plain_room):
    for change, field in [
        ({"text": " \n"}, "text"),
        ({"text": "x" * 501}, "text"),
        ({"options": ["one"]}, "options"),
        ({"options": ["x"] * 7}, "options"),
        ({"options": ["x", ""]}, "options"),
        ({"right": 3}, "right"),
        ({"right": True}, "right"),
        ({"kind": "number"}, "options"),
    ]:
        reply = await plain_room.call("POST", "/questions", {"question": CHOICE | change})
        assert reply.status_code == 422 and reply.json()["detail"][0]["loc"][2] == field, change
    for name in ("own-1", "own-0", "own-\0"):
        assert (await plain_room.call("PUT", "/question", {"name": name})).status_code == 422


async def test_only_the_teacher_writes_lists_and_finishes(plain_room):
    name, token = await ask_own(plain_room, CHOICE), await plain_room.join()
    calls = [("POST", "/questions", {"question": CHOICE}), ("GET", "/questions", None)]
    for method, path, body in [*calls, ("POST", f"/questions/{name}/finish", None)]:
        assert (await plain_room.call(method, path, body, token)).status_code == 403


async def test_a_teachers_text_stays_text(room):
    texts = [
        "{{7*7}} {% raise %} <script>x</script> $5 and $10",
        r"$\text{<img src=x>}$ \0",
        "=1+1;=2+2",
        '@a; "-b',
    ]
    texts[1] = texts[1].replace(r"\0", "\0")
    name = await ask_own(room, {"kind": "choice", "text": "=" + texts[0], "options": texts})
    await room.answer(name, 0, 1, 2, 3)
    await room.ask(name, state="revealed")
    html = (await shown(room))["html"]
    assert "{{7*7}} {% raise %} &lt;script&gt;x&lt;/script&gt; $5 and $10" in html and "<img" not in html
    assert (await room.call("GET", "/questions")).json()[0]["text"] == "=" + texts[0]
    lines = (await room.call("GET", "/results.csv")).text.splitlines()
    for separator in ",;":
        cells = [cell.lstrip(' "') for row in csv.reader(lines, delimiter=separator) for cell in row]
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    assert {row["right"] for row in await results(room)} == {""}


async def test_earlier_questions_are_listed_in_order_up_to_the_limit(room, monkeypatch):
    monkeypatch.setattr(limits, "OWN_QUESTIONS", 11)
    names = []
    for _ in range(11):
        names.append(await ask_own(room, NUMBER))
        await room.answer(names[-1], 1)
    assert [listed["name"] for listed in (await room.call("GET", "/questions")).json()] == names
    assert [row["question"].partition(":")[0] for row in await results(room)] == names
    assert (await room.call("POST", "/questions", {"question": NUMBER})).status_code == 409


async def test_figures_may_not_fill_the_database(plain_room, monkeypatch):
    monkeypatch.setattr(limits, "FIGURE_MEGABYTES", 0)
    reply = await plain_room.call("POST", "/questions", {"question": NUMBER, "scene": {}})
    assert reply.status_code == 409 and "without the figure" in reply.json()["detail"]
    assert await ask_own(plain_room, NUMBER) == "own-1"


async def test_finishing_stops_only_the_question_that_it_names(room):
    first, second = await ask_own(room, CHOICE), await ask_own(room, NUMBER)
    for name, expected in [(first, ("open", False)), (second, ("closed", True))]:
        await room.call("POST", f"/questions/{name}/finish")
        assert ((question := await shown(room))["state"], question["finished"]) == expected
    await room.ask(second)
    assert not (await shown(room))["finished"]


async def test_a_question_brings_its_scene_or_the_figure_of_another(room):
    scene = {"data": {"source": "simulated", "n": 7}}
    first = await ask_own(room, NUMBER, scene=scene)
    drawn, whole = (
        await figure(room),
        (await room.client.post("/views/explorer", json={"scene": scene})).json(),
    )
    for chart, exact in zip(drawn["charts"], whole["charts"], strict=True):
        for mark, original in zip(chart["marks"], exact["marks"], strict=True):
            span = exact["y"]["high"] - exact["y"]["low"]
            assert np.allclose(mark["y"], original["y"], rtol=0, atol=span / 10_000)
    assert whole["values"] and not drawn["values"] and drawn["charts"][0]["editing"] is None
    await ask_own(room, NUMBER)
    assert await figure(room) is None and not (await shown(room))["has_figure"]
    await ask_own(room, NUMBER, figure_of=await ask_own(room, NUMBER, figure_of=first))
    assert await figure(room) == drawn and (await shown(room))["has_figure"]
    await ask_own(room, NUMBER, figure_of=EYE_FIT)
    assert [mark["kind"] for mark in (await figure(room))["charts"][0]["marks"]] == ["points"]


async def test_every_lesson_question_brings_a_light_figure_that_needs_no_plotly(plain_room):
    for name in VOTES:
        await plain_room.ask(name)
        reply = await plain_room.client.get(f"/rooms/{plain_room.code}/question/picture", timeout=120)
        picture = reply.json()["picture"]
        assert picture["charts"] and len(gzip.compress(reply.content)) < 20_000, name
        assert not any(chart["surface"] or chart["handles"] for chart in picture["charts"]), name
        assert not picture["values"] and not picture["tables"]
    await plain_room.ask("one-bad-point.tilt")
    labels = [mark.get("text", "")[:2] for mark in (await figure(plain_room))["charts"][0]["marks"]]
    assert {"P:", "Q:"} <= set(labels)


async def test_a_damaged_question_or_figure_does_not_stop_the_class(plain_room, tmp_path):
    name = await ask_own(plain_room, NUMBER, scene={})
    await plain_room.answer(name, 0.5)
    with closing(sqlite3.connect(tmp_path / "rooms.db")) as file, file:
        file.execute("UPDATE class_questions SET question = '{', scene = '['")
    assert "Waiting" in (await shown(plain_room))["html"] and await figure(plain_room) is None
    assert (await plain_room.call("GET", "/questions")).json() == []
    assert [(row["question"], row["choice"]) for row in await results(plain_room)] == [(name, "0.5")]


async def test_removing_a_rehearsal_leaves_every_other_answer(room):
    rehearsing = await room.join()
    await room.call("PUT", f"/answers/{EYE_FIT}", {"value": [0, 0]}, rehearsing)
    await room.ask(VOTE)
    await room.call("PUT", f"/answers/{VOTE}", {"value": 0}, rehearsing)
    await room.answer(VOTE, 1, 2)
    await room.ask(VOTE, state="revealed")
    assert (await room.call("DELETE", "/participants/me", token=rehearsing)).status_code == 204
    progress = (await room.call("GET", "/progress")).json()
    assert (progress["joined"], progress["answered"], progress["news"]["answered_questions"]) == (
        2,
        2,
        [VOTE],
    )
    assert progress["news"]["question"]["counts"][0][:3] == [0, 1, 1]
    for token in (rehearsing, room.token):
        assert (await room.call("DELETE", "/participants/me", token=token)).status_code == 403
    await room.ask(VOTE)
    assert (await room.call("PUT", f"/answers/{VOTE}", {"value": 0}, rehearsing)).status_code == 403
    await room.answer(VOTE, 0)
    assert [(row["student"], row["choice"][0]) for row in await results(room)] == [
        ("2", "B"),
        ("3", "C"),
        ("4", "A"),
    ]


async def test_the_real_class_starts_at_round_one_after_a_rehearsal(plain_room):
    rehearsing = await plain_room.join()
    for again in (False, True):
        await plain_room.ask(EYE_FIT, again=again)
        await plain_room.call("PUT", f"/answers/{EYE_FIT}", {"value": [0, 0]}, rehearsing)
    await plain_room.ask(EYE_FIT, state="revealed")
    await plain_room.call("DELETE", "/participants/me", token=rehearsing)
    assert ((question := await shown(plain_room))["round"], question["state"]) == (1, "open")


async def test_a_round_that_held_only_a_rehearsal_is_not_shown_as_before(plain_room):
    rehearsing = await plain_room.join()
    await plain_room.ask(VOTE)
    await plain_room.call("PUT", f"/answers/{VOTE}", {"value": 0}, rehearsing)
    await plain_room.ask(VOTE, again=True)
    await plain_room.answer(VOTE, 1)
    await plain_room.ask(VOTE, state="revealed")
    await plain_room.call("DELETE", "/participants/me", token=rehearsing)
    assert [counts[:2] for counts in (await shown(plain_room))["counts"]] == [[0, 1]]
