"""A PyTorch script that trains one model, and prints the lab's coefficients, scale and NLL."""

import math
from collections.abc import Iterator
from dataclasses import replace
from textwrap import dedent, indent

from whysquared.lab.exports import discrete, preamble
from whysquared.lab.models import FittedModel
from whysquared.scene import ModelSpec
from whysquared.stats import Fit, Noise, score_fit
from whysquared.stats.linear import notices

# The body of `nll(pred, scale, rounding)`, with PyTorch's own loss where it has one.
_LOSSES = {
    "gaussian": """
        # This loss takes the variance. Without full=True it leaves out log(2 pi) / 2.
        return F.gaussian_nll_loss(pred, y, scale**2, full=True, eps=0, reduction="none")""",
    "laplace": """
        z = (y - pred) / scale  # With no rounding, the next line is L1Loss.
        size = F.smooth_l1_loss(z, torch.zeros_like(z), beta=rounding, reduction="none")
        return size + torch.log(2 * scale)""",
    "huber": """
        z = (y - pred) / scale  # Our delta is in units of the scale, so the loss must take z.
        huber = F.huber_loss(z, torch.zeros_like(z), delta=delta, reduction="none")
        area = np.sqrt(2 * np.pi) * special.erf(delta / np.sqrt(2)) + 2 * np.exp(-delta**2 / 2) / delta
        return huber + torch.log(area * scale)""",
    "student_t": """
        noise = torch.distributions.StudentT(df, pred, scale, validate_args=False)
        return -noise.log_prob(y)""",
    "quantile": """
        z = (y - pred) / scale  # With no rounding, the next line is L1Loss.
        size = F.smooth_l1_loss(z, torch.zeros_like(z), beta=rounding, reduction="none")
        pinball = size / 2 + (tau - 0.5) * z
        return pinball + torch.log(scale / (tau * (1 - tau)))""",
}

# Any other family has only its numpy snippet, which gives a value and a slope.
_FROM_NUMPY = """def value_and_slope(z):
{snippet}

z = (y - pred) / scale
value, slope = map(torch.tensor, value_and_slope(z.detach().numpy()))
# The second term is 0. It passes the slope on to PyTorch.
return value + slope * (z - z.detach()) + torch.log(scale)"""

_COORDINATES = """
# Training is quickest on orthogonal columns and in units of the noise. A and B make that change.
Xw, yw = X * np.sqrt(w[:, None]), y * np.sqrt(w)
unit = {unit}
A = np.linalg.inv(np.linalg.qr({columns}, mode="r"))
B = np.linalg.inv(np.linalg.qr(S, mode="r"))
start = A @ ((Xw @ A).T @ yw) / unit**2
k = len(A)
"""

_LOSS = '''def model(v):
    """The coefficients and each row's scale, from the numbers v that are trained."""
    return start + A @ v[:k], unit * torch.exp(S @ (B @ v[k:])) / w.sqrt()


def loss(v{parameter}):
    coefficients, scale = model(v)
    return nll(X @ coefficients, scale{rounding}).sum(){prior}
'''

_DISCRETE_LOSS = '''def nll(pred):
    """The negative log-likelihood of each row. pred is {family.meaning}."""
    {family.pytorch}


def loss(v):
    coefficients = start + A @ v
    return nll(X @ coefficients).sum(){prior}
'''

_PRIOR = " + (prior @ coefficients).square().sum() / 2"

_TRAIN = """def train(v{parameter}):
    v = v.clone().requires_grad_()
    optimiser = torch.optim.LBFGS([v], max_iter=500, line_search_fn="strong_wolfe")

    def closure():
        optimiser.zero_grad()
        value = 1e9 * loss(v{rounding})  # Without this factor, L-BFGS ignores very small changes.
        value.backward()
        return value

    optimiser.step(closure)
    return v.detach()
"""

_ROUNDED = """# L-BFGS needs a smooth loss, so we round the corner, a little less each time.
for rounding in np.logspace(0, -9, 10):
    v = train(v, rounding)"""

_EXACT = """# This curve passes through every point, so the lab's scale is 0 and it shows no NLL.
# Training needs a scale above 0, so this script assumes a scale of 1."""

_TIE_BREAK = """# This loss can have ties or several minima, so compare with the fit that the lab found.
mean, spread = map(torch.tensor, {choice})
lab = torch.cat([torch.linalg.solve(raw @ A, mean - raw @ start), {to_spread}])
if not torch.allclose(v, lab, atol=1e-4):
    print(f"# Training found another fit, with the loss {{loss(v):.4f}}.")
    print(f"# The numbers below are those of the lab's fit, with the loss {{loss(lab):.4f}}.")
    v = lab"""


