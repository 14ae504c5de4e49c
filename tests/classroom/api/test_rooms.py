"""The rooms' API, in one process, on each kind of database."""

import asyncio
import csv
import re
from contextlib import asynccontextmanager

import httpx
import pytest

from tests.classroom.databases import database, new_postgresql
from whysquared.charts import View
from whysquared.classroom.questions import VOTES
from whysquared.classroom.rooms import limits
from whysquared.classroom.rooms.keys import new_code
from whysquared.lessons import LESSONS
from whysquared.lessons.by_eye import OPENING
from whysquared.scene import points_of
from whysquared.settings import Settings
from whysquared.web.app import create_app

__all__ = ["database", "new_postgresql"]
pytestmark = pytest.mark.anyio

VOTE = "by-eye.why"


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


class Class:
    """A room and its teacher."""

    def __init__(self, client, opened):
        self.client, self.code, self.token = client, opened["code"], opened["teacher_token"]

    async def call(self, method, path="", body=None, token=None):
        address = f"/rooms/{self.code}{path}"
        return await self.client.request(method, address, json=body, headers=bearer(token or self.token))

    async def join(self):
        return (await self.client.post(f"/rooms/{self.code}/participants")).json()["token"]

    async def news(self, after=0):
        return (await self.client.get(f"/rooms/{self.code}?after={after}")).json()

    async def ask(self, name, **more):
        (await self.call("PUT", "/question", {"name": name, **more})).raise_for_status()

    async def answer(self, name, *values):
        for value in values:
            (
                await self.call("PUT", f"/answers/{name}", {"value": value}, await self.join())
            ).raise_for_status()


@asynccontextmanager
async def serving(**settings):
    app = create_app(Settings(**settings))
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://test/api/v1")
    async with app.router.lifespan_context(app), client:
        yield client


@pytest.fixture
async def room(database):
    async with serving(database=database) as client:
        yield Class(client, (await client.post("/rooms")).json())


@pytest.fixture
async def plain_room(tmp_path):
    """For what does not depend on the kind of database."""
    async with serving(database=f"sqlite:///{tmp_path / 'rooms.db'}") as client:
        yield Class(client, (await client.post("/rooms")).json())


async def test_the_fixed_calls(room):
    student = await room.join()
    for value in ([1, 2], [2.5, 0.75]):
        assert (await room.call("PUT", "/answers/eye-fit", {"value": value}, student)).is_success
    reply = await room.call("GET", "/answers/eye-fit")
    assert reply.json()["answers"] == [{"value": [2.5, 0.75]}]
    assert reply.headers["cache-control"] == "no-store" and "set-cookie" not in reply.headers


async def test_the_teachers_calls_need_the_teachers_token(room):
    student = await room.join()
    for method, path, body in [
        ("GET", "/answers/eye-fit", None),
        ("GET", "/results.csv", None),
        ("GET", "/progress", None),
        ("PUT", "/question", {"name": "eye-fit", "state": "revealed"}),
        ("PUT", "/scene", {"scene": {}}),
        ("DELETE", "/scene", None),
        ("POST", "/invitation", {"site": "http://class.test/"}),
        ("DELETE", "", None),
    ]:
        assert (await room.client.request(method, f"/rooms/{room.code}{path}", json=body)).status_code == 401
        assert (await room.call(method, path, body, student)).status_code == 403
        assert (await room.call(method, path, body)).is_success
    assert (await room.call("GET")).status_code == 404


async def test_students_learn_nothing_of_the_answers_until_the_reveal(room):
    for name, value in [("eye-fit", [1.0, 1.0]), (VOTE, 2)]:
        await room.ask(name)
        before = (await room.news())["question"]
        await room.answer(name, value)
        await room.ask(name, state="closed")
        assert (await room.news())["question"] == before | {"state": "closed"}
        assert not re.search("data-right|Least squares", str(before))
        await room.ask(name, state="revealed")
        assert re.search("data-right|Least squares", str(await room.news()))


