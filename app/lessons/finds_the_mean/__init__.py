"""Lesson 7."""

import numpy as np

from whysquared.charts.picture import number
from whysquared.lessons.finds_the_mean.deliveries import evening, times
from whysquared.lessons.finds_the_mean.figure import VIEW, MeanKnobs, percent
from whysquared.lessons.lesson import Lesson, Option, Question, Verdict
from whysquared.scene import Column, ModelSpec, NoiseSpec, Scene, Table
from whysquared.stats import Floats, Quantile

OPENING = Scene(page="finds-the-mean", step="predict")
LATE, EARLY = 20, 5
"""What a minute costs the shop, in pence."""


def facts() -> dict[str, float | str]:
    y = times("skewed")
    return {
        "mean": float(y.mean()),
        "median": float(np.median(y)),
        "sooner": percent((y < y.mean()).mean()),
        "late": LATE,
        "early": EARLY,
    }


def bill(y: Floats, quote: float) -> float:
    """In pence a delivery."""
    return (LATE + EARLY) * float(Quantile(tau=LATE / (LATE + EARLY)).penalty(y - quote).mean())


def challenge(_: Scene, knobs: MeanKnobs) -> Verdict:
    y, tau, quote = times(knobs.sample), LATE / (LATE + EARLY), knobs.best
    cheapest = MeanKnobs(sample=knobs.sample, loss="pinball", tau=tau).best
    said = f"Quoting {number(quote, 3)} minutes costs {bill(y, quote):.1f}p a delivery."
    if knobs.loss != "pinball":
        return Verdict(False, f"{said} This loss treats late and early alike, and the shop does not.")
    if quote == cheapest:
        return Verdict(
            True,
            f"{said} No quote is cheaper: the bill is a pinball loss with τ = {LATE}/({LATE} + {EARLY}) = "
            f"{number(tau)}. Quoting the mean would cost {bill(y, float(y.mean())):.1f}p.",
        )
    if knobs.tau < 0.5:
        return Verdict(False, f"{said} Your loss charges more for being early. It is lateness that is dear.")
    return Verdict(
        False,
        f"{said} A {'later' if quote < cheapest else 'sooner'} quote is cheaper. Your loss charges "
        f"{number(knobs.tau / (1 - knobs.tau), 2)} for a late minute against 1 for an early one. "
        "What does the shop pay?",
    )


def onward(scene: Scene) -> Scene:
    """Few enough of the evening’s deliveries to fit in a link, with a curve fitted by the chosen loss."""
    knobs, (hours, minutes) = VIEW.knobs_of(scene), evening()
    columns = [
        Column(name="hour", values=hours[::3].tolist()),
        Column(name="minutes", values=minutes[::3].tolist()),
    ]
    family = knobs.arms.family if knobs.arms else "gaussian"
    noise = NoiseSpec.model_validate({"family": family, "tau": knobs.tau})
    return Scene(data=Table(name="Deliveries", columns=columns), model=ModelSpec(noise=noise, degree=4))


LESSON = Lesson(
    title="Squared error finds the mean",
    teaser="What the square aims at when the noise is no bell, and when you should aim elsewhere.",
    view=VIEW,
    opening=OPENING,
    cover=("try", "sample"),
    compute_facts=facts,
    challenge=challenge,
    onward=onward,
    questions={
        "share": Question(
            "The shop picks the quote with the least squared error. How many deliveries arrive sooner "
            "than that?",
            (
                Option(
                    "About half, as the misses must balance.",
                    "Their sizes balance, not their number. One very late delivery offsets many slightly "
                    "early ones.",
                ),
                Option(
                    "Well over half.",
                    "{{ facts.sooner }} of them. The few slow ones drag the quote past most of the rest.",
                    right=True,
                ),
                Option(
                    "Under half: the quote sits at the peak.",
                    "The peak is the most common time, but the square charges dearly for ignoring the "
                    "slow ones.",
                ),
            ),
        ),
        "learns": Question(
            "A very flexible model is trained by squared error on a vast number of these skewed deliveries. "
            "What does it predict at each $x$?",
            (
                Option(
                    "The most likely time.",
                    "That is the peak. Peak and mean agree for a bell, but here the mean lies well above "
                    "the peak.",
                ),
                Option(
                    "The time that half the deliveries beat.",
                    "That is the median, which absolute error finds. Here most deliveries beat the "
                    "prediction.",
                ),
                Option(
                    "A biased mean, as the noise is not Gaussian.",
                    "The derivation used no bell. Without one, least squares stops being maximum "
                    "likelihood, but it still aims at the mean.",
                ),
                Option(
                    "The mean time.",
                    "It aims at $E[Y \\mid x]$, skew or no skew. Whether the mean is what you need is "
                    "another matter.",
                    right=True,
                ),
            ),
        ),
    },
)
