"""Opening and reloading files and pasted text."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QDateTime
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from lsqgui.common.problems import FitError
from lsqgui.data.options import MAX_COLUMNS, AmbiguousInputError, ReadOptions
from lsqgui.data.reader import read_text
from lsqgui.document.document import Document, Source
from lsqgui.document.opening import READ_OPTIONS, create_document, open_document
from lsqgui.document.transfer import transfer_edits, transfer_fits
from lsqgui.export.tables import export_data_csv
from lsqgui.gui import jobs
from lsqgui.gui.controller import Controller
from lsqgui.gui.files.readers import ANSWER_NAMES, CHOICE_NAMES, Reader, create_file_reader
from lsqgui.gui.files.recovery import Recovery
from lsqgui.gui.files.saving import READ_PATTERNS, Saver
from lsqgui.gui.protocols import DocumentHost
from lsqgui.gui.settings import open_settings, record_recent_path
from lsqgui.messages import tr


class DocumentOpener:
    def __init__(
        self,
        parent: QWidget,
        controller: Controller,
        host: DocumentHost,
        saver: Saver,
        recovery: Recovery,
    ) -> None:
        self.controller = controller
        self._parent = parent
        self._host = host
        self._saver = saver
        self._recovery = recovery
        self.reader: Reader | None = None  # reads the open document's source again

    def prompt_for_input_paths(self, multiple: bool = False) -> list[str]:
        name_filter = f"{tr('Data and projects')} ({READ_PATTERNS});;{tr('All files')} (*)"
        arguments = self._parent, tr("Open"), str(open_settings().value("folder", "")), name_filter
        return (
            QFileDialog.getOpenFileNames(*arguments)[0]
            if multiple
            else [*filter(None, QFileDialog.getOpenFileName(*arguments)[:1])]
        )

    def replace_document(
        self,
        factory: Callable[[], Document],
        reader: Reader | None = None,
        on_done: Callable[[], object] = bool,
    ) -> None:
        """Replace the document with the result of `factory`, then call `on_done`.

        The open document is kept if `factory` fails or the user cancels the confirmation.
        """

        def show_document(document: Document) -> None:
            self._show_document(document, reader)
            on_done()

        def read_and_confirm() -> None:
            self._host.finish_editing()
            proceed = partial(
                show_document, jobs.run_with_progress(factory, self._parent, tr("Reading…"))
            )
            is_same_source = (
                reader and reader is self.reader and not self.controller.history.count()
            )
            old = self.controller.document
            if is_same_source and not (old.has_row_changes or old.computed or old.fits[1:]):
                proceed()
            else:
                self._saver.confirm_discard(proceed)

        self._host.run_guarded(read_and_confirm)

    def _show_document(self, document: Document, reader: Reader | None) -> None:
        self.reader = reader
        self._host.show_document(document)
        if reader and (path := document.project or document.source.path):
            record_recent_path(path)
        elif reader:  # pasted data have no file, so they are unsaved
            self.controller.history.resetClean()

    def read_source(self, reader: Reader, options: ReadOptions) -> None:
        self.replace_document(lambda: self._read_with_context(reader, options), reader)

    @staticmethod
    def _read_with_context(reader: Reader, options: ReadOptions) -> Document:
        try:
            return reader(options)
        except FitError as error:
            raise ReadFailedError(error, reader, options) from None

    def show_read_error(self, failure: ReadFailedError) -> None:
        error, reader, options = failure.args
        option = error.arguments.get("option")
        choices = error.arguments.get("choices", ())
        choices = choices if isinstance(error, AmbiguousInputError) else ()
        actions: list[tuple[str, Callable[[], object]]] = [
            (tr(name), partial(self.read_source, reader, replace(options, **{option: choice})))
            for choice, name in zip(
                choices, ANSWER_NAMES.get(choices) or map(CHOICE_NAMES.__getitem__, choices)
            )
        ]
        if error.code not in (
            "cannot_open",
            "empty_file",
            "bad_project",
            "newer_project",
            "bad_workbook",
            "too_large",
        ):
            actions.append(
                (tr("Import Preview…"), partial(self.open_import_dialog, reader, options))
            )
        self._host.show_banner(error.message, actions, warning=True)

    def open_path(self, path: str, options: Mapping[str, Any] | None = None) -> None:
        options = options or {}
        self.read_source(
            create_file_reader(path, options),
            ReadOptions(**{name: options.get(name) for name in READ_OPTIONS}),
        )

    def open_from_dialog(self) -> None:
        for path in self.prompt_for_input_paths():
            self.open_path(path)

    def open_text(self, text: str, options: ReadOptions | None = None) -> None:
        self.read_source(
            lambda read_options: create_document(read_text(text, read_options), Source()),
            options or ReadOptions(),
        )

    def open_clipboard(self) -> None:
        self.open_text(QApplication.clipboard().text())

    def open_import_dialog(self, reader: Reader, options: ReadOptions) -> None:
        from lsqgui.gui.files.import_dialog import ImportDialog

        ImportDialog(
            self._parent,
            reader,
            options,
            lambda document: self.replace_document(lambda: document, reader),
        )

    def open_with_preview(self) -> None:
        """Open the import dialog for the current source, or prompt for a file if there is none."""
        if self.reader and not self.controller.document.project:
            self.open_import_dialog(self.reader, self.controller.document.source.options)
            return
        for path in self.prompt_for_input_paths():
            self.open_import_dialog(create_file_reader(path, {}), ReadOptions())

    def reload_source(self) -> None:
        """Reread the source file. Keep the fits, and the row edits if those rows are unchanged."""
        self._host.finish_editing()
        old = self.controller.document
        had_unsaved_work = self.controller.has_unsaved_work
        if not old.source.path:
            return
        reader = create_file_reader(old.source.path, {})

        def read_source() -> tuple[Document, bool]:
            new = transfer_fits(old, reader(old.source.options), is_reload=True)
            return new, not old.has_row_changes or transfer_edits(old, new)

        new, has_edits = jobs.run_with_progress(read_source, self._parent, tr("Reading…"))

        def show_document() -> None:
            self._show_document(new, reader)
            if had_unsaved_work:
                self.controller.history.resetClean()

        if has_edits:
            show_document()
            return
        text = tr("The rows have changed in the file. Save your changes as a project first?")
        self._saver.offer_to_save(
            text, tr("Reloading drops your edits and exclusions."), show_document
        )

    def transpose_table(self) -> None:
        """Reread the source in the other orientation, or transpose the table if it was edited."""
        self._host.finish_editing()
        document = self.controller.document
        if self.reader and not (document.project or document.has_row_changes or document.computed):
            is_sideways = any(note.code == "transposed" for note in document.table.notes)
            orientation = "columns" if is_sideways else "rows"
            options = replace(document.source.options, orientation=orientation)
            self.read_source(self.reader, replace(options, table=None) if is_sideways else options)
        else:
            rows = document.get_visible_rows()
            if len(rows) >= MAX_COLUMNS:
                raise FitError("too_many_columns", most=MAX_COLUMNS)
            self.open_text(
                export_data_csv(document, has_status=False),
                ReadOptions(orientation="rows", decimal="."),
            )

    def offer_recovery(self) -> None:
        recovery = self._recovery
        for orphan in recovery.find_orphans()[:1]:

            def restore_orphan(orphan: Path = orphan) -> None:
                def adopt_orphan() -> None:
                    self.controller.document.project = None
                    self.controller.history.resetClean()
                    recovery.adopt_orphan(orphan)
                    self._host.update_title()
                    self.offer_recovery()

                self.replace_document(partial(open_document, orphan, {}), on_done=adopt_orphan)

            def discard_orphan(orphan: Path = orphan) -> None:
                orphan.unlink(missing_ok=True)
                self.offer_recovery()

            timestamp = QDateTime.fromSecsSinceEpoch(int(orphan.stat().st_mtime)).toString(
                "yyyy-MM-dd hh:mm"
            )
            text = tr("Unsaved work from {time} was found.", time=timestamp)
            self._host.show_banner(
                text, [(tr("Restore"), restore_orphan), (tr("Discard"), discard_orphan)]
            )


class ReadFailedError(Exception):
    """A failed read; `args` are the `FitError`, the reader and the `ReadOptions`."""
