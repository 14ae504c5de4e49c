"""Ice creams sold in a day: the Poisson distribution, its loss, and the course's three losses together."""

import numpy as np

from whysquared.charts import Axis, Chart, Handle, Picture, number
from whysquared.charts.parts import draw_fit
from whysquared.lessons.yes_or_no.figure import score_at, two_decimals
from whysquared.lessons.yes_or_no.knobs import (
    BERNOULLI,
    HANDLE_TEMPERATURES,
    MEAN_LIMITS,
    POISSON,
    Line,
    OutcomeKnobs,
)
from whysquared.scene import Scene
from whysquared.stats import Gaussian, fit

# These data are made up.
TEMPERATURES = np.array([1, 3, 4, 6, 8, 10, 11, 13, 15, 17, 19, 20, 22, 24, 25, 27, 29, 30], dtype=float)
SOLD = np.array([0, 1, 0, 0, 2, 1, 3, 1, 2, 4, 2, 6, 5, 9, 6, 13, 10, 17], dtype=float)
BEST = fit(TEMPERATURES, SOLD, noise=POISSON)
STRAIGHT = fit(TEMPERATURES, SOLD)
EXAMPLE = 13
"""The day that the derivation follows."""

X, Y = Axis("temperature x (°C)", -1, 32), Axis("ice creams sold y", -3.5, 19.5)
COUNTS = np.arange(31.0)
HANDLE_INKS = "prior", "density"


def nll(line: Line) -> float:
    return float(POISSON.nll(SOLD, score_at(line, TEMPERATURES)).sum())


def _draw_curve(chart: Chart, line: Line, ink: str, label: str) -> None:
    x = chart.x.grid(45)
    chart.line(x, POISSON.link.inverse(score_at(line, x)), ink=ink, width=3, label=label)


def _draw_yours(knobs: OutcomeKnobs, picture: Picture, revealed: bool) -> Chart:
    line, picture.layout = knobs.count_curve, "banner"
    total = two_decimals(nll(line))
    picture.say(nll=total, least=two_decimals(BEST.nll))
    chart = picture.chart("data", f"Sales on {len(SOLD)} days", X, Y)
    if revealed:
        _draw_curve(chart, (BEST.coefficients[0], BEST.coefficients[1]), "fit", "Best curve")
        chart.coefficients = BEST.coefficients
    else:
        draw_fit(chart, STRAIGHT, ink="ghost", dash="dash", label="Least-squares line")
    _draw_curve(chart, line, "guess", "Your curve")
    chart.points(TEMPERATURES, SOLD, size=4, ink="data", label="Days")
    for x, name, ink in zip(HANDLE_TEMPERATURES, ("cold", "warm"), HANDLE_INKS, strict=True):
        label, mean, ink = f"Mean count at {x:g} °C", getattr(knobs, name), "guess" if revealed else ink
        chart.handles.append(Handle(label, x, mean, None, f"knobs.{name}", None, MEAN_LIMITS, ink, grip=True))
    chart.summary = f"More ice creams are sold on warmer days. The NLL of your curve is {total}."
    return chart


def draw_distributions(_: Scene, knobs: OutcomeKnobs, picture: Picture) -> None:
    _draw_yours(knobs, picture, revealed=False)
    means = np.array([knobs.cold, knobs.warm])
    probabilities = POISSON.probability(COUNTS, POISSON.link(means)[:, None])
    across, up = Axis("ice creams sold y", -0.8, COUNTS[-1] + 0.8), Axis("probability P", 0, 0.42)
    title = "The Poisson distribution at each handle"
    chart = picture.chart("distributions", title, across, up.covering(probabilities.ravel()))
    for heights, x, ink, side in zip(probabilities, HANDLE_TEMPERATURES, HANDLE_INKS, (-1, 1), strict=True):
        fill = 0.85 if side < 0 else 0.25
        chart.bars(
            COUNTS, 0.0, COUNTS + 0.4 * side, heights, ink=ink, fill=fill, width=1, label=f"At {x:g} °C"
        )
    spreads = np.sqrt(POISSON.variance(means))
    chart.summary = " ".join(
        f"At {x:g} °C the mean is {number(mean, 3)} and the standard deviation is {number(spread, 3)}."
        for x, mean, spread in zip(HANDLE_TEMPERATURES, means, spreads, strict=True)
    )


def draw_example(_: Scene, knobs: OutcomeKnobs, picture: Picture) -> None:
    """Follows one day from its mean to its loss."""
    x, y = TEMPERATURES[EXAMPLE], SOLD[EXAMPLE]
    z = score_at(knobs.count_curve, x)
    mean, loss = float(POISSON.link.inverse(z)), float(POISSON.nll(y, z))
    picture.say(3, mean=mean, actual=float(POISSON.probability(y, z)), loss=two_decimals(loss))
    sales = _draw_yours(knobs, picture, revealed=True)
    sales.points(x, y, symbol="diamond", size=7, ink="outlier", label="Example")
    across, up = Axis("predicted mean μ", 0, 22), Axis("loss −log P", 0, 12)
    chart = picture.chart("loss", f"The loss for the day with {y:g} sales", across, up)
    grid = np.geomspace(0.8, across.high, 45)
    chart.line(grid, POISSON.nll(y, POISSON.link(grid)), ink="residual", width=3, label="Poisson loss")
    chart.points(mean, loss, symbol="diamond", size=7, ink="outlier")
    chart.summary = (
        f"The loss is smallest when the mean is {y:g}, and it rises faster for a mean that is too low. "
        f"Your curve gives a mean of {number(mean, 3)} and a loss of {two_decimals(loss)}."
    )


def draw_three_losses(_: Scene, __: OutcomeKnobs, picture: Picture) -> None:
    chart = picture.chart("losses", "Three losses", Axis("output z of the model", -4, 5), Axis("NLL", 0, 8))
    z = chart.x.grid(91)
    gaussian, poisson = Gaussian(1.0).nll(1.5 - z), np.minimum(POISSON.nll(3, z), 2 * chart.y.high)
    chart.line(z, gaussian, ink="spread", width=3, dash="dash", label="Gaussian with σ = 1, for y = 1.5")
    chart.line(z, BERNOULLI.nll(1, z), ink="residual", width=3, label="Bernoulli, for y = 1")
    chart.line(z, poisson, ink="density", width=3, dash="dot", label="Poisson, for y = 3")
    chart.summary = (
        "The Gaussian loss is a parabola that is lowest where z equals y. The Bernoulli loss falls towards 0 "
        "as z grows. The Poisson loss is lowest where the mean count equals y."
    )
