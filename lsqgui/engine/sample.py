"""The numeric input of a fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lsqgui.common.growth import extend_array
from lsqgui.common.progress import iterate_blocks

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Index = NDArray[np.intp]
RowSelector = Index | slice


@dataclass(frozen=True)
class Sample:
    """Columns indexed by row. Rows where `used` is False may hold any value, including NaN."""

    x: Array  # (n, k)
    y: Array
    used: Mask
    weighting: Array | None = None  # σ or w, depending on Spec.weighting
    x_sigma: Array | None = None
    held_out: Mask | None = None  # unused rows that form a test set

    def __len__(self) -> int:
        return len(self.y)

    def get_columns(self) -> dict[str, NDArray[Any]]:
        return {name: column for name, column in vars(self).items() if column is not None}

    def __getitem__(self, rows: RowSelector) -> Sample:
        return Sample(**{name: column[rows] for name, column in self.get_columns().items()})

    @classmethod
    def copy_columns(
        cls,
        x: Sequence[Array],
        y: Array,
        used: Mask,
        weighting: Array | None,
        x_sigma: Array | None,
        held_out: Mask | None,
    ) -> Sample:
        """Copy the float columns into one allocation, which is cheaper than one per column."""
        columns = [*x, y, *(column for column in (weighting, x_sigma) if column is not None)]
        buffer = np.empty((len(columns), len(y)))
        # Small blocks keep the transposition of row-major predictors within the CPU cache.
        for rows in iterate_blocks(len(y), 4096 if len(x) > 1 else 1 << 20):
            for target, column in zip(buffer, columns):
                target[rows] = column[rows]
        weighting = None if weighting is None else buffer[len(x) + 1]
        x_sigma = None if x_sigma is None else buffer[-1]
        return cls(buffer[: len(x)].T, buffer[len(x)], used, weighting, x_sigma, held_out)

    def copy(self) -> Sample:
        """Copy the float columns; the masks are shared."""
        columns = [*self.x.T]
        return self.copy_columns(
            columns, self.y, self.used, self.weighting, self.x_sigma, self.held_out
        )

    def pad_to_length(self, length: int) -> Sample:
        """Return a sample padded to `length` with unused rows."""
        return Sample(
            **{name: extend_array(column, length, 0) for name, column in self.get_columns().items()}
        )

    def get_used_rows(self) -> RowSelector:
        """Return the used row indices, or a slice if all rows are used, which avoids a copy."""
        return slice(None) if self.used.all() else np.flatnonzero(self.used)


class Points(NamedTuple):
    """Solver input: the used rows and the square roots of their weights."""

    x: Array
    y: Array
    sqrt_weights: Array | None

    def select_rows(self, rows: RowSelector) -> Points:
        return Points(
            self.x[rows],
            self.y[rows],
            None if self.sqrt_weights is None else self.sqrt_weights[rows],
        )

    def get_domain(self) -> Array:
        """Return the minimum and maximum of each predictor, shape (2, k)."""
        return np.array([self.x.min(axis=0), self.x.max(axis=0)])

    def multiply_weights(self, sqrt_weights: Array) -> Points:
        return Points(
            self.x,
            self.y,
            sqrt_weights if self.sqrt_weights is None else self.sqrt_weights * sqrt_weights,
        )


def sum_log_weights(sqrt_weights: Array | None, offset: float = 0.0) -> float:
    """Return `offset` + Σ ln w, computed from `sqrt_weights`."""
    with np.errstate(divide="ignore"):  # a robust fit can assign zero weights
        return offset if sqrt_weights is None else offset + 2 * float(np.log(sqrt_weights).sum())


@lru_cache(maxsize=32)
def subsample_rows(row_count: int, max_count: int) -> Index:
    """Return up to `max_count` sorted row indices, jittered to avoid aliasing periodic data."""
    rows = np.arange(min(row_count, max_count))
    if row_count > max_count:
        jitter = rows * rows * 0.6180339887498949 % 1.0
        rows = (rows * row_count // max_count + jitter * (row_count // max_count)).astype(np.intp)
    rows.flags.writeable = False  # the cache shares it between callers
    return rows


def to_row_selector(rows: Index) -> RowSelector:
    """Return a slice if the sorted `rows` are contiguous, which avoids a copy; else `rows`."""
    is_contiguous = len(rows) and rows[-1] - rows[0] == len(rows) - 1
    return slice(int(rows[0]), int(rows[-1]) + 1) if is_contiguous else rows


def intersect_sorted(rows: Index, sorted_rows: Index) -> Index:
    """Return the elements of the short array `rows` that occur in `sorted_rows`."""
    if not len(sorted_rows):
        return sorted_rows
    return rows[sorted_rows.take(sorted_rows.searchsorted(rows), mode="clip") == rows]


def contains_sorted(sorted_rows: Index, row: int) -> bool:
    index = int(sorted_rows.searchsorted(row))
    return index < len(sorted_rows) and bool(sorted_rows[index] == row)
