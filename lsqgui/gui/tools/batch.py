"""Apply to Files: the current fit on many files, a row for each."""

import os
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from typing import override

from lsqgui.document.document import Document
from lsqgui.document.opening import open_document
from lsqgui.document.transfer import copy_configuration, transfer_fits
from lsqgui.export.record import Record
from lsqgui.export.rounding import format_full_precision, format_r_squared, format_with_error
from lsqgui.export.sections import Section
from lsqgui.export.tables import export_coefficients_csv
from lsqgui.export.wording import join_title_parts
from lsqgui.gui.controller import Controller
from lsqgui.gui.files.opening import DocumentOpener
from lsqgui.gui.files.saving import Saver
from lsqgui.gui.protocols import Notifier
from lsqgui.gui.tools.background import BackgroundTable
from lsqgui.gui.widgets.controls import create_button, create_column, create_row
from lsqgui.messages import tr
from lsqgui.output import formats
from lsqgui.output.batch import fit_files


def _format_row(record: Record, names: list[str], rounded: bool) -> list[str]:
    title = join_title_parts(os.path.basename(record["file"]), record["series"])
    if "error" in record:
        return [title, *[""] * (len(names) + 2), record["error"]["message"]]
    cells = {
        p["name"]: format_with_error(p["value"], p["stderr"])
        if rounded
        else format_full_precision(p["value"])
        for p in record["parameters"]
    }
    notes = " ".join(warning["message"] for warning in record["warnings"])
    return [
        title,
        *(cells.get(name, "") for name in names),
        str(record["n"]),
        format_r_squared(record["r_squared"]),
        notes,
    ]


class BatchPage(BackgroundTable):
    def __init__(
        self, controller: Controller, notifier: Notifier, files: DocumentOpener, saver: Saver
    ) -> None:
        super().__init__(controller, tr("Files"))
        self._files = files
        self._saver = saver
        save = create_button(
            tr("Save as CSV…"),
            tr("Write a row for each file, with every digit."),
            partial(notifier.run_guarded, self._save_csv),
        )
        self.setLayout(
            create_column(
                create_row(save, (self.note, 3), (self.progress, 1), self.cancel_button),
                (self.table, 1),
            )
        )
        self._paths: list[str] = []
        self._opener: Callable[[str], Document] = partial(open_document, options={})

    def fit_paths(self, paths: list[str]) -> None:
        template = copy_configuration(self.controller.document)

        def open_file(path: str) -> Document:
            return transfer_fits(template, open_document(path, asdict(template.source.options)))

        def iterate_records() -> Iterator[list[Record]]:
            records: list[Record] = []
            for part in fit_files(paths, open_file):
                yield (records := records + part)

        self._paths = paths
        self._opener = open_file
        self.start_task(iterate_records)
        self.note.show_text(tr("Click a row to open that fit."))

    @override
    def show_records(self) -> None:
        names = list(
            dict.fromkeys(
                p["name"] for record in self.records for p in record.get("parameters", ())
            )
        )
        header = [tr("File"), *names, tr("Points"), tr("R²"), ""]
        rounded_section, exact_section = (
            Section("", header, [_format_row(record, names, rounded) for record in self.records])
            for rounded in (True, False)
        )
        self.table.show_section(rounded_section, exact_section)

    @override
    def apply_record(self, record: Record) -> None:
        self._files.replace_document(partial(self._opener, record["file"]))

    def _save_csv(self) -> None:
        if self.records and (
            path := self._saver.prompt_for_output_path(tr("Coefficients as CSV"), ".csv")
        ):
            formats.write_export(
                path,
                export_coefficients_csv(self.records),
                [*self._paths, *self.controller.document.inputs],
            )
