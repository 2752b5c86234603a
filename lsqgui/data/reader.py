"""Reading a table from a file or from pasted text."""

import errno
import io
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import accumulate
from pathlib import Path
from typing import BinaryIO, TextIO

import numpy as np

from lsqgui.common import progress
from lsqgui.common.problems import FitError, Problem, UsageError
from lsqgui.data.batches import END_OF_FILE, Batches
from lsqgui.data.dialect import detect_text_layout
from lsqgui.data.encoding import detect_encoding, extract_encoding_sample
from lsqgui.data.jcamp import is_jcamp, read_jcamp
from lsqgui.data.layout import Layout, build_layout
from lsqgui.data.options import MAX_BYTES, MAX_ROWS, ReadOptions
from lsqgui.data.structure import detect_markup
from lsqgui.data.table_selection import (
    ReadResult,
    choose_table_index,
    count_matching_names,
    read_layout,
)

_CHUNK_SIZE = 1 << 18  # bytes
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@contextmanager
def open_seekable(source: str) -> Iterator[BinaryIO]:
    """Open `source` as a seekable binary file. `-` is standard input."""
    try:
        if source != "-" and os.path.getsize(source) > MAX_BYTES:
            raise FitError("too_large", gigabytes=MAX_BYTES / 2**30)
        if source == "-" and sys.stdin is None:
            raise OSError(errno.EBADF, os.strerror(errno.EBADF))
        if source != "-" and os.path.isfile(source):
            with open(source, "rb") as file:
                yield file
        else:
            yield io.BytesIO(
                sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()
            )
    except OSError as error:
        raise FitError("cannot_open", path=source, reason=error.strerror) from None


def peek_file_start(file: BinaryIO) -> bytes:
    prefix = file.read(_CHUNK_SIZE)
    file.seek(0)
    return prefix


def iter_file_chunks(file: BinaryIO) -> Iterator[bytes]:
    """Yield `file` in chunks that end at newlines, then rewind it."""
    while chunk := file.read(_CHUNK_SIZE):
        progress.report_progress(0)  # a cancellation point; too brief to count as progress
        yield chunk + file.readline(_CHUNK_SIZE)
    file.seek(0)


def read_file(file: BinaryIO, options: ReadOptions, names: Sequence[str] = ()) -> ReadResult:
    """Read a table, preferring the sheet, table and orientation that have the column `names`."""
    if (prefix := peek_file_start(file)).startswith(_WORKBOOK_SIGNATURES):
        return _read_workbook(file.read(), options, names)
    size = _get_validated_size(file)
    sample = b"" if options.encoding else extract_encoding_sample(iter_file_chunks(file))
    encoding = options.encoding or detect_encoding(sample.rstrip(END_OF_FILE.encode()))
    if encoding is None:
        raise FitError("binary_file")
    try:
        # Unlike `bytes.decode`, a stream rejects UTF-16 and UTF-32 without a byte order mark.
        if len(bom := "".encode(encoding)) in (2, 4) and not prefix.startswith((bom, bom[::-1])):
            encoding = f"utf-{8 * len(bom)}-le"
        # Escaping undecodable bytes keeps distinct labels distinct.
        stream = io.TextIOWrapper(file, encoding, "backslashreplace")
    except LookupError, UnicodeError:
        raise UsageError("bad_encoding", name=encoding) from None
    try:
        return _read_stream(stream, size, options, names)
    except UnicodeError:
        raise UsageError("bad_encoding", name=encoding) from None
    finally:
        stream.detach()


