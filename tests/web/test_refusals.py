"""Every refusal carries a code for a program and a cause for a person."""

from pathlib import Path
from typing import get_args

import pytest

from whysquared.web.refusals import Code

pytestmark = pytest.mark.anyio


async def code_of(request):
    reply = await request
    return reply.status_code, reply.json()["code"]


async def test_the_cause_leaves_out_the_name_of_the_field(client):
    refusal = (await client.post("/api/v1/fit", json={"x": [2, 2, 2], "y": [1, 2, 3]})).json()
    assert refusal["code"] == "invalid"
    assert refusal["detail"][0]["msg"] == f"x: {refusal['cause']}"


async def test_the_cause_keeps_a_name_that_is_the_subject_of_its_sentence(client):
    assert (await client.post("/api/v1/fit", json={"x": [1, 2]})).json()["cause"] == "y is missing."


async def test_a_missing_class_is_told_from_a_missing_address(client):
    assert await code_of(client.get("/api/v1/rooms/KM7PXC")) == (404, "no_room")
    assert await code_of(client.get("/api/v1/classes/KM7PXC")) == (404, "not_found")


async def test_a_class_says_why_it_refuses(client):
    room = f"/api/v1/rooms/{(await client.post('/api/v1/rooms')).json()['code']}"
    student = {"Authorization": f"Bearer {(await client.post(f'{room}/participants')).json()['token']}"}
    late = client.put(f"{room}/answers/eye-fit", json={"value": [1, 2], "round": 2}, headers=student)
    assert await code_of(late) == (409, "not_now")
    assert await code_of(client.delete(room)) == (401, "no_token")
    assert await code_of(client.delete(room, headers=student)) == (403, "not_allowed")


def test_the_guide_lists_every_code():
    guide = (Path(__file__).parents[2] / "docs/api.md").read_text(encoding="utf-8")
    assert [code for code in get_args(Code) if f"`{code}`" not in guide] == []
