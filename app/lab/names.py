"""What models and their terms are called."""

from collections.abc import Sequence

from whysquared.charts.picture import number
from whysquared.scene import ModelSpec, Terms, Variables
from whysquared.stats.diagnostics.wording import numbered_row
from whysquared.stats.formatting import listed, power_name

_CURVES = ("constant", "straight line", "quadratic", "cubic")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def curve(degree: int) -> str:
    return _CURVES[degree] if degree < len(_CURVES) else f"degree {degree}"


def describe(model: ModelSpec, has_assumed_scale: bool, terms: Terms, variables: Variables) -> str:
    """The family, then whatever differs from a plain straight line."""
    noise = model.noise.build()
    settings = [f"{each.symbol} = {number(getattr(noise, name))}" for name, each in noise.parameters.items()]
    spread_degree = f" of degree {model.log_scale_degree}" * (model.log_scale_degree > 1)
    named = zip(symbols(len(variables.x)), variables.x, strict=True)
    left_out = [symbol for symbol, name in named if name in terms.without and len(variables.x) > 1]
    weights = variables.weights_are.replace("_", " ")
    is_rescaled = weights == "error bars" and terms.rescale_errors
    parts = [
        f"{noise.label} ({', '.join(settings)})" if settings else noise.label,
        model.degree != 1 and curve(model.degree),
        model.log_scale_degree and f"varying {noise.scale_symbol}{spread_degree}",
        has_assumed_scale and f"assumed {noise.scale_symbol}",
        "log–log" if terms.log_x and terms.log_y else "log x" if terms.log_x else terms.log_y and "log y",
        not model.intercept and "no intercept",
        model.prior_sd and f"prior σ₀ = {number(model.prior_sd, 3)}",
        left_out and f"without {listed(left_out)}",
        variables.group is not None and ("groups ignored" if terms.ignore_groups else "groups"),
        variables.weights is not None
        and (f"{weights} ignored" if terms.ignore_weights else f"{'rescaled ' * is_rescaled}{weights}"),
    ]
    return ", ".join(part for part in parts if isinstance(part, str))


def logged(name: str, log: bool) -> str:
    return f"log {name}" if log else name


def symbols(count: int) -> list[str]:
    return ["x"] if count == 1 else [f"x{index + 1}".translate(_SUBSCRIPTS) for index in range(count)]


def powers(variables: Sequence[str], degree: int) -> list[str]:
    """The names of a polynomial's terms after the intercept."""
    higher = [power_name(variables[0], power) for power in range(2, degree + 1)]
    return [*variables, *higher] if degree else []


def row_count(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"


def point_name(point: int) -> str:
    return numbered_row(point) if point >= 0 else "an added point"
