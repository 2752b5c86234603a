"""Separator detection: each candidate is scored by how many cells parse as table values."""

import re
from functools import partial

import numpy as np

from lsqgui.common.problems import FitError
from lsqgui.data import kinds
from lsqgui.data.annotations import is_annotated_number
from lsqgui.data.batches import Batches
from lsqgui.data.delimited import split_text
from lsqgui.data.layout import Layout, build_layout
from lsqgui.data.options import SEPARATORS, AmbiguousInputError

_SAMPLE_LENGTH = 1 << 14
_MIN_TAB_SCORE_RATIO = 0.7
_TIE_SCORE_RATIO = 0.97
_RAGGED_ROW_WEIGHT = 0.9
_WIDE_SEPARATORS = ("，", "；")  # full-width forms


def _extract_sample(batches: list[str]) -> str:
    """Return the start of `batches` plus lines from the middle, in case the preamble is long."""
    first, middle_batch = batches[0], batches[len(batches) // 2]
    if len(first) <= 4 * _SAMPLE_LENGTH:
        return first

    def find_line_end(text: str, position: int) -> int:
        return text.find("\n", position) % (len(text) + 1)

    head, middle = (
        find_line_end(first, _SAMPLE_LENGTH),
        find_line_end(middle_batch, len(middle_batch) // 2),
    )
    start = max(head, middle) if middle_batch is first else middle
    return first[:head] + middle_batch[start : find_line_end(middle_batch, middle + _SAMPLE_LENGTH)]


def _score_layout(layout: Layout) -> tuple[float, bool] | None:
    """Return (weighted numeric row count, header has the table's width); None if no table."""
    grid = layout.grid
    block = layout.find_largest_table()
    if block is None or (grid.separator and block.width < 2):
        return None
    # Each row scores the fraction of its digit-bearing cells that are values. A cell count would
    # favour the separator that splits 1,5.
    is_unsplit = np.array([bool(re.search(r"\d\W+\d|\d[,;|\t]|[,;|\t]\d", t)) for t in grid.texts])
    cells = grid.cells
    texts = np.where(cells.kinds == kinds.TEXT, cells.codes, 0)
    names = block.header.name_row
    has_numeric_names = names is not None and layout.number_counts[names] >= len(
        block.numeric_columns
    )
    rows = slice(names if has_numeric_names else block.start, block.stop)
    value_counts = grid.count_per_row(cells.kinds >= kinds.PLAIN)[rows]
    unsplit_counts = grid.count_per_row(is_unsplit[texts])[rows]
    is_ragged = grid.widths[rows] != block.width
    row_scores = (
        value_counts
        / np.maximum(value_counts + unsplit_counts, 1)
        * np.where(is_ragged, _RAGGED_ROW_WEIGHT, 1)
    )
    return float(row_scores.sum()), names is not None and grid.widths[names] == block.width


def detect_text_layout(
    batches: Batches, separator: str | None, decimal: str | None, has_exact_digits: bool
) -> Layout:
    """Split and analyse `batches`. `has_exact_digits` (slower) distinguishes 1.020 from 1.02."""
    sample = _extract_sample(batches.leading_batches)
    sample_layouts: dict[str, Layout] = {}
    if separator is None:
        separator = _choose_separator(sample, decimal, sample_layouts)
    sample_layout = sample_layouts.get(separator) or _build_sample_layout(sample, separator)
    if batches.leading_batches == [sample] and '"' not in sample and not has_exact_digits:
        return sample_layout
    return Layout(
        split_text(
            batches, batches.size, separator, has_exact_digits, sample_layout.grid.parses_units
        )
    )


def _build_sample_layout(sample: str, separator: str) -> Layout:
    try:
        return build_layout(partial(split_text, [sample], len(sample), separator, False))
    except FitError as error:
        if error.code != "open_quote":
            raise
        return _build_sample_layout(sample.replace('"', ""), separator)


def _choose_separator(sample: str, decimal: str | None, sample_layouts: dict[str, Layout]) -> str:
    """Return the best separator, and store the layout for each candidate in `sample_layouts`."""
    scores: dict[str, tuple[float, bool]] = {}
    for separator in (*SEPARATORS.values(), *_WIDE_SEPARATORS):
        # A multi-column header rules out the empty separator.
        if separator not in sample or (
            not separator and any(has_header for _, has_header in scores.values())
        ):
            continue
        sample_layouts[separator] = _build_sample_layout(sample, separator)
        if score := _score_layout(sample_layouts[separator]):
            scores[separator] = score
    if not scores:
        return ","
    best_score = max(value for value, _ in scores.values())
    best_separators = [
        separator for separator in scores if scores[separator][0] >= _TIE_SCORE_RATIO * best_score
    ]
    has_flags = "\t" in scores and any(map(is_annotated_number, sample_layouts["\t"].grid.texts))
    if (
        has_flags
        and " " in best_separators
        and scores["\t"][0] >= _MIN_TAB_SCORE_RATIO * best_score
    ):
        return "\t"  # splitting at spaces too would shift the cells after one such as 4.8 p
    if (
        "" in best_separators
        and sample_layouts[""].grid.parses_units
        and not any(scores[m][1] for m in best_separators if m)
    ):
        return ""  # one column of cells such as 2.1 mA
    if best_separators == [",", ""]:
        return _resolve_comma_ambiguity(sample, scores[","][1], scores[""][1], decimal)
    return max(best_separators, key=lambda separator: bool(separator) and scores[separator][1])


def _resolve_comma_ambiguity(
    sample: str, has_two_names: bool, has_one_name: bool, decimal: str | None
) -> str:
    """Return "," if lines such as 1,5 are two integers, or "" if they are one decimal number."""
    if has_two_names or decimal == ".":
        return ","
    if decimal == "," or re.search(r",0\d|^-0,", sample, re.MULTILINE):
        return ""
    if not has_one_name:
        return ","
    pairs = re.findall(r"^ *(-?\d+),\d+ *$", sample, re.MULTILINE)
    if len(pairs) < 2 or (np.diff(np.array(pairs, float)) <= 0).any():
        return ""
    raise AmbiguousInputError("ambiguous_separator", option="separator", choices=("comma", "none"))
