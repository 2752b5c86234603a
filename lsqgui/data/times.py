"""Parsing date, time and ratio columns, using the column name and all cells as context."""

import math
import re

import numpy as np

from lsqgui.common.problems import Problem
from lsqgui.data import dates, kinds
from lsqgui.data.kinds import Cells
from lsqgui.data.options import DATE_ORDERS, AmbiguousInputError, ReadOptions
from lsqgui.data.table import Array, Column, Table
from lsqgui.data.timescale import DAY, TimeScale

_DATE_NAME = re.compile(r"date|datum|day|time|日期|时间", re.IGNORECASE)
_COLON_NAMES = {
    "hh:mm": r"(?<![a-z])(?:h+|hrs?|hours?|std)(?![a-z])|小时|时[:：]分",
    "mm:ss": r"(?<![a-z])(?:m+:s+|min(?:ute)?s?|s|sec(?:ond)?s?)(?![a-z])|分钟|分[:：]秒",
    "ratio": r"dilut|diluc|verdünn|ratio\b|tit(?:er|re)|稀释|滴度|比例",
}
# Seconds since 1970 of a spreadsheet's day 0, and of the day after its fictitious 29 February 1900.
_SERIAL_ORIGIN = -25568 * DAY
_SERIAL_MARCH = _SERIAL_ORIGIN + 60 * DAY
_MAX_ELAPSED = 4000 * DAY


def choose_date_order(name: str, cells: Cells, options: ReadOptions) -> str:
    if options.date_order:
        return options.date_order
    seconds_by_order = {order: dates.parse_in_field_order(cells, order) for order in DATE_ORDERS}
    valid_counts = {
        order: np.count_nonzero(~np.isnan(seconds)) for order, seconds in seconds_by_order.items()
    }
    orders = [order for order in DATE_ORDERS if valid_counts[order] == max(valid_counts.values())]
    if not valid_counts[orders[0]]:
        return orders[0]
    spans = {
        order: np.nanmax(seconds_by_order[order]) - np.nanmin(seconds_by_order[order])
        for order in orders
    }
    if "ymd" in orders and spans["ymd"] > 4 * min(spans.values()):
        orders.remove("ymd")  # ymd would spread the days of one month over decades
    is_dotted = "dmy" in orders and (cells.kinds == kinds.DOTTED_DATE).all()
    if is_dotted and "mdy" in orders:
        orders.remove("mdy")
    if all(
        np.array_equal(seconds_by_order[order], seconds_by_order[orders[0]], True)
        for order in orders
    ):
        return orders[0]
    code = int(cells.codes[np.argmax(seconds_by_order[orders[0]] != seconds_by_order[orders[-1]])])
    example = dates.format_ambiguous_cell(kinds.SLASHED_DATE, 0, code)
    raise AmbiguousInputError(
        "ambiguous_date", column=name, example=example, option="date_order", choices=tuple(orders)
    )


def _choose_colon_format(label: str, cells: Cells) -> str:
    """Return "hh:mm", "mm:ss" or "ratio" for cells such as 1:30, or raise if ambiguous."""
    is_ambiguous = cells.kinds == kinds.TWO_FIELDS
    left = cells.values[is_ambiguous]
    right, digit_count = np.divmod(cells.codes[is_ambiguous], 10)
    is_invalid_time = (right > 59) | (digit_count != 2)
    label_formats = [
        key for key, pattern in _COLON_NAMES.items() if re.search(pattern, label.lower())
    ]
    has_constant_side = not np.ptp(left) or (right == 1).all()
    if (is_invalid_time.any() and has_constant_side) or (digit_count > 2).any():
        return "ratio"
    if label_formats:
        return label_formats[0]
    choices = ("hh:mm", "mm:ss")
    steps = np.unique(right)
    if (left == 1).all() and len(steps) > 2 and steps[0] and not np.ptp(steps[1:] / steps[:-1]):
        choices = ("ratio", "hh:mm")  # a serial dilution, or times at doubling intervals
    clocks = cells.values[cells.kinds == kinds.CLOCK]
    if len(clocks) and 23 < left.max() < 60 and 3600 <= clocks.min() < DAY:  # 59:30, 1:00:00
        return "mm:ss"
    if left.max() <= 24 and "ratio" not in choices:
        return "hh:mm"
    index = int(np.flatnonzero(is_ambiguous)[left.argmax()])
    example = dates.format_ambiguous_cell(kinds.TWO_FIELDS, cells.values[index], cells.codes[index])
    raise AmbiguousInputError(
        "ambiguous_colon", column=label, example=example, option="colon_format", choices=choices
    )


def convert_two_fields(cells: Cells, colon_format: str) -> Array:
    """Convert TWO_FIELDS `cells` to seconds or ratios, according to `colon_format`."""
    left, right = cells.values, cells.codes // 10
    if colon_format == "ratio":
        return left / np.where(right > 0, right, math.nan)
    count = np.copysign(np.abs(left) * 60 + np.where(right < 60, right, math.nan), left)
    return count * 60 if colon_format == "hh:mm" else count


