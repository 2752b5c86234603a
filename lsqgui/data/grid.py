"""Row-major storage for all cells of a file or sheet, before table detection."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lsqgui.common.problems import FitError
from lsqgui.data import dates, kinds
from lsqgui.data.kinds import Cells, Kinds
from lsqgui.data.options import MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from lsqgui.data.table import Index, Mask, format_plain_number
from lsqgui.data.timescale import TimeScale

Counts = NDArray[np.int32]


def _allocate_cells(count: int) -> Cells:
    return Cells(np.zeros(count, np.uint8), np.zeros(count), np.zeros(count, np.int32))


def _copy_cells(part: Cells, buffer: Cells, start: int) -> None:
    span = slice(start, start + len(part.kinds))
    buffer.kinds[span], buffer.values[span] = part.kinds, part.values
    if part.codes.any():
        buffer.codes[span] = part.codes


@dataclass
class Grid:
    cells: Cells  # concatenated rows, then one empty sentinel for absent cells
    widths: Counts
    texts: list[str]
    separator: str | None  # None for a sheet
    parses_units: bool = False  # whether cells such as "2.1 mA" were read as numbers
    has_exact_digits: bool = False  # whether 1.020 was distinguished from 1.02

    @classmethod
    def concatenate_parts(
        cls, parts: Iterable[tuple[Cells, Index]], separator: str | None, capacity: int = 0
    ) -> Grid:
        """Concatenate `parts`. The caller sets `texts`, which are complete only after iteration.

        `capacity` estimates the number of cells; unwritten capacity uses no physical memory.
        """
        buffer = _allocate_cells(capacity + 1)
        widths = [np.zeros(0, np.intp)]
        cell_count = 0
        row_count = 0
        for cells, part_widths in parts:
            if part_widths.max(initial=0) > MAX_COLUMNS:
                raise FitError("too_many_columns", most=MAX_COLUMNS)
            start = cell_count
            cell_count += len(cells.kinds)
            if cell_count >= len(buffer.kinds):
                previous = buffer.select_cells(slice(start))
                buffer = _allocate_cells(2 * cell_count)
                _copy_cells(previous, buffer, 0)
            _copy_cells(cells, buffer, start)
            widths.append(part_widths.astype(np.int32))
            if (row_count := row_count + len(part_widths)) > MAX_ROWS:
                raise FitError("too_many_rows", most=MAX_ROWS)
        buffer.values[cell_count] = np.nan
        return cls(
            buffer.select_cells(slice(cell_count + 1)),
            np.concatenate(widths, dtype=np.int32),
            [""],
            separator,
        )

    def __len__(self) -> int:
        return len(self.widths)

    @property
    def is_space_aligned(self) -> bool:
        return self.separator in (" ", "  ")

    @cached_property
    def starts(self) -> Index:
        starts = np.cumsum(self.widths, dtype=np.intp)
        starts -= self.widths
        return starts

    def count_per_row(self, mask: Mask) -> Counts:
        """Count the true cells of `mask` per row. `reduceat` requires that no row has width 0."""
        if len(false_indices := np.flatnonzero(~mask[:-1])) < len(self) // 8:  # fast path
            rows = np.searchsorted(self.starts, false_indices, side="right") - 1
            counts = self.widths.copy()
            np.subtract.at(counts, rows, 1)
            return counts
        return np.add.reduceat(mask, self.starts, dtype=np.int32)

    def _is_rectangular(self, rows: Index) -> bool:
        """Whether `rows` are consecutive and have equal widths."""
        widths = self.widths[rows[0] : rows[-1] + 1]
        return len(widths) == len(rows) and widths.min() == widths.max()

    def iter_columns(self, rows: Index, count: int) -> Iterable[Cells]:
        """Yield the first `count` columns of `rows`, which must be ascending."""
        if len(rows) * count > MAX_CELLS:
            raise FitError("too_many_cells", most=MAX_CELLS)
        width = int(self.widths[rows[0]])
        if count <= width and self._is_rectangular(rows):
            start = int(self.starts[rows[0]])
            for j in range(count):
                yield self.cells.select_cells(slice(start + j, start + width * len(rows), width))
            return
        starts, widths = self.starts[rows], self.widths[rows]
        for j in range(count):
            yield self.cells.select_cells(np.where(j < widths, starts + j, -1))

    def get_row(self, row: int) -> Cells:
        return self.cells.select_cells(slice(self.starts[row], self.starts[row] + self.widths[row]))

    def get_row_kinds(self, row: int, count: int = 0) -> Kinds:
        """Return the cell kinds of `row`, padded with EMPTY to at least `count` entries."""
        cell_kinds = self.cells.kinds[self.starts[row] : self.starts[row] + self.widths[row]]
        return (
            cell_kinds
            if count <= len(cell_kinds)
            else np.pad(cell_kinds, (0, count - len(cell_kinds)))
        )

    def get_text(self, row: int, column: int) -> str:
        if column >= self.widths[row]:
            return ""
        kind, value, code = (array[self.starts[row] + column] for array in self.cells)
        if kind >= kinds.MONTH_NUMBER or kind == kinds.TWO_FIELDS:
            return dates.format_ambiguous_cell(int(kind), float(value), int(code))
        if kind >= kinds.CLOCK:
            return TimeScale(0, "days", bool(kind == kinds.DATE)).format_value(float(value) / 86400)
        return format_plain_number(value) + self.texts[code]

    def get_row_texts(self, row: int) -> list[str]:
        return [self.get_text(row, column) for column in range(self.widths[row])]

    def transpose_rows(self, rows: Index, start: int = 0, header: Sequence[str] = ()) -> Grid:
        """Transpose `rows` from column `start` on, and prepend `header` (rows of texts)."""
        if len(rows) > MAX_COLUMNS:
            raise FitError("too_many_columns", most=MAX_COLUMNS)
        starts, widths = self.starts[rows], self.widths[rows]
        column_indices = np.arange(start, widths.max())[:, None]
        index = np.where(column_indices < widths, starts + column_indices, -1).ravel()
        cells = self.cells.select_cells(np.concatenate([np.full(len(header), -1), index, [-1]]))
        name_indices = np.flatnonzero(np.array(header, object))
        cells.kinds[name_indices], cells.codes[name_indices] = (
            kinds.TEXT,
            len(self.texts) + name_indices,
        )
        new_widths = np.full((len(header) + len(index)) // len(rows), len(rows), np.int32)
        return Grid(
            cells,
            new_widths,
            [*self.texts, *header],
            None,
            self.parses_units,
            self.has_exact_digits,
        )
