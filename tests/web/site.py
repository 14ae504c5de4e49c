"""Checks for any running copy of the site, however it is installed or proxied. Pages are found by links."""

from html.parser import HTMLParser
from urllib.parse import urldefrag, urljoin

import pytest


class _Links(HTMLParser):
    def __init__(self, reply):
        super().__init__()
        self.base, self.pages, self.files = str(reply.url), [], []
        self.feed(reply.text)

    def handle_starttag(self, tag, attributes):
        for name, value in attributes:
            if name in ("href", "src") and value and not value.startswith("data:"):
                (self.pages if tag == "a" else self.files).append(urldefrag(urljoin(self.base, value)).url)


def check_every_page(client):
    """Follow every link within the site, and return the pages' paths relative to its root."""
    root = str(client.base_url).rstrip("/") + "/"
    queue = [root + path for path in ("", "lessons", "lab", "docs")]
    pages, files = [], set()
    for url in queue:
        reply = client.get(url)
        assert reply.status_code == 200, url
        assert "set-cookie" not in reply.headers, url
        if reply.headers["content-type"].startswith("text/html"):
            pages.append(url.removeprefix(root))
            links = _Links(reply)
            files.update(links.files)
            own = [link for link in dict.fromkeys(links.pages) if link.startswith(urljoin(root, "/"))]
            assert all(link.startswith(root) for link in own), f"{url} links out of the prefix"
            queue += [link for link in own if link not in queue]
    assert any(page.startswith("lessons/") for page in pages)
    for url in files:
        assert url.startswith(root), url
        assert client.get(url).status_code == 200, url
    return pages


def check_the_api(client):
    """One call for each thing that an installation could lack: the engine, a pool's process, a database."""
    fit = client.post("api/v1/fit", json={"x": [1, 2, 3, 4], "y": [2, 1, 4, 3]})
    assert fit.json()["coefficients"] == pytest.approx([1, 0.6])
    table = client.post("api/v1/tables", content=b"x,y\n1,2\n3,5\n")
    assert [column["values"] for column in table.json()["columns"]] == [[1, 3], [2, 5]]
    assert client.post("api/v1/rooms").json()["teacher_token"]
