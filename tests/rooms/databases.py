"""An empty database of each kind. Test modules import these fixtures."""

import itertools
import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.servers import free_port, wait_until

_numbers = itertools.count()


def _program(name):
    """Debian keeps the server's programs off the PATH."""
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None)
    assert found, "this test needs PostgreSQL"
    return found


@contextmanager
def postgresql(port=None):
    """A throwaway cluster on loopback. Yields a function that makes a database and returns its URL."""
    import psycopg

    port = port or free_port()
    address = f"postgresql://postgres@127.0.0.1:{port}"
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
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


@pytest.fixture(scope="session")
def new_postgresql():
    with postgresql() as new_database:
        yield new_database


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.services)])
def database(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'rooms.db'}"
    return request.getfixturevalue("new_postgresql")()
