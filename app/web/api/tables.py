"""Reads a user's file, or the cells that they typed, into columns. Nothing is stored."""

from typing import Annotated, cast, get_args

from fastapi import APIRouter, Query, Request, Response
from pydantic import ConfigDict, Field

from whysquared.scene.data import Part
from whysquared.scene.size import Size
from whysquared.sizes import MAX_ROWS
from whysquared.stats import LARGEST
from whysquared.tables import Reading, Table, TypedColumn, read_typed
from whysquared.tables.model import DateOrder, DecimalMark, Encoding, Orientation, ReadAs, Separator, Totals
from whysquared.web.computing.routes import computed, while_wanted
from whysquared.web.computing.uploads import table_as_json

router = APIRouter(tags=["Tables"])

EXAMPLE = "Spring lab\n\nload;length\nN;cm\n10;3,2\n20;4,1\n30;n/a\n40;5,9\nTotal;13,2\n"
BODY = {
    "required": True,
    "description": "The file's bytes, whatever the content type.",
    "content": {
        "text/plain": {"schema": {"type": "string"}, "example": EXAMPLE},
        "application/octet-stream": {"schema": {"type": "string", "format": "binary"}},
    },
}
RowNumbers = Annotated[tuple[Annotated[int, Field(ge=1, le=2**21)], ...], Field(max_length=1000)]
ColumnReading = Annotated[str, Field(pattern=f"^[1-9][0-9]{{0,2}}:({'|'.join(get_args(ReadAs))})$")]


@router.post("/tables", response_model=Table, summary="Read a table", openapi_extra={"requestBody": BODY})
async def tables(
    request: Request,
    sheet: Annotated[int | None, Query(ge=1, le=10_000, description="A workbook's sheet, from 1.")] = None,
    encoding: Annotated[
        Encoding | None, Query(description="The code page of text that is not Unicode.")
    ] = None,
    separator: Annotated[Separator | None, Query(description="What stands between columns.")] = None,
    header: Annotated[int | None, Query(ge=0, le=2**21, description="The row of names; 0 for none.")] = None,
    decimal: Annotated[DecimalMark | None, Query(description="Settles numbers such as 1.250.")] = None,
    dates: Annotated[DateOrder | None, Query(description="Settles dates such as 01/04/2025.")] = None,
    totals: Annotated[Totals | None, Query(description="What to do with totals rows.")] = None,
    variables: Annotated[Orientation | None, Query(description="Which way each variable runs.")] = None,
    skip: Annotated[RowNumbers, Query(description="A row to leave out. Repeat it for each row.")] = (),
    keep: Annotated[RowNumbers, Query(description="A row to keep, though the reader leaves it out.")] = (),
    read_as: Annotated[
        tuple[ColumnReading, ...],
        Query(description="How to read a column, such as 2:text. Repeat it for each."),
    ] = (),
) -> Response:
    """Reads CSV, TSV, pasted cells, xlsx, xls or ods.

    `notices` states every guess and every row that was left out. To change one of the `choices` or
    `column_choices`, post the same bytes again with its query parameter.
    """
    readings = {int(column): cast(ReadAs, way) for column, way in (each.split(":") for each in read_as)}
    reading = Reading(
        sheet, encoding, separator, header, decimal, dates, totals, variables, skip, keep, readings
    )
    content = await request.body()
    return await while_wanted(
        request, request.app.state.pools.for_file(content).run(table_as_json, content, reading)
    )


class TypedCells(Part):
    model_config = ConfigDict(json_schema_extra={"examples": [{"cells": ["0,75", "1,125", "5k"]}]})
    cells: list[str] = Field(min_length=1, max_length=MAX_ROWS, fail_fast=True)
    decimal: DecimalMark | None = Field(None, description="Settles numbers such as 1,125.")
    beside_points: bool = Field(False, description="The column's other numbers show a decimal point.")

    def size(self) -> Size:
        return Size(sum(map(len, self.cells)))


@computed(
    router, "/tables/column", TypedCells.size, response_model=TypedColumn, summary="Read a typed column"
)
def column(ask: TypedCells) -> TypedColumn:
    """Reads the cells together, with one decimal mark, and refuses each one that is not a number."""
    return read_typed(ask.cells, ask.decimal, ask.beside_points, LARGEST)
