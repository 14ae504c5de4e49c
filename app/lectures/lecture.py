"""The lecture itself. Links and files hold it whole, so a change to its meaning needs a new version."""

from typing import Annotated, Literal

from pydantic import Field

from whysquared.classroom.questions.own import OwnQuestion
from whysquared.scene.data import Part
from whysquared.scene.scene import Scene, Word

MAX_ITEMS = 100
MAX_TITLE = 120
MAX_NOTES = 2_000
MAX_MINUTES = 600

Title = Annotated[str, Field(max_length=MAX_TITLE)]


class Planned(Part):
    notes: str = Field("", max_length=MAX_NOTES, description="For the teacher. The class does not get them.")
    minutes: float | None = Field(None, ge=0, le=MAX_MINUTES)


class StepItem(Planned):
    """A step of a lesson, with its question if it has one."""

    kind: Literal["step"]
    lesson: Word
    step: Word


class SceneItem(Planned):
    """A scene from the explorer, the lab or a lesson."""

    kind: Literal["scene"]
    title: Title = ""
    scene: Scene


class QuestionItem(Planned):
    """The teacher's own question."""

    kind: Literal["question"]
    question: OwnQuestion
    figure: Literal["previous", "next"] = Field(
        "previous", description="Which of the nearest items with a figure gives the question its figure."
    )


class EyeFitItem(Planned):
    """Every student fits a line by eye, and the class screen shows all the lines."""

    kind: Literal["eye-fit"]


Item = Annotated[StepItem | SceneItem | QuestionItem | EyeFitItem, Field(discriminator="kind")]


class Lecture(Part):
    format: Literal["lecture"] = "lecture"
    version: Literal[1] = 1
    title: Title = ""
    items: tuple[Item, ...] = Field((), max_length=MAX_ITEMS)
