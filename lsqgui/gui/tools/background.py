"""A table that a worker fills incrementally."""

from collections.abc import Callable, Iterator
from typing import override

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar

from lsqgui.common.problems import FitError
from lsqgui.export.record import Record
from lsqgui.gui.controller import Controller
from lsqgui.gui.jobs import Worker
from lsqgui.gui.tools.page import ToolPage
from lsqgui.gui.widgets.controls import TextLabel, create_button, set_properties
from lsqgui.gui.widgets.tables import SectionTable
from lsqgui.messages import tr


class BackgroundTable(ToolPage):
    def __init__(self, controller: Controller, name: str) -> None:
        super().__init__(controller)
        self.worker = Worker()
        self.table = SectionTable(name)
        self.note = TextLabel()
        self.progress = set_properties(
            QProgressBar(), visible=False, textVisible=False, accessibleName=tr("Progress")
        )
        self.cancel_button = create_button(
            tr("Cancel"), tr("Stop, and keep what has been found."), self.worker.cancel_tasks
        )
        self.cancel_button.hide()
        self.records: list[Record] = []
        self._latest: list[list[Record]] = [[]]
        self._progress_timer = QTimer(self, interval=150)
        self._progress_timer.timeout.connect(self._update_progress)
        self.table.cellClicked.connect(self._handle_click)

    def _handle_click(self, row: int) -> None:
        if 0 <= row < len(self.records):
            self.apply_record(self.records[row])

    def apply_record(self, record: Record) -> None:
        raise NotImplementedError

    def show_records(self) -> None:
        raise NotImplementedError

    def start_task(self, iterate_records: Callable[[], Iterator[list[Record]]]) -> None:
        """Run `iterate_records` on the worker. Each item is the full list of records so far."""
        self._latest = latest = [list[Record]()]

        def collect_records() -> str:
            try:
                for records in iterate_records():
                    latest[0] = records
            except FitError as error:
                return error.message
            return ""

        self.note.show_text("")
        self.worker.submit_task(collect_records, self._handle_finished)
        self._progress_timer.start()
        self._update_progress()

    def _handle_finished(self, reason: str) -> None:
        self._update_progress()
        if reason:
            self.note.show_text(reason)

    def _update_progress(self) -> None:
        if self.records is not self._latest[0]:
            self.records = self._latest[0]
            self.show_records()
        self.progress.setValue(round(100 * self.worker.progress))
        self.progress.setVisible(self.worker.busy)
        self.cancel_button.setVisible(self.worker.busy)
        if not self.worker.busy:
            self._progress_timer.stop()

    @override
    def release_resources(self) -> None:
        self._progress_timer.stop()
        self.worker.stop_tasks()
