"""What the command prints when it starts: where the site is, for the teacher and for the class."""

import socket
import sys
from ipaddress import ip_address
from pathlib import Path

import segno

CONTAINER_MARKS = [Path("/.dockerenv"), Path("/run/.containerenv")]


def network_address() -> str | None:
    """This computer's address on its network, or None if it is on none."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            # Connecting a UDP socket only looks up the route; nothing is sent.
            probe.connect(("192.0.2.1", 9))
        except OSError:
            return None
        return str(probe.getsockname()[0])


def _url(host: str, port: int, root_path: str) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}{root_path}/"


def welcome(host: str, port: int, root_path: str) -> str:
    """Print the addresses of a server bound to the IP address `host`, and return the one for this computer."""
    bound = ip_address(host)
    own = _url("127.0.0.1" if bound.is_unspecified else host, port, root_path)
    print(f"Why Squared is at {own}")
    shared = network_address() if bound.is_unspecified else host
    if bound.is_loopback:
        print("To let a class connect, start it with --host 0.0.0.0")
    elif shared is None:
        print("This computer is on no network, so students cannot connect yet.")
    else:
        students = _url(shared, port, root_path)
        print(f"Students open {students}")
        if sys.stdout.encoding.lower() == "utf-8":
            segno.make(students, micro=False).terminal(compact=True, border=2)
    print("Press Ctrl+C to stop.", flush=True)
    return own
