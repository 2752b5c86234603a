"""Polynomials in a Newton basis whose nodes are data points.

Each basis function is an earlier one times (x - node), and each node is the point that maximises
the previous function (Leja ordering). This is Gaussian elimination with pivoting on the Vandermonde
matrix, so the basis is nearly orthogonal on the data for any spacing or weights, and x - node loses
no precision when x is far from zero. Reichel, "Newton interpolation at Leja points" (1990); Peters
and Wilkinson, "The least squares problem and pseudo-inverses" (1970).
"""

import math
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement

import numpy as np

from lsqgui.common.problems import FitError
from lsqgui.common.progress import iterate_blocks
from lsqgui.engine.numerics import doubledouble, precise
from lsqgui.engine.numerics.precise import DecimalArray
from lsqgui.engine.sample import Array, Points

Powers = tuple[int, ...]
MAX_TERMS = 200


def choose_block_size(row_count: int, column_count: int) -> int:
    """Return the rows per block: enough to amortise call overhead, within the CPU cache."""
    max_rows = min(max(400_000 // column_count, 8192), 32768)
    return math.ceil(row_count / math.ceil(row_count / max_rows)) if row_count else 1


def count_terms(predictor_count: int, degree: int, cross_terms: bool) -> int:
    return (
        math.comb(predictor_count + degree, degree) if cross_terms else 1 + predictor_count * degree
    )


@lru_cache(maxsize=64)
def list_polynomial_terms(
    predictor_count: int, degree: int, cross_terms: bool = True
) -> tuple[Powers, ...]:
    """Return the exponents of each term, ordered by total degree from the constant."""
    size = count_terms(predictor_count, degree, cross_terms)
    if size > MAX_TERMS:
        raise FitError("too_many_terms", count=size, most=MAX_TERMS)
    return tuple(
        tuple(factors.count(j) for j in range(predictor_count))
        for total in range(degree + 1)
        for factors in (
            combinations_with_replacement(range(predictor_count), total)
            if cross_terms or not total
            else [(j,) * total for j in range(predictor_count)]
        )
    )


def format_term(term: Powers, variables: Sequence[str]) -> str:
    factors = (
        f"{name}^{power}" if power > 1 else name for name, power in zip(variables, term) if power
    )
    return "*".join(factors) or "1"


def compute_unit_scaling(domain: Array, intercept: bool) -> tuple[list[Decimal], list[Decimal]]:
    """Return the centres and half-widths that map each predictor onto [-1, 1]."""
    low, high = precise.convert_to_decimal(domain)
    if intercept:
        return list((low + high) / 2), [width or precise.ONE for width in (high - low) / 2]
    return [precise.ZERO] * len(low), [max(-a, b) or precise.ONE for a, b in zip(low, high)]


def compute_scaled_powers(
    x: Array, terms: Sequence[Powers], domain: Array, intercept: bool
) -> Array:
    """Return the powers of `x` mapped onto [-1, 1], shape (len(terms), len(x))."""
    centres, widths = (
        np.array(values, float) for values in compute_unit_scaling(domain, intercept)
    )
    t = ((x - centres) / widths).T
    rows = np.ones((len(terms), len(x)))
    for row, (parent, j) in zip(rows[1:], _build_recurrence(tuple(terms))[0]):
        np.multiply(rows[parent], t[j], out=row)
    return rows


def _lower_power(term: Powers, predictor: int, decrement: int = 1) -> Powers:
    return tuple(power - decrement if j == predictor else power for j, power in enumerate(term))


@lru_cache(maxsize=64)
def _build_recurrence(terms: tuple[Powers, ...]) -> tuple[list[tuple[int, int]], list[list[int]]]:
    """Return the recurrence of `terms` and its inverse.

    The first list has (parent index, predictor) for each non-constant term. The second has, per
    predictor, the index of each term's product with it, or -1.
    """
    index_of = {term: index for index, term in enumerate(terms)}
    first_predictors = [next(j for j, power in enumerate(term) if power) for term in terms[1:]]
    return (
        [(index_of[_lower_power(term, j)], j) for term, j in zip(terms[1:], first_predictors)],
        [[index_of.get(_lower_power(t, j, -1), -1) for t in terms] for j in range(len(terms[0]))],
    )


def _select_leja_nodes(
    x: Array, sqrt_weights: Array | None, node_count: int, intercept: bool
) -> tuple[list[float], list[int]]:
    """Return `node_count` nodes, and the row indices of those that are data points."""
    magnitudes = np.ones(len(x)) if sqrt_weights is None else sqrt_weights.copy()
    nodes, rows = ([], []) if intercept else ([0.0], list[int]())
    while len(nodes) < node_count:
        if nodes:
            magnitudes *= np.abs(x - nodes[-1])
        row = int(magnitudes.argmax())
        if not magnitudes[row] > 0:
            break
        magnitudes /= magnitudes[row]
        nodes.append(float(x[row]))
        rows.append(row)
    while len(nodes) < node_count:  # a penalty allows more terms than points
        grid = np.linspace(x.min(), x.max(), 8 * node_count)
        distance = np.abs(grid[:, None] - nodes) / (np.ptp(grid) or 1)
        nodes.append(float(grid[distance.prod(axis=1).argmax()]))
    return nodes, rows


class NewtonBasis:
    """Function 0 is the constant; without an intercept all the others vanish at the origin."""

    def __init__(self, points: Points, terms: Sequence[Powers], intercept: bool) -> None:
        self.terms = terms
        degree = sum(terms[-1])
        self.node_rows: list[int] = []
        self._nodes = []
        scales = []
        for column in points.x.T:
            nodes, rows = _select_leja_nodes(column, points.sqrt_weights, degree + 1, intercept)
            # Scaling by a power of two is exact; apply it only if products could overflow.
            exponent = math.frexp(max(nodes) - min(nodes) or abs(nodes[0]))[1]
            scales.append(2.0 ** min(2 - exponent, 1000) if abs(exponent) * degree > 120 else 1.0)
            self._nodes.append([node * scales[-1] for node in nodes])
            self.node_rows += rows
        self._scales = scales
        self._is_rescaled = set(scales) != {1}
        parents, self._successor_indices = _build_recurrence(tuple(terms))
        self._steps = [  # for each function after the constant: its parent, predictor and node
            (parent, j, self._nodes[j][term[j] - 1])
            for (parent, j), term in zip(parents, terms[1:])
        ]

    def __len__(self) -> int:
        return len(self.terms)

    @property
    def nodes(self) -> list[float]:
        """The nodes of the first predictor, in scaled units."""
        return self._nodes[0]

    def truncate_terms(self, count: int) -> NewtonBasis:
        """Return the basis of the first `count` functions."""
        basis = copy(self)
        basis.terms = self.terms[:count]
        basis._steps = self._steps[: count - 1]
        return basis

    def _scale_columns(self, x: Array) -> Array:
        return np.ascontiguousarray((x * self._scales if self._is_rescaled else x).T)

    def evaluate_rows(self, x: Array, sqrt_weights: Array | None = None) -> Array:
        """Return the basis at `x` times `sqrt_weights`, shape (functions, points)."""
        rows = np.empty((len(self), len(x)))
        rows[0] = 1.0 if sqrt_weights is None else sqrt_weights
        self.fill_rows(rows, x, sqrt_weights is not None)
        return rows

    def fill_rows(self, rows: Array, x: Array, weighted: bool = False) -> None:
        """Compute `rows[1:]` from `rows[0]`, which must hold ones unless `weighted`."""
        columns = self._scale_columns(x)
        for index, (parent, j, node) in enumerate(self._steps, 1):
            row = np.subtract(columns[j], node, rows[index])
            if parent or weighted:
                row *= rows[parent]

    def interpolate_nodes(self, values: list[float]) -> list[float]:
        """Return the divided differences that interpolate `values` at the nodes (one predictor)."""
        nodes = self.nodes
        differences = values.copy()
        for k, node in enumerate(nodes):
            for i in range(k + 1, len(nodes)):
                differences[i] = (differences[i] - differences[k]) / (nodes[i] - node or math.nan)
        return differences

    def fill_double_double_rows(
        self, x: Array, sqrt_weights: Array | None, high: Array, low: Array
    ) -> None:
        """Evaluate the weighted basis in double-double arithmetic into `high` and `low`."""
        high[0] = 1.0 if sqrt_weights is None else sqrt_weights
        low[0] = 0.0
        columns = self._scale_columns(x)
        for index, (parent, j, node) in enumerate(self._steps, 1):
            factor = doubledouble.two_sum(columns[j], -node)
            high[index], low[index] = doubledouble.multiply_pairs(
                (high[parent], low[parent]), factor
            )

    def evaluate_decimal_row(self, x: list[float], sqrt_weights: float) -> list[Decimal]:
        """Evaluate the weighted basis at the single point `x` in `Decimal`."""
        row = [Decimal(sqrt_weights)]
        scaled = [Decimal(v * s) for v, s in zip(x, self._scales)]
        for parent, j, node in self._steps:
            row.append(row[parent] * (scaled[j] - Decimal(node)))
        return row

    def evaluate_derivatives(self, x: Array, predictor: int) -> Array:
        """Return the derivatives of the basis at `x` with respect to `predictor`."""
        rows = self.evaluate_rows(x)
        columns = self._scale_columns(x)
        slopes = np.zeros_like(rows)
        for slope, (parent, j, node) in zip(slopes[1:], self._steps):
            slope[:] = slopes[parent] * (columns[j] - node)
            if j == predictor:
                slope += rows[parent]
        return slopes * self._scales[predictor]

    def list_factors(self) -> list[tuple[int, int, float, float]]:
        """Return (parent, j, node, scale) per non-constant function: parent·(x[j] - node)·scale."""
        scales = self._scales
        return [(parent, j, node / scales[j], scales[j]) for parent, j, node in self._steps]

    def build_power_matrix(
        self, centres: Sequence[Decimal] = (), widths: Sequence[Decimal] = ()
    ) -> DecimalArray:
        """Return the change-of-basis matrix to powers of (x - centre)/width."""
        centres = centres or [precise.ZERO] * len(self._scales)
        widths = widths or [precise.ONE] * len(self._scales)
        columns = [[precise.ONE] + [precise.ZERO] * (len(self) - 1)]
        for parent, j, node in self._steps:
            scale = Decimal(self._scales[j])
            parent_column = columns[parent][: parent + 1]
            shift = centres[j] * scale - Decimal(node)
            slope = widths[j] * scale
            column = [value * shift for value in parent_column] + [precise.ZERO] * (
                len(self) - parent - 1
            )
            for term_index, value in zip(self._successor_indices[j], parent_column):
                column[term_index] += value * slope
            columns.append(column)
        return precise.build_matrix(columns).T


@dataclass(frozen=True)
class PolynomialCurve:
    basis: NewtonBasis
    offset: float  # stored separately, to preserve residual precision when y is far from zero
    exact: DecimalArray  # the unrounded coefficients, including the offset
    error_basis: NewtonBasis | None = None  # the basis of the covariance, if it is not `basis`

    @cached_property
    def coefficients(self) -> Array:
        coefficients = precise.round_to_float(self.exact)
        with precise.use_precision():
            coefficients[0] = self.exact[0] - Decimal(self.offset)
        return coefficients

    def _evaluate_blocks(self, x: Array, y: Array | None) -> Array:
        out = np.empty(len(x))
        size = choose_block_size(len(x), len(self.basis))
        scratch = np.empty((len(self.basis) + 1, size))
        scratch[0] = 1.0
        with np.errstate(all="ignore"):
            for rows in iterate_blocks(len(x), size):
                block = out[rows]
                design = scratch[:-1, : len(block)]
                y_buffer = scratch[-1, : len(block)]
                self.basis.fill_rows(design, x[rows])
                np.matmul(self.coefficients, design, block)
                if y is None:
                    block += self.offset
                else:
                    shifted_y = (
                        np.subtract(y[rows], self.offset, y_buffer) if self.offset else y[rows]
                    )
                    np.subtract(shifted_y, block, block)
        return out

    def __call__(self, x: Array) -> Array:
        return self._evaluate_blocks(x, None)

    def residuals(self, x: Array, y: Array) -> Array:
        return self._evaluate_blocks(x, y)

    def gradient(self, x: Array) -> Array:
        return (self.error_basis or self.basis).evaluate_rows(x)

    def moved(self, step: Array) -> PolynomialCurve:
        assert self.error_basis in (None, self.basis)
        with precise.use_precision():
            exact = self.exact + precise.convert_to_decimal(step)
        return PolynomialCurve(self.basis, float(exact[0]), exact)

    def slope(self, x: Array, predictor: int = 0) -> Array:
        return self.coefficients @ self.basis.evaluate_derivatives(x, predictor)

    def compute_power_coefficients(
        self, centres: Sequence[float] = (), widths: Sequence[float] = ()
    ) -> Array:
        """Return the coefficients of the powers of (x - centre)/width."""
        with precise.use_precision():
            matrix = self.basis.build_power_matrix(
                [*map(Decimal, centres)], [*map(Decimal, widths)]
            )
            return precise.round_to_float(matrix @ self.exact)
