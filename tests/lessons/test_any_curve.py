"""What lesson 13 claims, against the engine, and what its frames cost."""

import numpy as np
import pytest
from scipy import optimize, stats

from tests.lessons.scenes import picture_at
from whysquared.errors import InputError
from whysquared.lessons import LESSONS
from whysquared.lessons.any_curve import BY_HAND, best_step, figure, runs
from whysquared.lessons.any_curve.figure import SPAN, TARGET, NetworkKnobs
from whysquared.lessons.any_curve.runs import STEPS, UNITS, Run, edited_run, run_on
from whysquared.lessons.any_curve.samples import (
    BRANCHES,
    CHALLENGE,
    EDITABLE,
    EVEN,
    FAN,
    FEW,
    OUTLIERS,
    SIGMA,
    half_gap,
    true_mean,
)
from whysquared.scene import Edits, points_of
from whysquared.stats.network import NETWORK_LOSSES, Trainer, train_network

LESSON = LESSONS["any-curve"]
SHOWN = [
    (EVEN, "mse"),
    *((EDITABLE, loss) for loss in ("mse", "mae", "huber")),
    *((source, loss) for source in (FAN, BRANCHES) for loss in ("mse", "gaussian_nll")),
    (FEW, "gaussian_nll"),
    *((CHALLENGE, loss) for loss in NETWORK_LOSSES),
]


def values(step, **knobs):
    said = picture_at(LESSON, step, **knobs).values
    return {name: float(text.replace("−", "-").rstrip("%")) for name, text in said.items()}


def curve(edits, loss="mse"):
    return edited_run(edits, loss, STEPS).at(STEPS).curves(SPAN)[0]


@pytest.mark.parametrize(("source", "loss"), SHOWN)
def test_a_frame_is_the_engines_run_in_any_order_of_rounding(source, loss):
    x, y, other = source.training.x[::-1], source.training.y[::-1], source.held_out
    for step in (STEPS, 123):
        now = run_on(source, loss).at(step)
        run = train_network(
            x,
            y,
            loss,
            units=UNITS,
            steps=step,
            step_size=source.step_size,
            held_out_x=other.x,
            held_out_y=other.y,
        )
        assert np.array(now.curves(SPAN)) == pytest.approx(
            np.array([run.predict(SPAN), run.scale_at(SPAN)]), abs=1e-8
        )
        path = run.path
        assert now.history[-1] == pytest.approx(
            [step, path.loss[-1], path.held_out_loss[-1], path.nll[-1], path.held_out_nll[-1]]
        )
        assert now.history[:-1, Run.STEP].tolist() == list(range(0, step, runs.RECORD_EVERY))


def test_the_runs_are_those_that_stored_links_show():
    ends = [run_on(source, loss).at(STEPS).held_out.loss for source, loss in SHOWN]
    assert ends[:6] == pytest.approx([0.44437, 0.42582, 0.53027, 0.21378, 1.56897, 1.35166], abs=1e-5)
    assert ends[6:] == pytest.approx(
        [4.79162, 1.85483, 3.54652, 1.69139, 1.06048, 0.76044, 1.69735], abs=1e-5
    )


@pytest.fixture
def trained_steps(monkeypatch):
    taken, advance = [], Trainer.advance
    monkeypatch.setattr(Trainer, "advance", lambda self, steps=1: (taken.append(steps), advance(self, steps)))
    return taken


def frame(height, steps):
    changes = {"step": "outlier", "knobs": {"steps": steps}, "edits": Edits(moved={3: (1, height)})}
    return LESSON.view.picture(LESSON.opening.model_copy(update=changes))


def test_playing_and_scrubbing_train_each_step_once(trained_steps):
    for steps in [*range(0, STEPS + 1, 7), STEPS, 20, 200, STEPS]:
        frame(0.123, steps)
    assert sum(trained_steps) == STEPS


def test_a_drag_trains_nothing_and_displaces_nobody(trained_steps):
    kept = runs._edited_run.cache_info()
    for height in range(10):
        frame(height, 0)
    assert (trained_steps, runs._edited_run.cache_info()) == ([], kept)


