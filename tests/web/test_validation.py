from typing import Annotated, Literal

import pytest
from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, field_validator, model_validator

from whysquared.errors import InputError
from whysquared.scene.size import always_small
from whysquared.web.app import create_app
from whysquared.web.computing.routes import computed

pytestmark = pytest.mark.anyio


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Bell(Strict):
    family: Literal["bell"]
    scale: float = Field(1, gt=0)


class Tent(Strict):
    family: Literal["tent"]

    @model_validator(mode="after")
    def never(self):
        raise InputError("family", "Tents are sold out.")


class Form(Strict):
    x: Annotated[list[FiniteFloat], Field(max_length=1000)] | list[list[FiniteFloat]]
    degree: int = Field(1, le=12)
    noise: Annotated[Bell | Tent, Field(discriminator="family")] | None = None
    name: str = ""

    @field_validator("name")
    @classmethod
    def lower_case(cls, name):
        if not name.islower():
            raise ValueError("Use small letters.")
        return name


def refuse(ask: Form, page: int = 1):
    raise InputError("noise.scale", "It is too small for these data.")


@pytest.fixture(scope="module", params=["plain route", "computed route"])
def app(request):
    app, router = create_app(), APIRouter()
    router.post("/api/paged")(refuse)
    is_plain = request.param == "plain route"
    (router.post("/api/form") if is_plain else computed(router, "/api/form", always_small))(refuse)
    app.include_router(router)
    return app


async def problems(client, text, kind="application/json", path="form"):
    reply = await client.post(f"/api/{path}", content=text, headers={"content-type": kind})
    assert reply.status_code == 422
    return reply.json()["detail"]


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [
        ("{}", ["x"], "x is missing."),
        ("", [], "The request is missing."),
        ("[1]", [], "The request must be a JSON object."),
        ("x,y", [], "The request is not valid JSON."),
        ('{"x": 3}', ["x"], "x must be a list."),
        ('{"x": [1, NaN]}', ["x", 1], "x[1] must be a finite number."),
        ('{"x": [1, 1e999]}', ["x", 1], "x[1] must be a finite number."),
        ('{"x": [1, 2, "secret"]}', ["x", 2], "x[2] must be a number."),
        ('{"x": [[1, 2], [3, "secret"]]}', ["x", 1, 1], "x[1][1] must be a number."),
        (f'{{"x": {[1] * 1001}}}', ["x"], "x is too long: its length must be at most 1,000."),
        ('{"x": [], "degree": 99}', ["degree"], "degree must be at most 12."),
        ('{"x": [], "degre": 2}', ["degre"], "degre is not a known field; check its spelling."),
        ('{"x": [], "<b>secret</b>": 2}', ["?"], "? is not a known field; check its spelling."),
        ('{"x": [], "name": "SECRET"}', ["name"], "name: Use small letters."),
        (
            '{"x": [], "noise": {"family": "secret"}}',
            ["noise"],
            "noise must have a 'family' that is one of 'bell', 'tent'.",
        ),
        (
            '{"x": [], "noise": {"family": "bell", "scale": 0}}',
            ["noise", "scale"],
            "noise.scale must be more than 0.",
        ),
        ('{"x": [], "noise": {"family": "tent"}}', ["noise", "family"], "noise.family: Tents are sold out."),
        ('{"x": []}', ["noise", "scale"], "noise.scale: It is too small for these data."),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_a_refusal_names_the_field_and_the_cause(client, text, place, message):
    (problem,) = await problems(client, text)
    assert (problem["loc"], problem["msg"]) == (["body", *place], message)
    assert problem.keys() == {"loc", "msg", "type"}


async def test_a_bad_query_is_named(client):
    (problem,) = await problems(client, '{"x": []}', path="paged?page=secret")
    assert (problem["loc"], problem["msg"]) == (["query", "page"], "page must be a whole number.")


async def test_a_body_of_another_type_is_told_what_to_send(client):
    (problem,) = await problems(client, b"\xff", kind="text/plain")
    assert "application/json" in problem["msg"]


@pytest.mark.parametrize("text", [b"[" * 15_000 + b"]" * 15_000, b"9" * 5000, b'"\xff"'], ids=len)
async def test_what_cannot_be_parsed_is_refused_in_the_same_form(client, text):
    (problem,) = await problems(client, text)
    assert problem["type"] == "json_invalid"


async def test_a_refusal_is_short_however_much_is_wrong(client):
    unknown = ",".join(f'"field{number}": 0' for number in range(500))
    found = await problems(client, f'{{"x": {["a"] * 900}, {unknown}}}'.replace("'", '"'))
    assert [problem["loc"][1] for problem in found] == ["x", "field0", "field1", "field2", "field3"]


async def test_half_a_surrogate_pair_is_no_fault(client):
    assert await problems(client, r'{"x": [], "\ud800": "\ud800"}')
