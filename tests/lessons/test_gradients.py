import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import huber

from whysquared.lessons.gradients import FEW, LESSON, NEAR_FLOOR, ROUND, YEAR
from whysquared.lessons.gradients.figure import CORNER, LOSSES, OUTLIER_X, DescentKnobs, after_outlier
from whysquared.scene import points_of

POINTS = points_of(LESSON.opening)
DESIGN = np.vander(POINTS.x, 2, increasing=True)
BEST = np.linalg.solve(DESIGN.T @ DESIGN, DESIGN.T @ POINTS.y)
MEAN, SD = POINTS.x.mean(), POINTS.x.std()


def fact(name):
    return float(LESSON.facts[name])


def mse(theta, design=DESIGN):
    return np.mean((POINTS.y - design @ theta) ** 2)


def test_the_descent_lowers_the_mse_by_the_gradient_of_the_derivation():
    run = DescentKnobs().descend(POINTS)
    start = run.path[0]
    assert run.losses[0] == pytest.approx(mse(start))
    assert run.gradients[0] == pytest.approx(approx_fprime(start, mse), rel=1e-5)
    assert run.gradients[0] == pytest.approx(-2 * (POINTS.y - DESIGN @ start) @ DESIGN / len(POINTS))
    assert run.optimum == pytest.approx(BEST)


def test_the_limit_and_the_condition_number_come_from_the_curvatures():
    lowest, highest = np.linalg.eigvalsh(2 * DESIGN.T @ DESIGN / len(POINTS))
    assert fact("limit") == pytest.approx(2 / highest, rel=5e-3)
    assert fact("condition") == pytest.approx(highest / lowest, rel=5e-3)


@pytest.mark.parametrize(
    ("rate", "grows"), [(fact("near_limit"), False), (LESSON.step("diverge").glides["rate"], True)]
)
def test_past_the_limit_each_jump_lands_further_from_the_floor(rate, grows):
    across = np.linalg.eigh(DESIGN.T @ DESIGN)[1][:, -1]
    offsets = (DescentKnobs(rate=rate).descend(POINTS).path - BEST) @ across
    assert (offsets[1:] * offsets[:-1] < 0).all()
    assert set(np.diff(np.abs(offsets)) > 0) == {grows}


@pytest.mark.parametrize(
    ("rate", "steps", "shift", "slope"),
    [
        ("near_limit", "raw_steps", 0, NEAR_FLOOR),
        ("centred_rate", "centred_steps", fact("mean"), DescentKnobs().slope),
    ],
)
def test_the_counts_of_steps_are_those_of_a_plain_loop(rate, steps, shift, slope):
    design = np.vander(POINTS.x - shift, 2, increasing=True)
    theta, count = np.array([DescentKnobs().intercept, slope]), 0
    gap = mse(theta, design) - mse(BEST)
    while mse(theta, design) - mse(BEST) > gap / 1e6:
        theta += fact(rate) * 2 * (POINTS.y - design @ theta) @ design / len(POINTS)
        count += 1
    assert count == fact(steps)


def test_shifting_and_dividing_x_keep_the_best_line():
    scene = LESSON.opening.model_copy(update={"step": "centre", "knobs": {"shift": 3.0, "unit": 2.0}})
    assert LESSON.view.picture(scene).charts[1].coefficients == pytest.approx(BEST)


def test_years_make_the_closed_form_ill_conditioned():
    years = np.vander(POINTS.x + YEAR, 2)
    assert round(np.log10(np.linalg.cond(years.T @ years))) == fact("lost")


def test_the_three_losses_and_their_slopes_are_those_of_the_prose():
    r = np.array([-40, -4, -0.5, 0.25, 1, 8])
    losses = {"Squared": r**2, "Huber": 2 * huber(CORNER, r), "Absolute": np.abs(r)}
    slopes = {"Squared": -2 * r, "Huber": np.clip(-2 * r, -fact("cap"), fact("cap")), "Absolute": -np.sign(r)}
    for name, noise in LOSSES.items():
        assert noise.terms(r)[0] == pytest.approx(losses[name])
        assert -noise.gradient(r) == pytest.approx(slopes[name])


def test_a_further_outlier_carries_off_only_the_squared_error_line():
    clean = np.polyfit(POINTS.x, POINTS.y, 1)[::-1]
    near, far = (
        {name: after_outlier(POINTS, clean, y, noise, 50) for name, noise in LOSSES.items()} for y in (14, 19)
    )
    refit = np.polyfit([*POINTS.x, OUTLIER_X], [*POINTS.y, 19], 1)[::-1]
    assert far["Squared"] == pytest.approx(refit, abs=0.01)
    assert far["Squared"][1] > near["Squared"][1] + 0.2
    assert far["Huber"] == pytest.approx(near["Huber"])
    assert far["Absolute"] == pytest.approx(near["Absolute"])


def test_a_model_that_is_not_linear_in_theta_has_many_hollows():
    waves = np.sin(np.outer(np.linspace(0, 3, 300), POINTS.x))
    falling = np.diff((POINTS.y - waves).var(axis=1)) < 0
    assert np.count_nonzero(falling[:-1] & ~falling[1:]) > 2


def test_standardised_x_arrives_in_one_step():
    assert DescentKnobs(shift=MEAN, unit=SD, rate=0.5).descend(POINTS).converged_at == 1


@pytest.mark.parametrize("condition", [ROUND, 1 / ROUND])
def test_a_bowl_called_round_enough_can_be_descended_in_time(condition):
    knobs = DescentKnobs.model_construct(shift=MEAN, unit=SD / condition**0.5, rate=1 / (1 + condition))
    assert knobs.descend(POINTS).converged_at <= FEW


@pytest.mark.parametrize(
    ("knobs", "words"),
    [
        ({}, "Subtract more"),
        ({"shift": MEAN}, "larger number"),
        ({"shift": 8}, "Subtract less"),
        ({"shift": MEAN, "unit": SD}, "too short"),
        ({"shift": MEAN, "unit": SD, "rate": 0.9}, "too long"),
        ({"shift": 5, "unit": 3, "rate": 0.5}, "standardising"),
    ],
)
def test_the_challenge_says_what_is_missing(knobs, words):
    verdict = LESSON.challenge(LESSON.opening, DescentKnobs(**knobs))
    assert words in verdict.message
    assert verdict.met == (words == "standardising")
