"""Building a table from a block of cells, with per-column type inference."""

import math
import re

import numpy as np

from lsqgui.common.problems import FitError, Problem
from lsqgui.data import kinds
from lsqgui.data.annotations import convert_fiscal_years, read_annotated_numbers
from lsqgui.data.cells import CellReader, split_pair
from lsqgui.data.grid import Grid
from lsqgui.data.grouping import apply_grouping, list_decimal_marks
from lsqgui.data.headers import Header, is_comment
from lsqgui.data.kinds import Cells
from lsqgui.data.names import number_repeated_names, read_names, unescape_text
from lsqgui.data.options import ReadOptions
from lsqgui.data.summaries import find_summary_rows
from lsqgui.data.table import Column, Index, Mask, Table, format_plain_number
from lsqgui.data.times import join_date_and_time, read_compact_dates, read_times
from lsqgui.data.units import convert_to_one_unit
from lsqgui.messages import format_message

_DITTO_MARKS = frozenset(('"', "''", "〃", "”", "„", "同上"))
_NUMERIC_PREFIX = re.compile(r"[<>≤≥~(\[]|[-+.]*\d")


def _count_kinds(cells: Cells) -> Index:
    cell_kinds = np.ascontiguousarray(cells.kinds)  # a strided column is slow to scan
    others = cell_kinds[cell_kinds != kinds.PLAIN]
    counts = np.bincount(others, minlength=kinds.DOTTED_DATE + 1)
    counts[kinds.PLAIN] = len(cell_kinds) - len(others)
    return counts


def _fill_down(cells: Cells, is_copy: Mask) -> Cells:
    return cells.select_cells(np.maximum.accumulate(np.where(is_copy, 0, np.arange(len(is_copy)))))


def _resolve_dittos(columns: list[Cells], texts: list[str]) -> None:
    if _DITTO_MARKS.isdisjoint(texts):
        return
    codes = [code for code, text in enumerate(texts) if text in _DITTO_MARKS]
    for j, cells in enumerate(columns):
        columns[j] = _fill_down(cells, (cells.kinds == kinds.TEXT) & np.isin(cells.codes, codes))


def _has_regular_blanks(cells: Cells) -> bool:
    """Whether each number is followed by the same number of blanks, as x is with replicates."""
    if cells.kinds[0] < kinds.PLAIN or cells.kinds[1:2].all():
        return False
    steps = np.diff(np.flatnonzero(cells.kinds), append=len(cells.kinds))
    return len(steps) > 1 and not np.ptp(steps)


def _fill_group_labels(columns: list[Cells]) -> list[int]:
    """Forward-fill group labels left of the numbers (merged cells in a text export).

    Returns the indices of the filled columns.
    """
    filled_indices: list[int] = []
    for j, cells in enumerate(columns):
        if cells.kinds[0] == kinds.EMPTY and not cells.kinds.any():
            continue
        if (
            not filled_indices
            and _has_regular_blanks(cells)
            and all(c.kinds[:100].all() for c in columns[j + 1 : j + 2])
        ):
            columns[j] = _fill_down(cells, cells.kinds == kinds.EMPTY)
            return [j]
        if cells.kinds[0] != kinds.TEXT or (cells.kinds > kinds.TEXT).any():
            break
        is_blank = cells.kinds == kinds.EMPTY
        label_count = np.count_nonzero(~is_blank)
        if label_count > 1 and 2 * np.count_nonzero(is_blank[1:] & ~is_blank[:-1]) >= label_count:
            columns[j] = _fill_down(cells, is_blank)
            filled_indices.append(j)
    return filled_indices


def _store_texts(column: Column, cells: Cells, texts: list[str]) -> None:
    codes = np.where(cells.kinds <= kinds.TEXT, cells.codes, 0)
    used_codes = np.union1d(codes[codes > 0], [0])
    column.codes = np.searchsorted(used_codes, codes).astype(np.int32)
    column.texts = [unescape_text(texts[code]) for code in used_codes.tolist()]