async def test_before_beside_after_and_the_spreadsheet(room):
    await room.answer("eye-fit", [2, 0.5])
    await room.ask(VOTE)
    await room.answer(VOTE, 0, 0, 2)
    await room.ask(VOTE, again=True)
    await room.answer(VOTE, 2)
    await room.ask(VOTE, state="revealed")
    question = (await room.news())["question"]
    assert question["counts"] == [[2, 0, 1], [0, 0, 1]]
    assert re.findall(r"<b>(\d+)%", question["html"]) == ["67", "0", "0", "0", "33", "100"]
    assert len((await room.call("GET", f"/answers/{VOTE}?round=1")).json()["answers"]) == 3

    rows = list(
        csv.DictReader((await room.call("GET", "/results.csv")).content.decode("utf-8-sig").splitlines())
    )
    assert [(row["round"], row["student"], row["choice"][:1], row["right"]) for row in rows[:4]] == [
        ("1", "2", "A", "no"),
        ("1", "3", "A", "no"),
        ("1", "4", "C", "yes"),
        ("2", "5", "C", "yes"),
    ]
    points = points_of(OPENING)
    line = [float(rows[4][name]) for name in ("intercept", "slope", "sum_of_squares")]
    assert line == pytest.approx([2, 0.5, sum((points.y - 2 - 0.5 * points.x) ** 2)])


async def test_polls_wait_for_their_own_kind_of_change(room):
    seen = (await room.call("GET", "/progress")).json()
    student = asyncio.create_task(room.news(seen["news"]["revision"]))
    await room.answer("eye-fit", [1, 1])
    now = (await room.call("GET", f"/progress?after={seen['activity']}")).json()
    assert (now["joined"], now["answered"]) == (1, 1) and not student.done()
    await room.ask(VOTE)
    assert (await student)["question"]["name"] == VOTE


async def test_followers_share_one_drawing_of_the_teachers_scene(room, monkeypatch):
    scene = OPENING.model_copy(update={"step": "explain", "line": 2}).model_dump(mode="json")
    own = (await room.client.post("/views/by-eye", json={"scene": scene})).json()
    drawn, draw = [], View.picture
    monkeypatch.setattr(View, "picture", lambda *given, **named: drawn.append(given) or draw(*given, **named))
    await room.call("PUT", "/scene", {"scene": scene})
    lead = (await room.news())["lead"]
    assert lead["scene"] == scene
    for reply in await asyncio.gather(*[room.call("GET", "/picture") for _ in range(30)]):
        assert reply.json() == {"revision": lead["revision"], "picture": own}
    assert len(drawn) == 1
    await room.call("DELETE", "/scene")
    assert (await room.news())["lead"] is None
    assert (await room.call("GET", "/picture")).json()["picture"] is None


async def test_a_table_is_named_in_the_news_and_fetched_apart(room):
    async def lead_with(values, **more):
        data = {"source": "table", "name": "Mine", "columns": [{"name": "x", "values": values}]}
        (await room.call("PUT", "/scene", {"scene": {"data": data, **more}})).raise_for_status()
        assert (await room.call("GET", "/scene")).json()["data"] == data
        return (await room.news())["lead"]

    first, same, other = await lead_with([1, 2]), await lead_with([1, 2], line=1), await lead_with([1, 3])
    assert "data" not in first["scene"]
    assert first["table"] == same["table"] != other["table"]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        *[
            ("/answers/eye-fit", f'{{"value": {value}}}')
            for value in ("[1]", "[1, 2, 3]", "[NaN, 1]", "[1e999, 1]", '["1", 2]', "[true, 1]", "1", "null")
        ],
        *[(f"/answers/{VOTE}", f'{{"value": {value}}}') for value in ("3", "-1", "true", "0.5", "[1, 2]")],
        ("/answers/nothing", '{"value": 0}'),
        ("/question", '{"name": "nothing"}'),
        ("/scene", '{"scene": {"page": "nowhere"}}'),
        ("/scene", '{"scene": {"knobs": {"none": 1}}}'),
    ],
)
async def test_nonsense_is_refused(client, path, body):
    headers = bearer("any") | {"Content-Type": "application/json"}
    reply = await client.put(f"/api/v1/rooms/KM7PXC{path}", content=body, headers=headers)
    assert reply.status_code == 422


async def test_every_question_of_every_lesson_can_be_asked(plain_room):
    listed = {entry["name"]: entry for entry in (await plain_room.client.get("/questions")).json()}
    assert len(listed) == 1 + sum(len(lesson.questions) for lesson in LESSONS.values())
    for name in VOTES:
        await plain_room.ask(name, state="revealed")
        html = (await plain_room.news())["question"]["html"]
        assert html.count("data-right") == 1 and html.count("<button") == len(listed[name]["options"])
        assert not re.search(r"\$|\{\{|\\", html + " ".join([listed[name]["text"], *listed[name]["options"]]))


