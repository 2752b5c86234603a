"""Ranking of the polynomials and library models on one data set."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lsqgui.common.problems import FitError
from lsqgui.common.progress import track_progress_step
from lsqgui.engine.expression.tree import Program, list_nodes
from lsqgui.engine.inference.parameter_count import count_free_parameters
from lsqgui.engine.live import LiveFit
from lsqgui.engine.models.formula_curve import FormulaCurve
from lsqgui.engine.models.library import LIBRARY
from lsqgui.engine.result import Result
from lsqgui.engine.sample import Array, Sample, subsample_rows
from lsqgui.engine.selection.comparison import compute_score
from lsqgui.engine.spec import Spec

TIE_THRESHOLD = (
    2.0  # scores closer than this are no evidence for either model (Kass and Raftery 1995)
)
_RANKED_DEGREES = 7
_SUBDIVISIONS = 8


class Candidate(NamedTuple):
    result: Result
    score: float  # lower is better
    defect: str  # the reason for exclusion: "not_converged", "undetermined" or "singular"


def list_specs(base: Spec) -> list[Spec]:
    """Return specs for the polynomials and library models, with the weighting of `base`."""
    template = Spec(weighting=base.weighting, level=base.level, variables=base.variables)
    models = [model.name for model in LIBRARY if model.is_ranked and len(base.variables) == 1]
    specs = [replace(template, degree=degree) for degree in range(_RANKED_DEGREES)]
    return specs + [replace(template, model=model) for model in models]


def _has_pole(curve: FormulaCurve, x: Array) -> bool:
    divisors = [node.args[1] for node in list_nodes(curve.formula.tree) if node.op == "/"]
    program = Program([divisor for divisor in divisors if divisor.varies], curve.formula.names)
    return any((v < 0).any() and (v > 0).any() for v in program(x.T, curve.coordinates))


def _is_singular(result: Result) -> bool:
    """Return whether the curve has a pole, or overshoots the y range by over half its width."""
    if result.sample.x.shape[1] > 1 or not isinstance(curve := result.curve, FormulaCurve):
        return False
    used = result.sample[result.sample.get_used_rows()]
    nodes = np.union1d(used.x[subsample_rows(len(used), 500), 0], result.solution.domain)
    fractions = np.arange((len(nodes) - 1) * _SUBDIVISIONS + 1) / _SUBDIVISIONS
    x = np.interp(fractions, np.arange(len(nodes)), nodes)[:, None]
    with np.errstate(all="ignore"):
        y = curve(x)
        margin = np.ptp(used.y) / 2
        is_inside = (y >= used.y.min() - margin) & (y <= used.y.max() + margin)
        return bool(not is_inside.all() or _has_pole(curve, x))


def _find_defect(result: Result) -> str:
    if not result.converged:
        return "not_converged"
    if result.dof <= 0 or any(
        problem.code == "undetermined" for problem in result.solution.problems
    ):
        return "undetermined"
    return "singular" if _is_singular(result) else ""


def fit_candidates(sample: Sample, base: Spec) -> Iterator[Candidate]:
    """Yield a candidate for each model that can be fitted; if none can, raise the first error."""
    specs = list_specs(base)
    errors = []
    for index, spec in enumerate(specs):
        try:
            with track_progress_step(index, len(specs)):
                result = LiveFit(sample).fit(spec)
        except FitError as error:
            errors.append(error)
            continue
        yield Candidate(result, compute_score(result), _find_defect(result) if index else "")
    if len(errors) == len(specs):
        raise errors[0]


def _get_tie_break_key(candidate: Candidate) -> tuple[float, bool]:
    result = candidate.result
    is_line = result.spec.model is None and result.spec.degree == 1
    return count_free_parameters(result), not is_line


def group_ties(candidates: Sequence[Candidate]) -> list[list[Candidate]]:
    """Group the valid `candidates`, best first, within `TIE_THRESHOLD` of a group's best score.

    The data do not discriminate within a group, so it is sorted by parameter count.
    """
    groups: list[list[Candidate]] = []
    for candidate in sorted((c for c in candidates if not c.defect), key=lambda c: c.score):
        best = groups[-1][0].score if groups else math.nan
        if not (candidate.score == best or candidate.score - best < TIE_THRESHOLD):
            groups.append([])
        groups[-1].append(candidate)
    return [sorted(group, key=_get_tie_break_key) for group in groups]
