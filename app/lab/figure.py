"""The lab's picture: charts, tables, the verdict and the checks."""

from collections.abc import Iterator

import numpy as np

from whysquared.charts.picture import Picture, Slider
from whysquared.charts.view import View
from whysquared.lab import captions, cards, names, scores
from whysquared.lab.analysis import Analysis, can_cross_validate
from whysquared.lab.charts.data import draw_data
from whysquared.lab.charts.diagnostics import NoisePlots, Plots
from whysquared.lab.charts.discrete import BernoulliPlots, PoissonPlots
from whysquared.lab.charts.plotter import Plotter
from whysquared.lab.knobs import LabKnobs
from whysquared.lab.models import FittedModel
from whysquared.scene import BuiltIn, Rival, Scene, Table, Terms
from whysquared.scene.size import size_of_scene
from whysquared.stats import MAX_PREDICTORS, MAX_ROWS, DiscreteFit, Fit, quietly

OPENING = Scene(page="lab", data=BuiltIn(name="engel"), rivals=(Rival(terms=Terms(log_x=True, log_y=True)),))


_MID_DRAG = cards.blank("Waiting", "This check is made again when you let go.") | {
    "headline": "The verdict is waiting.",
    "reason": "The held-out scores, the checks and the intervals are computed when you let go.",
    "goodness": "",
    "offer": "",
}
_NO_FIT = cards.blank("No fit", "This model has no fit to check.") | {"goodness": "This model has no fit."}


@quietly()
def draw(scene: Scene, knobs: LabKnobs, picture: Picture) -> None:
    analysis = Analysis(scene, knobs)
    plotter = Plotter(picture, analysis, knobs)
    letter, chosen = analysis.chosen.letter, analysis.chosen_fit
    if not (chosen and knobs.plot == "all"):
        data = draw_data(plotter)
    if chosen:
        picture.layout = "grid" if knobs.plot == "all" else "hero"
        _diagnostic_plots(plotter, chosen).draw()
    if picture.for_export:
        captions.write_caption(picture, analysis, len(plotter.drawn))
        return
    picture.values |= _MID_DRAG if picture.mid_drag else _conclusions(analysis, knobs)
    if "verdict" in scene.exercise.hidden:
        picture.say(headline="", reason="", offer="")
    if not (chosen and knobs.plot == "all"):
        summary = "" if picture.mid_drag else f"{_data_summary(analysis)} {picture.values['headline']}"
        data.summary = summary.strip()
    if chosen:
        picture.tables["coefficients"] = scores.coefficients(analysis, chosen, picture.mid_drag)
    else:
        picture.note([f"Model {letter} has no fit: {analysis.errors[letter]}."])
    picture.tables["comparison"] = scores.comparison(analysis, picture.mid_drag)
    picture.sliders.update(_sliders(analysis))
    rows = " ".join(_row_notes(analysis, len(plotter.drawn)))
    picture.say(letter=letter, rows=rows, notes=" ".join(_score_notes(analysis, picture.mid_drag)))


def _diagnostic_plots(plotter: Plotter, fitted: FittedModel) -> Plots[Fit] | Plots[DiscreteFit]:
    if isinstance(fitted.fit, Fit):
        return NoisePlots(plotter, fitted, fitted.fit)
    return (BernoulliPlots if fitted.is_binary else PoissonPlots)(plotter, fitted, fitted.fit)


def _verdict(analysis: Analysis) -> tuple[str, str]:
    """Its headline and its reason."""
    if offer := analysis.offer:
        return offer.headline, offer.reason
    if (verdict := analysis.comparison) and (len(analysis.fits) > 1 or not analysis.errors):
        left_out = [f"{letter} has no fit, so it is not compared." for letter in analysis.errors]
        return verdict.headline, " ".join([verdict.reason, *left_out])
    return "There is nothing to compare yet.", "That needs two models with a fit."


def _conclusions(analysis: Analysis, knobs: LabKnobs) -> dict[str, str]:
    (headline, reason), chosen = _verdict(analysis), analysis.chosen_fit
    said = {"headline": headline, "reason": reason, "offer": analysis.offer.family if analysis.offer else ""}
    if chosen is None:
        return said | _NO_FIT
    goodness = scores.goodness(chosen, knobs.level if knobs.band else None)
    return said | cards.filled(analysis.checks) | {"goodness": goodness}


