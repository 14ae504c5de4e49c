"""What models and their terms are called."""

from collections.abc import Iterator

from whysquared.charts.picture import number
from whysquared.scene import ModelSpec, Terms, Variables
from whysquared.stats import Noise
from whysquared.stats.diagnostics.wording import numbered_row
from whysquared.stats.formatting import listed

_CURVES = ("constant", "straight line", "quadratic", "cubic")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def curve(degree: int) -> str:
    return _CURVES[degree] if degree < len(_CURVES) else f"degree {degree}"


def traits(model: ModelSpec, has_assumed_scale: bool, terms: Terms, variables: Variables) -> Iterator[str]:
    """The family, then whatever differs from a plain straight line."""
    noise = model.noise.build_any()
    settings = [f"{each.symbol} = {number(getattr(noise, name))}" for name, each in noise.parameters.items()]
    yield f"{noise.label} ({', '.join(settings)})" if settings else noise.label
    if model.degree != 1:
        yield curve(model.degree)
    if isinstance(noise, Noise) and (degree := model.log_scale_degree):
        yield f"varying {noise.scale_symbol}" + (f" of degree {degree}" if degree > 1 else "")
    if isinstance(noise, Noise) and has_assumed_scale:
        yield f"assumed {noise.scale_symbol}"
    if terms.log_x:
        yield "log–log" if terms.log_y else "log x"
    elif terms.log_y:
        yield "log y"
    if not model.intercept:
        yield "no intercept"
    if model.prior_sd:
        yield f"prior σ₀ = {number(model.prior_sd, 3)}"
    named = zip(symbols(len(variables.x)), variables.x, strict=True)
    if left_out := [symbol for symbol, name in named if name in terms.without and len(variables.x) > 1]:
        yield f"without {listed(left_out)}"
    if variables.group is not None:
        yield "groups ignored" if terms.ignore_groups else "groups"
    if variables.weights is not None:
        weights = variables.weights_are.replace("_", " ")
        if terms.ignore_weights:
            yield f"{weights} ignored"
        else:
            yield "rescaled error bars" if weights == "error bars" and terms.rescale_errors else weights


def logged(name: str, log: bool) -> str:
    return f"log {name}" if log else name


def symbols(count: int) -> list[str]:
    return ["x"] if count == 1 else [f"x{index + 1}".translate(_SUBSCRIPTS) for index in range(count)]


def row_count(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"


def point_name(point: int) -> str:
    return numbered_row(point) if point >= 0 else "an added point"
