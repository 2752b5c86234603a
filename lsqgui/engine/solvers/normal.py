"""Polynomial normal equations by Cholesky in 57-digit arithmetic, with ridge and lasso."""

import math
from decimal import Context, Decimal, getcontext
from functools import partial
from operator import mul
from typing import NamedTuple

import numpy as np

from lsqgui.common.problems import FitError
from lsqgui.engine.models.polynomial import PolynomialCurve, compute_unit_scaling
from lsqgui.engine.numerics import precise
from lsqgui.engine.numerics.precise import ONE, ZERO, DecimalArray
from lsqgui.engine.sample import Array
from lsqgui.engine.solution import Solution
from lsqgui.engine.solvers.gram import Gram
from lsqgui.engine.solvers.lasso import solve_lasso
from lsqgui.engine.spec import Spec

# Relative squared pivot below which a column is linearly dependent.
_DEPENDENCE_TOLERANCE = Decimal("1e-24")
_LOW_PRECISION = Context(prec=19, traps=[])
_MAX_EXTRA_DIGITS = 1300  # the squares of all floats span fewer
_MIN_COLLINEAR_CONTRIBUTION = Decimal("1e-12")
_RELATIVE_REGULARISATION = Decimal("1e-40")
_ABSOLUTE_REGULARISATION = Decimal("1e-900")
_FLOAT_REGULARISATION = 1e-13
_PENALISED_ROUNDING = 1e-50  # relative error of a penalised coefficient

PenaltyScales = tuple[float, float]


class BoundedSolution(NamedTuple):
    solution: Solution
    error: float  # from the sums' rounding, relative to the standard errors and the RSS
    condition: float


class SingularMatrixError(Exception):
    """The terms at the indices in `args[0]` are linearly dependent."""


def solve_sums(gram: Gram, spec: Spec, units: PenaltyScales | None = None) -> BoundedSolution:
    """Solve the normal equations. `units` overrides the penalty scales derived from `gram`."""
    with precise.use_precision(_count_extra_digits(gram, spec)), np.errstate(all="ignore"):
        return _NormalEquations(gram, spec, units).solve()


def _compute_penalty_transform(gram: Gram, spec: Spec) -> DecimalArray:
    if spec.penalty_on == "raw":
        return gram.basis.build_power_matrix()
    return gram.basis.build_power_matrix(*compute_unit_scaling(gram.domain, gram.intercept))


def _count_decades(gram: Gram, spec: Spec) -> int:
    with precise.use_precision():
        sizes = [value * value for value in _compute_penalty_transform(gram, spec).flat]
        squares = gram.sums.diagonal()[:-1]
        sizes += list(squares / (squares[0] if spec.penalty_on == "scaled" else ONE))
    exponents = [value.adjusted() for value in sizes if value]
    return max(exponents) - min(exponents)


def _count_extra_digits(gram: Gram, spec: Spec) -> int:
    """Return the extra digits needed to add the penalty to the sums without losing either."""
    if not spec.penalised:
        return 0
    extra = gram.get_or_compute(spec.penalty_on, partial(_count_decades, gram, spec))
    extra += abs(round(math.log10(spec.ridge or 1)))
    if extra > _MAX_EXTRA_DIGITS:
        raise FitError("coefficients_out_of_range")
    return math.ceil(extra / precise.DIGITS_PER_WORD) * precise.DIGITS_PER_WORD


