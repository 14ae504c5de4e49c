"""Headers, error pages and logs."""

import httpx
import pytest

from tests.web.toy_app import create_toy_app
from whysquared.web.pages.assets import PLOTLY, asset_path

pytestmark = pytest.mark.anyio


@pytest.fixture
async def client():
    transport = httpx.ASGITransport(create_toy_app(), raise_app_exceptions=False)
    async with httpx.AsyncClient(transport=transport, base_url="http://test") as client:
        yield client


@pytest.mark.parametrize("path", ["/", "/docs", "/no/such", "/broken", "/api/no", asset_path(PLOTLY)])
async def test_every_reply_has_a_strict_policy_that_allows_frames(client, path):
    headers = (await client.get(path)).headers
    rules = dict(rule.split(" ", 1) for rule in headers["content-security-policy"].split("; "))
    assert rules.get("script-src", rules["default-src"]) == "'self'"
    assert "frame-ancestors" not in rules
    assert not {"x-frame-options", "set-cookie"} & set(headers)
    assert headers["x-content-type-options"] == "nosniff"


async def test_pages_are_compressed_and_asked_for_afresh(client):
    headers = (await client.get("/")).headers
    assert (headers["content-encoding"], headers["cache-control"]) == ("gzip", "no-cache")


@pytest.mark.parametrize("rows", [100, 5000])
@pytest.mark.parametrize(("accepted", "used"), [("gzip, br", "gzip"), ("gzip;q=0", None), ("identity", None)])
async def test_answers_are_compressed_for_whoever_accepts_it(client, rows, accepted, used):
    reply = await client.post("/api/v1/simulate", json={"n": rows}, headers={"Accept-Encoding": accepted})
    assert (len(reply.json()["y"]), reply.headers.get("content-encoding")) == (rows, used)
    assert int(reply.headers["content-length"]) == reply.num_bytes_downloaded


def test_a_link_checker_gets_headers_alone(server):
    with httpx.Client(base_url=server.url) as client:
        for path in ("/", asset_path(PLOTLY), "/healthz"):
            reply = client.head(path)
            assert (reply.status_code, reply.content) == (200, b"")


@pytest.mark.parametrize(("path", "status"), [("/no/such/<b>page", 404), ("/broken", 500)])
async def test_a_lost_visitor_gets_a_page_with_a_way_back(client, path, status):
    reply = await client.get(path)
    assert (reply.status_code, reply.headers["content-type"]) == (status, "text/html; charset=utf-8")
    assert "Open the explorer" in reply.text
    assert "<b>page" not in reply.text
    assert "private" not in reply.text


async def test_the_api_refuses_in_json(client):
    refusal = (await client.get("/api/v1/no-such")).json()
    assert (refusal["detail"], refusal["code"]) == ("Not Found", "not_found")
    reply = await client.get("/api/work")
    assert (reply.status_code, reply.headers["allow"]) == (405, "POST")
    assert reply.json()["detail"]


def test_the_server_logs_nothing_about_requests(server):
    greeting = server.output
    with httpx.Client(base_url=server.url) as client:
        assert client.get("/no-such?name=Ada").status_code == 404
        assert client.post("/api/v1/fit", json={"x": ["Ada"]}).status_code == 422
    assert server.output == greeting
