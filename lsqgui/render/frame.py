"""Axes, and the mapping from data to pixels."""

import math
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from lsqgui.data.timescale import TimeScale
from lsqgui.engine.sample import Array

Limits = tuple[float, float, float, float]  # left, right, bottom, top; logarithms on a log axis
# Bounds on axis limits that keep the pixel mapping within float64's range and precision.
MAX_EXPONENT = 300
MAX_MAGNITUDE = 1e300
MIN_SPAN = 1e-290
_MIN_RELATIVE_MARGIN = 1e-14
_LOG_EDGE_PIXELS = 7  # inset at which a log axis draws non-positive values


class Axis(NamedTuple):
    label: str = ""
    log: bool = False
    time: TimeScale | None = None

    def to_view(self, values: Any) -> Any:
        if not self.log:
            return values
        with np.errstate(all="ignore"):
            return np.log10(np.maximum(values, 0))

    def to_data(self, view: Any) -> Any:
        return 10.0 ** np.clip(view, -MAX_EXPONENT, MAX_EXPONENT) if self.log else view

    def compute_extent(self, values: Array) -> tuple[float, float]:
        """Return the range of `values` in view coordinates, or (inf, -inf) if none is drawable."""
        low = np.fmin.reduce(values, initial=np.inf)
        high = np.fmax.reduce(values, initial=-np.inf)
        if math.isinf(low) or math.isinf(high) or (self.log and low <= 0):
            values = values[np.isfinite(values) & (values > (0 if self.log else -np.inf))]
            low = values.min(initial=np.inf)
            high = values.max(initial=-np.inf)
        return (
            (float(self.to_view(low)), float(self.to_view(high)))
            if low <= high
            else (math.inf, -math.inf)
        )


def pad_interval(low: float, high: float, fraction: float = 0.06) -> tuple[float, float]:
    if not low <= high:
        return 0.0, 10.0
    low = max(low, -MAX_MAGNITUDE)
    high = min(high, MAX_MAGNITUDE)
    margin = fraction * (high - low) if high > low else abs(low) / 10 or 1.0
    margin = max(margin, _MIN_RELATIVE_MARGIN * abs(low), MIN_SPAN)
    return low - margin, high + margin


class Frame(NamedTuple):
    x: Axis
    y: Axis
    limits: Limits
    left: float
    top: float
    width: float
    height: float

    @property
    def rect(self) -> QRectF:
        return QRectF(self.left, self.top, self.width, self.height)

    def to_pixel_x(self, x: Any) -> Any:
        low, high = self.limits[:2]
        with np.errstate(all="ignore"):
            pixels = self.x.to_view(x) - float(low)
            pixels *= self.width / (high - low)
            pixels += self.left
            return np.where(x <= 0, self.left + _LOG_EDGE_PIXELS, pixels) if self.x.log else pixels

    def to_pixel_y(self, y: Any, pin: bool = True) -> Any:
        """Map `y` to pixels. On a log axis, y ≤ 0 maps to the edge if `pin`, else to infinity."""
        low, high = self.limits[2:]
        with np.errstate(all="ignore"):
            pixels = self.y.to_view(y) - float(high)
            pixels *= self.height / (low - high)
            pixels += self.top
            return (
                np.where(y <= 0, self.top + self.height - _LOG_EDGE_PIXELS, pixels)
                if self.y.log and pin
                else pixels
            )

    def pixel_to_view(self, pixel_x: Any, pixel_y: Any) -> tuple[Any, Any]:
        left, right, bottom, top = self.limits
        return (
            left + (pixel_x - self.left) / self.width * (right - left),
            top + (pixel_y - self.top) / self.height * (bottom - top),
        )

    def pixel_to_data(self, pixel_x: Any, pixel_y: Any) -> tuple[Any, Any]:
        x, y = self.pixel_to_view(pixel_x, pixel_y)
        return self.x.to_data(x), self.y.to_data(y)
