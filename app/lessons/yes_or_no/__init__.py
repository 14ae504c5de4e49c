"""Cross-entropy and the Poisson loss, from the same steps that gave squared error."""

import numpy as np

from whysquared.lessons.lesson import Lesson, Option, Question, RightOption, Step, Verdict, remember
from whysquared.lessons.onward import table_of
from whysquared.lessons.yes_or_no import counts, figure, mistake, separated
from whysquared.lessons.yes_or_no.figure import BEST_LINE, HOURS, PASSED, Scored, two_decimals
from whysquared.lessons.yes_or_no.knobs import BERNOULLI, MOST_HOURS, OutcomeKnobs
from whysquared.scene import ModelSpec, NoiseSpec, Scene

ENOUGH_CORRECT = Scored.of(BEST_LINE).correct
COIN_NLL = two_decimals(Scored.of((0.0, 0.0)).nll)
"""Of the flat curve that gives every learner a probability of 0.5."""
SURE, SURER = 0.99, 0.9999
SURE_HOURS = float((BERNOULLI.link(SURE) - BEST_LINE[0]) / BEST_LINE[1])


def facts() -> dict[str, float | str]:
    entropy, squared = mistake.losses(BERNOULLI.link([SURE, SURER]))
    first, last = figure.STRAIGHT.predict([0, MOST_HOURS])
    return {
        "n": len(HOURS),
        "most_hours": MOST_HOURS,
        "line_first": two_decimals(first),
        "line_last": two_decimals(last),
        "example_hours": HOURS[figure.EXAMPLE],
        "sure_hours": round(SURE_HOURS),
        "sure": str(SURE),
        "surer": str(SURER),
        "entropy_sure": f"{entropy[0]:.1f}",
        "entropy_surer": f"{entropy[1]:.1f}",
        "squared_sure": f"{squared[0]:.4f}",
        "squared_surer": f"{squared[1]:.4f}",
        "boundary": separated.BOUNDARY,
        "prior_sd": separated.PRIOR.scale or 1.0,
        "enough": ENOUGH_CORRECT,
        "coin": COIN_NLL,
        "days": len(counts.SOLD),
        "example_sold": counts.SOLD[counts.EXAMPLE],
    }


def challenge(_: Scene, knobs: OutcomeKnobs) -> Verdict:
    """The NLL is compared as it is shown, so that a verdict agrees with it."""
    scored = Scored.of(knobs.s_curve)
    nll, correct = two_decimals(scored.nll), f"{scored.correct} of the {len(HOURS)} predictions are correct"
    if scored.correct < ENOUGH_CORRECT:
        way = "right" if np.count_nonzero(scored.z > 0) > PASSED.sum() else "left"
        return Verdict(
            False,
            f"Only {correct}. Move your curve to the {way}, so that it crosses 0.5 where passes become "
            "more common than fails.",
        )
    if float(nll) <= float(COIN_NLL):
        return Verdict(
            False,
            f"{correct}, but the NLL is only {nll}. Make the curve more confident: move the handles closer "
            "together.",
        )
    return Verdict(
        True,
        f"{correct}, but the NLL is {nll}. A few confident mistakes give most of this loss. "
        "Cross-entropy judges the probabilities, and not only which side of 0.5 they are on.",
    )


def in_lab(_: Scene, __: OutcomeKnobs) -> Scene:
    table = table_of("Driving test (made-up data)", {"hours of practice": HOURS, "passed": PASSED})
    return Scene(page="lab", data=table, model=ModelSpec(noise=NoiseSpec(family=BERNOULLI.family)))


