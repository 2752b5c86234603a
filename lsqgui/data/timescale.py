"""Dates and times as numbers: elapsed units since an origin."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from lsqgui.messages import format_message

DAY = 86400.0
UNITS = {"days": DAY, "hours": 3600.0, "minutes": 60.0, "seconds": 1.0}
EPOCH = datetime(1970, 1, 1)
Numbers = TypeVar("Numbers", float, NDArray[np.float64])


@dataclass(frozen=True)
class TimeScale:
    origin: float  # seconds since 1970, or since midnight for a time without a date
    unit: str
    dated: bool = True
    colon_format: str = "hh:mm"  # how the column's cells such as 1:30 were read

    @classmethod
    def from_seconds(
        cls, seconds: NDArray[np.float64], dated: bool, colon_format: str = "hh:mm"
    ) -> TimeScale:
        """Use min(`seconds`) as origin, and the largest unit that the range spans twice."""
        first, last = float(np.nanmin(seconds)), float(np.nanmax(seconds))
        has_whole_days = dated and not np.nanmax(seconds % DAY)
        candidate_units = (name for name, length in UNITS.items() if last - first >= 2 * length)
        unit = "days" if has_whole_days else next(candidate_units, "seconds")
        return cls(float(math.floor(first)), unit, dated, colon_format)

    def to_value(self, seconds: Numbers) -> Numbers:
        # Epoch seconds have microsecond precision; rounding to it restores values such as 0.1 s.
        return np.round(seconds - self.origin, 6 if self.dated else 9) / UNITS[self.unit]

    def to_seconds(self, value: Numbers) -> Numbers:
        return value * UNITS[self.unit] + self.origin

    def format_value(self, value: float) -> str:
        seconds = round(self.to_seconds(value), 6)
        try:
            timestamp = EPOCH + timedelta(seconds=seconds if self.dated else abs(seconds))
        except OverflowError:
            return f"{value:g} {self.unit}"
        fraction = f".{timestamp.microsecond:06}".rstrip("0").rstrip(".")
        if not self.dated:
            sign = "-" if seconds < 0 else ""
            return f"{sign}{int(abs(seconds) // 3600):02}:{timestamp:%M:%S}{fraction}"
        if self.unit == "days" and not seconds % DAY:
            return timestamp.date().isoformat()
        return timestamp.isoformat(" ", "seconds") + fraction

    def describe_unit(self) -> str:
        return format_message(f"{self.unit}_since", {"origin": self.format_value(0.0)})
