"""Tick positions and labels."""

import math
from datetime import datetime, timedelta
from functools import lru_cache

from lsqgui.data.timescale import DAY, EPOCH, TimeScale
from lsqgui.export.rounding import format_significant
from lsqgui.render.frame import MAX_EXPONENT, Axis

Ticks = list[tuple[float, str]]
_CLOCK_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200)
_MONTH = 30.44 * DAY
_MIN_RELATIVE_STEP = 1e-15
_MIN_STEP = 1e-300
_MIN_STEP_SECONDS = 1e-6
_STEP_TOLERANCE_FACTOR = 0.999  # accepts a round step that is short only by rounding error
_LOG_TOLERANCE = 1e-9  # keeps floor(log10(step)) exact at powers of ten
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _round_step(min_step: float) -> float:
    unit = 10.0 ** math.floor(math.log10(min_step))
    return next(unit * m for m in (1, 2, 5, 10) if unit * m >= min_step * _STEP_TOLERANCE_FACTOR)


def _list_multiples(low: float, high: float, step: float) -> list[float]:
    return [i * step for i in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _compute_linear_ticks(low: float, high: float, count: float) -> Ticks:
    size = max(abs(low), abs(high))
    step = _round_step(max((high - low) / count, _MIN_RELATIVE_STEP * size, _MIN_STEP))
    if len(_list_multiples(low, high, step)) < 3 <= count and step > 10 * (
        _MIN_RELATIVE_STEP * size + _MIN_STEP
    ):
        step = _round_step(step * 0.39)
    digits = math.floor(math.log10(size or 1)) - math.floor(math.log10(step) + _LOG_TOLERANCE) + 1
    return [
        (v, format_significant(v, max(digits, 6 if size < 1e6 else 1)))
        for v in _list_multiples(low, high, step)
    ]


def _compute_log_ticks(low: float, high: float, count: float) -> Ticks:
    low = max(low, -MAX_EXPONENT)
    high = min(high, MAX_EXPONENT)
    if not low < high:
        return []
    if high - low < 0.8:
        return [
            (math.log10(v), text)
            for v, text in _compute_linear_ticks(10**low, 10**high, count)
            if v > 0
        ]
    if 3 * (high - low) <= count or high - low < 2:
        values = (m * 10.0**p for p in range(math.floor(low), math.ceil(high)) for m in (1, 2, 5))
        return [
            (math.log10(v), format_significant(v)) for v in values if low <= math.log10(v) <= high
        ]
    powers = _list_multiples(low, high, math.ceil((high - low) / count / 1.4))
    use_decimal = low > -4 and high < 5
    return [
        (p, format_significant(10.0**p) if use_decimal else "10" + str(p).translate(_SUPERSCRIPTS))
        for p in powers
    ]


def _compute_time_ticks(time: TimeScale, low: float, high: float, count: float) -> Ticks:
    first = time.to_seconds(low)
    last = time.to_seconds(high)
    min_step = (last - first) / count
    if time.dated and min_step > 14 * DAY:
        months = next((m for m in (1, 2, 3, 6) if m * _MONTH >= min_step), 0)
        months = months or 12 * math.ceil(_round_step(min_step / _MONTH / 12))
        month_indices = _list_multiples(
            first / _MONTH + 1970 * 12 - 1, last / _MONTH + 1970 * 12 + 1, months
        )
        starts = [datetime(int(m // 12), int(m % 12) + 1, 1) for m in month_indices]
        time_ticks = [
            ((d - EPOCH).total_seconds(), d.isoformat()[: 7 if months < 12 else 4]) for d in starts
        ]
    else:
        steps = (*_CLOCK_STEPS, DAY, 2 * DAY, 7 * DAY, 14 * DAY)
        step = next((s for s in steps if s >= min_step > 0.5), 0) or _round_step(
            max(min_step, _MIN_STEP_SECONDS)
        )
        time_ticks = []
        for seconds in _list_multiples(first, last, step):
            text = TimeScale(seconds, "seconds", dated=False).format_value(0.0)
            if time.dated:
                day, _, text = (EPOCH + timedelta(seconds=seconds)).isoformat().partition("T")
                text = text.rstrip("0") if "." in text else text
            text = text[:-3] if step >= 60 else text
            time_ticks.append((seconds, day if time.dated and not seconds % DAY else text))
    return [(float(time.to_value(float(s))), text) for s, text in time_ticks if first <= s <= last]


@lru_cache(maxsize=64)
def compute_ticks(axis: Axis, low: float, high: float, pixels: float, horizontal: bool) -> Ticks:
    """Return (position, label) pairs for `low` to `high`, in view coordinates."""
    count = max(pixels / 75, 3) if horizontal else max(pixels / 36, min(pixels / 17, 4.5), 2)
    if not 0 < high - low < math.inf:
        return []
    if axis.log:
        return _compute_log_ticks(low, high, count)
    if axis.time:
        try:
            return _compute_time_ticks(axis.time, low, high, count / 1.2)
        except ValueError, OverflowError:  # outside the range of `datetime`
            pass
    max_label_length = max(
        (len(text) for _, text in _compute_linear_ticks(low, high, count)), default=0
    )
    return _compute_linear_ticks(
        low, high, min(count, max(pixels / (8 * max_label_length + 16), 2)) if horizontal else count
    )
