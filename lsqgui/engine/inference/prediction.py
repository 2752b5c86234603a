"""Prediction (y at a given x) and inverse prediction (x at a measured y), with intervals."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import NamedTuple

import numpy as np

from lsqgui.common.problems import FitError, Problem, UsageError
from lsqgui.engine.fit import Fit
from lsqgui.engine.sample import Array, Index, Mask
from lsqgui.engine.spec import COLUMN_WEIGHTINGS
from lsqgui.engine.weights import compute_sqrt_weights

_MAX_BISECTIONS = 90
_MAX_TARGETS_PER_BATCH = 256  # bounds the memory of the grids in `invert`
# Tolerances relative to max |y| on the grid.
_FLAT_TOLERANCE = 1e-14
_TANGENCY_TOLERANCE = 8e-16
_ROOT_TOLERANCE = 1e-6  # a sign change with a larger residual is a discontinuity


@dataclass(frozen=True)
class NewReading:
    """The measurement that a prediction interval is for, or that is being inverted."""

    sigma: float | None = None
    weight: float | None = None
    replicates: int = 1

    def __post_init__(self) -> None:
        for value in (self.sigma, self.weight):
            if value is not None and not (isinstance(value, Real) and 0 < value < math.inf):
                raise UsageError("bad_new_reading", value=value)
        if self.sigma is not None and self.weight is not None:
            raise UsageError("either_or", first="new-sigma", second="new-weight")
        if not (isinstance(self.replicates, Integral) and self.replicates >= 1):
            raise UsageError("bad_replicates", value=self.replicates)


class Predictions(NamedTuple):
    x: Array  # (n, k)
    y: Array
    stderr: Array
    ci: Array  # (n, 2); under ridge, the variability band
    pi: Array
    extrapolated: Mask
    warnings: tuple[Problem, ...]


class Inversion(NamedTuple):
    """The solutions for one y, in ascending order. An unbounded interval limit is infinite."""

    y: float
    x: Array
    stderr: Array
    ci: Array
    extrapolated: Mask  # the interval extends beyond the data's range
    warnings: tuple[Problem, ...]


def _compute_observation_sd(result: Fit, x: Array, y: Array, reading: NewReading) -> Array:
    weighting = result.spec.weighting
    noise = result.reading_noise
    if reading.sigma is not None:
        # A relative σ is rescaled by the same factor as the σ column.
        single_sd = reading.sigma * (noise if weighting == "relative sigma" else 1.0)
    elif reading.weight is not None:
        single_sd = noise / math.sqrt(reading.weight)
    else:
        single_sd = math.nan if weighting in COLUMN_WEIGHTINGS else noise
    sd = np.full(len(y), single_sd / math.sqrt(reading.replicates))
    if "/" in weighting and reading.sigma is None and reading.weight is None:
        sqrt_weights = compute_sqrt_weights(weighting, x, None, y)
        assert sqrt_weights is not None
        sd /= sqrt_weights
    return sd


def _compute_curve_sd(result: Fit, x: Array) -> Array:
    projected = result.solution.band_factor.T @ result.curve.gradient(x)
    return np.sqrt(np.einsum("ij,ij->j", projected, projected)) * result.noise


def _check_new_reading(result: Fit, reading: NewReading) -> list[Problem]:
    has_uncertainty = reading.sigma is not None or reading.weight is not None
    if result.spec.weighting in COLUMN_WEIGHTINGS and not has_uncertainty:
        return [Problem("needs_new_weight")]
    return []


def compute_predictions(result: Fit, x: Array, reading: NewReading) -> Predictions:
    with np.errstate(all="ignore"):
        y = result.curve(x)
        stderr = _compute_curve_sd(result, x)
        multipliers = np.array([-1, 1]) * result.critical_value
        ci = y[:, None] + stderr[:, None] * multipliers
        pi = (
            y[:, None]
            + np.hypot(stderr, _compute_observation_sd(result, x, y, reading))[:, None]
            * multipliers
        )
    x_min, x_max = result.solution.domain
    is_outside = ((x < x_min) | (x > x_max)).any(axis=1)
    warnings = _check_new_reading(result, reading)
    if is_outside.any():
        warnings.append(Problem("extrapolation", count=int(is_outside.sum())))
    return Predictions(x, y, stderr, ci, pi, is_outside, tuple(warnings))


def _bisect_brackets(
    predicate: Callable[[Array], Mask], false_end: Array, true_end: Array
) -> Array:
    """Return where `predicate` becomes true between `false_end` and `true_end`, elementwise."""
    for _ in range(_MAX_BISECTIONS):
        middle = false_end + (true_end - false_end) / 2
        if ((middle == false_end) | (middle == true_end)).all():
            break
        is_true = predicate(middle)
        false_end = np.where(is_true, false_end, middle)
        true_end = np.where(is_true, middle, true_end)
    return true_end


def _build_monotonic_grid(result: Fit) -> Array:
    """Return a grid over the domain such that the curve is monotonic in each cell."""
    x_min, x_max = result.solution.domain[:, 0]
    log_grid = np.geomspace(1e-12, 1, 512) * (x_max - x_min) + x_min
    grid = np.append(np.linspace(x_min, x_max, 2049), log_grid[:-1])
    grid = np.unique(grid)
    is_increasing = result.curve.slope(grid[:, None]) > 0
    turning_cells = np.flatnonzero(is_increasing[1:] != is_increasing[:-1])
    extrema = _bisect_brackets(
        lambda x: (result.curve.slope(x[:, None]) > 0) != is_increasing[turning_cells],
        grid[turning_cells],
        grid[turning_cells + 1],
    )
    return np.union1d(grid, extrema)


def _find_roots(result: Fit, grid: Array, targets: Array) -> tuple[Array, Index]:
    """Return every x where the curve equals one of `targets`, and that target's index."""
    grid_y = result.curve(grid[:, None])
    y_scale = np.abs(grid_y[np.isfinite(grid_y)]).max(initial=0)
    if not np.nanmax(grid_y) - np.nanmin(grid_y) > _FLAT_TOLERANCE * y_scale:
        raise FitError("flat_curve")
    differences = grid_y - targets[:, None]
    signs = np.sign(differences)
    # At a domain limit or an extremum, a difference within rounding error counts as a root.
    directions = np.sign(np.diff(grid_y))
    is_extremum = np.r_[True, directions[1:] * directions[:-1] < 0, True]
    signs[is_extremum & (np.abs(differences) <= _TANGENCY_TOLERANCE * y_scale)] = 0
    target_indices, cells = np.nonzero(signs[:, 1:] * signs[:, :-1] < 0)
    crossings = _bisect_brackets(
        lambda x: (
            (result.curve(x[:, None]) - targets[target_indices]) * signs[target_indices, cells] <= 0
        ),
        grid[cells],
        grid[cells + 1],
    )
    is_root = (
        np.abs(result.curve(crossings[:, None]) - targets[target_indices])
        <= _ROOT_TOLERANCE * y_scale
    )
    touching_targets, nodes = np.nonzero(
        (signs == 0) & np.insert(signs[:, :-1] != 0, 0, True, axis=1)
    )
    x = np.append(crossings[is_root], grid[nodes])
    target_indices = np.append(target_indices[is_root], touching_targets)
    order = np.argsort(x)
    return x[order], target_indices[order]


