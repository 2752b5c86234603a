"""Serialisation of expression trees, with only the brackets that the target language needs."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import ClassVar

from lsqgui.engine.expression.tree import COMPARISONS, Node, list_nodes

COMPARISON, SUM, PRODUCT, SIGN, POWER, ATOM = range(6)
Fragment = tuple[str, int]  # text and its operator precedence

_walk_cached = lru_cache(maxsize=32)(list_nodes)


class Printer:
    """Prints the formula language; parsing the output gives the same curve."""

    operators: ClassVar[dict[str, str]] = {"*": "*", "/": "/", "^": "^"}
    functions: ClassVar[dict[str, str]] = {}  # templates, where a call is not name(arguments)
    pi = "pi"
    sign_binds_first = False  # as in a spreadsheet, where -x^2 is (-x)^2

    def __init__(self, variables: Sequence[str] = ("x",)) -> None:
        self.variables = variables

    def __call__(self, root: Node, values: Mapping[str, float] | None = None) -> str:
        """Format `root`, substituting `values`, if given, for the parameter names."""
        pieces: dict[Node, Fragment] = {}
        for node in _walk_cached(root):
            if values and node.op == "parameter":
                pieces[node] = self.format_signed_number(values[node.value])
            else:
                pieces[node] = self.piece(node, [pieces[arg] for arg in node.args])
        return pieces[root][0]

    def number(self, value: float) -> Fragment:
        """Format a non-negative `value`."""
        return repr(value).removesuffix(".0"), ATOM

    def format_signed_number(self, value: float) -> Fragment:
        piece = (self.pi, ATOM) if abs(value) == math.pi else self.number(abs(value))
        return piece if value >= 0 else ("-" + piece[0], min(piece[1], SIGN))

    def parameter(self, name: str) -> str:
        return name

    def bracket(self, text: str) -> str:
        return f"({text})"

    def bracket_if_needed(self, piece: Fragment, min_precedence: int) -> str:
        text, precedence = piece
        return text if precedence >= min_precedence else self.bracket(text)

    def format_right_operand(self, piece: Fragment, min_precedence: int) -> str:
        """Format a right operand, bracketing a leading minus, which is unclear or illegal there."""
        return (
            self.bracket(piece[0])
            if piece[0].startswith("-")
            else self.bracket_if_needed(piece, min_precedence)
        )

    def piece(self, node: Node, args: list[Fragment]) -> Fragment:
        op = node.op
        if op == "number":
            return self.format_signed_number(node.value)
        if op == "parameter":
            return self.parameter(node.value), ATOM
        if op == "variable":
            return self.variables[node.value], ATOM
        if op == "neg":
            return "-" + self.format_right_operand(
                args[0], ATOM if self.sign_binds_first else SIGN
            ), SIGN
        if op in COMPARISONS:
            return f"{args[0][0]} {self.operators.get(op, op)} {args[1][0]}", COMPARISON
        if op in ("+", "-"):
            text, precedence = args[1]
            if text.startswith("-") and precedence > SUM:  # a + -2*x is a - 2*x
                op = "-" if op == "+" else "+"
                text = text[1:]
            return (
                f"{args[0][0]} {op} {self.format_right_operand((text, precedence), PRODUCT)}",
                SUM,
            )
        if op in self.functions:
            return self.functions[op].format(*(text for text, _ in args)), ATOM
        if op in ("*", "/"):
            left = self.bracket_if_needed(args[0], PRODUCT)
            right = self.format_right_operand(args[1], SIGN)
            return left + self.operators[op] + right, PRODUCT
        if op == "^":
            return self.power(*args), POWER
        return self.call(node.value.name if op == "call" else op, [text for text, _ in args]), ATOM

    def power(self, base: Fragment, exponent: Fragment) -> str:
        return (
            self.bracket_if_needed(base, ATOM)
            + self.operators["^"]
            + self.bracket_if_needed(exponent, ATOM)
        )

    def call(self, name: str, arguments: list[str]) -> str:
        return name + self.bracket(", ".join(arguments))


class DisplayPrinter(Printer):
    """Prints for display, with · for products and superscripts for integer exponents."""

    operators: ClassVar[dict[str, str]] = {"*": "·", "/": "/", "^": "^", "<=": "≤", ">=": "≥"}
    pi = "π"
    _RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

    def __init__(self, variables: Sequence[str] = ("x",), digits: int = 17) -> None:
        super().__init__(variables)
        self.digits = digits

    def number(self, value: float) -> Fragment:
        return super().number(float(f"{value:.{self.digits}g}"))

    def power(self, base: Fragment, exponent: Fragment) -> str:
        if exponent[0].isdecimal():
            return self.bracket_if_needed(base, ATOM) + exponent[0].translate(self._RAISED)
        return super().power(base, exponent)


def get_variable_names(count: int) -> list[str]:
    return ["x"] if count == 1 else [f"x{j + 1}" for j in range(count)]
