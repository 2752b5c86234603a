"""Schedules fits and their analysis, on the GUI thread or on a worker.

Each request gets the next generation number. The latest request replaces a queued one, and every
result that arrives is delivered, because results arrive in generation order.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Protocol

from PySide6.QtCore import QObject, QTimer

from lsqgui.document.fitter import Fitter
from lsqgui.gui import analysis
from lsqgui.gui.analysis import FitAnalysis, Fits
from lsqgui.gui.jobs import Worker, run_with_timeout

type FitResponse = tuple[Fits, FitAnalysis | None]

_GUI_THREAD_TIMEOUT_SECONDS = 0.012
_MAX_GUI_THREAD_TIMEOUTS = 2
_MIN_WAIT_SECONDS = 0.005
# Time before the redraw deadline that is reserved for painting.
_GESTURE_PAINT_SECONDS = 0.03
_LARGE_PAINT_SECONDS = 0.02
_OVERDUE_MILLISECONDS = 200
# The analysis starts after these delays, so that the fit is painted first.
_ANALYSIS_DELAY_MILLISECONDS = 40
_LARGE_ANALYSIS_DELAY_MILLISECONDS = 120


class FitClient(Protocol):
    """The state that the scheduler reads, and its callbacks, which run on the GUI thread."""

    fits: Fits
    gesture_active: bool
    analysis_current: bool

    @property
    def is_large(self) -> bool: ...

    def handle_fits(self, fits: Fits) -> None: ...

    def handle_analysis(self, analysis: FitAnalysis) -> None: ...

    def handle_overdue(self) -> None: ...


class FitScheduler(QObject):
    def __init__(self, client: FitClient, fitter: Fitter) -> None:
        super().__init__()
        self.fitter = fitter
        self.worker = Worker()
        self._client = client
        self._requested_generation = 0
        self._delivered_generation = 0
        # Consecutive fits in this gesture that exceeded the GUI-thread timeout.
        self._timeout_count = 0
        self._overdue_timer = QTimer(self, singleShot=True, interval=_OVERDUE_MILLISECONDS)
        self._overdue_timer.timeout.connect(client.handle_overdue)
        self._analysis_timer = QTimer(self, singleShot=True)
        self._analysis_timer.timeout.connect(self._start_analysis)

    @property
    def is_current(self) -> bool:
        """Whether the result of the latest request has been delivered."""
        return self._delivered_generation == self._requested_generation

    def reset_timeout_count(self) -> None:
        """Let the fits of a new gesture run on the GUI thread again."""
        self._timeout_count = 0

    def request_fit(self, deadline: float) -> None:
        """Start a fit, and deliver it before returning if it can be painted by `deadline`.

        `deadline` is a `time.perf_counter` value.
        """
        in_gesture = self._client.gesture_active
        has_backlog = in_gesture and not self.is_current
        self._requested_generation += 1
        self._analysis_timer.stop()
        task = partial(analysis.compute_fits, self.fitter, in_gesture)
        deliver = partial(self._deliver_result, self._requested_generation)
        try:
            if in_gesture and (result := self._try_on_gui_thread(task)):
                deliver(result)
            else:
                self.worker.submit_task(task, deliver, preemptible=not in_gesture)
                self.worker.wait_until_idle(
                    0 if has_backlog else self._compute_wait_seconds(deadline)
                )
        finally:
            if not self.is_current and not self._overdue_timer.isActive():
                self._overdue_timer.start()

    def stop_tasks(self) -> None:
        self._analysis_timer.stop()
        self._overdue_timer.stop()
        self.worker.stop_tasks()

    def _try_on_gui_thread(self, task: Callable[[], FitResponse]) -> FitResponse | None:
        """Run `task` without a thread switch. Return None if it was skipped or timed out."""
        if self.worker.busy or self._timeout_count >= _MAX_GUI_THREAD_TIMEOUTS:
            return None
        result = run_with_timeout(_GUI_THREAD_TIMEOUT_SECONDS, task)
        self._timeout_count = 0 if result else self._timeout_count + 1
        return result

    def _compute_wait_seconds(self, deadline: float) -> float:
        if self._client.gesture_active:
            deadline -= _GESTURE_PAINT_SECONDS
        elif self._client.is_large:
            deadline -= _LARGE_PAINT_SECONDS
        return max(deadline - time.perf_counter(), _MIN_WAIT_SECONDS)

    def _deliver_result(self, generation: int, result: FitResponse) -> None:
        fits, fit_analysis = result
        self._delivered_generation = generation
        self._overdue_timer.stop()
        self._client.handle_fits(fits)
        if not self.is_current:
            self._overdue_timer.start()
        elif fit_analysis:
            self._client.handle_analysis(fit_analysis)
        elif not self._client.gesture_active:
            self._analysis_timer.start(
                _LARGE_ANALYSIS_DELAY_MILLISECONDS
                if self._client.is_large
                else _ANALYSIS_DELAY_MILLISECONDS
            )

    def _start_analysis(self) -> None:
        client = self._client
        if self.is_current and not client.gesture_active and not client.analysis_current:
            task = partial(analysis.analyze_when_idle, self.fitter, client.fits)
            self.worker.submit_task(task, client.handle_analysis)
