"""The class's fit by eye: one student's attempt, and then everyone's lines beside least squares."""

from collections.abc import Sequence

import numpy as np

from whysquared.charts import Axis, Chart, Picture
from whysquared.charts.parts import draw_fit, draw_points
from whysquared.charts.picture import number
from whysquared.lessons.by_eye.figure import LEFT, RIGHT, EyeKnobs, X, Y, draw_unscored
from whysquared.scene import Points, Scene, Simulated, points_of
from whysquared.stats import Fit, Floats, fit

SWARM_ROWS = 36


def attempt(scene: Scene, knobs: EyeKnobs) -> Picture:
    """The lesson's chart with no score and no trace of the answer. Its coefficients are the student's."""
    picture = Picture()
    draw_unscored(scene, knobs, picture)
    (chart,) = picture.charts
    chart.coefficients = np.array(knobs.line)
    chart.summary = f"{_described(points_of(scene))} Your line has slope {number(knobs.line[1], 2)}."
    return Picture(charts=[chart])


def points_alone(scene: Scene) -> Picture:
    picture, points = Picture(), points_of(scene)
    chart = picture.chart("data", "The points", X, Y)
    chart.summary = _described(points)
    draw_points(chart, points)
    return picture


def totals(points: Points, lines: Floats) -> Floats:
    """The sum of squares of each row of intercept and slope."""
    return np.asarray(((points.y - _heights(lines, points.x)) ** 2).sum(axis=1))


def revealed(scene: Scene, rounds: Sequence[Floats]) -> Picture:
    """One round's lines with their scores, or two rounds side by side."""
    points = points_of(scene)
    best = fit(points.x, points.y)
    scores = [totals(points, lines) for lines in rounds]
    if len(rounds) == 1:
        picture = Picture("hero")
        _draw_lines(picture.chart("data", _counted(rounds[0]), X, Y), points, best, rounds[0])
        _draw_scores(picture, scores[0], best.sse)
    else:
        picture = Picture("row")
        for name, when, lines in zip(("before", "data"), ("Before", "After"), rounds, strict=True):
            _draw_lines(picture.chart(name, f"{when}: {_counted(lines)}", X, Y), points, best, lines)
    picture.say(verdict=_verdict(scores, best.sse))
    return picture


def example() -> Picture:
    """Made-up lines over other points than the class will get, so that it gives nothing away."""
    picture, points = Picture(), points_of(Scene(data=Simulated(n=14, seed=3, sigma=1.3)))
    best = fit(points.x, points.y)
    lifts, tilts = np.random.default_rng(0).normal(size=(2, 60)) * [[0.45], [0.14]]
    lines = best.coefficients + np.column_stack([lifts - tilts * points.x.mean(), tilts])
    _draw_lines(picture.chart("example", "Example: 60 simulated students", X, Y), points, best, lines)
    return picture


def _described(points: Points) -> str:
    return f"{len(points)} points, from left to right at heights " + (
        ", ".join(number(y, 2) for y in points.y[np.argsort(points.x)]) + "."
    )


def _counted(lines: Floats) -> str:
    return f"{len(lines):,} line{'' if len(lines) == 1 else 's'} fitted by eye"


def _heights(lines: Floats, x: Floats) -> Floats:
    return lines[:, :1] + lines[:, 1:] * x


def _draw_lines(chart: Chart, points: Points, best: Fit, lines: Floats) -> None:
    ends = chart.x.grid(2)
    chart.summary = f"The least-squares line has slope {number(best.coefficients[1], 2)}."
    if len(lines):
        # Fainter as the class grows, so that the lines add up to a glow that is deepest where they agree.
        opacity = float(np.clip(1.7 / len(lines) ** 0.5, 0.06, 0.75))
        chart.line(ends, _heights(lines, ends).round(3), ink="guess", width=1.3, opacity=opacity)
        chart.line([], [], ink="guess", width=1.3, label="One student’s line")
    draw_fit(chart, best, ink="paper", width=6)
    draw_fit(chart, best, ink="fit", width=3.5, label="Least squares")
    if len(lines) > 2:
        left, right = np.median(_heights(lines, np.array([LEFT, RIGHT])), axis=0)
        slope = (right - left) / (RIGHT - LEFT)
        heights = left + slope * (ends - LEFT)
        chart.line(ends, heights, ink="text", width=1.6, dash="dash", label="Median of the class’s lines")
        chart.summary += f" The class’s median line has slope {number(slope, 2)}."
    chart.points(points.x, points.y, size=7, ink="paper", fill=1)
    chart.points(points.x, points.y, size=5.3, ink="data", fill=1)
    chart.coefficients = best.coefficients


def _draw_scores(picture: Picture, scores: Floats, least: float) -> None:
    """A swarm of dots, resting on the floor that least squares sets."""
    usual = float(np.quantile(scores, 0.9)) if len(scores) else least
    reach = float(np.clip(1.3 * (usual - least), 0.4 * least, 5 * least))
    up = Axis("sum of squared errors (SSE)", least - 0.16 * reach, least + reach)
    chart = picture.chart("scores", "The SSE of each line", Axis("", -1, 1, "bare"), up)
    ranked = np.sort(scores)
    rows = np.minimum((ranked - least) / reach * SWARM_ROWS, SWARM_ROWS).astype(int)
    first, after = np.searchsorted(rows, rows), np.searchsorted(rows, rows, side="right")
    place = np.arange(len(rows)) - first
    # Outwards from the middle, to each side in turn.
    across = (place + 1) // 2 * (-1.0) ** place * min(0.11, 1.8 / (after - first).max(initial=1))
    chart.bars(-1, up.low, 1, least, ink="fit", fill=0.1)
    chart.hline(least, ink="fit", width=3.5)
    size = float(np.clip(11 / max(len(scores), 1) ** 0.25, 2, 5))
    chart.points(across.round(3), ranked.round(3), size=size, ink="guess", fill=0.7)
    chart.text(0, (up.low + least) / 2, f"Least squares: {number(least)}", anchor="middle", ink="fit")
    chart.summary = _verdict([scores], least)


def _verdict(scores: Sequence[Floats], least: float) -> str:
    floor = f"No line can have an SSE below {number(least)}."
    if not len(scores[-1]):
        return f"Nobody sent a line. {floor}"
    middles = [number(float(np.median(each))) for each in scores if len(each)]
    if len(middles) == 2:
        return f"The median SSE of the class went from {middles[0]} to {middles[1]}. {floor}"
    best = number(float(scores[-1].min()))
    return f"The lowest SSE in the class is {best}, and the median is {middles[0]}. {floor}"
