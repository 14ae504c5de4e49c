"""Real servers on loopback, for tests and benchmarks."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

COMMAND = (sys.executable, "-m", "whysquared")


@dataclass(frozen=True)
class Server:
    port: int
    process: subprocess.Popen
    log: Path

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def output(self):
        return self.log.read_text(encoding="utf-8")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def clean_environment():
    """The environment without any setting that would reach the command."""
    return {k: v for k, v in os.environ.items() if k != "PORT" and not k.startswith("WHYSQUARED_")}


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def _answers(server, path):
    assert server.process.poll() is None, f"the server ended:\n{server.output}"
    link = HTTPConnection("127.0.0.1", server.port, timeout=60)
    try:
        with suppress(ConnectionError):
            link.request("GET", path)
            return link.getresponse().status == 200
    finally:
        link.close()


@contextmanager
def running(command, port, folder, env=None, ready="/healthz"):
    """Run a command that serves on `port`, from `folder`, until the block ends."""
    log = Path(folder, "output.log")
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    server = Server(port, process, log)
    try:
        wait_until(lambda: _answers(server, ready))
        yield server
    finally:
        process.terminate()
        try:
            process.wait(20)
        finally:
            process.kill()


@contextmanager
def serve(*cli_args, env=None, port=None, command=COMMAND):
    """The real command with one worker and a rooms database of its own; `env` adds to the environment."""
    port = port or free_port()
    with tempfile.TemporaryDirectory() as folder:
        own = {"WHYSQUARED_PORT": str(port), "WHYSQUARED_DATABASE": f"sqlite:///{Path(folder, 'rooms.db')}"}
        own["WHYSQUARED_WORKERS"] = "1"
        with running([*command, *cli_args], port, folder, clean_environment() | own | (env or {})) as server:
            yield server
