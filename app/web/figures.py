"""Every figure that a page can ask for, by the name that a scene gives as its `page`."""

from typing import Any

from whysquared import lab
from whysquared.charts import View
from whysquared.errors import InputError
from whysquared.explorer import figure as explorer
from whysquared.lessons import LESSONS
from whysquared.scene import Scene

VIEWS: dict[str, View[Any]] = {
    "explorer": explorer.VIEW,
    "lab": lab.VIEW,
    **{slug: lesson.view for slug, lesson in LESSONS.items()},
}


def view_named(name: str) -> View[Any]:
    if name not in VIEWS:
        raise InputError("name", "there is no such figure")
    return VIEWS[name]


def at_known_step(scene: Scene) -> Scene:
    """A stored scene must always open, so one at a step that its lesson lacks goes to the first."""
    lesson = LESSONS.get(scene.page)
    if lesson and not lesson.view.has_step(scene.step):
        return scene.model_copy(update={"step": lesson.opening.step})
    return scene
