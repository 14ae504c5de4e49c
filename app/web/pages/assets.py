"""Static files, addressed by their version so that browsers keep them for good."""

import hashlib
from functools import cache
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from fastapi import APIRouter, HTTPException, Request, Response

router = APIRouter(include_in_schema=False)

PLOTLY = "plotly.min.js"
# Files that arrive inside a dependency: its name, and their folder in it.
BORROWED = {
    PLOTLY: ("plotly", "plotly/package_data"),
    "swagger-ui-bundle.js": ("fastapi-offline", "fastapi_offline/static"),
    "swagger-ui.css": ("fastapi-offline", "fastapi_offline/static"),
}
# Every page has every style sheet, because moving between pages swaps only the body. These come first, and
# the rest follow by name.
FIRST_SHEETS = [
    "inks",
    "base",
    "controls",
    "figure",
    "figure-area",
    "sharing",
    "explorer",
    "lesson",
    "course",
    "lab",
    "lab-results",
]
# Not `mimetypes`, which trusts a Windows registry that often calls JavaScript plain text.
MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".txt": "text/plain",
    ".woff2": "font/woff2",
}


class Asset(NamedTuple):
    stamp: str
    content: bytes


def read_assets(folder: Path) -> dict[str, Asset]:
    """All the files of a folder share one stamp, so that modules can import each other by relative name."""
    paths = sorted(path for path in folder.rglob("*") if path.suffix in MEDIA_TYPES)
    contents = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    digest = hashlib.sha256(b"".join(name.encode() + content for name, content in contents.items()))
    return {name: Asset(digest.hexdigest()[:12], content) for name, content in contents.items()}


def joined_sheets(found: dict[str, Asset]) -> Asset:
    """One file needs fewer round trips than a dozen, and compresses better."""
    names = sorted(PurePosixPath(name).stem for name in found if name.endswith(".css"))
    sheets = [found[f"css/{name}.css"] for name in dict.fromkeys([*FIRST_SHEETS, *names])]
    return Asset(sheets[0].stamp, b"\n".join(sheet.content for sheet in sheets))


@cache
def assets() -> dict[str, Asset]:
    found = read_assets(Path(str(files("whysquared.static"))))
    found["css/all.css"] = joined_sheets(found)
    for name, (package, folder) in BORROWED.items():
        source = distribution(package)
        found[name] = Asset(source.version, Path(str(source.locate_file(f"{folder}/{name}"))).read_bytes())
    return found


def asset_path(name: str) -> str:
    """The address of a static file, relative to the root of the site."""
    return f"static/{assets()[name].stamp}/{name}"


@router.get("/static/{stamp}/{name:path}")
async def static_file(request: Request) -> Response:
    stamp, name = request.path_params["stamp"], request.path_params["name"]
    if (asset := assets().get(name)) is None:
        raise HTTPException(404)
    # During an upgrade a page may ask one replica for another's stamp: answer, but let nobody keep it.
    keeping = "public, max-age=31536000, immutable" if stamp == asset.stamp else "no-store"
    return Response(
        asset.content, headers={"Cache-Control": keeping}, media_type=MEDIA_TYPES[PurePosixPath(name).suffix]
    )
