"""Typeset text as plain text, for a menu or a spreadsheet: σ², θ₁, σ̂."""

import re
from html import unescape
from xml.etree.ElementTree import XML, Element, ParseError

from markupsafe import Markup, escape

_RAISED = dict(zip("0123456789+−=()niT⊤′∗", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵀᵀ′*", strict=True))
_LOWERED = dict(zip("0123456789+−=()aehijklmnoprstx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜₓ", strict=True))
_ACCENTS = (
    dict.fromkeys("^ˆ\u0302", "\u0302")
    | dict.fromkeys("¯‾\u0304\u0305", "\u0304")
    | dict.fromkeys("~˜\u0303", "\u0303")
)
_SPACED = set("+−=<>≤≥≈≠∼")


def _grouped(text: str) -> str:
    text = text.strip()
    return (
        text if re.fullmatch(r"[\d.]+|.[\u0300-\u036f⁰¹²³⁴-⁹₀-₉ᵢ]*|\([^()]*\)|[A-Z]+", text) else f"({text})"
    )


def _script(text: str, letters: dict[str, str], sign: str) -> str:
    """In small letters if Unicode has them all, and otherwise as one would type it."""
    tight = text.replace(" ", "")
    return "".join(map(letters.__getitem__, tight)) if set(tight) <= set(letters) else sign + _grouped(text)


def _written(node: Element) -> str:
    parts = [_written(child) for child in node]
    match node.tag, parts:
        case "mover", [base, accent] if accent in _ACCENTS:
            return _grouped(base) + _ACCENTS[accent]
        case "msub" | "munder", [base, below]:
            return base + _script(below, _LOWERED, "_")
        case "msup" | "mover", [base, above]:
            return _grouped(base) + _script(above, _RAISED, "^")
        case "msubsup" | "munderover", [base, below, above]:
            return base + _script(below, _LOWERED, "_") + _script(above, _RAISED, "^")
        case "mfrac", [top, bottom]:
            return f"{_grouped(top)}/{_grouped(bottom)} "
        case "msqrt", _:
            return "√" + _grouped("".join(parts))
        case "mroot", [base, index]:
            return f"{_grouped(base)}^(1/{_grouped(index)})"
    # A sign that has no term before it takes no spaces.
    text = re.sub(
        r"(^|[(,=<>]) *([+−]) ",
        lambda found: found[1] + " " * (found[1] not in "(") + found[2],
        "".join(parts),
    )
    text = text.strip() or node.text or ""
    return f" {text} " if text in _SPACED else text.replace("\N{FUNCTION APPLICATION}", " ")


def _formula(found: re.Match[str]) -> str:
    # XML knows few of HTML's entities.
    source = re.sub(r"&\w+;", lambda entity: escape(unescape(entity[0])), found[0])
    try:
        return escape(_written(XML(source)))
    except (ParseError, RecursionError):  # A teacher's formula can hold characters that XML forbids.
        return found[0]


def plain_text(html: str) -> str:
    return Markup(re.sub(r"(?s)<math.*?</math>", _formula, html)).striptags()
