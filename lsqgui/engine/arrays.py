"""Validation and conversion of array-like arguments to float arrays."""

import numpy as np
from numpy.typing import ArrayLike

from lsqgui.common.problems import FitError
from lsqgui.engine.sample import Array


def convert_to_floats(values: ArrayLike, name: str) -> Array:
    """Convert `values` to float64, with NaN for masked entries. The result may alias `values`."""
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":  # numpy would drop the imaginary part, or pick a time unit
            raise TypeError
        floats = array.astype(np.float64, copy=False)
    except TypeError, ValueError, OverflowError:
        raise FitError("not_numbers", name=name) from None
    if hasattr(values, "filled"):
        return np.where(np.ma.getmaskarray(np.asanyarray(values)), np.nan, floats)
    return floats


def convert_to_predictors(x: ArrayLike, predictor_count: int) -> Array:
    """Return a column-major copy of `x` with shape (n, `predictor_count`)."""
    array = convert_to_floats(x, "x")
    if predictor_count > 1 and array.shape[-1:] != (predictor_count,):
        raise FitError("wrong_predictor_count", count=predictor_count)
    if predictor_count == 1 and array.ndim > 1 and array.shape[1:] != (1,):
        raise FitError("wrong_predictor_count", count=predictor_count)
    return array.reshape(-1, predictor_count).copy("F")
