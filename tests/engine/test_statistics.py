import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import lsqgui
from lsqgui.engine.numerics import distributions
from tests.reference import SHARED, needs_shared, read_csv_columns


@pytest.fixture
def data():
    rng = np.random.default_rng(3)
    x = rng.uniform(1, 9, 25)
    sigma = rng.uniform(0.2, 1, 25)
    return x, 2 + x + 0.1 * x * x + rng.normal(0, sigma), sigma


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("weighted", [True, False])
def test_every_statistic_agrees_with_statsmodels(data, weighted, intercept):
    x, y, sigma = data
    w = sigma**-2 if weighted else np.ones(len(x))
    design = np.vander(x, 3, increasing=True)[:, int(not intercept) :]
    reference = sm.WLS(y, design, w).fit()
    result = lsqgui.fit(x, y, 2, weights=w if weighted else None, intercept=intercept, level=0.9)
    k = design.shape[1] + 1  # the variance counts as a parameter
    influence = sm.OLS(y * w**0.5, design * w[:, None] ** 0.5).fit().get_influence()
    for actual, expected in [
        (result.coefficients, reference.params),
        (result.stderr, reference.bse),
        (result.ci, reference.conf_int(0.1)),
        (result.t, reference.tvalues),
        (result.p, reference.pvalues),
        (result.covariance, reference.cov_params()),
        (result.correlation, reference.cov_params() / np.outer(reference.bse, reference.bse)),
        (result.r_squared, reference.rsquared),
        (result.adjusted_r_squared, reference.rsquared_adj),
        (result.f, reference.fvalue),
        (result.f_p, reference.f_pvalue),
        (result.aicc, sm.tools.eval_measures.aicc(reference.llf, len(x), k)),
        (result.bic, sm.tools.eval_measures.bic(reference.llf, len(x), k)),
        (result.residuals, reference.resid),
        (result.leverage, influence.hat_matrix_diag),
        (result.studentised_residuals, influence.resid_studentized_internal),
        (result.cooks_distance, influence.cooks_distance[0]),
    ]:
        assert_allclose(actual, expected, rtol=1e-8)
    new_x = np.array([3.0, 12.0])
    expected = reference.get_prediction(
        np.vander(new_x, 3, increasing=True)[:, int(not intercept) :], weights=2
    )
    prediction = result.predictions(new_x, new_weight=2)
    assert_allclose(prediction.ci, expected.conf_int(alpha=0.1), rtol=1e-9)
    assert_allclose(prediction.pi, expected.conf_int(obs=True, alpha=0.1), rtol=1e-9)
    assert prediction.extrapolated.tolist() == [False, True]


def test_known_sigma_is_not_rescaled(data):
    x, y, sigma = data
    values, covariance = np.polyfit(x, y, 2, w=1 / sigma, cov="unscaled")
    result, errors = lsqgui.fit(x, y, 2, sigma=sigma), np.sqrt(covariance.diagonal())[::-1]
    chi_squared = np.sum(((y - np.polyval(values, x)) / sigma) ** 2)
    assert_allclose(result.stderr, errors)
    assert_allclose(result.ci[:, 1], values[::-1] + stats.norm.ppf(0.975) * errors)
    assert_allclose(
        [result.chi_squared, result.chi_squared_p], [chi_squared, stats.chi2.sf(chi_squared, 22)]
    )
    prediction = result.predictions([4])
    assert np.isnan(prediction.pi).all()
    assert [problem.code for problem in prediction.warnings] == ["needs_new_weight"]


@pytest.mark.parametrize(
    ("rule", "family"), [("1/y", sm.families.Poisson), ("1/y^2", sm.families.Gamma)]
)
@pytest.mark.filterwarnings("ignore:The Identity link")
def test_weights_from_the_fitted_y_give_the_quasi_likelihood_fit(data, rule, family):
    x, y, _ = data
    model = sm.GLM(y, sm.add_constant(x), family(sm.families.links.Identity()))
    reference = model.fit(scale="X2", tol=1e-14, tol_criterion="params")
    result = lsqgui.fit(x, y, weights=rule)
    assert_allclose(
        [result.coefficients, result.stderr], [reference.params, reference.bse], rtol=1e-7
    )


