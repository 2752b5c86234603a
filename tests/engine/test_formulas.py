import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import curve_fit

import lsqgui
from lsqgui.engine.expression.derive import differentiate_tree
from lsqgui.engine.expression.parse import parse_model
from lsqgui.engine.expression.printing import DisplayPrinter, Printer
from lsqgui.engine.expression.tokens import FormulaError
from lsqgui.engine.expression.tree import FUNCTIONS, Program, list_parameter_names, make_parameter
from lsqgui.engine.models.library import LIBRARY
from tests.reference import SHARED, count_correct_digits, load_cases, read_csv_columns

NONLINEAR = load_cases("nist/certified.json", lambda case: case["kind"] == "nonlinear")


def evaluate_tree(tree, x, a=2.0):
    return Program([tree], ["a"])([x], [a])[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("y = a*x^2", 18),
        ("a*x**2", 18),
        ("a·x²", 18),
        ("2x+a", 8),
        ("a（x＋1）", 8),
        ("-x^2*a", -18),
        ("a^x^2", 512),
        ("a*e^x", 2 * np.e**3),
        ("a*log(x)", 2 * np.log(3)),
        ("a*sin(π x/2)", -2),
        ("where(x < a, 1, x)", 3),
        ("min(a, x, 1)", 1),
        ("|a-x|", 1),
    ],
)
def test_parser_accepts_conventional_notation(text, expected):
    assert evaluate_tree(parse_model(text), 3.0) == pytest.approx(expected)


def test_parser_accepts_unicode_and_column_names():
    assert list_parameter_names(parse_model("振幅*exp(-λ*time)", ["Time (s)"])) == ("振幅", "λ")
    assert DisplayPrinter()(parse_model("a*log(x)")) == "a·ln(x)"


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("ax+b", "a*x+b"),
        ("ax^2+bx+c", "a*x^2+b*x+c"),
        ("a*t+b", "a*x+b"),
        ("a*(x+1", "never closed"),
        ("a/2x", "unclear"),
        ("a*x+9**9**9**9", "infinite"),
        ("__import__('os')*x", "not expected"),
        ("(" * 500 + "a*x" + ")" * 500, "nested"),
        ("a*x" + "+1" * 2000, "longer"),
    ],
)
def test_invalid_formula_raises_error_with_hint(text, expected_message):
    with pytest.raises(FormulaError, match=re.escape(expected_message)):
        parse_model(text)


@given(st.text("axe12.+-*/^()|, <²√=") | st.text())
def test_any_text_parses_or_raises_with_valid_span(text):
    try:
        tree = parse_model(text)
    except FormulaError as error:
        assert 0 <= error.arguments["start"] <= error.arguments["end"] <= len(text)
    else:
        assert tree.varies


FORMULAS = st.recursive(
    st.sampled_from(["x", "a", "2", "0.5"]),
    lambda inner: (
        st.builds("({}{}{})".format, inner, st.sampled_from("+-*/"), inner)
        | st.builds("(-{})".format, inner)
        | st.builds("({})^{}".format, inner, st.sampled_from(["2", "3", "(-1)"]))
    ),
    max_leaves=8,
)


@given(FORMULAS)
def test_print_and_parse_round_trip_preserves_value(text):
    with np.errstate(all="ignore"):
        try:
            tree = parse_model(f"a*x+{text}")
        except FormulaError as error:
            assert error.code == "formula_not_finite"
            return
        assert_allclose(
            evaluate_tree(parse_model(Printer()(tree)), 1.3, 0.7), evaluate_tree(tree, 1.3, 0.7)
        )


@pytest.mark.parametrize("name", sorted(set(FUNCTIONS) - {"where"}))
def test_derivatives_match_finite_differences(name):
    argument = {"acosh": "1+a*x", "min": "a*x, 1", "max": "a*x, 0"}.get(name, "a*x")
    tree = parse_model(f"{name}({argument})")
    expected = (evaluate_tree(tree, 0.3, 2 + 1e-6) - evaluate_tree(tree, 0.3, 2 - 1e-6)) / 2e-6
    assert evaluate_tree(differentiate_tree(tree, make_parameter("a")), 0.3) == pytest.approx(
        expected, rel=1e-7
    )


def load_nist_data(name, case):
    data = read_csv_columns(SHARED / "nist" / f"{name}.csv")
    return np.column_stack([data[column] for column in case["x"]]), data[case["y"]]


@pytest.mark.parametrize("start", [None, "start1", "start2"])
@pytest.mark.parametrize(("name", "case"), NONLINEAR)
def test_nist_nonlinear_sets(name, case, start):
    starts = dict(zip(case["names"], case[start])) if start else {}
    result = lsqgui.fit(*load_nist_data(name, case), model=case["formula"], start=starts)
    is_precision_limited = name == "Lanczos1"
    certified = np.abs(np.array(case["certified"], float))
    assert count_correct_digits(result.rss, case["rss"]) >= (2 if is_precision_limited else 9)
    assert count_correct_digits(np.sort(np.abs(result.coefficients)), np.sort(certified)) >= 9
    assert count_correct_digits(
        np.sort(result.stderr), np.sort(np.array(case["certified_sd"], float))
    ) >= (2.5 if is_precision_limited else 6)
    assert result.converged


