"""A density shaped by its handles, the loss that it gives, and the line that this loss chooses."""

from functools import cache, cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from whysquared.charts import Axis, Chart, Handle, Knobs, Picture, View, number
from whysquared.charts.parts import draw_fit, draw_histogram, draw_points
from whysquared.lessons.invent_a_noise.search import Minimum, best_lines
from whysquared.lessons.invent_a_noise.sketch import KNOTS, Sketched
from whysquared.lessons.shared import draw_line, sample_of, simulation_of
from whysquared.scene import Changes, Points, Scene, Simulated, points_of
from whysquared.stats import Floats, Gaussian, Huber, Laplace, Noise, Quantile, StudentT, fit

LOWEST, HIGHEST = 0.0005, 0.6
HANDLES = ("left_3", "left_2", "left_1", "centre", "right_1", "right_2", "right_3")
"""The knob of each knot."""
GAUSSIAN = tuple(map(float, Gaussian(1).density(KNOTS)))
X, Y = Axis("x", -0.5, 10.5), Axis("y", -0.5, 10.5)
RESIDUALS = Axis("residual r", -4, 4)
R = RESIDUALS.grid(161)
KNOWN = {
    "gaussian": ("squared error", Gaussian(1.0)),
    "laplace": ("absolute error", Laplace(0.9)),
    "huber": ("Huber’s loss", Huber(0.7)),
    "student_t": ("a loss that grows very slowly", StudentT(0.7, df=2)),
    "quantile": ("the pinball loss", Quantile(0.3, tau=0.25)),
}
"""The noises of earlier lessons, each with the name of its loss."""
TRAINING_POINTS, HELD_OUT_POINTS = 120, 2_000


def _height(knot: int) -> float:
    return Field(GAUSSIAN[knot], ge=LOWEST, le=HIGHEST)


class Shape(Knobs):
    left_3: float = _height(0)
    left_2: float = _height(1)
    left_1: float = _height(2)
    centre: float = _height(3)
    right_1: float = _height(4)
    right_2: float = _height(5)
    right_3: float = _height(6)
    known: Literal["gaussian", "laplace", "huber", "student_t", "quantile"] = "laplace"

    @cached_property
    def noise(self) -> Sketched:
        return Sketched(heights=tuple(getattr(self, name) for name in HANDLES))


def _points(scene: Scene) -> Points:
    simulation_of(scene)
    return points_of(scene)


def _density_chart(picture: Picture, title: str, noise: Noise, label: str = "") -> Chart:
    picture.layout = "hero"
    density = noise.density(R)
    chart = picture.chart("density", title, RESIDUALS, Axis("density", -0.03, 0.68).covering(density))
    chart.band(R, density, 0.0, ink="density", width=3.5, fill=0.15, label=label)
    chart.summary = f"The density is highest at a residual of {number(round(R[density.argmax()], 1), 2)}."
    return chart


def _sketch_chart(picture: Picture, noise: Sketched, handles: bool = True) -> Chart:
    chart = _density_chart(picture, "Your noise, p(r)", noise, "Density, with area 1" if handles else "")
    if handles:
        chart.line(R, noise.sketch(R), ink="guess", width=1.5, dash="dash", label="Your sketch")
        for name, knot, height in zip(HANDLES, KNOTS, noise.heights, strict=True):
            label = f"Height of the sketch at r = {number(knot)}"
            chart.handles.append(
                Handle(label, knot, height, sets_y=f"knobs.{name}", y_limits=(LOWEST, HIGHEST), grip=True)
            )
    picture.say(3, area=noise.area, at_zero=float(noise.nll(0.0)))
    return chart


def _loss_chart(picture: Picture, noise: Noise) -> Chart:
    losses = noise.nll(R)
    chart = picture.chart(
        "loss", "Its loss, −log p(r)", RESIDUALS, Axis("loss", 0, 8).covering(losses.clip(max=8))
    )
    chart.line(R, losses, ink="residual", width=3)
    chart.summary = "The loss is low where the density is high, and high where the density is low."
    return chart


def _data_chart(picture: Picture, points: Points, line: Floats, size: float | None = 3) -> Chart:
    chart = picture.chart("data", "The best line", X, Y)
    draw_fit(chart, fit(points.x, points.y), ink="ghost", dash="dash", label="Least squares")
    draw_line(chart, line, ink="fit", width=3, label="This loss")
    draw_points(chart, points, size=size)
    picture.say(3, intercept=line[0], slope=line[1])
    chart.coefficients = line
    chart.summary = f"The best line has intercept {number(line[0], 3)} and slope {number(line[1], 3)}."
    return chart


def _best(points: Points, noise: Sketched) -> list[Minimum]:
    return best_lines(points, fit(points.x, points.y), noise)


def _is_one_of_many(line: Minimum, noise: Sketched) -> bool:
    """If every residual is on the flat bottom of the loss, the line can move and stay as good."""
    return bool(noise.penalty(line.residuals).max() < 1e-6)


def _best_chart(
    picture: Picture, points: Points, noise: Sketched, best: Minimum, size: float | None = 3
) -> Chart:
    chart = _data_chart(picture, points, best.coefficients, size)
    if _is_one_of_many(best, noise):
        chart.title = "One of many best lines"
    return chart


def draw(scene: Scene, knobs: Shape, picture: Picture) -> None:
    points, noise = _points(scene), knobs.noise
    best = _best(points, noise)[0]
    _sketch_chart(picture, noise)
    draw_points(_loss_chart(picture, noise), points, best.residuals, noise.nll(best.residuals), size=3)
    _best_chart(picture, points, noise, best)
    picture.say(above=f"{np.count_nonzero(best.residuals > 0)} of {len(points)}")


