"""Special functions, and expressions subject to catastrophic cancellation."""

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special
from scipy.optimize import curve_fit

import lsqgui
from lsqgui.engine.expression.derive import differentiate_tree
from lsqgui.engine.expression.parse import parse_model
from lsqgui.engine.expression.rounding import expand_functions, stabilise_tree
from lsqgui.engine.expression.tree import Program, make_parameter
from tests.reference import FIXTURES

SPECIAL = {"sinc": mpmath.sincpi, "gamma": mpmath.gamma, "j0": mpmath.j0, "j1": mpmath.j1}
CANCELLING = {
    "1-exp(-a*x)": lambda u: 1 - mpmath.exp(-u),
    "exp(a*x)-1": lambda u: mpmath.exp(u) - 1,
    "3-3*exp(-a*x)": lambda u: 3 - 3 * mpmath.exp(-u),
    "1-2^(-a*x)": lambda u: 1 - 2**-u,
    "ln(1+a*x)": lambda u: mpmath.log(1 + u),
    "1-cos(a*x)": lambda u: 1 - mpmath.cos(u),
    "cosh(a*x)-1": lambda u: mpmath.cosh(u) - 1,
    "sqrt(1+a*x)-1": lambda u: mpmath.sqrt(1 + u) - 1,
    "1-erf(a*x*4)": lambda u: mpmath.erfc(4 * u),
}


def evaluate_tree(tree, x):
    with np.errstate(all="ignore"):
        return Program([tree], ("a",))([np.array([x])], [1.0])[0].item()


@pytest.mark.parametrize("name", SPECIAL)
@given(st.floats(-60, 60).filter(lambda x: abs(x - round(x)) > 1e-3))
def test_special_function_and_derivative_match_mpmath(name, x):
    tree, function = parse_model(f"{name}(a*x)"), SPECIAL[name]
    absolute_tolerance = 0 if name == "gamma" else 1e-14
    with mpmath.workdps(40):
        value = float(function(x))
        slope = float(x * mpmath.diff(function, x))
    assert evaluate_tree(tree, x) == pytest.approx(value, rel=1e-12, abs=absolute_tolerance)
    actual = evaluate_tree(differentiate_tree(tree, make_parameter("a")), x)
    assert actual == pytest.approx(slope, rel=1e-9, abs=100 * absolute_tolerance)


@pytest.mark.parametrize(("name", "expected"), [("sinc", 1), ("j0", 1), ("j1", 0)])
def test_special_function_is_finite_at_zero(name, expected):
    tree = parse_model(f"{name}(a*x)")
    assert evaluate_tree(tree, 0.0) == expected
    assert evaluate_tree(differentiate_tree(tree, make_parameter("a")), 0.0) == 0


@pytest.mark.parametrize("formula", CANCELLING)
@given(st.floats(-40, 0.4))
def test_stabilised_expression_avoids_cancellation(formula, exponent):
    x = 10.0**exponent
    tree = stabilise_tree(parse_model(formula))
    with mpmath.workdps(120):
        expected = float(CANCELLING[formula](mpmath.mpf(x)))
    assert evaluate_tree(tree, x) == pytest.approx(expected, rel=1e-13, abs=0)
    elementary = expand_functions(tree, "expm1", "log1p")
    assert evaluate_tree(elementary, x) == pytest.approx(expected, rel=1e-12, abs=0)


@pytest.mark.parametrize("model", ["weibull", "A-A*exp(-(x/s)^k)", "A*(1-1/exp((x/s)^k))"])
@pytest.mark.parametrize("seed", range(3))
def test_fit_without_a_plateau_does_not_fit_rounding_error(model, seed):
    x = np.linspace(0.2, 10, 40)
    y = 0.1 * x**1.8 + 1e-4 * x**4 + np.random.default_rng(seed).normal(0, 0.1, 40)
    power_law = curve_fit(lambda x, a, b: a * x**b, x, y, (0.1, 2))[0]
    power_law_rss = np.square(y - power_law[0] * x ** power_law[1]).sum()
    result = lsqgui.fit(x, y, model=model)
    assert (np.diff(result.predict(np.linspace(1, 10, 2000))) > 0).all()
    assert result.rss <= power_law_rss * 1.001


def test_weibull_without_a_plateau_tends_to_the_power_law():
    result = lsqgui.fit_file(FIXTURES / "fitting/no_plateau.csv", model="weibull")
    assert result.rss == pytest.approx(0.8988, abs=1e-4)
    assert "undetermined" in [warning.code for warning in result.warnings]


def test_bessel_function_is_fitted_as_a_function():
    x = np.linspace(0, 10, 60)
    result = lsqgui.fit(x, 2 * special.j0(1.7 * x), model="a*j0(k*x)")
    assert dict(zip(result.names, result.coefficients)) == pytest.approx({"a": 2, "k": 1.7})


def test_gamma_is_both_a_function_and_a_parameter():
    x = np.linspace(0.5, 4, 30)
    result = lsqgui.fit(x, 3 * special.gamma(x), model="gamma*gamma(x)")
    assert dict(zip(result.names, result.coefficients)) == pytest.approx({"gamma": 3})


@pytest.mark.parametrize("name", ["y0", "j2", "k1", "floor ", "lambertw", "besseli", "heaviside"])
def test_unsupported_function_is_not_parsed_as_product(name):
    with pytest.raises(lsqgui.FitError, match=f"no function {name.strip()}"):
        lsqgui.fit([1, 2, 3, 4], [1, 2, 3, 5], model=f"a*{name}(k*x)")
