"""A data series: one y column, optionally filtered by one value of a group column."""

import math
from dataclasses import dataclass, replace

import numpy as np

from lsqgui.common.problems import FitError
from lsqgui.data.table import Array, Index, Mask
from lsqgui.document.document import DELETED, HELD_OUT, INCLUDED, Document
from lsqgui.document.setup import ROW_NUMBER, Setup
from lsqgui.document.uncertainty import read_sigma
from lsqgui.engine.sample import RowSelector, Sample
from lsqgui.engine.spec import Spec
from lsqgui.messages import format_message

MAX_SERIES = 50
_ALL_ROWS = slice(None)


@dataclass(frozen=True)
class Series:
    """A live view of `document`; it copies no data."""

    document: Document
    setup: Setup
    column: int
    group: tuple[float, int] | None = None  # a number, or the code of a text

    @property
    def name(self) -> str:
        """Empty if the setup has a single series."""
        names = [self.document.get_column(self.column).label] if len(self.setup.y) > 1 else []
        if self.group is not None and self.setup.group is not None:
            column = self.document.get_column(self.setup.group)
            value, code = self.group
            names.append(column.texts[code] if code else column.format_value(value))
        return ", ".join(names)

    def get_x(self, rows: RowSelector = _ALL_ROWS) -> Array:
        columns = [self.document.get_values(column_index, rows) for column_index in self.setup.x]
        return columns[0][:, None] if len(columns) == 1 else np.array(columns).T

    def get_y(self, rows: RowSelector = _ALL_ROWS) -> Array:
        return self.document.get_values(self.column, rows)

    def get_present_mask(self, rows: RowSelector = _ALL_ROWS) -> Mask:
        """Return a mask of the `rows` in this series with finite x and y, even if excluded."""
        document = self.document
        present = document.state[rows] != DELETED
        for column_index in (*self.setup.x, self.column):
            present &= np.isfinite(document.get_values(column_index, rows))
        if self.group is not None and self.setup.group is not None:
            column = document.get_column(self.setup.group)
            value, code = self.group
            present &= (
                column.codes[rows] == code
                if code and column.codes is not None
                else column.values[rows] == value
            )
        return present

    def get_role_masks(self, rows: RowSelector = _ALL_ROWS) -> tuple[Mask, Mask, Mask]:
        """Return the masks (fitted, held out, excluded) for `rows`."""
        is_in_range = present = self.get_present_mask(rows)
        if self.setup.range is not None:
            x = self.document.get_values(self.setup.x[0], rows)
            low, high = self.setup.range
            is_in_range = present & (x >= low) & (x <= high)
        state = self.document.state[rows]
        used, held_out = is_in_range & (state == INCLUDED), is_in_range & (state == HELD_OUT)
        return used, held_out, present & ~(used | held_out)

    def build_sample(self, rows: RowSelector = _ALL_ROWS) -> Sample:
        used, held_out, _ = self.get_role_masks(rows)
        weighting, x_sigma = self.read_weighting(rows), self.read_x_sigma(rows)
        return Sample(self.get_x(rows), self.get_y(rows), used, weighting, x_sigma, held_out)

    def read_weighting(self, rows: RowSelector = _ALL_ROWS) -> Array | None:
        """Return the weights or the σ of y at `rows`; None without a weighting column."""
        if (column_index := self.setup.weighting) is None:
            return None
        if self.setup.spec.weighting == "weights":
            return self.document.get_values(column_index, rows)
        return read_sigma(self.document, column_index, self.column, rows)

    def read_x_sigma(self, rows: RowSelector = _ALL_ROWS) -> Array | None:
        if (column_index := self.setup.x_sigma) is None:
            return None
        return read_sigma(self.document, column_index, self.setup.x[0], rows)

    @property
    def group_value(self) -> float | None:
        """The numeric group value; None for a text group or without groups."""
        return None if self.group is None or self.group[1] else self.group[0]


def _list_groups(document: Document, column_index: int) -> list[tuple[float, int]]:
    """List the (value, text code) groups of column `column_index` in order of first appearance."""
    if (cached := document.groups.get(column_index)) is not None:
        return cached
    with document.lock:
        cells = document.get_contents(column_index, np.flatnonzero(document.state != DELETED))
        first_indices = []
        for keys, is_filled in (
            (cells.values, ~np.isnan(cells.values)),
            (cells.codes, cells.codes > 0),
        ):
            first_indices += np.flatnonzero(is_filled)[
                np.unique(keys[is_filled], return_index=True)[1]
            ].tolist()
        document.groups[column_index] = [
            (0.0 if math.isnan(cells.values[i]) else float(cells.values[i]), int(cells.codes[i]))
            for i in sorted(first_indices)
        ]
        return document.groups[column_index]


def build_series_list(document: Document, setup: Setup) -> list[Series]:
    """List at least one series. Over MAX_SERIES groups are ignored; `check_columns` raises."""
    groups = [] if setup.group is None else _list_groups(document, setup.group)
    series_groups = [*groups] if 0 < len(groups) <= MAX_SERIES else [None]
    return [Series(document, setup, column, group) for column in setup.y for group in series_groups]


def check_columns(document: Document, setup: Setup) -> None:
    if (
        setup.group is not None
        and not 0 < (count := len(_list_groups(document, setup.group))) <= MAX_SERIES
    ):
        name = document.get_column(setup.group).label
        raise FitError("too_many_series", name=name, count=count, most=MAX_SERIES)


def build_named_spec(document: Document, setup: Setup) -> Spec:
    """Return the spec with column names. Each series replaces the placeholder `group_value`."""
    spec = replace(setup.spec, variables=tuple(document.get_column(j).label for j in setup.x))
    if setup.group is None or spec.model is None:
        return spec
    return replace(spec, group_name=document.get_column(setup.group).label, group_value=1.0)


def find_incomplete_rows(document: Document, setup: Setup) -> dict[int, Index]:
    """Return, by column index, the rows that cannot be fitted because that cell is missing."""
    missing = {}
    columns = [*setup.x, *setup.y, *([] if setup.group is None else [setup.group])]
    # An empty column may be the intended one.
    for j, column in enumerate(document.table.columns[:3]):
        is_named = column.name != format_message("column_number", {"number": j + 1})
        is_skipped = j not in columns and (ROW_NUMBER in columns or j < max(setup.y))
        if is_named and is_skipped and not column.is_text and np.isnan(column.values).all():
            columns.append(j)
    for column_index in columns:
        rows = np.flatnonzero(np.isnan(document.get_values(column_index)))
        rows = rows[document.state[rows] != DELETED]
        if column_index == setup.group:
            rows = rows[document.get_contents(column_index, rows).codes == 0]
        if len(rows):
            missing[column_index] = rows
    return missing
