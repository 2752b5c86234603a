"""Errors and coefficients of a polynomial as functions of its degree and its penalty."""

from typing import NamedTuple

import numpy as np

from lsqgui.engine.sample import Array, Sample
from lsqgui.engine.selection.automatic import (
    LassoPath,
    build_selection_points,
    list_candidate_degrees,
)
from lsqgui.engine.solvers.sweep import Design, FactoredDesign
from lsqgui.engine.spec import Spec


class ErrorCurve(NamedTuple):
    grid: Array
    training: Array
    validation: Array


class ErrorProfile(NamedTuple):
    """Error curves and coefficient paths, all under squared loss."""

    degrees: ErrorCurve
    penalty: str  # "ridge" or "lasso": the penalty varied in `penalties` and `paths`
    penalties: ErrorCurve
    paths: Array  # a row for each penalised coefficient


def _compute_lasso_errors(path: LassoPath, ridge: float, lassos: Array) -> tuple[ErrorCurve, Array]:
    rows = path.rows
    y = path.design.y
    coefficients = path.solve_path(rows @ rows.T, rows @ y, ridge, lassos)
    training = np.sqrt(
        [np.square(y - b @ rows).sum() / path.design.total_weight for b in coefficients]
    )
    errors = ErrorCurve(lassos, training, path.compute_cv_errors(ridge, lassos))
    return errors, (coefficients / path.lengths).T[path.design.unpenalised_count :]


def compute_error_profile(sample: Sample, spec: Spec) -> ErrorProfile:
    """Compute the error curves. `spec` must be that of a finished fit, with no "auto" value."""
    points = build_selection_points(sample, spec)
    degrees = sorted({*list_candidate_degrees(points, spec, min_residual_dof=0), spec.degree})
    with np.errstate(all="ignore"):
        if spec.lasso:
            paths = (LassoPath(points, spec, degree) for degree in degrees)
            degree_errors = [
                _compute_lasso_errors(path, spec.ridge, np.array([spec.lasso]))[0] for path in paths
            ]
            by_degree = ErrorCurve(np.array(degrees, float), *np.hstack(degree_errors)[1:])
            path = LassoPath(points, spec, spec.degree)
            return ErrorProfile(
                by_degree,
                "lasso",
                *_compute_lasso_errors(path, spec.ridge, path.build_penalty_grid()),
            )
        factored = FactoredDesign(Design(points, spec, degrees[-1]))
        training, validation, _ = factored.compute_error_grid(degrees, np.array([spec.ridge]))
        by_degree = ErrorCurve(np.array(degrees, float), training[:, 0], validation[:, 0])
        low, high = factored.compute_penalty_range(spec.degree)
        ridges = np.geomspace(min(low, spec.ridge or low), max(high, spec.ridge), 60)
        training, validation, _ = factored.compute_error_grid([spec.degree], ridges)
        by_ridge = ErrorCurve(ridges, training[0], validation[0])
        return ErrorProfile(
            by_degree, "ridge", by_ridge, factored.compute_coefficients(spec.degree, ridges)
        )
