"""Squared error aims at the mean whatever the noise, and other losses at quantiles."""

from whysquared.charts import number
from whysquared.lessons.finds_the_mean import figure
from whysquared.lessons.finds_the_mean.deliveries import evening, times
from whysquared.lessons.finds_the_mean.figure import HOURLY_STEP, MeanKnobs
from whysquared.lessons.lesson import Lesson, Option, Question, RightOption, Step, Verdict, remember
from whysquared.lessons.onward import table_of
from whysquared.lessons.shared import percent
from whysquared.scene import ModelSpec, NoiseSpec, Scene
from whysquared.stats import Floats, Quantile

LATE, EARLY = 20, 5
"""What a minute costs the shop, in pence."""
MEAN = round(float(times("skewed").mean()), 1)


def facts() -> dict[str, float | str]:
    y = times("skewed")
    sooner = percent((y < y.mean()).mean())
    return {"sooner": sooner, "late": LATE, "early": EARLY}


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


def onward(_: Scene, knobs: MeanKnobs) -> Scene:
    """Few enough of the evening’s deliveries to fit in a link, with a curve fitted by the chosen loss."""
    hours, minutes = evening()
    table = table_of("Deliveries", {"hour": hours[::3], "minutes": minutes[::3]})
    family = knobs.noise.family if knobs.noise else "gaussian"
    noise = NoiseSpec.model_validate({"family": family, "tau": knobs.tau})
    return Scene(data=table, model=ModelSpec(noise=noise, degree=4))


PREDICT = Question(
    "share",
    "The shop picks the quote with the least squared error. How many deliveries arrive sooner than that?",
    Option(
        "About half, as the misses must balance.",
        "Their sizes balance, not their number. One very late delivery offsets many slightly early ones.",
    ),
    RightOption(
        "Well over half.",
        "{{ facts.sooner }} of them. The few slow ones drag the quote past most of the rest.",
    ),
    Option(
        "Under half: the quote sits at the peak.",
        "The peak is the most common time, but the square charges dearly for ignoring the slow ones.",
    ),
)
CHECK = Question(
    "learns",
    "A very flexible model is trained by squared error on a vast number of these skewed deliveries. What "
    "does it predict at each $x$?",
    Option(
        "The most likely time.",
        "That is the peak. Peak and mean agree for a bell, but here the mean lies well above the peak.",
    ),
    Option(
        "The time that half the deliveries beat.",
        "That is the median, which absolute error finds. Here most deliveries beat the prediction.",
    ),
    Option(
        "A biased mean, as the noise is not Gaussian.",
        "The derivation used no bell. Without one, least squares stops being maximum likelihood, but it "
        "still aims at the mean.",
    ),
    RightOption(
        "The mean time.",
        r"It aims at $E[Y \mid x]$, skew or no skew. Whether the mean is what you need is another matter.",
    ),
)

SQUARED = {"sample": "skewed", "loss": "squared"}
PINBALL = {"sample": "skewed", "loss": "pinball", "tau": 0.9}
STEPS = (
    Step("predict", "Predict", "One number for all", SQUARED, asks=PREDICT, draw=figure.draw_deliveries),
    Step("try", "Try", "Find the cheapest quote", SQUARED | {"quote": 50}, draw=figure.draw_unmarked),
    Step("shapes", "See", "Always the balance point", SQUARED, glides={"quote": MEAN}),
    Step("explain", "Explain", "No bell is needed", {"loss": "squared", "quote": 50}, draw=figure.draw_split),
    Step(HOURLY_STEP, "Try", "Now in slices of x", SQUARED, draw=figure.draw_hours),
    Step("curve", "See", "The mean of y, given x", SQUARED | {"slices": 4}, draw=figure.draw_curve),
    Step("median", "See", "Is the mean what you want?", SQUARED | {"loss": "absolute", "quote": 50}),
    Step("quantile", "See", "Tilt the charges", PINBALL),
    Step("challenge", "Challenge", "The shop’s real bill", SQUARED | {"tau": 0.5}, draw=figure.draw_at_best),
    Step("check", "Check", "What does it learn?", SQUARED, asks=CHECK, draw=figure.draw_candidates),
    remember(PINBALL),
)
LESSON = Lesson(
    __name__,
    title="Squared error finds the mean",
    teaser="What the square aims at when the noise is no bell, and when you should aim elsewhere.",
    figure=figure.VIEW,
    steps=STEPS,
    cover=("try", "sample"),
    compute_facts=facts,
    challenge=challenge,
    onward=onward,
)
