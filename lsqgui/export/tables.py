"""Coefficients, points, the curve and the data, as CSV at full precision."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from lsqgui.common.problems import FitError
from lsqgui.common.progress import iterate_blocks
from lsqgui.data.table import Array, Index, format_plain_number
from lsqgui.document.document import EXCLUDED, HELD_OUT, INCLUDED, Document
from lsqgui.document.fitter import SeriesFit
from lsqgui.engine.inference.prediction import compute_predictions
from lsqgui.export.record import Record
from lsqgui.export.text import escape_spreadsheet_formula
from lsqgui.export.wording import describe_column, list_propagations

_SUMMARY_KEYS = (
    "n",
    "dof",
    "rss",
    "residual_sd",
    "r_squared",
    "edited",
    "excluded",
    "added",
    "deleted",
)


def _format_csv(rows: Iterable[Iterable[Any]], separator: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _format_numbers(values: Array) -> list[str]:
    return list(map(format_plain_number, values.tolist()))


def build_summary_row(record: Record) -> dict[str, Any]:
    """Return the coefficient table's row for `record`."""
    row = {"file": record["file"], "series": record["series"]}
    if "error" in record:
        return row | {"error": record["error"]["message"]}
    trailing_fields = {key: record[key] for key in _SUMMARY_KEYS}
    trailing_fields |= record["variables"] | {"equation": record["equation"]}
    trailing_fields |= {"warnings": " ".join(w["message"] for w in record["warnings"]), "error": ""}
    error_suffix = "spread" if record["ridge"] else "stderr"
    for item in record["parameters"] + record["derived"]:
        name = item["name"]
        if name in row or name in trailing_fields:
            name += "_value"
        row |= {name: item["value"], f"{item['name']}_{error_suffix}": item["stderr"]}
    return row | trailing_fields


def list_summary_columns(rows: Sequence[dict[str, Any]]) -> list[str]:
    names = dict.fromkeys(name for row in sorted(rows, key=len, reverse=True) for name in row)
    return [name for name in names if name != "series" or any(row[name] for row in rows)]


def export_coefficients_csv(records: Sequence[Record], force_list: bool = False) -> str:
    rows = [build_summary_row(record) for record in records]
    names = list_summary_columns(rows)
    lines: list[list[Any]] = [names, *([row.get(name) for name in names] for row in rows)]
    return _format_csv(
        [escape_spreadsheet_formula(cell) if isinstance(cell, str) else cell for cell in line]
        for line in lines
    )


def _format_cells(document: Document, column_index: int, rows: Index) -> list[str]:
    column = document.get_column(column_index)
    values = document.get_values(column_index, rows)
    cells = list(map(column.format_value, values.tolist()))
    for index in np.flatnonzero(np.isnan(values)).tolist():
        cells[index] = escape_spreadsheet_formula(column.get_cell_text(rows[index]))
    return cells


def list_row_statuses(fitted: SeriesFit, rows: Index) -> list[str]:
    document = fitted.document
    used, held_out, _ = fitted.series.get_role_masks(rows)
    masks = [used, held_out, document.state[rows] == EXCLUDED]
    labels = np.select(masks, ["included", "held out", "excluded"], "out of range").tolist()
    for index in np.flatnonzero(
        np.isin(rows, document.get_edited_rows()) | (rows >= document.source_row_count)
    ):
        labels[index] += " (added)" if rows[index] >= document.source_row_count else " (edited)"
    return labels


def get_point_rows(fitted: SeriesFit) -> Index:
    visible_rows = fitted.document.get_visible_rows()
    return visible_rows[fitted.series.get_present_mask()[visible_rows]]


