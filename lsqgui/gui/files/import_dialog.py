"""The import preview, where the reader's choices can be overridden."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QSpinBox, QWidget

from lsqgui.common.problems import FitError
from lsqgui.data.options import DECIMALS, READ_CHOICES, SEPARATORS, ReadOptions
from lsqgui.document.document import Document
from lsqgui.export.sections import Section
from lsqgui.export.wording import list_reader_notes
from lsqgui.gui.dialogs import Dialog
from lsqgui.gui.files.readers import CHOICE_NAMES, Reader
from lsqgui.gui.jobs import Worker
from lsqgui.gui.widgets.controls import (
    ChoiceBox,
    TextLabel,
    create_column,
    create_form,
    create_row,
    describe_widget,
    set_properties,
)
from lsqgui.gui.widgets.tables import SectionTable
from lsqgui.messages import tr

_ENCODINGS = ("utf-8", "utf-16", "gb18030", "big5", "cp1252", "cp1250", "cp1251", "cp932", "cp949")


class ImportDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        read: Reader,
        options: ReadOptions,
        on_accept: Callable[[Document], None],
    ) -> None:
        super().__init__(parent, tr("Import Preview"))
        self._read = read
        self.options = options
        self.worker = Worker()
        self._document = Document.create_blank()
        option_choices: dict[str, tuple[str, list[tuple[Any, str]]]] = {
            "sheet": (tr("Sheet"), []),
            "table": (tr("Table"), []),
            "encoding": (tr("Encoding"), [(name, name) for name in _ENCODINGS]),
            "separator": (
                tr("Separator"),
                [(mark, tr(CHOICE_NAMES[name])) for name, mark in SEPARATORS.items()],
            ),
            "decimal": (
                tr("Decimal mark"),
                [(mark, tr(CHOICE_NAMES[name])) for name, mark in DECIMALS.items()],
            ),
        }
        for option, name in (
            ("date_order", tr("Date order")),
            ("colon_format", tr("Cells such as 1:30")),
            ("orientation", tr("Orientation")),
            ("summary_rows", tr("Summary rows")),
        ):
            option_choices[option] = (
                name,
                [(key, tr(CHOICE_NAMES[key])) for key in READ_CHOICES[option]],
            )
        self.choices = {
            option: ChoiceBox(
                name,
                tr("Overrides what the reader found."),
                partial(self._set_option, option),
                [(None, tr("Auto")), *items],
            )
            for option, (name, items) in option_choices.items()
        }
        for option, choice in self.choices.items():
            choice.select_value(getattr(options, option))
            choice.setMinimumWidth(150)
        self.header = set_properties(
            QSpinBox(), minimum=-1, maximum=99_999, specialValueText=tr("Auto")
        )
        self.header.setValue(-1 if options.header_row is None else options.header_row)
        describe_widget(
            self.header,
            tr("Header row"),
            tr("The line with the names, counted from 1; 0 for none."),
        )
        self.header.valueChanged.connect(
            lambda line: self._set_option("header_row", None if line < 0 else line)
        )
        self.table = SectionTable(tr("Preview"))
        self.summary = TextLabel()
        self.open_button = self.create_accept_button(tr("Open"), lambda: on_accept(self._document))
        lines = [(box.accessibleName(), box) for box in (*self.choices.values(), self.header)]
        self.finished.connect(self.worker.stop_tasks)
        self.resize(820, 440)
        self.open_with_layout(
            create_row(create_form(*lines), (create_column((self.table, 1), self.summary), 1)),
            self.open_button,
        )
        self._update_preview()

    def _set_option(self, option: str, value: Any) -> None:
        self.options = replace(self.options, **{option: value})
        self._update_preview()

    def _update_preview(self) -> None:
        options = self.options

        def read_document() -> Document | FitError:
            try:
                return self._read(options)
            except FitError as error:
                return error

        self.open_button.setEnabled(False)
        self.table.setEnabled(False)
        self.worker.submit_task(read_document, self._show_preview)

    def _show_preview(self, outcome: Document | FitError) -> None:
        self.error_label.show_text(outcome.message if isinstance(outcome, FitError) else "")
        if isinstance(outcome, FitError):
            self.table.show_section(Section("", [], []))
            self.summary.show_text("")
            return
        self._document = outcome
        columns = outcome.table.columns[:40]
        rows = [[c.get_cell_text(i) for c in columns] for i in range(min(len(outcome), 100))]
        self.table.show_section(Section("", [c.label for c in columns], rows))
        self.summary.show_text(
            "; ".join(
                [
                    tr("{count} row|{count} rows", count=len(outcome)),
                    *list_reader_notes(outcome, outcome.setup),
                ]
            )
        )
        for option, values in (
            ("sheet", outcome.source.sheets),
            ("table", range(1, outcome.source.tables + 1)),
        ):
            self.choices[option].set_items(
                [(None, tr("Auto")), *((value, str(value)) for value in values)]
            )
            self.choices[option].select_value(getattr(self.options, option))
        self.open_button.setEnabled(True)
        self.table.setEnabled(True)
