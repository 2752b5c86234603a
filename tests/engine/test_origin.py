"""The origin of x changes no rate, error, band or warning."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import curve_fit

import lsqgui
from tests.reference import FIXTURES, SHARED, needs_shared

ELAPSED = np.arange(64) / 8  # exact after adding any origin below
NOISE = np.random.default_rng(0).normal(0, 0.03, 64)
ORIGINS = [30, 2000, 3600, 2_460_000, 1_700_000_000, -5000]


def evaluate_decay(x, a, k, c):
    return a * np.exp(-k * x) + c


DECAY = evaluate_decay(ELAPSED, 3, 0.7, 1) + NOISE

# By formula: y, and the parameters that do not depend on the origin.
FORMULAS = {
    "exponential-decay": (DECAY, "k c"),
    "exponential-growth": (np.exp(0.3 * ELAPSED) + NOISE, "k"),
    "double-decay": (DECAY + 4 * np.exp(-5 * ELAPSED), "k1 k2 c"),
    "sine": (np.sin(2 * ELAPSED + 1) + NOISE, "a omega c"),
    "damped-sine": (np.exp(-0.3 * ELAPSED) * np.sin(3 * ELAPSED) + NOISE, "k omega c"),
    "gaussians:1": (np.exp(-((ELAPSED - 4) ** 2)) + 0.1 * ELAPSED + NOISE, "a1 sigma1 m"),
    "y0+A*exp(-x/tau)": (DECAY, "y0 tau"),
    "n0*2^(-x/h)+c": (DECAY, "h c"),
    "a*b^x+c": (DECAY, "b c"),
    "exp(p-k*x)+c": (DECAY, "k c"),
    "c-a*exp(-k*x)+m*x": (0.2 * ELAPSED - DECAY, "k m"),
    "top/(1+b*exp(-k*x))": (3 / (1 + 50 * np.exp(-ELAPSED)) + NOISE, "top k"),
}


def get_estimates(result, names):
    rows = [result.names.index(name) for name in names.split()]
    return np.concatenate([result.coefficients[rows], result.stderr[rows]])


def assert_same_fit(shifted, reference, names, origin):
    assert shifted.converged
    assert shifted.rss == pytest.approx(reference.rss, rel=1e-7)
    assert get_estimates(shifted, names) == pytest.approx(get_estimates(reference, names), rel=1e-4)
    band = shifted.predictions(ELAPSED + origin).ci
    assert band == pytest.approx(reference.predictions(ELAPSED).ci, abs=1e-5)
    assert [w.code for w in shifted.warnings] == [w.code for w in reference.warnings]


@pytest.mark.parametrize("model", FORMULAS)
def test_fit_is_independent_of_origin(model):
    y, names = FORMULAS[model]
    reference = lsqgui.fit(ELAPSED, y, model=model)
    for origin in ORIGINS:
        assert_same_fit(lsqgui.fit(ELAPSED + origin, y, model=model), reference, names, origin)


@pytest.mark.parametrize(
    "options",
    [
        {"loss": "huber"},
        {"weights": "1/y^2"},
        {"sigma": 0.03, "x_sigma": 0.01},
        {"start": {"k": 0.5}},
        {"bound": {"a": (0, None)}},
        {"fix": {"c": 1}},
    ],
    ids=lambda options: "+".join(options),
)
def test_options_keep_origin_independence(options):
    reference, shifted = (
        lsqgui.fit(ELAPSED + origin, DECAY, model="exponential-decay", **options)
        for origin in (0, 2000)
    )
    assert get_estimates(shifted, "k") == pytest.approx(get_estimates(reference, "k"), rel=1e-4)


def test_shared_rate_is_independent_of_origin():
    y = np.column_stack([DECAY, 2 * DECAY - 3 * NOISE[::-1]])
    reference, shifted = (
        lsqgui.fit(ELAPSED + origin, y, model="exponential-decay", share="k")[1]
        for origin in (0, 2000)
    )
    assert_same_fit(shifted, reference, "k c", 2000)
    assert shifted.solution.sharing == pytest.approx(reference.solution.sharing, rel=1e-4)


@given(st.integers(-(10**9), 10**9), st.floats(0.3, 2))
def test_rate_and_stderr_match_scipy_for_any_origin(origin, rate):
    y = evaluate_decay(ELAPSED, 3, rate, 1) + NOISE
    values, covariance = curve_fit(evaluate_decay, ELAPSED, y, (3, rate, 1))
    result = lsqgui.fit(ELAPSED + origin, y, model="exponential-decay")
    assert get_estimates(result, "k") == pytest.approx(
        [values[1], covariance[1, 1] ** 0.5], rel=1e-4
    )


def test_representable_amplitude_refers_to_zero():
    values, covariance = curve_fit(evaluate_decay, ELAPSED + 5, DECAY, (100, 0.7, 1))
    result = lsqgui.fit(ELAPSED + 5, DECAY, model="exponential-decay")
    assert get_estimates(result, "a") == pytest.approx(
        [values[0], covariance[0, 0] ** 0.5], rel=1e-4
    )


def test_unrepresentable_amplitude_is_reported_about_the_first_x(table, fit_json, tmp_path, run):
    path = table(x=ELAPSED + 2000, y=DECAY)
    record = fit_json(path, "--model", "exponential-decay")
    expected = curve_fit(evaluate_decay, ELAPSED, DECAY, (3, 0.7, 1))[0]
    assert [item["value"] for item in record["parameters"]] == pytest.approx(expected, rel=1e-5)
    assert record["centred_form"]["origin"] == {"x": 2000}
    assert "2000" in record["equation"]
    assert run("fit", path, "--model", "exponential-decay", "-o", tmp_path / "a.lsq")[0] == 0
    assert lsqgui.fit_file(tmp_path / "a.lsq").coefficients == pytest.approx(expected, rel=1e-5)


def test_decay_on_years_has_expected_half_life():
    result = lsqgui.fit_file(FIXTURES / "fitting/decay_years.csv", model="exponential-decay")
    assert result.rss == pytest.approx(17.870481448366323)
    assert result.derived["half-life"].value == pytest.approx(np.log(2) / 0.6923941996395901)


@needs_shared
def test_oscilloscope_trace_has_expected_time_constant():
    path = SHARED / "files/tektronix_tbs.csv"
    result = lsqgui.fit_file(path, range="8.003:8.4", model="exponential-decay")
    assert result.derived["time constant"][:2] == pytest.approx((0.01063, 0.00020), abs=5e-6)
