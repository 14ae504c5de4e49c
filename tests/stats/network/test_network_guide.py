"""The examples in docs/networks.md print what is shown, and its settings are the real ones."""

import json
import re
import shlex
from pathlib import Path

import pytest

from whysquared.stats.network import run, trainer
from whysquared.web.api.networks import NetworkRequest, TrainedNetwork

GUIDE = (Path(__file__).parents[3] / "docs/networks.md").read_text(encoding="utf-8")
BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", GUIDE, re.DOTALL))


def test_the_python_example(capsys):
    exec(BLOCKS["python"], {})
    assert capsys.readouterr().out == BLOCKS["text"]


@pytest.mark.anyio
async def test_the_api_example(client):
    _, address, *_, body = shlex.split(BLOCKS["sh"])
    answer = (await client.post(address.partition(":8000")[2], json=json.loads(body))).json()
    for name, shown in json.loads(BLOCKS["json"]).items():
        assert answer[name] == pytest.approx(shown, abs=5e-5)


def test_every_field_default_and_limit_is_stated():
    for name in (
        *NetworkRequest.model_fields,
        *TrainedNetwork.__annotations__,
        *run.TrainingPath.__annotations__,
    ):
        assert f"`{name}`" in GUIDE
    for name in ("units", "steps", "step_size", "seed", "delta"):
        assert f"| `{name}` | {NetworkRequest.model_fields[name].default:,} |" in GUIDE
    limits = trainer.MAX_UNITS, run.MAX_STEPS, run.MAX_WORK, run.MAX_WORK // (trainer.UNITS * run.STEPS)
    assert [limit for limit in limits if f" {limit:,}" not in GUIDE] == []
    assert f"β = {trainer.BETAS}" in GUIDE
