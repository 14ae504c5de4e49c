"""A task's text as HTML for our pages, as HTML for a learning platform, and as one line for a spreadsheet."""

import re
from collections.abc import Callable
from html import escape

from whysquared.homework.task import Link, Rows, Text, series, written
from whysquared.scene.links import to_fragment
from whysquared.stats.formatting import MINUS
from whysquared.web.pages.user_text import typeset_user_text

_FORMULA = re.compile(r"\$\$.+?\$\$|\$(.+?)\$")
_PLATFORM_TABLE = (
    '<table border="1" cellpadding="6" style="border-collapse:collapse;text-align:right;margin:1em 0">'
)


def _with_ascii_minus(text: str) -> str:
    return _FORMULA.sub(lambda formula: formula[0].replace(MINUS, "-"), text)


def _with_mathml(text: str) -> str:
    return typeset_user_text(_with_ascii_minus(text))[0]


def _with_tex(text: str) -> str:
    r"""Moodle and Canvas both run MathJax on `\( \)` and `$$`, and an HTML cleaner leaves such text alone."""
    text = escape(_with_ascii_minus(text), quote=False)
    return _FORMULA.sub(lambda formula: rf"\({formula[1]}\)" if formula[1] else formula[0], text)


def _html(text: Text, typeset: Callable[[str], str], table_tag: str) -> str:
    def table(rows: Rows) -> str:
        cells = {name: "".join(f"<td>{written(each)}</td>" for each in row) for name, row in rows.items()}
        body = "".join(f'<tr><th scope="row">{typeset(name)}</th>{row}</tr>' for name, row in cells.items())
        return f"{table_tag}{body}</table>"

    return "".join(f"<p>{typeset(part)}</p>" if isinstance(part, str) else table(part) for part in text)


def for_page(text: Text) -> str:
    return _html(text, _with_mathml, "<table>")


def for_platform(text: Text) -> str:
    return _html(text, _with_tex, _PLATFORM_TABLE)


def as_line(text: Text) -> str:
    def table(rows: Rows) -> str:
        return " ".join(f"{name}: {series(row)}." for name, row in rows.items())

    return _with_ascii_minus(" ".join(part if isinstance(part, str) else table(part) for part in text))


def address(link: Link, site: str = "") -> str:
    """Relative to the root of the site, unless `site` gives that root."""
    page = link.scene.page
    path = {"explorer": "", "lab": "lab"}.get(page, f"lessons/{page}")
    return f"{site}{path}#{to_fragment(link.scene)}"
