"""Times, formulas, merged cells and sparse sheets in xlsx and ods files."""

import io
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pytest
import xlsxwriter
from numpy.testing import assert_allclose

from lsqgui import FitError
from lsqgui.data.timescale import UNITS
from tests.data.helpers import get_values, list_labels, read_table
from tests.reference import FIXTURES

ROWS = [["x", "y"], [1, 2], [2, 3], [3, 5]]


def write_xlsx(rows, modify_sheet=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    modify_sheet(book.active)
    book.save(file := io.BytesIO())
    return file.getvalue()


def write_ods(*rows):
    """Each row is the XML of its cells, or of a whole row."""
    with zipfile.ZipFile(FIXTURES / "reading/elapsed_hours.ods") as template:
        entries = {name: template.read(name) for name in template.namelist()}
    content = entries["content.xml"].decode()
    body = "".join(
        r if "table-row" in r else f"<table:table-row>{r}</table:table-row>" for r in rows
    )
    start, end = content.index("<table:table-row"), content.rindex("</table:table>")
    entries["content.xml"] = content[:start] + body + content[end:]
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return file.getvalue()


def format_cells(*values, attributes=""):
    return "".join(
        f'<table:table-cell office:value-type="string" {attributes}><text:p>{value}</text:p>'
        "</table:table-cell>"
        if isinstance(value, str)
        else f'<table:table-cell office:value-type="float" office:value="{value}" {attributes}/>'
        for value in values
    )


def write_times(days, number_format):
    def set_formats(sheet):
        for cell in sheet["A"][1:]:
            cell.number_format = number_format

    return write_xlsx([["t", "y"], *([day, 1.5] for day in days)], set_formats)


HOURS = [-30, -6, 0, 18, 24, 42, 10_000, 20_000.5]


def assert_hours(table):
    column = table.columns[0]
    assert_allclose(column.time.to_seconds(column.values) / 3600, HOURS, atol=1e-6)


@pytest.mark.parametrize("number_format", ["h:mm:ss", "[h]:mm", "hh:mm", 'h"时"mm"分"', "mm:ss.0"])
def test_elapsed_times_in_xlsx(number_format):
    assert_hours(read_table(write_times(np.divide(HOURS, 24), number_format)))


def test_elapsed_times_in_ods():
    times = (f"{'-' if h < 0 else ''}PT{int(abs(h)):02}H{int(h % 1 * 60):02}M00S" for h in HOURS)
    cell = '<table:table-cell office:value-type="time" office:time-value="{}"/>'
    assert_hours(read_table(write_ods(*(cell.format(time) + format_cells(1.5) for time in times))))


def test_dates_with_time_only_format_parse_as_dates():
    column = read_table(write_times([45000.25, 45000.5, 45001.25], "h:mm")).columns[0]
    assert (column.get_cell_text(0), column.values[-1] * UNITS[column.time.unit]) == (
        "2023-03-15 06:00:00",
        86400,
    )


def test_overflowing_duration_is_rejected():
    with pytest.raises(FitError, match="duration"):
        read_table(write_times([1, 2, 1e15], "[h]:mm"))


def write_with_placeholder_values(rows):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate(rows):
            sheet.write_row(index, 0, row)
    return file.getvalue()


@pytest.mark.parametrize("write", [write_xlsx, write_with_placeholder_values])
def test_uncached_formulas_are_reported(write, run, tmp_path):
    rows = [["x", "y"], *([i, f"=A{i + 1}*2"] for i in (1, 2, 3))]
    (path := tmp_path / "a.xlsx").write_bytes(write(rows))
    status, _, messages = run("fit", path)
    assert status == 1 and "“y” has formulas with no saved values, such as =A2*2" in messages


def test_single_uncached_formula_is_reported():
    table = read_table(write_xlsx([*ROWS, [4, "=B4+1"]]))
    assert any("=B4+1" in note.message for note in table.notes)


def test_merged_cells_in_xlsx():
    def merge_cells(sheet):
        for cells in ("A1:D1", "A2:A3", "B2:B3", "C2:D2", "A4:A5", "A6:A7"):
            sheet.merge_cells(cells)

    header = [["Study"], ["dose", "t", "Drug"], [None, None, "mean", "sd"]]
    rows = [[0, 1, 5, 0.1], [None, 2, 6, 0.2], [10, 1, 7, 0.3], [None, 2, 9, 0.1]]
    table = read_table(write_xlsx(header + rows, merge_cells))
    assert list_labels(table) == ["dose", "t", "Drug mean", "Drug sd"]
    assert table.columns[0].values.tolist() == [0, 0, 10, 10]


def test_merged_cells_in_ods():
    covered = "<table:covered-table-cell/>"
    spanned = 'table:number-rows-spanned="2"'
    rows = [format_cells("dose", "y")]
    for dose in (5, 10):
        rows += [
            format_cells(dose, attributes=spanned) + format_cells(1),
            covered + format_cells(3),
        ]
    assert get_values(read_table(write_ods(*rows))).tolist() == [[5, 1], [5, 3], [10, 1], [10, 3]]


def write_sparse_ods():
    gap = (
        '<table:table-row table:number-rows-repeated="900000"><table:table-cell/></table:table-row>'
    )
    distant_cells = '<table:table-cell table:number-columns-repeated="99"/>' + format_cells("end")
    return write_ods(*(format_cells(*row) for row in ROWS), gap, distant_cells)


@pytest.mark.parametrize(
    "write",
    [
        lambda: write_xlsx(ROWS, lambda sheet: sheet.cell(900_000, 100, "end")),
        lambda: write_xlsx(ROWS, lambda sheet: sheet.cell(1_048_576, 16_384, 7)),
        lambda: write_xlsx(ROWS, lambda sheet: sheet.cell(1_048_576, 20, "end")),
        lambda: write_xlsx(ROWS, lambda s: setattr(s["XFD1048576"], "number_format", "0.0")),
        write_sparse_ods,
    ],
)
def test_sparse_sheet_memory_is_bounded(write):
    data = write()
    tracemalloc.start()
    try:
        table = read_table(data)
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()
    assert get_values(table).tolist() == ROWS[1:]


def test_column_names_select_sheet(fit_json, tmp_path):
    def add_sheet(sheet):
        other = sheet.parent.create_sheet("Second")
        for row in (["p", "q"], [1, 1], [2, 3], [3, 5]):
            other.append(row)

    (path := tmp_path / "a.xlsx").write_bytes(write_xlsx(ROWS, add_sheet))
    assert fit_json(path, "-x", "p", "-y", "q")["parameters"][1]["value"] == 2
