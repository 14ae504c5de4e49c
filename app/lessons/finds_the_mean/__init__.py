"""Squared error aims at the mean whatever the noise, and other losses at quantiles."""

from whysquared.charts import number
from whysquared.lessons.finds_the_mean import figure
from whysquared.lessons.finds_the_mean.deliveries import evening, times
from whysquared.lessons.finds_the_mean.figure import EARLY, HOURLY_STEP, LATE, MeanKnobs, shop_cost
from whysquared.lessons.lesson import Lesson, Option, Question, RightOption, Step, Verdict, remember
from whysquared.lessons.onward import table_of
from whysquared.lessons.shared import percent
from whysquared.scene import ModelSpec, NoiseSpec, Scene

BEST_TAU = LATE / (LATE + EARLY)
ALLOWANCE = 1.04
"""The challenge accepts a cost of up to this many times the lowest."""
MEAN = round(float(times("skewed").mean()), 1)


def target_cost(sample: str) -> int:
    y = times(sample)
    return round(ALLOWANCE * min(shop_cost(y, time) for time in y))


def facts() -> dict[str, float | str]:
    y = times("skewed")
    sooner = percent((y < y.mean()).mean())
    return {"sooner": sooner, "late": LATE, "early": EARLY, "target": target_cost("skewed"), "n": len(y)}


def challenge(_: Scene, knobs: MeanKnobs) -> Verdict:
    y = times(knobs.sample)
    cost = shop_cost(y, knobs.best)
    said = f"Predicting {knobs.best:.1f} minutes costs {cost:.1f} cents per delivery."
    if cost <= target_cost(knobs.sample):
        return Verdict(
            True,
            f"{said} The shop’s cost is itself a multiple of the pinball loss with τ = "
            f"{LATE}/({LATE} + {EARLY}) = {number(BEST_TAU)}, so that τ gives the lowest cost of all.",
        )
    if knobs.loss != "pinball":
        return Verdict(
            False,
            f"{said} This loss treats a late minute and an early minute equally, but the shop does not. "
            "Choose Pinball.",
        )
    size, change = ("short", "Raise") if knobs.tau < BEST_TAU else ("long", "Lower")
    return Verdict(False, f"{said} The predicted time is too {size}. {change} τ.")


def onward(_: Scene, knobs: MeanKnobs) -> Scene:
    """Few enough of the evening’s deliveries to fit in a link, with a curve fitted by the chosen loss."""
    hours, minutes = evening()
    table = table_of("Deliveries", {"hour": hours[::3], "minutes": minutes[::3]})
    family = knobs.noise.family if knobs.noise else "gaussian"
    noise = NoiseSpec.model_validate({"family": family, "tau": knobs.tau})
    return Scene(data=table, model=ModelSpec(noise=noise, degree=4))


PREDICT = Question(
    "share",
    "The shop chooses the $a$ that gives the smallest squared error. How many deliveries take less time "
    "than $a$?",
    Option(
        "About half of them.",
        "That would be true if only the number of deliveries on each side mattered. But their distances "
        "from $a$ matter too, so a few very slow deliveries raise the best $a$.",
    ),
    RightOption(
        "Clearly more than half.",
        "Here {{ facts.sooner }} of them do. The few very slow deliveries make the best $a$ longer than "
        "most delivery times.",
    ),
    Option(
        "Clearly fewer than half.",
        "That would be true if $a$ were at the tallest bar. But the slow deliveries would then have very "
        "large squared errors, so the best $a$ is longer.",
    ),
)
REAL_COST = Question(
    "real-cost",
    "The times are skewed. Is squared error the right loss for this shop?",
    Option(
        "No, it is right only for Gaussian noise.",
        "Gaussian noise is one reason to use squared error. A real cost that grows as the square is a "
        "second reason, and it needs no Gaussian noise.",
    ),
    Option(
        "No, skewed data need absolute error.",
        "Absolute error finds the median. This shop would pay more at the median than at the mean.",
    ),
    Option(
        "Yes, because with enough data the times become Gaussian.",
        "More deliveries do not change the shape of the distribution. It stays skewed.",
    ),
    RightOption(
        "Yes, because its real cost is the squared error.",
        "When the real cost grows as the square, squared error is the right loss for any shape of noise. "
        "The mean is then the cheapest prediction.",
    ),
)
CHECK = Question(
    "learns",
    "You fit a very flexible curve to millions of these deliveries, using squared error. What does it "
    "predict at each $x$?",
    Option(
        "The most common time.",
        "The most common time equals the mean for a Gaussian distribution. Here the times are skewed, and "
        "the mean is much longer.",
    ),
    Option(
        "The median time.",
        "Absolute error finds the median. Squared error gives a longer time here, because of the very slow "
        "deliveries.",
    ),
    Option(
        "A wrong estimate of the mean, because the noise is not Gaussian.",
        "Our proof did not assume Gaussian noise. The MSE is smallest at the mean for skewed noise too.",
    ),
    RightOption(
        "The mean delivery time.",
        r"Squared error finds $E[Y \mid x]$ for skewed noise too. You must still decide whether the mean is "
        "the number that you need.",
    ),
)

SQUARED = {"sample": "skewed", "loss": "squared"}
FAR_OFF = SQUARED | {"quote": 50}
PINBALL = {"sample": "skewed", "loss": "pinball", "tau": 0.9}
STEPS = (
    Step(
        "predict",
        "Predict",
        "One prediction for everyone",
        SQUARED,
        asks=PREDICT,
        draw=figure.draw_deliveries,
    ),
    Step("try", "Try", "Find the best prediction", FAR_OFF, draw=figure.draw_unmarked),
    Step("shapes", "See", "The best prediction is the mean", SQUARED, glides={"quote": MEAN}),
    Step(
        "explain",
        "Explain",
        "Why it is always the mean",
        {"loss": "squared", "quote": 50},
        draw=figure.draw_split,
    ),
    Step(HOURLY_STEP, "Try", "One prediction for each hour", SQUARED, draw=figure.draw_hours),
    Step("curve", "See", "The mean of y at each x", SQUARED | {"slices": 4}, draw=figure.draw_curve),
    Step("median", "See", "Absolute error finds the median", FAR_OFF | {"loss": "absolute"}),
    Step("quantile", "See", "Pinball loss finds a quantile", PINBALL),
    Step("challenge", "Challenge", "Lower the shop’s cost", SQUARED | {"tau": 0.5}, draw=figure.draw_at_best),
    Step("real-cost", "Check", "When large errors cost more", FAR_OFF, asks=REAL_COST),
    Step("check", "Check", "What does the curve predict?", SQUARED, asks=CHECK, draw=figure.draw_candidates),
    remember(PINBALL),
)
LESSON = Lesson(
    __name__,
    title="Squared error finds the mean",
    teaser="Even when the noise is not Gaussian, squared error finds the mean. Other losses find the median "
    "or a quantile.",
    figure=figure.VIEW,
    steps=STEPS,
    cover=("try", "sample"),
    compute_facts=facts,
    challenge=challenge,
    onward=onward,
)
