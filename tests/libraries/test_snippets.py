"""Each snippet is taken from the page and run with the real library. It must print what the page says."""

import io
import re
import subprocess
from contextlib import redirect_stdout
from pathlib import Path

import httpx
import numpy as np
import pytest
import statsmodels.api as sm
from bs4 import BeautifulSoup
from sklearn.linear_model import ElasticNet, HuberRegressor, QuantileRegressor

from whysquared import stats
from whysquared.libraries.examples import EXAMPLES, MEASURED, X
from whysquared.libraries.sections import LIBRARIES, sections

ENTRIES = [
    pytest.param(f"{name}-{library}", marks=[pytest.mark.libraries] * (library in ("pytorch", "r")))
    for name, section in sections().items()
    for library, entry in section.entries.items()
    if entry.code
]


@pytest.fixture(scope="module")
def page(server):
    return BeautifulSoup(
        httpx.get(f"{server.url}/libraries", timeout=60, trust_env=False).text, "html.parser"
    )


def run_python(code):
    with redirect_stdout(io.StringIO()) as output:
        exec(code, {})
    return output.getvalue()


def run_r(code):
    done = subprocess.run(["Rscript", "--vanilla", "-"], input=code, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Warning" not in done.stderr
    return done.stdout


def numbers_in(output):
    lines = [re.fullmatch(r"(.+?)((?: -?\d\S*)+) ?", line) for line in output.splitlines()]
    return [(line[1], [float(number) for number in line[2].split()]) for line in lines if line]


@pytest.mark.parametrize("address", ENTRIES)
def test_the_snippet_prints_our_numbers(page, request, address):
    entry = page.find(id=address)
    if entry["data-entry"] == "pytorch":
        request.getfixturevalue("torch")
    output = (run_r if entry["data-entry"] == "r" else run_python)(entry.select_one("pre code").get_text())
    stated = numbers_in(entry.samp.get_text())
    assert stated
    # The page rounds to three decimals.
    assert numbers_in(output) == [(label, pytest.approx(values, abs=6e-4)) for label, values in stated]


@pytest.mark.libraries
def test_a_network_is_scored_as_pytorch_scores_it(page, server, torch):
    code = page.select_one("#your-network code").get_text().replace("http://127.0.0.1:8000", server.url)
    (_, ours), (_, theirs) = numbers_in(run_python(code))
    assert ours == pytest.approx(theirs, abs=1e-5)
    # The true density scores about 0.15 nats per point, and the best constant about 1.2.
    assert 0 < ours[0] < 0.5


@pytest.mark.libraries
def test_the_notes_on_pytorch_are_true(torch):
    nn, y = torch.nn, torch.tensor([2.0, 0, 7], dtype=torch.float64)
    pred, one = torch.tensor([1.5, 3, 6.8], dtype=torch.float64), torch.ones(3, dtype=torch.float64)
    assert nn.SmoothL1Loss(beta=2)(pred, y).item() == pytest.approx(nn.HuberLoss(delta=2)(pred, y).item() / 2)
    assert (nn.HuberLoss().delta, nn.GaussianNLLLoss().eps) == (1, 1e-6)
    assert nn.GaussianNLLLoss()(pred, y, 1e-9 * one) == nn.GaussianNLLLoss()(pred, y, 1e-6 * one)
    laplace = stats.score(y=y, predictions=pred, scales=2, noise=stats.Laplace())
    assert -torch.distributions.Laplace(pred, 2).log_prob(y).sum().item() == pytest.approx(laplace.nll)
    poisson = stats.score(y=y, predictions=pred, noise=stats.Poisson())
    approximate = nn.PoissonNLLLoss(log_input=False, full=True, reduction="sum")(pred, y).item()
    assert 0.01 < poisson.nll - approximate < 0.1
    assert nn.PoissonNLLLoss()(pred.log(), y) < 0


def test_the_notes_on_scikit_learn_and_statsmodels_are_true():
    x, y = np.array(X, dtype=float), np.array(MEASURED)
    assert (HuberRegressor().epsilon, HuberRegressor().alpha, QuantileRegressor().alpha) == (1.35, 1e-4, 1)
    elastic = ElasticNet(alpha=16 / len(y), l1_ratio=0, tol=1e-10).fit(x[:, None], y)
    assert [elastic.intercept_, *elastic.coef_] == pytest.approx(EXAMPLES["ridge"].fit.coefficients)
    median = sm.QuantReg(y, sm.add_constant(x)).fit()
    assert np.isnan([median.llf, median.aic]).all()
    with pytest.raises(NotImplementedError):
        sm.RLM(y, sm.add_constant(x)).fit().llf  # noqa: B018


@pytest.mark.libraries
def test_the_notes_on_r_are_true():
    checks = f"""
        x <- c{X}; y <- c{MEASURED}
        stopifnot(abs(extractAIC(lm(y ~ x))[2] - AIC(lm(y ~ x))) > 1)
        robust <- MASS::rlm(y ~ x, maxit = 200); r <- resid(robust)
        stopifnot(all.equal(c(logLik(robust)), sum(dnorm(r, 0, sqrt(mean(r^2)), log = TRUE))))
        varying <- function(...) coef(nlme::gls(y ~ x, weights = nlme::varExp(form = ~ x), ...))
        stopifnot(abs(varying() - varying(method = "ML")) > 1e-4)
        rescaled <- function(unit) MASS::lm.ridge(y ~ I(x / unit) + sin(x), lambda = 2)$coef
        stopifnot(all.equal(rescaled(1), rescaled(9)))
        cat(family(glm(y ~ x))$family)
    """
    assert run_r(checks) == "gaussian"


def test_the_guide_s_example_and_addresses_are_real(page):
    guide = (Path(__file__).parents[2] / "docs/libraries.md").read_text(encoding="utf-8")
    code, shown = re.findall(r"```(?:python|text)\n(.*?)```", guide, re.DOTALL)
    assert run_python(code) == shown
    assert [name for name in re.findall(r"`#(.+?)`", guide) if not page.find(id=name)] == list(LIBRARIES)
