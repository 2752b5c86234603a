"""Non-modal notifications: the banner, the welcome panel and the status bar."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QFrame,
    QLabel,
    QMenu,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QStatusBar,
    QToolButton,
)

from lsqgui.common.problems import FitError
from lsqgui.document.document import INCLUDED, Document
from lsqgui.document.series import find_incomplete_rows
from lsqgui.export.wording import (
    CHANGES,
    collapse_to_line,
    describe_summary_rows,
    format_change_counts,
    list_reader_notes,
)
from lsqgui.gui.controller import Change, Controller
from lsqgui.gui.files.opening import DocumentOpener
from lsqgui.gui.point_edits import set_state
from lsqgui.gui.widgets.controls import (
    TextLabel,
    add_action,
    create_button,
    create_column,
    create_row,
    describe_widget,
    escape_menu_text,
    format_tooltip,
    get_theme,
    set_properties,
)
from lsqgui.messages import format_message, tr
from lsqgui.render.theme import apply_opacity

_ANNOUNCED_NOTES = ("transposed", "text_column", "uncached_formulas")


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        set_properties(self, objectName="banner", visible=False, autoFillBackground=True)
        self.text = TextLabel()
        self._button_layout = create_row()
        self.text.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.buttons: list[QPushButton] = []
        close = set_properties(QToolButton(), text="✕", autoRaise=True)
        describe_widget(close, tr("Close"), tr("Close this message."))
        close.clicked.connect(self.hide)
        self.setLayout(
            create_column(create_row((self.text, 1), self._button_layout, close), margin=6)
        )

    def show_message(
        self,
        text: str,
        actions: Sequence[tuple[str, Callable[[], object]]] = (),
        warning: bool = False,
    ) -> None:
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.buttons = [
            create_button(name, "", partial(self._trigger_action, callback))
            for name, callback in actions
        ]
        for new in self.buttons:
            self._button_layout.addWidget(new)
        palette = QPalette()  # only this role is set, so the others follow the theme
        palette.setColor(
            QPalette.ColorRole.Window,
            apply_opacity(get_theme(self.window()).get_series_colour(5 if warning else 0), 0.2),
        )
        self.setPalette(palette)
        self.text.setText(text)
        self.setVisible(bool(text))

    def _trigger_action(self, callback: Callable[[], object]) -> None:
        self.hide()
        callback()


def _include_summary_rows(controller: Controller) -> None:
    set_state(controller, INCLUDED, controller.document.excluded_summary_rows)


def show_import_notes(
    controller: Controller, banner: Banner, transpose: Callable[[], object]
) -> None:
    """Show the reader's decisions that affect the result, with actions that revert them."""
    document = controller.document
    actions = list[tuple[str, Callable[[], object]]]()
    notes = [note for note in document.table.notes if note.code in _ANNOUNCED_NOTES]
    texts = describe_summary_rows(document)
    if texts:
        actions.append((tr("Include"), partial(_include_summary_rows, controller)))
    if any(note.code == "transposed" for note in notes):
        actions.append((tr("Transpose"), transpose))
    if text := "; ".join([*texts, *(note.message for note in notes[:3])]):
        banner.show_message(
            text[0].upper() + text[1:], actions, any(isinstance(n, FitError) for n in notes)
        )


class WelcomePanel(QFrame):
    """The panel shown for an empty document. Clicks on the plot behind it add points."""

    def __init__(self, files: DocumentOpener, examples: QMenu) -> None:
        super().__init__()
        set_properties(self, frameShape=QFrame.Shape.StyledPanel, autoFillBackground=True)
        examples_button = QPushButton(tr("Examples"))
        examples_button.setMenu(examples)
        buttons = create_row(
            create_button(
                tr("Open…"), tr("Open a data file or a project."), files.open_from_dialog
            ),
            create_button(tr("Paste"), tr("Fit the table on the clipboard."), files.open_clipboard),
            examples_button,
        )
        hint = QLabel(
            tr("or drop a file here, or click in the plot to place points"),
            alignment=Qt.AlignmentFlag.AlignCenter,
        )
        self.setLayout(create_column(buttons, hint, margin=14))


def _format_summary(document: Document, selected: int) -> str:
    counts = document.count_changes()
    rows = document.source_row_count + counts["added"] - counts["deleted"]
    parts = [tr("{count} row|{count} rows", count=rows), format_change_counts(counts)]
    parts += list_reader_notes(document, document.setup)
    if selected > 1:
        parts.append(tr("{count} selected", count=selected))
    return "; ".join(filter(None, parts))


