"""The data table: typing, selecting, copying and pasting."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import override

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPersistentModelIndex, Qt
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from lsqgui.common.problems import FitError
from lsqgui.common.progress import Cancelled
from lsqgui.document.edits import sort_rows
from lsqgui.document.text_input import paste_block
from lsqgui.export.tables import format_cell_block
from lsqgui.gui import jobs
from lsqgui.gui.controller import Change, Controller
from lsqgui.gui.panels.table_model import ModelIndex, TableModel
from lsqgui.gui.widgets.controls import get_theme, set_properties, show_validation_error
from lsqgui.gui.widgets.tables import apply_compact_style
from lsqgui.messages import tr

# Larger selections are only tinted, because `QItemSelection` would be slow.
_MAX_MIRRORED_ROWS = 300


class _CellValidator(QValidator):
    def __init__(self, editor: QLineEdit, check: Callable[[str], object]) -> None:
        super().__init__(editor)
        self._editor = editor
        self._check = check

    def _get_validation_error(self, text: str) -> str:
        try:
            self._check(text)
        except FitError as error:
            return error.message
        return ""

    @override
    def validate(self, text: str, position: int) -> object:
        if self._get_validation_error(text):
            return QValidator.State.Intermediate
        show_validation_error(self._editor, "")
        return QValidator.State.Acceptable

    @override
    def fixup(self, text: str) -> str:
        """Qt calls this on Enter, and keeps the editor open."""
        show_validation_error(self._editor, self._get_validation_error(text))
        return text


class ValidatingDelegate(QStyledItemDelegate):
    """Keeps the editor open while `check` raises `FitError` for its text."""

    def __init__(self, parent: QWidget, check: Callable[[ModelIndex, str], object]) -> None:
        super().__init__(parent)
        self._check = check

    @override
    def createEditor(
        self, parent: QWidget, option: QStyleOptionViewItem, index: ModelIndex
    ) -> QWidget:
        editor = QLineEdit(parent)
        persistent_index = QPersistentModelIndex(index)
        editor.setValidator(
            _CellValidator(
                editor,
                lambda text: persistent_index.isValid() and self._check(persistent_index, text),
            )
        )
        return editor

    @override
    def setEditorData(self, editor: QWidget, index: ModelIndex) -> None:
        value = index.data(Qt.ItemDataRole.EditRole)
        if isinstance(editor, QLineEdit) and not editor.isModified():
            editor.setText("" if value is None else str(value))


class DataTable(QTableView):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        set_properties(self, objectName="dataTable", accessibleName=tr("Data"))
        self.controller = controller
        self.cells = TableModel(controller)
        self._syncing = False
        self._sorted: tuple[int, bool] | None = None
        self.setModel(self.cells)
        self.setItemDelegate(ValidatingDelegate(self, self.cells.parse_cell))
        apply_compact_style(self)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        header = self.horizontalHeader()
        # With the table's selection model, the header would query every row on each repaint.
        header.setSelectionModel(QItemSelectionModel(self.cells, header))
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        header.sectionClicked.connect(self._sort_by_header)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setMinimumSectionSize(50)
        self.selectionModel().selectionChanged.connect(self._publish_selection)

    def _get_selected_spans(self) -> tuple[list[slice], list[int]]:
        """Return the selected slices of view rows and the selected data columns."""
        selection = self.selectionModel().selection()
        ranges = [selection.at(i) for i in range(selection.count())]
        columns = {j for part in ranges for j in range(part.left(), part.right() + 1)}
        spans = [slice(part.top(), part.bottom() + 1) for part in ranges]
        return spans, sorted(j for j in columns if j < self.cells.width)

    def _publish_selection(self) -> None:
        if not self._syncing:
            controller = self.controller
            spans = self._get_selected_spans()[0]
            self._syncing = True
            count = sum(span.stop - span.start for span in spans)
            controller.select_rows(
                controller.run_blocking_task(
                    partial(controller.listing.get_sorted_rows, spans), count
                )
            )
            self._syncing = False

    def _show_selection(self, scroll: bool) -> None:
        cells = self.cells
        rows = self.controller.selection
        selection = QItemSelection()
        indices = self.controller.listing.get_display_indices(rows[:_MAX_MIRRORED_ROWS]).tolist()
        for index in indices if len(rows) <= _MAX_MIRRORED_ROWS else ():
            selection.select(cells.index(index, 0), cells.index(index, cells.columnCount() - 1))
        flags = QItemSelectionModel.SelectionFlag
        self.selectionModel().select(selection, flags.ClearAndSelect)
        if indices and scroll:
            self.selectionModel().setCurrentIndex(cells.index(indices[0], 0), flags.NoUpdate)

    def refresh_view(self, change: Change) -> None:
        self.cells.theme = get_theme(self)
        syncing = self._syncing
        self._syncing = True
        position = self.verticalScrollBar().value()
        columns = self.cells.columnCount()
        reset = self.cells.refresh_view(change)
        if not syncing and (reset or Change.SELECTION in change):
            self._show_selection(Change.SELECTION in change)
        self._syncing = syncing
        if reset:
            self.verticalScrollBar().setValue(0 if Change.DOCUMENT in change else position)
            self.verticalHeader().setFixedWidth(
                self.fontMetrics().horizontalAdvance(str(len(self.controller.document))) + 14
            )
        if Change.COLUMNS in change or columns != self.cells.columnCount():
            self._size_columns()

    def _size_columns(self) -> None:
        header = self.horizontalHeader()
        count = self.cells.columnCount()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        header.setStretchLastSection(True)
        advance = self.fontMetrics().horizontalAdvance
        rows = range(min(len(self.cells.rows), 20))
        for j in range(min(count, 60)):
            widest = max(
                (advance(self.cells.data(self.cells.index(i, j))) for i in rows), default=50
            )
            title = min(advance(self.cells.headerData(j, Qt.Orientation.Horizontal)), 105)
            checkbox_width = 26 if j == 0 else 0
            header.resizeSection(j, min(max(widest + 10 + checkbox_width, title + 10, 50), 200))

    def sort(self, position: int, descending: bool) -> None:
        if 0 <= position < self.cells.width:
            self._sorted = position, descending
            document = self.controller.document
            edit = jobs.run_with_progress(
                lambda: sort_rows(document, position, descending), self, tr("Sorting…")
            )
            self.controller.apply_edit(edit, tr("Sort"))

    def _sort_by_header(self, position: int) -> None:
        with suppress(Cancelled):
            self.sort(position, self._sorted == (position, False))

    def copy_selection(self) -> None:
        spans, columns = self._get_selected_spans()
        controller = self.controller
        columns = columns or list(range(self.cells.width))

        def format_selection() -> str:
            rows = controller.listing.get_rows(spans) if spans else controller.selection
            return format_cell_block(controller.document, rows, columns, "\t")

        QApplication.clipboard().setText(
            jobs.run_with_progress(format_selection, self, tr("Copying…"))
        )

    def paste_cells(self) -> bool:
        """Paste at the selection. Return False if no data cell is selected."""
        spans, columns = self._get_selected_spans()
        if columns and not self.controller.locked:
            document = self.controller.document
            text = QApplication.clipboard().text()
            rows = self.cells.rows[min(span.start for span in spans) :]
            edit = jobs.run_with_progress(
                lambda: paste_block(document, text, rows, columns[0]), self, tr("Pasting…")
            )
            self.controller.apply_edit(edit, tr("Paste"))
        return bool(columns)
