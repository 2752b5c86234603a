"""Warnings are raised for misspecified fits, not for clean data, and give applicable advice."""

import numpy as np
import pytest

import lsqgui
from lsqgui.engine.models.library import LIBRARY
from tests.benchmarks.error_rates import list_false_warnings

X = np.linspace(0, 10, 40)


def draw_noise(sigma, seed=0):
    return np.random.default_rng(seed).normal(0, sigma, len(X))


def list_codes(result):
    return [warning.code for warning in result.warnings]


def test_library_models_rarely_warn_on_simulated_data():
    codes = [c for model in LIBRARY for c in list_false_warnings(model, range(3))]
    assert np.mean([*map(bool, codes)]) < 0.1


@pytest.mark.parametrize(
    ("x", "y", "model"),
    [(X, 5 * np.exp(-8 * X) + 1, "exponential-decay"), (X + 2000, np.sin(2 * X), "sine")],
    ids=["fast decay", "sine on years"],
)
def test_clean_data_give_no_warning(x, y, model):
    results = [lsqgui.fit(x, y + draw_noise(0.02, seed), model=model) for seed in range(10)]
    assert sum(bool(result.warnings) for result in results) <= 1


def test_large_reduced_chi_squared_is_reported():
    result = lsqgui.fit(X, X + draw_noise(0.8), sigma=0.1)
    assert list_codes(result) == ["chi_squared"]
    assert f"{result.rss / 38:.3g}" in result.warnings[0].advice


@pytest.mark.parametrize("loss", ["huber", "bisquare", "absolute"])
def test_robust_line_through_a_parabola_is_reported(loss):
    assert list_codes(lsqgui.fit(X, (X - 4) ** 2 + draw_noise(0.5), loss=loss)) == ["curvature"]


def test_higher_degree_is_advised_for_polynomials_only():
    y = X**2 * np.exp(-X) + draw_noise(0.002)
    assert "higher degree" in lsqgui.fit(X, y, 2).warnings[0].advice
    (warning,) = lsqgui.fit(X, y, model="gaussian").warnings
    assert warning.code == "curvature" and "degree" not in warning.advice


def test_weighting_is_advised_only_for_unweighted_fits():
    y = X + draw_noise(1, seed=1) * np.geomspace(0.01, 1, len(X))
    assert "Weights would" in lsqgui.fit(X, y).warnings[0].advice
    assert "these weights do not match" in lsqgui.fit(X, y, weights=1 + X / 99).warnings[0].advice
