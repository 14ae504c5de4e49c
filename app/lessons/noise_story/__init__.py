"""Data as a line plus Gaussian noise, and the four assumptions in that."""

import math
from dataclasses import asdict

from whysquared.lessons.lesson import Lesson, Option, Question, RightOption, Step, Verdict, remember
from whysquared.lessons.noise_story import figure
from whysquared.lessons.noise_story.figure import BASE, MYSTERY, RATE, TOWN, StoryKnobs, houses_of
from whysquared.lessons.noise_story.house_plane import SIGMA, town_and_fit
from whysquared.lessons.onward import table_of
from whysquared.scene import Scene
from whysquared.stats.simulation import Assumptions

_HINTS = {
    "one_spread": "In each town, is the band as wide for small houses as for large ones?",
    "independent": "Follow the dots across. Does one town wander in runs while the other jumps about?",
    "symmetric": "In each town, does the noise reach as far below zero as it does above?",
    "light_tails": "Look below zero: heavy tails would throw a few houses far down too. "
    "Could the other faults explain the far ones above?",
}


def facts() -> dict[str, float | str]:
    both, area_only = (town_and_fit(with_distance)[1].ml_scale for with_distance in (True, False))
    far = f"{math.erfc(3 / math.sqrt(2)):.1%}"
    return {"base": BASE, "rate": RATE, "far": far, "with_distance": both, "without_distance": area_only}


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


def onward(_: Scene, knobs: StoryKnobs) -> Scene:
    houses = houses_of(knobs.model_copy(update={"houses": 80}))
    columns = {"floor area (m²)": houses.area.round(1), "price (£1,000s)": houses.price.round(1)}
    return Scene(data=table_of("Simulated houses", columns))


PREDICT = Question(
    "histogram",
    "You price a whole town this way. What shape will the histogram of its prices have?",
    Option(
        "A bell, because the noise is Gaussian.",
        "That holds for houses of one size. A town mixes sizes, and each size has its bell in a different "
        "place.",
    ),
    Option(
        "A bell, once there are enough houses.",
        "More houses make a histogram smoother. They do not change the shape it settles on.",
    ),
    RightOption(
        "It depends on the houses’ sizes.",
        "Each size has its own bell, and the town’s histogram blends them. Soon you will give it two humps.",
    ),
)
CHECK = Question(
    "enough",
    "Some noise is independent and symmetric, with light tails and one spread. Must it be Gaussian?",
    Option(
        "Yes: symmetry and one spread force a bell.",
        "Laplace noise, with its sharp peak, has both. It will lead us to absolute error, not to squares.",
    ),
    RightOption(
        "No: other shapes keep all four.",
        "Rounding error is flat and keeps all four. The bell is a further claim, and it needs a reason.",
    ),
    Option(
        "Yes: nothing else has such light tails.",
        "Rounding error has lighter ones: it never passes half a unit. Yet its shape is flat.",
    ),
    Option(
        "Only if the prices form a bell too.",
        "The prices had two humps while the noise was exactly Gaussian. Their shape does not settle it.",
    ),
)

PLAIN = asdict(Assumptions()) | {"split": 0, "sigma": SIGMA}
FEW_HOUSES, FULL = PLAIN | {"houses": StoryKnobs().houses}, PLAIN | {"houses": TOWN}
STEPS = (
    Step("predict", "Predict", "A recipe for prices", FEW_HOUSES, asks=PREDICT, draw=figure.draw_recipe),
    Step("draw", "Try", "Build a town", PLAIN | {"houses": 1}, draw=figure.draw_recipe),
    Step("slice", "See", "One size, many prices", FULL, draw=figure.draw_slice),
    Step("explain", "Explain", "The story in symbols", FULL, draw=figure.draw_slice),
    Step("humps", "See", "Two humps, one bell", FULL, draw=figure.draw_humps),
    Step("plane", "See", "A second predictor", FULL | {"distance": True}, draw=figure.draw_two_predictors),
    Step("assumptions", "Try", "Four promises, broken", FULL, draw=figure.draw_assumptions),
    Step("challenge", "Challenge", "The mystery town", FULL, draw=figure.draw_mystery),
    Step("check", "Check", "Do the promises make a bell?", PLAIN, asks=CHECK),
    remember(PLAIN),
)
LESSON = Lesson(
    __name__,
    title="A story about noise",
    teaser="Build a town’s house prices from a line and a bell, then break the story four ways.",
    figure=figure.VIEW,
    steps=STEPS,
    cover=("check", "data"),
    compute_facts=facts,
    challenge=challenge,
    onward=onward,
)
