"""Incremental fitting of a sample that is being edited. A single fit uses the same class."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from lsqgui.common.problems import FitError
from lsqgui.engine import pipeline
from lsqgui.engine.result import Result
from lsqgui.engine.sample import Array, Index, Sample
from lsqgui.engine.solution import Solution
from lsqgui.engine.solvers.linear import GramCache
from lsqgui.engine.spec import AUTO, Spec
from lsqgui.engine.weights import build_weighted_points


class LiveFit:
    """Owns `sample` and mutates it in place. Not thread-safe."""

    def __init__(self, sample: Sample, group_value: float | None = None) -> None:
        self.sample = sample
        self.group_value = group_value
        self._cached_sums = GramCache()
        self._cached_weighting: str | None = None  # the weighting of _cached_sums
        self._previous_fit: tuple[Spec, Result] | None = None  # the requested spec and its result

    def update_rows(self, rows: Index, new: Sample, old: Sample | None = None) -> None:
        """Overwrite `rows` with `new`, extending the sample for indices past its end.

        Pass `old` if the columns are shared with another fit that has already overwritten them.
        """
        if len(rows) and rows.max() >= len(self.sample):
            self.sample = self.sample.pad_to_length(int(rows.max()) + 1)
        old = self.sample[rows] if old is None else old
        for name, column in self.sample.get_columns().items():
            column[rows] = getattr(new, name)
        weighting = self._cached_weighting
        self._cached_weighting = None
        if weighting is None:
            return
        try:
            old_points = build_weighted_points(old, weighting)
            new_points = build_weighted_points(new, weighting)
        except FitError:
            return  # the next fit validates all rows and reports the invalid one
        self._cached_sums.replace_rows(old_points, new_points, self._compute_domain)
        self._cached_weighting = weighting

    def _compute_domain(self) -> Array:
        x = self.sample.x
        used = self.sample.used[:, None]
        where = True if used.all() else used
        x_min = x.min(axis=0, where=where, initial=np.inf)
        return np.array([x_min, x.max(axis=0, where=where, initial=-np.inf)])

    def register_candidate(self, spec: Spec, values: Sequence[float]) -> None:
        """Register `values` as a candidate; `fit` keeps it unless multistart matches its cost."""
        if spec.model is None or spec.ridge == AUTO:
            return
        from lsqgui.engine.solvers.framed import FramedSolver

        spec = self.bind_group(spec)
        solver = FramedSolver(spec)
        if len(values) == len(names := solver.uncentred_solver.names):
            points = build_weighted_points(self.sample, "none")
            solution = solver.restore_solution(points, dict(zip(names, values)))
            self._previous_fit = spec, Result(solution, spec, self.sample)

    def bind_group(self, spec: Spec) -> Spec:
        return spec if spec.group_name is None else replace(spec, group_value=self.group_value)

    def fit(self, spec: Spec, is_preview: bool = False) -> Result:
        """Fit `spec`. With `is_preview`, warm-start from the previous result without a search."""
        if conflict := spec.find_conflict(self.sample.x_sigma is not None):
            raise conflict
        spec = self.bind_group(spec)
        requested_spec = spec
        previous = None
        if self._previous_fit and replace(self._previous_fit[0], ridge=spec.ridge) == spec:
            previous = self._previous_fit[1]
        if AUTO in (spec.ridge, spec.lasso) or (spec.degree == AUTO and spec.model is None):
            from lsqgui.engine.selection.automatic import resolve_auto_options

            can_reuse_spec = (
                is_preview and previous and self._previous_fit and self._previous_fit[0] == spec
            )
            spec = (
                previous.spec
                if can_reuse_spec and previous
                else resolve_auto_options(self.sample, spec)
            )
        has_same_degree = previous and previous.spec.degree == spec.degree
        solution = self._solve_spec(
            spec, previous.solution if previous and has_same_degree else None, is_preview
        )
        is_degree_chosen = requested_spec.degree == AUTO and spec.model is None
        self._previous_fit = requested_spec, Result(solution, spec, self.sample, is_degree_chosen)
        return self._previous_fit[1]

    def precompute_next_degree(self) -> None:
        """Precompute the sums for the next degree; call this when idle."""
        if self._previous_fit and self._cached_weighting is not None:
            spec = self._previous_fit[1].spec
            self._cached_sums.precompute_next_degree(
                lambda: build_weighted_points(self.sample, spec.weighting), spec
            )

    def _solve_spec(self, spec: Spec, previous: Solution | None, is_preview: bool) -> Solution:
        sample = self.sample
        solver = pipeline.create_solver(spec)
        if spec.weighting != self._cached_weighting:
            self._cached_sums.clear_sums()
        if not pipeline.is_plain_polynomial(sample, spec):
            self._cached_weighting = None
            is_warm_start = is_preview and previous is not None
            return pipeline.solve_sample(
                solver, sample, spec, previous, warm_start=is_warm_start, approximate=is_warm_start
            )
        self._cached_weighting = spec.weighting
        solution = self._cached_sums.solve_polynomial(
            lambda: build_weighted_points(sample, spec.weighting), spec, is_preview
        )
        if not spec.lasso:
            return solution
        return replace(solution, refit=partial(pipeline.refit_curve, solver, spec, None))


def fit_series(
    series: Sequence[LiveFit], spec: Spec, is_preview: bool = False
) -> list[Result | FitError]:
    """Return a `Result` or a `FitError` for each element of `series`."""
    outcomes: list[Result | FitError] = []
    has_shared_parameters = bool(spec.share) and len(series) > 1
    for live_fit in series:
        try:
            outcomes.append(live_fit.fit(spec, is_preview))
        except FitError as error:
            outcomes.append(error.with_traceback(None))
    if not has_shared_parameters or spec.find_conflict(series[0].sample.x_sigma is not None):
        return outcomes
    from lsqgui.engine.sharing import fit_shared

    samples = [live_fit.sample for live_fit in series]
    specs = [live_fit.bind_group(spec) for live_fit in series]
    try:
        return [*fit_shared(samples, specs, outcomes, is_preview)]
    except FitError as error:
        return [error.with_traceback(None)] * len(series)
