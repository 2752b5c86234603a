from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import ElasticNet, Ridge
from statsmodels.api import OLS

import lsqgui
from lsqgui.engine.live import LiveFit
from lsqgui.engine.sample import Points, Sample
from lsqgui.engine.selection.comparison import compare_results
from lsqgui.engine.solvers.sweep import Design, FactoredDesign
from lsqgui.engine.spec import Spec


@pytest.fixture
def data():
    rng = np.random.default_rng(2)
    x = rng.uniform(0, 1, 30)
    return x, np.sin(2 * np.pi * x) + rng.normal(0, 0.1, 30), rng.uniform(0.5, 2, 30)


def build_scaled_design(x, degree):
    return np.vander(2 * (x - x.min()) / np.ptp(x) - 1, degree + 1, increasing=True)[:, 1:]


def test_ridge_agrees_with_scikit_learn(data):
    x, y, w = data
    reference = Ridge(0.01).fit(build_scaled_design(x, 7), y, w / w.mean())
    result = lsqgui.fit(x, y, 7, ridge=0.01, weights=w)
    assert_allclose(result.fitted, reference.predict(build_scaled_design(x, 7)), atol=1e-10)
    assert np.isnan([*result.p, *result.ci.flat]).all() and np.isfinite(result.stderr).all()
    raw = Ridge(0.01, fit_intercept=False).fit(np.vander(x, 8, increasing=True), y)
    assert_allclose(lsqgui.fit(x, y, 7, ridge=0.01, penalty_on="raw").coefficients, raw.coef_, 1e-9)


@pytest.mark.parametrize("ridge", [0, 0.05])
def test_lasso_and_elastic_net_agree_with_scikit_learn(data, ridge):
    x, y, _ = data
    l1_penalty = 0.2 * y.std() / (2 * len(y))
    l2_penalty = ridge / len(y)
    reference = ElasticNet(
        l1_penalty + l2_penalty,
        l1_ratio=l1_penalty / (l1_penalty + l2_penalty),
        tol=1e-14,
        max_iter=10**6,
    )
    result = lsqgui.fit(x, y, 6, lasso=0.2, ridge=ridge)
    assert_allclose(
        result.fitted,
        reference.fit(build_scaled_design(x, 6), y).predict(build_scaled_design(x, 6)),
        atol=1e-8,
    )
    assert np.isnan(result.stderr).all()


@pytest.mark.parametrize(
    "options", [{"ridge": 0.1}, {"lasso": 0.1}, {"ridge": 0.1, "loss": "huber"}]
)
def test_scaled_penalty_is_unit_invariant(data, options):
    x, y, _ = data
    rescaled_fitted = lsqgui.fit(1e6 * x + 5e8, 1e-3 * y + 7, 6, **options).fitted
    assert_allclose((rescaled_fitted - 7) * 1e3, lsqgui.fit(x, y, 6, **options).fitted, atol=1e-7)


def test_penalty_allows_more_coefficients_than_points():
    x = np.array([0.0, 1, 3])
    y = np.array([1.0, 3, 2])
    expected = Ridge(0.1).fit(build_scaled_design(x, 9), y).predict(build_scaled_design(x, 9))
    assert_allclose(lsqgui.fit(x, y, 9, ridge=0.1).fitted, expected)


@pytest.mark.parametrize("ridge", [0, 1e-3])
def test_leave_one_out_error_matches_explicit_refits(data, ridge):
    x, y, _ = data
    design = build_scaled_design(x, 5)
    prediction_errors = []
    for row in range(len(x)):
        training_mask = np.arange(len(x)) != row
        prediction_errors.append(
            y[row]
            - Ridge(ridge).fit(design[training_mask], y[training_mask]).predict(design[[row]])[0]
        )
    expected = np.sqrt(np.mean(np.square(prediction_errors)))
    assert lsqgui.fit(x, y, 5, ridge=ridge).cv_error == pytest.approx(expected)
    sweep_result = FactoredDesign(
        Design(Points(x[:, None], y, None), Spec(), 9)
    ).compute_error_grid([5], np.array([ridge]))
    assert sweep_result.validation[0, 0] == pytest.approx(expected)


