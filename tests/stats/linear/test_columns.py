"""pandas columns and (n, 1) arrays give the fit of the plain numbers, and keep their names."""

from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose, assert_array_equal, assert_equal

from whysquared import stats
from whysquared.errors import InputError
from whysquared.stats import fit
from whysquared.stats.groups import in_reading_order

RNG = np.random.default_rng(4)
X, Y = RNG.integers(0, 50, 30), RNG.integers(0, 90, 30)
FRAME = pd.DataFrame(
    {"dose": X, "age": RNG.normal(40, 9, 30), "site": RNG.choice([2, 10, 100], 30), "w": X + 1, "effect": Y},
    index=pd.Index([f"patient {row % 25}" for row in RNG.permutation(30)]),
)
FORMS = {
    "series": pd.Series,
    "frame": lambda values: pd.DataFrame({"name": values}),
    "numbered frame": pd.DataFrame,
    "column array": lambda values: values[:, None],
    "index": pd.Index,
    "dated": lambda values: pd.Series(values, index=pd.date_range("2020", periods=len(values))),
} | {
    dtype: lambda values, dtype=dtype: pd.Series(values).astype(dtype)
    for dtype in ("Int64", "UInt8", "Float32", "object", "category", "Sparse[float]")
}


def codes(fitted):
    return [notice.code for notice in fitted.notices]


@pytest.mark.parametrize("form", FORMS.values(), ids=list(FORMS))
@pytest.mark.parametrize(
    "call",
    [
        lambda x, y: fit(x, y).coefficients,
        lambda x, y: fit(X, Y).refit(y=y).interval(x),
        lambda x, y: fit(X, Y, log_scale_degree=1).scale_at(x),
        lambda x, y: asdict(stats.score(x, y, [1, 2])),
        lambda x, y: asdict(stats.held_out(fit(X, Y), x, y)),
        lambda x, y: asdict(stats.cross_validate(fit, x, y)),
        lambda x, y: asdict(stats.gradient_descent(x, y, step_size=1e-4, steps=3)),
        lambda _, y: [asdict(stats.qq(y)), asdict(stats.histogram(y, 0, 90))],
        lambda _, y: stats.best_scale(stats.Laplace(), y),
    ],
)
def test_every_form_of_column_gives_the_same_answer(form, call):
    assert_equal(call(form(X), form(Y)), call(X.tolist(), Y.tolist()))


@pytest.mark.parametrize("form", [form for name, form in FORMS.items() if "loat" not in name])
def test_weights_and_groups_take_every_form(form):
    weights, groups = FRAME.w.to_numpy(), FRAME.site.to_numpy()
    given = fit(X, Y, weights=form(weights), groups=form(groups))
    assert given.group_labels == ("10", "100", "2")
    assert_array_equal(given.coefficients, fit(X, Y, weights=weights, groups=groups).coefficients)


def test_a_frame_with_gaps_agrees_with_statsmodels():
    frame = FRAME.reset_index(drop=True).assign(treated=Y % 2 == 0)
    gappy = frame.astype({"dose": "Int64", "treated": "boolean", "site": "category", "w": "Float64"})
    for row, column in enumerate(["dose", "treated", "site", "w", "age"]):
        gappy.loc[row, column] = None
    ours = fit(gappy[["dose", "age", "treated"]], gappy.effect, weights=gappy.w, groups=gappy.site)
    whole = frame[5:].astype({"site": str, "treated": int})
    theirs = smf.wls("effect ~ dose + age + treated + site", whole, weights=whole.w).fit()
    order = ["Intercept", "dose", "age", "treated", "site[T.100]", "site[T.2]"]
    assert_allclose(ours.coefficients, theirs.params[order])
    assert_allclose(ours.standard_errors, theirs.bse[order])
    assert (ours.group_labels, codes(ours)) == (("10", "100", "2"), ["rows_left_out"])
    assert np.isnan(ours.residuals).nonzero()[0].tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    "y",
    [
        [1, pd.NA, 3, 5],
        pd.Series([1, pd.NA, 3, 5], dtype=object),
        pd.DataFrame({0: pd.array([1, None, 3, 5])}),
        np.ma.masked_equal([1, -99, 3, 5], -99),
    ],
)
def test_any_mark_of_a_missing_value_leaves_its_row_out(y):
    assert fit([1, 2, 3, 4], y).y.tolist() == [1, 3, 5]


