from urllib.parse import urljoin

import pytest

from whysquared.settings import Settings
from whysquared.web.app import create_app
from whysquared.web.pages.assets import asset_path

pytestmark = pytest.mark.anyio

PREFIX = "/course/stat"
either_proxy = pytest.mark.parametrize("arrives_with", [PREFIX, ""], ids=["kept", "stripped"])


@pytest.fixture(scope="module")
def app():
    return create_app(Settings(root_path=PREFIX))


@either_proxy
@pytest.mark.parametrize(
    "path", ["", "healthz", "docs", "openapi.json", asset_path("css/base.css"), "no/such"]
)
async def test_the_answer_is_the_same_with_the_prefix_or_without(client, arrives_with, path):
    reply = await client.get(f"{arrives_with}/{path}")
    assert reply.status_code == (404 if path == "no/such" else 200)
    assert reply.content == (await client.get(f"/{path}")).content


async def test_the_bare_prefix_gains_a_slash(client):
    reply = await client.get(f"{PREFIX}?a=1")
    assert urljoin(f"https://school.test{PREFIX}", reply.headers["location"]).endswith(f".test{PREFIX}/?a=1")


@either_proxy
async def test_a_page_loses_its_slash_without_leaving_the_prefix(client, arrives_with):
    reply = await client.get(f"{arrives_with}/lessons/")
    seen = f"https://school.test{PREFIX}/lessons"
    assert urljoin(f"{seen}/", reply.headers["location"]) == seen


@pytest.mark.parametrize("path", ["//other.test/", "/%5Cother.test/", "/https:other.test/", "/a%0d%0aX:1/"])
async def test_a_redirect_never_leaves_the_host(client, path):
    reply = await client.get(f"http://test{path}")
    assert reply.headers["location"].startswith("../")
    assert not set(reply.headers["location"][3:]) & set("/\\:\r\n")


async def test_a_longer_word_is_not_the_prefix(client):
    assert (await client.get(f"{PREFIX}healthz")).status_code == 404


async def test_the_api_document_names_the_prefix(client):
    assert (await client.get("/openapi.json")).json()["servers"] == [{"url": PREFIX}]
