"""Vectorised parsing of cell texts into kinds and values."""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from fastnumbers import try_array

from lsqgui.data import dates, kinds, numbers
from lsqgui.data.kinds import Cells, Characters
from lsqgui.data.table import Index
from lsqgui.data.units import QUANTITY

_MISSING = re.compile(
    r"[-+]?(?:nan?|n[/.]a\.?|n\.?d\.?|null|none|nil|missing|inf(?:inity)?|∞|nat|<na>|\\n)"
    r"|#(?:n/a|nv|div/9!|value!|wert!|ref!|num!|name\?|null!)|-?9\.#\w+|[-–—*?._=#/:]+|无|缺失|空",
    re.IGNORECASE,
)
_WIDE_DIGITS = {ord("０") + digit: str(digit) for digit in range(10)}
_NO_WIDE_DIGITS = re.compile("[^０-９]*")
_DIGITS_TO_NINES = bytes.maketrans(b"012345678", b"9" * 9)
_ERROR_PAIR = re.compile(r"\s*(?:\((.+?)(?:±|\+/?-)(.+?)\)(.*)|(.+?)(?:±|\+/-|\+-)(.+))")
_TUPLE = re.compile(r"\s*\(([^,;]+)[,;]([^,;]+)\)\s*")
Shape = numbers.NumberShape | re.Match[str] | int


def split_pair(text: str) -> tuple[str, str, bool]:
    """Return (first, second, second is an uncertainty); both are empty if `text` is no pair."""
    if match := _ERROR_PAIR.fullmatch(text):
        suffix = match[3] or ""  # a unit or a power of ten, after brackets
        return (
            (match[1] or match[4]).strip() + suffix,
            (match[2] or match[5]).strip() + suffix,
            True,
        )
    match = _TUPLE.fullmatch(text)
    return (match[1], match[2], False) if match else ("", "", False)


@lru_cache(maxsize=4096)
def _classify_shape(shape: str, parses_units: bool) -> Shape:
    if not shape.strip():
        return kinds.EMPTY
    if _MISSING.fullmatch(shape.strip()):
        return kinds.MISSING
    if "9" not in shape:
        return kinds.TEXT
    if matched_shape := numbers.match_shape(shape) or dates.match_shape(shape):
        return matched_shape
    quantity = re.fullmatch(QUANTITY, shape) if parses_units and len(shape) < 60 else None
    if quantity and (number := numbers.match_shape(quantity[1])) and not number.unit:
        return number._replace(unit=quantity[2])
    if len(shape) < 100:
        parts = [part for part in split_pair(shape)[:2] if isinstance(part, str) and part]
        if parts and all(isinstance(_classify_shape(p, True), numbers.NumberShape) for p in parts):
            return kinds.PAIR
    return kinds.TEXT


class _JoinedCells:
    """Cell texts concatenated with NUL separators."""

    def __init__(self, text: str) -> None:
        self._text = text + "\0"

    @cached_property
    def texts(self) -> list[str]:
        return self._text.split("\0")

    @cached_property
    def _code_points_and_starts(self) -> tuple[Characters, Index]:
        encoding, width = ("ascii", "u1") if self._text.isascii() else ("utf-32-le", "u4")
        codes = np.frombuffer(self._text.encode(encoding, "replace"), width)
        return codes, np.append(0, np.flatnonzero(codes == 0) + 1)

    def get_code_points(self, member_indices: Index) -> Characters:
        """Return a row of code points per cell in `member_indices` (all of equal length)."""
        codes, starts = self._code_points_and_starts
        length = starts[member_indices[0] + 1] - starts[member_indices[0]] - 1
        shape = len(codes) - length, length
        return np.ndarray(shape, codes.dtype, codes, strides=codes.strides * 2)[
            starts[member_indices]
        ]


