"""Every figure that a page can ask for, by the name that a scene gives as its `page`."""

from typing import Any

from whysquared import lab
from whysquared.charts import View
from whysquared.errors import InputError
from whysquared.explorer import figure as explorer
from whysquared.lessons import LESSONS

VIEWS: dict[str, View[Any]] = {
    "explorer": explorer.VIEW,
    "lab": lab.VIEW,
    **{slug: lesson.view for slug, lesson in LESSONS.items()},
}


def view_named(name: str) -> View[Any]:
    if name not in VIEWS:
        raise InputError("name", "there is no such figure")
    return VIEWS[name]
