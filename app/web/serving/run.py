"""Runs the application under uvicorn."""

import errno
import gc
import os
import signal
import socket
import sys
import threading
import webbrowser
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import uvicorn
from uvicorn.supervisors.multiprocess import SIGNALS, Multiprocess

from whysquared.settings import Settings
from whysquared.web.serving.capacity import default_workers
from whysquared.web.serving.logs import keep_data_out_of_logs
from whysquared.web.serving.processes import ONE_BLAS_THREAD, allow_many_connections, end_with_parent
from whysquared.web.serving.welcome import own_url, welcome

if TYPE_CHECKING:
    from fastapi import FastAPI

BACKLOG = 2048


class CannotStartError(Exception):
    """Its message is one line that says what to change."""


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        bound = socket.create_server(
            (host, port), family=family, backlog=BACKLOG, dualstack_ipv6=host == "::"
        )
    except (OSError, TypeError, ValueError) as error:
        causes = {
            errno.EADDRINUSE: f"port {port} is in use; choose another with --port",
            errno.EACCES: f"you are not allowed to use port {port}; choose one above 1023 with --port",
        }
        not_here = f"{host!r} is not an address of this computer; try --host 0.0.0.0"
        raise CannotStartError(causes.get(getattr(error, "errno", 0), not_here)) from error
    # asyncio turns off Nagle's 40 ms delay only on sockets that name their protocol.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, bound.detach())


def _event_loop() -> str:
    """On Windows, asyncio stops listening for good when one visitor hangs up before being accepted.

    Elsewhere it beats uvloop, which accepts one connection in each round and so keeps newcomers waiting.
    """
    return "winloop:new_event_loop" if sys.platform == "win32" else "asyncio"


def _start_worker(settings: Settings) -> "FastAPI":
    # Imported here, so that numpy loads after its threads are limited and never in a supervisor.
    from whysquared.web.app import create_app

    end_with_parent()
    keep_data_out_of_logs()
    app = create_app(settings)
    gc.freeze()  # Full collections of all that was imported would pause every drag.
    return app


def _supervise(config: uvicorn.Config, listener: socket.socket) -> None:
    """Uvicorn would take over a terminal's signals, so that closing the terminal restarted the workers."""
    others = {number: signal.getsignal(number) for number in SIGNALS.keys() - {signal.SIGINT, signal.SIGTERM}}
    supervisor = Multiprocess(config, [listener])
    for number, handler in others.items():
        signal.signal(number, handler)
    supervisor.run()


def serve(settings: Settings, open_browser: bool) -> None:
    workers = settings.workers or (1 if sys.platform == "win32" else default_workers())
    # Windows workers can share a port only through select(), which fails past 512 connections.
    if sys.platform == "win32" and workers > 1:
        raise CannotStartError("on Windows it runs with one worker; leave out --workers")
    os.environ.update(ONE_BLAS_THREAD)
    # If the server is killed, this helper process removes the pools' locks. It need not complain about that.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:::multiprocessing.resource_tracker")
    allow_many_connections()
    with _listen(settings.host, settings.port) as listener:
        host, port = listener.getsockname()[:2]
        settings = replace(settings, host=host, port=port)
        config = uvicorn.Config(
            partial(_start_worker, settings),
            factory=True,
            workers=workers,
            backlog=BACKLOG,
            loop=_event_loop(),
            timeout_worker_healthcheck=60,  # A worker that is only busy must not be replaced.
            ws="none",
            log_level="warning",
            access_log=False,
            # A proxy is believed about its visitors' addresses only when it is named.
            proxy_headers="FORWARDED_ALLOW_IPS" in os.environ,
            server_header=False,
            timeout_keep_alive=75,  # Longer than a proxy's, so that it never reuses a closed connection.
            timeout_graceful_shutdown=0.5,  # type: ignore[arg-type]
        )
        welcome(settings)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[own_url(settings)], daemon=True).start()
        if workers == 1:
            uvicorn.Server(config).run([listener])
        else:
            _supervise(config, listener)
