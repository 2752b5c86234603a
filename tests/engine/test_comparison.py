"""Ranking, F tests and the false-positive rates of p-values."""

import json
import math

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, stats

import lsqgui
from tests.benchmarks import error_rates
from tests.reference import FIXTURES

X = np.linspace(1, 10, 30)
NOISE = np.random.default_rng(0).normal(0, 0.3, 30)


def test_nested_polynomials_match_statsmodels():
    y = 1 + X + 0.02 * X**2 + NOISE
    line, cubic = (sm.OLS(y, np.vander(X, count)).fit() for count in (2, 4))
    f, p, df_numerator = cubic.compare_f_test(line)
    test = lsqgui.compare_fits(lsqgui.fit(X, y, 1), lsqgui.fit(X, y, 3))
    assert test == pytest.approx((f, p, df_numerator, 26))


def test_fitted_weights_are_compared_by_the_gamma_deviance():
    y = (1 + X + 0.05 * X**2) * (1 + NOISE / 4)
    with pytest.warns(sm.tools.sm_exceptions.DomainWarning):
        family = sm.families.Gamma(sm.families.links.Identity())
        line, parabola = (sm.GLM(y, np.vander(X, n), family).fit(tol=1e-13) for n in (2, 3))
    test = lsqgui.compare_fits(*(lsqgui.fit(X, y, degree, weights="1/y^2") for degree in (1, 2)))
    assert test.f == pytest.approx((line.deviance - parabola.deviance) / parabola.scale, rel=1e-5)


@pytest.mark.parametrize(
    "options",
    [
        {"model": "logarithm"},
        {"degree": 0},
        {"degree": 2, "exclude": [0]},
        {"degree": 2, "weights": "1/x"},
        {"degree": 2, "ridge": 0.1},
        {"degree": 2, "solver": "gd", "epochs": 2},
    ],
    ids=["not nested", "smaller", "other rows", "other weights", "penalised", "not converged"],
)
def test_invalid_comparison_has_no_p(options):
    y = X + NOISE
    assert math.isnan(lsqgui.compare_fits(lsqgui.fit(X, y, 1), lsqgui.fit(X, y, **options)).p)


@pytest.mark.parametrize(
    "case", ["a second peak", "a break in a line", "sine on noise", "gaussian on noise"]
)
def test_searched_terms_are_rarely_significant_by_chance(case):
    """At a true rate of 5%, 5 or more of 20 have a probability of 0.3%."""
    assert error_rates.measure_false_positives(case, range(20)) < 5 / 20


def test_clear_second_peak_is_significant():
    p = [error_rates.compare_peak_counts(np.random.default_rng(seed), 1) for seed in range(4)]
    assert max(p) < 0.001


@pytest.mark.parametrize("predictors", [(), ("-x", "1", "-x", "I")])
def test_sharing_counts_identifiable_parameters(fit_json, predictors):
    path = FIXTURES / "fitting/shared_inhibition.csv"
    model = f"Vmax*{'x1' if predictors else 'x'}/((Km+{'x1' if predictors else 'x'})*(1+I/Ki))"
    shares = ("--share", "Vmax", "--share", "Km", "--share", "Ki")
    record = fit_json(path, *predictors, "-y", "v", "--group", "I", "--model", model, *shares)[0]
    s, inhibitor, v = np.loadtxt(path, delimiter=",", skiprows=1).T

    def minimise_rss(rows, start):
        def compute_residuals(p):
            return (p[0] * s / (p[1] + s) / (1 + inhibitor / [*p, np.inf][2]) - v)[rows]

        return 2 * optimize.least_squares(compute_residuals, start).cost

    separate_rss = sum(minimise_rss(inhibitor == level, (50, 5)) for level in set(inhibitor))
    f = (minimise_rss(slice(None), (50, 5, 10)) - separate_rss) / 5 / (separate_rss / 24)
    assert f == pytest.approx(92, abs=0.5)
    expected = {"f": f, "p": stats.f.sf(f, 5, 24), "df_numerator": 5, "df_denominator": 24}
    assert record["sharing"] == pytest.approx(expected, rel=1e-4)
    assert [item["name"] for item in record["parameters"]] == ["Vmax", "Km", "Ki"]


def test_straight_line_is_ranked_first_and_ties_are_marked(run):
    status, output, _ = run("rank", FIXTURES / "fitting/ranked_line.csv", "--format", "json")
    records = json.loads(output)
    assert (status, records[0]["degree"], records[0]["parameter_count"]) == (0, 1, 2)
    assert any(record["tied"] for record in records)
    for record in records:
        scores = [other["score"] for other in records if other["rank"] == record["rank"]]
        assert record["tied"] == (len(scores) > 1) and np.ptp(scores) < 2


@pytest.mark.parametrize("case", ["constant", "decay", "peak", "sigmoid"])
def test_top_ranked_model_is_no_larger_than_true_model(case):
    assert error_rates.is_ranking_correct(case, seed=0)
