"""What σ controls: densities beside their losses, the NLL's two terms against σ, and the bias of SSE/n."""

from functools import lru_cache, partial

import numpy as np
from pydantic import Field

from whysquared.charts import Axis, Chart, Handle, Knobs, Picture, View, number
from whysquared.charts.parts import draw_bells, draw_fit, draw_points
from whysquared.charts.picture import TextRow, TextTable
from whysquared.scene import Changes, Points, Scene, points_of
from whysquared.stats import Fit, Floats, Gaussian, Histogram, fit, histogram, refit, scale_profile, simulate

THREE = ((0.5, "low", -0.25, -1.5), (1.0, "middle", -1.1, -2.4), (1.8, "high", -2.5, -2.3))
"""Each σ, its ink, and the residuals at which its density and its loss are labelled."""
ESTIMATES = Axis("estimate of σ²", 0, 3)
RESIDUALS = Axis("residual r", -4, 4)
SIGMAS = Axis(
    "assumed σ (log scale)", 0.25, 8, "log", [(sigma, f"{sigma:g}") for sigma in (0.25, 0.5, 1, 2, 4, 8)]
)
ONE_RESIDUAL = 1.4
"""The challenge has this residual and no other."""
REPEATS = 4_000


class SigmaKnobs(Knobs):
    sigma: float = Field(1.0, ge=SIGMAS.low, le=SIGMAS.high)
    r: float = Field(2.0, ge=RESIDUALS.low, le=RESIDUALS.high)
    log_term: bool = True
    n: int = Field(4, ge=3, le=40)
    seed: int = Field(1, ge=0, le=2**31)


def _fitted(scene: Scene, knobs: SigmaKnobs, picture: Picture) -> tuple[Points, Fit]:
    """Fits at the assumed σ, and says the live numbers."""
    points = points_of(scene)
    best = fit(points.x, points.y, noise=Gaussian(knobs.sigma))
    picture.say(3, sigma=knobs.sigma, best=best.ml_scale, sse=best.sse, slope=best.coefficients[1])
    picture.say(penalty=best.penalty_term, log=best.log_term, nll=best.nll)
    return points, best


def draw_data(scene: Scene, knobs: SigmaKnobs, picture: Picture) -> None:
    _draw_bells_on_fit(picture, *_fitted(scene, knobs, picture))


def _draw_bells_on_fit(picture: Picture, points: Points, best: Fit) -> None:
    chart = picture.chart("data", "Points and the best line", Axis("x", -0.5, 10.5), Axis("y", -3, 14))
    at = np.array([1.0, 4.0, 7.0])
    draw_bells(chart, at, best.predict(at), best.noise, 3.5, ink="density", label="Assumed Gaussian")
    draw_fit(chart, best, ink="fit", width=3, label="Best line")
    draw_points(chart, points)
    chart.coefficients = best.coefficients
    chart.summary = (
        f"Gaussians with σ = {number(best.scale, 3)} on a line of slope {number(best.coefficients[1], 3)}."
    )


def _loss_chart(picture: Picture, title: str) -> Chart:
    return picture.chart("loss", title, RESIDUALS, Axis("loss (nats)", -0.8, 6))


def draw_loss(scene: Scene, knobs: SigmaKnobs, picture: Picture) -> None:
    points, best = _fitted(scene, knobs, picture)
    _draw_bells_on_fit(picture, points, best)
    chart = _loss_chart(picture, "The loss, −log p(r)")
    r = chart.x.grid()
    quadratic, log_term = best.noise.terms(r)
    chart.band((r[0], r[-1]), log_term, 0.0, ink="spread", width=1, fill=0.2, label="Log term")
    chart.band(r, quadratic + log_term, log_term, ink="residual", width=3, label="Quadratic term")
    draw_points(chart, points, best.residuals, best.noise.nll(best.residuals))
    chart.summary = f"A parabola whose lowest point is {number(float(log_term), 3)}, at a residual of zero."


def _draw_pair(density: Chart, loss: Chart, sigma: float, log_term: bool, ink: str) -> None:
    r, noise = density.x.grid(201), Gaussian(sigma)
    quadratic, constant = noise.terms(r)
    density.band(r, noise.density(r), 0.0, width=3.5, fill=0.08, ink=ink)
    loss.line(r, quadratic + log_term * constant, width=3.5, ink=ink)


def _density_chart(picture: Picture) -> Chart:
    return picture.chart("density", "The density, p(r)", RESIDUALS, Axis("density p(r)", 0, 0.88))


