"""Inferring whether the mark in 1,234 or 1.234 is a thousands or a decimal separator."""

import numpy as np

from lsqgui.data import kinds
from lsqgui.data.kinds import Cells
from lsqgui.data.options import AmbiguousInputError
from lsqgui.data.table import Array, Index, Mask

# Gaps between the integers and the ambiguous cells of a column, in decades.
_SMALL_GAP = 1.0
_LARGE_GAP = 2.0
_GAP_TOLERANCE = 1e-9
_MIN_INTEGER_FRACTION = 0.01
_SMALL_COLUMN_ROWS = 5000
_SAMPLE_ROWS = 20_000


def list_decimal_marks(kind_counts: Index) -> str:
    """Return the decimal marks that occur unambiguously, given cell counts by kind."""
    counts_by_mark = {".": kind_counts[kinds.POINT], ",": kind_counts[kinds.COMMA]}
    return "".join(mark for mark, count in counts_by_mark.items() if count)


def may_have_point_groups(values: Array) -> bool:
    """Whether `values`, parsed as plain floats, could be grouped integers: 950, 1.020, 1.130."""
    sample = np.abs(values[:: len(values) // _SAMPLE_ROWS + 1])
    magnitudes = sample[sample > 0]
    if ((magnitudes < 1) | (magnitudes >= 1000)).any() or (magnitudes != magnitudes.round(3)).any():
        return False
    is_integer = magnitudes == magnitudes.round()
    if (
        not is_integer.any()
        or 1000 * magnitudes.min() > 10**_LARGE_GAP * magnitudes[is_integer].max()
    ):
        return False
    if len(magnitudes) <= _SMALL_COLUMN_ROWS:
        return True
    return bool(
        is_integer.mean() > _MIN_INTEGER_FRACTION and (magnitudes != magnitudes.round(2)).any()
    )


def _measure_gap(first: Array, second: Array) -> float:
    """Return the gap between the ranges of two positive arrays, in decades."""
    return float(np.log10(max(first.min() / second.max(), second.min() / first.max(), 1)))


def _is_monotonic(values: Array) -> bool:
    steps = np.diff(values[~np.isnan(values)])
    return len(steps) > 2 and bool((steps >= 0).all() or (steps <= 0).all())


def _infer_grouping(values: Array, is_ambiguous: Mask, integers: Array, mark: str) -> bool | None:
    """Infer from the size of `integers` whether `mark` groups thousands; None if ambiguous."""
    if not len(integers) or (integers >= 1000).any() or (integers % 1).any():
        return False if mark == "." or (integers >= 1000).any() else None
    magnitudes = np.abs(values[is_ambiguous])
    decimal_gap, grouped_gap = (
        _measure_gap(integers, magnitudes),
        _measure_gap(integers, 1000 * magnitudes),
    )
    is_decimal_ordered = _is_monotonic(values)
    is_grouped_ordered = _is_monotonic(np.where(is_ambiguous, 1000 * values, values))
    # A decimal format that writes 950 without decimals would also write 1.020 as 1.02.
    has_trailing_zero = bool((np.round(magnitudes * 1000) % 10 == 0).any())
    if grouped_gap > _SMALL_GAP + _GAP_TOLERANCE or (is_decimal_ordered and not is_grouped_ordered):
        return False if mark == "." and decimal_gap < _LARGE_GAP else None
    is_likely = decimal_gap >= _LARGE_GAP or (is_grouped_ordered and not is_decimal_ordered)
    if mark == ",":
        return True if is_likely or has_trailing_zero else None
    if is_likely and has_trailing_zero:
        return True
    return None if is_likely or has_trailing_zero else False


def apply_grouping(
    name: str,
    values: Array,
    cells: Cells,
    kind_counts: Index,
    table_marks: str,
    decimal: str | None,
) -> bool:
    """Multiply thousands-grouped `values` by 1000 in place; return whether a point was the mark.

    Precedence: the `decimal` option, the column's cells, `table_marks`, then the magnitudes.
    """
    has_point_groups = False
    for kind, mark in ((kinds.POINT_OR_GROUP, "."), (kinds.COMMA_OR_GROUP, ",")):
        if not kind_counts[kind]:
            continue
        is_ambiguous = cells.kinds == kind
        marks = (
            decimal or list_decimal_marks(kind_counts) or (len(table_marks) == 1 and table_marks)
        )
        integers = np.abs(values[(cells.kinds == kinds.PLAIN) & (values != 0)])
        is_grouped = (
            mark not in marks if marks else _infer_grouping(values, is_ambiguous, integers, mark)
        )
        if is_grouped is None:
            raise AmbiguousInputError(
                "ambiguous_decimal.comma" if mark == "," else "ambiguous_decimal.point",
                column=name,
                example=f"{values[is_ambiguous][0]:.3f}".replace(".", mark),
                option="decimal",
                choices=("comma", "point") if mark == "," else ("point", "comma"),
            )
        if is_grouped:
            values[is_ambiguous] = np.round(values[is_ambiguous] * 1000)
            has_point_groups |= mark == "."
    return has_point_groups
