"""Global fitting of several series with shared parameters.

The series are stacked into one sample, with an indicator predictor for each. An unshared parameter
p becomes p₁·[series 1] + p₂·[series 2] + …, and the standard pipeline fits the result.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from lsqgui.common.problems import FitError, UsageError
from lsqgui.engine import pipeline
from lsqgui.engine.expression.parse import GROUP
from lsqgui.engine.expression.tree import (
    ZERO,
    Node,
    make_number,
    make_parameter,
    make_variable,
    substitute_nodes,
)
from lsqgui.engine.inference.diagnostics import compute_row_sqrt_weights
from lsqgui.engine.inference.parameter_count import count_free_parameters
from lsqgui.engine.model_expression import build_model_expression
from lsqgui.engine.models.centring import Centring, choose_centring
from lsqgui.engine.models.formula import parse_model_tree
from lsqgui.engine.models.formula_curve import FormulaCurve, Frame
from lsqgui.engine.result import Result
from lsqgui.engine.sample import Array, Points, Sample
from lsqgui.engine.selection.comparison import measure_deviance, run_f_test
from lsqgui.engine.solution import Curve, FTest, Solution, compute_total_sum_of_squares
from lsqgui.engine.solvers.nonlinear import FormulaSolver
from lsqgui.engine.spec import Spec
from lsqgui.engine.weights import build_weighted_points

MAX_JOINT_PARAMETERS = 150
type Outcome = Result | FitError


def _stack_samples(samples: Sequence[Sample]) -> Sample:
    used = [sample[sample.get_used_rows()] for sample in samples]
    columns = {
        name: np.concatenate([getattr(s, name) for s in used]) for name in used[0].get_columns()
    }
    membership = np.repeat(np.eye(len(used)), [len(sample) for sample in used], axis=0)
    return Sample(**columns | {"x": np.hstack([columns["x"], membership])})


def _get_frame(outcome: Outcome) -> Frame:
    curve = outcome.curve if isinstance(outcome, Result) else None
    return curve.frame if isinstance(curve, FormulaCurve) else Frame()


def _choose_common_centring(
    series_solver: FormulaSolver, spec: Spec, domain: Array
) -> Centring | None:
    """Return a common centring, or None if shifting the origin breaks the sharing or a bound."""
    centring = choose_centring(series_solver.formula, domain)
    if centring is None or not centring.shift.is_invertible:
        return None
    shift = centring.shift
    is_shared = np.isin(series_solver.formula.names, spec.share)
    is_bounded = np.isfinite(series_solver.limits).any(axis=1)
    if (shift.is_origin_dependent & is_bounded).any() or shift.dependencies[is_shared][
        :, ~is_shared
    ].any():
        return None
    return centring


def _merge_default_bounds(
    separate_outcomes: Sequence[Outcome],
) -> tuple[tuple[str, float, float], ...]:
    """Return the widest of the series' default bounds for each parameter."""
    series_bounds = [
        {name: limits for name, *limits in _get_frame(outcome).default_bounds}
        for outcome in separate_outcomes
        if isinstance(outcome, Result)
    ]
    common = [
        name
        for name in (series_bounds[0] if series_bounds else ())
        if all(name in bounds for bounds in series_bounds)
    ]
    return tuple(
        (
            n,
            min(bounds[n][0] for bounds in series_bounds),
            max(bounds[n][1] for bounds in series_bounds),
        )
        for n in common
    )