class CellReader:
    """Parses the cells of one file in batches, with a shared string table."""

    def __init__(
        self, comma_decimals: bool = False, units: bool = False, texts: Sequence[str] = ("",)
    ) -> None:
        """With `units`, a cell such as "2.1 mA" is a number. `texts` seeds the string table."""
        self.texts = list(texts)
        self._parses_units = units
        self._codes = {text: code for code, text in enumerate(texts)}
        # Once a number contains a comma, 1.234 is ambiguous and must be parsed by shape.
        self.has_decimal_commas = comma_decimals

    def _intern_text(self, text: str) -> int:
        if (code := self._codes.setdefault(text, len(self.texts))) == len(self.texts):
            self.texts.append(text)
        return code

    def read(self, cells: Sequence[Any], plain_text: bool = False) -> Cells:
        """Parse `cells` (strings or numbers). Set `plain_text` only if all are ASCII strings."""
        values = np.empty(len(cells))
        output = Cells(
            np.full(len(cells), kinds.PLAIN, np.uint8), values, np.zeros(len(cells), "i4")
        )
        if self.has_decimal_commas and plain_text:
            self._read_by_shape(cells, np.arange(len(cells)), output)
            return output
        try_array(cells, values, on_fail=math.nan, on_type_error=math.nan)
        is_unparsed = ~np.isfinite(values)
        if not plain_text:  # fastnumbers also parses ½, ① and 四, and a number may be infinite
            cells = [
                str(c) if is_non_finite else c
                for c, is_non_finite in zip(cells, is_unparsed.tolist())
            ]
            is_unparsed[
                [i for i, c in enumerate(cells) if isinstance(c, str) and not c.isascii()]
            ] = True
        self._read_by_shape(cells, np.flatnonzero(is_unparsed), output)
        self.has_decimal_commas |= bool(
            np.isin(output.kinds[is_unparsed], (kinds.COMMA, kinds.COMMA_OR_GROUP)).any()
        )
        if self.has_decimal_commas:
            remaining_indices = [
                i for i in np.flatnonzero(~is_unparsed).tolist() if isinstance(cells[i], str)
            ]
            self._read_by_shape(cells, np.array(remaining_indices, np.intp), output)
        return output

    def _read_by_shape(self, cells: Sequence[Any], index: Index, output: Cells) -> None:
        if not len(index):
            return
        texts = cells if len(index) == len(cells) else [cells[i] for i in index.tolist()]
        joined = "\0".join(texts)
        if joined.count("\0") >= len(texts) or not (
            joined.isascii() or _NO_WIDE_DIGITS.fullmatch(joined)
        ):
            joined = "\0".join(text.replace("\0", "") for text in texts).translate(_WIDE_DIGITS)
        shapes = joined.encode(errors="replace").translate(_DIGITS_TO_NINES).split(b"\0")
        group_by_shape: dict[bytes, int] = defaultdict(itertools.count().__next__)
        group = np.fromiter(map(group_by_shape.__getitem__, shapes), np.int32, len(shapes))
        order = np.argsort(group.astype(np.min_scalar_type(len(group_by_shape))), kind="stable")
        ends = np.cumsum(np.bincount(group)).tolist()
        batch = _JoinedCells(joined)
        for shape, start, end in zip(map(bytes.decode, group_by_shape), [0, *ends], ends):
            member_indices = order[start:end]
            self._parse_group(
                _classify_shape(shape, self._parses_units),
                batch,
                member_indices,
                index[member_indices],
                output,
            )

    def _parse_group(
        self,
        shape: Shape,
        batch: _JoinedCells,
        member_indices: Index,
        output_indices: Index,
        output: Cells,
    ) -> None:
        if isinstance(shape, int):
            output.kinds[output_indices], output.values[output_indices] = shape, math.nan
            if shape != kinds.EMPTY:
                output.codes[output_indices] = [
                    self._intern_text(batch.texts[i].strip()) for i in member_indices.tolist()
                ]
            return
        if isinstance(shape, re.Match):
            date_cells = dates.read_dates(shape, batch.get_code_points(member_indices))
            (
                output.kinds[output_indices],
                output.values[output_indices],
                output.codes[output_indices],
            ) = date_cells
        else:
            output.values[output_indices] = values = numbers.read_numbers(
                shape, batch.get_code_points(member_indices)
            )
            output.kinds[output_indices], output.codes[output_indices] = (
                shape.kind,
                self._intern_text(shape.unit),
            )
            if shape.kind >= kinds.POINT_OR_GROUP:  # 0,123 cannot contain a thousands separator
                output.kinds[output_indices[np.abs(values) < 1]] -= (
                    kinds.POINT_OR_GROUP - kinds.POINT
                )
        if len(invalid_indices := np.flatnonzero(~np.isfinite(output.values[output_indices]))):
            self._parse_group(
                kinds.TEXT,
                batch,
                member_indices[invalid_indices],
                output_indices[invalid_indices],
                output,
            )
