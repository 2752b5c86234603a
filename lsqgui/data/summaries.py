"""Detecting summary rows: totals, subtotals, means, dispersions and counts.

A row is a summary if its numbers equal a statistic of the adjacent rows. The evidence is measured
in bits, log₂(range / resolution); a distinctive label lowers the threshold.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from itertools import pairwise

import numpy as np

from lsqgui.data.table import Array, Codes, Column, Index, Mask

_MAX_COLUMNS = 12
_MAX_FOOTER_ROWS = 12
_MAX_SCANNED_ROWS = 5000  # above this, subtotals need a distinct label
_MAX_GROUP_ROWS = 60
_MAX_CANDIDATES = 1000
_MIN_UNLABELLED_ROWS = 5
_ROUNDING_RTOL = 1e-6
_SUBTOTAL_TOLERANCE = 0.51  # in units of the column's resolution
_TOTAL_RATIO = 2.1  # above that of a doubling series
_MAX_COLUMN_BITS = 10.0
_MISMATCH_BITS = 4.0
_EXTRA_ROW_BITS = 5.0
_REPEAT_BITS = 3.5  # cap for a minimum or maximum that equals an entire row
_RARITY_BITS = 2.0  # penalty for statistics other than the sum and the mean
_SUM_BONUS_BITS = 5.0  # a data row rarely equals the sum of the others
# These labels lower the threshold. They suffice alone only where they break a label pattern.
_TOTAL_LABEL = re.compile(
    r"(?i)(?:grand |sub-?)?total[es]?|sum(?:me|a)?|(?:ins)?gesamt|итого|всего"
    r"|[合总小總][计計]|总和|합계"
)
_STATISTIC_LABEL = re.compile(
    r"(?i)mean|average|avg|median|s\.?d\.?|st(?:d\.? ?)?dev|std|sem|min|max|count|mittelwert"
    r"|moyenne|m[eé]dia|promedio|среднее|平均[值値数]?|均值|标准[差误]|평균"
)


class LabelClass(IntEnum):
    """How a row's label compares with those of the other rows."""

    REGULAR = 0  # matches the pattern, as S4 after S3
    PLAIN = 1  # the labels have no pattern
    DISTINCT = 2  # breaks the pattern, or follows a blank line
    KNOWN = 3  # a summary keyword, or a label that recurs only on subtotals


_REQUIRED_BITS = {LabelClass.PLAIN: 12.0, LabelClass.DISTINCT: 7.0, LabelClass.KNOWN: 1.0}


def _get_pattern(label: str, previous: str) -> str:
    """Return a key shared by the labels of a sequence (S1, S2, ...); empty for free text."""
    if len(label) == 1 and label.isascii() and label.isalpha():
        is_next = len(previous) != 1 or ord(label) - ord(previous) <= 1
        return "letter" if is_next else ""
    if re.fullmatch(r"[A-Z]{2,3}", label):
        return f"code of {len(label)}"
    return re.sub(r"^[A-Za-z]?\d+|\d+", "9", label) if re.search(r"\d", label) else ""


def _is_known_label(label: str) -> bool:
    return bool(_TOTAL_LABEL.match(label) or _STATISTIC_LABEL.fullmatch(label))


