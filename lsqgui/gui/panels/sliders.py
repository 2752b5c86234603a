"""A slider with a number box and Auto, for the degree and for each penalty."""

import math
from typing import Any, override

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QSpinBox, QToolButton, QWidget

from lsqgui.engine.spec import AUTO, MAX_DEGREE
from lsqgui.export.rounding import format_significant
from lsqgui.gui.controller import Controller
from lsqgui.gui.widgets.controls import (
    NumberBox,
    call_without_signals,
    create_row,
    describe_widget,
    set_properties,
)
from lsqgui.messages import tr

_STEPS_PER_DECADE = 10
_MIN_EXPONENT = -10  # the base-10 exponent of the first position after "off"


class _SliderControl(QWidget):
    def __init__(
        self, controller: Controller, option: str, name: str, description: str, box: QWidget
    ) -> None:
        super().__init__()
        self.controller = controller
        self.option = option
        self.name = name
        self.slider = set_properties(QSlider(Qt.Orientation.Horizontal), pageStep=1)
        self.auto = set_properties(QToolButton(), text=tr("Auto"), checkable=True)
        describe_widget(self.slider, name, description)
        describe_widget(
            self.auto, tr("Auto"), tr("Choose this by cross-validation, and again after each edit.")
        )
        self.setLayout(create_row((self.slider, 1), box, self.auto))
        self.slider.sliderPressed.connect(controller.begin_gesture)
        self.slider.sliderReleased.connect(controller.end_gesture)
        self.slider.valueChanged.connect(
            lambda position: self.set_value(self.convert_position(position))
        )
        self.auto.clicked.connect(
            lambda: self.set_value(AUTO if self.auto.isChecked() else self.value)
        )

    def convert_position(self, position: int) -> Any:
        return position

    @property
    def value(self) -> Any:
        """The configured value, or the fitted one if the option is Auto."""
        specs = [
            self.controller.setup.spec,
            *(fitted.result.spec for fitted in self.controller.current_fits),
        ]
        return next((v for spec in specs if (v := getattr(spec, self.option)) != AUTO), 0)

    def set_value(self, value: Any) -> None:
        self.controller.set_spec(self.name, **{self.option: value})

    def show_position(self, position: int, maximum: int) -> None:
        self.auto.setChecked(getattr(self.controller.setup.spec, self.option) == AUTO)
        if not self.slider.isSliderDown():
            call_without_signals(self.slider.setMaximum, maximum)
            call_without_signals(self.slider.setValue, position)


class DegreeControl(_SliderControl):
    def __init__(self, controller: Controller) -> None:
        description = tr("The highest power of x: 0 is the mean, 1 a line, 2 a parabola.")
        self.box = set_properties(QSpinBox(), objectName="degree", maximum=MAX_DEGREE)
        describe_widget(self.box, tr("Degree"), description)
        super().__init__(controller, "degree", tr("Degree"), description, self.box)
        self.box.valueChanged.connect(self.set_value)

    def refresh_view(self) -> None:
        self.show_position(self.value, max(12, self.value))
        if self.box.value() != self.value:
            call_without_signals(self.box.setValue, self.value)


class PenaltyControl(_SliderControl):
    def __init__(self, controller: Controller, option: str, name: str, description: str) -> None:
        self.box = NumberBox(
            name, description, lambda value: self.set_value(0 if math.isnan(value) else value)
        )
        self.box.setPlaceholderText(tr("off"))
        super().__init__(controller, option, name, description, self.box)
        self.slider.setPageStep(_STEPS_PER_DECADE)

    @override
    def convert_position(self, position: int) -> float:
        return position and float(
            f"{10 ** ((position - 1) / _STEPS_PER_DECADE + _MIN_EXPONENT):.2g}"
        )

    def refresh_view(self) -> None:
        value = self.value
        max_exponent = len(str(len(self.controller.document))) + 1  # sums grow with the row count
        position = value and max(
            round((math.log10(value) - _MIN_EXPONENT) * _STEPS_PER_DECADE) + 1, 1
        )
        self.show_position(int(position), (max_exponent - _MIN_EXPONENT) * _STEPS_PER_DECADE + 1)
        self.box.show_text(format_significant(value, 3) if value else "")
