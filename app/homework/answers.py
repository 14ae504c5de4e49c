"""Reads a number as a student types it, and says what it shows about their work."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from whysquared.errors import InputError
from whysquared.homework.task import NEAR, Task, written

State = Literal["right", "near", "slip", "wrong"]

_PLAIN_SIGNS = str.maketrans("−–—－．٫，⁄", "----..,/")
_ONE_CHARACTER_FRACTION = re.compile("[¼-¾⅐-⅞]")
_SPACED_SIGN = re.compile(r"\s*([-+.,/=≈])\s*")
_THOUSANDS = re.compile(r"(?<=\d)(?:\s(?=\d{3}(?![\d/]))|,(?=\d{3}\.)|\.(?=\d{3},))")
_DECIMAL = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?"
_NUMBER = re.compile(rf"[=≈]?([-+]?)(?:(\d+)\s+(?=\d+/))?({_DECIMAL})(?:/(-?{_DECIMAL}))?")
_UNREADABLE = "this is not one number; type it like 1.25, -0.4 or 3/4"
_MARGIN = 1e-9
"""An answer exactly one tolerance away is right, whichever way floating point rounds."""


@dataclass(frozen=True)
class Judgement:
    state: State
    advice: str


def read_number(typed: str) -> float:
    """Reads 1.25, 1,25, − 0.4, 2e-3, 3/4, 1 1/2 and 1½. No key reaches 1000, so 1,125 has a decimal comma."""
    text = _ONE_CHARACTER_FRACTION.sub(lambda found: f" {unicodedata.normalize('NFKC', found[0])}", typed)
    text = _SPACED_SIGN.sub(r"\1", text.translate(_PLAIN_SIGNS).strip())
    if not (found := _NUMBER.fullmatch(_THOUSANDS.sub("", text).replace(",", "."))):
        raise InputError("answer", _UNREADABLE)
    sign, whole, above, below = found.groups()
    if not (divisor := float(below or 1)):
        raise InputError("answer", "this fraction divides by zero")
    return float(f"{sign}1") * (float(whole or 0) + float(above) / divisor)


def judge(variant: Task, answer: float) -> Judgement:
    tolerance = variant.tolerance + _MARGIN
    if abs(answer - variant.key) <= tolerance:
        return Judgement("right", "")
    for slip in variant.slips:
        if abs(answer - slip.value) <= tolerance:
            return Judgement("slip", slip.advice)
    if abs(answer - variant.key) <= NEAR * tolerance:
        advice = f"It is near the exact value, but not within {written(variant.tolerance)} of it."
        return Judgement("near", f"{advice} Keep more digits in each step.")
    return Judgement("wrong", "Check each step again, or read the solution.")
