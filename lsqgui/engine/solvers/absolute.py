"""Exact least absolute deviations by simplex-type vertex descent.

A solution interpolates as many points as it has parameters. Each pivot releases one of them and
replaces it by a weighted-median line search. Barrodale and Roberts (1973); Bloomfield and Steiger
(1980).
"""

import numpy as np

from lsqgui.common.progress import report_progress
from lsqgui.engine.sample import Array, Index

_INDEPENDENCE_TOLERANCE = 1e-4  # minimum fraction of a column's norm left after projection
_MIN_RATE = 1e-12  # a residual that changes more slowly is treated as constant
_RELATIVE_PERTURBATION = 1e-12
_SLOPE_TOLERANCE = 1e-9


def _select_independent_columns(design: Array, priority: Array) -> Index:
    """Select `len(design)` independent columns, preferring those with the lowest `priority`."""
    parameter_count, row_count = design.shape
    for pool_size in (8 * parameter_count, row_count):
        pool = np.argpartition(priority, min(pool_size, row_count - 1))[:pool_size]
        pool = pool[np.argsort(priority[pool])]
        remainder = design[:, pool]
        selected = []
        norms = np.linalg.norm(remainder, axis=0)
        for _ in range(parameter_count):
            remaining_norms = np.linalg.norm(remainder, axis=0)
            is_independent = remaining_norms > _INDEPENDENCE_TOLERANCE * norms
            if not is_independent.any() and pool_size < row_count:
                break
            selected.append(
                int(is_independent.argmax() if is_independent.any() else remaining_norms.argmax())
            )
            unit_vector = remainder[:, selected[-1]] / remaining_norms[selected[-1]]
            remainder = remainder - np.outer(unit_vector, unit_vector @ remainder)
        else:
            break
    return pool[selected]


def _find_entering_index(residuals: Array, rates: Array, descent_rate: float) -> int | None:
    """Return the index of the residual whose sign change ends the descent, or None.

    Each sign change increases the slope of the cost by 2·|rate|.
    """
    with np.errstate(all="ignore"):
        inverse_steps = rates / residuals
    inverse_steps[(residuals == 0) | (np.abs(rates) < _MIN_RATE)] = 0
    candidate_count = 64
    while True:
        candidate_count = min(candidate_count, len(rates))
        nearest = np.argpartition(inverse_steps, -candidate_count)[-candidate_count:]
        nearest = nearest[np.argsort(-inverse_steps[nearest])]
        nearest = nearest[inverse_steps[nearest] > 0]
        crossing_count = np.searchsorted(np.cumsum(2 * np.abs(rates[nearest])), descent_rate)
        if crossing_count < len(nearest):
            return int(nearest[crossing_count])
        if len(nearest) < candidate_count or candidate_count == len(rates):
            return None
        candidate_count *= 32


def solve_least_absolute(design: Array, target: Array) -> Array:
    """Return the b that minimises Σ|target - bᵀ·design|, for nearly orthonormal rows."""
    parameter_count, row_count = design.shape
    target_scale = np.median(np.abs(target)) or np.abs(target).mean()
    if not (parameter_count and target_scale):
        return np.zeros(parameter_count)
    # A perturbation far below the precision of `target` breaks ties, which prevents cycling.
    perturbed = target + np.random.default_rng(0).uniform(-1, 1, row_count) * (
        _RELATIVE_PERTURBATION * target_scale
    )
    vertex = _select_independent_columns(design, np.abs(target))
    max_steps = 200 * parameter_count + 1000
    for step in range(max_steps):
        report_progress(step / max_steps)
        inverse = np.linalg.inv(design[:, vertex])
        residuals = perturbed - perturbed[vertex] @ inverse @ design
        residuals[vertex] = 0
        multipliers = inverse @ (design @ np.sign(residuals))
        leaving = int(np.abs(multipliers).argmax())
        descent_rate = abs(multipliers[leaving]) - 1
        if descent_rate < -_SLOPE_TOLERANCE:
            break
        rates = np.sign(multipliers[leaving]) * inverse[leaving] @ design
        required_slope = max(descent_rate - _SLOPE_TOLERANCE, 0)
        if (entering := _find_entering_index(residuals, rates, required_slope)) is None:
            break
        coefficients = target[vertex] @ inverse
        vertex[leaving] = entering
        # The cost is constant along this edge, as for an even-count median: use its midpoint.
        if descent_rate < _SLOPE_TOLERANCE:
            return np.mean(
                [coefficients, np.linalg.solve(design[:, vertex].T, target[vertex])], axis=0
            )
    return np.linalg.solve(design[:, vertex].T, target[vertex]).astype(np.float64)
