"""docs/deploying.md lists every setting and limit as the code has it."""

import re

from tests.proxy import GUIDE
from whysquared.cli import build_parser
from whysquared.settings import Settings
from whysquared.web import limits

UNITS = {"KB": limits.KB, "MB": limits.MB, "s": 1, "": 1}


def rows(heading):
    section = GUIDE.read_text(encoding="utf-8").split(f"## {heading}\n")[1].split("\n## ")[0]
    lines = [line.replace("`", "") for line in section.splitlines() if line.startswith("| `")]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def test_every_option_is_listed_with_its_variable_and_default():
    listed = {
        option: (variables.split(",")[0], default) for option, variables, default, _ in rows("Settings")
    }
    assert set(listed) == set(re.findall(r"--[\w-]+", build_parser().format_usage())) - {"--version"}
    for name, default in vars(Settings()).items():
        assert listed[f"--{name.replace('_', '-')}"] == (f"WHYSQUARED_{name.upper()}", str(default or ""))


def test_every_limit_is_listed_with_its_value():
    amounts = {name: amount.partition(" ") for name, amount, *_ in rows("Limits")}
    listed = {name: float(number) * UNITS[unit] for name, (number, _, unit) in amounts.items()}
    assert listed == {
        name: value for name, value in vars(limits).items() if name.isupper() and name not in UNITS
    }
