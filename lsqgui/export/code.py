"""Export the fitted curve as a Python, C or MATLAB function."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import ClassVar

from lsqgui.common.problems import UsageError
from lsqgui.document.fitter import SeriesFit
from lsqgui.engine.expression.printing import ATOM, Fragment, Printer, get_variable_names
from lsqgui.engine.expression.rounding import expand_functions
from lsqgui.engine.expression.tree import ZERO, Node, find_variables, list_nodes, make_variable
from lsqgui.export.wording import (
    collapse_to_line,
    describe_column,
    format_change_counts,
    format_model_title,
    join_title_parts,
)
from lsqgui.messages import tr

_DEFAULT_FUNCTION_NAME = "fitted_curve"


class _PythonPrinter(Printer):
    operators: ClassVar[dict[str, str]] = {"*": " * ", "/": " / ", "^": " ** "}
    functions: ClassVar[dict[str, str]] = {
        "ln": "np.log({})",
        "min": "np.minimum({}, {})",
        "max": "np.maximum({}, {})",
        "erf": "np.vectorize(math.erf)({})",
        "erfc": "np.vectorize(math.erfc)({})",
        "gamma": "np.vectorize(math.gamma)({})",
        "j0": "special.j0({})",
        "j1": "special.j1({})",
    }
    pi = "np.pi"

    def number(self, value: float) -> Fragment:
        return repr(value), ATOM  # numpy rejects integers above 64 bits, such as 10 ** 23

    def power(self, base: Fragment, exponent: Fragment) -> str:
        return super().power(base, (re.sub(r"^(\d+)\.0$", r"\1", exponent[0]), exponent[1]))

    def call(self, name: str, arguments: list[str]) -> str:
        return "np." + super().call(re.sub("^a(?=sin|cos|tan)", "arc", name), arguments)


class _CPrinter(Printer):
    operators: ClassVar[dict[str, str]] = {"*": " * ", "/": " / "}
    functions: ClassVar[dict[str, str]] = {
        "^": "pow({}, {})",
        "ln": "log({})",
        "abs": "fabs({})",
        "gamma": "tgamma({})",
        "min": "fmin({}, {})",
        "max": "fmax({}, {})",
        "sign": "(double)(({0} > 0) - ({0} < 0))",
        "where": "({} ? {} : {})",
    }
    pi = repr(math.pi)

    def number(self, value: float) -> Fragment:
        return repr(value), ATOM  # 1/2 would be integer division


class _MatlabPrinter(Printer):
    operators: ClassVar[dict[str, str]] = {"*": " .* ", "/": " ./ ", "^": " .^ "}
    functions: ClassVar[dict[str, str]] = {
        "ln": "log({})",
        "where": "choose({}, {}, {})",
        "j0": "real(besselj(0, {}))",
        "j1": "real(besselj(1, {}))",
    }


# Keywords, and the names that the generated code needs.
_MATLAB_RESERVED = {
    *("break", "case", "catch", "classdef", "continue", "else", "elseif", "end", "for", "function"),
    *("global", "if", "otherwise", "parfor", "persistent", "return", "spmd", "switch", "try"),
    *("while", "cell2mat", "cellfun", "false", "nargin", "size", "true", "y", "zeros"),
}
_MATLAB_CHOOSE_FUNCTION = """function y = choose(condition, yes, no)
    condition = condition & true(size(yes + no));
    y = no + zeros(size(condition));
    yes = yes + zeros(size(condition));
    y(condition) = yes(condition);
