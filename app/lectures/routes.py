"""Lectures as links and files, and the steps that they are made from."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from whysquared.lectures import links
from whysquared.lectures.fifty_minutes import FIFTY_MINUTES
from whysquared.lectures.lecture import MAX_ITEMS, MAX_TITLE, Lecture
from whysquared.lessons import LESSONS, NUMBERS
from whysquared.scene.data import Part
from whysquared.scene.links import MAX_FRAGMENT
from whysquared.scene.size import always_small
from whysquared.web import limits
from whysquared.web.computing.routes import computed, while_wanted
from whysquared.web.replies import to_json

router = APIRouter(tags=["lectures"])

_EXAMPLE = FIFTY_MINUTES.model_copy(update={"items": FIFTY_MINUTES.items[:2]})
_FILE = {
    "required": True,
    "content": {
        "application/json": {"schema": {"type": "object"}, "example": _EXAMPLE.model_dump(mode="json")}
    },
}


@dataclass(frozen=True)
class ListedStep:
    name: str
    phase: str
    title: str
    question: str | None


@dataclass(frozen=True)
class ListedLesson:
    slug: str
    number: int
    title: str
    steps: list[ListedStep]


class Capacity(BaseModel):
    """The largest lecture whose file this server can open again."""

    items: int = MAX_ITEMS
    title: int = MAX_TITLE
    bytes: int = limits.BODY_BYTES
    fields: int = limits.JSON_FIELDS


class Catalogue(BaseModel):
    lessons: list[ListedLesson]
    fifty_minutes: Lecture
    most: Capacity = Capacity()


class LectureRequest(Part):
    lecture: Lecture = Field(examples=[_EXAMPLE])


class LectureLink(BaseModel):
    fragment: str | None = Field(description="To follow `/teach#`; null if the lecture is too large.")


class LectureLinkRequest(Part):
    fragment: str = Field(max_length=2 * MAX_FRAGMENT, examples=[links.to_fragment(_EXAMPLE)])


@router.get("/lectures/catalogue")
async def catalogue() -> Catalogue:
    """Every lesson's steps, and the ready-made lecture."""
    lessons = [
        ListedLesson(
            slug,
            NUMBERS[slug],
            lesson.title,
            [
                ListedStep(
                    step.name, step.phase, step.title, f"{slug}.{step.asks.name}" if step.asks else None
                )
                for step in lesson.steps
            ],
        )
        for slug, lesson in LESSONS.items()
    ]
    return Catalogue(lessons=lessons, fifty_minutes=FIFTY_MINUTES)


@computed(router, "/lectures/links", always_small)
def make_lecture_link(ask: LectureRequest) -> LectureLink:
    """Pack a lecture into a link. Nothing is stored."""
    return LectureLink(fragment=links.to_fragment(ask.lecture))


@computed(router, "/lectures/links/open", always_small)
def open_lecture_link(ask: LectureLinkRequest) -> Lecture:
    """The lecture in a link."""
    return links.from_fragment(ask.fragment)


def _lecture_in(content: bytes) -> bytes:
    return to_json(links.from_file(content))


@router.post("/lectures/open", response_model=Lecture, openapi_extra={"requestBody": _FILE})
async def open_lecture_file(request: Request) -> Response:
    """The lecture in a saved file, checked and filled out."""
    content = await request.body()
    pool = request.app.state.pools.for_body(len(content))
    return await while_wanted(request, pool.run(_lecture_in, content) if pool else _lecture_in(content))
