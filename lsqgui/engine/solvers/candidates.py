"""Random start values at the scales of the data, sampled from the expression tree.

Each candidate has two anchor rows. A top-down traversal assigns each node a target value at the
anchors and solves for its parameters: in x - b, b equals an anchor's x; an exponent is of order 1;
a sine takes a frequency from the periodogram. The method is independent of units.
"""

from typing import Any, NamedTuple

import numpy as np

from lsqgui.engine.expression.tree import COMPARISONS, OPERATIONS, Node
from lsqgui.engine.models.formula import OSCILLATING_FUNCTIONS, Formula
from lsqgui.engine.sample import Array, Mask, Points
from lsqgui.engine.solvers.batch import MinimisationTask

_BOUNDED_INPUT = ("asin", "acos", "atanh")
_SATURATING = ("exp", "expm1", "tanh", "sinh", "cosh", "erf", "erfc", "atan", "asinh", "sign")


class _Target(NamedTuple):
    """The target value at the second anchor or, where `is_difference`, between the anchors."""

    value: Array
    is_difference: Mask


class StartSampler:
    def __init__(
        self,
        formula: Formula,
        points: Points,
        rng: np.random.Generator,
        fixed_values: Array,
        row_weights: Array,
        frequencies: Array,
    ) -> None:
        """`fixed_values` has a row per candidate, with NaN where a value is to be sampled.

        `row_weights` is each row's relative probability of containing a feature, such as a peak.
        """
        self.formula = formula
        self.rng = rng
        self.candidate_count = len(fixed_values)
        row_count = len(points.y)
        first = np.searchsorted(
            np.cumsum(row_weights), rng.random(self.candidate_count) * row_weights.sum()
        )
        first = np.where(
            self._sample_mask(0.5),
            first.clip(0, row_count - 1),
            rng.integers(row_count, size=self.candidate_count),
        )
        # Rows are sorted by x, so a small index distance gives a narrow feature.
        fractional_distance = self._sample_log_uniform(0.6, max(row_count / 2, 1))
        short_distance = np.rint(fractional_distance).astype(np.intp)
        distance = np.where(
            self._sample_mask(0.5),
            short_distance,
            rng.integers(1, max(row_count, 2), self.candidate_count),
        )
        second = (first + distance) % row_count
        # Axes: predictor, anchor, candidate.
        self.x = points.x[np.array([first, second])].transpose(2, 0, 1)
        spacing = np.abs(self.x[:, 1] - self.x[:, 0]) / np.maximum(np.abs(second - first), 1)
        mean_spacing = np.ptp(points.x, axis=0)[:, None] / row_count
        spacing = np.where(spacing > 0, np.minimum(spacing, mean_spacing), mean_spacing)
        self.x[:, 0] += rng.normal(size=self.candidate_count) * spacing / 4
        self.y = np.where(points.y[second] != 0, points.y[second], np.abs(points.y).max() or 1.0)
        self.frequencies = frequencies
        self.fixed_values = dict(zip(formula.names, fixed_values.T))
        self.values: dict[str, Array] = dict.fromkeys(formula.names[: formula.linear_count], self.y)

    def sample_candidates(self) -> Array:
        self._sample_node(self.formula.tree, self._make_target(self.y))
        return np.column_stack([self.values[name] for name in self.formula.names])

    def _sample_mask(self, probability: float) -> Mask:
        return self.rng.random(self.candidate_count) < probability

    def _sample_log_uniform(
        self, low: float, high: float, negative_probability: float = 0.5
    ) -> Array:
        """Sample log-uniform magnitudes in [`low`, `high`] with random signs."""
        magnitudes = low * (high / low) ** self.rng.random(self.candidate_count)
        return np.where(self._sample_mask(negative_probability), -magnitudes, magnitudes)

    def _make_target(self, value: Array) -> _Target:
        return _Target(value, np.zeros(self.candidate_count, bool))

    def _is_assigned(self, node: Node) -> bool:
        return all(name in self.values for name in node.parameters)

    def _sample_node(self, node: Node, target: _Target) -> Array:
        """Assign values to the parameters of `node`, and return its value at both anchors."""
        op = node.op
        args = node.args
        if op == "parameter" and node.value not in self.values:
            fixed = self.fixed_values[node.value]
            self.values[node.value] = np.where(np.isnan(fixed), target.value, fixed)
        if not args:
            leaf: Any = {"parameter": self.values, "variable": self.x}.get(op)
            return np.broadcast_to(
                node.value if leaf is None else leaf[node.value], (2, self.candidate_count)
            )
        if op == "call":
            for arg in args:
                self._sample_node(arg, self._make_target(self._sample_any_scale()))
            return np.broadcast_to(self.y, (2, self.candidate_count))
        if self._is_assigned(node):
            return OPERATIONS[op](*(self._sample_node(arg, target) for arg in args))
        if op in ("+", "-", "min", "max") or op in COMPARISONS:
            self._sample_sum(node, target)
        elif op in ("*", "/"):
            self._sample_product(node, target)
        elif op == "^":
            self._sample_power(args[0], args[1], target)
        else:
            for arg in args:
                self._sample_node(arg, self._sample_argument_target(op, target))
        return self._sample_node(node, target)

    def _sample_any_scale(self) -> Array:
        """Sample a parameter of a Python function, whose role and scale are unknown."""
        first, second = self.x[self.rng.integers(len(self.x))]
        distance = np.abs(second - first)
        factor = self._sample_log_uniform(0.1, 10, 0.2)
        options = [
            *(first, first, distance * factor, factor / distance, factor, factor),
            *(second * factor, factor / second, factor * distance**2, factor / distance**2),
            *(self.y * factor, self.rng.choice(self.frequencies, self.candidate_count)),
            *(
                2 * np.pi / self.rng.choice(self.frequencies, self.candidate_count),
                self._sample_log_uniform(1e-6, 1e6, 0.3),
            ),
        ]
        return np.choose(self.rng.integers(len(options), size=self.candidate_count), options)

    def _sample_argument_target(self, op: str, target: _Target) -> _Target:
        if op == "neg":
            return _Target(-target.value, target.is_difference)
        if op == "sqrt":
            return self._make_target(np.square(target.value))
        if op in (*OSCILLATING_FUNCTIONS, "tan"):
            frequency = self.rng.choice(self.frequencies, self.candidate_count)
            phase_difference = frequency * (self.x[0, 1] - self.x[0, 0])
            phase_difference /= np.pi if op == "sinc" else 1
            is_periodic = self._sample_mask(0.85 if op in ("sin", "cos", "tan") else 0.5)
            return _Target(
                np.where(is_periodic, phase_difference, self._sample_log_uniform(0.1, 10, 0.2)),
                is_periodic,
            )
        if op in _SATURATING:
            value = np.where(
                self._sample_mask(0.8),
                self._sample_log_uniform(0.03, 30),
                self._sample_log_uniform(10, 3000, 0.8),
            )
            # The value of the function itself may have to equal y.
            is_direct = self._sample_mask(0.15) & (op == "exp")
            return _Target(
                np.where(is_direct, np.log(np.abs(target.value)), value),
                self._sample_mask(0.5) & ~is_direct,
            )
        if op in _BOUNDED_INPUT:
            return self._make_target(self._sample_log_uniform(0.01, 1))
        if op in ("abs", "where"):
            return target
        return self._make_target(self._sample_log_uniform(0.1, 10, 0))

    def _sample_product(self, node: Node, target: _Target) -> None:
        """Sample one operand, and solve for the other to match `target`."""
        left, right = node.args
        rank = [(not self._is_assigned(arg), not arg.varies, -arg.depth) for arg in node.args]
        first, second = (left, right) if rank[0] <= rank[1] else (right, left)
        if first.varies and second.varies and not self._is_assigned(first):
            first_target = target
        else:
            first_target = self._make_target(self._sample_log_uniform(0.1, 10, 0.2))
        first_value = self._sample_node(first, first_target)
        if node.op == "/" and first is right:
            first_value = 1 / first_value
        first_scale = np.where(
            target.is_difference & first.varies, first_value[1] - first_value[0], first_value[1]
        )
        is_divisor = node.op == "/" and second is right
        value = first_scale / target.value if is_divisor else target.value / first_scale
        self._sample_node(second, _Target(value, target.is_difference & (not first.varies)))

    def _sample_power(self, base: Node, exponent: Node, target: _Target) -> None:
        if exponent.varies:  # b^x: the base is the exponential of a rate
            exponent_target = self._sample_argument_target("exp", target)
            if self._is_assigned(base):
                value = exponent_target.value / np.log(self._sample_node(base, target)[1])
                self._sample_node(exponent, _Target(value, exponent_target.is_difference))
            else:
                rate = exponent_target.value / self._sample_node(exponent, exponent_target)[1]
                self._sample_node(base, self._make_target(np.exp(rate)))
            return
        exponent_target = self._make_target(self._sample_log_uniform(0.15, 8, 0.35))
        power = self._sample_node(exponent, exponent_target)[1]
        solved = np.abs(target.value) ** (1 / power)
        if exponent.parameters:
            solved = np.where(self._sample_mask(0.3), solved, self._sample_log_uniform(0.2, 5, 0))
        self._sample_node(base, self._make_target(solved))

    def _sample_sum(self, node: Node, target: _Target) -> None:
        """Sample each term at the scale of the assigned terms, which have the same unit."""
        terms = _list_signed_terms(node, 1.0)
        terms.sort(key=lambda term: (not self._is_assigned(term[1]), not term[1].varies))
        total = np.zeros((2, self.candidate_count))
        total_varies = False
        has_linear_parameter = not node.parameters.isdisjoint(
            self.formula.names[: self.formula.linear_count]
        )
        for index, (sign, term) in enumerate(terms):
            if self._is_assigned(term) or index == 0 or has_linear_parameter:
                term_target = target
            else:
                wide_factor = self._sample_log_uniform(1e-3, 1e3, 0.3)
                is_narrow = self._sample_mask(0.75)
                narrow_factor = self._sample_log_uniform(0.03, 10, 0.3)
                value = np.where(is_narrow, narrow_factor, wide_factor) * total[1]
                # A location parameter: the sum is 0 at an anchor.
                if total_varies and not term.varies:
                    is_at_anchor = self._sample_mask(
                        0.97 if node.op in COMPARISONS else 0.75 if sign < 0 else 0.5
                    )
                    value = np.where(is_at_anchor, -total[0], value)
                value = np.where(
                    self._sample_mask(0.08) & ~target.is_difference, target.value - total[1], value
                )
                term_target = self._make_target(value)
            total = total + sign * self._sample_node(
                term, _Target(sign * term_target.value, term_target.is_difference)
            )
            total_varies |= term.varies


