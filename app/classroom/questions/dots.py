"""The numbers that a class typed, as a dot plot."""

from collections.abc import Sequence

import numpy as np

from whysquared.charts import Axis, Chart, Picture, number
from whysquared.stats import Floats

BINS = 24
LOWEST_TOP = 6
"""With fewer rows than this, the dots of one stack would be drawn far apart."""


def _near(answers: Floats, right: float | None) -> Floats:
    """The answers that the axis holds. A few distant ones would squeeze all the others into one stack."""
    if not len(answers):
        return answers
    middle = np.sort(answers)[[(len(answers) - 1) // 2, len(answers) // 2]]
    centre = middle[np.argmin(np.abs(middle - (right or 0)))]
    distances = np.abs(answers - centre)
    size = max(np.quantile(distances, 0.5, method="lower"), abs(centre), abs(right or 0))
    plausible = distances <= (20 * size or 1e6)
    # In a small class this quantile is the largest distance, so every plausible answer is shown.
    usual = np.quantile(distances[plausible], 0.9, method="higher")
    # An answer that several students share is probably a common mistake, which the teacher wants to see.
    alike = np.isclose(answers[:, None], answers, rtol=0.05, atol=0).sum(axis=1)
    is_shared = (alike >= max(3, 0.03 * len(answers))) & (distances <= 4 * size) & (distances > 0.2 * size)
    return np.asarray(answers[plausible & (is_shared | (distances <= (3 * usual or np.inf)))])


def _axis(answers: Floats, right: float | None) -> Axis:
    held = np.append(_near(answers, right), [] if right is None else right)
    low, high = (float(held.min()), float(held.max())) if len(held) else (0.0, 0.0)
    size = max(abs(low), abs(high))
    margin = 0.1 * (high - low) if high - low > 1e-9 * size else size / 2
    margin = margin if margin > 1e-100 else 1
    return Axis("answer", low - margin, high + margin)


def _stacks(answers: Floats, axis: Axis) -> list[Floats]:
    """Groups of answers that are too close to draw side by side. Equal answers are always in one group."""
    inside = np.sort(answers[(axis.low <= answers) & (answers <= axis.high)])
    stacks = []
    while len(inside):
        count = np.searchsorted(inside, inside[0] + axis.span / BINS, side="right")
        stacks.append(inside[:count])
        inside = inside[count:]
    return stacks


def _counted(count: int) -> str:
    return f"{count:,} answer{'' if count == 1 else 's'}"


def _draw(chart: Chart, answers: Floats, stacks: list[Floats], right: float | None) -> None:
    x, top = chart.x, chart.y.high
    if right is not None:
        chart.vline(right, ink="right", width=2.5, label=f"Correct: {number(right, 6)}")
    if not len(answers):
        return
    median = float(np.median(answers))
    at = median if x.low <= median <= x.high else np.nan
    chart.vline(at, ink="text", width=1.6, dash="dash", label=f"Median: {number(median, 6)}")
    across = [float(np.median(stack)) for stack in stacks for _ in stack]
    up = [row + 1 for stack in stacks for row in range(len(stack))]
    size = float(np.clip(16 / top**0.5, 2.5, 5))
    chart.points(np.array(across), np.array(up, dtype=float), size=size, ink="guess", fill=0.85)
    if below := int((answers < x.low).sum()):
        chart.text(x.low, top, f"← {below} lower", offset=(0.3, -0.8), ink="text")
    if above := int((answers > x.high).sum()):
        chart.text(x.high, top, f"{above} higher →", anchor="end", offset=(-0.3, -0.8), ink="text")
    least, middle, most = (number(value, 6) for value in (answers.min(), median, answers.max()))
    chart.summary = f"A dot plot of {_counted(len(answers))}, from {least} to {most}. The median is {middle}."


def _note(answered: int, outside: int) -> str:
    if not answered:
        return "Nobody answered in this round."
    return (
        f"{_counted(outside)} {'is' if outside == 1 else 'are'} too far away to be drawn." if outside else ""
    )


def revealed(rounds: Sequence[Floats], right: float | None) -> Picture:
    """One round's answers, or two rounds on the same axes."""
    picture, x = Picture("column"), _axis(np.concatenate(rounds), right)
    stacked = [_stacks(answers, x) for answers in rounds]
    tallest = max([LOWEST_TOP, *(len(stack) for stacks in stacked for stack in stacks)])
    step = next(step for step in (2, 5, 10, 20, 50, 100, 200, 500) if 4 * step >= tallest)
    y = Axis(
        "students", 0, 1.2 * tallest, ticks=[(count, str(count)) for count in range(0, tallest + 1, step)]
    )
    titles = {"answers": ""} if len(rounds) == 1 else {"before": "Before: ", "answers": "After: "}
    for (name, when), answers, stacks in zip(titles.items(), rounds, stacked, strict=True):
        _draw(picture.chart(name, when + _counted(len(answers)), x, y), answers, stacks, right)
    drawn = sum(len(stack) for stacks in stacked for stack in stacks)
    picture.say(note=_note(len(rounds[-1]), sum(map(len, rounds)) - drawn))
    return picture
