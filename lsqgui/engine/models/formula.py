"""A formula compiled for fitting, with its derivatives and structural analysis."""

from collections import defaultdict
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from lsqgui.common.problems import UsageError
from lsqgui.engine.expression.derive import differentiate_tree
from lsqgui.engine.expression.parse import parse_model
from lsqgui.engine.expression.rounding import bound_rounding_error, stabilise_tree
from lsqgui.engine.expression.tree import (
    COMPARISONS,
    ZERO,
    Node,
    Program,
    find_variables,
    has_calls,
    list_nodes,
    list_parameter_names,
    make_parameter,
    make_variable,
    prune_tree,
    substitute_nodes,
)
from lsqgui.engine.models.library import MAX_PEAKS, find_model, parse_peak_count
from lsqgui.engine.models.units import express_in_kelvin
from lsqgui.engine.sample import Array, Mask
from lsqgui.engine.solvers.qr_factor import CovarianceRoots, compute_covariance_roots

OSCILLATING_FUNCTIONS = ("sin", "cos", "sinc", "j0", "j1")


@lru_cache(maxsize=128)
def parse_model_tree(model: str, columns: tuple[str, ...], group_name: str | None = None) -> Node:
    """Parse `model`, a library name or a formula. The group column becomes the leaf `GROUP`."""
    if (library_model := find_model(model)) is None:
        if (count := parse_peak_count(model)) is not None:
            raise UsageError("bad_peak_count", value=count, most=MAX_PEAKS)
        return parse_model(model, columns, group_name)
    tree = parse_model(library_model.formula, columns)
    kelvin = express_in_kelvin(columns[0]) if library_model.domain == "temperature" else None
    return substitute_nodes(tree, {make_variable(0): kelvin}) if kelvin else tree


def stack_outputs(values: list[Any], shape: tuple[int, ...], axis: int = 0) -> Array:
    """Broadcast the program outputs `values` to `shape` and stack them along `axis`."""
    out = np.empty((*shape[:axis], len(values), *shape[axis:]))
    for target, value in zip(out.swapaxes(0, axis), values):
        target[...] = value
    return out


def zero_where_undefined(derivatives: Array) -> Array:
    """Zero non-finite `derivatives` in place; on a finite curve they are limits like 0·ln 0."""
    if not np.isfinite(derivatives.sum()):
        derivatives[~np.isfinite(derivatives)] = 0.0
    return derivatives


