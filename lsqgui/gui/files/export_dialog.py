"""One dialog for every export, with a live preview."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QFontDatabase, QImage, QPixmap
from PySide6.QtWidgets import (
    QApplication,
    QDoubleSpinBox,
    QLabel,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QSizePolicy,
    QSpinBox,
    QStackedWidget,
    QTextBrowser,
    QWidget,
)

from lsqgui.common.problems import FitError
from lsqgui.export.figure_style import FigureStyle
from lsqgui.export.wording import format_change_counts
from lsqgui.gui import jobs
from lsqgui.gui.dialogs import Dialog
from lsqgui.gui.files.saving import ExportPreferences, Saver
from lsqgui.gui.protocols import Notifier
from lsqgui.gui.widgets.controls import (
    TextLabel,
    create_checkbox,
    create_column,
    create_row,
    set_properties,
    wrap_layout,
)
from lsqgui.messages import tr
from lsqgui.output import formats
from lsqgui.output.formats import FORMATS, ExportInput, Format

_EXPORT_FORMATS = [
    export_format for export_format in FORMATS.values() if export_format.name != "lsq"
]
_FIGURES = ("png", "svg", "pdf")
_REPORTS = ("html", "pdf-report")
_MAX_PREVIEW_CHARACTERS = 20_000


def copy_content(content: str | bytes, name: str) -> None:
    data = QMimeData()
    if isinstance(content, bytes):
        data.setImageData(QImage.fromData(content))
    elif name == "html":
        data.setHtml(content)
    else:
        data.setText(content.removesuffix("\n") if name == "excel" else content)
    QApplication.clipboard().setMimeData(data)


class ExportDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        subject: ExportInput,
        preferences: ExportPreferences,
        saver: Saver,
        notifier: Notifier,
    ) -> None:
        super().__init__(parent, tr("Export"))
        self._subject = subject
        self._preferences = preferences
        self._saver = saver
        self._notifier = notifier
        self.worker = jobs.Worker()
        self.format_list = set_properties(QListWidget(), accessibleName=tr("Format"))
        self.format_list.addItems([tr(export_format.title) for export_format in _EXPORT_FORMATS])
        self.format_list.setFixedWidth(self.format_list.sizeHintForColumn(0) + 16)
        self.text = set_properties(QPlainTextEdit(), readOnly=True, accessibleName=tr("Preview"))
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.image_label = set_properties(
            QLabel(), alignment=Qt.AlignmentFlag.AlignCenter, accessibleName=tr("Preview")
        )
        self.image_label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.report = set_properties(QTextBrowser(), accessibleName=tr("Preview"))
        self.note = TextLabel()
        self._previews = QStackedWidget()
        for widget in (self.text, self.image_label, self.report):
            self._previews.addWidget(widget)
        self._figure = self._create_figure_controls(preferences.figure_style)
        self.copy_button = self.create_accept_button(tr("Copy"), self._copy_export)
        self.format_list.setCurrentRow(
            [export_format.name for export_format in _EXPORT_FORMATS].index(preferences.format_name)
        )
        self.format_list.currentRowChanged.connect(self._update_preview)
        self.finished.connect(self.worker.stop_tasks)
        self.resize(900, 590)
        self.open_with_layout(
            create_row(
                self.format_list, (create_column((self._previews, 1), self._figure, self.note), 1)
            ),
            self.copy_button,
            self.create_accept_button(tr("Save…"), self._save_export),
        )
        self._update_preview()

    def _create_figure_controls(self, style: FigureStyle) -> QWidget:
        self._size_boxes = [
            QDoubleSpinBox(minimum=2, maximum=100, decimals=1, suffix=" cm", value=v)
            for v in (style.width, style.height)
        ]
        self._dpi = QSpinBox(
            minimum=30, maximum=2400, singleStep=50, suffix=" dpi", value=style.dpi
        )
        names = {"title": tr("Title"), "x_label": tr("x label"), "y_label": tr("y label")}
        self._texts = {
            key: set_properties(
                QLineEdit(getattr(style, key)), placeholderText=name, accessibleName=name
            )
            for key, name in names.items()
        }
        names = {"legend": tr("Legend"), "equation": tr("Equation"), "residuals": tr("Residuals")}
        self._checkboxes = {
            key: create_checkbox(name, "", lambda _: self._update_preview())
            for key, name in names.items()
        }
        for key, box in self._checkboxes.items():
            box.setChecked(getattr(style, key))
        for spin, name in zip(
            (*self._size_boxes, self._dpi), (tr("Width"), tr("Height"), tr("Resolution"))
        ):
            spin.setAccessibleName(name)
        editors: list[Any] = [*self._size_boxes, self._dpi, *self._texts.values()]
        for editor in editors:
            editor.textChanged.connect(self._update_preview)
        sizes = create_row(
            self._size_boxes[0],
            "×",
            self._size_boxes[1],
            self._dpi,
            None,
            *self._checkboxes.values(),
        )
        return wrap_layout(create_column(create_row(*self._texts.values()), sizes))

    @property
    def selected_format(self) -> Format:
        return _EXPORT_FORMATS[self.format_list.currentRow()]

    def _build_styled_subject(self) -> ExportInput:
        options: dict[str, Any] = {key: editor.text() for key, editor in self._texts.items()}
        options |= {key: box.isChecked() for key, box in self._checkboxes.items()}
        style = FigureStyle(
            self._size_boxes[0].value(), self._size_boxes[1].value(), self._dpi.value(), **options
        )
        self._preferences.figure_style = style
        self._preferences.format_name = self.selected_format.name
        return replace(self._subject, style=style)

    def _update_preview(self) -> None:
        name = self.selected_format.name
        preview_format = (
            "png"
            if name in _FIGURES
            else "html"
            if name in _REPORTS
            else "text"
            if name == "xlsx"
            else name
        )
        self._figure.setVisible(name in _FIGURES)
        self.copy_button.setEnabled(name != "xlsx")
        self._previews.setCurrentIndex({"png": 1, "html": 2}.get(preview_format, 0))
        self._previews.setEnabled(False)
        wrapped = name in ("excel", "latex", "python", "c", "matlab")
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode(int(wrapped)))
        notes = {
            "excel": tr(
                "Paste it into any cell. It reads x from A2, and further predictors from B2 onward."
            ),
            "xlsx": tr("The workbook has these results, the data, live formulas and a chart."),
        }
        counts = self._subject.document.count_changes()
        self.note.show_text(
            "  ".join(filter(None, [notes.get(name), format_change_counts(counts)]))
        )
        try:
            subject = self._build_styled_subject()
        except FitError as error:
            self._show_preview(error)
            return
        style = subject.style
        subject = replace(
            subject,
            style=replace(style, dpi=max(int(3600 / max(style.width, style.height, 9)), 30)),
        )

        def render_preview() -> str | bytes | FitError:
            try:
                return FORMATS[preview_format].export(subject)
            except FitError as error:
                return error

        self.worker.submit_task(render_preview, self._show_preview)

    def _show_preview(self, content: str | bytes | FitError) -> None:
        self.error_label.show_text(content.message if isinstance(content, FitError) else "")
        self._previews.setEnabled(not isinstance(content, FitError))
        if isinstance(content, bytes):
            ratio = self.devicePixelRatioF()
            image = QImage.fromData(content)
            image = image.scaled(
                self._previews.size() * ratio,
                Qt.AspectRatioMode.KeepAspectRatio,
                Qt.TransformationMode.SmoothTransformation,
            )
            image.setDevicePixelRatio(ratio)
            self.image_label.setPixmap(QPixmap.fromImage(image))
        elif isinstance(content, str) and self._previews.currentWidget() is self.report:
            self.report.setHtml(content[:2_000_000])
        elif isinstance(content, str):
            ellipsis = "…" if len(content) > _MAX_PREVIEW_CHARACTERS else ""
            self.text.setPlainText(content[:_MAX_PREVIEW_CHARACTERS] + ellipsis)

    def _render_export(self, export_format: Format, path: str | None = None) -> str | bytes:
        subject = replace(self._build_styled_subject(), path=path)
        self.worker.cancel_tasks()
        return jobs.run_with_progress(lambda: export_format.export(subject), self, tr("Exporting…"))

    def _copy_export(self) -> None:
        name = self.selected_format.name
        name = "png" if name in _FIGURES else "html" if name in _REPORTS else name
        copy_content(self._render_export(FORMATS[name]), name)
        self._notifier.show_status(tr("Copied."))

    def _save_export(self) -> bool:
        if path := self._saver.prompt_for_output_path(
            tr(self.selected_format.title), self.selected_format.suffix, self
        ):
            content = self._render_export(self.selected_format, path)
            inputs = self._subject.document.inputs
            jobs.run_with_progress(
                lambda: formats.write_export(path, content, inputs), self, tr("Saving…")
            )
            self._notifier.show_status(tr("Saved {name}", name=path))
        return bool(path)
