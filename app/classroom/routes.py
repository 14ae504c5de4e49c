"""The live class. Tokens travel only in the Authorization header."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Annotated, Any

import orjson
from fastapi import APIRouter, Body, Depends, FastAPI, HTTPException, Path, Query, Request, Response
from fastapi.routing import APIRoute
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from whysquared.charts import Picture
from whysquared.classroom import questions, schema
from whysquared.classroom.feed import Feed, figure_source
from whysquared.classroom.invitation import Invitation, invitation
from whysquared.classroom.questions import lines, showing
from whysquared.classroom.rooms import EYE_FIT, PAUSED, Room, StoredQuestion, limits, refusals
from whysquared.classroom.spreadsheet import spreadsheet
from whysquared.errors import InputError
from whysquared.lessons import by_eye
from whysquared.lessons.by_eye.figure import EyeKnobs
from whysquared.scene import Scene
from whysquared.scene.size import always_small
from whysquared.web.api.scenes import SiteRequest
from whysquared.web.computing.routes import computed
from whysquared.web.figures import view_named
from whysquared.web.pages.user_text import typeset_user_text
from whysquared.web.refusals import Code as RefusalCode
from whysquared.web.refusals import CodedError, Refusal
from whysquared.web.replies import json_reply, to_json

if TYPE_CHECKING:
    from whysquared.classroom.rooms.storage.store import Store

POLL_SECONDS = 20
"""Well inside the minute after which proxies give up on a reply."""
REFUSALS: dict[type[refusals.RoomError], tuple[int, RefusalCode]] = {
    refusals.NotAllowedError: (403, "not_allowed"),
    refusals.NoRoomError: (404, "no_room"),
    refusals.NotNowError: (409, "not_now"),
    refusals.TooFastError: (429, "too_fast"),
    refusals.NoStorageError: (503, "no_storage"),
}
MEANINGS = {
    403: "This token is not allowed to do this",
    404: "No class has this code",
    409: "The question is not open, or a limit is reached",
    429: "Too many different codes from one address",
}


class _Route(APIRoute):
    """Turns a room's refusal into its status and code, and keeps replies out of caches."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handler(request: Request) -> Response:
            try:
                response = await handle(request)
            except refusals.RoomError as error:
                status, code = REFUSALS[type(error)]
                retry = {"Retry-After": "1"} if status >= 429 else None
                raise CodedError(status, code, str(error), retry) from None
            response.headers["Cache-Control"] = "no-store"
            return response

        return handler


@asynccontextmanager
async def _tending(app: FastAPI) -> AsyncIterator[None]:
    feed = app.state.class_feed = Feed(app)
    sweeping = asyncio.create_task(feed.rooms.keep_sweeping())
    yield
    sweeping.cancel()
    feed.rooms.close()


router = APIRouter(
    tags=["live class"],
    route_class=_Route,
    lifespan=_tending,
    responses={status: {"model": Refusal, "description": meaning} for status, meaning in MEANINGS.items()},
)


def _feed(request: Request) -> Feed:
    if not hasattr(request.app.state, "class_feed"):
        request.app.state.class_feed = Feed(request.app)
    feed: Feed = request.app.state.class_feed
    return feed


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


async def _code(
    request: Request, code: Annotated[str, Path(description="From `POST /rooms`.", examples=["KM7PXC"])]
) -> str:
    return await _feed(request).rooms.admit(_address(request), code)


_bearer = HTTPBearer(auto_error=False, description="A teacher's or a participant's token.")


