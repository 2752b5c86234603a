"""Detecting the header rows above a block of numbers."""

import re
from dataclasses import dataclass, replace

import numpy as np

from lsqgui.data import kinds
from lsqgui.data.grid import Grid
from lsqgui.data.table import Index
from lsqgui.data.units import UNIT

_UNITS = re.compile(
    rf"[(\[（].*[)\]）]|{UNIT}(?:[/*· ]{UNIT})*"
    r"|(?i:(?:milli|micro|nano|kilo)?(?:sec(?:ond)?|volt|amp(?:ere)?|watt|met(?:er|re)|gram)s?"
    r"|hertz|kelvin|celsius|newtons?|degrees?|minutes|hours|days|counts|units?)|[秒米克伏安度元]"
)
COMMENT_MARKS = ("#", "%", "!", "//")
YEAR_RANGE = np.arange(1800, 2201)
_MAX_UPPER_ROWS = 3


@dataclass(frozen=True)
class Header:
    """Row indices in the grid."""

    name_row: int | None = None
    unit_row: int | None = None
    remark_row: int | None = None  # an additional row below the units
    upper_rows: tuple[
        int, ...
    ] = ()  # rows of column group names, or the first lines of wrapped names

    @property
    def rows(self) -> list[int]:
        """All header row indices, ascending."""
        main_rows = (self.name_row, self.unit_row, self.remark_row)
        return [*self.upper_rows, *(row for row in main_rows if row is not None)]


def is_unit(text: str) -> bool:
    return bool(_UNITS.fullmatch(text))


def _is_name_row(grid: Grid, row: int, core: Index) -> bool:
    """Whether `row` can name `core`, the indices of the block's numeric columns."""
    cell_kinds = grid.get_row_kinds(row, int(core[-1]) + 1)[core]
    filled_count = np.count_nonzero(cell_kinds != kinds.EMPTY)
    if grid.is_space_aligned:  # any sentence splits at spaces, so the test is stricter
        has_decimals = any(
            re.fullmatch(r"-?\d+\.\d+", text) for text in grid.get_row_texts(row)[:50]
        )
        if has_decimals or not core[-1] <= grid.widths[row] <= core[-1] + 8:
            return False
    if len(core) == 1 and re.fullmatch(r"(?:.*[:=])?[-\d\s.]+", grid.get_text(row, core[0])):
        return False  # metadata, or a channel range
    if cell_kinds[0] >= kinds.PLAIN or not (
        (cell_kinds == kinds.TEXT).any() or cell_kinds[0] == kinds.EMPTY
    ):
        return False
    if filled_count == 1 and len(core) > 1:  # a title, unless it is above the second of two columns
        return (len(core) == 2 and cell_kinds[0] == kinds.EMPTY) or _omits_first_name(
            grid, row, core
        )
    return bool(filled_count > 0 and 2 * filled_count >= min(len(core), 8))


def _omits_first_name(grid: Grid, row: int, core: Index) -> bool:
    return grid.separator is not None and bool(grid.widths[row] == core[-1] + 1 == 2)


def is_units_row(grid: Grid, row: int, core: Index, min_fraction: float = 0.51) -> bool:
    texts = [text for j in core[:50] if (text := grid.get_text(row, j)) not in ("", "-", "1")]
    return sum(bool(_UNITS.fullmatch(text)) for text in texts) >= min_fraction * len(texts) > 0


def _has_measurements(grid: Grid, row: int, core: Index) -> bool:
    """Whether `row` has no text after its first numeric column, as in "blank, 0.01"."""
    cell_kinds = grid.get_row_kinds(row, int(core[-1]) + 1)[core[1:]]
    return bool(len(cell_kinds)) and bool((cell_kinds != kinds.TEXT).all())


