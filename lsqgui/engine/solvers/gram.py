"""The Gram matrix of a linear fit, with a bound on its rounding error.

The sums are additive, so an edited row is downdated and updated without reading the others. They
use y minus an approximate pilot fit. That remainder is of the order of the residuals, so the
residual sum of squares is computed without cancellation.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from copy import copy
from decimal import Decimal
from functools import partial
from operator import add, sub
from typing import Any

import numpy as np

from lsqgui.common.problems import FitError
from lsqgui.common.progress import iterate_blocks
from lsqgui.engine.models.polynomial import NewtonBasis, Powers
from lsqgui.engine.numerics import doubledouble, precise
from lsqgui.engine.numerics.precise import DecimalArray
from lsqgui.engine.sample import Array, Points, subsample_rows, sum_log_weights
from lsqgui.engine.solvers.float_sums import compute_float_sums

# Relative error of a sum of products, and of one row's remainder, in each arithmetic.
_FLOAT_ERRORS = (2e-15, 3e-16)
_PRECISE_ERRORS = (1e-26, 1e-31)
_PILOT_ROWS = 512
_MIN_INTERPOLATION_SCALE = 1e-20
_MAX_INTERPOLATION_SCALE = 1e20
_MIN_MAGNITUDE = 1e-130
_MAX_MAGNITUDE = 1e140
_PILOT_REGULARISATION = 1e-13  # per row
_MAX_SUM_OF_SQUARES = 1e300


def _find_extreme_rows(x: Array) -> list[list[int]]:
    if x.flags.f_contiguous:
        return [[column.argmin() for column in x.T], [column.argmax() for column in x.T]]
    return [x.argmin(axis=0).tolist(), x.argmax(axis=0).tolist()]


class Gram:
    """`sums` has a row and a column for each basis function, and a last one for y."""

    def __init__(
        self,
        points: Points,
        terms: Sequence[Powers],
        intercept: bool,
        *,
        scan_all_rows: bool,
        extended: bool,
    ) -> None:
        """`scan_all_rows` selects nodes from every row; `extended` sums in double-double."""
        min_rows, max_rows = _find_extreme_rows(points.x)
        self.domain = points.x[[min_rows, max_rows], range(len(min_rows))]
        if not all(map(math.isfinite, self.domain.flat)):
            raise FitError("out_of_range")
        self.intercept = intercept
        self.extended = extended
        max_weight_rows = [] if points.sqrt_weights is None else [points.sqrt_weights.argmax()]
        rows = subsample_rows(len(points.y), _PILOT_ROWS)
        subsample = points.select_rows(
            rows := np.concatenate([rows, min_rows + max_rows + max_weight_rows])
        )
        with np.errstate(all="ignore"):
            self.basis = NewtonBasis(points if scan_all_rows else subsample, terms, intercept)
            if scan_all_rows:
                subsample = points.select_rows(
                    np.append(rows, self.basis.node_rows).astype(np.intp)
                )
            is_fast_path = not scan_all_rows and len(min_rows) == 1
            interpolant = is_fast_path and self._interpolate_pilot(subsample)
            self.offset, self.pilot = interpolant or self._fit_pilot(subsample)
        size = len(terms) + 1
        self._lower = [[precise.ZERO] * (i + 1) for i in range(size)]
        self.n = 0
        self._cache: dict[Hashable, Any] = {}
        self._sqrt_weights = points.sqrt_weights
        self._log_weight_correction = 0.0
        self.error = [0.0] * size  # sums[i, j] is accurate to √(error[i]·error[j])
        self.remainder_error = 0.0  # squared norm of the rounding error in y - pilot
        if not self._accumulate_sums(points, +1, extended, use_recurrence=is_fast_path):
            raise FitError("out_of_range")

    def _interpolate_pilot(self, points: Points) -> tuple[float, Array] | None:
        """Return (offset, coefficients) of the interpolant at the nodes; None if badly scaled.

        The node selection makes it nearly as accurate as a least-squares fit.
        """
        values = points.y[self.basis.node_rows].tolist()
        if not self.intercept:
            values.insert(0, 0.0)
        y_range = max(values) - min(values)
        if (
            len(values) < len(self.basis)
            or not _MIN_INTERPOLATION_SCALE < y_range < _MAX_INTERPOLATION_SCALE
        ):
            return None
        # The last row of `points` has the largest weight.
        if (
            points.sqrt_weights is not None
            and not _MIN_INTERPOLATION_SCALE < points.sqrt_weights[-1] < _MAX_INTERPOLATION_SCALE
        ):
            return None
        offset = values[0] if abs(values[0]) > 4 * y_range else 0.0
        return offset, np.array(self.basis.interpolate_nodes([value - offset for value in values]))

    def _fit_pilot(self, points: Points) -> tuple[float, Array]:
        x, y, sqrt_weights = points
        offset = (
            float(y[0 if sqrt_weights is None else sqrt_weights.argmax()])
            if self.intercept
            else 0.0
        )
        design = self.basis.evaluate_rows(x, sqrt_weights)
        target = (y - offset) * design[0]
        term_scales = np.abs(design).max(axis=1)
        target_scale = float(np.abs(target).max())
        if not (term_scales.max() < _MAX_MAGNITUDE and target_scale + abs(offset) < _MAX_MAGNITUDE):
            raise FitError("out_of_range")
        if 0 < min(target_scale, term_scales[0]) < _MIN_MAGNITUDE:
            raise FitError("out_of_range")
        term_scales[term_scales == 0] = 1
        term_scales[0] = term_scales[0] if self.intercept else math.inf
        design /= term_scales[:, None]
        normal = design @ design.T
        # Terms may be linearly dependent.
        normal.reshape(-1)[:: len(normal) + 1] += _PILOT_REGULARISATION * len(y)
        return offset, np.linalg.solve(normal, design @ target) / term_scales

    def _compute_extended_sums(self, points: Points) -> doubledouble.Pair:
        size = len(self.basis) + 1
        sums = np.zeros((size, size)), np.zeros((size, size))
        for rows in iterate_blocks(len(points.y), doubledouble.GRAM_COLUMNS):
            x, y, sqrt_weights = points.select_rows(rows)
            high, low = np.empty((2, size, len(y)))
            self.basis.fill_double_double_rows(x, sqrt_weights, high[:-1], low[:-1])
            remainder = doubledouble.multiply_pairs(
                doubledouble.two_sum(y, -self.offset), (high[0], low[0])
            )
            product, error = doubledouble.two_product(high[:-1], -self.pilot[:, None])
            for term in zip(product, error - low[:-1] * self.pilot[:, None]):
                remainder = doubledouble.add_pairs(remainder, term)
            high[-1], low[-1] = doubledouble.two_sum(*remainder)
            sums = doubledouble.add_pairs(sums, doubledouble.compute_gram_matrix(high, low))
        return sums

    def update_rows(self, points: Points, sign: int) -> bool:
        """Add (`sign` = 1) or subtract (-1) the rows of `points`. Return False on overflow."""
        self._cache = {}
        self._log_weight_correction += sign * sum_log_weights(points.sqrt_weights)
        return not len(points.y) or self._accumulate_sums(points, sign, extended=True)

    def _compute_exact_sums(
        self, x: list[float], y: float, sqrt_weights: float
    ) -> list[list[Decimal]]:
        row = self.basis.evaluate_decimal_row(x, sqrt_weights)
        pilot = precise.compute_dot_product(row, map(Decimal, self.pilot.tolist()))
        row.append((Decimal(y) - Decimal(self.offset)) * row[0] - pilot)
        return [[value * other for other in row[: i + 1]] for i, value in enumerate(row)]

    def _accumulate_sums(
        self, points: Points, sign: int, extended: bool, use_recurrence: bool = False
    ) -> bool:
        growth = 1.0
        with np.errstate(all="ignore"), precise.use_precision():
            if not extended:
                float_triangle, growth = compute_float_sums(
                    points, self.basis, self.offset, self.pilot, use_recurrence
                )
                parts = [[[*map(Decimal, row)] for row in float_triangle]]
            elif len(points.y) == 1:  # a single-row edit
                sqrt_weights = 1.0 if points.sqrt_weights is None else points.sqrt_weights.item()
                parts = [
                    self._compute_exact_sums(points.x[0].tolist(), points.y.item(), sqrt_weights)
                ]
            else:
                parts = [
                    [[*map(Decimal, row[: i + 1])] for i, row in enumerate(part.tolist())]
                    for part in self._compute_extended_sums(points)
                ]
            squares = [float(row[-1]) for row in parts[0]]  # these bound every product
            if not sum(squares) < _MAX_SUM_OF_SQUARES:
                return False
            for part in parts:
                rows = zip(self._lower, part)
                self._lower = [[*map(add if sign > 0 else sub, old, new)] for old, new in rows]
        sum_error, row_error = _PRECISE_ERRORS if extended else _FLOAT_ERRORS
        scaled_squares = [growth * square for square in squares[:-1]] + squares[-1:]
        self.error = [
            error + sum_error * square for error, square in zip(self.error, scaled_squares)
        ]
        remainder_scale = sum(
            abs(b) * math.sqrt(s) for b, s in zip([*self.pilot.tolist(), 1], squares)
        )
        self.remainder_error += (row_error * remainder_scale) * (row_error * remainder_scale)
        self.n += sign * len(points.y)
        return True

    def get_or_compute[Derived](self, key: Hashable, compute: Callable[[], Derived]) -> Derived:
        """Return `compute()`, cached under `key` until the sums change."""
        if key not in self._cache:
            self._cache[key] = compute()
        return self._cache[key]

    def truncate_terms(self, term_count: int) -> Gram:
        """Return the sums for `term_count` terms; higher pilot terms move to the remainder."""
        gram = copy(self)
        coefficients = [*self.pilot[term_count:].tolist(), 1.0]
        gram.basis = self.basis.truncate_terms(term_count)
        gram.pilot = self.pilot[:term_count]
        gram._cache = {}
        with precise.use_precision():
            products = self.sums[:, term_count:] @ precise.convert_to_decimal(coefficients)
            last_row = [
                *products[:term_count],
                products[term_count:] @ precise.convert_to_decimal(coefficients),
            ]
        error = sum(
            abs(coefficient) * math.sqrt(e)
            for coefficient, e in zip(coefficients, self.error[term_count:])
        )
        gram._lower = [*self._lower[:term_count], last_row]
        gram.error = [*self.error[:term_count], error * error]
        return gram

    @property
    def sums(self) -> DecimalArray:
        lower = self._lower
        return precise.build_matrix(
            [row + [later_row[i] for later_row in lower[i + 1 :]] for i, row in enumerate(lower)]
        )

    @property
    def log_weights(self) -> Callable[[], float]:
        return partial(sum_log_weights, self._sqrt_weights, self._log_weight_correction)
