"""Residual diagnostics: leverage, influence and tests of the model assumptions."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lsqgui.common.problems import Problem
from lsqgui.common.progress import iterate_blocks
from lsqgui.engine.fit import Fit
from lsqgui.engine.numerics import distributions
from lsqgui.engine.numerics.serial import score_autocorrelation
from lsqgui.engine.sample import Array, Index, Mask, Points, Sample, subsample_rows
from lsqgui.engine.solution import FULL_LEVERAGE
from lsqgui.engine.weights import compute_effective_sqrt_weights, compute_sqrt_weights

# The false-positive rate of each test. The combined rate must stay below 10%.
_SIGNIFICANCE_LEVEL = 0.006
_AUTOCORRELATION_THRESHOLD = 3.0
_MAX_TESTED_ROWS = 5000
_EXACT_FIT_TOLERANCE = 1e-30  # mean squared residual relative to mean squared y
_RANK_TOLERANCE = 1e-9  # relative to the largest singular value
_MIN_DIVISOR = 1e-300


class Influence(NamedTuple):
    """A value for each row; NaN for rows outside the fit."""

    leverage: Array
    studentised: Array  # internally: the residual over its own standard deviation
    cooks_distance: Array

    @property
    def influential(self) -> Mask:
        return (self.cooks_distance > 1) | (self.leverage > FULL_LEVERAGE)


def compute_row_sqrt_weights(result: Fit, sample: Sample) -> Array:
    """Return √w for the rows of `sample` under the weighting of `result`."""
    weighting = result.spec.weighting
    fitted = result.curve(sample.x) if weighting.startswith("1/y") else None
    sqrt_weights = compute_sqrt_weights(weighting, sample.x, sample.weighting, fitted)
    if sqrt_weights is not None and sample.x_sigma is not None:
        return compute_effective_sqrt_weights(
            sqrt_weights, sample.x_sigma, result.curve.slope(sample.x)
        )
    return np.ones(len(sample)) if sqrt_weights is None else sqrt_weights


def _compute_leverage(result: Fit, x: Array, sqrt_weights: Array) -> Array:
    projected = result.solution.leverage_factor.T @ result.curve.gradient(x)
    return np.minimum(np.einsum("ij,ij->j", projected, projected) * sqrt_weights * sqrt_weights, 1)


def compute_influence(result: Fit, sample: Sample) -> Influence:
    """Compute the influence measures of `sample`, which holds all or some of the fitted rows."""
    leverage, studentised, cooks = np.empty((3, len(sample)))
    with np.errstate(all="ignore"):
        for rows in iterate_blocks(len(sample), 8192):
            block_sample = sample[rows]
            sqrt_weights = np.where(
                block_sample.used, compute_row_sqrt_weights(result, block_sample), math.nan
            )
            leverage[rows] = h = _compute_leverage(result, block_sample.x, sqrt_weights)
            residual_variance = np.where(h < FULL_LEVERAGE, 1 - h, math.nan)
            scaled = (
                result.curve.residuals(block_sample.x, block_sample.y)
                * sqrt_weights
                / (result.reading_noise or math.nan)
            )
            studentised[rows] = t = scaled / np.sqrt(residual_variance)
            cooks[rows] = t * t * h / residual_variance / result.solution.parameter_count
    return Influence(leverage, studentised, cooks)


class ResidualSummary(NamedTuple):
    """Aggregates over all rows for the diagnostics and leave-one-out, without per-row storage."""

    press: float  # the sum of the squared weighted leave-one-out residuals
    weight_sum: float
    rows: Index  # the rows with maximum leverage and Cook's distance in each block


def summarise_residuals(result: Fit) -> ResidualSummary:
    press = 0.0
    weight_sum = 0.0
    rows = []
    with np.errstate(all="ignore"):
        for block in iterate_blocks(len(result.sample), 8192):
            used = (block_sample := result.sample[block]).get_used_rows()
            if len(block_sample := block_sample[used]):
                sqrt_weights = compute_row_sqrt_weights(result, block_sample)
                leverage = _compute_leverage(result, block_sample.x, sqrt_weights)
                squares = np.square(
                    result.curve.residuals(block_sample.x, block_sample.y)
                    * sqrt_weights
                    / (1 - leverage)
                )
                press = press + float(squares.sum())
                weight_sum = weight_sum + float(sqrt_weights @ sqrt_weights)
                extreme_indices = [leverage.argmax(), (squares * leverage).argmax()]
                rows += np.arange(block.start, block.stop)[used][extreme_indices].tolist()
    return ResidualSummary(press, weight_sum, np.array(rows))


def compute_row_robust_weights(result: Fit, sample: Sample) -> Array:
    if result.spec.loss == "squares":
        return np.where(sample.used, 1.0, math.nan)
    from lsqgui.engine.solvers import robust

    with np.errstate(all="ignore"):
        residuals = result.curve.residuals(sample.x, sample.y) * compute_row_sqrt_weights(
            result, sample
        )
        weights = robust.compute_robust_weights(result.spec.loss, residuals / result.reading_noise)
    return np.where(sample.used, weights, math.nan)


def run_diagnostics(result: Fit, get_summary: Callable[[], ResidualSummary]) -> list[Problem]:
    """Return the warnings of the diagnostic tests that are significant."""
    if result.dof == 0:
        return [Problem("exact_fit" if result.spec.known_sigma else "interpolation")]
    if not result.converged:
        return []
    rows = subsample_rows(result.n, _MAX_TESTED_ROWS)
    if result.n < len(result.sample):
        rows = np.flatnonzero(result.sample.used)[rows]
    sample = result.sample[rows]
    sqrt_weights = compute_row_sqrt_weights(result, sample)
    if result.rss / result.n <= _EXACT_FIT_TOLERANCE * np.mean(np.square(sample.y * sqrt_weights)):
        return [Problem("exact_fit")]
    with np.errstate(all="ignore"):
        if result.spec.loss != "squares":  # the other tests assume normal errors
            return _check_lack_of_fit(result, sample, sqrt_weights)
        return [
            *_check_residuals(result, get_summary(), sample, sqrt_weights, rows),
            *_check_chi_squared(result),
        ]


def _check_residuals(
    result: Fit, summary: ResidualSummary, sample: Sample, sqrt_weights: Array, rows: Index
) -> list[Problem]:
    """Return at most one warning, because each condition also triggers the later tests."""
    if _is_overfitted(result, summary.press, sample, sqrt_weights, rows):
        return [Problem("overfitting")]
    studentised = compute_influence(result, sample).studentised
    has_trend = _is_heteroscedastic(result, sample, studentised)
    # Under heteroscedasticity, the largest residual is an outlier only if twice the next.
    magnitudes = np.sort(np.nan_to_num(np.abs(studentised)))
    is_explained = has_trend and magnitudes[-1] < 2 * magnitudes[-2]
    if not is_explained and (row := _find_influential_row(result, summary.rows)) is not None:
        return [Problem("influential_point", row=row + 1)]
    if lack_of_fit := _check_lack_of_fit(result, sample, sqrt_weights):
        return lack_of_fit
    if has_trend:
        is_weighted = result.spec.weighting != "none"
        return [Problem("unequal_spread.weighted" if is_weighted else "unequal_spread")]
    return []


def _check_chi_squared(result: Fit) -> list[Problem]:
    ratio = result.reduced_chi_squared
    p = result.chi_squared_p
    if p < _SIGNIFICANCE_LEVEL and ratio > 1.3:
        return [Problem("chi_squared.large", ratio=float(f"{ratio:.3g}"))]
    if p > 1 - _SIGNIFICANCE_LEVEL / 5 and ratio < 0.5:
        return [Problem("chi_squared.small", ratio=float(f"{ratio:.2g}"))]
    return []


def _check_lack_of_fit(result: Fit, sample: Sample, sqrt_weights: Array) -> list[Problem]:
    residuals = result.curve.residuals(sample.x, sample.y) * sqrt_weights
    if result.spec.loss != "squares":  # a score test; clipping bounds the influence of outliers
        residuals = residuals.clip(-2 * result.reading_noise, 2 * result.reading_noise)
    if _has_curvature(result, sample, sqrt_weights, residuals):
        return [Problem("curvature" if result.spec.model is None else "curvature.formula")]
    if sample.x.shape[1] == 1:
        totals = np.bincount(np.unique(sample.x[:, 0], return_inverse=True)[1], residuals)
        if score_autocorrelation(totals) > _AUTOCORRELATION_THRESHOLD:
            return [Problem("curvature.serial")]
    return []


def _is_overfitted(
    result: Fit, press: float, sample: Sample, sqrt_weights: Array, rows: Index
) -> bool:
    """Return whether `press` is far above that of a simpler model with a similar RSS."""
    parameter_count = result.solution.parameter_count
    if parameter_count <= 2 or result.n > 100 * parameter_count or len(rows) < result.n:
        return False
    if result.spec.model is not None or result.spec.share:
        return bool(result.n < 2 * parameter_count and press > 30 * result.rss)
    from lsqgui.engine.solvers.sweep import Design, FactoredDesign

    degrees = range(0 if result.spec.intercept else 1, result.spec.degree)
    if not degrees:
        return False
    unpenalised = replace(result.spec, penalty_on="scaled")
    design = Design(Points(sample.x, sample.y, sqrt_weights), unpenalised, degrees[-1])
    lower_degree_errors = FactoredDesign(design).compute_error_grid(degrees, np.zeros(1))
    best = lower_degree_errors.validation.argmin()
    rss, simpler_press = (
        np.square(errors[best, 0]) * design.total_weight for errors in lower_degree_errors[:2]
    )
    extra_dof = parameter_count - lower_degree_errors.effective_parameter_count[best, 0]
    if extra_dof < 1 or press < 2 * simpler_press:
        return False
    f = max(rss - result.rss, 0) / extra_dof / result.residual_sd**2
    # A small sample often lacks the power to confirm the last one or two terms: no warning.
    return (extra_dof > 2 and press > 20 * simpler_press) or (
        press > (2 if extra_dof > 1 else 10) * simpler_press
        and not distributions.compute_f_p_value(float(f), extra_dof, result.dof) < 0.1
    )


def _is_isolated(result: Fit, row: int) -> bool:
    """Return whether `row` is far from all other rows on both a linear and a logarithmic axis.

    A formula has high leverage wherever it changes fast, such as at the start of a decay, so
    leverage alone does not indicate a problem with the point.
    """
    used = result.sample.used.copy()
    used[row] = False
    other_x = result.sample.x[used]
    point = result.sample.x[row]
    axes = [(other_x, point)]
    if min(other_x.min(), point.min()) > 0:
        axes.append((np.log(other_x), np.log(point)))
    return all(
        (np.abs(x - coordinates).min(axis=0) > np.ptp(x, axis=0) / 2).any()
        for x, coordinates in axes
    )


def _find_influential_row(result: Fit, rows: Index) -> int | None:
    """Return the element of `rows` with extreme leverage or an influential outlier, or None."""
    leverage, studentised, cooks = compute_influence(result, result.sample[rows])
    parameter_count = result.solution.parameter_count
    dof = result.dof
    if dof < 2:
        return None
    row = int(np.nan_to_num(leverage).argmax())
    if leverage[row] > (0.99 if result.n >= 5 * parameter_count else FULL_LEVERAGE) and (
        result.spec.model is None or _is_isolated(result, int(rows[row]))
    ):
        return int(rows[row])
    row = int(np.nan_to_num(cooks).argmax())
    t_squared = (studentised[row] * result.reading_noise / result.residual_sd) ** 2
    external_t = math.sqrt(t_squared * (dof - 1) / max(dof - t_squared, _MIN_DIVISOR))
    is_outlier = (
        distributions.compute_t_p_value(external_t, dof - 1) * result.n < _SIGNIFICANCE_LEVEL
    )
    return int(rows[row]) if is_outlier and cooks[row] > 0.5 else None


def _compute_orthonormal_basis(rows: Array) -> Array:
    """Return orthonormal rows with the same span as `rows`."""
    magnitudes = np.abs(rows).max(axis=1, keepdims=True)
    _, values, vectors = np.linalg.svd(
        rows / np.where(magnitudes > 0, magnitudes, 1), full_matrices=False
    )
    return vectors[values > _RANK_TOLERANCE * values[0]]


def _has_curvature(result: Fit, sample: Sample, sqrt_weights: Array, residuals: Array) -> bool:
    """F-test the next two powers of x, or of the fitted y if there are several predictors."""
    gradient = result.solution.leverage_factor.T @ result.curve.gradient(sample.x) * sqrt_weights
    abscissa = sample.x[:, 0] if sample.x.shape[1] == 1 else result.curve(sample.x)
    if not (len(gradient) and np.ptp(abscissa) > 0 and np.isfinite(gradient).all()):
        return False
    angle = np.arccos(np.clip(2 * (abscissa - abscissa.min()) / np.ptp(abscissa) - 1, -1, 1))
    is_univariate_polynomial = result.spec.model is None and sample.x.shape[1] == 1
    if is_univariate_polynomial:
        next_degree = result.spec.degree + 1
    elif sample.x.shape[1] == 1:
        next_degree = max(len(gradient), 2)
    else:
        next_degree = 2
    model_basis = _compute_orthonormal_basis(gradient)
    extended_basis = _compute_orthonormal_basis(
        np.vstack(
            [model_basis, np.cos(np.outer([next_degree, next_degree + 1], angle)) * sqrt_weights]
        )
    )
    rss_before, rss_after = (
        np.square(residuals - residuals @ q.T @ q).sum() for q in (model_basis, extended_basis)
    )
    added_dof = len(extended_basis) - len(model_basis)
    dof = len(sample) - len(extended_basis)
    if added_dof < 1 or dof < 1:
        return False
    return (
        distributions.compute_f_p_value(
            float((rss_before - rss_after) / added_dof / (rss_after / dof)), added_dof, dof
        )
        < _SIGNIFICANCE_LEVEL
    )


def _is_heteroscedastic(result: Fit, sample: Sample, studentised: Array) -> bool:
    """Test for a trend in √|residual|, which is nearly normal, over the ranks of x or fitted y."""
    sqrt_magnitudes = np.sqrt(np.abs(studentised))
    is_finite = np.isfinite(sqrt_magnitudes)
    if result.dof < 6 or is_finite.sum() < 8:
        return False
    for abscissa in (result.curve(sample.x), sample.x[:, 0]):
        _, group, counts = np.unique(abscissa[is_finite], return_inverse=True, return_counts=True)
        r = np.corrcoef((np.cumsum(counts) - counts / 2)[group], sqrt_magnitudes[is_finite])[0, 1]
        dof = min(len(group) - 2, result.dof)
        if (
            distributions.compute_f_p_value(float(r * r / (1 - r * r) * dof), 1, dof)
            < _SIGNIFICANCE_LEVEL / 2
        ):
            return True
    return False
