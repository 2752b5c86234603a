"""Undoable document edits. `apply` returns the inverse edit."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lsqgui.data.table import Column, Index
from lsqgui.document.document import DELETED, INCLUDED, Contents, Document
from lsqgui.document.setup import Setup
from lsqgui.engine.expression.parse import parse_calculation, strip_unit_suffix
from lsqgui.engine.expression.tree import Node


class Edit(Protocol):
    def apply(self, document: Document) -> Edit: ...


@dataclass(frozen=True)
class SetRows:
    """Set the `cells` of some columns, the row `state`, or both, at `rows`."""

    rows: Index
    cells: Mapping[int, Contents] = field(default_factory=dict)
    state: NDArray[np.uint8] | int | None = None

    def apply(self, document: Document) -> SetRows:
        cells = {
            position: document.write_cells(position, new) for position, new in self.cells.items()
        }
        state = None
        if self.state is not None:
            state, document.state[self.rows] = document.state[self.rows], self.state
            if np.any((state == DELETED) != (self.state == DELETED)):
                document.groups.clear()
        document.recompute_columns(self.rows)
        document.increment_revision(self.rows)
        return SetRows(self.rows, cells, state)


@dataclass(frozen=True)
class SetFits:
    fits: tuple[Setup, ...]

    def apply(self, document: Document) -> SetFits:
        old, document.fits = document.fits, self.fits
        return SetFits(old)


@dataclass(frozen=True)
class SetOrder:
    order: Index

    def apply(self, document: Document) -> SetOrder:
        old, document.order = document.order, self.order
        return SetOrder(old)


@dataclass(frozen=True)
class SetColumn:
    """Set the name and unit of column `position`, and the `formula` of a computed column.

    A `position` equal to the column count appends a column; `name=None` removes the last column.
    """

    position: int
    name: str | None
    unit: str = ""
    formula: Node | None = None

    def apply(self, document: Document) -> SetColumn:
        columns = document.table.columns
        position = self.position
        if position == len(columns):
            inverse = SetColumn(position, None)
            columns.append(Column("", np.full(len(document), math.nan)))
        else:
            column = columns[position]
            inverse = SetColumn(position, column.name, column.unit, document.computed.get(position))
        document.computed.pop(position, None)
        document.groups.pop(position, None)
        if self.name is None:
            columns.pop()
        else:
            columns[position].name, columns[position].unit = self.name, self.unit
        if self.formula is not None:
            document.computed[position] = self.formula
            document.recompute_columns(slice(None))
        document.increment_revision(None)
        return inverse


@dataclass(frozen=True)
class CompositeEdit:
    edits: Sequence[Edit]

    def apply(self, document: Document) -> CompositeEdit:
        return CompositeEdit([edit.apply(document) for edit in self.edits][::-1])


def flatten_edit(edit: Edit) -> list[Edit]:
    return (
        [p for e in edit.edits for p in flatten_edit(e)]
        if isinstance(edit, CompositeEdit)
        else [edit]
    )


def count_written_rows(edit: Edit, document: Document) -> int:
    return sum(
        len(part.rows) if isinstance(part, SetRows) else len(document)
        for part in flatten_edit(edit)
        if isinstance(part, SetRows) or (isinstance(part, SetColumn) and part.formula is not None)
    )


def set_numbers(rows: ArrayLike, values: Mapping[int, Any], state: int | None = None) -> SetRows:
    index = np.atleast_1d(np.asarray(rows, np.intp))
    cells = {
        j: Contents.from_numbers(index, np.full(len(index), v, float)) for j, v in values.items()
    }
    return SetRows(index, cells, state)


def insert_rows(document: Document, count: int, before: int | None = None) -> SetRows:
    return SetRows(document.allocate_rows(count, before), state=INCLUDED)


def restore_rows(document: Document, rows: Index) -> SetRows:
    return SetRows(rows, {j: document.get_original_contents(j, rows) for j in document.originals})


def sort_rows(document: Document, position: int, descending: bool) -> SetOrder:
    """Stable sort by column `position`: numbers first, then texts, then empty cells."""
    column = document.get_column(position)
    order = document.get_full_order()
    values = document.get_values(position, order)
    ranks = np.argsort(-values if descending else values, kind="stable")
    if column.codes is not None:
        sorted_codes = sorted(
            range(1, len(column.texts)), key=lambda code: column.texts[code].casefold()
        )
        text_ranks = np.argsort([*sorted_codes[:: -1 if descending else 1], 0])
        non_numeric = ranks[np.count_nonzero(~np.isnan(values)) :]
        non_numeric[:] = non_numeric[
            np.argsort(text_ranks[column.codes[order[non_numeric]]], kind="stable")
        ]
    return SetOrder(order[ranks])


def compute_column(document: Document, text: str, position: int | None = None) -> SetColumn:
    """Parse `text`, as "ln(y)" or "name = ln(y)". x and y default to the current fit's columns."""
    position = len(document.table.columns) if position is None else position
    setup = document.setup
    preceding_columns = list(enumerate(document.table.columns[:position]))
    names = {name: j for name, j in (("x", setup.x[0]), ("y", setup.y[0])) if 0 <= j < position}
    names |= {strip_unit_suffix(column.name): j for j, column in reversed(preceding_columns)}
    names |= {name: j for j, column in preceding_columns for name in (column.name, column.label)}
    name, equals, _ = text.partition("=")
    has_name = equals and name.strip().isidentifier()
    return SetColumn(
        position, (name if has_name else text).strip(), "", parse_calculation(text, names)
    )
