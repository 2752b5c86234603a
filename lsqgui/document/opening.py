"""Building a document from a file and user options."""

import hashlib
import math
import os
import re
from collections.abc import Mapping
from dataclasses import fields, replace
from functools import partial
from typing import Any

import numpy as np

from lsqgui.common.problems import FitError, UsageError
from lsqgui.data.defaults import choose_default_columns
from lsqgui.data.options import ReadOptions
from lsqgui.data.reader import iter_file_chunks, open_seekable, peek_file_start, read_file
from lsqgui.data.table import Array, Index
from lsqgui.data.table_selection import ReadResult
from lsqgui.data.typed_value import parse_typed_value
from lsqgui.document.document import EXCLUDED, HELD_OUT, Document, Source
from lsqgui.document.edits import compute_column
from lsqgui.document.models import resolve_model_options
from lsqgui.document.setup import ROW_NUMBER, Setup
from lsqgui.document.storage import get_file_version
from lsqgui.document.text_input import read_points
from lsqgui.engine.inference.prediction import NewReading
from lsqgui.engine.models.function import FunctionModel
from lsqgui.engine.options import (
    build_spec_from_options,
    get_spec_options,
    parse_range,
    parse_weight_rule,
)

READ_OPTIONS = tuple(field.name for field in fields(ReadOptions))


def _as_list(value: Any) -> list[Any]:
    return [value] if isinstance(value, str) or not np.iterable(value) else list(value)


def create_document(reading: ReadResult, source: Source) -> Document:
    source.sheets = reading.sheets
    source.tables = reading.table_count
    source.skipped = reading.skipped
    source.options = reading.options
    return Document.from_table(reading.table, source)


def _list_column_names(options: Mapping[str, Any]) -> list[str]:
    """Return the file column names (not numbers) that the `x` and `y` options refer to."""
    references = [str(name).strip() for axis in "xy" for name in _as_list(options.get(axis, []))]
    computed = {
        text.partition("=")[0].strip().casefold() for text in _as_list(options.get("compute", []))
    }
    return [name for name in references if not name.isdecimal() and name.casefold() not in computed]


def open_document(path: str | os.PathLike[str], options: Mapping[str, Any]) -> Document:
    """Open `path`, a data file, a project or `-` for standard input, and apply `options`."""
    remaining = {name: value for name, value in options.items() if value is not None}
    read_options = ReadOptions(
        **{name: remaining.pop(name) for name in READ_OPTIONS if name in remaining}
    )
    with open_seekable(path := os.fspath(path)) as file:
        prefix = peek_file_start(file)
        if path.lower().endswith(".lsq") or (prefix[:2], prefix[30:42]) == (b"PK", b"project.json"):
            from lsqgui.document.project import load_project

            document = load_project(file)
            document.project = os.path.abspath(path)
            if os.path.isfile(path):
                document.project_version = get_file_version(os.fstat(file.fileno()))
        else:
            digest = hashlib.sha256()
            for chunk in iter_file_chunks(file):
                digest.update(chunk)
            absolute_path = None if path == "-" else os.path.abspath(path)
            name = os.fsencode(os.path.basename(path)).decode(errors="replace")
            source = Source(name, absolute_path, digest.hexdigest(), read_options)
            document = create_document(
                read_file(file, read_options, _list_column_names(remaining)), source
            )
    apply_options(document, remaining)
    return document


def _parse_rows(document: Document, value: Any) -> Index:
    """Parse `value`, 1-based row numbers or text such as "3,7-9", into 0-based indices."""
    spans = [np.zeros(0, np.intp)]
    for part in ",".join(map(str, _as_list(value))).split(",") if len(_as_list(value)) else ():
        if not (match := re.fullmatch(r" *([0-9]{1,12})(?:-([0-9]{1,12}))? *", part)):
            raise UsageError("bad_rows", value=part)
        first, last = int(match[1]), int(match[2] or match[1])
        if not 1 <= first <= last <= len(document):
            raise FitError("no_such_row", row=last if first else 0, count=len(document))
        spans.append(np.arange(first - 1, last))
    return np.concatenate(spans)


