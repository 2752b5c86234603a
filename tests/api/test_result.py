"""What a result offers, and that arrays, files and the window agree."""

import inspect
import pickle
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import lsqgui
from lsqgui.api.fitting import FileOptions, ModelOptions
from lsqgui.document.fitter import Fitter
from lsqgui.engine.options import SPEC_OPTIONS
from tests.api.test_functions import NOISE, X, decay, voigt

Y = decay(X, 1, 2.5, 3) + NOISE


def test_parameters_by_name_match_linregress():
    expected, slope = stats.linregress(X, Y), lsqgui.fit(X, Y).parameters["c1"]
    assert (slope.value, slope.stderr) == pytest.approx((expected.slope, expected.stderr))
    assert slope.ci == pytest.approx(stats.t.interval(0.95, 58, expected.slope, expected.stderr))


def test_arrays_and_files_give_the_same_record_and_summary(table, fit_json, run):
    frame = pd.DataFrame({"t": X, "counts": Y, "error": 0.02 + X / 100})
    path, words = table(**frame), ("--model", "decay", "--sigma", "error", "--exclude", "3")
    result = lsqgui.fit(frame.t, frame.counts, model="decay", sigma=frame.error, exclude=[2])
    assert result.to_dict() == fit_json(path, *words) | {"file": ""}
    assert result.format_summary().splitlines()[1:] == run("fit", path, *words)[1].splitlines()[1:]


@pytest.mark.parametrize(
    "options",
    [
        {"degree": 3},
        {"degree": 3, "lasso": 0.01},
        {"degree": 2, "solver": "adam"},
        {"model": "decay", "loss": "huber"},
        {"model": "a*erf(x/w)+c", "weights": "1/y"},
        {"model": "gaussian", "sigma": 0.1, "x_sigma": 0.01},
        {"model": lambda x, a, k: a * np.exp(-k * x)},
        {"model": voigt},
        {"model": "decay", "group": np.arange(60) % 2, "share": "k"},
    ],
    ids=lambda options: "+".join(options),
)
def test_result_survives_pickling(options):
    result = lsqgui.fit(X + 3, Y, **options)
    result = result[0] if isinstance(result, list) else result
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()
    assert_array_equal(pickle.loads(pickle.dumps(result)).predict(X), result.predict(X))


def test_result_is_independent_of_the_callers_arrays_and_read_only():
    x, y = X.copy(), Y.copy()
    result = lsqgui.fit(x, y)
    x[:], y[:] = 0, 0
    assert_allclose(result.residuals, Y - np.polyval(np.polyfit(X, Y, 1), X))
    for array in (result.coefficients, result.stderr, result.residuals, result.leverage):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


@pytest.mark.parametrize("zone", [None, "Asia/Shanghai"])
def test_datetimes_are_the_time_since_the_first(zone):
    dates = pd.Series(pd.date_range("2024-01-01 08:00", periods=10, freq="D", tz=zone), name="when")
    result = lsqgui.fit(dates, 3 + 2 * np.arange(10.0), range=(dates[1], None))
    assert (result.coefficients, result.n) == (pytest.approx([3, 2]), 9)
    assert result.predict(dates[4:6]) == pytest.approx([11, 13])
    assert result.predict(dates[4]) == pytest.approx(11)
    assert result.to_dict()["time"]["x"]["unit"] == "days"


def test_durations_and_dates_in_a_list():
    hours = np.array([0, 2, 5], "timedelta64[h]")
    assert lsqgui.fit(hours, [1, 5, 11]).coefficients == pytest.approx([1, 2])
    days = [pd.Timestamp(2024, 1, day).date() for day in (1, 3, 6)]
    assert lsqgui.fit(days, [1, 5, 11]).coefficients == pytest.approx([1, 2])


