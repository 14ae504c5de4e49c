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

from whysquared.web.app import create_app

DOCUMENT = create_app().openapi()
SCHEMA = schemathesis.openapi.from_dict(DOCUMENT)
OPERATIONS = [(method.upper(), path) for path, methods in DOCUMENT["paths"].items() for method in methods]
WITH_BODIES = [
    (verb, path) for verb, path in OPERATIONS if "requestBody" in DOCUMENT["paths"][path][verb.lower()]
]
AWKWARD = [
    0,
    -1,
    1,
    2,
    12,
    0.5,
    5e-324,
    1e-300,
    1e-12,
    1e12,
    1e100,
    -1e100,
    1e308,
    2**63,
    None,
    True,
    "",
    [],
    {},
]

briefly = settings(
    max_examples=int(os.getenv("FUZZ_EXAMPLES", "20")), suppress_health_check=list(HealthCheck)
)


@pytest.fixture
def send(server, path):
    """Sends a case, to a real room if it names one, and checks what holds for every reply."""
    code = token = None
    if "{code}" in path:
        opened = httpx.post(f"{server.url}/api/v1/rooms", timeout=60).json()
        code, token = opened["code"], opened["teacher_token"]

    def send(case):
        headers = {}
        if code:
            case.path_parameters["code"] = code
            (case.query or {}).pop("after", None)  # The room would hold the poll open.
            headers["Authorization"] = f"Bearer {token}"
            if case.method == "PUT" and "/answers/" in path:
                joined = httpx.post(f"{server.url}/api/v1/rooms/{code}/participants").json()
                headers["Authorization"] = f"Bearer {joined['token']}"
        reply = case.call(base_url=server.url, headers=headers, timeout=120)
        assert reply.status_code < 500
        case.validate_response(reply, checks=[response_schema_conformance])
        if reply.status_code >= 400:
            assert len(reply.content) < 4000
            assert reply.json()["detail"]
        return reply

    return send


def examples(method, path):
    return st.one_of(SCHEMA[path][method].get_strategies_from_examples())


def spoil(value, draw):
    """The same JSON with one part changed, or with every number of one list rescaled."""
    if isinstance(value, dict) and value:
        key = draw(st.sampled_from(list(value)))
        return value | {key: spoil(value[key], draw)}
    if isinstance(value, list) and value:
        if all(isinstance(item, int | float) for item in value) and draw(st.booleans()):
            factor = draw(st.sampled_from([0, 1e-300, 1e-160, 1e-90, 1e90, 1e160, 1e300]))
            return [item * factor for item in value]
        index = draw(st.integers(0, len(value) - 1))
        return [*value[:index], spoil(value[index], draw), *value[index + 1 :]]
    return draw(st.sampled_from(AWKWARD))


@pytest.mark.parametrize(("method", "path"), OPERATIONS)
@briefly
@given(data=st.data())
def test_no_made_up_request_causes_a_fault(send, method, path, data):
    mode = data.draw(st.sampled_from(schemathesis.GenerationMode))
    send(data.draw(SCHEMA[path][method].as_strategy(mode)))


@pytest.mark.parametrize(("method", "path"), WITH_BODIES)
@briefly
@given(data=st.data())
def test_no_spoilt_example_causes_a_fault(send, method, path, data):
    """Made-up requests seldom get past validation. These often do, and reach the mathematics."""
    case = data.draw(examples(method, path))
    if case.media_type == "application/json":
        case.body = spoil(case.body, data.draw)
    send(case)
