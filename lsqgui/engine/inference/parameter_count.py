"""The number of free parameters of a model, independent of their fitted values."""

from lsqgui.engine.expression.tree import make_number, make_variable, substitute_nodes
from lsqgui.engine.fit import Fit
from lsqgui.engine.models.formula import compile_formula
from lsqgui.engine.models.formula_curve import FormulaCurve


def count_free_parameters(result: Fit) -> float:
    """Count the free parameters, including those at a bound or unidentified by the data."""
    curve = result.curve
    if not isinstance(curve, FormulaCurve) or result.penalised:
        return result.solution.parameter_count
    # A predictor that is constant in these data can make parameters redundant.
    limits = enumerate(result.solution.domain.T.tolist())
    constants = {make_variable(j): make_number(low) for j, (low, high) in limits if low == high}
    formula = (
        compile_formula(substitute_nodes(curve.formula.tree, constants))
        if constants
        else curve.formula
    )
    return max(formula.identifiable_count, result.solution.parameter_count)
