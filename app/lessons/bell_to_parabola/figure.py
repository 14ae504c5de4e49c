"""From Gaussian to squared error: the morph, the sum over points, the loss surface and five scores."""

import numpy as np
from pydantic import Field

from whysquared.charts import Axis, Chart, Dash, Handle, Knobs, Picture, View, number
from whysquared.charts.parts import draw_points
from whysquared.errors import InputError
from whysquared.lessons.bell_to_parabola.morph import REACH, draw_morph
from whysquared.lessons.shared import Line, draw_line
from whysquared.scene import Changes, Points, Scene, points_of
from whysquared.stats import Fit, Floats, Gaussian, Score, fit, loss_profile, loss_surface, score

SIGMA = 0.8
NOISE = Gaussian(SIGMA)
INTERCEPTS, SLOPES = Axis("intercept θ₀", -0.5, 4.5), Axis("slope θ₁", 0.25, 1.15)


class MorphKnobs(Knobs):
    morph: float = Field(0.0, ge=0, le=2)
    r: float = Field(1.6, ge=-REACH, le=REACH)
    intercept: float = Field(3.2, ge=INTERCEPTS.low, le=INTERCEPTS.high)
    slope: float = Field(0.62, ge=SLOPES.low, le=SLOPES.high)

    @property
    def line(self) -> tuple[float, float]:
        return self.intercept, self.slope


def from_the_best(points: Points, knobs: MorphKnobs) -> tuple[float, float]:
    """The student's slope and NLL minus the best line's, rounded as they are shown and judged."""
    best = fit(points.x, points.y, noise=NOISE)
    excess = score(points.x, points.y, knobs.line, noise=NOISE).nll - best.nll
    return round(knobs.slope - float(best.coefficients[1]), 3), round(excess, 2)


def _shown_nll(scores: Score | Fit) -> float:
    """The terms are rounded first, so that the sum on the page adds up."""
    return round(scores.penalty_term, 2) + round(scores.log_term, 2)


def _scored(points: Points, line: Line, knobs: MorphKnobs, picture: Picture) -> tuple[Score, Fit]:
    """Scores the student's line and the best, and says the live numbers."""
    yours, best = score(points.x, points.y, line, noise=NOISE), fit(points.x, points.y, noise=NOISE)
    r = np.array(knobs.r)
    quadratic, constant = (round(float(term), 3) for term in NOISE.terms(r))
    picture.say(3, r=round(knobs.r, 2), p=float(NOISE.density(r)), likelihood=yours.likelihood)
    picture.say(
        quadratic=quadratic, constant=constant, loss=quadratic + constant, log_p=-quadratic - constant
    )
    nll, penalty, log_term = _shown_nll(yours), round(yours.penalty_term, 2), round(yours.log_term, 2)
    picture.say(5, penalty=penalty, log_term=log_term, nll=nll, log_likelihood=-nll, least=_shown_nll(best))
    picture.say(sse=yours.sse, mse=yours.mse, j=yours.j)
    picture.say(3, best_slope=best.coefficients[1])
    return yours, best


def draw(scene: Scene, knobs: MorphKnobs, picture: Picture) -> None:
    points = points_of(scene)
    _, best = _scored(points, knobs.line, knobs, picture)
    draw_morph(picture, NOISE, knobs.morph, knobs.r, best.residuals, points.ids)


def _draw_data(picture: Picture, points: Points, line: Line, yours: Score) -> None:
    chart = picture.chart("data", "Your line", Axis("x", -0.5, 10.5), Axis("y", -1, 13))
    chart.squares(points.x, points.y, yours.predicted, ink="residual", label="Squared residual")
    draw_line(chart, line, ink="guess", width=3)
    draw_points(chart, points)
    chart.summary = (
        f"A line of slope {number(line[1], 3)} through the points, with NLL {number(yours.nll, 3)}."
    )


