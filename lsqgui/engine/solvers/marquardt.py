"""Levenberg-Marquardt from one start to full precision, on every row.

Moré, "The Levenberg-Marquardt algorithm: implementation and theory" (1978). Linear parameters are
never damped and are solved for at every trial, as in variable projection.
"""

import math
from typing import NamedTuple

import numpy as np

from lsqgui.common.progress import report_progress
from lsqgui.engine.models.formula import stack_outputs, zero_where_undefined
from lsqgui.engine.sample import Array, Mask, Points
from lsqgui.engine.solvers.batch import MinimisationTask
from lsqgui.engine.solvers.qr_factor import compute_r_factor, solve_least_norm

_MAX_STEPS = 500
_LARGEST_VALUE = 1e148
_LINEAR_RESOLVE_GAIN = 0.01  # relative to the cost
_MIN_GAIN_RATIO = 0.3  # actual / predicted cost reduction, above which damping decreases
_COST_RESOLUTION = 1e-11  # relative
_COST_INCREASE_TOLERANCE = 1e-9  # relative
_NEGLIGIBLE_DAMPING = 1e-18
_MIN_DAMPING_AFTER_POOR_STEP = 1e-12
_MIN_DAMPING_AFTER_REJECTION = 1e-10
_SMALL_DAMPING = 1e-4  # below this, a rejected step multiplies damping by 100, not 10
_MAX_DAMPING = 1e10
_STALL_WINDOW = 30  # in accepted steps
_STALL_TOLERANCE = 1e-7  # relative cost reduction over `_STALL_WINDOW`
_FINAL_STALL_TOLERANCE = 1e-4  # the same, at the step limit


class Minimum(NamedTuple):
    values: Array
    cost: float  # with the penalty
    r_factor: Array  # R of the weighted [Jacobian, residuals], without the penalty
    converged: bool
    history: list[Array]
    costs: list[float]


class _Linearisation:
    """The problem linearised at one point."""

    def __init__(self, task: MinimisationTask, points: Points, values: Array) -> None:
        def compute_rows(block: Points) -> Array:
            curve, *slopes = task.formula.value_and_slopes(block.x.T, values)
            out = stack_outputs([*slopes, block.y - curve], block.y.shape)
            zero_where_undefined(out[:-1])
            return out

        self.task = task
        self.values = values
        self.r_factor = system = compute_r_factor(points, compute_rows)
        if task.ridge:
            penalty = np.column_stack([np.eye(len(values)), -values]) * math.sqrt(task.ridge)
            system = np.vstack([system, penalty])
        self.jacobian = system[:, :-1]
        self.residuals = system[:, -1]
        self.cost = float(self.residuals @ self.residuals)
        if task.avoids_rounding:
            self.cost += float(np.sum(task.compute_rounding_penalty(points, values[None])))
        if not np.isfinite(system).all() or not math.isfinite(self.cost):
            self.cost = math.inf

    def compute_step(self, is_free: Mask, damping: Array | None = None) -> tuple[Array, float]:
        """Return the step in the `is_free` parameters, and the predicted cost reduction."""
        system = self.jacobian[:, is_free]
        target = self.residuals
        if damping is not None:
            system = np.vstack([system, np.diag(damping[is_free])])
            target = np.append(target, np.zeros(system.shape[1]))
        step = np.zeros(len(is_free))
        step[is_free] = solve_least_norm(system, target)
        change = self.jacobian @ step
        return step, float(change @ (2 * self.residuals - change))

    def find_free_parameters(self) -> Mask:
        """Return the mask of the parameters that have no active bound."""
        descent_direction = self.residuals @ self.jacobian
        is_lower_active = (self.values <= self.task.lower) & (descent_direction <= 0)
        return ~(is_lower_active | (self.values >= self.task.upper) & (descent_direction >= 0))


def minimise_cost(
    task: MinimisationTask,
    points: Points,
    start: Array,
    tolerance: float = 0.0,
    steps: int = _MAX_STEPS,
    damping: float = 0.0,
) -> Minimum:
    """Minimise until a step is below `tolerance` standard errors or the rounding limit.

    A positive initial `damping` shortens the first steps, so that they do not skip a nearby
    minimum.
    """
    parameter_count = len(start)
    is_unbounded_linear = (
        (np.arange(parameter_count) < task.formula.linear_count)
        & np.isinf(task.lower)
        & np.isinf(task.upper)
    )

    def evaluate_point(values: Array) -> _Linearisation:
        linearisation = _Linearisation(task, points, values.clip(task.lower, task.upper))
        if is_unbounded_linear.any() and linearisation.cost < math.inf:
            step, gain = linearisation.compute_step(is_unbounded_linear)
            # A large error in the linear parameters distorts the other derivatives.
            if gain > _LINEAR_RESOLVE_GAIN * linearisation.cost:
                return min(
                    linearisation,
                    _Linearisation(task, points, linearisation.values + step),
                    key=lambda candidate: candidate.cost,
                )
        return linearisation

    with np.errstate(all="ignore"):
        current = evaluate_point(start)
        history = [current.values]
        costs = [current.cost]
        previous_gain = math.inf
        converged = False
        for iteration in range(steps if current.cost < math.inf else 0):
            report_progress(iteration / steps)
            is_free = current.find_free_parameters()
            step, gain = current.compute_step(is_free)
            if not gain > current.cost / len(points.y) * tolerance**2:
                converged = True
                break
            if gain < _COST_RESOLUTION * current.cost:
                # The gain is below the cost's resolution: use Gauss-Newton while steps shrink.
                trial = evaluate_point(current.values + step)
                max_cost = current.cost * (1 + _COST_INCREASE_TOLERANCE)
                if converged := gain >= previous_gain or not trial.cost <= max_cost:
                    break
                previous_gain = gain
            else:
                if damping:
                    scale = np.where(
                        is_unbounded_linear, 0.0, np.hypot.reduce(current.jacobian, axis=0)
                    )
                    step, gain = current.compute_step(is_free, math.sqrt(damping) * scale)
                trial = evaluate_point(current.values + step)
                if not trial.cost < current.cost:
                    boost = 10 if damping < _SMALL_DAMPING else 1
                    damping = max(damping * 10, _MIN_DAMPING_AFTER_REJECTION) * boost
                    # A non-smooth point, or the rounding limit.
                    if converged := damping > _MAX_DAMPING:
                        break
                    continue
                if current.cost - trial.cost > _MIN_GAIN_RATIO * gain:
                    damping = damping / 7 if damping > _NEGLIGIBLE_DAMPING else 0.0
                else:
                    damping = max(damping * 2, _MIN_DAMPING_AFTER_POOR_STEP)
            current = trial
            history.append(current.values)
            costs.append(current.cost)
            if (
                len(costs) > _STALL_WINDOW
                and costs[-_STALL_WINDOW] - current.cost
                < _STALL_TOLERANCE * current.cost
                < 1e4 * gain
            ):
                converged = True  # the cost has stalled while parameters diverge
                break
        else:
            converged = (
                len(costs) > _STALL_WINDOW
                and costs[-_STALL_WINDOW] - current.cost < _FINAL_STALL_TOLERANCE * current.cost
            )
        magnitudes = np.abs(current.values[current.values != 0])
        if converged and ((magnitudes > _LARGEST_VALUE) | (magnitudes < 1 / _LARGEST_VALUE)).any():
            # Overflow may have ended the iteration, and the variance is undefined.
            converged = False
    return Minimum(current.values, current.cost, current.r_factor, converged, history, costs)
