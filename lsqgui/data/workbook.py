"""Sheets of xlsx, xls and ods files as grids."""

import io
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import chain, islice
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from lsqgui.common import progress
from lsqgui.common.problems import FitError
from lsqgui.data.cells import CellReader
from lsqgui.data.grid import Grid
from lsqgui.data.kinds import Cells
from lsqgui.data.sheet_xml import MergedRange, prepare_archive
from lsqgui.data.table import Index
from lsqgui.data.timescale import TimeScale

_CORRUPT_FILE_ERRORS = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    ParseError,
)
_SERIAL_ORIGIN = datetime(1899, 12, 30)
# Days; a duration in this range is a date with a time-only format.
_DATE_SERIALS = range(20_000, 80_000)


def _format_cell(cell: object) -> str:
    if not isinstance(cell, timedelta):
        return str(cell)  # ISO format for dates and times
    if cell.days in _DATE_SERIALS:
        return str(_SERIAL_ORIGIN + cell)
    return TimeScale(0, "seconds", dated=False).format_value(cell.total_seconds())


def _fill_merged_cells(rows: Iterable[list[Any]], ranges: list[MergedRange]) -> Iterator[list[Any]]:
    """Repeat each merged cell's value downward, and across columns if it is a header name."""
    starts = defaultdict(list)
    for (top, left), (bottom, right) in ranges:
        starts[top].append((left, right, bottom))
    active: list[tuple[int, int, Any]] = []  # the column, the last row and the value
    for index, row in enumerate(rows):
        active = [item for item in active if item[1] >= index]
        for column, _, value in active:
            row[column] = value
        is_title = index in starts and sum(cell != "" for cell in row) < 2
        for left, right, bottom in starts.get(index, ()):
            if left < len(row) and not is_title:
                is_name = isinstance(row[left], str) and not any(type(c) is float for c in row)
                for column in range(left, min(right + 1, len(row)) if is_name else left + 1):
                    row[column] = row[left]
                    active.append((column, bottom, row[left]))
        yield row


class Workbook:
    def __init__(self, data: bytes) -> None:
        self._merged_ranges = None
        try:
            if data.startswith(b"PK"):
                data, self._merged_ranges = prepare_archive(data)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        except _CORRUPT_FILE_ERRORS as error:
            raise FitError("bad_workbook", reason=str(error)) from None
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.names = [sheet.name for sheet in sheets]
        self.visible_names = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]

    def find_sheet(self, reference: str) -> str:
        for name in self.names:
            if name.casefold() == reference.casefold():
                return name
        if reference.isdecimal() and 1 <= int(reference) <= len(self.names):
            return self.names[int(reference) - 1]
        raise FitError("no_such_sheet", name=reference, names=self.names)

    def read_grid(self, name: str, comma_decimals: bool, units: bool) -> Grid:
        try:
            sheet = self._book.get_sheet_by_name(
                name, load_merged_cells=self._merged_ranges is None
            )
        except CalamineError as error:
            raise FitError("bad_workbook", reason=str(error)) from None
        reader = CellReader(comma_decimals, units)

        def parse_batches() -> Iterator[tuple[Cells, Index]]:
            if sheet.start is None:
                return
            margin = [""] * sheet.start[1]
            read_row_count = 0
            rows: Iterator[list[Any]] = (margin + row for row in sheet.iter_rows())
            ranges_by_sheet = self._merged_ranges
            if (
                ranges := sheet.merged_cell_ranges
                if ranges_by_sheet is None
                else ranges_by_sheet.get(name)
            ):
                rows = _fill_merged_cells(rows, ranges)
            while batch := list(islice(rows, 20_000 // sheet.width + 1)):
                progress.report_progress(read_row_count / (sheet.total_height + 1))
                read_row_count += len(batch)
                cells = [
                    cell if type(cell) in (float, int, str) else _format_cell(cell)
                    for cell in chain.from_iterable(batch)
                ]
                yield reader.read(cells), np.full(len(batch), len(cells) // len(batch))

        try:
            grid = Grid.concatenate_parts(parse_batches(), None)
        except OverflowError:
            raise FitError("huge_duration", name=name) from None
        grid.texts = reader.texts
        grid.parses_units = units
        grid.has_exact_digits = comma_decimals
        return grid
