"""Point edits shared by the plot, the table and the menus."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from lsqgui.data.table import Index
from lsqgui.document import edits
from lsqgui.document.document import DELETED, EXCLUDED, HELD_OUT, INCLUDED, Contents
from lsqgui.document.series import Series, build_series_list
from lsqgui.engine.sample import intersect_sorted, subsample_rows
from lsqgui.gui.controller import Controller
from lsqgui.messages import mark_for_translation, tr

STATE_NAMES = {
    INCLUDED: mark_for_translation("Include"),
    EXCLUDED: mark_for_translation("Exclude"),
    HELD_OUT: mark_for_translation("Hold Out as Test"),
    DELETED: mark_for_translation("Delete"),
}


def round_to_resolution(value: float, step: float) -> float:
    """Round `value` to the decimal position of a tenth of `step`."""
    return (
        round(float(value), 1 - math.floor(math.log10(step)))
        if 0 < step < math.inf
        else float(value)
    )


def set_state(controller: Controller, state: int, rows: Index | None = None) -> None:
    candidate_rows = controller.selection if rows is None else rows
    states = controller.document.state
    rows = controller.run_blocking_task(
        lambda: candidate_rows[states[candidate_rows] != state], len(candidate_rows)
    )
    if len(rows) and not controller.locked:
        controller.apply_edit(edits.SetRows(rows, state=state), tr(STATE_NAMES[state]))


def restore_points(controller: Controller) -> None:
    """Restore the original values of the selected rows, or of all rows if none is selected."""
    rows = controller.document.get_edited_rows()
    rows = intersect_sorted(rows, controller.selection) if len(controller.selection) else rows
    if len(rows) and not controller.locked:
        controller.apply_edit(edits.restore_rows(controller.document, rows), tr("Put Back"))


def move_point(controller: Controller, row: int, values: dict[int, float]) -> None:
    values = {j: v for j, v in values.items() if controller.document.is_editable(j)}
    if values and np.isfinite([*values.values()]).all() and not controller.locked:
        controller.apply_edit(edits.set_numbers(row, values), tr("Move Point"))


def get_selected_series(controller: Controller) -> Series:
    all_series = build_series_list(controller.document, controller.setup)
    return next(
        (item for item in all_series if item.get_present_mask(controller.selection[:1]).any()),
        all_series[0],
    )


def add_point(controller: Controller, x: float, y: float) -> None:
    """Add (`x`, `y`) to the selected series, with the median σ or weight."""
    document = controller.document
    setup = controller.setup
    series = get_selected_series(controller)
    if controller.locked or any(j in document.computed for j in (*setup.x, series.column)):
        return
    values = {}
    for j in (setup.weighting, setup.x_sigma):
        if j is not None and len(
            sampled_values := document.get_values(j, subsample_rows(len(document), 999))
        ):
            sampled_values = np.sort(sampled_values[~np.isnan(sampled_values)])
            values[j] = (
                sampled_values[len(sampled_values) // 2] if len(sampled_values) else math.nan
            )
    values |= {setup.x[0]: x, series.column: y}
    values = {j: value for j, value in values.items() if document.is_editable(j)}
    edit = edits.set_numbers(
        controller.run_blocking_task(partial(document.allocate_rows, 1)), values, INCLUDED
    )
    if series.group and setup.group is not None and document.is_editable(setup.group):
        value, code = series.group
        label = Contents(
            edit.rows, np.array([math.nan if code else value]), np.array([code], np.int32)
        )
        edit = replace(edit, cells={**edit.cells, setup.group: label})
    controller.apply_edit(edit, tr("Add Point"))


def insert_row(controller: Controller) -> None:
    """Insert a row above the selection, or append one if nothing is selected."""
    if not controller.locked:
        before = int(controller.selection[0]) if len(controller.selection) else None
        edit = controller.run_blocking_task(
            partial(edits.insert_rows, controller.document, 1, before)
        )
        controller.apply_edit(edit, tr("Insert Row"))
        controller.select_rows(edit.rows)
