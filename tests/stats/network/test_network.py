"""The network against differences, scipy's densities and the truth behind simulated data."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from tests.stats.network.curves import CURVES, FANS, nats_from_truth, sample
from whysquared.errors import InputError
from whysquared.stats.network import NETWORK_LOSSES, Trainer, train_network

X, Y = sample(CURVES["wave"], FANS["growing"], seed=0, n=80)
GRID = np.linspace(0, 1, 50)
each_loss = pytest.mark.parametrize("loss", NETWORK_LOSSES)


@each_loss
@pytest.mark.parametrize("steps", [0, 40])
def test_the_gradient_agrees_with_differences(loss, steps):
    trainer = Trainer(X, Y, loss, units=5)
    trainer.advance(steps)
    power = {"mse": 2, "mae": 1, "huber": 2, "gaussian_nll": 0}[loss]

    def standard_loss(weights):
        network = trainer.network(weights)
        return trainer.scores(network, 1.0, X, Y).loss / network.y_scaling.spread**power

    nudges = 1e-6 * np.eye(len(trainer.weights))
    slopes = [
        (standard_loss(trainer.weights + h) - standard_loss(trainer.weights - h)) / 2e-6 for h in nudges
    ]
    assert trainer.gradient() == pytest.approx(slopes, abs=1e-7)


@pytest.mark.parametrize("curve", CURVES)
def test_the_defaults_come_close_to_the_true_density(curve):
    assert max(nats_from_truth(CURVES[curve], fan, seed) for seed, fan in enumerate(FANS.values())) < 0.08


@each_loss
def test_the_losses_are_those_of_the_predictions(loss):
    other_x, other_y = sample(CURVES["wave"], FANS["growing"], seed=1, n=30)
    run = train_network(X, Y, loss, steps=120, held_out_x=other_x, held_out_y=other_y)
    path = run.path
    for x, y, losses, nlls in (
        (X, Y, path.loss, path.nll),
        (other_x, other_y, path.held_out_loss, path.held_out_nll),
    ):
        r, scale = y - run.predict(x), run.scale_at(x)
        z = np.linspace(-40, 40, 80_001)
        area = np.trapezoid(np.exp(-special.huber(1.345, z)), z)
        expected = {
            "mse": (r**2, -stats.norm.logpdf(r, scale=scale)),
            "mae": (abs(r), -stats.laplace.logpdf(r, scale=scale)),
            "huber": (
                special.huber(1.345 * scale, r),
                special.huber(1.345, r / scale) + np.log(area * scale),
            ),
            "gaussian_nll": (-stats.norm.logpdf(r, scale=scale),) * 2,
        }[loss]
        assert [losses[-1], nlls[-1]] == pytest.approx(np.mean(expected, axis=1))
    if loss in ("mse", "mae"):
        assert run.scale == pytest.approx(path.loss[-1] ** (0.5 if loss == "mse" else 1))


@each_loss
@pytest.mark.parametrize(("origin", "unit"), [(1990, 30), (4e6, 1e6), (0, 1e-80), (0, 1e90)])
def test_other_units_give_the_same_run(loss, origin, unit):
    plain = train_network(X, Y, loss, steps=200)
    run = train_network(origin + unit * X, origin + unit * Y, loss, steps=200)
    at = origin + unit * GRID
    assert (run.predict(at) - origin) / unit == pytest.approx(plain.predict(GRID), abs=1e-6)
    assert run.scale_at(at) / unit == pytest.approx(plain.scale_at(GRID), rel=1e-6)


@each_loss
def test_another_order_of_rounding_gives_the_same_run(loss):
    """Another processor adds in another order, and so does a run on the rows reversed."""
    x, y = sample(CURVES["cubic"], FANS["growing"], seed=2)
    one, other = train_network(x, y, loss), train_network(x[::-1], y[::-1], loss)
    assert one.predict(GRID) == pytest.approx(other.predict(GRID), abs=1e-5)


def test_the_seed_chooses_the_run_and_a_short_run_is_the_start_of_a_long_one():
    short, long = (train_network(X, Y, steps=steps, seed=3).path for steps in (25, 50))
    assert short.steps == list(range(26))
    assert short.loss.tolist() == long.loss[:26].tolist()
    assert train_network(X, Y, steps=25, seed=4).path.loss[-1] != short.loss[-1]


def test_squared_error_finds_the_mean_and_absolute_error_the_median():
    x = np.linspace(0, 1, 1500)
    y = np.sin(5 * x) + np.random.default_rng(0).exponential(size=len(x))
    for loss, centre in (("mse", 1), ("mae", np.log(2))):
        above = train_network(x, y, loss, steps=300).predict(x) - np.sin(5 * x)
        assert above.mean() == pytest.approx(centre, abs=0.07)


@pytest.mark.parametrize("loss", ["mae", "huber"])
def test_a_robust_loss_ignores_a_huge_outlier(loss):
    clean = train_network(X, Y, loss, steps=400).predict(GRID)
    spoilt = train_network([*X, 0.5], [*Y, 1e12], loss, steps=400).predict(GRID)
    assert np.abs(spoilt - clean).mean() < 0.1


@each_loss
def test_a_huge_step_size_is_reported_as_divergence(loss):
    run = train_network(X, Y, loss, step_size=100, steps=100)
    assert run.diverged
    assert "smaller step size" in run.notices[0].message
    assert np.isfinite(run.predict(GRID)).all() and np.isfinite(run.path.loss).all()
    assert not train_network(X, Y, loss, steps=100).diverged


def test_incomplete_rows_are_left_out_with_a_notice():
    run = train_network([*X, None, 1], [*Y, 1, None], steps=5)
    assert run.path.loss.tolist() == train_network(X, Y, steps=5).path.loss.tolist()
    assert [notice.code for notice in run.notices] == ["rows_left_out"]
    assert "In 5 steps" in repr(run)


@pytest.mark.parametrize(
    ("field", "given"),
    [
        ("loss", {"loss": "hinge"}),
        ("x", {"x": np.ones(80)}),
        ("x", {"x": np.c_[X, X]}),
        ("y", {"y": np.ones(80)}),
        ("units", {"units": 0}),
        ("units", {"units": 2.5}),
        ("steps", {"steps": -1}),
        ("steps", {"steps": 2.5}),
        ("steps", {"x": np.arange(20_000), "y": np.arange(20_000)}),
        ("step_size", {"step_size": float("nan")}),
        ("held_out_y", {"held_out_x": [1]}),
        ("held_out_y", {"held_out_x": [1], "held_out_y": [1, 2]}),
    ],
)
def test_what_cannot_be_trained_is_refused_by_name(field, given):
    with pytest.raises(InputError) as refusal:
        train_network(**{"x": X, "y": Y} | given)
    assert refusal.value.field == field


NUMBERS = st.floats(-1e100, 1e100) | st.sampled_from([0.0, 1.0, 1e-100, 5e-324])


@settings(max_examples=150)
@given(st.lists(st.tuples(NUMBERS, NUMBERS), min_size=2, max_size=8), st.sampled_from(list(NETWORK_LOSSES)))
def test_any_rows_give_finite_predictions_or_a_reason(rows, loss):
    x, y = np.array(rows).T
    try:
        run = train_network(x, y, loss, steps=5)
    except InputError as refusal:
        assert refusal.field in ("x", "y")
    else:
        assert np.isfinite(run.predict(x)).all()
