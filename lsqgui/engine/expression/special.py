"""Vectorised special functions, using only numpy and the standard library."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

_ASYMPTOTIC_START = 25.0
_ASYMPTOTIC_TERMS = 20
_SINC_SERIES_LIMIT = 0.1
# The midpoint rule on a quarter period. Its error is about J₆₄(x), below 1e-19 for |x| ≤ 25.
_SINES = np.sin((np.arange(16) + 0.5) * math.pi / 32).tolist()


def vectorise_function(function: Callable[[float], float]) -> Callable[[Any], Any]:
    elementwise = np.frompyfunc(function, 1, 1)
    return lambda values: np.asarray(elementwise(values), np.float64)


@vectorise_function
def evaluate_gamma(value: float) -> float:
    try:
        return math.gamma(value)
    except OverflowError:
        return math.inf
    except ValueError:  # a pole
        return math.nan


def evaluate_digamma(values: Any) -> Any:
    """Use reflection, recurrence and the asymptotic series (DLMF 5.5.4, 5.5.2 and 5.11.2)."""
    positive = np.where(values < 0.5, 1 - values, values)
    shifted = positive + 12
    series = np.polyval([1 / 132, -1 / 240, 1 / 252, -1 / 120, 1 / 12, 0], shifted**-2.0)
    result = np.log(shifted) - 0.5 / shifted - series - sum(1 / (positive + k) for k in range(12))
    return result - np.where(values < 0.5, math.pi / np.tan(math.pi * values), 0)


def evaluate_bessel(order: int, values: Any) -> Any:
    """Evaluate J₀ or J₁ by Bessel's integral or Hankel's expansion (DLMF 10.9.1 and 10.17.3)."""
    x = np.asarray(values, np.float64)
    result = np.empty(x.shape)
    is_large = np.abs(x) > _ASYMPTOTIC_START
    small_x = x[~is_large]
    large_x = np.abs(x[is_large])
    terms = (s * np.sin(small_x * s) if order else np.cos(small_x * s) for s in _SINES)
    result[~is_large] = sum(terms) / len(_SINES)
    ratios = [(4 * order - (2 * k - 1) ** 2) / (8 * k) for k in range(1, _ASYMPTOTIC_TERMS)]
    series = np.polyval(np.cumprod([1.0, *ratios])[::-1], 1j / large_x)
    wave = np.exp(1j * large_x) * np.exp(-1j * math.pi * (order / 2 + 0.25))
    parity = np.sign(x[is_large]) ** order
    result[is_large] = parity * (series * wave).real * np.sqrt(2 / math.pi / large_x)
    return result


def evaluate_sinc_derivative(values: Any) -> Any:
    """Use a Taylor series near 0, where the closed form has catastrophic cancellation."""
    angle = math.pi * values
    is_small = np.abs(angle) < _SINC_SERIES_LIMIT
    series = angle * np.polyval([1 / 45360, -1 / 840, 1 / 30, -1 / 3], angle * angle)
    closed_form = (np.cos(angle) - np.sinc(values)) / np.where(is_small, 1, angle)
    return math.pi * np.where(is_small, series, closed_form)
