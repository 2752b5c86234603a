"""A pyqtgraph plot that paints a scene."""

import time
from collections.abc import Callable
from html import escape
from typing import Any, override

from lsqgui.render.canvas import Canvas, RenderCache  # isort: skip (it loads PySide6 first)

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QTimer
from PySide6.QtGui import QFontMetrics, QMouseEvent, QPainter, QWheelEvent

from lsqgui.render.frame import Axis, Frame, Limits
from lsqgui.render.scene import Scene
from lsqgui.render.theme import LIGHT, Theme
from lsqgui.render.ticks import compute_ticks

_BINNING_BUDGET_SECONDS = 0.02  # per frame; half of this between frames


class _AxisItem(pg.AxisItem):
    """An axis with the same ticks as exported figures."""

    axis = Axis()

    def _compute_ticks(self) -> list[tuple[float, str]]:
        horizontal = self.orientation == "bottom"
        view = self.linkedView()
        return compute_ticks(
            self.axis, *self.range, view.width() if horizontal else view.height(), horizontal
        )

    @override
    def tickValues(self, minVal: float, maxVal: float, size: float) -> list[Any]:
        return [(1, [position for position, _ in self._compute_ticks()])]

    @override
    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [text for _, text in self._compute_ticks()]


class SceneWidget(pg.PlotWidget):
    """Disables pyqtgraph's mouse handling; subclasses implement their own gestures."""

    def __init__(self, cache: RenderCache | None = None) -> None:
        self.content = Scene()
        self.theme = LIGHT
        self.gesture_active = False
        self.cache = RenderCache() if cache is None else cache
        self._axes = {side: _AxisItem(side) for side in ("left", "bottom")}
        self._axes_key: object = None
        self.deadline = 0.0  # `time.perf_counter` value by which the latest edit should be painted
        super().__init__(axisItems=self._axes, enableMenu=False)
        self.box = self.getViewBox()
        self.box.disableAutoRange()
        self.getPlotItem().hideButtons()
        self.getPlotItem().layout.setContentsMargins(2, 6, 10, 2)
        self.setAcceptDrops(False)
        self.setMinimumSize(140, 80)
        for item in self._axes.values():
            item.enableAutoSIPrefix(False)
            item.setStyle(
                tickLength=4, maxTickLevel=0, textFillLimits=[(0, 10)], hideOverlappingLabels=12
            )
        self.pending_tasks: list[Callable[[float], bool]] = []
        self._idle_timer = QTimer(self, singleShot=True, interval=0)
        self._idle_timer.timeout.connect(self._continue_binning)

    @property
    def limits(self) -> Limits:
        (left, right), (bottom, top) = self.box.viewRange()
        return left, right, bottom, top

    @property
    def pixel_frame(self) -> Frame:
        rect = self.box.mapRectToScene(self.box.rect())
        sides = max(rect.width(), 1), max(rect.height(), 1)
        return Frame(self.content.x, self.content.y, self.limits, rect.left(), rect.top(), *sides)

    def set_limits(self, limits: tuple[float, ...]) -> None:
        if tuple(limits) != self.limits:
            self.box.setRange(xRange=limits[:2], yRange=limits[2:], padding=0)

    def show_scene(
        self, scene: Scene, theme: Theme, x_labels: bool = True, titles: bool = True
    ) -> None:
        self.content = scene
        self.theme = theme
        self.pending_tasks = []
        self._idle_timer.stop()
        if (
            axes_key := (scene.x, scene.y, scene.rotatable, theme, x_labels, titles)
        ) != self._axes_key:
            self._axes_key = axes_key
            self.setBackground(theme.background)
            for side, axis, labelled in (("left", scene.y, True), ("bottom", scene.x, x_labels)):
                item = self._axes[side]
                item.axis = axis
                item.setPen(theme.grey)
                item.setTextPen(theme.text)
                label = escape(axis.label[:120]) if labelled and titles else ""
                item.setLabel(label, color=theme.text)
                item.setStyle(showValues=labelled)
                item.setVisible(not scene.rotatable)
            self._axes["bottom"].setHeight(
                (2 if titles else 1) * self.fontMetrics().height() + 10 if x_labels else 4
            )
            self.viewport().update()
        self.viewport().update(self.pixel_frame.rect.toAlignedRect().adjusted(-1, -1, 1, 1))

    def compute_margin(self) -> int:
        metrics = QFontMetrics(self.font())
        frame = self.pixel_frame
        texts = [text for _, text in compute_ticks(frame.y, *frame.limits[2:], frame.height, False)]
        return (
            max(metrics.horizontalAdvance(text) for text in ["-0.000", *texts])
            + metrics.height()
            + 14
        )

    def set_margin(self, width: int) -> None:
        if self._axes["left"].fixedWidth != width:
            self._axes["left"].setWidth(width)

    def paint_overlay(self, canvas: Canvas) -> None:
        """Paint gesture feedback on top of the scene."""

    @override
    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        now = time.perf_counter()
        is_deadline_near = now - 0.1 < self.deadline < now + _BINNING_BUDGET_SECONDS
        deadline = self.deadline if is_deadline_near else now + _BINNING_BUDGET_SECONDS
        canvas = Canvas(
            painter, self.pixel_frame, self.theme, self.cache, True, self.gesture_active, deadline
        )
        painter.setFont(self.font())
        self.content.paint(canvas)
        self.paint_overlay(canvas)
        self.pending_tasks = canvas.pending_tasks
        if self.pending_tasks:
            self._idle_timer.start()

    def _continue_binning(self) -> None:
        deadline = time.perf_counter() + _BINNING_BUDGET_SECONDS / 2
        if all(advance(deadline) for advance in self.pending_tasks):
            self.viewport().update()
        else:
            self._idle_timer.start()

    def get_event_position(self, event: QMouseEvent | QWheelEvent) -> QPointF:
        return self.mapToScene(event.position().toPoint())

    @override
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        event.ignore()

    mousePressEvent = mouseReleaseEvent = mouseDoubleClickEvent = mouseMoveEvent

    def release_resources(self) -> None:
        self._idle_timer.stop()
        self.pending_tasks = []
        self.content = Scene()
