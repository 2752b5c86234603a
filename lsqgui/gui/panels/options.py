"""Collapsible fit options: weights, loss, penalties and bands."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from lsqgui.document.series import build_named_spec
from lsqgui.document.setup import Setup
from lsqgui.engine.spec import RULE_WEIGHTINGS
from lsqgui.export.wording import LOSSES
from lsqgui.gui.controller import Change, Controller
from lsqgui.gui.panels.data import list_column_items
from lsqgui.gui.panels.sliders import PenaltyControl
from lsqgui.gui.widgets.controls import (
    ChoiceBox,
    CollapsibleSection,
    call_without_signals,
    create_checkbox,
    create_column,
    create_form,
    create_row,
    describe_widget,
    format_tooltip,
    set_properties,
)
from lsqgui.messages import tr


def get_validation_error(controller: Controller, setup: Setup) -> str:
    """Return the message of a conflict in `setup`, or "" if the current setup also has one."""
    before, after = (
        build_named_spec(controller.document, item).find_conflict(item.x_sigma is not None)
        for item in (controller.setup, setup)
    )
    return after.message if after and not before else ""


def set_disabled_reason(widget: QWidget, reason: str) -> None:
    widget.setEnabled(not reason)
    widget.setToolTip(format_tooltip(reason))


class Options(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.weights = ChoiceBox(
            tr("Weights"),
            tr("Let precise points count for more: by a column of σ or of weights, or by a rule."),
            lambda v: controller.set_setup(self._build_weighted_setup(v), tr("Weights")),
        )
        self.relative_checkbox = create_checkbox(
            tr("σ is only relative"),
            tr("Rescale the errors by the scatter of the points, as for weights."),
            lambda on: controller.set_spec(
                tr("Weights"), weighting="relative sigma" if on else "sigma"
            ),
        )
        self.x_sigma = ChoiceBox(
            tr("σ of x"),
            tr("A column of uncertainties in x gives orthogonal-distance regression."),
            lambda j: controller.set_setup(replace(controller.setup, x_sigma=j), tr("σ of x")),
        )
        self.loss = ChoiceBox(
            tr("Loss"),
            tr("Losses other than least squares resist outliers."),
            lambda v: controller.set_spec(tr("Loss"), loss=v),
            ((key, tr(name)) for key, name in LOSSES.items()),
        )
        self.cross_terms_checkbox = create_checkbox(
            tr("Cross terms"),
            tr("Include products of different predictors."),
            lambda on: controller.set_spec(tr("Cross terms"), cross_terms=on),
        )
        self.lasso = PenaltyControl(
            controller,
            "lasso",
            tr("Lasso"),
            tr("A penalty that sets needless coefficients to exactly zero."),
        )
        self.penalty_on = ChoiceBox(
            tr("Penalise"),
            tr("Scaled coefficients make a penalty free of units; raw ones are the textbook's."),
            lambda v: controller.set_spec(tr("Penalise"), penalty_on=v),
            [("scaled", tr("scaled coefficients")), ("raw", tr("raw coefficients"))],
        )
        self.level = set_properties(
            QDoubleSpinBox(),
            minimum=1,
            maximum=99.999,
            decimals=2,
            suffix=" %",
            keyboardTracking=False,
        )
        self.level.setMaximum(99.99)
        describe_widget(
            self.level, tr("Level"), tr("The confidence level of every band and interval.")
        )
        self.level.valueChanged.connect(
            lambda v: controller.set_spec(tr("Level"), level=round(v / 100, 6))
        )
        self.band_checkbox = create_checkbox(
            tr("Curve"),
            tr("Shade where the true curve probably lies."),
            lambda on: controller.set_view(band=on),
        )
        self.prediction_checkbox = create_checkbox(
            tr("Prediction"),
            tr("Outline where a new reading would probably fall."),
            lambda on: controller.set_view(prediction_band=on),
        )
        self._weighting = create_form(
            (tr("Weights"), self.weights),
            ("", self.relative_checkbox),
            (tr("σ of x"), self.x_sigma),
            (tr("Loss"), self.loss),
        )
        self.sections = (
            CollapsibleSection(tr("Weights and outliers"), self._weighting),
            CollapsibleSection(
                tr("Bands and penalties"),
                create_form(
                    (tr("Level"), self.level),
                    (tr("Bands"), create_row(self.band_checkbox, self.prediction_checkbox)),
                    (tr("Lasso"), self.lasso),
                    (tr("Penalise"), self.penalty_on),
                ),
            ),
        )
        self.setLayout(create_column(self.cross_terms_checkbox, *self.sections))

    def _build_weighted_setup(self, choice: tuple[str, int | None]) -> Setup:
        kind, position = choice
        return replace(self.controller.setup.with_spec(weighting=kind), weighting=position)

    def _update_column_choices(self) -> None:
        items = list_column_items(self.controller.document)
        weights: list[tuple[Any, str]] = [(("none", None), tr("None"))]
        weights += [(("sigma", j), tr("σ from {name}", name=name)) for j, name in items]
        weights += [(("weights", j), tr("Weights from {name}", name=name)) for j, name in items]
        self.weights.set_items(
            weights + [((rule, None), rule.replace("^2", "²")) for rule in RULE_WEIGHTINGS]
        )
        self.x_sigma.set_items([(None, tr("None")), *items])

    def refresh_view(self, change: Change) -> None:
        controller = self.controller
        setup = self.controller.setup
        view = self.controller.document.view
        spec = setup.spec
        self.lasso.refresh_view()
        self.band_checkbox.setChecked(view.band)
        self.prediction_checkbox.setChecked(view.prediction_band)
        if Change.COLUMNS in change:
            self._update_column_choices()
        if Change.DOCUMENT in change:
            self.sections[0].set_expanded(spec.weighting != "none" or spec.loss != "squares")
            self.sections[1].set_expanded(bool(spec.lasso))
        if controller.gesture_active or not change & (Change.SETUP | Change.COLUMNS):
            return
        self.weights.select_value((spec.weighting.removeprefix("relative "), setup.weighting))
        self._weighting.setRowVisible(self.relative_checkbox, spec.weighting.endswith("sigma"))
        self.relative_checkbox.setChecked(spec.weighting == "relative sigma")
        self.x_sigma.select_value(setup.x_sigma)
        self.loss.select_value(spec.loss)
        self.cross_terms_checkbox.setVisible(len(setup.x) > 1 and spec.model is None)
        self.cross_terms_checkbox.setChecked(spec.cross_terms)
        self.penalty_on.select_value(spec.penalty_on)
        call_without_signals(self.level.setValue, 100 * spec.level)
        no_column_error, x_sigma_error = (
            get_validation_error(controller, s)
            for s in (self._build_weighted_setup(("none", None)), replace(setup, x_sigma=0))
        )
        self.weights.disable_items(lambda choice: no_column_error if choice[1] is None else "")
        self.x_sigma.disable_items(lambda j: "" if j is None else x_sigma_error)
        self.loss.disable_items(
            lambda loss: get_validation_error(controller, setup.with_spec(loss=loss))
        )
        self.penalty_on.disable_items(
            lambda on: get_validation_error(
                controller,
                setup.with_spec(penalty_on=on, ridge=spec.model is not None or spec.ridge),
            )
        )
        set_disabled_reason(self.lasso, get_validation_error(controller, setup.with_spec(lasso=1)))
