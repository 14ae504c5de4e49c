r"""LaTeX in templates, between $ or $$, becomes MathML once, when the template is compiled.

Three commands are ours: `\term{ink}{...}` colours a term and lets it light up that ink in the charts,
`\live{name}` is a number from the picture, and `\fact{name}` is one of the lesson's facts.
"""

import re
from functools import cache

from jinja2.ext import Extension
from markupsafe import Markup
from math_core import LatexToMathML

_FORMULA = re.compile(r"\$\$(.+?)\$\$|\$(.+?)\$([,.;:?)]?)", re.DOTALL)
_CONVERTER = LatexToMathML()


def typeset(latex: str, display: bool) -> str:
    # The converter has no way to carry attributes, so each ink travels through it as a numbered colour.
    inks = re.findall(r"\\term\{(\w+)\}\{", latex)
    latex = re.sub(r"\\term\{(\w+)\}\{", lambda term: rf"{{\color[RGB]{{0,0,{inks.index(term[1])}}} ", latex)
    latex = re.sub(
        r"\\(live|fact)\{(\w+)\}", lambda slot: rf"\text{{{slot[1]}:{slot[2].replace('_', '.')}}}", latex
    )
    mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    mathml = re.sub(r'style="color:#0000(\w\w);"', lambda colour: _term(inks[int(colour[1], 16)]), mathml)
    return re.sub(r"<mtext>(live|fact):([\w.]+)</mtext>", lambda slot: _slot(slot[1], slot[2]), mathml)


@cache
def formula(latex: str) -> Markup:
    """The filter for a displayed formula that is not written in the template itself."""
    return Markup(typeset(latex, display=True))


def _term(ink: str) -> str:
    return f'data-term="{ink}" style="color:var(--{ink})"'


def _slot(kind: str, dotted: str) -> str:
    name = dotted.replace(".", "_")
    if kind == "fact":
        return f'<mn>{{{{ facts["{name}"] }}}}</mn>'
    return f'<mn data-value="{name}">{{{{ values.get("{name}", "") }}}}</mn>'


def _replace(found: re.Match[str]) -> str:
    displayed, inline, stop = found.groups()
    if displayed:
        return typeset(displayed, display=True)
    return f'<span class="unbroken">{typeset(inline, display=False)}{stop}</span>'


class Formulas(Extension):
    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return _FORMULA.sub(_replace, source)
