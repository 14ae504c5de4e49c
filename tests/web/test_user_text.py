"""A teacher's text: formulas are typeset, and everything else stays text."""

import pytest
from bs4 import BeautifulSoup

pytestmark = pytest.mark.anyio


async def typeset(client, text):
    (answer,) = (await client.post("/api/v1/typeset", json={"texts": [text]})).json()
    return BeautifulSoup(answer["html"], "html.parser"), answer["problems"]


@pytest.mark.parametrize(
    "text",
    [
        "{{ 7 * 7 }} {% raw %}",
        "<b>a & b</b>",
        "from $5 to $10",
        "in $ (thousands), or $ each",
        "US$5, US$6",
        "5$, or 10$ each",
        "It costs 5$. Or 10$?",
        "5$/kg or 9$/kg",
    ],
)
async def test_text_stays_text(client, text):
    html, problems = await typeset(client, text)
    assert (html.get_text(), html.find_all(), problems) == (text, [], [])


async def test_formulas_are_typeset_inline_and_displayed(client):
    html, problems = await typeset(client, r"Is $\sigma^2$ \$3? $$\frac{a}{b}$$")
    inline, displayed = html.find_all("math")
    assert (inline.msup.get_text(), inline.get("display"), displayed["display"]) == ("σ2", None, "block")
    assert (html.get_text(), problems) == ("Is σ2 $3? ab", [])


async def test_the_commands_that_are_built_from_others_work(client):
    html, problems = await typeset(client, r"$a \implies b \iff c, \ldots$")
    assert (html.get_text(), problems) == ("a⟹b⟺c,...", [])


async def test_text_inside_a_formula_stays_text(client):
    html, _ = await typeset(client, r"$\text{<b>x</b>}$")
    assert (html.mtext.get_text(), html.b) == ("<b>x</b>", None)


@pytest.mark.parametrize("text", ["$p=95%+x$", r"$p=95\%+x$"])
async def test_a_percent_sign_does_not_end_a_formula(client, text):
    html, problems = await typeset(client, text)
    assert (html.get_text(), problems) == ("p=95%+x", [])


async def test_a_wrong_formula_stays_as_typed_and_its_place_is_named(client):
    html, (problem,) = await typeset(client, r"$x$ and $\sgima$")
    assert html.get_text() == r"x and $\sgima$"
    assert "character 9" in problem


async def test_a_formula_cannot_grow_by_defining_commands(client):
    text = r"$\newcommand{\a}{" + "x" * 400 + "}" + r"\a" * 200 + "$"
    html, problems = await typeset(client, text)
    assert (html.get_text(), len(problems)) == (text, 1)
