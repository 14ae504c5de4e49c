"""Nothing in the derivation needed a line: a neural network gets its loss from the noise in the same way."""

import numpy as np

from whysquared.lessons.any_curve import figure
from whysquared.lessons.any_curve.figure import TARGET, NetworkKnobs
from whysquared.lessons.any_curve.runs import STEPS as LAST
from whysquared.lessons.any_curve.runs import UNITS, Run, run_on
from whysquared.lessons.any_curve.samples import CHALLENGE, EVEN, FAN, FEW, HELD_OUT, OUTLIERS, SIGMA, Source
from whysquared.lessons.lesson import Lesson, Option, Question, RightOption, Step, Verdict, remember
from whysquared.lessons.onward import table_of
from whysquared.lessons.shared import percent
from whysquared.scene import ModelSpec, Scene
from whysquared.stats import Gaussian, fit
from whysquared.stats.network import NETWORK_LOSSES

BY_HAND = 0.6
"""An MSE that three units can reach when they are moved by hand."""


def best_step(source: Source) -> int:
    """The recorded step with the lowest held-out NLL, for the network with two outputs."""
    history = run_on(source, "gaussian_nll").at(LAST).history
    return int(history[np.argmin(history[:, Run.HELD_OUT_NLL]), Run.STEP])


def facts() -> dict[str, float | str]:
    return {
        "n": EVEN.n,
        "few": FEW.n,
        "few_parameters": len(run_on(FEW, "gaussian_nll").trainer.weights),
        "held_out": HELD_OUT,
        "units": UNITS,
        "parameters": len(run_on(EVEN, "mse").trainer.weights),
        "line_mse": fit(EVEN.training.x, EVEN.training.y).mse,
        "by_hand": BY_HAND,
        "variance": SIGMA**2,
        "level": percent(figure.LEVEL),
        "constant": Gaussian().log_normaliser,
        "best_step": best_step(FEW),
        "target": TARGET,
    }


def challenge(_: Scene, knobs: NetworkKnobs) -> Verdict:
    run, name = run_on(CHALLENGE, knobs.attempt), NETWORK_LOSSES[knobs.attempt].torch_name
    nll = run.at(knobs.steps).held_out.nll
    said = f"The held-out NLL per point is {nll:.3f}."
    if nll < TARGET:
        return Verdict(
            True,
            f"{said} {name} lets σ change with x, and you stopped early enough. "
            f"At step {LAST} the NLL would be {run.at(LAST).held_out.nll:.3f}. These held-out points helped "
            "you to choose, so a fair final score would need other points.",
        )
    if not knobs.steps:
        return Verdict(False, "The network is not trained yet. Choose a loss, and press Train.")
    if knobs.attempt != "gaussian_nll":
        return Verdict(
            False,
            f"{said} {name} assumes the same spread at every x, but these points spread more on the left. "
            "Choose a loss that lets the spread change.",
        )
    if knobs.steps < best_step(CHALLENGE):
        return Verdict(False, f"{said} The network has not finished learning the curve. Train for longer.")
    return Verdict(False, f"{said} It was lower at an earlier step. Move the Training step slider back.")


def in_lab(_: Scene, __: NetworkKnobs) -> Scene:
    data = table_of("Curved data with a growing spread", {"x": FAN.training.x, "y": FAN.training.y})
    return Scene(page="lab", data=data, model=ModelSpec(degree=5, log_scale_degree=1))


