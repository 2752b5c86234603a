"""The result that the API returns: the engine's, with its data's names and every export."""

import os
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, override

import numpy as np
from numpy.typing import ArrayLike

from lsqgui.api.arrays import convert_times
from lsqgui.common.problems import UsageError
from lsqgui.data.timescale import TimeScale
from lsqgui.document.document import Document
from lsqgui.document.fitter import SeriesFit
from lsqgui.document.series import Series
from lsqgui.engine import result as engine
from lsqgui.engine.sample import Array
from lsqgui.engine.solution import Estimate
from lsqgui.export.figure_style import FigureStyle
from lsqgui.export.rounding import (
    format_interval,
    format_r_squared,
    format_to_error_precision,
    format_with_error,
)
from lsqgui.export.wording import describe_column, format_model_title, translate_derived_name
from lsqgui.messages import tr

if TYPE_CHECKING:
    from matplotlib.axes import Axes

type Json = bool | int | float | str | list[Json] | dict[str, Json] | None

_FIGURE_FORMATS = ("png", "svg", "pdf")
_CURVE_POINTS = 1001


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result(engine.Result):
    """A finished fit. It is immutable, and can be pickled if its model function can.

    Arrays are read-only. What is undefined is NaN.
    """

    load_series: Callable[[], Series]  # the data that were fitted, with their names
    time: TimeScale | None = None  # the origin and unit of x, if that holds dates or durations

    @classmethod
    def wrap(
        cls, result: engine.Result, load_series: Callable[[], Series], time: TimeScale | None
    ) -> Result:
        result.solution.values.flags.writeable = False
        arguments = result.solution, result.spec, result.sample, result.is_degree_chosen
        return cls(*arguments, load_series=load_series, time=time)

    @cached_property
    def _fitted(self) -> SeriesFit:
        series = self.load_series()
        return SeriesFit(series, self, series.document.revision)

    @override
    def _predictors(self, x: ArrayLike) -> Array:
        return super()._predictors(convert_times(x, self.time))

    @property
    def parameters(self) -> dict[str, Estimate]:
        """By name, each parameter's `value`, `stderr` and confidence interval `ci`."""
        rows = zip(self.names, self.coefficients.tolist(), self.stderr.tolist(), self.ci.tolist())
        return {
            name: Estimate(value, error, (low, high)) for name, value, error, (low, high) in rows
        }

    def to_dict(self) -> dict[str, Json]:
        """The object that `lsqgui fit --format json` prints."""
        from lsqgui.export.record import build_record

        return build_record(self._fitted)

    def format_summary(self) -> str:
        """The text that `lsqgui fit` prints: the equation, parameters, statistics and warnings."""
        from lsqgui.export.text import export_text

        return export_text([self.to_dict()])

    def save_figure(
        self,
        path: str | os.PathLike[str],
        *,
        size: tuple[float, float] = (FigureStyle.width, FigureStyle.height),
        dpi: int = FigureStyle.dpi,
        title: str = "",
        x_label: str = "",
        y_label: str = "",
        legend: bool = True,
        equation: bool = False,
        residuals: bool = False,
    ) -> None:
        """Write the points, the curve and its band as a figure. It needs no display.

        Args:
            path: A name that ends in .png, .svg or .pdf.
            size: The width and height in centimetres.
            dpi: The resolution of a PNG.
            title: Text above the plot.
            x_label: In place of the name of x.
            y_label: In place of the name of y.
            legend: Whether to draw the legend.
            equation: Whether to write the equation with its errors.
            residuals: Whether to add a strip of residuals.
        """
        from lsqgui.gui.display import start_without_display
        from lsqgui.output import formats

        if (
            chosen := formats.get_format_for_path(path := os.fspath(path))
        ).name not in _FIGURE_FORMATS:
            raise UsageError(
                "bad_choice", option="path's suffix", value=path, choices=_FIGURE_FORMATS
            )
        style = FigureStyle(*size, dpi, title, x_label, y_label, legend, equation, residuals)
        start_without_display()
        content = chosen.export(formats.ExportInput([[self._isolate_series()]], style))
        formats.write_export(path, content, self._fitted.document.inputs)

    def _isolate_series(self) -> SeriesFit:
        """In a document that has no other series and no pinned fits."""
        series = self._fitted.series
        document = deepcopy(series.document)
        setup = replace(series.setup, y=(series.column,))
        document.fits = (setup,)
        if series.group is not None:
            document.remove_rows(~series.get_present_mask())
        return SeriesFit(replace(series, document=document, setup=setup), self, document.revision)

    def plot_fit(self, ax: Axes | None = None) -> Axes:
        """Draw the points, the curve and its band with matplotlib, and return the axes.

        With several predictors, it draws observed against fitted values.

        Args:
            ax: The axes to draw on; by default pyplot's current ones.
        """
        if ax is None:
            from matplotlib import pyplot

            ax = pyplot.gca()
        series = self._fitted.series
        document, rows = series.document, series.get_role_masks()[0]
        is_curve = len(series.setup.x) == 1
        x, y = series.get_x()[rows, 0] if is_curve else self.fitted[rows], series.get_y()[rows]
        sigma = series.read_weighting() if self.spec.weighting.endswith("sigma") else None
        label = series.name.replace("$", r"\$") or None
        points = ax.errorbar(
            x, y, None if sigma is None else sigma[rows], fmt="o", markersize=4, label=label
        )
        colour = points.lines[0].get_color()
        is_logarithmic = ax.get_xscale() == "log" and x.min() > 0
        grid = np.linspace(x.min(), x.max(), _CURVE_POINTS)
        if is_logarithmic:
            grid = np.geomspace(x.min(), x.max(), _CURVE_POINTS)
        ax.plot(grid, self.predict(grid) if is_curve else grid, color=colour)
        if is_curve:
            low, high = self.predictions(grid).ci.T
            ax.fill_between(grid, low, high, color=colour, alpha=0.2, linewidth=0)
        ax.set_xlabel(
            describe_column(document, series.setup.x[0]) if is_curve else tr("Fitted"),
            parse_math=False,
        )
        ax.set_ylabel(describe_column(document, series.column), parse_math=False)
        return ax

    @override
    def __repr__(self) -> str:
        estimates = self.parameters.items()
        listed = ", ".join(
            f"{name} = {format_with_error(e.value, e.stderr)}" for name, e in estimates
        )
        notes = "".join(f"\n  {warning.message}" for warning in self.warnings)
        r_squared = format_r_squared(self.r_squared)
        return f"<lsqgui.Result {listed}; n = {self.n}, R² = {r_squared}{notes}>"

    def _repr_html_(self) -> str:
        """The table that a notebook shows."""
        from lsqgui.export.report import format_html_table
        from lsqgui.export.sections import Section

        estimates = [
            *self.parameters.items(),
            *((translate_derived_name(n), e) for n, e in self.derived.items()),
        ]
        rows = [
            [
                name,
                format_to_error_precision(value, error),
                format_to_error_precision(error, error),
                format_interval([*ends], error),
            ]
            for name, (value, error, ends) in estimates
        ]
        level = tr("{level}% confidence", level=100 * self.spec.level)
        head = [tr("Parameter"), tr("Value"), tr("Std. error"), level]
        lines = [
            f"n = {self.n}, R² = {format_r_squared(self.r_squared)}",
            *(w.message for w in self.warnings),
        ]
        paragraphs = "".join(f"<p>{escape(line)}</p>" for line in lines)
        return format_html_table(Section(format_model_title(self.spec), head, rows)) + paragraphs

    def copy_document(self) -> Document:
        """The data and options of this fit, for a window to edit."""
        return deepcopy(self._fitted.document)
