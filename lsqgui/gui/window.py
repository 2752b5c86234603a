"""The main window, which lays out the views and forwards the controller's changes to them."""

import os
from collections.abc import Callable
from functools import partial
from typing import override

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QAbstractSpinBox,
    QFrame,
    QLineEdit,
    QMainWindow,
    QScrollArea,
    QSplitter,
)

from lsqgui.common.problems import FitError
from lsqgui.common.progress import Cancelled
from lsqgui.common.resource_paths import RESOURCES
from lsqgui.document.document import Document
from lsqgui.export.wording import collapse_to_line
from lsqgui.gui.chrome.commands import Commands
from lsqgui.gui.chrome.menus import Menus
from lsqgui.gui.chrome.notices import Banner, StatusBar, WelcomePanel, show_import_notes
from lsqgui.gui.chrome.views import Views
from lsqgui.gui.controller import Change, Controller
from lsqgui.gui.files.opening import DocumentOpener, ReadFailedError
from lsqgui.gui.files.recovery import Recovery
from lsqgui.gui.files.saving import ExportPreferences, Saver
from lsqgui.gui.panels.data import DataPanel
from lsqgui.gui.panels.model import ModelPanel
from lsqgui.gui.panels.result import ResultPanel
from lsqgui.gui.plot.area import PlotArea
from lsqgui.gui.protocols import BannerActions
from lsqgui.gui.settings import apply_language, open_settings, read_setting_list
from lsqgui.gui.tool_names import ToolName
from lsqgui.gui.tools.page import ToolPage
from lsqgui.gui.tools.registry import create_page
from lsqgui.gui.tools.tabs import ToolTabs
from lsqgui.gui.widgets.controls import create_column, create_row, set_properties, wrap_layout
from lsqgui.messages import tr

_WIDTHS = [270, 660, 350]
_HEIGHTS = [400, 240]
_SIZE = QSize(1280, 720)
_TITLE_BAR = 40


