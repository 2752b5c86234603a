"""Parsing typed or pasted text into cells."""

import csv
import io
import math
from collections.abc import Sequence

import numpy as np

from lsqgui.common.problems import FitError
from lsqgui.data.cells import CellReader
from lsqgui.data.kinds import COMMA_OR_GROUP, PLAIN
from lsqgui.data.table import Index
from lsqgui.data.typed_value import parse_typed_value
from lsqgui.document.document import Contents, Document
from lsqgui.document.edits import CompositeEdit, Edit, SetRows, insert_rows


def parse_typed_contents(
    document: Document, position: int, rows: Index, texts: Sequence[str]
) -> Contents:
    """Parse `texts` for `rows`. Non-numeric text raises `FitError`, except in a label column."""
    column = document.get_column(position)
    if not document.is_editable(position):
        raise FitError("computed_column", name=column.label)
    cells = CellReader(comma_decimals=True).read(texts)
    contents = Contents.from_numbers(rows, cells.values)
    is_label_column = column.is_text or position == document.setup.group
    for index in np.flatnonzero((cells.kinds < PLAIN) | (cells.kinds >= COMMA_OR_GROUP)).tolist():
        contents.values[index] = parse_typed_value(
            texts[index], column.time, math.nan if is_label_column else None
        )
        if is_label_column and math.isnan(contents.values[index]):
            contents.codes[index] = column.intern_text(texts[index].strip())
    return contents


def paste_block(document: Document, text: str, rows: Index, position: int) -> Edit:
    """Paste tab-separated `text` at column `position` and `rows`, appending rows as needed."""
    try:
        lines = list(csv.reader(io.StringIO(text.strip("\r\n"), newline=""), delimiter="\t"))
    except csv.Error:
        raise FitError("open_quote") from None
    width = max(map(len, lines), default=0)
    available_width = len(document.table.columns) - position
    if not width:
        raise FitError("no_numbers")
    if width > available_width:
        raise FitError("block_too_wide", found=width, count=available_width)
    insertion = insert_rows(document, max(len(lines) - len(rows), 0))
    rows = np.append(rows[: len(lines)], insertion.rows)
    cells = {
        position + j: parse_typed_contents(
            document, position + j, rows, [line[j] if j < len(line) else "" for line in lines]
        )
        for j in range(width)
    }
    return CompositeEdit([insertion, SetRows(rows, cells)])


def read_points(document: Document, columns: Sequence[int], text: str) -> list[tuple[float, ...]]:
    """Parse `text` into values of `columns` to predict at or invert, one or more points per line.

    With one column, "1,5" is one number and "1, 5" is two. With several, any comma is a separator,
    unless the line has tabs or semicolons.
    """
    points = []
    for line in text.splitlines():
        separator = next(
            (separator for separator in ("\t", ";", ", ", "，") if separator in line), None
        )
        has_time_column = any(document.get_column(j).time for j in columns)
        if separator is None and ((len(columns) > 1 and "," in line) or line.count(",") > 1):
            separator = ","
        parts = [
            p for p in line.split(separator or ("\n" if has_time_column else None)) if p.strip()
        ]
        if len(parts) % len(columns):
            raise FitError("wrong_predictor_count", count=len(columns))
        for start in range(0, len(parts), len(columns)):
            point = [
                parse_typed_value(p, document.get_column(j).time)
                for p, j in zip(parts[start:], columns)
            ]
            if not np.isfinite(point).all():
                raise FitError("not_a_number", text=line.strip())
            points.append(tuple(point))
    return points
