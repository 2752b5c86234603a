"""P-values for formulas with parameters that are unidentified under the null hypothesis.

Without a peak, its location and width have no true values, and the search selects those that best
fit the noise (Davies 1987), so the F and t distributions do not apply. The null distribution is
simulated instead. Where that is too slow or too coarse, Šidák's correction for the number of
independent trials gives an upper bound.
"""

import math
from collections.abc import Collection
from functools import lru_cache

import numpy as np

from lsqgui.engine.expression.derive import differentiate_tree
from lsqgui.engine.expression.tree import (
    ZERO,
    Node,
    make_parameter,
    prune_tree,
    substitute_nodes,
    substitute_values,
)
from lsqgui.engine.fit import Fit
from lsqgui.engine.inference import simulation
from lsqgui.engine.inference.diagnostics import compute_row_sqrt_weights
from lsqgui.engine.inference.nesting import Reduction, contains_constant
from lsqgui.engine.models.formula import Formula
from lsqgui.engine.models.formula_curve import FormulaCurve
from lsqgui.engine.numerics import distributions
from lsqgui.engine.sample import Array, Points
from lsqgui.engine.solution import FTest
from lsqgui.engine.solvers.periodogram import IRREGULAR_FACTOR, measure_sampling

# These keep the bound conservative in `tests/benchmarks/error_rates.py`.
_TRIALS_PER_SHAPE = 1.5  # a rate or a width, whose curves are strongly correlated
_TRIALS_PER_ROW = 0.5  # a location parameter
_MAX_SAMPLING_ROWS = 2000
_MIN_SIMULATED_P = 0.0075  # the smallest p that the simulation resolves
_MAX_SIMULATED_TRIALS = 2000
_MAX_SIMULATED_P = 1 - 1e-9
_TERM_SIGNIFICANCE_LEVEL = 0.01
_MIN_DIVISOR = 1e-300


def _count_frequencies(result: Fit, curve: FormulaCurve) -> float:
    """Count the independent frequencies up to the search's frequency limit."""
    if result.n > _MAX_SAMPLING_ROWS:
        return 3.0 * result.n
    x = result.sample.x[result.sample.get_used_rows(), 0]
    sampling = measure_sampling(x)
    fitted_frequency = np.abs(curve.formula.frequencies((), curve.coordinates)).max(initial=0)
    is_extended = fitted_frequency > sampling.max_frequency and not sampling.is_regular
    max_frequency = sampling.max_frequency * (IRREGULAR_FACTOR if is_extended else 1)
    return max(float(max_frequency * np.ptp(x)) / math.pi, 1.0) if np.ptp(x) else 1.0


def count_trials(result: Fit, unidentified: Collection[str]) -> float:
    """Return the effective number of independent trials in a search over `unidentified`."""
    curve = result.curve
    if not isinstance(curve, FormulaCurve):
        return 1.0
    formula = curve.formula
    indices = {i for i, name in enumerate(formula.names) if name in unidentified}
    indices -= {*range(formula.linear_count), *formula.phases}
    rates = indices & formula.frequency_indices
    locations = (indices - rates) & (formula.locations | formula.poles)
    shape_count = len(indices - rates - locations)
    location_count = len(locations) or int(shape_count > 1 and not rates)  # as in exp(a·x + b·x²)
    trial_count = max(_TRIALS_PER_ROW * result.n, 1) ** location_count
    trial_count *= _count_frequencies(result, curve) ** len(rates) if rates else 1.0
    return float(trial_count * _TRIALS_PER_SHAPE ** max(shape_count - location_count, 0))


def compute_p(f: float, df_numerator: float, df_denominator: float, trial_count: float) -> float:
    """Return the probability of exceeding `f` in any of `trial_count` independent tests."""
    if df_denominator == math.inf:
        p = distributions.compute_chi_squared_p_value(f * df_numerator, df_numerator)
    else:
        p = distributions.compute_f_p_value(f, df_numerator, df_denominator)
    return distributions.apply_sidak_correction(p, trial_count)


def _extract_term(curve: FormulaCurve, reduction: Reduction) -> Node:
    """Return the term that `reduction` removes, to first order in the fixed parameters."""
    tree = curve.formula.tree
    fixed_values = {make_parameter(n): value for n, value in reduction.fixed_values.items()}
    if not fixed_values:
        return tree
    values = zip(curve.formula.names, curve.coordinates.tolist())
    identified = [
        pair for pair in values if pair[0] not in {*reduction.fixed_values, *reduction.unidentified}
    ]
    terms = (
        leaf * prune_tree(substitute_nodes(differentiate_tree(tree, leaf), fixed_values))
        for leaf in fixed_values
    )
    return substitute_values(sum(terms, ZERO), identified)


