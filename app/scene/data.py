"""Where a scene's points come from, and what the user has done to them."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag

from whysquared.datasets import DATASETS
from whysquared.scene.model import one_of
from whysquared.sizes import MAX_COLUMNS
from whysquared.stats import LARGEST, MAX_PREDICTORS, MAX_ROWS, SHAPES

MAX_EDITS = 5_000

Number = Annotated[float, Field(ge=-LARGEST, le=LARGEST)]
Name = Annotated[str, Field(max_length=300)]
RowNumber = Annotated[int, Field(ge=0, lt=MAX_ROWS)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True)


class Simulated(Part):
    """Seeded draws around a line, for x from 0 to 10. A new `sigma` rescales the same draws."""

    source: Literal["simulated"] = "simulated"
    n: int = Field(20, ge=1, le=MAX_ROWS)
    seed: int = Field(1, ge=0, le=2**32)
    sigma: float = Field(1.2, ge=1e-6, le=1e6)
    shape: Annotated[str, one_of(SHAPES)] = "gaussian"
    intercept: float = Field(2.0, ge=-1e6, le=1e6)
    slope: float = Field(0.7, ge=-1e6, le=1e6)


class BuiltIn(Part):
    source: Literal["built_in"] = "built_in"
    name: Annotated[str, one_of(DATASETS)]


class Column(Part):
    name: Name
    values: list[Number | None] = Field(max_length=MAX_ROWS, fail_fast=True)


class TextColumn(Part):
    """Text cannot be fitted, but it can sort the rows into groups."""

    name: Name
    kind: Literal["text"]
    values: list[Name | None] = Field(max_length=MAX_ROWS, fail_fast=True)


def _kind(column: object) -> str:
    is_text = "kind" in column if isinstance(column, dict) else isinstance(column, TextColumn)
    return "text" if is_text else "number"


AnyColumn = Annotated[
    Annotated[Column, Tag("number")] | Annotated[TextColumn, Tag("text")], Discriminator(_kind)
]


class Table(Part):
    """The user's own data, carried in the scene because the server saves nothing to disk."""

    source: Literal["table"] = "table"
    name: Name = "My data"
    columns: list[AnyColumn] = Field(min_length=1, max_length=MAX_COLUMNS, fail_fast=True)


class Variables(Part):
    """The columns to fit. Left empty, y is the last column of numbers and x the first."""

    x: tuple[Name, ...] = Field((), max_length=MAX_PREDICTORS)
    y: Name | None = None
    group: Name | None = Field(None, description="A column whose values sort the rows into groups.")
    weights: Name | None = Field(None, description="A column that says how precise each row's y is.")
    weights_are: Literal["error_bars", "weights"] = Field(
        "error_bars", description="An error bar is a standard deviation, and gives the weight 1 / error²."
    )


class Terms(Part):
    """How one model takes the variables: as they are or as natural logs, and which of them it leaves out."""

    log_x: bool = False
    log_y: bool = False
    without: tuple[Name, ...] = Field((), max_length=MAX_PREDICTORS)
    ignore_groups: bool = False
    ignore_weights: bool = False
    rescale_errors: bool = Field(False, description="Fits one factor that multiplies every error bar.")


class Edits(Part):
    """Kept apart from the data, so that a link stays short and the data can be drawn again."""

    moved: dict[RowNumber, tuple[Number, Number]] = Field(default_factory=dict, max_length=MAX_EDITS)
    removed: tuple[RowNumber, ...] = Field((), max_length=MAX_EDITS, fail_fast=True)
    added: tuple[tuple[Number, Number], ...] = Field((), max_length=MAX_EDITS, fail_fast=True)
