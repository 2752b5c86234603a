"""Orthogonal-distance regression, for data with errors in both x and y.

Each iteration projects every point onto the curve, then refits there with the effective variance
given by the slope: Gauss-Newton on the full problem. Britt and Luecke, "The estimation of
parameters in nonlinear, implicit models" (1973).
"""

from dataclasses import replace

import numpy as np

from lsqgui.common.problems import FitError, Problem
from lsqgui.engine.sample import Array, Points
from lsqgui.engine.solution import Curve, Solution, Solver
from lsqgui.engine.weights import MAX_MAGNITUDE, compute_effective_sqrt_weights

_MAX_ITERATIONS = 300
_MAX_HALVINGS = 12
_MAX_PROJECTION_STEPS = 50
_PROJECTION_TOLERANCE = 1e-11  # in units of `x_sigma`
_DISTANCE_INCREASE_TOLERANCE = 1e-13  # relative
_COST_INCREASE_TOLERANCE = 1e-12  # relative
_CHANGE_TOLERANCE = 1e-10  # change of the curve, in residual standard deviations
_COARSE_CHANGE_TOLERANCE = 1e-3
_NOISE_FLOOR = 1e-6  # a smaller change that stops decreasing is rounding error
_EXACT_FIT_COST = 1e-24
_STALL_TOLERANCE = 1e-11  # relative cost reduction over 10 iterations


def _shift_x(x: Array, shift: Array) -> Array:
    shifted = x.copy()
    shifted[:, 0] += shift
    return shifted


def _project_onto_curve(
    points: Points, x_sigma: Array, curve: Curve, shift: Array
) -> tuple[Array, float]:
    """Return each point's x offset to its nearest curve point, and the total squared distance."""
    assert points.sqrt_weights is not None
    weight = np.square(points.sqrt_weights)
    inverse_sigma = 1 / np.where(x_sigma > 0, x_sigma, 1)

    def compute_distances(shift: Array) -> tuple[Array, Array]:
        residuals = curve.residuals(_shift_x(points.x, shift), points.y)
        squares = weight * residuals * residuals + np.square(shift * inverse_sigma)
        return residuals, np.nan_to_num(squares, nan=np.inf, posinf=np.inf)

    residuals, squares = compute_distances(shift)
    step_scale = np.ones(len(shift))
    for _ in range(_MAX_PROJECTION_STEPS):
        slope = curve.slope(_shift_x(points.x, shift))
        coupling = weight * slope * x_sigma * x_sigma
        step = step_scale * (coupling * residuals - shift) / (1 + coupling * slope)
        if not np.abs(step * inverse_sigma).max() > _PROJECTION_TOLERANCE:
            break
        new_residuals, new_squares = compute_distances(shift + step)
        is_improved = new_squares <= squares * (1 + _DISTANCE_INCREASE_TOLERANCE)
        shift = np.where(is_improved, shift + step, shift)
        residuals = np.where(is_improved, new_residuals, residuals)
        squares = np.where(is_improved, new_squares, squares)
        step_scale = np.where(is_improved, step_scale, step_scale / 2)
    return shift, float(squares.sum())


def fit_orthogonal_distance(
    solver: Solver,
    points: Points,
    x_sigma: Array,
    previous_solution: Solution | None,
    is_preview: bool,
) -> Solution:
    assert points.sqrt_weights is not None
    solution = previous_solution or solver.solve(points)
    change = np.inf
    costs = []
    converged = False
    with np.errstate(all="ignore"):
        shift, cost = _project_onto_curve(points, x_sigma, solution.curve, np.zeros(len(x_sigma)))
        for _ in range(_MAX_ITERATIONS // 10 if is_preview else _MAX_ITERATIONS):
            x = _shift_x(points.x, shift)
            slope = solution.curve.slope(x)
            linearised = Points(
                x,
                points.y + slope * shift,
                compute_effective_sqrt_weights(points.sqrt_weights, x_sigma, slope),
            )
            assert linearised.sqrt_weights is not None
            if not linearised.sqrt_weights.max() > 1 / MAX_MAGNITUDE:
                raise FitError("out_of_range")
            previous_y = solution.curve(x)
            refined = solver.refine(linearised, solution, is_preview)
            # The step to the previous curve, in the coordinates of the new one.
            design = refined.leverage_factor.T @ refined.curve.gradient(x) * linearised.sqrt_weights
            reverse_step = refined.leverage_factor @ (
                design @ ((previous_y - refined.curve(x)) * linearised.sqrt_weights)
            )
            curve = refined.curve
            for halvings in range(1, _MAX_HALVINGS + 1):
                new_shift, new_cost = _project_onto_curve(points, x_sigma, curve, shift)
                if new_cost <= cost * (1 + _COST_INCREASE_TOLERANCE):
                    break
                curve = refined.curve.moved(reverse_step * (1 - 0.5**halvings))
            solution = refined if curve is refined.curve else solver.describe(linearised, curve)
            shift = new_shift
            cost = new_cost
            previous_change = change
            change = np.linalg.norm((curve(x) - previous_y) * linearised.sqrt_weights) / np.sqrt(
                cost / len(x) or 1
            )
            costs.append(cost)
            is_stationary = (
                change < (_COARSE_CHANGE_TOLERANCE if is_preview else _CHANGE_TOLERANCE)
                or previous_change <= change < _NOISE_FLOOR
            )
            converged = bool(
                is_stationary
                or cost < _EXACT_FIT_COST
                or (len(costs) > 10 and cost > costs[-10] * (1 - _STALL_TOLERANCE))
            )
            if converged or (halvings == _MAX_HALVINGS and change > _COARSE_CHANGE_TOLERANCE):
                break
    if not (converged or is_preview):
        solution = replace(solution, problems=(*solution.problems, Problem("not_converged")))
    return replace(
        solution,
        rss=cost,
        explained=solution.explained + solution.rss - cost,
        domain=points.get_domain(),
    )
