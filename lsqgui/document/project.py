"""The .lsq file: a zip of project.json and arrays. docs/projects.md describes it."""

import json
import math
import zipfile
import zlib
from collections.abc import Sequence
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lsqgui.common.problems import FitError, Problem
from lsqgui.common.progress import iterate_blocks, report_progress
from lsqgui.common.version import __version__
from lsqgui.data.options import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from lsqgui.data.table import Column, Table
from lsqgui.data.timescale import UNITS, TimeScale
from lsqgui.document.document import DELETED, Contents, Document, Source
from lsqgui.document.fitter import SeriesFit
from lsqgui.document.schema import decode_value, encode_value
from lsqgui.document.setup import Setup
from lsqgui.document.view import View
from lsqgui.engine.expression.parse import parse_calculation
from lsqgui.engine.expression.printing import Printer
from lsqgui.engine.spec import COLUMN_WEIGHTINGS

FORMAT_VERSION = 1
_MAX_JSON_BYTES = 2**28
_DTYPES = {"values": "<f8", "codes": "<i4", "rows": "<i8", "order": "<i8", "state": "u1"}


class ProjectSnapshot(NamedTuple):
    """A snapshot of a document, safe to write while the document changes."""

    description: dict[str, Any]
    arrays: dict[str, NDArray[Any]]

    def write(self, file: BinaryIO) -> None:
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr(
                "project.json", json.dumps(self.description, indent=1, allow_nan=False)
            )
            for index, (name, array) in enumerate(self.arrays.items()):
                report_progress(index / len(self.arrays))
                with archive.open(name, "w", force_zip64=True) as entry:
                    entry.write(array.data.cast("B") if len(array) else b"")


def _encode_result(fitted: SeriesFit) -> dict[str, Any] | None:
    if not fitted.ok:
        return None
    result = fitted.result
    record = {"names": result.names, "values": result.coefficients, "stderr": result.stderr}
    return record | {"series": fitted.series.name, "n": result.n, "rss": result.rss}


def _list_placeholder_names(count: int) -> list[str]:
    return [f"c{position}" for position in range(count)]


def create_project_snapshot(
    document: Document, fits: Sequence[Sequence[SeriesFit]]
) -> ProjectSnapshot:
    if any(setup.spec.function for setup in document.fits):
        raise FitError("function_in_project")
    with document.lock:
        arrays: dict[str, Any] = {"state": document.state, "order": document.order}
        columns = []
        for j, column in enumerate(document.table.columns):
            tree = document.computed.get(j)
            formula = None if tree is None else Printer(_list_placeholder_names(j))(tree)
            columns.append(
                {"name": column.name, "unit": column.unit, "time": column.time}
                | {"texts": column.texts, "formula": formula}
            )
            arrays[f"columns/{j}/values"] = column.values
            if column.codes is not None:
                arrays[f"columns/{j}/codes"] = column.codes
        for j, contents in document.originals.items():
            arrays |= {f"originals/{j}/{name}": part for name, part in contents._asdict().items()}
        description = {
            "format": "lsqgui project",
            "version": FORMAT_VERSION,
            "written_by": __version__,
            "source": document.source,
            "notes": [note.message for note in document.table.notes],
            "loaded": document.source_row_count,
            "columns": columns,
            "fits": document.fits,
            "results": [[_encode_result(fitted) for fitted in fit] for fit in fits],
            "view": document.view,
        }
        copies = {n: np.array(a, _DTYPES[n.rpartition("/")[2]]) for n, a in arrays.items()}
        return ProjectSnapshot(encode_value(description), copies)


def _check_field(condition: object, field_name: str) -> None:
    if not condition:
        raise ValueError(field_name)


def _read_array(
    archive: zipfile.ZipFile, name: str, upper_bound: int | None = None
) -> NDArray[Any]:
    """Read the array `name`. With `upper_bound`, its entries must be in [0, `upper_bound`)."""
    data = np.empty(archive.getinfo(name).file_size, np.uint8)
    with archive.open(name) as entry:
        for part in iterate_blocks(len(data), 1 << 18):  # a single read would block the GUI thread
            chunk = np.frombuffer(entry.read(part.stop - part.start), np.uint8)
            _check_field(len(chunk) == part.stop - part.start, name)
            data[part] = chunk
    array = data.view(_DTYPES[name.rpartition("/")[2]])
    _check_field(upper_bound is None or ((array >= 0) & (array < upper_bound)).all(), name)
    return array


