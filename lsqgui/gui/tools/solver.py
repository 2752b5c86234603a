"""Solver selection, with playback of its iterations."""

import math
from typing import override

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSlider, QSpinBox

from lsqgui.engine.solution import Trace
from lsqgui.engine.spec import MAX_EPOCHS
from lsqgui.export.rounding import format_significant
from lsqgui.export.wording import SOLVERS
from lsqgui.gui.controller import Change, Controller
from lsqgui.gui.panels.options import get_validation_error
from lsqgui.gui.tools.chart import Chart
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
    wrap_layout,
)
from lsqgui.messages import tr
from lsqgui.render.frame import Axis


class SolverPage(ToolPage):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        change = self.controller.set_spec
        self.solver = ChoiceBox(
            tr("Solver"),
            tr("The default is exact; the others show how the textbooks do it."),
            lambda v: change(tr("Solver"), solver=v),
            ((key, tr(name)) for key, name in SOLVERS.items()),
        )
        self.rate_box = NumberBox(
            tr("Learning rate"),
            tr("The size of each step. Too large a one diverges."),
            lambda v: change(tr("Learning rate"), learning_rate=None if math.isnan(v) else v),
        )
        self.rate_box.setPlaceholderText(tr("Auto"))
        self.epochs = set_properties(
            QSpinBox(), minimum=1, maximum=MAX_EPOCHS, keyboardTracking=False
        )
        describe_widget(self.epochs, tr("Epochs"), tr("The most steps to take."))
        self.epochs.valueChanged.connect(lambda count: change(tr("Epochs"), epochs=count))
        self.play_button = create_button(
            tr("Play"), tr("Watch the curve converge."), self._toggle_playback
        )
        self.step_slider = QSlider(Qt.Orientation.Horizontal)
        describe_widget(self.step_slider, tr("Step"), tr("Show the curve after this many steps."))
        self.step_slider.valueChanged.connect(self._show_step)
        self.loss_chart = Chart(tr("Loss"), tr("Click to go to that step."))
        self.coefficient_chart = Chart(tr("Coefficients"), tr("Click to go to that step."))
        for chart in (self.loss_chart, self.coefficient_chart):
            chart.clicked.connect(
                lambda step: self.step_slider.setValue(round(min(max(step, 0), MAX_EPOCHS)))
            )
        self.note = TextLabel()
        self._timer = QTimer(self, interval=60)
        self._timer.timeout.connect(self._advance_step)
        self._trace: Trace | None = None
        self._steps = np.zeros(0)
        self._values = np.zeros((0, 0))
        self._training = wrap_layout(
            create_row(tr("Learning rate"), self.rate_box, tr("Epochs"), self.epochs)
        )
        self._playback_panel = wrap_layout(
            create_column(
                create_row(self.play_button, (self.step_slider, 1)),
                (create_row(self.loss_chart, self.coefficient_chart), 1),
            )
        )
        self.setLayout(
            create_column(
                create_row((self.solver, 1), self._training), (self._playback_panel, 1), self.note
            )
        )

    def _toggle_playback(self) -> None:
        if self._timer.isActive():
            self._pause_playback()
            return
        if self.step_slider.value() == self.step_slider.maximum():
            self.step_slider.setValue(0)
        self.play_button.setText(tr("Pause"))
        self._timer.start(60 if self.step_slider.maximum() > 30 else 400)

    def _pause_playback(self) -> None:
        self._timer.stop()
        self.play_button.setText(tr("Play"))

    def _advance_step(self) -> None:
        self.step_slider.setValue(self.step_slider.value() + 1 + self.step_slider.value() // 25)
        if self.step_slider.value() == self.step_slider.maximum() or not self.isVisible():
            self._pause_playback()

    def _show_step(self, step: int) -> None:
        if trace := self._trace:
            self._draw_trace(trace, step)
            self.controller.set_preview(
                trace.step(step)[0] if step < self.step_slider.maximum() else None
            )

    def _draw_trace(self, trace: Trace, step: int) -> None:
        steps = Axis(tr("Step"))
        loss = trace.losses[step]
        self.loss_chart.draw_lines(
            (steps, Axis(tr("Loss"), True)),
            self._steps,
            [("", trace.losses[self._steps.astype(int)])],
            step,
        )
        self.coefficient_chart.draw_lines(
            (steps, Axis(tr("Coefficients"))),
            self._steps,
            [("", path) for path in self._values.T[:40]],
            step,
        )
        lines = [
            tr(
                "Step {step}: loss {loss}, which is {excess} above the optimum.",
                step=step,
                loss=format_significant(loss, 7),
                excess=format_significant(max(loss - trace.best_loss, 0), 2),
            )
        ]
        if not math.isnan(trace.digits):
            lines.append(
                tr("The final coefficients have {digits} right digits.", digits=int(trace.digits))
            )
        self.note.show_text(" ".join(lines))

    @override
    def refresh_view(self, change: Change) -> None:
        controller = self.controller
        setup = self.controller.setup
        if Change.SETUP in change:
            self.solver.select_value(setup.spec.solver)
            self.solver.disable_items(
                lambda solver: get_validation_error(controller, setup.with_spec(solver=solver))
            )
            self._training.setVisible(setup.spec.solver in ("gd", "adam"))
            self.rate_box.show_text(
                format_significant(setup.spec.learning_rate) if setup.spec.learning_rate else ""
            )
            call_without_signals(self.epochs.setValue, setup.spec.epochs)
        trace = (
            controller.current_fits[0].result.solution.trace if controller.current_fits else None
        )
        self._playback_panel.setVisible(trace is not None)
        if trace is None:
            self._trace = None
            self.note.show_text(
                tr(
                    "The default solver finds the exact answer in one step. Choose another to "
                    "watch it work."
                )
            )
        elif trace is not self._trace and not controller.gesture_active:
            self._trace = trace
            last = len(trace.losses) - 1
            self._pause_playback()
            self._steps = np.unique(
                np.r_[0, np.geomspace(1, max(last, 1), 90).round()].clip(max=last)
            )
            self._values = np.array([trace.step(int(step))[1] for step in self._steps])
            call_without_signals(self.step_slider.setMaximum, last)
            call_without_signals(self.step_slider.setValue, last)
            self._draw_trace(trace, last)

    @override
    def release_resources(self) -> None:
        self._timer.stop()
