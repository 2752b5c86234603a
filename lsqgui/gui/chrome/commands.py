"""Menu commands that need more than one call."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from lsqgui.common.problems import FitError
from lsqgui.common.version import __version__
from lsqgui.document.examples import Example
from lsqgui.document.fitter import SeriesFit
from lsqgui.gui import jobs
from lsqgui.gui.chrome.views import Views
from lsqgui.gui.controller import Controller
from lsqgui.gui.dialogs import forms
from lsqgui.gui.files.opening import DocumentOpener
from lsqgui.gui.files.saving import ExportPreferences, Saver
from lsqgui.gui.panels.coefficients import CoefficientTable
from lsqgui.gui.panels.table import DataTable
from lsqgui.gui.point_edits import round_to_resolution
from lsqgui.gui.protocols import DocumentHost
from lsqgui.gui.tool_names import ToolName
from lsqgui.gui.widgets.tables import SectionTable
from lsqgui.messages import tr
from lsqgui.output.formats import FORMATS, ExportInput
from lsqgui.render.frame import Axis


@dataclass(frozen=True, eq=False)
class Commands:
    parent: QWidget
    controller: Controller
    host: DocumentHost
    files: DocumentOpener
    saver: Saver
    views: Views
    export_preferences: ExportPreferences

    def save_model(self) -> None:
        forms.save_user_model(self.parent, self.views.model.formula.editor.text())

    def get_export_subject(self) -> ExportInput:
        """Wait until the fits are up to date, and return them for export."""
        self.host.finish_editing()
        self.controller.ensure_fit_requested()
        jobs.wait_with_progress(self.controller.worker, self.parent, tr("Fitting…"))
        if not self.controller.is_up_to_date:
            raise FitError("no_result")
        return ExportInput(
            self.controller.fits, self.export_preferences.figure_style
        ).drop_failed_series()

    def open_export_dialog(self) -> None:
        from lsqgui.gui.files.export_dialog import ExportDialog

        ExportDialog(
            self.parent, self.get_export_subject(), self.export_preferences, self.saver, self.host
        )

    def copy_as(self, name: str) -> None:
        from lsqgui.gui.files.export_dialog import copy_content

        subject = self.get_export_subject()
        copy_content(
            jobs.run_with_progress(
                lambda: FORMATS[name].export(subject), self.parent, tr("Copying…")
            ),
            name,
        )
        self.host.show_status(tr("Copied."))

    def copy_as_command(self) -> None:
        from lsqgui.export.call import export_shell_command

        self._copy_invocation(export_shell_command)

    def copy_as_python(self) -> None:
        from lsqgui.export.call import export_python_call

        self._copy_invocation(export_python_call)

    def _copy_invocation(self, format_invocation: Callable[[Sequence[SeriesFit]], str]) -> None:
        """Copy the text from `format_invocation`, first saving a project if the data need one."""
        from lsqgui.export import call

        document = self.controller.document
        subject = self.get_export_subject()
        unsaved = not document.project or not self.controller.history.isClean()
        if call.needs_project(document) and unsaved and not self.saver.save_project():
            raise FitError("needs_project")
        QApplication.clipboard().setText(format_invocation(subject.fits[0]).strip())
        self.host.show_status(tr("Copied."))

    def copy_selection(self) -> None:
        """Copy the focused table's selection, or the coefficients if there is none."""
        focus = self.parent.focusWidget()
        if isinstance(focus, DataTable | CoefficientTable | SectionTable) and (
            focus.selectionModel().hasSelection()
            or (focus is self.views.data.table and len(self.controller.selection))
        ):
            focus.copy_selection()
        else:
            self.copy_as("text")

    def paste_clipboard(self) -> None:
        table = self.views.data.table
        if not (self.parent.focusWidget() is table and table.paste_cells()):
            self.files.open_clipboard()

    def select_all(self) -> None:
        self.views.data.table.selectAll()

    def step_selection(self, step: int) -> None:
        listing = self.controller.listing
        selection = self.controller.selection
        if len(listing.rows):
            index = (
                int(listing.get_display_indices(selection[:1])[0]) + step if len(selection) else 0
            )
            self.controller.select_rows(listing.rows[[index % len(listing.rows)]])

    def restrict_range(self) -> None:
        """Set the fit range to the selection's extent, or else to the visible x interval."""
        controller = self.controller
        plot = self.views.plots.fit
        setup = self.controller.setup
        frame = plot.pixel_frame
        if plot.content.x_column is None:
            forms.prompt_for_range(self.parent, controller)
            return
        x = partial(controller.document.get_values, setup.x[0], controller.selection)
        low, high = controller.run_blocking_task(
            lambda: Axis().compute_extent(x()), len(controller.selection)
        )
        if not low < high:
            inset = (0.03 if controller.document.view.limits else 0.15) * frame.width
            ends = frame.pixel_to_data(
                frame.left + np.array([inset, inset + 1, frame.width - inset]), 0
            )[0]
            low, high = (round_to_resolution(end, ends[1] - ends[0]) for end in ends[::2])
        if low < high:
            controller.set_setup(replace(setup, range=(float(low), float(high))), tr("Range"))
            self.host.show_status(tr("Drag the edges to change the range."))

    def pin_current_fit(self) -> None:
        from lsqgui.gui.tools.compare import pin_current_fit

        pin_current_fit(self.controller)
        self.views.open_tool(ToolName.COMPARE)

    def find_best_model(self) -> None:
        from lsqgui.gui.tools.ranking import RankingPage

        page_existed = ToolName.RANKING in self.views.tools.pages
        page = self.views.open_tool(ToolName.RANKING)
        assert isinstance(page, RankingPage)
        if page_existed:  # a new page starts its own search
            page.start_search()

    def apply_to_files(self) -> None:
        from lsqgui.gui.tools.batch import BatchPage

        if paths := self.files.prompt_for_input_paths(multiple=True):
            page = self.views.open_tool(ToolName.BATCH)
            assert isinstance(page, BatchPage)
            page.fit_paths(paths)

    def open_example(self, example: Example) -> None:
        def show_example_note() -> None:
            self.host.show_banner(tr(example.note))
            if example.tool:
                self.views.open_tool(ToolName(example.tool))
            else:
                self.views.tools.hide()

        self.files.replace_document(example.create_document, on_done=show_example_note)

    def show_about_dialog(self) -> None:
        box = QMessageBox(
            QMessageBox.Icon.NoIcon, tr("About lsqgui"), f"lsqgui {__version__}", parent=self.parent
        )
        box.setIconPixmap(self.parent.windowIcon().pixmap(64))
        box.setInformativeText(
            tr(
                "A live least-squares curve fitter, built on numpy, Qt for Python and pyqtgraph. "
                "The Chinese translation is model-made."
            )
        )
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()
