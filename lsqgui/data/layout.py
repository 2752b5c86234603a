"""Table detection: finding blocks of grid rows with numbers in the same columns."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lsqgui.data import kinds
from lsqgui.data.annotations import is_annotated_number
from lsqgui.data.grid import Grid
from lsqgui.data.headers import (
    COMMENT_MARKS,
    YEAR_RANGE,
    Header,
    find_header,
    is_comment,
    is_units_row,
)
from lsqgui.data.table import Index, Mask
from lsqgui.data.units import QUANTITY

_MAX_RUNS = 2000  # with more runs, interleaved text counts as comments within one table
_PROFILED_ROWS = 2000
_MAX_METADATA_ROWS = 10
_SECTION_HEADING = re.compile(r"[$\[<*@&].*|.*[:=：]")


@dataclass
class Block:
    start: int
    stop: int
    numeric_columns: Index  # indices of the columns that are numeric in most rows
    width: int  # the modal number of cells per row
    header: Header
    number_count: int = 0

    def __len__(self) -> int:
        return self.stop - self.start


class Layout:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        cell_kinds = grid.cells.kinds
        self.number_counts = grid.count_per_row(cell_kinds >= kinds.PLAIN)
        self._first_kinds = cell_kinds[grid.starts]
        self.is_numeric = self.number_counts > 0
        self.is_filled = self.is_numeric.copy()  # rows with a non-empty cell
        self.is_text_only = np.zeros(len(grid), bool)  # rows with text and no number
        non_numeric_rows = np.flatnonzero(~self.is_numeric)
        if len(non_numeric_rows) > 100:
            self.is_filled = grid.count_per_row(cell_kinds != kinds.EMPTY) > 0
            self.is_text_only = ~self.is_numeric & (
                grid.count_per_row(cell_kinds == kinds.TEXT) > 0
            )
        for row in non_numeric_rows.tolist() if len(non_numeric_rows) <= 100 else ():
            row_kinds = grid.get_row_kinds(row)
            self.is_filled[row] = row_kinds.any()
            self.is_text_only[row] = (row_kinds == kinds.TEXT).any()
        self.is_comment_row = self._find_comments()
        self.is_numeric &= ~self.is_comment_row
        self.is_text_only |= self.is_comment_row

    def _find_comments(self) -> Mask:
        grid = self.grid
        comments = np.zeros(len(grid), bool)
        text_rows = np.flatnonzero(self._first_kinds == kinds.TEXT)
        codes = grid.cells.codes[grid.starts[text_rows]]
        has_comment_mark = np.array([text.startswith(COMMENT_MARKS) for text in grid.texts])
        comments[text_rows[has_comment_mark[codes]]] = True
        if not (self.is_numeric & ~comments).any():  # samples named #1, #2, ...
            comments &= ~self.is_numeric
        return comments

    def find_tables(self, header_row: int | None = None) -> list[Block]:
        """List the blocks in file order. `header_row` (1-based) fixes the start of the first."""
        blocks: list[Block] = []
        for first, stop in self._find_numeric_runs(header_row or 0):
            block = self._build_block(first, stop, blocks[-1].stop if blocks else header_row or 0)
            if block is None:
                continue
            if blocks and self._continues_table(blocks[-1], block):
                blocks[-1].stop = block.stop
            elif (
                len(block) > 1 or block.numeric_columns[0] == 0 or block.header.name_row is not None
            ):
                blocks.append(block)  # other blocks are metadata or a header such as "time, 1, 2"
        if header_row and blocks:
            has_row_after_header = blocks[0].start > header_row
            has_units = has_row_after_header and is_units_row(
                self.grid, header_row, blocks[0].numeric_columns
            )
            blocks[0].header = Header(header_row - 1, header_row if has_units else None)
        for block in blocks:
            if header_row == 0:
                block.header = Header()
            block.number_count = int(self.number_counts[block.start : block.stop].sum())
        table_blocks = [
            block for block in blocks if self._is_table(block, is_only_block=len(blocks) == 1)
        ]
        largest = max(blocks, key=lambda block: block.number_count, default=None)
        if largest and largest.number_count > 20 * max(
            (block.number_count for block in table_blocks), default=0
        ):
            return [largest]
        return table_blocks

    def find_largest_table(self) -> Block | None:
        return max(self.find_tables(), key=lambda block: block.number_count, default=None)

    def _is_table(self, block: Block, is_only_block: bool) -> bool:
        """Whether `block` is data. Metadata has no leading number and no complete header."""
        if block.numeric_columns[0] == 0 or is_only_block:
            return len(block) > 1 or is_only_block
        if block.header.name_row is None or len(block) < 3:
            return False
        if len(block) < 20 and self.is_text_only[block.start : block.stop].any():
            return False
        names = self.grid.get_row_kinds(block.header.name_row, block.numeric_columns[-1] + 1)[
            block.numeric_columns
        ]
        return bool((names == kinds.TEXT).any())

    def _find_numeric_runs(self, start: int) -> list[tuple[int, int]]:
        """Return (first, stop) for each run of numeric rows between text lines, from `start`."""
        edges = (
            np.flatnonzero(np.diff(self.is_numeric[start:], prepend=False, append=False)) + start
        )
        if not len(edges):
            return []
        below, above = edges[2::2], edges[1:-1:2] - 1  # the numeric rows around each gap
        text_rows = np.flatnonzero(self.is_text_only)
        has_text_between = np.searchsorted(text_rows, below) > np.searchsorted(text_rows, above)
        starts_labels = (self._first_kinds[below] == kinds.TEXT) & (
            self._first_kinds[above] >= kinds.PLAIN
        )
        split_indices = np.flatnonzero(
            has_text_between | starts_labels | (self.grid.widths[below] != self.grid.widths[above])
        )
        if len(split_indices) > _MAX_RUNS:
            split_indices = np.append(split_indices[:100], split_indices[-100:])
        firsts, stops = (
            np.append(edges[0], below[split_indices]),
            np.append(above[split_indices] + 1, edges[-1]),
        )
        return list(zip(firsts.tolist(), stops.tolist()))

    def _profile_columns(self, rows: Index) -> tuple[Index, int]:
        rows = rows[:: len(rows) // _PROFILED_ROWS + 1]
        widths = self.grid.widths[rows]
        column_indices = np.arange(widths.max())
        is_in_row = column_indices < widths[:, None]
        row_kinds = self.grid.cells.kinds[
            np.where(is_in_row, self.grid.starts[rows, None] + column_indices, -1)
        ]
        counts = np.count_nonzero(row_kinds >= kinds.PLAIN, axis=0)
        width_counts = np.bincount(widths)
        return np.flatnonzero(2 * counts > counts.max()), len(width_counts) - 1 - int(
            width_counts[::-1].argmax()
        )

    def _build_block(self, first: int, stop: int, min_row: int) -> Block | None:
        grid = self.grid
        rows = np.flatnonzero(self.is_numeric[first:stop])
        rows += first
        has_no_label = self._first_kinds[rows] != kinds.TEXT
        start = int(has_no_label.argmax())
        has_numeric_lead = start and np.mean(self._first_kinds[rows[start:]] >= kinds.PLAIN) > 0.5
        if has_numeric_lead and len(rows) - start > 1 and has_no_label[start:].all():
            while start and self._is_annotated_row(int(rows[start - 1]), 0):
                start -= 1
            rows = rows[start:]  # skip the metadata above the data
        core, width = self._profile_columns(rows)

        def has_label(row: int) -> bool:
            is_text = grid.get_row_kinds(row, core[0] + 1)[core[0]] == kinds.TEXT
            return bool(is_text) and not self._is_annotated_row(row, core[0])

        begin, end = 0, len(rows)
        while end > begin and self._is_footnote(int(rows[end - 1]), core):
            end -= 1
        while begin < end and has_label(int(rows[begin])):
            begin += 1
        if begin == end:
            return None
        header = find_header(grid, int(rows[begin]), min_row, core)
        if header.name_row is None and self._is_numeric_header(rows[begin:end], core):
            header = Header(int(rows[begin]))
        if header.name_row is None:  # without a header, leading rows of another width are not data
            shape_matches = [
                self._matches_block_shape(row, core, width) for row in rows[begin:end][:30].tolist()
            ]
            stable_indices = (i for i in range(len(shape_matches)) if all(shape_matches[i : i + 3]))
            if not shape_matches[0] or begin:
                begin += next(stable_indices, 0)
                header = find_header(grid, int(rows[begin]), min_row, core)
        if header.name_row is None and len(core) == 1:
            begin += self._count_leading_metadata(rows[begin:end], int(core[0]))
        first = int(rows[begin]) if header.name_row is None else header.rows[-1] + 1
        if len(core) == 1 and re.fullmatch(r"\d+(?: +\d+)+", grid.get_text(first, core[0])):
            first += 1  # a channel range above the counts
        return Block(first, int(rows[end - 1]) + 1, core, width, header)

    def _matches_block_shape(self, row: int, core: Index, width: int) -> bool:
        cell_count = int(self.grid.widths[row])
        if not self.grid.is_space_aligned:
            return bool(2 * cell_count > core[-1] + 1)
        return (
            cell_count == width
            and not (self.grid.get_row_kinds(row)[core[core < cell_count]] == kinds.TEXT).any()
        )

    def _is_annotated_row(self, row: int, column: int) -> bool:
        """Whether the cell at (`row`, `column`) is a flagged number or a year such as 2012-13."""
        return is_annotated_number(self.grid.get_text(row, column))

    def _is_footnote(self, row: int, core: Index) -> bool:
        """Whether the trailing `row` is incomplete with text as x, or is an isolated cell."""
        cell_kinds = self.grid.get_row_kinds(row, core[-1] + 1)[core]
        if cell_kinds[0] == kinds.TEXT and not self._is_annotated_row(row, core[0]):
            return len(core) < 3 or not (cell_kinds[1:] >= kinds.PLAIN).all()
        return not cell_kinds.any() and not self.is_filled[row - 1]

    def _count_leading_metadata(self, rows: Index, column: int) -> int:
        """Count the metadata numbers above a single column; one must equal its length."""
        values = [*self.grid.iter_columns(rows[:1000], column + 1)][-1].values
        for count in range(1, min(_MAX_METADATA_ROWS, len(rows) - 5) + 1):
            metadata, data = values[:count], values[count:]
            is_outside = (metadata < data.min()) | (metadata > data.max())
            if len(rows) - count in metadata and is_outside[-1]:
                return count
        return 0

    def _is_numeric_header(self, rows: Index, core: Index) -> bool:
        """Whether `rows[0]` is a header: pandas column labels, or years above non-years."""
        if len(rows) < 2 or len(core) < 2:
            return False
        cells = [self.grid.get_row(row) for row in rows[:6].tolist()]
        first, *others = (row.values[core[core < len(row.values)]] for row in cells)
        if self._first_kinds[rows[0]] == kinds.EMPTY and self._first_kinds[rows[1]]:
            names = first[core[: len(first)] > 0]
            is_counter = names.tolist() == [*range(len(names))]
            return is_counter or (len(names) > 1 and bool((np.diff(names) > 0).all()))
        is_year = (
            np.isin(first, YEAR_RANGE).all() and 0 < np.abs(np.diff(first)).max(initial=0) <= 10
        )
        is_labelled = core[0] > 0 and len(first) == len(core)
        return bool(
            is_labelled and is_year and not any(np.isin(v, YEAR_RANGE).any() for v in others)
        )

    def _continues_column(self, above: Block, below: Block) -> bool:
        """Whether the text between two single-column blocks is a remark, not a metadata key."""
        assert below.header.name_row is not None
        column = int(above.numeric_columns[0])
        heading = self.grid.get_text(below.header.name_row, column)
        if is_comment(self.grid, below.header.name_row):
            return True
        if _SECTION_HEADING.fullmatch(heading):
            return False
        smaller, larger = sorted((above, below), key=len)
        if len(smaller) > 2 or len(larger) <= 2:
            return True
        values, others = (
            [*self.grid.iter_columns(np.arange(block.start, block.stop), column + 1)][-1].values
            for block in (smaller, larger)
        )
        low, high = np.fmin.reduce(others), np.fmax.reduce(others)
        is_in_range = ((values >= 2 * low - high) & (values <= 2 * high - low)).all()
        return bool(is_in_range and (smaller is below or (values % 1).any()))

    def _continues_table(self, above: Block, below: Block) -> bool:
        """Whether `above` and `below` are one table, split by a remark or a repeated header."""
        smaller, larger = sorted((above, below), key=len)
        if not np.isin(smaller.numeric_columns, larger.numeric_columns).all():
            return False
        if len(smaller) > 2 and (
            len(smaller.numeric_columns) < len(larger.numeric_columns)
            or smaller.width != larger.width
        ):
            return False
        if smaller is above and above.header.name_row is None and smaller.width != larger.width:
            return False
        if below.header.name_row is None:
            headings = (self.grid.get_text(row, 0) for row in range(above.stop, below.start)[:20])
            return len(larger.numeric_columns) > 1 or not any(
                map(_SECTION_HEADING.fullmatch, headings)
            )
        grid = self.grid
        column = larger.numeric_columns[0]
        has_blank_line = not self.is_filled[above.stop : below.header.rows[0]].all()
        if not has_blank_line and len(larger.numeric_columns) == 1:
            return self._continues_column(above, below)
        if not has_blank_line and is_comment(grid, below.header.name_row) and len(smaller) < 3:
            return True
        names = None if above.header.name_row is None else grid.get_row_texts(above.header.name_row)
        if not has_blank_line and names == grid.get_row_texts(below.header.name_row):
            return below.header.rows[0] == above.stop
        rows = np.flatnonzero(self.is_numeric[above.start : below.stop]) + above.start
        rows = rows[: np.searchsorted(rows, below.start) + 1][-20:]
        *_, cells = grid.iter_columns(rows, column + 1)
        return not has_blank_line and len(rows) > 2 and bool((np.diff(cells.values) > 0).all())

    def get_data_rows(self, block: Block) -> Index:
        """Return the rows of `block` without blank lines, comments, rules and repeated headers."""
        is_data = (self.is_filled & ~self.is_comment_row)[block.start : block.stop]
        names = block.header.name_row
        header_texts = [self.grid.get_row_texts(r) for r in block.header.rows]
        for row in np.flatnonzero(is_data & ~self.is_numeric[block.start : block.stop])[:_MAX_RUNS]:
            texts = self.grid.get_row_texts(block.start + int(row))
            if (names is not None and texts in header_texts) or re.fullmatch(
                r"[-=_:+]{6,}", "".join(texts)
            ):
                is_data[row] = False
        rows = np.flatnonzero(is_data)
        rows += block.start
        return rows


def build_layout(build_grid: Callable[[bool], Grid]) -> Layout:
    """Build a layout; `build_grid(True)` parses cells such as "2.1 mA" as numbers.

    With two or more plain numeric columns, such cells stay labels (doses, for example).
    """

    def count_numeric_columns(layout: Layout) -> int:
        block = layout.find_largest_table()
        return len(block.numeric_columns) if block else 0

    plain_layout = Layout(build_grid(False))
    quantities = (
        len(text) < 60 and re.fullmatch(QUANTITY, text) for text in plain_layout.grid.texts[:500]
    )
    if not any(quantities) or (count := count_numeric_columns(plain_layout)) > 1:
        return plain_layout
    unit_layout = Layout(build_grid(True))
    return unit_layout if count_numeric_columns(unit_layout) > count else plain_layout
