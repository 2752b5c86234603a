"""Tail areas and quantiles of the normal, t, F and χ² distributions.

The expansions are those of the NIST Digital Library of Mathematical Functions, 8.7, 8.9 and 8.17.
"""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count

import numpy as np

from lsqgui.engine.sample import Array

_TINY = 1e-300
_FRACTION_TOLERANCE = 1e-15
_SYMMETRY_MARGIN = 1e-12  # prevents infinite recursion at the switch to 1 - I(b, a)
_NEWTON_TOLERANCE = 1e-9  # on log(t)
_MAX_T = 1e100


def _evaluate_continued_fraction(first: float, terms: Iterable[tuple[float, float]]) -> float:
    """Evaluate first + a1/(b1 + a2/(b2 + ...)) for the pairs (a, b), by Lentz's method."""
    value = upper = first or _TINY
    lower = 0.0
    for a, b in terms:
        lower = 1 / (b + a * lower or _TINY)
        upper = b + a / upper or _TINY
        value *= upper * lower
        if not abs(upper * lower - 1) > _FRACTION_TOLERANCE:
            break
    return value


def _compute_log_beta(a: float, b: float) -> float:
    a, b = min(a, b), max(a, b)
    if b < 1000:
        return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    # Stirling's series for the two large terms, whose difference lgamma would round away.
    log_gamma_ratio = (
        (b - 0.5) * math.log1p(a / b) + a * math.log(a + b) - a - a / (12 * b * (a + b))
    )
    return math.lgamma(a) - log_gamma_ratio


def _compute_incomplete_beta(a: float, b: float, odds: float) -> float:
    """I_x(a, b) at x = 1/(1 + odds), which keeps both x and 1 - x accurate."""
    if odds == 0 or odds == math.inf:
        return float(odds == 0)
    x = 1 / (1 + odds)
    if x > (a + 1) / (a + b + 2) + _SYMMETRY_MARGIN:
        return 1 - _compute_incomplete_beta(b, a, 1 / odds)

    def generate_terms() -> Iterator[tuple[float, float]]:
        for m in count():
            yield -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)), 1
            yield (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2)), 1

    prefactor = math.exp(-a * math.log1p(odds) - b * math.log1p(1 / odds) - _compute_log_beta(a, b))
    return prefactor / a / _evaluate_continued_fraction(1, generate_terms())


def compute_f_p_value(f: float, numerator_dof: float, denominator_dof: float) -> float:
    """Return P(F > `f`)."""
    if not (f >= 0 and numerator_dof > 0 and denominator_dof > 0):
        return math.nan
    return _compute_incomplete_beta(
        denominator_dof / 2, numerator_dof / 2, numerator_dof * f / denominator_dof
    )


def compute_t_p_value(t: float, dof: float) -> float:
    """Return P(|T| > |`t`|). An infinite `dof` gives the normal distribution."""
    return math.erfc(abs(t) / math.sqrt(2)) if dof == math.inf else compute_f_p_value(t * t, 1, dof)


def compute_chi_squared_p_value(chi_squared: float, dof: float) -> float:
    """Return P(χ² > `chi_squared`)."""
    if not (chi_squared >= 0 and dof > 0):
        return math.nan
    a = dof / 2
    x = chi_squared / 2
    if x == 0 or x == math.inf:
        return float(x == 0)
    prefactor = math.exp(a * math.log(x) - x - math.lgamma(a))
    if x < a + 1:
        ratios = x / (a + np.arange(1, 60 + 10 * math.sqrt(a)))
        return max(0.0, 1 - prefactor / a * (1 + float(np.cumprod(ratios).sum())))
    return prefactor / _evaluate_continued_fraction(
        x + 1 - a, ((m * (a - m), x + 2 * m + 1 - a) for m in count(1))
    )


@lru_cache(maxsize=256)
def apply_sidak_correction(p: float, test_count: float) -> float:
    """Apply Šidák's correction to the smallest `p` of `test_count` independent tests."""
    return -math.expm1(test_count * math.log1p(-p)) if test_count > 1 and p < 1 else p


def compute_t_critical(level: float, dof: float) -> float:
    """Return the t for which P(|T| < t) = `level`."""
    from statistics import NormalDist

    if not dof > 0:
        return math.nan
    t = -NormalDist().inv_cdf((1 - level) / 2)
    if dof == math.inf:
        return t
    # Newton's method on log(tail) against log(t), which is nearly straight in a heavy tail.
    log_peak = -_compute_log_beta(0.5, dof / 2) - math.log(dof) / 2
    for _ in range(100):
        tail = compute_t_p_value(t, dof)
        density = math.exp(log_peak - (dof + 1) / 2 * math.log1p(t * t / dof))
        if not (tail and density and t < _MAX_T):
            return math.inf
        step = math.log(tail / (1 - level)) * tail / (2 * density * t)
        t *= math.exp(min(step, 20))
        if abs(step) < _NEWTON_TOLERANCE:
            break
    return t


def compute_normal_scores(ranks: Array, sample_size: int) -> Array:
    """Return Blom's expected normal order statistics for zero-based `ranks`."""
    from statistics import NormalDist

    quantile = NormalDist().inv_cdf
    return np.array([quantile(p) for p in (ranks + 0.625) / (sample_size + 0.25)])
