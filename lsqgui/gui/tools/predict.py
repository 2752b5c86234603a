"""Prediction of y from x, and inverse prediction of x from y."""

import math
from dataclasses import replace
from typing import Any, override

from PySide6.QtWidgets import QLabel, QPlainTextEdit, QSpinBox

from lsqgui.common.problems import FitError
from lsqgui.document.setup import Setup
from lsqgui.document.text_input import read_points
from lsqgui.engine.inference.prediction import NewReading
from lsqgui.export import sections
from lsqgui.export.record import Record, compute_readings
from lsqgui.export.rounding import format_full_precision
from lsqgui.export.sections import Section
from lsqgui.export.wording import format_model_title, join_title_parts
from lsqgui.gui.controller import Change, Controller
from lsqgui.gui.protocols import Notifier
from lsqgui.gui.tools.page import ToolPage
from lsqgui.gui.widgets.controls import (
    ChoiceBox,
    NumberBox,
    TextLabel,
    call_without_signals,
    create_button,
    create_column,
    create_row,
    describe_widget,
    set_properties,
)
from lsqgui.gui.widgets.tables import SectionTable
from lsqgui.messages import tr

_MERGE_ID = 1_000_000  # above any merge id of the formula editor


class PredictPage(ToolPage):
    def __init__(self, controller: Controller, notifier: Notifier) -> None:
        super().__init__(controller)
        directions = [("predict", tr("y from x")), ("invert", tr("x from y"))]
        self.direction = ChoiceBox(
            tr("Direction"),
            tr("Predict y at given x, or read unknowns off a calibration."),
            lambda _: self._handle_direction_change(),
            directions,
        )
        self.values = set_properties(QPlainTextEdit(), tabChangesFocus=True, maximumWidth=150)
        describe_widget(self.values, tr("Values"), tr("Type or paste values, one to a line."))
        self.table = SectionTable(tr("Readings"))
        self.note = TextLabel(warning=True)
        self._uncertainty_label = QLabel()
        self.uncertainty_box = NumberBox(
            tr("New reading"),
            tr("The σ or weight of the new reading, which its interval needs."),
            lambda _: self._apply_new_reading(),
        )
        self.replicates = QSpinBox(minimum=1, maximum=9999)
        describe_widget(
            self.replicates, tr("Replicates"), tr("How many readings each value is the mean of.")
        )
        self.replicates.valueChanged.connect(lambda: notifier.run_guarded(self._apply_new_reading))
        self.values.textChanged.connect(self._handle_text_changed)
        self.setFocusProxy(self.values)
        self._error_message = ""
        self._displayed_inputs: object = None
        self.direction.setFixedWidth(150)
        copy = create_button(
            tr("Copy"), tr("Copy the table with every digit."), self.table.copy_selection
        )
        top = create_row(
            self.direction,
            self._uncertainty_label,
            self.uncertainty_box,
            tr("Replicates"),
            self.replicates,
            None,
            copy,
        )
        self.setLayout(create_column(top, (create_row(self.values, (self.table, 1)), 1), self.note))

    def _handle_direction_change(self) -> None:
        self.refresh_view(Change.SETUP | Change.FITS)
        self.values.setFocus()

    def _get_input_columns(self, setup: Setup) -> tuple[int, ...]:
        return setup.x if self.direction.value == "predict" else setup.y[:1]

    def _handle_text_changed(self) -> None:
        setup = self.controller.setup
        self._error_message = ""
        try:
            points = read_points(
                self.controller.document, self._get_input_columns(setup), self.values.toPlainText()
            )
        except FitError as error:
            points = []
            self._error_message = error.message
        values: Any = (
            tuple(points) if self.direction.value == "predict" else tuple(y for (y,) in points)
        )
        self._displayed_inputs = self.direction.value, values
        self.controller.set_setup(
            replace(setup, **{self.direction.value: values}), tr("Readings"), _MERGE_ID
        )
        self._show_readings()

    def _apply_new_reading(self) -> None:
        setup = self.controller.setup
        value = self.uncertainty_box.value
        uncertainty = None if math.isnan(value) else value
        sigma, weight = (
            (None, uncertainty) if setup.spec.weighting == "weights" else (uncertainty, None)
        )
        reading = NewReading(sigma, weight, self.replicates.value())
        self.controller.set_setup(replace(setup, reading=reading), tr("New reading"))

    def _show_setup(self) -> None:
        document = self.controller.document
        setup = self.controller.setup
        direction = self.direction.value
        values: Any = setup.predict if direction == "predict" else setup.invert
        columns = [document.get_column(j) for j in self._get_input_columns(setup)]
        self.values.setPlaceholderText(
            tr("Type or paste {names}, one to a line", names=[c.label for c in columns])
        )
        if self._displayed_inputs != (direction, values):
            self._displayed_inputs = (direction, values)
            self._error_message = ""
            points = values if direction == "predict" else [(y,) for y in values]
            call_without_signals(
                self.values.setPlainText,
                "\n".join(", ".join(c.format_value(v) for c, v in zip(columns, p)) for p in points),
            )
        self._uncertainty_label.setText(
            tr("Its weight") if setup.spec.weighting == "weights" else tr("Its σ")
        )
        uncertainty = setup.reading.sigma or setup.reading.weight
        self.uncertainty_box.show_text(format_full_precision(uncertainty) if uncertainty else "")
        for widget in (self._uncertainty_label, self.uncertainty_box):
            widget.setVisible(setup.weighting is not None or bool(uncertainty))
        call_without_signals(self.replicates.setValue, setup.reading.replicates)

    def _show_readings(self) -> None:
        setup = self.controller.setup
        predicting = self.direction.value == "predict"
        build_section = (
            sections.build_prediction_section if predicting else sections.build_inversion_section
        )
        requested_setup = replace(setup, invert=()) if predicting else replace(setup, predict=())
        tables = [Section("", [], []), Section("", [], [])]
        notes = dict[str, None]()
        all_fits = (fitted for fit in self.controller.fits for fitted in fit if fitted.ok)
        fits = [f for f in all_fits if (f.setup.x, f.setup.y) == (setup.x, setup.y)]
        pinned = len(fits) > len(self.controller.current_fits)
        for fitted in fits:
            predictions, inversions, problems = compute_readings(
                replace(fitted, series=replace(fitted.series, setup=requested_setup))
            )
            record: Record = vars(fitted.result.spec) | {
                "predictions": predictions,
                "inversions": inversions,
            }
            notes |= {
                problem.message: None for problem in problems if problem.code != "no_solution"
            }
            title = join_title_parts(
                fitted.series.name, format_model_title(fitted.result.spec) if pinned else ""
            )
            name = [title] if title else []
            for table, section in zip(
                tables, (build_section(record, True), build_section(record, False))
            ):
                table.header[:] = table.header or [""] * len(name) + section.header
                table.rows.extend(name + line for line in section.rows)
        self.table.show_section(tables[0], tables[1])
        self.table.setEnabled(not self.controller.stale)
        self.note.show_text(self._error_message or " ".join(notes))

    @override
    def refresh_view(self, change: Change) -> None:
        setup = self.controller.setup
        if Change.DOCUMENT in change and setup.invert and not setup.predict:
            self.direction.select_value("invert")
        if change & (Change.SETUP | Change.COLUMNS):
            self._show_setup()
        if Change.FITS in change:
            self._show_readings()
