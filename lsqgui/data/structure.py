"""Detecting non-tabular files: markup and interleaved signals."""

import re

import numpy as np

from lsqgui.data.table import Array

_MIN_CYCLES = 4
_MIN_MAGNITUDE_RATIO = 10.0


def detect_markup(text: str) -> str | None:
    """Return "XML", "HTML" or "JSON" if `text` starts in that format, else None."""
    if re.match(r"(?is)\s*(?:<!--.*?-->\s*)?<(?:!doctype html|html|table)\b", text[:2000]):
        return "HTML"
    if re.match(r"\s*<(?:\?xml|!--|[A-Za-z][\w:.-]*(?:\s[^<>]*)?>)", text[:2000]):
        return "XML" if "</" in text or "/>" in text else None
    return "JSON" if re.match(r'\s*(?:\{\s*"[^"\n]*"\s*:|\[\s*[\[{])', text[:2000]) else None


def find_interleaving(values: Array) -> int | None:
    """Return the number of signals of different magnitude interleaved in `values`, or None.

    Only the later rows are examined, because metadata may precede the signals.
    """
    magnitudes = np.abs(values[len(values) // 3 :][-2000:])
    for period in (2, 3, 4):
        cycles = magnitudes[len(magnitudes) % period :].reshape(-1, period)
        if len(cycles) < _MIN_CYCLES or not (cycles.max(axis=0) > cycles.min(axis=0)).any():
            continue
        low, median, high = np.quantile(cycles, [0.05, 0.5, 0.95], axis=0)
        order = median.argsort()
        is_separated = low[order[1:]] > 2 * high[order[:-1]]
        is_larger = median[order[1:]] > _MIN_MAGNITUDE_RATIO * median[order[:-1]]
        if (is_separated & is_larger & (median[order[:-1]] > 0)).any():
            return period
    return None
