"""The parameter table, with editable start, fixed, bound and shared settings."""

import math
from typing import Any, override

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from lsqgui.common.problems import FitError
from lsqgui.data.table import format_plain_number
from lsqgui.data.typed_value import parse_typed_value
from lsqgui.document.series import build_named_spec
from lsqgui.document.setup import Setup
from lsqgui.engine.expression.tree import list_parameter_names
from lsqgui.engine.model_expression import build_model_expression
from lsqgui.export.rounding import (
    format_full_precision,
    format_to_error_precision,
    format_with_error,
)
from lsqgui.export.wording import collapse_to_line, get_error_label
from lsqgui.gui.controller import Controller
from lsqgui.gui.panels.table import ValidatingDelegate
from lsqgui.gui.panels.table_model import RIGHT, ROOT, Flag, ModelIndex, Role
from lsqgui.gui.widgets.controls import format_tooltip, set_properties
from lsqgui.gui.widgets.tables import apply_compact_style, copy_rows
from lsqgui.messages import mark_for_translation, tr

_SETTINGS = {
    "share": (
        mark_for_translation("Shared"),
        mark_for_translation("Tick to make the parameter common to all series."),
    ),
    "fix": (
        mark_for_translation("Fixed"),
        mark_for_translation("Type a value to hold the parameter there."),
    ),
    "start": (
        mark_for_translation("Start"),
        mark_for_translation("Type a value to fit from there. None is needed."),
    ),
    "bound": (
        mark_for_translation("Bounds"),
        mark_for_translation("Type a range such as 0:10, 0: or :10."),
    ),
}
_VISIBLE_ROWS = 10
_DISPLAY_ROLE, _EDIT_ROLE, _ALIGNMENT_ROLE, _CHECK_ROLE = (
    r.value for r in (Role.DisplayRole, Role.EditRole, Role.TextAlignmentRole, Role.CheckStateRole)
)
_READ_ONLY_FLAGS = Flag.ItemIsEnabled | Flag.ItemIsSelectable


