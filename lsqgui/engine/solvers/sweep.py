"""Training and leave-one-out errors of many polynomials at once, over degree and ridge λ.

One QR factorisation at the highest degree holds all the lower ones, and one SVD per degree then
gives every λ (Golub, Heath and Wahba, 1979).
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lsqgui.common.problems import FitError
from lsqgui.common.progress import iterate_blocks
from lsqgui.engine.models.polynomial import (
    Powers,
    compute_scaled_powers,
    compute_unit_scaling,
    list_polynomial_terms,
)
from lsqgui.engine.sample import Array, Points
from lsqgui.engine.solution import FULL_LEVERAGE
from lsqgui.engine.spec import Spec
from lsqgui.engine.weights import MAX_MAGNITUDE

_PIVOT_TOLERANCE = 1e-13  # relative to the column norm
_MIN_COLUMN_NORM = 1e-300
_SINGULAR_VALUE_TOLERANCE = 1e-12  # relative to the largest


class Sweep(NamedTuple):
    """Root mean squares, with a row for each degree and a column for each λ."""

    training: Array
    validation: Array  # infinite where some point cannot be left out
    effective_parameter_count: Array  # the effective number of parameters


class Design:
    """The weighted design matrix in powers of the scaled predictor t, up to `degree`."""

    def __init__(self, points: Points, spec: Spec, degree: int) -> None:
        self.spec = spec
        first_term = 0 if spec.intercept else 1
        all_terms = list_polynomial_terms(points.x.shape[1], degree, spec.cross_terms)
        self.terms = all_terms[first_term:]
        self.domain = np.array([points.x.min(axis=0), points.x.max(axis=0)])
        sqrt_weights = (
            np.ones(len(points.y)) if points.sqrt_weights is None else points.sqrt_weights
        )
        self.total_weight = float(sqrt_weights @ sqrt_weights)
        self.is_penalty_scaled = spec.penalty_on == "scaled"
        self.ridge_scale = self.total_weight / len(sqrt_weights) if self.is_penalty_scaled else 1.0
        self.unpenalised_count = int(
            self.is_penalty_scaled and spec.intercept
        )  # leading terms that are not penalised
        mean = np.average(points.y, weights=sqrt_weights * sqrt_weights)
        self.y_deviation = math.sqrt(
            np.square((points.y - mean) * sqrt_weights).sum() / self.total_weight
        )
        self.offset = float(mean) if self.unpenalised_count else 0.0
        self.y = (points.y - self.offset) * sqrt_weights
        self.rows = (
            compute_scaled_powers(points.x, all_terms, self.domain, spec.intercept)[first_term:]
            * sqrt_weights
        )

    def count_terms(self, degree: int) -> int:
        return sum(sum(term) <= degree for term in self.terms)

    def build_penalty_basis(self) -> Array:
        """Column j holds the j-th penalised term, written in powers of t."""
        if self.is_penalty_scaled:
            return np.eye(len(self.terms))
        centres, widths = (
            np.array(v, float) for v in compute_unit_scaling(self.domain, self.spec.intercept)
        )

        def compute_coefficient(monomial: Powers, term: Powers) -> float:
            factors = zip(monomial, term, centres, widths)
            return math.prod(math.comb(n, k) * w**k * c ** max(n - k, 0) for k, n, c, w in factors)

        matrix = np.array(
            [
                [compute_coefficient(monomial, term) for term in self.terms]
                for monomial in self.terms
            ]
        )
        if not np.abs(matrix).max() < MAX_MAGNITUDE:
            raise FitError("coefficients_out_of_range")
        return matrix


class FactoredDesign:
    def __init__(self, design: Design) -> None:
        self.design = design
        self._q, r_factor = np.linalg.qr(design.rows.T)
        # After the first linearly dependent term, the columns of Q are rounding error.
        column_norms = np.linalg.norm(r_factor, axis=0)[: len(r_factor)]
        pivots = np.abs(r_factor.diagonal()) / column_norms.clip(_MIN_COLUMN_NORM)
        self._rank = int(np.append(pivots > _PIVOT_TOLERANCE, False).argmin())
        self._r_factor = r_factor @ design.build_penalty_basis()
        self._z = design.y @ self._q

    def _compute_svd(self, degree: int) -> tuple[Array, Array, Array]:
        unpenalised_count = self.design.unpenalised_count
        term_count = self.design.count_terms(degree)
        u, singular_values, vectors = np.linalg.svd(
            self._r_factor[unpenalised_count:term_count, unpenalised_count:term_count],
            full_matrices=False,
        )
        return u, singular_values, vectors

    def compute_penalty_range(self, degree: int) -> tuple[float, float]:
        """Return the range of λ from negligible shrinkage to a flat curve."""
        singular_values = self._compute_svd(degree)[1]
        if self.design.is_penalty_scaled:
            threshold = _SINGULAR_VALUE_TOLERANCE * singular_values.max(initial=0)
            singular_values = singular_values[singular_values > threshold]
        squares = np.square(singular_values[singular_values > 0]) / self.design.ridge_scale
        return (
            (max(squares.min() / 100, 1e-300), min(max(squares.max() * 100, 1e-290), 1e300))
            if len(squares)
            else (1e-6, 1.0)
        )

    def compute_coefficients(self, degree: int, ridges: Array) -> Array:
        """Return the penalised coefficients, with a column for each λ in `ridges`."""
        left, singular_values, right = self._compute_svd(degree)
        z = self._z[self.design.unpenalised_count :][: len(left)] @ left
        gains = singular_values[:, None] / (
            np.square(singular_values)[:, None] + ridges * self.design.ridge_scale
        )
        return right.T @ (gains * z[:, None])

    def compute_error_grid(self, degrees: Sequence[int], ridges: Array) -> Sweep:
        design = self.design
        q = self._q
        unpenalised_count = self.design.unpenalised_count
        training, validation, freedom = np.zeros((3, len(degrees), len(ridges)))
        smoothers = []
        with np.errstate(all="ignore"):
            for index, degree in enumerate(degrees):
                left, singular_values, _ = self._compute_svd(degree)
                squares = np.square(singular_values)[:, None]
                filter_factors = np.where(
                    ridges > 0, squares / (squares + ridges * design.ridge_scale), 1.0
                )
                z = self._z[unpenalised_count : unpenalised_count + len(left)] @ left
                smoothers.append((left, filter_factors, filter_factors * z[:, None]))
                freedom[index] = unpenalised_count + filter_factors.sum(axis=0)
                validation[index, (ridges == 0) & (design.count_terms(degree) > self._rank)] = (
                    math.inf
                )
            for rows in iterate_blocks(len(q), max(256, 32768 // len(ridges))):
                q_block = q[rows]
                base_residuals = (
                    design.y[rows] - q_block[:, :unpenalised_count] @ self._z[:unpenalised_count]
                )
                base_complement = 1 - np.square(q_block[:, :unpenalised_count]).sum(axis=1)
                for index, (left, filter_factors, fitted) in enumerate(smoothers):
                    u = left.T @ q_block[:, unpenalised_count : unpenalised_count + len(left)].T
                    residuals = base_residuals - fitted.T @ u
                    leverage_complement = base_complement - filter_factors.T @ np.square(u, out=u)
                    training[index] += np.vecdot(residuals, residuals)
                    residuals /= leverage_complement
                    validation[index] += np.vecdot(residuals, residuals)
                    validation[index, leverage_complement.min(axis=1) < 1 - FULL_LEVERAGE] = (
                        math.inf
                    )
        validation[np.isnan(validation)] = math.inf
        return Sweep(
            np.sqrt(training / design.total_weight),
            np.sqrt(validation / design.total_weight),
            freedom,
        )
