"""Where requests run. Work is held open by files, never by the clock, so a slow machine changes nothing."""

import asyncio
import os
import sys
from pathlib import Path

import httpx
import psutil
import pytest

from tests.servers import wait_until
from tests.web.toy_app import create_toy_app
from whysquared.web import limits

pytestmark = pytest.mark.anyio

QUICK, LONG = 0.1, 5


def client_for(app):
    return httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://test")


@pytest.fixture(scope="module", autouse=True)
def side_processes():
    """Lets side processes import the toy application, and ends them afterwards."""
    before = set(psutil.Process().children())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
        yield
    for process in set(psutil.Process().children()) - before:
        process.kill()


@pytest.fixture(scope="module")
def app():
    return create_toy_app()


async def work(client, **task):
    task = {key: str(value) if isinstance(value, Path) else value for key, value in task.items()}
    return await client.post("/api/work", json=task)


async def pid(client, **task):
    return (await work(client, **task)).raise_for_status().json()["pid"]


async def start(client, **task):
    request = asyncio.create_task(work(client, **task))
    for _ in range(20):
        await asyncio.sleep(0)
    return request


@pytest.fixture
async def block(client, tmp_path):
    """Occupies a side process; gives the request, the process and a function that lets it finish."""
    note, until = tmp_path / "blocker", tmp_path / "until"

    async def block(estimate, client=client):
        request = await start(client, estimate=estimate, note=note, until=until)
        first = await asyncio.to_thread(wait_until, lambda: note.exists() and note.read_text())
        return request, psutil.Process(int(first)), until.touch

    yield block
    until.touch()


async def test_work_runs_in_one_of_three_places_by_its_estimate_and_size(client):
    here, quick, long = [await pid(client, estimate=seconds) for seconds in (0.001, QUICK, LONG)]
    assert here == os.getpid()
    assert len({here, quick, long}) == 3
    assert await pid(client, padding="a" * limits.MAIN_BODY_BYTES) == quick
    assert await pid(client, padding="a" * limits.MAIN_BODY_BYTES, estimate=LONG) == long
    assert await pid(client, padding="a" * limits.QUICK_BODY_BYTES) == long


async def test_a_side_process_gets_the_whole_request_and_returns_the_whole_reply(client):
    padding = "σ²" * 400_000
    reply = await client.post("/api/work?echo=%CF%83", json={"padding": padding, "ending": "chatter"})
    assert (reply.json()["echo"], reply.json()["padding"]) == ("σ", padding)
    assert reply.headers.get_list("x-content-type-options") == ["nosniff"]


async def test_a_refusal_reads_the_same_from_a_side_process(client):
    here, aside = [await work(client, estimate=seconds, ending="refusal") for seconds in (0, QUICK)]
    assert (aside.status_code, aside.json()) == (422, here.json())


async def test_rooms_never_leave_the_worker_and_have_a_smaller_limit(client):
    reply = await client.post("/api/v1/rooms-work", json={"estimate": LONG, "padding": "a" * 100_000})
    assert reply.json()["pid"] == os.getpid()
    reply = await client.post("/api/v1/rooms-work", json={"padding": "a" * limits.ROOM_BODY_BYTES})
    assert reply.status_code == 413


async def test_drags_and_experiments_go_on_during_a_long_job(client, block):
    request, process, finish = await block(LONG)
    assert process.nice() != psutil.Process().nice()
    assert process.pid not in (await pid(client), await pid(client, estimate=QUICK))
    assert not request.done()
    finish()
    assert (await request).status_code == 200


async def test_a_short_job_overtakes_a_longer_one(client, block):
    request, _, finish = await block(QUICK)
    longer, shorter = await start(client, estimate=1.9), await start(client, estimate=0.01)
    finish()
    await request
    assert (await shorter).json()["began"] < (await longer).json()["began"]


@pytest.mark.parametrize(
    ("limit", "value", "task"),
    [
        ("QUEUE_LENGTH", 2, {"estimate": QUICK}),
        ("QUEUE_SECONDS", 1.5, {"estimate": 1}),
        ("HELD_BYTES", 250_000, {"padding": "a" * 100_000}),
    ],
)
async def test_a_full_queue_says_when_to_retry_and_then_recovers(
    client, block, monkeypatch, limit, value, task
):
    monkeypatch.setattr(limits, limit, value)
    request, _, finish = await block(QUICK)
    waiting = [request, await start(client, **task), await start(client, spin=1e-6, **task)]
    refused = await work(client, **task)
    assert (refused.status_code, refused.headers["retry-after"]) == (503, "2")
    assert await pid(client) == os.getpid()
    finish()
    assert [reply.status_code for reply in await asyncio.gather(*waiting)] == [200] * 3
    assert (await work(client, **task)).status_code == 200


