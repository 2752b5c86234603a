"""Training, cross-validation and hold-out errors."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lsqgui.common.problems import FitError
from lsqgui.engine.fit import Fit
from lsqgui.engine.inference.diagnostics import (
    ResidualSummary,
    compute_influence,
    compute_row_sqrt_weights,
)
from lsqgui.engine.sample import Array, Index, Sample
from lsqgui.engine.solution import FULL_LEVERAGE, Curve

FOLDS = 10
# Above this row count, each row's influence is small enough for linearised leave-one-out.
_MAX_REFIT_ROWS = 50_000


def get_method_name(result: Fit) -> str:
    if result.solution.refit is None or result.n <= FOLDS:
        return "leave-one-out"
    return f"{FOLDS}-fold" if result.n <= _MAX_REFIT_ROWS else "linearised leave-one-out"


def assign_folds(count: int) -> Index:
    return np.random.default_rng(0).permutation(count) % FOLDS


def compute_out_of_fold_residuals(sample: Sample, refit: Callable[[Sample], Curve]) -> Array:
    """Return each used row's out-of-fold residual; NaN from the first fold whose `refit` fails."""
    used = sample[sample.get_used_rows()]
    folds = assign_folds(len(used))
    residuals = np.full(len(used), math.nan)
    for fold in range(min(FOLDS, len(used))):
        is_test = folds == fold
        try:
            curve = refit(replace(used, used=~is_test))
        except FitError:
            break
        residuals[is_test] = curve.residuals(used.x[is_test], used.y[is_test])
    return residuals


def _compute_weighted_rms(residuals: Array, sqrt_weights: Array) -> float:
    """Return the weighted root mean square of `residuals`, in the units of y."""
    with np.errstate(all="ignore"):
        weighted = residuals * sqrt_weights
        return float(np.sqrt(weighted @ weighted / (sqrt_weights @ sqrt_weights)))


def compute_training_error(result: Fit) -> float:
    if result.spec.weighting == "none":
        return math.sqrt(result.rss / result.n)
    sqrt_weights = compute_row_sqrt_weights(result, result.sample[result.sample.get_used_rows()])
    with np.errstate(all="ignore"):
        return float(np.sqrt(result.rss / (sqrt_weights @ sqrt_weights)))


def compute_cv_error(result: Fit, get_survey: Callable[[], ResidualSummary]) -> float:
    if (refit := result.solution.refit) and result.n <= _MAX_REFIT_ROWS:
        sqrt_weights = compute_row_sqrt_weights(
            result, result.sample[result.sample.get_used_rows()]
        )
        return _compute_weighted_rms(
            compute_out_of_fold_residuals(result.sample, refit), sqrt_weights
        )
    press, weight_sum, rows = get_survey()
    if not compute_influence(result, result.sample[rows]).leverage.max() < FULL_LEVERAGE:
        return _cross_validate_high_leverage(result)
    return math.sqrt(press / weight_sum) if weight_sum else math.nan


def _cross_validate_high_leverage(result: Fit) -> float:
    """Compute the leave-one-out error, refitting for rows where 1 - leverage rounds to 0."""
    from lsqgui.engine import pipeline

    used = result.sample[result.sample.get_used_rows()]
    leverage = compute_influence(result, used).leverage
    spec = replace(result.spec, solver="auto")
    if result.dof < 1 and not spec.penalised:
        return math.nan
    with np.errstate(all="ignore"):
        residuals = result.curve.residuals(used.x, used.y) / (1 - leverage)
    for row in np.flatnonzero(~(leverage < FULL_LEVERAGE)):
        subsample = replace(used, used=np.arange(len(used)) != row)
        try:
            curve = pipeline.solve_sample(pipeline.create_solver(spec), subsample, spec).curve
        except FitError:
            return math.nan
        residuals[row] = curve.residuals(used.x[[row]], used.y[[row]])[0]
    return _compute_weighted_rms(residuals, compute_row_sqrt_weights(result, used))


def compute_held_out_error(result: Fit) -> float:
    if result.sample.held_out is None or not result.sample.held_out.any():
        return math.nan
    test = result.sample[np.flatnonzero(result.sample.held_out)]
    with np.errstate(all="ignore"):
        return _compute_weighted_rms(
            result.curve.residuals(test.x, test.y), compute_row_sqrt_weights(result, test)
        )
