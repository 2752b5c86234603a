"""Reparametrisation of formulas about an origin inside the data, and its inverse.

In a·exp(-k·x), x can be replaced by x - origin if a is rescaled. That form neither overflows nor
correlates a with k. The shiftable occurrences of x and the affected parameters are detected
numerically, so user-defined formulas are covered too.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from lsqgui.engine.expression.derive import differentiate_tree
from lsqgui.engine.expression.tree import (
    COMPARISONS,
    ZERO,
    Node,
    Program,
    find_variables,
    has_calls,
    list_nodes,
    make_number,
    make_parameter,
    make_variable,
    substitute_nodes,
)
from lsqgui.engine.models.formula import (
    Formula,
    compile_formula,
    stack_outputs,
    zero_where_undefined,
)
from lsqgui.engine.sample import Array, Mask
from lsqgui.engine.solvers.qr_factor import solve_least_norm

_MAX_PARAMETER_MAGNITUDE = 1e145  # its variance must be representable too
_ARITHMETIC = ("+", "-", "*", "neg")
_ROUNDING_TOLERANCE = 1e-12  # relative to the magnitude of a constraint's terms
_CONSTRAINT_TOLERANCE = 1e-9  # relative to the value of the subexpression
_MIN_SCALE = 1e-13
_SHIFT_TOLERANCE = 1e-11  # relative to the derivative with respect to the origin
_MIN_ORIGIN_SENSITIVITY = 1e-6
_MIN_PARAMETER_CHANGE = 1e-8
_PROPORTIONALITY_TOLERANCE = 1e-7
_CURVE_RANGE_TOLERANCE = 1e-7  # relative to the y range
_CURVE_ROUNDING_TOLERANCE = 1e-13  # relative to max |y|


class Translation(NamedTuple):
    values: Array
    jacobian: Array  # of the new values with respect to the old


@lru_cache(maxsize=16)
def _get_unit_grid(predictor_count: int, parameter_count: int) -> Array:
    """Return a grid in [0, 1], dense at both ends to resolve fast exponentials."""
    rng = np.random.default_rng(0)
    edge_points = np.append(0, np.geomspace(1e-7, 0.1, 13))
    column = np.concatenate([edge_points, 1 - edge_points, rng.random(3 * parameter_count + 8)])
    return np.array([column, *(rng.permutation(column) for _ in range(predictor_count - 1))])


class _Constraint:
    """A subexpression that is invariant under the shift, which determines `unknowns`."""

    def __init__(self, node: Node, names: tuple[str, ...], unknowns: list[int]) -> None:
        self.unknowns = unknowns
        self._program = Program(
            [node, *(differentiate_tree(node, make_parameter(n)) for n in names)], names
        )

    def _evaluate_with_derivatives(self, variables: Array, values: Array) -> Array:
        rows = stack_outputs(self._program(variables, values), variables.shape[1:])
        zero_where_undefined(rows[1:])
        return rows

    def solve_unknowns(
        self, old_values: Array, source: Array, target: Array, new: Translation
    ) -> bool:
        """Solve for the unknowns in `new`, up to an offset or scale absorbed by an outer factor."""
        values, jacobian = new
        values[self.unknowns] = 0.0
        expected = self._evaluate_with_derivatives(source, old_values)
        actual = self._evaluate_with_derivatives(target, values)
        difference = expected[0] - actual[0]
        basis = actual[1:][self.unknowns]
        if not np.isfinite(difference).all():
            return False
        for nuisance in (np.zeros_like(difference), np.ones_like(difference), -expected[0]):
            design = np.vstack([basis, nuisance]).T
            coefficients = solve_least_norm(design, difference)
            coefficients += solve_least_norm(design, difference - design @ coefficients)
            scale = 1 + coefficients[-1] if np.array_equal(nuisance, -expected[0]) else 1.0
            rounding_error = (
                _ROUNDING_TOLERANCE
                * (np.abs(actual[0]) + np.abs(design) @ np.abs(coefficients)).max()
            )
            tolerance = _CONSTRAINT_TOLERANCE * np.abs(scale * expected[0]).max() + rounding_error
            max_error = np.abs(difference - design @ coefficients).max()
            if max_error <= tolerance and abs(scale) > _MIN_SCALE:
                values[self.unknowns] = coefficients[:-1]
                jacobian[self.unknowns] = 0.0
                known_jacobian = self._evaluate_with_derivatives(target, values)[1:].T @ jacobian
                slopes = solve_least_norm(design, scale * expected[1:].T - known_jacobian)
                jacobian[self.unknowns] = slopes[:-1]
                return True
        return False


def _list_constraints(
    template: Node, names: tuple[str, ...], candidates: Mask
) -> list[_Constraint]:
    """Return constraints ordered from the innermost function arguments to the whole `template`."""
    boundaries = [
        argument
        for node in list_nodes(template)
        if node.op not in _ARITHMETIC
        for argument in (node.args[1:] if node.op == "/" else node.args)
        if argument.varies
    ]
    constraints = []
    pending = {name for name, candidate in zip(names, candidates) if candidate}
    for node in dict.fromkeys([*boundaries, template]):
        unknowns: list[str] = []
        for name in (name for name in names if name in pending & node.parameters):
            if differentiate_tree(node, make_parameter(name)).parameters.isdisjoint(
                [name, *unknowns]
            ):
                unknowns.append(name)
        pending -= node.parameters
        if unknowns:
            constraints.append(_Constraint(node, names, [names.index(name) for name in unknowns]))
    return constraints


class Shift:
    """A formula in which some occurrences of the predictors are relative to an origin.

    Arrays are ordered as `formula.names`. In `template`, the origin of predictor j is the variable
    `predictor_count` + j.
    """

    def __init__(self, formula: Formula, template: Node, predictor_count: int) -> None:
        self.formula = formula
        self.template = template
        self.predictor_count = predictor_count
        names = formula.names
        parameter_count = len(formula.names)
        origins = sorted(j for j in find_variables(template) if j >= predictor_count)
        self.predictors = [j - predictor_count for j in origins]
        self._value_program = Program([template], names)
        rng = np.random.default_rng(0)
        values = rng.uniform(0.4, 1.3, parameter_count)
        domain = np.repeat([[0.6], [2.9]], predictor_count, axis=1)
        origin = rng.uniform(0.2, 0.5, predictor_count)
        zero = np.zeros(predictor_count)
        slopes = [differentiate_tree(template, leaf) for leaf in map(make_parameter, names)]
        slopes += [differentiate_tree(template, make_variable(j)) for j in origins]
        variables = self._make_variables(domain, origin)
        rows = stack_outputs(Program(slopes, names)(variables, values), variables.shape[1:])
        design = zero_where_undefined(rows)[:parameter_count].T
        targets = rows[parameter_count:].T
        rates = solve_least_norm(design, targets)
        max_errors = np.abs(targets - design @ rates).max(axis=0)
        self.is_valid = bool((max_errors < _SHIFT_TOLERANCE * np.abs(targets).max(axis=0)).all())
        self.is_invertible = False
        self.is_origin_dependent = np.abs(rates).max(axis=1) > _MIN_ORIGIN_SENSITIVITY
        self.dependencies = np.ones((parameter_count, parameter_count), bool)
        self.is_scaled = np.zeros(parameter_count, bool)
        if not self.is_valid:
            return
        for candidates in (self.is_origin_dependent, np.ones(parameter_count, bool)):
            self._constraints = _list_constraints(template, names, candidates)
            if translation := self.translate_parameters(values, domain, origin, zero):
                self.is_invertible = True
                self.is_origin_dependent = (
                    np.abs(translation.values - values) > _MIN_PARAMETER_CHANGE
                )
                self.dependencies = np.abs(translation.jacobian) > _MIN_PARAMETER_CHANGE
                # The shift multiplies these by a factor, as for an exponential's amplitude.
                self.is_scaled = self.is_origin_dependent & np.isclose(
                    translation.jacobian.diagonal() * values,
                    translation.values,
                    rtol=_PROPORTIONALITY_TOLERANCE,
                )
                self._constraints = _list_constraints(template, names, self.is_origin_dependent)
                break

    def _make_variables(self, domain: Array, origin: Array) -> Array:
        grid = _get_unit_grid(self.predictor_count, len(self.formula.names))
        x = domain[0, :, None] + (domain[1] - domain[0])[:, None] * grid
        return np.vstack([x, np.broadcast_to(origin[:, None], x.shape)])

    def translate_parameters(
        self, values: Array, domain: Array, origin: Array, new_origin: Array
    ) -> Translation | None:
        """Return `values` for the same curve about `new_origin`, or None if not representable."""
        source, target = (self._make_variables(domain, o) for o in (origin, new_origin))
        with np.errstate(all="ignore"):
            expected = self._value_program(source, values)[0]
            is_defined = np.isfinite(expected)
            if not is_defined.any():
                return None
            source = source[:, is_defined]
            target = target[:, is_defined]
            expected = expected[is_defined]
            new = Translation(values.copy(), np.eye(len(values)))
            if not all(
                constraint.solve_unknowns(values, source, target, new)
                for constraint in self._constraints
            ):
                return None
            for index, angle_rate in self.formula.phases.items():
                period = 2 * np.pi / abs(angle_rate((), new.values)[0])
                if self.is_origin_dependent[index] and 0 < period < math.inf:
                    new.values[index] = math.remainder(new.values[index], period)
            error = np.abs(self._value_program(target, new.values)[0] - expected).max()
            tolerance = _CURVE_RANGE_TOLERANCE * np.ptp(expected)
            tolerance += _CURVE_ROUNDING_TOLERANCE * np.abs(expected).max()
        magnitudes = np.abs(new.values[(new.values != values) & (new.values != 0)])
        in_range = (magnitudes < _MAX_PARAMETER_MAGNITUDE) & (
            magnitudes > 1 / _MAX_PARAMETER_MAGNITUDE
        )
        is_finite = in_range.all() and np.isfinite(new.jacobian).all()
        return new if is_finite and error <= tolerance else None


def _has_location(parent: Node) -> bool:
    """Return whether `parent` already relates x to a location, as in x - mu or x < 3."""
    if parent.op in ("+", "-", "min", "max"):
        return not all(argument.varies for argument in parent.args)
    return parent.op in COMPARISONS


def _shift_predictors(node: Node, modes: dict[int, str], predictor_count: int) -> Node:
    """Subtract origins. `modes` maps a predictor to "all" or "exponents" (only inside those)."""
    outside = dict[Node, Node]()
    inside = dict[Node, Node]()
    for part in list_nodes(node):
        for rewritten in (inside, outside):
            arguments = []
            for index, argument in enumerate(part.args):
                is_inside = rewritten is inside or (part.op, index) in (("exp", 0), ("^", 1))
                if argument.op != "variable":
                    arguments.append((inside if is_inside else outside)[argument])
                    continue
                mode = modes.get(argument.value)
                is_shifted = mode and (mode == "all" or is_inside) and not _has_location(part)
                origin = make_variable(predictor_count + argument.value) if is_shifted else ZERO
                arguments.append(argument - origin)
            rewritten[part] = Node(part.op, *arguments, value=part.value)
    return outside[node]


@lru_cache(maxsize=128)
def find_shift(formula: Formula, predictor_count: int) -> Shift | None:
    """Return the most extensive origin shift that preserves the curve family of `formula`."""
    if has_calls(formula.tree):
        return None
    modes = dict[int, str]()
    best = None
    with np.errstate(all="ignore"):
        for predictor in sorted(find_variables(formula.tree)):
            for mode in ("all", "exponents"):
                trial = modes | {predictor: mode}
                template = _shift_predictors(formula.tree, trial, predictor_count)
                if predictor_count + predictor in find_variables(template):
                    shift = Shift(formula, template, predictor_count)
                    if shift.is_valid:
                        modes = trial
                        best = shift
                        break
    return best


@dataclass(frozen=True)
class Centring:
    shift: Shift
    origin: tuple[float, ...]

    @cached_property
    def formula(self) -> Formula:
        origin_offset = self.shift.predictor_count
        origins = {
            make_variable(origin_offset + j): make_number(value)
            for j, value in enumerate(self.origin)
        }
        return compile_formula(substitute_nodes(self.shift.template, origins))


def translate_values(
    values: Array, domain: Array, source: Centring | None, target: Centring | None
) -> Translation | None:
    """Convert `values` from the origin of `source` to that of `target`; None means uncentred."""
    if source == target:
        return Translation(values, np.eye(len(values)))
    shift = next(centring.shift for centring in (source, target) if centring)
    if not shift.is_invertible:
        return None
    origin, new_origin = (np.array(c.origin) if c else 0 * domain[0] for c in (source, target))
    return shift.translate_parameters(values, domain, origin, new_origin)


def choose_centring(formula: Formula, domain: Array) -> Centring | None:
    """Centre on the minimum of each predictor, rounded to six digits of its range."""
    if not domain[0].any() or (shift := find_shift(formula, domain.shape[1])) is None:
        return None
    origin = [0.0] * domain.shape[1]
    for predictor in shift.predictors:
        low, high = domain[:, predictor].tolist()
        origin[predictor] = (
            round(low, 6 - math.floor(math.log10(high - low))) if high > low else low
        )
    return Centring(shift, tuple(origin)) if any(origin) else None
