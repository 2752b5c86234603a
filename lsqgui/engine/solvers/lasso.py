"""The exact lasso solution by an active-set method, in floats or in `Decimal`.

Osborne, Presnell and Turlach, "A new approach to variable selection in least squares" (2000).
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsqgui.common.progress import report_progress

Numbers = NDArray[Any]


def solve_lasso(
    normal: Numbers,
    moments: Numbers,
    penalties: Numbers,
    start: Numbers,
    solve: Callable[[Numbers, Numbers], Numbers] = np.linalg.solve,
) -> Numbers:
    """Minimise bᵀ·normal·b - 2·momentsᵀ·b + Σ penalties·|b|. `normal` is positive definite."""
    b = start.copy()
    thresholds = penalties / 2
    signs = np.sign(b)
    is_unpenalised = thresholds == 0
    is_active = (b != 0) | is_unpenalised
    max_steps = 50 * len(b) + 50
    for step in range(max_steps):
        report_progress(step / max_steps)
        if len(indices := np.flatnonzero(is_active)):
            target = solve(
                normal[np.ix_(indices, indices)],
                moments[indices] - thresholds[indices] * signs[indices],
            )
            crossing = np.flatnonzero((target * signs[indices] < 0) & ~is_unpenalised[indices])
            # Step to the first sign change, and deactivate that coefficient.
            if len(crossing):
                step_fractions = b[indices][crossing] / (b[indices] - target)[crossing]
                # It has just entered, so its gain was rounding error.
                if not step_fractions.min():
                    break
                b[indices] += (target - b[indices]) * step_fractions.min()
                leaving = indices[crossing[step_fractions.argmin()]]
                b[leaving] = b[leaving] * 0
                is_active[leaving] = False
                continue
            b[indices] = target
        correlations = moments - normal @ b
        violations = np.where(is_active, 0, abs(correlations) - thresholds)
        if not violations.max() > 0:
            break
        entering = violations.argmax()
        is_active[entering] = True
        signs[entering] = 1 if correlations[entering] > 0 else -1
    return b
