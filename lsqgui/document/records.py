"""Converting values to strict JSON data."""

import math
from typing import Any

import numpy as np


def to_json(value: Any, infinite: bool = True) -> Any:
    """Convert `value`. NaN becomes null; an infinity becomes a string if `infinite`, else null."""
    if isinstance(value, float):
        if math.isfinite(value):
            return float(value)
        return str(value) if infinite and math.isinf(value) else None
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, (np.ndarray, np.generic)):
        return to_json(value.tolist(), infinite)
    if isinstance(value, list | tuple):
        return [to_json(item, infinite) for item in value]
    if isinstance(value, dict):
        return {key: to_json(item, infinite) for key, item in value.items()}
    return value
