"""Question banks for a learning platform, and practice for students."""

import secrets
from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict, Field, StrictInt

from whysquared.homework.answers import State, judge, read_number
from whysquared.homework.bank import make_bank
from whysquared.homework.formats import FORMATS
from whysquared.homework.markup import address, for_page
from whysquared.homework.task import Task, written
from whysquared.homework.tasks import TASKS
from whysquared.homework.variants import for_practice
from whysquared.scene.data import Part
from whysquared.scene.model import one_of
from whysquared.scene.size import Size, always_small
from whysquared.stats import format_number
from whysquared.web.computing.routes import computed, while_wanted

router = APIRouter(tags=["homework"])

USUAL_VARIANTS, MAX_VARIANTS = 30, 300
SEED_PATTERN = r"^[A-Za-z0-9_\-]{1,64}$"
SITE_PATTERN = r"^https?://[A-Za-z0-9\[][A-Za-z0-9._~:\/%@+\[\]\-]*$"
"""It has no quote, comma, semicolon or equals sign, so it is harmless in HTML and in a spreadsheet."""
SEED_BYTES = 12
NUMBERS_PER_QUESTION = 250
"""Writing one question counts as this much work, so a bank of over 1,000 questions is a large job."""

TaskName = Annotated[str, one_of(TASKS)]


class BankRequest(Part):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"format": "csv", "variants": 2, "tasks": ["ridge-slope"]}]}
    )
    format: Annotated[str, one_of(FORMATS)] = "moodle"
    tasks: tuple[TaskName, ...] = Field(tuple(TASKS), min_length=1, max_length=len(TASKS), fail_fast=True)
    variants: int = Field(USUAL_VARIANTS, ge=1, le=MAX_VARIANTS, description="For each task.")
    seed: (
        Annotated[str, Field(pattern=SEED_PATTERN)] | Annotated[StrictInt, Field(ge=0, lt=10**64)] | None
    ) = Field(
        None, description="Random unless given. Anyone who knows it can make the same bank, with its key."
    )
    site: str | None = Field(
        None,
        max_length=200,
        pattern=SITE_PATTERN,
        description="The address that links start with. By default, the one that this request was sent to.",
    )


def _bank_file(ask: BankRequest, seed: str, site: str) -> bytes:
    return FORMATS[ask.format].write(make_bank(ask.tasks, ask.variants, seed, site))


@router.post(
    "/homework",
    summary="Make a question bank",
    response_class=Response,
    responses={200: {"content": {each.media_type: {} for each in FORMATS.values()}}},
)
async def homework(ask: BankRequest, request: Request) -> Response:
    """Variants of each task, with their key. The file’s name and the header `Homework-Seed` give the seed."""
    # The seed is drawn here, because a pool answers equal requests with one computation.
    seed = secrets.token_hex(SEED_BYTES) if ask.seed is None else str(ask.seed)
    site = ask.site or request.app.state.settings.public_url or str(request.base_url)
    pool = request.app.state.pools.for_size(Size(len(ask.tasks) * ask.variants * NUMBERS_PER_QUESTION, False))
    made = await while_wanted(request, pool.run(_bank_file, ask, seed, f"{site.rstrip('/')}/"))
    kind = FORMATS[ask.format]
    headers = {
        "Content-Disposition": f'attachment; filename="homework-{seed}.{kind.extension}"',
        "Homework-Seed": seed,
    }
    return Response(made.body, media_type=kind.media_type, headers=headers)


class PracticeRequest(Part):
    model_config = ConfigDict(json_schema_extra={"examples": [{"task": "ridge-slope", "variant": 1}]})
    task: TaskName
    variant: int = Field(
        ge=0, lt=10**15, description="Any whole number. A question for practice is never in a bank."
    )

    def drawn(self) -> Task:
        return for_practice(TASKS[self.task], self.variant)


class AnswerRequest(PracticeRequest):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"task": "ridge-slope", "variant": 1, "answer": "0,75"}]}
    )
    answer: str = Field(max_length=40, description="As the student typed it.")


class PracticeQuestion(BaseModel):
    html: str
    link: str = Field(description="The question's scene, relative to the root of the site.")
    link_label: str


class Marked(BaseModel):
    state: State
    read_as: str
    html: str = Field(description="Advice, which never holds the key.")


class WorkedSolution(BaseModel):
    html: str
    slips_html: str = Field(description="The wrong answers that get their own advice.")


@computed(router, "/practice/question", always_small, summary="A practice question")
def practice_question(ask: PracticeRequest) -> PracticeQuestion:
    """The question alone, without its key."""
    variant = ask.drawn()
    html = for_page(variant.question())
    return PracticeQuestion(html=html, link=address(variant.link), link_label=variant.link.label)


@computed(router, "/practice/answer", always_small, summary="Mark a practice answer")
def practice_answer(ask: AnswerRequest) -> Marked:
    """Reads a decimal comma and a fraction too, and recognises the usual slips."""
    answer = read_number(ask.answer)
    judgement = judge(ask.drawn(), answer)
    return Marked(state=judgement.state, read_as=format_number(answer, 8), html=for_page([judgement.advice]))


@computed(router, "/practice/solution", always_small, summary="Solve a practice question")
def practice_solution(ask: PracticeRequest) -> WorkedSolution:
    """The worked solution, which ends in the key."""
    variant = ask.drawn()
    slips = for_page([f"For {written(slip.value)}: {slip.advice}" for slip in variant.slips])
    return WorkedSolution(html=for_page(variant.worked_solution()), slips_html=slips)
