"""A Python function as the model, as for scipy's curve_fit."""

import math
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, special
from scipy.optimize import curve_fit

import lsqgui
from lsqgui.document.fitter import Fitter
from lsqgui.output import formats
from tests.reference import SHARED, load_cases, read_csv_columns

X = np.linspace(0.1, 10, 60)
NOISE = np.random.default_rng(0).normal(0, 0.02, 60)
RESPONSE = np.exp(-np.arange(8) / 2)
NIST = load_cases("nist/certified.json", lambda case: case["kind"] == "nonlinear")


def decay(x, c, tau, a):
    return a * np.exp(-x / tau) + c


def voigt(x, area, centre, sigma, gamma):
    return area * special.voigt_profile(x - centre, sigma, gamma)


def loop_over_rows(x, a, k):
    return [a * math.exp(-k * value) * math.sqrt(k) for value in x]


def fill_in_pieces(x, level, corner, slope):
    y = np.full(len(x), float(level))
    y[x > corner] += slope * (x[x > corner] - corner)
    return y


def convolve_decay(x, a, tau):
    return np.convolve(a * np.exp(-(x - x[0]) / tau), RESPONSE)[: len(x)]


def integrate_growth(x, rate, limit):
    def compute_rate(y, _):
        return abs(rate) * y * (1 - y / abs(limit))

    return integrate.odeint(compute_rate, 0.2, x, rtol=1e-11, atol=1e-11)[:, 0]


def sine(x, a, omega, phi):
    return a * np.sin(omega * np.asarray(x) + phi)


@pytest.mark.parametrize(
    ("function", "truth"),
    [
        (decay, (1, 2.5, 3)),
        (voigt, (5, 4.2, 0.4, 0.3)),
        (loop_over_rows, (3, 0.4)),
        (fill_in_pieces, (1, 6.3, 0.8)),
        (convolve_decay, (2, 1.5)),
        (sine, (2, 7.3, 0.4)),
        (lambda x, e, pi: e * x**pi, (2, 0.5)),
    ],
)
def test_function_matches_curve_fit_started_at_the_truth(function, truth):
    y = function(X, *truth) + NOISE
    values, covariance = curve_fit(function, X, y, truth)
    result = lsqgui.fit(X, y, model=function)
    assert_allclose(result.coefficients, values, rtol=1e-5)
    assert_allclose(result.stderr, np.sqrt(np.diag(covariance)), rtol=1e-3)
    assert_allclose(result.predict(X), function(X, *values), atol=1e-5)
    assert result.converged and result.format_summary()


@pytest.mark.filterwarnings("ignore::scipy.integrate.ODEintWarning")
def test_function_that_integrates_over_x():
    y = integrate_growth(X[::3], 1.1, 4) + NOISE[::3]
    values = curve_fit(integrate_growth, X[::3], y, (1.1, 4))[0]
    result = lsqgui.fit(X[::3], y, model=integrate_growth, bound={"rate": (0, 9), "limit": (1, 9)})
    assert_allclose(result.coefficients, values, rtol=1e-4)


def make_function(case, is_traceable):
    """From NIST's formula, with the arguments of curve_fit."""
    body = case["formula"].replace("^", "**")
    if len(case["x"]) > 1:
        body = re.sub(r"\bx(\d)", lambda match: f"x[{int(match[1]) - 1}]", body)
    conversion = "" if is_traceable else "x = asarray(x); "
    source = f"def model(x, {', '.join(case['names'])}): {conversion}return {body}"
    exec(source, namespace := vars(np) | {"ln": np.log})
    return namespace["model"]


def fit_nist(name, case, is_traceable):
    data = read_csv_columns(SHARED / "nist" / f"{name}.csv")
    x = np.column_stack([data[column] for column in case["x"]])
    return lsqgui.fit(x, data[case["y"]], model=make_function(case, is_traceable))


@pytest.mark.parametrize("is_traceable", [True, False], ids=["traced", "called"])
@pytest.mark.parametrize(("name", "case"), NIST)
def test_nist_functions_reach_the_certified_rss(name, case, is_traceable):
    result = fit_nist(name, case, is_traceable)
    assert result.spec.function.has_expression == is_traceable
    assert result.rss == pytest.approx(float(case["rss"]), rel=1e-6, abs=1e-20)


def test_options_apply_to_a_function():
    y = np.column_stack([voigt(X, area, 4.2, 0.4, 0.3) + NOISE for area in (5, 8)])
    results = lsqgui.fit(X, y, model=voigt, share=["centre", "sigma"], fix={"gamma": 0.3})
    assert [r.parameters["area"].value for r in results] == pytest.approx([5, 8], rel=0.02)
    y[10] += 3
    robust = lsqgui.fit(X, y[:, 0], model=voigt, loss="bisquare", start=[4, 4, 0.5, 0.5])
    assert robust.parameters["centre"].value == pytest.approx(4.2, abs=0.02)


def test_variable_arguments_take_their_count_from_start():
    def polynomial(x, *p):
        return np.polyval(p, x)

    result = lsqgui.fit(X, X**2 + NOISE, model=polynomial, start=[1, 1, 1])
    assert result.names == ("p0", "p1", "p2")
    assert_allclose(result.coefficients, np.polyfit(X, X**2 + NOISE, 2))
    with pytest.raises(TypeError, match=r"\*p"):
        lsqgui.fit(X, X, model=polynomial)


@pytest.mark.parametrize("error", [KeyError("k"), ValueError("tau"), OverflowError("always")])
def test_exception_reaches_the_caller_as_itself(error):
    def fail(x, a):
        raise error

    with pytest.raises(type(error)) as caught:
        lsqgui.fit(X, X, model=fail)
    assert caught.value is error


def test_exception_during_the_search_reaches_the_caller():
    calls = []

    def fail_later(x, a, k):
        if len(calls) > 400:
            raise ZeroDivisionError
        calls.append(a)
        return [a * math.sin(k * value) for value in x]

    with pytest.raises(ZeroDivisionError):
        lsqgui.fit(X, np.sin(X), model=fail_later)


def test_wrong_shape_is_named():
    with pytest.raises(TypeError, match=r"shape \(2,\)"):
        lsqgui.fit(X, X, model=lambda x, a: np.array([1.0, 2.0]))


@pytest.mark.parametrize("name", ["excel", "python", "c", "matlab", "latex", "xlsx", "lsq"])
def test_formats_that_need_an_expression_decline(name):
    result = lsqgui.fit(X, voigt(X, 5, 4.2, 0.4, 0.3) + NOISE, model=voigt)
    subject = formats.ExportInput(Fitter(result.copy_document()).fit_all())
    with pytest.raises(lsqgui.FitError, match="Python function"):
        formats.FORMATS[name].export(subject)


def test_function_fits_a_file(table):
    result = lsqgui.fit_file(table(t=X, v=decay(X, 1, 2.5, 3)), model=decay)
    assert_allclose(result.coefficients, (1, 2.5, 3))
