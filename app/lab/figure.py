"""The lab's picture: charts, tables, the verdict and the checks."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from whysquared.charts.picture import Picture, Slider
from whysquared.charts.view import View
from whysquared.errors import InputError
from whysquared.lab import checks, names, scores
from whysquared.lab.analysis import Analysis, LabKnobs, can_cross_validate, can_cross_validate_mid_drag
from whysquared.lab.charts import draw_data, drawn_rows
from whysquared.lab.diagnostics import DiagnosticPlots
from whysquared.lab.verdict import verdict
from whysquared.scene import BuiltIn, Rival, Scene, Table, Terms
from whysquared.stats import MAX_PREDICTORS, MAX_ROWS, quietly

OPENING = Scene(page="lab", data=BuiltIn(name="engel"), rivals=(Rival(terms=Terms(log_x=True, log_y=True)),))


@quietly()
def draw(scene: Scene, knobs: LabKnobs, picture: Picture) -> None:
    analysis = Analysis(scene, knobs)
    postponed = picture.mid_drag and not can_cross_validate_mid_drag(scene)
    if can_cross_validate(scene) and not postponed:
        for fitted in analysis.fits.values():
            fitted.cross_validate(knobs.level)
    letter, chosen_fit, rows = analysis.chosen.letter, analysis.chosen_fit, drawn_rows(analysis)
    headline, reason = verdict(list(analysis.fits.values()), len(analysis.candidates))
    if postponed:
        headline, reason = "Still moving.", "The held-out scores and the verdict follow when you let go."
    found = checks.findings(chosen_fit)

    if not (chosen_fit and knobs.plot == "all"):
        chart = draw_data(picture, analysis, knobs, rows)
        fit = scores.equation(chosen_fit) if chosen_fit else "no fit"
        count = names.row_count(len(analysis.points))
        chart.summary = f"{count}. Model {letter}: {fit}. {headline}"
    if chosen_fit:
        picture.layout = "grid" if knobs.plot == "all" else "hero"
        DiagnosticPlots(picture, chosen_fit, rows, knobs).draw()
        picture.tables["coefficients"] = scores.coefficients(analysis, chosen_fit)
    else:
        picture.note([f"Model {letter} has no fit: {analysis.errors[letter]}."])

    picture.tables["comparison"] = scores.comparison(analysis)
    picture.sliders.update(_sliders(analysis))
    picture.say(headline=headline, reason=reason, letter=letter, checks=checks.summary(found))
    picture.say(rows=" ".join(_row_notes(scene, analysis, len(rows))))
    picture.say(notes=" ".join(_score_notes(scene, analysis, postponed)))
    picture.say(goodness=scores.goodness(chosen_fit) if chosen_fit else "There is no fit.")
    for name, (state, finding) in found.items():
        picture.values |= {f"{name}_state": state, f"{name}_finding": finding}


def _row_notes(scene: Scene, analysis: Analysis, drawn: int) -> Iterator[str]:
    fitted = len(analysis.points)
    if drawn < fitted:
        yield f"The fits use all {fitted:,} rows; the charts draw {drawn:,}, the most extreme included."
    else:
        yield f"{names.row_count(fitted)} fitted."
    if isinstance(scene.data, Table):
        complete = len(analysis.all_points) - len(scene.edits.added)
        if missing := len(scene.data.columns[0].values) - complete:
            yield f"{names.row_count(missing)} left out for a missing value."
    if len(analysis.excluded):
        yield f"{names.row_count(len(analysis.excluded))} excluded by you."


def _score_notes(scene: Scene, analysis: Analysis, postponed: bool) -> Iterator[str]:
    fits = analysis.fits.values()
    if any(fitted.candidate.terms.log_y for fitted in fits):
        yield "So that all compare, a model of log y is scored on y itself: Σ log y is added to its NLL."
    if any(fitted.candidate.model.prior_sd for fitted in fits):
        yield "AIC does not apply to a model with a prior."
    if not can_cross_validate(scene):
        yield "These models are too slow to refit on so many rows, so there is no held-out NLL."
    elif not postponed and any(fitted.has_maximum and not fitted.held_out for fitted in fits):
        yield "A model with no held-out NLL has no best fit once rows are held out: it asks too much of them."
    for letter, fitted in analysis.fits.items():
        yield from (f"{letter}: {notice.message}" for notice in fitted.fit.notices)


def _sliders(analysis: Analysis) -> dict[str, Slider]:
    """The ranges come from least squares, so that moving either slider does not change them."""
    scale = slope = 1.0
    if analysis.chosen_fit:
        ols = analysis.chosen_fit.ols
        scale = ols.ml_scale or 1.0
        with suppress(InputError):
            slope = float(np.abs(ols.coefficients[ols.intercept :]).max(initial=0)) or 1.0
    scale, slope = (float(f"{min(max(size, 1e-90), 1e90):.2g}") for size in (scale, slope))
    return {
        "model.noise.scale": Slider(scale / 20, scale * 20, scale),
        "model.prior_sd": Slider(slope / 1000, slope * 10, slope),
    }


VIEW = View(draw, LabKnobs, is_slow=lambda _: True, max_rows=MAX_ROWS, max_predictors=MAX_PREDICTORS)
