"""The container's health check: `python -m whysquared.health PID` succeeds if that process's server is ready.

It asks the system where the server listens, because it cannot see the options that the server was given.
"""

import sys
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from ipaddress import ip_address

import psutil

PATIENCE_SECONDS = 4


def _listeners(pid: int) -> set[tuple[str, int]]:
    """Its children count too, since the first process of a container may be an init program."""
    found = set()
    for process in [first := psutil.Process(pid), *first.children(recursive=True)]:
        with suppress(psutil.Error):
            links = process.net_connections("tcp")
            found |= {(link.laddr[0], link.laddr[1]) for link in links if link.status == psutil.CONN_LISTEN}
    return found


def _is_ready(host: str, port: int) -> bool:
    host = "127.0.0.1" if ip_address(host).is_unspecified else host
    with suppress(OSError, HTTPException), closing(HTTPConnection(host, port, PATIENCE_SECONDS)) as link:
        link.request("GET", "/healthz")
        return link.getresponse().status == 200
    return False


if __name__ == "__main__":
    sys.exit(not any(_is_ready(host, port) for host, port in _listeners(int(sys.argv[1]))))
