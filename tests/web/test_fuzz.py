"""Requests made up from the OpenAPI document, valid and not. New endpoints are covered as they appear.

For a longer hunt: FUZZ_EXAMPLES=500 pytest tests/web/test_fuzz.py
"""

import os

import httpx
import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.specs.openapi.checks import response_schema_conformance

from whysquared.web.app import create_core

DOCUMENT = create_core().openapi()
SCHEMA = schemathesis.openapi.from_dict(DOCUMENT)
OPERATIONS = [(method.upper(), path) for path, methods in DOCUMENT["paths"].items() for method in methods]


@pytest.fixture(scope="module")
def room(server):
    """A real room, so that requests get past its door."""
    opened = httpx.post(f"{server.url}/api/v1/rooms", timeout=60).json()
    joined = httpx.post(f"{server.url}/api/v1/rooms/{opened['code']}/participants").json()
    return opened["code"], [opened["teacher_token"], joined["token"]]


@pytest.mark.parametrize(("method", "path"), OPERATIONS)
@settings(max_examples=int(os.getenv("FUZZ_EXAMPLES", "20")), suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_no_request_causes_a_fault(server, room, method, path, data):
    mode = data.draw(st.sampled_from(schemathesis.GenerationMode))
    case = data.draw(SCHEMA[path][method].as_strategy(mode))
    code, tokens = room
    if "code" in (case.path_parameters or {}) and data.draw(st.booleans()):
        case.path_parameters["code"] = code
        (case.query or {}).pop("after", None)  # A real room would hold the poll open.
    headers = {"Authorization": f"Bearer {data.draw(st.sampled_from(tokens))}"}
    reply = case.call(base_url=server.url, headers=headers, timeout=120)
    assert reply.status_code < 500
    case.validate_response(reply, checks=[response_schema_conformance])
    if reply.status_code >= 400 and path.startswith("/api/"):
        assert len(reply.content) < 4000
        assert reply.json()["detail"]
