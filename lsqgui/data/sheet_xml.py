"""Preprocessing an xlsx or ods archive for calamine.

calamine allocates a sheet's entire bounding rectangle, reads a formula without a cached value as
blank, wraps negative times, and ignores merged cells in ods files.
"""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from xml.etree import ElementTree

from lsqgui.common.problems import FitError
from lsqgui.data.options import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES

type MergedRange = tuple[tuple[int, int], tuple[int, int]]  # the first and last (row, column)

_MAX_EMPTY_ROWS = 1000
_MAX_EMPTY_COLUMNS = 30
_BYTES_PER_CELL = 20  # minimum XML size of a non-empty cell
_SMALL_AREA = 200_000
_PREFIX = rb"(?:\w+:)?"
_REFERENCES = re.compile(rb"""\b(?:r|ref)=["'][A-Z]{0,3}\d{1,7}(?::[A-Z]{1,3}\d{1,7})?["']""")
_FORMULA_CELL = re.compile(
    rb"<(%sc)\b([^<>]*)><%sf\b[^<>]*?(?:/>|>([^<]*)</%sf>)(?:<%sv ?/>|<%sv>([^<]*)</%sv>)?</\1>"
    % ((_PREFIX,) * 6)
)
_ELAPSED_FORMAT_ID = b"46"  # [h]:mm:ss
_TIME_FORMAT_IDS = {18, 19, 20, 21, 45, 47}
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def _parse_column(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1]))


