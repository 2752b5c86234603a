"""Fast path for lines of plain numbers and empty cells, with no string object per cell.

The batch is rewritten as a JSON array, which simdjson parses with correct rounding, several times
faster than parsing through Python objects.
"""

import numpy as np
import simdjson
from numpy.typing import NDArray

from lsqgui.data import kinds
from lsqgui.data.kinds import Cells
from lsqgui.data.table import Index

TokenizedBatch = tuple[NDArray[np.uint8], Index, Index]  # bytes, cell end offsets, row widths
_LINE_END = ord("\n")
_MIN_BATCH_LENGTH = 1 << 14  # characters; below this, call overhead exceeds the gain


def _encode_batch(batch: str) -> NDArray[np.uint8]:
    return np.frombuffer(bytearray(batch + "\n", "utf-8", "replace"), np.uint8)


def find_cell_ends(batch: str, separator: str) -> TokenizedBatch:
    """Locate the cells of `batch`. `separator` must be one ASCII character."""
    data = _encode_batch(batch)
    ends = np.flatnonzero((data == ord(separator)) | (data == _LINE_END))
    return data, ends, np.diff(np.flatnonzero(data[ends] == _LINE_END), prepend=-1)


def _find_token_ends(batch: str) -> TokenizedBatch:
    data = _encode_batch(batch)
    is_whitespace = (data == ord(" ")) | (data == ord("\t")) | (data == _LINE_END)
    ends = np.flatnonzero(is_whitespace[1:] > is_whitespace[:-1]) + 1
    widths = np.diff(ends.searchsorted(np.flatnonzero(data == _LINE_END), "right"), prepend=0)
    return data, ends, widths


def read_plain_numbers(batch: str, separator: str) -> tuple[Cells, Index] | None:
    """Return the cells and row widths, or None if `batch` needs the general parser."""
    separator = separator or "\n"
    if len(batch) < _MIN_BATCH_LENGTH or len(separator) > 1 or "[" in batch:
        return None
    if not (batch.isascii() and separator.isascii()):
        return None
    data, ends, widths = (
        _find_token_ends(batch) if separator == " " else find_cell_ends(batch, separator)
    )
    if separator == " " and not 0 < widths.min() == widths.max():
        return None  # blank cells can only be located by column alignment
    data[ends] = ord(",")
    empty_indices = np.flatnonzero(data[ends - 1] == ord(","))
    if len(empty_indices):
        data = np.insert(data, ends[empty_indices], ord("0"))
    try:  # a dummy 0 follows the last comma
        array = simdjson.Parser().parse(b"".join([b"[", data.data, b"0]"]))
        assert isinstance(array, simdjson.Array)
        values = np.frombuffer(array.as_buffer(of_type="d"))[:-1]
    except ValueError, TypeError, RuntimeError:
        return None
    if len(values) != len(ends):  # some cells contained commas
        return None
    cells = Cells(np.full(len(ends), kinds.PLAIN, np.uint8), values, np.zeros(len(ends), np.int32))
    cells.kinds[empty_indices], values[empty_indices] = kinds.EMPTY, np.nan
    return cells, widths
