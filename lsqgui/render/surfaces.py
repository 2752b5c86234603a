"""The main scene for any number of predictors, including slice, contour and 3-D views."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage

from lsqgui.common.problems import FitError
from lsqgui.document.fitter import SeriesFit
from lsqgui.document.series import Series
from lsqgui.engine.sample import Array, RowSelector
from lsqgui.export.rounding import format_significant
from lsqgui.export.wording import format_model_title
from lsqgui.messages import tr
from lsqgui.render.canvas import DASHED, Canvas
from lsqgui.render.context import SceneContext
from lsqgui.render.curves import paint_curve
from lsqgui.render.fit_scene import build_xy_scene
from lsqgui.render.frame import Axis
from lsqgui.render.scene import LegendEntry, Scene
from lsqgui.render.theme import apply_opacity
from lsqgui.render.ticks import compute_ticks

_MESH_SIZE = 19


def _interpolate_colour(fraction: float, opacity: float) -> QColor:
    """Map `fraction` to a blue-grey-yellow scale of increasing lightness."""
    stops = np.array([[0.25, 0.4, 0.7], [0.65, 0.66, 0.62], [1.0, 0.9, 0.3]])
    red, green, blue = (float(np.interp(fraction, [0, 0.5, 1], channel)) for channel in stops.T)
    return QColor.fromRgbF(red, green, blue, opacity)


def compute_fitted_values(fitted: SeriesFit, rows: RowSelector) -> Array:
    return fitted.series.get_y(rows) - fitted.get_residuals(rows)


def _build_predicted_scene(context: SceneContext) -> Scene:
    scene = Scene(context.create_y_axis()._replace(label=tr("Predicted")), context.create_y_axis())
    for index, series, fitted in context.list_series():
        if fitted:

            def get_coordinates(
                rows: RowSelector, fitted: SeriesFit = fitted
            ) -> tuple[Array, Array]:
                return compute_fitted_values(fitted, rows), fitted.series.get_y(rows)

            context.add_points(
                scene, "fit", (index, series, fitted), get_coordinates, (fitted.result, "predicted")
            )
            if series.name:
                scene.legend.append(
                    LegendEntry(series.name, context.theme.get_series_colour(index))
                )
    scene.background_marks.append(
        lambda canvas: paint_curve(
            canvas, np.copy, (-np.inf, np.inf), context.theme.grey, 1.5, DASHED, 50
        )
    )
    scene.legend.append(LegendEntry(tr("observed = predicted"), context.theme.grey, DASHED))
    return scene


def compute_held_values(fitted: SeriesFit) -> Array:
    low, high = fitted.result.solution.domain
    fractions = [*fitted.document.view.held, *[0.5] * len(low)][: len(low)]
    return low + np.array(fractions) * (high - low)


def _build_slice_scene(context: SceneContext, fitted: SeriesFit) -> Scene:
    predictor_index = min(context.document.view.along, len(context.setup.x) - 1)
    held = compute_held_values(fitted)

    def embed_predictor(x: Array) -> Array:
        points = np.tile(held, (len(x), 1))
        points[:, predictor_index] = x
        return points

    return build_xy_scene(context, predictor_index, embed_predictor)


def _compute_y_extent(context: SceneContext, series: Series) -> tuple[float, float]:
    """Return the range of y, which stays fixed during a gesture."""
    version = context.document.revision, context.setup.data_key
    low, high = context.get_or_compute(
        "heights",
        version,
        lambda: Axis().compute_extent(series.get_y()[series.get_present_mask()]),
        context.gesture_active,
    )
    return (low, high) if low < high else (low - 1, low + 1)


def _build_contour_scene(context: SceneContext, fitted: SeriesFit) -> Scene:
    series = fitted.series
    first, second = context.setup.x
    scene = Scene(context.create_axis(first), context.create_axis(second))
    levels = np.array(
        [
            position
            for position, _ in compute_ticks(
                Axis(), *_compute_y_extent(context, series), 400, False
            )
        ]
    )
    colours = [
        _interpolate_colour(fraction, 0.6) for fraction in np.linspace(0, 1, len(levels) + 1)
    ]

    def paint(canvas: Canvas) -> None:
        frame = canvas.frame
        step = 3 if canvas.gesture_active else 1.5
        pixel_y, pixel_x = np.mgrid[step / 2 : frame.height : step, step / 2 : frame.width : step]
        x = np.array(
            frame.pixel_to_data(pixel_x.ravel() + frame.left, pixel_y.ravel() + frame.top)
        ).T
        heights = fitted.result.curve(x).reshape(pixel_y.shape)
        bands = np.searchsorted(levels, heights)
        pixels = np.array([colour.rgba() for colour in colours], np.uint32)[bands]
        pixels[1:, 1:][(bands[1:, 1:] != bands[:-1, 1:]) | (bands[1:, 1:] != bands[1:, :-1])] = (
            apply_opacity(context.theme.text, 0.5).rgba()
        )
        pixels[np.isnan(heights)] = 0
        canvas.painter.drawImage(
            frame.rect,
            QImage(pixels.data, pixels.shape[1], len(pixels), QImage.Format.Format_ARGB32).copy(),
        )

    scene.background_marks.append(paint)
    context.add_points(
        scene,
        "fit",
        (0, series, fitted),
        lambda rows: (series.get_x(rows)[:, 0], series.get_x(rows)[:, 1]),
        "contour",
    )
    names = [
        f"{format_significant(a)} … {format_significant(b)}"
        for a, b in zip([-math.inf, *levels], [*levels, math.inf])
    ]
    scene.legend += [
        LegendEntry(context.create_y_axis().label),
        *(LegendEntry(n, fill=c) for n, c in zip(names[::-1], colours[::-1])),
    ]
    scene.y_per_unit = float(
        np.ptp(_compute_y_extent(context, series)) / (scene.bounds[3] - scene.bounds[2] or 1)
    )
    return scene


def _project_points(rotation: tuple[float, ...], cube: Array) -> tuple[Array, Array, Array]:
    """Project `cube`, three rows of coordinates within ±1, to right, up and depth."""
    a, b, height = cube
    azimuth, elevation = rotation
    right = a * math.cos(azimuth) - b * math.sin(azimuth)
    distance = a * math.sin(azimuth) + b * math.cos(azimuth)
    up = 0.8 * height * math.cos(elevation) + distance * math.sin(elevation)
    return right, up, height * math.sin(elevation) - distance * math.cos(elevation)


def _paint_box(context: SceneContext, low: Array, high: Array, canvas: Canvas) -> None:
    frame = canvas.frame
    rotation = context.document.view.turn
    floor = np.array([[-1, 1, 1, -1], [-1, -1, 1, 1], [-1, -1, -1, -1]], float)
    right, up, depth = _project_points(rotation, floor)
    canvas.draw_polygon(
        frame.to_pixel_x(right),
        frame.to_pixel_y(up),
        apply_opacity(context.theme.grey, 0.1),
        QColor(context.theme.grey),
    )
    labels = [
        *(context.create_axis(j).label for j in context.setup.x),
        context.create_y_axis().label,
    ]
    for axis, label in enumerate(labels):
        edge = np.tile(floor[:, [right.argmin() if axis == 2 else depth.argmax()]], 3)
        edge[axis] = -1, 0, 1
        x, y, _ = _project_points(rotation, edge)
        canvas.draw_line(frame.to_pixel_x(x), frame.to_pixel_y(y), context.theme.grey, 1)
        edge[[j for j in (0, 1) if j != axis]] *= 1.13 if axis == 2 else 1.25
        edge[axis] *= 0.92
        x, y, _ = _project_points(rotation, edge)
        for pixel_x, pixel_y, text in zip(
            frame.to_pixel_x(x),
            frame.to_pixel_y(y),
            (format_significant(low[axis], 3), label, format_significant(high[axis], 3)),
        ):
            canvas.draw_text(
                QRectF(pixel_x - 80, pixel_y - 20, 160, 40), text, Qt.AlignmentFlag.AlignCenter
            )


def _build_surface_scene(context: SceneContext, fitted: SeriesFit) -> Scene:
    series = fitted.series
    rotation = context.document.view.turn
    scene = Scene(rotatable=True, y_per_unit=0)
    low, high = np.column_stack([fitted.result.solution.domain, _compute_y_extent(context, series)])
    half = np.where(high > low, (high - low) / 2, 1)

    def to_cube(x: Array, y: Array) -> Array:
        return ((np.column_stack([x, y]) - low) / half - 1).T

    def paint(canvas: Canvas) -> None:
        steps = np.linspace(low[:2], high[:2], _MESH_SIZE)
        x = np.array(np.meshgrid(*steps.T)).reshape(2, -1).T
        cube = to_cube(x, fitted.result.curve(x))
        right, up, depth = _project_points(rotation, cube)
        pixel_x = canvas.frame.to_pixel_x(right)
        pixel_y = canvas.frame.to_pixel_y(up)
        corners = np.arange(_MESH_SIZE**2).reshape(_MESH_SIZE, _MESH_SIZE)[:-1, :-1].ravel()
        quads = corners[:, None] + [0, 1, _MESH_SIZE + 1, _MESH_SIZE]
        quads = quads[np.isfinite(pixel_y[quads]).all(axis=1)]
        for quad in quads[np.argsort(depth[quads].sum(axis=1))]:
            fill = _interpolate_colour(cube[2, quad].mean() / 2 + 0.5, 0.75)
            canvas.draw_polygon(
                pixel_x[quad], pixel_y[quad], fill, apply_opacity(context.theme.text, 0.15)
            )

    scene.background_marks += [partial(_paint_box, context, low, high), paint]
    context.add_points(
        scene,
        "fit",
        (0, series, fitted),
        lambda rows: _project_points(rotation, to_cube(series.get_x(rows), series.get_y(rows)))[:2],
        (rotation, fitted.result),
    )
    scene.bounds = -2.0, 2.0, -1.45, 1.25
    return scene


def build_main_scene(context: SceneContext) -> Scene:
    view = context.document.view
    predictors = len(context.setup.x)
    fitted = next(iter(context.get_results(context.slot).values()), None)
    if predictors == 1 or fitted is None:
        scene = build_xy_scene(context)
    elif view.surface == "slice":
        scene = _build_slice_scene(context, fitted)
    elif view.surface == "predicted" or predictors > 2:
        scene = _build_predicted_scene(context)
    else:
        scene = (_build_contour_scene if view.surface == "contour" else _build_surface_scene)(
            context, fitted
        )
    outcomes = context.fits[context.slot] if context.slot < len(context.fits) else []
    if view.grid and len(context.document.fits) > 1:
        scene.title = format_model_title(fitted.result.spec if fitted else context.setup.spec)
        scene.legend = []
    if not fitted and outcomes and isinstance(reason := outcomes[0].outcome, FitError):
        scene.message = reason.message if len(context.document) and not context.stale else ""
    return scene
