"""Detection of nested models: one equals the other with some parameters fixed."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from itertools import combinations, product
from typing import NamedTuple

from lsqgui.engine.expression.printing import Printer
from lsqgui.engine.expression.tree import (
    ONE,
    ZERO,
    Node,
    list_nodes,
    list_parameter_names,
    make_number,
    make_parameter,
    prune_tree,
    split_factors,
    split_terms,
    substitute_nodes,
    substitute_values,
)
from lsqgui.engine.model_expression import build_model_expression
from lsqgui.engine.models.formula import Formula, compile_formula
from lsqgui.engine.solvers.linear import list_spec_terms
from lsqgui.engine.spec import Spec

_MAX_REDUCTIONS = 600


class Reduction(NamedTuple):
    """The restriction that reduces a model to a nested one."""

    fixed_values: dict[str, Node]  # the fixed parameter values; empty for a constant
    unidentified: frozenset[str]  # the parameters that then have no effect


def _get_sort_key(node: Node) -> str:
    return Printer([f"x{j}" for j in range(200)])(node, dict.fromkeys(node.parameters, 0.125))


def _simplify_node(node: Node) -> Node:
    """Fold exponents 0 and 1 in `node`, and sort its commutative operands."""
    if node.op == "^":
        return node.args[0] ** node.args[1]
    if node.op in ("exp", "cos", "cosh") and node.args[0] is ZERO:
        return ONE
    if node.op == "*":
        factors = sorted(split_factors(node), key=_get_sort_key)
        return reduce(Node.__mul__, factors)
    if node.op in ("+", "-"):
        terms = sorted(split_terms(node), key=lambda term: _get_sort_key(term[1]))
        return reduce(lambda total, t: total + t[1] if t[0] > 0 else total - t[1], terms, ZERO)
    return node


def _normalise_tree(tree: Node) -> Node:
    """Return a canonical form of `tree`, independent of term order and parameter names."""
    simplified: dict[Node, Node] = {}
    for node in list_nodes(tree := prune_tree(tree)):
        arguments = (simplified[argument] for argument in node.args)
        simplified[node] = _simplify_node(Node(node.op, *arguments, value=node.value))
    names = list_parameter_names(tree := simplified[tree])
    return substitute_nodes(
        tree, {make_parameter(name): make_parameter(str(i)) for i, name in enumerate(names)}
    )


def _list_polynomial_terms(spec: Spec) -> set[frozenset[tuple[str, int]]]:
    terms = list_spec_terms(spec)[0 if spec.intercept else 1 :]
    return {frozenset((v, power) for v, power in zip(spec.variables, t) if power) for t in terms}


def _list_reductions(outer: Node) -> Iterator[dict[str, Node]]:
    """Yield restrictions: trailing amplitudes at 0, or any one or two parameters at 0 or 1."""
    formula = compile_formula(outer)
    amplitudes = [
        n
        for n, slope in zip(formula.names[: formula.linear_count], formula.slopes)
        if slope.parameters
    ]
    offsets = [name for name in formula.names[: formula.linear_count] if name not in amplitudes]
    for first in range(len(amplitudes) + 1):
        for count in range(3):
            for dropped in combinations(offsets, count):
                yield dict.fromkeys([*amplitudes[first:], *dropped], ZERO)
    for count in (1, 2):
        for names in combinations(formula.names, count):
            yield from (dict(zip(names, values)) for values in product((ZERO, ONE), repeat=count))


def contains_constant(formula: Formula) -> bool:
    """Return whether `formula` has an offset, or levels (top, bottom) that can be equal."""
    levels = dict.fromkeys(map(make_parameter, formula.names[: formula.linear_count]), ONE)
    constant_tree = substitute_nodes(
        substitute_nodes(formula.tree, levels), {Node("-", ONE, ONE): ZERO}
    )
    has_offset = any(not slope.varies for slope in formula.slopes[: formula.linear_count])
    return has_offset or not prune_tree(constant_tree).varies


@lru_cache(maxsize=256)
def _find_reduction(inner: Node, outer: Node) -> Reduction | None:
    if not inner.varies and contains_constant(compile_formula(outer)):
        return Reduction({}, outer.parameters)
    expected = _normalise_tree(inner)
    for _, values in zip(range(_MAX_REDUCTIONS), _list_reductions(outer)):
        reduced = prune_tree(
            substitute_nodes(outer, {make_parameter(n): value for n, value in values.items()})
        )
        is_same_size = len(reduced.parameters) == len(inner.parameters) < len(outer.parameters)
        if is_same_size and _normalise_tree(reduced) is expected:
            return Reduction(values, outer.parameters - reduced.parameters - values.keys())
    return None


def find_reduction(small: Spec, large: Spec) -> Reduction | None:
    """Return None if `small` is not nested in `large`, or either is not a least-squares fit."""
    if any(spec.penalised or spec.loss != "squares" for spec in (small, large)):
        return None
    if small.model is None and large.model is None:
        is_nested = _list_polynomial_terms(small) < _list_polynomial_terms(large)
        return Reduction({}, frozenset()) if is_nested else None
    if small.variables != large.variables or large.bound:
        return None
    inner = build_model_expression(small)
    outer = build_model_expression(large)
    is_restriction = inner is outer and set(large.fix) < set(small.fix)
    inner = prune_tree(substitute_values(inner, small.fix))
    outer = substitute_values(outer, large.fix)
    if is_restriction:
        fixed_values = {
            name: make_number(value) for name, value in small.fix if name in outer.parameters
        }
        return Reduction(fixed_values, outer.parameters - inner.parameters - fixed_values.keys())
    return _find_reduction(inner, outer)
