"""The fitting pipeline from a sample and a spec to a solution: weights, loss, then model."""

from dataclasses import replace
from functools import partial

import numpy as np

from lsqgui.common.problems import FitError
from lsqgui.engine.sample import Array, Index, Points, Sample
from lsqgui.engine.solution import Curve, Solution, Solver
from lsqgui.engine.solvers.fitted_weights import weight_by_fitted_y
from lsqgui.engine.solvers.linear import PolynomialSolver
from lsqgui.engine.spec import Spec
from lsqgui.engine.weights import MAX_MAGNITUDE, build_weighted_points, require_points

_MAX_REPORTED_ROWS = 8
# Convergence tolerances of the iteration for weights that depend on the fitted y.
_APPROXIMATE_TOLERANCE = 1e-4
_SMALL_SAMPLE_TOLERANCE = 1e-13
_LARGE_SAMPLE_TOLERANCE = 1e-10
_MAX_SMALL_SAMPLE_ROWS = 10_000


def create_solver(spec: Spec) -> Solver:
    if spec.model is None:
        return PolynomialSolver(spec)
    # The other solvers are imported lazily to reduce command-line start-up time.
    from lsqgui.engine.solvers.framed import FramedSolver

    return FramedSolver(spec)


def is_plain_polynomial(sample: Sample, spec: Spec) -> bool:
    """Return whether the fit is one linear solve with fixed weights, so sums can be cached."""
    is_linear_least_squares = (
        spec.model is None and spec.loss == "squares" and spec.solver == "auto"
    )
    return (
        is_linear_least_squares and sample.x_sigma is None and not spec.weighting.startswith("1/y")
    )


def _validate_x_sigma(sample: Sample) -> Array:
    assert sample.x_sigma is not None
    is_invalid = sample.used & ~((sample.x_sigma >= 0) & (sample.x_sigma < MAX_MAGNITUDE))
    if is_invalid.any():
        raise FitError("bad_x_sigma", row=int(is_invalid.argmax()) + 1)
    return sample.x_sigma[sample.get_used_rows()]


def map_error_rows(error: FitError, rows: Index) -> FitError:
    """Map the point indices in `error` to row numbers; `rows` holds each point's sample index."""
    if error.code != "undefined_rows":
        return error
    mask = error.arguments["mask"]
    row_numbers = (rows[mask][:_MAX_REPORTED_ROWS] + 1).tolist()
    if mask.sum() > _MAX_REPORTED_ROWS:
        row_numbers.append("…")
    return FitError("undefined_rows", mask=mask, rows=row_numbers, count=int(mask.sum()))


def solve_sample(
    solver: Solver,
    sample: Sample,
    spec: Spec,
    last: Solution | None = None,
    *,
    warm_start: bool = False,
    approximate: bool = False,
) -> Solution:
    """Fit `spec` to `sample` with `solver`.

    With `warm_start`, refine `last` without a search; otherwise `last` is kept only if its cost is
    lower. `approximate` loosens the convergence tolerances.
    """

    def solve_weighted(points: Points, previous: Solution | None) -> Solution:
        require_points(points)
        start = previous or (last if warm_start else None)
        if spec.loss != "squares":
            from lsqgui.engine.solvers.robust import fit_robust_loss

            return fit_robust_loss(solver, points, spec, start, approximate)
        if sample.x_sigma is not None:
            from lsqgui.engine.solvers.orthogonal import fit_orthogonal_distance

            return fit_orthogonal_distance(
                solver, points, _validate_x_sigma(sample), start, approximate
            )
        if start is not None and not isinstance(solver, PolynomialSolver):
            return solver.refine(points, start, approximate)
        return solver.solve(points, last)

    try:
        if spec.weighting.startswith("1/y"):
            if approximate:
                tolerance = _APPROXIMATE_TOLERANCE
            elif len(sample) <= _MAX_SMALL_SAMPLE_ROWS:
                tolerance = _SMALL_SAMPLE_TOLERANCE
            else:
                tolerance = _LARGE_SAMPLE_TOLERANCE
            solution = weight_by_fitted_y(sample, spec.weighting, solve_weighted, tolerance)
        else:
            solution = solve_weighted(build_weighted_points(sample, spec.weighting), None)
    except FitError as error:
        raise map_error_rows(error, np.flatnonzero(sample.used)) from None
    if spec.solver != "auto" and spec.model is None:
        from lsqgui.engine.solvers.textbook import run_textbook_solver

        fitted = solution.curve(sample.x[sample.get_used_rows()])
        points = build_weighted_points(sample, spec.weighting, fitted)
        return run_textbook_solver(solver, points, spec, solution)
    if solver.linear and spec.loss == "squares" and sample.x_sigma is None and not spec.lasso:
        return solution
    return replace(solution, refit=partial(refit_curve, solver, spec, solution))


def refit_curve(solver: Solver, spec: Spec, start: Solution | None, sample: Sample) -> Curve:
    """Return the curve fitted to `sample`; with `start`, by an approximate warm-started fit."""
    is_warm_start = start is not None
    return solve_sample(
        solver, sample, spec, start, warm_start=is_warm_start, approximate=is_warm_start
    ).curve
