"""The central plot area: the active fit, pinned fits and residuals."""

import math
import time
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtWidgets import QGridLayout, QSplitter, QWidget

from lsqgui.gui.controller import Change, Controller
from lsqgui.gui.panels.predictors import PredictorBar
from lsqgui.gui.plot.interactive import Plot
from lsqgui.gui.widgets.controls import create_column, get_theme, set_properties, wrap_layout
from lsqgui.messages import tr
from lsqgui.render.canvas import RenderCache
from lsqgui.render.context import CacheMissError, SceneContext
from lsqgui.render.frame import Limits
from lsqgui.render.residual_scene import build_residual_scene
from lsqgui.render.scene import Scene
from lsqgui.render.surfaces import build_main_scene

_AXIS_TITLE_PIXELS = 22


def _compute_stable_limits(current_limits: Limits, scene: Scene) -> Limits:
    """Keep `current_limits` on each axis that contains the data and is mostly filled by it."""
    limits: list[float] = []
    for i in (0, 2):
        low, high = current_limits[i : i + 2]
        data_low, data_high = scene.bounds[i : i + 2]
        preferred = scene.limits[i : i + 2]
        is_suitable = low < data_low <= data_high < high and preferred[1] - preferred[0] > 0.6 * (
            high - low
        )
        limits += (low, high) if is_suitable else preferred
    return limits[0], limits[1], limits[2], limits[3]


def _build_scenes(context: SceneContext, count: int) -> list[Scene]:
    """Return the residual scene followed by the scenes of the first `count` fits."""
    return [
        build_residual_scene(context),
        *(build_main_scene(replace(context, slot=i)) for i in range(count)),
    ]


