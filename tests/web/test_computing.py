"""Slow work holds up nothing else. Files hold work open, so a slow machine changes no result."""

import asyncio
import multiprocessing
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import httpx
import pytest

from tests.servers import wait_until
from tests.tables.saving import as_xlsx
from tests.web.toy_app import create_toy_app
from whysquared.web import limits

pytestmark = pytest.mark.anyio

MEDIUM, LARGE = limits.SMALL_NUMBERS + 1, limits.MEDIUM_NUMBERS + 1
AS_JSON = {"content-type": "application/json"}


@asynccontextmanager
async def own_server():
    app = create_toy_app()
    async with (
        app.router.lifespan_context(app),
        httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://test") as client,
    ):
        yield client


@pytest.fixture(scope="module")
def app():
    app = create_toy_app()
    yield app
    app.state.pools.stop()


async def work(client, **task):
    task = {key: str(value) if isinstance(value, Path) else value for key, value in task.items()}
    return await client.post("/api/work", json=task)


async def start(client, **task):
    request = asyncio.create_task(work(client, **task))
    for _ in range(20):
        await asyncio.sleep(0)
    return request


@pytest.fixture
async def block(client, tmp_path):
    """Occupies one process; gives the request, and a function that lets all such requests finish."""
    until, requests = tmp_path / "until", []

    async def block(**task):
        note = tmp_path / f"blocker {len(requests)}"
        requests.append(await start(client, note=note, until=until, **task))
        await asyncio.to_thread(wait_until, note.exists)
        return requests[-1], until.touch

    yield block
    until.touch()
    await asyncio.gather(*requests, return_exceptions=True)


@pytest.mark.parametrize(
    "large", [{"numbers": LARGE}, {"padding": "a" * limits.MEDIUM_BODY_BYTES}], ids=["work", "body"]
)
async def test_small_and_medium_work_go_on_during_a_large_job(client, block, large):
    request, finish = await block(**large)
    for task in ({}, {"numbers": MEDIUM}, {"padding": "a" * limits.SMALL_BODY_BYTES}):
        assert (await work(client, **task)).status_code == 200
    assert not request.done()
    finish()
    assert (await request).status_code == 200


async def test_one_slow_medium_job_does_not_stop_the_lab(client, block):
    await block(numbers=MEDIUM)
    assert (await client.post("/api/v1/views/lab", json={"scene": {}})).status_code == 200


async def test_drags_and_small_files_are_answered_while_every_fit_waits(client, block):
    for numbers in (LARGE, MEDIUM, MEDIUM):
        await block(numbers=numbers)
    assert (await client.post("/api/v1/views/explorer", json={"scene": {}})).status_code == 200
    for file in (b"x,y\n1,2\n3,5\n", as_xlsx(Data=[["x", "y"], [1, 2], [3, 5]])):
        table = (await client.post("/api/v1/tables", content=file)).json()
        assert [column["values"] for column in table["columns"]] == [[1, 3], [2, 5]]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("fit", {"x": [1, 2, 3, 4, 5, 6], "y": [2, 1, 4, 3, 9, 5], "log_scale_degree": 2}),
        (
            "fit",
            {"x": [1, 2, 3, 4, 5, 6], "y": [2, 1, 4, 3, 9, 5], "degree": 2, "noise": {"family": "student_t"}},
        ),
        ("refits", {"n": 3, "repeats": 20, "noise": {"family": "laplace"}}),
        ("views/other-noise", {"scene": {"step": "repeat", "knobs": {"df": 1.5}}}),
        ("views/explorer", {"scene": {"model": {"prior_sd": 1}}}),
    ],
)
async def test_a_search_leaves_the_event_loop_however_few_its_rows(client, block, monkeypatch, path, body):
    for _ in range(2):
        await block(numbers=MEDIUM)
    monkeypatch.setattr(limits, "QUEUE_SECONDS", 0.01)
    assert (await client.post(f"/api/v1/{path}", json=body)).status_code == 503


