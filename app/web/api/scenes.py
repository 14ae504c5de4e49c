"""What the pages ask for: a scene's picture, a button's effect, and scenes as links and files."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Path, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel, ConfigDict, Field, HttpUrl, UrlConstraints, ValidationError

from whysquared.errors import InputError
from whysquared.scene import Changes, Scene, links
from whysquared.scene.data import Number, Part
from whysquared.scene.scene import Word
from whysquared.web import lane
from whysquared.web.figures import VIEWS, view_named
from whysquared.web.replies import reply
from whysquared.web.serving.addresses import Addresses, addresses_for_others

router = APIRouter(tags=["scenes"])

_SCENE: dict[str, Any] = {"version": 1, "data": {"source": "built_in", "name": "anscombe-3"}}
ViewName = Annotated[str, Path(examples=["explorer"], json_schema_extra={"enum": list(VIEWS)})]
_ACTIONS = list(dict.fromkeys(action for view in VIEWS.values() for action in view.actions))
ActionName = Annotated[str, Path(examples=["add-outlier"], json_schema_extra={"enum": _ACTIONS})]


class SceneRequest(Part):
    model_config = ConfigDict(json_schema_extra={"examples": [{"scene": _SCENE}]})
    scene: Scene


class PictureRequest(SceneRequest):
    held: dict[Word, tuple[Number, Number, Number, Number]] | None = Field(
        None, max_length=12, description="Axes to keep, by chart: x low, x high, y low, y high."
    )


class PictureReply(BaseModel):
    """Made for the product's own pages: unlike the scene, its shape may change between releases."""

    layout: str
    charts: list[dict[str, Any]]
    values: dict[str, str]
    sliders: dict[str, dict[str, float | None]]
    tables: dict[str, dict[str, Any]]
    notices: list[str]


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


class DragRoute(APIRoute):
    """Goes from bytes to the model in one step, as FastAPI's own way costs half as much as a picture."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        explain = super().get_route_handler()

        async def handle(request: Request) -> Response:
            try:
                asked = PictureRequest.model_validate_json(await request.body())
            except ValidationError:
                return await explain(request)
            return await picture(request.path_params["name"], asked)

        return handle


async def picture(name: ViewName, request: PictureRequest) -> Response:
    """Every number that one figure needs to draw a scene."""
    view = view_named(name)
    knobs = view.knobs_of(request.scene)
    lane.expect(view.seconds(request.scene, knobs))
    return reply(view.picture(request.scene, knobs, request.held))


router.add_api_route(
    "/views/{name}", picture, methods=["POST"], response_model=PictureReply, route_class_override=DragRoute
)


@router.post("/views/{name}/actions/{action}", response_model=Changes)
async def act(name: ViewName, action: ActionName, request: SceneRequest) -> Response:
    """What a button does to a scene, as new values by dotted path."""
    view = view_named(name)
    if action not in view.actions:
        raise InputError("action", "this figure has no such button")
    knobs = view.knobs_of(request.scene)
    lane.expect(view.seconds(request.scene, knobs))
    return reply(view.actions[action](request.scene, knobs))


@router.post("/links")
async def make_link(request: SceneRequest) -> Link:
    """Pack a scene into a link. Nothing is stored."""
    return Link(fragment=links.to_fragment(request.scene))


@router.post("/links/open")
async def open_link(request: LinkRequest) -> Scene:
    """The scene in a link."""
    return links.from_fragment(request.fragment)


@router.post("/addresses")
def addresses(request: Request, sent: SiteRequest) -> Addresses:
    """What a link must start with, so that other people can open it."""
    return addresses_for_others(request.app.state.settings, sent.site)


_FILE = {"required": True, "content": {"application/json": {"schema": {"type": "object"}, "example": _SCENE}}}


@router.post("/scenes/open", openapi_extra={"requestBody": _FILE})
async def open_file(request: Request) -> Scene:
    """The scene in a saved file, checked and filled out."""
    return links.from_file(await request.body())
