"""Transferring fit configurations between documents, for Reload and Apply to Files."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

import numpy as np

from lsqgui.data.table import Column, Table
from lsqgui.data.units import get_conversion_factor, split_unit
from lsqgui.document.document import DELETED, Contents, Document
from lsqgui.document.edits import SetColumn
from lsqgui.document.setup import ROW_NUMBER, Setup
from lsqgui.engine.expression.tree import find_variables, make_variable, substitute_nodes


def copy_configuration(document: Document) -> Document:
    """Return a copy of `document` without its rows, unaffected by later edits."""
    empty = np.zeros(0)
    columns = [replace(column, values=empty, codes=None) for column in document.table.columns]
    copy = Document(Table(columns), document.source)
    copy.computed = dict(document.computed)
    copy.fits = document.fits
    copy.view = document.view
    return copy


def _has_same_cells(old: Document, old_index: int, new: Document, new_index: int) -> bool:
    """Whether column `new_index` starts with the unedited values of column `old_index`."""
    if not 0 < old.source_row_count <= new.source_row_count:
        return False
    original_values = old.get_original_contents(old_index, np.arange(old.source_row_count)).values
    return np.array_equal(
        original_values, new.get_values(new_index, slice(old.source_row_count)), equal_nan=True
    )


def _find_column(old: Document, new: Document, index: int, is_reload: bool) -> int:
    """Match column `index` by label; if `is_reload`, also by unitless name or by its values."""
    label = old.get_column(index).label
    labels = [column.label for column in new.table.columns]
    if label in labels:
        return labels.index(label)
    if is_reload:
        names = [split_unit(other)[0] for other in labels]
        if names.count(name := split_unit(label)[0]) == 1:
            return names.index(name)
        if index < len(labels) - len(new.computed) and _has_same_cells(old, index, new, index):
            return index
    return new.table.find_column("name:" + label, is_strict=True)


def _get_converter(old_column: Column, new_column: Column) -> Callable[[float], float] | None:
    """Return a converter from `old_column` to `new_column` values; None for incompatible units."""
    if (source := old_column.time) and (target := new_column.time):
        return lambda value: float(target.to_value(source.to_seconds(value)))
    if old_column.time or new_column.time:
        return None
    factor = get_conversion_factor(split_unit(old_column.label)[1], split_unit(new_column.label)[1])
    return None if factor is None else lambda value: float(Decimal(repr(value)) * factor)


def transfer_fits(old: Document, new: Document, is_reload: bool = False) -> Document:
    """Copy the fits of `old` to `new`. Ranges and readings are unit-converted or dropped."""
    indices = {ROW_NUMBER: ROW_NUMBER}

    def map_index(j: int) -> int:
        if j not in indices and (tree := old.computed.get(j)):
            substitutions = {
                make_variable(k): make_variable(map_index(k)) for k in find_variables(tree)
            }
            column = old.get_column(j)
            indices[j] = len(new.table.columns)
            SetColumn(
                indices[j], column.name, column.unit, substitute_nodes(tree, substitutions)
            ).apply(new)
        elif j not in indices:
            indices[j] = _find_column(old, new, j, is_reload)
        return indices[j]

    def convert_setup(setup: Setup) -> Setup:
        *x_converters, y_converter = (
            _get_converter(old.get_column(j), new.get_column(map_index(j)))
            for j in (*setup.x, setup.y[0])
        )
        convert_x = x_converters[0]
        valid_converters = [*filter(None, x_converters)]
        points = setup.predict if len(valid_converters) == len(setup.x) else ()
        weighting, x_sigma, group = (
            None if j is None else map_index(j)
            for j in (setup.weighting, setup.x_sigma, setup.group)
        )
        return replace(
            setup,
            x=tuple(map(map_index, setup.x)),
            y=tuple(map(map_index, setup.y)),
            weighting=weighting,
            x_sigma=x_sigma,
            group=group,
            range=(convert_x(setup.range[0]), convert_x(setup.range[1]))
            if convert_x and setup.range
            else None,
            predict=tuple(
                tuple(f(value) for f, value in zip(valid_converters, point)) for point in points
            ),
            invert=tuple(map(y_converter, setup.invert)) if y_converter else (),
        )

    for j in sorted(old.computed):
        map_index(j)
    new.fits = tuple(map(convert_setup, old.fits))
    new.view = replace(old.view, limits=())
    return new


def transfer_edits(old: Document, new: Document) -> bool:
    """Apply the row edits of `old` to `new`; return False if the source rows have changed."""
    source_indices = [j for j in range(len(old.table.columns)) if j not in old.computed]
    if len(source_indices) != len(new.table.columns) - len(new.computed):
        return False
    if not all(_has_same_cells(old, j, new, j) for j in source_indices):
        return False
    added_rows = old.source_row_count + np.flatnonzero(old.state[old.source_row_count :] != DELETED)
    old_rows = np.append(old.get_edited_rows(), added_rows)
    new_rows = np.append(old.get_edited_rows(), new.allocate_rows(len(added_rows)))
    for j in source_indices:
        _, values, codes = old.get_contents(j, old_rows)
        texts = old.get_column(j).texts
        column = new.get_column(j)
        new_codes = np.array([column.intern_text(texts[code]) for code in codes.tolist()], np.int32)
        new.write_cells(j, Contents(new_rows, values, new_codes))
    new.state[: old.source_row_count] = old.state[: old.source_row_count]
    new.state[new_rows] = old.state[old_rows]
    new.recompute_columns(slice(None))
    return True