def draw_sum(scene: Scene, knobs: MorphKnobs, picture: Picture) -> None:
    points = points_of(scene)
    yours, _ = _scored(points, knobs.line, knobs, picture)
    _draw_data(picture, points, knobs.line, yours)
    across, up = Axis("residual r", -3.5, 3.5), Axis("loss, −log p(r)", -0.5, 10)
    chart = picture.chart("loss", "The loss of each point", across, up)
    r = chart.x.grid()
    quadratic, constant = NOISE.terms(r)
    chart.band((r[0], r[-1]), constant, 0.0, ink="spread", width=1, fill=0.2, label="Log term")
    chart.line(r, quadratic + constant, ink="residual", width=3, label="Loss")
    chart.segments(
        yours.residuals,
        constant,
        yours.residuals,
        yours.penalties + constant,
        ink="residual",
        label="Quadratic term",
    )
    draw_points(chart, points, yours.residuals, yours.penalties + constant)
    chart.summary = f"All points are on one parabola. Their losses add up to {number(yours.nll)}."


def draw_surface(scene: Scene, knobs: MorphKnobs, picture: Picture) -> None:
    points = points_of(scene)
    yours, best = _scored(points, knobs.line, knobs, picture)
    chart = picture.chart("surface", "The NLL of every line", INTERCEPTS, SLOPES)
    across, up = chart.x.grid(41), chart.y.grid(41)
    nll = loss_surface(points.x, points.y, best.coefficients, across, up, noise=NOISE).nll
    # Evenly spaced rings show the valley floor, where evenly spaced heights would show only its walls.
    chart.contours(across, up, np.sqrt(np.maximum(nll - best.nll, 0)).round(3))
    intercept, slope = best.coefficients
    chart.points(intercept, slope, symbol="diamond", ink="fit", label="Smallest NLL")
    chart.handles.append(Handle("Your line", knobs.intercept, knobs.slope, "knobs.intercept", "knobs.slope"))
    _draw_data(picture, points, knobs.line, yours)
    tilt, excess = from_the_best(points, knobs)
    picture.say(5, tilt=abs(tilt), excess=excess)
    chart.summary = (
        f"The contours are long ellipses. The NLL is smallest at intercept {number(intercept, 3)} "
        f"and slope {number(slope, 3)}."
    )


def draw_five(scene: Scene, knobs: MorphKnobs, picture: Picture) -> None:
    """Five scores against the slope of a line through the middle of the points."""
    points, picture.layout = points_of(scene), "hero"
    if not len(points):
        raise InputError("edits.removed", "there are no points left")
    line = (float(points.y.mean() - knobs.slope * points.x.mean()), knobs.slope)
    yours, best = _scored(points, line, knobs, picture)
    slopes, optimum = SLOPES.grid(), float(best.coefficients[1])
    centred = (float(points.y.mean()), optimum)
    totals = loss_profile(points.x - points.x.mean(), points.y, centred, 1, slopes, noise=NOISE)
    _draw_data(picture, points, line, yours)
    reach = 32.0
    high = picture.chart("maximised", "Larger is better", SLOPES, Axis("", -1.0, 1.15, "bare"))
    low = picture.chart("minimised", "Smaller is better", SLOPES, Axis("", 0, 1.0, "bare"))
    peak = float(totals.likelihood.max()) or 1.0
    high.hline(0, ink="ghost", width=1)
    scores: tuple[tuple[Chart, str, Floats, float, float, str, Dash], ...] = (
        (high, "Likelihood", totals.likelihood, yours.likelihood, peak, "density", None),
        (high, "Log-likelihood", totals.log_likelihood, yours.log_likelihood, reach, "spread", "dash"),
        (low, "NLL", totals.nll, yours.nll, reach, "residual", None),
        (low, "J", totals.j, yours.j, reach, "prior", "dash"),
        (low, "MSE", totals.mse, yours.mse, reach, "truth", "dot"),
    )
    for chart, name, curve, now, unit, ink, dash in scores:
        chart.line(slopes, curve / unit, ink=ink, width=2.5, label=name, dash=dash)
        chart.points(knobs.slope, now / unit, ink=ink)
    for chart in (high, low):
        chart.vline(optimum, ink="fit", width=1.5)
        chart.vline(knobs.slope, ink="guess", width=1, dash="dash")
        chart.summary = f"Every curve has its best value at the same slope, {number(optimum, 3)}."
    low.text(optimum, 1.0, "best", offset=(0.4, 0), ink="fit")


def best_line(scene: Scene, _: MorphKnobs) -> Changes:
    points = points_of(scene)
    intercept, slope = fit(points.x, points.y).coefficients
    return {"knobs.intercept": INTERCEPTS.clip(intercept), "knobs.slope": SLOPES.clip(slope)}


VIEW = View(draw, MorphKnobs, {"best-line": best_line}, step_aliases={"explain": "predict"})
