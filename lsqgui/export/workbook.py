"""Export an xlsx workbook whose fitted values are formulas that reference the coefficient cells."""

import io
import math
from collections.abc import Iterable, Sequence
from typing import Any

from lsqgui.common.problems import FitError
from lsqgui.common.progress import iterate_blocks
from lsqgui.document.fitter import SeriesFit
from lsqgui.engine.expression.tree import list_nodes
from lsqgui.export import sections, wording
from lsqgui.export.excel import MAX_FORMULA_LENGTH, build_formula, format_column_letter
from lsqgui.export.record import Record, build_record
from lsqgui.export.tables import build_curve_grid, get_point_rows, list_row_statuses
from lsqgui.messages import tr

_MAX_ROWS = 1_048_575
_MAX_CHART_POINTS = 32_000


class _SheetWriter:
    def __init__(self, workbook: Any, name: str) -> None:
        self.worksheet = workbook.add_worksheet(name)
        self.name = name
        self.row = 0
        self._bold = workbook.add_format({"bold": True})
        self.worksheet.set_column(0, 30, 19)

    def append_row(self, cells: Iterable[Any] = (), bold: bool = False) -> None:
        """Append a row. A string is always written as text; a tuple is (formula, cached value)."""
        for column, cell in enumerate(cells):
            if isinstance(cell, str):
                text = cell.encode(errors="replace").decode()
                self.worksheet.write_string(self.row, column, text, self._bold if bold else None)
            elif isinstance(cell, tuple) and len(cell[0]) > MAX_FORMULA_LENGTH:
                if math.isfinite(cell[1]):
                    self.worksheet.write_number(self.row, column, cell[1])
            elif isinstance(cell, tuple):
                self.worksheet.write_formula(
                    self.row, column, cell[0], None, cell[1] if math.isfinite(cell[1]) else ""
                )
            elif cell is not None:
                self.worksheet.write_number(self.row, column, cell)
        self.row += 1


def _get_bounds(item: Record, key: str) -> list[float | None]:
    return item.get(key) or [None, None]


def _add_readings(sheet: _SheetWriter, fit_record: Record) -> None:
    """Append the predictions and inversions as numeric cells."""

    def add_header(section: sections.Section) -> None:
        first, second, *intervals, _ = section.header
        limits = tr("Lower limit"), tr("Upper limit")
        sheet.append_row()
        sheet.append_row([section.title], bold=True)
        sheet.append_row(
            [first, second, *(f"{name}: {end}" for name in intervals for end in limits)], True
        )

    def get_interval(item: Record) -> list[float | None]:
        return _get_bounds(item, "variability" if "variability" in item else "ci")

    if (section := sections.build_prediction_section(fit_record, rounded=False)).rows:
        add_header(section)
    for item, row in zip(fit_record["predictions"], section.rows):
        x = row[0] if "date" in item or isinstance(item["x"], list) else item["x"]
        sheet.append_row([x, item["y"], *get_interval(item), *_get_bounds(item, "pi"), row[-1]])
    if (section := sections.build_inversion_section(fit_record, rounded=False)).rows:
        add_header(section)
    rows = iter(section.rows)
    for inversion in fit_record["inversions"]:
        for item in inversion["solutions"]:
            sheet.append_row(
                [inversion["y"], item["x"], *get_interval(item), next(rows)[-1], item.get("date")]
            )
        if not inversion["solutions"]:
            sheet.append_row([inversion["y"], next(rows)[1]])


def _write_results(sheet: _SheetWriter, fitted: SeriesFit) -> dict[str, str]:
    """Write the results to `sheet`, and return the cell reference of each equation parameter."""
    fit_record = build_record(fitted)
    equation = fitted.result.equation
    cells = dict[str, str]()
    for line in (*sections.build_preamble(fit_record), fit_record["equation"], ""):
        sheet.append_row([line])
    header = [tr("Parameter"), tr("Value"), wording.get_error_label(fitted.result.spec)]
    sheet.append_row([*header, tr("Lower limit"), tr("Upper limit"), "t", "p"], bold=True)
    for item in fit_record["parameters"] + fit_record["derived"]:
        cells.setdefault(item["name"], f"{sheet.name}!$B${sheet.row + 1}")
        sheet.append_row(
            [
                item["name"],
                item["value"],
                item["stderr"],
                *_get_bounds(item, "ci"),
                item.get("t"),
                item.get("p"),
            ]
        )
    if fit_record["centred_form"]:
        sheet.append_row()
        sheet.append_row([fit_record["centred_form"]["formula"]], bold=True)
        for name, value in equation.parameters.items():
            cells[name] = f"{sheet.name}!$B${sheet.row + 1}"
            sheet.append_row([name, value])
    sheet.append_row()
    for key in wording.list_statistic_keys(fit_record):
        sheet.append_row([wording.format_statistic(fit_record, key)[0], fit_record[key]])
    _add_readings(sheet, fit_record)
    sheet.append_row()
    sheet.append_row([tr("Covariance"), *fitted.result.names], bold=True)
    for name, row in zip(fitted.result.names, fit_record["covariance"]):
        sheet.append_row([name, *row])
    for line in (
        "",
        *fit_record["conventions"],
        *(warning["message"] for warning in fit_record["warnings"]),
    ):
        sheet.append_row([line])
    return cells


