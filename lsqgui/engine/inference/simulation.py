"""Monte Carlo null distribution of the RSS fraction explained by a searched term.

The null model is linearised at its fit. The term is then fitted to seeded normal noise as in the
multistart search: by Levenberg-Marquardt from the best of many candidates.
"""

import math
from collections.abc import Callable

import numpy as np

from lsqgui.engine.expression.tree import ZERO, Node, make_parameter, make_variable
from lsqgui.engine.models.formula import (
    Formula,
    compile_formula,
    stack_outputs,
    zero_where_undefined,
)
from lsqgui.engine.sample import Array, Points
from lsqgui.engine.solvers.batch import MinimisationTask, minimise_batch
from lsqgui.engine.solvers.candidates import sample_starts_within_bounds
from lsqgui.engine.solvers.condensing import sort_by_x
from lsqgui.engine.solvers.periodogram import measure_sampling

MAX_ROWS = 400
_MAX_DRAWS = 399
_BATCH_SIZE = 57
_MAX_EXCEEDANCES = 20  # a large p needs few draws (Besag and Clifford 1991)
_STARTS_PER_DRAW = 3
_ITERATION_COUNT = 12
_RANK_TOLERANCE = 1e-9
_MIN_DIVISOR = 1e-300


def _orthonormalise_rows(rows: Array) -> Array:
    """Apply Gram-Schmidt over the last two axes. A linearly dependent row becomes 0."""
    rows = np.nan_to_num(rows, posinf=0, neginf=0)
    for index in range(rows.shape[-2]):
        row = rows[..., index : index + 1, :]
        previous_rows = rows[..., :index, :]
        row /= np.maximum(np.abs(row).max(axis=-1, keepdims=True), _MIN_DIVISOR)
        for _ in range(2):
            row -= row @ previous_rows.mT @ previous_rows
        length = np.linalg.norm(row, axis=-1, keepdims=True)
        row /= np.where(length > _RANK_TOLERANCE, length, math.inf)
    return rows


def _make_task(
    formula: Formula, bounds: dict[str, tuple[float, float]], max_frequency: float
) -> MinimisationTask:
    limits = [bounds.get(name, (-math.inf, math.inf)) for name in formula.names]
    lower, upper = np.array(limits).T
    lower[: formula.linear_count] = -math.inf
    upper[: formula.linear_count] = math.inf
    return MinimisationTask(formula, lower, upper, max_frequency=max_frequency)


def _draw_candidates(
    task: MinimisationTask, points: Points, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Return candidate parameter values, and the basis rows that span the term for each."""
    formula = task.formula
    row_count = len(points.y)
    nonlinear_count = len(formula.names) - formula.linear_count
    frequency_count = 10 * row_count if formula.angles else 0
    count = min(200 * nonlinear_count**2 + frequency_count, 3000)
    max_frequency = task.max_frequency if formula.angles else 1.0
    fixed_values = np.full((count, len(formula.names)), math.nan)
    row_weights = np.ones(row_count)
    frequencies = np.linspace(0, max_frequency, 10 * row_count)[1:]
    values = sample_starts_within_bounds(
        task, sort_by_x(points), rng, fixed_values, row_weights, frequencies
    )
    values[:, : formula.linear_count] = 1.0
    for frequency in formula.frequencies((), values.T):
        values[np.abs(frequency) > max_frequency] = math.nan
    values = values[np.isfinite(values).all(axis=1)]
    slopes = formula.value_and_slopes(points.x.T, values.T[:, :, None])[1:]
    basis = [slopes[index] for index in (*range(formula.linear_count), *formula.phases)]
    return values, zero_where_undefined(stack_outputs(basis, (len(values), row_count), 1))


def _prepare_fit(
    term: Node, bounds: dict[str, tuple[float, float]], points: Points, null_gradient: Array
) -> Callable[[Array], Array]:
    """Return a function from rows of noise to the fraction of each RSS that `term` explains."""
    rng = np.random.default_rng(1)
    sqrt_weights = points.sqrt_weights
    assert sqrt_weights is not None
    max_frequency = measure_sampling(points.x[:, 0]).max_frequency
    term_task = _make_task(compile_formula(term), bounds, max_frequency)
    values, rows = _draw_candidates(term_task, points, rng)
    null_basis = _orthonormalise_rows(null_gradient * sqrt_weights)
    rows = _orthonormalise_rows(rows * sqrt_weights)
    rows = _orthonormalise_rows(rows - rows @ null_basis.T @ null_basis)
    predictor_count = points.x.shape[1]  # the null basis is appended as extra predictors
    tangent = sum(
        (
            make_parameter(f"[{j}]") * make_variable(predictor_count + j)
            for j in range(len(null_basis))
        ),
        ZERO,
    )
    task = _make_task(compile_formula(tangent + term), bounds, max_frequency)
    columns = [task.formula.names.index(name) for name in term_task.formula.names]
    x = np.column_stack([points.x, (null_basis / sqrt_weights).T])

    def measure_gains(noise: Array) -> Array:
        noise = noise - noise @ null_basis.T @ null_basis
        noise /= np.linalg.norm(noise, axis=1, keepdims=True)
        scores = np.square(rows @ noise.T).sum(axis=1)
        best = np.argsort(-scores, axis=0)[:_STARTS_PER_DRAW].T
        starts = np.zeros((best.size, len(task.formula.names)))
        starts[:, columns] = values[best.ravel()]
        y = np.repeat(noise / sqrt_weights, best.shape[1], axis=0)
        cost = minimise_batch(task, Points(x, y, sqrt_weights), starts, _ITERATION_COUNT)[1]
        return np.maximum(1 - cost.reshape(best.shape).min(axis=1), scores.max(axis=0))

    return measure_gains


def simulate_p(
    term: Node,
    bounds: dict[str, tuple[float, float]],
    points: Points,
    null_gradient: Array,
    gain: float,
) -> float:
    """Estimate the probability that `term` explains the RSS fraction `gain` in pure noise.

    `null_gradient` has a row for each parameter of the null model. Two Monte Carlo standard errors
    are added, so that simulation error does not make a term significant.
    """
    rng = np.random.default_rng(0)
    gains = np.zeros(0)
    with np.errstate(all="ignore"):
        measure_gains = _prepare_fit(term, bounds, points, null_gradient)
        while len(gains) < _MAX_DRAWS and np.count_nonzero(gains >= gain) < _MAX_EXCEEDANCES:
            gains = np.append(gains, measure_gains(rng.normal(size=(_BATCH_SIZE, len(points.y)))))
    p = (1 + int(np.count_nonzero(gains >= gain))) / (1 + len(gains))
    return min(p + 2 * math.sqrt(p * (1 - p) / len(gains)), 1.0)