async def test_a_class_that_asks_the_same_thing_waits_for_one_answer(client, block, monkeypatch):
    monkeypatch.setattr(limits, "QUEUE_SECONDS", 1.5)
    request, _, finish = await block(QUICK)
    same = [await start(client, estimate=1) for _ in range(5)]
    other = await start(client, estimate=1, padding="different")
    finish()
    await request
    assert len({reply.json()["began"] for reply in await asyncio.gather(*same)}) == 1
    assert (await other).json()["padding"] == "different"


async def test_a_flood_of_small_requests_is_shed(client, monkeypatch):
    monkeypatch.setattr(limits, "MAIN_BACKLOG_SECONDS", 0.1)
    replies = await asyncio.gather(*[work(client, spin=0.02) for _ in range(20)])
    assert (replies[0].status_code, replies[-1].status_code) == (200, 503)
    assert (await work(client)).status_code == 200


async def test_waiting_work_is_dropped_when_its_client_goes(app, client, block, tmp_path):
    request, _, finish = await block(QUICK)
    note = tmp_path / "dropped"
    messages = [
        {
            "type": "http.request",
            "body": httpx.Request("POST", "", json={"estimate": QUICK, "note": str(note)}).read(),
        },
        {"type": "http.disconnect"},
    ]

    async def receive():
        return messages.pop(0)

    headers = [(b"content-type", b"application/json")]
    scope = {"type": "http", "method": "POST", "path": "/api/work", "query_string": b"", "headers": headers}
    await app(scope, receive, pytest.fail)
    finish()
    await request
    await pid(client, estimate=QUICK)
    assert not messages
    assert not note.exists()


async def test_work_under_way_is_stopped_when_its_client_goes(client, block, monkeypatch):
    monkeypatch.setattr(limits, "ABANDONED_SECONDS", 0)
    request, process, _ = await block(LONG)
    request.cancel()
    assert await pid(client, estimate=LONG) != process.pid
    assert not process.is_running()


async def test_a_request_survives_the_death_of_its_side_process(block):
    request, process, finish = await block(QUICK)
    process.kill()
    finish()
    assert (await request).json()["pid"] != process.pid


@pytest.mark.parametrize("ending", ["crash", "greed"] if sys.platform == "linux" else ["crash"])
async def test_a_request_that_kills_every_process_is_refused(client, ending):
    reply = await work(client, estimate=LONG, ending=ending)
    assert reply.status_code == 413
    assert "fewer rows" in reply.json()["detail"]


async def test_hopeless_work_is_refused_without_being_started(client, tmp_path):
    reply = await work(client, estimate=limits.LONG_TIME_LIMIT + 1, note=tmp_path / "note")
    assert reply.status_code == 413
    assert not (tmp_path / "note").exists()


async def test_work_that_overruns_is_stopped(monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "QUICK_TIME_LIMIT", 0.2)
    monkeypatch.setattr(limits, "LONG_TIME_LIMIT", 0.2)
    async with client_for(create_toy_app()) as client:
        assert (await work(client, estimate=QUICK, until=tmp_path / "never")).status_code == 413


async def test_a_lesson_page_starts_a_side_process_which_retires_when_idle(monkeypatch):
    monkeypatch.setattr(limits, "SIDE_IDLE_SECONDS", 0.5)
    before = set(psutil.Process().children())
    async with client_for(create_toy_app()) as client:
        await client.get("/lessons/any")
        (process,) = wait_until(lambda: set(psutil.Process().children()) - before)
        wait_until(lambda: not process.is_running())
        assert await pid(client, estimate=QUICK) != os.getpid()


async def test_no_library_finds_requests_on_the_standard_input_of_a_side_process():
    """On Windows, scipy would hang as it loads."""
    async with client_for(create_toy_app()) as client:
        assert (await work(client, estimate=QUICK, ending="glance")).json() == {"stdin_is_null": True}


async def test_a_fault_in_a_side_process_is_logged_without_the_data(capfd):
    async with client_for(create_toy_app()) as client:
        reply = await work(client, estimate=QUICK, ending="fault", padding="Ada scored 31")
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

    declared = await client.post("/api/work", content=endless(), headers={"content-length": str(10**9)})
    assert (declared.status_code, sent) == (413, [])
    assert "20 MB" in declared.json()["detail"]
    assert (await client.post("/api/work", content=endless())).status_code == 413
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

    assert (await client.post("/api/work", content=stalling())).status_code == 408