class _ColumnReader:
    def __init__(self, options: ReadOptions, table_marks: str) -> None:
        self._options = options
        self._table_marks = table_marks
        self.notes: list[Problem] = []
        self.errors: list[FitError] = []  # one per column that fell back to text

    def read(self, name: str, unit: str, cells: Cells, texts: list[str]) -> list[Column]:
        """Return one column, or two for cells such as 2.1 ± 0.1."""
        cells = convert_fiscal_years(cells)
        kind_counts = _count_kinds(cells)
        column = Column(name, cells.values.copy(), unit)
        if kind_counts[kinds.PAIR]:
            return self._read_pairs(name, unit, cells, texts)
        if kind_counts[kinds.MISSING] or kind_counts[kinds.TEXT]:
            _store_texts(column, cells, texts)
        if kind_counts[kinds.CLOCK :].sum() > kind_counts[kinds.PLAIN : kinds.CLOCK].sum():
            read_times(column, cells, self._options, self.notes)
            return [column]
        if kind_counts[kinds.CLOCK :].any():
            column.values[cells.kinds >= kinds.CLOCK] = math.nan
        decimal = self._options.decimal
        if apply_grouping(name, column.values, cells, kind_counts, self._table_marks, decimal):
            self.notes.append(Problem("point_groups", name=name))
        if len(texts) > 1 and cells.codes.any():
            self._read_unit(column, cells, texts)
        if count := read_annotated_numbers(column):
            self.notes.append(Problem("flags_dropped", count=count, name=name))
        read_compact_dates(column)
        return [column]

    def _read_unit(self, column: Column, cells: Cells, texts: list[str]) -> None:
        try:
            unit = convert_to_one_unit(column.name, column.values, cells.codes, texts)
        except FitError as error:
            self.errors.append(error)
            cell_texts = [
                format_plain_number(value) + texts[code] if kind < kinds.CLOCK else ""
                for kind, value, code in zip(*(array.tolist() for array in cells))
            ]
            column.texts = [*dict.fromkeys(["", *cell_texts])]
            codes = {text: code for code, text in enumerate(column.texts)}
            column.codes = np.array([codes[text] for text in cell_texts], np.int32)
            column.values[:] = math.nan
            return
        if unit and (
            unit not in column.name if not unit[0].isalpha() else f"({unit})" not in column.name
        ):
            column.unit = unit

    def _read_pairs(self, name: str, unit: str, cells: Cells, texts: list[str]) -> list[Column]:
        is_pair = cells.kinds == kinds.PAIR
        pairs = [split_pair(texts[code]) for code in cells.codes[is_pair].tolist()]
        reader = CellReader(comma_decimals=True, units=True, texts=texts)
        first = cells.copy()
        second = Cells.create_empty(len(is_pair))
        for side, part in enumerate((first, second)):
            part.assign_cells(np.flatnonzero(is_pair), reader.read([pair[side] for pair in pairs]))
        (first_column,) = self.read(name, unit, first, reader.texts)
        is_error = pairs[0][2]
        (second_column,) = self.read(
            name + (" ±" if is_error else " 2"), unit, second, reader.texts
        )
        if is_error and second_column.unit != "%":
            first_column.unit = second_column.unit = first_column.unit or second_column.unit
        return [first_column, second_column]


def _report_unparsed_columns(table: Table, errors: list[FitError], is_sheet: bool) -> None:
    """Add notes for text columns that resemble numbers.

    Raises the first of `errors` if there are fewer than two numeric columns.
    """
    is_text = [column.is_text for column in table.columns]
    numeric = (
        c for c, text in zip(table.columns, is_text) if not (text or np.isnan(c.values).all())
    )
    has_x_and_y = len([*zip(range(2), numeric)]) == 2
    uncached = [c.create_text_error() for c in table.columns if is_sheet and c.has_formulas]
    if (errors := errors + uncached[:3]) and not has_x_and_y:
        raise errors[0]
    table.notes += uncached[:3]
    for column in [c for c, text in zip(table.columns, is_text) if text and not c.has_formulas][
        :10
    ]:
        examples = column.texts[1:20]
        if not has_x_and_y or 2 * sum(bool(_NUMERIC_PREFIX.match(t)) for t in examples) > len(
            examples
        ):
            table.notes.append(column.create_text_error())


def build_table(grid: Grid, header: Header, rows: Index, options: ReadOptions) -> Table:
    """Build a table from `rows`, the ascending indices in `grid` of the rows below `header`."""
    columns = list(grid.iter_columns(rows, int(grid.widths[rows].max())))
    while not columns[-1].kinds.any() and (
        header.name_row is None or not grid.get_text(header.name_row, len(columns) - 1)
    ):
        columns.pop()
    names = read_names(grid, header, rows, columns, options.header_row is not None)
    _resolve_dittos(columns, grid.texts)
    has_names = header.name_row is not None and not is_comment(grid, header.name_row)
    filled_indices = _fill_group_labels(columns) if has_names else []
    column_kind_counts = [_count_kinds(cells) for cells in columns]
    decimal_marks = list_decimal_marks(np.sum(column_kind_counts, axis=0))
    # Thousands points in one column imply a decimal comma for the whole table: a second pass.
    for table_marks in (decimal_marks, ","):
        reader = _ColumnReader(options, table_marks)
        parts = [
            reader.read(
                name or format_message("column_number", {"number": j + 1}), unit, cells, grid.texts
            )
            for j, ((name, unit), cells) in enumerate(zip(names, columns))
        ]
        if table_marks or all(note.code != "point_groups" for note in reader.notes):
            break
    table = Table([part[0] for part in parts], reader.notes)
    if options.summary_rows != "keep":
        labels = [
            np.where((cells.kinds == kinds.TEXT) & np.isnan(column.values), cells.codes, 0)
            if kind_counts[kinds.TEXT]
            else None
            for column, cells, kind_counts in zip(table.columns, columns, column_kind_counts)
        ]
        table.summary_rows = find_summary_rows(table.columns, labels, grid.texts, rows)
    # Appended, so column indices match the file.
    table.columns += [column for part in parts for column in part[1:]]
    table.notes += [Problem("filled_down", name=table.columns[j].name) for j in filled_indices]
    if decimal_marks == ",":
        table.notes.append(Problem("decimal_comma"))
    _report_unparsed_columns(table, reader.errors, grid.separator is None)
    join_date_and_time(table)
    number_repeated_names(table.columns)
    return table
