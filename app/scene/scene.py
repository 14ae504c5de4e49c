"""The scene itself. Links and files hold it whole, so a change to its meaning needs a new version."""

from typing import Annotated, Literal

from pydantic import Field

from whysquared.scene.data import BuiltIn, Edits, Part, Simulated, Table, Terms, Variables
from whysquared.scene.model import ModelSpec

Word = Annotated[str, Field(max_length=60, pattern=r"^[a-z0-9_.-]*$")]
Changes = dict[str, object]
"""New values for parts of a scene, by dotted path: `{"model.noise.scale": 1.3}`."""

MAX_RIVALS = 3


class Rival(Part):
    """A model that the lab compares with the scene's own, on the same rows."""

    model: ModelSpec = Field(default_factory=ModelSpec)
    terms: Terms = Terms()


class Exercise(Part):
    """What a teacher adds to a link."""

    prompt: str = Field("", max_length=1000)
    hidden: tuple[Word, ...] = Field((), max_length=60)


class Scene(Part):
    version: Literal[1] = 1
    page: Word = Field("explorer", description="`explorer`, `lab` or a lesson's slug.")
    step: Word = Field("", description="The step of a lesson.")
    line: int = Field(0, ge=0, le=50, description="How far the step’s derivation has unfolded.")
    data: Simulated | BuiltIn | Table = Field(Simulated(), discriminator="source")
    variables: Variables = Variables()
    edits: Edits = Field(default_factory=Edits)
    model: ModelSpec = Field(default_factory=ModelSpec)
    terms: Terms = Field(Terms(), description="In the lab, how `model` takes the variables.")
    rivals: tuple[Rival, ...] = Field((), max_length=MAX_RIVALS, description="The lab's other models.")
    knobs: dict[Word, bool | float | Word] = Field(
        default_factory=dict, max_length=40, description="Settings that belong to the page's own figure."
    )
    exercise: Exercise = Exercise()
