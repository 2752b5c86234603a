"""The model selector, with the degree and the ridge penalty."""

from typing import override

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QComboBox, QSpinBox, QWidget

from lsqgui.gui.controller import Change, Controller
from lsqgui.gui.panels.formula import FormulaBox
from lsqgui.gui.panels.options import Options, get_validation_error, set_disabled_reason
from lsqgui.gui.panels.sliders import DegreeControl, PenaltyControl
from lsqgui.gui.widgets.controls import (
    call_without_signals,
    create_checkbox,
    create_column,
    create_form,
    create_heading,
    create_row,
    describe_widget,
)
from lsqgui.messages import tr


class _ModelComboBox(QComboBox):
    """A combo box whose pop-up is the searchable `ModelList`."""

    def __init__(self, panel: ModelPanel) -> None:
        super().__init__(
            sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self._panel = panel
        self.addItem("")
        describe_widget(
            self, tr("Model"), tr("A polynomial, a model from the library, or any formula.")
        )

    @override
    def showPopup(self) -> None:
        from lsqgui.gui.panels.library import ModelList

        popup = ModelList(self, self._panel.select_model)
        popup.move(self.mapToGlobal(self.rect().bottomRight()) - QPoint(popup.width(), 0))
        popup.show()


class ModelPanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self._peak_shape = ""
        self.chooser = _ModelComboBox(self)
        self.formula = FormulaBox(controller)
        self.degree = DegreeControl(controller)
        self.options = Options(controller)
        self.ridge = PenaltyControl(
            controller,
            "ridge",
            tr("Ridge λ"),
            tr("A penalty on large coefficients, which calms a curve that follows the noise."),
        )
        self.origin = create_checkbox(
            tr("Through the origin"),
            tr("Make the curve pass through x = 0, y = 0."),
            lambda on: controller.set_spec(tr("Through the origin"), intercept=not on),
        )
        self.peaks = QSpinBox(minimum=1, maximum=10)
        describe_widget(self.peaks, tr("Peaks"), tr("How many peaks stand on the baseline."))
        self.peaks.valueChanged.connect(
            lambda count: self.select_model(f"{self._peak_shape}:{count}")
        )
        self._form = create_form(
            ("", self.formula),
            (tr("Peaks"), self.peaks),
            (tr("Degree"), self.degree),
            (tr("Ridge λ"), self.ridge),
            ("", self.origin),
        )
        self.setLayout(
            create_column(
                create_row(create_heading(tr("Model")), (self.chooser, 1)), self._form, self.options
            )
        )

    def select_model(self, model: str | None) -> None:
        """Set the model. None selects the polynomial, and "" focuses the formula editor."""
        typing = model == ""
        setup = self.controller.setup
        if typing:
            line = "a+b*x" if len(setup.x) == 1 else "a+b*x1+c*x2"
            model = line if setup.spec.model is None else self.formula.editor.text()
        self.controller.set_setup(setup.with_model(model), tr("Model"))
        if typing:
            self.formula.editor.setFocus()
            self.formula.editor.selectAll()

    def refresh_view(self, change: Change) -> None:
        if not change & (Change.SETUP | Change.COLUMNS | Change.FITS | Change.VIEW):
            return
        setup = self.controller.setup
        self.degree.refresh_view()
        self.ridge.refresh_view()
        self.options.refresh_view(change)
        if self.controller.gesture_active or not change & (Change.SETUP | Change.COLUMNS):
            return
        model = setup.spec.model
        title = tr("Polynomial")
        count = ""
        if model is not None:
            from lsqgui.engine.models.library import find_model

            self.formula.refresh_view()
            title = tr(named.title) if (named := find_model(model)) else tr("Formula")
            self._peak_shape, _, count = named.name.partition(":") if named else ("", "", "")
            call_without_signals(self.peaks.setValue, int(count or 1))
        self.chooser.setItemText(0, title)
        self.origin.setChecked(not setup.spec.intercept)
        for widget, visible in (
            (self.formula, model is not None),
            (self.peaks, bool(count)),
            (self.degree, model is None),
            (self.origin, model is None),
        ):
            self._form.setRowVisible(widget, visible)
        set_disabled_reason(
            self.ridge, get_validation_error(self.controller, setup.with_spec(ridge=1))
        )