async def test_a_pool_gets_the_whole_request_and_returns_the_whole_reply(client):
    padding = "σ²" * 400_000
    reply = await work(client, padding=padding)
    assert reply.json()["padding"] == padding
    assert reply.headers.get_list("x-content-type-options") == ["nosniff"]


@pytest.mark.parametrize("wrong", [{"ending": "refusal"}, {"spin": "fast"}])
async def test_a_refusal_reads_the_same_from_a_pool(client, wrong):
    here, pooled = [await work(client, padding=text, **wrong) for text in ("", "a" * limits.SMALL_BODY_BYTES)]
    assert (pooled.status_code, pooled.json()) == (422, here.json())


async def test_an_endpoints_own_limit_holds_for_a_long_body_too(client):
    rows = list(range(10_000))
    reply = await client.post(
        "/api/v1/gradient-descent", json={"x": rows, "y": rows, "step_size": 1, "steps": 10_000}
    )
    assert "steps × rows must be at most" in reply.json()["detail"][0]["msg"]


async def test_rooms_have_a_smaller_limit(client):
    for extra, status in ((0, 200), (1, 413)):
        reply = await client.post("/api/v1/rooms-work", content=bytes(limits.ROOM_BODY_BYTES + extra))
        assert reply.status_code == status


@pytest.mark.parametrize(
    ("room", "padding"), [(limits.LARGE_QUEUE_LENGTH, ""), (2, "a" * 2 * limits.MB)], ids=["jobs", "bytes"]
)
async def test_a_full_queue_says_when_to_retry_and_then_recovers(client, block, monkeypatch, room, padding):
    monkeypatch.setattr(limits, "HELD_BYTES", 7 * limits.MB)
    _, finish = await block(numbers=LARGE)
    waiting = [await start(client, numbers=LARGE + index, padding=padding) for index in range(room)]
    refused = await work(client, numbers=2 * LARGE, padding=padding)
    assert (refused.status_code, refused.headers["retry-after"]) == (503, "2")
    assert (await work(client)).status_code == 200
    finish()
    assert {reply.status_code for reply in await asyncio.gather(*waiting)} == {200}
    assert (await work(client, numbers=2 * LARGE, padding=padding)).status_code == 200


async def test_a_reply_that_there_is_no_room_for_is_not_held(client, monkeypatch):
    monkeypatch.setattr(limits, "HELD_BYTES", limits.MB)
    assert (await client.post("/api/v1/simulate", json={"n": 100_000})).status_code == 503
    assert (await client.post("/api/v1/simulate", json={"n": 1000})).status_code == 200


async def test_a_class_that_asks_the_same_thing_waits_for_one_answer(client, block):
    _, finish = await block(numbers=LARGE)
    leaver, *same = [await start(client, numbers=LARGE) for _ in range(2 * limits.LARGE_QUEUE_LENGTH)]
    other = await start(client, numbers=LARGE, padding="different")
    leaver.cancel()
    finish()
    assert len({reply.json()["began"] for reply in await asyncio.gather(*same)}) == 1
    assert (await other).json()["padding"] == "different"


async def test_a_crowd_of_small_requests_is_answered_in_order_and_lets_a_page_in(client):
    crowd = [asyncio.create_task(work(client, spin=0.02, padding=str(place))) for place in range(30)]
    await asyncio.sleep(0)
    assert (await client.get("/healthz")).status_code == 200
    assert sum(request.done() for request in crowd) < 10
    began = [reply.json()["began"] for reply in await asyncio.gather(*crowd)]
    assert began == sorted(began)


async def test_small_requests_past_the_length_of_the_queue_are_refused(client, monkeypatch):
    monkeypatch.setattr(limits, "QUEUE_LENGTH", 5)
    replies = await asyncio.gather(*[work(client, spin=0.02) for _ in range(20)])
    assert (replies[0].status_code, replies[-1].status_code) == (200, 503)
    assert (await work(client)).status_code == 200