def correct_for_search(test: FTest, large: Fit, reduction: Reduction, small: Fit | None) -> float:
    """Return the corrected p of `test`: `large` against `small`, or a constant if that is None."""
    trial_count = count_trials(large, reduction.unidentified)
    bound = compute_p(test.f, test.df_numerator, test.df_denominator, trial_count)
    is_simulated = 1 < trial_count <= _MAX_SIMULATED_TRIALS and large.n <= simulation.MAX_ROWS
    if not (is_simulated and _MIN_SIMULATED_P < bound < _MAX_SIMULATED_P):
        return bound
    curve = large.curve
    assert isinstance(curve, FormulaCurve)
    used = large.sample[large.sample.get_used_rows()]
    points = Points(used.x, used.y, compute_row_sqrt_weights(small or large, used))
    gradient = small.curve.gradient(used.x) if small else np.ones((1, large.n))
    term = _extract_term(curve, reduction)
    if term.parameters <= reduction.fixed_values.keys():
        return bound
    bounds = {name: (low, high) for name, low, high in curve.frame.default_bounds}
    odds = test.f * test.df_numerator / test.df_denominator
    p = simulation.simulate_p(term, bounds, points, gradient, odds / (1 + odds))
    return max(p, test.p)


def correct_overall_p(test: FTest, result: Fit) -> float:
    """Return the corrected p of `test`, which compares a formula with a constant."""
    assert isinstance(result.curve, FormulaCurve)
    formula = result.curve.formula
    if contains_constant(formula):
        return correct_for_search(test, result, Reduction({}, frozenset(formula.names)), None)
    trial_count = count_trials(result, formula.names)
    return compute_p(test.f, test.df_numerator, test.df_denominator, trial_count)


@lru_cache(maxsize=128)
def _list_term_parameters(formula: Formula) -> dict[str, frozenset[str]]:
    """Map each amplitude to the parameters that have no effect when it is 0."""
    terms = {}
    for name in formula.names[: formula.linear_count]:
        remainder = prune_tree(substitute_nodes(formula.tree, {make_parameter(name): ZERO}))
        if term_parameters := formula.tree.parameters - remainder.parameters - {name}:
            terms[name] = term_parameters
    return terms


def _test_whole_curve(result: Fit, formula: Formula, overall_p: float) -> float:
    """Return the p against a constant, also for robust losses and shared-parameter fits."""
    if not math.isnan(overall_p):
        return overall_p
    df = len(formula.names) - result.solution.centred
    if not (df > 0 and result.noise > 0):
        return 0.0
    f = max(result.solution.explained, 0) / df / result.noise**2
    return compute_p(f, df, result.noise_dof, count_trials(result, formula.names))


def _test_without_terms(result: Fit, names: Collection[str], amplitudes: Collection[str]) -> Array:
    """Return each parameter's first-order p after dropping the terms with parameters `names`."""
    solution = result.solution
    form = solution.centred_form or solution
    rows = [i for i, name in enumerate(result.names) if name in names]
    rows = [i for i in rows if np.isfinite(form.covariance_factor[i]).all()]
    dropped = form.covariance_factor[rows]
    lengths = np.maximum(np.linalg.norm(dropped, axis=1), _MIN_DIVISOR)
    inverse = np.linalg.pinv(dropped / lengths[:, None]) / lengths
    step = inverse @ [form.values[i] if result.names[i] in amplitudes else 0.0 for i in rows]
    factor = solution.covariance_factor
    errors = np.linalg.norm(factor - factor @ inverse @ dropped, axis=1) * result.noise
    t = (solution.values - factor @ step) / errors
    return np.array(
        [distributions.compute_t_p_value(value, result.noise_dof) for value in t.tolist()]
    )


def correct_parameter_p(result: Fit, p: Array, overall_p: float) -> Array:
    """Raise each `p` to at least its term's p, or its p without the insignificant terms."""
    assert isinstance(result.curve, FormulaCurve)
    formula = result.curve.formula
    terms = _list_term_parameters(result.curve.formula)
    # Test amplitudes at the data, not at x = 0.
    form = result.solution.centred_form or result.solution
    lower_bounds = dict[str, float]()
    with np.errstate(all="ignore"):
        t = form.values / np.linalg.norm(form.covariance_factor, axis=1) / result.noise
        for amplitude, term_parameters in terms.items():
            df = 1 + len(term_parameters)
            if len(formula.names) - result.solution.centred == df:  # the term is the whole curve
                term_p = _test_whole_curve(result, formula, overall_p)
            else:
                f = float(t[result.names.index(amplitude)] ** 2) / df
                term_p = compute_p(f, df, result.noise_dof, count_trials(result, term_parameters))
            for name in (amplitude, *term_parameters):
                lower_bounds[name] = max(
                    lower_bounds.get(name, 0.0), 1.0 if math.isnan(term_p) else term_p
                )
        if insignificant := {
            name
            for name, lower_bound in lower_bounds.items()
            if lower_bound > _TERM_SIGNIFICANCE_LEVEL
        }:
            reduced_p = dict(zip(result.names, _test_without_terms(result, insignificant, terms)))
            lower_bounds |= {
                n: reduced_p[n]
                for n in formula.names[: formula.linear_count]
                if n not in lower_bounds
            }
        if unassigned := set(formula.names[formula.linear_count :]) - lower_bounds.keys():
            lower_bounds |= dict.fromkeys(unassigned, _test_whole_curve(result, formula, overall_p))
    return np.maximum(p, np.nan_to_num([lower_bounds.get(name, 0.0) for name in result.names]))
