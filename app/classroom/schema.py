"""What is sent to a room, and what comes back."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StrictInt

from whysquared.charts import Picture
from whysquared.classroom.questions import Kind
from whysquared.classroom.questions.own import Number, OwnQuestion
from whysquared.classroom.rooms import EYE_FIT, State, Value, limits
from whysquared.scene import Scene
from whysquared.scene.data import Part
from whysquared.scene.scene import Word

QUESTION_NAME = "A name from `GET /questions`, or from `GET /rooms/{code}/questions`."


class NewRoom(BaseModel):
    code: str = Field(examples=["KM7PXC"])
    teacher_token: str = Field(description="Shown only this once. Send it as `Authorization: Bearer`.")


class NewParticipant(BaseModel):
    token: str = Field(description="Shown only this once. Send it as `Authorization: Bearer`.")


class AnswerRequest(Part):
    model_config = ConfigDict(json_schema_extra={"examples": [{"value": [2.0, 0.7]}]})
    value: Annotated[list[Number], Field(min_length=2, max_length=2)] | StrictInt | Number = Field(
        description="A line as `[intercept, slope]`; an option’s number, from 0; or the number asked for."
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
    name: str = Field(description=QUESTION_NAME)
    state: State = "open"
    again: bool = Field(
        False, description="Start a new round. When it is revealed, the round before is shown beside it."
    )


class PreviewRequest(Part):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"question": {"kind": "number", "text": r"Estimate $\sigma$.", "right": 1.2}}]
        }
    )
    question: OwnQuestion


class Preview(BaseModel):
    html: str = Field(description="As students see it while they answer.")
    revealed_html: str = Field(description="With the correct answer.")
    problems: list[str] = Field(description="A message for each formula that could not be read.")


class OwnQuestionRequest(PreviewRequest):
    scene: Scene | None = Field(
        None, description="Its figure is shown with the question, to anyone with the code."
    )
    figure_of: str | None = Field(
        None, description="Instead of a scene, the name of a question whose figure to show."
    )


class NewQuestion(BaseModel):
    name: str = Field(examples=["own-1"])


class QuestionFigure(BaseModel):
    name: str
    picture: Picture | None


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
    kind: Kind = Field(description="What an answer is.")
    has_figure: bool = Field(description="Whether to ask `GET …/question/picture` for a figure.")
    finished: bool = Field(description="Whether the teacher has gone on from this question.")
    html: str | None = Field(
        None, description="Except for the fit by eye: the question and its options, as HTML."
    )
    counts: list[list[int]] | None = Field(None, description="Once revealed: votes by round and option.")
    picture: Picture | None = Field(None, description="The charts of the fit by eye, or of revealed numbers.")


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
