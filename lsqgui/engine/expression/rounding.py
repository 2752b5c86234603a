"""Rounding error in formulas: rewrites that avoid cancellation, and an error bound."""

import math
import sys
from functools import lru_cache, reduce
from itertools import permutations

from lsqgui.engine.expression.derive import apply_chain_rule
from lsqgui.engine.expression.tree import (
    ONE,
    TWO,
    ZERO,
    Node,
    list_nodes,
    make_number,
    split_factors,
    split_terms,
)

_EXACT_OPERATIONS = ("neg", "abs", "sign", "min", "max", "where")
_SERIES_LIMIT = 1e-3  # below this |u|, expm1 and log1p expand to a Taylor series


def _match_one_plus(node: Node) -> Node | None:
    """Return u if `node` is 1 + u, else None."""
    terms = split_terms(node)
    if len(terms) < 2 or (1, ONE) not in terms:
        return None
    terms.remove((1, ONE))
    return _join_terms(terms)


def _join_terms(terms: list[tuple[int, Node]]) -> Node:
    return reduce(lambda total, t: total + t[1] if t[0] > 0 else total - t[1], terms, ZERO)


def _subtract_one(node: Node) -> Node | None:
    """Return `node` - 1 in a cancellation-free form, or None if no rule applies."""
    match node.op, node.args:
        case "exp", (u,):
            return Node("expm1", u)
        case "^", (base, exponent) if base.op == "exp":
            return Node("expm1", base.args[0] * exponent)
        case "^", (base, exponent) if base.op == "number" and base.value > 0:
            return Node("expm1", Node("ln", base) * exponent)
        case "^", (base, exponent) if exponent.op != "number" and (
            increment := _match_one_plus(base)
        ):
            return Node("expm1", exponent * Node("log1p", increment))
        case "sqrt", (base,) if increment := _match_one_plus(base):
            return increment / (node + ONE)
        case "cos", (u,):
            return -(TWO * Node("sin", u / TWO) ** TWO)
        case "cosh", (u,):
            return TWO * Node("sinh", u / TWO) ** TWO
        case "erf", (u,):
            return -Node("erfc", u)
    return None


def _merge_terms(term: Node, factor: Node) -> Node | None:
    """Return a cancellation-free `term` - `factor` if `term` is `factor`·g and g - 1 has a rule."""
    factors = split_factors(term)
    expected = sorted(map(id, split_factors(factor))) if factor is not ONE else []
    for index, candidate in enumerate(factors):
        other_factors = factors[:index] + factors[index + 1 :]
        if sorted(map(id, other_factors)) == expected and (difference := _subtract_one(candidate)):
            return factor * difference
    return None


def _stabilise_node(node: Node) -> Node:
    if node.op == "ln" and (increment := _match_one_plus(node.args[0])):
        return Node("log1p", increment)
    if node.op not in ("+", "-"):
        return node
    terms = split_terms(node)
    last_index = len(terms) - 1  # the other pairs were tried in the node's left argument
    for i, j in permutations(range(len(terms)), 2):
        (sign, term) = terms[i]
        (other_sign, other) = terms[j]
        if last_index not in (i, j):
            continue
        if sign == other_sign:
            is_tail = other is ONE and term.op == "erf"
            merged = Node("erfc", -term.args[0]) if is_tail else None
        else:
            merged = _merge_terms(term, other)
        if merged:
            terms[i] = sign, merged
            return _join_terms(terms[:j] + terms[j + 1 :])
    return node


@lru_cache(maxsize=128)
def stabilise_tree(root: Node) -> Node:
    """Return an equivalent of `root` with 1 - exp(u), ln(1 + u) and similar forms rewritten."""
    rewritten: dict[Node, Node] = {}
    for node in list_nodes(root):
        arguments = (rewritten[argument] for argument in node.args)
        rewritten[node] = _stabilise_node(Node(node.op, *arguments, value=node.value))
    return rewritten[root]


def bound_rounding_error(root: Node) -> Node:
    """Return an expression for the first-order bound on the rounding error of `root`."""
    unit_roundoff = make_number(sys.float_info.epsilon / 2)
    bounds = dict[Node, Node]()
    for node in list_nodes(root):
        is_exact = not node.args or node.op in _EXACT_OPERATIONS or not node.varies
        bounds[node] = ZERO if is_exact else unit_roundoff * Node("abs", node)
        for index, argument in enumerate(node.args):
            errors = [bounds[argument] if i == index else ZERO for i in range(len(node.args))]
            if (propagated := apply_chain_rule(node, errors)) is not ZERO:
                bounds[node] += Node("abs", propagated)
    return bounds[root]


def _sum_series(u: Node, ratios: list[float]) -> Node:
    """Build u·(1 + r₁·u·(1 + r₂·u·(…))) from `ratios`."""
    return u * reduce(lambda inner, ratio: ONE + make_number(ratio) * u * inner, ratios[::-1], ONE)


def _expand_function(op: str, u: Node) -> Node:
    if op == "sinc":
        angle = make_number(math.pi) * u
        return Node("where", Node(">", Node("abs", u), ZERO), Node("sin", angle) / angle, ONE)
    is_small = Node("<", Node("abs", u), make_number(_SERIES_LIMIT))
    if op == "expm1":
        return Node("where", is_small, _sum_series(u, [1 / 2, 1 / 3, 1 / 4]), Node("exp", u) - ONE)
    series = _sum_series(u, [-1 / 2, -2 / 3, -3 / 4, -4 / 5])
    return Node("where", is_small, series, Node("ln", ONE + u))


def expand_functions(root: Node, *operations: str) -> Node:
    """Replace `operations` (sinc, expm1, log1p) by elementary functions, accurate to 12 digits."""
    expanded: dict[Node, Node] = {}
    for node in list_nodes(root):
        arguments = [expanded[argument] for argument in node.args]
        if node.op in operations:
            expanded[node] = _expand_function(node.op, *arguments)
        else:
            expanded[node] = Node(node.op, *arguments, value=node.value)
    return expanded[root]
