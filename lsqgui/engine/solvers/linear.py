"""Polynomial least squares by normal equations, with adaptive precision.

Up to `EXACT_ROWS` rows, the sums use double-double arithmetic. Above that, float64 is tried first
and accepted only if its error bound is far below the standard errors.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from lsqgui.common.problems import FitError
from lsqgui.engine.models.polynomial import (
    PolynomialCurve,
    Powers,
    format_term,
    list_polynomial_terms,
)
from lsqgui.engine.sample import Array, Points
from lsqgui.engine.solution import Curve, Solution, compute_weighted_residuals
from lsqgui.engine.solvers.gram import Gram
from lsqgui.engine.solvers.normal import (
    BoundedSolution,
    PenaltyScales,
    SingularMatrixError,
    solve_sums,
)
from lsqgui.engine.spec import Spec

EXACT_ROWS = 10_000
_MIN_PRECOMPUTE_ROWS = 200_000
_FLOAT_TOLERANCE = 1e-8
_EXACT_TOLERANCE = 1e-18
_ACCEPTABLE_CONDITION = 1e6
_MAX_CONDITION_GROWTH = 100


def list_spec_terms(spec: Spec) -> tuple[Powers, ...]:
    return list_polynomial_terms(len(spec.variables), spec.degree, spec.cross_terms)


def _fit_polynomial(
    points: Points, spec: Spec, units: PenaltyScales | None = None, rough: bool = False
) -> tuple[Gram, BoundedSolution]:
    if spec.degree == 0 and not spec.intercept:
        raise FitError("nothing_to_fit")
    if not len(points.y):
        raise FitError("no_points")
    terms = list_spec_terms(spec)
    stages = [(False, False), (True, False), (True, True)]
    for scan_all_rows, extended in stages[0 if rough or len(points.y) > EXACT_ROWS else 2 :]:
        gram = Gram(points, terms, spec.intercept, scan_all_rows=scan_all_rows, extended=extended)
        if scan_all_rows and not spec.penalised and points.x.shape[1] == 1:
            _require_distinct_x(points, len(gram.basis.node_rows), spec)
        try:
            attempt = solve_sums(gram, spec, units)
        except SingularMatrixError as error:
            if extended:
                names = [format_term(terms[i], spec.variables) for i in error.args[0] if i]
                code = "collinear" if len(names) > 1 else "constant_term"
                raise FitError(code, names=names) from None
            continue
        if attempt.error < _FLOAT_TOLERANCE or extended:
            break
    return gram, attempt


def _require_distinct_x(points: Points, distinct_count: int, spec: Spec) -> None:
    required_count = spec.degree + 1 if spec.intercept else spec.degree
    if distinct_count >= required_count:
        return
    if len(points.y) > 1 and np.ptp(points.x) == 0:
        raise FitError("constant_x", value=float(points.x[0, 0]))
    code = "too_few_x" if spec.intercept else "too_few_nonzero_x"
    raise FitError(code, degree=spec.degree, needed=required_count, found=distinct_count)


class PolynomialSolver:
    linear = True

    def __init__(self, spec: Spec) -> None:
        self.spec = spec

    def solve(self, points: Points, last: Solution | None = None) -> Solution:
        return _fit_polynomial(points, self.spec)[1].solution

    def refine(self, points: Points, last: Solution, rough: bool = False) -> Solution:
        return _fit_polynomial(points, self.spec, last.penalty_units, rough)[1].solution

    def describe(self, points: Points, curve: Curve) -> Solution:
        least_squares = _fit_polynomial(points, self.spec, rough=True)[1].solution
        assert isinstance(curve, PolynomialCurve) and isinstance(
            least_squares.curve, PolynomialCurve
        )
        residuals = compute_weighted_residuals(points, curve)
        rss = float(residuals @ residuals)
        return replace(
            least_squares,
            curve=replace(curve, error_basis=least_squares.curve.basis),
            values=curve.compute_power_coefficients()[0 if self.spec.intercept else 1 :],
            rss=rss,
            explained=least_squares.explained + least_squares.rss - rss,
        )


class GramCache:
    """Caches the Gram matrix, so that an edit, a new λ or a lower degree needs no data pass."""

    def __init__(self) -> None:
        self._gram: Gram | None = None
        self._is_edited = False
        self._condition = math.inf

    def clear_sums(self) -> None:
        self._gram = None

    def replace_rows(self, old: Points, new: Points, get_domain: Callable[[], Array]) -> None:
        """Replace the rows `old` by `new`. Call `get_domain` only if an extreme x was removed."""
        gram = self._gram
        self._gram = None
        if gram is None or len(old.y) + len(new.y) > min(max(gram.n // 1000, 2), 5000):
            return
        if gram.n <= len(gram.basis):  # a downdate is inaccurate without a redundant row
            return
        if not (gram.update_rows(old, -1) and gram.update_rows(new, +1)):
            return
        extremes = np.vstack([gram.domain, new.x])
        is_extreme_removed = (old.x[:, None] == gram.domain).any() and not np.array_equal(
            old.x, new.x
        )
        gram.domain = (
            get_domain()
            if is_extreme_removed
            else np.array([extremes.min(axis=0), extremes.max(axis=0)])
        )
        self._gram = gram
        self._is_edited = True

    def solve_polynomial(
        self, read_points: Callable[[], Points], spec: Spec, is_preview: bool
    ) -> Solution:
        """Solve from the cached sums if they are accurate enough, or else call `read_points`."""
        if self._gram and self._is_edited and self._gram.n <= EXACT_ROWS and not is_preview:
            self._gram = None  # recompute, to match a new fit in every digit
        if solution := self._solve_from_cache(spec):
            return solution
        self._gram = None
        self._gram, attempt = _fit_polynomial(read_points(), spec)
        self._is_edited = False
        self._condition = attempt.condition
        return attempt.solution

    def precompute_next_degree(self, read_points: Callable[[], Points], spec: Spec) -> None:
        """Precompute the sums for `spec.degree + 1`, which also give every lower degree."""
        gram = self._gram
        terms = list_spec_terms(spec)
        if not gram or gram.n < _MIN_PRECOMPUTE_ROWS or gram.extended or gram.basis.terms != terms:
            return
        with suppress(FitError):
            higher_terms = list_spec_terms(replace(spec, degree=spec.degree + 1))
            higher_gram = Gram(
                read_points(), higher_terms, spec.intercept, scan_all_rows=False, extended=False
            )
            if (
                attempt := _try_solve_sums(higher_gram.truncate_terms(len(terms)), spec)
            ) and _is_accurate(attempt):
                self._gram = higher_gram
                self._is_edited = False
                self._condition = attempt.condition

    def _solve_from_cache(self, spec: Spec) -> Solution | None:
        gram = self._gram
        terms = list_spec_terms(spec)
        if not gram or not gram.n or gram.intercept != spec.intercept:
            return None
        first_term = 0 if spec.intercept else 1
        is_truncated = gram.n > EXACT_ROWS and first_term < len(terms) < len(gram.basis)
        gram = (
            gram.get_or_compute(terms, partial(gram.truncate_terms, len(terms)))
            if is_truncated
            else gram
        )
        if gram.basis.terms != terms or not (attempt := _try_solve_sums(gram, spec)):
            return None
        if not self._is_edited:
            return (
                attempt.solution
                if _is_accurate(attempt) or (gram.extended and not is_truncated)
                else None
            )
        # Edits can make the basis ill-conditioned, and the curve is evaluated in float64.
        is_well_conditioned = attempt.condition < max(
            _ACCEPTABLE_CONDITION, _MAX_CONDITION_GROWTH * self._condition
        )
        return attempt.solution if _is_accurate(attempt) and is_well_conditioned else None


def _try_solve_sums(gram: Gram, spec: Spec) -> BoundedSolution | None:
    try:
        return solve_sums(gram, spec)
    except SingularMatrixError, FitError:
        return None


def _is_accurate(attempt: BoundedSolution) -> bool:
    is_small = attempt.solution.n <= EXACT_ROWS
    return attempt.error < (_EXACT_TOLERANCE if is_small else _FLOAT_TOLERANCE)
