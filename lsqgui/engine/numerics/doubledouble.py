"""Array arithmetic with about 32 digits, each number held as a high and a low float.

Dekker, "A floating-point technique for extending the available precision" (1971); Ozaki, Ogita,
Oishi and Rump, "Error-free transformations of matrix multiplication" (2012).
"""

import numpy as np

from lsqgui.engine.sample import Array

Pair = tuple[Array, Array]
# Products of two 20-bit slices can be summed over this many columns without rounding.
GRAM_COLUMNS = 2048
_SPLIT_FACTOR = 134217729.0  # 2²⁷ + 1


def two_sum(a: Array, b: Array | float) -> Pair:
    """Return the rounded sum and its rounding error (TwoSum)."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


def _split_mantissa(a: Array) -> Pair:
    scaled = a * _SPLIT_FACTOR
    high = scaled - (scaled - a)
    return high, a - high


def two_product(a: Array, b: Array) -> Pair:
    """Return the rounded product and its rounding error (TwoProduct)."""
    product = a * b
    (a1, a2), (b1, b2) = _split_mantissa(a), _split_mantissa(b)
    return product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2


def multiply_pairs(a: Pair, b: Pair) -> Pair:
    high, low = two_product(a[0], b[0])
    return high, low + (a[0] * b[1] + a[1] * b[0])


def add_pairs(a: Pair, b: Pair) -> Pair:
    high, low = two_sum(a[0], b[0])
    return high, low + (a[1] + b[1])


def compute_gram_matrix(high: Array, low: Array) -> Pair:
    """A·Aᵀ to about 27 digits, from one ordinary matrix product of slices of A."""
    row_count = len(high)
    scale = np.ldexp(1.0, np.frexp(np.abs(high).max(axis=1))[1])[:, None]
    remainder = high / scale
    slices = np.empty((3, *high.shape))
    for index, shift in enumerate((1.5 * 2.0**32, 1.5 * 2.0**12)):
        np.subtract(remainder + shift, shift, out=slices[index])
        remainder -= slices[index]
    np.add(remainder, low / scale, out=slices[2])
    stacked = slices.reshape(3 * row_count, -1)
    parts = (stacked @ stacked.T).reshape(3, row_count, 3, row_count).transpose(0, 2, 1, 3)
    total, error = two_sum(parts[0, 0], parts[0, 1] + parts[1, 0])
    total, second_error = two_sum(total, parts[1, 1])
    error += second_error + parts[2].sum(axis=0) + parts[:2, 2].sum(axis=0)
    return total * scale * scale.T, error * scale * scale.T
