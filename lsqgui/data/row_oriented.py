"""Row-oriented tables: each row has a label, then values along an axis such as years."""

import re
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from lsqgui.data import kinds
from lsqgui.data.annotations import convert_fiscal_years
from lsqgui.data.cells import CellReader
from lsqgui.data.grid import Grid
from lsqgui.data.headers import YEAR_RANGE, Header, find_header, is_unit
from lsqgui.data.kinds import Cells
from lsqgui.data.layout import Layout
from lsqgui.data.options import MAX_COLUMNS
from lsqgui.data.table import Array, Index
from lsqgui.messages import format_message

_MAX_RUNS = 500
_MAX_LABEL_COLUMNS = 12
_STEP_RTOL = 0.05
_MIN_LABELLED_FRACTION = 0.8
_CERTAIN_LENGTH = 7  # random values are monotonic in 1 of 2,520 rows of this length
_YEAR_LABEL = re.compile(r"\D{0,6}((?:18|19|20|21)\d\d)(?:[-/–]\d\d(?:\d\d)?)?(?:[^\d.,].*)?")
_PERIOD_LABEL = re.compile(r"[Qq][1-4]|[A-Z][a-z]{2,8}")  # a quarter or a month, below its year


class _Axis(NamedTuple):
    row: int
    start: int  # the first column of values
    cells: Cells  # the whole row, with years and quantities converted to numbers
    texts: list[str]
    is_certain: bool


@dataclass
class RowOrientedBlock:
    axis: _Axis
    rows: list[int]  # below the axis
    number_count: int

    @property
    def span(self) -> range:
        return range(self.axis.row, self.rows[-1] + 1)

    def transpose_grid(self, grid: Grid) -> tuple[Grid, Header]:
        """Return this block of `grid` transposed, with names in row 0 and units in row 1."""
        rows = np.array([self.axis.row, *self.rows])
        start = self.axis.start
        labels = [[grid.get_text(row, j) for row in rows.tolist()] for j in range(start)]
        units = [column for column in labels[1:] if all(is_unit(text) for text in column[1:])]
        names = [""] * len(rows)
        for column in labels:  # join label columns until the names are unique
            is_constant = len(rows) > 2 and len(set(column[1:])) == 1
            if column not in units and not is_constant and len({"", *names[1:]}) < len(rows):
                names = [f"{name} {text}".strip() for name, text in zip(names, column)]
        if start > 1 or not names[0]:
            names[0] = (
                format_message("year", {}) if self.axis.cells.values[start] in YEAR_RANGE else ""
            )
        header = [*names, "", *(units[0][1:] if units else [""] * len(self.rows))]
        source = replace(grid, texts=self.axis.texts)
        transposed = source.transpose_rows(rows, start, header)
        axis_cells = self.axis.cells.select_cells(slice(start, None))
        transposed.cells.assign_cells(
            len(rows) * (2 + np.arange(len(axis_cells.kinds))), axis_cells
        )
        transposed.parses_units = True
        return transposed, Header(0, 1)


def _convert_labels(grid: Grid, row: int) -> tuple[Cells, list[str]]:
    """Return the cells of `row`, with texts such as 2024年 and 5 min parsed as numbers."""
    cells = convert_fiscal_years(grid.get_row(row)).copy()
    columns = [j for j in np.flatnonzero(cells.kinds == kinds.TEXT).tolist() if j]
    texts = [grid.texts[code] for code in cells.codes[columns].tolist()]
    if row and len(texts) > 2 and all(map(_PERIOD_LABEL.fullmatch, texts)):
        above = (grid.get_text(row - 1, j) for j in range(len(cells.kinds)))
        year_texts = list[str](accumulate(above, lambda year, text: text or year, initial=""))[1:]
        texts = [f"{year_texts[j]} {text}" for j, text in zip(columns, texts)]
        reader = CellReader(texts=grid.texts)
        cells.assign_cells(np.array(columns), reader.read(texts))
        return cells, reader.texts
    if not any(re.search(r"\d", text) for text in texts):
        return cells, grid.texts
    reader = CellReader(units=True, texts=grid.texts)
    converted = reader.read([m[1] if (m := _YEAR_LABEL.fullmatch(t)) else t for t in texts])
    cells.assign_cells(np.array(columns), converted)
    return cells, reader.texts


def _is_regular(values: Array) -> bool:
    """Whether the differences or ratios of `values` are constant within `_STEP_RTOL`."""
    with np.errstate(all="ignore"):
        steps = np.diff([values, np.log(values)])
        return bool((np.ptp(steps, axis=1) < _STEP_RTOL * np.abs(steps).max(axis=1)).any())


def _read_axis(grid: Grid, row: int) -> _Axis | None:
    """Parse `row` as an axis: a label or a blank, then at least three monotonic values."""
    if grid.widths[row] < 4:
        return None
    cells, texts = _convert_labels(grid, row)
    columns = np.flatnonzero((cells.kinds >= kinds.PLAIN) & (cells.kinds != kinds.PAIR))
    if len(columns) < 3 or not 0 < columns[0] <= _MAX_LABEL_COLUMNS:
        return None
    if 2 * len(columns) <= np.count_nonzero(cells.kinds[columns[0] :]):
        return None
    is_time = (cells.kinds[columns] >= kinds.CLOCK).all()
    values = cells.values[columns]
    steps = np.diff(values)
    if not (is_time or (steps > 0).all() or (steps < 0).all()):
        return None
    if not cells.kinds[0] and values[0] in (0, 1) and (steps == 1).all():
        return None  # column numbers, as on a plate or from pandas
    is_year = np.isin(values, YEAR_RANGE).all() and np.abs(steps).max() <= 25
    is_text = (grid.get_row_kinds(row)[columns] == kinds.TEXT).all()
    is_long = len(values) >= _CERTAIN_LENGTH or (len(values) > 3 and _is_regular(values))
    is_certain = bool(is_time or is_year or is_text or is_long or not cells.kinds[0])
    if not (is_certain or len(values) > 3 or _is_regular(values)):
        return None
    return _Axis(row, int(columns[0]), cells, texts, is_certain)