def _classify_column(codes: Codes, texts: Sequence[str]) -> Index:
    """Return the `LabelClass` of each row, for a column in which most rows have a label."""
    classes = np.full(len(codes), LabelClass.PLAIN)
    classes[1:][(codes[1:] == codes[:-1]) & (codes[1:] > 0)] = LabelClass.REGULAR
    rows = np.flatnonzero(classes != LabelClass.REGULAR)
    if len(rows) > _MAX_SCANNED_ROWS:
        classes[np.bincount(codes)[codes] > _MAX_CANDIDATES] = LabelClass.REGULAR
        rows = np.flatnonzero(classes != LabelClass.REGULAR)
        rows = np.union1d(rows[:100], rows[-100:])
    if not len(rows):
        return classes
    labels = [texts[code] for code in codes[rows].tolist()]
    patterns = list(map(_get_pattern, labels, ["", *labels]))
    leading = patterns[: max(4, len(patterns) // 2)]
    modal_pattern, count = Counter(leading).most_common(1)[0]
    if modal_pattern and count > max(1, len(leading) / 2):
        classes[rows] = np.where(
            np.equal(patterns, modal_pattern), LabelClass.REGULAR, LabelClass.DISTINCT
        )
    for row, label in zip(rows.tolist(), labels):
        if _is_known_label(label) and classes[row] != LabelClass.REGULAR:
            classes[row] = LabelClass.KNOWN
    return classes


def _classify_labels(
    numbers: Sequence[Array], labels: Sequence[Codes | None], texts: Sequence[str]
) -> Index:
    classes = np.full(len(numbers[0]), LabelClass.REGULAR)
    follows_number = np.zeros(len(classes), bool)
    for values, codes in zip(numbers, labels):
        if codes is not None and 2 * np.count_nonzero(codes) > len(codes):
            np.maximum(classes, _classify_column(codes, texts), out=classes)
        elif codes is not None:  # a remark after the numbers is no evidence
            sparse = np.where(follows_number, LabelClass.PLAIN, LabelClass.DISTINCT)
            np.maximum(classes, np.where(codes > 0, sparse, LabelClass.REGULAR), out=classes)
            for row in np.flatnonzero(codes)[-_MAX_CANDIDATES:].tolist():
                classes[row] = (
                    LabelClass.KNOWN if _is_known_label(texts[codes[row]]) else classes[row]
                )
        follows_number |= ~np.isnan(values)
    return classes


def _get_resolution(value: float) -> float:
    """Return the unit of the last digit of `value`, using at most 9 significant digits."""
    mantissa, _, exponent = f"{value:.8e}".partition("e")
    decimals = len(mantissa.partition(".")[2].rstrip("0")) - int(exponent or 0)
    return 10.0 ** -min(max(decimals, 0), 300)


class _Window:
    """A range of rows whose statistics are compared with a candidate summary row."""

    def __init__(self, values: Array, resolutions: Array) -> None:
        self.values = values
        self._resolutions = resolutions
        self._counts = np.count_nonzero(~np.isnan(values), axis=0)

    @cached_property
    def _statistics(self) -> dict[str, Array]:
        values, counts = self.values, self._counts
        total = np.nansum(values, axis=0)
        mean = total / counts
        variance = np.nansum(np.square(values - mean), axis=0) / (counts - 1)
        sd = np.sqrt(variance)
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        ordered = np.sort(values, axis=0)
        columns = np.arange(len(counts))
        return {
            "sum": total,
            "mean": mean,
            "sd": sd,
            "population sd": sd * np.sqrt(1 - 1 / counts),
            "sem": sd / np.sqrt(counts),
            "variance": variance,
            "cv": sd / mean,
            "cv in percent": 100 * sd / mean,
            "count": counts.astype(float),
            "range": high - low,
            "median": (ordered[(counts - 1) // 2, columns] + ordered[counts // 2, columns]) / 2,
            "min": low,
            "max": high,
        }

    def _measure_scales(self, row: Array, expected: Array) -> Array:
        """Return the expected range of a data row's value, by statistic and column.

        For a column that is linear in the first, the range is conditional on `row[0]`.
        """
        statistics = self._statistics
        scales = np.maximum(statistics["range"], np.abs(expected - statistics["mean"]))
        deviations = np.nan_to_num(self.values[:_MAX_SCANNED_ROWS] - statistics["mean"])
        slopes = deviations[:, 0] @ deviations / np.square(deviations[:, 0]).sum()
        scatter = np.ptp(deviations - np.outer(deviations[:, 0], slopes), axis=0)
        predicted = statistics["mean"] + slopes * (row[0] - statistics["mean"][0])
        if len(deviations) > 2:
            conditional = np.maximum(2 * scatter, np.abs(expected - predicted))
            scales[:, 1:] = np.fmin(scales, conditional)[:, 1:]
        return scales

    def _measure_steps(self, row: Array) -> Array:
        """Return the GCD of each integer column (10 for doses 10, 20, 30); 0 for other columns."""
        values = np.nan_to_num(np.vstack([self.values[:50], row]))
        is_integer = ((values % 1 == 0) & (np.abs(values) < 2**53)).all(axis=0)
        return np.gcd.reduce(np.where(is_integer, values, 0).astype(np.int64)).astype(float)

    def measure_evidence(self, row: Array, only_sum: bool) -> float:
        """Return the evidence, in bits, that `row` equals the best-matching statistic."""
        statistics = self._statistics
        is_filled = ~np.isnan(row) & (self._counts > 1)
        expected = np.array([*statistics.values()][: 1 if only_sum else None])
        row_resolutions = np.array(
            [_get_resolution(value) for value in np.nan_to_num(row).tolist()]
        )
        # The row may be rounded further, or have been computed before the data were rounded.
        coarse_tolerance = np.where(
            np.abs(row) >= 10 * row_resolutions, row_resolutions, 0
        ) + self._resolutions * np.ones_like(expected)
        coarse_tolerance[0] *= np.where(
            np.abs(row) >= 100 * row_resolutions, np.sqrt(self._counts), 0.5
        )
        coarse_tolerance[2:] -= self._resolutions / 2
        fine_tolerance = np.minimum(row_resolutions, self._resolutions)
        error = 2 * np.abs(row - expected) / (1 + _ROUNDING_RTOL)
        tolerance = np.where(error <= fine_tolerance, fine_tolerance, coarse_tolerance)
        is_match = is_filled & (error <= tolerance)
        if not is_match.any():
            return 0.0
        match_probability = np.maximum(tolerance, self._measure_steps(row)) / self._measure_scales(
            row, expected
        )
        bits = np.where(is_match, (-np.log2(match_probability)).clip(0, _MAX_COLUMN_BITS), 0)
        has_more_digits = (is_match & (row_resolutions < self._resolutions / 2)).any(axis=1)
        match_count, mismatch_count = is_match.sum(axis=1), (is_filled & ~is_match).sum(axis=1)
        total = bits.sum(axis=1) - _MISMATCH_BITS * mismatch_count
        total += np.where(has_more_digits, _RARITY_BITS, 0.0)
        total[match_count <= mismatch_count] = 0
        if (self.values == row).all(axis=1).any():  # it may be a repeated measurement
            total[-3:] = total[-3:].clip(max=_REPEAT_BITS)
        total[2:] -= np.where(total[2:] > _REPEAT_BITS + _RARITY_BITS, _RARITY_BITS, 0.0)
        # In a total row, a rate is an average, so it lies within the range of its column.
        is_within = (row >= statistics["min"]) & (row <= statistics["max"])
        unexplained_count = np.count_nonzero(is_filled & ~is_match[0] & ~is_within)
        if match_count[0] > unexplained_count:
            is_large = (row > statistics["max"])[is_match[0]].all() and bits[0].sum() > 1
            total[0] = bits[0].sum() - _MISMATCH_BITS * unexplained_count
            total[0] += _SUM_BONUS_BITS if is_large else -_MISMATCH_BITS * mismatch_count[0]
        return max(float(total.max()), 0.0)


class _SummaryScanner:
    """Finds summaries that follow their rows; on reversed input, those that precede them."""

    def __init__(self, values: Array, classes: Index, is_summary: Mask, only_sum: bool) -> None:
        self.values = values
        self.classes = classes.copy()
        self.is_summary = is_summary
        self.only_sum = only_sum
        columns = np.nan_to_num(values[: min(30, len(values) - 1)]).T.tolist()
        resolutions = [sorted(map(_get_resolution, column)) for column in columns]
        self.resolutions = np.array([column[len(column) // 4] for column in resolutions])
        self.group_starts = [0]

    def find_subtotal_starts(self) -> dict[int, int]:
        """Map each row to the start of the preceding rows whose sum or mean it mostly matches."""
        values = np.nan_to_num(self.values)
        starts = {}
        totals = np.cumsum(np.vstack([np.zeros(values.shape[1]), values]), axis=0)
        rows = np.flatnonzero(self.classes != LabelClass.REGULAR)[:, None]
        lengths = np.arange(2, min(_MAX_GROUP_ROWS, len(values)) + 1)
        sums = totals[rows] - totals[np.maximum(rows - lengths, 0)]
        for divisor in [1] if self.only_sum else [lengths[:, None], 1]:
            is_match = (
                np.abs(sums / divisor - values[rows]) <= self.resolutions * _SUBTOTAL_TOLERANCE
            )
            count = np.where(rows >= lengths, (is_match & (values[rows] != 0)).sum(axis=2), 0)
            for index in np.flatnonzero(2 * count.max(axis=1, initial=0) >= values.shape[1]):
                starts[int(rows[index, 0])] = int(rows[index, 0] - lengths[count[index].argmax()])
        return starts

    def _list_windows(self, row: int, start: int | None) -> Iterator[_Window]:
        stop = row
        while stop > 2 and self.classes[stop - 1] >= LabelClass.DISTINCT:
            stop -= 1
        starts = {*self.group_starts[-3:], *([] if start is None else [start])}
        if len(self.values) - row <= _MAX_FOOTER_ROWS:
            starts.add(0)
        min_row_count = 2 if self.classes[row] >= LabelClass.DISTINCT or start is not None else 3
        for first in starts:
            for last in {stop, row}:
                values = self.values[first:last][~self.is_summary[first:last]]
                if len(values) >= min_row_count:
                    yield _Window(values, self.resolutions)

    def mark_run(self, first: int, start: int | None) -> None:
        """Mark the consecutive summary rows, if any, that begin at row `first`."""
        windows = list(self._list_windows(first, start))
        row_count = len(self.values)
        stop = first
        scores = []
        while windows and stop < row_count and self.classes[stop] != LabelClass.REGULAR:
            bits = max(w.measure_evidence(self.values[stop], self.only_sum) for w in windows)
            if not bits:
                break
            scores.append(bits)
            stop += 1
        if stop == first:
            return
        label = LabelClass(int(self.classes[first:stop].max()))
        required = _REQUIRED_BITS[label]
        if label == LabelClass.PLAIN and (stop < row_count or start):
            # Multiple-comparison correction: every row and group length was tested.
            required += math.log2(row_count * min(first + 1, _MAX_GROUP_ROWS))
        elif stop < row_count and label == LabelClass.DISTINCT:
            required += _RARITY_BITS
        # A weak first match may be a data row above a summary, which is tested next.
        first_label = self.classes[first] if self.values.shape[1] > 1 else LabelClass.PLAIN
        is_anchored = (
            self.classes[first] == LabelClass.KNOWN
            or first_label == LabelClass.DISTINCT
            or scores[0] >= _REQUIRED_BITS[LabelClass.DISTINCT]
        )
        if label == LabelClass.PLAIN:
            required += _EXTRA_ROW_BITS * (len(scores) - 1)
        if is_anchored and sum(scores) >= required:
            is_footer = (self.classes[stop:] >= LabelClass.DISTINCT).all() and not self.only_sum
            self.is_summary[first : row_count if is_footer else stop] = True
            self.group_starts.append(stop)

    def mark_summaries(self, label_columns: Sequence[Codes]) -> None:
        """Set `is_summary` in place. `label_columns` has the text codes of each label column."""
        row_count = len(self.values)
        starts = self.find_subtotal_starts() if row_count <= _MAX_SCANNED_ROWS else {}
        chain = [-1]  # subtotals of contiguous groups that reach the end confirm each other
        for row, start in sorted(starts.items()):
            chain += [row] if start == chain[-1] + 1 else []
        if len(chain) > 2 and chain[-1] >= row_count - 2:
            self.classes[chain[1:]] = np.maximum(self.classes[chain[1:]], LabelClass.DISTINCT)
        for codes in label_columns:  # a label that recurs, each time on a subtotal
            for code, count in Counter(codes[list(starts)].tolist()).items():
                rows = np.flatnonzero(codes == code)
                is_consecutive = all(
                    starts.get(b) == a + 1 for a, b in pairwise([-1, *rows.tolist()])
                )
                if code and 1 < count == len(rows) and is_consecutive:
                    self.classes[rows] = LabelClass.KNOWN
        footer_length = _MAX_FOOTER_ROWS if row_count <= _MAX_SCANNED_ROWS else 3
        footer = range(max(row_count - (1 if self.only_sum else footer_length), 2), row_count)
        distinct = np.flatnonzero(self.classes >= LabelClass.DISTINCT)[-_MAX_CANDIDATES:].tolist()
        for row in sorted({*[*starts][:_MAX_CANDIDATES], *distinct, *footer}):
            if not self.is_summary[row] and self.classes[row] != LabelClass.REGULAR:
                self.mark_run(row, starts.get(row) if row < row_count - 1 else None)


def _is_named_total(
    values: Array, label_columns: Sequence[Codes], texts: Sequence[str], row: int
) -> bool:
    """Whether `row` is labelled as a total and exceeds the other rows, whatever their sum."""
    is_named = any(
        _TOTAL_LABEL.fullmatch(texts[codes[row]].rstrip(":： ")) for codes in label_columns
    )
    return is_named and bool((values[row] > np.fmax.reduce(np.delete(values, row, axis=0))).any())


def _find_named_footer(classes: Index) -> slice:
    """Find trailing rows with summary labels below regular rows; their values may be stale."""
    footer = classes[-_MAX_FOOTER_ROWS:]
    length = int((footer[::-1] < LabelClass.DISTINCT).argmax())
    known = np.flatnonzero(footer[len(footer) - length :] == LabelClass.KNOWN)
    is_below_series = footer[-length - 1] == LabelClass.REGULAR
    return slice(
        len(classes) - length + known[0] if len(known) and is_below_series else len(classes), None
    )


def find_summary_rows(
    columns: Sequence[Column], labels: Sequence[Codes | None], texts: Sequence[str], lines: Index
) -> Index:
    """Return the indices of the summary rows, ascending.

    For each column, `labels` has its cells' indices in `texts`, or None if it has no text. `lines`
    are the rows' line numbers, whose gaps mark blank lines.
    """
    label_columns = [codes for codes in labels if codes is not None]
    gaps = np.flatnonzero(np.diff(lines[-_MAX_FOOTER_ROWS - 1 :]) > 1)
    may_end_in_total = len(columns) > 1 and _MIN_UNLABELLED_ROWS <= len(lines) <= _MAX_SCANNED_ROWS
    if len(lines) < 3 or not (label_columns or len(gaps) or may_end_in_total):
        return np.zeros(0, np.intp)
    classes = _classify_labels([column.values for column in columns], labels, texts)
    if len(gaps) == 1:  # rows below a blank line count as DISTINCT
        footer = classes[len(lines) - min(len(lines) - 1, _MAX_FOOTER_ROWS) + gaps[0] :]
        footer[:] = np.where(
            footer == LabelClass.REGULAR, not label_columns, np.maximum(footer, LabelClass.DISTINCT)
        )
    numbers = [
        c.values
        for c in columns[: 5 * _MAX_COLUMNS]
        if not c.time and np.isnan(c.values).mean() < 0.5
    ]
    is_summary = np.zeros(len(lines), bool)
    values = np.column_stack(numbers[:_MAX_COLUMNS] or [np.zeros(len(lines))])
    if (
        not classes.any()
        and not label_columns
        and (values[-1] > _TOTAL_RATIO * values[:-1].max(axis=0)).all()
    ):
        classes[-1] = LabelClass.PLAIN  # unlabelled, but far larger than the others in every column
    if numbers and classes.any():
        with np.errstate(all="ignore"):
            _SummaryScanner(values, classes, is_summary, only_sum=False).mark_summaries(
                label_columns
            )
            reverse = _SummaryScanner(values[::-1], classes[::-1], is_summary[::-1], only_sum=True)
            reverse.mark_summaries([codes[::-1] for codes in label_columns])
        for row in (0, -1):
            is_summary[row] |= _is_named_total(values, label_columns, texts, row)
        is_summary[_find_named_footer(classes)] = True
    rows = np.flatnonzero(is_summary)
    is_single_subtotal = len(rows) == 1 and 0 < rows[0] < len(lines) - 1
    return rows[:0] if is_single_subtotal and classes[rows[0]] == LabelClass.PLAIN else rows
