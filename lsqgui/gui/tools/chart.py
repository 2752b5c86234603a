"""A small line chart that emits the x coordinate of a click."""

from collections.abc import Sequence
from functools import partial
from typing import override

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent

from lsqgui.engine.sample import Array
from lsqgui.gui.plot.scene_widget import SceneWidget
from lsqgui.gui.widgets.controls import describe_widget, get_theme
from lsqgui.render.canvas import DASHED, Canvas, Marker
from lsqgui.render.frame import Axis
from lsqgui.render.scene import LegendEntry, Scene


def _paint_line(x: Array, y: Array, colour: str, canvas: Canvas) -> None:
    pixel_x = canvas.frame.to_pixel_x(x)
    pixel_y = canvas.frame.to_pixel_y(np.where(np.isfinite(y), y, np.nan))
    canvas.draw_line(pixel_x, pixel_y, colour, 1.6)
    if len(x) < 35:
        canvas.draw_markers(pixel_x, pixel_y, Marker(colour, 5))


def _paint_cursor(x: float, canvas: Canvas) -> None:
    frame = canvas.frame
    canvas.draw_segments(
        (frame.to_pixel_x(x), frame.top, frame.to_pixel_x(x), frame.top + frame.height),
        canvas.theme.text,
        1,
        DASHED,
    )


class Chart(SceneWidget):
    clicked = Signal(float)

    def __init__(self, name: str, description: str) -> None:
        super().__init__()
        describe_widget(self, name, description)

    def draw_lines(
        self, axes: tuple[Axis, Axis], x: Array, lines: Sequence[tuple[str, Array]], cursor_x: float
    ) -> None:
        scene = Scene(*axes)
        theme = get_theme(self)
        for index, (name, y) in enumerate(lines):
            scene.foreground_marks.append(
                partial(_paint_line, x, y, theme.get_series_colour(index))
            )
            if name:
                scene.legend.append(LegendEntry(name, theme.get_series_colour(index)))
            # Clip outliers around the median, so that they do not dominate a log axis.
            median = np.median(y[np.isfinite(y)]) if axes[1].log and np.isfinite(y).any() else 0
            scene.include_points(x, y.clip(median / 1e3, median * 1e4) if median > 0 else y)
        scene.foreground_marks.append(partial(_paint_cursor, cursor_x))
        self.show_scene(scene, theme)
        self.set_limits(scene.limits)
        unused_title_width = 0 if axes[1].label else self.fontMetrics().height()
        self.set_margin(self.compute_margin() - 6 - unused_title_width)

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.content.foreground_marks:
            self.clicked.emit(
                float(self.pixel_frame.pixel_to_data(self.get_event_position(event).x(), 0)[0])
            )