class _NormalEquations:
    def __init__(self, gram: Gram, spec: Spec, units: PenaltyScales | None) -> None:
        self.gram = gram
        self.spec = spec
        self.free = free = slice(0 if gram.intercept else 1, len(gram.basis))
        self.sums = sums = gram.sums
        self.normal = sums[free, free]
        self.moments = sums[free, -1]
        self.pilot = precise.convert_to_decimal(gram.pilot)
        # With an intercept the constant term has no effect here; without one it is zero.
        y = [ZERO, *self.pilot[1:], ONE]
        products = [precise.compute_dot_product(row, y) for row in sums.tolist()]
        weight = sums[0, 0]
        squares = precise.compute_dot_product(y, products)
        centred_squares = max(squares - products[0] * products[0] / weight, ZERO)
        self.total = centred_squares if gram.intercept else squares
        self.pilot[0] += Decimal(gram.offset)
        # Multiplying by the mean weight is the same as scaling the weights to mean 1.
        mean_weight = float(weight / gram.n)
        y_deviation = float((centred_squares / weight).sqrt(_LOW_PRECISION))
        self.units = units or (
            (mean_weight, mean_weight * y_deviation) if spec.penalty_on == "scaled" else (1.0, 1.0)
        )

    def _solve_unpenalised(self) -> tuple[DecimalArray, DecimalArray, float]:
        """Return the step from the pilot, a square root of the inverse, and the parameter count."""
        lower = precise.compute_cholesky(self.normal, _DEPENDENCE_TOLERANCE)
        if not all(lower.diagonal()):
            dependent_index = list(lower.diagonal()).index(ZERO)
            coefficients = precise.solve_positive_definite(
                self.normal[:dependent_index, :dependent_index],
                self.normal[:dependent_index, dependent_index],
            )
            contributions = coefficients * coefficients * self.normal.diagonal()[:dependent_index]
            threshold = self.normal[dependent_index, dependent_index] * _MIN_COLLINEAR_CONTRIBUTION
            involved = [*np.flatnonzero(contributions > threshold), dependent_index]
            raise SingularMatrixError([self.free.start + int(index) for index in involved])
        root = precise.invert_upper(lower.T)
        return root @ (root.T @ self.moments), root, float(len(root))

    def _transform_to_penalty_basis(
        self,
    ) -> tuple[DecimalArray, DecimalArray, DecimalArray, DecimalArray]:
        """Return the λ-independent back-transform, normal matrix, moments and Cholesky factor."""
        back_transform = precise.invert_upper(
            _compute_penalty_transform(self.gram, self.spec)[self.free, self.free]
        )
        moments = back_transform.T @ (self.moments + self.normal @ self.pilot[self.free])
        return (
            back_transform,
            back_transform.T @ self.normal @ back_transform,
            moments,
            precise.compute_cholesky(self.normal, _DEPENDENCE_TOLERANCE),
        )

    def _solve_penalised(self) -> tuple[DecimalArray, DecimalArray, DecimalArray]:
        """Return the step, a square root of the penalised inverse, and the shrinkage factor."""
        spec = self.spec
        free = self.free
        cache_key = spec.penalty_on, getcontext().prec
        back_transform, normal, moments, lower = self.gram.get_or_compute(
            cache_key, self._transform_to_penalty_basis
        )
        penalty_factors = np.full(len(normal), ONE)
        penalty_factors[0] = ZERO if spec.penalty_on == "scaled" and self.gram.intercept else ONE
        ridge = penalty_factors * Decimal(spec.ridge) * Decimal(self.units[0])
        system = normal + np.diag(ridge)
        active = np.arange(len(normal))
        if spec.lasso:  # regularise: the matrix is singular with more terms than points
            system += np.diag(
                system.diagonal() * _RELATIVE_REGULARISATION + _ABSOLUTE_REGULARISATION
            )
            penalties = penalty_factors * Decimal(spec.lasso) * Decimal(self.units[1])
            start = _solve_lasso_in_floats(system, moments, penalties)
            coefficients = solve_lasso(
                system, moments, penalties, start, precise.solve_positive_definite
            )
            active = np.flatnonzero((coefficients != 0) | (penalty_factors == 0))
        inverse = precise.invert_lower(precise.compute_cholesky(system[np.ix_(active, active)]))
        if not spec.lasso:
            coefficients = inverse.T @ (inverse @ moments)
        root = (
            back_transform[:, active] @ inverse.T
            if len(active)
            else precise.build_zero_matrix(len(back_transform), 1)
        )
        shrinkage = root.T @ lower
        return back_transform @ coefficients - self.pilot[free], root, shrinkage

    def solve(self) -> BoundedSolution:
        gram = self.gram
        spec = self.spec
        free = self.free
        if spec.penalised:
            step, inverse_root, shrinkage = self._solve_penalised()
            root = inverse_root @ shrinkage
            parameter_count = float((shrinkage * shrinkage).sum())
        else:
            step, root, parameter_count = self._solve_unpenalised()
            inverse_root = root
        coordinates = self.pilot.copy()
        coordinates[free] += step
        normal = self.normal.tolist()
        steps = step.tolist()
        slopes = [
            2 * m - precise.compute_dot_product(row, steps)
            for m, row in zip(self.moments.tolist(), normal)
        ]
        rss = self.sums[-1, -1] - precise.compute_dot_product(steps, slopes)
        to_monomials = gram.basis.build_power_matrix()[free, free]
        exact_values = to_monomials @ coordinates[free]
        parameter_root = precise.round_to_float(to_monomials @ root)
        leverage_root = self._pad_intercept_row(inverse_root)
        band_root = self._pad_intercept_row(root) if spec.penalised else leverage_root

        # First-order bounds on the effect of rounding in the sums on variances, RSS and curve.
        *errors, y_error = map(math.sqrt, gram.error[free.start :])
        row_norms = [math.hypot(*row) for row in leverage_root[free].tolist()]
        variance_error = _compute_scaled_squared_norm(errors, row_norms)
        residual_error = y_error + sum(abs(float(b)) * error for b, error in zip(steps, errors))
        rss_error = residual_error * residual_error
        curve_error = math.sqrt(variance_error * rss_error) + math.sqrt(gram.remainder_error)
        if float(rss) <= rss_error + gram.remainder_error:
            rss = ZERO
            error = math.inf if rss_error else variance_error
        else:
            standardised_error = curve_error / math.sqrt(float(rss) / gram.n)
            error = max(variance_error, rss_error / float(rss), standardised_error / 50)

        # Set coefficients that are below their rounding error to exactly 0.
        if spec.penalised:
            sizes = abs(to_monomials) @ (abs(coordinates) + abs(self.pilot))[free]
            noise = [float(size) * _PENALISED_ROUNDING for size in sizes]
        else:
            noise_scale = curve_error if gram.extended else 0.0
            noise = [math.hypot(*row) * noise_scale for row in parameter_root.tolist()]
        denoised = [ZERO if abs(float(b)) < e else b for b, e in zip(exact_values.tolist(), noise)]
        values = [*map(float, denoised)]
        has_underflow = not spec.penalised and any(b and b.adjusted() < -306 for b in denoised)
        if has_underflow or not all(map(math.isfinite, [*values, parameter_count])):
            raise FitError("coefficients_out_of_range")

        solution = Solution(
            curve=PolynomialCurve(gram.basis, gram.offset, coordinates),
            names=tuple(f"c{index}" for index in range(len(coordinates))[free]),
            values=np.array(values),
            covariance_factor=parameter_root,
            band_factor=band_root,
            leverage_factor=leverage_root,
            n=gram.n,
            parameter_count=parameter_count,
            rss=float(rss),
            explained=float(self.total - rss) if len(coordinates) > 1 or spec.penalised else 0.0,
            centred=gram.intercept,
            log_weights=gram.log_weights,
            domain=gram.domain,
            variance_inflation=self._compute_variance_inflation(to_monomials, parameter_root),
            penalty_units=self.units,
        )
        column_norms = [math.sqrt(abs(row[i])) for i, row in enumerate(normal)]
        return BoundedSolution(
            solution, error, _compute_scaled_squared_norm(column_norms, row_norms)
        )

    def _pad_intercept_row(self, root: DecimalArray) -> Array:
        """Round `root` to floats, and prepend a zero row if there is no intercept."""
        rounded = precise.round_to_float(root)
        return rounded if self.gram.intercept else np.vstack([np.zeros(root.shape[1]), rounded])

    def _compute_variance_inflation(
        self, to_monomials: DecimalArray, parameter_root: Array
    ) -> Array | None:
        """Return the variance inflation factors; None for one predictor or a penalised fit."""
        if self.gram.domain.shape[1] == 1 or self.spec.penalised:
            return None
        terms = precise.invert_upper(to_monomials)
        products = self.normal @ terms
        squares = (terms * products).sum(axis=0)
        if self.gram.intercept:
            squares -= products[0] * products[0] / self.normal[0, 0]
            squares[0] = Decimal("NaN")
        return precise.round_to_float(squares) * np.square(parameter_root).sum(axis=1)


def _compute_scaled_squared_norm(sizes: list[float], scales: list[float]) -> float:
    return sum(value * value for value in map(mul, sizes, scales))


def _solve_lasso_in_floats(
    normal: DecimalArray, moments: DecimalArray, penalties: DecimalArray
) -> DecimalArray:
    """Solve in float64 for a cheap warm start, which usually has the correct active set."""
    norms = np.array([value.sqrt() for value in normal.diagonal()])
    regularisation = _FLOAT_REGULARISATION * np.eye(len(norms))
    scaled_normal = precise.round_to_float(normal / norms / norms[:, None]) + regularisation
    coefficients = solve_lasso(
        scaled_normal,
        precise.round_to_float(moments / norms),
        precise.round_to_float(penalties / norms),
        0 * scaled_normal[0],
    )
    return precise.convert_to_decimal(np.nan_to_num(coefficients, posinf=0, neginf=0)) / norms
