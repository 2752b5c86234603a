"""Nonlinear least squares with predictor centring and the model's default bounds."""

import math
from functools import partial

import numpy as np

from lsqgui.common.problems import FitError
from lsqgui.engine.model_expression import build_model_expression
from lsqgui.engine.models.centring import Centring, choose_centring, translate_values
from lsqgui.engine.models.formula_curve import FormulaCurve, Frame
from lsqgui.engine.sample import Array, Points
from lsqgui.engine.solution import Curve, Solution
from lsqgui.engine.solvers.defaults import Bounds, solve_within_defaults
from lsqgui.engine.solvers.nonlinear import FormulaSolver
from lsqgui.engine.solvers.scales import check_scale
from lsqgui.engine.spec import Spec

_RSS_TOLERANCE = 1e-9  # relative


class FramedSolver:
    """Chooses a `Frame` for the data, and delegates to the `FormulaSolver` of that frame."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.tree = build_model_expression(spec)
        self.uncentred_solver = FormulaSolver(self.tree, spec)
        self.linear = self.uncentred_solver.linear
        self._solvers = {Frame(): self.uncentred_solver}

    def get_solver(self, frame: Frame) -> FormulaSolver:
        if frame not in self._solvers:
            self._solvers[frame] = FormulaSolver(self.tree, self.spec, frame)
        return self._solvers[frame]

    def choose_centring(self, domain: Array) -> Centring | None:
        """Return the centring for `domain`. None under ridge, which penalises uncentred values."""
        centring = (
            None if self.spec.ridge else choose_centring(self.uncentred_solver.formula, domain)
        )
        if centring and not centring.shift.is_invertible:
            is_near = np.abs(centring.origin) <= domain[1] - domain[0]
            return None if is_near.all() else centring
        return centring

    def _respects_bounds(self, solver: FormulaSolver, solution: Solution) -> bool:
        values = solver.get_coordinates(dict(zip(solution.names, solution.values)))
        lower, upper = solver.limits.T
        return not (((values < lower) | (values > upper)) & solver.is_unchecked).any()

    def _solve_within(self, points: Points, last: Solution | None, bounds: Bounds) -> Solution:
        centring = self.choose_centring(points.get_domain())
        solver = self.get_solver(Frame(centring, bounds))
        solution = solver.solve(points, last)
        if centring is None:
            return solution
        uncentred_solver = self.get_solver(Frame(None, bounds))
        if not self._respects_bounds(solver, solution):
            return uncentred_solver.solve(points, last)
        if not centring.shift.is_invertible:  # the uncentred form needs a separate search
            try:
                uncentred = uncentred_solver.solve(points, last)
            except FitError:
                return solution
            converged = all(problem.code != "not_converged" for problem in uncentred.problems)
            return (
                uncentred
                if converged and uncentred.rss <= solution.rss * (1 + _RSS_TOLERANCE)
                else solution
            )
        return solution

    def solve(self, points: Points, last: Solution | None = None) -> Solution:
        self.uncentred_solver.check_points(points)
        check_scale(self.tree, self.spec, points)
        return solve_within_defaults(self.spec, points, partial(self._solve_within, points, last))

    def refine(self, points: Points, last: Solution, rough: bool = False) -> Solution:
        assert isinstance(last.curve, FormulaCurve)
        frame = last.curve.frame
        if frame.centring and self.spec.ridge:
            return self.solve(points, last)
        solver = self.get_solver(frame)
        solution = solver.refine(points, last, rough)
        return solution if self._respects_bounds(solver, solution) else self.solve(points)

    def describe(self, points: Points, curve: Curve) -> Solution:
        assert isinstance(curve, FormulaCurve)
        return self.get_solver(curve.frame).describe(points, curve)

    def restore_solution(self, points: Points, values: dict[str, float]) -> Solution:
        """Rebuild a solution from reported `values`, which may be uncentred or centred."""
        self.uncentred_solver.check_points(points)
        domain = points.get_domain()
        reported = self.uncentred_solver.get_coordinates(values)
        centring = self.choose_centring(domain)
        curves = [self.uncentred_solver.make_curve(reported)]
        if centring:
            solver = self.get_solver(Frame(centring))
            translated = translate_values(reported, domain, None, centring)
            curves = [solver.make_curve(translated.values)] if translated else curves
            curves.append(solver.make_curve(reported))
        with np.errstate(all="ignore"):
            costs = [np.square(curve.residuals(points.x, points.y)).sum() for curve in curves]
        best = curves[int(np.nan_to_num(costs, nan=math.inf).argmin())]
        return self.get_solver(best.frame).solve_from_start(points, best.coordinates, steps=0)