class Formula:
    """A compiled formula. `names` lists the linear parameters, which are solved exactly, first."""

    def __init__(self, tree: Node) -> None:
        self.tree = tree
        self.stable_tree = stabilise_tree(tree)
        declared_names = list_parameter_names(tree)
        slopes = {
            name: differentiate_tree(self.stable_tree, make_parameter(name))
            for name in declared_names
        }
        conditions = [
            node for node in list_nodes(tree) if node.op in COMPARISONS or node.op == "sign"
        ]
        condition_parameters = frozenset[str]().union(*(node.parameters for node in conditions))
        linear: list[str] = []
        for name in declared_names:
            if name not in condition_parameters and slopes[name].parameters.isdisjoint(
                [name, *linear]
            ):
                linear.append(name)
        self.linear_count = len(linear)
        self.names = (*linear, *(name for name in declared_names if name not in linear))
        self.slopes = [slopes[name] for name in self.names]
        self.value = Program([self.stable_tree], self.names)
        self.value_and_slopes = Program([self.stable_tree, *self.slopes], self.names)

    def __reduce__(self) -> tuple[object, ...]:
        return Formula, (self.tree,)

    @cached_property
    def linear_parts(self) -> Program:
        """The basis function of each linear parameter, then the formula with all of them at 0."""
        zeros = {make_parameter(name): ZERO for name in self.names[: self.linear_count]}
        remainder = prune_tree(substitute_nodes(self.stable_tree, zeros))
        return Program([*self.slopes[: self.linear_count], remainder], self.names)

    @cached_property
    def nonlinear_slopes(self) -> Program:
        return Program(self.slopes[self.linear_count :], self.names)

    @cached_property
    def angles(self) -> list[Node]:
        """The arguments of oscillating functions whose frequency or phase is fitted."""
        waves = (node.args[0] for node in list_nodes(self.tree) if node.op in OSCILLATING_FUNCTIONS)
        return list(dict.fromkeys(angle for angle in waves if angle.varies and angle.parameters))

    @cached_property
    def frequencies(self) -> Program:
        rates = (differentiate_tree(angle, make_variable(0)) for angle in self.angles)
        return Program([rate for rate in rates if rate.parameters and not rate.varies], self.names)

    @cached_property
    def has_chirp(self) -> bool:
        """Whether a frequency varies with x."""
        return any(differentiate_tree(angle, make_variable(0)).varies for angle in self.angles)

    @cached_property
    def phases(self) -> dict[int, Program]:
        """For each phase parameter's index, the derivative of the angle with respect to it."""
        periodic = {node.args[0] for node in list_nodes(self.tree) if node.op in ("sin", "cos")}
        phases: dict[int, Program] = {}
        for angle in filter(periodic.__contains__, self.angles):
            for name in list_parameter_names(angle):
                angle_rate = differentiate_tree(angle, make_parameter(name))
                if (
                    angle_rate is not ZERO
                    and not angle_rate.varies
                    and name not in angle_rate.parameters
                ):
                    phases.setdefault(self.names.index(name), Program([angle_rate], self.names))
        return phases

    @cached_property
    def positions(self) -> dict[int, int]:
        """For each location parameter's index (mu in x - mu), the index of its predictor."""
        return {
            self.names.index(position.value): predictor.value
            for node in list_nodes(self.tree)
            if node.op == "-" or node.op in COMPARISONS
            for predictor, position in (node.args, node.args[::-1])
            if (predictor.op, position.op) == ("variable", "parameter")
        }

    @cached_property
    def interchangeable_terms(self) -> list[list[list[int]]]:
        """Groups of interchangeable terms; a term is its parameter indices, location first."""
        shapes: dict[Node, list[list[int]]] = defaultdict(list)
        for slope in self.slopes[: self.linear_count]:
            names = list_parameter_names(slope)
            numbered = {
                make_parameter(name): make_parameter(str(i)) for i, name in enumerate(names)
            }
            term = sorted(map(self.names.index, names), key=lambda i: i not in self.positions)
            shapes[substitute_nodes(slope, numbered)].append(term)
        groups = []
        for terms in shapes.values():
            common = set(terms[0]).intersection(*terms[1:])
            unique_indices = [[index for index in term if index not in common] for term in terms]
            if len(terms) > 1 and unique_indices[0] and len(set(map(len, unique_indices))) == 1:
                groups.append(unique_indices)
        return groups

    @cached_property
    def rounding_error(self) -> Program:
        return Program([bound_rounding_error(self.stable_tree)], self.names)

    @cached_property
    def frequency_indices(self) -> frozenset[int]:
        """The indices of the frequency parameters."""
        slopes = (differentiate_tree(angle, make_variable(0)) for angle in self.angles)
        indices = {self.names.index(name) for slope in slopes for name in slope.parameters}
        return frozenset(indices - self.positions.keys())

    @cached_property
    def locations(self) -> frozenset[int]:
        """The indices of the location parameters, including log-scale ones as in (x/scale)^n."""
        ratios = [
            node.args[0].args
            for node in list_nodes(self.tree)
            if (node.op == "ln" or (node.op == "^" and node.args[1].parameters))
            and node.args[0].op == "/"
            and {part.op for part in node.args[0].args} == {"variable", "parameter"}
        ]
        names = [part.value for ratio in ratios for part in ratio if part.op == "parameter"]
        return frozenset([*self.positions, *map(self.names.index, names)])

    @cached_property
    def poles(self) -> frozenset[int]:
        """The indices of the parameters that can move a polynomial divisor's zero to any x."""
        divisors = [node.args[1] for node in list_nodes(self.tree) if node.op == "/"]
        return frozenset(
            self.names.index(name)
            for divisor in divisors
            if divisor.varies and divisor.op in ("+", "-")
            for name in divisor.parameters
            if name not in differentiate_tree(divisor, make_parameter(name)).parameters
        )

    @cached_property
    def _generic_covariance_factors(self) -> list[CovarianceRoots]:
        """The covariance factors of the Jacobian at random parameter values."""
        rng = np.random.default_rng(0)
        parameter_count = len(self.names)
        predictor_count = max(find_variables(self.tree), default=0) + 1
        factors = []
        for _ in range(4):
            values = rng.uniform(0.4, 2.5, parameter_count)
            gradient = self.evaluate_jacobian(
                rng.uniform(0.05, 3, (4 * parameter_count + 8, predictor_count)), values
            )
            factors.append(compute_covariance_roots(gradient.T))
        return factors

    @cached_property
    def redundant(self) -> Mask:
        """Mask of structurally unidentifiable parameters: rank-deficient at all random values."""
        if has_calls(self.tree):  # it may be undefined at arbitrary x
            return np.zeros(len(self.names), bool)
        return np.logical_and.reduce(
            [factors.is_undetermined for factors in self._generic_covariance_factors]
        )

    @cached_property
    def identifiable_count(self) -> float:
        """The number of structurally identifiable parameters."""
        if not self.redundant.any():
            return len(self.names)
        return max(
            factors.effective_parameter_count for factors in self._generic_covariance_factors
        )

    @property
    def through_origin(self) -> bool:
        """Whether the formula is linear in its parameters and has no intercept."""
        return self.linear_count == len(self.names) and all(slope.varies for slope in self.slopes)

    def evaluate_jacobian(self, x: Array, values: Array) -> Array:
        """Return the Jacobian at `values`, shape (parameters, len(x))."""
        with np.errstate(all="ignore"):
            return zero_where_undefined(
                stack_outputs(self.value_and_slopes(x.T, values)[1:], (len(x),))
            )

    def compile_x_derivative(self, predictor: int) -> Program:
        return _compile_x_derivative(self, predictor)


@lru_cache(maxsize=64)
def _compile_x_derivative(formula: Formula, predictor: int) -> Program:
    return Program(
        [differentiate_tree(formula.stable_tree, make_variable(predictor))], formula.names
    )


compile_formula = lru_cache(maxsize=128)(Formula)
