"""Default bounds that keep a library model's parameters interpretable.

A user's bound or fixed value, or a start value outside the default bound, overrides it.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import combinations

import numpy as np

from lsqgui.common.problems import Problem
from lsqgui.engine.models.formula_curve import FormulaCurve
from lsqgui.engine.models.library import NamedModel, Peak, find_model
from lsqgui.engine.sample import Array, Points, subsample_rows
from lsqgui.engine.solution import Solution
from lsqgui.engine.spec import Spec

Bounds = tuple[tuple[str, float, float], ...]
Limits = dict[str, tuple[float, float]]
Solve = Callable[[Limits], Solution]

_SEPARATED_RETENTION = 0.95  # the retention above which a peak and a dip hardly overlap
_MIN_WIDTH = 1.2  # the FWHM, in steps of x
_MAX_WIDTH = 2.0  # the FWHM, in ranges of x; a wider peak only cancels against a sloping baseline
_WIDTH_TOLERANCE = 1e-9  # relative; a width at its lower bound is not undersampled
_ASYMMETRY_THRESHOLD = 6.0  # in 2·log-likelihood


def _drop_overridden(limits: Limits, spec: Spec) -> Bounds:
    overridden = {name for name, *_ in (*spec.bound, *spec.fix)}
    starts = dict(spec.start)
    return tuple(
        (name, low, high)
        for name, (low, high) in limits.items()
        if name not in overridden and low < high and low <= starts.get(name, low) <= high
    )


def _get_values(solution: Solution) -> dict[str, float]:
    return dict(zip(solution.names, solution.values.tolist()))


def _is_significant(null: Solution, alternative: Solution, threshold: float) -> bool:
    """Whether 2·log-likelihood of `alternative` exceeds that of `null` by over `threshold`."""
    return null.rss > alternative.rss * math.exp(threshold / alternative.n)


class _PeakAxis:
    """The distinct x values, on the scale on which the model's peaks are symmetric."""

    def __init__(self, model: NamedModel, points: Points) -> None:
        x = points.x[:, 0]
        x = x if (x[1:] > x[:-1]).all() else np.unique(x)
        self.model = model
        self.range = (float(x[0]), float(x[-1]))
        self.x = np.log(x[x > 0]) if model.domain == "logarithmic" else x
        rows = subsample_rows(max(len(self.x) - 1, 0), 2000)
        steps = self.x[rows + 1] - self.x[rows] if len(rows) else np.zeros(1)
        self.fine_step, self.median_step = np.quantile(steps, [0.1, 0.5]).tolist()

    def list_limits(self, step: float) -> Limits:
        limits = {}
        max_fwhm = _MAX_WIDTH * np.ptp(self.range) if "m*x" in self.model.formula else math.inf
        for peak in self.model.peaks:
            limits[peak.centre] = self.range
            limits[peak.width] = _MIN_WIDTH * step / peak.fwhm, float(max_fwhm / peak.fwhm)
        return limits

    def is_undersampled(self, peak: Peak, values: dict[str, float]) -> bool:
        """Whether the peak is narrower than the steps of x both near it and overall."""
        centre = values[peak.centre]
        if self.model.domain == "logarithmic":
            centre = math.log(centre) if centre > 0 else -math.inf
        index = int(self.x.searchsorted(centre))
        neighbours = self.x[max(index - 2, 0) : index + 2]
        local_step = np.ptp(neighbours) / (len(neighbours) - 1) if len(neighbours) > 1 else 0.0
        step = min(local_step, self.median_step)
        return bool(
            abs(values[peak.width]) * peak.fwhm < _MIN_WIDTH * step * (1 - _WIDTH_TOLERANCE)
        )


def _measure_retention(solution: Solution, peaks: tuple[Peak, ...], x: Array) -> float:
    """Return the minimum of |a + b|² / (|a|² + |b|²) over pairs of peak profiles a and b."""
    curve = solution.curve
    assert isinstance(curve, FormulaCurve)
    terms = curve.gradient(x) * curve.coordinates[:, None]
    names = curve.formula.names
    profiles = [terms[names.index(peak.height)] for peak in peaks if peak.height in names]
    fractions = (
        np.square(a + b).sum() / (a @ a + b @ b or math.inf) for a, b in combinations(profiles, 2)
    )
    return float(min(fractions, default=1.0))


def _solve_without_cancelling(
    peaks: tuple[Peak, ...], points: Points, limits: Limits, solve: Solve
) -> Solution:
    """Constrain the heights to one sign, unless mixed signs fit significantly better."""
    mixed = solve(limits)
    heights = [_get_values(mixed)[peak.height] for peak in peaks]
    if min(heights) >= 0 or max(heights) <= 0:
        return mixed
    retention = _measure_retention(mixed, peaks, points.x[subsample_rows(len(points.y), 20_000)])
    threshold = 3 * (math.log(mixed.n) + 2)
    rows = [mixed.names.index(peak.height) for peak in peaks]
    variances = np.square(mixed.covariance_factor[rows]).sum(axis=1) * mixed.rss / mixed.n
    if retention > _SEPARATED_RETENTION and (np.square(heights) > 4 * threshold * variances).all():
        return mixed  # every height is significant: skip two searches
    signs = ((0.0, math.inf), (-math.inf, 0.0))
    solutions = [solve(limits | {peak.height: sign for peak in peaks}) for sign in signs]
    same_sign = min(solutions, key=lambda solution: solution.rss)
    is_distinct = retention > _SEPARATED_RETENTION or (
        retention > 0.5 and same_sign.rss > 2 * mixed.rss
    )
    return mixed if is_distinct and _is_significant(same_sign, mixed, threshold) else same_sign


def _solve_peaks(model: NamedModel, points: Points, solve: Solve) -> Solution:
    axis = _PeakAxis(model, points)
    for step in (axis.fine_step, axis.median_step):
        limits = model.limits | axis.list_limits(step)
        solution = _solve_without_cancelling(model.peaks, points, limits, solve)
        if not any(axis.is_undersampled(peak, _get_values(solution)) for peak in model.peaks):
            break
    return solution


def _solve_asymmetric(model: NamedModel, solve: Solve) -> Solution:
    """Negating `hill` changes an asymmetric curve, so top > bottom is a real constraint."""
    unconstrained = solve(model.limits)
    values = _get_values(unconstrained)
    if values["top"] >= values["bottom"]:
        return unconstrained
    sign = (-math.inf, 0.0) if values["hill"] > 0 else (0.0, math.inf)
    ordered = solve(model.limits | {"hill": sign})
    if not _is_significant(ordered, unconstrained, _ASYMMETRY_THRESHOLD):
        return ordered
    suggestion = Problem("opposite_asymmetry", model=model.mirror, rss=unconstrained.rss)
    return replace(ordered, problems=(*ordered.problems, suggestion))


def solve_within_defaults(
    spec: Spec, points: Points, solve_within: Callable[[Bounds], Solution]
) -> Solution:
    """Fit within the default bounds of `spec.model`.

    `solve_within` returns the best fit within both the user's bounds and its argument.
    """
    model = find_model(spec.model or "")
    solutions = dict[Bounds, Solution]()

    def solve(limits: Limits) -> Solution:
        if (bounds := _drop_overridden(limits, spec)) not in solutions:
            solutions[bounds] = solve_within(bounds)
        return solutions[bounds]

    if model is None:
        return solve({})
    if model.peaks:
        return _solve_peaks(model, points, solve)
    return _solve_asymmetric(model, solve) if model.mirror else solve(model.limits)
