"""Canonicalisation of parameter values that give the same fit (signs, phases, term order).

A proposal is accepted only if the cost is unchanged after solving for the linear parameters again.
"""

import math
from itertools import combinations

import numpy as np

from lsqgui.engine.expression.tree import has_calls
from lsqgui.engine.sample import Array, Points
from lsqgui.engine.solvers.batch import MinimisationTask, project_candidates

# Pairs (lower, upper) of parameter names, in lower case and without underscores.
_ORDERED_NAMES = (
    ("bottom", "top"),
    ("bot", "top"),
    ("min", "max"),
    ("low", "high"),
    ("lo", "hi"),
    ("lower", "upper"),
    ("ymin", "ymax"),
    ("emin", "emax"),
    ("下限", "上限"),
)
_COST_TOLERANCE = 1e-7  # relative to the cost
_COST_FLOOR = 1e-22  # relative to Σy²


def find_ordered_pairs(names: tuple[str, ...]) -> list[tuple[int, int]]:
    """Indices (lower, upper) of parameters such as bottom and top."""
    index = {name.casefold().replace("_", ""): i for i, name in enumerate(names)}
    return [(index[low], index[high]) for low, high in _ORDERED_NAMES if {low, high} <= set(index)]


def canonicalise_parameters(task: MinimisationTask, points: Points, values: Array) -> Array:
    """Return the conventional values among those with the same cost as `values`."""
    formula = task.formula
    linear_count = task.formula.linear_count
    phases = formula.phases
    pairs = find_ordered_pairs(formula.names)
    shape_indices = [i for i in range(linear_count, len(values)) if i not in phases]
    signed_indices = [i for i in shape_indices if i not in formula.positions]
    y = points.y if points.sqrt_weights is None else points.y * points.sqrt_weights
    cost = project_candidates(task, points, values[None]).cost[0]
    tolerance = _COST_TOLERANCE * cost + _COST_FLOOR * (y @ y)

    def count_violations(candidate: Array) -> tuple[int, int, int]:
        """Count reversed pairs, negative widths and rates, and negative amplitudes, in order."""
        reversed_count = sum(int(candidate[low] > candidate[high]) for low, high in pairs)
        return (
            reversed_count,
            int((candidate[signed_indices] < 0).sum()),
            int((candidate[:linear_count] < 0).sum()),
        )

    def accept_best(proposals: list[Array], wins_ties: bool = False) -> bool:
        """Select the equal-cost proposal with the fewest violations; return whether it is new."""
        nonlocal values
        if not proposals:
            return False
        trial = project_candidates(task, points, np.array(proposals))
        options = [*trial.values[np.abs(trial.cost - cost) <= tolerance]]
        options = [*options, values] if wins_ties else [values, *options]
        best = min(options, key=count_violations)
        changed = best is not values
        values = best
        return changed

    def replace_values(indices: list[int], new_values: Array) -> Array:
        proposal = values.copy()
        proposal[indices] = new_values
        return proposal

    for index in (linear_count + np.flatnonzero(formula.redundant[linear_count:])).tolist():
        for neutral_value in (0.0, 1.0):
            if accept_best([replace_values([index], np.array([neutral_value]))], wins_ties=True):
                break
    for _ in shape_indices:
        negative = [i for i in signed_indices if values[i] < 0]
        flips = [[i] for i in negative] + [[i, j] for i in negative for j in phases]
        flips += map(list, combinations(negative, 2))
        flips += [[i] for i in shape_indices if count_violations(values)[0]]
        flips += [
            [i, j]
            for i in negative
            for j in shape_indices
            if values[j] > 0 and len(shape_indices) < 4
        ]
        if not accept_best([replace_values(flip, -values[flip]) for flip in flips]):
            break
    for index, phase_derivative in phases.items():
        half_period = math.pi / abs(phase_derivative((), values)[0])
        if 0 < half_period < math.inf:
            accept_best([replace_values([index], values[index] + half_period)])
            wrapped = math.remainder(values[index], 2 * half_period)
            accept_best([replace_values([index], np.array([wrapped]))], wins_ties=True)
    for index in shape_indices if has_calls(formula.tree) else ():  # any of them may be a phase
        for shift in (0.0, math.pi):
            wrapped = math.remainder(values[index] + shift, 2 * math.pi)
            accept_best([replace_values([index], np.array([wrapped]))], wins_ties=not shift)
    for terms in formula.interchangeable_terms:
        ordered = sorted(terms, key=lambda term: values[term[0]])
        accept_best(
            [replace_values(np.ravel(terms).tolist(), values[np.ravel(ordered)])], wins_ties=True
        )
    if len(shape_indices) == 2:  # as in a·(exp(-b·x) - exp(-c·x)), where a swap negates a
        accept_best([replace_values(shape_indices, values[shape_indices[::-1]])])
    return values