@pytest.mark.parametrize(("x_scale", "y_scale"), [(1e-6, 1e6), (1e6, 1e-6), (1e3, 1e3)])
@pytest.mark.parametrize(("name", "case"), NONLINEAR)
def test_nist_in_other_units(name, case, x_scale, y_scale):
    x, y = load_nist_data(name, case)
    x_scale = 1 if name == "ENSO" else x_scale  # its formula has a period of 12 built in
    y_scale = 1 if name == "Roszman1" else y_scale  # its formula has a fixed step height of 1
    result = lsqgui.fit(x * x_scale, y * y_scale, model=case["formula"])
    assert count_correct_digits(result.rss / y_scale**2, case["rss"]) >= (
        1.5 if name == "Lanczos1" else 8
    )


@pytest.mark.parametrize(("name", "case"), load_cases("reports/expected.json"))
def test_cases_from_bug_reports(name, case):
    data = np.loadtxt(SHARED / "reports" / name, delimiter=",", skiprows=1)
    sigma = data[:, 2] if "sigma" in case else None
    result = lsqgui.fit(
        data[:, 0], data[:, 1], case.get("degree"), model=case.get("model"), sigma=sigma
    )
    note = case.get("note", "")
    warning_text = " ".join(map(str, result.warnings))
    assert result.rss <= 1.001 * case["rss"] + 1e-20 * np.sum(data[:, 1] ** 2)
    assert result.converged
    for phrase in ("redundant", "poorly determined", "passes through every point"):
        assert (phrase in warning_text) == (phrase in note)
    if "RSS only" not in note:
        expected = [case["parameters"][name] for name in result.names]
        assert_allclose(result.coefficients, expected, rtol=1e-3)


@pytest.mark.parametrize("model", LIBRARY, ids=lambda model: model.name)
def test_library_model_fits_simulated_data(model):
    from tests.benchmarks.quality import count_search_failures

    assert count_search_failures(model, draws=4) == 0


def test_errors_and_derived_quantities_agree_with_scipy():
    x = np.linspace(0, 10, 50)
    y = 3 * np.exp(-0.5 * x) + 1 + np.random.default_rng(0).normal(0, 0.05, 50)
    result = lsqgui.fit(x, y, model="Exponential decay")
    values, covariance = curve_fit(lambda x, a, half, c: a * 0.5 ** (x / half) + c, x, y, [3, 1, 1])
    assert_allclose(
        result.derived["half-life"][:2], [values[1], covariance[1, 1] ** 0.5], rtol=1e-4
    )


def test_equivalent_minima_are_canonicalised():
    x = np.arange(60.0)
    wave = lsqgui.fit(x, -2 * np.sin(0.4 * x + 7) + 1, model="sine")
    assert_allclose(wave.coefficients, [2, 0.4, 7 - 3 * np.pi, 1])
    y = np.exp(-(((x - 40) / 3) ** 2) / 2) * 5 + np.exp(-(((x - 15) / 2) ** 2) / 2)
    assert_allclose(lsqgui.fit(x, y, model="gaussians:2").coefficients[:6], [1, 15, 2, 5, 40, 3])


def test_product_of_cosines_is_fitted():
    x = np.linspace(0, 10, 200)
    result = lsqgui.fit(x, 2 * np.cos(9.3 * x) * np.cos(0.8 * x), model="a*cos(w*x)*cos(v*x)")
    assert_allclose(np.sort(result.coefficients), [0.8, 2, 9.3])


def test_starts_fixed_values_and_bounds():
    x = np.linspace(0, 20, 200)
    y = 5 * np.exp(-((x - 5) ** 2) / 2) + 2 * np.exp(-((x - 15) ** 2) / 2)
    local_fit = lsqgui.fit(x, y, model="gaussian", start={"mu": 14, "sigma": 1})
    assert local_fit.coefficients[1] == pytest.approx(15, abs=0.01)
    assert local_fit.warnings[0].code == "better_minimum"
    constrained_fit = lsqgui.fit(x, y, model="gaussian", fix={"c": 0}, bound={"a": (0, 4)})
    assert constrained_fit.coefficients[[0, 3]].tolist() == [4, 0]
    assert constrained_fit.warnings[0].code == "at_bound"


def test_undefined_formula_error_lists_rows():
    with pytest.raises(lsqgui.FitError, match="rows: 1, 2"):
        lsqgui.fit([-1, 0, 1, 2, 3], [1, 2, 3, 4, 5], model="a*ln(x)+b")
