import os
import signal
import socket
import subprocess
import sys
from contextlib import redirect_stdout, suppress
from io import StringIO
from subprocess import PIPE
from types import SimpleNamespace

import httpx
import psutil
import pytest
import segno

from tests.servers import COMMAND, clean_environment, free_port, serve, wait_until
from whysquared import cli
from whysquared.settings import Settings
from whysquared.web.serving.welcome import welcome


@pytest.fixture
def launch(monkeypatch):
    """What the command would serve, given arguments and environment variables."""
    monkeypatch.setattr(os, "environ", clean_environment())
    calls = []
    monkeypatch.setattr(cli, "serve", lambda *arguments: calls.append(arguments))

    def launch(*arguments, **variables):
        os.environ.update(variables)
        cli.main(arguments)
        return calls[-1]

    return launch


def test_the_defaults_serve_this_computer_alone(launch):
    assert launch() == (Settings("127.0.0.1", 8000, None, "", None, None), False)


def test_every_option_reads_the_environment(launch):
    values = {
        "host": "::1",
        "port": 81,
        "workers": 3,
        "root_path": "/a/b",
        "database": "postgresql://db/rooms",
        "public_url": "http://class.test/",
    }
    assert values.keys() == vars(Settings()).keys()
    variables = {f"WHYSQUARED_{name.upper()}": str(value) for name, value in values.items()}
    assert launch(**variables)[0] == Settings(**values)


def test_an_option_beats_its_variable_which_beats_port(launch):
    assert launch(PORT="1")[0].port == 1
    assert launch(WHYSQUARED_PORT="2")[0].port == 2
    assert launch("--port", "3")[0].port == 3


def test_a_kubernetes_service_named_whysquared_sets_nothing(launch):
    service = {
        "WHYSQUARED_PORT": "tcp://10.96.0.7:80",
        "WHYSQUARED_PORT_80_TCP": "tcp://10.96.0.7:80",
        "WHYSQUARED_SERVICE_HOST": "10.96.0.7",
        "WHYSQUARED_SERVICE_PORT": "80",
        "WHYSQUARED_DATABASE_PORT": "tcp://10.96.0.8:5432",
    }
    assert launch(**service)[0] == Settings()
    assert launch(PORT="9000")[0].port == 9000


@pytest.mark.parametrize(("given", "meant"), [("stats", "/stats"), ("/a/b/", "/a/b"), ("/", "")])
def test_a_prefix_may_have_its_slashes_or_not(launch, given, meant):
    assert launch("--root-path", given)[0].root_path == meant


def test_the_browser_opens_only_from_a_terminal(launch, monkeypatch):
    monkeypatch.setattr(sys, "stdout", SimpleNamespace(isatty=lambda: True))
    assert launch()[1] is True
    assert launch("--no-browser")[1] is False


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("port", "eighty"),
        ("port", "65536"),
        ("workers", "0"),
        ("root-path", "http://class.test/stats"),
        ("root-path", "/a/../b"),
        ("database", "mysql://teacher:secret@db/rooms"),
        ("database", "sqlite:///no/such/folder/rooms.db"),
        ("database", "sqlite:///:memory:"),
        ("public-url", "class.test"),
    ],
)
def test_a_bad_setting_gets_one_line(launch, capsys, name, value):
    with pytest.raises(SystemExit, match="2"):
        launch(**{f"WHYSQUARED_{name.upper().replace('-', '_')}": value})
    (line,) = capsys.readouterr().err.splitlines()
    assert f"--{name}" in line
    assert "secret" not in line


