"""Typesets what a teacher writes."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from whysquared.scene.data import Part
from whysquared.scene.size import always_small
from whysquared.web.computing.routes import computed
from whysquared.web.pages.user_text import typeset_user_text

router = APIRouter(tags=["scenes"])


class Texts(Part):
    texts: list[Annotated[str, Field(max_length=1000)]] = Field(
        max_length=12, examples=[[r"What is $\hat\sigma$?"]]
    )


class Typeset(BaseModel):
    html: str
    problems: list[str] = Field(description="A message for each formula that could not be read.")


@computed(router, "/typeset", always_small)
def typeset(ask: Texts) -> list[Typeset]:
    """Each text as HTML. LaTeX between `$` or `$$` becomes MathML, and the rest stays text."""
    return [Typeset(html=html, problems=problems) for html, problems in map(typeset_user_text, ask.texts)]
