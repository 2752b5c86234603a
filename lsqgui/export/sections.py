"""Tables built from a record, shared by the text output, the report and the GUI."""

from typing import NamedTuple

from lsqgui.export import wording
from lsqgui.export.record import Record
from lsqgui.export.rounding import (
    format_full_precision,
    format_interval,
    format_significant,
    format_to_error_precision,
)
from lsqgui.export.wording import join_title_parts
from lsqgui.messages import tr


class Section(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


def _format_value(value: float | None, error: float | None, rounded: bool) -> str:
    return format_to_error_precision(value, error) if rounded else format_full_precision(value)


def _format_bounds(bounds: list[float | None] | None, error: float | None, rounded: bool) -> str:
    return (
        format_interval(bounds, error)
        if rounded or not bounds
        else " … ".join(map(format_full_precision, bounds))
    )


def _get_uncertainty_labels(record: Record) -> tuple[str, str]:
    """Return the column labels of the error and of the interval."""
    level = format_significant(100 * record["level"])
    if record["ridge"] or record["lasso"]:
        return tr("Spread"), tr("{level}% variability", level=level)
    return tr("Std. error"), tr("{level}% confidence", level=level)


def build_parameter_section(record: Record, rounded: bool) -> Section:
    error_name, interval_name = _get_uncertainty_labels(record)
    has_multiple_predictors = len(record["x"]) > 1
    has_tests = not (record["ridge"] or record["lasso"])
    has_variance_inflation = "variance_inflation" in record["parameters"][0]
    header = [tr("Parameter"), tr("Value"), error_name]
    if has_tests:
        header += [interval_name, "t", "p"]
    if has_variance_inflation:
        header.append(tr("Variance inflation"))
    rows = []
    for item in record["parameters"] + record["derived"]:
        error, is_derived = item["stderr"], "t" not in item
        name = wording.translate_derived_name(item["name"]) if is_derived else item["name"]
        row = [f"{name} ({item['term']})" if has_multiple_predictors and "term" in item else name]
        row += [_format_value(item["value"], error, rounded), _format_value(error, error, rounded)]
        if has_tests:
            row.append(_format_bounds(item["ci"], error, rounded))
            row += (
                ["", ""]
                if is_derived
                else [format_significant(item["t"], 4), format_significant(item["p"], 2)]
            )
        if has_variance_inflation:
            row.append(format_significant(item.get("variance_inflation"), 4))
        rows.append(row)
    return Section(tr("Parameters"), header, rows)


def build_statistics_section(record: Record, rounded: bool = True) -> Section:
    entries = (
        (key, *wording.format_statistic(record, key)) for key in wording.list_statistic_keys(record)
    )
    rows = [
        [label, text if rounded else format_full_precision(record[key])]
        for key, label, text in entries
    ]
    return Section(tr("Statistics"), [], rows)


def build_matrix_section(record: Record, key: str, rounded: bool = True) -> Section:
    names = [item["name"] for item in record["parameters"]]
    cells = (
        [format_significant(v, 4) if rounded else format_full_precision(v) for v in row]
        for row in record[key]
    )
    title = tr("Covariance") if key == "covariance" else tr("Correlation")
    return Section(title, ["", *names], [[name, *row] for name, row in zip(names, cells)])


def build_prediction_section(record: Record, rounded: bool) -> Section:
    rows = []
    for item in record["predictions"]:
        x, error = item["x"] if isinstance(item["x"], list) else [item["x"]], item["stderr"]
        intervals = (item.get("variability", item["ci"]), item["pi"])
        rows.append(
            [
                item.get("date") or ", ".join(map(format_full_precision, x)),
                _format_value(item["y"], error, rounded),
            ]
            + [_format_bounds(bounds, error, rounded) for bounds in intervals]
            + [tr("extrapolated") if item["extrapolated"] else ""]
        )
    prediction_label = tr("{level}% prediction", level=format_significant(100 * record["level"]))
    return Section(
        tr("y from x"), ["x", "y", _get_uncertainty_labels(record)[1], prediction_label, ""], rows
    )


def build_inversion_section(record: Record, rounded: bool) -> Section:
    rows = []
    for item in record["inversions"]:
        for solution in item["solutions"]:
            error = solution["stderr"]
            x = _format_value(solution["x"], error, rounded)
            rows.append(
                [
                    format_full_precision(item["y"]),
                    f"{x} ({solution['date']})" if "date" in solution else x,
                ]
                + [_format_bounds(solution.get("variability", solution["ci"]), error, rounded)]
                + [tr("interval leaves the data") if solution["extrapolated"] else ""]
            )
        if not item["solutions"]:
            rows.append([format_full_precision(item["y"]), tr("none"), "", ""])
    return Section(tr("x from y"), ["y", "x", _get_uncertainty_labels(record)[1], ""], rows)


def build_preamble(record: Record) -> list[str]:
    """Return the header lines: title, variables, and row counts with the reader's notes."""
    heading = join_title_parts(record["file"], record["series"], record["model"])
    points = tr("{count} point|{count} points", count=record["n"])
    return [
        heading,
        "; ".join(f"{axis}: {description}" for axis, description in record["variables"].items()),
        "; ".join(
            [f"{points}, {wording.format_change_counts(record, always=True)}", *record["notes"]]
        ),
    ]