def draw_flat(scene: Scene, knobs: Shape, picture: Picture) -> None:
    """The points come first, so that they are large enough to drag."""
    points, noise = _points(scene), knobs.noise
    best = _best(points, noise)[0]
    data = _best_chart(picture, points, noise, best, size=None)
    data.editing = "move"
    ends = data.x.grid(2)
    line = best.coefficients[0] + best.coefficients[1] * ends
    data.band(ends, line + 1, line - 1, ink="density", width=0, fill=0.12, label="Residuals from −1 to 1")
    _sketch_chart(picture, noise, handles=False)
    draw_points(_loss_chart(picture, noise), points, best.residuals, noise.nll(best.residuals), size=3)


def draw_density(_: Scene, knobs: Shape, picture: Picture) -> None:
    """For a prediction, which the handles or the line would give away."""
    _sketch_chart(picture, knobs.noise, handles=False)
    _loss_chart(picture, knobs.noise)
    picture.layout = "row"


def mirrored(points: Points) -> Points:
    """The left half of the points, and the same half turned upside down about the middle of the true line."""
    half = points[: len(points) // 2]
    return Points(np.append(half.x, 10 - half.x), np.append(half.y, 10 - half.y), np.arange(2 * len(half)))


SYMMETRIC = mirrored(sample_of(Simulated(n=24, seed=3, sigma=0.35, intercept=3, slope=0.4)))


def draw_two_lines(_: Scene, knobs: Shape, picture: Picture) -> None:
    noise = knobs.noise
    best, *others = _best(SYMMETRIC, noise)
    equal = [] if _is_one_of_many(best, noise) else others
    _sketch_chart(picture, noise)

    least_squares = fit(SYMMETRIC.x, SYMMETRIC.y)
    across = Axis("shift of the line", -3.5, 3.5)
    profile = picture.chart("profile", "The NLL of each shift", across, Axis("NLL", 0, 150))
    shifts, centred = profile.x.grid(141), best.residuals - best.residuals.mean()
    profile.line(shifts, noise.nll(centred - shifts[:, None]).sum(axis=1), ink="residual", width=3)
    data = _best_chart(picture, SYMMETRIC, noise, best)
    for each in (best, *equal):
        profile.points(-each.residuals.mean(), each.nll, ink="fit", size=5)
    for each in equal:
        draw_line(data, each.coefficients, ink="fit", width=3)
        data.title = f"{1 + len(equal)} best lines"
    places = " and ".join(number(round(-each.residuals.mean(), 1), 2) for each in (best, *equal))
    profile.summary = f"The NLL is smallest at a shift of {places}."
    picture.say(nll=best.nll, nll_between=float(noise.nll(least_squares.residuals).sum()))


def draw_known(scene: Scene, knobs: Shape, picture: Picture) -> None:
    points, (loss_name, noise) = _points(scene), KNOWN[knobs.known]
    best = fit(points.x, points.y, noise=noise)
    _data_chart(picture, points, best.coefficients, size=None).editing = "move"
    _density_chart(picture, f"{noise.label} noise, p(r)", noise)
    _loss_chart(picture, noise)
    picture.say(noise_name=noise.label, loss_name=loss_name)


@cache
def unknown_noise(count: int) -> Points:
    """The challenge's points. About two in three lie below the true line, and the rest far above it."""
    line = sample_of(Simulated(n=count, seed=count, sigma=0.45, intercept=3, slope=0.4))
    is_high = np.random.default_rng(count).random(count) < 1 / 3
    return Points(line.x, line.y + np.where(is_high, 2, -1), line.ids)


def held_out_nll(noise: Noise, line: Floats) -> float:
    """Per point."""
    points = unknown_noise(HELD_OUT_POINTS)
    return float(noise.nll(points.y - line[0] - line[1] * points.x).mean())


@cache
def gaussian_held_out_nll() -> float:
    points = unknown_noise(TRAINING_POINTS)
    best = fit(points.x, points.y)
    return held_out_nll(Gaussian(best.scale), best.coefficients)


def challenge_fit(knobs: Shape) -> tuple[Minimum, float]:
    """The best line for the challenge's points, and its held-out NLL per point."""
    noise = knobs.noise
    best = _best(unknown_noise(TRAINING_POINTS), noise)[0]
    return best, held_out_nll(noise, best.coefficients)


def draw_challenge(_: Scene, knobs: Shape, picture: Picture) -> None:
    noise, (best, held_out) = knobs.noise, challenge_fit(knobs)
    chart = _sketch_chart(picture, noise)
    draw_histogram(chart, best.residuals, 20, ink="ghost", fill=0.25, width=0, label="Residuals")
    chart.marks.insert(0, chart.marks.pop())
    _loss_chart(picture, noise)
    _best_chart(picture, unknown_noise(TRAINING_POINTS), noise, best, size=2)
    picture.say(held_out=f"{held_out:.2f}", gaussian=f"{gaussian_held_out_nll():.2f}")


def draw_capped(_: Scene, __: Shape, picture: Picture) -> None:
    chart = picture.chart("capped", "Your friend’s loss", Axis("residual r", -6, 6), Axis("loss", 0, 6))
    r = chart.x.grid()
    chart.line(r, np.minimum(r**2, 4), ink="residual", width=3.5)
    chart.summary = "A parabola between r = −2 and r = 2, and a constant 4 beyond them."


def back_to_gaussian(_: Scene, __: Shape) -> Changes:
    return {f"knobs.{name}": height for name, height in zip(HANDLES, GAUSSIAN, strict=True)}


VIEW = View(draw, Shape, {"gaussian": back_to_gaussian}, max_rows=200)
