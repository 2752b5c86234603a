"""Expression tree nodes, their operations, and their evaluation."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, ClassVar
from weakref import WeakValueDictionary

import numpy as np

from lsqgui.engine.expression import special

FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in ("exp", "sqrt", "abs", "sign", "log10", "log2")},
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{"a" + n: getattr(np, "arc" + n) for n in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    "ln": np.log,
    **{name: getattr(np, name) for name in ("expm1", "log1p", "sinc")},
    "erf": special.vectorise_function(math.erf),
    "erfc": special.vectorise_function(math.erfc),
    "gamma": special.evaluate_gamma,
    "j0": partial(special.evaluate_bessel, 0),
    "j1": partial(special.evaluate_bessel, 1),
    "min": np.minimum,
    "max": np.maximum,
    "where": np.where,
}
COMPARISONS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "neg": np.negative,
    **COMPARISONS,
    **FUNCTIONS,
    # These occur only in derivatives.
    "digamma": special.evaluate_digamma,
    "sinc_derivative": special.evaluate_sinc_derivative,
}


class Node:
    """An interned node: equal expressions are one object, so each is evaluated once.

    A leaf's `op` is "number", "parameter" or "variable", and its `value` is the number, the name or
    the predictor index. The `value` of a "call" is a `calls.Call`.
    """

    op: str
    args: tuple[Node, ...]
    value: Any
    parameters: frozenset[str]
    varies: bool  # whether it depends on a predictor
    depth: int
    _instances: ClassVar[WeakValueDictionary[object, Node]] = WeakValueDictionary()

    def __new__(cls, op: str, *args: Node, value: Any = None) -> Node:
        if (node := cls._instances.get(key := (op, args, value))) is None:
            node = super().__new__(cls)
            node.op = op
            node.args = args
            node.value = value
            own_parameters = frozenset([value] if op == "parameter" else [])
            node.parameters = own_parameters.union(*(arg.parameters for arg in args))
            node.varies = op == "variable" or any(arg.varies for arg in args)
            node.depth = 1 + max((arg.depth for arg in args), default=0)
            cls._instances[key] = node
        return node

    def __reduce__(self) -> tuple[object, ...]:
        """Unpickle to the interned instance."""
        return partial(Node, value=self.value), (self.op, *self.args)

    def __deepcopy__(self, memo: object) -> Node:
        return self

    # The operators fold the constants 0 and 1, which are frequent in derivatives.

    def __add__(self, other: Node) -> Node:
        return other if self is ZERO else self if other is ZERO else Node("+", self, other)

    def __sub__(self, other: Node) -> Node:
        return -other if self is ZERO else self if other is ZERO else Node("-", self, other)

    def __neg__(self) -> Node:
        if self.op == "number":
            return make_number(-self.value)
        return self.args[0] if self.op == "neg" else Node("neg", self)

    def __mul__(self, other: Node) -> Node:
        if self is ZERO or other is ZERO:
            return ZERO
        return other if self is ONE else self if other is ONE else Node("*", self, other)

    def __truediv__(self, other: Node) -> Node:
        return self if self is ZERO or other is ONE else Node("/", self, other)

    def __pow__(self, other: Node) -> Node:
        return ONE if other is ZERO else self if other is ONE else Node("^", self, other)


def make_number(value: float) -> Node:
    return Node("number", value=float(value) + 0.0)


def make_parameter(name: str) -> Node:
    return Node("parameter", value=name)


def make_variable(position: int) -> Node:
    return Node("variable", value=position)


ZERO = make_number(0)
ONE = make_number(1)
TWO = make_number(2)


def list_nodes(*roots: Node) -> list[Node]:
    """Return each node once, in left-to-right post-order."""
    visited: dict[Node, None] = {}
    stack = list(reversed(roots))
    while stack:
        if unvisited := [arg for arg in stack[-1].args if arg not in visited]:
            stack += reversed(unvisited)
        else:
            visited[stack.pop()] = None
    return list(visited)


def list_parameter_names(root: Node) -> tuple[str, ...]:
    """Return the parameter names of `root` in order of first occurrence."""
    return tuple(node.value for node in list_nodes(root) if node.op == "parameter")


def find_variables(root: Node) -> set[int]:
    return {node.value for node in list_nodes(root) if node.op == "variable"}


def has_calls(root: Node) -> bool:
    """Return whether `root` calls an opaque Python function."""
    return any(node.op == "call" for node in list_nodes(root))


def split_terms(node: Node, sign: int = 1) -> list[tuple[int, Node]]:
    """Return the (sign, term) pairs of the sum `node`."""
    if node.op == "neg":
        return split_terms(node.args[0], -sign)
    if node.op not in ("+", "-"):
        return [(sign, node)]
    left, right = node.args
    return split_terms(left, sign) + split_terms(right, sign if node.op == "+" else -sign)


def split_factors(node: Node) -> list[Node]:
    return [f for arg in node.args for f in split_factors(arg)] if node.op == "*" else [node]


def substitute_nodes(root: Node, replacements: Mapping[Node, Node]) -> Node:
    rewritten: dict[Node, Node] = {}
    for node in list_nodes(root):
        rebuilt = Node(node.op, *(rewritten[arg] for arg in node.args), value=node.value)
        rewritten[node] = replacements.get(node, rebuilt)
    return rewritten[root]


def substitute_values(root: Node, values: Iterable[tuple[str, float]]) -> Node:
    return substitute_nodes(
        root, {make_parameter(name): make_number(value) for name, value in values}
    )


def prune_tree(root: Node) -> Node:
    """Fold the constants 0 and 1 in `root`, removing terms with a zero factor."""
    arithmetic = {"+": Node.__add__, "-": Node.__sub__, "*": Node.__mul__, "/": Node.__truediv__}
    rewritten: dict[Node, Node] = {}
    for node in list_nodes(root):
        args = [rewritten[arg] for arg in node.args]
        if node.op in arithmetic:
            rewritten[node] = arithmetic[node.op](*args)
        else:
            rewritten[node] = (
                -args[0] if node.op == "neg" else Node(node.op, *args, value=node.value)
            )
    return rewritten[root]


class Program:
    """Evaluates several expressions with shared subexpressions. Arguments broadcast as in numpy."""

    def __init__(self, outputs: Iterable[Node], names: Iterable[str] = ()) -> None:
        self._arguments = outputs, names = list(outputs), tuple(names)
        nodes = list_nodes(*outputs)
        slot_of = {node: index for index, node in enumerate(nodes)}
        parameter_index = {name: index for index, name in enumerate(names)}
        self._initial_slots = [
            np.float64(node.value) if node.op == "number" else None for node in nodes
        ]
        self._parameters = [
            (slot_of[n], parameter_index[n.value]) for n in nodes if n.op == "parameter"
        ]
        self._variables = [(slot_of[n], n.value) for n in nodes if n.op == "variable"]
        self._steps = [
            (slot_of[node], np.square, [slot_of[node.args[0]]])
            if node.op == "^" and node.args[1] is TWO
            else (
                slot_of[node],
                node.value if node.op == "call" else OPERATIONS[node.op],
                [slot_of[arg] for arg in node.args],
            )
            for node in nodes
            if node.args
        ]
        self._outputs = [slot_of[node] for node in outputs]

    def __reduce__(self) -> tuple[object, ...]:
        return Program, self._arguments

    def __call__(self, variables: Any, parameters: Any = ()) -> list[Any]:
        """Evaluate with `variables` and `parameters` by index. The caller sets `np.errstate`."""
        slots: list[Any] = self._initial_slots.copy()
        for slot, position in self._parameters:
            slots[slot] = parameters[position]
        for slot, position in self._variables:
            slots[slot] = variables[position]
        for slot, operation, arguments in self._steps:
            slots[slot] = operation(*[slots[index] for index in arguments])
        return [slots[slot] for slot in self._outputs]