def _read_column(
    archive: zipfile.ZipFile, entries: set[str], j: int, saved: Any, row_count: int
) -> Column:
    column = Column(
        decode_value(str, saved["name"]),
        _read_array(archive, f"columns/{j}/values"),
        decode_value(str, saved["unit"]),
        decode_value(TimeScale | None, saved["time"]),
        texts=decode_value(list[str], saved["texts"]),
    )
    if f"columns/{j}/codes" in entries:
        column.codes = _read_array(archive, f"columns/{j}/codes", len(column.texts))
    _check_field(len(column.values) == row_count and not np.isinf(column.values).any(), "values")
    _check_field(
        column.texts[0] == "" and (column.codes is None or len(column.codes) == row_count), "codes"
    )
    _check_field(
        not column.time or (column.time.unit in UNITS and math.isfinite(column.time.origin)), "time"
    )
    return column


def _check_setup(setup: Setup, column_count: int) -> None:
    _check_field(setup.x and setup.y and all(-1 <= j < column_count for j in setup.x), "x")
    _check_field(all(0 <= j < column_count for j in setup.columns[len(setup.x) :]), "columns")
    _check_field(
        (setup.weighting is not None) == (setup.spec.weighting in COLUMN_WEIGHTINGS), "weights"
    )
    _check_field(all(len(point) == len(setup.x) for point in setup.predict), "predict")


def _read_document(archive: zipfile.ZipFile, saved: Any) -> Document:
    entries = set(archive.namelist())
    state = _read_array(archive, "state", DELETED + 1)
    _check_field(len(state) <= MAX_ROWS and 0 < len(saved["columns"]) <= MAX_COLUMNS, "size")
    columns = [
        _read_column(archive, entries, j, c, len(state)) for j, c in enumerate(saved["columns"])
    ]
    notes = [Problem("saved_note", text=text) for text in decode_value(list[str], saved["notes"])]
    document = Document(Table(columns, notes), decode_value(Source, saved["source"]))
    document.state = state
    document.source_row_count = decode_value(int, saved["loaded"])
    document.order = order = _read_array(archive, "order", len(state))
    _check_field(0 <= document.source_row_count <= len(state), "loaded")
    _check_field((np.bincount(order) == 1).all(), "order")
    for j, column in enumerate(columns):
        if (formula := saved["columns"][j]["formula"]) is not None:
            names = {name: position for position, name in enumerate(_list_placeholder_names(j))}
            document.computed[j] = parse_calculation(formula, names)
        if f"originals/{j}/rows" in entries:
            limits = zip(Contents._fields, (document.source_row_count, None, len(column.texts)))
            originals = Contents(
                *(_read_array(archive, f"originals/{j}/{n}", limit) for n, limit in limits)
            )
            _check_field(
                len(originals.rows) == len(originals.values) == len(originals.codes) > 0,
                "originals",
            )
            _check_field((np.diff(originals.rows) > 0).all(), "originals")
            document.originals[j] = originals
    document.fits = decode_value(tuple[Setup, ...], saved["fits"])
    _check_field(document.fits, "fits")
    for setup in document.fits:
        _check_setup(setup, len(columns))
    document.view = view = decode_value(View, saved["view"])
    _check_field(len(view.limits) in (0, 4) and len(view.turn) == 2 and view.along >= 0, "view")
    _check_field(np.isfinite([*view.limits, *view.turn, *view.held]).all(), "view")
    _check_field(all(a < b for a, b in zip(view.limits[::2], view.limits[1::2])), "view")
    document.minima = [
        [decode_value(list[float], result["values"]) if result else [] for result in fit]
        for fit in saved["results"]
    ]
    return document


def load_project(file: BinaryIO) -> Document:
    try:
        with zipfile.ZipFile(file) as archive:
            sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
            if sum(sizes.values()) > MAX_BYTES or sizes["project.json"] > _MAX_JSON_BYTES:
                raise OverflowError
            saved = json.loads(archive.read("project.json"))
            _check_field(saved["format"] == "lsqgui project", "format")
            if (version := decode_value(int, saved["version"])) <= FORMAT_VERSION:
                return _read_document(archive, saved)
    except OverflowError:
        raise FitError("too_large", gigabytes=MAX_BYTES / 2**30) from None
    except _CORRUPT_FILE_ERRORS as error:
        raise FitError("bad_project", reason=str(error)[:200]) from None
    raise FitError("newer_project", version=version)


_CORRUPT_FILE_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    LookupError,
    TypeError,
    ValueError,
)
