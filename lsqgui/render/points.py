"""Point layers, with drawing and hit testing at any row count."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from lsqgui.common.progress import iterate_blocks
from lsqgui.document.series import Series
from lsqgui.engine.sample import (
    Array,
    Index,
    Mask,
    intersect_sorted,
    subsample_rows,
    to_row_selector,
)
from lsqgui.render.canvas import Canvas, Marker, RenderCache
from lsqgui.render.density import MAX_MARKERS, DensityGrid, Locate, Version
from lsqgui.render.frame import Frame

MAX_LIVE_ROWS = 20_000  # larger layers are not rebinned during a gesture
MAX_SYNCHRONOUS_ROWS = 2_000_000  # larger layers are binned only between frames
_MAX_UNCACHED_MARKERS = 800  # above this, a cached pixmap paints faster
HIT_RADIUS_PIXELS = 9.0
_SHIFT_TOLERANCE_PIXELS = 0.7


class Hit(NamedTuple):
    distance: float
    row: int
    neighbour_count: int  # points within the hit radius in a density image
    layer: PointLayer


@dataclass
class PointLayer:
    name: Hashable
    version: Version
    rows: Index  # sorted in ascending order
    locate: Locate
    marker: Marker
    series: Series | None = None  # None disables hit testing
    depends_on_fit: bool = False  # if true, every point moves when the fit changes
    allow_stale: bool = False  # a stale grid is acceptable, because a newer state is pending
    is_static: bool = False  # only the dragged point changes during this gesture
    # Tests current membership when `rows` may be stale.
    contains_rows: Callable[[Index], Mask] | None = None
    opacity: Callable[[Index], Array] | None = None
    # Receives the rows that are drawn as markers, and their pixel coordinates.
    paint_underlay: Callable[[Canvas, Index, Array, Array], None] | None = None

    def compute_pixels(self, frame: Frame, rows: Index) -> tuple[Array, Array]:
        x, y = self.locate(rows)
        return frame.to_pixel_x(x), frame.to_pixel_y(y)

    def _create_grid(self, frame: Frame) -> DensityGrid:
        return DensityGrid(frame, self.version, self.rows, updatable=not self.depends_on_fit)

    def _get_cached_grid(self, frame: Frame, cache: RenderCache) -> DensityGrid | None:
        """Return the last complete grid, updated incrementally if only a few rows changed."""
        grid: DensityGrid | None = cache.get(self.name)
        if (
            not grid
            or grid.frame != frame
            or not self.series
            or self.depends_on_fit
            or self.allow_stale
        ):
            return grid
        cached_version = grid.version
        document = self.series.document
        is_outdated = (
            cached_version.dependencies == self.version.dependencies
            and cached_version.revision < self.version.revision
        )
        if (
            is_outdated
            and (changed := document.get_rows_changed_since(cached_version.revision)) is not None
        ):
            grid.update_rows(self.version, self.rows, changed, self.locate)
        return grid

    def _get_drawable_grid(self, canvas: Canvas) -> DensityGrid | None:
        """Return the best grid available by `canvas.deadline`; binning resumes between frames."""
        frame = canvas.frame
        cache = canvas.cache
        cached_grid = self._get_cached_grid(frame, cache)
        if cached_grid and cached_grid.frame == frame and cached_grid.version == self.version:
            return cached_grid
        if not (
            cached_grid
            and self.allow_stale
            and (cached_grid.frame == frame or not canvas.gesture_active)
        ):
            pending_key = ("making", self.name)
            version = (frame, self.version)
            grid = cache.get_or_compute(pending_key, version, partial(self._create_grid, frame))
            synchronous = len(self.rows) <= MAX_SYNCHRONOUS_ROWS or not canvas.on_screen
            if grid.bin_rows(self.locate, canvas.deadline if synchronous else 0):
                return self._store_grid(grid, cache)
            canvas.pending_tasks.append(partial(grid.bin_rows, self.locate))
        if not cached_grid or cached_grid.frame[:2] != frame[:2]:
            return None
        if cached_grid.version == self.version or not self._has_shifted(cached_grid.frame, cache):
            return cached_grid

        def build_sampled_grid() -> DensityGrid:
            (grid := DensityGrid(frame, self.version, *cached_grid.weighted_sample)).bin_rows(
                self.locate
            )
            return grid

        return cache.get_or_compute(
            ("thinned", self.name), (frame, self.version), build_sampled_grid
        )

    def _store_grid(self, grid: DensityGrid, cache: RenderCache) -> DensityGrid:
        rows = self.rows[subsample_rows(len(self.rows), 100)]
        cache[self.name] = grid
        cache["landmarks", self.name] = rows, self.compute_pixels(grid.frame, rows)
        cache.pop(("making", self.name), None)
        return grid

    def _has_shifted(self, frame: Frame, cache: RenderCache) -> bool:
        """Return whether a refit has visibly moved the sampled rows since they were binned."""
        if not self.depends_on_fit:
            return False
        rows, previous_pixels = cache["landmarks", self.name]
        shifts = np.abs(np.subtract(self.compute_pixels(frame, rows), previous_pixels)).max(axis=0)
        return bool(
            np.count_nonzero(shifts > _SHIFT_TOLERANCE_PIXELS) > 1
        )  # one may be the dragged point

    def paint(self, canvas: Canvas) -> None:
        rows = self.rows
        marker = self.marker
        if len(rows) > MAX_MARKERS:
            if not (grid := self._get_drawable_grid(canvas)):
                return
            rows = grid.isolated_rows
            if grid.version != self.version and self.contains_rows:
                rows = rows[self.contains_rows(rows)]
            if grid.is_dense:
                with canvas.disable_antialiasing():
                    target_rect = grid.compute_image_rect(canvas.frame)
                    canvas.painter.drawImage(target_rect, grid.render_image(marker.colour))
                marker = marker._replace(size=marker.size * 0.62)
        if not len(rows):
            return
        if len(rows) > 150 and marker is self.marker:
            marker = marker._replace(size=marker.size * (0.7 if len(rows) < 1000 else 0.45))
        static_key = "still", self.name
        if self.series and self.is_static and len(rows) > _MAX_UNCACHED_MARKERS:
            # Cache the unedited points as a pixmap for the duration of the drag.
            moved = intersect_sorted(self.series.document.get_edited_rows(), rows)
            paint_static = partial(self._paint_markers, np.setdiff1d(rows, moved, True), marker)
            canvas.draw_cached(static_key, (marker, moved.tobytes()), paint_static)
            rows = moved
        else:
            canvas.cache.pop(static_key, None)
        self._paint_markers(rows, marker, canvas)

    def _paint_markers(self, rows: Index, marker: Marker, canvas: Canvas) -> None:
        pixel_x, pixel_y = self.compute_pixels(canvas.frame, rows)
        if self.paint_underlay:
            self.paint_underlay(canvas, rows, pixel_x, pixel_y)
        canvas.draw_markers(pixel_x, pixel_y, marker, self.opacity(rows) if self.opacity else 1.0)

    def find_nearest(
        self, frame: Frame, pixel_x: float, pixel_y: float, rows: Index, neighbour_count: int = 0
    ) -> Hit | None:
        x, y = self.compute_pixels(frame, rows)
        distances = np.nan_to_num(np.hypot(x - pixel_x, y - pixel_y), nan=np.inf)
        if distances.min(initial=np.inf) > HIT_RADIUS_PIXELS:
            return None
        return Hit(float(distances.min()), int(rows[distances.argmin()]), neighbour_count, self)

    def find_hit(
        self, frame: Frame, cache: RenderCache, pixel_x: float, pixel_y: float
    ) -> Hit | None:
        if len(self.rows) <= MAX_MARKERS:
            return self.find_nearest(frame, pixel_x, pixel_y, self.rows)
        grid = self._get_cached_grid(frame, cache)
        is_current = grid and (grid.frame, grid.version) == (frame, self.version)
        if not is_current and len(self.rows) <= MAX_SYNCHRONOUS_ROWS and not self.allow_stale:
            grid = self._store_grid(self._create_grid(frame), cache)
            grid.bin_rows(self.locate)
        if not grid or grid.frame != frame:
            return None
        rows, neighbour_count = grid.find_nearby_rows(pixel_x, pixel_y, HIT_RADIUS_PIXELS + 3)
        return self.find_nearest(
            frame,
            pixel_x,
            pixel_y,
            intersect_sorted(rows, self.rows),
            neighbour_count if grid.is_dense else 0,
        )

    def find_rows_inside(self, frame: Frame, box: QRectF) -> Index:
        matches = [self.rows[:0]]
        for block in iterate_blocks(len(self.rows), 65536):
            x, y = self.locate(to_row_selector(rows := self.rows[block]))
            x = frame.to_pixel_x(x)
            y = frame.to_pixel_y(y)
            matches.append(
                rows[
                    (x >= box.left()) & (x <= box.right()) & (y >= box.top()) & (y <= box.bottom())
                ]
            )
        return np.concatenate(matches)
