import pytest

from tests.tables.saving import as_xlsx

pytestmark = pytest.mark.anyio

URL = "/api/v1/tables"


async def test_the_example_in_the_reference_works(client):
    operation = (await client.get("/openapi.json")).json()["paths"][URL]["post"]
    example = operation["requestBody"]["content"]["text/plain"]["example"]
    table = (await client.post(URL, content=example)).json()
    assert table["columns"] == [
        {"name": "load", "kind": "number", "unit": "N", "values": [10, 20, 30, 40]},
        {"name": "length", "kind": "number", "unit": "cm", "values": [3.2, 4.1, None, 5.9]},
    ]
    assert {"rows_above", "units_row", "total_rows"} <= {notice["code"] for notice in table["notices"]}


@pytest.mark.parametrize("kind", ["application/json", "application/x-www-form-urlencoded", "image/png"])
async def test_the_content_type_does_not_matter(client, kind):
    reply = await client.post(URL, content=b"x\n5 %\n", headers={"content-type": kind})
    assert reply.json()["columns"][0]["values"] == [5]


@pytest.mark.parametrize(
    ("file", "parameters"),
    [
        (
            "é;d;y\n1;01/04/2025;1.250\n2;02/04/2025;2.500\nTotal;;3.750\n".encode("cp1252"),
            {"encoding", "separator", "header", "totals", "decimal", "dates"},
        ),
        (as_xlsx(A=[["x"], [1], [2]], B=[["y"], [3], [4]]), {"sheet", "header"}),
    ],
    ids=["text", "workbook"],
)
async def test_every_option_offered_can_be_posted_back(client, file, parameters):
    first = (await client.post(URL, content=file)).json()
    assert {choice["parameter"] for choice in first["choices"]} == parameters
    for choice in first["choices"]:
        name = choice["parameter"]
        for value in (option["value"] for option in choice["options"]):
            reply = await client.post(URL, content=file, params={name: value})
            if value == choice["value"]:
                assert reply.json()["columns"] == first["columns"]
            elif reply.is_success:
                assert {each["parameter"]: each["value"] for each in reply.json()["choices"]}[name] == value
            else:
                assert reply.json()["detail"][0]["loc"] == ["body", "file"]


async def test_a_refusal_names_the_cause_and_not_the_input(client):
    reply = await client.post(URL, content=b"%PDF-secret")
    assert reply.status_code == 422
    assert "is a PDF" in reply.text
    assert "secret" not in reply.text


@pytest.mark.parametrize(
    "query",
    [
        "sheet=0",
        "header=-1",
        "decimal=dot",
        "encoding=zlib",
        "skip=0",
        "skip=2",
        "keep=a",
        "read_as=1:red",
        "read_as=text",
    ],
)
async def test_an_unknown_option_is_refused(client, query):
    assert (await client.post(f"{URL}?{query}", content=b"x\n1\n")).status_code == 422


async def test_a_typed_column_is_read_as_a_whole(client):
    column = (await client.post(f"{URL}/column", json={"cells": ["0,75", "1,125", "5k"]})).json()
    assert column["values"] == [0.75, 1.125, None]
    assert [refused["cells"] for refused in column["refused"]] == [[2]]
    assert (await client.post(f"{URL}/column", json={"cells": []})).status_code == 422


async def test_rows_and_columns_are_changed_by_repeated_parameters(client):
    file = b"x,when,y\n1,Day 1,2\n2,Day 3,4\n3,Day 8,5\n4,Day 9,9\nMean,,5\n"
    table = (
        await client.post(f"{URL}?skip=2&skip=3&keep=6&read_as=2:first_number&read_as=3:text", content=file)
    ).json()
    assert [column["values"] for column in table["columns"]] == [[3, 4, None], [8, 9, None], ["5", "9", "5"]]
    assert table["left_out"] == {"2": ["1", "Day 1", "2"], "3": ["2", "Day 3", "4"]}
