"""Figures and reports as PNG, SVG and PDF. Lengths are in pixels of 1/96 inch."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QFont,
    QImage,
    QPageLayout,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
    QTextDocument,
)
from PySide6.QtSvg import QSvgGenerator

from lsqgui.document.fitter import SeriesFit
from lsqgui.engine.expression.printing import DisplayPrinter, get_variable_names
from lsqgui.export.figure_style import FigureStyle
from lsqgui.export.rounding import format_r_squared, format_with_error
from lsqgui.export.wording import collapse_to_line, format_change_counts
from lsqgui.render.canvas import Canvas
from lsqgui.render.context import SceneContext
from lsqgui.render.frame import Frame, Limits
from lsqgui.render.residual_scene import build_residual_scene
from lsqgui.render.scene import LegendEntry, Scene, compute_tick_pixels
from lsqgui.render.surfaces import build_main_scene
from lsqgui.render.theme import LIGHT
from lsqgui.render.ticks import compute_ticks

Fits = Sequence[Sequence[SeriesFit]]
_ILLEGAL_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")
_PIXELS_PER_CM = 96 / 2.54
_LINE_HEIGHT = 18
_CENTRE = Qt.AlignmentFlag.AlignCenter


def _format_equation(fitted: SeriesFit) -> str:
    result = fitted.result
    equation = fitted.result.equation
    if equation.reason:
        parts = [equation.text(full_precision=False)]
    else:
        parts = [
            "y = " + DisplayPrinter(get_variable_names(equation.predictor_count))(equation.tree)
        ]
        pairs = zip(result.names, result.coefficients.tolist(), result.stderr.tolist())
        parts += [
            f"{n} = {format_with_error(v, error)}".replace(" ", "\u00a0") for n, v, error in pairs
        ]
    parts.append(f"R²\u00a0=\u00a0{format_r_squared(result.r_squared)}")
    prefix = collapse_to_line(f"{fitted.series.name}: ") if fitted.series.name else ""
    return prefix + " " + ";   ".join(parts)


def _paint_heading(painter: QPainter, available_rect: QRectF, text: str, size: int) -> None:
    """Paint `text` at the top of `available_rect`, and shrink that rectangle in place."""
    font = QFont()
    font.setPixelSize(size)
    painter.setFont(font)
    painter.setPen(LIGHT.text)
    if text:
        flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
        available_rect.setTop(
            painter.drawText(available_rect.adjusted(12, 4, -12, 0), flags, text).bottom()
        )


def _paint_panel(
    painter: QPainter, scene: Scene, limits: Limits, box: QRectF, labelled: bool
) -> None:
    """Paint `scene` in the axes rectangle `box`, with x labels only if `labelled`."""
    frame = Frame(scene.x, scene.y, limits, box.left(), box.top(), box.width(), box.height())
    scene.paint(canvas := Canvas(painter, frame, LIGHT))
    if scene.rotatable:
        return
    painter.setPen(LIGHT.text)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box)
    x_ticks, y_ticks = compute_tick_pixels(frame)
    for position, text in x_ticks:
        canvas.draw_segments((position, box.bottom(), position, box.bottom() - 4), LIGHT.text)
        canvas.draw_text(
            QRectF(position - 70, box.bottom() + 2, 140, _LINE_HEIGHT),
            text if labelled else "",
            _CENTRE,
        )
    right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
    for position, text in y_ticks:
        canvas.draw_segments((box.left(), position, box.left() + 4, position), LIGHT.text)
        canvas.draw_text(
            QRectF(box.left() - 205, position - _LINE_HEIGHT / 2, 200, _LINE_HEIGHT), text, right
        )
    canvas.draw_text(
        QRectF(box.left(), box.bottom() + _LINE_HEIGHT + 2, box.width(), _LINE_HEIGHT),
        scene.x.label if labelled else "",
        _CENTRE,
    )


def _paint_column(
    painter: QPainter, panels: list[tuple[Scene, Limits]], available_rect: QRectF
) -> None:
    """Paint a fit panel and its optional residual panel."""
    labels = (
        text
        for s, limits in panels
        for _, text in compute_ticks(s.y, *limits[2:], available_rect.height(), False)
    )
    margin = (
        _LINE_HEIGHT + 14 + max(map(painter.fontMetrics().horizontalAdvance, labels), default=0)
    )
    shared = len(panels) == 2 and panels[0][0].x == panels[1][0].x
    gap = 0 if len(panels) == 1 else 8 if shared else 2 * _LINE_HEIGHT + 10
    height = available_rect.height() - 2 * _LINE_HEIGHT - 14 - gap
    top = available_rect.top() + 8
    for index, ((scene, limits), height_fraction) in enumerate(
        zip(panels, [1.0] if len(panels) == 1 else [0.75, 0.25])
    ):
        box = QRectF(
            available_rect.left() + margin,
            top,
            max(available_rect.width() - margin - 16, 5),
            max(height * height_fraction, 5),
        )
        limits = (*panels[0][1][:2], *limits[2:]) if shared else limits
        _paint_panel(painter, scene, limits, box, index > 0 or not shared)
        painter.save()
        painter.translate(available_rect.left() + 3, box.center().y())
        painter.rotate(-90)
        painter.setPen(LIGHT.text)
        painter.drawText(
            QRectF(-available_rect.height() / 2, 0, available_rect.height(), _LINE_HEIGHT),
            _CENTRE,
            scene.y.label,
        )
        painter.restore()
        top = box.bottom() + gap


def _build_panels(context: SceneContext, style: FigureStyle) -> list[tuple[Scene, Limits]]:
    scene = build_main_scene(context)
    zoomed = context.document.view.limits
    residual_plots = [build_residual_scene(context)] if style.residuals else []
    for panel in (
        scene,
        *(residual_plot for residual_plot in residual_plots if residual_plot.x == scene.x),
    ):
        panel.x = panel.x._replace(label=collapse_to_line(style.x_label) or panel.x.label)
    scene.y = scene.y._replace(label=collapse_to_line(style.y_label) or scene.y.label)
    if not style.legend:
        scene.legend.clear()
    elif changes := format_change_counts(context.document.count_changes()):
        scene.legend.append(LegendEntry(changes))
    limits = (zoomed[0], zoomed[1], zoomed[2], zoomed[3]) if zoomed else scene.limits
    return [
        (scene, limits),
        *((residual_plot, residual_plot.limits) for residual_plot in residual_plots),
    ]


def _paint_figure(device: QPaintDevice, scale: float, fits: Fits, style: FigureStyle) -> None:
    context = SceneContext(fits[0][0].document, fits)
    available_rect = QRectF(0, 0, style.width * _PIXELS_PER_CM, style.height * _PIXELS_PER_CM)
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(available_rect, LIGHT.background)
        _paint_heading(painter, available_rect, collapse_to_line(style.title), 15)
        count = len(context.document.fits) if context.document.view.grid else 1
        columns = math.ceil(math.sqrt(count))
        width = available_rect.width() / columns
        height = available_rect.height() / math.ceil(count / columns)
        for slot in range(count):
            cell = QRectF(
                slot % columns * width,
                available_rect.top() + slot // columns * height,
                width,
                height,
            )
            listed_fits = context.get_results(slot).values() if style.equation else ()
            _paint_heading(painter, cell, "\n".join(map(_format_equation, listed_fits)), 12)
            _paint_column(painter, _build_panels(replace(context, slot=slot), style), cell)


def _create_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def as_png(fits: Fits, style: FigureStyle) -> bytes:
    width, height = (round(side / 2.54 * style.dpi) for side in (style.width, style.height))
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(LIGHT.background)
    _paint_figure(image, style.dpi / 96, fits, style)
    image.setDotsPerMeterX(round(style.dpi / 0.0254))
    image.setDotsPerMeterY(round(style.dpi / 0.0254))
    image.save(buffer := _create_buffer(), "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def as_svg(fits: Fits, style: FigureStyle) -> bytes:
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default cannot clip
    generator.setOutputDevice(buffer := _create_buffer())
    generator.setResolution(96)
    generator.setSize(
        QSize(round(style.width * _PIXELS_PER_CM), round(style.height * _PIXELS_PER_CM))
    )
    generator.setViewBox(QRectF(0, 0, style.width * _PIXELS_PER_CM, style.height * _PIXELS_PER_CM))
    generator.setTitle("lsqgui")
    generator.setDescription("")
    _paint_figure(generator, 1, fits, style)
    return _ILLEGAL_IN_XML.sub(b" ", bytes(buffer.data().data()))


def as_pdf(fits: Fits, style: FigureStyle) -> bytes:
    writer = QPdfWriter(buffer := _create_buffer())
    size = QSizeF(10 * style.width, 10 * style.height)
    writer.setPageSize(
        QPageSize(size, QPageSize.Unit.Millimeter, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    writer.setResolution(96)
    _paint_figure(writer, 1, fits, style)
    return bytes(buffer.data().data())


def html_as_pdf(html: str) -> bytes:
    writer = QPdfWriter(buffer := _create_buffer())
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(20, 15, 20, 15), QPageLayout.Unit.Millimeter)
    writer.setResolution(96)
    text = QTextDocument()
    font = QFont()
    font.setPointSize(9)
    text.setDefaultFont(font)
    text.documentLayout().setPaintDevice(writer)
    text.setHtml(html)
    text.setPageSize(QSizeF(writer.width(), writer.height()))
    text.print_(writer)
    return bytes(buffer.data().data())
