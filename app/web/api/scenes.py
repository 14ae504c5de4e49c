"""What the pages ask for: a scene's picture, a button's effect, and scenes as links and files."""

from typing import Annotated

from fastapi import APIRouter, Path, Request, Response
from pydantic import BaseModel, Field, HttpUrl, UrlConstraints

from whysquared.charts import Picture
from whysquared.charts.frame import Frame, frame_of
from whysquared.errors import InputError
from whysquared.scene import Changes, Scene, links
from whysquared.scene.data import Number, Part
from whysquared.scene.scene import Word
from whysquared.scene.size import Size, always_small
from whysquared.web.computing.routes import Computation, computed, while_wanted
from whysquared.web.figures import VIEWS, at_known_step, view_named
from whysquared.web.replies import to_json
from whysquared.web.scene_request import EXAMPLE_SCENE, SceneRequest
from whysquared.web.serving.addresses import Addresses, addresses_for_others

router = APIRouter(tags=["scenes"])

ViewName = Annotated[str, Path(examples=["explorer"], json_schema_extra={"enum": list(VIEWS)})]
_ACTIONS = list(dict.fromkeys(action for view in VIEWS.values() for action in view.actions))
ActionName = Annotated[str, Path(examples=["add-outlier"], json_schema_extra={"enum": _ACTIONS})]


class PictureRequest(SceneRequest):
    held: dict[Word, tuple[Number, Number, Number, Number]] | None = Field(
        None, max_length=12, description="Axes to keep, by chart: x low, x high, y low, y high."
    )
    known: tuple[Word, ...] = Field((), max_length=200, description="Keys of arrays from an earlier frame.")


class Link(BaseModel):
    fragment: str | None = Field(
        description="To follow `#` in the page's address; null if the scene is too large."
    )


class LinkRequest(Part):
    fragment: str = Field(max_length=2 * links.MAX_FRAGMENT, examples=[links.to_fragment(Scene())])


class SiteRequest(Part):
    site: Annotated[HttpUrl, UrlConstraints(max_length=300)] = Field(
        description="The root of the site, as your browser has it.", examples=["https://example.edu/stats/"]
    )


def picture_size(name: str, ask: PictureRequest) -> Size:
    return view_named(name).size(ask.scene, mid_drag=bool(ask.held))


@computed(router, "/views/{name}", picture_size, response_model=Picture | Frame)
def picture(name: ViewName, ask: PictureRequest) -> object:
    """Every number that one figure needs to draw a scene. With `held`, it is a smaller frame of a drag."""
    drawn = view_named(name).picture(ask.scene, held=ask.held)
    return frame_of(drawn, ask.known) if drawn.mid_drag else drawn


PICTURES = Computation(picture, PictureRequest, picture_size)


def _action_size(name: str, _: str, ask: SceneRequest) -> Size:
    return view_named(name).size(ask.scene)


@computed(router, "/views/{name}/actions/{action}", _action_size, response_model=Changes)
def act(name: ViewName, action: ActionName, ask: SceneRequest) -> Changes:
    """What a button does to a scene, as new values by dotted path."""
    view = view_named(name)
    if action not in view.actions:
        raise InputError("action", "this figure has no such button")
    return view.actions[action](ask.scene, view.knobs_of(ask.scene))


@computed(router, "/links", always_small)
def make_link(ask: SceneRequest) -> Link:
    """Pack a scene into a link. Nothing is stored."""
    return Link(fragment=links.to_fragment(ask.scene))


@computed(router, "/links/open", always_small)
def open_link(ask: LinkRequest) -> Scene:
    """The scene in a link."""
    return at_known_step(links.from_fragment(ask.fragment))


@router.post("/addresses")
def addresses(request: Request, sent: SiteRequest) -> Addresses:
    """What a link must start with, so that other people can open it."""
    return addresses_for_others(request.app.state.settings, sent.site)


_FILE = {
    "required": True,
    "content": {"application/json": {"schema": {"type": "object"}, "example": EXAMPLE_SCENE}},
}


def _scene_in(content: bytes) -> bytes:
    return to_json(at_known_step(links.from_file(content)))


@router.post("/scenes/open", response_model=Scene, openapi_extra={"requestBody": _FILE})
async def open_file(request: Request) -> Response:
    """The scene in a saved file, checked and filled out."""
    content = await request.body()
    pool = request.app.state.pools.for_body(len(content))
    return await while_wanted(request, pool.run(_scene_in, content) if pool else _scene_in(content))
