"""The menus and the toolbar."""

from dataclasses import replace
from functools import partial
from typing import override

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QToolBar, QToolButton

from lsqgui.document.document import DELETED, EXCLUDED, HELD_OUT, INCLUDED, Document
from lsqgui.document.examples import EXAMPLES
from lsqgui.gui import point_edits
from lsqgui.gui.chrome.actions import Actions
from lsqgui.gui.chrome.commands import Commands
from lsqgui.gui.chrome.view_options import add_view_options
from lsqgui.gui.controller import Change
from lsqgui.gui.dialogs import forms
from lsqgui.gui.protocols import LayoutHost
from lsqgui.gui.settings import read_setting_list
from lsqgui.gui.tool_names import ToolName
from lsqgui.gui.widgets.controls import add_action, escape_menu_text, set_properties
from lsqgui.messages import tr

Keys = QKeySequence.StandardKey


class Menus(Actions):
    def __init__(self, bar: QMenuBar, commands: Commands, layout_host: LayoutHost) -> None:
        super().__init__(commands.controller, commands.host)
        self.commands = commands
        self._layout_host = layout_host
        self._views = commands.views
        self._parent = parent = commands.parent
        self.toolbar = set_properties(QToolBar(tr("Toolbar")), movable=False, objectName="toolbar")
        self.toolbar.toggleViewAction().setVisible(False)
        self.points_menu = QMenu(parent)
        self.residuals_menu = QMenu(tr("Residuals"), parent)
        titles = (
            tr("&File"),
            tr("&Edit"),
            tr("&Data"),
            tr("Fi&t"),
            tr("&View"),
            tr("&Learn"),
            tr("E&xamples"),
            tr("&Help"),
        )
        *menus, self.examples_menu, help_menu = self.top_level_menus = [
            QMenu(title, parent) for title in titles
        ]
        for menu in self.top_level_menus:
            bar.addMenu(menu)
        for menu, fill_menu in zip(
            menus,
            (
                self._fill_file_menu,
                self._fill_edit_menu,
                self._fill_data_menu,
                self._fill_fit_menu,
                self._fill_view_menu,
                self._fill_learn_menu,
            ),
        ):
            fill_menu(menu)
        for index, example in enumerate(EXAMPLES):
            if index in (3, 8):
                self.examples_menu.addSeparator()
            self.add_action(
                self.examples_menu,
                tr(example.title),
                partial(self.commands.open_example, example),
                tooltip_text=tr(example.note),
            )
        self.add_action(help_menu, tr("About lsqgui"), self.commands.show_about_dialog)

    def _has_fit(self) -> bool:
        return bool(self.controller.current_fits)

    def _can_edit(self) -> bool:
        return bool(len(self.controller.selection)) and not self.controller.locked

    def _fill_file_menu(self, menu: QMenu) -> None:
        files = self.commands.files
        commands = self.commands
        add_item = partial(self.add_action, menu)
        add_item(tr("New"), partial(files.replace_document, Document.create_blank), Keys.New)
        self.open_action = add_item(
            tr("Open…"), files.open_from_dialog, Keys.Open, tr("Open a data file or a project.")
        )
        recent_menu = menu.addMenu(tr("Open Recent"))
        recent_menu.aboutToShow.connect(partial(self._fill_recent, recent_menu))
        add_item(
            tr("Import Preview…"),
            files.open_with_preview,
            "Ctrl+Shift+O",
            tr("Choose the sheet, separator, decimal mark and so on yourself."),
        )
        add_item(
            tr("Reload"),
            files.reload_source,
            "F5",
            tr("Read the data file again, keeping the model and columns."),
            lambda: self.controller.document.source.path,
        )
        menu.addSeparator()
        add_item(
            tr("Save Project"),
            self.commands.saver.save_project,
            Keys.Save,
            tr("Keep the data, edits, fits and view in one file."),
        )
        add_item(
            tr("Save Project As…"),
            partial(self.commands.saver.save_project, choose_path=True),
            "Ctrl+Shift+S",
        )
        add_item(tr("Save Data As…"), self.commands.saver.save_data)
        self.export_action = add_item(
            tr("Export…"),
            commands.open_export_dialog,
            "Ctrl+E",
            tr("Coefficients, formulas, code, figures and reports."),
            self._has_fit,
        )
        add_item(
            tr("Apply to Files…"),
            commands.apply_to_files,
            None,
            tr("Make the same fit on many files."),
            self._has_fit,
        )
        menu.addSeparator()
        add_item(tr("Quit"), self._parent.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in read_setting_list("recent"):
            add_action(menu, escape_menu_text(path), partial(self.commands.files.open_path, path))

    def _fill_edit_menu(self, menu: QMenu) -> None:
        controller = self.controller
        commands = self.commands
        add_item = partial(self.add_action, menu)
        self.undo_action = add_item(
            tr("Undo"), controller.undo, Keys.Undo, is_enabled=controller.history.canUndo
        )
        self.redo_action = add_item(
            tr("Redo"),
            controller.redo,
            "Ctrl+Shift+Z Ctrl+Y",
            is_enabled=controller.history.canRedo,
        )
        menu.addSeparator()
        add_item(tr("Copy Selection"), commands.copy_selection, Keys.Copy)
        copy_action = add_item(
            tr("Copy Coefficients"),
            partial(commands.copy_as, "text"),
            "Ctrl+Shift+C",
            tr("Copy the equation and coefficients with every digit."),
            self._has_fit,
        )
        for text, callback in (
            (tr("Copy Excel Formula"), partial(commands.copy_as, "excel")),
            (tr("Copy Figure"), partial(commands.copy_as, "png")),
            (tr("Copy as Command"), commands.copy_as_command),
            (tr("Copy as Python"), commands.copy_as_python),
        ):
            add_item(text, callback, is_enabled=self._has_fit)
        add_item(tr("Paste"), commands.paste_clipboard, Keys.Paste)
        paste_action = add_item(
            tr("Paste as New Data"),
            self.commands.files.open_clipboard,
            "Ctrl+Shift+V",
            tr("Fit the table on the clipboard."),
        )
        menu.addSeparator()
        add_item(tr("Select All"), commands.select_all, Keys.SelectAll)
        add_item(tr("Next Point"), partial(commands.step_selection, 1), "Ctrl+]")
        add_item(tr("Previous Point"), partial(commands.step_selection, -1), "Ctrl+[")
        nudge_menu = menu.addMenu(tr("Nudge Point"))
        for text, key, step in (
            (tr("Up"), "Up", (0, -1)),
            (tr("Down"), "Down", (0, 1)),
            (tr("Left"), "Left", (-1, 0)),
            (tr("Right"), "Right", (1, 0)),
        ):
            self.add_action(
                nudge_menu,
                text,
                partial(self._views.plots.fit.nudge_point, *step),
                f"Alt+{key}",
                is_enabled=self._can_edit,
            )
        examples_button = set_properties(
            QToolButton(),
            text=tr("Examples"),
            popupMode=QToolButton.ToolButtonPopupMode.InstantPopup,
        )
        examples_button.setMenu(self.examples_menu)
        paste_action.setIconText(tr("Paste"))
        copy_action.setIconText(tr("Copy"))
        self.undo_action.setIconText(tr("Undo"))
        self.redo_action.setIconText(tr("Redo"))
        self.toolbar.addActions([self.open_action, paste_action])
        self.toolbar.addWidget(examples_button)
        for group in ([self.undo_action, self.redo_action], [copy_action, self.export_action]):
            self.toolbar.addSeparator()
            self.toolbar.addActions(group)

    def _fill_data_menu(self, menu: QMenu) -> None:
        controller = self.controller
        table = self._views.data.table
        add_item = partial(self.add_action, menu)
        for state, shortcuts in (
            (EXCLUDED, "Ctrl+D"),
            (INCLUDED, "Ctrl+I"),
            (HELD_OUT, None),
            (DELETED, "Del Backspace"),
        ):
            callback = partial(point_edits.set_state, controller, state)
            self.points_menu.addAction(
                add_item(
                    tr(point_edits.STATE_NAMES[state]),
                    callback,
                    shortcuts,
                    is_enabled=self._can_edit,
                )
            )
        # Limit the Delete shortcut to the data table and the plots.
        delete_action = self.points_menu.actions()[-1]
        delete_action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        for widget in (table, self._views.plots):
            widget.addAction(delete_action)
        restore_action = add_item(
            tr("Put Back"),
            partial(point_edits.restore_points, controller),
            "Ctrl+B",
            tr("Return the selected points, or all, to their original values."),
            lambda: controller.document.originals and not controller.locked,
        )
        insert_action = add_item(
            tr("Insert Row"),
            partial(point_edits.insert_row, controller),
            "Ins Ctrl+Shift+N",
            is_enabled=lambda: not controller.locked,
        )
        self.points_menu.addActions([restore_action, insert_action])
        self.points_menu.addSeparator()
        self.add_checkable_action(
            menu,
            tr("Lock Data"),
            lambda: controller.set_locked(not controller.locked),
            lambda: controller.locked,
            "Ctrl+L",
        )
        menu.addSeparator()
        column_menu = menu.addMenu(tr("Current Column"))
        column_menu.aboutToShow.connect(
            lambda: self._fill_column(column_menu, max(table.currentIndex().column(), 0))
        )
        add_item(
            tr("Add Computed Column…"),
            partial(forms.edit_computed_column, self._parent, controller),
            None,
            tr("A column such as ln(y) or 1/T, which follows edits."),
        )
        add_item(
            tr("Transpose"),
            self.commands.files.transpose_table,
            None,
            tr("Swap rows and columns."),
            lambda: len(controller.document),
        )
        menu.addMenu(self._views.data.columns_menu)
        menu.addMenu(self._views.status.details_menu)

    def _fill_column(self, menu: QMenu, position: int) -> None:
        table = self._views.data.table
        document = self.controller.document
        rename_column = partial(forms.rename_column, self._parent, self.controller)
        edit_column = partial(forms.edit_computed_column, self._parent, self.controller)
        menu.clear()
        if 0 <= position < len(document.table.columns):
            self.add_action(menu, tr("Sort Ascending"), partial(table.sort, position, False))
            self.add_action(menu, tr("Sort Descending"), partial(table.sort, position, True))
            self.add_action(menu, tr("Rename…"), partial(rename_column, position))
        if position in document.computed:
            self.add_action(menu, tr("Edit Formula…"), partial(edit_column, position))
        self.add_action(menu, tr("Add Computed Column…"), edit_column)

    def pop_up_column(self, point: QPoint) -> None:
        header = self._views.data.table.horizontalHeader()
        menu = QMenu(header)
        menu.aboutToHide.connect(menu.deleteLater)
        self._fill_column(menu, header.logicalIndexAt(point))
        menu.popup(header.mapToGlobal(point))

    def _fill_fit_menu(self, menu: QMenu) -> None:
        controller = self.controller
        commands = self.commands
        open_tool = self._views.open_tool
        add_item = partial(self.add_action, menu)
        add_item(tr("Choose Model…"), self._views.model.chooser.showPopup, "Ctrl+K")
        add_item(tr("Type a Formula"), partial(self._views.model.select_model, ""), "Ctrl+F")
        add_item(
            tr("Find Best Model"),
            commands.find_best_model,
            None,
            tr("Fit the polynomials and the whole library, and rank them by AICc."),
        )
        add_item(
            tr("Save Model…"),
            commands.save_model,
            is_enabled=lambda: controller.setup.spec.model and controller.current_fits,
        )
        add_item(tr("Remove Saved Model…"), partial(forms.remove_user_model, self._parent))
        menu.addSeparator()
        restrict_action = add_item(
            tr("Restrict Range"),
            commands.restrict_range,
            "Ctrl+R",
            tr("Fit only the selected stretch of x, or the one in view."),
        )
        add_item(tr("Type Range…"), partial(forms.prompt_for_range, self._parent, controller))
        whole_range_action = add_item(
            tr("Whole Range"),
            lambda: controller.set_setup(replace(controller.setup, range=None), tr("Range")),
            is_enabled=lambda: controller.setup.range,
        )
        self.points_menu.addActions([restrict_action, whole_range_action])
        menu.addSeparator()
        add_item(tr("Predict"), partial(open_tool, ToolName.PREDICT), "Ctrl+1")
        add_item(tr("Statistics"), partial(open_tool, ToolName.STATISTICS), "Ctrl+2")
        add_item(tr("Validation"), partial(open_tool, ToolName.VALIDATION), "Ctrl+3")
        add_item(tr("Compare"), partial(open_tool, ToolName.COMPARE), "Ctrl+4")
        add_item(tr("Pin This Fit"), commands.pin_current_fit, "Ctrl+P", is_enabled=self._has_fit)

    def _fill_view_menu(self, menu: QMenu) -> None:
        views = self._views
        add_item = partial(self.add_action, menu)
        add_item(tr("Zoom In"), partial(views.plots.fit.zoom_by, 0.7), "Ctrl++ Ctrl+=")
        add_item(tr("Zoom Out"), partial(views.plots.fit.zoom_by, 1 / 0.7), "Ctrl+-")
        self.reset_zoom_action = add_item(
            tr("Reset Zoom"), views.plots.reset_zoom, "Ctrl+0", tr("Show all the points.")
        )
        self.points_menu.addAction(self.reset_zoom_action)
        self.toolbar.addSeparator()
        self.toolbar.addAction(self.reset_zoom_action)
        menu.addSeparator()
        add_view_options(self, menu, self.residuals_menu, views.data.table.cells, self._layout_host)

    def _fill_learn_menu(self, menu: QMenu) -> None:
        add_item = partial(self.add_action, menu)
        open_tool = self._views.open_tool
        add_item(
            tr("Generate Data…"),
            partial(forms.generate_data, self._parent, self.commands.files.replace_document),
            None,
            tr("Make noisy points from any formula."),
        )
        add_item(
            tr("Show Working"),
            partial(open_tool, ToolName.WORKING),
            None,
            tr("Lay out the normal equations for these data."),
        )
        add_item(
            tr("Choose the Solver"),
            partial(open_tool, ToolName.SOLVER),
            None,
            tr("Watch gradient descent and others converge."),
        )

    @override
    def refresh_view(self, change: Change) -> None:
        if self.controller.gesture_active:
            return
        super().refresh_view(change)
        history = self.controller.history
        self.undo_action.setText(f"{tr('Undo')} {history.undoText()}".strip())
        self.redo_action.setText(f"{tr('Redo')} {history.redoText()}".strip())
