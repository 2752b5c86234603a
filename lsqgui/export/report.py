"""A self-contained HTML report, limited to the subset that Qt renders for the PDF and the GUI."""

import base64
from collections.abc import Iterable, Sequence
from html import escape

from lsqgui.common.version import __version__
from lsqgui.document.document import Document
from lsqgui.document.fitter import SeriesFit
from lsqgui.export import sections, wording
from lsqgui.export.record import build_record
from lsqgui.export.sections import Section
from lsqgui.messages import tr

_MAX_LISTED_ROWS = 500  # above this, excluded, held-out and deleted rows are listed by number only
TABLE_STYLE = "table{border-collapse:collapse}td,th{border:1px solid #aaa;padding:2px 6px}"
_STYLE = "body{font-family:sans-serif;max-width:50em;margin:auto}" + TABLE_STYLE


def format_html_table(section: Section) -> str:
    def format_row(cells: Iterable[str], tag: str) -> str:
        return "<tr>" + "".join(f'<{tag} align="left">{escape(c)}</{tag}>' for c in cells) + "</tr>"

    header = format_row(section.header, "th") if section.header else ""
    rows = header + "".join(format_row(cells, "td") for cells in section.rows)
    return f"<h3>{escape(section.title)}</h3><table>{rows}</table>" if section.rows else ""


def _format_paragraph(lines: Iterable[str]) -> str:
    return "<p>" + "<br>".join(map(escape, lines)) + "</p>"


def _format_changes(document: Document) -> str:
    columns = sorted({*document.setup.columns, *document.originals} - {-1})
    header = [tr("Row"), *(document.get_column(j).label for j in columns)]
    parts = []
    for key, rows in document.get_changes().items():
        title = tr(wording.CHANGES[key], count=len(rows))
        if len(rows) > _MAX_LISTED_ROWS and key not in ("edited", "added"):
            row_ranges = wording.format_row_ranges(rows).replace(",", ", ")
            parts.append(f"<h3>{escape(title)}</h3><p>{row_ranges}</p>")
            continue
        cells = [[str(row + 1) for row in rows]]
        for j in columns:
            original_texts = document.get_original_texts(j, rows)
            current_texts = map(document.get_column(j).get_cell_text, rows)
            cells.append(
                [b if a == b else f"{a} → {b}" for a, b in zip(original_texts, current_texts)]
            )
        parts.append(format_html_table(Section(title, header, [list(row) for row in zip(*cells)])))
    return "".join(parts)


def export_html(fits: Sequence[SeriesFit], figure: bytes) -> str:
    """Return the report for `fits`. `figure` is PNG data."""
    source = fits[0].document.source
    title = escape(fits[0].document.source.name or tr("Fit report"))
    encoded_figure = base64.b64encode(figure).decode()
    parts = [
        f'<h1>{title}</h1><img width="600" alt="" src="data:image/png;base64,{encoded_figure}">'
    ]
    for fitted in fits:
        fit_record = build_record(fitted)
        heading, *details = sections.build_preamble(fit_record)
        parts += [
            f"<h2>{escape(heading)}</h2>",
            _format_paragraph([fit_record["equation"]]),
            _format_paragraph(details),
        ]
        parts.append(
            _format_paragraph(
                fit_record["conventions"] + [w["message"] for w in fit_record["warnings"]]
            )
        )
        tables = [
            build_section(fit_record, True)
            for build_section in (
                sections.build_parameter_section,
                sections.build_prediction_section,
                sections.build_inversion_section,
            )
        ]
        parts += map(
            format_html_table,
            [
                *tables,
                sections.build_statistics_section(fit_record),
                sections.build_matrix_section(fit_record, "covariance"),
            ],
        )
    provenance = [tr("Source: {name}", name=source.name)] if source.name else []
    if source.sha256:
        provenance.append(f"SHA-256: {source.sha256}")
    parts += [
        _format_changes(fits[0].document),
        _format_paragraph([*provenance, f"lsqgui {__version__}"]),
    ]
    head = f'<meta charset="utf-8"><title>{title}</title><style>{_STYLE}</style>'
    return (
        f"<!DOCTYPE html>\n<html><head>{head}</head><body>\n"
        + "\n".join(parts)
        + "\n</body></html>\n"
    )
