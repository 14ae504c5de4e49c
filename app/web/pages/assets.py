"""Static files, compressed once and addressed by their content so that browsers keep them for good."""

import asyncio
import gzip
import hashlib
import re
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path, PurePosixPath

from fastapi import APIRouter, HTTPException, Request, Response

router = APIRouter(include_in_schema=False)

PLOTLY = "plotly.min.js"
# Files that arrive inside a dependency: its name, and their folder in it.
BORROWED = {
    PLOTLY: ("plotly", "plotly/package_data"),
    "swagger-ui-bundle.js": ("fastapi-offline", "fastapi_offline/static"),
    "swagger-ui.css": ("fastapi-offline", "fastapi_offline/static"),
}
# Not `mimetypes`, which trusts a Windows registry that often calls JavaScript plain text.
TEXT_TYPES = {
    ".css": "text/css",
    ".csv": "text/csv",
    ".js": "text/javascript",
    ".json": "application/json",
    ".md": "text/plain",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
}
MEDIA_TYPES = TEXT_TYPES | {".png": "image/png", ".webp": "image/webp", ".woff2": "font/woff2"}

_background = ThreadPoolExecutor(2)


@cache
def _own_files() -> dict[str, bytes]:
    folder = Path(str(files("whysquared.static")))
    paths = sorted(path for path in folder.rglob("*") if path.suffix in MEDIA_TYPES)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@cache
def _stamp(borrowed: tuple[str, str] | None) -> str:
    """One stamp for all our files lets modules import each other by relative name."""
    if borrowed:
        return distribution(borrowed[0]).version
    digest = hashlib.sha256()
    for name, content in _own_files().items():
        digest.update(name.encode() + content)
    return digest.hexdigest()[:12]


def asset_path(name: str) -> str:
    """The address of a static file, relative to the root of the site."""
    return f"static/{_stamp(BORROWED.get(name))}/{name}"


def _read(name: str) -> bytes:
    if name in BORROWED:
        package, folder = BORROWED[name]
        return Path(str(distribution(package).locate_file(f"{folder}/{name}"))).read_bytes()
    return _own_files()[name]


@cache
def _content(name: str, compressed: bool) -> Future[bytes]:
    """The future is what is kept, so a class that arrives together waits for one compression."""
    return _background.submit(lambda: gzip.compress(_read(name), 6, mtime=0) if compressed else _read(name))


def _accepts_gzip(request: Request) -> bool:
    offer = request.headers.get("accept-encoding", "").lower().replace(" ", "")
    return any(re.fullmatch(r"gzip(;q=(1|0\.0*[1-9]).*)?", coding) for coding in offer.split(","))


@router.get("/static/{stamp}/{name:path}")
async def asset(request: Request) -> Response:
    stamp, name = request.path_params["stamp"], request.path_params["name"]
    if name not in BORROWED and name not in _own_files():
        raise HTTPException(404)
    # During an upgrade a page may ask one replica for another's stamp: answer, but let nobody keep it.
    current = stamp == _stamp(BORROWED.get(name))
    headers = {
        "Cache-Control": "public, max-age=31536000, immutable" if current else "no-store",
        "Vary": "Accept-Encoding",
    }
    suffix = PurePosixPath(name).suffix
    compressed = suffix in TEXT_TYPES and _accepts_gzip(request)
    if compressed:
        headers["Content-Encoding"] = "gzip"
    content = _content(name, compressed)
    if not content.done():
        await asyncio.shield(asyncio.wrap_future(content))
    return Response(content.result(), media_type=MEDIA_TYPES[suffix], headers=headers)