def test_added_points_are_limited_and_the_button_keeps_to_the_limit():
    scene = LESSON.opening
    for _ in range(runs.MAX_ADDED):
        added = figure.add_outlier(scene, NetworkKnobs())["edits.added"]
        scene = scene.model_copy(update={"edits": Edits(added=added)})
    assert len(set(added)) == runs.MAX_ADDED
    assert all(true_mean(x) - y > 5 * SIGMA for x, y in added)
    with pytest.raises(InputError, match="at most"):
        figure.add_outlier(scene, NetworkKnobs())
    with pytest.raises(InputError, match="at most"):
        edited_run(Edits(added=[*added, (1, 1)]), "mse", 1)


def test_three_units_beat_the_line_when_they_rise_fall_and_rise():
    assert values("units")["loss"] > float(LESSON.facts["line_mse"]) > 3 * BY_HAND
    knobs, points = NetworkKnobs(), EVEN.training
    heights = {
        path.removeprefix("knobs."): y for path, y in figure.best_heights(LESSON.opening, knobs).items()
    }
    units = NetworkKnobs(y1=1, y2=1, y3=1).units(points.x)
    best = optimize.lsq_linear(units.T, points.y - figure.BASE, (-4, 4)).x
    assert list(heights.values()) == pytest.approx(best, abs=0.02)
    assert np.sign(best).tolist() == [1, -1, 1]
    assert values("units", **heights)["loss"] < BY_HAND


def test_training_lowers_both_losses_and_the_held_out_one_stays_above_the_variance():
    history = run_on(EVEN, "mse").at(STEPS).history
    assert (history[-1, 1:3] < history[0, 1:3] / 5).all()
    assert history[:, Run.HELD_OUT_LOSS].min() > SIGMA**2
    assert int(LESSON.facts["parameters"]) == 3 * UNITS + 1


def test_the_derivation_shows_the_mse_of_its_residuals():
    residuals = picture_at(LESSON, "explain", steps=STEPS).charts[0].marks[0]
    mse = np.mean((residuals["y"] - residuals["y2"]) ** 2)
    assert values("explain", steps=STEPS)["loss"] == pytest.approx(mse, abs=5e-4)


@pytest.mark.parametrize("outlier", [OUTLIERS[0], (6.5, 11), (5, -2), (9, -1)])
def test_the_curve_bends_towards_an_outlier_and_most_near_it(outlier):
    moved = curve(Edits(added=[outlier])) - curve(Edits())
    most = np.abs(moved).argmax()
    assert abs(SPAN[most] - outlier[0]) < 0.6
    assert moved[most] * np.sign(outlier[1] - true_mean(outlier[0])) > 0.5


@pytest.mark.parametrize("loss", ["mae", "huber"])
def test_outliers_move_the_curve_much_less_under_the_other_losses(loss):
    robust, squared = (
        np.abs(curve(Edits(added=OUTLIERS), each) - curve(Edits(), each)).max() for each in (loss, "mse")
    )
    assert robust < squared / 3


def test_the_second_output_mends_the_band_on_both_sides():
    one, two = (values("spread", steps=STEPS, second_output=second) for second in (False, True))
    assert (one["left"], one["right"] < 85) == (100, True)
    assert [two["left"], two["right"]] == pytest.approx([95, 95], abs=2)
    assert two["held_out"] < one["held_out"] - 0.2


def test_pytorch_prints_the_nll_without_its_constant():
    points, said = FAN.training, values("two-outputs", steps=STEPS)
    f, sigma = run_on(FAN, "gaussian_nll").at(STEPS).curves(points.x)
    assert said["nll"] == pytest.approx(-stats.norm.logpdf(points.y, f, sigma).mean(), abs=5e-4)
    assert said["torch"] == pytest.approx(
        np.mean(np.log(sigma**2) + (points.y - f) ** 2 / sigma**2) / 2, abs=1e-3
    )
    assert said["nll"] - float(LESSON.facts["constant"]) == pytest.approx(said["torch"])


