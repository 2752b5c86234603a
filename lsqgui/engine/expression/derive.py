"""Symbolic differentiation of expression trees."""

import math
from collections.abc import Callable

from lsqgui.engine.expression.calls import PartialDerivative
from lsqgui.engine.expression.tree import COMPARISONS, ONE, TWO, ZERO, Node, list_nodes, make_number

_ERF_SLOPE_AT_ZERO = make_number(2 / math.sqrt(math.pi))
# The derivative of f(u) with respect to u, given u and f(u).
_DERIVATIVE_RULES: dict[str, Callable[[Node, Node], Node]] = {
    "neg": lambda u, f: -ONE,
    "exp": lambda u, f: f,
    "ln": lambda u, f: ONE / u,
    "log10": lambda u, f: make_number(1 / math.log(10)) / u,
    "log2": lambda u, f: make_number(1 / math.log(2)) / u,
    "sqrt": lambda u, f: make_number(0.5) / f,
    "abs": lambda u, f: Node("sign", u),
    "sign": lambda u, f: ZERO,
    "sin": lambda u, f: Node("cos", u),
    "cos": lambda u, f: -Node("sin", u),
    "tan": lambda u, f: ONE + f**TWO,
    "sinh": lambda u, f: Node("cosh", u),
    "cosh": lambda u, f: Node("sinh", u),
    "tanh": lambda u, f: ONE / Node("cosh", u) ** TWO,
    "asin": lambda u, f: ONE / Node("sqrt", ONE - u**TWO),
    "acos": lambda u, f: -ONE / Node("sqrt", ONE - u**TWO),
    "atan": lambda u, f: ONE / (ONE + u**TWO),
    "asinh": lambda u, f: ONE / Node("sqrt", u**TWO + ONE),
    "acosh": lambda u, f: ONE / Node("sqrt", u**TWO - ONE),
    "atanh": lambda u, f: ONE / (ONE - u**TWO),
    "expm1": lambda u, f: Node("exp", u),
    "log1p": lambda u, f: ONE / (ONE + u),
    "sinc": lambda u, f: Node("sinc_derivative", u),
    "gamma": lambda u, f: f * Node("digamma", u),
    "j0": lambda u, f: -Node("j1", u),
    "j1": lambda u, f: _build_conditional(
        Node(">", Node("abs", u), ZERO), Node("j0", u) - f / u, ONE / TWO
    ),
    "erf": lambda u, f: _ERF_SLOPE_AT_ZERO * Node("exp", -(u**TWO)),
    "erfc": lambda u, f: -_ERF_SLOPE_AT_ZERO * Node("exp", -(u**TWO)),
}


def _build_conditional(condition: Node, if_true: Node, if_false: Node) -> Node:
    return if_true if if_true is if_false else Node("where", condition, if_true, if_false)


def apply_chain_rule(node: Node, derivatives: list[Node]) -> Node:
    """Return the derivative of `node`, given the `derivatives` of its arguments."""
    if node.op in COMPARISONS or all(
        argument_derivative is ZERO for argument_derivative in derivatives
    ):
        return ZERO
    if node.op in _DERIVATIVE_RULES:
        return (
            -derivatives[0]
            if node.op == "neg"
            else _DERIVATIVE_RULES[node.op](node.args[0], node) * derivatives[0]
        )
    if node.op == "call":
        total = ZERO
        for index, argument_derivative in enumerate(derivatives):
            total += (
                Node("call", *node.args, value=PartialDerivative(node.value, index))
                * argument_derivative
            )
        return total
    if node.op == "where":
        return _build_conditional(node.args[0], *derivatives[1:])
    (u, v) = node.args
    (du, dv) = derivatives
    match node.op:
        case "+":
            return du + dv
        case "-":
            return du - dv
        case "*":
            return du * v + u * dv
        case "/":
            return (du - node * dv) / v
        case "^":
            reduced_exponent = make_number(v.value - 1) if v.op == "number" else v - ONE
            return v * du * u**reduced_exponent + node * Node("ln", u) * dv
        case _:
            return _build_conditional(Node("<" if node.op == "min" else ">", u, v), du, dv)


def differentiate_tree(root: Node, leaf: Node) -> Node:
    """Differentiate `root` with respect to `leaf`, a parameter or a variable."""
    derivatives: dict[Node, Node] = {}
    for node in list_nodes(root):
        derivatives[node] = (
            ONE if node is leaf else apply_chain_rule(node, [derivatives[arg] for arg in node.args])
        )
    return derivatives[root]
