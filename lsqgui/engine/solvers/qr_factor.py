"""Floating-point least squares on a Jacobian: its QR factor, solutions and covariance."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from lsqgui.common.progress import iterate_blocks
from lsqgui.engine.sample import Array, Mask, Points

_QR_ROWS = 2000
_RANK_TOLERANCE = 1e-11  # relative singular value below which a direction is undetermined
_MIN_CHOLESKY_NORM = 1e-140
_MIN_CHOLESKY_EIGENVALUE = 1e-6  # of the Gram matrix scaled to a unit diagonal
_MIN_COLUMN_NORM = 1e-300
_LSTSQ_RCOND = 1e-13
_NULL_COMPONENT_TOLERANCE = 1e-4


def compute_r_factor(points: Points, compute_rows: Callable[[Points], Array]) -> Array:
    """Return the square upper R with RᵀR = A·Aᵀ, where A is `compute_rows(points)` times √w."""

    def compute_weighted_rows(block: slice) -> Array:
        block_points = points.select_rows(block)
        return (
            compute_rows(block_points)
            if block_points.sqrt_weights is None
            else compute_rows(block_points) * block_points.sqrt_weights
        )

    row_count = len(points.y)
    # Cholesky of the Gram matrix is several times faster, if it is well-conditioned.
    if row_count > _QR_ROWS:
        sums: Array | None = None
        for block in iterate_blocks(row_count, 8192 if row_count < 200_000 else 24_576):
            block_rows = compute_weighted_rows(block)
            sums = np.zeros((len(block_rows),) * 2) if sums is None else sums
            for i in range(len(block_rows)):
                sums[i, i:] += block_rows[i:] @ block_rows[i]
        assert sums is not None
        norms = np.sqrt(sums.diagonal())
        if not np.isfinite(sums).all():
            return sums * math.nan
        if norms.min() > _MIN_CHOLESKY_NORM:
            scaled_gram = (sums + np.triu(sums, 1).T) / norms / norms[:, None]
            if np.linalg.eigvalsh(scaled_gram)[0] > _MIN_CHOLESKY_EIGENVALUE:
                return np.linalg.cholesky(scaled_gram).T * norms
    factors: list[Any] = [
        np.linalg.qr(compute_weighted_rows(block).T, mode="r")
        for block in iterate_blocks(row_count, _QR_ROWS)
    ]
    r_factor: Any = factors[0] if len(factors) == 1 else np.linalg.qr(np.vstack(factors), mode="r")
    return np.vstack([r_factor, np.zeros((r_factor.shape[1] - len(r_factor), r_factor.shape[1]))])


def _compute_column_norms(matrix: Array) -> Array:
    norms = np.hypot.reduce(matrix, axis=0, initial=0)
    return np.where(norms <= _MIN_COLUMN_NORM, 1.0, norms)


def solve_least_norm(matrix: Array, target: Array) -> Array:
    """Solve least squares for each column of `target`; 0 in undetermined directions."""
    norms = _compute_column_norms(matrix)
    if not np.isfinite(norms.sum()):
        return np.zeros((len(norms), *target.shape[1:]))
    return (np.linalg.lstsq(matrix / norms, target, rcond=_LSTSQ_RCOND)[0].T / norms).T


class CovarianceRoots(NamedTuple):
    band: Array
    leverage: Array
    effective_parameter_count: float  # effective number of parameters that the data determine
    is_undetermined: Mask  # coordinates with a component in the null space


def compute_covariance_roots(r_factor: Array, ridge: float = 0.0) -> CovarianceRoots:
    """Return square roots of the covariance matrices from the Jacobian's QR factor."""
    parameter_count = r_factor.shape[1]
    system = (
        np.vstack([r_factor, math.sqrt(ridge) * np.eye(parameter_count)]) if ridge else r_factor
    )
    norms = _compute_column_norms(system)
    _, singular_values, vectors = np.linalg.svd(system / norms)
    is_retained = singular_values > _RANK_TOLERANCE * singular_values.max(initial=0)
    root = vectors[is_retained].T / singular_values[is_retained] / norms[:, None]
    is_undetermined = (
        np.abs(vectors[~is_retained]).max(axis=0, initial=0) > _NULL_COMPONENT_TOLERANCE
    )
    if not ridge:
        return CovarianceRoots(root, root, float(is_retained.sum()), is_undetermined)
    shrinkage = root.T @ r_factor.T
    return CovarianceRoots(
        root @ shrinkage, root, float(np.square(shrinkage).sum()), is_undetermined
    )
