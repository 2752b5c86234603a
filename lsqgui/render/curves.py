"""A fitted curve with its bands, sampled for whatever frame it is painted in."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush

from lsqgui.document.fitter import SeriesFit
from lsqgui.engine.inference.prediction import compute_predictions
from lsqgui.engine.models.formula_curve import FormulaCurve
from lsqgui.engine.result import Result
from lsqgui.engine.sample import Array
from lsqgui.export.rounding import format_significant
from lsqgui.export.wording import format_band_label
from lsqgui.messages import tr
from lsqgui.render.canvas import DASHED, DOTTED, SOLID, Canvas
from lsqgui.render.frame import Frame
from lsqgui.render.scene import LegendEntry, Scene
from lsqgui.render.theme import apply_opacity

Embed = Callable[[Array], Array]  # maps horizontal axis values to all predictors
_OVERSAMPLING_FACTOR = 24
_CENTRE_OFFSETS = np.sinh(np.arange(-24, 25) / 4) / 60  # in steps of the grid, up to 3
_SMOOTH_STEP_PIXELS = 3  # a curve sampled in steps of this many pixels is known not to oscillate


def _sample_x(frame: Frame, ends: tuple[float, float], step: float) -> Array:
    """Sample the visible part of the interval `ends`, once every `step` pixels."""
    left, right = frame.limits[:2]
    low = max(float(frame.x.to_view(ends[0])), left)
    high = min(float(frame.x.to_view(ends[1])), right)
    if not low < high:
        return np.zeros(0)
    return frame.x.to_data(
        np.linspace(low, high, int((high - low) / (right - left) * frame.width / step) + 2)
    )


def _refine_grid(x: Array, centres: Sequence[float]) -> Array:
    steps = np.interp(centres, x[1:], np.diff(x))
    extra = (np.multiply.outer(_CENTRE_OFFSETS, steps) + centres).ravel()
    return np.union1d(x, extra[(extra > x[0]) & (extra < x[-1])])


def _list_centres(result: Result) -> list[float]:
    if not isinstance(result.curve, FormulaCurve):
        return []
    formula = result.curve.formula
    values = dict(zip(result.names, result.coefficients.tolist()))
    return [values[name] for i in formula.locations if (name := formula.names[i]) in values]


def paint_curve(
    canvas: Canvas,
    evaluate_curve: Callable[[Array], Array],
    ends: tuple[float, float],
    colour: str,
    width: float = 2.0,
    style: Qt.PenStyle = SOLID,
    step: float = 1.5,
    centres: Sequence[float] = (),
) -> None:
    """Paint `curve` over `ends`, with extra samples near `centres` for subpixel peaks."""
    frame = canvas.frame
    if not len(x := _sample_x(frame, ends, step)):
        return
    pixel_y = frame.to_pixel_y(evaluate_curve(x), pin=False)
    oscillation = (
        _measure_oscillation(frame, evaluate_curve, x, pixel_y)
        if step < _SMOOTH_STEP_PIXELS
        else 0.0
    )
    if oscillation > 0.1 and step > 0.5:
        paint_curve(canvas, evaluate_curve, ends, colour, min(width, 1.3), style, 0.4)
        return
    if oscillation > 0.25 and len(x) > 12:
        # The period is shorter than a pixel, so draw the envelope.
        oversampled_x = frame.x.to_data(
            np.linspace(
                frame.x.to_view(x[0]), frame.x.to_view(x[-1]), _OVERSAMPLING_FACTOR * len(x)
            )
        )
        oversampled_x[:-1] += np.diff(oversampled_x) * (
            np.arange(len(oversampled_x) - 1) ** 2 * 0.618 % 1
        )
        pixel_y = frame.to_pixel_y(evaluate_curve(oversampled_x), pin=False).reshape(
            -1, _OVERSAMPLING_FACTOR
        )
        canvas.draw_band(
            frame.to_pixel_x(x),
            pixel_y.min(axis=1) - 0.5,
            pixel_y.max(axis=1) + 0.5,
            apply_opacity(colour, 0.55),
        )
        return
    if centres:
        x = _refine_grid(x, centres)
        pixel_y = frame.to_pixel_y(evaluate_curve(x), pin=False)
    # Break the line at poles, where consecutive samples lie beyond opposite edges.
    side = (pixel_y > frame.top + frame.height).astype(int) - (pixel_y < frame.top)
    pixel_y[1:][side[1:] * side[:-1] < 0] = np.nan
    canvas.draw_line(frame.to_pixel_x(x), pixel_y, colour, width, style)


def _measure_oscillation(
    frame: Frame, evaluate_curve: Callable[[Array], Array], x: Array, pixel_y: Array
) -> float:
    """Return the fraction of samples that are extrema, or whose intermediate values deviate.

    The second test detects aliasing, where samples of a high frequency look smooth.
    """
    extrema_fraction = np.count_nonzero(
        np.abs(np.diff(np.sign(np.diff(pixel_y).round(1)))) == 2
    ) / len(x)
    intermediate_y = frame.to_pixel_y(evaluate_curve(x[:-1:4] + 0.382 * np.diff(x)[::4]), pin=False)
    low = np.minimum(pixel_y[:-1], pixel_y[1:])[::4]
    high = np.maximum(pixel_y[:-1], pixel_y[1:])[::4]
    return float(
        max(extrema_fraction, np.mean((intermediate_y < low - 3) | (intermediate_y > high + 3)))
    )


def add_curve(
    scene: Scene,
    fitted: SeriesFit,
    colour: str,
    embed: Embed,
    predictor_index: int,
    bands: bool,
    width: float = 2.0,
) -> None:
    """Add the curve of `fitted`: solid within the data's domain, dashed outside it."""
    result = fitted.result
    view = fitted.document.view
    low, high = result.solution.domain[:, predictor_index].tolist()
    intervals = ((-np.inf, low), False), ((low, high), True), ((high, np.inf), False)
    has_uncertainty = (
        bands and np.isfinite(result.noise * result.critical_value) and result.noise > 0
    )
    band = has_uncertainty and view.band
    show_prediction_band = has_uncertainty and view.prediction_band and not result.penalised

    def evaluate_curve(x: Array) -> Array:
        return result.curve(embed(x))

    def paint_bands(canvas: Canvas) -> None:
        frame = canvas.frame
        grids = [
            _sample_x(frame, ends, 4 if result.spec.model is None else 2) for ends, _ in intervals
        ]
        if not len(x := np.concatenate(grids)):
            return
        prediction = compute_predictions(result, embed(x), fitted.setup.reading)
        start = 0
        table = np.vstack(
            [
                frame.to_pixel_x(x),
                frame.to_pixel_y(np.hstack([prediction.ci, prediction.pi]).T, False),
            ]
        )
        for grid, (_, inside) in zip(grids, intervals):
            pixel_x, lower, upper, *edges = table[:, start : (start := start + len(grid))]
            if not len(grid):
                continue
            if band:
                hatched = QBrush(
                    apply_opacity(colour, 0.5 if inside else 0.25), Qt.BrushStyle.BDiagPattern
                )
                fill = (
                    hatched if result.penalised else apply_opacity(colour, 0.18 if inside else 0.08)
                )
                with canvas.disable_antialiasing(canvas.gesture_active):
                    canvas.draw_band(pixel_x, lower, upper, fill)
            for edge in edges if show_prediction_band else ():
                canvas.draw_line(pixel_x, edge, colour, 1, DOTTED)

    def paint(canvas: Canvas) -> None:
        step = _SMOOTH_STEP_PIXELS if result.spec.model is None else 1.5
        for ends, inside in intervals:
            paint_curve(
                canvas,
                evaluate_curve,
                ends,
                colour,
                width if inside else 1,
                SOLID if inside else DASHED,
                step,
                _list_centres(result),
            )

    if band or show_prediction_band:
        scene.background_marks.append(paint_bands)
    scene.foreground_marks.append(paint)
    if band:
        scene.legend.append(
            LegendEntry(format_band_label(result.spec), fill=apply_opacity(colour, 0.2))
        )
    if show_prediction_band:
        has_prediction_interval = np.isfinite(
            compute_predictions(result, embed(np.array([high])), fitted.setup.reading).pi
        ).all()
        name = tr("{level}% prediction band", level=format_significant(100 * result.spec.level))
        scene.legend.append(
            LegendEntry(
                name
                if has_prediction_interval
                else tr("The prediction band needs a new reading's σ or weight."),
                colour,
                DOTTED,
            )
        )
