"""Parsing a single value entered by the user."""

import math
from contextlib import suppress

from lsqgui.common.problems import FitError
from lsqgui.data import dates, kinds
from lsqgui.data.cells import CellReader
from lsqgui.data.kinds import Cells
from lsqgui.data.options import AmbiguousInputError, ReadOptions
from lsqgui.data.times import choose_date_order, convert_two_fields
from lsqgui.data.timescale import TimeScale


def _read_seconds(cells: Cells, time: TimeScale) -> float:
    """Return the seconds of the single cell in `cells`; NaN unless its kind matches `time`."""
    kind = cells.kinds[0]
    if kind < kinds.CLOCK or kind == kinds.MONTH_NUMBER or time.dated != (kind >= kinds.DATE):
        return math.nan
    if kind == kinds.TWO_FIELDS:
        return float(convert_two_fields(cells, time.colon_format)[0])
    if kind < kinds.SLASHED_DATE:
        return float(cells.values[0])
    with suppress(AmbiguousInputError):
        return float(
            dates.parse_in_field_order(cells, choose_date_order("", cells, ReadOptions()))[0]
        )
    return math.nan


def parse_typed_value(text: str, time: TimeScale | None, default: float | None = None) -> float:
    """Parse `text`; NaN if it is empty. Dates require the column's `time` scale.

    Non-numeric text returns `default`, or raises `FitError` if `default` is None.
    """
    cells = CellReader(comma_decimals=True).read([text])
    kind, value = int(cells.kinds[0]), float(cells.values[0])
    if kind <= kinds.MISSING:
        return math.nan
    if kinds.PLAIN <= kind < kinds.COMMA_OR_GROUP:
        return value
    if default is not None:
        return default
    if kind == kinds.COMMA_OR_GROUP:
        decimal = f"{value:.3f}"
        raise FitError("unclear_number", text=text, decimal=decimal, whole=decimal.replace(".", ""))
    if time is None:
        raise FitError("not_a_number", text=text)
    if math.isnan(seconds := _read_seconds(cells, time)):
        raise FitError("not_a_time", text=text, example=time.format_value(0.0))
    return float(time.to_value(seconds))