STRAIGHT = Question(
    "straight",
    "We fit a straight line by least squares, and read its height as the probability of passing. What does "
    "it give for {{ facts.most_hours }} hours?",
    Option(
        "Exactly 1, the largest result.",
        "A straight line does not stop at the largest result. It continues to rise, and gives "
        "{{ facts.line_last }}.",
    ),
    Option(
        "A little less than 1.",
        "That would be a sensible probability, but a straight line cannot become flat near 1. It gives "
        "{{ facts.line_last }}.",
    ),
    RightOption(
        "A number larger than 1.",
        "It gives {{ facts.line_last }}, which cannot be a probability. The next step shows the line.",
    ),
    Option(
        "Nothing: least squares cannot fit such data.",
        "Least squares can fit any numbers, including 0 and 1. But its answer here is "
        "{{ facts.line_last }}, which cannot be a probability.",
    ),
)
CONFIDENT = Question(
    "confident",
    r"A curve gives $p = \fact{sure}$ to a learner who fails. What happens to the squared error if it gives "
    r"$p = \fact{surer}$ instead?",
    RightOption(
        "It stays almost the same.",
        "It only rises from {{ facts.squared_sure }} to {{ facts.squared_surer }}. Cross-entropy rises from "
        "{{ facts.entropy_sure }} to {{ facts.entropy_surer }}.",
    ),
    Option(
        "It becomes twice as large.",
        "That is true of cross-entropy, which rises from {{ facts.entropy_sure }} to "
        "{{ facts.entropy_surer }}. The squared error only rises from {{ facts.squared_sure }} to "
        "{{ facts.squared_surer }}.",
    ),
    Option(
        "It becomes much larger, because of the square.",
        "Squaring makes large residuals much larger. But $y$ and $p$ are between 0 and 1, so this squared "
        "error can never be above 1.",
    ),
)
SEPARATED = Question(
    "separated",
    "Which S-curve has the smallest NLL for these results?",
    Option(
        "Every curve that predicts all the results correctly.",
        "The NLL does not count correct predictions. Among these curves, a steeper one can give the actual "
        "results higher probabilities, and so has a smaller NLL.",
    ),
    RightOption(
        "There is none: we can always find a better curve.",
        "Take a curve that crosses 0.5 in the gap, and make it steeper. Every actual result gets a higher "
        "probability, so the NLL falls. You can repeat this for ever.",
    ),
    Option(
        "The one curve whose NLL is exactly 0.",
        "An NLL of 0 needs probabilities of exactly 0 and 1. An S-curve gets close to these values, but it "
        "never reaches them.",
    ),
    Option(
        "One that rises slowly, to be safe.",
        "A slow rise may predict other learners better. But the NLL uses only these results, and a steep "
        "curve predicts all of them correctly.",
    ),
)
CHECK = Question(
    "why",
    "Why is cross-entropy the usual loss when $y$ is yes or no?",
    Option(
        "Squared error would aim at the wrong probability.",
        "Squared error aims at the mean of $y$. When $y$ is 0 or 1, that mean is the probability of a 1. So "
        "both losses aim at the right probability.",
    ),
    Option(
        "It counts the wrong predictions.",
        "Cross-entropy uses the probabilities, not a count. Two curves can make the same number of wrong "
        "predictions and have very different losses.",
    ),
    Option(
        "It is less sensitive to a wrongly recorded result.",
        "It is more sensitive. One confident mistake can add any amount to cross-entropy, but at most 1 to "
        "the squared error.",
    ),
    RightOption(
        "It is the NLL of a Bernoulli distribution.",
        "So the model with the smallest cross-entropy is the maximum-likelihood fit. In the same way, "
        "squared error comes from the NLL of a Gaussian distribution.",
    ),
)

FAIR_CURVE = {"low": 17, "high": 45}
POOR_CURVE = {"low": 1, "high": 32}
"""Too far to the left and too shallow to meet the challenge."""
STEPS = (
    Step("predict", "Predict", "Pass or fail", asks=STRAIGHT, draw=figure.draw_results),
    Step("bernoulli", "See", "A distribution for yes or no", draw=figure.draw_straight),
    Step("curve", "Try", "Fit an S-curve", draw=figure.draw_probabilities),
    Step("loss", "See", "From probability to loss"),
    Step("explain", "Explain", "Cross-entropy in symbols", FAIR_CURVE, draw=figure.draw_example),
    Step(
        "confident",
        "Predict",
        "Sure, but wrong",
        {"hours": SURE_HOURS},
        asks=CONFIDENT,
        draw=mistake.draw_learner,
    ),
    Step("mistake", "Try", "One confident mistake", {"hours": 34}, draw=mistake.draw_losses),
    Step("gradient", "Explain", "A gradient that vanishes", {"hours": 34}, draw=mistake.draw_derivatives),
    Step(
        "challenge", "Challenge", "Mostly right, with a large loss", POOR_CURVE, draw=figure.draw_unrevealed
    ),
    Step("separated", "Predict", "Results with no overlap", asks=SEPARATED, draw=separated.draw_results),
    Step("steeper", "Try", "There is no best fit", draw=separated.draw_steeper),
    Step("counts", "Try", "When y is a count", draw=counts.draw_distributions),
    Step("poisson", "Explain", "The Poisson loss in symbols", draw=counts.draw_example),
    Step("libraries", "See", "One method, three losses", draw=counts.draw_three_losses),
    Step("check", "Check", "Why cross-entropy?", asks=CHECK, draw=figure.draw_best),
    remember(draw=figure.draw_best),
)
LESSON = Lesson(
    __name__,
    title="When y is yes or no",
    teaser="The method that gave squared error also gives cross-entropy, and a loss for counts.",
    figure=figure.VIEW,
    steps=STEPS,
    cover=("remember", "data"),
    compute_facts=facts,
    challenge=challenge,
    onward=in_lab,
)