class Window(QMainWindow):
    def __init__(self) -> None:
        self._built = self._closing = False
        super().__init__()
        set_properties(
            self, acceptDrops=True, windowIcon=QIcon(str(RESOURCES / "icons" / "lsqgui.png"))
        )
        self.controller = Controller()
        self.saver = Saver(self, self.controller, self)
        self.recovery = Recovery(self.controller, lambda error: self.show_status(error.message))
        self.files = DocumentOpener(self, self.controller, self, self.saver, self.recovery)
        self._export_preferences = ExportPreferences()
        self._build_views()
        self._apply_default_size()
        self._restore_layout()
        self.controller.changed.connect(self._refresh_views)
        self.controller.history.indexChanged.connect(self._handle_history_change)
        self.controller.history.cleanChanged.connect(self._handle_history_change)

    def _build_views(self) -> None:
        controller = self.controller
        self.data = DataPanel(controller)
        self.plots = PlotArea(controller)
        self.model = ModelPanel(controller)
        self.result = ResultPanel(controller, self.open_tool)
        self.tools = ToolTabs(partial(create_page, controller, self, self.files, self.saver))
        self.banner = Banner()
        self.status = StatusBar(controller, self.files)
        views = Views(self.data, self.plots, self.model, self.tools, self.status, self.open_tool)
        commands = Commands(
            self, controller, self, self.files, self.saver, views, self._export_preferences
        )
        self.menus = Menus(self.menuBar(), commands, self)
        self.welcome = WelcomePanel(self.files, self.menus.examples_menu)
        self.plots.fit.setLayout(
            create_column(create_row(None, self.welcome, None), None, margin=50)
        )
        side_panel = set_properties(
            QScrollArea(), widgetResizable=True, frameShape=QFrame.Shape.NoFrame, minimumWidth=300
        )
        side_panel.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        side_panel.setWidget(
            wrap_layout(
                create_column(
                    self.model,
                    set_properties(QFrame(), frameShape=QFrame.Shape.HLine, enabled=False),
                    self.result,
                    None,
                    margin=8,
                )
            )
        )
        self._vertical_splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._vertical_splitter.addWidget(self.plots)
        self._vertical_splitter.addWidget(self.tools)
        self._vertical_splitter.setStretchFactor(0, 1)
        self._horizontal_splitter = QSplitter(childrenCollapsible=False)
        for widget in (self.data, self._vertical_splitter, side_panel):
            self._horizontal_splitter.addWidget(widget)
        self._horizontal_splitter.setStretchFactor(1, 1)
        self._horizontal_splitter.setSizes(_WIDTHS)
        self.setCentralWidget(
            wrap_layout(create_column(self.banner, (self._horizontal_splitter, 1)))
        )
        self.setStatusBar(self.status)
        self.addToolBar(self.menus.toolbar)
        table = self.data.table
        menus = self.menus
        self.plots.hint_changed.connect(self.status.hint.setText)
        self.plots.menu_requested.connect(
            lambda position, is_residual_plot: (
                menus.residuals_menu if is_residual_plot else menus.points_menu
            ).popup(position)
        )
        table.customContextMenuRequested.connect(
            lambda position: menus.points_menu.popup(table.viewport().mapToGlobal(position))
        )
        table.horizontalHeader().customContextMenuRequested.connect(menus.pop_up_column)
        self._built = True
        self._refresh_views(Change.ALL)
        self.plots.fit.setFocus()

    def _refresh_views(self, change: Change) -> None:
        for view in (
            self.data,
            self.plots,
            self.model,
            self.result,
            self.tools,
            self.status,
            self.menus,
        ):
            view.refresh_view(change)
        if Change.ROWS in change:
            self.welcome.setVisible(not len(self.data.table.cells.rows))
        if Change.DOCUMENT in change:
            self.update_title()

    @property
    def is_open(self) -> bool:
        return not self._closing

    def _handle_history_change(self) -> None:
        self.update_title()
        self.menus.refresh_view(Change.SETUP)
        self.recovery.schedule_save()

    def update_title(self) -> None:
        document = self.controller.document
        name = collapse_to_line(os.path.basename(document.project or document.source.name)) or tr(
            "Untitled"
        )
        self.setWindowTitle(name.replace("[*]", "[*][*]") + "[*] – lsqgui")
        self.setWindowModified(self.controller.has_unsaved_work)

    def show_document(self, document: Document) -> None:
        self.banner.hide()
        self.controller.open_document(document, self.isVisible())
        show_import_notes(
            self.controller, self.banner, partial(self.run_guarded, self.files.transpose_table)
        )

    def show_banner(self, text: str, actions: BannerActions = (), warning: bool = False) -> None:
        self.banner.show_message(text, actions, warning)

    def show_status(self, text: str) -> None:
        self.status.show_temporary_message(text)

    def finish_editing(self) -> None:
        """Commit a drag or a typed value that is still in progress."""
        self.plots.end_drags()
        editor = self.focusWidget()
        if isinstance(editor, QAbstractSpinBox):
            editor.interpretText()
        elif isinstance(editor, QLineEdit) and editor.isModified() and editor.hasAcceptableInput():
            viewport = editor.parent()
            if viewport and isinstance(view := viewport.parent(), QAbstractItemView):
                view.commitData(editor)
                view.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)
            else:
                editor.editingFinished.emit()

    def open_tool(self, name: ToolName) -> ToolPage:
        was_hidden = self.tools.isHidden()
        tool = self.tools.open_page(name)
        if was_hidden:
            self._vertical_splitter.setSizes(
                [self._vertical_splitter.height() - _HEIGHTS[1], _HEIGHTS[1]]
            )
        tool.setFocus()
        return tool

    def run_guarded(self, action: Callable[[], object]) -> None:
        """Call `action`, and report an expected error or a cancellation instead of raising it."""
        try:
            action()
        except ReadFailedError as failure:
            self.files.show_read_error(failure)
        except FitError as error:
            self.banner.show_message(error.message, warning=True)
        except MemoryError:
            self.banner.show_message(FitError("out_of_memory").message, warning=True)
        except Cancelled:
            self.status.show_temporary_message(tr("Cancelled."))

    # Layout and language

    def toggle_diagnostics(self) -> None:
        cells = self.data.table.cells
        cells.diagnostics = not cells.diagnostics
        left, middle, right = self._horizontal_splitter.sizes()
        width_change = 200 if cells.diagnostics else -200
        self._horizontal_splitter.setSizes([left + width_change, middle - width_change, right])
        self._refresh_views(Change.VIEW)

    def _apply_default_size(self) -> None:
        available_size = self.screen().availableSize()
        self.resize(available_size.boundedTo(_SIZE))
        if (
            available_size.height() < _SIZE.height() + _TITLE_BAR
        ):  # the status bar would be off the screen
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def _save_layout(self) -> None:
        store = open_settings()
        store.setValue("geometry", self.saveGeometry())
        store.setValue("widths", [*map(str, self._horizontal_splitter.sizes())])
        store.setValue("heights", [*map(str, self.plots.splitter.sizes())])

    def _restore_layout(self) -> None:
        if isinstance(geometry := open_settings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        for splitter, key in (
            (self._horizontal_splitter, "widths"),
            (self.plots.splitter, "heights"),
        ):
            if (
                len(sizes := [int(s[:6]) for s in read_setting_list(key) if s.isdecimal()])
                == splitter.count()
            ):
                splitter.setSizes(sizes)

    def reset_layout(self) -> None:
        self.showNormal()
        self._apply_default_size()
        self.tools.hide()
        self._horizontal_splitter.setSizes(_WIDTHS)
        self.plots.splitter.setSizes([7200, 2800])

    def set_language(self, code: str) -> None:
        open_settings().setValue("language", code)
        # Deferred, because the rebuild deletes the menu that emitted the signal.
        QTimer.singleShot(0, self, self._rebuild_views)

    def _rebuild_views(self) -> None:
        self._save_layout()
        self._release_views()
        self.removeToolBar(self.menus.toolbar)
        self.menuBar().clear()
        for old in (
            self.menus.toolbar,
            self.menus.points_menu,
            self.menus.residuals_menu,
            *self.menus.top_level_menus,
        ):
            old.deleteLater()
        apply_language()
        self._build_views()
        self._restore_layout()
        self.controller.request_refit()

    def _release_views(self) -> None:
        self._built = False
        self.tools.release_resources()
        self.plots.release_resources()
        self.status.release_resources()
        for worker in self.controller.workers.values():
            worker.cancel_tasks()

    # Events

    @override
    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._built:
            QTimer.singleShot(0, self, lambda: self._refresh_views(Change.VIEW | Change.FITS))

    @override
    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasText() or event.mimeData().hasUrls():
            event.acceptProposedAction()

    @override
    def dropEvent(self, event: QDropEvent) -> None:
        data = event.mimeData()
        paths = [url.toLocalFile() for url in data.urls() if url.isLocalFile()]
        callback = (
            partial(self.files.open_path, paths[0])
            if paths
            else partial(self.files.open_text, data.text())
        )
        event.acceptProposedAction()
        # Deferred, because the drag source blocks until this handler returns.
        QTimer.singleShot(0, self, callback)

    def _force_close(self) -> None:
        self._closing = True
        self.close()

    @override
    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._closing:
            self.finish_editing()
        if self.controller.has_unsaved_work and not self._closing:
            event.ignore()
            self.saver.confirm_discard(self._force_close)
        elif self._built:
            self._closing = True
            self._save_layout()
            self.controller.changed.disconnect(self._refresh_views)
            self.controller.history.blockSignals(True)
            self._release_views()
            self.controller.close()
            self.recovery.close()
