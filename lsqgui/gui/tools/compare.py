"""The comparison of the active fit with the pinned fits."""

from typing import override

from lsqgui.document.edits import SetFits
from lsqgui.export.rounding import UNDEFINED, format_significant
from lsqgui.export.sections import Section
from lsqgui.export.wording import describe_test, format_model_title, join_title_parts
from lsqgui.gui.analysis import ComparisonEntry
from lsqgui.gui.controller import Change, Controller
from lsqgui.gui.tools.page import ToolPage
from lsqgui.gui.widgets.controls import (
    TextLabel,
    create_button,
    create_checkbox,
    create_column,
    create_row,
)
from lsqgui.gui.widgets.tables import SectionTable
from lsqgui.messages import tr

MAX_FIT_COUNT = 9


def pin_current_fit(controller: Controller) -> None:
    fits = controller.document.fits
    if len(fits) < MAX_FIT_COUNT and fits[0] not in fits[1:]:
        controller.apply_edit(SetFits((*fits, fits[0])), tr("Pin This Fit"))


def _format_row(entry: ComparisonEntry, numbers: dict[int, int]) -> list[str]:
    slot, fitted, cv_error, standing = entry
    spec = fitted.result.spec if fitted.ok else fitted.setup.spec
    name = join_title_parts(fitted.series.name, format_model_title(spec))
    leading_cells = [str(slot) if slot else tr("now"), name]
    if standing is None:
        return [*leading_cells, "", "", "", "", str(fitted.outcome)]
    test = UNDEFINED
    if standing.baseline_index is not None:
        other = numbers[standing.baseline_index] or tr("now")
        test = tr("vs. {other}: {test}", test=describe_test(standing.test), other=other)
    statistics = (
        (fitted.result.solution.parameter_count, 3),
        (fitted.result.rss, 4),
        (cv_error, 3),
        (standing.weight, 2),
    )
    return [
        *leading_cells,
        *(format_significant(value, digits) for value, digits in statistics),
        test,
    ]


class ComparePage(ToolPage):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.table = SectionTable(tr("Pinned fits"))
        self.note = TextLabel()
        self.pin_button = create_button(
            tr("Pin This Fit"),
            tr("Keep this fit in view while you try another."),
            lambda: pin_current_fit(self.controller),
        )
        self.use_button = create_button(
            tr("Use"), tr("Swap the selected fit with the current one."), self._use_selected_fit
        )
        self.remove_button = create_button(
            tr("Remove"), tr("Unpin the selected fit."), self._remove_selected_fit
        )
        self.grid_checkbox = create_checkbox(
            tr("Side by side"),
            tr("Draw each fit in a plot of its own."),
            lambda on: self.controller.set_view(grid=on),
        )
        self.setLayout(
            create_column(
                create_row(
                    self.pin_button, self.use_button, self.remove_button, self.grid_checkbox, None
                ),
                (self.table, 1),
                self.note,
            )
        )
        self.table.itemSelectionChanged.connect(self._update_buttons)
        self.table.cellDoubleClicked.connect(self._use_selected_fit)
        self._entries: list[ComparisonEntry] = []

    @property
    def _selected_slot(self) -> int:
        rows = [
            index.row()
            for index in self.table.selectedIndexes()
            if index.row() < len(self._entries)
        ]
        slot = self._entries[rows[0]].slot if rows else 0
        return slot if slot < len(self.controller.document.fits) else 0

    def _update_buttons(self) -> None:
        fits = self.controller.document.fits
        self.pin_button.setEnabled(len(fits) < MAX_FIT_COUNT and fits[0] not in fits[1:])
        self.use_button.setEnabled(self._selected_slot > 0)
        self.remove_button.setEnabled(self._selected_slot > 0)

    def _use_selected_fit(self) -> None:
        if slot := self._selected_slot:
            fits = list(self.controller.document.fits)
            fits[0], fits[slot] = fits[slot], fits[0]
            self.controller.apply_edit(SetFits(tuple(fits)), tr("Use"))

    def _remove_selected_fit(self) -> None:
        if slot := self._selected_slot:
            fits = self.controller.document.fits
            self.controller.apply_edit(SetFits(fits[:slot] + fits[slot + 1 :]), tr("Remove"))

    @override
    def refresh_view(self, change: Change) -> None:
        analysis = self.controller.analysis
        self.grid_checkbox.setChecked(self.controller.document.view.grid)
        self.table.setEnabled(self.controller.analysis_current)
        if Change.ANALYSIS in change and (self.controller.analysis_current or not analysis):
            self._entries = analysis.comparisons if analysis else []
            numbers = dict(enumerate(entry.slot for entry in self._entries if entry.standing))
            header = [
                "",
                tr("Model"),
                tr("Parameters"),
                tr("RSS"),
                tr("CV error"),
                tr("Evidence"),
                tr("F test"),
            ]
            self.table.show_section(
                Section("", header, [_format_row(entry, numbers) for entry in self._entries])
            )
            incomparable = any(
                e.standing and format_significant(e.standing.weight) == UNDEFINED
                for e in self._entries
            )
            hint = (
                tr(
                    "Evidence and F tests need least-squares fits of the same rows, y and "
                    "weights, with points to spare."
                )
                if incomparable
                else ""
            )
            if not hint and any(
                e.standing and e.standing.baseline_index is not None for e in self._entries
            ):
                hint = tr("A small p favours the larger model. It allows for searched terms.")
            self.note.show_text(
                hint if self._entries else tr("Pin this fit, then try another model.")
            )
        self._update_buttons()