@pytest.mark.parametrize("loss", ["mse", "gaussian_nll"])
def test_the_curve_goes_through_the_empty_gap(loss):
    right = BRANCHES.training[BRANCHES.training.x > 5.5]
    f = run_on(BRANCHES, loss).at(STEPS).curves(right.x)[0]
    assert (np.abs(f - true_mean(right.x)) < half_gap(right.x) / 3).all()
    assert np.abs(f - right.y).min() > 1


def test_with_two_branches_the_second_output_fits_the_band_better():
    one, two = (run_on(BRANCHES, loss).at(STEPS).held_out.nll for loss in ("mse", "gaussian_nll"))
    assert two < one - 0.2


def test_the_true_density_has_area_1_and_two_peaks_on_the_right():
    for at, peaks in ((0, 1), (8, 2)):
        truth = picture_at(LESSON, "between", slice_at=at).charts[1].marks[0]
        assert np.trapezoid(truth["y"], truth["x"]) == pytest.approx(1, abs=1e-3)
        assert np.count_nonzero(np.diff(np.sign(np.diff(truth["y"]))) < 0) == peaks


def test_training_too_long_lowers_the_training_nll_and_raises_the_held_out_one():
    run, own, other = run_on(FEW, "gaussian_nll"), FEW.training, FEW.held_out
    start, best, end = (run.at(step) for step in (0, best_step(FEW), STEPS))
    assert (np.diff(end.history[:, Run.NLL]) < 0).all()
    assert best.held_out.nll + 0.5 < start.held_out.nll < end.held_out.nll - 1

    def seen(now):
        (f, sigma), (other_f, other_sigma) = now.curves(own.x), now.curves(other.x)
        return np.abs(own.y - f).mean(), sigma.mean(), np.mean(np.abs(other.y - other_f) < 1.96 * other_sigma)

    assert np.less(seen(end), seen(best)).all()
    assert seen(end)[2] < 0.7
    assert int(LESSON.facts["few_parameters"]) > len(own)


@pytest.mark.parametrize(
    ("step", "knobs"),
    [("train", {}), ("too-long", {}), ("spread", {}), ("spread", {"second_output": True})]
    + [("challenge", {"attempt": loss}) for loss in NETWORK_LOSSES],
)
def test_the_points_and_the_whole_history_fit_the_axes(step, knobs):
    for chart in picture_at(LESSON, step, steps=STEPS, **knobs).charts:
        for mark in chart.marks:
            if mark["kind"] == "points" or chart.name == "training":
                assert chart.y.low < np.min(mark["y"]) <= np.max(mark["y"]) < chart.y.high


@pytest.mark.parametrize("loss", ["mse", "mae", "huber"])
def test_a_held_out_loss_that_rises_above_its_start_stays_on_the_chart(loss):
    edits = Edits(moved={row: (EDITABLE.training.x[row], -2) for row in range(8, 16)})
    changes = {"step": "losses", "knobs": {"steps": STEPS, "loss": loss}, "edits": edits}
    chart = LESSON.view.picture(LESSON.opening.model_copy(update=changes)).charts[1]
    held_out, training = (mark["y"] for mark in chart.marks[:2])
    assert held_out[0] < held_out.max()
    assert max(*held_out, *training) < chart.y.high


def judged(attempt, steps):
    return LESSON.challenge(LESSON.opening, NetworkKnobs(attempt=attempt, steps=steps))


def test_the_challenge_needs_the_second_output_and_an_early_stop():
    for loss in ("mse", "mae", "huber"):
        assert all("lets the spread change" in judged(loss, step).message for step in range(1, STEPS + 1))
    verdicts = [judged("gaussian_nll", step) for step in range(1, STEPS + 1)]
    told = ["met" if each.met else "longer" if "longer" in each.message else "sooner" for each in verdicts]
    assert told == sorted(told, key=["longer", "met", "sooner"].index)
    assert 0.15 < told.count("met") / STEPS < 0.35
    assert run_on(CHALLENGE, "gaussian_nll").at(STEPS).held_out.nll > TARGET + 0.1


def test_the_lab_gets_the_data_of_the_last_step():
    assert points_of(LESSON.onward(LESSON.opening, NetworkKnobs())).y.tolist() == FAN.training.y.tolist()