class _JointProblem:
    def __init__(
        self, samples: Sequence[Sample], specs: Sequence[Spec], separate_outcomes: Sequence[Outcome]
    ):
        self.samples = samples
        self.specs = specs
        self.stacked_sample = _stack_samples(samples)
        self.spec = spec = specs[0]
        trees = [build_model_expression(series_spec) for series_spec in specs]
        count = len(samples)
        original_solver = FormulaSolver(trees[0], spec)
        self.names = original_solver.names
        for name in spec.share:
            if name not in self.names:
                raise UsageError("no_such_parameter", name=name, names=self.names)
        self.unshared_names = [
            name for name in original_solver.formula.names if name not in spec.share
        ]
        if len(self.unshared_names) * count > MAX_JOINT_PARAMETERS:
            raise FitError("too_many_shared", most=MAX_JOINT_PARAMETERS)
        x = self.stacked_sample.x[:, : len(spec.variables)]
        self.domain = np.array([x.min(axis=0, initial=np.inf), x.max(axis=0, initial=-np.inf)])
        indicators = [make_variable(len(spec.variables) + index) for index in range(count)]
        replacements = {
            make_parameter(name): _sum_with_indicators(
                [make_parameter(self.get_joint_name(name, i)) for i in range(count)], indicators
            )
            for name in self.unshared_names
        }
        centring = None
        if spec.model and len(set(trees)) > 1:  # the formula uses the group column
            tree = parse_model_tree(spec.model, spec.variables, spec.group_name)
            replacements[GROUP] = _sum_with_indicators(
                [make_number(series_spec.group_value or 0) for series_spec in specs], indicators
            )
        else:
            centring = (
                _choose_common_centring(original_solver, spec, self.domain) if len(x) else None
            )
            tree = centring.formula.tree if centring else trees[0]
        frame = Frame(centring, _merge_default_bounds(separate_outcomes))
        self.series_solvers = [FormulaSolver(series_tree, spec, frame) for series_tree in trees]

        def expand_bounds(
            bounds: Sequence[tuple[str, float, float]],
        ) -> tuple[tuple[str, float, float], ...]:
            expanded = {
                (self.get_joint_name(n, i), low, high)
                for n, low, high in bounds
                for i in range(count)
            }
            return tuple(sorted(expanded))

        tree = substitute_nodes(tree, replacements)
        fix = tuple(pair for pair in spec.fix if pair[0] in tree.parameters)
        bound = tuple(
            limits for limits in expand_bounds(spec.bound) if limits[0] in tree.parameters
        )
        joint_spec = replace(spec, start=(), fix=fix, bound=bound)
        self.solver = FormulaSolver(
            tree, joint_spec, Frame(None, expand_bounds(frame.default_bounds))
        )

    def get_joint_name(self, name: str, series: int) -> str:
        return f"{name} [{series + 1}]" if name in self.unshared_names else name

    def _import_values(self, outcome: Outcome, series: int) -> dict[str, float]:
        """Return the free parameters of `outcome` in the common frame; empty if unavailable."""
        if not isinstance(outcome, Result):
            return {}
        series_solver = self.series_solvers[series]
        curve = outcome.curve
        if not isinstance(curve, FormulaCurve):
            if series_solver.frame.centring:  # a polynomial is linear, so the start is arbitrary
                return dict.fromkeys(series_solver.formula.names, 0.0)
            return dict(zip(outcome.names, outcome.coefficients.tolist()))
        coordinates = series_solver.import_coordinates(curve, outcome.solution.domain)
        return (
            {}
            if coordinates is None
            else dict(zip(series_solver.formula.names, coordinates.tolist()))
        )

    def find_start(self, separate_outcomes: Sequence[Outcome], is_preview: bool) -> Solution:
        """Return the lowest-RSS start, trying the shared values of each separate fit."""
        rule = self.spec.weighting
        points = build_weighted_points(
            self.stacked_sample, "none" if rule.startswith("1/y") else rule
        )
        series_values = [
            self._import_values(outcome, series) for series, outcome in enumerate(separate_outcomes)
        ]
        trials = []
        for reference in [values for values in series_values if values][: 1 if is_preview else 6]:
            start = {
                self.get_joint_name(name, i): (reference | values)[name]
                if name in self.unshared_names
                else reference[name]
                for i, values in enumerate(series_values)
                for name in reference
            }
            trials.append(
                self.solver.solve_from_start(points, self.solver.get_coordinates(start), 30)
            )
        # Parameters that a separate fit does not identify have arbitrary values: poor starts.
        is_unreliable = any(
            isinstance(outcome, FitError) or outcome.solution.problems
            for outcome in separate_outcomes
        )
        is_small = len(self.solver.formula.names) - self.solver.formula.linear_count <= 8
        if not trials or (is_unreliable and is_small and not is_preview):
            trials.append(self.solver.solve(points))
        return min(trials, key=lambda trial: trial.rss)

    def extract_curve(self, joint: Solution, series: int) -> tuple[FormulaCurve, Array]:
        values = dict(self.spec.fix) | dict(zip(joint.names, joint.values))
        series_values = {name: values[self.get_joint_name(name, series)] for name in self.names}
        series_solver = self.series_solvers[series]
        return series_solver.make_curve(series_solver.get_coordinates(series_values)), np.array(
            [*series_values.values()]
        )

    def refit_series(self, joint: Solution, series: int, subsample: Sample) -> Curve:
        stack = _stack_samples(
            [subsample if i == series else sample for i, sample in enumerate(self.samples)]
        )
        refitted = pipeline.solve_sample(
            self.solver, stack, self.spec, joint, warm_start=True, approximate=True
        )
        return self.extract_curve(refitted, series)[0]

    def extract_result(self, joint_result: Result, series: int) -> Result:
        joint = joint_result.solution
        sample = self.samples[series]
        spec = self.specs[series]
        curve, values = self.extract_curve(joint, series)
        free_indices = [
            self.solver.formula.names.index(self.get_joint_name(n, series))
            for n in curve.formula.names
        ]
        factors = dict(zip(joint.names, joint.covariance_factor))
        fixed_factor = np.zeros(joint.covariance_factor.shape[1])
        solution = replace(
            joint,
            curve=curve,
            names=self.names,
            values=values,
            covariance_factor=np.array(
                [factors.get(self.get_joint_name(n, series), fixed_factor) for n in self.names]
            ),
            band_factor=joint.band_factor[free_indices],
            leverage_factor=joint.leverage_factor[free_indices],
            noise=joint_result.noise,
            reading_noise=joint_result.reading_noise,
            noise_dof=joint_result.noise_dof,
            log_weights=partial(float, math.nan),  # only the joint fit has a likelihood
            trace=None,
            refit=partial(self.refit_series, joint, series),
            domain=self.domain,
        )
        solution = self.series_solvers[series].convert_to_uncentred(solution)
        used = sample[sample.get_used_rows()]
        sqrt_weights = compute_row_sqrt_weights(Result(solution, spec, sample), used)
        rss = float(np.square(curve.residuals(used.x, used.y) * sqrt_weights).sum())
        leverage = np.square(
            solution.leverage_factor.T @ curve.gradient(used.x) * sqrt_weights
        ).sum()
        points = Points(used.x, used.y, sqrt_weights)
        solution = replace(
            solution,
            n=len(used),
            parameter_count=float(leverage),
            rss=rss,
            explained=compute_total_sum_of_squares(points, joint.centred) - rss,
            domain=points.get_domain(),
        )
        return Result(solution, spec, sample)

    def _fit_separately(self, part: Result, outcome: Outcome, series: int) -> Result | None:
        """Return the series' best converged fit, refitting if `outcome` is worse than `part`."""
        fits = [outcome] if isinstance(outcome, Result) else []
        is_converged = fits and fits[0].converged
        if not is_converged or measure_deviance(fits[0]) > measure_deviance(part):
            try:
                solution = pipeline.solve_sample(
                    self.series_solvers[series],
                    part.sample,
                    part.spec,
                    part.solution,
                    warm_start=True,
                )
            except FitError:
                return None
            fits.append(Result(solution, part.spec, part.sample))
        return min((fit for fit in fits if fit.converged), key=measure_deviance, default=None)

    def test_sharing(
        self, joint_result: Result, parts: Sequence[Result], separate_outcomes: Sequence[Outcome]
    ) -> FTest | None:
        """Run the extra-sum-of-squares F test against the separate fits."""
        if self.spec.loss != "squares" or not joint_result.converged:
            return None
        fits = [
            self._fit_separately(*pair, series)
            for series, pair in enumerate(zip(parts, separate_outcomes))
        ]
        if len(separate_fits := [fit for fit in fits if fit]) < len(fits):
            return None
        dof = round(sum(fit.n - min(count_free_parameters(fit), fit.n) for fit in separate_fits))
        deviance_reduction = measure_deviance(joint_result) - sum(
            map(measure_deviance, separate_fits)
        )
        test = run_f_test(
            deviance_reduction,
            round(joint_result.dof) - dof,
            sum(fit.rss for fit in separate_fits),
            dof,
        )
        return None if math.isnan(test.p) else test


