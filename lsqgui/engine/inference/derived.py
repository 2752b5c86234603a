"""Derived quantities of library models, with errors propagated by the delta method."""

import math
from functools import lru_cache

import numpy as np

from lsqgui.engine.expression.derive import differentiate_tree
from lsqgui.engine.expression.parse import parse_in_parameters
from lsqgui.engine.expression.tree import Program, make_parameter
from lsqgui.engine.fit import Fit
from lsqgui.engine.models.library import find_model
from lsqgui.engine.solution import Estimate

# Quantities that are positive by definition, mapped to their label for a negative rate.
_POSITIVE_QUANTITIES = {
    "half-life": "doubling time",
    "doubling time": "half-life",
    "time constant": "time constant",
    **dict.fromkeys(("quality factor", "EC50", "FWHM", "period", "frequency", "median", "optimum")),
}
_RECIPROCALS = ("half-life", "doubling time", "time constant", "period", "quality factor")


@lru_cache(maxsize=256)
def _compile_quantity(text: str, names: tuple[str, ...]) -> Program:
    tree = parse_in_parameters(text)
    return Program(
        [tree, *(differentiate_tree(tree, make_parameter(name)) for name in names)], names
    )


def compute_derived_quantities(result: Fit) -> dict[str, Estimate]:
    model = find_model(result.spec.model or "")
    estimates = {}
    for label, text in model.derived.items() if model else ():
        quantity = label.rstrip(" 0123456789") if " " in label else label
        with np.errstate(all="ignore"):
            value, *slopes = map(
                float, _compile_quantity(text, result.names)((), result.coefficients)
            )
            if quantity in _POSITIVE_QUANTITIES and value < 0:
                if (opposite := _POSITIVE_QUANTITIES[quantity]) is None:
                    continue
                label = label.replace(quantity, opposite)
                value = -value
            nonzero_indices = np.flatnonzero(slopes)
            error_components = (
                np.array(slopes)[nonzero_indices]
                @ result.solution.covariance_factor[nonzero_indices]
            )
            error = float(np.hypot.reduce(error_components, initial=0)) * result.noise
            half_width = math.nan if result.penalised else error * result.critical_value
            # Use a log-scale interval for a dose, or a positive quantity whose interval reaches 0.
            if (
                quantity in _RECIPROCALS and half_width >= value > 0
            ):  # the rate's interval includes 0
                interval = value / (1 + half_width / value), math.inf
            elif value > 0 and (
                label == "EC50" or (quantity in _POSITIVE_QUANTITIES and half_width >= value)
            ):
                factor = float(np.exp(half_width / value))
                interval = value / factor, value * factor
            else:
                interval = value - half_width, value + half_width
        estimates[label] = Estimate(value, error, interval)
    return estimates
