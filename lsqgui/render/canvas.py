"""Drawing many lines and markers at once, in pixels."""

import math
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen, QPixmap, QPolygonF

from lsqgui.engine.sample import Array
from lsqgui.render.frame import Frame
from lsqgui.render.theme import Theme

SOLID = Qt.PenStyle.SolidLine
DASHED = Qt.PenStyle.DashLine
DOTTED = Qt.PenStyle.DotLine
_SHAPES = {
    "diamond": ((0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)),
    "triangle": ((0, -1.3), (1.2, 0.9), (-1.2, 0.9)),
    "square": ((-1, -1), (1, -1), (1, 1), (-1, 1)),
}


class Marker(NamedTuple):
    colour: str
    size: float = 8.0
    shape: str = "circle"
    filled: bool = True


class RenderCache(dict[Hashable, Any]):
    """Values cached between frames, by name and version."""

    def contains_version(
        self, name: Hashable, version: object, allow_stale_value: bool = False
    ) -> bool:
        """Return whether `name` is cached at `version`, or at any if `allow_stale_value`."""
        return name in self and (allow_stale_value or self[name][0] == version)

    def get_or_compute[Value](
        self,
        name: Hashable,
        version: object,
        factory: Callable[[], Value],
        allow_stale_value: bool = False,
    ) -> Value:
        if not self.contains_version(name, version, allow_stale_value):
            self[name] = version, factory()
        return self[name][1]


def _draw_marker(painter: QPainter, marker: Marker, x: float, y: float) -> None:
    radius = marker.size / 2
    if corners := _SHAPES.get(marker.shape):
        painter.drawPolygon([QPointF(x + a * radius, y + b * radius) for a, b in corners])
    else:
        painter.drawEllipse(QPointF(x, y), radius, radius)


def _set_marker_style(painter: QPainter, marker: Marker) -> None:
    colour = QColor(marker.colour)
    painter.setPen(QPen(Qt.PenStyle.NoPen) if marker.filled else QPen(colour, 1.5))
    painter.setBrush(QBrush(colour) if marker.filled else QBrush())


@lru_cache(maxsize=128)
def _render_marker_pixmap(marker: Marker, ratio: float) -> QPixmap:
    side = 2 * math.ceil((0.7 * marker.size + 1) * ratio)
    sprite = QPixmap(side, side)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        _set_marker_style(painter, marker)
        _draw_marker(painter, marker, side / 2 / ratio, side / 2 / ratio)
    return sprite


