"""Background jobs, where the latest request wins."""

import gc
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, override

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QProgressDialog, QWidget

from lsqgui.common.progress import Cancelled, use_progress_callback
from lsqgui.messages import tr

_COLLECTION_INTERVAL_MILLISECONDS = 100
_STOP_TIMEOUT_SECONDS = 30
_PROGRESS_DIALOG_DELAY_SECONDS = 0.3


class _DaemonExecutor(Executor):
    """Runs one task at a time, each on a new daemon thread.

    `ThreadPoolExecutor` joins its threads at exit, so a blocked read would keep the process alive.
    """

    def __init__(self) -> None:
        self._thread: threading.Thread | None = None

    @override
    def submit[**Arguments, Value](
        self, task: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Value]:
        future = Future[Value]()
        future.set_running_or_notify_cancel()

        def run_task() -> None:
            try:
                future.set_result(task(*args, **kwargs))
            except BaseException as error:
                future.set_exception(error)

        self._thread = threading.Thread(target=run_task, daemon=True)
        self._thread.start()
        return future

    def join_thread(self, timeout: float | None = None) -> None:
        if self._thread:
            self._thread.join(timeout)


class _GarbageCollector:
    """Moves cyclic garbage collection to the GUI thread while any worker is busy.

    The interpreter collects on whichever thread allocates, and destroying a Qt object off the GUI
    thread crashes. Busy workers therefore call `collect_garbage` from a timer instead.
    """

    def __init__(self) -> None:
        self._workers: set[Worker] = set()  # these references also keep busy workers alive
        self._was_enabled = False

    def add_worker(self, worker: Worker) -> None:
        if not self._workers:
            self._was_enabled = gc.isenabled()
            gc.disable()
        self._workers.add(worker)

    def remove_worker(self, worker: Worker) -> None:
        self._workers.remove(worker)
        if not self._workers and self._was_enabled:
            gc.enable()

    def collect_garbage(self) -> None:
        """Collect the oldest generation that exceeds its threshold, once the youngest does."""
        exceeded = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold())]
        if self._was_enabled and exceeded[0]:
            gc.collect(max(generation for generation, due in enumerate(exceeded) if due))


_collector = _GarbageCollector()


@dataclass
class _Job:
    task: Callable[[], Any]
    on_result: Callable[[Any], None]
    preemptible: bool
    cancelled: bool = False
    progress: float = 0.0

    def run_task(self) -> Any:
        with use_progress_callback(self._record_progress):
            return self.task()

    def _record_progress(self, fraction: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.progress = fraction


class Worker(QObject):
    """Runs one job at a time, and delivers its result or raises its error on the GUI thread."""

    _finished = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._executor = _DaemonExecutor()
        self._future: Future[Any] | None = None
        self._running: _Job | None = None
        self._queued: _Job | None = None
        self._collection_timer = QTimer(self, interval=_COLLECTION_INTERVAL_MILLISECONDS)
        self._collection_timer.timeout.connect(_collector.collect_garbage)
        self._finished.connect(self._deliver_result, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._running is not None

    @property
    def progress(self) -> float:
        return self._running.progress if self._running else 1.0

    def submit_task[Value](
        self,
        task: Callable[[], Value],
        on_result: Callable[[Value], None],
        preemptible: bool = True,
    ) -> None:
        """Queue `task` in place of any queued job.

        The next call cancels a `preemptible` job. Other jobs run to completion, so that a
        stream of requests still yields results.
        """
        self._queued = _Job(task, on_result, preemptible)
        if self._running is None:
            _collector.add_worker(self)
            self._collection_timer.start()
            self._start_next_job()
        elif self._running.preemptible:
            self._running.cancelled = True

    def _start_next_job(self) -> None:
        self._running = self._queued
        self._queued = None
        if self._running:
            self._future = self._executor.submit(self._running.run_task)
            self._future.add_done_callback(lambda _: self._finished.emit())
        else:
            self._future = None
            self._collection_timer.stop()
            _collector.remove_worker(self)

    def _deliver_result(self) -> None:
        job = self._running
        future = self._future
        if job is None or future is None or not future.done():
            return
        self._executor.join_thread()  # it must not hold the last reference to a Qt object
        self._start_next_job()
        if not job.cancelled:
            job.on_result(future.result())

    def wait_until_idle(self, timeout: float) -> bool:
        """Deliver results for up to `timeout` seconds, and return whether the worker is idle."""
        deadline = time.perf_counter() + timeout
        while self.busy and (remaining := deadline - time.perf_counter()) > 0:
            self._executor.join_thread(remaining)
            self._deliver_result()
        return not self.busy

    def cancel_tasks(self) -> None:
        self._queued = None
        if self._running:
            self._running.cancelled = True

    def stop_tasks(self) -> None:
        self.cancel_tasks()
        self.wait_until_idle(_STOP_TIMEOUT_SECONDS)


def run_with_timeout[Value](timeout: float, task: Callable[[], Value]) -> Value | None:
    """Run `task` on the calling thread. Return None if it exceeds `timeout` seconds."""
    deadline = time.perf_counter() + timeout

    def check_deadline(fraction: float) -> None:
        if time.perf_counter() > deadline:
            raise Cancelled

    with suppress(Cancelled), use_progress_callback(check_deadline):
        return task()
    return None


def wait_with_progress(worker: Worker, parent: QWidget | None, label: str = "") -> None:
    """Block edits but keep painting until `worker` is idle. Raise `Cancelled` on cancellation.

    If `parent` is None there is no progress dialog, and user input is deferred.
    """
    if worker.wait_until_idle(0.03 if parent else 0.01):
        return
    loop = QEventLoop()
    poll_timer = QTimer(interval=5)
    start = time.perf_counter()
    poll_timer.timeout.connect(loop.quit)
    poll_timer.start()
    dialog = None
    visible = parent and parent.isVisible()
    QGuiApplication.setOverrideCursor(Qt.CursorShape.BusyCursor)
    try:
        while not worker.wait_until_idle(0.001):
            if (
                parent
                and dialog is None
                and time.perf_counter() > start + _PROGRESS_DIALOG_DELAY_SECONDS
            ):
                dialog = QProgressDialog(label, tr("Cancel"), 0, 101, parent)
                dialog.setWindowModality(Qt.WindowModality.WindowModal)
                dialog.show()
            if dialog:
                dialog.setValue(round(100 * worker.progress))
            if (dialog and (dialog.wasCanceled() or not dialog.isVisible())) or (
                parent and visible and not parent.isVisible()
            ):
                worker.cancel_tasks()
                raise Cancelled
            flags = QEventLoop.ProcessEventsFlag
            loop.exec(flags.AllEvents if dialog else flags.ExcludeUserInputEvents)
    finally:
        QGuiApplication.restoreOverrideCursor()
        poll_timer.stop()
        if dialog:
            dialog.hide()
            dialog.deleteLater()


def run_with_progress[Value](
    task: Callable[[], Value], parent: QWidget | None, label: str = ""
) -> Value:
    """Run `task` on a worker and return its result; see `wait_with_progress`."""
    worker = Worker()
    values = list[Value]()
    errors = list[Exception]()

    def capture_outcome() -> None:
        try:
            values.append(task())
        except Exception as error:  # re-raised below, outside the event loop
            errors.append(error)

    worker.submit_task(capture_outcome, lambda _: None)
    wait_with_progress(worker, parent, label)
    if errors:
        raise errors.pop()
    return values[0]
