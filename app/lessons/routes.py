"""What a lesson asks of the server beyond its picture."""

from typing import Annotated

from fastapi import APIRouter, Path

from whysquared.errors import InputError
from whysquared.lessons import LESSONS
from whysquared.lessons.lesson import Lesson, Verdict
from whysquared.scene import Scene
from whysquared.scene.size import Size
from whysquared.web.computing.routes import computed
from whysquared.web.scene_request import SceneRequest

router = APIRouter(tags=["lessons"])

Slug = Annotated[str, Path(examples=list(LESSONS)[:1], json_schema_extra={"enum": list(LESSONS)})]


def _lesson(slug: str) -> Lesson:
    if slug not in LESSONS:
        raise InputError("slug", "there is no such lesson")
    return LESSONS[slug]


def _size(slug: str, ask: SceneRequest) -> Size:
    return _lesson(slug).view.size(ask.scene)


@computed(router, "/lessons/{slug}/challenge", _size)
def judge(slug: Slug, ask: SceneRequest) -> Verdict:
    """Whether a scene meets the lesson's challenge, and why."""
    lesson = _lesson(slug)
    return lesson.challenge(ask.scene, lesson.view.knobs_of(ask.scene))


@computed(router, "/lessons/{slug}/onward", _size)
def onward(slug: Slug, ask: SceneRequest) -> Scene:
    """The lesson's scene, made ready for the explorer or the lab."""
    lesson = _lesson(slug)
    return lesson.onward(ask.scene, lesson.view.knobs_of(ask.scene))
