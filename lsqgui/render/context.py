"""The inputs of scene construction, and the point layers that all scenes share."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from lsqgui.common.progress import iterate_blocks
from lsqgui.document.document import Document
from lsqgui.document.fitter import SeriesFit
from lsqgui.document.series import Series, build_series_list
from lsqgui.document.setup import Setup
from lsqgui.engine.inference import diagnostics
from lsqgui.engine.sample import Array, Index, Mask, to_row_selector
from lsqgui.engine.solution import Curve
from lsqgui.export.wording import collapse_to_line
from lsqgui.messages import tr
from lsqgui.render.canvas import Canvas, Marker, RenderCache
from lsqgui.render.density import MAX_MARKERS, Locate, Version
from lsqgui.render.frame import Axis
from lsqgui.render.points import MAX_LIVE_ROWS, PointLayer
from lsqgui.render.scene import LegendEntry, Scene
from lsqgui.render.theme import LIGHT, Theme

UnderlayPainter = Callable[[Canvas, Index, Array, Array], None]


@dataclass(frozen=True, eq=False)
class _IdentityKey:
    """A cache key that compares arrays by identity."""

    rows: Index

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _IdentityKey) and other.rows is self.rows


def _has_role(series: Series, role: int, rows: Index) -> Mask:
    return series.get_role_masks(rows)[role]


class CacheMissError(Exception):
    """The scene needs a full scan, which a `cache_only` context does not perform."""


@dataclass
class SceneContext:
    document: Document
    fits: Sequence[Sequence[SeriesFit]]  # indexed like `document.fits`; empty if not yet fitted
    theme: Theme = LIGHT
    cache: RenderCache = field(default_factory=RenderCache)
    selection: Index = field(default_factory=lambda: np.zeros(0, np.intp))
    gesture_active: bool = False
    stale: bool = False  # the fits are out of date
    preview: Curve | None = None  # an intermediate solver iterate
    on_screen: bool = False
    slot: int = 0  # the fit whose points are drawn
    cache_only: bool = False
    dragging_point: bool = False  # the gesture moves one point, so density grids stay valid

    @property
    def setup(self) -> Setup:
        return self.document.fits[self.slot]

    @property
    def allows_stale_cache(self) -> bool:
        return self.gesture_active and len(self.document) > MAX_LIVE_ROWS

    def get_or_compute[Value](
        self,
        name: Hashable,
        version: object,
        factory: Callable[[], Value],
        allow_stale_value: bool = False,
    ) -> Value:
        """Return a cached value whose `factory` scans all rows.

        Raise `CacheMissError` on a miss if `cache_only` is set. `allow_stale_value` accepts any
        cached version.
        """
        allow_stale_value = allow_stale_value or self.allows_stale_cache
        if self.cache_only and not self.cache.contains_version(name, version, allow_stale_value):
            raise CacheMissError
        return self.cache.get_or_compute(name, version, factory, allow_stale_value)

    def get_results(self, slot: int) -> dict[Any, SeriesFit]:
        """Return the successful fits in `slot`, keyed by (column, group)."""
        fits = self.fits[slot] if slot < len(self.fits) else []
        return {(f.series.column, f.series.group): f for f in fits if f.ok}

    def list_series(self) -> list[tuple[int, Series, SeriesFit | None]]:
        if self.cache_only and self.setup.group not in (None, *self.document.groups):
            raise CacheMissError
        results = self.get_results(self.slot)
        all_series = build_series_list(self.document, self.setup)
        return [
            (i, item, results.get((item.column, item.group))) for i, item in enumerate(all_series)
        ]

    def create_axis(self, position: int, log: bool = False) -> Axis:
        column = self.document.get_column(position)
        return Axis(collapse_to_line(column.label), log, None if log else column.time)

    def create_y_axis(self) -> Axis:
        axes = [self.create_axis(j, self.document.view.log_y) for j in self.setup.y]
        return axes[0]._replace(label=", ".join(axis.label for axis in axes))

    def get_role_rows(self, index: int, series: Series) -> list[Index]:
        """Return the indices of the fitted, held-out and excluded rows."""
        name, version = self._build_roles_key(index, series)
        roles = self.get_or_compute(
            name, version, lambda: [*map(np.flatnonzero, series.get_role_masks())]
        )
        revision, data = self.cache[name][0]
        changed = (
            self.document.get_rows_changed_since(revision) if data == self.setup.data_key else None
        )
        if changed is None or not len(changed):
            return roles
        return [  # the cached indices are stale; update the small arrays
            rows
            if len(rows) > MAX_LIVE_ROWS
            else np.union1d(np.setdiff1d(rows, changed), changed[has_role])
            for rows, has_role in zip(roles, series.get_role_masks(changed))
        ]

    def _build_roles_key(self, index: int, series: Series) -> tuple[Hashable, object]:
        name = "roles", self.slot, index, series.column, series.group
        return name, (self.document.revision, self.setup.data_key)

    def add_points(
        self,
        scene: Scene,
        name: str,
        member: tuple[int, Series, SeriesFit | None],
        locate: Locate,
        dependencies: object = None,
        paint_underlay: UnderlayPainter | None = None,
        include_excluded: bool = True,
    ) -> None:
        """Add the point layers of `member` to `scene`.

        `dependencies` is any state besides the data that moves the points, such as the fit.
        Excluded rows extend the bounds only if `include_excluded` is true.
        """
        index, series, fitted = member
        theme = self.theme
        roles = self.get_role_rows(index, series)
        # The cached roles are stale during a gesture.
        is_current = self.cache.contains_version(*self._build_roles_key(index, series))
        dependency_key = self.setup.data_key, series.group, dependencies, is_current or object()
        version = Version(self.document.revision, dependency_key)
        colour = theme.get_series_colour(index)
        layers = []
        markers = (
            Marker(colour),
            Marker(colour, 8, "triangle", False),
            Marker(theme.grey, 7, filled=False),
        )
        for role, (rows, marker) in enumerate(zip(roles, markers)):
            key = name, self.slot, index, role
            depends_on_fit = dependencies is not None
            allow_stale = (self.gesture_active or (self.stale and depends_on_fit)) and len(
                rows
            ) > MAX_LIVE_ROWS
            layers.append(
                PointLayer(
                    key,
                    version,
                    rows,
                    locate,
                    marker,
                    series,
                    depends_on_fit,
                    allow_stale or self.dragging_point,
                )
            )
            layers[-1].contains_rows = partial(_has_role, series, role)
            if len(rows) and (include_excluded or role < 2):
                self._extend_bounds(scene, layers[-1])
        included, held_out, excluded = layers
        included.paint_underlay = held_out.paint_underlay = paint_underlay
        if fitted and fitted.result.spec.loss != "squares":
            result = fitted.result
            fitted_series = fitted.series  # a stale fit keeps its own weights
            included.opacity = lambda rows: (
                0.22
                + 0.78
                * np.nan_to_num(
                    diagnostics.compute_row_robust_weights(result, fitted_series.build_sample(rows))
                )
            )
        is_undecorated = self.document.view.residual_marks == "none" and included.opacity is None
        included.is_static = self.dragging_point and dependencies is None and is_undecorated
        scene.point_layers[:0] = [excluded]
        scene.point_layers += [included, held_out]
        for label, rows, marker in (
            ("edited", self.document.get_edited_rows(), Marker(theme.edited, 8, "diamond")),
            ("selected", self.selection, Marker(theme.selected, 14, filled=False)),
        ):
            if not len(rows):
                continue
            token, rows = self._filter_present_rows(label, index, series, rows)
            if len(rows):
                scene.point_layers.append(
                    replace(
                        included,
                        name=(name, self.slot, index, label),
                        version=version._replace(dependencies=(dependency_key, token)),
                        rows=rows,
                        marker=marker,
                        series=None,
                        allow_stale=included.allow_stale and len(rows) > MAX_LIVE_ROWS,
                        contains_rows=None,
                        opacity=None,
                        paint_underlay=None,
                    )
                )
        if name == "fit":
            if len(held_out.rows):
                scene.legend.append(LegendEntry(tr("held out"), marker=held_out.marker))
            if len(excluded.rows):
                scene.legend.append(LegendEntry(tr("not fitted"), marker=excluded.marker))

    def _filter_present_rows(
        self, label: str, index: int, series: Series, rows: Index
    ) -> tuple[object, Index]:
        """Return a version token and the subset of `rows` that is present in `series`."""

        def filter_rows() -> tuple[object, Index]:
            present = series.get_present_mask(to_row_selector(rows))
            return object(), rows if present.all() else rows[present]

        if len(rows) <= MAX_MARKERS:
            return filter_rows()
        version = (
            self.document.revision,
            self.setup.data_key,
            label == "selected" and _IdentityKey(rows),
        )
        return self.get_or_compute((label, self.slot, index), version, filter_rows)

    def _extend_bounds(self, scene: Scene, layer: PointLayer) -> None:
        def measure_bounds() -> list[tuple[float, float]]:
            part = Scene(scene.x, scene.y)
            rows = layer.rows
            for block in iterate_blocks(len(rows), 65_536):
                part.include_points(*layer.locate(to_row_selector(rows[block])))
            return [part.bounds[:2], part.bounds[2:]]

        version = layer.version, scene.x, scene.y
        if len(layer.rows) > MAX_LIVE_ROWS:
            allow_stale_value = self.stale and layer.depends_on_fit
            scene.extend_bounds(
                *self.get_or_compute(
                    ("bounds", layer.name), version, measure_bounds, allow_stale_value
                )
            )
        else:
            scene.extend_bounds(
                *self.cache.get_or_compute(
                    ("bounds", layer.name), version, measure_bounds, self.allows_stale_cache
                )
            )
