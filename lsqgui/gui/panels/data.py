"""The left panel: the column selectors and the data table."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from lsqgui.document.document import Document
from lsqgui.document.setup import ROW_NUMBER
from lsqgui.gui.controller import Change, Controller
from lsqgui.gui.panels.table import DataTable
from lsqgui.gui.widgets.controls import (
    ChoiceBox,
    TextLabel,
    add_action,
    create_checkbox,
    create_column,
    create_heading,
    create_row,
    describe_widget,
    escape_menu_text,
    set_properties,
)
from lsqgui.messages import tr


def list_column_items(document: Document) -> list[tuple[Any, str]]:
    return [(j, column.label) for j, column in enumerate(document.table.columns)]


class DataPanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.table = DataTable(controller)
        self.x_choice = ChoiceBox(
            tr("x column"),
            tr("The column on the horizontal axis."),
            lambda j: self._set_columns(x=(j,)),
        )
        self.y_choice = ChoiceBox(
            tr("y column"),
            tr("The column that the curve is fitted to."),
            lambda j: self._set_columns(y=(j,)),
        )
        self.log_checkboxes = {
            name: create_checkbox(
                tr("log"),
                tr("Draw this axis on a log scale. The fit stays the same."),
                partial(self._set_log, name),
            )
            for name in ("log_x", "log_y")
        }
        self._extra_columns_label = TextLabel()
        self.columns_menu = QMenu(tr("Several Columns"), self)
        self.columns_menu.aboutToShow.connect(self._fill_columns_menu)
        columns_button = set_properties(
            QToolButton(),
            text=tr("Several…"),
            autoRaise=True,
            popupMode=QToolButton.ToolButtonPopupMode.InstantPopup,
        )
        describe_widget(
            columns_button,
            tr("Several Columns"),
            tr("Fit several predictors, several y columns, or a curve for each group."),
        )
        columns_button.setMenu(self.columns_menu)
        self.setLayout(
            create_column(
                create_row(create_heading(tr("Data")), None, columns_button),
                create_row("x", (self.x_choice, 1), self.log_checkboxes["log_x"]),
                create_row("y", (self.y_choice, 1), self.log_checkboxes["log_y"]),
                self._extra_columns_label,
                self.table,
                margin=6,
            )
        )

    def _set_log(self, name: str, on: bool) -> None:
        self.controller.set_view(**{name: on, "limits": ()})

    def _set_columns(self, **columns: Any) -> None:
        previous_setup = self.controller.setup
        setup = replace(previous_setup, **columns)
        if setup.x != previous_setup.x:
            setup = replace(
                setup, predict=(), range=setup.range if setup.x[0] == previous_setup.x[0] else None
            )
        if (len(setup.y) == 1 and setup.group is None) or len(setup.x) != len(previous_setup.x):
            setup = setup.with_spec(share=())
        self.controller.set_setup(setup, tr("Columns"))

    def _toggle_column(self, axis: str, position: int) -> None:
        selected = getattr(self.controller.setup, axis)
        others = tuple(j for j in selected if j != position)
        if others:
            self._set_columns(**{axis: others if position in selected else (*selected, position)})

    def _fill_columns_menu(self) -> None:
        for old in self.columns_menu.findChildren(QMenu):
            old.deleteLater()
        self.columns_menu.clear()
        setup = self.controller.setup
        items = list_column_items(self.controller.document)[:500]
        for title, axis in (
            (tr("Predictors (x)"), "x"),
            (tr("Series (y)"), "y"),
            (tr("Group By"), "group"),
        ):
            menu = self.columns_menu.addMenu(title)
            for j, name in items:
                if axis == "group":
                    checked = j == setup.group
                    action = add_action(
                        menu,
                        escape_menu_text(name),
                        partial(self._set_columns, group=None if checked else j),
                    )
                else:
                    checked = j in getattr(setup, axis)
                    action = add_action(
                        menu, escape_menu_text(name), partial(self._toggle_column, axis, j)
                    )
                action.setCheckable(True)
                action.setChecked(checked)

    def refresh_view(self, change: Change) -> None:
        document = self.controller.document
        setup = self.controller.setup
        self.table.refresh_view(change)
        if Change.COLUMNS in change:
            self.x_choice.set_items(
                [*list_column_items(document), (ROW_NUMBER, tr("(row number)"))]
            )
            self.y_choice.set_items(list_column_items(document))
        if change & (Change.COLUMNS | Change.SETUP):
            self.x_choice.select_value(setup.x[0])
            self.y_choice.select_value(setup.y[0])
            x, y = (
                [document.get_column(j).label for j in columns] for columns in (setup.x, setup.y)
            )
            lines = []
            if len(x) > 1:
                lines.append(", ".join(f"x{i} = {name}" for i, name in enumerate(x, 1)))
            if len(y) > 1:
                lines.append("y: " + ", ".join(y))
            if setup.group is not None:
                lines.append(tr("Grouped by {name}", name=document.get_column(setup.group).label))
            self._extra_columns_label.show_text("\n".join(lines))
        if Change.VIEW in change:
            for name, box in self.log_checkboxes.items():
                box.setChecked(getattr(document.view, name))
