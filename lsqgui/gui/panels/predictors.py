"""The view selector shown above the plot for fits with several predictors."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QSlider, QWidget

from lsqgui.export.rounding import format_significant
from lsqgui.export.wording import collapse_to_line
from lsqgui.gui.controller import Change, Controller
from lsqgui.gui.widgets.controls import (
    ChoiceBox,
    call_without_signals,
    create_column,
    create_row,
    describe_widget,
    set_properties,
    wrap_layout,
)
from lsqgui.messages import tr
from lsqgui.render.surfaces import compute_held_values


class PredictorBar(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__(visible=False)
        self.controller = controller
        views = {
            "predicted": tr("Observed against predicted"),
            "slice": tr("Slice"),
            "contour": tr("Contour map"),
            "3d": tr("3-D surface"),
        }
        self.surface = ChoiceBox(
            tr("View"),
            tr("How to draw a fit in several predictors."),
            lambda v: controller.set_view(surface=v, limits=()),
            views.items(),
        )
        self.axis_choice = ChoiceBox(
            tr("Along"),
            tr("The predictor on the horizontal axis of the slice and the residuals."),
            lambda v: controller.set_view(along=v, limits=()),
        )
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._slider_panel = wrap_layout(self._grid)
        self._sliders: list[tuple[QLabel, QSlider]] = []
        self.setLayout(
            create_column(
                create_row(tr("View"), (self.surface, 3), tr("Along"), (self.axis_choice, 2)),
                self._slider_panel,
                margin=4,
            )
        )

    def _set_held_value(self, index: int, position: int) -> None:
        held = [slider.value() / 100 for _, slider in self._sliders]
        held[index] = position / 100
        self.controller.set_view(held=tuple(held))

    def _add_slider(self) -> None:
        index = len(self._sliders)
        label = QLabel(textFormat=Qt.TextFormat.PlainText)
        slider = set_properties(QSlider(Qt.Orientation.Horizontal), maximum=100, value=50)
        describe_widget(slider, tr("Held value"), tr("Where this predictor is held for the slice."))
        label.setFixedWidth(130)
        slider.valueChanged.connect(partial(self._set_held_value, index))
        self._grid.addWidget(label, index // 2, index % 2 * 2)
        self._grid.addWidget(slider, index // 2, index % 2 * 2 + 1)
        self._sliders.append((label, slider))

    def refresh_view(self, change: Change) -> None:
        document = self.controller.document
        fits = self.controller.current_fits
        view = document.view
        columns = document.setup.x
        self.setVisible(len(columns) > 1)
        if len(columns) == 1:
            return
        names = [collapse_to_line(document.get_column(j).label) for j in columns]
        predictor_index = min(view.along, len(columns) - 1)
        if change & (Change.SETUP | Change.COLUMNS):
            self.axis_choice.set_items(enumerate(names))
            self.surface.disable_items(
                lambda v: (
                    tr("This view needs exactly two predictors.")
                    if v in ("contour", "3d") and len(columns) > 2
                    else ""
                )
            )
        self.axis_choice.select_value(predictor_index)
        self.surface.select_value(
            view.surface if len(columns) == 2 or view.surface == "slice" else "predicted"
        )
        self._slider_panel.setVisible(view.surface == "slice" and bool(fits))
        if view.surface == "slice" and fits:
            while len(self._sliders) < len(columns):
                self._add_slider()
            values = compute_held_values(fits[0])
            for index, (label, slider) in enumerate(self._sliders):
                label.setVisible(visible := index < len(columns) and index != predictor_index)
                slider.setVisible(visible)
                if visible:
                    label.setText(f"{names[index][:12]} = {format_significant(values[index], 4)}")
                    call_without_signals(
                        slider.setValue, round(100 * min(max([*view.held[index:], 0.5][0], 0), 1))
                    )
