"""What is sent to a room, and what comes back."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StrictInt

from whysquared.charts import Picture
from whysquared.classroom.questions import NAMES
from whysquared.classroom.rooms import EYE_FIT, LARGEST_NUMBER, State, Value, limits
from whysquared.scene import Scene
from whysquared.scene.data import Part
from whysquared.scene.scene import Word

Coefficient = Annotated[float, Field(strict=True, ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]


class NewRoom(BaseModel):
    code: str = Field(examples=["KM7PXC"])
    teacher_token: str = Field(description="Shown only this once. Send it as `Authorization: Bearer`.")


class NewParticipant(BaseModel):
    token: str = Field(description="Shown only this once. Send it as `Authorization: Bearer`.")


class AnswerRequest(Part):
    model_config = ConfigDict(json_schema_extra={"examples": [{"value": [2.0, 0.7]}]})
    value: Annotated[list[Coefficient], Field(min_length=2, max_length=2)] | StrictInt = Field(
        description="A line as `[intercept, slope]`, or the number of an option, from 0."
    )
    round: int | None = Field(
        None,
        ge=1,
        le=limits.ROUNDS + 1,
        description="The round being answered. The answer is refused if it is no longer open.",
    )


class StoredAnswer(BaseModel):
    value: Value | None = Field(description="Null if what is stored is damaged.")


class Answers(BaseModel):
    round: int
    answers: list[StoredAnswer]


class QuestionRequest(Part):
    model_config = ConfigDict(json_schema_extra={"examples": [{"name": EYE_FIT, "state": "revealed"}]})
    name: str = Field(json_schema_extra={"enum": [*NAMES]})
    state: State = "open"
    again: bool = Field(
        False, description="Start a new round. When it is revealed, the round before is shown beside it."
    )


class LeadRequest(Part):
    model_config = ConfigDict(json_schema_extra={"examples": [{"scene": {"page": "explorer"}}]})
    scene: Scene | None = Field(description="With null, Follow me is on and students wait for a scene.")
    start: bool = Field(True, description="If false, nothing is stored while Follow me is off.")
    tab: Word = Field("", description="Any name that tells the teacher's tabs and browsers apart.")
    take_over: bool = Field(
        True, description="If false, nothing is stored unless this tab is the one leading."
    )


class ShownQuestion(BaseModel):
    name: str
    round: int
    state: State
    html: str | None = Field(None, description="For a vote: the question and its options, as HTML.")
    counts: list[list[int]] | None = Field(None, description="Once revealed: votes by round and option.")
    picture: Picture | None = Field(None, description="For the fit by eye: the charts to show.")


class Lead(BaseModel):
    revision: int
    scene: Scene = Field(description="Without its `data` if those are a table.")
    table: str | None = Field(description="Changes with the table. `GET …/scene` has the table itself.")


class News(BaseModel):
    revision: int
    expires: int = Field(description="In seconds since 1970.")
    question: ShownQuestion
    answered_questions: list[str] = Field(description="The questions that had answers at this revision.")
    follow_me: bool
    leading_tab: str = Field(description="The `tab` that last set the scene.")
    lead: Lead | None = Field(description="The teacher's scene, while Follow me is on and there is one.")


class Progress(BaseModel):
    activity: int
    joined: int
    answered: int
    news: News


class LeadPicture(BaseModel):
    revision: int
    picture: Picture | None