@given(st.floats(0.01, 40), st.floats(1, 60), st.floats(1, 1e6))
def test_distributions_agree_with_scipy(value, df_numerator, df_denominator):
    assert_allclose(
        distributions.compute_f_p_value(value, df_numerator, df_denominator),
        stats.f.sf(value, df_numerator, df_denominator),
        1e-8,
        1e-280,
    )
    assert_allclose(
        distributions.compute_chi_squared_p_value(value, df_numerator),
        stats.chi2.sf(value, df_numerator),
        1e-9,
    )
    assert_allclose(
        distributions.compute_t_critical(0.95, df_numerator), stats.t.ppf(0.975, df_numerator), 1e-9
    )


@pytest.mark.parametrize("kind", ["none", "sigma", "weights", "1/y", "1/y^2", "1/x", "1/x^2"])
def test_95_percent_intervals_cover_95_percent(kind):
    rng = np.random.default_rng(5)
    x = np.linspace(1, 10, 12)
    trial_count = 500
    sigma_functions = {"none": lambda x: 0.1 + 0 * x, "1/y": lambda x: 0.05 * (3 + 2 * x) ** 0.5}
    sigma_functions |= {"1/y^2": lambda x: 0.03 * (3 + 2 * x), "1/x": lambda x: 0.1 * x**0.5}
    sd = sigma_functions.get(kind, lambda x: 0.05 * x)
    options, reading = {
        "none": ({}, {}),
        "sigma": ({"sigma": sd(x)}, {"new_sigma": sd(4)}),
        "weights": ({"weights": x**-2}, {"new_weight": 4**-2}),
    }.get(kind, ({"weights": kind}, {}))
    coverage_counts = np.zeros(4)
    for _ in range(trial_count):
        result = lsqgui.fit(x, 3 + 2 * x + rng.normal(0, sd(x)), **options)
        new_y = 11 + rng.normal(0, sd(4))
        prediction, inversion = (
            result.predictions([4], **reading),
            result.invert([new_y], **reading)[0],
        )
        pairs = (
            (result.ci[1], 2),
            (prediction.ci[0], 11),
            (prediction.pi[0], new_y),
            (inversion.ci[0], 4),
        )
        coverage_counts += [low <= true_value <= high for (low, high), true_value in pairs]
    assert (np.abs(coverage_counts / trial_count - 0.95) < 0.033).all()


def test_invert_returns_all_solutions():
    x = np.linspace(-2, 2, 21)
    two_solutions, no_solutions = lsqgui.fit(x, x * x + 0.001 * np.cos(40 * x), 2).invert([1, -1])
    assert_allclose(two_solutions.x, [-1, 1], atol=1e-3)
    assert (no_solutions.x.size, no_solutions.warnings[0].code) == (0, "no_solution")


def test_undefined_statistics_are_nan():
    assert np.isnan(lsqgui.fit([1, 2], [3, 5]).stderr).all()
    assert np.isnan(lsqgui.fit([1, 2, 3], [7, 7, 7]).r_squared)


def list_warning_codes(x, y, degree=1, **options):
    return [problem.code for problem in lsqgui.fit(x, y, degree, **options).warnings]


@needs_shared
def test_warnings_on_anscombes_quartet():
    data = read_csv_columns(SHARED / "files" / "anscombe.csv")
    actual_codes = [list_warning_codes(data[f"x{i}"], data[f"y{i}"]) for i in (1, 2, 3, 4)]
    assert actual_codes == [[], ["curvature"], ["influential_point"], ["influential_point"]]


def test_each_warning_is_raised_when_applicable():
    rng = np.random.default_rng(0)
    x = np.linspace(1, 10, 80)
    noise = rng.normal(size=80)
    assert list_warning_codes(x, x * x + noise) == ["curvature"]
    assert list_warning_codes(x, x + noise * x**1.5) == ["unequal_spread"]
    assert list_warning_codes(x, x + noise + 60 * (x == 10)) == ["influential_point"]
    assert list_warning_codes(x[:4], noise[:4], 3) == ["interpolation"]
    assert list_warning_codes(x[:16], noise[-16:], 12) == ["overfitting"]


@pytest.mark.parametrize(("count", "degree"), [(6, 1), (10, 1), (10, 3), (30, 2), (300, 1)])
def test_warnings_are_rare_on_well_specified_fits(count, degree):
    rng = np.random.default_rng(count)
    warning_count = 0
    for _ in range(200):
        x = rng.uniform(-1, 1, count)
        warning_count += bool(
            list_warning_codes(
                x, np.polyval(np.full(degree + 1, 3.0), x) + rng.normal(0, 0.1, count), degree
            )
        )
    assert warning_count <= 20
