"""Turns pydantic's complaints into sentences for a student. No value that was sent is repeated."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from fastapi import HTTPException
from pydantic import BaseModel, ValidationError
from typing_extensions import TypedDict

from whysquared.errors import InputError

MOST_PROBLEMS = 5
LONGEST_MESSAGE = 400

NOT_SENT_AS_JSON = "The request must be JSON, sent with Content-Type: application/json."

Model = TypeVar("Model", bound=BaseModel)
Place = list[str | int]


class Problem(TypedDict):
    loc: Place
    msg: str
    type: str


_CAUSES = {
    kind: cause
    for kinds, cause in {
        "missing": "is missing",
        "extra_forbidden unexpected_keyword_argument": "is not a known field; check its spelling",
        "json_invalid": "is not valid JSON",
        "float_type float_parsing": "must be a number",
        "finite_number": "must be a finite number",
        "int_type int_parsing int_from_float": "must be a whole number",
        "int_parsing_size": "is too large",
        "bool_type bool_parsing": "must be true or false",
        "string_type string_unicode": "must be text",
        "list_type tuple_type set_type frozen_set_type": "must be a list",
        "dict_type model_type model_attributes_type dataclass_type": "must be a JSON object",
        "greater_than": "must be more than {gt}",
        "greater_than_equal": "must be at least {ge}",
        "less_than": "must be less than {lt}",
        "less_than_equal": "must be at most {le}",
        "too_short": "is too short: its length must be at least {min_length}",
        "too_long": "is too long: its length must be at most {max_length}",
        "string_too_short": "is too short: its length must be at least {min_length}",
        "string_too_long": "must have at most {max_length} characters",
        "string_pattern_mismatch": "is not in the expected form",
        "literal_error enum": "must be {expected}",
        "union_tag_invalid": "must have a {discriminator} that is one of {expected_tags}",
        "union_tag_not_found": "needs a {discriminator}",
    }.items()
    for kind in kinds.split()
}


def _holds(body: object, step: str | int) -> bool:
    if isinstance(body, list):
        return isinstance(step, int) and step < len(body)
    return isinstance(body, dict) and step in body


def _place(error: Mapping[str, Any], body: Any) -> Place:
    """The error's location without the names that pydantic adds for the branches of a union."""
    source, *steps = error["loc"]
    if source != "body":
        return [source, *steps[:1]]
    place: Place = [source]
    for count, step in enumerate(steps, 1):
        if _holds(body, step):
            body = body[step]
        elif not (error["type"] == "missing" and count == len(steps)):
            continue
        # A key is the sender's own text, so it is shown only if it could be a field's name.
        place.append(step if isinstance(step, int) or re.fullmatch(r"[\w-]{1,40}", step, re.ASCII) else "?")
    return place


def _name(place: Place) -> str:
    steps = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place[1:])
    return steps.removeprefix(".") or "The request"


def cause_of(problem: Problem) -> str:
    """The message without a leading field name, which means nothing to someone using a page."""
    return problem["msg"].removeprefix(f"{_name(problem['loc'])}: ")


def _readable(value: object) -> object:
    return f"{value:,.15g}" if isinstance(value, int | float) else value


def _problem(error: Mapping[str, Any], place: Place) -> Problem:
    context = error.get("ctx", {})
    raised = context.get("error")
    if isinstance(raised, InputError):
        own = raised.field.split(".")
        return from_input_error(raised, place if place[-len(own) :] != own else place[: -len(own)])
    if error["type"] in _CAUSES:
        values = {key: _readable(value) for key, value in context.items()}
        message = f"{_name(place)} {_CAUSES[error['type']].format_map(values)}."
    else:
        message = f"{_name(place)}: {raised or error['msg']}"
    if isinstance(error.get("input"), bytes):
        message = NOT_SENT_AS_JSON
    return {"loc": place, "msg": message[:LONGEST_MESSAGE], "type": error["type"]}


def from_unreadable_json(error: RecursionError | ValueError) -> Problem:
    causes = {
        RecursionError: "is nested too deeply",
        UnicodeDecodeError: "is not UTF-8 text",
        json.JSONDecodeError: _CAUSES["json_invalid"],
    }
    cause = causes.get(type(error), "has a number with too many digits")
    return {"loc": ["body"], "msg": f"The request {cause}.", "type": "json_invalid"}


def from_input_error(error: InputError, within: Sequence[str | int] = ("body",)) -> Problem:
    place = [*within, *error.field.split(".")]
    return {"loc": place, "msg": f"{_name(place)}: {error.message}", "type": "value_error"}


def _progress(error: Mapping[str, Any], place: Place) -> tuple[bool, bool, int]:
    return error["type"] == "too_long", error["type"] != "list_type", len(place)


def from_pydantic(errors: Sequence[Mapping[str, Any]], body: object) -> list[Problem]:
    """One problem for each field. Among a union's branches, the one that got furthest is the one meant."""
    furthest: dict[tuple[str, ...], tuple[Mapping[str, Any], Place]] = {}
    for error in errors:
        place = _place(error, body)
        field = tuple(step for step in place if isinstance(step, str))
        if field not in furthest and len(furthest) == MOST_PROBLEMS:
            break
        if field not in furthest or _progress(error, place) > _progress(*furthest[field]):
            furthest[field] = error, place
    return [_problem(error, place) for error, place in furthest.values()]


def require_json(content_type: str) -> None:
    if "json" not in content_type.lower():
        raise HTTPException(422, [{"loc": ["body"], "msg": NOT_SENT_AS_JSON, "type": "json_invalid"}])


def parse(model: type[Model], body: bytes) -> Model:
    """Goes from bytes to the model in one step. Only a body that fails is read again, to find out why."""
    if not body:
        raise HTTPException(422, from_pydantic([{"loc": ["body"], "type": "missing"}], None))
    try:
        return model.model_validate_json(body)
    except ValidationError:
        pass
    try:
        return model.model_validate(content := json.loads(body))
    except ValidationError as error:
        errors = [{**each, "loc": ("body", *each["loc"])} for each in error.errors()]
        raise HTTPException(422, from_pydantic(errors, content)) from None
    except (RecursionError, ValueError) as error:
        raise HTTPException(422, [from_unreadable_json(error)]) from None
