"""Applies undoable edits, requests fits, and notifies the views of changes."""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from enum import Flag, auto
from functools import partial, reduce
from operator import or_
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoStack

from lsqgui.data.table import Index
from lsqgui.document.document import DELETED, Document
from lsqgui.document.edits import (
    Edit,
    SetColumn,
    SetFits,
    SetOrder,
    SetRows,
    count_written_rows,
    flatten_edit,
)
from lsqgui.document.fitter import Fitter, SeriesFit
from lsqgui.document.row_mapping import RowMapping
from lsqgui.document.setup import Setup
from lsqgui.engine.solution import Curve
from lsqgui.gui.analysis import FitAnalysis, Fits
from lsqgui.gui.history import UndoStep
from lsqgui.gui.jobs import Worker, run_with_progress
from lsqgui.gui.scheduler import FitScheduler

_NO_ROWS = np.zeros(0, np.intp)
_LARGE_POINT_COUNT = 100_000  # above this, no full scan runs on the GUI thread
_MAX_AWAITED_ROWS = 2_000_000  # above this, no view waits for a full scan
# From an edit to the start of painting; with painting, the total must stay under 0.1 s.
_REDRAW_TIMEOUT_SECONDS = 0.06
_BLOCKING_TASK_ROWS_FACTOR = 5  # multiples of _LARGE_POINT_COUNT that run on the GUI thread
_ASSUMED_GROUP_COUNT = 10
_LOCK_TIMEOUT_SECONDS = 0.005


class Change(Flag):
    DOCUMENT = auto()  # the document was replaced
    COLUMNS = auto()
    ROWS = auto()  # the set or order of visible rows
    CELLS = auto()
    SETUP = auto()
    VIEW = auto()
    SELECTION = auto()
    FITS = auto()
    ANALYSIS = auto()
    ALL = 511


def _get_source_columns(setup: Setup) -> object:
    return setup.x, setup.y, setup.group


