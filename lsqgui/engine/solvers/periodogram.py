"""Sampling limits and candidate frequencies, from an FFT periodogram."""

import math
from typing import NamedTuple

import numpy as np

from lsqgui.engine.sample import Array, subsample_rows

_MAX_CELLS = 1 << 20
_PEAK_COUNT = 6
_TREND_DEGREE = 4
_FITTED_ROWS = 2000
IRREGULAR_FACTOR = 25  # irregular x are searched to this multiple of the sampling limit
_GRID_TOLERANCE = 0.02  # in units of the smallest step
_MIN_UNEXPLAINED_FRACTION = 1e-30
_FALSE_ALARM_LEVEL = 0.02
_MIN_ALIAS_ODDS = 100


class Sampling(NamedTuple):
    max_frequency: float  # the angular frequency above which a sine is (nearly) an alias
    is_regular: bool


def measure_sampling(x: Array) -> Sampling:
    steps = np.diff(np.unique(x))
    if not len(steps):
        return Sampling(math.inf, True)
    multiples = steps / steps.min()
    if multiples.max() < 1000 and np.abs(multiples - multiples.round()).max() < _GRID_TOLERANCE:
        # Evenly spaced, perhaps with gaps.
        return Sampling(math.pi * multiples.round().sum() / steps.sum(), True)
    return Sampling(2 * math.pi / float(np.median(steps)), False)


def _find_peaks(x: Array, y: Array, max_frequency: float, peak_count: int) -> Array:
    """Return the angular frequencies of the `peak_count` largest spectral peaks, largest first."""
    span = float(np.ptp(x))
    cell_count = int(min(max(2 * max_frequency * span / math.pi, 16), _MAX_CELLS))
    cell_indices = np.rint((x - x.min()) * (cell_count / span)).astype(np.intp)
    fft_length = 1 << (cell_count * (8 if cell_count < 1 << 14 else 2)).bit_length()
    step = 2 * math.pi * cell_count / span / fft_length
    power = np.abs(
        np.fft.rfft(np.bincount(cell_indices, y), fft_length)[: int(max_frequency / step) + 2]
    )
    interior = power[1:-1]
    peaks = np.flatnonzero((interior > power[:-2]) & (interior >= power[2:])) + 1
    return step * peaks[np.argsort(-power[peaks])[:peak_count]]


def _remove_trend(x: Array, y: Array) -> Array:
    rows = subsample_rows(len(x), _FITTED_ROWS)
    t = 2 * (x - x.min()) / np.ptp(x) - 1
    design = np.vander(t[rows], min(_TREND_DEGREE, len(x) // 8) + 1)
    return y - np.polyval(np.linalg.lstsq(design, y[rows])[0], t)


def _measure_unexplained(x: Array, y: Array, frequencies: Array) -> Array:
    """Return the fraction of the variance of y unexplained by a sine of each frequency."""
    angles = frequencies[:, None] * (x - x.min())
    y = y - y.mean()
    basis = np.stack([np.sin(angles), np.cos(angles)], axis=1)
    basis -= basis.mean(axis=2, keepdims=True)
    moments = (basis @ y)[:, :, None]
    explained = moments.mT @ np.linalg.pinv(basis @ basis.mT) @ moments
    return np.maximum(1 - explained[:, 0, 0] / (y @ y or 1), _MIN_UNEXPLAINED_FRACTION)


def find_high_frequency(x: Array, y: Array, sampling: Sampling) -> float | None:
    """Return a significant frequency above the sampling limit of irregular x, or None."""
    if sampling.is_regular or not 8 <= len(x) <= _FITTED_ROWS:
        return None
    limit = IRREGULAR_FACTOR * sampling.max_frequency
    best = None
    for signal in (y - y.mean(), _remove_trend(x, y)):
        peaks = _find_peaks(x, signal, limit, 20)
        frequencies = (peaks[:, None] + np.linspace(-0.4, 0.4, 9) / np.ptp(x)).ravel()
        if not len(frequencies):
            return None
        # The log false-alarm probability at one frequency (Scargle 1982).
        scores = np.log(_measure_unexplained(x, signal, frequencies)) * (len(x) - 3) / 2
        is_high = frequencies > sampling.max_frequency
        index = int(np.where(is_high, scores, np.inf).argmin())
        is_significant = scores[index] + math.log(limit * np.ptp(x)) < math.log(_FALSE_ALARM_LEVEL)
        beats_aliases = scores[index] < scores[~is_high].min(initial=0) - math.log(_MIN_ALIAS_ODDS)
        if is_high[index] and is_significant and beats_aliases:
            best = best or float(frequencies[index])
    return best


def list_likely_frequencies(x: Array, y: Array, max_frequency: float) -> Array:
    """Return candidate angular frequencies, repeated in proportion to their plausibility."""
    span = float(np.ptp(x))
    if not span > 0:
        return np.ones(1)
    parts = [np.geomspace(0.3 / span, min(max_frequency, 40 / span), 48)]
    # A trend can mask a periodic component.
    for signal in (y - y.mean(), _remove_trend(x, y)):
        peaks = _find_peaks(x, signal, max_frequency, _PEAK_COUNT)
        # A squared wave shows at twice its frequency, and a product at the sum and difference.
        first, second = np.append(peaks, [0.5 / span] * 2)[:2]
        mixed = [first / 2, (first + second) / 2, abs(first - second) / 2 or first]
        parts += [np.repeat(peaks, np.maximum(24 >> np.arange(len(peaks)), 4)), np.repeat(mixed, 6)]
    return np.concatenate(parts)
