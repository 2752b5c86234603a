"""The main scene: y against one predictor, with curves and annotations."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from lsqgui.common.problems import FitError
from lsqgui.document.fitter import SeriesFit
from lsqgui.document.series import Series
from lsqgui.engine.expression.parse import parse_calculation
from lsqgui.engine.expression.tree import Program
from lsqgui.engine.inference import diagnostics
from lsqgui.engine.sample import Array, Index, Mask, RowSelector
from lsqgui.export.record import compute_readings
from lsqgui.export.wording import format_model_title
from lsqgui.messages import tr
from lsqgui.render.canvas import DASHED, DOTTED, Canvas, Marker
from lsqgui.render.context import SceneContext
from lsqgui.render.curves import Embed, add_curve, paint_curve
from lsqgui.render.density import MAX_MARKERS
from lsqgui.render.scene import LegendEntry, Scene
from lsqgui.render.theme import apply_opacity

_MAX_CAPPED_ERROR_BARS = 500  # with more points, the caps overlap


def _get_coordinates(
    series: Series, predictor_index: int, rows: RowSelector
) -> tuple[Array, Array]:
    return series.document.get_values(series.setup.x[predictor_index], rows), series.get_y(rows)


def _paint_point_underlay(
    series: Series,
    fitted: SeriesFit | None,
    colour: str,
    canvas: Canvas,
    rows: Index,
    x: Array,
    y: Array,
) -> None:
    """Paint error bars, residual sticks or squares, and markers on influential points."""
    frame = canvas.frame
    sample = series.build_sample(rows)
    setup = series.setup
    bars = []
    capped = len(rows) <= _MAX_CAPPED_ERROR_BARS
    if sample.weighting is not None and setup.spec.weighting.endswith("sigma"):
        low, high = (
            frame.to_pixel_y(sample.y + sign * sample.weighting, pin=False) for sign in (-1, 1)
        )
        bars += [(x, low, x, high), *((x - 3, end, x + 3, end) for end in (low, high) if capped)]
    if sample.x_sigma is not None and len(setup.x) == 1:
        low, high = (frame.to_pixel_x(sample.x[:, 0] + sign * sample.x_sigma) for sign in (-1, 1))
        bars += [(low, y, high, y), *((end, y - 3, end, y + 3) for end in (low, high) if capped)]
    with canvas.disable_antialiasing(canvas.on_screen and not capped):
        for ends in bars:
            canvas.draw_segments(ends, colour)
    if fitted is None:
        return
    marks = series.document.view.residual_marks if len(setup.x) == 1 else "none"
    if marks != "none":
        curve_y = frame.to_pixel_y(fitted.result.curve(sample.x))
        canvas.draw_segments((x, y, x, curve_y), apply_opacity(colour, 0.7))
        for left, top, side in (
            zip(x, np.minimum(y, curve_y), np.abs(y - curve_y)) if marks == "squares" else ()
        ):
            if side < 5000:
                canvas.painter.fillRect(QRectF(left, top, side, side), apply_opacity(colour, 0.15))
    if canvas.gesture_active and not capped:  # for speed, test only the edited rows
        moved = np.isin(rows, series.document.get_edited_rows())
        x = x[moved]
        y = y[moved]
        rows = rows[moved]
    if canvas.on_screen and (influential := _find_influential(fitted, rows)).any():
        canvas.draw_markers(
            x[influential], y[influential], Marker(canvas.theme.warning, 15, "square", False)
        )


def _find_influential(fitted: SeriesFit, rows: Index) -> Mask:
    """Return the mask of influential `rows`; all false for a robust loss or at most 1 dof."""
    if fitted.result.dof <= 1 or fitted.result.spec.loss != "squares":
        return np.zeros(len(rows), bool)
    return diagnostics.compute_influence(
        fitted.result, fitted.series.build_sample(rows)
    ).influential


def _paint_original_positions(
    context: SceneContext, series: Series, predictor_index: int, canvas: Canvas
) -> None:
    """Paint the original positions of edited points."""
    document = context.document
    frame = canvas.frame
    rows = document.get_edited_rows()[:MAX_MARKERS]
    rows = rows[series.get_present_mask(rows)]
    x, y = (
        document.get_original_contents(j, rows).values
        for j in (series.setup.x[predictor_index], series.column)
    )
    current_coordinates = _get_coordinates(series, predictor_index, rows)
    ends = (
        frame.to_pixel_x(x),
        frame.to_pixel_y(y),
        frame.to_pixel_x(current_coordinates[0]),
        frame.to_pixel_y(current_coordinates[1]),
    )
    canvas.draw_segments(ends, context.theme.edited, 1, DOTTED)
    canvas.draw_markers(*ends[:2], Marker(context.theme.edited, 7, filled=False))


def _add_readings(scene: Scene, context: SceneContext, index: int, fitted: SeriesFit) -> None:
    """Add predictions with y intervals and inversions with x intervals; hollow if extrapolated."""
    name = ("readings", context.slot, index)
    version = (fitted.result, context.setup)
    if not (context.setup.predict or context.setup.invert):
        return
    current = SeriesFit(
        Series(context.document, context.setup, fitted.series.column), fitted.result, 0
    )
    predictions, inversions, _ = context.cache.get_or_compute(
        name,
        version,
        lambda: compute_readings(current),
        context.gesture_active and bool(context.setup.invert),
    )
    rows = []
    for item in predictions:
        low, high = item["pi"] or item.get("variability") or item["ci"] or (None, None)
        rows.append([item["x"], item["y"], item["x"], low, item["x"], high, item["extrapolated"]])
    for y, item in ((entry["y"], item) for entry in inversions for item in entry["solutions"]):
        low, high = item.get("variability") or item["ci"] or (None, None)
        rows.append([item["x"], y, low, y, high, y, item["extrapolated"]])
    x, y, *ends, outside = np.array(rows, float).reshape(-1, 7).T
    scene.include_points(x, y)
    colour = context.theme.text

    def paint(canvas: Canvas) -> None:
        frame = canvas.frame
        pixel_x = frame.to_pixel_x(x)
        pixel_y = frame.to_pixel_y(y)
        if len(x) <= 20:
            canvas.draw_segments(
                (pixel_x, pixel_y, pixel_x, frame.top + frame.height),
                apply_opacity(colour, 0.4),
                1,
                DOTTED,
            )
            canvas.draw_segments(
                (pixel_x, pixel_y, frame.left, pixel_y), apply_opacity(colour, 0.4), 1, DOTTED
            )
        canvas.draw_segments(
            (
                frame.to_pixel_x(ends[0]),
                frame.to_pixel_y(ends[1]),
                frame.to_pixel_x(ends[2]),
                frame.to_pixel_y(ends[3]),
            ),
            colour,
            1.5,
        )
        for hollow in (False, True):
            selected = outside == hollow
            canvas.draw_markers(
                pixel_x[selected], pixel_y[selected], Marker(colour, 7, "square", not hollow)
            )

    scene.foreground_marks.append(paint)
    if (outside == 0).any():
        scene.legend.append(LegendEntry(tr("reading"), marker=Marker(colour, 7, "square")))
    if outside.any():
        scene.legend.append(
            LegendEntry(tr("extrapolated"), marker=Marker(colour, 7, "square", False))
        )


def _paint_range(ends: tuple[float, float], canvas: Canvas) -> None:
    frame = canvas.frame
    edges = frame.to_pixel_x(np.array(ends)).clip(frame.left - 5, frame.left + frame.width + 5)
    shade = apply_opacity(canvas.theme.grey, 0.15)
    canvas.painter.fillRect(
        QRectF(frame.left, frame.top, max(edges[0] - frame.left, 0), frame.height), shade
    )
    canvas.painter.fillRect(QRectF(edges[1], frame.top, frame.width, frame.height), shade)
    canvas.draw_segments((edges, frame.top, edges, frame.top + frame.height), canvas.theme.grey, 2)


def _add_true_curve(scene: Scene, context: SceneContext) -> None:
    with suppress(FitError):
        program = Program([parse_calculation(context.document.view.truth, {"x": 0})])
        colour = context.theme.text
        scene.foreground_marks.append(
            lambda canvas: paint_curve(
                canvas, lambda x: program([x])[0] + 0 * x, (-np.inf, np.inf), colour, 1.5, DASHED
            )
        )
        scene.legend.append(LegendEntry(tr("true curve"), colour, DASHED))


def _add_log_edge_note(
    scene: Scene, context: SceneContext, name: str, columns: Sequence[int]
) -> None:
    def count_nonpositive() -> int:
        members = [series for _, series, _ in context.list_series()]
        if name == "y":
            return sum(
                int(np.count_nonzero(entry.get_present_mask() & (entry.get_y() <= 0)))
                for entry in members
            )
        below = context.document.get_values(columns[0]) <= 0
        return sum(int(np.count_nonzero(entry.get_present_mask() & below)) for entry in members)

    version = context.document.revision, context.setup.data_key, columns
    if count := context.get_or_compute(("edge", context.slot, name), version, count_nonpositive):
        scene.legend.append(
            LegendEntry(
                tr(
                    "{count} point with {name} ≤ 0 is at the edge|{count} points with {name} ≤ 0 "
                    "are at the edge",
                    count=count,
                    name=name,
                )
            )
        )
        scene.edges.add(name)


def _add_pinned(
    scene: Scene, context: SceneContext, embed: Embed, predictor_index: int, first_colour: int
) -> None:
    for slot, setup in enumerate(context.document.fits[1:], 1):
        if (setup.x, setup.y) == (context.setup.x, context.setup.y):
            colour = context.theme.get_series_colour(first_colour + slot)
            for fitted in context.get_results(slot).values():
                add_curve(scene, fitted, colour, embed, predictor_index, bands=False, width=1.5)
                scene.legend.append(LegendEntry(format_model_title(fitted.result.spec), colour))


def build_xy_scene(
    context: SceneContext, predictor_index: int = 0, slicer: Embed | None = None
) -> Scene:
    """Build the x-y scene. With several predictors, `slicer` fixes all but one of them."""
    embed = slicer or (lambda x: x[:, None])
    setup = context.setup
    view = context.document.view
    theme = context.theme
    members = context.list_series()
    scene = Scene(
        context.create_axis(setup.x[predictor_index], view.log_x), context.create_y_axis()
    )
    scene.x_column = setup.x[0] if len(setup.x) == 1 else None
    overlaid = len(context.document.fits) > 1 and not view.grid
    if setup.range is not None and predictor_index == 0:
        scene.range = setup.range
        scene.background_marks.append(partial(_paint_range, setup.range))
    for index, series, fitted in members:
        colour = theme.get_series_colour(index)
        paint_underlay = partial(_paint_point_underlay, series, fitted, colour)
        context.add_points(
            scene,
            "fit",
            (index, series, fitted),
            partial(_get_coordinates, series, predictor_index),
            predictor_index or None,
            paint_underlay,
        )
        if context.document.originals:
            scene.background_marks.append(
                partial(_paint_original_positions, context, series, predictor_index)
            )
        used = context.get_role_rows(index, series)[0]
        if (
            setup.spec.weighting != "weights"
            and len(used) <= MAX_MARKERS
            and (sigma := series.read_weighting(used)) is not None
        ):
            x, y = _get_coordinates(series, predictor_index, used)
            scene.include_points(x, np.append(y - sigma, y + sigma))
        if fitted:
            # A single curve gets its own colour, to contrast with a density image.
            colour = (
                theme.grey
                if context.stale
                else theme.get_series_colour(1 if len(members) == 1 else index)
            )
            name = series.name or (format_model_title(fitted.result.spec) if overlaid else "")
            if name:
                scene.legend.append(LegendEntry(name, colour))
            add_curve(
                scene,
                fitted,
                colour,
                embed,
                predictor_index,
                bands=len(members) <= 6 and not context.preview,
            )
            if (
                context.on_screen
                and fitted.result.n <= 300
                and _find_influential(fitted, used).any()
            ):
                scene.legend.append(
                    LegendEntry(
                        tr("influential"), marker=Marker(theme.warning, 11, "square", False)
                    )
                )
            if len(setup.x) == 1 and not context.stale:
                _add_readings(scene, context, index, fitted)
    if view.log_x:
        _add_log_edge_note(scene, context, "x", setup.x[predictor_index:])
    if view.log_y:
        _add_log_edge_note(scene, context, "y", setup.y)
    if overlaid and (slicer or len(setup.x) == 1):
        _add_pinned(scene, context, embed, predictor_index, len(members))
    if view.truth and len(setup.x) == 1:
        _add_true_curve(scene, context)
    if (step := context.preview) and context.slot == 0:
        scene.foreground_marks.append(
            lambda canvas: paint_curve(
                canvas, lambda x: step(embed(x)), (-np.inf, np.inf), theme.text
            )
        )
        scene.legend.append(LegendEntry(tr("the solver's step"), theme.text))
    if context.document.originals:
        scene.legend.append(LegendEntry(tr("edited"), marker=Marker(theme.edited, 8, "diamond")))
    return scene
