"""Lesson 2."""

import math
from dataclasses import asdict

from whysquared.lessons.lesson import Lesson, Option, Question, Verdict
from whysquared.lessons.noise_story.figure import BASE, MYSTERY, RATE, VIEW, StoryKnobs, houses_of
from whysquared.lessons.noise_story.house_plane import SIGMA, town_and_fit
from whysquared.scene import Column, Scene, Table

OPENING = Scene(page="noise-story", step="predict")

_HINTS = {
    "one_spread": "In each town, is the band as wide for small houses as for large ones?",
    "independent": "Follow the dots across. Does one town wander in runs while the other jumps about?",
    "symmetric": "In each town, does the noise reach as far below zero as it does above?",
    "light_tails": (
        "Look below zero: heavy tails would throw a few houses far down too. "
        "Could the other faults explain the far ones above?"
    ),
}


def facts() -> dict[str, float | str]:
    spreads = {
        name: town_and_fit(used)[1].ml_scale
        for name, used in [("with_distance", True), ("without_distance", False)]
    }
    far = f"{math.erfc(3 / math.sqrt(2)):.1%}"
    return {"base": BASE, "rate": RATE, "sigma": SIGMA, "far": far, **spreads}


def challenge(_: Scene, knobs: StoryKnobs) -> Verdict:
    yours, wanted = asdict(knobs.assumptions), asdict(MYSTERY)
    hints = [hint for name, hint in _HINTS.items() if yours[name] != wanted[name]]
    if hints:
        return Verdict(False, f"{len(_HINTS) - len(hints)} of your {len(_HINTS)} switches match. {hints[0]}")
    return Verdict(
        True,
        "The noise is skewed and its spread grows. Together those two throw up far-out houses, "
        "so rule them out before you blame the tails.",
    )


def onward(scene: Scene) -> Scene:
    knobs = VIEW.knobs_of(scene)
    houses = houses_of(knobs.model_copy(update={"houses": 80}))
    columns = {"floor area (m²)": houses.area, "price (£1,000s)": houses.price}
    table = [Column(name=name, values=values.round(1).tolist()) for name, values in columns.items()]
    return Scene(data=Table(name="Simulated houses", columns=table))


LESSON = Lesson(
    title="A story about noise",
    teaser="Build a town’s house prices from a line and a bell, then break the story four ways.",
    view=VIEW,
    opening=OPENING,
    cover=("check", "data"),
    compute_facts=facts,
    challenge=challenge,
    onward=onward,
    questions={
        "histogram": Question(
            "You price a whole town this way. What shape will the histogram of its prices have?",
            (
                Option(
                    "A bell, because the noise is Gaussian.",
                    "That holds for houses of one size. A town mixes sizes, and each size has its bell "
                    "in a different place.",
                ),
                Option(
                    "A bell, once there are enough houses.",
                    "More houses make a histogram smoother. They do not change the shape it settles on.",
                ),
                Option(
                    "It depends on the houses’ sizes.",
                    "Each size has its own bell, and the town’s histogram blends them. "
                    "Soon you will give it two humps.",
                    right=True,
                ),
            ),
        ),
        "enough": Question(
            "Some noise is independent and symmetric, with light tails and one spread. Must it be Gaussian?",
            (
                Option(
                    "Yes: symmetry and one spread force a bell.",
                    "Laplace noise, with its sharp peak, has both. "
                    "It will lead us to absolute error, not to squares.",
                ),
                Option(
                    "No: other shapes keep all four.",
                    "Rounding error is flat and keeps all four. "
                    "The bell is a further claim, and it needs a reason.",
                    right=True,
                ),
                Option(
                    "Yes: nothing else has such light tails.",
                    "Rounding error has lighter ones: it never passes half a unit. Yet its shape is flat.",
                ),
                Option(
                    "Only if the prices form a bell too.",
                    "The prices had two humps while the noise was exactly Gaussian. "
                    "Their shape does not settle it.",
                ),
            ),
        ),
    },
)