def _data_summary(analysis: Analysis) -> str:
    points, chosen = analysis.rows.points, analysis.chosen_fit
    groups = len(analysis.rows.group_labels)
    text = names.row_count(len(points)) + (f" in {groups} groups." if groups > 1 else ".")
    if chosen is None:
        return text
    is_line = points.x.ndim == 1 and chosen.fit.degree == 1
    if is_line and (slope := chosen.coefficients[int(chosen.fit.intercept)]):
        trend = "rises" if slope > 0 else "falls"
        within = ", within each group" if chosen.candidate.has_shifts else ""
        what = "probability that y is 1" if chosen.is_binary else points.y_name
        text += f" The fitted {what} {trend} as {points.x_names[0]} grows{within}."
    return f"{text} Model {analysis.chosen.letter} is {scores.equation(chosen)}."


def _row_notes(analysis: Analysis, drawn: int) -> Iterator[str]:
    scene, rows = analysis.scene, analysis.rows
    fitted = len(rows.points)
    if not analysis.fits:
        yield f"{names.row_count(fitted)}."
    else:
        yield f"The fits use all {fitted:,} rows." if drawn < fitted else f"{names.row_count(fitted)} fitted."
    if labels := rows.points.y_labels:
        yield f"y is 1 for “{labels[1]}” and 0 for “{labels[0]}”."
    if drawn < fitted:
        yield "The charts draw only some of them. Zoom in to see more."
    if isinstance(scene.data, Table):
        complete = len(rows.all_points) - len(scene.edits.added)
        if missing := len(scene.data.columns[0].values) - complete:
            yield f"{names.row_count(missing)} left out because a value is missing."
    if len(rows.excluded):
        yield f"{names.row_count(len(rows.excluded))} excluded by you."


def _score_notes(analysis: Analysis, mid_drag: bool) -> Iterator[str]:
    candidates = [fitted.candidate for fitted in analysis.fits.values()]
    if any(each.terms.log_y for each in candidates):
        yield "To make it comparable, a model of log y is scored on y itself: Σ log y is added to its NLL."
    if any(each.terms.log_y and each.weighting == "error_bars" for each in candidates):
        yield "For log y, each error bar is divided by its y. This is accurate if it is much smaller than y."
    if any(each.model.prior_sd for each in candidates):
        yield "AIC does not apply to a model with a prior."
    scored = analysis.comparison.models if not mid_drag and analysis.comparison else []
    if not can_cross_validate(analysis.scene):
        yield "These models are too slow to refit on so many rows, so there is no held-out NLL."
    elif any(np.isfinite(each.nll) and np.isnan(each.held_out_nll) for each in scored):
        yield "A model has no held-out NLL if it cannot be fitted once some rows are held out."
    for letter, fitted in analysis.fits.items():
        # The notices of a discrete fit are about its intervals, and are nearly the same under every curve.
        if fitted is analysis.chosen_fit or isinstance(fitted.fit, Fit):
            yield from (f"{letter}: {notice.message}" for notice in fitted.fit.notices)


def _sliders(analysis: Analysis) -> dict[str, Slider]:
    """The ranges come from least squares, so that moving either slider does not change them."""
    scale = slope = 1.0
    if (plain := analysis.least_squares) and isinstance(plain.fit, Fit):
        scale = plain.fit.ml_scale or 1.0
        slope = float(np.abs(plain.coefficients[plain.fit.intercept :]).max(initial=0)) or 1.0
    if analysis.chosen.model.noise.is_discrete and len(x := analysis.rows.points.x) > 1:
        # A slope matters once it changes the log-odds or the log of the mean by about 1 across the data.
        spread = float(np.nan_to_num(analysis.chosen.inputs(x).std(axis=0)).min(initial=np.inf))
        slope = 2 / spread if 0 < spread < np.inf else 1.0
    scale, slope = (float(f"{min(max(size, 1e-90), 1e90):.2g}") for size in (scale, slope))
    return {
        "model.noise.scale": Slider(scale / 20, scale * 20, scale),
        "model.prior_sd": Slider(slope / 1000, slope * 10, slope),
    }


VIEW = View(
    draw,
    LabKnobs,
    is_slow=lambda _: True,
    size_mid_drag=size_of_scene,
    max_rows=MAX_ROWS,
    max_predictors=MAX_PREDICTORS,
)