def _write_series(workbook: Any, fitted: SeriesFit, suffix: str) -> None:
    summary, data, curve = (
        _SheetWriter(workbook, name + suffix) for name in ("Fit", "Data", "Curve")
    )
    result = fitted.result
    series = fitted.series
    predictor_count = len(fitted.setup.x)
    template = build_formula(
        result,
        [f"{format_column_letter(j)}#" for j in range(predictor_count)],
        _write_results(summary, fitted),
    )
    if len(template.replace("#", str(len(fitted.document) + 201))) > MAX_FORMULA_LENGTH:
        summary.append_row(
            [tr("The formula is too long for Excel, so fitted values are plain numbers.")]
        )
    names = [wording.describe_column(fitted.document, j) for j in (*fitted.setup.x, series.column)]
    data.append_row([*names, tr("Fitted"), tr("Residual"), tr("Status")], bold=True)
    all_rows = get_point_rows(fitted)
    residual_template = (
        f"={format_column_letter(predictor_count)}#-{format_column_letter(predictor_count + 1)}#"
    )
    for block in iterate_blocks(len(all_rows), 2048):
        rows = all_rows[block]
        columns = (
            series.get_x(rows).tolist(),
            series.get_y(rows).tolist(),
            fitted.get_residuals(rows).tolist(),
        )
        for x, y, residual, status in zip(*columns, list_row_statuses(fitted, rows)):
            formulas = (
                text.replace("#", str(data.row + 1)) for text in (template, residual_template)
            )
            data.append_row([*x, y, *zip(formulas, (y - residual, residual)), status])
    curve.append_row([*names[:-1], tr("Fitted")], bold=True)
    for x, y in zip((grid := build_curve_grid(fitted)).tolist(), result.curve(grid).tolist()):
        curve.append_row([*x, (template.replace("#", str(curve.row + 1)), y)])

    chart = workbook.add_chart({"type": "scatter"})
    x_axis_column = (
        0 if predictor_count == 1 else predictor_count + 1
    )  # with several predictors: observed against fitted
    chart_series: list[tuple[_SheetWriter, int, dict[str, Any]]] = [
        (data, x_axis_column, {"marker": {"type": "circle", "size": 5}}),
        (curve, 0, {"marker": {"type": "none"}, "line": {"width": 1.5}}),
    ]
    for sheet, column, style in chart_series[: 2 if predictor_count == 1 else 1]:
        last_row = min(sheet.row - 1, _MAX_CHART_POINTS)
        ranges = {
            "categories": [sheet.name, 1, column, last_row, column],
            "values": [sheet.name, 1, predictor_count, last_row, predictor_count],
        }
        chart.add_series({"name": [sheet.name, 0, predictor_count]} | ranges | style)
    chart.set_x_axis({"name": [data.name, 0, x_axis_column]})
    chart.set_y_axis({"name": [data.name, 0, predictor_count]})
    summary.worksheet.insert_chart(5, 8, chart)


def _uses_gamma(fits: Sequence[SeriesFit]) -> bool:
    """Whether a fit uses GAMMA, which xlsx stores with a prefix. Scanning every cell is slow."""
    return any(node.op == "gamma" for node in list_nodes(*(f.result.equation.tree for f in fits)))


def export_workbook(fits: Sequence[SeriesFit]) -> bytes:
    import xlsxwriter

    if max(len(get_point_rows(fitted)) for fitted in fits) > _MAX_ROWS:
        raise FitError("sheet_too_long", most=_MAX_ROWS)
    file = io.BytesIO()
    workbook = xlsxwriter.Workbook(
        file, {"in_memory": True, "use_future_functions": _uses_gamma(fits)}
    )
    for number, fitted in enumerate(fits, 1):
        _write_series(workbook, fitted, f"_{number}" if len(fits) > 1 else "")
    workbook.close()
    return file.getvalue()
