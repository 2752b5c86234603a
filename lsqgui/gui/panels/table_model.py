"""The Qt model of the document's table, which reads cells on demand."""

from typing import Any, override

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFont

from lsqgui.common.problems import FitError
from lsqgui.data.table import Array, Index
from lsqgui.document.document import EXCLUDED, HELD_OUT, INCLUDED, Contents
from lsqgui.document.edits import SetRows
from lsqgui.document.text_input import parse_typed_contents
from lsqgui.engine.inference import diagnostics
from lsqgui.engine.sample import contains_sorted
from lsqgui.export.rounding import format_significant
from lsqgui.export.wording import collapse_to_line, describe_column
from lsqgui.gui import point_edits
from lsqgui.gui.controller import Change, Controller
from lsqgui.gui.widgets.controls import format_tooltip
from lsqgui.messages import mark_for_translation, tr
from lsqgui.render.theme import LIGHT, apply_opacity

ModelIndex = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
Flag = Qt.ItemFlag
ROOT = QModelIndex()
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_READ_ONLY_FLAGS = Flag.ItemIsEnabled | Flag.ItemIsSelectable
_PAGE_ROWS = 64
_DIAGNOSTIC_COLUMNS = (
    (mark_for_translation("Residual"), mark_for_translation("y less the curve.")),
    (
        mark_for_translation("Leverage"),
        mark_for_translation("How strongly the point's x lets it pull the curve, from 0 to 1."),
    ),
    (
        mark_for_translation("Cook's D"),
        mark_for_translation("How far the fit would move without the point. Above 1 is a lot."),
    ),
    (
        mark_for_translation("Weight"),
        mark_for_translation("How much the robust fit lets the point count, from 0 to 1."),
    ),
)


