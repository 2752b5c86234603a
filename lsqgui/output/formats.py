"""The export format registry. To add a format, write a function and add a `Format` to `FORMATS`."""

import io
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from lsqgui.common.problems import FitError, UsageError
from lsqgui.document.document import Document
from lsqgui.document.fitter import SeriesFit
from lsqgui.document.storage import open_atomic_writer
from lsqgui.export.figure_style import FigureStyle
from lsqgui.export.record import Record, build_record, export_json
from lsqgui.export.tables import export_coefficients_csv, export_curve_csv, export_points_csv
from lsqgui.export.text import export_text
from lsqgui.messages import mark_for_translation


@dataclass(frozen=True)
class ExportInput:
    """The input of an exporter."""

    fits: Sequence[Sequence[SeriesFit]]  # the current fit's series, then each pinned fit's
    style: FigureStyle = field(default_factory=FigureStyle)
    path: str | None = None  # output file

    @property
    def document(self) -> Document:
        return self.fits[0][0].document

    def drop_failed_series(self) -> ExportInput:
        """Drop the current fit's failed series. If all failed, raise the first one's error."""
        current = [fitted for fitted in self.fits[0] if fitted.ok]
        if isinstance(error := self.fits[0][0].outcome, FitError) and not current:
            raise error
        return replace(self, fits=[current, *self.fits[1:]])


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    suffix: str
    export: Callable[[ExportInput], str | bytes]
    printable: bool = True
    requires_qt: bool = False  # requires Qt
    from_records: Callable[[Sequence[Record], bool], str] | None = None  # supports multiple files


def _create_record_format(
    name: str, title: str, suffix: str, serialize: Callable[[Sequence[Record], bool], str]
) -> Format:
    def export_subject(subject: ExportInput) -> str:
        return serialize([build_record(fitted) for fitted in subject.fits[0]], False)

    return Format(name, title, suffix, export_subject, from_records=serialize)


def _require_expression(subject: ExportInput) -> Sequence[SeriesFit]:
    """Return the current fit's series; raise `FitError` if its model has no expression."""
    if (function := subject.fits[0][0].setup.spec.function) and not function.has_expression:
        raise FitError("needs_expression", name=function.name)
    return subject.fits[0]


# Each exporter is imported when first used, so that a plain fit loads none of them.


def _make_excel(subject: ExportInput) -> str:
    from lsqgui.export.excel import export_excel

    return export_excel(_require_expression(subject))


def _make_python(subject: ExportInput) -> str:
    from lsqgui.export.code import export_python

    return export_python(_require_expression(subject))


def _make_c(subject: ExportInput) -> str:
    from lsqgui.export.code import export_c

    return export_c(_require_expression(subject))


def _make_latex(subject: ExportInput) -> str:
    from lsqgui.export.latex import export_latex

    return export_latex(_require_expression(subject))


def _make_workbook(subject: ExportInput) -> bytes:
    from lsqgui.export.workbook import export_workbook

    return export_workbook(_require_expression(subject))


def _make_png(subject: ExportInput) -> bytes:
    from lsqgui.render.figure import as_png

    return as_png(subject.fits, subject.style)


def _make_svg(subject: ExportInput) -> bytes:
    from lsqgui.render.figure import as_svg

    return as_svg(subject.fits, subject.style)


def _make_pdf(subject: ExportInput) -> bytes:
    from lsqgui.render.figure import as_pdf

    return as_pdf(subject.fits, subject.style)


def _make_pdf_report(subject: ExportInput) -> bytes:
    from lsqgui.render.figure import html_as_pdf

    return html_as_pdf(_make_html(subject))


def _make_matlab(subject: ExportInput) -> str:
    from lsqgui.export.code import export_matlab

    stem = subject.path and os.path.splitext(os.path.basename(subject.path))[0]
    return export_matlab(_require_expression(subject), stem)


def _make_html(subject: ExportInput) -> str:
    from lsqgui.export.report import export_html

    style = replace(subject.style, width=16, height=12, dpi=200, residuals=True)
    return export_html(subject.fits[0], _make_png(replace(subject, style=style)))


def _make_project(subject: ExportInput) -> bytes:
    from lsqgui.document.project import create_project_snapshot

    file = io.BytesIO()
    create_project_snapshot(subject.document, subject.fits).write(file)
    return file.getvalue()


FORMATS = {
    output_format.name: output_format
    for output_format in (
        _create_record_format(
            "text", mark_for_translation("Coefficients as text"), ".txt", export_text
        ),
        _create_record_format(
            "csv", mark_for_translation("Coefficients as CSV"), ".csv", export_coefficients_csv
        ),
        _create_record_format(
            "json", mark_for_translation("Everything as JSON"), ".json", export_json
        ),
        Format(
            "points",
            mark_for_translation("Points and residuals as CSV"),
            ".csv",
            lambda s: export_points_csv(s.fits[0]),
        ),
        Format(
            "curve",
            mark_for_translation("Curve and bands as CSV"),
            ".csv",
            lambda s: export_curve_csv(s.fits[0]),
        ),
        Format("excel", mark_for_translation("Excel formula"), ".txt", _make_excel),
        Format("python", mark_for_translation("Python function"), ".py", _make_python),
        Format("c", mark_for_translation("C function"), ".c", _make_c),
        Format("matlab", mark_for_translation("MATLAB function"), ".m", _make_matlab),
        Format("latex", mark_for_translation("LaTeX equation"), ".tex", _make_latex),
        Format("xlsx", mark_for_translation("Workbook"), ".xlsx", _make_workbook, False),
        Format("png", mark_for_translation("Figure as PNG"), ".png", _make_png, False, True),
        Format("svg", mark_for_translation("Figure as SVG"), ".svg", _make_svg, False, True),
        Format("pdf", mark_for_translation("Figure as PDF"), ".pdf", _make_pdf, False, True),
        Format("html", mark_for_translation("Report as HTML"), ".html", _make_html, False, True),
        Format(
            "pdf-report",
            mark_for_translation("Report as PDF"),
            ".pdf",
            _make_pdf_report,
            False,
            True,
        ),
        Format("lsq", mark_for_translation("Project"), ".lsq", _make_project, False),
    )
}


def get_format_for_path(path: str) -> Format:
    suffix = os.path.splitext(path)[1].lower()
    if output_format := next((f for f in FORMATS.values() if f.suffix == suffix), None):
        return output_format
    raise UsageError("unknown_suffix", path=path)


def write_export(path: str, content: str | bytes, inputs: Sequence[str | None]) -> None:
    if isinstance(content, str):
        # Without a BOM, Excel decodes a CSV file with the system code page.
        needs_bom = path.lower().endswith(".csv") and not content.isascii()
        content = content.encode("utf-8-sig" if needs_bom else "utf-8", "replace")
    with open_atomic_writer(path, inputs) as file:
        file.write(content)
