import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lsqgui
from lsqgui.engine.live import LiveFit
from lsqgui.engine.sample import Sample
from lsqgui.engine.spec import Spec
from tests.reference import SHARED, count_correct_digits, fit_exactly, load_cases, read_csv_columns

SPACINGS = {
    "even": lambda rng, n: np.linspace(0, 10, n),
    "epoch milliseconds": lambda rng, n: 1.7e12 + np.sort(rng.integers(0, 10**8, n)),
    "near 1e-9": lambda rng, n: rng.uniform(1e-9, 2e-9, n),
    "8 decades": lambda rng, n: np.geomspace(1e-4, 1e4, n),
    "clustered": lambda rng, n: np.arange(n) % 3 * 100 + rng.normal(0, 1e-2, n),
    "repeated": lambda rng, n: np.arange(n) % 8,
    "float32": lambda rng, n: rng.uniform(-5, 5, n).astype(np.float32),
}


@pytest.mark.parametrize(
    ("name", "case"), load_cases("nist/certified.json", lambda c: c["kind"] == "linear")
)
def test_nist_linear_sets_have_13_digits(name, case):
    data = read_csv_columns(SHARED / "nist" / f"{name}.csv")
    x = np.column_stack([data[column] for column in case["x"]])
    result = lsqgui.fit(x, data["y"], case["degree"] or 1, intercept=case["intercept"])
    assert count_correct_digits(result.coefficients, case["certified"]) >= 13
    assert count_correct_digits(result.stderr, case["certified_sd"]) >= 13
    assert result.r_squared == pytest.approx(float(case["r_squared"]), rel=1e-12)


@pytest.mark.parametrize("spacing", SPACINGS)
@given(
    seed=st.integers(0, 10**6),
    degree=st.integers(1, 6),
    offset=st.sampled_from([0, 1e9]),
    weighted=st.booleans(),
    intercept=st.booleans(),
)
def test_matches_rational_arithmetic(spacing, seed, degree, offset, weighted, intercept):
    rng = np.random.default_rng(seed)
    x = SPACINGS[spacing](rng, 24)
    y = offset + rng.normal(size=24)
    weights = 10 ** rng.uniform(-6, 6, 24) if weighted else None
    coefficients, errors, rss = fit_exactly(x, y, degree, weights, intercept)
    result = lsqgui.fit(x, y, degree, weights=weights, intercept=intercept)
    assert count_correct_digits(result.coefficients, coefficients) >= 13
    assert count_correct_digits(result.stderr, errors) >= 13
    assert count_correct_digits(result.rss, rss) >= 13


@pytest.mark.parametrize("spacing", SPACINGS)
@settings(max_examples=25)
@given(
    seed=st.integers(0, 10**6),
    degree=st.integers(1, 7),
    offset=st.sampled_from([0, 1e6]),
    signal=st.sampled_from([0, 1e5]),
    outlier=st.sampled_from([0, 1e7]),
    weighted=st.booleans(),
    intercept=st.booleans(),
)
def test_large_data_error_is_below_1e_6_stderr(
    spacing, seed, degree, offset, signal, outlier, weighted, intercept
):
    """Replicating all rows preserves the coefficients, so a small exact fit is the reference."""
    rng = np.random.default_rng(seed)
    x = SPACINGS[spacing](rng, 24)
    y = offset + signal * (x - x.min()) / np.ptp(x) + rng.normal(size=24)
    y[x.argmax()] += outlier
    weights = 10 ** rng.uniform(-6, 6, 24) if weighted else np.ones(24)
    coefficients, errors, rss = fit_exactly(x, y, degree, weights, intercept)
    replicated = np.tile([x, y, weights], 2000)
    result = lsqgui.fit(
        *replicated[:2], degree, weights=replicated[2] if weighted else None, intercept=intercept
    )
    assert (
        np.abs(result.coefficients - coefficients)
        < 1e-6 * result.stderr + 1e-15 * abs(coefficients)
    ).all()
    assert result.rss == pytest.approx(2000 * rss, rel=1e-7)
    stderr_scale = np.sqrt((24 - len(errors)) / result.dof)
    assert result.stderr == pytest.approx(stderr_scale * errors, rel=1e-7, abs=0)


def test_result_is_independent_of_input_mutation():
    x = np.arange(5.0)
    y = np.array([[0, 1.0, 0, 1, 0]] * 2).T
    sigma = np.ones(5)
    results = lsqgui.fit(x, y, 0, sigma=sigma)
    x[:], y[:], sigma[:] = 7, 8, 9
    for result in results:
        assert result.residuals == pytest.approx([-0.4, 0.6, -0.4, 0.6, -0.4])
        assert result.leverage == pytest.approx([0.2] * 5)


@pytest.mark.parametrize("count", [50, 5000, 40_000])
def test_incremental_fit_matches_full_refit_after_many_edits(count):
    rng = np.random.default_rng(count)
    x = rng.uniform(0, 10, (count, 1))
    live = LiveFit(Sample(x, np.sin(x[:, 0]) + rng.normal(0, 0.1, count), np.ones(count, bool)))
    spec = Spec(degree=4)
    for step in range(2000):
        rows = rng.integers(count, size=1)
        previous = live.sample[rows]
        if step % 100 == 0:
            live.update_rows(
                rows,
                Sample(previous.x + 1e12 * (step % 200 == 0), previous.y + 1e12, previous.used),
            )
            live.fit(spec, is_preview=True)
        live.update_rows(
            rows,
            Sample(
                previous.x + rng.normal(0, 0.1), previous.y + rng.normal(), rng.random(1) > 0.05
            ),
        )
        result = live.fit(spec)
    reference = LiveFit(live.sample.copy()).fit(spec)
    assert np.abs((result.coefficients - reference.coefficients) / reference.stderr).max() < 1e-7
    assert result.rss == pytest.approx(reference.rss, rel=1e-8)
    assert (result.n, *result.solution.domain) == (reference.n, *reference.solution.domain)


