"""Nonlinear least squares in one frame: global search, Levenberg-Marquardt and diagnostics."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from lsqgui.common.problems import FitError, Problem, UsageError
from lsqgui.engine.expression.tree import Node, list_parameter_names, substitute_values
from lsqgui.engine.models.centring import translate_values
from lsqgui.engine.models.formula import compile_formula
from lsqgui.engine.models.formula_curve import FormulaCurve, Frame
from lsqgui.engine.sample import Array, Mask, Points, subsample_rows, sum_log_weights
from lsqgui.engine.solution import CentredForm, Curve, Solution, Trace, compute_total_sum_of_squares
from lsqgui.engine.solvers.batch import MinimisationTask, project_candidates
from lsqgui.engine.solvers.canonical import canonicalise_parameters, find_ordered_pairs
from lsqgui.engine.solvers.condensing import condense_points
from lsqgui.engine.solvers.global_minimum import find_global_minimum, refine_minimum
from lsqgui.engine.solvers.marquardt import Minimum, minimise_cost
from lsqgui.engine.solvers.qr_factor import (
    CovarianceRoots,
    compute_covariance_roots,
    compute_r_factor,
)
from lsqgui.engine.spec import Spec

_PREVIEW_STEPS = 12
_MAX_AMPLITUDE_RATIO = 1e6  # between an amplitude at x = 0 and at the data
_PREVIEW_STEP_TOLERANCE = 1e-4  # in standard errors
_COST_TOLERANCE = 1e-6  # relative
_ROUNDING_PENALTY_WEIGHT = 1e4
_RESIDUAL_ROUNDING = 1e-14  # relative to the norm of y


class FormulaSolver:
    """Coordinates are the free parameters' values about the frame's origin."""

    def __init__(self, tree: Node, spec: Spec, frame: Frame = Frame()) -> None:  # noqa: B008
        self.names = list_parameter_names(tree)
        self.frame = frame
        if spec.function and set(spec.function.parameter_names) == set(self.names):
            self.names = spec.function.parameter_names
        for name, *_ in (*spec.start, *spec.fix, *spec.bound):
            if name not in self.names:
                raise UsageError("no_such_parameter", name=name, names=self.names)
        self._fixed = dict(spec.fix)
        centring = frame.centring
        self.formula = (
            centring.formula if centring else compile_formula(substitute_values(tree, spec.fix))
        )
        free_names = self.formula.names
        bounds = {name: limits for name, *limits in (*frame.default_bounds, *spec.bound)}
        unbounded = (-math.inf, math.inf)
        self.limits = np.array([bounds.get(n, unbounded) for n in free_names]).reshape(-1, 2)
        self.linear = self.formula.linear_count == len(free_names) and not bounds
        self._has_default = np.isin(
            free_names, list(bounds.keys() - {name for name, *_ in spec.bound})
        )
        # A bound on a value at x = 0 does not apply at another origin, except a sign constraint.
        self.is_unchecked = np.zeros(len(free_names), bool)
        if centring:
            is_zero_or_infinite = np.isin(self.limits, (-math.inf, 0, math.inf))
            is_sign = centring.shift.is_scaled & is_zero_or_infinite.all(1)
            self.is_unchecked = (
                centring.shift.is_origin_dependent & ~is_sign & np.isfinite(self.limits).any(1)
            )
        lower, upper = np.where(self.is_unchecked[:, None], (-math.inf, math.inf), self.limits).T
        self.task = MinimisationTask(self.formula, lower, upper, float(spec.ridge))
        self._starts = np.array([dict(spec.start).get(name, math.nan) for name in free_names])

    def get_coordinates(self, values: dict[str, float]) -> Array:
        return np.array([values[name] for name in self.formula.names], float)

    def make_curve(self, coordinates: Array) -> FormulaCurve:
        return FormulaCurve(self.formula, coordinates, self.frame)

    def import_coordinates(self, curve: Curve, domain: Array) -> Array | None:
        """Translate the coordinates of `curve` to this frame; None if that is impossible."""
        assert isinstance(curve, FormulaCurve)
        translated = translate_values(
            curve.coordinates, domain, curve.frame.centring, self.frame.centring
        )
        return None if translated is None else translated.values

    def refine(self, points: Points, last: Solution, rough: bool = False) -> Solution:
        assert isinstance(last.curve, FormulaCurve)
        return self.solve_from_start(
            points, last.curve.coordinates, _PREVIEW_STEPS if rough else None
        )

    def solve_from_start(self, points: Points, start: Array, steps: int | None = None) -> Solution:
        """Minimise locally from `start`. With `steps`, the last iterate counts as converged."""
        self.check_points(points)
        if steps is None:
            minimum = refine_minimum(self.task, points, start)
        else:
            minimum = minimise_cost(self.task, points, start, _PREVIEW_STEP_TOLERANCE, steps)
            minimum = minimum._replace(converged=True)
        return (
            self._build_solution(points, minimum) if minimum.cost < math.inf else self.solve(points)
        )

    def check_points(self, points: Points) -> None:
        row_count = len(points.y)
        parameter_count = len(self.formula.names)
        if not row_count:
            raise FitError("no_points")
        if row_count < parameter_count and not self.task.ridge:
            raise FitError("too_few_points", needed=parameter_count, found=row_count)
        if (
            parameter_count > 1
            and (points.x[0] == points.x[-1]).all()
            and not np.ptp(points.x, axis=0).any()
        ):
            raise FitError("constant_x", value=float(points.x[0, 0]))

    def _translate_starts(self, points: Points) -> Array:
        starts = self._starts
        centring = self.frame.centring
        if centring is None or np.isnan(starts[centring.shift.is_origin_dependent]).all():
            return starts
        translation = None
        if not np.isnan(starts[self.formula.linear_count :]).any():
            filled = np.nan_to_num(starts, nan=1.0)
            translation = translate_values(filled, points.get_domain(), None, centring)
        translated = math.nan if translation is None else translation.values
        return np.where(centring.shift.is_origin_dependent & ~np.isnan(starts), translated, starts)

    def solve(self, points: Points, last: Solution | None = None) -> Solution:
        """Return the global minimum, or the local one at the user's start values.

        The minimum near `last` replaces the global search's result only if its cost is lower.
        """
        self.check_points(points)
        parameter_count = len(self.formula.names)
        with np.errstate(all="ignore"):
            if self.formula.linear_count == parameter_count:
                return self._build_solution_or_raise(
                    points, refine_minimum(self.task, points, np.zeros(parameter_count))
                )
            starts = self._translate_starts(points)
            best = find_global_minimum(self.task, points, starts)
            if not np.isnan(starts[self.formula.linear_count :]).any():
                return self._solve_from_starts(points, starts, best)
            previous = self.import_coordinates(last.curve, last.domain) if last else None
            if previous is not None and not np.array_equal(previous, best.values):
                warm_started = refine_minimum(self.task, points, previous)
                rounding = self.task.compute_rounding_bound(points, warm_started.values[None])[0]
                penalised_cost = warm_started.cost + _ROUNDING_PENALTY_WEIGHT * rounding
                if penalised_cost < best.cost * (1 - _COST_TOLERANCE):
                    best = warm_started
            return self._build_solution_or_raise(points, best)

    def _solve_from_starts(self, points: Points, starts: Array, best: Minimum) -> Solution:
        condensed = condense_points(points, bool(self.formula.angles))
        start = project_candidates(self.task, condensed, np.nan_to_num(starts)[None]).values[0]
        start = start if np.isfinite(start).all() else np.nan_to_num(starts)
        y = points.y if points.sqrt_weights is None else points.y * points.sqrt_weights
        for damping in (1.0, 0.0):  # undamped steps only if the damped run fails
            local_minimum = refine_minimum(self.task, points, start, damping)
            pairs = find_ordered_pairs(self.formula.names)
            if any(local_minimum.values[low] > local_minimum.values[high] for low, high in pairs):
                local_minimum = refine_minimum(
                    self.task,
                    points,
                    canonicalise_parameters(self.task, condensed, local_minimum.values),
                )
            rounding = _RESIDUAL_ROUNDING * math.sqrt(min(best.cost, local_minimum.cost) * (y @ y))
            if local_minimum.cost <= best.cost * (1 + _COST_TOLERANCE) + rounding:
                curve_rounding = self.task.compute_rounding_bound(
                    points, local_minimum.values[None]
                )[0]
                if curve_rounding > _COST_TOLERANCE * local_minimum.cost:
                    break
                return self._build_solution_or_raise(points, local_minimum)
            if local_minimum.cost < math.inf and local_minimum.converged:
                solution = self._build_solution(points, local_minimum)
                if not any(problem.code == "undetermined" for problem in solution.problems):
                    suggestion = Problem("better_minimum", rss=best.cost)
                    return replace(solution, problems=(*solution.problems, suggestion))
        solution = self._build_solution_or_raise(points, best)
        return replace(solution, problems=(*solution.problems, Problem("start_abandoned")))

    def _build_solution_or_raise(self, points: Points, minimum: Minimum) -> Solution:
        if minimum.cost < math.inf:
            return self._build_solution(points, minimum)
        undefined = ~np.isfinite(self.make_curve(minimum.values)(points.x))
        if undefined.any():  # the caller maps the mask to sample rows
            raise FitError("undefined_rows", mask=undefined)
        raise FitError("out_of_range")

    def _collect_all_values(self, coordinates: Array) -> Array:
        """Return all parameter values, including fixed ones, in the order of `self.names`."""
        values = self._fixed | dict(zip(self.formula.names, coordinates.tolist()))
        return np.array([values[name] for name in self.names])

    def _build_solution(self, points: Points, minimum: Minimum) -> Solution:
        rss = float(minimum.r_factor[:, -1] @ minimum.r_factor[:, -1])
        curve = self.make_curve(minimum.values)
        solution = self._describe_curve(points, curve, minimum.r_factor[:-1, :-1], rss)
        problems = solution.problems
        if not minimum.converged:
            problems = (*problems, Problem("not_converged"))
        losses = np.array(minimum.costs) / len(points.y)
        trace = Trace(
            losses, partial(self._describe_step, solution, minimum.history), losses[-1], math.nan
        )
        return replace(solution, problems=problems, trace=trace)

    def _describe_step(
        self, solution: Solution, history: list[Array], index: int
    ) -> tuple[Curve, Array]:
        values = history[index]
        form = solution.centred_form
        uncentred = translate_values(values, solution.domain, self.frame.centring, None)
        reported = values if uncentred is None or (form and form.is_reported) else uncentred.values
        return self.make_curve(values), self._collect_all_values(reported)

    def describe(self, points: Points, curve: Curve) -> Solution:
        assert isinstance(curve, FormulaCurve)
        curve = self.make_curve(curve.coordinates.clip(self.task.lower, self.task.upper))
        r_factor = compute_r_factor(
            points,
            lambda part: np.vstack([curve.gradient(part.x), curve.residuals(part.x, part.y)]),
        )
        return self._describe_curve(
            points, curve, r_factor[:-1, :-1], float(r_factor[:, -1] @ r_factor[:, -1])
        )

    def _describe_curve(
        self, points: Points, curve: FormulaCurve, r_factor: Array, rss: float
    ) -> Solution:
        """Build the solution from `r_factor`, the QR factor of the Jacobian of `curve`."""
        free_names = np.array(self.formula.names, object)
        values = curve.coordinates
        is_at_bound = (values <= self.task.lower) | (values >= self.task.upper)
        domain = points.get_domain()
        with np.errstate(all="ignore"):
            roots = compute_covariance_roots(np.where(is_at_bound, 0.0, r_factor), self.task.ridge)
            centred = not self.formula.through_origin
            total = compute_total_sum_of_squares(points, centred)
            is_weak = (
                _find_weakly_identified(points, curve, roots, r_factor, (rss, total), domain)
                & ~is_at_bound
                & ~roots.is_undetermined
            )
        parameter_root = np.zeros((len(self.names), roots.band.shape[1]))
        rows = [self.names.index(name) for name in free_names]
        parameter_root[rows] = np.where(
            (roots.is_undetermined | is_at_bound)[:, None], math.nan, roots.band
        )
        is_undetermined = roots.is_undetermined & ~is_at_bound
        redundant = (
            is_undetermined & self.formula.redundant if is_undetermined.any() else is_undetermined
        )
        flagged = {
            "at_bound": is_at_bound & ~self._has_default,
            "at_bound.default": is_at_bound & self._has_default,
            "undetermined.redundant": redundant,
            "undetermined.vague": is_weak | is_undetermined & ~redundant,
        }
        solution = Solution(
            curve=curve,
            names=self.names,
            values=self._collect_all_values(values),
            covariance_factor=parameter_root,
            band_factor=roots.band,
            leverage_factor=roots.leverage,
            n=len(points.y),
            parameter_count=roots.effective_parameter_count,
            rss=rss,
            explained=total - rss,
            centred=centred,
            log_weights=partial(sum_log_weights, points.sqrt_weights),
            domain=domain,
            problems=tuple(
                Problem(
                    code,
                    names=sorted(free_names[mask], key=self.names.index),
                    count=int(mask.sum()),
                )
                for code, mask in flagged.items()
                if mask.any()
            ),
        )
        return self.convert_to_uncentred(solution)

    def convert_to_uncentred(self, solution: Solution) -> Solution:
        """Translate values about the frame's origin to the uncentred formula, if possible."""
        if (centring := self.frame.centring) is None:
            return solution
        assert isinstance(solution.curve, FormulaCurve)
        shift = centring.shift
        coordinates = solution.curve.coordinates
        rows = np.array([self.names.index(name) for name in self.formula.names])
        uncentred = translate_values(coordinates, solution.domain, centring, None)
        form = CentredForm(
            {j: centring.origin[j] for j in shift.predictors},
            solution.values,
            solution.covariance_factor,
            tuple(self.names[row] for row in np.sort(rows[shift.is_origin_dependent])),
            is_preferred=True,
            is_reported=True,
        )
        if uncentred is None:
            return replace(solution, centred_form=form)
        root = solution.covariance_factor.copy()
        shifted_rows = rows[shift.is_origin_dependent]
        with np.errstate(all="ignore"):
            propagated = uncentred.jacobian[shift.is_origin_dependent] @ solution.band_factor
            root[shifted_rows] = np.where(np.isnan(root[shifted_rows]), math.nan, propagated)
            factors = np.abs(np.log(np.abs(uncentred.values / coordinates)))[shift.is_scaled]
        is_preferred = bool((factors > math.log(_MAX_AMPLITUDE_RATIO)).any())
        return replace(
            solution,
            values=self._collect_all_values(uncentred.values),
            covariance_factor=root,
            centred_form=form._replace(is_preferred=is_preferred, is_reported=False),
        )


