"""Outliers, errors in x, several series and several predictors."""

import lmfit
import numpy as np
import odrpack
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize, stats
from statsmodels.stats.outliers_influence import variance_inflation_factor

import lsqgui
from tests.reference import EXAMPLES, read_csv_columns


def generate_data_with_outliers(seed, count=60):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, count)
    return x, 1 + x - 0.1 * x * x + rng.normal(0, 0.2, count) + 8 * (rng.random(count) < 0.1)


@pytest.mark.parametrize(
    ("loss", "norm"),
    [("huber", sm.robust.norms.HuberT), ("bisquare", sm.robust.norms.TukeyBiweight)],
)
def test_m_estimates_agree_with_statsmodels(loss, norm):
    x, y = generate_data_with_outliers(1)
    reference = sm.RLM(y, np.vander(x, 3, increasing=True), norm()).fit(
        tol=1e-13, conv="coefs", maxiter=500
    )
    result = lsqgui.fit(x, y, 2, loss=loss)
    assert_allclose(
        [result.coefficients, result.stderr], [reference.params, reference.bse], rtol=1e-6
    )
    assert_allclose(result.robust_weights, reference.weights, atol=1e-6)


@given(st.integers(0, 10**6), st.integers(0, 4), st.booleans())
def test_least_absolute_deviations_equal_a_linear_program(seed, degree, ties):
    x, y = (np.round(column) if ties else column for column in generate_data_with_outliers(seed))
    design = np.vander(x, degree + 1)
    eye = np.eye(len(x))
    cost = np.r_[np.zeros(degree + 1), np.ones(2 * len(x))]
    bounds = [(None, None)] * (degree + 1) + [(0, None)] * (2 * len(x))
    reference = optimize.linprog(cost, A_eq=np.hstack([design, eye, -eye]), b_eq=y, bounds=bounds)
    result = lsqgui.fit(x, y, degree, loss="absolute")
    assert np.abs(result.residuals).sum() == pytest.approx(reference.fun, rel=1e-8)


@pytest.mark.parametrize("y", [[5, 1, 9, 2, 100], [5, 1, 9, 2]])
def test_degree_zero_absolute_is_the_median(y):
    assert lsqgui.fit(range(len(y)), y, 0, loss="absolute").coefficients[0] == pytest.approx(
        np.median(y)
    )


@pytest.mark.parametrize("loss", ["absolute", "huber", "bisquare"])
def test_robust_formula_fit_is_insensitive_to_outlier(loss):
    x = np.linspace(0, 10, 40)
    y = 5 * np.exp(-0.4 * x) + 1 + np.random.default_rng(0).normal(0, 0.03, 40)
    y[17] = 1e4
    assert_allclose(lsqgui.fit(x, y, model="decay", loss=loss).coefficients, [5, 0.4, 1], rtol=0.04)


def test_pearson_york_line_matches_published_values():
    data = read_csv_columns(EXAMPLES / "pearson_york.csv")
    result = lsqgui.fit(data["x"], data["y"], sigma=data["sy"], x_sigma=data["sx"])
    assert_allclose(result.coefficients, [5.4799, -0.4805], atol=5e-5)


@pytest.mark.parametrize(
    ("options", "curve", "true_parameters"),
    [
        ({"degree": 2}, lambda x, b: b[0] + b[1] * x + b[2] * x * x, [1, 2, -0.3]),
        ({"model": "a*exp(-k*x)+c"}, lambda x, b: b[0] * np.exp(-b[1] * x) + b[2], [5, 0.5, 1]),
    ],
)
def test_orthogonal_regression_agrees_with_odrpack(options, curve, true_parameters):
    rng = np.random.default_rng(4)
    true_x = np.linspace(0, 8, 30)
    sx, sy = rng.uniform(0.05, 0.2, (2, 30))
    x = true_x + rng.normal(0, sx)
    y = curve(true_x, true_parameters) + rng.normal(0, sy)
    reference = odrpack.odr_fit(
        curve,
        x,
        y,
        np.array(true_parameters, float),
        weight_x=sx**-2,
        weight_y=sy**-2,
        sstol=1e-15,
        partol=1e-15,
        diff_scheme="central",
    )
    result = lsqgui.fit(x, y, sigma=sy, x_sigma=sx, **options)
    assert_allclose(
        [*result.coefficients, result.rss], [*reference.beta, reference.sum_square], rtol=1e-5
    )
    assert_allclose(result.covariance, reference.cov_beta, rtol=1e-3)


def test_shared_parameter_matches_lmfit():
    rng = np.random.default_rng(0)
    x = np.tile(np.linspace(0.1, 5, 12), 2)
    group = np.repeat([0, 1], 12)
    y = np.array([200, 150])[group] * x / (0.6 + x) + rng.normal(0, 4, 24)

    def compute_residuals(p):
        return y - np.array([p["v0"].value, p["v1"].value])[group] * x / (p["km"] + x)

    reference = lmfit.minimize(
        compute_residuals, lmfit.create_params(v0=200, v1=150, km=1), xtol=1e-14, ftol=1e-14
    )
    fits = lsqgui.fit(x, y, model="michaelis-menten", group=group, share="km")
    for result, amplitude_name in zip(fits, ("v0", "v1")):
        expected = [reference.params[amplitude_name], reference.params["km"]]
        assert_allclose(result.coefficients, [p.value for p in expected], rtol=1e-6)
        assert_allclose(result.stderr, [p.stderr for p in expected], rtol=1e-4)
    separate_rss = sum(
        result.rss for result in lsqgui.fit(x, y, model="michaelis-menten", group=group)
    )
    f = (reference.chisqr - separate_rss) / (separate_rss / 20)
    assert_allclose(fits[0].solution.sharing, [f, stats.f.sf(f, 1, 20), 1, 20], rtol=1e-6)


def test_parallel_lines_share_a_slope():
    x, y = generate_data_with_outliers(0)
    group = np.arange(60) % 2
    reference = sm.OLS(y, np.column_stack([1 - group, group, x])).fit()
    first, second = lsqgui.fit(x, y, group=group, share="c1")
    assert_allclose(
        [first.coefficients, second.stderr], [reference.params[[0, 2]], reference.bse[1:]]
    )


def test_polynomial_surface_matches_statsmodels():
    rng = np.random.default_rng(0)
    a, b, y = rng.uniform(1, 3, (3, 40))
    design = np.column_stack([a * 0 + 1, a, b, a * a, a * b, b * b])
    reference = sm.OLS(y, design).fit()
    result = lsqgui.fit(np.column_stack([a, b]), y, 2)
    assert result.terms == ("1", "x1", "x2", "x1^2", "x1*x2", "x2^2")
    assert_allclose(
        [result.coefficients, result.stderr], [reference.params, reference.bse], rtol=1e-9
    )
    assert_allclose(
        result.variance_inflation[1:], [variance_inflation_factor(design, j) for j in range(1, 6)]
    )


def test_collinearity_error_lists_columns():
    a, b, c, y = np.random.default_rng(0).uniform(1, 3, (4, 40))
    with pytest.raises(lsqgui.FitError, match="x1, x3, x4"):
        lsqgui.fit(np.column_stack([a, b, c, 0.3 * a + c]), y)
