"""An empty database of each kind. Test modules import these fixtures."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.servers import free_port, wait_until

_numbers = itertools.count()
# The order is round robin so that each transaction is likely to get another session than the last.
POOLER = """
[databases]
* = host=127.0.0.1 port={server_port} user=postgres
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
server_round_robin = 1
"""


def _program(name):
    """Debian keeps servers' programs off the PATH."""
    places = [*Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), *Path("/usr/sbin").glob(name)]
    found = shutil.which(name) or max(places, default=None)
    assert found, f"this test needs {name}"
    return found


def _user():
    """Neither server will run as root."""
    return "postgres" if os.geteuid() == 0 else None


@contextmanager
def postgresql(port=None):
    """A throwaway cluster on loopback. Yields a function that makes a database and returns its URL."""
    import psycopg

    port = port or free_port()
    address = f"postgresql://postgres@127.0.0.1:{port}"
    user = _user()
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        options = {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL}
        making = [
            _program("initdb"),
            "-D",
            "data",
            "-U",
            "postgres",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-sync",
        ]
        subprocess.run([*making, "--no-locale"], check=True, **options)
        serving = [_program("postgres"), "-D", "data", "-p", str(port), "-h", "127.0.0.1", "-k", ""]
        cluster = subprocess.Popen(serving, stderr=subprocess.DEVNULL, **options)

        def connect():
            assert cluster.poll() is None, "PostgreSQL ended"
            with suppress(psycopg.OperationalError):
                return psycopg.connect(f"{address}/postgres", autocommit=True)

        def new_database():
            name = f"class_{next(_numbers)}"
            with wait_until(connect) as link:
                link.execute(f"CREATE DATABASE {name}")
            return f"{address}/{name}"

        try:
            yield new_database
        finally:
            cluster.send_signal(signal.SIGQUIT)
            cluster.wait(30)


@contextmanager
def pgbouncer(address):
    """Yields the address of the same database through a pooler in transaction mode."""
    server_port, port = urlsplit(address).port, free_port()
    with tempfile.NamedTemporaryFile("w") as settings:
        print(POOLER.format(server_port=server_port, port=port), file=settings, flush=True)
        Path(settings.name).chmod(0o644)
        pooler = subprocess.Popen([_program("pgbouncer"), "--quiet", settings.name], user=_user())

        def listens():
            assert pooler.poll() is None, "pgbouncer ended"
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        try:
            wait_until(listens)
            yield address.replace(f":{server_port}/", f":{port}/")
        finally:
            pooler.kill()
            pooler.wait(30)


@pytest.fixture(scope="session")
def new_postgresql():
    with postgresql() as new_database:
        yield new_database


SERVED = [pytest.param(kind, marks=pytest.mark.services) for kind in ("postgresql", "pgbouncer")]


@pytest.fixture(params=["sqlite", *SERVED])
def database(request, tmp_path):
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path / 'rooms.db'}"
    elif request.param == "postgresql":
        yield request.getfixturevalue("new_postgresql")()
    else:
        with pgbouncer(request.getfixturevalue("new_postgresql")()) as address:
            yield address