@pytest.mark.parametrize("dtype", ["string", "str", "category", "object"])
def test_a_missing_label_leaves_its_row_out(dtype):
    fitted = fit([1, 2, 3, 4, 5], [1, 3, 2, 5, 4], groups=pd.Series(["b", pd.NA, "a", "b", "a"], dtype=dtype))
    assert fitted.groups.tolist() == ["b", "a", "b", "a"]


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        (pd.Series(pd.date_range("2020", periods=30)), "not dates or times"),
        (pd.Series(pd.date_range("2020", periods=30, tz="UTC")), "not dates or times"),
        (pd.to_timedelta(X, unit="D"), "not dates or times"),
        (FRAME[["dose"]].assign(day=pd.date_range("2020", periods=30)), 'column "day" must hold numbers'),
        (FRAME[["dose"]].assign(town="Ely"), 'column "town" must hold only numbers$'),
        (X + 1j, "not complex"),
    ],
)
def test_what_is_not_a_number_is_refused_by_name(x, cause):
    with pytest.raises(InputError, match=f"^x: .*{cause}"):
        fit(x, Y)


@pytest.mark.parametrize("field", ["y", "weights", "groups"])
def test_only_x_can_have_several_columns(field):
    with pytest.raises(InputError, match=f"^{field}: must be a list"):
        fit(**{"x": X, "y": Y, field: FRAME[["w", "site"]]})


def test_rows_are_paired_by_position_and_a_notice_says_when_that_matters():
    shuffled = FRAME.effect.sort_values()
    paired = fit(FRAME.dose, shuffled)
    assert_array_equal(paired.coefficients, fit(X, np.sort(Y)).coefficients)
    assert codes(paired) == ["indexes_differ"]
    assert codes(fit(FRAME.dose, FRAME.effect)) == codes(fit(list(X), shuffled)) == []


def test_new_x_is_read_by_the_names_of_its_columns():
    fitted = fit(FRAME[["dose", "age"]], FRAME.effect, groups=FRAME.site, log_scale_degree=1)
    for new in (FRAME, FRAME[["age", "dose"]], FRAME[["dose", "age"]].set_axis(["a", "b"], axis=1)):
        assert_allclose(fitted.predict(new, FRAME.site), fitted.fitted)
        assert_allclose(fitted.scale_at(new), fitted.scales)
    with pytest.raises(InputError, match='no column "age"'):
        fitted.predict(FRAME[["dose", "w"]])


def test_two_columns_may_share_a_name():
    powers = pd.concat([FRAME.dose, FRAME.dose**2], axis=1)
    assert_allclose(fit(powers, Y).predict(powers), fit(X, Y, degree=2).fitted)


def test_names_reach_the_equation_and_survive_a_refit():
    fitted = fit(FRAME.dose, FRAME.effect, groups=FRAME.site)
    for each in (fitted, fitted.refit(range(20))):
        assert each.equation().startswith("effect = ")
        assert " dose " in each.equation()
    assert fitted.equation(["t"], "v", group_name="g") == fit(X, Y, groups=FRAME.site).equation(
        ["t"], "v", group_name="g"
    )


def test_an_equation_lists_numbered_groups_by_size_or_leaves_them_out():
    groups = [2, 2, 10, 10, 100, 100]
    fitted = fit([0, 1] * 3, [4, 6, 1, 3, 8, 10], groups=groups)
    assert_allclose(fitted.coefficients, [1, 2, 7, 3])
    assert fitted.equation() == "y = 1 + 2 x + 3 [group = 2] + 7 [group = 100]"
    assert fitted.equation(shifts=False) == "y = 1 + 2 x + group shift"
    assert fit([0, 1], [1, 3], groups=["a", "a"]).equation(shifts=False) == "y = 1 + 2 x"


@pytest.mark.parametrize(
    "labels", [["-1", "0.5", "2", "10", "1e+16"], ["10", "2", "many"], ["10", "2", "nan"], []]
)
def test_only_labels_that_are_all_numbers_are_read_by_size(labels):
    assert in_reading_order(reversed(labels)) == labels


@pytest.mark.parametrize("family", [*stats.FAMILIES.values(), *stats.DISCRETE_FAMILIES.values()])
def test_a_family_reads_missing_values_and_columns_as_a_fit_does(family):
    noise, whole, other = family(), np.array([1.0, 0, 1]), np.array([0.5, 2, 3])
    more = ["deviance", "probability"] if isinstance(noise, stats.Discrete) else ["density", "quantile"]
    for method in (getattr(noise, name) for name in ["nll", "gradient", *more]):
        expected = method(whole, other)
        np.testing.assert_array_equal(method(whole, other[:, None]), expected)
        np.testing.assert_array_equal(method(pd.DataFrame({"y": whole}), pd.Series(other)), expected)
        expected[1] = np.nan
        for gapped in ([1, None, 1], [1, pd.NA, 1], pd.Series([1, None, 1], dtype="Int64")):
            np.testing.assert_array_equal(method(gapped, other), expected)
        with pytest.raises(InputError, match="only numbers"):
            method(["a", "b", "c"], other)