async def test_waiting_work_is_dropped_when_its_client_goes(app, client, block, tmp_path):
    _, finish = await block(numbers=LARGE)
    note, sent = tmp_path / "dropped", asyncio.Queue()
    body = httpx.Request("POST", "", json={"numbers": LARGE, "note": str(note)}).read()
    messages = [{"type": "http.request", "body": body}, {"type": "http.disconnect"}]

    async def receive():
        return messages.pop(0)

    headers = [(b"content-type", b"application/json")]
    scope = {"type": "http", "method": "POST", "path": "/api/work", "query_string": b"", "headers": headers}
    await app(scope, receive, sent.put)
    finish()
    assert (await work(client, numbers=LARGE)).status_code == 200
    assert not messages
    assert not note.exists()


async def test_work_under_way_is_stopped_when_its_client_goes(client, block, monkeypatch):
    monkeypatch.setattr(limits, "ABANDONED_SECONDS", 0)
    request, _ = await block(numbers=LARGE)
    request.cancel()
    assert (await work(client, numbers=LARGE)).status_code == 200


async def test_a_request_survives_the_death_of_its_process(client, tmp_path):
    assert (
        await work(client, numbers=LARGE, note=tmp_path / "note", ending="killed once")
    ).status_code == 200


@pytest.mark.parametrize("ending", ["crash", "greed"] if sys.platform == "linux" else ["crash"])
async def test_a_request_that_kills_every_process_is_refused(client, ending):
    reply = await work(client, numbers=LARGE, ending=ending)
    assert reply.status_code == 413
    assert "fewer rows" in reply.json()["detail"]


async def test_work_that_overruns_is_stopped_and_starting_a_process_does_not_count(monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "JOB_SECONDS", 0.5)
    async with own_server() as client:
        assert (await work(client, numbers=LARGE, until=tmp_path / "never")).status_code == 413
        assert (await client.post("/api/v1/simulate", json={"n": 20_000})).status_code == 200


async def test_a_lesson_page_starts_processes_which_end_when_idle(monkeypatch):
    monkeypatch.setattr(limits, "IDLE_SECONDS", 1)
    before = set(multiprocessing.active_children())

    def started():
        return set(multiprocessing.active_children()) - before

    async with own_server() as client:
        assert not started()
        page = asyncio.create_task(client.get("/lessons/by-eye"))
        await asyncio.to_thread(wait_until, started)
        await page
        await asyncio.to_thread(wait_until, lambda: not started())
        monkeypatch.undo()
        assert (await work(client, numbers=MEDIUM)).status_code == 200


async def test_a_fault_in_a_pool_is_logged_without_the_data(capfd):
    async with own_server() as client:
        reply = await work(client, numbers=LARGE, ending="fault", padding="Ada scored 31")
    log = capfd.readouterr().err
    assert reply.status_code == 500
    assert "KeyError" in log
    assert "toy_app.py" in log
    assert "Ada" not in log + reply.text


async def test_a_body_past_the_limit_is_refused_whether_or_not_it_declares_its_size(client):
    sent = []

    async def endless():
        while True:
            sent.append(limits.MB)
            yield bytes(limits.MB)

    declared = await client.post(
        "/api/work", content=endless(), headers=AS_JSON | {"content-length": str(10**9)}
    )
    assert (declared.status_code, sent) == (413, [])
    assert "20 MB" in declared.json()["detail"]
    assert (await client.post("/api/work", content=endless(), headers=AS_JSON)).status_code == 413
    assert sum(sent) == limits.BODY_BYTES + limits.MB


async def test_a_flood_of_fields_is_refused_before_validation(client):
    fields = {f"field{number}": 0 for number in range(limits.JSON_FIELDS)}
    assert (await work(client, **fields)).status_code == 200
    assert (await work(client, **fields, another=0)).status_code == 413


async def test_a_body_that_stalls_is_given_up(client, monkeypatch):
    monkeypatch.setattr(limits, "TRANSFER_SECONDS", 0.05)

    async def stalling():
        yield b"{"
        await asyncio.Future()

    assert (await client.post("/api/work", content=stalling(), headers=AS_JSON)).status_code == 408
