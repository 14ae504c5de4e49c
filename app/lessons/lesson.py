"""What a lesson is, apart from its prose. A step or a knob that it lacks is an error wherever it is named."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property, reduce
from typing import Any, ClassVar, Literal

from whysquared.charts import Draw, View, number
from whysquared.lessons.onward import in_explorer
from whysquared.scene import Changes, Scene

Settings = Mapping[str, object]
"""New values by knob name. A dotted name, such as `data.n`, is a path in the scene instead."""


@dataclass(frozen=True)
class Option:
    """Text and reply are written like the prose: `$...$` and `{{ facts.name }}` work."""

    text: str
    reply: str
    right: ClassVar[bool] = False


class RightOption(Option):
    right = True


class Question:
    def __init__(self, name: str, text: str, *options: Option) -> None:
        self.name, self.text, self.options = name, text, options


@dataclass(frozen=True)
class Verdict:
    """The message is plain text: what the student achieved or, if not, what is still missing."""

    met: bool
    message: str


@dataclass(frozen=True)
class Step:
    """On arrival, `sets` changes the scene at once and `glides` smoothly. Links store the name."""

    name: str
    phase: Literal["Predict", "Try", "See", "Explain", "Challenge", "Check", "Remember"]
    title: str
    sets: Settings = field(default_factory=dict)
    _: KW_ONLY
    glides: Settings = field(default_factory=dict)
    asks: Question | None = None
    draw: Draw[Any] | None = None
    """For a step that does not show the lesson's usual figure."""
    slow: bool = False
    """Whether drawing does more than fit the scene once, and so must leave the event loop."""
    core: bool = False
    """Whether the short route through the course includes it."""

    @property
    def block(self) -> str:
        """The block of prose.html that holds this step's prose."""
        return f"step_{self.name.replace('-', '_')}"


def remember(sets: Settings | None = None, draw: Draw[Any] | None = None, core: bool = False) -> Step:
    """The last step. Its prose is the items of a list."""
    return Step("remember", "Remember", "What to remember", sets or {}, draw=draw, core=core)


@dataclass(frozen=True)
class Lesson:
    package: str
    """The `__name__` of the lesson's folder, which gives the slug."""
    title: str
    teaser: str
    figure: View[Any]
    steps: Sequence[Step]
    challenge: Callable[[Scene, Any], Verdict]
    """Judges a scene and its knobs."""
    cover: tuple[str, str]
    """The step and the chart that stand for the lesson in the list."""
    scene: Scene = field(default_factory=Scene)
    """The data and the model to open with."""
    compute_facts: Callable[[], Mapping[str, float | str]] = field(default=dict)
    """The fixed numbers of the prose. A number prints to three digits; format it yourself for more."""
    onward: Callable[[Scene, Any], Scene] = in_explorer
    """From a scene and its knobs, the scene to carry on with in the explorer or the lab."""

    def __post_init__(self) -> None:
        if len(self.view.steps) < len(self.steps):
            raise ValueError(f"{self.slug} has two steps of one name")
        self.step(self.cover[0])
        for step in self.steps:
            self.changes(step.sets)
            self.changes(step.glides)

    @property
    def slug(self) -> str:
        return self.package.rpartition(".")[2].replace("_", "-")

    @property
    def template(self) -> str:
        return f"lessons/{self.slug.replace('-', '_')}/prose.html"

    @cached_property
    def opening(self) -> Scene:
        return self.scene.model_copy(update={"page": self.slug, "step": self.steps[0].name})

    @cached_property
    def view(self) -> View[Any]:
        draws = {step.name: step.draw or self.figure.draw for step in self.steps}
        return replace(self.figure, steps=draws, is_slow=self._is_slow)

    @cached_property
    def questions(self) -> dict[str, Question]:
        return {step.asks.name: step.asks for step in self.steps if step.asks}

    @cached_property
    def facts(self) -> dict[str, str]:
        facts = self.compute_facts().items()
        return {name: value if isinstance(value, str) else number(value, 3) for name, value in facts}

    def _is_slow(self, scene: Scene) -> bool:
        name = scene.step or self.opening.step
        return self.figure.is_slow(scene) or any(step.slow for step in self.steps if step.name == name)

    def step(self, name: str) -> Step:
        if name not in self.view.steps:
            raise ValueError(f"{self.slug} has no step {name!r}")
        return next(step for step in self.steps if step.name == name)

    def changes(self, settings: Settings) -> Changes:
        """The settings by scene path, once they are known to give a valid scene."""
        changes = {name if "." in name else f"knobs.{name}": value for name, value in settings.items()}
        scene = self.opening.model_dump()
        for path, value in changes.items():
            *parents, key = path.split(".")
            reduce(lambda part, name: part.setdefault(name, {}), parents, scene)[key] = value
        self.figure.knobs.model_validate(Scene.model_validate(scene).knobs)
        return changes

    def condition(self, when: str) -> str:
        """A control's `when`, once any steps that it names are known to exist."""
        path, _, names = when.partition("=")
        if path in ("step", "step!"):
            for name in names.split("|"):
                self.step(name)
        return when

    def check_prose(self, blocks: Iterable[str]) -> None:
        written = {block for block in blocks if block.startswith("step_")}
        if unmatched := written ^ {step.block for step in self.steps}:
            raise ValueError(f"{self.slug} needs both a step and its prose for {sorted(unmatched)}")
