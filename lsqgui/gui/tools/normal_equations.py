"""Show Working: the normal equations, laid out for the current data."""

from html import escape
from typing import override

from PySide6.QtWidgets import QTextBrowser

from lsqgui.engine.normal_equations import build_normal_equations
from lsqgui.engine.result import Result
from lsqgui.engine.sample import Array
from lsqgui.export.report import TABLE_STYLE, format_html_table
from lsqgui.export.rounding import format_significant
from lsqgui.export.sections import Section
from lsqgui.gui.controller import Change, Controller
from lsqgui.gui.jobs import Worker
from lsqgui.gui.tools.page import ToolPage
from lsqgui.gui.widgets.controls import create_column, set_properties
from lsqgui.messages import tr

_MAX_TERMS = 16


def _format_matrix(title: str, values: Array, truncated: bool = False) -> str:
    rows = [
        [format_significant(v, 7) for v in line]
        for line in values.reshape(len(values), -1).tolist()
    ]
    if truncated:
        rows.append(["⋮"] * len(rows[0]))
    return format_html_table(Section(title, [], rows))


def _format_html(result: Result) -> str:
    equations = build_normal_equations(result)
    spec = result.spec
    w = "" if spec.weighting == "none" else "W"
    truncated = result.n > len(equations.y)
    lines = [
        tr(
            "The coefficients c solve {equation}, where X has a row for each point and the "
            "columns {terms}.",
            equation=f"Xᵀ{w}X c = Xᵀ{w}y",
            terms=result.terms,
        )
    ]
    if spec.penalised or spec.loss != "squares" or result.sample.x_sigma is not None or spec.share:
        lines.append(
            tr("This fit is more than plain least squares, so its c differs from that solution.")
        )
    elif len(result.terms) == 2 and spec.intercept:
        numbers = (
            equations.covariance,
            equations.variance,
            equations.covariance / equations.variance,
        )
        ratio = "{} / {} = {}".format(*(format_significant(number, 7) for number in numbers))
        lines.append(tr("The slope is cov(x, y) / var(x) = {ratio}.", ratio=ratio))
    system = (
        _format_matrix(f"Xᵀ{w}X", equations.normal),
        _format_matrix("c", result.coefficients),
        _format_matrix(f"Xᵀ{w}y", equations.moments),
    )
    data = (
        _format_matrix("X", equations.design, truncated),
        _format_matrix("y", equations.y, truncated),
    )
    cells = "".join(
        f'<td valign="top" style="border:none">{table}</td>' for table in (*system, *data)
    )
    style = f"<style>{TABLE_STYLE}td{{white-space:nowrap}}</style>"
    return f"{style}<p>{escape(' '.join(lines))}</p><table><tr>{cells}</tr></table>"


class NormalEquationsPage(ToolPage):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.text = set_properties(QTextBrowser(), accessibleName=tr("Working"))
        self.worker = Worker()
        self.setLayout(create_column(self.text))

    @override
    def refresh_view(self, change: Change) -> None:
        fits = self.controller.current_fits
        self.text.setEnabled(self.controller.is_up_to_date)
        if not fits or not 0 < len(fits[0].result.terms) <= _MAX_TERMS:
            self.worker.cancel_tasks()
            self.text.setPlainText(
                tr(
                    "The working is shown for a polynomial of up to {count} terms.",
                    count=_MAX_TERMS,
                )
            )
        elif Change.FITS in change and self.controller.is_up_to_date:
            sample = self.controller.run_blocking_task(lambda: fits[0].series.build_sample().copy())
            result = Result(fits[0].result.solution, fits[0].result.spec, sample)
            self.worker.submit_task(lambda: _format_html(result), self.text.setHtml)

    @override
    def release_resources(self) -> None:
        self.worker.stop_tasks()
