"""The lab's page."""

from functools import cache
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from whysquared import lab
from whysquared.datasets import DATASETS, Dataset
from whysquared.lab import names
from whysquared.lab.analysis import LETTERS
from whysquared.lab.cards import CARDS
from whysquared.lessons import LESSONS
from whysquared.scene import Simulated
from whysquared.scene.data import MAX_EDITS
from whysquared.scene.points import MAX_DRAWN_GROUPS
from whysquared.sizes import MAX_COLUMNS
from whysquared.stats import (
    DISCRETE_FAMILIES,
    FAMILIES,
    FOLDS,
    LARGEST,
    MAX_DEGREE,
    MAX_LOG_SCALE_DEGREE,
    MAX_PREDICTORS,
    MAX_ROWS,
)
from whysquared.web.pages.rendering import render, staged

router = APIRouter(include_in_schema=False)


def _columns(dataset: Dataset) -> list[dict[str, str]]:
    """Built-in data stay on the server, so the page is told only the names and kinds of their columns."""
    return [
        {"name": name, "kind": "text" if name in dataset.text_columns else "number"}
        for name in dataset.columns
    ]


@cache
def _lab() -> dict[str, Any]:
    spreads = ["The same for all x", "Grows or shrinks with x"]
    spreads += [
        f"Follows a degree {degree} curve" for degree in range(len(spreads), MAX_LOG_SCALE_DEGREE + 1)
    ]
    return staged(lab.VIEW, lab.OPENING) | {
        "cards": CARDS,
        "every_family": FAMILIES | DISCRETE_FAMILIES,
        "discrete": "model.noise.family=" + "|".join(DISCRETE_FAMILIES),
        "continuous": "model.noise.family!=" + "|".join(DISCRETE_FAMILIES),
        "lessons": LESSONS,
        "folds": FOLDS,
        "simulated": Simulated(n=100).model_dump(),
        "curves": [(degree, names.curve(degree).capitalize()) for degree in range(MAX_DEGREE + 1)],
        "spreads": list(enumerate(spreads)),
        "setup": {
            "letters": LETTERS,
            "families": list(FAMILIES),
            "columns": {name: _columns(dataset) for name, dataset in DATASETS.items()},
            "most": {
                "rows": MAX_ROWS,
                "columns": MAX_COLUMNS,
                "predictors": MAX_PREDICTORS,
                "edits": MAX_EDITS,
                "groups": MAX_DRAWN_GROUPS,
                "size": LARGEST,
            },
        },
    }


@router.get("/lab")
async def lab_page(request: Request) -> HTMLResponse:
    for pool in request.app.state.pools:
        pool.warm()
    return await render(request, "lab/templates/page.html", _lab)
