"""Blockwise float64 accumulation of the Gram matrix of the basis functions and y."""

import math
from itertools import pairwise

import numpy as np

from lsqgui.common.progress import iterate_blocks
from lsqgui.engine.models.polynomial import NewtonBasis, choose_block_size
from lsqgui.engine.sample import Array, Points

_CHUNK_COUNT = 4  # per block; each is below the size at which BLAS uses threads
_MAX_RANGE_TO_GAP_RATIO = 200


def compute_float_sums(
    points: Points, basis: NewtonBasis, offset: float, pilot: Array, use_recurrence: bool
) -> tuple[list[list[float]], float]:
    """Return the lower triangle, and the growth factor of the basis sums' rounding error.

    With `use_recurrence` (one predictor only), half of the diagonals are derived from the others.
    """
    x, y, sqrt_weights = points
    term_count = len(basis)
    # For clustered nodes, the recurrence amplifies rounding by about range / smallest gap.
    nodes = sorted(basis.nodes)
    use_recurrence &= all(
        _MAX_RANGE_TO_GAP_RATIO * (b - a) > nodes[-1] - nodes[0] for a, b in pairwise(nodes)
    )
    summed_diagonals = [k for k in range(term_count) if not use_recurrence or k % 4 < 2]
    block_rows = math.ceil(choose_block_size(len(y), term_count + 1) / _CHUNK_COUNT) * _CHUNK_COUNT
    # Rows of `scratch`: y, the basis functions, and y minus the pilot fit.
    scratch = np.empty((term_count + 2, block_rows))
    remainder = np.ones(term_count + 1)
    scratch[1] = 1.0
    remainder[1:] = -pilot
    chunks = scratch[1:].reshape(term_count + 1, _CHUNK_COUNT, -1)
    block_sums = np.zeros(
        (math.ceil(len(y) / block_rows), term_count + 1, term_count + 1, _CHUNK_COUNT)
    )
    for rows, block_sum in zip(iterate_blocks(len(y), block_rows), block_sums):
        table = scratch[:, : rows.stop - rows.start]
        if sqrt_weights is None:
            np.subtract(y[rows], offset, table[0])
        else:
            table[1] = sqrt_weights[rows]
            centred_y = np.subtract(y[rows], offset, table[0]) if offset else y[rows]
            np.multiply(centred_y, table[1], table[0])
        basis.fill_rows(table[1:], x[rows], sqrt_weights is not None)
        np.matmul(remainder, table[:-1], table[-1])
        scratch[:, table.shape[1] :] = 0
        for k in summed_diagonals:  # faster than one matrix product for so few rows
            np.vecdot(
                chunks[k:term_count], chunks[: term_count - k], block_sum[k, : term_count - k]
            )
        np.vecdot(chunks, chunks[-1], block_sum[-1])
    *diagonals, last_row = block_sums.sum(axis=(0, 3)).tolist()
    growth = (
        _derive_diagonals(diagonals, basis.nodes, summed_diagonals)
        if len(summed_diagonals) < term_count
        else 1.0
    )
    return [[diagonals[i - j][j] for j in range(i + 1)] for i in range(term_count)] + [
        last_row
    ], growth


def _derive_diagonals(
    diagonals: list[list[float]], nodes: list[float], summed_diagonals: list[int]
) -> float:
    """Fill in the diagonals not in `summed_diagonals`; return the error growth factor.

    Since φ[i+1] = φ[i]·(x - node[i]), each diagonal follows from the previous two.
    """
    term_count = len(diagonals)
    growth = 1.0
    norms = [math.sqrt(square) for square in diagonals[0][:term_count]]
    errors = [[a * b for a, b in zip(norms, norms[k:])] for k in range(term_count)]
    for k in (k for k in range(term_count) if k not in summed_diagonals):
        for i, direct_error in enumerate(errors[k]):
            gap = nodes[i] - nodes[i + k - 1]
            diagonals[k][i] = diagonals[k - 2][i + 1] + gap * diagonals[k - 1][i]
            errors[k][i] = errors[k - 2][i + 1] + abs(gap) * errors[k - 1][i]
            growth = max(growth, errors[k][i] / direct_error if direct_error else 1e30)
    return growth
