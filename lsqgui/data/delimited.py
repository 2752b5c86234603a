"""Splitting text into a grid of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

import numpy as np

from lsqgui.common.problems import FitError
from lsqgui.data.batches import MAX_QUOTED_LINES
from lsqgui.data.cells import CellReader
from lsqgui.data.grid import Grid
from lsqgui.data.kinds import Cells
from lsqgui.data.plain import find_cell_ends, read_plain_numbers
from lsqgui.data.table import Index

# Spaces inside a name, as in "Time (s)" and "# x", are replaced while the line is split.
_SPACE_PLACEHOLDER = "\ue000"
_INNER_SPACE = re.compile(r"(?<=[^\W\d]) (?=[(\[][^\d\s])|(?<=^[#%!]) +", re.MULTILINE)
_NUMBER = re.compile(r"\s*[-+]?[.,]?\d[-+\d.,:/eE]*\s*")


def split_text(
    batches: Iterable[str],
    size: int,
    separator: str,
    comma_decimals: bool = False,
    units: bool = False,
) -> Grid:
    """Split `batches` into a grid. `size` is the approximate total number of characters."""
    reader = CellReader(comma_decimals, units)

    def parse_batches() -> Iterator[tuple[Cells, Index]]:
        for batch in batches:
            parsed = None if reader.has_decimal_commas else read_plain_numbers(batch, separator)
            if parsed is None:
                cells, widths = _split_batch(batch, separator)
                parsed = reader.read(cells, plain_text=batch.isascii()), widths
            yield parsed

    grid = Grid.concatenate_parts(parse_batches(), separator, size // 5)
    grid.texts = [text.replace(_SPACE_PLACEHOLDER, " ") for text in reader.texts]
    grid.parses_units = units
    grid.has_exact_digits = comma_decimals
    return grid


def _split_batch(batch: str, separator: str) -> tuple[list[str], Index]:
    if '"' in batch:
        rows = _split_quoted(batch, separator)
    elif separator in (" ", "  "):
        rows = _split_aligned(batch, separator)
    elif not separator:
        rows = [[line] for line in batch.split("\n")]
    elif not separator.isascii():
        rows = [line.split(separator) for line in batch.split("\n")]
    else:
        widths = find_cell_ends(batch, separator)[2]
        return batch.replace("\n", separator).split(separator), widths
    if not all(rows):
        rows = [row or [""] for row in rows]
    return list(chain.from_iterable(rows)), np.fromiter(map(len, rows), np.intp, len(rows))


def _split_quoted(batch: str, separator: str) -> list[list[str]]:
    lines = batch.split("\n")
    if separator in (" ", "  "):
        lines = [line.replace("\t", " ").strip() for line in lines]
    delimiter = separator[:1] or "\x1f"
    with suppress(csv.Error):
        rows = list(csv.reader([*lines, ""], delimiter=delimiter, skipinitialspace=True))
        if len(rows) == len(lines) + 1:  # no cell spans lines
            return rows[:-1]
    rows = []
    index = 0
    while index < len(lines):
        row, line_count = _read_record(lines[index : index + MAX_QUOTED_LINES + 1], delimiter)
        rows.append(row)
        index += line_count
    return rows


def _split_literally(line: str, delimiter: str) -> list[str]:
    """Split one `line`, unquoting fully quoted cells; any other quote is a literal character."""
    escaped = re.escape(delimiter)
    cell = re.compile(rf'(?:^|{escaped}) *(?:"((?:[^"]|"")*)" *(?={escaped}|$)|([^{escaped}]*))')
    return [quoted.replace('""', '"') or plain for quoted, plain in cell.findall(line)]


def _read_record(lines: list[str], delimiter: str) -> tuple[list[str], int]:
    """Return the first record of `lines` and the number of lines that it spans.

    A quote is literal if the quoted cell would span data rows, as with ditto marks.
    """
    source = chain((line + "\n" for line in lines), ["\n"])
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
    try:
        row = next(reader)
    except csv.Error:
        raise FitError("open_quote") from None
    if reader.line_num == 1:
        return row, 1
    first, *others = (_split_literally(line, delimiter) for line in lines[: reader.line_num])
    has_data = any(
        len(cells) >= len(first) - ('"' in first) and any(map(_NUMBER.fullmatch, cells))
        for cells in others
        if len(first) > 1 or len(cells) == 1
    )
    if has_data or (reader.line_num > len(lines) and (others or '"' in first)):
        return first, 1
    if reader.line_num > len(lines):
        raise FitError("open_quote")
    return row, reader.line_num


def _split_aligned(batch: str, separator: str) -> list[list[str]]:
    token = re.compile(r"\S+" if separator == " " else r"\S+(?: \S+)*")
    if any(mark in batch for mark in "([#%!"):
        batch = _INNER_SPACE.sub(lambda spaces: _SPACE_PLACEHOLDER * len(spaces[0]), batch)
    lines = batch.split("\n")
    rows = list(map(str.split if separator == " " else token.findall, lines))
    counts = Counter(filter(None, map(len, rows)))
    if len(counts) < 2:
        return rows
    # Blank cells are located by aligning tokens with the preceding complete line.
    full_width = max(counts, key=lambda count: (counts[count], count))
    reference_line = None
    for index, row in enumerate(rows):
        if len(row) == full_width:
            reference_line = lines[index]
        elif row and reference_line is not None:
            aligned_row = (
                _align_tokens(token, lines[index], reference_line)
                if len(row) < full_width
                else None
            )
            rows[index], reference_line = (
                (aligned_row, reference_line) if aligned_row else (row, None)
            )
    return rows


def _align_tokens(token: re.Pattern[str], line: str, full_line: str) -> list[str] | None:
    spans = [match.span() for match in token.finditer(full_line.expandtabs())]
    row, column = [""] * len(spans), 0
    for match in token.finditer(line.expandtabs()):
        while column < len(spans) and spans[column][1] <= match.start():
            column += 1
        if column == len(spans) or spans[column][0] >= match.end():
            return None
        row[column] = match[0]
        column += 1
    return row
