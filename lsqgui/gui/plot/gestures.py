"""Drag gestures. Each class handles mouse movement and release for one kind of drag."""

from dataclasses import replace
from typing import Protocol, override

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtWidgets import QWidget

from lsqgui.data.table import Index
from lsqgui.gui import point_edits
from lsqgui.gui.controller import Controller
from lsqgui.gui.point_edits import round_to_resolution
from lsqgui.messages import tr
from lsqgui.render.frame import Frame
from lsqgui.render.points import Hit
from lsqgui.render.scene import Scene


class DragSurface(Protocol):
    """The plot in which a drag takes place."""

    controller: Controller
    content: Scene

    @property
    def pixel_frame(self) -> Frame: ...

    def viewport(self) -> QWidget: ...

    def request_limits(self, limits: tuple[float, ...]) -> None: ...


class Drag:
    edits_document = False  # if true, the whole drag is one undo step

    def __init__(self, plot: DragSurface, start: QPointF) -> None:
        self.plot = plot
        self.controller = plot.controller
        self.start = start
        self.frame = plot.pixel_frame
        self.scene = plot.content

    def move_to(self, position: QPointF, shift: bool) -> None:
        raise NotImplementedError

    def finish_drag(self, cancel: bool) -> None:
        if self.edits_document:
            self.controller.end_gesture(cancel)


class Pan(Drag):
    @override
    def move_to(self, position: QPointF, shift: bool) -> None:
        (x, y), (new_x, new_y) = (
            self.frame.pixel_to_view(point.x(), point.y()) for point in (self.start, position)
        )
        self.plot.request_limits(
            tuple(np.add(self.frame.limits, np.repeat([x - new_x, y - new_y], 2)).tolist())
        )


class Rotate(Drag):
    def __init__(self, plot: DragSurface, start: QPointF) -> None:
        super().__init__(plot, start)
        self._start_rotation = self.controller.document.view.turn

    @override
    def move_to(self, position: QPointF, shift: bool) -> None:
        offset = (position - self.start) / 120
        azimuth, elevation = self._start_rotation
        self.controller.set_view(
            turn=(azimuth + offset.x(), min(max(elevation + offset.y(), -1.5), 1.5))
        )


class RubberBand(Drag):
    box = QRectF()
    _extends_selection = False

    @override
    def move_to(self, position: QPointF, shift: bool) -> None:
        self.box = QRectF(self.start, position).normalized()
        self._extends_selection = shift
        self.plot.viewport().update()

    @override
    def finish_drag(self, cancel: bool) -> None:
        if not cancel:
            self.controller.select_rows(self.controller.run_blocking_task(self._compute_selection))

    def _compute_selection(self) -> Index:
        selected = np.zeros(len(self.controller.document), bool)
        selected[self.controller.selection] = self._extends_selection
        for layer in self.plot.content.point_layers:
            selected[layer.find_rows_inside(self.frame, self.box) if layer.series else []] = True
        return np.flatnonzero(selected)


class MoveEdge(Drag):
    """Moves one edge of the fit range."""

    edits_document = True

    def __init__(self, plot: DragSurface, start: QPointF, opposite_edge: float) -> None:
        super().__init__(plot, start)
        self._opposite_edge = opposite_edge

    @override
    def move_to(self, position: QPointF, shift: bool) -> None:
        x, next_x = (self.frame.pixel_to_data(position.x() + step, 0)[0] for step in (0, 1))
        if (edge := round_to_resolution(x, next_x - x)) != self._opposite_edge:
            ends = min(edge, self._opposite_edge), max(edge, self._opposite_edge)
            self.controller.set_setup(replace(self.controller.setup, range=ends), tr("Range"))


class MovePoint(Drag):
    edits_document = True

    def __init__(self, plot: DragSurface, start: QPointF, hit: Hit) -> None:
        super().__init__(plot, start)
        assert hit.layer.series
        self.row = hit.row
        rows = np.array([hit.row])
        self._pixel = [float(point[0]) for point in hit.layer.compute_pixels(self.frame, rows)]
        self._y = hit.layer.series.column
        columns = {self._y, self._y if self.scene.x_column is None else self.scene.x_column}
        self._start_values = {
            j: float(self.controller.document.get_values(j, rows)[0]) for j in columns
        }

    @override
    def move_to(self, position: QPointF, shift: bool) -> None:
        dx = position.x() - self.start.x()
        dy = position.y() - self.start.y()
        if shift:
            dx, dy = (dx, 0) if abs(dx) > abs(dy) and self.scene.x_column is not None else (0, dy)
        pixel_x = self._pixel[0] + dx
        pixel_y = self._pixel[1] + dy
        values = dict(self._start_values)
        (x, y), (next_x, next_y) = (
            self.frame.pixel_to_data(pixel_x + i, pixel_y - i) for i in (0, 1)
        )
        # A coordinate is unchanged if its offset is 0, or if it is non-positive on a log axis.
        if (
            dx
            and (j := self.scene.x_column) is not None
            and not (self.frame.x.log and values[j] <= 0)
        ):
            values[j] = round_to_resolution(x, next_x - x)
        if dy and (scale := self.scene.y_per_unit) is not None:
            values[self._y] = round_to_resolution(
                self._start_values[self._y] - dy * scale * (next_y - y), scale * (next_y - y)
            )
        elif dy:
            values[self._y] = round_to_resolution(y, next_y - y)
        point_edits.move_point(self.controller, self.row, values)
