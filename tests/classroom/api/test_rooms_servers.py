"""Rooms on real servers: crashes, replicas and stopping."""

import itertools
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx
import psutil
import pytest

from tests.classroom.databases import database, new_postgresql
from tests.servers import serve, wait_until

__all__ = ["database", "new_postgresql"]


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.fixture
def http():
    with httpx.Client(timeout=60, trust_env=False) as http:
        yield http


def start_class(http, server):
    opened = http.post(f"{server.url}/api/v1/rooms").json()
    return f"/api/v1/rooms/{opened['code']}", opened["teacher_token"]


def test_a_killed_server_loses_no_acknowledged_answer(database, http):
    acknowledged, numbers = [], itertools.count()

    def keep_answering(room):
        with suppress(httpx.TransportError):
            while len(acknowledged) < 500:
                token, value = http.post(f"{room}/participants").json()["token"], [next(numbers), 0.5]
                http.put(
                    f"{room}/answers/eye-fit", json={"value": value}, headers=bearer(token)
                ).raise_for_status()
                acknowledged.append((token, value))

    with serve("--workers", "2", "--database", database) as server, ThreadPoolExecutor(8) as pool:
        path, teacher = start_class(http, server)
        students = [pool.submit(keep_answering, server.url + path) for _ in range(8)]
        wait_until(lambda: len(acknowledged) >= 60)
        supervisor = psutil.Process(server.process.pid)
        for process in [supervisor, *supervisor.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        for student in students:
            student.result()
        assert len(acknowledged) < 500, "the kill came too late to interrupt anything"

    with serve("--database", database) as server:
        answers = f"{server.url}{path}/answers/eye-fit"
        stored = [answer["value"] for answer in http.get(answers, headers=bearer(teacher)).json()["answers"]]
        assert [value for _, value in acknowledged if value not in stored] == []
        assert http.put(answers, json={"value": [1, 1]}, headers=bearer(acknowledged[0][0])).is_success


def test_two_replicas_serve_one_room(database, http):
    with (
        serve("--database", database) as one,
        serve("--database", database) as two,
        ThreadPoolExecutor() as pool,
    ):
        (path, teacher), _ = pool.map(lambda server: start_class(http, server), [one, two])
        student = http.post(f"{two.url}{path}/participants").json()["token"]
        http.put(f"{one.url}{path}/answers/eye-fit", json={"value": [2, 1]}, headers=bearer(student))
        progress = http.get(f"{two.url}{path}/progress", headers=bearer(teacher)).json()
        assert (progress["joined"], progress["answered"]) == (1, 1)

        waiting = pool.submit(http.get, f"{two.url}{path}?after={progress['news']['revision']}")
        http.put(
            f"{one.url}{path}/question",
            json={"name": "eye-fit", "state": "revealed"},
            headers=bearer(teacher),
        )
        assert waiting.result().json()["question"]["picture"]["charts"][0]["title"] == "1 line fitted by eye"

        http.delete(f"{two.url}{path}", headers=bearer(teacher))
        assert http.get(f"{one.url}{path}").status_code == 404
        assert not any(token in one.output + two.output for token in (teacher, student))


def test_a_hundred_students_join_at_once(database, http):
    with serve("--workers", "2", "--database", database) as server, ThreadPoolExecutor(10) as pool:
        path, _ = start_class(http, server)
        replies = pool.map(http.post, [f"{server.url}{path}/participants"] * 100)
        assert [reply.status_code for reply in replies] == [200] * 100


ANSWER, CELL = 0.123456789, 987654.321


def class_with_secrets(http, server):
    path, teacher = start_class(http, server)
    room = server.url + path
    table = {"source": "table", "name": "Marks", "columns": [{"name": "x", "values": [CELL] * 2000}]}
    http.put(f"{room}/scene", json={"scene": {"data": table}}, headers=bearer(teacher)).raise_for_status()
    student = bearer(http.post(f"{room}/participants").json()["token"])
    http.put(f"{room}/answers/eye-fit", json={"value": [ANSWER, 1]}, headers=student).raise_for_status()
    return room, teacher


def readable(folder):
    stored = b"".join(file.read_bytes() for file in folder.glob("rooms.db*"))
    return [secret for secret in (ANSWER, CELL) if str(secret).encode() in stored]


def test_an_ended_class_is_not_in_the_files_while_another_goes_on(tmp_path, http):
    database = f"sqlite:///{tmp_path / 'rooms.db'}"
    with serve("--workers", "2", "--database", database) as server, ThreadPoolExecutor(6) as pool:
        other, teacher = start_class(http, server)

        def go_on():
            for _ in range(40):
                http.post(f"{server.url}{other}/participants").raise_for_status()
                http.get(f"{server.url}{other}/results.csv", headers=bearer(teacher)).raise_for_status()

        others = [pool.submit(go_on) for _ in range(6)]
        for _ in range(3):
            room, own = class_with_secrets(http, server)
            http.delete(room, headers=bearer(own)).raise_for_status()
            assert readable(tmp_path) == []
        for each in others:
            each.result()


def test_a_class_that_expired_while_the_server_was_off_is_erased_unasked(tmp_path, http):
    database = f"sqlite:///{tmp_path / 'rooms.db'}"
    with serve("--database", database) as server:
        class_with_secrets(http, server)
    with closing(sqlite3.connect(tmp_path / "rooms.db")) as file, file:
        file.execute("UPDATE class_rooms SET expires = 0")
    assert readable(tmp_path) == [ANSWER, CELL]
    with serve("--database", database):
        wait_until(lambda: not readable(tmp_path), 20)


def test_stopping_cuts_a_poll_short_without_a_complaint(http):
    with serve() as server, ThreadPoolExecutor() as pool:
        path, _ = start_class(http, server)
        waiting = pool.submit(http.get, f"{server.url}{path}?after=1")
        for _ in range(3):
            http.get(server.url + path)
        said = server.output
        server.process.terminate()
        assert waiting.result().status_code == 503
        server.process.wait(10)
        assert server.output == said


def test_starting_loads_no_database_library():
    code = "import sys, whysquared.web.app as web; web.create_app(); sys.exit('sqlalchemy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