def _sum_with_indicators(values: Sequence[Node], indicators: Sequence[Node]) -> Node:
    return sum((value * indicator for value, indicator in zip(values, indicators)), ZERO)


def fit_shared(
    samples: Sequence[Sample],
    specs: Sequence[Spec],
    separate_outcomes: Sequence[Outcome],
    is_preview: bool,
) -> list[Result]:
    """Fit `samples` jointly.

    `separate_outcomes` are the separate fits of the series. `specs` differ only in `group_value`.
    """
    for outcome in separate_outcomes:  # a series may have too few points, but not an invalid weight
        if isinstance(outcome, FitError) and not outcome.code.startswith(("too_few", "constant_x")):
            raise outcome
    joint = _JointProblem(samples, specs, separate_outcomes)
    try:
        start = joint.find_start(separate_outcomes, is_preview)
        solution = pipeline.solve_sample(
            joint.solver,
            joint.stacked_sample,
            specs[0],
            start,
            warm_start=True,
            approximate=is_preview,
        )
    except FitError as error:
        rows = np.concatenate([np.flatnonzero(sample.used) for sample in samples])
        raise pipeline.map_error_rows(error, rows) from None
    joint_result = Result(solution, specs[0], joint.stacked_sample)
    parts = [joint.extract_result(joint_result, series) for series in range(len(samples))]
    test = joint.test_sharing(joint_result, parts, separate_outcomes)
    return [replace(part, solution=replace(part.solution, sharing=test)) for part in parts]