def _read_month_numbers(column: Column, cells: Cells, options: ReadOptions) -> Array | None:
    """Return seconds for cells such as Nov-24; if 24 is a day, fill `column` and return None."""
    is_ambiguous = cells.kinds == kinds.MONTH_NUMBER
    months, numbers = np.divmod(cells.codes[is_ambiguous].astype(np.int64), 100)
    order = options.date_order
    could_be_days = ((numbers > 0) & (numbers < 32)).all()
    if order is None and could_be_days and ((np.diff(months) == 0) & (np.diff(numbers) != 0)).any():
        example = dates.format_ambiguous_cell(kinds.MONTH_NUMBER, 0, cells.codes[is_ambiguous][0])
        arguments = {"column": column.name, "example": example, "option": "date_order"}
        raise AmbiguousInputError("ambiguous_date.month", choices=("ymd", "mdy"), **arguments)
    if order != "mdy" or not could_be_days:
        return dates.compute_epoch_seconds(dates.expand_year(numbers), months, np.ones_like(months))
    first_year = 2000 if ((months == 2) & (numbers == 29)).any() else 2001
    new_years = np.cumsum(np.diff(months, prepend=months[0]) < -6)
    first_year -= int(new_years[-1]) if first_year == 2000 else 0
    seconds = dates.compute_epoch_seconds(first_year + new_years, months, numbers)
    origin = dates.compute_epoch_seconds(*np.array([[first_year], [1], [1]]))
    column.values[:] = math.nan
    column.values[is_ambiguous] = (seconds - origin) / DAY + 1
    column.unit = "d"
    return None


def _unwrap_midnight(seconds: Array) -> bool:
    is_valid = ~np.isnan(seconds)
    steps = np.diff(seconds[is_valid], prepend=seconds[is_valid][:1])
    midnights = steps < -DAY / 2
    if not (midnights.any() and (steps[~midnights] >= 0).all() and np.nanmax(seconds) < DAY):
        return False
    seconds[is_valid] += DAY * np.cumsum(midnights)
    return True


def read_times(column: Column, cells: Cells, options: ReadOptions, notes: list[Problem]) -> None:
    """Fill `column` from `cells`, most of which have a kind >= CLOCK."""
    seconds = np.where(cells.kinds >= kinds.CLOCK, cells.values, math.nan)
    colon_format = "hh:mm"
    if len(rows := np.flatnonzero(cells.kinds == kinds.TWO_FIELDS)):
        colon_format = options.colon_format or _choose_colon_format(column.label, cells)
        seconds[rows] = convert_two_fields(cells.select_cells(rows), colon_format)
        if colon_format != "hh:mm":
            code = "ratios" if colon_format == "ratio" else "minutes_and_seconds"
            notes.append(Problem(code, name=column.name))
        if colon_format == "ratio":
            column.values = np.where(cells.kinds < kinds.PAIR, cells.values, math.nan)
            column.values[rows] = seconds[rows]
            return
    if len(rows := np.flatnonzero(cells.kinds == kinds.MONTH_NUMBER)):
        if (months := _read_month_numbers(column, cells, options)) is None:
            return
        seconds[rows] = months
    if len(rows := np.flatnonzero(cells.kinds >= kinds.SLASHED_DATE)):
        order = choose_date_order(column.name, cells.select_cells(rows), options)
        seconds[rows] = dates.parse_in_field_order(cells.select_cells(rows), order)
        notes.append(Problem(f"dates_{order}"))
    is_date = cells.kinds >= kinds.DATE
    is_clock = ~is_date & ~np.isnan(seconds)
    if is_date.any() and is_clock.any():
        elapsed = (
            seconds[is_date]
            - _SERIAL_ORIGIN
            + np.where(seconds[is_date] >= _SERIAL_MARCH, DAY, 0.0)
        )
        if ((elapsed >= 0) & (elapsed < _MAX_ELAPSED)).all():  # spreadsheet durations over 24 h
            seconds[is_date] = elapsed
            is_date[:] = False
        else:
            seconds[is_clock] = math.nan
    elif is_clock.any() and _unwrap_midnight(seconds):
        notes.append(Problem("past_midnight"))
    _set_times(column, seconds, bool(is_date.any()), colon_format)


def _set_times(column: Column, seconds: Array, has_date: bool, colon_format: str = "hh:mm") -> None:
    column.values = seconds
    if not np.isnan(seconds).all():
        column.time = TimeScale.from_seconds(seconds, has_date, colon_format)
        column.values = column.time.to_value(seconds)
        column.unit = ""


def read_compact_dates(column: Column) -> None:
    """Convert YYYYMMDD integers in place if the name of `column` suggests a date."""
    if not _DATE_NAME.search(column.name):
        return
    is_valid = ~np.isnan(column.values)
    numbers = column.values[is_valid]
    if len(numbers) and ((numbers > 18e6) & (numbers < 22e6) & (numbers % 1 == 0)).all():
        digits = numbers.astype(np.int64)
        seconds = dates.compute_epoch_seconds(digits // 10**4, digits // 100 % 100, digits % 100)
        if not np.isnan(seconds).any():
            column.values[is_valid] = seconds
            _set_times(column, column.values, has_date=True)


def join_date_and_time(table: Table) -> None:
    """Append the sum of the first adjacent date and time-of-day columns to `table`."""
    for days, clock in zip(table.columns, table.columns[1:]):
        if days.time and clock.time and days.time.dated and not clock.time.dated:
            midnight = days.time.to_seconds(days.values)
            if not np.nanmax(midnight % DAY):
                joined = Column(f"{days.name} + {clock.name}", midnight)
                _set_times(joined, midnight + clock.time.to_seconds(clock.values) % DAY, True)
                table.columns.append(joined)
                return