def test_postgres_without_its_driver_gets_one_line(launch, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(SystemExit, match="2"):
        launch("--database", "postgresql://db/rooms")
    assert "postgres extra" in capsys.readouterr().err


def test_a_port_in_use_gets_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ended = subprocess.run([*COMMAND, "--port", str(port)], capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stdout) == (1, "")
    assert ended.stderr == f"whysquared: port {port} is in use; choose another with --port\n"


@pytest.fixture
def on_windows(monkeypatch):
    """The configurations that would be served there."""
    served = []
    monkeypatch.setattr(os, "environ", clean_environment())
    monkeypatch.setattr("whysquared.web.serving.run.sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("uvicorn.Config.configure_logging", lambda _: None)
    monkeypatch.setattr("uvicorn.Server.run", lambda server, _: served.append(server.config))
    monkeypatch.setattr("uvicorn.supervisors.Multiprocess.run", lambda each: served.append(each.config))
    return served


def test_windows_gets_a_loop_that_outlives_an_aborted_connection(on_windows, monkeypatch):
    winloop = SimpleNamespace(new_event_loop=object(), __spec__=None)
    monkeypatch.setitem(sys.modules, "winloop", winloop)
    cli.main(["--port", "0", "--no-browser"])
    assert on_windows[0].get_loop_factory() is winloop.new_event_loop


def test_windows_refuses_several_workers(on_windows):
    with pytest.raises(SystemExit, match="on Windows it runs with one worker"):
        cli.main(["--port", "0", "--no-browser", "--workers", "2"])


LOOPBACK = "127.0.0.2" if sys.platform == "linux" else "localhost"


def is_healthy(pid):
    return subprocess.run([sys.executable, "-m", "whysquared.health", str(pid)], timeout=60).returncode == 0


@pytest.mark.parametrize("options", [[], ["--host", LOOPBACK, "--workers", "2", "--root-path", "/stats"]])
def test_the_health_check_finds_the_server_wherever_its_options_put_it(options):
    variables = clean_environment() | {"PORT": "8000", "WHYSQUARED_DATABASE": "sqlite:///absent.db"}
    with subprocess.Popen([*COMMAND, "--port", "0", *options], env=variables, stdout=PIPE) as server:
        try:
            wait_until(lambda: is_healthy(server.pid))
        finally:
            server.terminate()


def test_the_health_check_fails_with_no_server_or_a_deaf_one():
    listen = "import socket; kept = socket.create_server(('127.0.0.1', 0)); "
    for script in ("print(flush=True); input()", f"{listen}print(flush=True); kept.accept(); input()"):
        with subprocess.Popen([sys.executable, "-c", script], stdin=PIPE, stdout=PIPE) as process:
            process.stdout.readline()
            assert not is_healthy(process.pid)
            process.kill()


@pytest.fixture
def printed(monkeypatch, capsys):
    """The greeting on a laptop with Wi-Fi and a container bridge."""
    monkeypatch.setattr(
        "whysquared.web.serving.welcome.network_addresses", lambda: ["192.168.1.20", "172.17.0.1"]
    )
    monkeypatch.delenv("container", raising=False)

    def printed(**settings):
        welcome(Settings(**settings))
        return capsys.readouterr().out

    return printed


def qr_code(url):
    with redirect_stdout(StringIO()) as drawing:
        segno.make_qr(url).terminal(compact=True, border=2)
    return drawing.getvalue()


def test_a_public_server_shows_students_its_address_and_a_qr_code(printed):
    text = printed(host="0.0.0.0", root_path="/stats")
    assert "Students open http://192.168.1.20:8000/stats/" in text
    assert qr_code("http://192.168.1.20:8000/stats/") in text
    assert "or http://172.17.0.1:8000/stats/" in text


def test_a_private_server_says_how_to_let_a_class_in(printed):
    assert "--host 0.0.0.0" in printed()
    assert "http://[::1]:8000/" in printed(host="::1")


def test_a_container_never_offers_its_inner_address(printed, monkeypatch):
    monkeypatch.setenv("container", "oci")
    assert "192.168" not in printed(host="0.0.0.0")
    assert qr_code("http://class.test/") in printed(host="0.0.0.0", public_url="http://class.test/")


def test_start_up_imports_nothing_heavy():
    heavy = {"scipy.stats", "scipy.optimize", "pandas", "plotly", "sqlalchemy"}
    script = "import sys, whysquared.web.app as web; web.create_app(); print(*sys.modules)"
    assert not heavy & set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_the_command_can_limit_blas_before_numpy_loads():
    script = "import sys, whysquared.cli; print(*sys.modules)"
    assert "numpy" not in subprocess.check_output([sys.executable, "-c", script], text=True).split()


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("workers", ["1", "2"])
@pytest.mark.parametrize("stop", ["SIGTERM", "SIGINT", "SIGKILL"])
def test_stopping_is_quiet_and_leaves_no_process_even_in_mid_request(workers, stop):
    with serve("--workers", workers) as server, socket.create_connection(("127.0.0.1", server.port)) as link:
        link.sendall(b"POST /api/v1/tables HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n1,2")
        httpx.post(f"{server.url}/api/v1/tables", content=b"x,y\n1,2\n", timeout=60).raise_for_status()
        children = psutil.Process(server.process.pid).children(recursive=True)
        assert children
        greeting = server.output
        assert f"{server.url}/" in greeting
        server.process.send_signal(getattr(signal, stop))
        server.process.wait(20)
        wait_until(lambda: all(map(has_ended, children)), 20)
        assert server.output == greeting
        if stop != "SIGKILL":
            assert link.recv(12) == b"HTTP/1.1 503"


def test_the_port_is_free_again_at_once():
    port = free_port()
    with httpx.Client() as client:
        for _ in range(2):
            with serve(port=port) as server:
                assert client.get(f"{server.url}/healthz").status_code == 200
