"""Global minimisation on all rows: multistart search, repeated while residuals have structure."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lsqgui.engine.models.formula_curve import FormulaCurve
from lsqgui.engine.numerics.serial import has_structure
from lsqgui.engine.sample import Array, Points, subsample_rows
from lsqgui.engine.solution import compute_total_sum_of_squares, compute_weighted_residuals
from lsqgui.engine.solvers.batch import MinimisationTask, minimise_batch
from lsqgui.engine.solvers.canonical import canonicalise_parameters
from lsqgui.engine.solvers.condensing import sort_by_x
from lsqgui.engine.solvers.linear import EXACT_ROWS
from lsqgui.engine.solvers.marquardt import Minimum, minimise_cost
from lsqgui.engine.solvers.search import MultistartSearch

_RANKING_ROWS = 10_000
_MAX_SEARCHES = 12
_WINDOW_GROWTH = 1.3
_IMPROVEMENT_RATIO = 1 - 1e-6  # a cost must fall below this fraction to count as lower
_LARGE_DATA_STEP_TOLERANCE = 1e-6  # in standard errors
_EQUALITY_TOLERANCE = 1e-6  # relative, for values and costs
_EXACT_FIT_FRACTION = 1e-20  # unexplained fraction of the variance
_MISSED_WAVE_FRACTION = 0.25  # unexplained fraction of the variance
_NEGLIGIBLE_ROUNDING = 1e-6  # relative to the cost


def refine_minimum(
    task: MinimisationTask, points: Points, start: Array, damping: float = 0.0
) -> Minimum:
    """Run Levenberg-Marquardt from `start`; to full precision up to `EXACT_ROWS` rows."""
    tolerance = _LARGE_DATA_STEP_TOLERANCE if len(points.y) > EXACT_ROWS else 0.0
    return minimise_cost(task, points, start, tolerance, damping=damping)


class _GlobalSearch:
    def __init__(self, task: MinimisationTask, points: Points, starts: Array) -> None:
        self.task = task
        self.points = points
        self.starts = starts
        self.subset = points
        self.subset_task = task
        if len(points.y) > _RANKING_ROWS:
            self.subset = points.select_rows(subsample_rows(len(points.y), _RANKING_ROWS))
            self.subset_task = replace(task, ridge=task.ridge * _RANKING_ROWS / len(points.y))
        self.sorted_subset = sort_by_x(self.subset)
        self.search = MultistartSearch(task, points, starts)

    def _refine_candidates(self, candidates: Array) -> Minimum:
        task = self.subset_task
        points = self.points
        subset = self.subset
        if not len(candidates):
            return minimise_cost(self.task, points, np.ones(len(self.starts)), steps=0)
        if len(self.search.condensed_points.y) < len(
            points.y
        ):  # rank the candidates on unbinned rows
            band_limited_task = replace(task, max_frequency=self.search.task.max_frequency)
            # A subsample can miss a narrow peak that the bins preserve.
            if subset is points or task.formula.angles or points.x.shape[1] > 1:
                candidates, cost = minimise_batch(band_limited_task, subset, candidates, 12)
                candidates = candidates[np.argsort(cost)]
            else:
                subset = self.search.condensed_points
                task = self.search.task
        # Use the first candidate that is also defined on the rows outside the search.
        for candidate in candidates:
            if (
                best := refine_minimum(
                    self.task, points, canonicalise_parameters(task, subset, candidate)
                )
            ).cost < math.inf:
                break
        # Refinement may have left the canonical form.
        if subset is points and best.cost < math.inf:
            canonical = canonicalise_parameters(task, points, best.values)
            if not np.allclose(canonical, best.values, rtol=_EQUALITY_TOLERANCE, atol=0):
                refined = refine_minimum(self.task, points, canonical)
                best = refined if refined.cost <= best.cost * (1 + _EQUALITY_TOLERANCE) else best
        return best

    def _has_residual_structure(self, best: Minimum) -> bool:
        points = self.sorted_subset
        formula = self.task.formula
        residuals = compute_weighted_residuals(points, FormulaCurve(formula, best.values))
        unexplained = (
            residuals @ residuals / (compute_total_sum_of_squares(points, True) or math.inf)
        )
        # An unfitted oscillation with few points per period can resemble noise.
        missed_wave = bool(formula.angles) and unexplained > _MISSED_WAVE_FRACTION
        return bool(unexplained > _EXACT_FIT_FRACTION and (missed_wave or has_structure(residuals)))

    def _grow_window(self, centre: float, fraction: float) -> Array:
        """Search a window in which a chirp is nearly a sine, then refit as the window grows."""
        points = self.sorted_subset
        parameter_count = len(self.starts)
        row_count = len(points.y)

        def select_window(length: int) -> Points:
            start_index = round(centre * (row_count - length))
            return points.select_rows(slice(start_index, start_index + length))

        length = min(max(round(fraction * row_count), 4 * parameter_count), row_count)
        candidates = MultistartSearch(
            self.subset_task, select_window(length), self.starts
        ).find_best_minima()
        while length < row_count and len(candidates):
            length = min(math.ceil(length * _WINDOW_GROWTH), row_count)
            window = select_window(length)
            window = window.select_rows(subsample_rows(length, 1000))
            candidates, cost = minimise_batch(self.subset_task, window, candidates, 8)
            candidates = candidates[np.argsort(cost)[: np.count_nonzero(np.isfinite(cost))]]
        return candidates

    def _list_retries(self) -> Iterator[tuple[float, float] | None]:
        """Yield windows as (centre, fraction of the rows), and None for a search of all rows."""
        formula = self.task.formula
        if formula.has_chirp:
            yield from ((0, 0.2), (0.5, 0.2), (1, 0.2), (0, 0.07), (0.5, 0.07), (1, 0.07))
        nonlinear_count = len(formula.names) - formula.linear_count
        is_condensed = len(self.search.condensed_points.y) < len(self.points.y) and bool(
            formula.positions
        )
        if (
            formula.interchangeable_terms
            or formula.angles
            or is_condensed
            or not self.search.is_unanimous
        ):
            yield from [None] * (1 + nonlinear_count // 4)

    def find_minimum(self) -> Minimum:
        best = self._refine_candidates(self.search.find_best_minima())
        retries = list(self._list_retries())
        for _ in range(_MAX_SEARCHES):
            if not (best.cost < math.inf and self._has_residual_structure(best)):
                break
            if not retries:
                break
            window = retries.pop(0)
            candidates = (
                self._grow_window(*window) if window else self.search.find_lower_minima(best.values)
            )
            if (
                len(candidates)
                and (minimum := self._refine_candidates(candidates)).cost
                < best.cost * _IMPROVEMENT_RATIO
            ):
                # An improvement resets the retries.
                if not window and minimum.cost < 0.99 * best.cost:
                    retries = [retry for retry in self._list_retries() if retry is None]
                best = minimum
        return best


def find_global_minimum(task: MinimisationTask, points: Points, starts: Array) -> Minimum:
    """Return the lowest minimum found. `starts` has the user's start values, or NaN."""
    search = _GlobalSearch(task, points, starts)
    best = search.find_minimum()
    if best.cost == math.inf:
        return best
    scale = len(points.y) / len(search.subset.y)
    rounding = scale * float(task.compute_rounding_bound(search.subset, best.values[None])[0])
    if rounding <= _NEGLIGIBLE_ROUNDING * best.cost:
        return best
    # The search may have fitted the rounding error. Its gain from that is at most the bound.
    penalised_minimum = _GlobalSearch(
        replace(task, avoids_rounding=True), points, starts
    ).find_minimum()
    is_comparable = math.sqrt(penalised_minimum.cost) <= math.sqrt(1.05 * best.cost) + math.sqrt(
        rounding
    )
    return penalised_minimum if is_comparable else best