def draw(scene: Scene, knobs: SigmaKnobs, picture: Picture, probe: bool = False) -> None:
    """Three densities beside their losses. With `probe`, a residual can be dragged across them."""
    _fitted(scene, knobs, picture)
    density = _density_chart(picture)
    loss = _loss_chart(
        picture, "The loss, −log p(r)" if knobs.log_term else "The quadratic term only, r²/(2σ²)"
    )
    rows = []
    for sigma, ink, on_density, on_loss in THREE:
        noise, name = Gaussian(sigma), f"σ = {sigma:g}"
        _draw_pair(density, loss, sigma, knobs.log_term, ink)
        at = np.array([knobs.r, on_density, on_loss])
        heights, (quadratic, constant) = noise.density(at), noise.terms(at)
        costs = quadratic + knobs.log_term * constant
        density.text(on_density, heights[1], name, anchor="end", offset=(-0.5, 0.6), ink=ink)
        if sigma > 1:
            loss.text(on_loss, costs[2], name, anchor="end", offset=(-0.6, -0.8), ink=ink)
        else:
            loss.text(on_loss, costs[2], name, offset=(0.6, 0.3), ink=ink)
        terms = (quadratic[0], constant, costs[0]) if knobs.log_term else (quadratic[0],)
        rows.append(TextRow([name, *(f"{term:.3f}" for term in terms)], ink))
        if probe:
            density.points(knobs.r, heights[0], ink=ink)
            loss.points(knobs.r, costs[0], ink=ink)
    if probe:
        for chart, height in ((density, 0.82), (loss, -0.4)):
            chart.vline(knobs.r, ink="guess", width=1, dash="dash")
            chart.handles.append(Handle("The residual", knobs.r, height, sets_x="knobs.r", grip=True))
            if picture.for_export:
                chart.text(
                    knobs.r, height, f"r = {number(round(knobs.r, 2), 3)}", offset=(0.4, 0), ink="guess"
                )
    head = [f"At r = {number(round(knobs.r, 2), 3)}", "Quadratic term"]
    head += ["Log term", "Loss"] if knobs.log_term else []
    picture.tables["costs"] = TextTable(head, rows)
    density.summary = (
        "Three Gaussian densities, p(r) = exp(−r²/(2σ²))/√(2πσ²). Each has area 1, so a narrower curve has "
        "a higher peak."
    )
    formula = "−log p(r) = r²/(2σ²) + ½ log(2πσ²)" if knobs.log_term else "r²/(2σ²)"
    ending = "It is also higher at r = 0, so they cross." if knobs.log_term else "All are zero at r = 0."
    loss.summary = f"Three parabolas, {formula}. A larger σ gives a flatter parabola. {ending}"


def draw_one_point(scene: Scene, knobs: SigmaKnobs, picture: Picture) -> None:
    _fitted(scene, knobs, picture)
    density, loss = _density_chart(picture), _loss_chart(picture, "The loss, −log p(r)")
    _draw_pair(density, loss, knobs.sigma, True, "density")
    noise, r = Gaussian(knobs.sigma), np.array(ONE_RESIDUAL)
    height, cost = float(noise.density(r)), float(noise.nll(r))
    for chart, value in ((density, height), (loss, cost)):
        chart.segments(ONE_RESIDUAL, 0.0, ONE_RESIDUAL, value, ink="residual", width=2.5)
        chart.points(ONE_RESIDUAL, value, size=6)
        chart.summary = f"At r = {ONE_RESIDUAL}, the height of this curve is {number(value, 4)}."
    picture.say(cost=cost, height=height)


def draw_profile(scene: Scene, knobs: SigmaKnobs, picture: Picture) -> None:
    points, best = _fitted(scene, knobs, picture)
    picture.layout = "hero"
    chart = picture.chart("tug", "The NLL for each σ", SIGMAS, Axis("total loss (nats)", -12, 80))
    sigmas = chart.x.grid()
    totals = scale_profile(best.residuals, sigmas)
    chart.line(sigmas, totals.penalty_term, ink="residual", dash="dash", label="Quadratic terms")
    chart.line(sigmas, totals.log_term, ink="spread", dash="dot", width=2.5, label="Log terms")
    chart.line(sigmas, totals.nll, ink="data", width=3.5, label="NLL (their sum)")
    if best.ml_scale:
        chart.vline(best.ml_scale, ink="fit", width=1)
        chart.text(best.ml_scale, chart.y.high, "smallest NLL", offset=(0.4, 0), ink="fit")
    chart.handles.append(Handle("The assumed σ", knobs.sigma, best.nll, sets_x="knobs.sigma", ink="density"))
    _draw_bells_on_fit(picture, points, best)
    chart.summary = (
        f"The NLL falls steeply to its minimum at σ = {number(best.ml_scale, 3)}, then rises slowly."
    )


@lru_cache(maxsize=64)
def sums_of_squares(n: int, seed: int) -> Floats:
    """Of lines fitted to many samples whose true σ is 1."""
    samples = simulate(n=n, seed=seed, sigma=1.0, coefficients=(2, 0.7), repeats=REPEATS)
    return refit(samples.x, samples.y).sse


@lru_cache(maxsize=128)
def _estimates(n: int, seed: int, divisor: int) -> tuple[float, Histogram]:
    """The average and the histogram of SSE / divisor."""
    estimates = sums_of_squares(n, seed) / divisor
    return float(estimates.mean()), histogram(estimates, ESTIMATES.low, ESTIMATES.high)


def draw_bias(scene: Scene, knobs: SigmaKnobs, picture: Picture) -> None:
    _fitted(scene, knobs, picture)
    picture.layout = "column"
    picture.say(points=knobs.n)
    estimators = [("biased", "SSE/n", knobs.n, "residual"), ("fair", "SSE/(n − 2)", knobs.n - 2, "fit")]
    for name, title, divisor, ink in estimators:
        chart = picture.chart(name, f"Histogram of {title}", ESTIMATES, Axis("", 0, 2.6, "bare"))
        average, bars = _estimates(knobs.n, knobs.seed, divisor)
        chart.bars(bars.edges[:-1], 0.0, bars.edges[1:], bars.density, ink=ink, fill=0.35)
        chart.vline(1.0, ink="truth", dash="dash", label="True σ²")
        chart.vline(average, ink=ink, width=3, label="Average estimate")
        chart.summary = f"The average of {title} is {number(average, 3)}. The true σ² is 1."
        picture.say(**{name: f"{average:.2f}"})


def best_sigma(scene: Scene, _: SigmaKnobs) -> Changes:
    points = points_of(scene)
    return {"knobs.sigma": SIGMAS.clip(fit(points.x, points.y).ml_scale)}


draw_probed = partial(draw, probe=True)
VIEW = View(draw, SigmaKnobs, {"best-sigma": best_sigma})
