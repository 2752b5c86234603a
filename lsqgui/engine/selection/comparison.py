"""Comparison of fits of the same data."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lsqgui.engine.inference.nesting import find_reduction
from lsqgui.engine.inference.parameter_count import count_free_parameters
from lsqgui.engine.inference.significance import correct_for_search
from lsqgui.engine.models.formula_curve import FormulaCurve
from lsqgui.engine.numerics import distributions
from lsqgui.engine.result import Result
from lsqgui.engine.solution import FTest

_SEARCH_PENALTY = 4.0  # per location or frequency parameter
_DEVIANCE_TOLERANCE = 1e-4  # relative to the RSS
_ROUNDING_TOLERANCE = 1e-28  # relative to Σ y²
_EXACT_FIT_TOLERANCE = 1e-24  # relative to the total sum of squares


class FitEvidence(NamedTuple):
    weight: float  # the evidence weight among fits with the same rows, y and weights
    baseline_index: int | None  # the index of the largest fit nested in this one
    test: FTest


def have_same_data(a: Result, b: Result) -> bool:
    if a.n != b.n or a.spec.weighting != b.spec.weighting:
        return False
    if a.sample is b.sample:
        return True
    first, second = (
        result.sample[result.sample.get_used_rows()].get_columns() for result in (a, b)
    )
    names = ["y", "weighting", "x_sigma"]
    if a.spec.variables == b.spec.variables or "/x" in a.spec.weighting:
        names.append("x")
    return np.array_equal(a.sample.used, b.sample.used) and all(
        np.array_equal(first.get(name, ()), second.get(name, ())) for name in names
    )


def measure_deviance(result: Result) -> float:
    """Return the objective of the fit, up to a constant that depends only on the data.

    Weights from the fitted y differ between models, so their sums of squares are not comparable.
    Such a fit maximises Wedderburn's quasi-likelihood (1974), which is.
    """
    if not result.spec.weighting.startswith("1/y"):
        return result.rss
    used = result.sample[result.sample.get_used_rows()]
    fitted = result.curve(used.x)
    with np.errstate(all="ignore"):
        reference = np.where(used.y * fitted > 0, used.y, np.sign(fitted))
        logarithm = np.log(fitted / reference)
        if result.spec.weighting == "1/y":
            return 2 * float((fitted - reference - used.y * logarithm).sum())
        return 2 * float((used.y / fitted - used.y / reference + logarithm).sum())


def run_f_test(gain: float, df_numerator: float, rss: float, df_denominator: float) -> FTest:
    """Run the F test. `gain` is the reduction in deviance, and `rss` that of the larger model."""
    # A larger model with a higher deviance has not converged to its minimum.
    if not (
        df_numerator > 0 and df_denominator > 0 and rss > 0 and gain > -_DEVIANCE_TOLERANCE * rss
    ):
        return FTest()
    f = max(gain, 0) / df_numerator / (rss / df_denominator)
    return FTest(
        f,
        distributions.compute_f_p_value(f, df_numerator, df_denominator),
        df_numerator,
        df_denominator,
    )


def compare_fits(simple: Result, complex: Result) -> FTest:
    """The F test of whether `complex` fits better than `simple`, which must be nested in it.

    The p-value allows for the search over the positions and frequencies of added terms. No test
    is valid for other rows or weights, penalties, robust losses, shared parameters or failed fits.
    """
    pair = simple, complex
    if not have_same_data(*pair) or any(
        result.spec.share or not result.converged for result in pair
    ):
        return FTest()
    if (reduction := find_reduction(simple.spec, complex.spec)) is None:
        return FTest()
    simple_count, complex_count = (round(count_free_parameters(result)) for result in pair)
    gain = measure_deviance(simple) - measure_deviance(complex)
    test = run_f_test(gain, complex_count - simple_count, complex.rss, complex.n - complex_count)
    return test._replace(p=correct_for_search(test, complex, reduction, simple))


def _is_exact(result: Result) -> bool:
    y = result.sample.y[result.sample.get_used_rows()]
    rounding_error = _ROUNDING_TOLERANCE * float(y @ y) if result.spec.weighting == "none" else 0.0
    return (
        result.rss
        <= _EXACT_FIT_TOLERANCE * (result.rss + result.solution.explained) + rounding_error
    )


def compute_score(result: Result) -> float:
    """Return BIC with AICc's small-sample factor, plus a penalty per searched parameter."""
    if _is_exact(result):
        return -math.inf
    parameter_count = count_free_parameters(result)
    n = result.n
    if n - parameter_count - 2 <= 0 or math.isnan(result.log_likelihood):
        return math.inf
    searched_count = 0
    if isinstance(curve := result.curve, FormulaCurve):
        searched_count = len(curve.formula.locations | curve.formula.frequency_indices)
    penalty = (
        parameter_count * math.log(n) * n / (n - parameter_count - 2)
        + _SEARCH_PENALTY * searched_count
    )
    return penalty - 2 * result.log_likelihood


def convert_to_weights(scores: Sequence[float]) -> list[float]:
    """Convert `scores` on the scale of -2·ln L to relative likelihoods that sum to 1."""
    values = np.array(scores, float)
    if not (values < math.inf).any():
        return [math.nan] * len(values)
    with np.errstate(invalid="ignore"):
        best = np.nanmin(values)
        odds = np.where(values == best, 1.0, np.exp((best - values) / 2))
    return (odds / np.nansum(odds)).tolist()


def compare_results(results: Sequence[Result]) -> list[FitEvidence]:
    standings = []
    for index, result in enumerate(results):
        peers = [i for i, other in enumerate(results) if have_same_data(result, other)]
        weights = convert_to_weights([compute_score(results[i]) for i in peers])
        weight = weights[peers.index(index)] if len(peers) > 1 else math.nan
        tests = {i: compare_fits(results[i], result) for i in peers if i != index}
        valid = [i for i, test in tests.items() if not math.isnan(test.p)]
        baseline_index = min(valid, key=lambda i: tests[i].df_numerator, default=None)
        standings.append(
            FitEvidence(
                weight, baseline_index, FTest() if baseline_index is None else tests[baseline_index]
            )
        )
    return standings
