"""Conversion of a fit to an expression that reproduces its curve, for display and export."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from lsqgui.common.problems import Problem
from lsqgui.engine.expression.printing import DisplayPrinter, get_variable_names
from lsqgui.engine.expression.tree import (
    Node,
    Program,
    make_number,
    make_parameter,
    make_variable,
    prune_tree,
    substitute_values,
)
from lsqgui.engine.fit import Fit
from lsqgui.engine.model_expression import build_model_expression, build_polynomial_tree
from lsqgui.engine.models.polynomial import PolynomialCurve
from lsqgui.engine.sample import Array, subsample_rows
from lsqgui.engine.solvers.linear import list_spec_terms

_EXPORT_TOLERANCE = 1e-10  # relative to the y range, at a spreadsheet's 15 significant digits
_DISPLAY_TOLERANCE = 1e-5  # relative to the y range
_ROUNDING_TOLERANCE = 2e-14  # relative to max |y|


@dataclass(frozen=True)
class Equation:
    tree: Node
    parameters: dict[str, float]
    predictor_count: int
    form: str = "plain"  # else "centred" or "nested" for a polynomial, "shifted" for a formula
    digits: int = 17  # the fewest significant digits that meet _DISPLAY_TOLERANCE
    note: Problem | None = None  # the reason for the "shifted" form

    def _round_parameters(self, digits: int) -> dict[str, float]:
        return {name: float(f"{value:.{digits}g}") for name, value in self.parameters.items()}

    def substitute_parameters(self, digits: int = 17) -> Node:
        return prune_tree(substitute_values(self.tree, self._round_parameters(digits).items()))

    def text(self, full_precision: bool = True) -> str:
        printer = DisplayPrinter(get_variable_names(self.predictor_count))
        digits = 17 if full_precision else self.digits
        if 0 in self.parameters.values():
            return "y = " + printer(self.substitute_parameters(digits))
        # Avoids a tree rebuild per frame.
        return "y = " + printer(self.tree, self._round_parameters(digits))

    @property
    def reason(self) -> Problem | None:
        if self.form == "plain":
            return None
        return self.note or Problem("centred_form")


def _round_to_scale(value: float, scale: float) -> float:
    """Round `value` to about a tenth of `scale`, to shorten printed centres and widths."""
    return round(value, 1 - math.floor(math.log10(scale))) if scale > 0 else value


def _list_formula_forms(result: Fit) -> Iterator[tuple[str, Node, dict[str, float]]]:
    """Yield the original and centred forms, each followed by its numerically stable rewrite."""
    from lsqgui.engine.expression.rounding import stabilise_tree
    from lsqgui.engine.models.formula_curve import FormulaCurve

    centred = result.solution.centred_form
    curve = result.curve
    function = result.spec.function
    original_tree = function.display_tree if function else build_model_expression(result.spec)
    forms = [("plain", original_tree, result.coefficients)]
    if centred and isinstance(curve, FormulaCurve):
        if centred.is_preferred:
            forms = []
        forms.append(("shifted", curve.formula.tree, centred.values))
    for form, tree, values in forms:
        for variant in dict.fromkeys([tree, stabilise_tree(tree)]):
            yield form, variant, dict(zip(result.names, values.tolist()))


def _list_forms(result: Fit) -> Iterator[tuple[str, Node, dict[str, float]]]:
    spec = result.spec
    curve = result.curve
    if not isinstance(curve, PolynomialCurve):
        yield from _list_formula_forms(result)
        return
    yield (
        "plain",
        build_model_expression(spec),
        dict(zip(result.names, result.coefficients.tolist())),
    )
    low, high = result.solution.domain.tolist()
    widths = [_round_to_scale((b - a) / 2, (b - a) / 2) or 1.0 for a, b in zip(low, high)]
    centres = [_round_to_scale((a + b) / 2, (b - a) / 2) for a, b in zip(low, high)]
    names = [f"a{index}" for index in range(len(curve.basis))]
    t = [
        (make_variable(j) - make_number(c)) / make_number(w)
        for j, (c, w) in enumerate(zip(centres, widths))
    ]
    values = curve.compute_power_coefficients(centres, widths).tolist()
    yield (
        "centred",
        build_polynomial_tree(tuple(names), list_spec_terms(spec), tuple(t)),
        dict(zip(names, values)),
    )
    horner_terms = [
        make_parameter(name) for name in names
    ]  # Horner's scheme, from the last term inward
    for index, (parent, j, node, scale) in reversed(list(enumerate(curve.basis.list_factors(), 1))):
        horner_terms[parent] += (
            (make_variable(j) - make_number(node)) * make_number(scale) * horner_terms[index]
        )
    yield "nested", horner_terms[0], dict(zip(names, map(float, curve.exact)))


def _select_probe_points(result: Fit) -> Array:
    """Return a uniform grid over the domain, including its limits, and a subsample of the rows."""
    low, high = result.solution.domain
    rows = result.sample[subsample_rows(len(result.sample), 32)]
    grid = low + (high - low) * np.linspace(0, 1, 33)[:, None]
    return np.vstack([grid, rows.x[rows.used]])


@lru_cache(maxsize=32)
def _compile_program(tree: Node, names: tuple[str, ...]) -> Program:
    return Program([tree], names)


def _create_shift_note(result: Fit) -> Problem:
    centred = result.solution.centred_form
    assert centred is not None
    names = get_variable_names(result.sample.x.shape[1])
    origin = [f"{names[j]} = {value:.15g}" for j, value in centred.origin.items()]
    code = "centred_form.reported" if centred.is_reported else "centred_form.equation"
    return Problem(code, names=centred.origin_dependent_names, origin=origin)


def build_equation(result: Fit) -> Equation:
    """Return the first form that meets `_EXPORT_TOLERANCE`, or else the last form."""
    x = _select_probe_points(result)
    with np.errstate(all="ignore"):
        y = result.curve(x)
        x = x[np.isfinite(y)]
        y = y[np.isfinite(y)]
        if not len(y):  # with errors in x, the curve may be undefined at every probe point
            return Equation(*next(_list_forms(result))[1:], x.shape[1])
        y_range = np.ptp(y)
        rounding_error = _ROUNDING_TOLERANCE * np.abs(y).max()
        for form, tree, parameters in _list_forms(result):
            # Evaluate all digit counts in one call, one row per count.
            digit_counts = [7, 8, 9, 10, 11, 12, 13, 14, 15, 17]
            rounded = [[[float(f"{v:.{n}g}")] for n in digit_counts] for v in parameters.values()]
            predicted = _compile_program(tree, tuple(parameters))(x.T, np.array(rounded))[0]
            max_errors = np.abs(predicted - y).max(axis=1)
            is_accurate = max_errors <= (
                _DISPLAY_TOLERANCE * y_range + rounding_error if y_range else math.inf
            )
            digits = digit_counts[is_accurate.argmax()] if is_accurate.any() else 17
            best = Equation(tree, parameters, x.shape[1], form, digits)
            if max_errors[-2:].max() <= _EXPORT_TOLERANCE * y_range + rounding_error:
                break
    return replace(best, note=_create_shift_note(result)) if best.form == "shifted" else best
