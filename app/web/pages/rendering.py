"""Turns a template into a page. Every address in a page is relative, so any proxy prefix works."""

import asyncio
import posixpath
import re
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, Template, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from whysquared.charts import View
from whysquared.datasets import DATASETS
from whysquared.glossary import TERMS
from whysquared.scene import Scene
from whysquared.stats import FAMILIES, SHAPES
from whysquared.web.pages.assets import PLOTLY, asset_path, assets
from whysquared.web.pages.formulas import Formulas, formula
from whysquared.web.replies import to_json

templates = Environment(
    loader=ChoiceLoader([PackageLoader(package, ".") for package in ("whysquared.templates", "whysquared")]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    extensions=[Formulas],
)


def embedded(content: object) -> Markup:
    """JSON that is safe inside a script element."""
    return Markup(to_json(content).replace(b"<", rb"\u003c").decode())


def labelled(registry: Iterable[tuple[str, Any]]) -> list[tuple[str, str]]:
    """A registry's entries as a menu's options."""
    return [(name, entry.label) for name, entry in registry]


@cache
def _snippet(source: str) -> Template:
    return templates.from_string(source)


@pass_context
def prose(context: Context, source: str) -> Markup:
    """Text that is written like a lesson's prose: a question, or a term's meaning."""
    return Markup(_snippet(source).render(context.get_all()))


@cache
def modules(script: str) -> list[str]:
    """Every module that a page's script imports, so that the browser can fetch them all at once."""
    found = ["js/main.js", *([f"js/pages/{script}.js"] if script else [])]
    for name in found:
        source = assets()[name].content.decode()
        for relative in re.findall(r'^(?:import|}) .*?"(\..+?)";', source, re.MULTILINE):
            if (imported := posixpath.normpath(f"{name}/../{relative}")) not in found:
                found.append(imported)
    return found[1:]


templates.filters.update(embedded=embedded, formula=formula, labelled=labelled, prose=prose)
templates.globals.update(asset_path=asset_path, modules=modules, plotly=PLOTLY)
templates.globals.update(datasets=DATASETS, families=FAMILIES, glossary=TERMS, shapes=SHAPES)


def _with_meanings(page: str) -> str:
    """Adds the meanings of the glossary terms that the page uses, and no others."""
    keys = sorted(set(re.findall(r'data-defined="(.+?)"', page)))
    return page.replace("</body>", templates.get_template("meanings.html").render(keys=keys) + "</body>")


# A page's first visit compiles its template and computes its content. One thread does that only once.
renderer = ThreadPoolExecutor(1)


async def render(
    request: Request, template: str, content: Callable[[], Mapping[str, Any]] = dict, status_code: int = 200
) -> HTMLResponse:
    path = request.scope["path"].removeprefix(request.scope.get("root_path", ""))
    root = "../" * (path.count("/") - 1) or "./"

    def page() -> str:
        return _with_meanings(templates.get_template(template).render(content(), root=root, path=path))

    return HTMLResponse(await asyncio.wrap_future(renderer.submit(page)), status_code)


def staged(view: View[Any], scene: Scene) -> dict[str, Any]:
    """What a page with a figure needs: its opening scene, already drawn, so that no request comes first."""
    knobs = view.knobs_of(scene)
    picture = view.picture(scene, knobs)
    return {
        "opening": {
            "scene": scene.model_dump(mode="json") | {"knobs": knobs.model_dump()},
            "picture": picture,
        },
        "values": picture.values,
        "knobs": view.knobs.model_json_schema()["properties"],
    }
