"""Python functions as the values of "call" nodes. Arguments are predictors, then parameters."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[np.float64]

_RELATIVE_STEP = 6e-6  # the cube root of the machine epsilon, for central differences
_MAX_STEP_CHANGES = 4
_MIN_RELATIVE_CHANGE = 1e-9  # of the function value; below it, rounding error dominates
_MAX_CURVATURE = 1e-3  # second difference / first difference; above it, the step is too large
_MIN_RELATIVE_STEP = 1e-12
_STEP_GROWTH = 1e3
_STEP_SHRINKAGE = 1e-2
_DOMAIN_ERRORS = ("math domain error", "expected a")  # message prefixes of the math module


class Call(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def predictor_count(self) -> int: ...

    def __call__(self, *arguments: Any) -> Array:
        """Predictors have shape (n,). Parameters are scalars, or have shape (m, 1) for m curves."""


@dataclass(eq=False)
class PythonCall:
    """A model function with the signature used by scipy's `curve_fit`."""

    function: Callable[..., Any]
    name: str
    predictor_count: int
    can_broadcast: bool = False  # whether `function` accepts a column of values per parameter
    # If output rows are coupled: the only x passed to `function`, and its sort order.
    fixed_x: tuple[Array, NDArray[np.intp]] | None = None

    def evaluate(self, x: Array, parameters: Sequence[Any]) -> Array:
        """Call `function` on `x`, shape (k, n), which it may mutate. Exceptions propagate."""
        value = np.asarray(self.function(x[0] if len(x) == 1 else x, *parameters))
        shape = np.broadcast_shapes(x.shape[1:], *map(np.shape, parameters))
        if value.dtype.kind not in "fiub" or value.shape not in (shape, (), x.shape[1:]):
            raise TypeError(
                f"{self.name} returned {value.dtype} of shape {value.shape}, but the fit needs "
                f"real numbers of shape {shape}"
            )
        return np.broadcast_to(value, shape).astype(np.float64)

    def evaluate_trial(self, x: Array, parameters: Sequence[Any]) -> Array:
        """Evaluate trial `parameters`; overflow and math domain errors give NaN, as in numpy."""
        try:
            if self.fixed_x is None:
                return self.evaluate(x.copy(), parameters)
            full_x, order = self.fixed_x
            y = self.evaluate(full_x[None].copy(), parameters)
            return np.interp(x[0], full_x[order], y[order], math.nan, math.nan)
        except (OverflowError, ValueError) as error:
            if isinstance(error, ValueError) and not str(error).startswith(_DOMAIN_ERRORS):
                raise
            return np.full(x.shape[1], math.nan)

    def __call__(self, *arguments: Any) -> Array:
        x = np.array(np.broadcast_arrays(*arguments[: self.predictor_count]), np.float64)
        parameters = np.broadcast_arrays(*arguments[self.predictor_count :])
        if not parameters[0].ndim:
            return self.evaluate_trial(x, [np.float64(value) for value in parameters])
        if self.can_broadcast:
            return self.evaluate_trial(x, [column.copy() for column in parameters])
        rows = np.hstack(parameters).astype(np.float64)
        values = np.empty((len(rows), *x.shape[1:]))
        for index, row in enumerate(rows):
            values[index] = self.evaluate_trial(x, [*row])
        return values


@dataclass(frozen=True)
class LinearPart:
    """The basis function of linear parameter `index`; for None, the value with all of them at 0.

    Its arguments are the predictors and the nonlinear parameters.
    """

    call: PythonCall
    is_linear: tuple[bool, ...]  # for each parameter of `call`
    index: int | None
    has_remainder: bool

    @property
    def name(self) -> str:
        return self.call.name

    @property
    def predictor_count(self) -> int:
        return self.call.predictor_count

    def _evaluate_unit_vector(self, arguments: Sequence[Any], index: int | None) -> Array:
        nonlinear_values = iter(arguments[self.predictor_count :])
        parameters = (
            float(i == index) if is_linear else next(nonlinear_values)
            for i, is_linear in enumerate(self.is_linear)
        )
        return self.call(*arguments[: self.predictor_count], *parameters)

    def __call__(self, *arguments: Any) -> Array:
        value = self._evaluate_unit_vector(arguments, self.index)
        is_difference = self.has_remainder and self.index is not None
        return value - self._evaluate_unit_vector(arguments, None) if is_difference else value


@dataclass(frozen=True)
class PartialDerivative:
    """The derivative of `call` in argument `index`, by adaptive-step central differences."""

    call: Call
    index: int

    @property
    def name(self) -> str:
        return self.call.name

    @property
    def predictor_count(self) -> int:
        return self.call.predictor_count

    def __call__(self, *arguments: Any) -> Array:
        value = np.asarray(arguments[self.index], np.float64)

        def evaluate_at(perturbed: Array) -> Array:
            return self.call(*arguments[: self.index], perturbed, *arguments[self.index + 1 :])

        def compute_max_norm(y: Array) -> Array:
            norm = np.fmax.reduce(np.abs(y), axis=-1, keepdims=value.ndim > 1, initial=0)
            return np.asarray(norm)

        is_predictor = self.index < self.predictor_count
        scale = np.ptp(value) if is_predictor and value.size > 1 else np.abs(value)
        step = _RELATIVE_STEP * np.where(scale > 0, scale, 1.0)
        y_centre = self.call(*arguments)
        for _ in range(_MAX_STEP_CHANGES):
            high = value + step
            low = value - step
            y_high = evaluate_at(high)
            y_low = evaluate_at(low)
            slope = (y_high - y_low) / (high - low)
            if is_predictor:
                break
            change = compute_max_norm(y_high - y_low)
            curvature = compute_max_norm(y_high - 2 * y_centre + y_low)
            is_too_small = (change < _MIN_RELATIVE_CHANGE * compute_max_norm(y_centre)) & (
                np.abs(value) < 1
            )
            is_too_large = (
                ~is_too_small
                & (curvature > _MAX_CURVATURE * change)
                & (step > _MIN_RELATIVE_STEP * scale)
            )
            if not (is_too_small | is_too_large).any():
                break
            step = step * np.where(
                is_too_small, _STEP_GROWTH, np.where(is_too_large, _STEP_SHRINKAGE, 1)
            )
        # Use a one-sided difference at the boundary of the function's domain.
        one_sided = np.where(np.isfinite(y_high), y_high - y_centre, y_centre - y_low) / (
            high - value
        )
        return np.where(np.isfinite(slope), slope, one_sided)
