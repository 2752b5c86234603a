"""A Python function as a model.

A traceable function becomes an expression with exact derivatives. Any other is probed for linear
parameters and called directly.
"""

import inspect
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lsqgui.engine.expression.calls import LinearPart, PythonCall
from lsqgui.engine.expression.tracing import trace_function
from lsqgui.engine.expression.tree import ZERO, Node, Program, make_parameter, make_variable
from lsqgui.engine.sample import Array, subsample_rows

_MAX_PARAMETERS = 40
_PROBE_COUNT = 24
_PROBE_ROWS = 200
_LARGE_ROW_COUNT = 10_000
_RELATIVE_TOLERANCE = 1e-9
_EFFECT_TOLERANCE_FACTOR = 1e4  # an effect must exceed the tolerance by this factor


@dataclass(frozen=True)
class FunctionModel:
    name: str
    parameter_names: tuple[str, ...]  # in the order of the signature
    tree: Node  # for fitting
    display_tree: Node
    has_expression: bool

    @property
    def title(self) -> str:
        return f"{self.name}(x, {', '.join(self.parameter_names)})"


def read_parameter_names(
    function: Callable[..., Any], start_count: int | None = None
) -> tuple[str, ...]:
    """Return the positional parameter names after x. With `*p`, `start_count` is their total."""
    signature = list(inspect.signature(function).parameters.values())
    positional = [p for p in signature if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    names = [p.name for p in positional[1:]]
    if variadic_name := next((p.name for p in signature if p.kind == p.VAR_POSITIONAL), None):
        if start_count is None:
            raise TypeError(
                f"model takes *{variadic_name}, so start must be a sequence of all its values"
            )
        names += [f"{variadic_name}{index}" for index in range(start_count - len(names))]
    if not 0 < len(names) <= _MAX_PARAMETERS:
        raise TypeError(
            f"model must take x and 1 to {_MAX_PARAMETERS} parameters, not {len(names)}"
        )
    return tuple(names)


def _draw_probes(x: Array, starts: Array, rng: np.random.Generator) -> Array:
    """Draw rows of parameter values: near 1, in the range of `x`, or scaled by that range."""
    shape = (_PROBE_COUNT, len(starts))
    span = float(np.ptp(x[0])) or 1.0
    factors = rng.uniform(0.5, 1.5, shape)
    strategies = [
        factors,
        rng.choice(x[0], shape) + 0.01 * span * factors,
        span * factors / 4,
        factors / span,
    ]
    probes = np.choose(rng.integers(len(strategies), size=shape), strategies)
    probes[: len(strategies)] = [strategy[0] for strategy in strategies]
    probes[::2] = np.where(np.isnan(starts), probes[::2], starts * (0.9 + 0.1 * factors[::2]))
    return np.vstack([np.where(np.isnan(starts), probes[0], starts), probes])


def _are_equal(first: Array, second: Array, scale: float | None = None) -> bool:
    """Compare the elements finite in both arrays, to `_RELATIVE_TOLERANCE` times `scale`."""
    is_finite = np.isfinite(first) & np.isfinite(second)
    scale = np.abs(first[is_finite]).max(initial=0) if scale is None else scale
    return bool((np.abs(first - second)[is_finite] <= _RELATIVE_TOLERANCE * scale).all())


class _Prober:
    """Infers the structure of a function by calling it with random parameter values."""

    def __init__(self, call: PythonCall, x: Array, starts: Array) -> None:
        self.call = call
        self.x = x
        self.rng = np.random.default_rng(0)
        candidates = _draw_probes(x, starts, self.rng)
        self._fix_x_if_coupled(candidates)
        self.x = x[:, subsample_rows(x.shape[1], _PROBE_ROWS)]
        values = [self.evaluate(probe) for probe in candidates]
        is_defined = [bool(np.isfinite(value).all()) for value in values]
        if not any(np.isfinite(value).any() for value in values):
            # Re-raises the error that the trials suppressed.
            call.evaluate(x.copy(), [*candidates[0]])
        self.probes = candidates[is_defined]
        self.values = np.array(values)[is_defined]

    def evaluate(self, probe: Array) -> Array:
        return self.call.evaluate_trial(self.x, [*probe])

    def _fix_x_if_coupled(self, probes: Array) -> None:
        """Set `call.fixed_x` if rows are coupled, as by x[0], a sum over x or a captured array."""
        x = self.x
        call = self.call
        rows = np.arange(x.shape[1])[1::2][::-1]
        for probe in probes[: 5 if x.shape[1] > _LARGE_ROW_COUNT else None]:
            full_output = call.evaluate_trial(x, [*probe])
            try:
                if _are_equal(full_output[rows], call.evaluate_trial(x[:, rows], [*probe])):
                    continue
            except ValueError, IndexError, TypeError:
                pass  # the full x succeeded, so the subset caused the error
            if len(x) > 1:
                raise TypeError("with several predictors, model must compute each row by itself")
            call.fixed_x = x[0].copy(), np.argsort(x[0], kind="stable")
            return

    def matches_tree(self, tree: Node, names: tuple[str, ...]) -> bool:
        program = Program([tree], names)
        actual = (
            np.broadcast_to(program(self.x, probe)[0], self.x.shape[1:]) for probe in self.probes
        )
        return all(map(_are_equal, self.values, actual))

    def can_broadcast(self) -> bool:
        if self.call.fixed_x is not None or len(self.probes) < 2:
            return False
        try:
            batch_output = self.call.evaluate(self.x.copy(), [*self.probes.T.copy()[:, :, None]])
        except Exception:  # each row succeeded separately, so the shape caused the error
            return False
        return bool(np.isfinite(batch_output).all()) and all(
            map(_are_equal, self.values, batch_output)
        )

    def is_affine(self, indices: list[int]) -> bool:
        """Return whether it is jointly affine in `indices` and depends on `indices[-1]`."""
        has_effect = False
        for probe, value in zip(self.probes, self.values):
            zeroed = probe.copy()
            scaled = probe.copy()
            factor = -self.rng.uniform(0.5, 2)
            zeroed[indices] = 0.0
            scaled[indices] = factor * probe[indices]
            zeroed_value = self.evaluate(zeroed)
            scaled_value = self.evaluate(scaled)
            scale = float(np.abs([value, zeroed_value, scaled_value]).max())
            if not math.isfinite(scale) or not _are_equal(
                scaled_value - zeroed_value, factor * (value - zeroed_value), scale
            ):
                return False
            zeroed[indices[:-1]] = probe[indices[:-1]]
            has_effect = has_effect or not _are_equal(
                value, self.evaluate(zeroed), _EFFECT_TOLERANCE_FACTOR * scale
            )
        return has_effect

    def has_remainder(self, is_linear: tuple[bool, ...]) -> bool:
        return any(self.evaluate(np.where(is_linear, 0.0, probe)).any() for probe in self.probes)


def _split_linear(prober: _Prober, x: list[Node], parameters: list[Node]) -> Node:
    """Express the function as a sum over its linear parameters, so they are solved exactly."""
    indices: list[int] = []
    for index in range(len(parameters)):
        if prober.is_affine([*indices, index]):
            indices.append(index)
    is_linear = tuple(index in indices for index in range(len(parameters)))
    has_remainder = prober.has_remainder(is_linear)
    nonlinear_parameters = [leaf for leaf, linear in zip(parameters, is_linear) if not linear]

    def make_part(index: int | None) -> Node:
        part = LinearPart(prober.call, is_linear, index, has_remainder)
        return Node("call", *x, *nonlinear_parameters, value=part)

    total = make_part(None) if has_remainder or not indices else ZERO
    for index in indices:
        is_offset = all(
            _are_equal(value + 1, prober.evaluate(probe + (np.arange(len(probe)) == index)))
            for probe, value in zip(prober.probes, prober.values)
        )
        is_constant = is_offset and (len(indices) > 1 or has_remainder)
        total += parameters[index] if is_constant else parameters[index] * make_part(index)
    return total


def build_function_model(
    function: Callable[..., Any],
    names: tuple[str, ...],
    x: Array,
    starts: Iterable[tuple[str, float]],
) -> FunctionModel:
    """Trace or probe `function`. `x` has the finite rows, shape (n, k); `starts` known values."""
    name = getattr(function, "__name__", "")
    call = PythonCall(function, name if name.isidentifier() else "model", x.shape[1])
    variables = [*map(make_variable, range(x.shape[1]))]
    parameters = [*map(make_parameter, names)]
    start_values = dict(starts)
    with np.errstate(all="ignore"):
        prober = _Prober(call, x.T, np.array([start_values.get(name, math.nan) for name in names]))
        tree = trace_function(function, variables, parameters)
        if tree and tree.parameters == set(names) and prober.matches_tree(tree, names):
            return FunctionModel(call.name, names, tree, tree, has_expression=True)
        call.can_broadcast = prober.can_broadcast()
        tree = _split_linear(prober, variables, parameters)
    return FunctionModel(
        call.name, names, tree, Node("call", *variables, *parameters, value=call), False
    )
