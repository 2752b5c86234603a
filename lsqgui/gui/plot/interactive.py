"""The interactive plot, with mouse and keyboard editing of points."""

from functools import partial
from typing import override

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QWheelEvent

from lsqgui.engine.sample import contains_sorted, intersect_sorted
from lsqgui.export.rounding import format_significant
from lsqgui.gui import point_edits
from lsqgui.gui.controller import Controller
from lsqgui.gui.plot.gestures import Drag, MoveEdge, MovePoint, Pan, Rotate, RubberBand
from lsqgui.gui.plot.scene_widget import SceneWidget
from lsqgui.messages import tr
from lsqgui.render.canvas import Canvas, Marker, RenderCache
from lsqgui.render.frame import MAX_MAGNITUDE, MIN_SPAN, Axis
from lsqgui.render.points import Hit
from lsqgui.render.theme import apply_opacity

_DRAG_THRESHOLD_PIXELS = 3  # shorter movements count as clicks
_MAX_NEIGHBOUR_COUNT = 20  # a point with this many neighbours in a density image cannot be dragged
_MIN_RELATIVE_SPAN = 1e-13  # of an axis, relative to its limits
_SHIFT = Qt.KeyboardModifier.ShiftModifier
_CONTROL = Qt.KeyboardModifier.ControlModifier


def _format_coordinate(axis: Axis, value: float) -> str:
    return axis.time.format_value(value)[:19] if axis.time else format_significant(value, 6)