@dataclass
class Canvas:
    painter: QPainter
    frame: Frame
    theme: Theme
    cache: RenderCache = field(default_factory=RenderCache)
    on_screen: bool = False
    gesture_active: bool = False
    deadline: float = math.inf  # `time.perf_counter` value at which density binning pauses
    # Paused binning tasks. Each runs until a given deadline and returns whether it is complete.
    pending_tasks: list[Callable[[float], bool]] = field(default_factory=list)

    def _fill_coordinates(self, table: Array, columns: tuple[Any, ...]) -> None:
        """Write `columns` into `table`, clamped because Qt is slow with or drops distant points."""
        for j, column in enumerate(columns):
            table[:, j] = column
        np.minimum(np.maximum(table, -2000, out=table), self._max_coordinate, out=table)

    @cached_property
    def _max_coordinate(self) -> float:
        frame = self.frame
        return max(frame.left + frame.width, frame.top + frame.height) + 2000

    def _create_polygon(self, x: Array, y: Array) -> QPolygonF:
        polygon = create_qpolygonf(len(x))
        self._fill_coordinates(ndarray_from_qpolygonf(polygon), (x, y))
        return polygon

    def draw_segments(
        self,
        endpoints: tuple[Any, Any, Any, Any],
        colour: QColor | str,
        width: float = 1.0,
        style: Qt.PenStyle = SOLID,
    ) -> None:
        """Draw segments; `endpoints` holds the broadcastable arrays x1, y1, x2 and y2."""
        self._fill_coordinates(table := np.empty((np.broadcast(*endpoints).size, 4)), endpoints)
        if math.isnan(table.sum()):
            table = table[~np.isnan(table).any(axis=1)]
        if len(table):
            (lines := PrimitiveArray(QLineF, 4)).resize(len(table))
            lines.ndarray()[:] = table
            self.painter.setPen(QPen(QColor(colour), width, style))
            self.painter.drawLines(*lines.drawargs())

    def draw_line(
        self,
        x: Array,
        y: Array,
        colour: QColor | str,
        width: float = 2.0,
        style: Qt.PenStyle = SOLID,
    ) -> None:
        """Draw a polyline, with gaps where `y` is NaN."""
        if self.on_screen and style == SOLID and QColor(colour).alpha() == 255:
            # Qt strokes separate segments many times faster than one wide path.
            self.draw_segments((x[:-1], y[:-1], x[1:], y[1:]), colour, width)
            return
        self.painter.setPen(QPen(QColor(colour), width, style, j=Qt.PenJoinStyle.RoundJoin))
        for run in _find_segments(np.isnan(y)):
            self.painter.drawPolyline(self._create_polygon(x[run], y[run]))

    def draw_polygon(
        self, x: Array, y: Array, fill: QColor | QBrush, outline: QColor | None = None
    ) -> None:
        self.painter.setPen(QPen(Qt.PenStyle.NoPen) if outline is None else QPen(outline, 1))
        self.painter.setBrush(fill)
        self.painter.drawPolygon(self._create_polygon(x, y))

    def draw_band(self, x: Array, low: Array, high: Array, fill: QColor | QBrush) -> None:
        top = self.frame.top - 50
        bottom = self.frame.top + self.frame.height + 50
        for run in _find_segments(np.isnan(low) | np.isnan(high)):
            edge = np.minimum(np.maximum(np.concatenate([low[run], high[run][::-1]]), top), bottom)
            self.draw_polygon(np.concatenate([x[run], x[run][::-1]]), edge, fill)

    def draw_markers(
        self, x: Array, y: Array, marker: Marker, opacity: Array | float = 1.0
    ) -> None:
        painter = self.painter
        _, _, _, left, top, width, height = self.frame
        table = np.empty((len(x), 3))
        table[:, 0] = x
        table[:, 1] = y
        table[:, 2] = opacity
        inside = (x > left - 9) & (x < left + width + 9) & (y > top - 9) & (y < top + height + 9)
        table = table.compress(inside, axis=0)
        if not self.on_screen:
            _set_marker_style(painter, marker)
            base_opacity = painter.opacity()
            for pixel_x, pixel_y, alpha in table.tolist():
                painter.setOpacity(base_opacity * alpha)
                _draw_marker(painter, marker, pixel_x, pixel_y)
            painter.setOpacity(base_opacity)
        elif len(table):
            ratio = painter.device().devicePixelRatioF()
            sprite = _render_marker_pixmap(marker, ratio)
            fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
            fragments.resize(len(table))
            fields = fragments.ndarray()  # centre, source rectangle, scale, rotation, opacity
            fields[:, :2] = np.rint(table[:, :2] * ratio) / ratio
            fields[:, 9] = table[:, 2]
            fields[:, 2:9] = 0, 0, sprite.width(), sprite.height(), 1 / ratio, 1 / ratio, 0
            arguments: list[Any] = [*fragments.drawargs(), sprite]
            with self.disable_antialiasing():
                painter.drawPixmapFragments(*arguments)

    @contextmanager
    def disable_antialiasing(self, disabled: bool = True) -> Iterator[None]:
        """Turn antialiasing off within the block if `disabled`, which paints faster."""
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, not disabled)
        yield
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def draw_cached(self, name: Hashable, version: object, paint: Callable[[Canvas], None]) -> None:
        """Draw the output of `paint` from a pixmap, cached until `version` or the frame changes."""
        ratio = self.painter.device().devicePixelRatioF()
        target_rect = self.frame.rect.toAlignedRect()

        def render_pixmap() -> QPixmap:
            (pixmap := QPixmap(target_rect.size() * ratio)).setDevicePixelRatio(ratio)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.translate(-target_rect.topLeft())
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint(replace(self, painter=painter))
            return pixmap

        pixmap = self.cache.get_or_compute(name, (version, self.frame, ratio), render_pixmap)
        with self.disable_antialiasing():
            self.painter.drawPixmap(target_rect.topLeft(), pixmap)

    def draw_text(self, rect: QRectF, text: str, align: Qt.AlignmentFlag, colour: str = "") -> None:
        self.painter.setPen(QColor(colour or self.theme.text))
        self.painter.drawText(rect, align | Qt.TextFlag.TextWordWrap, text)


def _find_segments(gaps: Any) -> list[slice]:
    """Return the slices between true values of `gaps` that have at least two elements."""
    endpoints = [-1, *np.flatnonzero(gaps).tolist(), len(gaps)]
    return [slice(a + 1, b) for a, b in pairwise(endpoints) if b - a > 2]
