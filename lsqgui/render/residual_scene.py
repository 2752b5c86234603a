"""The residuals: along x or the fitted values, as a histogram, or against normal scores."""

import math
from functools import partial

import numpy as np

from lsqgui.document.fitter import SeriesFit
from lsqgui.engine.inference import diagnostics
from lsqgui.engine.numerics.distributions import compute_normal_scores
from lsqgui.engine.sample import Array, Index, RowSelector, subsample_rows, to_row_selector
from lsqgui.messages import tr
from lsqgui.render.canvas import DASHED, Canvas, Marker
from lsqgui.render.context import SceneContext
from lsqgui.render.curves import paint_curve
from lsqgui.render.density import MAX_MARKERS
from lsqgui.render.frame import Axis
from lsqgui.render.scene import Scene
from lsqgui.render.surfaces import compute_fitted_values
from lsqgui.render.theme import apply_opacity

_UNBOUNDED = (-np.inf, np.inf)
_MAX_SORTED_ROWS = 1_000_000
# Lower bounds on a histogram's width, for residuals that are all equal.
_MIN_RELATIVE_WIDTH = 1e-12
_MIN_WIDTH = 1e-300
_EXACT_FIT_RSS_RATIO = 1e-26  # below this share of the explained sum, the RSS is rounding error


def _compute_residuals(fitted: SeriesFit, rows: RowSelector) -> Array:
    if not fitted.document.view.studentised:
        return fitted.get_residuals(rows)
    if fitted.has_cached("influence"):
        return fitted.result.studentised_residuals[rows]
    return diagnostics.compute_influence(
        fitted.result, fitted.series.build_sample(rows)
    ).studentised


def _precompute_residuals(fitted: SeriesFit, studentised: bool) -> None:
    """Evaluate the result's cached per-row property."""
    _ = fitted.result.influence if studentised else fitted.result.residuals


def _sort_residuals(context: SceneContext, index: int, fitted: SeriesFit) -> tuple[Index, Array]:
    """Return the rows (empty above `MAX_MARKERS`) and the residuals, sorted by residual."""

    def compute_sorted() -> tuple[Index, Array]:
        rows = context.get_role_rows(index, fitted.series)[0]
        if len(rows) > (maximum := _MAX_SORTED_ROWS if fitted.is_final else 5000):
            rows = rows[subsample_rows(len(rows), maximum)]
        values = _compute_residuals(fitted, to_row_selector(rows))
        finite = np.isfinite(values)
        sorted_rows = (
            rows[finite][np.argsort(values[finite])] if len(rows) <= MAX_MARKERS else rows[:0]
        )
        return sorted_rows, np.sort(values[finite])

    version = fitted.result, context.document.revision, context.document.view.studentised
    return (context.get_or_compute if fitted.is_final else context.cache.get_or_compute)(
        ("sorted", index), version, compute_sorted
    )


def _add_histogram(scene: Scene, values: Array, colour: str) -> None:
    half = max(np.ptp(values), _MIN_RELATIVE_WIDTH * abs(values[0]), _MIN_WIDTH) / 2
    edges = (
        values[0] / 2
        + values[-1] / 2
        + np.linspace(-half, half, min(round(2 * len(values) ** (1 / 3)), 80) + 2)
    )
    counts = np.diff([0, *np.searchsorted(values, edges[1:-1]), len(values)])
    x = np.repeat(edges, 2)
    y = np.r_[0.0, np.repeat(counts, 2), 0]
    mean = values.mean()
    spread = values.std()
    area = len(values) * (edges[1] - edges[0])

    def evaluate_normal(points: Array) -> Array:
        return (
            area
            * np.exp(-np.square((points - mean) / spread) / 2)
            / (spread * math.sqrt(2 * math.pi))
        )

    scene.include_points(x, y)
    scene.background_marks.append(
        lambda canvas: canvas.draw_polygon(
            canvas.frame.to_pixel_x(x),
            canvas.frame.to_pixel_y(y),
            apply_opacity(colour, 0.45),
            apply_opacity(colour, 1),
        )
    )
    scene.foreground_marks.append(
        lambda canvas: paint_curve(
            canvas, evaluate_normal, _UNBOUNDED, canvas.theme.grey, 1.5, DASHED, 3
        )
    )


