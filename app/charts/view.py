"""What the server knows about a figure: how to draw it, its knobs and its buttons."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from pydantic import ValidationError

from whysquared.charts.picture import Held, Picture
from whysquared.errors import InputError
from whysquared.scene import BuiltIn, Changes, Scene
from whysquared.scene.data import Part
from whysquared.scene.size import Size, rows_of, size_of_scene


class Knobs(Part):
    """A figure's own settings. Each field's default and its `ge` and `le` also shape its control."""


K = TypeVar("K", bound=Knobs)
Draw = Callable[[Scene, K, Picture], None]


@dataclass(frozen=True)
class View(Generic[K]):
    draw: Draw[K]
    knobs: type[K]
    actions: Mapping[str, Callable[[Scene, K], Changes]] = field(default_factory=dict)
    """Buttons whose effect takes computing. Each returns changes to the scene."""
    is_slow: Callable[[Scene], bool] = lambda _: False
    """True where drawing does more than fit the scene's models once, and must leave the event loop."""
    size_mid_drag: Callable[[Scene], Size] | None = None
    """For a figure that does less work while something is being dragged."""
    max_rows: int = 2_000
    max_predictors: int = 1
    steps: Mapping[str, Draw[K]] = field(default_factory=dict)
    """In a lesson, what draws each step, in order. A scene with no step is at the first."""
    step_aliases: Mapping[str, str] = field(default_factory=dict)
    """Other names for steps, which released links hold."""

    def has_step(self, name: str) -> bool:
        return not (self.steps and name) or name in self.steps or name in self.step_aliases

    def knobs_of(self, scene: Scene) -> K:
        """The scene's knobs, once the scene is known to suit this view."""
        if not self.has_step(scene.step):
            raise InputError("step", "this lesson has no step with this name")
        if not isinstance(scene.data, BuiltIn) and rows_of(scene) > self.max_rows:
            raise InputError(
                "data", f"this figure draws at most {self.max_rows:,} points; use the lab for more"
            )
        if len(scene.variables.x) > self.max_predictors:
            raise InputError("variables.x", "this figure draws only one predictor; use the lab for more")
        try:
            return self.knobs.model_validate(scene.knobs)
        except ValidationError as error:
            first = error.errors()[0]
            if first["type"] == "extra_forbidden":
                raise InputError("knobs", "this figure has no setting with this name") from None
            raise InputError(".".join(["knobs", *map(str, first["loc"][:1])]), first["msg"]) from None

    def size(self, scene: Scene, mid_drag: bool = False) -> Size:
        if mid_drag and self.size_mid_drag:
            return self.size_mid_drag(scene)
        size = size_of_scene(scene)
        return Size(size.numbers, size.is_simple and not self.is_slow(scene))

    def picture(
        self, scene: Scene, knobs: K | None = None, held: Held | None = None, for_export: bool = False
    ) -> Picture:
        picture = Picture(_held=held or {}, _for_export=for_export)
        knobs = knobs or self.knobs_of(scene)
        step = self.step_aliases.get(scene.step, scene.step)
        draw = self.steps[step or next(iter(self.steps))] if self.steps else self.draw
        draw(scene, knobs, picture)
        return picture
