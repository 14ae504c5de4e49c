"""What the command prints when it starts: where the site is, for the teacher and for the class."""

import os
import sys
from ipaddress import ip_address

import segno

from whysquared.settings import Settings
from whysquared.web.serving.adapters import network_addresses


def _url(host: str, settings: Settings) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{settings.port}{settings.root_path}/"


def own_url(settings: Settings) -> str:
    return _url("127.0.0.1" if ip_address(settings.host).is_unspecified else settings.host, settings)


def for_students(settings: Settings) -> list[str] | str:
    """Their addresses, or the reason that there are none to show."""
    bound = ip_address(settings.host)
    if settings.public_url:
        return [settings.public_url]
    if bound.is_loopback:
        return "To let a class connect, start Why Squared with --host 0.0.0.0"
    if "container" in os.environ:
        return "To get a QR code for students, set WHYSQUARED_PUBLIC_URL to the host computer's address."
    hosts = network_addresses() if bound.is_unspecified else [settings.host]
    return [_url(host, settings) for host in hosts] or "This computer is not connected to a network."


def welcome(settings: Settings) -> None:
    """`settings` holds the IP address and the port that were really bound."""
    print(f"Why Squared is at {own_url(settings)}")
    students = for_students(settings)
    if isinstance(students, str):
        print(students)
    else:
        print("Students open", "\n           or ".join(students))
        if sys.stdout.encoding.lower() == "utf-8":
            segno.make(students[0], micro=False).terminal(compact=True, border=2)
    print("Press Ctrl+C to stop.", flush=True)