PREDICT = Question(
    "which-loss",
    "We replace the line with a neural network. We still assume independent Gaussian noise with one "
    r"$\sigma$. Which loss does maximum likelihood give now?",
    Option(
        "A different loss, because squared error works only for lines.",
        "The square comes from the Gaussian density of the noise. It does not come from the line.",
    ),
    Option(
        "It depends on the size of the network.",
        "The size of the network decides which curves it can make. The noise decides the loss.",
    ),
    RightOption(
        "Squared error, the same as for the line.",
        "The loss comes from the noise that we assume, and we have not changed that assumption.",
    ),
)
BRANCH = Question(
    "branches",
    "We train a network on these points with MSELoss. Where will its curve go on the right of the chart?",
    Option(
        "Along one branch, because the most likely values of $y$ are there.",
        "Then the points of the other branch would have very large residuals. A curve in the middle gives a "
        "lower MSE.",
    ),
    RightOption(
        "Through the empty gap between the two branches.",
        "Squared error is smallest at the mean of $y$. Here the mean is halfway between the branches.",
    ),
    Option(
        "Along both branches, because a network can learn any shape.",
        "This network gives only one prediction for each $x$. So its curve cannot split in two.",
    ),
)
LONGER = Question(
    "longer",
    "As a network trains on only {{ facts.few }} points, its training NLL keeps falling. Will the held-out "
    "NLL keep falling too?",
    Option(
        "Yes, because both sets of points come from the same source.",
        "They share the true curve, but each point has its own noise. Following the noise of the training "
        "points does not help on other points.",
    ),
    Option(
        "It will fall at first, and then stay level.",
        "It would stay level if the network stopped changing. But the network goes on to follow the noise, "
        "and that makes its predictions worse.",
    ),
    RightOption(
        "No. It will fall at first, and then rise.",
        "The network first learns the curve. After that, it learns the noise in the training points.",
    ),
)
CHECK = Question(
    "estimates",
    "A large network is trained well with MSELoss on a very large data set. The noise is not Gaussian. "
    "What does $f(x)$ estimate?",
    RightOption(
        "The mean of $y$ at that $x$.",
        "Squared error is smallest at the mean, for any noise with a finite variance. Gaussian noise is "
        "needed only for the fit to be maximum likelihood.",
    ),
    Option(
        "The most likely value of $y$ at that $x$.",
        "For Gaussian noise, that is the same as the mean. But with two branches, the network predicted a "
        "value that almost never occurs.",
    ),
    Option(
        "The median of $y$ at that $x$.",
        "That is what L1Loss estimates. For skewed noise, the median and the mean are different.",
    ),
    Option(
        "Nothing useful, because MSELoss needs Gaussian noise.",
        "The two-branched data were far from Gaussian, and the network still found their mean.",
    ),
)

UNTRAINED, TRAINED = {"steps": 0}, {"steps": LAST}
UNEDITED: dict[str, object] = {"edits.moved": {}, "edits.removed": [], "edits.added": []}
STEPS = (
    Step("predict", "Predict", "When a line is not enough", asks=PREDICT, draw=figure.draw_opening),
    Step("units", "Try", "Build a small neural network", draw=figure.draw_units),
    Step("train", "Try", "Let the computer train it", UNTRAINED),
    Step("explain", "Explain", "The derivation did not need a line", TRAINED, draw=figure.draw_derivation),
    Step("outlier", "Try", "Change the data, and train again", TRAINED | UNEDITED, draw=figure.draw_edited),
    Step(
        "losses",
        "See",
        "Other noise, another loss",
        TRAINED | UNEDITED | {"loss": "mse", "edits.added": OUTLIERS},
        draw=figure.draw_losses,
    ),
    Step(
        "spread", "Try", "A second output for σ(x)", TRAINED | {"second_output": False}, draw=figure.draw_fan
    ),
    Step("two-outputs", "Explain", "The loss for two outputs", TRAINED, draw=figure.draw_two_outputs),
    Step("branches", "Predict", "Two possible values of y", asks=BRANCH, draw=figure.draw_branch_data),
    Step(
        "between",
        "See",
        "Squared error finds the mean",
        UNTRAINED | {"second_output": False},
        draw=figure.draw_branches,
    ),
    Step(
        "longer", "Predict", "Is more training always better?", UNTRAINED, asks=LONGER, draw=figure.draw_few
    ),
    Step("too-long", "See", "Training for too long", TRAINED, draw=figure.draw_few),
    Step(
        "challenge",
        "Challenge",
        "Choose the loss and when to stop",
        UNTRAINED | {"attempt": "mse"},
        draw=figure.draw_attempt,
    ),
    Step("check", "Check", "What does the network learn?", asks=CHECK, draw=figure.draw_branch_data),
    remember(TRAINED, draw=figure.draw_two_outputs),
)
LESSON = Lesson(
    __name__,
    title="Any curve, the same loss",
    teaser="Train a small neural network. Its loss comes from the noise, just as it did for a line.",
    figure=figure.VIEW,
    steps=STEPS,
    scene=Scene(knobs=TRAINED),
    cover=("two-outputs", "data"),
    compute_facts=facts,
    challenge=challenge,
    onward=in_lab,
)
