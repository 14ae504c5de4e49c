"""The example in docs/lessons.md makes a working lesson."""

import re
from pathlib import Path

from whysquared.scene import Edits
from whysquared.web.pages.rendering import templates

GUIDE = (Path(__file__).parents[2] / "docs/lessons.md").read_text(encoding="utf-8")


def test_the_example_renders_and_judges():
    code = dict(re.findall(r"```(\w+)\n(.*?)```", GUIDE, re.DOTALL))
    names = {}
    exec(code["python"], names)
    lesson = names["LESSON"]
    values = lesson.view.picture(lesson.opening).values
    page = templates.from_string(code["html"]).render(
        root="../",
        path="/lessons/x",
        lesson=lesson,
        facts=lesson.facts,
        values=values,
        number=13,
        following=None,
        onward="explorer",
        opening={"scene": lesson.opening.model_dump()},
    )
    assert "fewer than 20 outliers" in page
    assert values["equation"] in page
    assert not lesson.challenge(lesson.opening, None).met
    assert lesson.challenge(lesson.opening.model_copy(update={"edits": Edits(added=((10, -99),))}), None).met
