"""Seeded multistart search with evolutionary resampling, so that start values are optional."""

from dataclasses import replace
from itertools import permutations

import numpy as np

from lsqgui.engine.expression.tree import has_calls
from lsqgui.engine.models.formula_curve import FormulaCurve
from lsqgui.engine.sample import Array, Points, subsample_rows
from lsqgui.engine.solvers.batch import (
    MinimisationTask,
    compute_candidate_costs,
    minimise_batch,
    project_candidates,
)
from lsqgui.engine.solvers.candidates import sample_starts_within_bounds
from lsqgui.engine.solvers.condensing import condense_points
from lsqgui.engine.solvers.periodogram import (
    find_high_frequency,
    list_likely_frequencies,
    measure_sampling,
)

_SPECTRUM_ROWS = 1_000_000
_SPLIT_COUNT = 10
_MIN_ROW_WEIGHT = 1e-9
_EQUAL_COST_TOLERANCE = 1e-5  # relative
_MIN_IMPROVEMENT = 1e-4  # relative cost reduction that resets `stalled_rounds`


class MultistartSearch:
    def __init__(self, task: MinimisationTask, points: Points, starts: Array) -> None:
        """`starts` has the user's start values, NaN where there is none."""
        self.formula = task.formula
        self.points = points
        self.starts = starts
        self.rng = np.random.default_rng(0)
        self.condensed_points = condense_points(points, bool(self.formula.angles))
        self.frequencies = np.ones(1)
        self.is_unanimous = False  # whether many candidates reached the same minimum
        weight_fraction = _sum_weights(self.condensed_points) / _sum_weights(points)
        self.task = replace(task, ridge=task.ridge * weight_fraction)
        self.max_frequency = np.inf
        if self.formula.angles or has_calls(self.formula.tree):
            self._find_frequencies()

    def _find_frequencies(self) -> None:
        x, y, _ = self.points.select_rows(subsample_rows(len(self.points.y), _SPECTRUM_ROWS))
        sampling = measure_sampling(x[:, 0])
        self.max_frequency = sampling.max_frequency
        self.frequencies = list_likely_frequencies(x[:, 0], y, self.max_frequency)
        if high_frequency := find_high_frequency(x[:, 0], y, sampling):
            self.max_frequency = high_frequency + 2 * np.pi / np.ptp(x[:, 0])
            self.frequencies = np.append(self.frequencies, np.full(60, high_frequency))
        limits = np.array([self.task.lower, self.task.upper, self.starts])
        # A user's bound or start value for a frequency may select an alias.
        if not np.isfinite(limits[:, self.formula.linear_count :]).any():
            self.task = replace(self.task, max_frequency=self.max_frequency)

    def _sample_candidates(
        self, fixed_values: Array, residuals: Array, frequencies: Array
    ) -> Array:
        row_weights = np.square(residuals / (np.abs(residuals).max() or 1)) + _MIN_ROW_WEIGHT
        return sample_starts_within_bounds(
            self.task, self.condensed_points, self.rng, fixed_values, row_weights, frequencies
        )

    def _minimise_candidates(
        self, candidates: Array, start_count: int, max_steps: int, *extra_starts: Array
    ) -> tuple[Array, Array]:
        """Minimise from the best `candidates`, a random sample of others, and `extra_starts`."""
        values, cost = compute_candidate_costs(self.task, self.condensed_points, candidates)
        order = np.argsort(cost)[: max(1, np.count_nonzero(np.isfinite(cost)))]
        others = order[start_count // 2 : max(start_count, len(order) * 2 // 3)]
        selected = np.append(
            order[: start_count // 2], self.rng.permutation(others)[: start_count // 2]
        )
        return minimise_batch(
            self.task,
            self.condensed_points,
            np.vstack([values[selected], *extra_starts]),
            max_steps,
        )

    def _run_multistart(self) -> tuple[Array, Array]:
        parameter_count = len(self.formula.names)
        nonlinear_count = parameter_count - self.formula.linear_count
        fixed_values = np.full(
            (min(150 * nonlinear_count * nonlinear_count, 1500), parameter_count), np.nan
        )
        fixed_values[::2] = self.starts
        y = self.condensed_points.y
        candidates = self._sample_candidates(fixed_values, y - np.median(y), self.frequencies)
        return self._minimise_candidates(candidates, min(8 + 12 * nonlinear_count, 64), 30)

    def find_best_minima(self) -> Array:
        """Return the best distinct minima, best first; empty if the formula is never defined."""
        values, cost = self._evolve_population(*self._run_multistart(), stops_if_unanimous=True)
        return values[np.isfinite(cost)]

    def find_lower_minima(self, best: Array) -> Array:
        """Return minima lower than `best`, from new samples, rebinning where `best` fits worst."""
        if len(self.condensed_points.y) < len(self.points.y) and not self.formula.angles:
            self.condensed_points = condense_points(
                self.points, False, FormulaCurve(self.formula, best)
            )
        incumbent, incumbent_cost = minimise_batch(self.task, self.condensed_points, best[None], 10)
        values, cost = self._run_multistart()
        values, cost = self._evolve_population(
            np.vstack([incumbent, values]), np.append(incumbent_cost, cost)
        )
        return values[cost < incumbent_cost * (1 - _EQUAL_COST_TOLERANCE)]

    def _evolve_population(
        self, values: Array, cost: Array, stops_if_unanimous: bool = False
    ) -> tuple[Array, Array]:
        nonlinear_count = len(self.formula.names) - self.formula.linear_count
        stalled_rounds = 0
        for _ in range(3 + 3 * nonlinear_count):
            self.is_unanimous = bool(
                np.count_nonzero(cost <= cost.min() * (1 + _EQUAL_COST_TOLERANCE))
                > 4 * nonlinear_count
            )
            if not np.isfinite(cost.min()) or stalled_rounds >= min((nonlinear_count + 1) // 2, 4):
                break
            if self.is_unanimous and stops_if_unanimous:
                break
            values, cost = _select_distinct(values, cost, 6)
            new_values, new_cost = self._minimise_candidates(
                self._resample_minima(values),
                min(8 * nonlinear_count, 40),
                25,
                self._split_terms(values[0]),
            )
            stalled_rounds = (
                0 if new_cost.min() < cost[0] * (1 - _MIN_IMPROVEMENT) else stalled_rounds + 1
            )
            values = np.vstack([values, new_values])
            cost = np.append(cost, new_cost)
        values, cost = _select_distinct(values, cost, 4)
        return _select_distinct(*minimise_batch(self.task, self.condensed_points, values, 60), 4)

    def _split_terms(self, best: Array) -> Array:
        """Propose splitting a term, which may cover two peaks, in place of another like term."""
        proposals = []
        for terms in self.formula.interchangeable_terms:
            for source, target in permutations(terms, 2):
                proposal = best.copy()
                first, *others = best[source]
                if source[0] in self.formula.positions and others:
                    offset = others[0] * self.rng.uniform(0.3, 0.9)
                    proposal[source[1]] *= 0.7
                    pair = first - offset, first + offset
                else:
                    pair = first * self.rng.uniform(0.5, 1), first / self.rng.uniform(0.5, 1)
                proposal[target] = proposal[source]
                proposal[[source[0], target[0]]] = pair
                proposals.append(proposal)
        if not proposals:
            return np.zeros((0, len(best)))
        values, cost = compute_candidate_costs(
            self.task, self.condensed_points, np.array(proposals)
        )
        return values[np.argsort(cost)[:_SPLIT_COUNT]]

    def _resample_minima(self, minima: Array) -> Array:
        """Copy rows of `minima`, resampling one term or two parameters where the fit is worst."""
        formula = self.formula
        linear_count = self.formula.linear_count
        candidate_count = min(100 * (len(formula.names) - linear_count), 600)
        fixed_values = minima[np.minimum(self.rng.geometric(0.5, candidate_count), len(minima)) - 1]
        terms = [[name in slope.parameters for name in formula.names] for slope in formula.slopes]
        terms = [term for term in terms[:linear_count] if any(term)]
        resamples_term = (np.arange(candidate_count) % 2 == 0) & (len(terms) > 1)
        for column in self.rng.integers(linear_count, len(formula.names), (2, candidate_count)):
            fixed_values[~resamples_term, column[~resamples_term]] = np.nan
        if resamples_term.any():
            term_masks = self.rng.choice(np.array(terms), candidate_count)
            fixed_values[term_masks & resamples_term[:, None]] = np.nan
        residuals = project_candidates(self.task, self.condensed_points, minima[:1]).residuals[0]
        frequencies = self.frequencies
        if formula.angles:
            x = self.condensed_points.x[:, 0]
            max_frequency = min(self.max_frequency, 4 * measure_sampling(x).max_frequency)
            frequencies = np.append(
                frequencies, list_likely_frequencies(x, residuals, max_frequency)
            )
        return self._sample_candidates(fixed_values, residuals, frequencies)


def _sum_weights(points: Points) -> float:
    return (
        len(points.y)
        if points.sqrt_weights is None
        else float(points.sqrt_weights @ points.sqrt_weights)
    )


def _select_distinct(values: Array, cost: Array, max_count: int) -> tuple[Array, Array]:
    order = np.argsort(cost, kind="stable")
    is_distinct = np.append(True, np.diff(cost[order]) > _EQUAL_COST_TOLERANCE * cost[order][:-1])
    return values[order[is_distinct][:max_count]], cost[order[is_distinct][:max_count]]
