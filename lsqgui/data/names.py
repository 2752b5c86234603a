"""Extracting column names and units from header rows."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from lsqgui.common.problems import FitError
from lsqgui.data import kinds
from lsqgui.data.grid import Grid
from lsqgui.data.headers import COMMENT_MARKS, Header
from lsqgui.data.kinds import Cells
from lsqgui.data.table import Column, Index
from lsqgui.data.typed_value import parse_typed_value


def unescape_text(text: str) -> str:
    """Remove the leading apostrophe that stops a spreadsheet from evaluating `text`."""
    return text[1:] if text[:2] in ("'-", "'=", "'+", "'@") else text


def _clean_name(text: str) -> str:
    """Remove a leading comment mark and repeated spaces from `text`."""
    return " ".join(re.sub(r"^(?:#\s*(?=\S)|[%!]\s+|!|//\s*)", "", unescape_text(text)).split())


def _align_names(
    grid: Grid, names: list[str], rows: Index, columns: Sequence[Cells], is_forced: bool
) -> list[str]:
    """Return at most one name per column; empty if `names` cannot be matched to `columns`."""
    if len(names) > len(columns) and names[0] in COMMENT_MARKS and names[len(columns)]:
        names = names[1:]
    if len(names) >= len(columns):
        return names if len(names) == len(columns) or grid.separator != " " else []
    if len(names) + 1 == len(columns):  # R leaves the column of row names without a header
        first = columns[0]
        is_counter = np.array_equal(first.values, np.arange(1, len(rows) + 1))
        is_label = is_counter or (first.kinds == kinds.TEXT).all()
        if is_label and (columns[-1].kinds != kinds.EMPTY).all():
            return ["", *names]
    if names[0].startswith(COMMENT_MARKS) and not is_forced:
        return []
    if grid.separator == "," and not is_forced:
        # Commas inside unquoted numbers would shift values into the wrong columns.
        overflow_indices = np.flatnonzero(columns[len(names)].kinds >= kinds.PLAIN)
        if len(overflow_indices):
            row = int(rows[overflow_indices[0]])
            raise FitError("extra_cells", line=row + 1, found=grid.widths[row], named=len(names))
    return names if not grid.is_space_aligned else []


def _fill_merged_names(upper: list[str], lower: list[str]) -> list[str]:
    """Repeat each merged cell's text in `upper` over its columns, whose names are `lower`."""
    counts = Counter(filter(None, lower))
    filled_names = list(upper)
    has_repeats = max(counts.values(), default=0) > 1
    for j in range(1, len(filled_names)):
        is_member = counts[lower[j]] > 1 if has_repeats else bool(lower[j])
        if not filled_names[j] and lower[j - 1] and is_member:
            filled_names[j] = filled_names[j - 1]
    return filled_names


def _fill_replicate_names(names: list[str], is_filled: list[bool]) -> list[str]:
    """Forward-fill `names` if several are each followed by equally many unnamed data columns."""
    keys = [not name and filled for name, filled in zip(names, is_filled)]
    lengths = [len([*run]) for is_unnamed, run in groupby(keys[1:]) if is_unnamed]
    if len(lengths) < 2 or len(set(lengths)) > 1:
        return names
    filled_names = list(names)
    for j in range(1, len(filled_names)):
        filled_names[j] = filled_names[j - 1] if keys[j] else filled_names[j]
    return filled_names


def _join_parts(first: str, second: str) -> str:
    return second if first == second else f"{first} {second}".strip()


def read_names(
    grid: Grid, header: Header, rows: Index, columns: Sequence[Cells], is_forced: bool
) -> list[tuple[str, str]]:
    """Return (name, unit) for each of `columns`. `is_forced`: the user set the header row."""

    def clean_and_pad(texts: list[str]) -> list[str]:
        return [*map(_clean_name, texts), *[""] * len(columns)][: len(columns)]

    def read_row(row: int | None) -> list[str]:
        return clean_and_pad([] if row is None else grid.get_row_texts(row))

    names = read_row(None)
    if header.name_row is not None:
        names = clean_and_pad(
            _align_names(grid, grid.get_row_texts(header.name_row), rows, columns, is_forced)
        )
    for row in reversed(header.upper_rows):
        names = list(map(_join_parts, _fill_merged_names(read_row(row), names), names))
    if "" in names and any(names):
        names = _fill_replicate_names(names, [bool(c.kinds[:100].any()) for c in columns])
    units = (
        [
            unit.strip("()[]（） ")
            if unit != "-" and math.isnan(parse_typed_value(unit, None, math.nan))
            else ""
            for unit in read_row(header.unit_row)
        ]
        if header.unit_row is not None
        else read_row(None)
    )
    counts = Counter(zip(names, units))
    return [
        (_join_parts(name, remark) if counts[name, unit] > 1 else name, unit)
        for name, unit, remark in zip(names, units, read_row(header.remark_row))
    ]


def number_repeated_names(columns: list[Column]) -> None:
    counts: Counter[str] = Counter()
    for column in columns:
        counts[column.label] += 1
        if counts[column.label] > 1:
            column.name = f"{column.name} #{counts[column.label]}"
