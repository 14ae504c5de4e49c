"""Changing units, origin or row order changes a fit only as the mathematics says."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from tests.stats.oracles import cloud
from whysquared.stats import FAMILIES, fit

units = st.sampled_from([1e-20, 1e-3, 1.0, 7e4, 1e20])


@pytest.mark.parametrize("family", FAMILIES.values())
@settings(max_examples=25)
@given(
    seed=st.integers(0, 1000),
    x_unit=units,
    y_unit=units,
    x_origin=st.sampled_from([0, 2000, 1.76e9]),
    y_origin=st.sampled_from([0, -1e6]),
    degree=st.integers(1, 3),
    log_scale_degree=st.integers(0, 1),
)
def test_units_origin_and_order(family, seed, x_unit, y_unit, x_origin, y_origin, degree, log_scale_degree):
    x, y = cloud(seed)
    x = np.round(x * 1e5)
    model = {"noise": family(), "degree": degree, "log_scale_degree": log_scale_degree}
    plain = fit(x, y, **model)
    moved = fit(((x + x_origin) * x_unit)[::-1], ((y + y_origin) * y_unit)[::-1], **model)
    assert_allclose(moved.residuals[::-1] / y_unit, plain.residuals, atol=1e-6)
    assert moved.nll == pytest.approx(plain.nll + len(y) * np.log(y_unit), abs=1e-6)
    new = np.array([-2e5, 4e5])
    assert_allclose(
        moved.predict((new + x_origin) * x_unit) / y_unit - y_origin, plain.predict(new), atol=1e-5
    )
    assert_allclose(moved.scale_at((new + x_origin) * x_unit) / y_unit, plain.scale_at(new), rtol=1e-5)
