"""Array growth with amortised constant cost per row."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def extend_array(array: NDArray[Any], length: int, fill_value: object) -> NDArray[Any]:
    """Return `array` extended to `length` rows with `fill_value`.

    The caller must own `array` and the spare capacity of its base buffer, which is reused.
    """
    buffer = array.base
    if not (
        isinstance(buffer, np.ndarray)
        and (buffer.ctypes.data, buffer.strides) == (array.ctypes.data, array.strides)
        and buffer.shape[1:] == array.shape[1:]
        and len(buffer) >= length
    ):
        buffer = np.empty((length + length // 8 + 16, *array.shape[1:]), array.dtype, order="F")
        buffer[: len(array)] = array
    buffer[len(array) : length] = fill_value
    return buffer[:length]
