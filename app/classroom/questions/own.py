"""A question that a teacher wrote. Lecture files hold it, so its fields stay and its limits never shrink."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, ValidationInfo, field_validator
from pydantic_core import PydanticCustomError

from whysquared.classroom.rooms import LARGEST_NUMBER
from whysquared.scene.data import Part

MAX_TEXT = 500
MAX_OPTION = 200
MAX_OPTIONS = 6


def _not_blank(text: str) -> str:
    if not text.strip():
        raise PydanticCustomError("blank", "this text must not be empty")
    return text


Number = Annotated[float, Field(strict=True, ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
OptionText = Annotated[str, Field(max_length=MAX_OPTION), AfterValidator(_not_blank)]
QuestionText = Annotated[
    str,
    Field(max_length=MAX_TEXT, description="Plain text. LaTeX between `$` signs is typeset."),
    AfterValidator(_not_blank),
]


class ChoiceQuestion(Part):
    """Students choose one option."""

    kind: Literal["choice"]
    text: QuestionText
    options: tuple[OptionText, ...] = Field(min_length=2, max_length=MAX_OPTIONS)
    right: int | None = Field(None, strict=True, ge=0, description="The correct option, counted from 0.")

    @field_validator("right")
    @classmethod
    def _is_an_option(cls, right: int | None, info: ValidationInfo) -> int | None:
        if right is not None and "options" in info.data and right >= len(info.data["options"]):
            raise PydanticCustomError("no_option", "there is no option with this number; they count from 0")
        return right


class NumberQuestion(Part):
    """Students type a number."""

    kind: Literal["number"]
    text: QuestionText
    right: Number | None = Field(None, description="The correct value.")


OwnQuestion = Annotated[ChoiceQuestion | NumberQuestion, Field(discriminator="kind")]
