"""Measures and wraps text, which Plotly does not, and keeps it from being read as markup."""

import html
import re
import unicodedata
from functools import lru_cache

FONT = "Arial, Helvetica, 'Liberation Sans', sans-serif"
"""A saved file cannot use the site's fonts. Most computers have one of these, and their widths agree."""
LINE_HEIGHT = 1.3
"""In ems, as Plotly sets it."""

_EMS = {
    0.23: "ijl'’‘",
    0.28: "ftI!,./:;[]| ",
    0.38: 'r()-{}“”"*⁻⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉',
    0.5: "cksvxyzJ",
    0.56: "0123456789abdeghnopquL#$?_–θ÷±",
    0.62: "+<=>~−×FTZσ",
    0.72: "ABEKPSVXY&wCDHNRU",
    0.9: "mM%½",
    1.02: "W@…→←—",
}
_WIDTHS = {letter: ems for ems, letters in _EMS.items() for letter in letters}
_BOLDER = 1.09
_BREAK = re.compile(r"(?<! [=×÷−+])(?<!\blog) (?![=×÷] )")
"""A line does not end just before or after an equals sign, or after an operator or `log`."""
_NOT_IN_XML = re.compile("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_AFTER_RIGHT_TO_LEFT = re.compile(r"(?<=[\u0590-\u08ff])(?=, [−\d])")
"""After a Hebrew or Arabic name, the next number of a list would be drawn before the name."""


@lru_cache(maxsize=1024)
def _letter_width(letter: str) -> float:
    if unicodedata.combining(letter):
        return 0.0
    return _WIDTHS.get(letter, 1.25 if ord(letter) > 0xFFFF else 1.0 if ord(letter) > 0x2000 else 0.78)


def width_of(text: str, size: float, bold: bool = False) -> float:
    """In pixels. It errs on the wide side."""
    return sum(map(_letter_width, text)) * size * (_BOLDER if bold else 1)


def _start_of(text: str, room: float, size: float, bold: bool) -> str:
    """As many of the first letters as fit, and at least one."""
    for count, letter in enumerate(text):
        if (room := room - width_of(letter, size, bold)) < 0:
            return text[: max(count, 1)]
    return text


def wrapped(text: str, room: float, size: float, bold: bool = False, most: int | None = None) -> list[str]:
    """Lines of at most `room` pixels. If there would be more than `most`, the last ends in an ellipsis."""
    lines: list[str] = []
    rest = " ".join(_NOT_IN_XML.sub(" ", text).split())
    while rest:
        line = _start_of(rest, room, size, bold)
        if line != rest and len(lines) + 1 == most:
            return [*lines, _start_of(rest, room - size, size, bold).rstrip() + "…"]
        if line != rest:
            breaks = [found.start() for found in _BREAK.finditer(rest) if found.start() <= len(line)]
            line = line[: breaks[-1]] if breaks else line.rpartition(" ")[0] or line
        lines.append(line)
        rest = rest[len(line) :].lstrip()
    return lines


def balanced(text: str, room: float, size: float, bold: bool = False, most: int | None = None) -> list[str]:
    """Wrapped into lines of about the same length, as a title should be."""
    lines = wrapped(text, room, size, bold, most)
    while len(lines) > 1:
        room *= 0.9
        narrower = wrapped(text, room, size, bold)
        # The two texts differ if one is cut short, or has a word broken in two.
        if len(narrower) > len(lines) or " ".join(narrower) != " ".join(lines):
            break
        lines = narrower
    return lines


def escaped(*lines: str) -> str:
    """Plotly reads HTML tags, `%{…}` as a placeholder and, in a notebook, `$…$` as a formula."""
    text = "<br>".join(html.escape(_NOT_IN_XML.sub(" ", line), quote=False) for line in lines)
    text = _AFTER_RIGHT_TO_LEFT.sub("\N{LEFT-TO-RIGHT MARK}", text).replace("%{", "%&#123;")
    return text.replace("$", "&#36;") if text.count("$") > 1 else text
