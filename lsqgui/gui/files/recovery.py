"""Autosave files for crash recovery."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from lsqgui.common.problems import FitError
from lsqgui.document.storage import (
    get_config_directory,
    open_atomic_writer,
    remove_stale_temporary_files,
)
from lsqgui.gui.controller import Controller
from lsqgui.gui.jobs import Worker


def _try_lock(path: Path) -> QLockFile | None:
    """Lock `path`, or return None. A lock is stale only if its process has exited."""
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) else None


class Recovery(QObject):
    """Maintains one autosave file, locked for the lifetime of its window."""

    def __init__(self, controller: Controller, on_error: Callable[[FitError], None]) -> None:
        super().__init__(controller)
        self.controller = controller
        self._on_error = on_error
        self.worker = Worker()
        self._directory = get_config_directory() / "recovery"
        self.path = self._directory / f"{os.urandom(8).hex()}.lsq"
        self._file_lock: QLockFile | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._save_snapshot)

    def schedule_save(self) -> None:
        if not self._timer.isActive():
            self._timer.start(500 + len(self.controller.document) // 500)

    def _save_snapshot(self) -> None:
        controller = self.controller
        document = self.controller.document
        fits = self.controller.fits
        if controller.gesture_active or self.worker.busy:
            self.schedule_save()
        elif controller.history.isClean():
            self.path.unlink(missing_ok=True)
        else:
            with suppress(OSError):  # the write below reports the error
                self._directory.mkdir(parents=True, exist_ok=True)
            self._file_lock = self._file_lock or _try_lock(self.path)

            def write() -> FitError | None:
                from lsqgui.document.project import create_project_snapshot

                try:
                    with open_atomic_writer(self.path, ()) as file:
                        create_project_snapshot(document, fits).write(file)
                except FitError as error:
                    return error
                return None

            self.worker.submit_task(write, lambda error: self._on_error(error) if error else None)

    def find_orphans(self) -> list[Path]:
        """Return the autosave files of windows that did not close, newest first."""
        orphans = []
        remove_stale_temporary_files(self._directory, "*.lsq")
        for path in self._directory.glob("*.lsq"):
            if path != self.path and (lock := _try_lock(path)):
                lock.unlock()
                orphans.append(path)
        return sorted(orphans, key=os.path.getmtime, reverse=True)

    def adopt_orphan(self, orphan: Path) -> None:
        """Make `orphan` this window's autosave file."""
        self._file_lock = self._file_lock or _try_lock(self.path)
        self.worker.stop_tasks()
        with suppress(FileNotFoundError):  # another window adopted it first
            os.replace(orphan, self.path)

    def close(self) -> None:
        self._timer.stop()
        self.worker.stop_tasks()
        with suppress(OSError):
            self.path.unlink()
        if self._file_lock:
            self._file_lock.unlock()
