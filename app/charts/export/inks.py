"""The page's own colours, read from its style sheet and from the noise families."""

import re
from functools import cache
from importlib.resources import files
from typing import Literal

from whysquared.stats import FAMILIES

Theme = Literal["light", "dark"]
Inks = dict[str, str]
"""Each ink's colour, as #rrggbb."""

_DECLARATION = re.compile(r"--([\w-]+): (#[0-9a-f]{6}|var\(--[\w-]+\));")


@cache
def inks_of(theme: Theme) -> Inks:
    sheet = (files("whysquared.static") / "css" / "inks.css").read_text(encoding="utf-8")
    is_dark = theme == "dark"
    declared = {name: noise.colours[is_dark] for name, noise in FAMILIES.items()}
    declared |= _DECLARATION.findall(sheet if is_dark else sheet.partition("@media")[0])
    inks = {name: declared.get(value.removeprefix("var(--")[:-1], value) for name, value in declared.items()}
    # The page's cream would show as a box on a white slide.
    return inks if is_dark else inks | {"paper": inks["card"]}


def mixed(colour: str, paper: str, share: float) -> str:
    """What a tint looks like on the paper, as a colour that hides what is under it."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(paper[1:]), strict=True)
    return "#" + bytes(round(share * one + (1 - share) * other) for one, other in pairs).hex()


def tinted(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{min(opacity, 1):.3f})"
