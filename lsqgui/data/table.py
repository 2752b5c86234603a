"""Named columns of equal length. A row's index is its identifier and never changes."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from lsqgui.common.growth import extend_array
from lsqgui.common.problems import FitError, Problem
from lsqgui.data.timescale import TimeScale

Array = NDArray[np.float64]
Index = NDArray[np.intp]
Mask = NDArray[np.bool_]
Codes = NDArray[np.int32]

_FORMULA = re.compile("=[^=]")


def format_plain_number(value: float) -> str:
    """Return the shortest text that round-trips to `value`; empty for NaN."""
    return "" if math.isnan(value) else repr(float(value)).removesuffix(".0")


@dataclass
class Column:
    name: str
    values: Array  # NaN where the cell holds no number
    unit: str = ""
    time: TimeScale | None = None  # origin and unit of a date or time column
    # Texts of the non-numeric cells, as indices into `texts`; index 0 is the empty string.
    codes: Codes | None = None
    texts: list[str] = field(default_factory=lambda: [""])

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    def format_value(self, value: float) -> str:
        return (
            self.time.format_value(value)
            if self.time and math.isfinite(value)
            else format_plain_number(value)
        )

    def get_cell_text(self, row: int) -> str:
        value = float(self.values[row])
        if math.isnan(value) and self.codes is not None:
            return self.texts[self.codes[row]]
        return self.format_value(value)

    @property
    def is_text(self) -> bool:
        text_count = 0 if self.codes is None else np.count_nonzero(self.codes)
        return bool(text_count and text_count > 4 * np.count_nonzero(~np.isnan(self.values)))

    @property
    def has_formulas(self) -> bool:
        """Whether the column contains spreadsheet formulas without cached values."""
        return any(map(_FORMULA.match, self.texts[:1000]))

    def create_text_error(self) -> FitError:
        """Return the error that explains why this text column is not numeric."""
        formula = next(filter(_FORMULA.match, self.texts), None)
        code = "uncached_formulas" if formula else "text_column"
        return FitError(code, name=self.label, example=(formula or self.texts[1])[:40])

    def intern_text(self, text: str) -> int:
        if text not in self.texts:
            self.texts.append(text)
        return self.texts.index(text)


@dataclass
class Table:
    columns: list[Column]
    notes: list[Problem] = field(default_factory=list)  # lines skipped and inferences made
    summary_rows: Index = field(default_factory=lambda: np.zeros(0, np.intp))  # totals, means, etc.

    def __len__(self) -> int:
        return len(self.columns[0].values)

    def extend_rows(self, length: int) -> None:
        for column in self.columns:
            column.values = extend_array(column.values, length, math.nan)
            if column.codes is not None:
                column.codes = extend_array(column.codes, length, 0)

    def find_column(self, reference: str | int, is_strict: bool = False) -> int:
        """Return the index for `reference`, a name or a 1-based number. `name:1` is the name "1".

        Unless `is_strict`, a suffix of a name also matches.
        """
        query = str(reference).strip()
        if re.fullmatch(r"[0-9]{1,9}", query):
            if not 1 <= int(query) <= len(self.columns):
                raise FitError("no_such_position", position=query, count=len(self.columns))
            return int(query) - 1
        query = query.removeprefix("name:")
        for is_match in _NAME_MATCHERS[: -1 if is_strict else None]:
            matches = [
                index
                for index, column in enumerate(self.columns)
                if is_match(query, column.name) or is_match(query, column.label)
            ]
            if len(matches) == 1:
                return matches[0]
            if matches:
                names = [self.columns[index].label for index in matches[:12]]
                raise FitError("unclear_column", name=query, names=names)
        names = [column.label for column in self.columns[:12]]
        if len(self.columns) > 12:
            names.append("…")
        raise FitError("no_such_column", name=query, names=names)


def _normalize_name(name: str) -> str:
    return " ".join(name.casefold().split())


def _strip_unit(name: str) -> str:
    return _normalize_name(re.split(r"[(\[（]", name)[0])


# Name predicates, from strict to lenient. The last matches the lower row of a multi-row header.
_NAME_MATCHERS: tuple[Callable[[str, str], bool], ...] = (
    str.__eq__,
    lambda reference, name: _normalize_name(reference) == _normalize_name(name),
    lambda reference, name: _normalize_name(reference) == _strip_unit(name),
    lambda reference, name: any(
        text.endswith(" " + _normalize_name(reference))
        for text in (_normalize_name(name), _strip_unit(name))
    ),
)