class Controller(QObject):
    changed = Signal(Change)

    def __init__(self) -> None:
        super().__init__()
        self.history = QUndoStack(self)
        # The views' workers, which read the document's rows.
        self.workers: dict[str, Worker] = defaultdict(Worker)
        self.document = Document.create_blank()
        self.listing = RowMapping(self.document)
        # `time.perf_counter` value by which the latest change should be painted.
        self.deadline = 0.0
        self.fits: Fits = []
        self.analysis: FitAnalysis | None = None
        self.analysis_current = False  # whether `analysis` belongs to `fits`
        self.stale = False  # whether the views mark `fits` as out of date
        self.selection: Index = _NO_ROWS
        self.edited_rows: Index = _NO_ROWS  # rows of the latest edit; empty if unknown
        self.preview: Curve | None = None
        self.locked = False
        self.gesture_active = False
        self.scheduler = FitScheduler(self, Fitter(self.document))
        self.worker = self.scheduler.worker
        self._original_labels = [column.label for column in self.document.table.columns]
        self._gesture: tuple[str, Edit] | None = None

        self._pending_change: Change | None = None
        self._iteration_timer = QTimer(self, singleShot=True, interval=0)

    @property
    def setup(self) -> Setup:
        return self.document.setup

    @property
    def current_fits(self) -> list[SeriesFit]:
        """The series of the active fit that have a result."""
        return [fitted for fit in self.fits[:1] for fitted in fit if fitted.ok]

    @property
    def is_up_to_date(self) -> bool:
        return self.scheduler.is_current and not self.gesture_active

    @property
    def has_unsaved_work(self) -> bool:
        """Whether there are unsaved changes other than the choice of model."""
        document = self.document
        return not self.history.isClean() and bool(
            document.project
            or document.computed
            or [column.label for column in document.table.columns] != self._original_labels
            or len(document.fits) > 1
            or document.has_row_changes
            or self.history.cleanIndex() < 0
        )

    @property
    def is_large(self) -> bool:
        setup = self.setup
        return (
            len(self.document) * len(setup.y) * (1 if setup.group is None else _ASSUMED_GROUP_COUNT)
            > _LARGE_POINT_COUNT
        )

    @property
    def has_pending_change(self) -> bool:
        """Whether a `changed` signal is deferred; views must start no jobs until it is emitted."""
        return self._pending_change is not None

    def _update_deadline(self, start_time: float) -> float:
        """Set and return the redraw deadline.

        On large data, all changes in one event loop iteration share a deadline.
        """
        if self.is_large and self._iteration_timer.isActive():
            return self.deadline
        self._iteration_timer.start()
        self.deadline = (
            start_time + _REDRAW_TIMEOUT_SECONDS
            if len(self.document) <= _MAX_AWAITED_ROWS
            else start_time
        )
        return self.deadline

    def run_blocking_task[Value](
        self, task: Callable[[], Value], count: int | None = None
    ) -> Value:
        """Run `task`, which scans `count` rows (default: all), and return its result.

        Large scans run on a worker. The window keeps painting, while user input and the
        `changed` signal are deferred.
        """
        if (
            len(self.document) if count is None else count
        ) <= _BLOCKING_TASK_ROWS_FACTOR * _LARGE_POINT_COUNT:
            return task()
        outer_change = self._pending_change
        self._pending_change = self._pending_change or Change(0)
        for worker in self.workers.values():
            # A cancelled view resubmits its job on `Change.VIEW`.
            self._pending_change |= Change.VIEW if worker.busy else Change(0)
            worker.cancel_tasks()
        try:
            return run_with_progress(task, None)
        finally:
            if outer_change is None:
                change = self._pending_change
                self._pending_change = None
                if change:
                    QTimer.singleShot(0, self, partial(self._emit_change, change))

    def _emit_change(self, change: Change) -> None:
        if self._pending_change is None:
            self._update_deadline(time.perf_counter())
            self.changed.emit(change)
        else:
            self._pending_change |= change

    def open_document(self, document: Document, visible: bool) -> None:
        self.worker.cancel_tasks()
        self.listing = self.run_blocking_task(partial(RowMapping, document), len(document))
        self.document = document
        self.scheduler.fitter = Fitter(document)
        self.fits = []
        self.analysis = None
        self.selection = _NO_ROWS
        self.edited_rows = _NO_ROWS
        self.gesture_active = False
        self._gesture = None
        self._original_labels = [column.label for column in document.table.columns]
        self.history.clear()
        start = time.perf_counter()
        if self.is_large and visible:
            start -= _REDRAW_TIMEOUT_SECONDS  # expired, so no view waits for the fit
        self.request_refit(Change.ALL, start)

    def close(self) -> None:
        self.scheduler.stop_tasks()
        for worker in self.workers.values():
            worker.stop_tasks()

    # Editing

    def apply_edit(self, edit: Edit, text: str, merge_id: int = -1) -> None:
        """Apply `edit` as an undo step labelled `text`.

        Within a gesture, each edit with the same `text` must overwrite the previous one.
        """
        if self._gesture and self._gesture[0] != text:  # a key command interrupted the gesture
            self.end_gesture()
            self.begin_gesture()
        inverse = self._apply_and_refit(edit)
        if self.gesture_active:
            self._gesture = self._gesture or (text, inverse)
        else:
            self.history.push(UndoStep(text, inverse, self._apply_and_refit, merge_id))

    def set_setup(self, setup: Setup, text: str, merge_id: int = -1) -> None:
        if setup != self.setup:
            self.apply_edit(SetFits((setup, *self.document.fits[1:])), text, merge_id)

    def set_spec(self, text: str, **changes: Any) -> None:
        self.set_setup(self.setup.with_spec(**changes), text)

    def begin_gesture(self) -> None:
        self.gesture_active = True
        self.edited_rows = _NO_ROWS
        self.scheduler.reset_timeout_count()

    def end_gesture(self, cancel: bool = False) -> None:
        gesture = self._gesture
        self._gesture = None
        self.gesture_active = False
        if gesture is None:
            return
        text, inverse = gesture
        if cancel or (isinstance(inverse, SetFits) and inverse.fits == self.document.fits):
            self._apply_and_refit(inverse)
        else:
            self.history.push(UndoStep(text, inverse, self._apply_and_refit))
            self.request_refit(Change.CELLS | Change.SETUP)

    def undo(self) -> None:
        if not self.gesture_active:
            self.history.undo()

    def redo(self) -> None:
        if not self.gesture_active:
            self.history.redo()

    def _apply_and_refit(self, edit: Edit) -> Edit:
        document = self.document
        previous_setup = self.setup
        start = time.perf_counter()
        if isinstance(edit, SetFits):  # one assignment, which needs no lock
            inverse: Edit = edit.apply(document)
            change = Change.SETUP
        else:
            # A worker may hold the lock for a full scan.
            if lock_acquired := document.lock.acquire(timeout=_LOCK_TIMEOUT_SECONDS):
                document.lock.release()
            count = count_written_rows(edit, document) if lock_acquired else None
            inverse, change = self.run_blocking_task(partial(self._apply_with_lock, edit), count)
        written_rows = [part.rows for part in flatten_edit(edit) if isinstance(part, SetRows)]
        self.edited_rows = written_rows[0] if len(written_rows) == 1 else _NO_ROWS
        if Change.ROWS in change:
            self.listing, self.selection = self.run_blocking_task(self._rebuild_listing)
        if (
            _get_source_columns(previous_setup) != _get_source_columns(self.setup)
            or Change.COLUMNS in change
        ):
            self.analysis = None
            document.view = replace(document.view, limits=())
        self.fits = self._filter_compatible_fits(self.fits)
        if isinstance(edit, SetOrder):
            self._emit_change(change)
        else:
            if count_written_rows(edit, document) > _LARGE_POINT_COUNT:
                start -= _REDRAW_TIMEOUT_SECONDS  # expired, so no view waits for the fit
            self.request_refit(change, start)
        return inverse

    def _apply_with_lock(self, edit: Edit) -> tuple[Edit, Change]:
        with self.document.lock:
            inverse = edit.apply(self.document)
            pairs = zip(flatten_edit(edit), flatten_edit(inverse)[::-1])
            return inverse, reduce(or_, (self._record_edit(*pair) for pair in pairs), Change(0))

    def _rebuild_listing(self) -> tuple[RowMapping, Index]:
        document = self.document
        selection = self.selection
        return RowMapping(document), selection[document.state[selection] != DELETED]

    def _record_edit(self, edit: Edit, inverse: Edit) -> Change:
        if isinstance(edit, SetColumn):
            self.scheduler.fitter.invalidate_rows(None)
            return Change.COLUMNS | Change.CELLS
        if isinstance(edit, SetRows) and isinstance(inverse, SetRows):
            self.scheduler.fitter.invalidate_rows(edit.rows)
            deletion_changed = np.any((edit.state == DELETED) != (inverse.state == DELETED))
            return Change.CELLS | Change.ROWS if deletion_changed else Change.CELLS
        return Change.ROWS if isinstance(edit, SetOrder) else Change.SETUP

    def _filter_compatible_fits(self, fits: Fits) -> Fits:
        """Replace each fit whose source columns have changed with an empty list."""
        count = len(self.document.table.columns)
        return [
            fit
            if fit
            and _get_source_columns(fit[0].setup) == _get_source_columns(setup)
            and max(fit[0].setup.columns) < count
            else []
            for fit, setup in zip(fits, self.document.fits)
        ]

    # View state

    def set_view(self, **changes: Any) -> None:
        self.document.view = replace(self.document.view, **changes)
        self._emit_change(Change.VIEW)

    def select_rows(self, rows: Index) -> None:
        """Select `rows`, which must be sorted in ascending order."""
        if len(rows) > _LARGE_POINT_COUNT or not np.array_equal(rows, self.selection):
            self.selection = rows
            self._emit_change(Change.SELECTION)

    def set_preview(self, curve: Curve | None) -> None:
        self.preview = curve
        self._emit_change(Change.VIEW)

    def set_locked(self, locked: bool) -> None:
        self.locked = locked
        self._emit_change(Change.VIEW)

    # Fitting

    def request_refit(self, change: Change = Change.FITS, start_time: float = 0.0) -> None:
        """Request a fit, and emit `change` with its result if that arrives before the deadline.

        `start_time` is the `time.perf_counter` value at which the edit began.
        """
        deadline = self._update_deadline(start_time or time.perf_counter())
        self._pending_change = change
        self.analysis_current = False
        self.preview = None
        try:
            self.scheduler.request_fit(deadline)
        finally:
            if not (self.scheduler.is_current or self.gesture_active):
                self.stale = True
            change = self._pending_change
            self._pending_change = None
            self._emit_change(change | Change.FITS)

    def cancel_fit(self) -> None:
        self.worker.cancel_tasks()
        self.handle_overdue()

    def handle_overdue(self) -> None:
        self.stale = not self.scheduler.is_current
        self._emit_change(Change.FITS)

    def handle_fits(self, fits: Fits) -> None:
        self.fits = self._filter_compatible_fits(fits)
        if self.scheduler.is_current:
            self.stale = False
        self._emit_change(Change.FITS)

    def handle_analysis(self, analysis: FitAnalysis) -> None:
        self.analysis = analysis
        self.analysis_current = True
        self._emit_change(Change.ANALYSIS)

    def ensure_fit_requested(self) -> None:
        """Request any missing fit, so that an idle worker implies up-to-date fits."""
        if not self.is_up_to_date and not self.worker.busy:
            self.request_refit()
