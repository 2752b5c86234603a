"""Cell kinds: the classification of a cell from its own text, without column context."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Kinds = NDArray[np.uint8]
Characters = NDArray[np.unsignedinteger]  # code points: a row for each cell

EMPTY = 0
MISSING = 1  # NA, ---, #DIV/0! and the like
TEXT = 2
PLAIN = 3  # a number with no decimal mark evidence; this and all later kinds are values
POINT = 4  # 1.5 or 1,234,567
COMMA = 5  # 1,5 or 1.234.567
POINT_OR_GROUP = 6  # 1.234, stored as 1.234
COMMA_OR_GROUP = 7  # 1,234, stored as 1.234
PAIR = 8  # 2.1 ± 0.1 or (-3dB,-45°); the code is that of the whole text
CLOCK = 9  # seconds since midnight, or elapsed
TWO_FIELDS = 10  # 1:30; the value is 1, and the code is 10 × 30 + its number of digits
DATE = 11  # seconds since 1970
MONTH_NUMBER = 12  # Nov-24; the code is 1124
# Dates with ambiguous field order: the value is the time of day, the code packs the fields.
SLASHED_DATE = 13
DOTTED_DATE = 14


class Cells(NamedTuple):
    kinds: Kinds
    values: NDArray[np.float64]
    # Indices into the reader's string table: the cell's text, or the unit of its number.
    codes: NDArray[np.int32]

    def select_cells(self, index: NDArray[np.intp] | slice) -> Cells:
        return Cells(self.kinds[index], self.values[index], self.codes[index])

    def copy(self) -> Cells:
        return Cells(self.kinds.copy(), self.values.copy(), self.codes.copy())

    def assign_cells(self, index: NDArray[np.intp] | slice, cells: Cells) -> None:
        self.kinds[index], self.values[index], self.codes[index] = cells

    @classmethod
    def create_empty(cls, count: int) -> Cells:
        return cls(np.zeros(count, np.uint8), np.full(count, np.nan), np.zeros(count, np.int32))
