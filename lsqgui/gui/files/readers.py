"""Readers of a data source, and the labels of their options."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

from lsqgui.data.options import ReadOptions
from lsqgui.document.document import Document
from lsqgui.document.opening import open_document
from lsqgui.messages import mark_for_translation

Reader = Callable[[ReadOptions], Document]
CHOICE_NAMES = {
    "tab": mark_for_translation("Tab"),
    "semicolon": mark_for_translation("Semicolon"),
    "bar": mark_for_translation("Bar"),
    "space": mark_for_translation("Space"),
    "gaps": mark_for_translation("Two or more spaces"),
    "comma": mark_for_translation("Comma"),
    "none": mark_for_translation("One column"),
    "point": mark_for_translation("Point"),
    "dmy": mark_for_translation("Day, month, year"),
    "mdy": mark_for_translation("Month, day, year"),
    "ymd": mark_for_translation("Year, month, day"),
    "columns": mark_for_translation("Variables in columns"),
    "rows": mark_for_translation("Variables in rows"),
    "hh:mm": mark_for_translation("Hours and minutes"),
    "mm:ss": mark_for_translation("Minutes and seconds"),
    "ratio": mark_for_translation("Ratios"),
    "exclude": mark_for_translation("Exclude"),
    "keep": mark_for_translation("Include"),
}
# Labels that override `CHOICE_NAMES` for these combinations of choices.
ANSWER_NAMES: dict[tuple[str, ...], tuple[str, ...]] = {
    ("comma", "point"): (mark_for_translation("Decimals"), mark_for_translation("Thousands")),
    ("point", "comma"): (mark_for_translation("Decimals"), mark_for_translation("Thousands")),
    ("comma", "none"): (mark_for_translation("Two columns"), mark_for_translation("One column")),
    ("ymd", "mdy"): (mark_for_translation("Years"), mark_for_translation("Days")),
}


def create_file_reader(path: str, options: Mapping[str, Any]) -> Reader:
    return lambda reading: open_document(path, {**options, **asdict(reading)})