@pytest.mark.parametrize(
    ("x", "y", "options", "code"),
    [
        ([1, 2, 3, 4, 4], [1, 2, 3, 4, 5], {"degree": 5}, "too_few_x"),
        ([2, 2, 2], [1, 2, 3], {}, "constant_x"),
        ([], [], {}, "no_points"),
        ([1, 2, 3], [1, 2], {}, "bad_shape"),
        (["a", "b"], [1, 2], {}, "not_numbers"),
        ([1, 2, np.nan], [1, 2, 3], {}, "not_finite"),
        ([1, 2, 0], [1, 2, np.inf], {"degree": 0}, "not_finite"),
        ([1, 2, 3], [1, 2, 3], {"degree": 31}, "bad_degree"),
        ([1, 2, 3], [1, 2, 3], {"ridge": -1}, "bad_penalty"),
        ([1, 2, 3], [1, 2, 3], {"sigma": [1, 0, 1]}, "bad_weight"),
        ([1, 2, 3], [1, 2, 3], {"sigma": [1, np.nan, 1]}, "missing_weight"),
        ([0, 2, 3], [1, 2, 3], {"weights": "1/x"}, "bad_rule_weight"),
        ([1, 2, 3], [1e300, 1e300, 1e300], {"degree": 0}, "out_of_range"),
        ([1, 2, 3], [1, 2, 1e300], {"model": "power", "loss": "huber"}, "out_of_range"),
        ([1, 2, 3], [1, 2, 3], {"sigma": 1e-200}, "out_of_range"),
        ([1, 2, 3], [1, 2, 3], {"x_sigma": 1}, "x_errors_need_y_errors"),
    ],
)
def test_invalid_input_raises_expected_error_code(x, y, options, code):
    with pytest.raises(lsqgui.FitError) as exception_info:
        lsqgui.fit(x, y, **options)
    assert exception_info.value.code == code
    assert "{" not in str(exception_info.value)


@given(
    st.lists(
        st.tuples(*[st.sampled_from([0, 1, 2, -3.5, 7, 1e-9, 1e12, 1e300])] * 2),
        min_size=1,
        max_size=7,
    ),
    st.sampled_from(
        [
            {"degree": 0},
            {"degree": 2},
            {"degree": "auto"},
            {"model": "a*x", "fix": {"a": 1}},
            {"model": "decay"},
        ]
    ),
    st.sampled_from(
        [
            {},
            {"ridge": "auto"},
            {"loss": "absolute"},
            {"weights": "1/y"},
            {"sigma": 1, "x_sigma": 1},
        ]
    ),
)
def test_small_input_returns_fit_or_raises_fit_error(points, model, options):
    try:
        result = lsqgui.fit(*zip(*points), **model, **options)
    except lsqgui.FitError as error:
        assert error.message.endswith(".")
    else:
        assert np.isfinite(result.coefficients).all()
        assert not result.cv_error < 0 and all(warning.message for warning in result.warnings)


@pytest.mark.parametrize("options", [{}, {"intercept": False}, {"ridge": 0.5}])
@pytest.mark.parametrize("spacing", SPACINGS)
def test_degree_changes_from_cached_sums_match_full_refits(spacing, options):
    rng = np.random.default_rng(2)
    x = SPACINGS[spacing](rng, 200_000).astype(float)[:, None]
    y = 1e3 * np.sin(3 * (x[:, 0] - x.min()) / np.ptp(x)) + rng.normal(size=len(x))
    live = LiveFit(Sample(x, y, np.ones(len(y), bool)))
    for degree in (3, 4, 5, 2, 1, 5):
        result = live.fit(Spec(degree=degree, **options))
        reference = lsqgui.fit(x, y, degree, **options)
        absolute_error = np.abs(result.coefficients - reference.coefficients)
        assert (
            absolute_error < 1e-6 * reference.stderr + 1e-15 * abs(reference.coefficients)
        ).all()
        assert [result.rss, *result.stderr] == pytest.approx(
            [reference.rss, *reference.stderr], rel=1e-7
        )
        assert result.residuals[:50] == pytest.approx(reference.residuals[:50], abs=1e-6)
        live.precompute_next_degree()


@given(
    count=st.sampled_from([6, 11_000]),
    position=st.tuples(st.integers(0, 1), st.floats(0, 0.999)),
    value=st.sampled_from([np.nan, np.inf, -np.inf]),
    options=st.sampled_from(
        [{}, {"degree": 0}, {"degree": 3, "lasso": 1}, {"weights": "1/x"}, {"intercept": False}]
    ),
)
def test_non_finite_error_reports_column_and_row(count, position, value, options):
    table = np.random.default_rng(0).uniform(1, 2, (2, count))
    row = int(position[1] * count)
    table[position[0], row] = value
    with pytest.raises(lsqgui.FitError) as exception_info:
        lsqgui.fit(*table, **options)
    assert exception_info.value.code == "not_finite"
    assert exception_info.value.arguments == {"name": "xy"[position[0]], "row": row + 1}
