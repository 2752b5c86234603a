"""A table with its row states, edits, computed columns and fit configurations."""

import math
import threading
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

import numpy as np

from lsqgui.common.growth import extend_array
from lsqgui.data.defaults import choose_default_columns
from lsqgui.data.options import ReadOptions
from lsqgui.data.table import Array, Codes, Column, Index, Mask, Table
from lsqgui.document.setup import ROW_NUMBER, Setup
from lsqgui.document.storage import FileVersion
from lsqgui.document.view import View
from lsqgui.engine.expression.tree import Node, Program, find_variables
from lsqgui.engine.sample import RowSelector
from lsqgui.messages import tr

# A deleted row keeps its index and contents, so row numbers are stable and undo is cheap.
INCLUDED, EXCLUDED, HELD_OUT, DELETED = range(4)
_MAX_TRACKED_ROWS = 200


class Contents(NamedTuple):
    """The cells of one column at `rows`."""

    rows: Index
    values: Array
    codes: Codes  # text codes, as in `Column`

    @classmethod
    def from_numbers(cls, rows: Index, values: Array) -> Contents:
        return cls(rows, values, np.zeros(len(rows), np.int32))

    def select_cells(self, index: Index) -> Contents:
        return Contents(self.rows[index], self.values[index], self.codes[index])


@dataclass
class Source:
    """The origin of a document's data."""

    name: str = ""
    path: str | None = None
    sha256: str = ""
    options: ReadOptions = field(default_factory=ReadOptions)
    sheets: list[str] = field(default_factory=list)
    tables: int = 1
    skipped: list[tuple[int, str]] = field(default_factory=list)


