"""Normal equations, gradient descent, Adam and Levenberg-Marquardt in float64, for teaching.

Results are compared with the exact solution. Gradient descent and Adam (Kingma and Ba, 2015) are
full-batch, in powers of x mapped onto [-1, 1], with each term and y scaled to unit norm.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from lsqgui.common.problems import FitError, Problem
from lsqgui.common.progress import iterate_blocks, report_progress
from lsqgui.engine.models.polynomial import (
    NewtonBasis,
    PolynomialCurve,
    compute_scaled_powers,
    compute_unit_scaling,
)
from lsqgui.engine.numerics import precise
from lsqgui.engine.sample import Array, Points
from lsqgui.engine.solution import Curve, Solution, Solver, Trace
from lsqgui.engine.spec import Spec

_ADAM_RATE = 0.05
_GRADIENT_TOLERANCE = 1e-9  # gradient norm at convergence, in the scaled problem
_ADAM_EPSILON = 1e-8
_MIN_DAMPING = 1e-15
_DIVERGED_GRADIENT_NORM = 1e6
_EXCESS_LOSS_TOLERANCE = 1e-6  # relative to the minimum loss
_EXCESS_LOSS_FLOOR = 1e-12  # relative to the total sum of squares


def _iterate_gradient_descent(
    normal: Array, moments: Array, learning_rate: float | None
) -> Iterator[Array]:
    # The default is half the largest stable rate.
    learning_rate = learning_rate or 0.5 / np.linalg.eigvalsh(normal)[-1]
    b = np.zeros(len(moments))
    while True:
        yield (b := b - learning_rate * 2 * (normal @ b - moments))


def _iterate_adam(normal: Array, moments: Array, learning_rate: float | None) -> Iterator[Array]:
    b, first_moment, second_moment = np.zeros((3, len(moments)))
    for epoch in range(1, 2**31):
        gradient = 2 * (normal @ b - moments)
        first_moment = 0.9 * first_moment + 0.1 * gradient
        second_moment = 0.999 * second_moment + 0.001 * gradient**2
        denominator = np.sqrt(second_moment / (1 - 0.999**epoch)) + _ADAM_EPSILON
        yield (
            b := b - (learning_rate or _ADAM_RATE) * first_moment / (1 - 0.9**epoch) / denominator
        )


def _iterate_marquardt(
    normal: Array, moments: Array, learning_rate: float | None
) -> Iterator[Array]:
    b = np.zeros(len(moments))
    damping = 1.0
    while True:
        yield (b := b + np.linalg.solve(normal + damping * np.eye(len(b)), moments - normal @ b))
        damping = max(damping / 10, _MIN_DAMPING)


_METHODS = {"gd": _iterate_gradient_descent, "adam": _iterate_adam, "lm": _iterate_marquardt}


@np.errstate(all="ignore")
def _make_curve(
    basis: NewtonBasis, back_transform: Array, offset: float, coefficients: Array
) -> PolynomialCurve:
    with precise.use_precision():
        coordinates = back_transform @ precise.convert_to_decimal(coefficients)
        coordinates[0] += precise.convert_to_decimal(offset)
    return PolynomialCurve(basis, float(coordinates[0]), coordinates)


def _describe_step(
    make_curve: Callable[[Array], PolynomialCurve], path: Array, free: slice, index: int
) -> tuple[Curve, Array]:
    curve = make_curve(path[index])
    return curve, curve.compute_power_coefficients()[free]


def run_textbook_solver(solver: Solver, points: Points, spec: Spec, exact: Solution) -> Solution:
    exact_curve = exact.curve
    assert isinstance(exact_curve, PolynomialCurve)
    basis = exact_curve.basis
    free = slice(0 if spec.intercept else 1, None)
    interval = compute_unit_scaling(exact.domain, spec.intercept)
    uses_raw_powers = spec.solver == "normal"
    with precise.use_precision():
        to_powers = (
            basis.build_power_matrix() if uses_raw_powers else basis.build_power_matrix(*interval)
        )
        back_transform = precise.invert_upper(to_powers)[:, free]
        penalised = (
            basis.build_power_matrix(*interval if spec.penalty_on == "scaled" else ())
            @ back_transform
        )
    penalised = precise.round_to_float(penalised)[1 if spec.penalty_on == "scaled" else 0 :]
    normal = penalised.T @ penalised * (spec.ridge * exact.penalty_units[0])
    moments = 0.0 * exact.values
    offset = (
        0.0
        if uses_raw_powers or not spec.intercept or (spec.ridge and spec.penalty_on == "raw")
        else float(points.y.mean())
    )

    make_curve = partial(_make_curve, basis, back_transform, offset)
    for rows in iterate_blocks(len(points.y)):
        x, y, sqrt_weights = points.select_rows(rows)
        if uses_raw_powers:
            design = np.array([(x**term).prod(axis=1) for term in basis.terms])[free]
        else:
            design = compute_scaled_powers(x, basis.terms, exact.domain, spec.intercept)[free]
        weighted = design if sqrt_weights is None else design * sqrt_weights * sqrt_weights
        normal = normal + weighted @ design.T
        moments = moments + weighted @ (y - offset)
    path, problems = _run_method(normal, moments, spec)
    # The excess loss is the squared distance between the curve and the exact solution.
    to_distance = (
        np.linalg.pinv(exact.leverage_factor[free]) @ precise.round_to_float(back_transform)[free]
    )
    with precise.use_precision():
        exact_coordinates = exact_curve.exact.copy()
        exact_coordinates[0] -= precise.convert_to_decimal(offset)
        optimum = precise.round_to_float(
            precise.invert_upper(back_transform[free]) @ exact_coordinates[free]
        )
    excess = np.square((path - optimum) @ to_distance.T).sum(axis=1)
    min_loss = (
        exact.rss + np.square(penalised @ optimum).sum() * spec.ridge * exact.penalty_units[0]
    )
    solution = solver.describe(points, make_curve(path[-1]))
    relative_errors = np.abs(solution.values - exact.values) / np.where(
        exact.values, abs(exact.values), 1
    )
    digits = min(max(-math.log10(relative_errors.max() or 1e-17), 0.0), 16.0)
    if uses_raw_powers and digits < 10:
        problems.append(Problem("lost_digits", digits=round(digits)))
    elif not (uses_raw_powers or problems) and excess[
        -1
    ] > _EXCESS_LOSS_TOLERANCE * min_loss + _EXCESS_LOSS_FLOOR * (min_loss + exact.explained):
        problems.append(Problem("not_converged.slow", epochs=len(path) - 1))

    describe_step = partial(_describe_step, make_curve, path, free)
    trace = Trace((min_loss + excess) / exact.n, describe_step, min_loss / exact.n, digits)
    return replace(solution, trace=trace, problems=(*exact.problems, *problems))


def _run_method(normal: Array, moments: Array, spec: Spec) -> tuple[Array, list[Problem]]:
    """Return the coefficients before the first step and after each step, and any problems."""
    path: list[Any] = [np.zeros(len(moments))]
    if spec.solver == "normal":
        try:
            path.append(np.linalg.solve(normal, moments))
        except np.linalg.LinAlgError:
            raise FitError("normal_equations_failed") from None
        if not np.isfinite(path).all():
            raise FitError("normal_equations_failed")
        return np.array(path), []
    norms = np.sqrt(normal.diagonal())
    target_scale = np.linalg.norm(moments / norms) or 1.0
    unit_normal = normal / norms / norms[:, None]
    unit_moments = moments / norms / target_scale
    problems = []
    steps = _METHODS[spec.solver](unit_normal, unit_moments, spec.learning_rate)
    for epoch, b in zip(range(spec.epochs), steps):
        report_progress(epoch / spec.epochs)
        gradient_norm = np.linalg.norm(unit_normal @ b - unit_moments)
        path.append(b.clip(-1e30, 1e30))
        if gradient_norm > _DIVERGED_GRADIENT_NORM:
            problems.append(Problem("not_converged.diverged", epochs=epoch + 1))
        if (
            not _GRADIENT_TOLERANCE / (1e5 if spec.solver == "lm" else 1)
            < gradient_norm
            <= _DIVERGED_GRADIENT_NORM
        ):
            break
    return np.array(path) * target_scale / norms, problems
