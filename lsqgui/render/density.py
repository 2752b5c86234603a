"""Density images of large point sets, in which isolated points remain markers."""

import math
import time
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage

from lsqgui.common.growth import extend_array
from lsqgui.engine.sample import Array, Index, RowSelector, intersect_sorted, to_row_selector
from lsqgui.render.frame import Frame

Locate = Callable[[RowSelector], tuple[Array, Array]]
MAX_MARKERS = 4000
_BLOCK_ROWS = 32768
_PATCH_CELLS = 4  # side length of the patches in which neighbours are counted
_MAX_CHANNEL_VALUE = 255


class Version(NamedTuple):
    """Changes whenever the points may have moved."""

    revision: int  # `Document.revision`
    dependencies: object


class DensityGrid:
    """Bins points into cells, one block at a time. Border cells collect out-of-frame points."""

    def __init__(
        self,
        frame: Frame,
        version: Version,
        rows: Index,
        weights: Index | None = None,
        updatable: bool = False,
    ) -> None:
        self.frame = frame
        self.version = version
        self._rows = rows
        self._weights = weights
        self._binned_count = 0
        self.cell = 2 if len(rows) > 20_000 or weights is not None else 3
        sides = (
            math.ceil(side / self.cell / _PATCH_CELLS) * _PATCH_CELLS
            for side in (frame.height, frame.width)
        )
        self._shape = tuple(side + 2 for side in sides)
        self._counts = np.zeros(math.prod(self._shape), np.intp)
        # The last row binned into each non-empty cell.
        self._representatives = np.empty(len(self._counts), np.intp)
        # Each row's cell index, with spare capacity for appended rows.
        self._row_cells = np.zeros(rows[-1] + 4096, np.int32) if updatable else None
        self._images: dict[str, tuple[QImage, object]] = {}

    def _compute_cell_indices(self, x: Array, y: Array) -> Index:
        frame = self.frame
        height, width = self._shape
        cells = frame._replace(
            left=1, top=1, width=frame.width / self.cell, height=frame.height / self.cell
        )
        cell_index = cells.to_pixel_y(y)
        pixel_x = cells.to_pixel_x(x)
        np.floor(cell_index.clip(0, height - 1, out=cell_index), out=cell_index)
        cell_index *= width
        cell_index += pixel_x.clip(0, width - 1, out=pixel_x)
        return (np.nan_to_num(cell_index) if np.isnan(cell_index.sum()) else cell_index).astype(
            np.intp
        )

    def bin_rows(self, locate: Locate, deadline: float = math.inf) -> bool:
        """Bin rows until `deadline`, and return whether all rows are binned."""
        while self._binned_count < len(self._rows) and time.perf_counter() < deadline:
            block = slice(self._binned_count, self._binned_count + _BLOCK_ROWS)
            index = self._compute_cell_indices(
                *locate(selector := to_row_selector(rows := self._rows[block]))
            )
            np.add.at(self._counts, index, 1 if self._weights is None else self._weights[block])
            self._representatives[index] = rows
            if self._row_cells is not None:
                self._row_cells[selector] = index
            self._binned_count += len(rows)
        return self._binned_count == len(self._rows)

    def update_rows(self, version: Version, rows: Index, changed: Index, locate: Locate) -> None:
        """Rebin the `changed` rows. `rows` is the layer's current set of rows."""
        assert self._row_cells is not None
        if changed.max(initial=0) >= len(self._row_cells):
            self._row_cells = extend_array(self._row_cells, int(changed[-1]) + 1, 0)
        counts = self._counts
        representatives = self._representatives
        row_cells = self._row_cells
        np.subtract.at(counts, vacated := row_cells[changed], 1)
        row_cells[changed] = 0
        representatives[counts == 0] = 0
        if len(
            orphans := vacated[
                (representatives[vacated] == changed) & (counts[vacated] > 0) & (vacated > 0)
            ]
        ):
            others = np.flatnonzero(np.isin(row_cells, orphans, kind="sort"))
            representatives[row_cells[others]] = others
        present = intersect_sorted(changed, rows)
        row_cells[present] = index = self._compute_cell_indices(*locate(present))
        np.add.at(counts, index, 1)
        np.maximum.at(representatives, index, present)
        self.version = version
        self._images = {}
        for name in ("_isolated_cells", "is_dense", "isolated_rows", "weighted_sample"):
            vars(self).pop(name, None)

    @property
    def counts(self) -> Index:
        return self._counts.reshape(self._shape)[1:-1, 1:-1]

    @property
    def representatives(self) -> Index:
        return self._representatives.reshape(self._shape)[1:-1, 1:-1]

    @cached_property
    def _isolated_cells(self) -> Index:
        """The flat indices of the cells that are drawn as markers."""
        counts = self.counts
        if counts.sum() <= MAX_MARKERS:
            return np.flatnonzero(counts)
        residual_plots = (
            sum(counts[i::_PATCH_CELLS] for i in range(1, _PATCH_CELLS)) + counts[::_PATCH_CELLS]
        )
        patches = (
            sum(residual_plots[:, i::_PATCH_CELLS] for i in range(1, _PATCH_CELLS))
            + residual_plots[:, ::_PATCH_CELLS]
        )
        neighbour_counts = np.pad(patches, 1)
        neighbour_counts = neighbour_counts[:-2] + neighbour_counts[1:-1] + neighbour_counts[2:]
        neighbour_counts = (
            neighbour_counts[:, :-2] + neighbour_counts[:, 1:-1] + neighbour_counts[:, 2:]
        )
        # A patch is isolated if its neighbourhood has at most 2 points, or none outside it.
        isolated = (patches > 0) & ((neighbour_counts <= 2) | (neighbour_counts == patches))
        corners = np.argwhere(isolated) * _PATCH_CELLS
        steps = np.indices((_PATCH_CELLS, _PATCH_CELLS)).reshape(2, 1, -1)
        pixel_y, pixel_x = (corners.T[:, :, None] + steps).reshape(2, -1)
        return (pixel_y * counts.shape[1] + pixel_x)[counts[pixel_y, pixel_x] > 0][:MAX_MARKERS]

    @cached_property
    def is_dense(self) -> bool:
        return bool(self.counts.sum() > MAX_MARKERS)

    @cached_property
    def isolated_rows(self) -> Index:
        return np.sort(self.representatives[np.divmod(self._isolated_cells, self.counts.shape[1])])

    @cached_property
    def weighted_sample(self) -> tuple[Index, Index]:
        """One row from each non-empty cell, and that cell's count."""
        filled = self.counts > 0
        order = np.argsort(rows := self.representatives[filled])
        return rows[order], self.counts[filled][order]

    def render_image(self, colour: str) -> QImage:
        if colour not in self._images:
            counts = self.counts
            rgb = QColor(colour)
            max_count = max(int(counts.max()), 2)
            shades = np.log(np.arange(1, min(max_count, 4096) + 1)) / math.log(min(max_count, 4096))
            alpha = np.append(0, 0.42 + 0.58 * shades)
            channels = np.outer(
                alpha, [rgb.blue(), rgb.green(), rgb.red(), _MAX_CHANNEL_VALUE]
            ).astype(np.uint32)
            palette = channels @ (1 << np.arange(0, 32, 8, dtype=np.uint32))
            pixels = palette.take(counts, mode="clip")
            pixels.flat[self._isolated_cells] = 0
            image = QImage(
                pixels.data, pixels.shape[1], len(pixels), QImage.Format.Format_ARGB32_Premultiplied
            )
            self._images[colour] = image, pixels  # the image does not own its pixels
        return self._images[colour][0]

    def compute_image_rect(self, frame: Frame) -> QRectF:
        """Return the image's rectangle in `frame`, which may differ from the grid's frame."""
        grid_frame = self.frame
        height, width = self.counts.shape
        if frame == grid_frame:
            return QRectF(grid_frame.left, grid_frame.top, width * self.cell, height * self.cell)
        x, y = grid_frame.pixel_to_view(
            grid_frame.left + np.array([0, width * self.cell]),
            grid_frame.top + np.array([0, height * self.cell]),
        )
        linear_frame = frame._replace(x=frame.x._replace(log=False), y=frame.y._replace(log=False))
        left, right = linear_frame.to_pixel_x(x)
        top, bottom = linear_frame.to_pixel_y(y)
        return QRectF(left, top, right - left, bottom - top)

    def find_nearby_rows(self, pixel_x: float, pixel_y: float, radius: float) -> tuple[Index, int]:
        """Return one row per non-empty cell within `radius` pixels, and their total count."""
        window = tuple(
            slice(
                max(int((coordinate - radius) / self.cell), 0),
                max(int((coordinate + radius) / self.cell) + 1, 0),
            )
            for coordinate in (pixel_y - self.frame.top, pixel_x - self.frame.left)
        )
        counts = self.counts[window]
        return np.sort(self.representatives[window][counts > 0]), int(counts.sum())
