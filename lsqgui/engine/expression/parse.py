"""A recursive-descent parser from formula text to a tree of allowed operations."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import reduce

import numpy as np

from lsqgui.engine.expression.tokens import Token, tokenize_formula
from lsqgui.engine.expression.tree import (
    COMPARISONS,
    FUNCTIONS,
    ONE,
    Node,
    Program,
    list_nodes,
    make_number,
    make_parameter,
    make_variable,
    substitute_nodes,
)

MAX_LENGTH = 2000
MAX_NESTING = 30
MAX_DEPTH = 150
MAX_PARAMETERS = 40
GROUP = make_parameter("[group]")

_SYNONYMS = {
    "log": "ln",
    "lg": "log10",
    "if": "where",
    "minimum": "min",
    "maximum": "max",
    "power": "pow",
    "besselj0": "j0",
    "besselj1": "j1",
    "tgamma": "gamma",
    **{"arc" + name: "a" + name for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
}
_RECIPROCALS = {"cot": "tan", "sec": "cos", "csc": "sin", "sech": "cosh", "coth": "tanh"}
_FUNCTION_NAMES = {*FUNCTIONS, *_RECIPROCALS, "pow"}
# These are functions only before a bracket, because they are also common parameter names.
_AMBIGUOUS_NAMES = ("gamma", "j0", "j1")
# Functions of other programs. Before a bracket they are rejected, not parsed as a factor.
_UNSUPPORTED_FUNCTION = re.compile(
    r"[jy][0-9]|[ik][01]|[jyik][nv]|Γ|ψ|(?:sph_?)?bessel\w*|airy\w*|(?:ln|log|l|di|poly)gamma|gamma\w+"
    r"|floor|ceil(?:ing)?|round|trunc|fix|int|mod|rem|cbrt|sqr|square|sgn|hypot|atan2|arctan2"
    r"|exp(?:2|10|it|int)|erf\w+|inverf|heaviside|step|sigmoid|logit|probit|relu|softplus"
    r"|factorial|fact|lambertw?|zeta|voigt|gauss(?:ian)?|lorentz(?:ian)?|norm(?:cdf|pdf|dist)"
    r"|(?:a|arc)?(?:sin|cos|tan|cot|sec|csc)[dh]?|cosec|tg|ctg|sum|mean|clip|rect|ei|si|ci",
    re.IGNORECASE,
)
_UNBRACKETED_CALL = re.compile(r"(sinh?|cosh?|tanh?|exp|ln|log|lg|sqrt)(x\d?)", re.IGNORECASE)
_E = make_number(math.e)
_CONSTANTS = {"e": _E, **dict.fromkeys(("pi", "π", "Pi", "PI"), make_number(math.pi))}
_MISSING_OPERATOR = re.compile(r"([^\W\d_]\d?)(x)")


def _normalise_function_name(name: str) -> str:
    return _SYNONYMS.get(name.lower(), name.lower())


class _Parser:
    def __init__(self, tokens: list[Token], variables: Mapping[str, int]) -> None:
        self.tokens = tokens
        self.variables = variables
        self.position = self.nesting_depth = self.abs_depth = 0
        self.parameters: dict[str, Token] = {}

    @property
    def lookahead(self) -> Token:
        return self.tokens[self.position]

    def accept_symbol(self, *symbols: str) -> str:
        if self.lookahead.kind == "mark" and self.lookahead.text in symbols:
            self.position += 1
            return self.tokens[self.position - 1].text
        return ""

    def create_syntax_error(self) -> Exception:
        return self.lookahead.create_error(
            "formula_unfinished" if self.lookahead.kind == "end" else "formula_unexpected"
        )

    def expect_closing(self, opening: Token, symbol: str = ")") -> None:
        if not self.accept_symbol(symbol):
            raise (
                opening.create_error("formula_unclosed")
                if self.lookahead.kind == "end"
                else self.create_syntax_error()
            )

    def parse_sum(self) -> Node:
        node = self.parse_product()
        while op := self.accept_symbol("+", "-"):
            node = Node(op, node, self.parse_product())
        return node

    def is_factor_start(self) -> bool:
        kind = self.lookahead.kind
        text = self.lookahead.text
        return kind == "name" or text in ("(", "√") or (text == "|" and not self.abs_depth)

    def parse_product(self) -> Node:
        node = self.parse_unary()
        op = ""
        while True:
            previous = op
            op = self.accept_symbol("*", "/")
            if not op and not self.is_factor_start():
                return node
            before = self.tokens[self.position - 2 : self.position]
            after = self.lookahead
            if not op and (previous == "/" or self._is_exponent_ambiguous(before, after)):
                raise after.create_error("formula_unclear_product")  # 1/2x, e^2x
            node = Node(op or "*", node, self.parse_unary())

    def _is_exponent_ambiguous(self, before: list[Token], after: Token) -> bool:
        if len(before) < 2 or before[1].end != after.start or after.text not in self.variables:
            return False
        is_negative_exponent = before[0].text == "-" and self.tokens[self.position - 3].text == "^"
        return before[1].kind == "number" and (before[0].text == "^" or is_negative_exponent)

    def parse_unary(self) -> Node:
        self.nesting_depth += 1
        if self.nesting_depth > MAX_NESTING:
            raise self.lookahead.create_error("formula_too_deep", most=MAX_NESTING)
        if sign := self.accept_symbol("+", "-"):
            node = self.parse_unary() if sign == "+" else Node("neg", self.parse_unary())
        else:
            node = self.parse_atom()
            if exponent := self.parse_exponent():
                node = Node("exp", exponent) if node is _E else Node("^", node, exponent)
        self.nesting_depth -= 1
        return node

    def parse_exponent(self) -> Node | None:
        if self.lookahead.kind == "raised":
            self.position += 1
            return make_number(float(self.tokens[self.position - 1].text))
        return self.parse_unary() if self.accept_symbol("^") else None

    def parse_atom(self) -> Node:
        token = self.lookahead
        if self.accept_symbol("("):
            outer_abs_depth = self.abs_depth
            self.abs_depth = 0
            node = self.parse_sum()
            self.abs_depth = outer_abs_depth
            self.expect_closing(token)
            return node
        if self.accept_symbol("|"):
            self.abs_depth += 1
            node = Node("abs", self.parse_sum())
            self.expect_closing(token, "|")
            self.abs_depth -= 1
            return node
        if self.accept_symbol("√"):
            return Node("sqrt", self.parse_unary())
        if token.kind not in ("number", "name"):
            raise self.create_syntax_error()
        self.position += 1
        return make_number(float(token.text)) if token.kind == "number" else self.parse_name(token)

    def parse_name(self, token: Token) -> Node:
        text = token.text
        is_call = self.lookahead.text == "("
        if text in self.variables and not (
            is_call and _normalise_function_name(text) in _FUNCTION_NAMES
        ):
            return make_variable(self.variables[text])
        if text in _CONSTANTS:
            return _CONSTANTS[text]
        if text.lower() in _AMBIGUOUS_NAMES:
            if is_call:
                return self.parse_call(token)
        elif joined := _UNBRACKETED_CALL.fullmatch(text):
            raise token._replace(text=joined[1]).create_error("formula_needs_brackets")
        elif _normalise_function_name(text) in _FUNCTION_NAMES:
            has_exponent = self.lookahead.kind == "raised" or self.lookahead.text == "^"
            if is_call or (has_exponent and self.lookahead.text != "-1"):
                return self.parse_call(token)
            if text.lower() not in ("min", "max", "power", "sec"):  # also common parameter names
                raise token.create_error("formula_needs_brackets")
        elif is_call and (
            _UNSUPPORTED_FUNCTION.fullmatch(text)
            or (len(text.rstrip("0123456789")) > 1 and self.lookahead.start == token.end)
        ):
            raise token.create_error("formula_unknown_function")
        self.parameters.setdefault(text, token)
        return make_parameter(text)

    def parse_call(self, token: Token) -> Node:
        name = _normalise_function_name(token.text)
        power = None
        if self.lookahead.kind == "raised" or self.accept_symbol("^"):  # sin²(x)
            if self.lookahead.kind not in ("raised", "number"):
                raise token.create_error("formula_needs_brackets")
            power = make_number(float(self.lookahead.text))
            self.position += 1
        opening = self.lookahead
        if not self.accept_symbol("("):
            raise token.create_error("formula_needs_brackets")
        outer_abs_depth = self.abs_depth
        self.abs_depth = 0
        conditions = self.parse_conditions() if name == "where" else []
        args = [self.parse_sum()]
        while self.accept_symbol(","):
            args.append(self.parse_sum())
        self.expect_closing(opening)
        self.abs_depth = outer_abs_depth
        argument_counts = {"where": 2, "pow": 2, "min": max(len(args), 2), "max": max(len(args), 2)}
        if len(args) != argument_counts.get(name, 1):
            count = argument_counts.get(name, 1) + (1 if name == "where" else 0)
            raise token.create_error("formula_arguments", count=count)
        if name == "where":
            node = reduce(
                lambda if_true, test: Node(name, test, if_true, args[1]), conditions, args[0]
            )
        elif name in _RECIPROCALS:
            node = Node("/", ONE, Node(_RECIPROCALS[name], *args))
        elif len(args) > 1:
            node = reduce(lambda a, b: Node("^" if name == "pow" else name, a, b), args)
        else:
            node = Node(name, *args)
        return Node("^", node, power) if power else node

    def parse_conditions(self) -> list[Node]:
        """Parse a comparison such as x < a, or a chain such as a < x < b."""
        left = self.parse_sum()
        comparisons = []
        while op := self.accept_symbol(*COMPARISONS):
            comparisons.append(Node(op, left, left := self.parse_sum()))
        if not comparisons or not self.accept_symbol(","):
            raise self.lookahead.create_error("formula_needs_condition")
        return comparisons[::-1]


def _strip_left_side(tokens: list[Token]) -> list[Token]:
    """Remove a leading "y =" or "f(x) =" from `tokens`."""
    equals_index = next((i for i, token in enumerate(tokens) if token[:2] == ("mark", "=")), None)
    if equals_index is None:
        return tokens
    left = tokens[:equals_index]
    starts_with_name = (
        left
        and left[0].kind == "name"
        and _normalise_function_name(left[0].text) not in _FUNCTION_NAMES - {*_AMBIGUOUS_NAMES}
    )
    is_call = len(left) > 3 and left[1].text == "(" and left[-1].text == ")"
    if left and not (starts_with_name and (len(left) == 1 or is_call)):
        raise tokens[equals_index].create_error("formula_left_side")
    return tokens[equals_index + 1 :]


def _parse_tokens(
    text: str, tokens: list[Token], variables: Mapping[str, int]
) -> tuple[Node, _Parser]:
    parser = _Parser(tokens, variables)
    full_span = Token("name", text, 0, len(text))
    root = parser.parse_sum()
    if parser.lookahead.kind != "end":
        raise parser.create_syntax_error()
    if root.depth > MAX_DEPTH:
        raise full_span.create_error("formula_too_many_terms", most=MAX_DEPTH)
    constants = [node for node in list_nodes(root) if not node.varies and not node.parameters]
    with np.errstate(all="ignore"):
        if not np.isfinite(Program(constants)(())).all():
            raise full_span.create_error("formula_not_finite")
    return root, parser


def _tokenize_right_side(text: str, names: Sequence[str]) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise Token("name", "", MAX_LENGTH, len(text)).create_error(
            "formula_too_long", most=MAX_LENGTH
        )
    return _strip_left_side(tokenize_formula(text, names))


def strip_unit_suffix(name: str) -> str:
    """Remove a bracketed unit from `name`: "Time (s)" becomes "Time"."""
    return re.split(r"[(\[（]", name)[0].strip()


def parse_model(text: str, columns: Sequence[str] = ("x",), group_name: str | None = None) -> Node:
    """Parse a model whose variables are x, or x1, x2, ..., or else the names in `columns`.

    The column `group_name` becomes the leaf `GROUP`, which each series replaces by its value.
    """
    group_aliases = [group_name, strip_unit_suffix(group_name)] if group_name else []
    default_names = ["x"] if len(columns) == 1 else [f"x{j + 1}" for j in range(len(columns))]
    aliases = {
        alias: j for j, name in enumerate(columns) for alias in (strip_unit_suffix(name), name)
    }
    tokens = _tokenize_right_side(text, [*aliases, *group_aliases])
    used_names = {token.text for token in tokens if token.kind == "name"}
    variables = {name: j for j, name in enumerate(default_names)}
    for j, name in enumerate(default_names):
        if name not in used_names:
            spellings = {a.casefold() for a, k in aliases.items() if k == j} | {name}
            exact_matches = [word for word in used_names if aliases.get(word) == j]
            caseless_matches = [word for word in used_names if word.casefold() in spellings]
            variables = dict.fromkeys(exact_matches or caseless_matches, j) | variables
    root, parser = _parse_tokens(text, tokens, variables)
    names = {name: token for name, token in parser.parameters.items() if name not in group_aliases}
    root = substitute_nodes(root, dict.fromkeys(map(make_parameter, group_aliases), GROUP))
    _reject_ambiguous_names(text, root, names, default_names)
    if not names:
        raise Token("name", text, 0, len(text)).create_error("formula_no_parameter")
    if len(names) > MAX_PARAMETERS:
        raise list(names.values())[-1].create_error(
            "formula_too_many_parameters", most=MAX_PARAMETERS
        )
    return root


def _reject_ambiguous_names(
    text: str, root: Node, names: dict[str, Token], default_names: list[str]
) -> None:
    # If the formula has a variable, dx and σx are more likely parameter names than products.
    implicit_products = [
        n for n in names if _MISSING_OPERATOR.fullmatch(n) and not (root.varies and n[0] in "dΔδσ")
    ]
    if implicit_products:
        suggestion = re.sub(
            rf"\b(?:{'|'.join(implicit_products)})(?![^\W⁰¹²³⁴-⁹])",
            lambda m: m[0][:-1] + "*x",
            text,
        )
        raise names[implicit_products[0]].create_error("formula_lost_star", suggestion=suggestion)
    if "x" in names:
        raise names["x"].create_error("formula_which_x", names=default_names)
    if "y" in names and root.varies:
        raise names["y"].create_error("formula_uses_y")
    if not root.varies:
        likely_variable = next(
            (n for n in ("t", "T", "z", "u", "v", "r", "s", "n") if n in names), None
        )
        if likely_variable:
            suggestion = re.sub(
                rf"(?<![^\W\d]){likely_variable}(?![^\W⁰¹²³⁴-⁹])", default_names[0], text
            )
            raise names[likely_variable].create_error(
                "formula_other_variable", suggestion=suggestion
            )
        raise Token("name", text, 0, len(text)).create_error(
            "formula_no_variable", name=default_names[0]
        )


def parse_calculation(text: str, variables: Mapping[str, int]) -> Node:
    """Parse a parameter-free formula in `variables`, such as that of a computed column."""
    tokens = _tokenize_right_side(text, list(variables))
    folded = {name.casefold(): j for name, j in variables.items()}
    names = [token.text for token in tokens if token.text not in _CONSTANTS]
    caseless_matches = {
        name: folded[name.casefold()] for name in names if name.casefold() in folded
    }
    root, parser = _parse_tokens(text, tokens, caseless_matches | dict(variables))
    for token in parser.parameters.values():
        raise token.create_error("formula_unknown_column")
    return root


def parse_in_parameters(text: str) -> Node:
    """Parse a formula in parameters only, such as a derived quantity."""
    return _parse_tokens(text, _tokenize_right_side(text, []), {})[0]