def _find_stacked_header(grid: Grid, rows_above: list[int], core: Index) -> Header | None:
    """Match adjacent text rows of equal width: names, units and optionally remarks."""
    for count in (2, 3):
        if len(rows := rows_above[:count]) < count or rows[0] - rows[-1] >= count or len(core) < 2:
            break
        names, units, *remarks = rows[::-1]
        cell_kinds = np.array([grid.get_row_kinds(row, int(core[-1]) + 1)[core] for row in rows])
        is_text = (cell_kinds <= kinds.TEXT).all() and (cell_kinds[-1] == kinds.TEXT).all()
        has_single_letters = all(len(grid.get_text(units, j)) < 2 for j in core[:50])
        if (
            is_text
            and not np.ptp(grid.widths[rows])
            and is_units_row(grid, units, core, 0.5)
            and not has_single_letters
        ):
            return Header(names, units, remarks[0] if remarks else None)
    return None


def _is_upper_row(grid: Grid, row: int, names: list[str], core: Index) -> bool:
    """Whether `row` is part of the `names` below it, rather than a title or metadata."""
    texts = grid.get_row_texts(row)
    filled_indices = [j for j, text in enumerate(texts) if text]
    if (
        not filled_indices
        or filled_indices[-1] <= core[0] == filled_indices[0]
        or filled_indices == [0]
        or is_comment(grid, row)
    ):
        return False
    if filled_indices[-1] >= max(len(names), core[-1] + 1) or any(
        re.search(r"[:：=]$", t) for t in texts
    ):
        return False
    lower_names = [names[j] if j < len(names) else "" for j in core.tolist()]
    is_incomplete = "" in lower_names or len(set(lower_names)) < len(lower_names)
    if grid.is_space_aligned or (grid.get_row_kinds(row) > kinds.TEXT).any():
        return (
            is_incomplete
            and (len(texts) == len(names) or not grid.is_space_aligned)
            and filled_indices != [0, 1]
        )
    has_gaps = (
        filled_indices[-1] + 1 - min(filled_indices[0], core[0]) > len(filled_indices)
        or filled_indices[0] > core[0]
    )
    has_repeats = len({texts[j] for j in filled_indices}) < len(filled_indices)
    is_full = len(filled_indices) > 2 and set(core.tolist()) <= set(filled_indices)
    return (
        has_gaps
        or has_repeats
        or is_full
        or (is_incomplete and (filled_indices != [0, 1] or not all(lower_names[:2])))
    )


def find_header(grid: Grid, first_row: int, min_row: int, core: Index) -> Header:
    """Search upward from the data row `first_row` to `min_row`, inclusive."""
    header = _find_names(grid, first_row, min_row, core)
    if header.name_row is None or is_comment(grid, header.name_row):
        return header
    names, top = grid.get_row_texts(header.name_row), header.name_row
    while top > max(min_row, header.name_row - _MAX_UPPER_ROWS) and _is_upper_row(
        grid, top - 1, names, core
    ):
        top -= 1
    return replace(header, upper_rows=tuple(range(top, header.name_row)))


def _find_names(grid: Grid, first_row: int, min_row: int, core: Index) -> Header:
    rows_above = []
    for row in range(first_row - 1, max(min_row, first_row - 40) - 1, -1):
        if (grid.get_row_kinds(row) > kinds.MISSING).any():
            rows_above.append(row)
    if not grid.is_space_aligned and (
        stacked_header := _find_stacked_header(grid, rows_above, core)
    ):
        return stacked_header
    for index, row in enumerate(rows_above[:4]):
        next_rows = rows_above[index + 1 : index + 2]
        if next_rows and is_units_row(grid, row, core) and _is_name_row(grid, next_rows[0], core):
            # Below metadata such as "Gain, 2", single letters are names, not units.
            has_single_letters = all(len(grid.get_text(row, j)) < 2 for j in core[:50])
            if not (has_single_letters and _has_measurements(grid, next_rows[0], core)):
                return Header(next_rows[0], row)
        if _is_name_row(grid, row, core):
            if _has_measurements(grid, row, core) and next_rows == [row - 1]:
                upper_header = _find_names(grid, row, min_row, core)
                if upper_header.name_row is not None and not _has_measurements(
                    grid, upper_header.name_row, core
                ):
                    return upper_header
            return Header(row)
        if np.count_nonzero(grid.get_row_kinds(row)) > 1 and not is_comment(grid, row):
            break
    return Header()


def is_comment(grid: Grid, row: int) -> bool:
    return grid.get_row_kinds(row)[0] == kinds.TEXT and grid.get_text(row, 0).startswith(
        COMMENT_MARKS
    )
