"""What the lab's charts call its models: letters on the page, and words in an exported figure."""

from collections.abc import Iterator
from unicodedata import normalize

from whysquared.charts import Dash, Picture, number
from whysquared.lab import names, scores
from whysquared.lab.analysis import Analysis
from whysquared.lab.models import Candidate, FittedModel
from whysquared.stats.formatting import capitalised, listed

MAX_WRITTEN_SHIFTS = 7
_DASHES: tuple[Dash, ...] = ("dash", "dashdot", "longdash")
_ORDINALS = ("first", "second", "third", "fourth")


class ModelNames:
    def __init__(self, analysis: Analysis, in_words: bool) -> None:
        self._analysis, self.in_words = analysis, in_words

    def of(self, candidate: Candidate) -> str:
        """Such as "B", or "the Laplace model (quadratic, log y)"."""
        if not self.in_words:
            return candidate.letter
        alike = [each for each in self._analysis.candidates if each.label == candidate.label]
        which = f"{_ORDINALS[alike.index(candidate)]} " if len(alike) > 1 else ""
        family = candidate.model.noise.build_any().label
        traits = candidate.label.removeprefix(family).replace("(", "").replace(")", "").strip(", ")
        return f"the {which}{family} model" + (f" ({traits})" if traits else "")

    def label(self, candidate: Candidate) -> str:
        return capitalised(self.of(candidate).removeprefix("the "))

    def own(self, candidate: Candidate, thing: str) -> str:
        """Such as "B’s band", or "Band of the Laplace model"."""
        if not self.in_words:
            return f"{candidate.letter}’s {thing}"
        return capitalised(thing if len(self._analysis.fits) == 1 else f"{thing} of {self.of(candidate)}")

    def dash(self, rival: Candidate) -> Dash:
        """Without their letters, curves need dashes of their own to be told apart in black and white."""
        rivals = [each for each in self._analysis.candidates if each is not self._analysis.chosen]
        return _DASHES[rivals.index(rival) if self.in_words else 0]


def write_caption(picture: Picture, analysis: Analysis, drawn: int) -> None:
    """It gives the models and the rows, and no score, check or verdict, which an exercise may hide."""
    for chart in picture.charts:
        chart.summary = ""
    called = ModelNames(analysis, in_words=True)
    for candidate in analysis.candidates:
        fitted = analysis.fits.get(candidate.letter)
        facts = f"{scores.written_out(fitted)}.{_shifts(fitted)}" if fitted else "no fit."
        picture.caption.append(f"{called.label(candidate)}: {facts}")
    rows = " ".join(_about_rows(analysis, drawn))
    picture.caption.append(f"{picture.caption.pop()} {rows}" if len(analysis.candidates) == 1 else rows)


def _shifts(fitted: FittedModel) -> str:
    """The equation says only "group shift"."""
    first, *others = fitted.fit.group_labels or ("",)
    if not 0 < len(others) <= MAX_WRITTEN_SHIFTS:
        return ""
    sizes = zip(fitted.coefficients[-len(others) :], others, strict=True)
    shifts = [f"0 for {first}", *(f"{number(size)} for {label}" for size, label in sizes)]
    return f" The shift is {listed(shifts)}."


def _about_rows(analysis: Analysis, drawn: int) -> Iterator[str]:
    points = analysis.rows.points
    symbols = zip([*names.symbols(len(points.x_names)), "y"], [*points.x_names, points.y_name], strict=True)
    if meanings := [f"{symbol} is {name}" for symbol, name in symbols if normalize("NFKC", symbol) != name]:
        yield f"Here {listed(meanings)}."
    yield f"n = {len(points):,}."
    if drawn < len(points):
        yield "Every row is fitted, but only a sample is drawn."
