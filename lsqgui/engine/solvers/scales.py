"""Validation of the scale of x, where a wrong scale changes the meaning of the parameters."""

import math

from lsqgui.common.problems import FitError
from lsqgui.engine.expression.tree import (
    Node,
    list_nodes,
    make_variable,
    split_factors,
    split_terms,
    substitute_nodes,
)
from lsqgui.engine.models.library import find_model
from lsqgui.engine.models.units import ZERO_CELSIUS, express_in_kelvin, is_logarithm
from lsqgui.engine.sample import Points, subsample_rows
from lsqgui.engine.solvers.nonlinear import FormulaSolver
from lsqgui.engine.spec import Spec

_X = make_variable(0)
# The gas constant in J, kJ, cal and kcal, and Boltzmann's in eV and J, each per kelvin.
_THERMAL_CONSTANTS = (8.314, 8.314e-3, 1.987, 1.987e-3, 8.617e-5, 1.381e-23)
_CELSIUS_RANGE = 20, 200  # a maximum x in this range suggests °C, not K
_LIKELIHOOD_RATIO_THRESHOLD = 6.0  # in twice the log-likelihood


def _is_dose_response(tree: Node) -> bool:
    """Whether x is raised to a fitted power within a denominator's sum, as in 1/(1+(k/x)^n)."""
    sums = [
        part
        for node in list_nodes(tree)
        if node.op == "/"
        for part in (node.args[1], *node.args[1].args[:1])
        if part.op == "+"
    ]
    powers = [term for part in sums for _, term in split_terms(part) if term.op == "^"]
    bases = [power.args[0] for power in powers if power.args[1].parameters]
    return any(base is _X or (base.op in ("*", "/") and _X in base.args) for base in bases)


def _divides_exponent_by_x(tree: Node) -> bool:
    exponents = [node.args[0] for node in list_nodes(tree) if node.op == "exp"]
    divisors = [node.args[1] for part in exponents for node in list_nodes(part) if node.op == "/"]
    return any(_X in split_factors(divisor) for divisor in divisors)


def _has_thermal_constant(tree: Node, spec: Spec) -> bool:
    numbers = [abs(node.value) for node in list_nodes(tree) if node.op == "number"]
    numbers += [value for _, value in spec.fix]
    return any(
        math.isclose(n, constant, rel_tol=2e-3) for n in numbers for constant in _THERMAL_CONSTANTS
    )


def _is_probably_celsius(tree: Node, spec: Spec, points: Points) -> bool:
    low, high = points.get_domain()[:, 0]
    if low <= 0 or high >= _CELSIUS_RANGE[1]:
        return bool(low <= 0)
    points = points.select_rows(subsample_rows(len(points.y), 2000))
    kelvin, celsius = (
        FormulaSolver(form, spec).solve(points).rss
        for form in (tree, substitute_nodes(tree, {_X: _X + ZERO_CELSIUS}))
    )
    margin = math.exp(_LIKELIHOOD_RATIO_THRESHOLD / len(points.y))
    return celsius < kelvin * margin if high >= _CELSIUS_RANGE[0] else celsius * margin < kelvin


def check_scale(tree: Node, spec: Spec, points: Points) -> None:
    """Raises `FitError` for a logarithm where a dose is expected, or °C where kelvin are."""
    name = spec.variables[0]
    if _is_dose_response(tree):
        if is_logarithm(name):
            raise FitError("log_dose.named", name=name)
        if points.x[:, 0].min() < 0:
            raise FitError("log_dose.negative", name=name)
    kelvin = express_in_kelvin(name)
    library_model = find_model(spec.model or "")
    if (
        kelvin is _X
        or not _divides_exponent_by_x(tree)
        or (library_model and not library_model.domain)
    ):
        return
    if kelvin is not None:
        raise FitError("temperature_scale.typed", name=name)
    if _has_thermal_constant(tree, spec) and _is_probably_celsius(tree, spec, points):
        raise FitError("temperature_scale.unknown", name=name)