def _parse_x_range(document: Document, x: int, value: Any) -> tuple[float, float]:
    """Parse the range `value` for column `x`. Limits may be dates; use ".." if they have colons."""
    if isinstance(value, str) and (time := document.get_column(x).time):
        limits = value.split(".." if ".." in value else ":")
        value = [parse_typed_value(limit, time) if limit.strip() else None for limit in limits]
    return parse_range(value)


def _parse_points(
    document: Document, columns: tuple[int, ...], value: Any
) -> list[tuple[float, ...]]:
    lines = ("\t".join(map(str, _as_list(point))) for point in _as_list(value))
    return read_points(document, columns, "\n".join(lines))


def _resolve_columns(document: Document, options: dict[str, Any]) -> Setup:
    table = document.table
    setup = document.setup

    def find_column(reference: Any) -> int:
        return ROW_NUMBER if str(reference) == "0" else table.find_column(reference)

    x, y = (tuple(map(find_column, _as_list(options.pop(axis, [])))) for axis in "xy")
    if ROW_NUMBER in y:
        table.find_column(0)
    rule = parse_weight_rule(options.get("weights"))
    role_columns = {
        role: table.find_column(options.pop(name) if role == name else options[name])
        for name, role in (
            ("sigma", "weighting"),
            ("weights", "weighting"),
            ("x_sigma", "x_sigma"),
            ("group", "group"),
        )
        if name in options and not (name == "weights" and rule)
    }
    if (x or y or role_columns) and not document.project:
        reserved = {*x, *y, *role_columns.values()}
        default_x, default_y = choose_default_columns(
            table, x[0] if x else None, y[0] if y else None, reserved
        )
        x, y = x or (default_x,), y or (default_y,)
    setup = replace(setup, weighting=None) if rule else setup
    changes: dict[str, Any] = {"x": x or setup.x, "y": y or setup.y, **role_columns}
    if changes["x"] != setup.x:
        changes |= {"range": None, "predict": ()}
    return replace(setup, **changes)


def _list_finite_x(document: Document, setup: Setup) -> Array:
    x = np.column_stack([document.get_values(j) for j in setup.x])
    return x[np.isfinite(x).all(axis=1)]


def apply_options(document: Document, options: Mapping[str, Any]) -> None:
    """Apply `options` to the current fit; settings that they omit are unchanged."""
    remaining = {name: value for name, value in options.items() if value is not None}
    if not remaining:
        return
    for text in _as_list(remaining.pop("compute", [])):
        compute_column(document, text).apply(document)
    for name, state in (("exclude", EXCLUDED), ("hold_out", HELD_OUT)):
        rows = _parse_rows(document, remaining.pop(name, []))
        document.state[rows[document.state[rows] <= HELD_OUT]] = state
    setup = _resolve_columns(document, remaining)
    if "range" in remaining:
        limits = _parse_x_range(document, setup.x[0], remaining.pop("range"))
        setup = replace(setup, range=None if limits == (-math.inf, math.inf) else limits)
    if "predict" in remaining:
        setup = replace(
            setup, predict=tuple(_parse_points(document, setup.x, remaining.pop("predict")))
        )
    if "invert" in remaining:
        points = _parse_points(document, setup.y[:1], remaining.pop("invert"))
        setup = replace(setup, invert=tuple(y for (y,) in points))
    if remaining.keys() & {"new_sigma", "new_weight", "replicates"}:
        sigma, weight = remaining.pop("new_sigma", None), remaining.pop("new_weight", None)
        setup = replace(setup, reading=NewReading(sigma, weight, remaining.pop("replicates", 1)))
    view_options = {name: remaining.pop(name) for name in ("log_x", "log_y") if name in remaining}
    document.view = replace(document.view, **view_options)
    if "model" in remaining:
        remaining = resolve_model_options(remaining, partial(_list_finite_x, document, setup))
    if remaining.keys() & {"model", "degree"}:
        model = remaining.get("model")
        setup = setup.with_model(model.title if isinstance(model, FunctionModel) else model)
    sigma, weights = remaining.pop("sigma", None), remaining.pop("weights", None)
    spec = build_spec_from_options(get_spec_options(setup.spec) | remaining, ("x",), sigma, weights)
    if sigma is None and weights is None:
        spec = replace(spec, weighting=setup.spec.weighting)
    document.fits = (replace(setup, spec=spec), *document.fits[1:])