class CoefficientModel(QAbstractTableModel):
    """Column 0 is the value: rounded to its error for display, at full precision for editing."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.names: list[str] = []
        self.settings: list[str] = []
        self._labels: list[str] = []
        self._header: list[str] = []
        self._cells: list[list[dict[int, Any]]] = []

    def _build_value_columns(self) -> tuple[list[str], list[list[dict[int, Any]]]]:
        """Return the header labels and the cells of the result columns."""
        fits = self.controller.current_fits
        multiple = len(self.controller.fits[:1] and self.controller.fits[0]) > 1
        header = []
        columns = []
        for fitted in fits:
            pairs = list(zip(fitted.result.coefficients.tolist(), fitted.result.stderr.tolist()))
            format_value = format_with_error if multiple else format_to_error_precision
            header.append(collapse_to_line(fitted.series.name) if multiple else tr("Value"))
            columns.append(
                [
                    {_DISPLAY_ROLE: format_value(v, e), _EDIT_ROLE: v, _ALIGNMENT_ROLE: RIGHT}
                    for v, e in pairs
                ]
            )
            if not multiple:
                header.append(get_error_label(fitted.result.spec))
                columns.append(
                    [
                        {
                            _DISPLAY_ROLE: format_to_error_precision(e, e),
                            _EDIT_ROLE: e,
                            _ALIGNMENT_ROLE: RIGHT,
                        }
                        for _, e in pairs
                    ]
                )
        return header or [tr("Value")], columns or [[]]

    def _build_setting_cell(self, option: str, name: str) -> dict[int, Any]:
        settings = getattr(self.controller.setup.spec, option)
        if option == "share":
            return {
                _CHECK_ROLE: Qt.CheckState.Checked if name in settings else Qt.CheckState.Unchecked
            }
        values: list[float] = next((ends for key, *ends in settings if key == name), [])
        text = ":".join(
            format_plain_number(value) if math.isfinite(value) else "" for value in values
        )
        return {_DISPLAY_ROLE: text, _EDIT_ROLE: text}

    def _list_parameter_names(self) -> list[str]:
        """Return the row names. They remain after a failed fit, so settings can be corrected."""
        controller = self.controller
        spec = self.controller.setup.spec
        if controller.current_fits:
            return list(
                dict.fromkeys(n for fitted in controller.current_fits for n in fitted.result.names)
            )
        try:
            constrained = spec.start or spec.fix or spec.bound or spec.share
            return (
                [
                    *list_parameter_names(
                        build_model_expression(
                            build_named_spec(controller.document, controller.setup)
                        )
                    )
                ]
                if constrained
                else []
            )
        except FitError, TypeError:
            return [*spec.share]

    def refresh_view(self) -> bool:
        """Update the cells, and return whether the model was reset."""
        controller = self.controller
        setup = self.controller.setup
        names = self._list_parameter_names()
        header, columns = self._build_value_columns()
        settings = ["share"] if len(setup.y) > 1 or setup.group is not None else []
        if setup.spec.model is not None:
            settings += ["fix", "start", "bound"]
        header += [tr(_SETTINGS[option][0]) for option in settings]
        columns += [
            [self._build_setting_cell(option, name) for name in names] for option in settings
        ]
        terms = (
            controller.current_fits[0].result.terms
            if controller.current_fits and len(setup.x) > 1
            else ()
        )
        labels = [
            collapse_to_line(f"{name}  {term}")[:28] for name, term in zip(names, terms)
        ] or names
        if reset := (labels, header) != (self._labels, self._header):
            self.beginResetModel()
        self.names = names
        self.settings = settings
        self._labels = labels
        self._header = header
        self._cells = columns
        if reset:
            self.endResetModel()
        elif names:
            self.dataChanged.emit(self.index(0, 0), self.index(len(labels) - 1, len(header) - 1))
        return reset

    @override
    def rowCount(self, parent: ModelIndex = ROOT) -> int:
        return len(self._labels)

    @override
    def columnCount(self, parent: ModelIndex = ROOT) -> int:
        return len(self._header)

    def get_column_option(self, column: int) -> str | None:
        index = column - len(self._header) + len(self.settings)
        return self.settings[index] if 0 <= index < len(self.settings) else None

    @override
    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        horizontal = orientation == Qt.Orientation.Horizontal
        texts = self._header if horizontal else self._labels
        if role == _DISPLAY_ROLE and 0 <= section < len(texts):
            return texts[section]
        if role == Role.ToolTipRole and horizontal:
            option = self.get_column_option(section)
            return format_tooltip(
                tr(_SETTINGS[option][1])
                if option
                else tr("Shown rounded to the error, and copied whole.")
            )
        return None

    @override
    def data(self, index: ModelIndex, role: int = Role.DisplayRole) -> Any:
        try:
            return self._cells[index.column()][index.row()].get(role)
        except IndexError:
            return None

    @override
    def flags(self, index: ModelIndex) -> Qt.ItemFlag:
        option = self.settings and self.get_column_option(index.column())
        return (
            _READ_ONLY_FLAGS
            | (Flag.ItemIsUserCheckable if option == "share" else Flag.ItemIsEditable)
            if option
            else _READ_ONLY_FLAGS
        )

    def parse_setting(self, index: ModelIndex, text: str) -> Setup:
        """Return the setup with `text` applied at `index`. Raise `FitError` if it is invalid."""
        setup = self.controller.setup
        name = self.names[index.row()]
        option = self.get_column_option(index.column())
        assert option
        other_settings = tuple(item for item in getattr(setup.spec, option) if item[0] != name)
        values = [parse_typed_value(part, None) for part in text.replace("：", ":").split(":")]
        if not text.strip():
            return setup.with_spec(**{option: other_settings})
        if len(values) != (2 if option == "bound" else 1):
            raise (
                FitError("bad_range", value=text)
                if option == "bound"
                else FitError("not_a_number", text=text)
            )
        if option == "bound":
            values = [end if math.isnan(v) else v for v, end in zip(values, (-math.inf, math.inf))]
        return setup.with_spec(**{option: (*other_settings, (name, *values))})

    @override
    def setData(self, index: ModelIndex, value: Any, role: int = Role.EditRole) -> bool:
        setup = self.controller.setup
        name = self.names[index.row()]
        option = self.get_column_option(index.column())
        if option is None:
            return False
        try:
            if option == "share":
                setup = setup.with_spec(share=tuple(sorted({*setup.spec.share} ^ {name})))
            else:
                setup = self.parse_setting(index, str(value))
        except FitError:
            return False
        self.controller.set_setup(setup, tr(_SETTINGS[option][0]))
        return True


class CoefficientTable(QTableView):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        set_properties(self, objectName="coefficients", accessibleName=tr("Parameters"))
        self.cells = CoefficientModel(controller)
        self.setModel(self.cells)
        self.setItemDelegate(ValidatingDelegate(self, self.cells.parse_setting))
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setMinimumSectionSize(46)
        apply_compact_style(self)
        self.horizontalScrollBar().rangeChanged.connect(self._update_height)

    def refresh_view(self) -> None:
        cells = self.cells
        header = self.horizontalHeader()
        reset = cells.refresh_view()
        if not reset and cells.controller.gesture_active:
            return
        self.setHidden(not cells.rowCount())
        header.setSectionResizeMode(
            QHeaderView.ResizeMode.Interactive if cells.settings else QHeaderView.ResizeMode.Stretch
        )
        header.setStretchLastSection(bool(cells.settings))
        if cells.settings:
            self.resizeColumnsToContents()
        self._update_height()

    def _update_height(self) -> None:
        """Fit the height to the rows, plus the horizontal scroll bar if it is visible."""
        bar = self.horizontalScrollBar()
        rows = min(self.cells.rowCount(), _VISIBLE_ROWS)
        height = self.horizontalHeader().sizeHint().height() + 2 * self.frameWidth()
        height += rows * self.verticalHeader().defaultSectionSize()
        if bar.maximum() > 0:
            height += bar.sizeHint().height()
        self.setFixedHeight(height)

    def copy_selection(self) -> None:
        rows: dict[int, list[str]] = {}
        for index in sorted(self.selectedIndexes(), key=lambda cell: (cell.row(), cell.column())):
            value = index.data(Role.EditRole)
            rows.setdefault(index.row(), []).append(
                format_full_precision(value) if isinstance(value, float) else value or ""
            )
        copy_rows(rows.values())
