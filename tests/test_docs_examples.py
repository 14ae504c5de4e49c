"""Every example in docs/api.md, checks.md and python.md runs, and prints what is shown."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from whysquared import stats
from whysquared.stats.groups import MAX_GROUPS
from whysquared.stats.linear import notices
from whysquared.stats.simulation import training
from whysquared.web.api import engine_schema, experiments, fits, losses

DOCS = Path(__file__).parents[1] / "docs"
API, MATHEMATICS = ((DOCS / name).read_text(encoding="utf-8") for name in ("api.md", "mathematics.md"))
CHECKS, PYTHON = ((DOCS / name).read_text(encoding="utf-8") for name in ("checks.md", "python.md"))
BLOCKS = re.findall(r"```(\w+)\n(.*?)```", API + CHECKS + PYTHON, re.DOTALL)
EXAMPLES = [(*example, shown) for example, (_, shown) in zip(BLOCKS[::2], BLOCKS[1::2], strict=True)]


def assert_part_of(shown, answer):
    if isinstance(shown, dict):
        for key, value in shown.items():
            assert_part_of(value, answer[key])
    elif isinstance(shown, list):
        for pair in zip(shown, answer, strict=True):
            assert_part_of(*pair)
    else:
        assert answer == pytest.approx(shown, abs=5e-5)


@pytest.mark.parametrize(("language", "code", "shown"), EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_example_prints_what_is_shown(server, language, code, shown):
    code = code.replace("http://127.0.0.1:8000", server.url)
    python = language == "python"
    command = [sys.executable, "-X", "utf8", "-c", code] if python else shlex.split(code.replace("\\\n", ""))
    printed = subprocess.run(command, capture_output=True, check=True, encoding="utf-8", timeout=120).stdout
    if python:
        assert printed == shown
    else:
        assert_part_of(json.loads(shown), json.loads(printed))


def test_every_endpoint_and_field_of_a_fit_is_listed():
    paths = [route.path for module in (fits, losses, experiments) for route in module.router.routes]
    assert [path for path in paths if path not in API] == []
    fields = [*fits.FitRequest.model_fields, *fits.FitAnswer.model_fields, *fits.Inference.model_fields]
    assert [field for field in fields if not re.search(rf"`{field}[`.]", API)] == []


def test_the_stated_limits_are_the_real_ones():
    stated = [int(figure.replace(",", "")) for figure in re.findall(r"\| ([\d,]+) \|$", API, re.MULTILINE)]
    assert stated == [
        stats.MAX_ROWS,
        stats.MAX_PREDICTORS,
        MAX_GROUPS,
        engine_schema.MAX_LABEL_LENGTH,
        engine_schema.MAX_GRID,
        losses.MAX_CELLS,
        engine_schema.MAX_WORK,
        experiments.MAX_REPEATS,
        experiments.MAX_KEPT,
        training.MAX_STEPS,
    ]


def test_every_family_shape_and_notice_is_explained():
    codes = [notice.code for notice in vars(notices).values() if isinstance(notice, stats.Notice)]
    assert [name for name in (*stats.FAMILIES, *stats.SHAPES, *codes) if f"`{name}`" not in MATHEMATICS] == []
