"""Choosing the degree and the penalties by cross-validation."""

import math
from dataclasses import replace
from itertools import product

import numpy as np

from lsqgui.common.problems import FitError
from lsqgui.engine import pipeline
from lsqgui.engine.inference.cross_validation import (
    FOLDS,
    assign_folds,
    compute_out_of_fold_residuals,
)
from lsqgui.engine.models.polynomial import count_terms
from lsqgui.engine.sample import Array, Points, Sample
from lsqgui.engine.solvers.lasso import solve_lasso
from lsqgui.engine.solvers.sweep import Design, FactoredDesign
from lsqgui.engine.spec import AUTO, Spec
from lsqgui.engine.weights import build_weighted_points, require_points

MAX_AUTO_DEGREE = 15
_MAX_AUTO_TERMS = 120
_RIDGE_GRID_SIZE = 80
_TIE_TOLERANCE = 1e-26  # relative to the score of the lowest degree
_DIAGONAL_JITTER = 1e-13
_MIN_DIVISOR = 1e-300
Trials = list[tuple[float, Spec]]  # (cross-validated error, spec), in ascending degree


def build_selection_points(sample: Sample, spec: Spec) -> Points:
    """Return weighted points; 1/y rules use the observed y, so all candidates share the weights."""
    abs_y = np.abs(sample.y[sample.get_used_rows()]) if spec.weighting.startswith("1/y") else None
    if abs_y is not None and abs_y.any():
        abs_y = np.maximum(abs_y, abs_y[abs_y > 0].min())
    return require_points(build_weighted_points(sample, spec.weighting, abs_y))


def list_candidate_degrees(points: Points, spec: Spec, min_residual_dof: int = 2) -> list[int]:
    """Return the degrees that leave `min_residual_dof` degrees of freedom, unless penalised."""
    row_count = len(points.y)
    min_degree = int(not spec.intercept)
    max_terms = (
        _MAX_AUTO_TERMS if spec.penalised else min(_MAX_AUTO_TERMS, row_count - min_residual_dof)
    )
    degrees = range(min_degree + 1, min(MAX_AUTO_DEGREE, row_count - 1) + 1)
    return [
        min_degree,
        *(degree for degree in degrees if _count_coefficients(spec, degree) <= max_terms),
    ]


def _count_coefficients(spec: Spec, degree: int) -> int:
    return count_terms(len(spec.variables), degree, spec.cross_terms) - (not spec.intercept)


def _select_best_trial(trials: Trials, row_count: int) -> Spec:
    """Return the spec with the lowest error after a complexity penalty per term.

    The penalty is half the difference between those of BIC and AIC. In simulations it outperformed
    both the plain minimum, which overfits large samples, and the one-standard-error rule, which
    underfits small ones.
    """
    errors = np.nan_to_num([error for error, _ in trials], nan=math.inf, posinf=math.inf)
    term_counts = np.array(
        [0 if spec.model else _count_coefficients(spec, spec.degree) for _, spec in trials]
    )
    scores = np.square(errors) * np.exp(
        term_counts * max(math.log(row_count) - 2, 0) / (2 * row_count)
    )
    has_several_sizes = term_counts[0] < term_counts[-1]
    tolerance = _TIE_TOLERANCE * np.nan_to_num(scores[0], posinf=0) if has_several_sizes else 0.0
    return trials[int((scores <= scores.min() + tolerance).argmax())][1]


def _score_by_leave_one_out(points: Points, spec: Spec, degrees: list[int]) -> Trials:
    design_spec = spec if spec.ridge else replace(spec, penalty_on="scaled")
    factored = FactoredDesign(Design(points, design_spec, degrees[-1]))
    if spec.ridge == AUTO:
        ridges = np.geomspace(*factored.compute_penalty_range(degrees[-1]), _RIDGE_GRID_SIZE)
    else:
        ridges = np.array([spec.ridge])
    return [
        (errors.min(), replace(spec, degree=degree, ridge=float(ridges[errors.argmin()])))
        for degree, errors in zip(degrees, factored.compute_error_grid(degrees, ridges).validation)
    ]