def export_points_csv(fits: Sequence[SeriesFit]) -> str:
    document = fits[0].document
    setup = fits[0].setup
    has_series_column = len(fits) > 1
    uncertainty_columns = [(setup.weighting, setup.y[0]), (setup.x_sigma, setup.x[0])]
    propagated = list_propagations(fits[0])

    def generate_rows() -> Iterator[Iterable[Any]]:
        names = [describe_column(document, j) for j in setup.x]
        names.append(describe_column(document, setup.y[0]) if len(setup.y) == 1 else "y")
        names += [
            f"σ({document.get_column(target).label})"
            if j in propagated
            else describe_column(document, j)
            for j, target in uncertainty_columns
            if j is not None
        ]
        series_header = ["series"] if has_series_column else []
        yield [
            *map(escape_spreadsheet_formula, names),
            "fitted",
            "residual",
            "status",
            "row",
            *series_header,
        ]
        for fitted in fits:
            all_rows = get_point_rows(fitted)
            for block in iterate_blocks(len(all_rows)):
                rows, series = all_rows[block], fitted.series
                columns = [document.get_values(j, rows) for j in (*setup.x, series.column)]
                errors = series.read_weighting(rows), series.read_x_sigma(rows)
                columns += [values for values in errors if values is not None]
                columns += [fitted.result.curve(series.get_x(rows)), fitted.get_residuals(rows)]
                labels = (
                    [[escape_spreadsheet_formula(series.name)] * len(rows)]
                    if has_series_column
                    else []
                )
                yield from zip(
                    *map(_format_numbers, columns),
                    list_row_statuses(fitted, rows),
                    (rows + 1).tolist(),
                    *labels,
                )

    return _format_csv(generate_rows())


def build_curve_grid(fitted: SeriesFit, count: int = 201) -> Array:
    """Return `count` points spanning the first predictor's domain, with the others at mid-range."""
    low, high = fitted.result.solution.domain
    x = np.tile((low + high) / 2, (count, 1))
    is_logarithmic = fitted.document.view.log_x and low[0] > 0
    bounds = low[0], high[0]
    x[:, 0] = np.geomspace(*bounds, count) if is_logarithmic else np.linspace(*bounds, count)
    return x


def export_curve_csv(fits: Sequence[SeriesFit]) -> str:
    document = fits[0].document
    setup = fits[0].setup
    has_series_column = len(fits) > 1
    bands = ["variability"] if fits[0].result.penalised else ["confidence", "prediction"]
    header = [
        *(escape_spreadsheet_formula(describe_column(document, j)) for j in setup.x),
        "fitted",
    ]
    header += [f"{band}_{end}" for band in bands for end in ("low", "high")]
    if has_series_column:
        header.append("series")
    lines: list[Iterable[str]] = [header]
    for fitted in fits:
        prediction = compute_predictions(fitted.result, build_curve_grid(fitted), setup.reading)
        table = np.column_stack(
            [prediction.x, prediction.y, *(prediction.ci, prediction.pi)[: len(bands)]]
        )
        labels = [escape_spreadsheet_formula(fitted.series.name)] if has_series_column else []
        lines += [[*_format_numbers(row), *labels] for row in table]
    return _format_csv(lines)


def _iterate_cell_rows(
    document: Document, rows: Index, columns: Sequence[int]
) -> Iterator[tuple[str, ...]]:
    for block in iterate_blocks(len(rows), 4096):
        yield from zip(*(_format_cells(document, j, rows[block]) for j in columns))


def format_cell_block(
    document: Document, rows: Index, columns: Sequence[int], separator: str
) -> str:
    return _format_csv(_iterate_cell_rows(document, rows, columns), separator)


def export_data_csv(document: Document, has_status: bool = True) -> str:
    """Return the edited table as CSV.

    With `has_status`, a last column marks excluded and held-out rows, if there are any.
    """
    rows = document.get_visible_rows()
    columns = range(len(document.table.columns))
    if not len(rows):
        raise FitError("no_points")
    names = [escape_spreadsheet_formula(column.label) for column in document.table.columns]
    lines = _iterate_cell_rows(document, rows, columns)
    if has_status and (states := document.state[rows]).any():
        names.append("status")
        status_labels = {INCLUDED: "", EXCLUDED: "excluded", HELD_OUT: "held out"}
        lines = ((*line, status_labels[state]) for line, state in zip(lines, states.tolist()))
    return _format_csv([names]) + _format_csv(lines)
