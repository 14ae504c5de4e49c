"""What a lesson asks of the server beyond its picture."""

from typing import Annotated

from fastapi import APIRouter, Path

from whysquared.errors import InputError
from whysquared.lessons import LESSONS
from whysquared.lessons.lesson import Lesson, Verdict
from whysquared.scene import Scene
from whysquared.web import lane
from whysquared.web.api.scenes import SceneRequest

router = APIRouter(tags=["lessons"])

Slug = Annotated[str, Path(examples=list(LESSONS)[:1], json_schema_extra={"enum": list(LESSONS)})]


def _lesson_for(slug: str, scene: Scene) -> Lesson:
    if slug not in LESSONS:
        raise InputError("slug", "there is no such lesson")
    view = LESSONS[slug].view
    lane.expect(view.seconds(scene, view.knobs_of(scene)))
    return LESSONS[slug]


@router.post("/lessons/{slug}/challenge")
async def judge(slug: Slug, request: SceneRequest) -> Verdict:
    """Whether a scene meets the lesson's challenge, and why."""
    lesson = _lesson_for(slug, request.scene)
    return lesson.challenge(request.scene, lesson.view.knobs_of(request.scene))


@router.post("/lessons/{slug}/onward")
async def onward(slug: Slug, request: SceneRequest) -> Scene:
    """The lesson's scene, made ready for the explorer or the lab."""
    lesson = _lesson_for(slug, request.scene)
    return lesson.onward(request.scene, lesson.view.knobs_of(request.scene))
