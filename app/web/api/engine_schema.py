"""The parts that the engine's requests and answers share."""

from dataclasses import is_dataclass
from functools import cache, reduce
from operator import or_
from types import UnionType
from typing import Annotated, Any, Self, Union, get_args, get_origin, get_type_hints

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, Strict, create_model, model_validator

from whysquared.errors import InputError
from whysquared.scene.model import NoiseSpec
from whysquared.stats import LARGEST, MAX_PREDICTORS, MAX_ROWS, Discrete, Floats, Matrix, as_floats
from whysquared.stats.arrays import Rows

MAX_GRID = 1000
MAX_LABEL_LENGTH = 200
# The most numbers that one request may compute: rows times grid points, steps, repeats or effects.
MAX_WORK = 50_000_000

Number = Annotated[float, Strict(), Field(allow_inf_nan=False)]
Bounded = Annotated[Number, Field(ge=-LARGEST, le=LARGEST)]
Column = Annotated[list[Number | None], Field(max_length=MAX_ROWS, fail_fast=True)]
Coefficients = Annotated[list[Bounded], Field(min_length=1, max_length=MAX_PREDICTORS + 1, fail_fast=True)]
Level = Annotated[float, Field(ge=1e-9, le=1 - 1e-9, description="The share that an interval should hold.")]
Seed = Annotated[int, Field(ge=0, lt=2**63)]
Weight = Annotated[Number, Field(gt=0)]
Label = Annotated[str, Field(max_length=MAX_LABEL_LENGTH, coerce_numbers_to_str=True)]
Weights = Annotated[list[Weight | None], Field(max_length=MAX_ROWS, fail_fast=True)]
Labels = Annotated[list[Label | None], Field(max_length=MAX_ROWS, fail_fast=True)]
_Row = Annotated[list[Number | None], Field(min_length=1, max_length=MAX_PREDICTORS, fail_fast=True)]


def _fill_missing(rows: list[list[float | None] | None]) -> list[list[float | None] | None]:
    blank: list[float | None] = [None for _ in next(filter(None, rows), ())]
    return [row or blank for row in rows]


Predictors = Annotated[
    Column
    | Annotated[list[_Row | None], Field(max_length=MAX_ROWS, fail_fast=True), AfterValidator(_fill_missing)],
    Field(union_mode="left_to_right", description="A list of numbers, or of rows for several predictors."),
]

EXAMPLE_DATA: dict[str, Any] = {
    "x": [1, 2, 3, 4, 5, 6, 7, 8, 9],
    "y": [2.9, 5.2, 6.6, 9.5, 10.4, 13.9, 14.1, 18.2, 17.6],
}


def example(**fields: Any) -> ConfigDict:
    """The settings of a request model: unknown fields are refused, and /docs offers these values."""
    return ConfigDict(extra="forbid", allow_inf_nan=False, json_schema_extra={"examples": [fields]})


class Data(BaseModel):
    model_config = example(**EXAMPLE_DATA)

    x: Predictors
    y: Column = Field(description="A row with null in x or y is left out.")

    def arrays(self) -> tuple[Floats, Floats]:
        return as_floats(self.x, "x"), as_floats(self.y, "y")

    @property
    def predictors(self) -> int:
        return len(self.x[0]) if self.x and isinstance(self.x[0], list) else 1


class Observations(Data):
    """Data whose rows may also have a weight and a group. A row with null in either is left out."""

    weights: Weights | None = Field(default=None, description="Row i has the scale `scale / √weights[i]`.")
    groups: Labels | None = Field(
        default=None, description="Each label after the first, once sorted, adds a shift."
    )

    def extras(self) -> dict[str, Any]:
        """The keyword arguments that go with `arrays`."""
        return {"weights": self.weights, "groups": self.groups}

    def count(self) -> tuple[int, int]:
        """How many rows are complete, and how many groups they form."""
        rows = Rows.read(*self.arrays(), self.weights, self.groups)
        return len(rows.y), len(rows.groups.labels) if rows.groups else 1


class StrictNoise(NoiseSpec):
    """The assumed noise. Changing a parameter that the family does not have is refused."""

    @model_validator(mode="after")
    def _refuse_unused(self) -> Self:
        family = self.build_any()
        if isinstance(family, Discrete):
            family.refuse_scale(scale=self.scale)
        for name in self.model_fields_set - {"family", "scale", *family.parameters}:
            if getattr(self, name) != NoiseSpec.model_fields[name].default:
                raise InputError(name, f"is not a parameter of {family.label} noise")
        return self


class Grid(BaseModel):
    """Evenly spaced values, both ends included."""

    model_config = example(low=-4, high=4, count=9)

    low: Bounded
    high: Bounded
    count: int = Field(default=101, ge=2, le=MAX_GRID)

    def values(self) -> Floats:
        return np.linspace(self.low, self.high, self.count)


def budget(field: str, numbers: int, what: str, limit: int = MAX_WORK) -> int:
    """Refuses work past its limit, and returns the count of the rest."""
    if numbers > limit:
        raise InputError(field, f"{what} must be at most {limit:,}")
    return numbers


def _in_json(kind: Any) -> Any:
    """Arrays become lists, and NaN becomes null."""
    simple = {float: float | None, Floats: list[float | None], Matrix: list[list[float | None]]}
    if kind in simple:
        return simple[kind]
    if isinstance(kind, type) and is_dataclass(kind):
        return described(kind)
    parts = [_in_json(part) for part in get_args(kind)]
    if get_origin(kind) in (Union, UnionType):
        return reduce(or_, parts)
    return get_origin(kind)[*parts] if parts else kind


@cache
def described(result: type) -> type[BaseModel]:
    """The response model of a dataclass that `reply` sends, so that its fields are listed only once."""
    hints = get_type_hints(result, include_extras=True)
    fields: dict[str, Any] = {name: (_in_json(kind), ...) for name, kind in hints.items()}
    return create_model(result.__name__, __doc__=result.__doc__, **fields)
