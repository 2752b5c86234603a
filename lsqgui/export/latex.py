"""Export the fitted curve as a LaTeX equation."""

from collections.abc import Sequence
from typing import ClassVar

from lsqgui.document.fitter import SeriesFit
from lsqgui.engine.expression.printing import ATOM, POWER, PRODUCT, Fragment, Printer
from lsqgui.engine.expression.tree import Node
from lsqgui.export.code import build_comment_lines


class _LatexPrinter(Printer):
    operators: ClassVar[dict[str, str]] = {"*": r" \cdot ", "<=": r"\le", ">=": r"\ge"}
    functions: ClassVar[dict[str, str]] = {
        "sqrt": r"\sqrt{{{}}}",
        "abs": r"\left|{}\right|",
        "log10": r"\log_{{10}}\left({}\right)",
        "log2": r"\log_2\left({}\right)",
        "gamma": r"\Gamma\left({}\right)",
        "j0": r"J_0\left({}\right)",
        "j1": r"J_1\left({}\right)",
        "expm1": r"\left(\mathrm{{exp}}\left({}\right) - 1\right)",
        "log1p": r"\mathrm{{ln}}\left(1 + \left({}\right)\right)",
        "where": r"\left\{{\begin{{array}}{{ll}}"
        r"{1} & {0} \\ {2} & \mbox{{otherwise}}\end{{array}}\right.",
    }
    pi = r"\pi"

    def number(self, value: float) -> Fragment:
        mantissa, _, exponent = super().number(value)[0].partition("e")
        return (
            (rf"{mantissa} \times 10^{{{int(exponent)}}}", PRODUCT)
            if exponent
            else (mantissa, ATOM)
        )

    def bracket(self, text: str) -> str:
        return rf"\left({text}\right)"

    def piece(self, node: Node, args: list[Fragment]) -> Fragment:
        if node.op == "/":
            return rf"\frac{{{args[0][0]}}}{{{args[1][0]}}}", POWER
        return super().piece(node, args)

    def power(self, base: Fragment, exponent: Fragment) -> str:
        return f"{self.bracket_if_needed(base, ATOM)}^{{{exponent[0]}}}"

    def call(self, name: str, arguments: list[str]) -> str:
        return super().call(rf"\mathrm{{{name}}}", arguments)


def export_latex(fits: Sequence[SeriesFit]) -> str:
    parts = []
    for fitted in fits:
        equation = fitted.result.equation
        predictor_count = len(fitted.setup.x)
        variables = (
            ["x"] if predictor_count == 1 else [f"x_{{{j + 1}}}" for j in range(predictor_count)]
        )
        parts += [f"% {line.replace('^^', '^ ^')}" for line in build_comment_lines(fitted)]
        expression = _LatexPrinter(variables)(equation.substitute_parameters(equation.digits))
        parts.append(rf"\[ y = {expression} \]")
    return "\n".join(parts) + "\n"