class LassoPath:
    """Lasso and elastic-net regularisation paths, in double precision."""

    def __init__(self, points: Points, spec: Spec, degree: int) -> None:
        self.design = design = Design(points, spec, degree)
        rows = design.build_penalty_basis().T @ design.rows
        self.lengths = np.linalg.norm(rows, axis=1).clip(_MIN_DIVISOR)
        self.rows = rows / self.lengths[:, None]
        self.penalty_weights = (
            np.where(np.arange(len(rows)) >= design.unpenalised_count, 1.0, 0.0) / self.lengths
        )
        self.unit = design.ridge_scale * design.y_deviation if design.is_penalty_scaled else 1.0

    def build_penalty_grid(self, count: int = 40) -> Array:
        """Return `count` penalties, descending from the smallest that zeroes every term."""
        gradients = 2 * np.abs(self.rows @ self.design.y) * self.lengths / (self.unit or 1)
        return np.geomspace(1, 1e-6, count) * (
            gradients[self.design.unpenalised_count :].max(initial=0) or 1
        )

    def solve_path(self, normal: Array, moments: Array, ridge: float, lassos: Array) -> Array:
        normal = normal + np.diag(
            ridge * self.design.ridge_scale * self.penalty_weights**2 + _DIAGONAL_JITTER
        )
        coefficients = [np.zeros(len(moments))]
        for penalty in lassos:
            coefficients.append(
                solve_lasso(
                    normal, moments, penalty * self.unit * self.penalty_weights, coefficients[-1]
                )
            )
        return np.array(coefficients[1:])

    def compute_cv_errors(self, ridge: float, lassos: Array) -> Array:
        """Return the k-fold error for each penalty in `lassos`."""
        rows = self.rows
        y = self.design.y
        normal = rows @ rows.T
        moments = rows @ y
        folds = assign_folds(len(y))
        squares = np.zeros(len(lassos))
        for fold in range(min(FOLDS, len(y))):
            test = np.flatnonzero(folds == fold)
            test_rows = rows[:, test]
            coefficients = self.solve_path(
                normal - test_rows @ test_rows.T, moments - test_rows @ y[test], ridge, lassos
            )
            squares += [np.square(y[test] - b @ test_rows).sum() for b in coefficients]
        return np.sqrt(squares / self.design.total_weight)


def _score_by_lasso_path(points: Points, spec: Spec, degrees: list[int]) -> Trials:
    trials = []
    for degree in degrees:
        path = LassoPath(points, spec, degree)
        lassos = path.build_penalty_grid() if spec.lasso == AUTO else np.array([spec.lasso])
        ridges = [spec.ridge]
        if spec.ridge == AUTO:
            ridges = np.geomspace(
                *FactoredDesign(path.design).compute_penalty_range(degree), 8
            ).tolist()
        for ridge in ridges:
            errors = path.compute_cv_errors(ridge, lassos)
            chosen = replace(spec, degree=degree, ridge=ridge, lasso=float(lassos[errors.argmin()]))
            trials.append((float(errors.min()), chosen))
    return trials


def _compute_refit_error(sample: Sample, points: Points, spec: Spec) -> float:
    """Return the norm of the out-of-fold residuals: L2 for squared loss, else L1."""
    solver = pipeline.create_solver(spec)
    try:
        refit = pipeline.solve_sample(solver, sample, spec).refit
    except FitError:
        return math.inf
    residuals = compute_out_of_fold_residuals(
        sample, refit or (lambda s: pipeline.solve_sample(solver, s, spec).curve)
    )
    residuals = residuals if points.sqrt_weights is None else residuals * points.sqrt_weights
    return float(np.linalg.norm(residuals, 2 if spec.loss == "squares" else 1))


def _score_by_refitting(sample: Sample, points: Points, spec: Spec, degrees: list[int]) -> Trials:
    """Score each candidate by k-fold refitting, which supports any model and loss."""
    ridges = [spec.ridge]
    lassos = [spec.lasso]
    grid_size = 12 if len(degrees) == 1 else 4
    if spec.model is not None:
        unpenalised = pipeline.solve_sample(
            pipeline.create_solver(unpenalised_spec := replace(spec, ridge=0)),
            sample,
            unpenalised_spec,
        )
        ridge_scale = (
            (unpenalised.rss or 1) / unpenalised.n / (np.square(unpenalised.values).sum() or 1)
        )
        ridges = (ridge_scale * np.geomspace(1e-3, 1e3, 13)).tolist()
    elif spec.ridge == AUTO:
        penalty_range = FactoredDesign(Design(points, spec, degrees[-1])).compute_penalty_range(
            degrees[-1]
        )
        ridges = np.geomspace(*penalty_range, grid_size).tolist()
    if spec.lasso == AUTO:
        lassos = LassoPath(points, spec, degrees[-1]).build_penalty_grid(grid_size).tolist()
    specs = (
        replace(spec, degree=degree, ridge=ridge, lasso=penalty)
        for degree, ridge, penalty in product(degrees[:10], ridges, lassos)
    )
    return [(_compute_refit_error(sample, points, trial), trial) for trial in specs]


def resolve_auto_options(sample: Sample, spec: Spec) -> Spec:
    """Return `spec` with each "auto" replaced by its cross-validated value."""
    points = build_selection_points(sample, spec)
    is_degree_auto = spec.degree == AUTO and spec.model is None
    degrees = list_candidate_degrees(points, spec) if is_degree_auto else [spec.degree]
    if degrees == [0] and not spec.intercept:
        raise FitError("nothing_to_fit")
    trial = replace(spec, solver="auto")
    with np.errstate(all="ignore"):
        if spec.model is not None or spec.loss != "squares" or sample.x_sigma is not None:
            trials = _score_by_refitting(sample, points, trial, degrees)
        elif spec.lasso:
            trials = _score_by_lasso_path(points, trial, degrees)
        else:
            trials = _score_by_leave_one_out(points, trial, degrees)
        return replace(_select_best_trial(trials, len(points.y)), solver=spec.solver)
