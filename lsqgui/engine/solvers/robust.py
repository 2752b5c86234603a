"""Robust regression: least absolute deviations, and Huber and bisquare M-estimation by IRLS.

Huber, "Robust Statistics" (1981), chapter 7; Rousseeuw, "Least median of squares regression"
(1984); Koenker, "Quantile Regression" (2005), section 3.4.
"""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from lsqgui.common.problems import Problem
from lsqgui.engine.numerics import distributions
from lsqgui.engine.sample import Array, Points, subsample_rows
from lsqgui.engine.solution import Curve, Solution, Solver, compute_weighted_residuals
from lsqgui.engine.solvers.absolute import solve_least_absolute
from lsqgui.engine.spec import Spec

# Each tuning constant gives 95% of the efficiency of least squares on normal errors.
HUBER = 1.345
BISQUARE = 4.685
_NORMAL_MAD = 0.6744897501960817
_MAX_ITERATIONS = 300
_MIN_RELATIVE_SCALE = 1e-15  # relative to the median |y|
_MIN_SCALE = 1e-150
_EXACT_FIT_SCALE = 1e-140
_COST_INCREASE_TOLERANCE = 1e-14  # relative
_L1_CHANGE_TOLERANCE = 1e-9  # in units of the robust scale
_L1_COST_TOLERANCE = 1e-11  # relative cost reduction in one iteration
_L1_STALL_TOLERANCE = 1e-5  # relative cost reduction over the last 30 iterations
_MIN_L1_RESIDUAL = 1e-7  # in units of the robust scale; bounds the weights
_RESIDUAL_ROUNDING = 1e-13  # relative
_TOLERANCE = 1e-10  # on the change of a residual, in units of the robust scale
_LARGE_DATA_TOLERANCE = 1e-7
_COARSE_TOLERANCE = 1e-3
_WARM_START_TOLERANCE = 1e-2
_FULL_ITERATION_TOLERANCE = 1e-4  # a looser tolerance gets a tenth of the iterations


def compute_robust_weights(loss: str, standardised: Array) -> Array:
    """Return the weights of `loss` for `standardised` residuals (in units of the robust scale)."""
    if loss == "bisquare":
        return np.square(
            np.maximum(1 - np.square(np.minimum(np.abs(standardised) / BISQUARE, 1)), 0)
        )
    threshold = HUBER if loss == "huber" else _NORMAL_MAD
    return threshold / np.maximum(np.abs(standardised), threshold)


def _compute_median(values: Array) -> float:
    middle = len(values) // 2
    partitioned = np.partition(values, middle)
    return float(
        partitioned[middle]
        if len(values) % 2
        else (partitioned[middle] + partitioned[:middle].max()) / 2
    )


def _estimate_scale(residuals: Array, points: Points) -> float:
    """Return the MAD scale estimate, with a positive floor for data that mostly fit exactly."""
    subsample = points.select_rows(subsample_rows(len(residuals), 99))
    floor = _MIN_RELATIVE_SCALE * _compute_median(
        np.abs(
            subsample.y if subsample.sqrt_weights is None else subsample.y * subsample.sqrt_weights
        )
    )
    return max(_compute_median(np.abs(residuals)) / _NORMAL_MAD, floor, _MIN_SCALE)


def _build_design(points: Points, solution: Solution) -> Array:
    """Return orthonormal design rows. `leverage_root` maps their coefficients to coordinates."""
    design = solution.leverage_factor.T @ solution.curve.gradient(points.x)
    return design if points.sqrt_weights is None else design * points.sqrt_weights


def _remove_spikes(points: Points) -> Points:
    """Remove the points that are far from the running median of y."""
    if points.x.shape[1] > 1 or len(points.y) < 7:
        return points
    points = points.select_rows(subsample_rows(len(points.y), 20_000))
    points = points.select_rows(np.argsort(points.x[:, 0], kind="stable"))
    windows = np.lib.stride_tricks.sliding_window_view(points.y, 5)
    offsets = np.abs(points.y - np.pad(np.median(windows, axis=1), 2, "edge"))
    local_scale = np.pad(np.median(np.abs(np.diff(windows)), axis=1), 2, "edge")
    limit = np.minimum(
        5 * np.maximum(local_scale, np.median(local_scale)), 3 * np.ptp(np.median(windows, 1))
    )
    inliers = np.flatnonzero(offsets <= limit)
    return points.select_rows(inliers) if 2 * len(inliers) > len(offsets) else points