def _find_weakly_identified(
    points: Points,
    curve: FormulaCurve,
    roots: CovarianceRoots,
    r_factor: Array,
    sums_of_squares: tuple[float, float],
    domain: Array,
) -> Mask:
    """Flag parameters whose standard error exceeds their magnitude, unless merely near zero.

    Near zero is a valid estimate for an offset or a phase. It is not valid if a step of one
    standard error exceeds the whole signal, or if the curve is strongly nonlinear over that step.
    `sums_of_squares` is (residual, total).
    """
    row_count = len(points.y)
    rss, total = sums_of_squares
    if row_count <= roots.effective_parameter_count:
        return np.zeros(len(r_factor), bool)
    errors = np.hypot.reduce(roots.band, axis=1, initial=0) * math.sqrt(
        rss / (row_count - roots.effective_parameter_count)
    )
    magnitudes = np.abs(curve.coordinates)
    # Compare the error of a position with the range of x, which is independent of the origin.
    for index, predictor in curve.formula.positions.items():
        magnitudes[index] = np.ptp(domain[:, predictor]) / 2
    is_large = errors > magnitudes
    is_weak = is_large & (errors * np.hypot.reduce(r_factor, axis=0, initial=0) > math.sqrt(total))
    x = points.x[subsample_rows(row_count, 500)]
    for index in np.flatnonzero(is_large & ~is_weak).tolist():
        step = errors * np.eye(len(r_factor))[index]
        forward = curve.moved(step)(x)
        central = curve(x)
        backward = curve.moved(-step)(x)
        expected = np.linalg.norm(step @ curve.gradient(x))
        is_weak[index] = not np.linalg.norm(forward - 2 * central + backward) <= expected
    return is_weak
