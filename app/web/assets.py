"""Static files, compressed once and addressed by their content so that browsers keep them for good."""

import gzip
import hashlib
import mimetypes
from functools import cache
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response

router = APIRouter(include_in_schema=False)

PLOTLY = "plotly.min.js"


@cache
def _own_files() -> dict[str, bytes]:
    folder = Path(str(files("whysquared.static")))
    paths = sorted(path for path in folder.glob("*/**/*.*") if path.suffix != ".pyc")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@cache
def _stamp(plotly: bool) -> str:
    """One stamp for all our files lets modules import each other by relative name."""
    if plotly:
        return distribution("plotly").version
    return hashlib.sha256(b"".join(_own_files().values())).hexdigest()[:12]


def asset_path(name: str) -> str:
    """The address of a static file, relative to the root of the site."""
    return f"static/{_stamp(name == PLOTLY)}/{name}"


def _read(name: str) -> bytes:
    if name == PLOTLY:
        return Path(str(distribution("plotly").locate_file(f"plotly/package_data/{PLOTLY}"))).read_bytes()
    return _own_files()[name]


@cache
def _compressed(name: str) -> bytes:
    return gzip.compress(_read(name), 6)


@router.get("/static/{stamp}/{name:path}")
async def asset(request: Request, stamp: str, name: str) -> Response:
    if name != PLOTLY and name not in _own_files():
        raise HTTPException(404)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Content-Encoding": "gzip"}
    return Response(_compressed(name), media_type=mimetypes.guess_type(name)[0], headers=headers)