def _nll(noise: Noise) -> Iterator[str]:
    snippet = indent(dedent(noise.snippet).strip(), "    ")
    body = _LOSSES.get(noise.family) or _FROM_NUMPY.format(snippet=snippet)
    yield f"def nll(pred, scale{', rounding=0' if noise.corner else ''}):"
    yield '    """The negative log-likelihood of each row, with every constant."""'
    yield from (f"    {name} = {float(getattr(noise, name))!r}" for name in noise.parameters)
    yield indent(dedent(body).strip(), "    ")


def _as_tensors(arrays: str, model: ModelSpec) -> str:
    arrays += ", raw_scale" * bool(model.log_scale_degree) + ", prior" * bool(model.prior_sd)
    return (
        f"torch.set_default_dtype(torch.float64)\narrays = {arrays}\n{arrays} = map(torch.tensor, arrays)\n\n"
    )


def _with_training(loss: str, model: ModelSpec, has_corner: bool = False) -> str:
    return f"{loss}\n\n{_TRAIN}\n".format(
        family=discrete.FAMILIES.get(model.noise.family),
        prior=_PRIOR if model.prior_sd else "",
        parameter=", rounding=0" * has_corner,
        rounding=", rounding" * has_corner,
    )


def _discrete_lines(fitted: FittedModel) -> Iterator[str]:
    model = fitted.candidate.model
    yield from preamble.header(fitted, ["import torch", "import torch.nn.functional as F"], {})
    yield from preamble.data(fitted)
    yield from preamble.columns(fitted)
    yield discrete.coordinates(model)
    yield _as_tensors("X, y, A, start, raw", model)
    yield _with_training(_DISCRETE_LOSS, model)
    yield "coefficients = start + A @ train(torch.zeros(len(A)))"
    yield 'print("coefficients", (raw @ coefficients).tolist())'
    yield 'print("NLL", nll(X @ coefficients).sum().item())'


def _lines(fitted: FittedModel, fit: Fit) -> Iterator[str]:
    model, noise = fitted.candidate.model, fitted.candidate.model.noise.build()
    nll = "\n".join(_nll(noise))
    imports = ["import torch", *["import torch.nn.functional as F"] * ("F." in nll)]
    yield from preamble.header(fitted, imports, {"special": "special." in nll})
    yield from preamble.data(fitted)
    yield from preamble.columns(fitted)
    yield from preamble.constant_scale(model)
    yield _COORDINATES.format(
        unit=preamble.unit(model), columns="np.vstack([Xw / unit, prior])" if model.prior_sd else "Xw / unit"
    )
    yield _as_tensors("X, S, y, w, A, B, start, raw", model)
    yield f"{nll}\n\n"
    yield _with_training(_LOSS, model, has_corner=bool(noise.corner))
    is_bounded = math.isfinite(score_fit(fit).nll)
    if not is_bounded:
        yield "# This likelihood grows without limit as the scale shrinks, so training may stop anywhere."
    yield "v = torch.zeros(k + len(B))"
    yield _ROUNDED if noise.corner else "v = train(v)"
    origin = "np.log(unit) * torch.eye(1, len(B))[0]"
    if preamble.may_find_another_fit(model, [fit]):
        matrix = "raw_scale @ B" if model.log_scale_degree else "B"
        yield _TIE_BREAK.format(
            choice=preamble.solution(fit, model),
            to_spread=f"torch.linalg.solve({matrix}, spread - {origin})",
        )
    yield "\ncoefficients, scale = model(v)"
    yield 'print("coefficients", (raw @ coefficients).tolist())'
    if model.log_scale_degree:
        yield f'print("log scale", (raw_scale @ B @ v[k:] + {origin}).tolist())'
    else:
        yield 'print("scale", (scale * w.sqrt())[0].item())'
    if is_bounded:
        jacobian = (
            " + y.sum().item())  # adding log y scores y itself" if fitted.candidate.terms.log_y else ")"
        )
        yield f'print("NLL", nll(X @ coefficients, scale).sum().item(){jacobian}'


def _with_unit_scale(fitted: FittedModel) -> FittedModel:
    model = fitted.candidate.model
    noise = model.noise.model_copy(update={"scale": 1.0})
    model = model.model_copy(update={"noise": noise, "log_scale_degree": 0, "prior_sd": None})
    return replace(fitted.candidate, model=model).fitted_to(fitted.points)


def pytorch_script(fitted: FittedModel) -> str:
    if notices.EXACT_FIT in fitted.fit.notices and not fitted.candidate.model.noise.scale:
        return f"{_EXACT}\n{pytorch_script(_with_unit_scale(fitted))}"
    lines = _lines(fitted, fitted.fit) if isinstance(fitted.fit, Fit) else _discrete_lines(fitted)
    return "\n".join(lines) + "\n"
