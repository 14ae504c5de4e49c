import asyncio
import gzip
import threading
from importlib.resources import files
from pathlib import Path

import pytest

from whysquared.web.pages import assets
from whysquared.web.pages.assets import asset_path

pytestmark = pytest.mark.anyio

FOLDER = Path(str(files("whysquared.static")))
SHEET = "css/base.css"


async def test_every_static_file_is_served_as_it_is_and_kept_for_good(client):
    not_for_browsers = (".py", ".pyc", ".d.ts")
    paths = [path for path in FOLDER.rglob("[!.]*.*") if not path.name.endswith(not_for_browsers)]
    assert paths
    for path in paths:
        reply = await client.get(asset_path(path.relative_to(FOLDER).as_posix()))
        assert reply.content == path.read_bytes(), path
        assert "immutable" in reply.headers["cache-control"]


async def test_the_joined_style_sheet_holds_each_sheet_once_and_a_sheet_before_its_parts(client):
    joined = (await client.get(asset_path("css/all.css"))).content
    sheets = {path.stem: path.read_bytes() for path in FOLDER.glob("css/*.css")}
    assert [joined.count(sheet) for sheet in sheets.values()] == [1] * len(sheets)
    for name, sheet in sheets.items():
        assert joined.index(sheets[name.split("-")[0]]) <= joined.index(sheet)


@pytest.mark.parametrize("name", assets.BORROWED)
async def test_files_from_dependencies_are_served_compressed(client, name):
    reply = await client.get(asset_path(name))
    assert reply.headers["content-type"].startswith("text/javascript" if name.endswith(".js") else "text/css")
    assert int(reply.headers["content-length"]) == reply.num_bytes_downloaded < len(reply.content) / 2


@pytest.mark.parametrize(
    ("offer", "coding"),
    [
        ("gzip, br", "gzip"),
        ("br;q=1, GZIP; q=0.5", "gzip"),
        ("gzip;q=0.0", None),
        ("identity", None),
        ("", None),
    ],
)
async def test_only_those_who_ask_get_gzip(client, offer, coding):
    reply = await client.get(asset_path(SHEET), headers={"accept-encoding": offer})
    assert reply.headers.get("content-encoding") == coding
    assert reply.headers["vary"] == "Accept-Encoding"
    assert reply.content == (FOLDER / SHEET).read_bytes()


async def test_a_class_shares_one_compression_off_the_event_loop(client, monkeypatch):
    threads, compress = [], gzip.compress

    def spy(*arguments, **options):
        threads.append(threading.current_thread())
        return compress(*arguments, **options)

    monkeypatch.setattr(gzip, "compress", spy)
    monkeypatch.setitem(assets.assets(), "new.js", assets.Asset("1", b"never compressed before" * 100))
    await asyncio.gather(*[client.get(asset_path("new.js")) for _ in range(20)])
    assert len(threads) == 1
    assert threads != [threading.current_thread()]


async def test_a_stale_stamp_is_answered_but_never_kept(client):
    reply = await client.get(f"static/0123456789ab/{SHEET}")
    assert (reply.status_code, reply.headers["cache-control"]) == (200, "no-store")


def test_the_stamp_follows_the_content(tmp_path):
    stamps = set()
    for index, (name, content) in enumerate([("a.js", "1"), ("a.js", "2"), ("b.js", "2")]):
        (folder := tmp_path / str(index)).mkdir()
        (folder / name).write_text(content)
        stamps.add(assets.read_assets(folder)[name].stamp)
    assert len(stamps) == 3


@pytest.mark.parametrize("name", ["__init__.py", "css", "%2e%2e/app/cli.py", "css/%00", "missing.js"])
async def test_nothing_else_is_served(client, name):
    assert (await client.get(asset_path(SHEET).replace(SHEET, name))).status_code == 404