class Plot(SceneWidget):
    zoomed = Signal(tuple)
    hint_changed = Signal(str)
    menu_requested = Signal(QPoint)

    def __init__(self, controller: Controller, cache: RenderCache, name: str = "") -> None:
        self.controller = controller
        self.drag: Drag | None = None
        self._drag_started = False
        self._last_position = QPointF(-1, -1)
        self._hover: Hit | None = None
        super().__init__(cache)
        self.setObjectName(name)

    # Hit testing

    def _find_selected_hit(self, position: QPointF | None = None) -> Hit | None:
        """Return the hit for a single selected point, if it is near `position` or that is None."""
        for layer in self.content.point_layers if len(self.controller.selection) == 1 else ():
            if layer.series and len(
                rows := intersect_sorted(self.controller.selection, layer.rows)
            ):
                hit = (
                    layer.find_nearest(self.pixel_frame, position.x(), position.y(), rows)
                    if position
                    else Hit(0, int(rows[0]), 0, layer)
                )
                if hit:
                    return hit
        return None

    def _find_hit(self, position: QPointF) -> Hit | None:
        frame = self.pixel_frame
        if not frame.rect.contains(position):
            return None
        hits = (
            d.find_hit(frame, self.cache, position.x(), position.y())
            for d in self.content.point_layers
            if d.series
        )
        nearest = min(filter(None, hits), key=lambda hit: hit.distance, default=None)
        selected = self._find_selected_hit(position)
        return (
            selected
            if selected
            and (not nearest or nearest.neighbour_count or selected.distance < nearest.distance + 2)
            else nearest
        )

    def _is_movable(self, hit: Hit | None) -> bool:
        if not (hit and hit.layer.series) or self.controller.locked or self.content.y_per_unit == 0:
            return False
        columns = hit.layer.series.column, self.content.x_column
        return hit.neighbour_count < _MAX_NEIGHBOUR_COUNT and any(
            j is not None and self.controller.document.is_editable(j) for j in columns
        )

    def _find_opposite_edge(self, position: QPointF) -> float | None:
        """Return the opposite edge of the fit range if `position` is on an edge."""
        ends = self.content.range or ()
        return next(
            (
                b
                for a, b in zip(ends, ends[::-1])
                if abs(self.pixel_frame.to_pixel_x(a) - position.x()) < 6
            ),
            None,
        )

    def _format_hint(self, position: QPointF, hit: Hit | None) -> str:
        if self.content.rotatable and not hit:
            return tr("Drag to turn the surface")
        if not (hit and (series := hit.layer.series)):
            x, y = self.pixel_frame.pixel_to_data(position.x(), position.y())
            add_hint = (
                tr("click to add a point")
                if self._is_blank_document
                else tr("double-click to add a point")
            )
            hints = [tr("Drag to pan, scroll to zoom, Ctrl-drag to select")]
            if self._can_add:
                hints.append(add_hint)
            x_text = _format_coordinate(self.content.x, x)
            y_text = _format_coordinate(self.content.y, y)
            return "  ·  ".join([f"{x_text}, {y_text}", *hints])
        document = self.controller.document
        rows = np.array([hit.row])
        values = [
            _format_coordinate(
                Axis(time=document.get_column(j).time), document.get_values(j, rows)[0]
            )
            for j in (*series.setup.x, series.column)
        ]
        parts = [tr("Row {row}: {values}", row=hit.row + 1, values=values)]
        for fitted in self.controller.current_fits:
            if (fitted.series.column, fitted.series.group) == (series.column, series.group):
                parts.append(
                    tr(
                        "residual {value}",
                        value=format_significant(fitted.get_residuals(rows)[0], 4),
                    )
                )
        action_hint = (
            tr("drag to move it, with Shift along one axis")
            if self._is_movable(hit)
            else tr("click to select it")
        )
        return "  ·  ".join([*parts, action_hint])

    @property
    def _is_blank_document(self) -> bool:
        return not self.controller.document.source_row_count

    @property
    def _can_add(self) -> bool:
        return self.content.x_column is not None and not self.controller.locked

    def _add_point(self, position: QPointF) -> None:
        if self._can_add and self.pixel_frame.rect.contains(position):
            (x, y), (next_x, next_y) = (
                self.pixel_frame.pixel_to_data(position.x() + i, position.y() - i) for i in (0, 1)
            )
            point_edits.add_point(
                self.controller,
                point_edits.round_to_resolution(x, next_x - x),
                point_edits.round_to_resolution(y, next_y - y),
            )

    # Mouse events

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.drag or event.button() == Qt.MouseButton.RightButton:
            return
        position = self.get_event_position(event)
        left = event.button() == Qt.MouseButton.LeftButton
        self._hover = hit = self._find_hit(position)
        self._drag_started = False
        if left and event.modifiers() & _CONTROL:
            self.drag = RubberBand(self, position)
        elif left and hit and self._is_movable(hit):
            self.drag = MovePoint(self, position, hit)
        elif left and (opposite_edge := self._find_opposite_edge(position)) is not None:
            self.drag = MoveEdge(self, position, opposite_edge)
        else:
            self.drag = (Rotate if self.content.rotatable else Pan)(self, position)

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() == Qt.MouseButton.NoButton:  # another window received the release
            self.end_drag(cancel=False)
        if self.drag:
            self._drag_to(self.drag, event)
        else:
            self._update_hover(self.get_event_position(event))

    def _drag_to(self, drag: Drag, event: QMouseEvent) -> None:
        position = self.get_event_position(event)
        if (
            not self._drag_started
            and (position - drag.start).manhattanLength() > _DRAG_THRESHOLD_PIXELS
        ):
            self._drag_started = True
            if isinstance(drag, MovePoint):
                self.controller.select_rows(np.array([drag.row]))
            if drag.edits_document:
                self.controller.begin_gesture()
                self.hint_changed.emit(tr("Esc cancels the drag"))
            self._hover = None
        if self._drag_started and position != self._last_position:
            self._last_position = position
            drag.move_to(position, bool(event.modifiers() & _SHIFT))

    def _update_hover(self, position: QPointF) -> None:
        previous_hit = self._hover
        self._hover = self._find_hit(position)
        shape = (
            Qt.CursorShape.SizeAllCursor
            if self._is_movable(self._hover)
            else Qt.CursorShape.ArrowCursor
        )
        on_edge = (
            not self._is_movable(self._hover) and self._find_opposite_edge(position) is not None
        )
        self.viewport().setCursor(Qt.CursorShape.SizeHorCursor if on_edge else shape)
        self.hint_changed.emit(self._format_hint(position, self._hover))
        if (previous_hit and previous_hit.row) != (self._hover and self._hover.row):
            self.viewport().update()

    @override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.drag is None or event.button() == Qt.MouseButton.RightButton:
            return
        self._drag_to(self.drag, event)
        if self._drag_started:
            self.end_drag(cancel=False)
            self.hint_changed.emit("")
            return
        self.drag = None
        selection = self.controller.selection
        rows = np.array([self._hover.row] if self._hover else [], np.intp)
        if event.modifiers() & (_CONTROL | _SHIFT):
            toggle = partial(np.setxor1d, selection, rows, assume_unique=True)
            self.controller.select_rows(self.controller.run_blocking_task(toggle, len(selection)))
        elif (
            self._is_blank_document
            and not self._hover
            and event.button() == Qt.MouseButton.LeftButton
        ):
            self._add_point(self.get_event_position(event))
        else:
            self.controller.select_rows(rows)

    def end_drag(self, cancel: bool) -> None:
        drag = self.drag
        self.drag = None
        self._last_position = QPointF(-1, -1)
        if drag and self._drag_started:
            drag.finish_drag(cancel)
            self.viewport().update()

    @override
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (
            self._find_hit(position := self.get_event_position(event))
            or event.modifiers()
            or self._is_blank_document
        ):
            self.mousePressEvent(event)
        elif event.button() == Qt.MouseButton.LeftButton:
            self.end_drag(cancel=False)
            self._add_point(position)

    @override
    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.drag is None:
            hit = self._find_hit(self.mapToScene(event.pos()))
            if hit and not contains_sorted(self.controller.selection, hit.row):
                self.controller.select_rows(np.array([hit.row]))
            self.menu_requested.emit(event.globalPos())

    def request_limits(self, limits: tuple[float, ...]) -> None:
        self.zoomed.emit(limits)

    def zoom_by(self, factor: float, position: QPointF | None = None) -> None:
        """Scale the limits by `factor` about `position`; over an axis, scale only that axis."""
        frame = self.pixel_frame
        position = position or frame.rect.center()
        factors = np.repeat(
            [
                factor if position.x() >= frame.left else 1,
                factor if position.y() <= frame.rect.bottom() else 1,
            ],
            2,
        )
        centre = np.repeat(frame.pixel_to_view(position.x(), position.y()), 2)
        limits = centre + (np.array(frame.limits) - centre) * factors
        size = np.abs(limits).reshape(2, 2).max(axis=1)
        if (
            np.diff(limits)[::2] > _MIN_RELATIVE_SPAN * size + MIN_SPAN
        ).all() and size.max() < MAX_MAGNITUDE:
            self.request_limits(tuple(limits.tolist()))

    @override
    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.drag is None:
            self.zoom_by(0.8 ** (event.angleDelta().y() / 120), self.get_event_position(event))

    @override
    def leaveEvent(self, event: QEvent) -> None:
        if self.drag is None:
            self._hover = None
            self.hint_changed.emit("")
            self.viewport().update()

    # Keyboard events

    def nudge_point(self, pixel_x: int, pixel_y: int) -> None:
        if self._is_movable(hit := self._find_selected_hit()) and hit and not self.drag:
            MovePoint(self, QPointF(), hit).move_to(QPointF(3 * pixel_x, 3 * pixel_y), False)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = Qt.Key
        steps = {
            keys.Key_Left: (1, 0),
            keys.Key_Right: (-1, 0),
            keys.Key_Up: (0, 1),
            keys.Key_Down: (0, -1),
        }
        if event.key() == keys.Key_Escape and self.drag:
            self.end_drag(cancel=True)
        elif event.key() == keys.Key_Escape:
            self.controller.select_rows(self.controller.selection[:0])
        elif (step := steps.get(keys(event.key()))) and not self.drag:
            (Rotate if self.content.rotatable else Pan)(self, QPointF()).move_to(
                QPointF(*step) * 40, False
            )
        else:
            event.ignore()

    @override
    def paint_overlay(self, canvas: Canvas) -> None:
        if isinstance(self.drag, RubberBand) and self._drag_started:
            canvas.painter.fillRect(
                self.drag.box, apply_opacity(self.theme.get_series_colour(0), 0.2)
            )
        if hit := self._hover:
            for layer in self.content.point_layers:
                if layer.name == hit.layer.name and contains_sorted(layer.rows, hit.row):
                    rows = np.array([hit.row])
                    opacity = 0.45 if self._is_movable(hit) else 0.2
                    canvas.draw_markers(
                        *layer.compute_pixels(canvas.frame, rows),
                        Marker(layer.marker.colour, 18),
                        opacity,
                    )