def _add_quantiles(scene: Scene, context: SceneContext, index: int, fitted: SeriesFit) -> None:
    rows, values = _sort_residuals(context, index, fitted)
    colour = context.theme.get_series_colour(index)
    count = len(values)
    mean = values.mean()
    spread = values.std()
    scene.background_marks.append(
        lambda canvas: paint_curve(
            canvas, lambda z: mean + spread * z, _UNBOUNDED, canvas.theme.grey, 1.5, DASHED, 50
        )
    )
    if len(rows):
        scores = compute_normal_scores(np.arange(count, dtype=float), count)
        order = np.argsort(rows)
        all_rows = np.arange(len(context.document))

        def get_coordinates(selected: RowSelector) -> tuple[Array, Array]:
            index = order[np.searchsorted(rows[order], all_rows[selected]).clip(max=count - 1)]
            return np.where(rows[index] == all_rows[selected], scores[index], np.nan), values[index]

        context.add_points(
            scene,
            "residuals",
            (index, fitted.series, fitted),
            get_coordinates,
            (fitted.result, context.document.view),
            include_excluded=False,
        )
        return
    # Log-spaced ranks, densest at the extremes.
    tail = np.unique(np.geomspace(1, count / 2, 250).astype(int)) - 1
    ranks = np.append(tail, count - 1 - tail)
    scores = compute_normal_scores(ranks, count)
    scene.include_points(scores, values[ranks])
    scene.foreground_marks.append(
        lambda canvas: canvas.draw_markers(
            canvas.frame.to_pixel_x(scores),
            canvas.frame.to_pixel_y(values[ranks]),
            Marker(colour, 5),
        )
    )


def _paint_zero(canvas: Canvas) -> None:
    frame = canvas.frame
    canvas.draw_segments(
        (frame.left, frame.to_pixel_y(0.0), frame.left + frame.width, frame.to_pixel_y(0.0)),
        canvas.theme.grey,
    )


def _get_coordinates(
    fitted: SeriesFit, position: int | None, rows: RowSelector
) -> tuple[Array, Array]:
    x = (
        compute_fitted_values(fitted, rows)
        if position is None
        else fitted.document.get_values(position, rows)
    )
    return x, _compute_residuals(fitted, rows)


def build_residual_scene(context: SceneContext) -> Scene:
    view = context.document.view
    setup = context.setup
    residual_axis = Axis(tr("Studentised") if view.studentised else tr("Residual"))
    position = setup.x[min(view.along, len(setup.x) - 1)] if view.residuals == "x" else None
    scene = {
        "x": lambda: Scene(
            context.create_axis(position or 0, view.log_x),
            residual_axis,
            background_marks=[_paint_zero],
        ),
        "fitted": lambda: Scene(
            Axis(tr("Predicted"), view.log_y), residual_axis, background_marks=[_paint_zero]
        ),
        "histogram": lambda: Scene(residual_axis, Axis(tr("Points"))),
        "qq": lambda: Scene(Axis(tr("Normal score")), residual_axis),
    }[view.residuals]()
    scene.y_per_unit = 0.0 if view.studentised or view.residuals == "qq" else 1.0
    floor = 0.0
    for index, series, fitted in context.list_series():
        if fitted is None:
            continue
        if fitted.is_final and not (
            context.stale or context.gesture_active
        ):  # cache the residuals once for all layers
            precompute = partial(_precompute_residuals, fitted, view.studentised)
            context.get_or_compute(("rows", index), (fitted.result, view.studentised), precompute)
        if view.residuals in ("x", "fitted"):
            dependencies = fitted.result, view.residuals, view.studentised, position
            get_coordinates = partial(_get_coordinates, fitted, position)
            context.add_points(
                scene,
                "residuals",
                (index, series, fitted),
                get_coordinates,
                dependencies,
                include_excluded=False,
            )
            solution = fitted.result.solution
            if solution.rss <= _EXACT_FIT_RSS_RATIO * solution.explained:
                floor = max(floor, 0.1 * float(np.ptp(fitted.result.curve(solution.domain))))
        elif len(values := _sort_residuals(context, index, fitted)[1]):
            if view.residuals == "qq":
                _add_quantiles(scene, context, index, fitted)
            else:
                _add_histogram(scene, values, context.theme.get_series_colour(index))
    if view.residuals in ("x", "fitted"):
        # Centre on zero, with a minimum span so that rounding error is not magnified.
        size = max(-scene.bounds[2], scene.bounds[3], floor)
        scene.bounds = *scene.bounds[:2], -(size or 1.0), size or 1.0
    return scene
