"""The `whysquared` command."""

import argparse
import os
import re
import sys
from collections.abc import Callable, Sequence
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn

from whysquared.settings import Settings
from whysquared.web.serving.run import CannotStartError, serve


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def _whole_number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) <= high):
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {low} to {high}")
        return int(text)

    return parse


def _prefix(text: str) -> str:
    path = f"/{text.strip('/')}".rstrip("/")
    if not re.fullmatch(r"(/[\w~-][\w.~-]*)*", path, re.ASCII):
        raise argparse.ArgumentTypeError(f"{text!r} is not a path such as /stats/why-squared")
    return path


def _database(text: str) -> str:
    """Rooms connect at first use, so this checks what it can without. A password is never repeated."""
    if sqlite := re.match(r"sqlite:///(?!:memory:)([^?]+)", text):
        file = Path(sqlite[1])
        if file.is_dir() or not (file.parent.is_dir() and os.access(file.parent, os.W_OK)):
            raise argparse.ArgumentTypeError(f"{file} is not a file in a folder that you can write to")
    elif not re.match(r"postgres(ql)?(\+\w+)?://", text):
        raise argparse.ArgumentTypeError("it must look like sqlite:///rooms.db or postgresql://host/name")
    elif not find_spec("psycopg"):
        raise argparse.ArgumentTypeError("for PostgreSQL, install Why Squared with its postgres extra")
    return text


def _web_address(text: str) -> str:
    if not re.fullmatch(r"https?://[!-~]{1,200}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not an address such as http://192.168.1.20:8000/")
    return f"{text.rstrip('/')}/"


def _variable(name: str) -> str:
    """A Kubernetes service or a Docker link named whysquared sets WHYSQUARED_PORT to its own address."""
    value = os.environ.get(name, "")
    return "" if name.endswith("PORT") and re.match(r"(tcp|udp|sctp)://", value) else value


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="whysquared",
        description="Start Why Squared. You can also set each option as a variable: WHYSQUARED_<NAME>.",
        allow_abbrev=False,
    )

    def option(name: str, parse: Callable[[str], object], meaning: str, *other_variables: str) -> None:
        variables = [f"WHYSQUARED_{name.upper()}", *other_variables]
        default = next(filter(None, map(_variable, variables)), getattr(Settings, name))
        parser.add_argument(f"--{name.replace('_', '-')}", type=parse, default=default, help=meaning)

    option("host", str, "127.0.0.1 (default) for this computer only; 0.0.0.0 to let students connect")
    option("port", _whole_number(0, 65535), "default 8000, or the variable PORT; 0 picks a free port", "PORT")
    option("workers", _whole_number(1, 64), "how many processes answer requests (default: one for each core)")
    option("root_path", _prefix, "the path of the site behind a proxy, such as /stats")
    option("database", _database, "where live classes are stored (default: SQLite in your data folder)")
    option("public_url", _web_address, "the address to show students, from a container or behind a proxy")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser at the start")
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('whysquared')}")
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    options = vars(build_parser().parse_args(arguments))
    open_browser = not options.pop("no_browser") and sys.stdout.isatty()
    try:
        serve(Settings(**options), open_browser)
    except CannotStartError as error:
        sys.exit(f"whysquared: {error}")
    except KeyboardInterrupt:
        pass
