"""Text that a user wrote, as HTML: formulas between dollar signs are typeset, and the rest stays text."""

import re

from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML

# As in Pandoc, a formula has no space just inside its dollar signs and no digit just after them.
# So "from $5 to $10" is not one. Nor does it start with punctuation, so "5$, or 10$" is not one either.
_MARKUP = re.compile(r"\\\$|\$\$(.+?)\$\$|\$(?![\s,;?!)/]|\.\D)((?:\\.|[^\\$])+?)(?<!\s)\$(?!\d)", re.DOTALL)
# The prefix keeps an equation's label from taking an id of the page.
_CONVERTER = LatexToMathML(id_prefix="formula-")
_MAX_GROWTH = 100
"""Only commands that the user defines can make a formula grow more. Every phone must load it."""


def _typeset(found: re.Match[str]) -> Markup:
    displayed, inline = found.groups()
    if not (displayed or inline):
        return Markup("$")
    # In LaTeX, the % of "95%" would start a comment, and the rest of the formula would be lost.
    latex = re.sub(r"(\\.)|%", lambda sign: sign[1] or r"\%", displayed or inline)
    mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=bool(displayed))
    if len(mathml) > _MAX_GROWTH * len(found[0]):
        raise LatexError
    return Markup(mathml)


def typeset_user_text(text: str) -> tuple[Markup, list[str]]:
    """The HTML, and a message for each formula that could not be read. That formula stays as typed."""
    parts, problems, end = [], [], 0
    for found in _MARKUP.finditer(text):
        try:
            parts += [escape(text[end : found.start()]), _typeset(found)]
            end = found.end()
        except LatexError:
            problems.append(
                f"The formula at character {found.start() + 1} is not valid LaTeX, "
                "or uses a command that is not supported. It is shown as typed."
            )
    return Markup().join([*parts, text[end:]]), problems
