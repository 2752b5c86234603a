"""`lsqgui fit` and `lsqgui rank`."""

import glob
import os
from collections.abc import Sequence
from dataclasses import fields
from functools import partial
from typing import Any

from lsqgui.cli.terminal import print_message, show_progress, write_output
from lsqgui.common.problems import FitError, UsageError
from lsqgui.document.fitter import Fitter
from lsqgui.document.opening import open_document
from lsqgui.document.storage import check_not_input
from lsqgui.export.figure_style import FigureStyle
from lsqgui.export.record import Record, build_record, export_json
from lsqgui.output import formats
from lsqgui.output.batch import fit_files, fit_files_in_parallel

_MAX_SERIAL_FILE_COUNT = 100  # larger batches use a process pool


def _emit_output(content: str | bytes, output: str | None, inputs: Sequence[str | None]) -> None:
    if output:
        formats.write_export(output, content, inputs)
    else:
        assert isinstance(content, str)
        write_output(content)


def _report_problems(
    records: Sequence[Record], include_file_name: bool, include_notes: bool
) -> int:
    """Print the errors and warnings in `records`, and return the exit status.

    `include_file_name` prefixes each message with its file. `include_notes` adds the reader's notes
    on skipped lines and detected formats.
    """
    for fit_record in records:
        problems = [fit_record["error"]] if "error" in fit_record else fit_record["warnings"]
        notes = fit_record.get("notes", []) if include_notes else []
        for text in notes + [problem["message"] for problem in problems]:
            print_message(
                fit_record["file"] if include_file_name else "", fit_record["series"], text
            )
    return int(not all(fit_record.get("converged") for fit_record in records))


def _pop_figure_style(options: dict[str, Any]) -> FigureStyle:
    if size := options.pop("size", None):
        options["width"], options["height"] = size
    return FigureStyle(
        **{f.name: options.pop(f.name) for f in fields(FigureStyle) if f.name in options}
    )


def run_fit(files: list[str], options: dict[str, Any]) -> int:
    if os.name == "nt":  # Windows shells do not expand wildcards
        files = [match for name in files for match in sorted(glob.glob(name)) or [name]]
    output = options.pop("output", None)
    name = options.pop("format", None)
    style = _pop_figure_style(options)
    output = None if output == "-" else output
    output_format = (
        formats.FORMATS[name or "text"]
        if name or not output
        else formats.get_format_for_path(output)
    )
    if output:
        check_not_input(output, files)
    elif not output_format.printable:
        raise UsageError("needs_output", name=output_format.name)
    if len(files) > 1:
        if not output_format.from_records:
            raise UsageError("one_file_only", name=output_format.name)
        with show_progress(f"Fitting {len(files)} files"):
            is_parallel = len(files) > _MAX_SERIAL_FILE_COUNT
            fit_batch = fit_files_in_parallel if is_parallel else fit_files
            records_by_file = fit_batch(files, partial(open_document, options=options))
            records = [
                fit_record for file_records in records_by_file for fit_record in file_records
            ]
        if all(fit_record.get("error", {}).get("usage") for fit_record in records):
            print_message(records[0]["error"]["message"])
            return 2
        _emit_output(output_format.from_records(records, True), output, files)
        return _report_problems(records, True, include_notes=output_format.name == "csv")
    with show_progress("Reading"):
        document = open_document(files[0], options)
    with show_progress("Fitting"):
        fitter = Fitter(document)
        fits = (
            fitter.fit_all()
            if output_format.requires_qt or output_format.name == "lsq"
            else [fitter.fit()]
        )
        errors = [fitted.outcome for fitted in fits[0] if isinstance(fitted.outcome, FitError)]
        if len(errors) == len(fits[0]):
            raise errors[0]
        records = [build_record(fitted, files[0]) for fitted in fits[0]]
    with show_progress("Writing"):
        if output_format.from_records:
            content: str | bytes = output_format.from_records(records, False)
        else:
            if output_format.requires_qt:
                from lsqgui.gui.display import start_without_display

                start_without_display()
            content = output_format.export(
                formats.ExportInput(
                    fits,
                    style,
                    output if output and output.lower().endswith(output_format.suffix) else None,
                ).drop_failed_series()
            )
        _emit_output(content, output, files)
    return _report_problems(
        records, False, include_notes=output_format.name != "text" or bool(output)
    )


def run_rank(files: list[str], options: dict[str, Any]) -> int:
    from lsqgui.document.series import build_named_spec, build_series_list
    from lsqgui.export.ranking import build_ranking_section
    from lsqgui.export.text import align_columns
    from lsqgui.export.wording import list_reader_notes
    from lsqgui.output.batch import rank_series

    output = options.pop("output", None)
    format_name = options.pop("format", None)
    if output := None if output == "-" else output:
        check_not_input(output, files)
    document = open_document(files[0], options)
    records = []
    lines = []
    for series in build_series_list(document, document.setup):
        with show_progress("Ranking"):
            *_, ranking = rank_series(
                series.build_sample(), build_named_spec(document, document.setup)
            )
        records += [{"series": series.name} | item for item in ranking.records]
        if series.name:
            lines.append(series.name)
        lines += [*align_columns(build_ranking_section(ranking.records)), ""]
        if ranking.omissions:
            lines += [*ranking.omissions, ""]
    for note in list_reader_notes(document, document.setup):
        print_message(note)
    is_json = format_name == "json" or (not format_name and str(output).lower().endswith(".json"))
    _emit_output(export_json(records, True) if is_json else "\n".join(lines), output, files)
    return 0