@pytest.mark.parametrize(
    "group", [[1, 1, 1, np.nan, 2, 2, 2], ["a", "a", "a", None, "b", "b", "b"], ["a"] * 7]
)
def test_groups_are_the_same_for_arrays_and_files(group, table):
    x, y = np.arange(7.0), [1, 2, 4, 9, 3, 5, 6]
    cells = ["" if label is None or label != label else label for label in group]
    from_file = lsqgui.fit_file(table(x=x, y=y, g=cells), group="g")
    from_arrays = lsqgui.fit(x, y, group=group)
    assert [r.rss for r in from_arrays] == [r.rss for r in from_file]
    assert [r.n for r in from_arrays] == ([7] if len(set(group)) == 1 else [3, 3])


def test_nested_lists_are_several_series():
    results = lsqgui.fit([0, 1, 2], [[1, 0], [3, 5], [5, 10]])
    assert [result.coefficients[1] for result in results] == [2, 5]


def test_too_many_groups_and_bad_indices_are_named():
    with pytest.raises(lsqgui.FitError, match="limit is 50"):
        lsqgui.fit(X, Y, group=np.arange(60))
    with pytest.raises(lsqgui.FitError, match="hold_out index 99 is out of range for 60 rows"):
        lsqgui.fit(X, Y, hold_out=[99])


def test_repr_and_notebook_table_match_digits_and_warn():
    result = lsqgui.fit([0, 1, 2, 3], [0.1, 1.9, 3.9, 6.1])
    assert "c1 = 2.000 ± 0.063" in repr(result)
    assert re.search(r">2\.000<.*>0\.063<", result._repr_html_())
    curved = lsqgui.fit(X, X**2 + NOISE)
    assert "residuals curve" in repr(curved) and "residuals curve" in curved._repr_html_()


def test_saved_figure_shows_its_own_series_only(qapp, tmp_path):
    frame = pd.DataFrame({"time": X, "first": Y, "second": 2 * Y})
    result = lsqgui.fit(frame.time, frame[["first", "second"]], model=decay)[1]
    result.save_figure(tmp_path / "a.svg", title="Run 1")
    texts = " ".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext()).split()
    assert {"time", "second", "Run"} <= set(texts) and "first" not in texts
    grouped = lsqgui.fit(X, Y, group=np.where(X < 5, "early", "late"))[1]
    grouped.save_figure(tmp_path / "b.svg")
    assert "early" not in (tmp_path / "b.svg").read_text("utf-8")


def test_plot_fit_draws_the_points_and_the_curve():
    result = lsqgui.fit(pd.Series(X, name="cost ($) per $"), Y, model=decay)
    ax = result.plot_fit(Figure().subplots())
    points, curve = ax.lines
    assert_array_equal(points.get_ydata(), Y)
    assert_allclose(curve.get_ydata(), decay(curve.get_xdata(), *result.coefficients))
    assert ax.get_xlabel() == "cost ($) per $"


@pytest.mark.parametrize("model", ["decay", decay, voigt])
def test_document_of_a_result_repeats_its_fit(model):
    result = lsqgui.fit(X, Y, model=model, exclude=[4], weights="1/x")
    assert Fitter(result.copy_document()).fit()[0].result.rss == pytest.approx(result.rss)


def test_every_keyword_is_typed_and_documented():
    parameters = inspect.signature(lsqgui.fit).parameters
    assert SPEC_OPTIONS | ModelOptions.__annotations__.keys() <= parameters.keys()
    for name, parameter in parameters.items():
        assert parameter.annotation is not parameter.empty
        assert re.search(rf"^ +{name}: ", lsqgui.fit.__doc__, re.MULTILINE), name


def test_every_option_of_the_window_is_a_typed_keyword(run):
    flags = re.findall(r"(?m)^ +--([a-z-]+)", run("--help")[1])
    names = {flag.replace("-", "_") for flag in flags} - {"version", "no_cross_terms"}
    assert len(names) > 30 and names <= FileOptions.__annotations__.keys()