def sample_starts_within_bounds(
    task: MinimisationTask,
    points: Points,
    rng: np.random.Generator,
    fixed_values: Array,
    row_weights: Array,
    frequencies: Array,
) -> Array:
    """Return the candidates of a `StartSampler`, reflected into the bounds of `task`."""
    sampler = StartSampler(task.formula, points, rng, fixed_values, row_weights, frequencies)
    candidates = sampler.sample_candidates()
    lower, upper = task.lower, task.upper
    # Negate the negative values of a non-negative parameter, such as a width.
    candidates = np.where((candidates < 0) & (lower >= 0), -candidates, candidates)
    is_outside = ~((candidates >= lower) & (candidates <= upper))
    uniform = lower + rng.random(candidates.shape) * (upper - lower)
    reflected = np.where(candidates < lower, 2 * lower - candidates, 2 * upper - candidates)
    uses_reflection = (reflected >= lower) & (reflected <= upper) | ~np.isfinite(uniform)
    return np.where(is_outside, np.where(uses_reflection, reflected, uniform), candidates)


def _list_signed_terms(node: Node, sign: float, is_root: bool = True) -> list[tuple[float, Node]]:
    """List (sign, term) pairs. A comparison, min or max is treated as a difference."""
    if not is_root and node.op not in ("+", "-"):
        return [(sign, node)]
    left, right = node.args
    right_sign = sign if node.op == "+" else -sign
    return _list_signed_terms(left, sign, False) + _list_signed_terms(right, right_sign, False)
