"""Export the fitted curve as a spreadsheet formula."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from lsqgui.common.problems import FitError
from lsqgui.document.fitter import SeriesFit
from lsqgui.engine.expression.printing import ATOM, Fragment, Printer, get_variable_names
from lsqgui.engine.expression.rounding import expand_functions
from lsqgui.engine.expression.tree import (
    ZERO,
    Node,
    Program,
    list_nodes,
    make_number,
    make_variable,
    substitute_nodes,
)
from lsqgui.engine.result import Result
from lsqgui.engine.sample import Array
from lsqgui.export.wording import format_change_counts

MAX_FORMULA_LENGTH = 8192
_MAX_HYPERBOLIC_ARGUMENT = 150  # the fourth power of its cosh is finite
_MAX_EXP_ARGUMENT = 600
_CLAMP_TOLERANCE = 1e-12  # relative change in the curve that clamping may cause
_UNDERFLOW_THRESHOLD = 1e-307  # literals up to this value are written as 0


class _ExcelPrinter(Printer):
    functions: ClassVar[dict[str, str]] = {
        "where": "IF({},{},{})",
        "log2": "LOG({},2)",
        "j0": "BESSELJ({},0)",
        "j1": "BESSELJ({},1)",
    }
    pi = "PI()"
    sign_binds_first = True

    def __init__(self, variables: Sequence[str], cells: Mapping[str, str]) -> None:
        super().__init__(variables)
        self.cells = cells

    def parameter(self, name: str) -> str:
        return self.cells[name]

    def number(self, value: float) -> Fragment:
        return super().number(value if value > _UNDERFLOW_THRESHOLD else 0.0)[0].upper(), ATOM

    def call(self, name: str, arguments: list[str]) -> str:
        return f"{name.upper()}({','.join(arguments)})"


def format_column_letter(column_index: int) -> str:
    return (format_column_letter(column_index // 26 - 1) if column_index > 25 else "") + chr(
        65 + column_index % 26
    )


def _evaluate_node(result: Result, node: Node, x: Array) -> Array:
    parameters = result.equation.parameters
    with np.errstate(all="ignore"):
        return np.asarray(Program([node], parameters)(x.T, np.array([*parameters.values()]))[0])


def _clamp_hyperbolic_arguments(result: Result, tree: Node, x: Array) -> Node:
    """Clamp the arguments of cosh and sinh, unless that changes the curve at `x`."""
    limit = make_number(_MAX_HYPERBOLIC_ARGUMENT)
    clamped = substitute_nodes(
        tree,
        {
            node: Node(node.op, Node("max", Node("min", node.args[0], limit), -limit))
            for node in list_nodes(tree)
            if node.op in ("cosh", "sinh")
            and (np.abs(_evaluate_node(result, node.args[0], x)) > _MAX_HYPERBOLIC_ARGUMENT).any()
        },
    )
    if clamped is tree:
        return tree
    before, after = (_evaluate_node(result, form, x) for form in (tree, clamped))
    is_unchanged = np.allclose(before, after, _CLAMP_TOLERANCE, _CLAMP_TOLERANCE * np.ptp(before))
    return clamped if is_unchanged else tree


def _avoid_infinities(result: Result, tree: Node) -> Node:
    """Rewrite `tree` to avoid infinite intermediate values.

    A spreadsheet returns an error for them, whereas IEEE arithmetic can reach a finite result.
    """
    x = np.linspace(result.solution.domain[0], result.solution.domain[1], 201)
    nodes = list_nodes(result.equation.tree)
    if any(
        n.op == "exp" and (_evaluate_node(result, n.args[0], x) > _MAX_EXP_ARGUMENT).any()
        for n in nodes
    ):
        exponents = [node.args[0] for node in list_nodes(tree) if node.op == "exp"]
        tree = substitute_nodes(
            tree,
            {
                Node("exp", p): Node("exp", Node("min", p, make_number(_MAX_EXP_ARGUMENT)))
                for p in exponents
            },
        )
    tree = _clamp_hyperbolic_arguments(result, tree, x)
    origin = np.zeros((1, x.shape[1]))
    if x.shape[1] > 1 or not np.isfinite(value_at_origin := result.curve(origin)[0]):
        return tree
    if all(np.isfinite(_evaluate_node(result, node, origin)).all() for node in nodes):
        return tree
    # Special-case x = 0, as for a dose-response curve at zero dose.
    return Node(
        "where", Node("<=", Node("abs", make_variable(0)), ZERO), make_number(value_at_origin), tree
    )


def build_formula(
    result: Result, variables: Sequence[str], cells: Mapping[str, str] | None = None
) -> str:
    """Return the formula of `result`, with parameters as literals or as references to `cells`."""
    tree = result.equation.tree if cells else result.equation.substitute_parameters()
    tree = expand_functions(_avoid_infinities(result, tree), "sinc", "expm1", "log1p")
    return "=" + _ExcelPrinter(variables, cells or {})(tree)


def export_excel(fits: Sequence[SeriesFit]) -> str:
    """Return one formula per series, with x in A2 and further predictors from B2 onward."""
    document = fits[0].document
    setup = fits[0].setup
    axes = zip([*get_variable_names(len(setup.x)), "y"], [*setup.x, setup.y[0]])
    notes = [
        f"{axis}: {time.describe_unit()}"
        for axis, j in axes
        if (time := document.get_column(j).time)
    ]
    notes.append(format_change_counts(document.count_changes()))
    note = "".join(f' + N("{text}")' for text in notes if text)  # N(text) is 0
    cells = [f"{format_column_letter(j)}2" for j in range(len(setup.x))]
    lines = [build_formula(fitted.result, cells) for fitted in fits]
    if max(map(len, lines)) + len(note) > MAX_FORMULA_LENGTH:
        lines = [line.replace(" ", "") for line in lines]
    if (length := max(map(len, lines)) + len(note)) > MAX_FORMULA_LENGTH:
        raise FitError("formula_too_long_for_excel", length=length, most=MAX_FORMULA_LENGTH)
    return "".join(f"{line}{note}\n" for line in lines)