end
"""


def build_comment_lines(fitted: SeriesFit) -> list[str]:
    """Return header comment lines, escaped so that none can terminate a comment in any language."""
    document = fitted.document
    result = fitted.result
    columns = [*fitted.setup.x, fitted.series.column]
    counts = document.count_changes()
    lines = [
        join_title_parts(
            "lsqgui", document.source.name, fitted.series.name, format_model_title(result.spec)
        ),
        *(
            f"{axis}: {describe_column(document, j)}"
            for axis, j in zip([*get_variable_names(len(columns) - 1), "y"], columns)
        ),
        tr("{count} point|{count} points", count=result.n)
        + ", "
        + format_change_counts(counts, always=True),
        *(
            problem.message
            for problem in (*result.solution.problems, result.equation.reason)
            if problem
        ),
    ]
    return [
        re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)", " ", collapse_to_line(line))
        for line in lines
    ]


def _iterate_curves(
    fits: Sequence[SeriesFit], stem: str = _DEFAULT_FUNCTION_NAME
) -> Iterator[tuple[str, list[str], Node, list[str]]]:
    for number, fitted in enumerate(fits, 1):
        name = stem if len(fits) == 1 else f"{stem}_{number}"
        yield (
            name,
            get_variable_names(len(fitted.setup.x)),
            fitted.result.equation.substitute_parameters(),
            build_comment_lines(fitted),
        )


def _broadcast_constant(tree: Node) -> Node:
    """Add 0*x to a constant `tree`, so that its value broadcasts to the shape of x."""
    return tree if tree.varies else Node("+", tree, Node("*", ZERO, make_variable(0)))


def _uses_operations(fits: Sequence[SeriesFit], *operations: str) -> bool:
    trees = (fitted.result.equation.tree for fitted in fits)
    return any(node.op in operations for node in list_nodes(*trees))


def export_python(fits: Sequence[SeriesFit]) -> str:
    # The imports come first: in the first two lines a comment can set the file's encoding.
    imports = "import math\n\n" if _uses_operations(fits, "erf", "erfc", "gamma") else ""
    imports += "import numpy as np\n"
    if _uses_operations(fits, "j0", "j1"):
        imports += "from scipy import special\n"
    parts = [imports]
    for name, variables, tree, comments in _iterate_curves(fits):
        value = _PythonPrinter(variables)(_broadcast_constant(tree))
        body = [
            *(f"# {line}" for line in comments),
            *(f"{x} = np.asarray({x}, float)" for x in variables),
        ]
        if fits[0].result.spec.model is not None:  # a subexpression may be non-finite
            body += ['with np.errstate(all="ignore"):', f"    return {value}"]
        else:
            body.append(f"return {value}")
        parts.append(
            f"def {name}({', '.join(variables)}):\n" + "".join(f"    {line}\n" for line in body)
        )
    return "\n\n".join(parts)


def export_c(fits: Sequence[SeriesFit]) -> str:
    bessel_declarations = "double j0(double), j1(double); /* POSIX */\n"
    parts = [
        "#include <math.h>\n" + (bessel_declarations if _uses_operations(fits, "j0", "j1") else "")
    ]
    for name, variables, tree, comments in _iterate_curves(fits):
        used_indices = find_variables(tree)
        parts.append(
            "".join(f"/* {line} */\n" for line in comments)
            + f"double {name}({', '.join('double ' + x for x in variables)})\n{{\n"
            + "".join(f"    (void){x};\n" for j, x in enumerate(variables) if j not in used_indices)
            + f"    return {_CPrinter(variables)(expand_functions(tree, 'sinc'))};\n}}\n"
        )
    return "\n".join(parts)


def make_identifier(text: str) -> str:
    """Convert `text` to a function or module name that is valid in Python and MATLAB."""
    name = re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_")[:50]
    return name if name[:1].isalpha() else f"curve_{name}".rstrip("_")


def _dispatch_series(name: str, fits: Sequence[SeriesFit]) -> str:
    """Generate a dispatcher: only a MATLAB file's first function is callable externally."""
    variables = get_variable_names(len(fits[0].setup.x))
    arguments = ", ".join(variables)
    vectors = ", ".join(f"{x}(:)" for x in variables)
    handles = ", ".join(f"@{name}_{number}" for number in range(1, len(fits) + 1))
    return (
        f"function y = {name}({arguments}, series)\n"
        f"    % Without series (1 to {len(fits)}), y has a column for each.\n"
        f"    curves = {{{handles}}};\n"
        f"    if nargin > {len(variables)}\n"
        f"        y = curves{{series}}({arguments});\n"
        "    else\n"
        f"        y = cell2mat(cellfun(@(f) f({vectors}), curves, 'UniformOutput', false));\n"
        "    end\nend\n"
    )


def export_matlab(fits: Sequence[SeriesFit], file_stem: str | None = None) -> str:
    """The function is named `file_stem`, as MATLAB requires of a saved file."""
    stem = file_stem or _DEFAULT_FUNCTION_NAME
    parts = []
    is_valid = re.fullmatch(r"[A-Za-z]\w{0,58}", stem, re.ASCII) and stem not in _MATLAB_RESERVED
    for name, variables, tree, comments in _iterate_curves(fits, stem):
        value = _MatlabPrinter(variables)(expand_functions(_broadcast_constant(tree), "sinc"))
        if not is_valid or re.search(rf"\b{stem}\b", value):
            suggestion = make_identifier(stem) + "_fit"
            raise UsageError("bad_function_name", name=stem, suggestion=suggestion)
        parts.append(
            f"function y = {name}({', '.join(variables)})\n"
            + "".join(f"    % {line}\n" for line in comments)
            + f"    y = {value};\nend\n"
        )
    if len(fits) > 1:
        parts.insert(0, _dispatch_series(stem, fits))
    if _uses_operations(fits, "where", "sinc"):
        parts.append(_MATLAB_CHOOSE_FUNCTION)
    return "\n".join(parts)
