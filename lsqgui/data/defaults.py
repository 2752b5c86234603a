"""Heuristics for the default x and y columns."""

import re
from collections.abc import Collection

import numpy as np

from lsqgui.data.table import Column, Table

# A column of consecutive integers is still an x candidate with one of these names, or a unit.
_PREDICTOR_NAME = re.compile(
    r"x\d*|t|(?:time|day|week|month|year|hour|minute|second|age|dose|conc|cycle|epoch|step)\w*"
    r"|时间|天数?|浓度|剂量|.+[(\[（/].+",
    re.IGNORECASE,
)
_COUNTER_NAME = re.compile(
    r"#|no\.?|nr\.?|id|idx|index|row|record|pt|point|scan|序号|编号", re.IGNORECASE
)
_UNCERTAINTY_NAME = re.compile(
    r"(?:s|d|u|e|σ|δ|Δ)_?[xy]|σ|w|(?:.*[\W_]|[xy])?(?:sigma|sd|sem?|std\w*|err\w*|unc\w*|weights?)"
    r"(?:[\W_].*)?|.*(?:误差|标准差|不确定度| ±)",
    re.IGNORECASE,
)


def _is_counter(column: Column) -> bool:
    values = column.values
    has_counter_name = bool(_COUNTER_NAME.fullmatch(column.name))
    return (
        not column.time
        and len(values) > 1
        and (values[0] in (0, 1) or has_counter_name)
        and values[-1] == values[0] + len(values) - 1
        and bool((np.diff(values) == 1).all())
        and (
            has_counter_name
            or not any(
                map(_PREDICTOR_NAME.fullmatch, (column.label, column.name.rpartition(" ")[2]))
            )
        )
    )


def choose_default_columns(
    table: Table, x: int | None = None, y: int | None = None, reserved: Collection[int] = ()
) -> tuple[int, int]:
    """Choose `x` and `y`, if None, from columns not in `reserved`. x = -1 is the row number."""
    if x is not None and y is not None:
        return x, y
    columns = table.columns
    counts = [np.count_nonzero(~np.isnan(column.values)) for column in columns]
    numeric = [j for j, count in enumerate(counts) if count and not columns[j].is_text]
    numeric = [j for j in numeric if j in (x, y) or j not in reserved]
    max_count = max(counts)
    populated = [j for j in numeric if 5 * counts[j] > max_count]

    if columns[0].is_text and counts[2:3] == [0] and counts[1] < max_count and len(populated) > 2:
        populated = [j for j in populated if j != 1]  # key-value metadata beside the table

    def is_varying(j: int) -> bool:
        return bool(np.nanmin(columns[j].values) < np.nanmax(columns[j].values))

    def is_uncertainty(j: int) -> bool:
        name = columns[j].name
        return bool(_UNCERTAINTY_NAME.fullmatch(name)) and not name.lower().startswith("weight")

    # A filter is skipped if it would leave fewer than two columns.
    candidates = populated if len(populated) > 1 or not numeric else numeric
    for predicate in (
        is_varying,
        lambda j: not is_uncertainty(j),
        lambda j: not _is_counter(columns[j]),
    ):
        if len(matches := [j for j in candidates if predicate(j)]) > 1:
            candidates = matches
    candidates = candidates or list(range(len(columns)))

    if x is None:
        others = [j for j in candidates if j != y]
        time_columns = [j for j in others if columns[j].time]
        x = others[0] if others and (y is not None or len(others) > 1) else -1
        if x >= 0 and time_columns and time_columns[0] in others[:2]:
            datetime_columns = [j for j in time_columns if columns[j].name.count(" + ")]
            x = (datetime_columns or time_columns)[0]
        elif y is None and [columns[j].name.lower() for j in others[:2]] == ["y", "x"]:
            x = others[1]
    if y is None:
        others = [j for j in candidates if j != x] or candidates
        others = [j for j in others if not columns[j].time] or others
        suffix_match = re.fullmatch(r"x(\w+)", columns[x].name.lower()) if x >= 0 else None
        paired = [
            j for j in others if suffix_match and columns[j].name.lower() == "y" + suffix_match[1]
        ]
        y = (paired or others)[0]
    return x, y
