"""Weights of 1/y or 1/y² from the fitted curve, by relaxed fixed-point iteration."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lsqgui.common.problems import Problem
from lsqgui.engine.sample import Points, Sample
from lsqgui.engine.solution import Solution
from lsqgui.engine.weights import build_weighted_points

_MAX_ITERATIONS = 300
_STALL_WINDOW = 15
_MIN_SHRINK_FACTOR = 1e-3  # of |y|, per iteration
_NOISE_FLOOR = 1e-8  # a smaller change that stops decreasing is rounding error
_COLLAPSE_RATIO = 1e-12  # |y| relative to its initial value, below which iteration stops
_ZERO_RATIO = 1e-11  # |y| relative to its initial value, below which it is treated as 0
_MIN_WARNING_CHANGE = 1e-7


def weight_by_fitted_y(
    sample: Sample,
    weighting: str,
    solve: Callable[[Points, Solution | None], Solution],
    tolerance: float,
) -> Solution:
    """Reweight and refit until the relative change of |y| is below `tolerance`.

    `solve` takes the weighted points and the previous iteration's solution.
    """
    points = build_weighted_points(sample, "none")
    # Starting from the observed y keeps the first curve positive where the data are.
    magnitudes = np.abs(points.y)
    magnitudes[magnitudes == 0] = (
        magnitudes[magnitudes > 0].min(initial=np.inf) if magnitudes.any() else 1.0
    )
    initial_magnitudes = magnitudes.copy()
    solution = None
    relaxation = 1.0
    change = np.inf
    changes = []
    for _ in range(_MAX_ITERATIONS):
        solution = solve(build_weighted_points(sample, weighting, magnitudes), solution)
        fitted = solution.curve(points.x)
        # An intermediate curve may cross zero; only the final weights must be valid.
        target = np.maximum(np.abs(fitted), magnitudes * _MIN_SHRINK_FACTOR)
        previous_change = change
        change = float(np.abs(target / magnitudes - 1).max())
        if (
            change < tolerance
            or previous_change <= change < _NOISE_FLOOR
            or (magnitudes / initial_magnitudes).min() < _COLLAPSE_RATIO
        ):
            break
        changes.append(change)
        if min(changes[-_STALL_WINDOW:]) > 0.8 * min(changes[:-_STALL_WINDOW], default=np.inf):
            break  # the iteration has stalled or is cycling
        if change >= previous_change:
            relaxation = max(relaxation * 0.7, 0.1)
        magnitudes += relaxation * (target - magnitudes)
    assert solution is not None
    is_zero = (np.abs(fitted) < magnitudes / 100) | (magnitudes < _ZERO_RATIO * initial_magnitudes)
    build_weighted_points(sample, weighting, np.where(is_zero, 0, fitted))
    if change > max(tolerance, _MIN_WARNING_CHANGE):
        return replace(solution, problems=(*solution.problems, Problem("not_converged")))
    return solution