class Document:
    """Modify only through `edits`. Reader threads must hold `lock`."""

    def __init__(self, table: Table, source: Source | None = None) -> None:
        self.table = table
        self.source = source or Source()
        self.project: str | None = None  # path of the project file
        self.project_version: FileVersion | None = None  # of that file, when last read or written
        self.state = np.zeros(len(table), np.uint8)
        self.source_row_count = len(table)  # later rows were added by the user
        self.order = np.zeros(0, np.intp)  # display order of the leading rows
        self.originals: dict[int, Contents] = {}  # pre-edit cells by column, rows ascending
        self.computed: dict[int, Node] = {}  # expressions over earlier columns
        self.fits: tuple[Setup, ...] = ()  # the current fit, then the pinned fits
        self.minima: list[list[list[float]]] = []  # as saved: by fit, series and parameter
        self.view = View()
        self.revision = 0  # counts changes to the data
        self._row_revisions: dict[int, int] = {}  # by row, the revision of its latest edit
        self._untracked_revision = 0  # the latest revision not recorded in `_row_revisions`
        self.groups: dict[int, list[tuple[float, int]]] = {}  # per-column cache of `series`
        self.lock = threading.RLock()

    @classmethod
    def from_table(cls, table: Table, source: Source | None = None) -> Document:
        """Create a document with a linear fit of the default columns and summary rows excluded."""
        document = cls(table, source)
        x, y = choose_default_columns(table) if len(table) else (0, 1)
        document.fits = (Setup((x,), (y,)),)
        document.state[table.summary_rows] = EXCLUDED
        return document

    @classmethod
    def create_blank(cls) -> Document:
        return cls.from_table(Table([Column(name, np.zeros(0)) for name in "xy"]))

    def __len__(self) -> int:
        return len(self.state)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "lock"}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state, lock=threading.RLock())

    def remove_rows(self, is_removed: Mask) -> None:
        """Clear the rows in `is_removed` permanently, without recording an edit."""
        self.state[is_removed] = INCLUDED
        for column in self.table.columns:
            column.values[is_removed] = math.nan
            if column.codes is not None:
                column.codes[is_removed] = 0
        self.groups.clear()

    @property
    def inputs(self) -> list[str | None]:
        """The paths that an export must not overwrite."""
        is_piped = self.source.name == "-" and not self.project
        return ["-" if is_piped else self.source.path, self.project]

    @property
    def setup(self) -> Setup:
        return self.fits[0]

    def get_column(self, column_index: int) -> Column:
        """Return the column at `column_index`; for ROW_NUMBER, a named column with no values."""
        return (
            Column(tr("row"), np.zeros(0)) if column_index < 0 else self.table.columns[column_index]
        )

    def get_values(self, column_index: int, rows: RowSelector = slice(None)) -> Array:
        if column_index != ROW_NUMBER:
            return self.table.columns[column_index].values[rows]
        row_indices = np.arange(*rows.indices(len(self))) if isinstance(rows, slice) else rows
        return np.add(row_indices, 1, dtype=np.float64)

    def get_contents(self, column_index: int, rows: Index) -> Contents:
        column = self.table.columns[column_index]
        cells = Contents.from_numbers(rows, column.values[rows])
        return cells if column.codes is None else cells._replace(codes=column.codes[rows])

    def is_editable(self, column_index: int) -> bool:
        return column_index != ROW_NUMBER and column_index not in self.computed

    def get_full_order(self) -> Index:
        trailing_rows = np.arange(len(self.order), len(self))
        return np.append(self.order, trailing_rows) if len(self.order) else trailing_rows

    def get_visible_rows(self) -> Index:
        order = self.get_full_order()
        return (
            order[self.state[order] != DELETED] if self.state.max(initial=0) == DELETED else order
        )

    def allocate_rows(self, count: int, before: int | None = None) -> Index:
        """Append `count` empty rows, in state DELETED until an edit includes them."""
        with self.lock:
            rows = np.arange(len(self), len(self) + count)
            if before is not None:
                order = self.get_full_order()
                self.order = np.insert(order, int((order == before).argmax()), rows)
            self.state = extend_array(self.state, len(self) + count, DELETED)
            self.table.extend_rows(len(self))
        return rows

    def write_cells(self, column_index: int, new: Contents) -> Contents:
        """Write `new`, record the source values in `originals`, and return the previous cells."""
        column = self.table.columns[column_index]
        old = self.get_contents(column_index, new.rows)
        column.values[new.rows] = new.values
        if column.codes is None and new.codes.any():
            column.codes = np.zeros(len(self), np.int32)
        if column.codes is not None:
            column.codes[new.rows] = new.codes
        versions = [self.originals.pop(column_index, old), old]
        joined = Contents(*map(np.concatenate, zip(*versions)))
        earliest = joined.select_cells(np.unique(joined.rows, return_index=True)[1])
        current = self.get_contents(column_index, earliest.rows)
        is_equal = (current.values == earliest.values) | np.isnan(current.values) & np.isnan(
            earliest.values
        )
        is_edited = (~is_equal | (current.codes != earliest.codes)) & (
            earliest.rows < self.source_row_count
        )
        if is_edited.any():
            self.originals[column_index] = earliest.select_cells(np.flatnonzero(is_edited))
        self.groups.pop(column_index, None)
        return old

    def increment_revision(self, rows: Index | None) -> None:
        """Increment `revision` for a change to `rows`; None means any row."""
        revision = self.revision + 1
        if rows is None or len(rows) + len(self._row_revisions) > _MAX_TRACKED_ROWS:
            self._row_revisions = {}
            self._untracked_revision = revision
        else:
            self._row_revisions = self._row_revisions | dict.fromkeys(rows.tolist(), revision)
        self.revision = revision

    def get_rows_changed_since(self, revision: int) -> Index | None:
        """Return the rows changed after `revision`, ascending; None if they were not tracked."""
        rows = sorted(row for row, latest in self._row_revisions.items() if latest > revision)
        return np.array(rows, np.intp) if revision >= self._untracked_revision else None

    def recompute_columns(self, rows: RowSelector) -> None:
        for column_index, tree in sorted(self.computed.items()):
            with np.errstate(all="ignore"):
                (values,) = Program([tree])(
                    {j: self.get_values(j, rows) for j in find_variables(tree)}
                )
            self.table.columns[column_index].values[rows] = np.where(
                np.isfinite(values), values, math.nan
            )
            self.groups.pop(column_index, None)

    def get_original_contents(self, column_index: int, rows: Index) -> Contents:
        """Return the unedited cells of column `column_index` at `rows`."""
        if column_index in self.computed:
            sources = {
                j: self.get_original_contents(j, rows).values
                for j in find_variables(self.computed[column_index])
            }
            with np.errstate(all="ignore"):
                return Contents.from_numbers(
                    rows, Program([self.computed[column_index]])(sources)[0] + 0.0 * rows
                )
        if column_index == ROW_NUMBER:
            return Contents.from_numbers(rows, self.get_values(column_index, rows))
        cells = self.get_contents(column_index, rows)
        if (originals := self.originals.get(column_index)) is not None:
            indices = np.searchsorted(originals.rows, rows).clip(max=len(originals.rows) - 1)
            is_edited = originals.rows[indices] == rows
            cells.values[is_edited], cells.codes[is_edited] = originals.select_cells(
                indices[is_edited]
            )[1:]
        return cells

    def get_original_texts(self, column_index: int, rows: Index) -> list[str]:
        column = self.get_column(column_index)
        _, values, codes = self.get_original_contents(column_index, rows)
        return [
            column.format_value(v) or column.texts[c]
            for v, c in zip(values.tolist(), codes.tolist())
        ]

    def get_edited_rows(self) -> Index:
        rows_by_column = [originals.rows for originals in list(self.originals.values())]
        rows = reduce(np.union1d, rows_by_column or [self.order[:0]])
        return rows[self.state[rows] != DELETED]

    def get_changes(self) -> dict[str, Index]:
        """Return the rows that differ from the source, by type of change."""
        flagged_rows = np.flatnonzero(self.state != INCLUDED)
        states = self.state[flagged_rows]
        return {
            "edited": self.get_edited_rows(),
            "excluded": flagged_rows[states == EXCLUDED],
            "held_out": flagged_rows[states == HELD_OUT],
            "added": self.source_row_count
            + np.flatnonzero(self.state[self.source_row_count :] != DELETED),
            "deleted": flagged_rows[(states == DELETED) & (flagged_rows < self.source_row_count)],
        }

    @property
    def excluded_summary_rows(self) -> Index:
        rows = self.table.summary_rows
        return rows[self.state[rows] == EXCLUDED]

    @property
    def has_row_changes(self) -> bool:
        """Whether the user changed any row, apart from including summary rows."""
        added = self.state[self.source_row_count :] != DELETED
        flagged_count = np.count_nonzero(self.state[: self.source_row_count]) - len(
            self.excluded_summary_rows
        )
        return bool(flagged_count or added.any() or len(self.get_edited_rows()))

    def count_changes(self) -> dict[str, int]:
        return {key: len(rows) for key, rows in self.get_changes().items()}