def _find_interval_limit(result: Fit, x: Array, y: Array, sd: Array, direction: int) -> Array:
    """Search from `x` in `direction` until `y` leaves the prediction band (Fieller's interval)."""

    def is_outside_band(trial_x: Array, y: Array = y, sd: Array = sd) -> Mask:
        column = trial_x.reshape(-1, 1)
        distance = np.abs(result.curve(column).reshape(trial_x.shape) - y)
        return distance > result.critical_value * np.hypot(
            _compute_curve_sd(result, column).reshape(trial_x.shape), sd
        )

    span = np.ptp(result.solution.domain)
    steps = np.r_[0, np.geomspace(1e-14, 1e-2, 60), np.geomspace(1.1e-2, 1e6, 200)]
    trial_grid = x + direction * span * steps[:, None]
    is_outside = is_outside_band(trial_grid)
    exit_indices = np.maximum(is_outside.argmax(axis=0), 1)
    columns = np.arange(len(x))
    end = _bisect_brackets(
        is_outside_band, trial_grid[exit_indices - 1, columns], trial_grid[exit_indices, columns]
    )
    return np.where(is_outside.any(axis=0), end, direction * math.inf)


def compute_inversions(result: Fit, targets: Array, reading: NewReading) -> list[Inversion]:
    if result.sample.x.shape[1] != 1:
        raise FitError("invert_needs_one_x")
    if len(targets) > _MAX_TARGETS_PER_BATCH:
        parts = np.array_split(targets, math.ceil(len(targets) / _MAX_TARGETS_PER_BATCH))
        return [
            inversion for part in parts for inversion in compute_inversions(result, part, reading)
        ]
    with np.errstate(all="ignore"):
        x, target_indices = _find_roots(result, _build_monotonic_grid(result), targets)
        y = targets[target_indices]
        column = x[:, None]
        sd = _compute_observation_sd(result, column, y, reading)
        stderr = np.hypot(_compute_curve_sd(result, column), sd) / np.abs(
            result.curve.slope(column)
        )
        ci = np.column_stack([_find_interval_limit(result, x, y, sd, side) for side in (-1, 1)])
    ci[np.isnan(stderr)] = math.nan
    x_min, x_max = result.solution.domain[:, 0]
    is_outside = (ci[:, 0] < x_min) | (ci[:, 1] > x_max)
    inversions = []
    for index, target in enumerate(targets.tolist()):
        is_match = target_indices == index
        warnings = _check_new_reading(result, reading)
        if not is_match.any():
            warnings.append(Problem("no_solution", y=target))
        if np.isinf(ci[is_match]).any():
            warnings.append(Problem("open_interval", y=target))
        inversion = Inversion(
            target,
            x[is_match],
            stderr[is_match],
            ci[is_match],
            is_outside[is_match],
            tuple(warnings),
        )
        inversions.append(inversion)
    return inversions
