"""Symbolic tracing: records the expression of a Python function by calling it on symbols."""

import math
from collections.abc import Callable, Iterator
from numbers import Real
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from lsqgui.engine.expression.tree import ONE, OPERATIONS, TWO, Node, make_number

_MAX_DEPTH = 150


def _make_node_factory(op: str) -> Callable[..., Node]:
    return lambda *arguments: Node(op, *arguments)


def _raise_to_power(base: Node, exponent: Node) -> Node:
    return Node("exp", exponent) if base is make_number(math.e) else Node("^", base, exponent)


# By the name of a ufunc of numpy or scipy.special.
_UFUNCS: dict[str, Callable[..., Node]] = {
    **{
        f.__name__: _make_node_factory(op)
        for op, f in OPERATIONS.items()
        if isinstance(f, np.ufunc)
    },
    **{name: _make_node_factory(name) for name in ("erf", "erfc", "gamma", "j0", "j1")},
    "power": _raise_to_power,
    "float_power": _raise_to_power,
    "fabs": _make_node_factory("abs"),
    "positive": lambda u: u,
    "square": lambda u: u**TWO,
    "reciprocal": lambda u: ONE / u,
    "exp2": lambda u: TWO**u,
    "hypot": lambda u, v: Node("sqrt", u**TWO + v**TWO),
    "expit": lambda u: ONE / (ONE + Node("exp", -u)),
    "deg2rad": lambda u: u * make_number(math.pi / 180),
    "radians": lambda u: u * make_number(math.pi / 180),
}
_ARRAY_FUNCTIONS: dict[object, Callable[..., Node]] = {
    np.where: _make_node_factory("where"),
    np.sinc: _make_node_factory("sinc"),
    np.clip: lambda u, low, high: Node("min", Node("max", u, low), high),
    np.zeros_like: lambda u: make_number(0),
    np.ones_like: lambda u: ONE,
}


def _get_node(value: object) -> Node:
    if isinstance(value, Symbol):
        return value.node
    if isinstance(value, np.ndarray) and value.ndim == 0:
        return _get_node(value.item())
    if isinstance(value, Real) and math.isfinite(value):
        return make_number(float(value))
    raise TypeError(f"a {type(value).__name__} is not part of an expression")


class Symbol(NDArrayOperatorsMixin):
    """A symbolic array or parameter. Unsupported operations raise an exception."""

    def __init__(self, node: Node) -> None:
        if node.depth > _MAX_DEPTH:
            raise TypeError(f"the expression is deeper than {_MAX_DEPTH}")
        self.node = node

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: object, **options: Any) -> Any:
        if method != "__call__" or options.keys() - {"out"}:
            return NotImplemented
        return Symbol(_UFUNCS[ufunc.__name__](*map(_get_node, inputs)))

    def __array_function__(self, function: object, types: Any, args: Any, options: Any) -> Symbol:
        if function is np.polyval:
            total = make_number(0)
            for coefficient in args[0]:
                total = total * _get_node(args[1]) + _get_node(coefficient)
            return Symbol(total)
        return Symbol(_ARRAY_FUNCTIONS[function](*map(_get_node, args), **options))

    def __array__(self, dtype: object = None, copy: object = None) -> Any:
        raise TypeError("a symbol has no values")

    def __bool__(self) -> bool:
        raise TypeError("a symbol has no truth value")

    def __iter__(self) -> Iterator[Symbol]:
        raise TypeError("a symbol has no elements")


def trace_function(
    function: Callable[..., object], x: list[Node], parameters: list[Node]
) -> Node | None:
    """Return the tree of `function`, or None if it uses an operation that cannot be traced."""
    symbols = [Symbol(node) for node in x]
    try:
        value = function(symbols[0] if len(x) == 1 else tuple(symbols), *map(Symbol, parameters))
    except Exception:  # a bug in `function` is raised again when it is called on numbers
        return None
    return value.node if isinstance(value, Symbol) else None
