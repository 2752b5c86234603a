"""Small matrices of `Decimal`, for the steps where floats would lose digits."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from decimal import Context, Decimal, localcontext
from itertools import chain
from operator import mul
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lsqgui.engine.sample import Array

DecimalArray = NDArray[Any]
DIGITS_PER_WORD = 19  # digits per machine word in the decimal module
DIGITS = 3 * DIGITS_PER_WORD
ZERO, ONE = Decimal(0), Decimal(1)
_CONTEXT = Context(prec=DIGITS, traps=[])
_from_floats = np.frompyfunc(Decimal.from_float, 1, 1)


def use_precision(extra: int = 0) -> AbstractContextManager[Context]:
    """Return a context with `DIGITS + extra` digits, independent of the caller's context."""
    return localcontext(_CONTEXT, prec=DIGITS + extra)


def convert_to_decimal(values: ArrayLike) -> DecimalArray:
    return cast(DecimalArray, _from_floats(values))


def round_to_float(values: DecimalArray) -> Array:
    return values.astype(np.float64)


def build_matrix(rows: Sequence[Sequence[Decimal]]) -> DecimalArray:
    """Build an object array; faster than `np.array`, which tests each element for a sequence."""
    return np.fromiter(chain.from_iterable(rows), object).reshape(len(rows), -1 if rows else 0)


def build_zero_matrix(rows: int, columns: int) -> DecimalArray:
    return build_matrix([[ZERO] * columns] * rows)


def compute_dot_product(a: Iterable[Decimal], b: Iterable[Decimal]) -> Decimal:
    """Return the dot product over the shorter length. At these sizes, lists outperform arrays."""
    return sum(map(mul, a, b), ZERO)


def compute_cholesky(square: DecimalArray, tolerance: Decimal = ZERO) -> DecimalArray:
    """Return lower L with L·Lᵀ = `square`. A linearly dependent column is left zero."""
    lower: list[list[Decimal]] = []
    scales: list[Decimal] = []
    for i, input_row in enumerate(square.tolist()):
        row: list[Decimal] = []
        for value, previous_row, scale in zip(input_row, lower, scales):
            row.append((value - compute_dot_product(row, previous_row)) * scale)
        squared_pivot = input_row[i] - compute_dot_product(row, row)
        pivot = squared_pivot.sqrt() if squared_pivot > tolerance * abs(input_row[i]) else ZERO
        scales.append(pivot and ONE / pivot)
        lower.append(row + [pivot] + [ZERO] * (len(input_row) - i - 1))
    return build_matrix(lower)


def solve_positive_definite(square: DecimalArray, target: DecimalArray) -> DecimalArray:
    lower = compute_cholesky(square)
    solution = target.copy()
    for i in range(len(solution)):
        solution[i] = (solution[i] - (lower[i, :i] @ solution[:i] if i else 0)) / lower[i, i]
    for i in reversed(range(len(solution))):
        solution[i] /= lower[i, i]
        solution[:i] -= lower[i, :i] * solution[i]
    return solution


def invert_upper(upper: DecimalArray) -> DecimalArray:
    rows = upper.tolist()
    inverse = []
    scales = [ONE / row[i] for i, row in enumerate(rows)]
    columns = list(zip(*rows))
    for i, scale in enumerate(scales):
        row = [scale]
        for j in range(i + 1, len(rows)):
            row.append(-compute_dot_product(row, columns[j][i:]) * scales[j])
        inverse.append([ZERO] * i + row)
    return build_matrix(inverse)


def invert_lower(lower: DecimalArray) -> DecimalArray:
    return invert_upper(lower.T).T