def _format_column(number: int) -> bytes:
    return _format_column((number - 1) // 26) + bytes([65 + (number - 1) % 26]) if number else b""


def _compact_indices(numbers: Iterable[int], max_gap: int) -> dict[int, int]:
    mapping = {}
    old = new = 0
    for number in sorted(numbers):
        mapping[number] = new = new + min(number - old, max_gap + 1)
        old = number
    return mapping


def _is_sparse(xml: bytes) -> bool:
    """Whether the rectangle up to the last row and column far exceeds the cells in `xml`."""
    if corner := re.search(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"', xml[:4096]):
        width, height = _parse_column(corner[1]), int(corner[2])
    else:
        width = max(map(_parse_column, {*re.findall(rb' r="([A-Z]{1,3})\d', xml)}), default=0)
        height = max(map(int, re.findall(rb'row [^<>]*?\br="(\d{1,7})"', xml)), default=0)
    return width * height > max(_SMALL_AREA, 4 * len(xml) // _BYTES_PER_CELL)


def _compact_sheet(xml: bytes) -> bytes:
    """Shorten long runs of empty rows and columns in `xml`."""
    parts = re.findall(rb"([A-Z]*)(\d+)", b"".join(_REFERENCES.findall(xml)))
    rows = _compact_indices({int(row) for _, row in parts}, _MAX_EMPTY_ROWS)
    columns = _compact_indices(
        map(_parse_column, {column for column, _ in parts}), _MAX_EMPTY_COLUMNS
    )
    if max(rows.values(), default=0) * max(columns.values(), default=0) > MAX_SHEET_CELLS:
        raise FitError("too_many_cells", most=MAX_SHEET_CELLS)

    def remap_reference(cell: re.Match[bytes]) -> bytes:
        return b"%s%d" % (_format_column(columns[_parse_column(cell[1])]), rows[int(cell[2])])

    return _REFERENCES.sub(lambda match: re.sub(rb"([A-Z]*)(\d+)", remap_reference, match[0]), xml)


def _replace_uncached_formulas(xml: bytes, is_uncalculated: bool) -> bytes:
    """Replace each formula that has no cached value with its text. Some writers cache 0 for all."""
    if b"f>" not in xml:
        return xml
    has_placeholders = is_uncalculated and all(
        cell[4] in (None, b"", b"0") for cell in _FORMULA_CELL.finditer(xml)
    )

    def rewrite_cell(cell: re.Match[bytes]) -> bytes:
        tag, attributes, formula, value = cell.groups()
        if (value or b't="str"' in attributes) and not has_placeholders:
            return cell[0]
        attributes = re.sub(rb'\bt="\w+"', b"", attributes)
        return b'<%s%s t="str"><v>=%s</v></%s>' % (tag, attributes, formula or b"...", tag)

    return _FORMULA_CELL.sub(rewrite_cell, xml)


def _use_elapsed_formats(styles: bytes) -> bytes:
    """Replace time-of-day formats with [h]:mm:ss, for which calamine keeps the full value."""
    format_ids = set(_TIME_FORMAT_IDS)
    for tag in re.findall(rb"numFmt [^<>]*>", styles):
        number, code = re.search(rb'Id="(\d+)"', tag), re.search(rb'Code="([^"]*)"', tag)
        fields = re.sub(rb"&quot;.*?&quot;|\[[^]]*]|\\.", b"", code[1]).lower() if code else b""
        if number and re.search(rb"h|ss", fields) and not re.search(rb"[dy]", fields):
            format_ids.add(int(number[1]))
    return re.sub(
        rb'(xf [^<>]*?numFmtId=")(\d+)',
        lambda match: match[1] + _ELAPSED_FORMAT_ID if int(match[2]) in format_ids else match[0],
        styles,
    )


def _prepare_ods(xml: bytes) -> bytes:
    def limit_repeats(kind: bytes, max_count: int, tag: re.Match[bytes]) -> bytes:
        pattern = rb'(number-%s-repeated=")(\d+)' % kind
        return re.sub(pattern, lambda m: b"%s%d" % (m[1], min(int(m[2]), max_count)), tag[0])

    empty_cell = rb"<table:table-cell(?![^<>]*value-type)[^<>]*/>"
    xml = re.sub(
        rb'<table:table-row[^<>]*rows-repeated="\d{4,}"[^<>]*>(?:%s)*</' % empty_cell,
        lambda tag: limit_repeats(b"rows", _MAX_EMPTY_ROWS, tag),
        xml,
    )
    xml = re.sub(
        rb'<table:table-cell(?![^<>]*value-type)[^<>]*columns-repeated="\d{2,}"[^<>]*/>',
        lambda tag: limit_repeats(b"columns", _MAX_EMPTY_COLUMNS, tag),
        xml,
    )
    return re.sub(
        rb'<table:table-cell(?![^<>]*value-type)[^<>]*table:formula="(?:\w+:)?([^"]*)"[^<>]*/>',
        rb'<table:table-cell office:value-type="string"><text:p>\1</text:p></table:table-cell>',
        xml,
    )


def _list_merged_ranges(sheet: ElementTree.Element) -> Iterator[MergedRange]:
    def get_count(element: ElementTree.Element, name: str) -> int:
        return int(element.get(f"{_ODS_TABLE}number-{name}", 1))

    row = 0
    for row_element in sheet.iter(_ODS_TABLE + "table-row"):
        column = 0
        for cell in row_element:
            height, width = get_count(cell, "rows-spanned"), get_count(cell, "columns-spanned")
            if height * width > 1:
                yield (row, column), (row + height - 1, column + width - 1)
            column += get_count(cell, "columns-repeated")
        row += get_count(row_element, "rows-repeated")


def prepare_archive(data: bytes) -> tuple[bytes, dict[str, list[MergedRange]] | None]:
    """Return the rewritten archive and merged ranges by sheet (None if calamine must load them)."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise FitError("too_large", gigabytes=MAX_UNPACKED_BYTES / 2**30)
        entries = {name: archive.read(name) for name in archive.namelist()}
    is_uncalculated = b'fullCalcOnLoad="1"' in entries.get("xl/workbook.xml", b"")
    has_merges = "xl/workbook.bin" in entries
    merged_ranges = {}
    for name, xml in entries.items():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            has_merges |= b"mergeCell" in xml
            xml = _replace_uncached_formulas(xml, is_uncalculated)
            entries[name] = _compact_sheet(xml) if _is_sparse(xml) else xml
        elif name == "xl/styles.xml":
            entries[name] = _use_elapsed_formats(xml)
        elif name == "content.xml":
            entries[name] = xml = _prepare_ods(xml)
            if b"-spanned=" in xml:
                for sheet in ElementTree.fromstring(xml).iter(_ODS_TABLE + "table"):
                    merged_ranges[sheet.get(_ODS_TABLE + "name", "")] = [
                        *_list_merged_ranges(sheet)
                    ]
    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:  # uncompressed
        for name in list(entries):
            archive.writestr(name, entries.pop(name))
    return output.getvalue(), None if has_merges else merged_ranges
