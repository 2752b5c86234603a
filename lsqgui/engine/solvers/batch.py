"""Batched Levenberg-Marquardt with variable projection of the linear parameters.

Golub and Pereyra (1973), with Kaufman's Jacobian (1975).
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lsqgui.common import progress
from lsqgui.engine.models.formula import Formula, stack_outputs, zero_where_undefined
from lsqgui.engine.sample import Array, Points

_NEGLIGIBLE_ROUNDING = 1e-11  # relative to max |y|
_ROUNDING_PENALTY_WEIGHT = 1e4
_MIN_ROW_NORM = 1e-150
_MIN_DAMPING = 1e-13
_INITIAL_DAMPING = 1e-2
_MAX_DAMPING = 1e5
_COST_TOLERANCE = 1e-7  # relative cost change at convergence
_FREQUENCY_TOLERANCE = 1e-9  # relative to `highest_frequency`
_CHUNK_ELEMENTS = 40_000


@dataclass(frozen=True)
class MinimisationTask:
    """A formula with its bounds and penalties. Arrays are in the order of `formula.names`."""

    formula: Formula
    lower: Array
    upper: Array
    ridge: float = 0.0
    max_frequency: float = math.inf
    avoids_rounding: bool = False  # whether the cost includes `compute_rounding_penalty`

    def compute_rounding_bound(self, points: Points, values: Array) -> Array:
        """Return the weighted sum of the curve's squared rounding errors per row of `values`.

        Errors in the last five digits of y are ignored.
        """
        shape = len(values), len(points.y)
        bound = self.formula.rounding_error(points.x.T, values.T[:, :, None])[0]
        excess = np.broadcast_to(
            np.fmax(bound - _NEGLIGIBLE_ROUNDING * np.abs(points.y).max(), 0), shape
        )
        excess = np.where(np.isfinite(excess), excess, 0.0)  # a limit such as ∞·0
        return np.square(
            excess if points.sqrt_weights is None else excess * points.sqrt_weights
        ).sum(axis=1)

    def compute_rounding_penalty(self, points: Points, values: Array) -> Array | float:
        return (
            _ROUNDING_PENALTY_WEIGHT * self.compute_rounding_bound(points, values)
            if self.avoids_rounding
            else 0.0
        )


class Trial(NamedTuple):
    """Evaluated candidates. Axis 0 of every field indexes the candidate."""

    values: Array
    cost: Array
    residuals: Array
    basis: Array  # basis functions of the linear parameters, as unit-norm rows
    inverse: Array  # of the basis's normal matrix


def _normalise_rows(rows: Array) -> tuple[Array, Array]:
    norms = np.sqrt(np.einsum("bin,bin->bi", rows, rows))
    norms[~(norms > _MIN_ROW_NORM)] = math.inf
    rows /= norms[:, :, None]
    return rows, norms


def _invert_damped(matrices: Array, damping: Array | float) -> Array:
    matrices = zero_where_undefined(matrices)
    np.einsum("bii->bi", matrices)[...] += damping
    return 1 / matrices if matrices.shape[1] == 1 else np.asarray(np.linalg.inv(matrices))


def _solve_linear_parameters(
    basis: Array, norms: Array, target: Array, ridge: float
) -> tuple[Array, Array, Array]:
    """Return the coefficients, the residuals and the inverse normal matrix of `basis`."""
    scaled_ridge = ridge / norms / norms
    inverse = _invert_damped(basis @ basis.mT, scaled_ridge + _MIN_DAMPING)
    solved = inverse @ (basis @ target[:, :, None])
    residuals = target - (solved.mT @ basis)[:, 0]
    # One step of iterative refinement recovers the accuracy lost in the normal equations.
    if basis.shape[1] > 1:
        solved += inverse @ (basis @ residuals[:, :, None] - scaled_ridge[:, :, None] * solved)
        residuals = target - (solved.mT @ basis)[:, 0]
    return solved[:, :, 0] / norms, residuals, inverse


def project_candidates(task: MinimisationTask, points: Points, values: Array) -> Trial:
    """Solve for the linear parameters of each row of `values`, given its nonlinear ones."""
    formula = task.formula
    linear_count = task.formula.linear_count
    values = values.clip(task.lower, task.upper)
    columns = values.T[:, :, None]
    shape = (len(values), len(points.x))
    *basis_terms, constant_term = formula.linear_parts(points.x.T, columns)
    basis = stack_outputs(basis_terms, shape, 1)
    target = np.broadcast_to(points.y - constant_term, shape)
    if points.sqrt_weights is not None:
        basis *= points.sqrt_weights
        target = target * points.sqrt_weights
    basis, norms = _normalise_rows(basis)
    lower, upper = task.lower[:linear_count], task.upper[:linear_count]
    coefficients, residuals, inverse = _solve_linear_parameters(basis, norms, target, task.ridge)
    is_bounded = np.isfinite(lower).any() or np.isfinite(upper).any()
    for _ in range(linear_count if is_bounded else 0):
        # Fix out-of-bounds coefficients at their bounds, and solve again for the others.
        is_outside = (coefficients < lower) | (coefficients > upper)
        if not len(rows := np.flatnonzero(is_outside.any(axis=1))):
            break
        clipped = coefficients[rows].clip(lower, upper)
        is_outside = is_outside[rows]
        sub_basis = basis[rows]
        fixed_coefficients = zero_where_undefined(np.where(is_outside, clipped * norms[rows], 0.0))
        target = target if target.flags.writeable else target.copy()
        target[rows] -= (fixed_coefficients[:, None] @ sub_basis)[:, 0]
        sub_basis[is_outside] = 0.0
        solved, residuals[rows], inverse[rows] = _solve_linear_parameters(
            sub_basis, norms[rows], target[rows], task.ridge
        )
        basis[rows] = sub_basis
        coefficients[rows] = np.where(sub_basis.any(axis=2), solved, clipped)
    values[:, :linear_count] = coefficients
    cost = np.einsum("bn,bn->b", residuals, residuals) + task.compute_rounding_penalty(
        points, values
    )
    if task.ridge:
        cost += task.ridge * np.square(values).sum(axis=1)
    for frequency in formula.frequencies((), values.T):
        cost[np.abs(frequency) > task.max_frequency * (1 + _FREQUENCY_TOLERANCE)] = math.inf
    cost[np.isnan(cost) | ~np.isfinite(values).all(axis=1)] = math.inf
    return Trial(values, cost, residuals, basis, inverse)


def compute_candidate_costs(
    task: MinimisationTask, points: Points, values: Array
) -> tuple[Array, Array]:
    """Run `project_candidates` in cache-sized chunks; return only the values and costs."""
    chunk_size = max(8, _CHUNK_ELEMENTS // (len(points.y) * (task.formula.linear_count + 1)))
    trials = [
        project_candidates(task, points, values[i : i + chunk_size])[:2]
        for i in range(0, len(values), chunk_size)
    ]
    projected, cost = map(np.concatenate, zip(*trials))
    return projected, cost


def _linearise_problem(
    task: MinimisationTask, points: Points, trial: Trial
) -> tuple[Array, Array, Array]:
    """Return the normal matrix, gradient and scales of the nonlinear parameters."""
    derivatives = task.formula.nonlinear_slopes(points.x.T, trial.values.T[:, :, None])
    rows = zero_where_undefined(stack_outputs(derivatives, trial.residuals.shape, 1))
    if points.sqrt_weights is not None:
        rows *= points.sqrt_weights
    rows -= rows @ trial.basis.mT @ trial.inverse @ trial.basis
    linear_count = task.formula.linear_count
    values = trial.values[:, linear_count:]
    lower = task.lower[linear_count:]
    upper = task.upper[linear_count:]
    # Fix the parameters whose bound is active.
    if ((values <= lower) | (values >= upper)).any():
        descent_direction = (rows @ trial.residuals[:, :, None])[:, :, 0]
        rows[np.where(descent_direction < 0, values <= lower, values >= upper)] = 0.0
    rows, norms = _normalise_rows(rows)
    normal = rows @ rows.mT
    gradient = (rows @ trial.residuals[:, :, None])[:, :, 0]
    if task.ridge:
        np.einsum("bii->bi", normal)[...] += task.ridge / norms / norms
        gradient -= task.ridge * values / norms
    return normal, gradient, norms


def minimise_batch(
    task: MinimisationTask, points: Points, starts: Array, max_steps: int
) -> tuple[Array, Array]:
    """Minimise from each row of `starts`; return the final values and their costs.

    A candidate stops when it converges or cannot reach the lowest cost within `max_steps`. If
    `points.y` has a row per start, the problems are independent and their costs are not compared.
    """
    linear_count = task.formula.linear_count
    is_independent = points.y.ndim == 2
    trial = project_candidates(task, points, starts)
    values = trial.values
    cost = trial.cost
    normal, gradient, norms = _linearise_problem(task, points, trial)
    damping = np.full(len(values), _INITIAL_DAMPING)
    active = np.flatnonzero(np.isfinite(cost))
    for iteration in range(max_steps):
        if not len(active):
            break
        progress.report_progress(iteration / max_steps)
        inverse = _invert_damped(normal[active], damping[active, None])
        proposed = values[active]
        proposed[:, linear_count:] += (inverse @ gradient[active, :, None])[:, :, 0] / norms[active]
        trial = project_candidates(
            task, points._replace(y=points.y[active]) if is_independent else points, proposed
        )
        gain = cost[active] - trial.cost
        is_improved = gain > 0
        improved = active[is_improved]
        values[improved] = trial.values[is_improved]
        cost[improved] = trial.cost[is_improved]
        damping[active] = np.maximum(damping[active] * np.where(is_improved, 0.15, 8), _MIN_DAMPING)
        is_converged = (np.abs(gain) < _COST_TOLERANCE * cost[active]) | (
            damping[active] > _MAX_DAMPING
        )
        # At its current gain per step, such a candidate cannot reach the lowest cost in time.
        is_dominated = is_improved & (
            cost[active] - 3 * gain * (max_steps - iteration) > 1.02 * cost.min()
        )
        is_active = ~is_converged & ~(is_dominated & (iteration > 3) & (not is_independent))
        if (needs_jacobian := is_improved & is_active).any():
            linearisation = _linearise_problem(
                task, points, Trial(*(field[needs_jacobian] for field in trial))
            )
            indices = active[needs_jacobian]
            normal[indices], gradient[indices], norms[indices] = linearisation
        active = active[is_active]
    return values, cost