class StatusBar(QStatusBar):
    def __init__(self, controller: Controller, files: DocumentOpener) -> None:
        super().__init__(sizeGripEnabled=False)
        self.controller = controller
        self._files = files
        self.hint = QLabel(textFormat=Qt.TextFormat.PlainText, indent=6)
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.progress = set_properties(
            QProgressBar(),
            maximumWidth=110,
            maximumHeight=14,
            textVisible=False,
            visible=False,
            accessibleName=tr("Progress"),
        )
        self.cancel_button = set_properties(QToolButton(), visible=False)
        self.cancel_button.clicked.connect(self._cancel_or_refit)
        self.details_menu = QMenu(tr("What Was Read"), self)
        self.details_menu.aboutToShow.connect(self._fill_details)
        self.summary = set_properties(
            QToolButton(),
            autoRaise=True,
            popupMode=QToolButton.ToolButtonPopupMode.InstantPopup,
            accessibleName=tr("What Was Read"),
        )
        self.summary.setMenu(self.details_menu)
        self.addWidget(self.hint, 1)
        for widget in (self.progress, self.cancel_button, self.summary):
            self.addPermanentWidget(widget)
        self._outdated = False
        self._summary_timer = QTimer(self, singleShot=True, interval=80)
        self._summary_timer.timeout.connect(self._update_summary)
        self._progress_timer = QTimer(self, interval=120)
        self._progress_timer.timeout.connect(self._show_progress)

    def show_temporary_message(self, text: str) -> None:
        self.showMessage(collapse_to_line(text), 4000)

    def _cancel_or_refit(self) -> None:
        (
            self.controller.cancel_fit
            if self.controller.worker.busy
            else self.controller.request_refit
        )()

    def _show_progress(self) -> None:
        worker = self.controller.worker
        stale = self.controller.stale
        self.progress.setVisible(stale and worker.busy)
        self.progress.setValue(round(100 * worker.progress))
        self.cancel_button.setVisible(stale)
        self.cancel_button.setText(tr("Cancel") if worker.busy else tr("Fit Again"))
        if not stale:
            self._progress_timer.stop()

    def _fill_details(self) -> None:
        document = self.controller.document
        menu = self.details_menu
        files = self._files
        menu.clear()
        incomplete, changes = self.controller.run_blocking_task(
            lambda: (find_incomplete_rows(document, document.setup), document.get_changes())
        )
        groups = [
            (
                format_message(
                    "rows_without", {"count": len(rows), "name": document.get_column(j).label}
                ),
                rows,
            )
            for j, rows in incomplete.items()
        ]
        groups += [
            (tr(CHANGES[key], count=len(rows)), rows)
            for key, rows in changes.items()
            if len(rows) and key != "deleted"
        ]
        for text, rows in groups:
            add_action(
                menu,
                escape_menu_text(tr("Select: {what}", what=text)),
                partial(self.controller.select_rows, rows),
            )
        if len(document.excluded_summary_rows):
            add_action(
                menu, tr("Include Summary Rows"), partial(_include_summary_rows, self.controller)
            )
        source = document.source
        if files.reader and not document.project:
            alternatives = [
                (tr("Sheet {name}", name=name), replace(source.options, sheet=name, table=None))
                for name in source.sheets[:30]
                if len(source.sheets) > 1
            ]
            alternatives += [
                (tr("Table {number}", number=n), replace(source.options, table=n))
                for n in range(1, min(source.tables, 30) + 1)
                if source.tables > 1
            ]
            for text, options in alternatives:
                add_action(
                    menu, escape_menu_text(text), partial(files.read_source, files.reader, options)
                )
        add_action(menu, tr("Import Preview…"), files.open_with_preview)
        if source.skipped:
            menu.addSection(tr("Skipped lines"))
        for number, text in source.skipped[:20]:
            menu.addAction(escape_menu_text(f"{number}: {text[:90]}")).setEnabled(False)

    def refresh_view(self, change: Change) -> None:
        controller = self.controller
        if controller.stale and not self._progress_timer.isActive():
            self._progress_timer.start()
        if change & (Change.CELLS | Change.SETUP | Change.SELECTION):
            self._outdated = True
            controller.workers["status"].cancel_tasks()
        if self._outdated and not controller.gesture_active:
            (self._summary_timer.start if controller.is_large else self._update_summary)()

    def _update_summary(self) -> None:
        controller = self.controller
        worker = self.controller.workers["status"]
        task = partial(_format_summary, controller.document, len(controller.selection))
        if not controller.is_large:
            self._show_summary(task())
        elif (
            controller.has_pending_change or controller.workers["plots"].busy
        ):  # plot jobs have priority
            self._summary_timer.start()
        else:
            worker.submit_task(task, self._show_summary)

    def release_resources(self) -> None:
        self._summary_timer.stop()

    def _show_summary(self, text: str) -> None:
        self._outdated = False
        self.summary.setText(
            self.fontMetrics().elidedText(escape_menu_text(text), Qt.TextElideMode.ElideRight, 620)
        )
        self.summary.setToolTip(format_tooltip(text))