def test_hold_out_error_is_rms_of_held_out_residuals(data):
    x, y, _ = data
    prediction_errors = y[:5] - np.polyval(np.polyfit(x[5:], y[5:], 3), x[:5])
    assert lsqgui.fit(x, y, 3, hold_out=range(5)).test_error == pytest.approx(
        np.sqrt(np.mean(prediction_errors**2))
    )


@pytest.mark.parametrize(
    "options",
    [
        {"degree": "auto"},
        {"degree": 12, "ridge": "auto"},
        {"degree": 9, "lasso": "auto"},
        {"degree": "auto", "ridge": "auto"},
        {"degree": "auto", "loss": "huber"},
    ],
)
def test_auto_selection_approximates_true_curve(data, options):
    x, y, _ = data
    assert (
        np.sqrt(np.mean((lsqgui.fit(x, y, **options).fitted - np.sin(2 * np.pi * x)) ** 2)) < 0.08
    )


def test_auto_finds_the_degree_of_exact_data():
    x = np.arange(20.0)
    assert lsqgui.fit(x, x**3 - x, "auto").spec.degree == 3


def test_comparison_tests_nested_fits_of_the_same_rows_only(data):
    x, y, _ = data
    fits = [lsqgui.fit(x, y, 1), lsqgui.fit(x, y, 3), lsqgui.fit(x, y, 5, exclude=[0])]
    line, cubic, other = compare_results(fits)
    small, large = (OLS(y, np.vander(x, size)).fit() for size in (2, 4))
    assert_allclose(cubic.test[:3], large.compare_f_test(small))
    assert line.weight + cubic.weight == pytest.approx(1)
    assert np.isnan([other.weight, other.test.f]).all()


def test_true_model_is_ranked_first(data):
    x, y, _ = data
    ranked = lsqgui.rank_models(x, np.sin(20 * x) + y - np.sin(2 * np.pi * x))
    assert ranked[0].spec.model == "sine"


@pytest.mark.parametrize("solver", ["normal", "lm", "gd", "adam"])
def test_textbook_solvers_reach_the_optimum(solver):
    rng = np.random.default_rng(0)
    x = np.linspace(-1, 1, 100_000)
    y = np.sin(2 * np.pi * x) + rng.normal(0, 0.1, len(x))
    optimal_mse = np.mean((y - np.polyval(np.polyfit(x, y, 3), x)) ** 2)
    result = lsqgui.fit(x, y, 3, solver=solver)
    assert result.converged
    assert_allclose([result.rss / len(x), result.solution.trace.losses[-1]], optimal_mse, atol=1e-6)


def test_divergence_and_lost_digits_are_reported(data):
    x, y, _ = data
    assert not lsqgui.fit(x, y, 3, solver="gd", learning_rate=5).converged
    assert lsqgui.fit(x + 10, y, 4, solver="normal").warnings[0].code == "lost_digits"


@pytest.mark.parametrize("penalty_on", ["scaled", "raw"])
def test_incremental_fit_tracks_edits_and_penalty_changes(penalty_on):
    rng = np.random.default_rng(0)
    live = LiveFit(
        Sample(rng.uniform(size=(20_000, 1)), rng.normal(size=20_000), np.ones(20_000, bool))
    )
    for ridge in (0.1, 0.3, 1e3, 1e-30):
        for x_offset in (0.0, 1.0):
            live.update_rows(
                np.array([5]), replace(previous := live.sample[[5]], x=previous.x + x_offset)
            )
            result = live.fit(Spec(degree=3, ridge=ridge, penalty_on=penalty_on), is_preview=True)
            x, y = live.sample.x[:, 0], live.sample.y
            t = x if penalty_on == "raw" else 2 * (x - x.min()) / np.ptp(x) - 1
            design = np.vander(t, 4, increasing=True)
            penalty = ridge * np.diag([penalty_on == "raw", 1, 1, 1])
            expected = design @ np.linalg.solve(design.T @ design + penalty, design.T @ y)
            assert result.predict(x[:50]) == pytest.approx(expected[:50], abs=1e-8)
