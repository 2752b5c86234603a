"""Shared table styling and clipboard support."""

from collections.abc import Iterable, Sequence
from typing import override

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QTableView, QTableWidget, QTableWidgetItem

from lsqgui.export.sections import Section
from lsqgui.export.text import escape_spreadsheet_formula
from lsqgui.export.wording import collapse_to_line
from lsqgui.gui.widgets.controls import format_tooltip, set_properties


def apply_compact_style(table: QTableView) -> None:
    table.verticalHeader().setMinimumSectionSize(8)
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 6)
    table.horizontalHeader().setHighlightSections(False)
    table.setTabKeyNavigation(False)
    table.setWordWrap(False)


def copy_rows(rows: Iterable[Sequence[str]]) -> None:
    def escape_cell(text: str) -> str:
        negative = text[:1] == "-" and text[1:2].isdigit() and not text.strip("-+.0123456789e… ±")
        return collapse_to_line(text if negative else escape_spreadsheet_formula(text))

    QApplication.clipboard().setText(
        "".join("\t".join(map(escape_cell, line)) + "\n" for line in rows)
    )


class SectionTable(QTableWidget):
    """Displays a rounded section, and copies it at full precision."""

    def __init__(self, name: str) -> None:
        super().__init__()
        set_properties(
            self, editTriggers=QTableView.EditTrigger.NoEditTriggers, accessibleName=name
        )
        self._exact_section: Section | None = None
        apply_compact_style(self)
        self.verticalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setResizeContentsPrecision(50)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)

    def show_section(
        self, section: Section, exact_section: Section | None = None, tooltips: Sequence[str] = ()
    ) -> None:
        self._exact_section = exact_section or section
        self.setRowCount(len(section.rows))
        self.setColumnCount(len(section.header) or max(map(len, section.rows), default=0))
        self.setHorizontalHeaderLabels(section.header)
        self.horizontalHeader().setVisible(bool(section.header))
        for i, line in enumerate(section.rows):
            for j, text in enumerate(line):
                self.setItem(i, j, item := QTableWidgetItem(collapse_to_line(text)))
                item.setToolTip(format_tooltip(tooltips[i] if tooltips else ""))
        self.resizeColumnsToContents()

    def copy_selection(self) -> None:
        """Copy the selected rows, or all rows with the header if none is selected."""
        if section := self._exact_section:
            selected = [
                section.rows[i] for i in sorted({index.row() for index in self.selectedIndexes()})
            ]
            copy_rows(selected or filter(None, [section.header, *section.rows]))

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.cellClicked.emit(self.currentRow(), 0)
        else:
            super().keyPressEvent(event)