class TableModel(QAbstractTableModel):
    """Column 0 has the inclusion checkbox. Diagnostic columns follow the data columns."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.theme = LIGHT
        self.diagnostics = False
        self.rows: Index = np.zeros(0, np.intp)
        self.width = 0
        self._diagnostic_indices: list[int] = []
        self._pages: dict[int, Array] = {}
        self._italic = QFont()
        self._italic.setItalic(True)
        self._role_handlers = {
            Role.DisplayRole.value: self._get_display_text,
            Role.EditRole.value: self._get_text,
            Role.TextAlignmentRole.value: lambda row, j: RIGHT,
            Role.CheckStateRole.value: self._get_check_state,
            Role.ForegroundRole.value: self._get_foreground,
            Role.BackgroundRole.value: self._get_background,
            Role.FontRole.value: lambda row, j: (
                self._italic if j in controller.document.computed else None
            ),
            Role.ToolTipRole.value: self._get_tooltip,
        }

    def refresh_view(self, change: Change) -> bool:
        """Notify the view of `change`, and return whether the model was reset."""
        document = self.controller.document
        diagnostic_indices = [0, 1, 2] if self.diagnostics else []
        if document.setup.spec.loss != "squares":
            diagnostic_indices.append(3)
        self._pages.clear()
        if (
            reset := bool(change & (Change.ROWS | Change.COLUMNS))
            or diagnostic_indices != self._diagnostic_indices
        ):
            self.beginResetModel()
            self.rows = self.controller.listing.rows
            self.width = len(document.table.columns)
            self._diagnostic_indices = diagnostic_indices
            self.endResetModel()
        elif (
            not diagnostic_indices
            and Change.SELECTION not in change
            and len(self.controller.edited_rows) == 1
        ):
            if Change.CELLS in change:
                first = self.index(
                    int(
                        self.controller.listing.get_display_indices(self.controller.edited_rows)[0]
                    ),
                    0,
                )
                self.dataChanged.emit(first, first.siblingAtColumn(self.width - 1))
        elif change & (Change.CELLS | Change.SELECTION) or (
            diagnostic_indices and Change.FITS in change
        ):
            self.dataChanged.emit(
                self.index(0, 0), self.index(len(self.rows) - 1, self.columnCount() - 1)
            )
        return reset

    @override
    def rowCount(self, parent: ModelIndex = ROOT) -> int:
        return len(self.rows)

    @override
    def columnCount(self, parent: ModelIndex = ROOT) -> int:
        return self.width + len(self._diagnostic_indices)

    @override
    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self.rows[section] + 1) if not role and section < len(self.rows) else None
        if section >= self.width:
            name, description = map(
                tr, _DIAGNOSTIC_COLUMNS[self._diagnostic_indices[section - self.width]]
            )
        else:
            document = self.controller.document
            name = collapse_to_line(document.get_column(section).label)
            description = describe_column(document, section)
        return format_tooltip(description) if role else name

    @override
    def flags(self, index: ModelIndex) -> Qt.ItemFlag:
        j = index.column()
        if self.controller.locked or not 0 <= j < self.width:
            return _READ_ONLY_FLAGS
        flags = (
            _READ_ONLY_FLAGS | Flag.ItemIsEditable
            if self.controller.document.is_editable(j)
            else _READ_ONLY_FLAGS
        )
        return flags if j else flags | Flag.ItemIsUserCheckable

    @override
    def data(self, index: ModelIndex, role: int = Role.DisplayRole) -> Any:
        handler = self._role_handlers.get(role)
        j = index.column()
        if handler is None or not 0 <= index.row() < len(self.rows):
            return None
        if j >= self.width and role in (Role.DisplayRole, Role.EditRole):
            value = self.get_diagnostics(index.row())[self._diagnostic_indices[j - self.width]]
            return format_significant(value, 3) if role == Role.DisplayRole else float(value)
        return handler(int(self.rows[index.row()]), j)

    def get_diagnostics(self, index: int) -> Array:
        """Return the `_DIAGNOSTIC_COLUMNS` values at `index`, from the row's first series."""
        page, offset = divmod(index, _PAGE_ROWS)
        if page not in self._pages:
            rows = self.rows[page * _PAGE_ROWS : (page + 1) * _PAGE_ROWS]
            self._pages[page] = values = np.full((len(rows), 4), np.nan)
            for fitted in self.controller.current_fits[::-1]:
                result = fitted.result
                sample = fitted.series.build_sample(rows)
                present = fitted.series.get_present_mask(rows)
                leverage, _, cooks = diagnostics.compute_influence(result, sample)
                columns = (
                    fitted.get_residuals(rows),
                    leverage,
                    cooks,
                    diagnostics.compute_row_robust_weights(result, sample),
                )
                values[present] = np.column_stack(columns)[present]
        return self._pages[page][offset]

    def _get_text(self, row: int, j: int) -> str:
        return self.controller.document.get_column(j).get_cell_text(row)

    def _get_display_text(self, row: int, j: int) -> str:
        """Return the cell's text, with long decimal fractions rounded."""
        text = self._get_text(row, j)
        column = self.controller.document.get_column(j)
        if len(text) < 12 or column.time or np.isnan(column.values[row]) or "." not in text:
            return text
        return format_significant(column.values[row], max(6, text.index(".") + 3))

    def _get_check_state(self, row: int, j: int) -> Qt.CheckState | None:
        states = {INCLUDED: Qt.CheckState.Checked, HELD_OUT: Qt.CheckState.PartiallyChecked}
        return (
            None
            if j
            else states.get(int(self.controller.document.state[row]), Qt.CheckState.Unchecked)
        )

    def _get_foreground(self, row: int, j: int) -> QColor | None:
        return QColor(self.theme.grey) if self.controller.document.state[row] == EXCLUDED else None

    def _is_edited(self, row: int, j: int) -> bool:
        originals = self.controller.document.originals.get(j)
        return originals is not None and contains_sorted(originals.rows, row)

    def _get_background(self, row: int, j: int) -> QColor | None:
        if self._is_edited(row, j):
            return apply_opacity(self.theme.edited, 0.4)
        return (
            apply_opacity(self.theme.get_series_colour(0), 0.2)
            if contains_sorted(self.controller.selection, row)
            else None
        )

    def _get_tooltip(self, row: int, j: int) -> str | None:
        if self._is_edited(row, j):
            (original_text,) = self.controller.document.get_original_texts(j, np.array([row]))
            return format_tooltip(
                tr("Edited; it was “{text}”. Put Back restores it.", text=original_text)
            )
        return None if j else format_tooltip(tr("Untick to exclude the row from the fit."))

    def parse_cell(self, index: ModelIndex, text: str) -> Contents:
        """Parse `text` for the cell at `index`. Raise `FitError` if it is invalid."""
        rows = self.rows[[index.row()]]
        return parse_typed_contents(self.controller.document, index.column(), rows, [text])

    @override
    def setData(self, index: ModelIndex, value: Any, role: int = Role.EditRole) -> bool:
        rows = self.rows[[index.row()]]
        if self.controller.locked or index.column() >= self.width:
            return False
        if role == Role.CheckStateRole:
            checked = Qt.CheckState(value) == Qt.CheckState.Checked
            point_edits.set_state(self.controller, INCLUDED if checked else EXCLUDED, rows)
        elif str(value) != self._get_text(int(rows[0]), index.column()):
            try:
                cells = {index.column(): self.parse_cell(index, str(value))}
            except FitError:
                return False
            self.controller.apply_edit(SetRows(rows, cells), tr("Edit Cell"))
        return True