def _get_validated_size(file: BinaryIO) -> int:
    """Return the size of `file`. Raises `FitError` above MAX_ROWS lines, before any parsing."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    counts = (
        np.count_nonzero(np.frombuffer(part, np.uint8) == ord("\n"))
        for part in iter_file_chunks(file)
    )
    if size > MAX_ROWS and any(lines > MAX_ROWS for lines in accumulate(counts)):
        raise FitError("too_many_rows", most=MAX_ROWS)
    return size


def read_text(text: str, options: ReadOptions) -> ReadResult:
    return _read_stream(io.StringIO(text, newline=None), len(text), options, ())


def _read_with_exact_retry(
    build_cell_layout: Callable[[bool], Layout], options: ReadOptions, names: Sequence[str]
) -> ReadResult:
    """Read a table; if required, reread it with the slower parser that preserves 1.020."""
    reading = read_layout(build_cell_layout(options.decimal == ","), options, names)
    return (
        read_layout(build_cell_layout(True), options, names)
        if reading.needs_exact_digits
        else reading
    )


def _read_spectra(text: str, options: ReadOptions) -> ReadResult:
    tables = read_jcamp(text)
    index = choose_table_index([len(table) for table in tables], options)
    if len(tables) > 1:
        tables[index].notes.append(Problem("other_tables", number=index + 1, count=len(tables)))
    return ReadResult(tables[index], options, len(tables))


def _is_embedded_table(layout: Layout) -> bool:
    """Whether a markup file also contains plain numeric rows."""
    if (
        (block := layout.find_largest_table()) is None
        or len(block) < 3
        or len(block.numeric_columns) < 2
    ):
        return False
    rows = range(block.start, block.stop)[:200]
    return not any(
        re.search(r"[<>{}\[\]]", "".join(layout.grid.get_row_texts(row))) for row in rows
    )


def _read_stream(
    stream: TextIO, size: int, options: ReadOptions, names: Sequence[str]
) -> ReadResult:
    stream.seek(0)
    start = stream.read(_CHUNK_SIZE).removeprefix("\ufeff")
    if size <= _CHUNK_SIZE and not start.strip().rstrip(END_OF_FILE):
        raise FitError("empty_file")
    if options.separator is None and is_jcamp(start):
        return _read_spectra(start + stream.read(), options)
    markup = detect_markup(start) if options.separator is None else None
    declared = re.match(r"sep=([^\w\"\n])\n", start)  # Excel's separator declaration
    separator = declared[1] if declared and options.separator is None else options.separator
    notes: list[Problem] = []

    def build_cell_layout(has_exact_digits: bool) -> Layout:
        stream.seek(0)
        batches = Batches(stream, size)
        layout = detect_text_layout(batches, separator, options.decimal, has_exact_digits)
        if markup and not _is_embedded_table(layout):
            raise FitError("not_a_table", name=markup)
        widths = layout.grid.widths
        if not batches.ends_with_line_end and len(widths) > 2 and widths[-1] < min(widths[-3:-1]):
            notes[:] = [Problem("cut_off")]
        return layout

    try:
        reading = _read_with_exact_retry(build_cell_layout, options, names)
    except FitError as error:
        raise (FitError("not_a_table", name=markup) if markup else error) from None
    reading.table.notes += notes
    return reading


def _read_workbook(data: bytes, options: ReadOptions, names: Sequence[str]) -> ReadResult:
    from lsqgui.data.workbook import Workbook

    book = Workbook(data)

    @lru_cache(maxsize=1)
    def build_sheet_layout(sheet: str, has_exact_digits: bool) -> Layout:
        return build_layout(partial(book.read_grid, sheet, has_exact_digits))

    def read_sheet(sheet: str) -> ReadResult:
        reading = _read_with_exact_retry(partial(build_sheet_layout, sheet), options, names)
        reading.sheet, reading.sheets = sheet, book.names
        if others := [name for name in book.visible_names if name != sheet]:
            reading.table.notes.append(Problem("other_sheets", sheet=sheet, names=others))
        return reading

    sheets = book.visible_names if options.sheet is None else [book.find_sheet(options.sheet)]
    selected_sheet = None
    for sheet in sheets:  # a cover sheet may contain a few isolated numbers
        blocks = build_sheet_layout(sheet, options.decimal == ",").find_tables(options.header_row)
        if any(len(block) > 2 and len(block.numeric_columns) > 1 for block in blocks):
            selected_sheet = sheet
            break
        selected_sheet = sheet if blocks and selected_sheet is None else selected_sheet
    if selected_sheet is None:
        raise FitError("no_numbers")
    best = read_sheet(selected_sheet)
    for sheet in sheets:
        if sheet != selected_sheet and (count := count_matching_names(best.table, names)) < len(
            names
        ):
            with suppress(FitError):
                if count_matching_names((other := read_sheet(sheet)).table, names) > count:
                    best = replace(other, options=replace(other.options, sheet=sheet))
    return best
