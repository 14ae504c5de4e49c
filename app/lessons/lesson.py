"""What a lesson is, apart from its prose."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from whysquared.charts import View
from whysquared.charts.picture import number
from whysquared.scene import Scene


@dataclass(frozen=True)
class Option:
    """Text and reply are written like the template: `$...$` and `{{ facts.name }}` work."""

    text: str
    reply: str
    right: bool = False


@dataclass(frozen=True)
class Question:
    text: str
    options: tuple[Option, ...]


@dataclass(frozen=True)
class Verdict:
    """The message is plain text: what the student achieved or, if not, what is still missing."""

    met: bool
    message: str


def in_explorer(scene: Scene) -> Scene:
    return Scene(data=scene.data, variables=scene.variables, edits=scene.edits, model=scene.model)


def in_lab(scene: Scene) -> Scene:
    return in_explorer(scene).model_copy(update={"page": "lab"})


@dataclass(frozen=True)
class Lesson:
    title: str
    teaser: str
    view: View[Any]
    opening: Scene
    """Its `page` is the lesson's slug and its `step` the template's first."""
    questions: Mapping[str, Question]
    challenge: Callable[[Scene, Any], Verdict]
    """Judges a scene and its knobs."""
    cover: tuple[str, str]
    """The step and the chart that stand for the lesson in the list."""
    compute_facts: Callable[[], Mapping[str, float | str]] = field(default=dict)
    """The fixed numbers of the prose. A number prints to three digits; format it yourself for more."""
    onward: Callable[[Scene], Scene] = in_explorer
    """The scene to carry on with in the explorer or the lab."""

    @property
    def slug(self) -> str:
        return self.opening.page

    @property
    def template(self) -> str:
        return f"lessons/{self.slug.replace('-', '_')}/prose.html"

    @cached_property
    def facts(self) -> dict[str, str]:
        return {
            name: value if isinstance(value, str) else number(value, 3)
            for name, value in self.compute_facts().items()
        }