def _find_axis(layout: Layout, first: int, min_row: int) -> _Axis | None:
    """Find the axis of the numeric run at `first`: the row above it, or else row `first`."""
    grid = layout.grid
    above = np.flatnonzero(layout.is_filled[max(min_row, first - 3) : first]) + max(
        min_row, first - 3
    )
    if len(above) and (axis := _read_axis(grid, int(above[-1]))):
        return axis
    if axis := _read_axis(grid, first):
        columns = np.flatnonzero(axis.cells.kinds >= kinds.PLAIN)
        names = find_header(grid, first, min_row, columns).name_row
        if names is None or (names < first - 1 and axis.is_certain):
            return axis
    return None


def _count_labelled_rows(grid: Grid, rows: Index, start: int) -> int:
    """Count the `rows` with text before column `start` and a number at or after it."""
    has_label, has_number = np.zeros((2, len(rows)), bool)
    for j, cells in enumerate(
        grid.iter_columns(rows[:200], min(int(grid.widths[rows].max()), start + 50))
    ):
        if j < start:
            has_label[:200] |= cells.kinds == kinds.TEXT
        else:
            has_number[:200] |= cells.kinds >= kinds.PLAIN
    return int(np.count_nonzero(has_label & has_number))


def _continues_block(layout: Layout, axis: _Axis, rows: range, min_row: int) -> bool:
    """Whether `rows` have no header of their own and are not metadata."""
    above = (
        layout.grid.get_row_kinds(row)[axis.start :] for row in range(min_row, rows.start)[-3:]
    )
    if any((cell_kinds == kinds.TEXT).any() for cell_kinds in above):
        return False
    is_metadata = layout.grid.get_text(rows.start, 0).endswith((":", "："))
    return not is_metadata and bool(layout.number_counts[rows.start : rows.stop].max() > 1)


def find_row_oriented_blocks(layout: Layout) -> list[RowOrientedBlock]:
    grid = layout.grid
    blocks: list[RowOrientedBlock] = []
    edges = np.flatnonzero(np.diff(layout.is_numeric, prepend=False, append=False))
    runs = edges.reshape(-1, 2)[:_MAX_RUNS].tolist()
    is_in_block = False
    for (first, stop), min_row in zip(runs, [0, *(stop for _, stop in runs)]):
        if stop - first >= MAX_COLUMNS or (
            grid.get_row_kinds(first)[0] > kinds.TEXT and grid.widths[first] < 5
        ):
            is_in_block = False
            continue
        rows = np.arange(first, stop)
        axis = _find_axis(layout, first, min_row)
        if is_in_block and axis and axis.row == first:  # a data row can also be monotonic
            previous_axis = blocks[-1].axis
            is_repeat = grid.get_text(first, 0) == grid.get_text(previous_axis.row, 0)
            axis = axis if is_repeat or np.isin(axis.cells.values[axis.start], YEAR_RANGE) else None
        if axis:
            blocks.append(RowOrientedBlock(axis, [], 0))
            rows = rows[rows > axis.row]
        elif not is_in_block or not _continues_block(
            layout, blocks[-1].axis, range(first, stop), min_row
        ):
            is_in_block = False
            continue
        start = blocks[-1].axis.start
        is_in_block = not len(rows) or _count_labelled_rows(
            grid, rows, start
        ) >= _MIN_LABELLED_FRACTION * len(rows[:200])
        if is_in_block:
            blocks[-1].rows += rows.tolist()
            blocks[-1].number_count += int(layout.number_counts[first:stop].sum())
    return [block for block in blocks if 0 < len(block.rows) < MAX_COLUMNS]


def find_short_rows(layout: Layout) -> Index | None:
    """Return the data rows if there are at most three and each is a variable, else None."""
    grid = layout.grid
    rows = np.flatnonzero(layout.is_numeric[:10_000])
    if not 1 <= np.count_nonzero(layout.is_numeric) == len(rows) <= 3:
        return None
    min_count = layout.number_counts[rows].min()
    text_rows = np.flatnonzero(layout.is_text_only)[:50].tolist()
    is_named = all(grid.get_row_kinds(row)[0] == kinds.TEXT for row in rows.tolist())
    if is_named and len(rows) == 2 and min_count > 3 and text_rows == [rows[0] - 1]:
        return (
            np.append(text_rows, rows)
            if grid.widths[text_rows[0]] == grid.widths[rows[0]]
            else rows
        )
    if min_count < len(rows) + 2 or any(
        np.count_nonzero(grid.get_row_kinds(r)) > 2 for r in text_rows
    ):
        return None  # a wide table with few rows
    return rows if is_named or (len(rows) < 3 and min_count > 4) else None
