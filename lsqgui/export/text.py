"""Export results as plain text, with coefficients at full precision."""

import unicodedata
from collections.abc import Sequence

from lsqgui.export import sections
from lsqgui.export.record import Record
from lsqgui.export.sections import Section
from lsqgui.export.wording import collapse_to_line, join_title_parts
from lsqgui.messages import tr


def escape_spreadsheet_formula(text: str) -> str:
    """Prefix `text` with an apostrophe if a spreadsheet would evaluate it as a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _measure_display_width(text: str) -> int:
    return len(text) + sum(unicodedata.east_asian_width(c) in "WF" for c in text)


def align_columns(section: Section) -> list[str]:
    rows = [
        [collapse_to_line(cell) for cell in row]
        for row in filter(None, [section.header, *section.rows])
    ]
    widths = [max(map(_measure_display_width, column)) for column in zip(*rows)]
    return [
        "  ".join(c + " " * (w - _measure_display_width(c)) for c, w in zip(row, widths)).rstrip()
        for row in rows
    ]


def _build_mixed_precision_section(record: Record) -> Section:
    """Return the parameter table: values and errors at full precision, other columns rounded."""
    exact, rounded = (
        sections.build_parameter_section(record, rounded) for rounded in (False, True)
    )
    return exact._replace(rows=[a[:3] + b[3:] for a, b in zip(exact.rows, rounded.rows)])


def _format_record_lines(record: Record) -> list[str]:
    if "error" in record:
        return [
            escape_spreadsheet_formula(
                collapse_to_line(
                    join_title_parts(record["file"], record["series"], record["error"]["message"])
                )
            )
        ]
    lines = [
        *(
            escape_spreadsheet_formula(collapse_to_line(line))
            for line in sections.build_preamble(record)
        ),
        "",
        record["equation"],
    ]
    for section in (
        _build_mixed_precision_section(record),
        sections.build_statistics_section(record),
        sections.build_prediction_section(record, rounded=True),
        sections.build_inversion_section(record, rounded=True),
    ):
        lines += ["", *align_columns(section)] if section.rows else []
    notes = [tr("Note: {text}", text=warning["message"]) for warning in record["warnings"]]
    return [*lines, "", *map(collapse_to_line, record["conventions"] + notes)]


def export_text(records: Sequence[Record], force_list: bool = False) -> str:
    return "\n\n".join("\n".join(_format_record_lines(record)) for record in records) + "\n"
