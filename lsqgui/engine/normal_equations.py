"""The design matrix and normal equations of a polynomial fit, for display."""

from typing import NamedTuple

import numpy as np

from lsqgui.common.progress import iterate_blocks
from lsqgui.engine.inference.diagnostics import compute_row_sqrt_weights
from lsqgui.engine.result import Result
from lsqgui.engine.sample import Array
from lsqgui.engine.solvers.linear import list_spec_terms


class NormalEquations(NamedTuple):
    design: Array  # the first rows of X
    y: Array
    normal: Array  # XᵀWX
    moments: Array  # XᵀWy
    covariance: float  # of the first predictor with y, with divisor n - 1 for equal weights
    variance: float


def build_normal_equations(result: Result, display_row_count: int = 10) -> NormalEquations:
    sample = result.sample[result.sample.get_used_rows()]
    terms = np.array(list_spec_terms(result.spec)[0 if result.spec.intercept else 1 :])
    weights = np.square(compute_row_sqrt_weights(result, sample))
    sums = np.zeros((len(terms), len(terms) + 1))
    with np.errstate(all="ignore"):
        for rows in iterate_blocks(len(sample), 2048):
            design = (sample.x[rows, None] ** terms).prod(axis=2)
            sums += design.T * weights[rows] @ np.column_stack([design, sample.y[rows]])
        design = (sample.x[:display_row_count, None] ** terms).prod(axis=2)
        covariance = np.cov(sample.x[:, 0], sample.y, aweights=weights, ddof=int(len(sample) > 1))
    return NormalEquations(
        design,
        sample.y[:display_row_count],
        sums[:, :-1],
        sums[:, -1],
        covariance[0, 1],
        covariance[0, 0],
    )
