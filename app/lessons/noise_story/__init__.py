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
    "one_spread": "Compare the left and right ends of each chart. Is the spread the same at both ends?",
    "independent": "Look along each chart from left to right. Do neighbouring points have similar noise?",
    "symmetric": "Compare the top and bottom of each chart. Does the noise go as far below zero as above it?",
    "light_tails": "Look far below zero in each chart. Heavy tails give extreme values on both sides of "
    "zero, not only above it.",
}


def facts() -> dict[str, float | str]:
    both, area_only = (town_and_fit(with_distance)[1].ml_scale for with_distance in (True, False))
    far = f"{math.erfc(3 / math.sqrt(2)):.1%}"
    return {"base": BASE, "rate": RATE, "far": far, "with_distance": both, "without_distance": area_only}


def challenge(_: Scene, knobs: StoryKnobs) -> Verdict:
    yours, wanted = asdict(knobs.assumptions), asdict(MYSTERY)
    hints = [hint for name, hint in _HINTS.items() if yours[name] != wanted[name]]
    if hints:
        return Verdict(False, f"Correct switches: {len(_HINTS) - len(hints)} of {len(_HINTS)}. {hints[0]}")
    return Verdict(
        True,
        "The noise is not symmetric, and its spread grows with the area. Together, these two give some very "
        "large values, which are easy to mistake for heavy tails.",
    )


def onward(_: Scene, knobs: StoryKnobs) -> Scene:
    houses = houses_of(knobs.model_copy(update={"houses": 80}))
    columns = {"floor area (m²)": houses.area.round(1), "price (£1,000s)": houses.price.round(1)}
    return Scene(data=table_of("Simulated houses", columns))


PREDICT = Question(
    "histogram",
    "A histogram shows how many houses have each price. What shape will it have for a whole town?",
    Option(
        "Gaussian, because the noise is Gaussian.",
        "That is true for houses with the same floor area. But a town has houses of many sizes, and each "
        "size has a different mean price.",
    ),
    Option(
        "Gaussian, if the town has enough houses.",
        "More houses make the histogram smoother, but they do not make it Gaussian.",
    ),
    RightOption(
        "It depends on the sizes of the houses.",
        "A town with only very small and very large houses has two groups of prices, so its histogram has "
        "two peaks.",
    ),
)
CHECK = Question(
    "enough",
    "Suppose that the noise is independent and symmetric, with light tails and constant spread. "
    "Must it be Gaussian?",
    Option(
        "Yes. Symmetry and constant spread are enough.",
        "Many distributions have both. One is the Laplace distribution, which has a sharp peak. It is not "
        "Gaussian.",
    ),
    RightOption(
        "No. Other distributions have all four properties.",
        "Noise that is equally likely to be anywhere between $-1$ and $1$ can have all four, and its "
        "histogram is flat. So “Gaussian” is an extra assumption.",
    ),
    Option(
        "Yes. Only Gaussian noise has light tails.",
        "Noise that is equally likely to be anywhere between $-1$ and $1$ has even lighter tails, and it is "
        "not Gaussian.",
    ),
    Option(
        "No. That also needs Gaussian prices.",
        "You saw prices with two peaks while the noise was exactly Gaussian. The histogram of the prices "
        "does not show the shape of the noise.",
    ),
)

PLAIN = asdict(Assumptions()) | {"split": 0, "sigma": SIGMA}
FEW_HOUSES, FULL = PLAIN | {"houses": StoryKnobs().houses}, PLAIN | {"houses": TOWN}
STEPS = (
    Step("predict", "Predict", "Simulated house prices", FEW_HOUSES, asks=PREDICT, draw=figure.draw_recipe),
    Step(
        "draw",
        "Try",
        "How we simulate one price",
        PLAIN | {"houses": 1},
        draw=figure.draw_recipe,
        core=True,
    ),
    Step("slice", "See", "Many houses of the same size", FULL, draw=figure.draw_slice),
    Step("explain", "Explain", "The model in symbols", FULL, draw=figure.draw_slice, core=True),
    Step("humps", "See", "Gaussian noise, but not Gaussian prices", FULL, draw=figure.draw_humps),
    Step("plane", "See", "A second predictor", FULL | {"distance": True}, draw=figure.draw_two_predictors),
    Step("assumptions", "Try", "Four assumptions about the noise", FULL, draw=figure.draw_assumptions),
    Step("names", "Explain", "The names that textbooks use", FULL, draw=figure.draw_assumptions),
    Step("challenge", "Challenge", "Which assumptions are false?", FULL, draw=figure.draw_mystery),
    Step("check", "Check", "Must the noise be Gaussian?", PLAIN, asks=CHECK),
    remember(PLAIN),
)
LESSON = Lesson(
    __name__,
    title="A line plus noise",
    teaser="Simulate house prices from a line and Gaussian noise. Then see how this model can be wrong.",
    figure=figure.VIEW,
    steps=STEPS,
    cover=("check", "data"),
    compute_facts=facts,
    challenge=challenge,
    onward=onward,
)