class PlotArea(QWidget):
    hint_changed = Signal(str)
    menu_requested = Signal(QPoint, bool)  # the flag is true for the residual plot

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self._cache = RenderCache()
        self.fit = self._create_plot("fitPlot", tr("Data and fitted curve"))
        self.residuals = self._create_plot("residualPlot", tr("Residuals"))
        self._fit_plots = [self.fit]
        self._grid = set_properties(QGridLayout(), spacing=1)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.addWidget(self.fit)
        self.splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=2)
        self.splitter.addWidget(wrap_layout(self._grid))
        self.splitter.addWidget(self.residuals)
        self.splitter.setSizes([7200, 2800])
        self._predictors = PredictorBar(controller)
        self.setLayout(create_column(self._predictors, (self.splitter, 1)))
        self._axes_key: object = None
        self._residual_axes: object = None
        self._needs_axis_reset = False  # true from a change of `_axes_key` until the limits are set
        self._scenes_valid = False  # whether the displayed scenes use the current columns
        self._worker = controller.workers["plots"]
        self._context = SceneContext(controller.document, [])
        self._rebuild_timer = QTimer(self, singleShot=True, interval=0)
        self._rebuild_timer.timeout.connect(self._build_in_background)
        self._residual_zoom: tuple[float, ...] = ()

    def _create_plot(self, name: str, description: str) -> Plot:
        plot = Plot(self.controller, self._cache, name)
        plot.setAccessibleName(description)
        plot.hint_changed.connect(self.hint_changed)
        plot.zoomed.connect(partial(self._apply_zoom, name == "residualPlot"))
        plot.menu_requested.connect(
            lambda position: self.menu_requested.emit(position, name == "residualPlot")
        )
        return plot

    @property
    def _shares_x_axis(self) -> bool:
        return self.residuals.content.x == self.fit.content.x

    def _apply_zoom(self, residuals: bool, limits: tuple[float, ...]) -> None:
        if self._needs_axis_reset:  # the scenes are not built yet
            return
        if residuals:
            self._residual_zoom = limits
            limits = (
                (*limits[:2], *self.fit.limits[2:])
                if self._shares_x_axis
                else self.controller.document.view.limits
            )
        self.controller.document.view = replace(self.controller.document.view, limits=limits)
        self._update_limits()

    def reset_zoom(self) -> None:
        self._axes_key = None
        self.controller.set_view(limits=())

    def _arrange_plots(self, count: int) -> None:
        if count == len(self._fit_plots):
            return
        for plot in self._fit_plots[count:]:
            plot.end_drag(cancel=True)
            plot.release_resources()
            self._grid.removeWidget(plot)
            plot.hide()
            plot.deleteLater()
        del self._fit_plots[count:]
        self._fit_plots += [
            self._create_plot("", tr("Pinned fit")) for _ in range(count - len(self._fit_plots))
        ]
        for index, plot in enumerate(self._fit_plots):
            self._grid.addWidget(plot, *divmod(index, math.ceil(math.sqrt(count))))

    def refresh_view(self, change: Change) -> None:
        if change == Change.ANALYSIS:
            return
        controller = self.controller
        document = self.controller.document
        theme = get_theme(self)
        view = document.view
        setup = document.setup
        if Change.DOCUMENT in change:
            for plot in (*self._fit_plots, self.residuals):
                plot.drag = None
        axes_key = (
            document,
            setup.x,
            setup.y,
            view.log_x,
            view.log_y,
            len(setup.x) > 1 and (view.surface, view.along, bool(controller.current_fits)),
        )
        if axes_key != self._axes_key or Change.COLUMNS in change:
            self._cache.clear()
            self._scenes_valid = False
        self._needs_axis_reset = self._needs_axis_reset or axes_key != self._axes_key
        self._axes_key = axes_key
        self._predictors.refresh_view(change)
        self._arrange_plots(len(document.fits) if view.grid else 1)
        context = SceneContext(
            document,
            controller.fits,
            theme,
            self._cache,
            controller.selection,
            controller.gesture_active,
            controller.stale,
            controller.preview,
            on_screen=True,
            cache_only=controller.is_large,
            dragging_point=controller.gesture_active and len(controller.edited_rows) == 1,
        )
        self._worker.cancel_tasks()
        self._rebuild_timer.stop()
        self._context = context
        try:
            self._show_scenes(context, _build_scenes(context, len(self._fit_plots)))
        except CacheMissError:
            # After an edit to a few rows the cached scenes are nearly exact, so paint them first.
            if Change.CELLS in change and 0 < len(controller.edited_rows) < 100:
                self._rebuild_timer.start()
            else:
                self._build_in_background()
                if self._worker.wait_until_idle(controller.deadline - time.perf_counter()):
                    return
            self._show_cached_scenes(context)

    def _build_in_background(self) -> None:
        """Build the scenes on the worker, using a copy of the cache."""
        context = self._context
        cache_snapshot = RenderCache(self._cache)
        if self.controller.has_pending_change:
            self._rebuild_timer.start()
            return
        worker_context = replace(context, cache=RenderCache(cache_snapshot), cache_only=False)

        def apply_scenes(scenes: list[Scene]) -> None:
            self._cache.update(
                (k, v) for k, v in worker_context.cache.items() if v is not cache_snapshot.get(k)
            )
            self._show_scenes(context, scenes)

        self._worker.submit_task(
            partial(_build_scenes, worker_context, len(self._fit_plots)), apply_scenes
        )

    def _show_cached_scenes(self, context: SceneContext) -> None:
        """Show scenes built from stale cache entries, as during a gesture."""
        try:
            scenes = _build_scenes(replace(context, gesture_active=True), len(self._fit_plots))
        except CacheMissError:
            if self._scenes_valid:
                return
            scenes = [Scene(), *(Scene(message=tr("Drawing…")) for _ in self._fit_plots)]
        for plot, scene in zip((self.residuals, *self._fit_plots), scenes):
            plot.content = scene
            plot.pending_tasks = []
            plot.viewport().update()

    def _show_scenes(self, context: SceneContext, all_scenes: list[Scene]) -> None:
        residual_plot, *scenes = all_scenes
        reset_axes = self._needs_axis_reset
        self._needs_axis_reset = False
        self._scenes_valid = True
        self.residuals.show_scene(residual_plot, context.theme)
        for plot, scene in zip(self._fit_plots, scenes):
            plot.show_scene(
                scene,
                context.theme,
                residual_plot.x != scene.x or len(scenes) > 1,
                len(scenes) == 1,
            )
        for plot in (*self._fit_plots, self.residuals):
            plot.gesture_active = context.gesture_active
            plot.deadline = self.controller.deadline
        if reset_axes or self._residual_axes != (residual_plot.x, residual_plot.y):
            self._residual_zoom = ()
            self._residual_axes = (residual_plot.x, residual_plot.y)
        if (
            not any(plot.drag for plot in (*self._fit_plots, self.residuals))
            and not context.allows_stale_cache
        ):
            self._update_limits(reset_axes)

    def _update_limits(self, reset_axes: bool = False) -> None:
        document = self.controller.document
        for plot in self._fit_plots:
            scene = plot.content
            if document.view.limits and (scene.x, scene.y) == (
                self.fit.content.x,
                self.fit.content.y,
            ):
                plot.set_limits(document.view.limits)
            elif not document.source_row_count and not (scene.x.log or scene.y.log):
                scene.extend_bounds((0, 10), (0, 10))  # default limits for a blank document
                plot.set_limits(scene.limits)
            else:
                plot.set_limits(
                    scene.limits
                    if reset_axes or plot is not self.fit
                    else _compute_stable_limits(plot.limits, scene)
                )
        limits = self._residual_zoom or self.residuals.content.limits
        if self.controller.stale and not reset_axes:
            limits = self.residuals.limits
        self.residuals.set_limits(
            (*self.fit.limits[:2], *limits[2:]) if self._shares_x_axis else limits
        )
        margin = max(plot.compute_margin() for plot in (self.fit, self.residuals))
        for plot in (*self._fit_plots, self.residuals):
            has_axis_title = len(self._fit_plots) == 1 or plot is self.residuals
            plot.set_margin(margin if has_axis_title else margin - _AXIS_TITLE_PIXELS)

    def end_drags(self) -> None:
        for plot in (*self._fit_plots, self.residuals):
            plot.end_drag(cancel=False)

    def release_resources(self) -> None:
        self._rebuild_timer.stop()
        for plot in (*self._fit_plots, self.residuals):
            plot.release_resources()