async def test_a_slow_picture_is_drawn_in_a_side_process(plain_room):
    scene = {"page": "lab", "data": {"source": "simulated", "n": 50_000}}
    await plain_room.call("PUT", "/scene", {"scene": scene})
    shared = (await plain_room.call("GET", "/picture")).json()["picture"]
    assert shared == (await plain_room.client.post("/views/lab", json={"scene": scene})).json()


async def test_guessing_is_slowed_while_the_class_still_joins(plain_room):
    guesses = [
        plain_room.client.post(f"/rooms/{new_code()}/participants") for _ in range(3 * limits.FREE_CODES)
    ]
    guessing = asyncio.gather(*guesses)
    await asyncio.sleep(0.1)
    assert (await plain_room.client.post(f"/rooms/{plain_room.code.lower()}/participants")).is_success
    statuses = [reply.status_code for reply in await guessing]
    assert set(statuses) == {404, 429} and statuses.count(429) > limits.FREE_CODES


@pytest.mark.parametrize(
    ("settings", "site", "expected"),
    [
        ({}, "https://example.edu/stats/", "https://example.edu/stats/"),
        ({"public_url": "http://192.0.2.7/"}, "http://class.test/", "http://192.0.2.7/"),
        ({"host": "192.0.2.7", "root_path": "/a"}, "http://localhost:8000/a/", "http://192.0.2.7:8000/a/"),
        ({"host": "0.0.0.0"}, "http://127.0.0.1:8000/", "http://192.0.2.9:8000/"),
        *[({}, f"http://{host}:8000/", None) for host in ("localhost", "a.localhost", "127.0.0.1", "[::1]")],
    ],
)
async def test_the_invitation_is_an_address_that_phones_can_reach(
    tmp_path, monkeypatch, settings, site, expected
):
    monkeypatch.setattr("whysquared.web.serving.welcome.network_addresses", lambda: ["192.0.2.9"])
    monkeypatch.delenv("container", raising=False)
    async with serving(database=f"sqlite:///{tmp_path / 'rooms.db'}", **settings) as client:
        room = Class(client, (await client.post("/rooms")).json())
        offer = (await room.call("POST", "/invitation", {"site": site})).json()
        for_links = (await client.post("/addresses", json={"site": site})).json()
    assert (for_links["sites"], for_links["advice"] is None) == (
        [expected] if expected else [],
        bool(expected),
    )
    if expected:
        assert offer["link"] == f"{expected}class#{room.code}" and offer["qr"].startswith("data:image/svg")
    else:
        assert offer["link"] is None and "--host 0.0.0.0" in offer["advice"]


async def test_follow_me_can_wait_and_a_late_scene_does_not_turn_it_back_on(room):
    async def after(method, **body):
        (await room.call(method, "/scene", body or None)).raise_for_status()
        news = await room.news()
        return news["follow_me"], news["lead"] is not None

    assert await after("PUT", scene={}, start=False) == (False, False)
    assert await after("PUT", scene=None) == (True, False)
    assert (await room.call("GET", "/scene")).json() is None
    assert (await room.call("GET", "/picture")).json()["picture"] is None
    assert await after("PUT", scene={}, start=False) == (True, True)
    assert await after("DELETE") == (False, False)
    assert await after("PUT", scene=None, start=False) == (False, False)


async def test_only_the_leading_tab_goes_on_without_taking_over(room):
    async def leader_after(tab, **body):
        (await room.call("PUT", "/scene", {"scene": {}, "tab": tab, **body})).raise_for_status()
        return (await room.news())["leading_tab"]

    assert await leader_after("a_b", take_over=False) == ""
    assert await leader_after("a_b") == "a_b"
    assert await leader_after("acb", start=False) == "acb"
    for other in ("a_b", "a", ""):
        assert await leader_after(other, take_over=False) == "acb"
    await leader_after("acb", scene=None, take_over=False)
    assert (await room.news())["lead"] is None


async def test_with_nowhere_to_write_only_rooms_are_lost(tmp_path):
    async with serving(database=f"sqlite:///{tmp_path / 'absent' / 'rooms.db'}") as client:
        reply = await client.post("/rooms")
        assert reply.status_code == 503 and "--database" in reply.json()["detail"]
        assert reply.json()["code"] == "no_storage"
        assert (await client.get("http://test/class")).is_success
        assert (await client.post("/views/explorer", json={"scene": {}})).is_success
