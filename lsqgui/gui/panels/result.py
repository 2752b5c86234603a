"""The result panel: equation, coefficients, goodness of fit and warnings."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from lsqgui.common.problems import FitError
from lsqgui.document.fitter import SeriesFit
from lsqgui.engine.expression.printing import get_variable_names
from lsqgui.export import wording
from lsqgui.export.record import Record
from lsqgui.export.rounding import format_interval, format_significant, format_with_error
from lsqgui.export.wording import join_title_parts
from lsqgui.gui.controller import Change, Controller
from lsqgui.gui.panels.coefficients import CoefficientTable
from lsqgui.gui.tool_names import ToolName
from lsqgui.gui.widgets.controls import (
    TextLabel,
    create_button,
    create_column,
    create_heading,
    create_row,
    format_tooltip,
    set_properties,
    wrap_layout,
)
from lsqgui.messages import tr

_IMMEDIATE_STATISTICS = ("r_squared", "residual_sd", "reduced_chi_squared")
_ANALYSIS_STATISTICS = ("training_error", "cv_error", "test_error")
_PREDICTION_WARNING_CODES = ("needs_new_weight", "no_solution", "open_interval", "extrapolation")
_MAX_LISTED_SERIES = 4


def _format_derived_quantities(fitted: SeriesFit) -> list[str]:
    lines = []
    level = format_significant(100 * fitted.result.spec.level)
    for name, (value, error, ends) in fitted.result.derived.items():
        line = f"{wording.translate_derived_name(name)} = {format_with_error(value, error)}"
        if len(fitted.result.derived) < 3 and ends[0] < ends[1]:
            line += f"  ({level}%: {format_interval(list(ends), error)})"
        lines.append(join_title_parts(fitted.series.name, line))
    return lines


class ResultPanel(QWidget):
    def __init__(self, controller: Controller, open_tool: Callable[[ToolName], object]) -> None:
        super().__init__()
        self.controller = controller
        self.equation = TextLabel()
        self.derived = TextLabel()
        self.method = TextLabel()
        self.failure = TextLabel(warning=True)
        self.warnings_label = TextLabel(warning=True)
        self.table = CoefficientTable(controller)
        self._stale_label = QLabel()
        self.better_minimum_button = create_button(
            tr("Use the Better Minimum"),
            tr("Drop the start values."),
            lambda: controller.set_spec(tr("Start"), start=()),
        )
        grid = set_properties(QGridLayout(), verticalSpacing=2)
        self.statistic_labels: dict[str, tuple[QLabel, TextLabel]] = {}
        for index, key in enumerate((*_IMMEDIATE_STATISTICS, *_ANALYSIS_STATISTICS)):
            self.statistic_labels[key] = QLabel(), TextLabel()
            for column_index, label in enumerate(self.statistic_labels[key]):
                label.setToolTip(format_tooltip(tr(wording.STATISTICS[key][1])))
                label.setAlignment(Qt.AlignmentFlag.AlignVCenter)
                grid.addWidget(label, index, column_index)
        grid.setColumnStretch(1, 1)
        self._tools = wrap_layout(
            create_row(
                create_button(
                    tr("Predict…"),
                    tr("Read y from x, or x from a measured y."),
                    partial(open_tool, ToolName.PREDICT),
                ),
                create_button(
                    tr("Statistics…"),
                    tr("Intervals, tests and correlations."),
                    partial(open_tool, ToolName.STATISTICS),
                ),
                create_button(
                    tr("Compare…"),
                    tr("Pin this fit beside others, or find the best model."),
                    partial(open_tool, ToolName.COMPARE),
                ),
            )
        )
        self._body = wrap_layout(
            create_column(
                self.failure,
                self.equation,
                self.warnings_label,
                self.better_minimum_button,
                self.table,
                self.derived,
                grid,
                self.method,
            )
        )
        self.setLayout(
            create_column(
                create_row(create_heading(tr("Result")), None, self._stale_label),
                self._body,
                self._tools,
            )
        )

    def _show_statistics(self, keys: tuple[str, ...], records: list[Record], current: bool) -> None:
        for key in keys:
            name, value = self.statistic_labels[key]
            optional = key in ("reduced_chi_squared", "test_error")
            visible = bool(records) and not (
                optional
                and all(format_significant(r[key]) == format_significant(None) for r in records)
            )
            if visible:
                pairs = [
                    wording.format_statistic(record, key) for record in records[:_MAX_LISTED_SERIES]
                ]
                name.setText(pairs[0][0])
                ellipsis = "; …" if len(records) > len(pairs) else ""
                value.show_text(
                    ";  ".join(text for _, text in pairs) + ellipsis, self.controller.gesture_active
                )
            name.setVisible(visible)
            value.setVisible(visible)
            value.setEnabled(current)

    def _show_fit(self) -> None:
        controller = self.controller
        fits = self.controller.current_fits
        document = controller.document
        outcomes = controller.fits[0] if controller.fits else []
        failures = {  # syntax errors are shown by the formula editor
            join_title_parts(f.series.name if fits else "", f.outcome.message): None
            for f in outcomes
            if isinstance(f.outcome, FitError) and "start" not in f.outcome.arguments
        }
        self.failure.show_text("\n".join(failures) if len(document) else "")
        lines = [
            join_title_parts(f.series.name, f.result.equation.text(full_precision=False))
            for f in fits[:_MAX_LISTED_SERIES]
        ]
        for axis, j in zip(get_variable_names(len(controller.setup.x)), controller.setup.x):
            lines += (
                [f"{axis}: {time.describe_unit()}"]
                if fits and (time := document.get_column(j).time)
                else []
            )
        self.equation.show_text("\n".join(lines), keep_size=controller.gesture_active)
        self.table.refresh_view()
        self.derived.show_text(
            "\n".join(
                line
                for fitted in fits[:_MAX_LISTED_SERIES]
                for line in _format_derived_quantities(fitted)
            ),
            controller.gesture_active,
        )
        values = [
            {
                "r_squared": f.result.r_squared,
                "residual_sd": f.result.residual_sd,
                "reduced_chi_squared": f.result.reduced_chi_squared,
                "r_squared_centred": f.result.solution.centred,
            }
            for f in fits
        ]
        self._show_statistics(_IMMEDIATE_STATISTICS, values, True)
        spec = controller.setup.spec
        needs_conventions = fits and (
            spec.penalised
            or spec.loss != "squares"
            or spec.share
            or controller.setup.x_sigma is not None
        )
        describe = wording.list_conventions if needs_conventions else wording.list_transformations
        self.method.show_text(
            " ".join(describe(fits[0])) if fits else "", controller.gesture_active
        )
        self._body.setEnabled(not controller.stale)
        self._stale_label.setText(tr("out of date") if controller.stale else "")

    def refresh_view(self, change: Change) -> None:
        controller = self.controller
        if Change.FITS in change:
            self._show_fit()
        if change & (Change.FITS | Change.ANALYSIS):
            records = (
                [r for r in controller.analysis.records if "error" not in r]
                if controller.analysis and controller.current_fits
                else []
            )
            self._show_statistics(_ANALYSIS_STATISTICS, records, controller.analysis_current)
            warnings = [
                (join_title_parts(record["series"], warning["message"]), warning["code"])
                for record in records
                for warning in record["warnings"]
                if warning["code"] not in _PREDICTION_WARNING_CODES
            ]
            self.warnings_label.show_text(
                "\n".join(text for text, _ in warnings[:6]), controller.gesture_active
            )
            self.warnings_label.setEnabled(controller.analysis_current)
            self.better_minimum_button.setVisible(
                any(code == "better_minimum" for _, code in warnings)
            )
