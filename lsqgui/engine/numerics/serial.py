"""Tests for serial structure in residuals sorted by x."""

import math

import numpy as np

from lsqgui.engine.sample import Array

_AUTOCORRELATION_THRESHOLD = 2.5  # a standard normal score


def score_autocorrelation(residuals: Array) -> float:
    """The lag-1 correlation as a standard normal score; unequal variances do not inflate it."""
    products = residuals[1:] * residuals[:-1]
    scale = float(np.linalg.norm(products))
    return float(products.sum()) / scale if scale > 0 else 0.0


def has_structure(residuals: Array) -> bool:
    """Whether the lag-1 autocorrelation or the sum over some window is significant."""
    row_count = len(residuals)
    if row_count < 8:
        return False
    if score_autocorrelation(residuals) > _AUTOCORRELATION_THRESHOLD:
        return True
    noise = math.sqrt(np.square(np.diff(residuals)).mean() / 2)
    limit = (math.sqrt(2 * math.log(row_count)) + 1.2) * noise
    cumulative = np.append(0, residuals.cumsum())
    widths = (1 << power for power in range(1, row_count.bit_length() - 1))
    return any(np.abs(cumulative[w:] - cumulative[:-w]).max() > limit * w**0.5 for w in widths)
