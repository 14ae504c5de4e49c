"""A lecture as a link or a file, packed in the same way as a scene."""

from pydantic import ValidationError

from whysquared.errors import InputError
from whysquared.lectures.lecture import MAX_ITEMS, Item, Lecture, SceneItem, StepItem
from whysquared.lessons import LESSONS
from whysquared.scene import links
from whysquared.web.figures import VIEWS, at_known_step

_NOT_A_LECTURE = "this is not a Why Squared lecture"
_NEWER = "this lecture was made by a newer Why Squared; upgrade to open it"
_A_SCENE = "this is a scene, not a lecture; to use it, open a lecture and press Add a scene"


def to_fragment(lecture: Lecture) -> str | None:
    """None when the lecture is too large for a link."""
    return links.pack("lecture", lecture)


def from_fragment(fragment: str) -> Lecture:
    return _from_stored(links.json_in_link("lecture", fragment), "fragment")


def from_file(content: bytes) -> Lecture:
    return _from_stored(links.json_in_file("lecture", content, _NOT_A_LECTURE), "file")


def _from_stored(stored: object, field: str) -> Lecture:
    """A later format version adds its migration here."""
    fields = stored if isinstance(stored, dict) else {}
    if fields.get("format") != "lecture":
        raise InputError(field, _A_SCENE if {"version", "page"} <= fields.keys() else _NOT_A_LECTURE)
    if not isinstance(version := fields.get("version"), int):
        raise InputError(field, "this lecture is damaged: it has no version number")
    if version > Lecture().version:
        raise InputError(field, _NEWER)
    try:
        lecture = Lecture.model_validate(stored)
    except ValidationError as error:
        raise InputError(field, _cause(error)) from None
    items = [_in_this_course(item, number, field) for number, item in enumerate(lecture.items, start=1)]
    return lecture.model_copy(update={"items": tuple(items)})


def _cause(error: ValidationError) -> str:
    first = error.errors()[0]
    match first["loc"], first["input"]:
        case ("items", _, "scene", "scene", "version"), int(version) if version > 1:
            return _NEWER
        case ("items", int(index), *_), _:
            return f"this lecture is damaged: item {index + 1} holds a setting that cannot be right"
        case ("items",), list():
            return f"a lecture can have at most {MAX_ITEMS} items"
    return "this lecture is damaged: it holds a setting that cannot be right"


def _in_this_course(item: Item, number: int, field: str) -> Item:
    unknown = (
        f"item {number} of this lecture needs a lesson or step that this Why Squared does not have; "
        "it may come from a newer version"
    )
    if isinstance(item, SceneItem):
        if item.scene.page not in VIEWS:
            raise InputError(field, unknown)
        return item.model_copy(update={"scene": at_known_step(item.scene)})
    if isinstance(item, StepItem) and not (
        item.lesson in LESSONS and item.step in LESSONS[item.lesson].view.steps
    ):
        raise InputError(field, unknown)
    return item