async def _token(sent: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> str:
    if sent is None:
        message = "This needs your token, sent as Authorization: Bearer followed by the token."
        raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
    return sent.credentials


Code = Annotated[str, Depends(_code)]
Token = Annotated[str, Depends(_token)]


async def _own_code(request: Request, code: Code, token: Token) -> str:
    await _feed(request).rooms.read(lambda store: store.check_teacher(code, token))
    return code


OwnCode = Annotated[str, Depends(_own_code)]
Question = Annotated[str, Path(examples=[EYE_FIT], description=schema.QUESTION_NAME)]
After = Annotated[int, Query(description=f"The last number seen. Waits up to {POLL_SECONDS} s for a change.")]


async def _room(request: Request, code: str, ready: Callable[[Room], bool] = lambda _: True) -> Room:
    return await _feed(request).rooms.watch.until(code, ready, POLL_SECONDS)


async def _question(request: Request, code: str, name: str, field: str) -> questions.Question:
    def find(store: "Store") -> questions.Question | None:
        return questions.named(name, store.own_questions(code, name) if questions.is_own(name) else {})

    if found := await _feed(request).rooms.read(find):
        return found
    raise InputError(field, "there is no such question")


@router.post("/rooms")
async def start_a_class(request: Request) -> schema.NewRoom:
    """A new room, open at the question `eye-fit`. Give its token to **Authorize** to try the calls below."""
    code, token = await _feed(request).rooms.create(_address(request))
    return schema.NewRoom(code=code, teacher_token=token)


@router.get("/rooms/{code}", response_model=schema.News)
async def news(request: Request, code: Code, after: After = 0) -> Response:
    """What students may see: the question, its results once revealed, and the teacher's scene.

    `after` is the last `revision` seen.
    """
    room = await _room(request, code, lambda room: room.revision != after)
    return json_reply(await _feed(request).news(room))


@router.get("/rooms/{code}/picture", response_model=schema.LeadPicture)
async def picture_to_follow(request: Request, code: Code) -> Response:
    """The picture of the teacher's scene, drawn once for the whole class."""
    return json_reply(await _feed(request).picture(await _room(request, code)))


@router.post("/rooms/{code}/participants")
async def join(request: Request, code: Code) -> schema.NewParticipant:
    """Join, with no name and no account."""
    return schema.NewParticipant(token=await _feed(request).rooms.write(code, lambda store: store.join(code)))


@router.delete("/rooms/{code}/participants/me", status_code=204, response_class=Response)
async def remove_me(request: Request, code: Code, token: Token) -> None:
    """For a participant, such as a teacher who has rehearsed: delete them and all their answers."""
    await _feed(request).rooms.write(code, lambda store: store.remove(code, token))


@router.put("/rooms/{code}/answers/{question}")
async def answer(
    request: Request, code: Code, token: Token, question: Question, sent: schema.AnswerRequest
) -> schema.StoredAnswer:
    """A participant's answer, acknowledged once it is stored. A second replaces the first."""
    (await _question(request, code, question, "question")).check(sent.value)
    await _feed(request).rooms.write(
        code, lambda store: store.answer(code, token, question, sent.value, sent.round)
    )
    return schema.StoredAnswer(value=sent.value)


@router.get("/rooms/{code}/answers/{question}")
async def answers(
    request: Request,
    code: OwnCode,
    question: Question,
    round: Annotated[
        int | None, Query(ge=1, le=limits.ROUNDS + 1, description="By default, the latest.")
    ] = None,
) -> schema.Answers:
    """For the teacher: one round's answers, revealed or not."""
    await _question(request, code, question, "question")
    rooms = _feed(request).rooms
    number = round or await rooms.read(lambda store: store.latest_round(code, question))
    stored = await rooms.read(lambda store: store.answers(code, question, [number]))
    return schema.Answers(round=number, answers=[schema.StoredAnswer(value=each.value) for each in stored])


@router.get(
    "/rooms/{code}/results.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}}
)
async def results(request: Request, code: OwnCode) -> Response:
    """For the teacher: every answer to every question."""
    table = await _feed(request).rooms.read(
        lambda store: spreadsheet(store.answers(code), store.own_questions(code))
    )
    return Response(table, media_type="text/csv")


@router.get("/rooms/{code}/progress", response_model=schema.Progress)
async def progress(request: Request, code: OwnCode, after: After = 0) -> Response:
    """For the teacher: how many have joined and answered. `after` is the last `activity` seen."""
    feed = _feed(request)
    room = await _room(request, code, lambda room: room.activity != after)
    answered = await feed.rooms.read(lambda store: store.answered(room))
    shown = orjson.Fragment(await feed.news(room))
    joined = room.joined - room.removed
    return json_reply(
        to_json({"activity": room.activity, "joined": joined, "answered": answered, "news": shown})
    )


@router.put("/rooms/{code}/question", status_code=204, response_class=Response)
async def ask(request: Request, code: Code, token: Token, sent: schema.QuestionRequest) -> None:
    """For the teacher: open a question, close it or reveal its answers."""
    await _question(request, code, sent.name, "name")
    await _feed(request).rooms.write(
        code, lambda store: store.ask(code, token, sent.name, sent.state, sent.again)
    )


@router.get("/rooms/{code}/question/picture", response_model=schema.QuestionFigure)
async def figure_of_the_question(request: Request, code: Code) -> Response:
    """The figure that comes with the current question, drawn once for the whole class."""
    return json_reply(await _feed(request).figure(await _room(request, code)))


@router.post("/rooms/{code}/questions")
async def ask_your_own(
    request: Request, code: OwnCode, token: Token, sent: schema.OwnQuestionRequest
) -> schema.NewQuestion:
    """For the teacher: write a question and open it. Phones show it until it is finished."""
    rooms, scene, figure_of = _feed(request).rooms, None, None
    if sent.scene:
        view_named(sent.scene.page).knobs_of(sent.scene)
        scene = sent.scene.model_dump_json()
    elif (other := sent.figure_of) is not None:
        await _question(request, code, other, "figure_of")
        figure_of, _ = await rooms.read(lambda store: figure_source(store, code, other))
    own = StoredQuestion(sent.question.model_dump_json(), scene, figure_of)
    return schema.NewQuestion(name=await rooms.write(code, lambda store: store.ask_own(code, token, own)))


@router.get("/rooms/{code}/questions")
async def your_own_questions(request: Request, code: OwnCode) -> list[questions.Listed]:
    """For the teacher: the questions written for this class."""
    stored = await _feed(request).rooms.read(lambda store: store.own_questions(code))
    return await asyncio.to_thread(questions.menu, [*stored], stored)


@router.post("/rooms/{code}/questions/{question}/finish", status_code=204, response_class=Response)
async def finish(request: Request, code: Code, token: Token, question: Question) -> None:
    """For the teacher: if this is the current question, stop the voting and let phones follow again."""
    await _feed(request).rooms.write(code, lambda store: store.finish(code, token, question))


@router.put("/rooms/{code}/scene", status_code=204, response_class=Response)
async def follow_me(request: Request, code: Code, token: Token, sent: schema.LeadRequest) -> None:
    """For the teacher: put the class on this scene. Anyone with the class's code can then read it."""
    if sent.scene:
        view_named(sent.scene.page).knobs_of(sent.scene)
    scene = sent.scene.model_dump_json() if sent.scene else PAUSED
    await _feed(request).rooms.write(
        code, lambda store: store.lead(code, token, scene, sent.tab, sent.start, sent.take_over)
    )


@router.get("/rooms/{code}/scene", response_model=Scene | None)
async def scene_to_follow(request: Request, code: Code) -> Response:
    """The teacher's whole scene."""
    return json_reply(await _feed(request).scene(await _room(request, code)))


@router.delete("/rooms/{code}/scene", status_code=204, response_class=Response)
async def let_go(request: Request, code: Code, token: Token) -> None:
    """For the teacher: stop leading."""
    await _feed(request).rooms.write(code, lambda store: store.lead(code, token, None))


@router.post("/rooms/{code}/invitation")
async def invite(request: Request, code: OwnCode, sent: SiteRequest) -> Invitation:
    """For the teacher: the link that students should open, and its QR code."""
    return await asyncio.to_thread(invitation, request.app.state.settings, code, sent.site)


@router.delete("/rooms/{code}", status_code=204, response_class=Response)
async def end_the_class(request: Request, code: Code, token: Token) -> None:
    """For the teacher: delete the room and all its answers."""
    await _feed(request).rooms.write(code, lambda store: store.end(code, token))
    _feed(request).forget(code)


@router.get("/questions", name="questions")
async def list_questions() -> list[questions.Listed]:
    """The fit by eye, and the questions of the lessons."""
    return await asyncio.to_thread(questions.menu, questions.NAMES, {})


@computed(router, "/questions/preview", always_small)
def preview(ask: schema.PreviewRequest) -> schema.Preview:
    """A question of your own, typeset. Nothing is stored."""
    question = questions.from_teacher(ask.question)
    options = zip("ABCDEF", getattr(ask.question, "options", ()), strict=False)
    texts = {"In the question": ask.question.text} | {f"In option {letter}": text for letter, text in options}
    return schema.Preview(
        html=showing.ballot(question, False),
        revealed_html=showing.ballot(question, True),
        problems=[
            f"{where}: {problem}" for where, text in texts.items() for problem in typeset_user_text(text)[1]
        ],
    )


@router.post("/questions/eye-fit/attempt", response_model=Picture)
async def attempt(knobs: Annotated[EyeKnobs, Body(examples=[{"left": 3, "right": 8}])]) -> Response:
    """A student's line over the points, from its two handles. The chart's `coefficients` are the answer."""
    return json_reply(to_json(lines.attempt(by_eye.OPENING, knobs)))