def _compute_trimmed_cost(residuals: Array, parameter_count: int) -> Array:
    retained_count = min((residuals.shape[-1] + parameter_count + 1) // 2, residuals.shape[-1])
    squares = np.partition(np.square(residuals), retained_count - 1, axis=-1)
    return squares[..., :retained_count].sum(axis=-1)


def _find_resistant_start(points: Points, solution: Solution) -> Solution:
    """Select the best exact fit to random minimal subsets; resistant to outliers in x too."""
    subsample = points.select_rows(subsample_rows(len(points.y), 300))
    design = _build_design(subsample, solution)
    target = compute_weighted_residuals(subsample, solution.curve)
    parameter_count, row_count = design.shape
    if not 0 < parameter_count <= row_count / 2:
        return solution
    subsets = (
        np.random.default_rng(0)
        .random((150, row_count))
        .argpartition(parameter_count)[:, :parameter_count]
    )
    systems = design.T[subsets]
    is_solvable = np.linalg.slogdet(systems)[0] != 0
    steps = np.linalg.solve(systems[is_solvable], target[subsets[is_solvable], None])[:, :, 0]
    steps = np.vstack([np.zeros(parameter_count), steps])
    best_index = np.nan_to_num(
        _compute_trimmed_cost(target - steps @ design, parameter_count), nan=np.inf
    ).argmin()
    # With few points, half can be collinear by chance, so a large cost reduction is required.
    cost_ratio = np.divide(
        *_compute_trimmed_cost(target - steps[[int(best_index), 0]] @ design, parameter_count)
    )
    if cost_ratio > (0.5 if row_count > 20 * parameter_count else 0.02):
        return solution
    return replace(
        solution, curve=solution.curve.moved(solution.leverage_factor @ steps[best_index])
    )


def _take_l1_step(points: Points, solution: Solution, residuals: Array) -> Curve | None:
    """Step a nonlinear model toward the linearised L1 optimum; None if no step is accepted.

    A second-order correction makes the residuals at the optimum's vertex shrink in proportion, and
    the small ones vanish. Without it, curvature moves the curve off those points and permits only
    tiny steps.
    """
    design = _build_design(points, solution)
    direction = solve_least_absolute(design, residuals)
    parameter_count = len(design)
    distances = np.abs(residuals - direction @ design)
    vertex = np.argpartition(distances, max(parameter_count - 1, 0))[:parameter_count]
    inverse = np.linalg.pinv(design[:, vertex].T)
    at_vertex = points.select_rows(vertex)
    offsets = residuals[vertex]
    offsets = np.where(np.abs(offsets) > 0.05 * np.abs(offsets).max(initial=0), offsets, 0.0)
    best = None
    best_cost = np.abs(residuals).sum() * (1 + _COST_INCREASE_TOLERANCE)
    for fraction in (0.5 ** np.arange(30)).tolist():
        curve = solution.curve.moved(solution.leverage_factor @ direction * fraction)
        expected = (1 - fraction) * offsets
        excess = compute_weighted_residuals(at_vertex, curve) - expected
        for _ in range(2):
            corrected = curve.moved(solution.leverage_factor @ (inverse @ excess))
            remaining = compute_weighted_residuals(at_vertex, corrected) - expected
            if np.abs(remaining).sum() < np.abs(excess).sum():
                curve = corrected
                excess = remaining
        if (cost := np.abs(compute_weighted_residuals(points, curve)).sum()) <= best_cost:
            best = curve
            best_cost = cost
        elif best:
            break
    return best


def _minimise_l1(solver: Solver, points: Points, solution: Solution) -> tuple[Solution, bool]:
    """Minimise Σ|residual|: exactly for a linear model, otherwise by repeated linearisation."""
    residuals = compute_weighted_residuals(points, solution.curve)
    costs = []
    for _ in range(_MAX_ITERATIONS):
        costs.append(np.abs(residuals).sum())
        if solver.linear:
            step = solution.leverage_factor @ solve_least_absolute(
                _build_design(points, solution), residuals
            )
            solution = replace(solution, curve=solution.curve.moved(step))
        elif curve := _take_l1_step(points, solution, residuals):
            solution = solver.describe(points, curve)
        else:
            return solution, True
        previous = residuals
        residuals = compute_weighted_residuals(points, solution.curve)
        change = np.abs(residuals - previous).max() / _estimate_scale(residuals, points)
        if solver.linear:  # repeat only if a distant start caused a loss of precision
            if change < 100:
                return solution, True
        elif change < _L1_CHANGE_TOLERANCE or np.abs(residuals).sum() > costs[-1] * (
            1 - _L1_COST_TOLERANCE
        ):
            return solution, True
    return solution, bool(solver.linear or costs[-1] > costs[-30] * (1 - _L1_STALL_TOLERANCE))


def _run_irls(
    solver: Solver, points: Points, solution: Solution, loss: str, tolerance: float
) -> tuple[Solution, bool]:
    """Iteratively reweighted least squares. The weights put each loss in units of y²."""
    residuals = compute_weighted_residuals(points, solution.curve)
    scale = _estimate_scale(residuals, points)
    max_iterations = (
        _MAX_ITERATIONS if tolerance < _FULL_ITERATION_TOLERANCE else _MAX_ITERATIONS // 10
    )
    for iteration in range(max_iterations):
        # The MAD can cycle; with a fixed scale the cost is monotone.
        if iteration < max_iterations // 3:
            scale = _estimate_scale(residuals, points)
        if loss == "absolute":
            weights = scale / np.maximum(np.abs(residuals), _MIN_L1_RESIDUAL * scale) / 2
        else:
            weights = compute_robust_weights(loss, residuals / scale)
        solution = solver.refine(points.multiply_weights(np.sqrt(weights)), solution, rough=True)
        previous = residuals
        residuals = compute_weighted_residuals(points, solution.curve)
        change = np.abs(residuals - previous)
        change -= _RESIDUAL_ROUNDING * np.abs(residuals)
        if (relative_change := change.max() / scale) < tolerance or scale < _EXACT_FIT_SCALE:
            return solution, True
        if iteration > 1 and scale <= 2 * _estimate_scale(residuals * 0, points):
            return solution, True
    return solution, bool(relative_change < _COARSE_TOLERANCE or max_iterations < _MAX_ITERATIONS)


def _estimate_noise(loss: str, residuals: Array, scale: float, parameter_count: float) -> float:
    """Return the scale that replaces the residual standard deviation in the covariance."""
    row_count = len(residuals)
    if row_count <= parameter_count:
        return math.nan
    if loss == "absolute":  # 1/(2·density at 0), with Hall and Sheather's bandwidth
        off_curve = residuals[np.argpartition(np.abs(residuals), round(parameter_count) - 1)]
        off_curve = off_curve[max(round(parameter_count) - 1, 0) :]
        z = distributions.compute_t_critical(0.95, math.inf)
        bandwidth = min((z * z * 1.5 / (2 * math.pi) / row_count) ** (1 / 3), 0.45)
        low, high = np.quantile(off_curve, [0.5 - bandwidth, 0.5 + bandwidth])
        return float(high - low) / (4 * bandwidth)
    standardised = residuals / scale
    influence = standardised * compute_robust_weights(loss, standardised)
    if loss == "huber":
        slopes = (np.abs(standardised) <= HUBER).astype(float)
    else:
        square = np.minimum(np.abs(standardised) / BISQUARE, 1) ** 2
        slopes = (1 - square) * (1 - 5 * square)
    correction = 1 + parameter_count / row_count * slopes.var() / slopes.mean() ** 2
    return float(
        correction
        * math.sqrt(influence @ influence / (row_count - parameter_count))
        * scale
        / slopes.mean()
    )


def fit_robust_loss(
    solver: Solver, points: Points, spec: Spec, previous_solution: Solution | None, is_preview: bool
) -> Solution:
    """Minimise `spec.loss`, starting from `previous_solution` if there is one."""
    if is_preview:
        tolerance = _COARSE_TOLERANCE
    else:
        tolerance = _TOLERANCE if len(points.y) <= 10_000 else _LARGE_DATA_TOLERANCE
    with np.errstate(all="ignore"):
        if previous_solution is not None:
            starts = [
                solver.describe(points, previous_solution.curve)
                if spec.penalised
                else previous_solution
            ]
        elif solver.linear:
            starts = [solver.solve(points)]
        else:  # least squares may fit an outlier instead of the curve
            starts = [solver.solve(points)]
            if len((cleaned := _remove_spikes(points)).y) != len(points.y):
                starts.append(solver.describe(points, solver.solve(cleaned).curve))
        outcomes = [
            _fit_from_start(solver, points, spec, start, tolerance, previous_solution is None)
            for start in starts
        ]
        absolute_residuals = [
            np.abs(compute_weighted_residuals(points, fitted.curve)) for fitted, _ in outcomes
        ]
        cap = (
            3 * min(map(_compute_median, absolute_residuals))
            if spec.loss == "bisquare"
            else math.inf
        )
        solution, converged = outcomes[
            np.argmin([np.minimum(s, cap).sum() for s in absolute_residuals])
        ]
        return _attach_errors(solver, points, spec.loss, solution, converged)


def _fit_from_start(
    solver: Solver,
    points: Points,
    spec: Spec,
    start: Solution,
    tolerance: float,
    is_cold_start: bool,
) -> tuple[Solution, bool]:
    if spec.loss == "absolute" and not spec.penalised:
        least_squares = solver.refine(points, start, rough=True) if solver.linear else start
        return _minimise_l1(
            solver, points, least_squares if solver.linear else solver.describe(points, start.curve)
        )
    if spec.loss == "bisquare" and is_cold_start:
        resistant = _find_resistant_start(points, start) if solver.linear else start
        start = (
            resistant
            if resistant is not start
            else _run_irls(solver, points, start, "huber", _WARM_START_TOLERANCE)[0]
        )
    return _run_irls(solver, points, start, spec.loss, tolerance)


def _attach_errors(
    solver: Solver, points: Points, loss: str, fitted: Solution, converged: bool
) -> Solution:
    solution = solver.describe(points, fitted.curve)
    residuals = compute_weighted_residuals(points, solution.curve)
    scale = _estimate_scale(residuals, points)
    parameter_count = solution.parameter_count
    if loss == "bisquare":  # a rejected high-leverage point must not reduce the errors
        rejected = np.flatnonzero(np.abs(residuals) > BISQUARE * scale)
        leverage = np.square(_build_design(points.select_rows(rejected), solution)).sum(axis=0)
        if len(distant := rejected[leverage > max(0.2, 5 * parameter_count / len(residuals))]):
            sqrt_weights = np.ones(len(residuals))
            sqrt_weights[distant] = 0
            without_distant = solver.describe(points.multiply_weights(sqrt_weights), fitted.curve)
            solution = replace(without_distant, rss=solution.rss, explained=solution.explained)
    problems = [problem for problem in solution.problems if problem.code != "undetermined"]
    problems += [problem for problem in fitted.problems if problem.code == "undetermined"]
    if not converged:
        problems.append(Problem("not_converged"))
    return replace(
        solution,
        noise=_estimate_noise(loss, residuals, scale, parameter_count),
        reading_noise=scale,
        noise_dof=len(residuals) - parameter_count,
        log_weights=partial(float, math.nan),  # these losses have no normal likelihood
        problems=tuple(problems),
    )
