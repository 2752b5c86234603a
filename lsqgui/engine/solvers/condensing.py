"""Adaptive binning or subsampling to a few hundred rows, for a search of many candidates."""

import numpy as np

from lsqgui.engine.sample import Array, Index, Points, subsample_rows
from lsqgui.engine.solution import Curve

_MAX_ROWS = 500
_COARSE_BIN_COUNT = 200
_SPLITS_PER_ROUND = 32
_SPLIT_ROUNDS = 9
_FINE_BIN_COUNT = 32_768
_MAX_SORTED_ROWS = 65_536
_SPLIT_THRESHOLD = 2e-4  # fraction of the signal's sum of squares that one bin may lose


def _is_sorted(points: Points) -> bool:
    return bool((points.x[1:, 0] >= points.x[:-1, 0]).all())


def sort_by_x(points: Points) -> Points:
    return points if _is_sorted(points) else points.select_rows(np.argsort(points.x[:, 0]))


def _average_bins(points: Points, starts: Index) -> Points:
    x, y, sqrt_weights = points
    if sqrt_weights is None:
        totals = np.diff(starts, append=len(y)).astype(float)
        sums = [np.add.reduceat(values, starts) for values in (x[:, 0], y)]
    else:
        totals = np.add.reduceat(weights := sqrt_weights * sqrt_weights, starts)
        sums = [np.add.reduceat(weights * values, starts) for values in (x[:, 0], y)]
    return Points((sums[0] / totals)[:, None], sums[1] / totals, np.sqrt(totals))


def _divide_evenly(row_count: int, bin_count: int) -> Index:
    return np.arange(bin_count) * row_count // bin_count


def _choose_bins(signal: Array, weights: Array) -> Index:
    """Return each bin's start index. Bins are bisected where averaging loses part of `signal`."""
    signal = signal - np.average(signal, weights=weights)
    squares = weights * signal * signal
    # Half the squared difference of neighbours estimates the noise without the signal.
    noise = np.append(np.square(np.diff(signal)) * np.minimum(weights[1:], weights[:-1]) / 2, 0)
    threshold = _SPLIT_THRESHOLD * abs(squares.sum() - noise.sum())
    terms = np.array([weights, weights * signal, squares, noise])
    cumulative = np.column_stack([np.zeros(4), terms.cumsum(axis=1)])
    edges = np.append(_divide_evenly(len(signal), _COARSE_BIN_COUNT), len(signal))
    for _ in range(_SPLIT_ROUNDS):
        weight, total, square, bin_noise = np.diff(cumulative[:, edges])
        sizes = np.diff(edges)
        bin_noise = bin_noise - noise[edges[1:] - 1]
        excess = square - total * total / weight - bin_noise
        needs_split = (excess > np.maximum(threshold, 3 * bin_noise / np.sqrt(sizes))) & (sizes > 1)
        split_indices = np.flatnonzero(needs_split)[
            np.argsort(-excess[needs_split])[:_SPLITS_PER_ROUND]
        ]
        if not len(split_indices):
            break
        edges = np.union1d(edges, edges[split_indices] + sizes[split_indices] // 2)
    return edges[:-1]


def condense_points(points: Points, has_waves: bool, baseline: Curve | None = None) -> Points:
    """Reduce `points` to a few hundred rows, sorted by x.

    Bins are finest where y differs from `baseline`, the curve of an earlier fit.
    """
    if len(points.y) <= _MAX_ROWS:
        return sort_by_x(points)
    if has_waves or points.x.shape[1] > 1:  # binning would attenuate an oscillation
        return sort_by_x(points.select_rows(subsample_rows(len(points.y), _MAX_ROWS)))
    if not _is_sorted(points) and _is_sorted(
        reversed_points := points.select_rows(slice(None, None, -1))
    ):
        points = reversed_points
    elif not _is_sorted(points):
        points = sort_by_x(points.select_rows(subsample_rows(len(points.y), _MAX_SORTED_ROWS)))
    if len(points.y) > _FINE_BIN_COUNT:
        points = _average_bins(points, _divide_evenly(len(points.y), _FINE_BIN_COUNT))
    x, y, sqrt_weights = points
    signal = y if baseline is None else np.nan_to_num(baseline.residuals(x, y), posinf=0, neginf=0)
    weights = np.ones(len(y)) if sqrt_weights is None else sqrt_weights * sqrt_weights
    return _average_bins(points, _choose_bins(signal, weights))
