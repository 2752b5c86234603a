"""Saving projects and data, and confirming before changes are discarded."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from lsqgui.document.storage import get_file_version, open_atomic_writer
from lsqgui.export.figure_style import FigureStyle
from lsqgui.export.tables import export_data_csv
from lsqgui.gui import jobs
from lsqgui.gui.controller import Controller
from lsqgui.gui.dialogs.question import Buttons, QuestionActions, ask_question
from lsqgui.gui.protocols import DocumentHost
from lsqgui.gui.settings import open_settings, record_recent_path
from lsqgui.messages import tr
from lsqgui.output import formats

READ_PATTERNS = "*.csv *.tsv *.txt *.dat *.lvm *.jdx *.dx *.xlsx *.xlsm *.xls *.ods *.lsq"
_KNOWN_SUFFIXES = {
    *READ_PATTERNS.replace("*", "").split(),
    *(f.suffix for f in formats.FORMATS.values()),
}
_MAX_NAME_PROMPTS = 5


@dataclass
class ExportPreferences:
    """The export dialog's latest choices, kept for the lifetime of a window."""

    figure_style: FigureStyle = field(default_factory=FigureStyle)
    format_name: str = "text"


class Saver:
    def __init__(self, parent: QWidget, controller: Controller, host: DocumentHost) -> None:
        self.controller = controller
        self._parent = parent
        self._host = host

    def confirm_discard(self, on_done: Callable[[], object]) -> None:
        """Call `on_done` once any unsaved changes are saved or discarded."""
        self._host.finish_editing()
        if self.controller.has_unsaved_work:
            text = tr("Save your changes as a project first?")
            has_file = bool(self.controller.document.source.path)
            detail = tr("The data file itself is never changed.") if has_file else ""
            self.offer_to_save(text, detail, on_done)
        else:
            on_done()

    def offer_to_save(self, text: str, detail: str, on_done: Callable[[], object]) -> None:
        actions: QuestionActions = {
            Buttons.Save: ("", partial(self.save_project, on_done=on_done)),
            Buttons.Discard: (tr("Discard"), on_done),
        }
        ask_question(self._parent, self._host, text, detail, actions)

    def prompt_for_output_path(self, title: str, suffix: str, parent: QWidget | None = None) -> str:
        from lsqgui.export.code import make_identifier

        document = self.controller.document
        stem = Path(document.project or document.source.name or "lsqgui").stem
        if suffix in (".py", ".m"):
            stem = make_identifier(stem) + "_fit"
        elif suffix != ".lsq":
            stem += "-fit"
        path = os.path.join(str(open_settings().value("folder", "")), stem + suffix)
        for _ in range(_MAX_NAME_PROMPTS):
            path = QFileDialog.getSaveFileName(
                parent or self._parent, title, path, f"{title} (*{suffix})"
            )[0]
            is_complete = not path or Path(path).suffix.lower() in _KNOWN_SUFFIXES
            path = path if is_complete else path + suffix
            # The dialog confirms an overwrite only for the full name, so prompt again with it.
            if is_complete or not os.path.exists(path):
                if path:
                    record_recent_path(path, recent=False)
                return path
        return ""

    def save_project(self, choose_path: bool = False, on_done: Callable[[], object] = bool) -> bool:
        """Save the project, and return whether it was written before returning.

        `on_done` is called after a successful save, even one deferred by a conflict dialog.
        """
        self._host.finish_editing()
        document = self.controller.document
        if choose_path or not (path := document.project):
            path = self.prompt_for_output_path(tr("Project"), ".lsq")
        elif os.path.exists(path) and get_file_version(os.stat(path)) != document.project_version:
            actions: QuestionActions = {
                Buttons.Save: (tr("Save As…"), partial(self.save_project, True, on_done)),
                Buttons.Discard: (tr("Overwrite"), partial(self._write_project, path, on_done)),
            }
            text = tr("The project file has changed since it was opened or saved here.")
            ask_question(
                self._parent, self._host, text, tr("Overwriting it loses those changes."), actions
            )
            return False
        if path:
            self._write_project(path, on_done)
        return bool(path)

    def _write_project(self, path: str, on_done: Callable[[], object]) -> None:
        from lsqgui.document.project import create_project_snapshot

        document = self.controller.document
        fits = self.controller.fits if self.controller.is_up_to_date else []

        def write() -> None:
            with open_atomic_writer(path, document.inputs[:1]) as file:
                create_project_snapshot(document, fits).write(file)
            document.project = os.path.abspath(path)
            document.project_version = get_file_version(os.stat(path))

        jobs.run_with_progress(write, self._parent, tr("Saving…"))
        self.controller.history.setClean()
        record_recent_path(path)
        self._host.update_title()
        self._host.show_status(tr("Saved {name}", name=path))
        on_done()

    def save_data(self) -> None:
        self._host.finish_editing()
        if path := self.prompt_for_output_path(tr("Data as CSV"), ".csv"):
            document = self.controller.document
            jobs.run_with_progress(
                lambda: formats.write_export(path, export_data_csv(document), document.inputs),
                self._parent,
                tr("Saving…"),
            )
            self._host.show_status(tr("Saved {name}", name=path))
