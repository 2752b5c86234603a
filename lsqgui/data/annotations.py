"""Annotated numbers, which are parsed per column: 2024年, 2012-13, 1/8, 4.8 p."""

import re

import numpy as np

from lsqgui.data import kinds
from lsqgui.data.kinds import Cells
from lsqgui.data.table import Array, Column

_YEAR = re.compile(r"(?:FY ?)?([12]\d{3})(?: ?(?:年度?|년)|[-/–](?:[12]\d)?(\d\d))?")
_FRACTION = re.compile(r"(\d{1,9}) ?/ ?([1-9]\d{0,8})")
_FLAGGED = re.compile(r"([-+]?\d+(?:\.\d+)?) ?(?:[a-z]{1,2}|\([a-z]\)|[*†]+)")
_MAX_FLAGGED_RATIO = 3.0  # relative to the other magnitudes; beyond it, k or m may be an SI prefix


def is_annotated_number(text: str) -> bool:
    return bool(_YEAR.fullmatch(text) or _FLAGGED.fullmatch(text))


def convert_fiscal_years(cells: Cells) -> Cells:
    """Convert dates such as 2008-09 to years if every month equals the next year's last digits."""
    if not 0 < len(rows := np.flatnonzero(cells.kinds[:100] == kinds.DATE)) <= 12:
        return cells
    timestamps = cells.values[rows].astype(np.int64).astype("datetime64[s]")
    years, months = np.divmod(timestamps.astype("datetime64[M]").astype(np.int64), 12)
    is_fiscal = (timestamps == timestamps.astype("datetime64[M]")) & (months == years - 30)
    if not is_fiscal.all() or len(rows) + (cells.kinds == kinds.TEXT).any() < 2:
        return cells
    cells = cells.copy()
    cells.kinds[rows], cells.values[rows] = kinds.PLAIN, years + 1970
    return cells


def _parse_label(text: str) -> float:
    if (year := _YEAR.fullmatch(text)) and (
        not year[2] or int(year[2]) == (int(year[1]) + 1) % 100
    ):
        return float(year[1])
    return int(match[1]) / int(match[2]) if (match := _FRACTION.fullmatch(text)) else np.nan


def _parse_flagged(texts: list[str], plain_values: Array) -> Array:
    values = np.array([m[1] if (m := _FLAGGED.fullmatch(text)) else "nan" for text in texts], float)
    magnitudes = np.abs(plain_values)
    is_similar = np.abs(values) * _MAX_FLAGGED_RATIO >= magnitudes.min()
    return np.where(
        is_similar & (np.abs(values) <= _MAX_FLAGGED_RATIO * magnitudes.max()), values, np.nan
    )


def read_annotated_numbers(column: Column) -> int:
    """Convert the annotated texts of `column` in place; return the number of flags dropped."""
    if column.codes is None:
        return 0
    plain_values = column.values[~np.isnan(column.values)]
    flag_count = 0
    if not np.isnan([*map(_parse_label, column.texts[1:5])]).all():
        values = np.array([*map(_parse_label, column.texts)])[column.codes]
        is_parsed = ~np.isnan(values)
        if 2 * np.count_nonzero(is_parsed) > np.count_nonzero(column.codes):
            column.values[is_parsed], column.codes[is_parsed] = values[is_parsed], 0
    if 4 * len(plain_values) >= np.count_nonzero(column.codes) > 0:
        values = _parse_flagged(column.texts, plain_values)[column.codes]
        flag_count = int(np.count_nonzero(is_parsed := ~np.isnan(values)))
        column.values[is_parsed], column.codes[is_parsed] = values[is_parsed], 0
    return flag_count
