"""The page's sections: the words and snippets in models/, filled in with the numbers of the examples."""

import re
import tomllib
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Any

import numpy as np

from whysquared.libraries.examples import EXAMPLES, Example, X
from whysquared.scene.links import to_fragment
from whysquared.stats import Floats

LIBRARIES = {"pytorch": "PyTorch", "scikit-learn": "scikit-learn", "statsmodels": "statsmodels", "r": "R"}
_DATA = {
    "pytorch": "x = torch.arange(1.0, {end})\ny = torch.tensor([{y}]).float()",
    "scikit-learn": "x = np.arange(1, {end})\nX = x[:, None]  # one column\ny = np.array([{y}])",
    "statsmodels": "x = np.arange(1, {end})\ny = np.array([{y}])",
    "r": "x <- 1:{last}\ny <- c({y})",
}


@dataclass(frozen=True)
class Entry:
    """One model in one library. Without a `name`, the library has no such model."""

    notes: list[str]
    name: str = ""
    differs: str = ""
    """A few words, if this is not simply the same model under another name."""
    conversion: str = ""
    code: str = ""
    output: str = ""


@dataclass(frozen=True)
class Section:
    title: str
    loss: str
    formula: str
    example: str
    shown: dict[str, str]
    """The example's numbers as they are written in prose."""
    fragment: str | None
    entries: dict[str, Entry]


def read(name: str) -> dict[str, Any]:
    return tomllib.loads(files("whysquared.libraries").joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def _written(numbers: float | Floats) -> str:
    return " ".join(f"{number:.3f}" for number in np.atleast_1d(numbers))


def _filled(text: str, example: Example, decimals: int, times: str = "") -> str:
    """Replaces each `@label` with that number of the example. Two numbers are written as a line in x."""

    def number(slot: re.Match[str]) -> str:
        value = example.numbers[slot[1].replace("_", " ")]
        if isinstance(value, float):
            return f"{value:.{decimals}f}"
        intercept, slope = value
        return f"{intercept:.{decimals}f} {'-' if slope < 0 else '+'} {abs(slope):.{decimals}f}{times}x"

    return re.sub(r"@(\w+)", number, text)


def _entry(library: str, example: Example, written: dict[str, Any]) -> Entry:
    data = _DATA[library].format(last=X[-1], end=X[-1] + 1, y=", ".join(map(str, example.y)))
    code = _filled(written.get("code", "").replace("@data", data), example, 5, " * ")
    labels = re.findall(r'^(?:print|cat)\("(.+?)"', code, re.MULTILINE)
    output = "\n".join(f"{label} {_written(example.numbers[label])}" for label in labels)
    return replace(Entry(**written), code=code, output=output)


def _section(name: str, example: Example) -> Section:
    written = read(f"models/{name}")
    entries = {library: _entry(library, example, written.pop(library)) for library in LIBRARIES}
    written["example"] = _filled(written["example"], example, 3)
    shown = {label: _written(value) for label, value in example.numbers.items()}
    return Section(**written, shown=shown, fragment=to_fragment(example.scene), entries=entries)


def sections() -> dict[str, Section]:
    return {name: _section(name, example) for name, example in EXAMPLES.items()}
