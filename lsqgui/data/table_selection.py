"""Selecting a table and its orientation in a grid, and reporting the skipped lines."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from lsqgui.common.problems import FitError, Problem
from lsqgui.data import kinds
from lsqgui.data.columns import build_table
from lsqgui.data.grouping import may_have_point_groups
from lsqgui.data.layout import Block, Layout
from lsqgui.data.options import AmbiguousInputError, ReadOptions
from lsqgui.data.row_oriented import RowOrientedBlock, find_row_oriented_blocks, find_short_rows
from lsqgui.data.structure import find_interleaving
from lsqgui.data.table import Index, Table

_MAX_LISTED_LINES = 200
_MAX_SEARCHED_TABLES = 50


@dataclass
class ReadResult:
    """A parsed table, with metadata about the other tables and sheets of its source."""

    table: Table
    options: ReadOptions  # the input options, plus those inferred from column names
    table_count: int = 1
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)
    skipped: list[tuple[int, str]] = field(default_factory=list)  # (line number, text), truncated
    needs_exact_digits: bool = False  # whether a point may be a thousands separator


class _Candidate(NamedTuple):
    span: range  # line indices, including the header
    number_count: int
    build: Callable[[ReadOptions], tuple[Table, Index]]  # returns the table and its line indices
    is_row_oriented: bool = False
    is_certain: bool = True


def _build_column_oriented(
    layout: Layout, block: Block, options: ReadOptions
) -> tuple[Table, Index]:
    rows = layout.get_data_rows(block)
    table = build_table(layout.grid, block.header, rows, options)
    return table, np.append(np.array(block.header.rows, np.intp), rows)


def _build_row_oriented(
    layout: Layout, block: RowOrientedBlock, options: ReadOptions
) -> tuple[Table, Index]:
    grid, header = block.transpose_grid(layout.grid)
    rows = np.flatnonzero(Layout(grid).is_filled[len(header.rows) :]) + len(header.rows)
    return build_table(grid, header, rows, options), np.array([block.axis.row, *block.rows])


def _build_transposed(layout: Layout, rows: Index, options: ReadOptions) -> tuple[Table, Index]:
    transposed = Layout(layout.grid.transpose_rows(rows))
    if (block := transposed.find_largest_table()) is None:
        raise FitError("no_numbers")
    return _build_column_oriented(transposed, block, options)[0], rows


def _get_span(block: Block) -> range:
    return range(min([block.start, *block.header.rows]), block.stop)


def _list_row_oriented_blocks(layout: Layout, blocks: list[Block]) -> list[RowOrientedBlock]:
    """List row-oriented blocks, except those whose axis row is inside a block with a header."""
    row_oriented = find_row_oriented_blocks(layout)
    axis_rows = {block.axis.row for block in row_oriented}
    named_blocks = [
        block
        for block in blocks
        if (row := block.header.name_row) is not None
        and row not in axis_rows
        and np.mean(
            layout.grid.get_row_kinds(row, block.numeric_columns[-1] + 1)[block.numeric_columns]
            == kinds.TEXT
        )
        > 0.5
    ]
    return [
        s for s in row_oriented if not any(b.start <= s.axis.row < b.stop for b in named_blocks)
    ]


def _list_candidates(layout: Layout, options: ReadOptions) -> list[_Candidate]:
    """List the candidate tables in file order."""
    blocks = layout.find_tables(options.header_row)
    column_oriented = [
        _Candidate(_get_span(b), b.number_count, partial(_build_column_oriented, layout, b))
        for b in blocks
    ]
    if options.orientation == "columns" or (
        options.header_row is not None and not options.orientation
    ):
        return column_oriented
    row_oriented = [
        _Candidate(
            b.span, b.number_count, partial(_build_row_oriented, layout, b), True, b.axis.is_certain
        )
        for b in _list_row_oriented_blocks(layout, blocks)
    ]
    rows = find_short_rows(layout)
    if rows is not None and not (row_oriented and row_oriented[0].is_certain):
        build = partial(_build_transposed, layout, rows)
        return [_Candidate(range(rows[0], rows[-1] + 1), len(rows), build, True)]
    is_row_oriented = np.zeros(len(layout.grid), bool)
    for other in row_oriented:
        is_row_oriented[other.span.start : other.span.stop] = True
    remaining = []
    for block, candidate in zip(blocks, column_oriented):
        lines = slice(block.start, block.stop)
        if (
            row_oriented
            and 2 * layout.number_counts[lines][is_row_oriented[lines]].sum() >= block.number_count
        ):
            continue
        if options.orientation == "rows":
            rows = np.append(np.array(block.header.rows, np.intp), layout.get_data_rows(block))
            candidate = candidate._replace(
                build=partial(_build_transposed, layout, rows), is_row_oriented=True
            )
        remaining.append(candidate)
    max_number_count = max((candidate.number_count for candidate in remaining), default=0)
    if not options.orientation and all(
        other.number_count < max_number_count for other in row_oriented
    ):
        return column_oriented  # metadata rows can resemble a small row-oriented table
    return sorted(row_oriented + remaining, key=lambda candidate: candidate.span.start)


def choose_table_index(sizes: Sequence[int], options: ReadOptions) -> int:
    """Return the index of the table that `options` select, by default the largest in `sizes`."""
    if not sizes:
        raise FitError("no_numbers")
    if options.table is None:
        return 0 if options.header_row else sizes.index(max(sizes))
    if not 1 <= options.table <= len(sizes):
        raise FitError("no_such_table", number=options.table, count=len(sizes))
    return options.table - 1


def count_matching_names(table: Table, names: Sequence[str]) -> int:
    """Count the `names` that match a column of `table`."""
    count = 0
    for name in names:
        try:
            table.find_column(name)
        except FitError as error:
            if error.code != "unclear_column":
                continue
        count += 1
    return count


def _read_candidate(
    layout: Layout, candidates: list[_Candidate], options: ReadOptions
) -> ReadResult:
    index = choose_table_index([candidate.number_count for candidate in candidates], options)
    selected = candidates[index]
    table, lines = selected.build(options)
    reading = ReadResult(table, options, len(candidates))
    if not (options.decimal or layout.grid.has_exact_digits) and layout.grid.separator != ",":
        reading.needs_exact_digits = any(
            may_have_point_groups(c.values) for c in table.columns if not c.time
        )
    notes = [Problem("transposed")] if selected.is_row_oriented else []
    if len(candidates) > 1:
        notes.append(Problem("other_tables", number=index + 1, count=len(candidates)))
    is_skipped = layout.is_filled.copy()
    is_skipped[lines] = False
    for other in candidates:
        if other is not selected:
            is_skipped[other.span.start : other.span.stop] = False
    skipped = np.flatnonzero(is_skipped)
    title_line_count = int(
        np.searchsorted(skipped, lines[0] if selected.is_row_oriented else lines[-len(table)])
    )
    for code, count in (
        ("title_lines", title_line_count),
        ("other_lines", len(skipped) - title_line_count),
    ):
        if count:
            notes.append(Problem(code, count=count))
    for row in skipped[:_MAX_LISTED_LINES].tolist():
        texts = (layout.grid.get_text(row, j) for j in range(min(layout.grid.widths[row], 60)))
        reading.skipped.append((row + 1, "  ".join(filter(None, texts))))
    table.notes[:0] = notes
    return reading


def read_layout(layout: Layout, options: ReadOptions, names: Sequence[str]) -> ReadResult:
    """Read one table. Where `options` do not select it, prefer the best match to column `names`."""
    candidates = _list_candidates(layout, options)
    best = _read_candidate(layout, candidates, options)
    is_certain = candidates[
        choose_table_index([c.number_count for c in candidates], options)
    ].is_certain
    for orientation in [options.orientation] if options.orientation else [None, "columns", "rows"]:
        if count_matching_names(best.table, names) == len(names):
            break
        oriented_options = replace(options, orientation=orientation)
        candidates = _list_candidates(layout, oriented_options)
        for number in (
            [options.table]
            if options.table
            else range(1, len(candidates) + 1)[:_MAX_SEARCHED_TABLES]
        ):
            with suppress(FitError):
                candidate_options = replace(
                    oriented_options, table=number if len(candidates) > 1 else options.table
                )
                other = _read_candidate(layout, candidates, candidate_options)
                if count_matching_names(other.table, names) > count_matching_names(
                    best.table, names
                ):
                    best = other
    if not (is_certain or options.orientation or count_matching_names(best.table, names)):
        raise AmbiguousInputError(
            "ambiguous_orientation", option="orientation", choices=("rows", "columns")
        )
    columns = best.table.columns
    is_text = layout.grid.separator is not None
    is_single_column = len(columns) == 1 and is_text and options.separator is None
    if is_single_column and (period := find_interleaving(columns[0].values)):
        raise AmbiguousInputError(
            "ambiguous_interleaving", count=period, option="separator", choices=("none",)
        )
    return best
