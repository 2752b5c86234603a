"""Fitting a document. The GUI, the command line and `fit_file` share this code path."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from lsqgui.common.problems import FitError, UsageError
from lsqgui.common.progress import use_progress_callback
from lsqgui.data.table import Array, Index
from lsqgui.document.document import Document
from lsqgui.document.series import Series, build_named_spec, build_series_list, check_columns
from lsqgui.document.setup import Setup
from lsqgui.engine.live import LiveFit, fit_series
from lsqgui.engine.result import Result
from lsqgui.engine.sample import RowSelector, Sample


@dataclass(frozen=True)
class SeriesFit:
    series: Series
    outcome: Result | FitError
    revision: int  # document revision at the time of the fit
    is_preview: bool = False

    @property
    def document(self) -> Document:
        return self.series.document

    @property
    def setup(self) -> Setup:
        return self.series.setup

    @property
    def ok(self) -> bool:
        return isinstance(self.outcome, Result)

    @property
    def result(self) -> Result:
        if isinstance(self.outcome, FitError):
            raise self.outcome
        return self.outcome

    @property
    def is_final(self) -> bool:
        """Whether the result's per-row arrays match the current document and it is no preview."""
        is_current = self.revision == self.document.revision and len(self.result.sample) == len(
            self.document
        )
        return is_current and not self.is_preview

    def has_cached(self, name: str) -> bool:
        """Whether the per-row array `name` is cached in the result and is up to date."""
        return name in vars(self.result) and self.is_final

    def get_residuals(self, rows: RowSelector) -> Array:
        if self.has_cached("residuals"):
            return self.result.residuals[rows]
        return self.result.curve.residuals(self.series.get_x(rows), self.series.get_y(rows))


_MAX_INCREMENTAL_ROWS = 5000


class _FitGroup:
    """The `LiveFit` of each series of one setup. They share one copy of its columns."""

    def __init__(self, series: list[Series]) -> None:
        self.key = _get_cache_key(series)
        self.dirty_rows: list[Index] = []
        copies: dict[int, Sample] = {}
        self.live_fits = []
        for item in series:
            sample = item.build_sample()
            if item.column not in copies:
                copies[item.column] = sample.copy()
            shared = replace(copies[item.column], used=sample.used, held_out=sample.held_out)
            self.live_fits.append(LiveFit(shared, item.group_value))

    def apply_pending_changes(self, series: list[Series]) -> bool:
        """Apply the changed rows incrementally; return False if the group must be rebuilt."""
        cached_count = len(self.live_fits[0].sample)
        row_count = len(series[0].document)
        rows = np.concatenate([*self.dirty_rows, np.arange(cached_count, row_count)])
        if (
            self.key != _get_cache_key(series)
            or len(rows) > _MAX_INCREMENTAL_ROWS
            or (cached_count < row_count and len(series) > 1)
        ):
            return False
        rows = np.unique(rows)
        self.dirty_rows = []
        if len(rows):
            old_samples = [
                live_fit.sample[rows] if cached_count == row_count else None
                for live_fit in self.live_fits
            ]
            for live_fit, item, old in zip(self.live_fits, series, old_samples):
                live_fit.update_rows(rows, item.build_sample(rows), old)
        return True


def _get_cache_key(series: list[Series]) -> object:
    return series[0].setup.data_key, [item.group for item in series]


class Fitter:
    """`fit` and `invalidate_rows` may run on different threads; `fit` calls must not overlap."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._fit_groups: dict[int, _FitGroup] = {}

    def invalidate_rows(self, rows: Index | None) -> None:
        """Mark `rows` as changed; None means all. The caller must hold the document's lock."""
        if rows is None:
            self._fit_groups.clear()
        for index, fit_group in list(self._fit_groups.items()):
            if index >= len(self.document.fits):
                del self._fit_groups[index]
            elif rows is not None:
                fit_group.dirty_rows.append(rows)

    def precompute_updates(self) -> None:
        """Precompute for the next edit while idle. Call only on the fitting thread."""
        for live_fit in fit_group.live_fits if (fit_group := self._fit_groups.get(0)) else ():
            live_fit.precompute_next_degree()

    def fit_all(self, is_preview: bool = False) -> list[list[SeriesFit]]:
        """Fit the current setup and the pinned ones; return one list of series per setup."""
        return [
            series_fits
            for index in range(len(self.document.fits))
            if (series_fits := self.fit(index, is_preview))
        ]

    def fit(self, index: int = 0, is_preview: bool = False) -> list[SeriesFit]:
        document = self.document
        with document.lock, use_progress_callback(None):
            if index >= len(fits := document.fits):
                return []
            setup = fits[index]
            revision = document.revision
            series = build_series_list(document, setup)
            spec = build_named_spec(document, setup)
            try:
                check_columns(document, setup)
                if spec.share and len(series) < 2:
                    raise UsageError("needs_series")
            except FitError as error:
                return [SeriesFit(item, error, revision) for item in series]
            fit_group = self._fit_groups.get(index)
            if fit_group is None or not fit_group.apply_pending_changes(series):
                self._fit_groups.pop(index, None)
                fit_group = self._fit_groups[index] = _FitGroup(series)
                saved_minima = document.minima[index] if index < len(document.minima) else []
                for live_fit, values in zip(
                    fit_group.live_fits, saved_minima if not revision else []
                ):
                    with suppress(FitError):
                        live_fit.register_candidate(spec, values)
        outcomes = fit_series(fit_group.live_fits, spec, is_preview)
        return [
            SeriesFit(item, self._refine_error(item, outcome), revision, is_preview)
            for item, outcome in zip(series, outcomes)
        ]

    def _refine_error(self, series: Series, outcome: Result | FitError) -> Result | FitError:
        if (
            isinstance(outcome, FitError)
            and outcome.code == "no_points"
            and self.document.source_row_count
        ):
            with self.document.lock:
                for j in (*series.setup.x, series.column):
                    if (
                        j < len(self.document.table.columns)
                        and np.isnan(self.document.get_values(j)).all()
                    ):
                        if (column := self.document.get_column(j)).is_text:
                            return column.create_text_error()
                        return FitError("empty_column", name=column.label)
        return outcome
