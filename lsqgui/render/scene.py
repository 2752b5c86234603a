"""The contents of one plot, independent of the frame in which it is painted."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor

from lsqgui.engine.sample import Array, subsample_rows
from lsqgui.render.canvas import SOLID, Canvas, Marker
from lsqgui.render.frame import Axis, Frame, Limits, pad_interval
from lsqgui.render.points import PointLayer
from lsqgui.render.theme import apply_opacity
from lsqgui.render.ticks import compute_ticks

Mark = Callable[[Canvas], None]
_MAX_LEGEND_LINES = 14
_SWATCH_WIDTH = 26
_LOG_EDGE_FRACTION = 0.08  # of a log axis, reserved for non-positive values


class LegendEntry(NamedTuple):
    """One row of the legend."""

    text: str
    line: str = ""
    style: Qt.PenStyle = SOLID
    fill: QColor | None = None
    marker: Marker | None = None


@dataclass
class Scene:
    x: Axis = field(default_factory=Axis)
    y: Axis = field(default_factory=Axis)
    background_marks: list[Mark] = field(default_factory=list)
    point_layers: list[PointLayer] = field(default_factory=list)
    foreground_marks: list[Mark] = field(default_factory=list)
    legend: list[LegendEntry] = field(default_factory=list)
    title: str = ""
    message: str = ""  # why there is no curve
    bounds: Limits = (math.inf, -math.inf, math.inf, -math.inf)
    edges: set[str] = field(default_factory=set)  # log axes with points drawn at the edge
    rotatable: bool = False  # a 3-D view, with no axes
    # The column that a horizontal drag edits, and the change in y per unit of the vertical axis.
    x_column: int | None = None
    y_per_unit: float | None = None
    range: tuple[float, float] | None = None

    def extend_bounds(self, x: tuple[float, float], y: tuple[float, float]) -> None:
        """Extend `bounds` to include the intervals `x` and `y`."""
        left, right, bottom, top = self.bounds
        self.bounds = min(left, x[0]), max(right, x[1]), min(bottom, y[0]), max(top, y[1])

    def include_points(self, x: Array, y: Array) -> None:
        self.extend_bounds(self.x.compute_extent(x), self.y.compute_extent(y))

    @property
    def limits(self) -> Limits:
        left, right = pad_interval(*self.bounds[:2], 0.05)
        bottom, top = pad_interval(*self.bounds[2:], 0.09)
        if "x" in self.edges:
            left -= _LOG_EDGE_FRACTION * (right - left)
        if "y" in self.edges:
            bottom -= _LOG_EDGE_FRACTION * (top - bottom)
        return left, right, bottom, top

    def paint(self, canvas: Canvas) -> None:
        painter = canvas.painter
        frame = canvas.frame
        painter.save()
        painter.setClipRect(frame.rect, Qt.ClipOperation.IntersectClip)
        with canvas.disable_antialiasing():
            if not self.rotatable:
                x, y = (
                    np.array([position for position, _ in axis_ticks])
                    for axis_ticks in compute_tick_pixels(frame)
                )
                canvas.draw_segments((x, frame.top, x, frame.top + frame.height), canvas.theme.grid)
                canvas.draw_segments(
                    (frame.left, y, frame.left + frame.width, y), canvas.theme.grid
                )
        with np.errstate(all="ignore"):
            # Paint the legend before the points, so that it hides none.
            legend = [self._paint_legend] if self.legend else []
            for mark in (
                *self.background_marks,
                *legend,
                *(layer.paint for layer in self.point_layers),
                *self.foreground_marks,
            ):
                mark(canvas)
        available_rect = frame.rect.adjusted(8, 4, -8, 0)
        top = Qt.AlignmentFlag.AlignTop
        if self.title:
            canvas.draw_text(available_rect, self.title, top)
        if self.message:
            centred = top | Qt.AlignmentFlag.AlignHCenter
            canvas.draw_text(
                available_rect.adjusted(12, 18, -12, 0), self.message, centred, canvas.theme.warning
            )
        painter.restore()

    def _find_legend_rect(self, canvas: Canvas, width: float, height: float) -> QRectF:
        available_rect = canvas.frame.rect.adjusted(6, 6, -6, -6)
        corners = [
            QRectF(x, y, width, height)
            for y in (available_rect.top(), available_rect.bottom() - height)
            for x in (available_rect.left(), available_rect.right() - width)
        ]

        def choose_corner() -> int:
            covered = np.zeros(4)
            for layer in self.point_layers[:20]:
                x, y = layer.compute_pixels(
                    canvas.frame, layer.rows[subsample_rows(len(layer.rows), 300)]
                )
                for index, box in enumerate(corners):
                    near = np.abs(x - box.center().x()) < width / 2 + 8
                    covered[index] += np.sum(near & (np.abs(y - box.center().y()) < height / 2 + 8))
            return int(covered.argmin())

        version = canvas.frame, width, height, [layer.version for layer in self.point_layers]
        return corners[
            canvas.cache.get_or_compute("corner", version, choose_corner, canvas.gesture_active)
        ]

    def _paint_legend(self, canvas: Canvas) -> None:
        metrics = canvas.painter.fontMetrics()
        entries = list({e.text: e for e in self.legend}.values())
        step = metrics.height() + 1
        max_lines = max(min(_MAX_LEGEND_LINES, int(canvas.frame.height / step) - 2), 1)
        entries = (
            entries if len(entries) <= max_lines else [*entries[: max_lines - 1], LegendEntry("…")]
        )
        text_width = int(canvas.frame.width - _SWATCH_WIDTH - 30)
        texts = [
            metrics.elidedText(" ".join(e.text.split()), Qt.TextElideMode.ElideRight, text_width)
            for e in entries
        ]
        box = self._find_legend_rect(
            canvas,
            max(map(metrics.horizontalAdvance, texts)) + _SWATCH_WIDTH + 12,
            step * len(texts) + 6,
        )
        canvas.painter.fillRect(box, apply_opacity(canvas.theme.background, 0.8))
        for index, (entry, text) in enumerate(zip(entries, texts)):
            middle = box.top() + 3 + step * (index + 0.5)
            x = box.left() + np.array([4, _SWATCH_WIDTH - 4])
            if entry.fill is not None:
                canvas.painter.fillRect(QRectF(x[0], middle - 5, x[1] - x[0], 10), entry.fill)
            if entry.line:
                canvas.draw_line(
                    x,
                    np.full(2, middle),
                    entry.line,
                    2 if entry.style == SOLID else 1.2,
                    entry.style,
                )
            if entry.marker:
                canvas.draw_markers(x.mean(keepdims=True), np.array([middle]), entry.marker)
            text_rect = QRectF(
                box.left() + _SWATCH_WIDTH + 2, middle - step / 2, canvas.frame.width, step
            )
            canvas.draw_text(text_rect, text, Qt.AlignmentFlag.AlignVCenter)


@lru_cache(maxsize=8)
def compute_tick_pixels(frame: Frame) -> tuple[list[tuple[float, str]], list[tuple[float, str]]]:
    linear_frame = frame._replace(x=Axis(), y=Axis())
    return (
        [
            (linear_frame.to_pixel_x(position), text)
            for position, text in compute_ticks(frame.x, *frame.limits[:2], frame.width, True)
        ],
        [
            (linear_frame.to_pixel_y(position), text)
            for position, text in compute_ticks(frame.y, *frame.limits[2:], frame.height, False)
        ],
    )
