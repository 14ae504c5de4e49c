"""The ready-made lecture. Each part opens with a prediction, and no step needs one that is left out."""

from whysquared.lectures.lecture import EyeFitItem, Lecture, StepItem
from whysquared.lessons import LESSONS


def _steps(lesson: str, *steps: tuple[str, float, str]) -> list[StepItem]:
    """Each step is given as its name, its minutes and its notes."""
    return [
        StepItem(
            kind="step", lesson=lesson, step=LESSONS[lesson].step(name).name, minutes=minutes, notes=notes
        )
        for name, minutes, notes in steps
    ]


FIFTY_MINUTES = Lecture(
    title="Why do we square the errors?",
    items=(
        *_steps(
            "by-eye",
            ("predict", 1.5, "Let everyone vote before you show the answer, on phones or by raising hands."),
        ),
        EyeFitItem(
            kind="eye-fit",
            minutes=2.5,
            notes="Every student sends a line. Without a class, let the students tell you how to move it.",
        ),
        *_steps(
            "by-eye",
            ("squares", 1, "Move the line to make the squares smaller."),
            ("reveal", 1, "Compare your line with the least-squares line."),
            ("usual", 1, "Ask why we use squares, but do not answer yet."),
        ),
        *_steps(
            "noise-story",
            ("predict", 2, "Expect many students to choose the Gaussian shape."),
            ("draw", 1, "Add a few houses, one at a time."),
            ("explain", 2, "Go through the model one line at a time."),
            ("humps", 1, "Return to the vote: the noise is Gaussian, but the prices need not be."),
        ),
        *_steps(
            "likelihood",
            ("density", 2, "Say that a density is the height of the curve, and not a probability."),
            (
                "move",
                2,
                "Move the line to raise the likelihood. Show that one distant point makes it very small.",
            ),
            ("log", 2, "The computer rounds the product to 0, so we add the logs instead."),
        ),
        *_steps(
            "bell-to-parabola",
            ("predict", 2, "Let students sketch the shape before they vote."),
            ("log", 1, "Press Take the log."),
            ("flip", 1, "Press Change the sign."),
            ("algebra", 3, "This is the main step of the lecture. Give students time to copy each line."),
            ("sum", 3, "This answers the opening question: Gaussian noise gives squared error."),
        ),
        *_steps(
            "what-sigma-controls",
            ("predict", 3, "Let students vote, discuss in pairs, and vote again."),
            ("try", 2, "Move the assumed σ, and point out that the slope does not change."),
            ("three", 2, "Compare the three values of σ, first without the log term and then with it."),
        ),
        *_steps(
            "one-bad-point",
            ("predict", 2, "Ask one student who chose P and one who chose Q for their reasons."),
            ("double", 1, "Show that doubling a residual multiplies its square by four."),
            ("middle", 1, "Drag the outlier up. The line rises, but its slope stays the same."),
            ("far", 1, "Drag the outlier to the right. Now the slope changes."),
        ),
        *_steps(
            "other-noise",
            ("predict", 2, "After the answer, ask whether another loss could do better with such noise."),
            ("explain", 2, "These are the same steps as for the Gaussian, with another density."),
            ("outlier", 2, "Drag the outlier down. Only the Gaussian line follows it."),
            ("why-squared", 1, "Sum up: the assumed noise decides the loss."),
        ),
        *_steps(
            "bell-to-parabola",
            ("check", 2, "End with a vote on how the NLL and the MSE are related. Then give the homework."),
        ),
    ),
)
