"""The solver protocol and its output, which is the input of all statistics."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from lsqgui.common.problems import Problem
from lsqgui.common.progress import iterate_blocks
from lsqgui.engine.sample import Array, Points, Sample

FULL_LEVERAGE = 1 - 1e-9  # above it, the curve interpolates the point for any y


class Curve(Protocol):
    """A fitted model. `x` has shape (n, k)."""

    def __call__(self, x: Array) -> Array: ...

    def residuals(self, x: Array, y: Array) -> Array: ...

    def gradient(self, x: Array) -> Array:
        """Return the Jacobian in the curve's coordinates, shape (coordinates, points)."""

    def slope(self, x: Array, predictor: int = 0) -> Array: ...

    def moved(self, step: Array) -> Curve:
        """Return a copy with `step` added to its coordinates."""


class Trace(NamedTuple):
    """The iteration history of a solver."""

    losses: Array  # the mean of w·r², with any penalty, after each step
    step: Callable[[int], tuple[Curve, Array]]  # the curve and parameters at an iteration
    best_loss: float
    digits: float  # correct digits of the least accurate coefficient


class Estimate(NamedTuple):
    value: float
    stderr: float
    ci: tuple[float, float]


class FTest(NamedTuple):
    """An F test of two nested models. All fields are NaN if the test is not valid."""

    f: float = math.nan
    p: float = math.nan
    df_numerator: float = math.nan
    df_denominator: float = math.nan


class CentredForm(NamedTuple):
    """A formula fit about an origin inside the data. Rows are ordered as `Solution.names`."""

    origin: dict[int, float]  # by predictor
    values: Array
    covariance_factor: Array
    origin_dependent_names: tuple[str, ...]  # the parameters that depend on the origin
    is_preferred: bool  # their values at x = 0 are not meaningful
    is_reported: bool  # their values at x = 0 are not representable, so `values` is reported


@dataclass(frozen=True)
class Solution:
    curve: Curve
    names: tuple[str, ...]
    values: Array
    # Factors R of three matrices R·Rᵀ, for unit residual variance:
    covariance_factor: Array  # the parameters' covariance
    band_factor: Array  # the covariance in the curve's coordinates
    leverage_factor: Array  # the inverse of the (penalised) normal matrix, in those coordinates
    n: int
    parameter_count: float  # effective, under a penalty
    rss: float
    explained: float  # the total sum of squares minus `rss`
    centred: bool  # whether that total is taken about the mean
    log_weights: Callable[[], float]  # Σ ln w; lazy because it reads every row
    domain: Array  # (2, k): the minimum and maximum of each predictor
    problems: tuple[Problem, ...] = ()
    variance_inflation: Array | None = None
    # Scale factors of the ridge and lasso penalties.
    penalty_units: tuple[float, float] = (1.0, 1.0)
    trace: Trace | None = None
    # Set if the noise is not estimated from this series' `rss`:
    noise: float | None = None  # the scale of the covariance factors
    reading_noise: float | None = None  # the standard deviation of an observation with weight 1
    noise_dof: float | None = None
    sharing: FTest | None = None
    centred_form: CentredForm | None = None
    # Refits on a subsample; set if cross-validation has no closed form.
    refit: Callable[[Sample], Curve] | None = None


class Solver(Protocol):
    """Weighted least squares for one model, on which the other losses are built."""

    linear: bool

    def solve(self, points: Points, last: Solution | None = None) -> Solution:
        """Return the best minimum found by a global search."""

    def refine(self, points: Points, last: Solution, rough: bool = False) -> Solution:
        """Minimise locally from `last`, with its penalty. `rough` loosens the tolerance."""

    def describe(self, points: Points, curve: Curve) -> Solution:
        """Return a solution for the given `curve`, with its least-squares covariance."""


def compute_weighted_residuals(points: Points, curve: Curve) -> Array:
    residuals = curve.residuals(points.x, points.y)
    return residuals if points.sqrt_weights is None else residuals * points.sqrt_weights


def compute_total_sum_of_squares(points: Points, centred: bool) -> float:
    """Return Σ w·y², about the weighted mean if `centred`."""
    y = points.y
    weights = None if points.sqrt_weights is None else np.square(points.sqrt_weights)
    mean = np.average(y, weights=weights) if centred else 0.0
    if centred and y.min() == y.max():
        return 0.0
    total = 0.0
    for rows in iterate_blocks(len(y)):
        deviations = y[rows] - mean
        total += float(deviations @ (deviations if weights is None else deviations * weights[rows]))
    return total
