import csv
import io
import json
import shlex
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lsqgui
from tests.reference import EXAMPLES, ROOT, load_cases

TAX = EXAMPLES / "tax.csv"


@pytest.mark.parametrize(("name", "case"), load_cases("examples/expected.json"))
def test_worked_examples(name, case, fit_json):
    record = fit_json(EXAMPLES / name, *shlex.split(case["options"]))
    assert_allclose([p["value"] for p in record["parameters"]], case["coefficients"], rtol=1e-9)


def test_json_output_matches_schema(fit_json):
    record = fit_json(TAX, "--predict", 500, "--predict", "-1e2", "--invert", 10, "--invert", 99)
    x, y = np.loadtxt(TAX, delimiter=",", skiprows=1).T
    assert (record["x"], record["y"], record["n"], record["dof"]) == (
        ["retail_sales"],
        "business_tax",
        9,
        7,
    )
    assert_allclose(
        [p["y"] for p in record["predictions"]], np.polyval(np.polyfit(x, y, 1), [500, -100])
    )
    assert [len(inversion["solutions"]) for inversion in record["inversions"]] == [1, 0]
    assert [w["code"] for w in record["warnings"]] == ["extrapolation", "no_solution"]
    assert fit_json(TAX, "--degree", 8)["parameters"][0]["stderr"] is None


def test_ridge_has_no_confidence_interval(fit_json):
    record = fit_json(TAX, "--ridge", 1, "--predict", 300)
    assert record["parameters"][0]["ci"] is record["predictions"][0]["ci"] is None
    assert len(record["predictions"][0]["variability"]) == 2


def test_exclude_range_and_compute_options(fit_json):
    x, y = np.loadtxt(TAX, delimiter=",", skiprows=1).T
    record = fit_json(
        TAX, "--exclude", "2,4-5", "--range", ":400", "--compute", "g = ln(y)", "-y", "g"
    )
    included_rows = [0, 2, 5, 6, 7]
    assert record["excluded"] == 3
    assert_allclose(
        [p["value"] for p in record["parameters"]],
        np.polyfit(x[included_rows], np.log(y[included_rows]), 1)[::-1],
    )


def test_predictions_accept_dates(fit_json, table):
    path = table(day=["2025-03-01", "2025-03-03", "2025-03-07"], y=[1, 5, 13])
    record = fit_json(path, "--predict", "11 March 2025")
    assert record["time"] == {"x": {"origin": "2025-03-01", "unit": "days"}}
    assert record["predictions"][0]["y"] == pytest.approx(21)


def test_groups_and_several_predictors(fit_json, table):
    a, b = np.random.default_rng(0).uniform(size=(2, 12))
    path = table(kind=["p", "q"] * 6, a=a, b=b, y=1 + 2 * a + np.tile([3, 5], 6) * b)
    records = fit_json(path, "-x", "A", "-x", "b", "-y", 4, "--group", "kind", "--predict", "1,1")
    assert [(record["series"], round(record["predictions"][0]["y"], 9)) for record in records] == [
        ("p", 6),
        ("q", 8),
    ]
    assert [p["term"] for p in records[0]["parameters"]] == ["1", "a", "b"]


@pytest.mark.parametrize(
    ("arguments", "expected_status", "expected_message"),
    [
        (["nothing.csv"], 1, "Cannot open"),
        ([TAX, "--degree", 12], 1, "distinct x"),
        ([TAX, "-x", "profit"], 1, "retail_sales, business_tax"),
        ([TAX, "--solver", "gd", "--learning-rate", 9], 1, "diverged"),
        ([TAX, "--degree", 99], 2, "0 to 30"),
        ([TAX, "--model", "ax+b"], 2, "a*x+b"),
        ([TAX, "--format", "png"], 2, "-o PATH"),
        ([TAX, "--frobnicate"], 2, "unrecognized"),
    ],
)
def test_exit_status_and_message(run, arguments, expected_status, expected_message):
    actual_status, _, messages = run("fit", *arguments)
    assert actual_status == expected_status and expected_message in messages


def test_unexpected_exception_prints_message_and_logs_traceback(run, monkeypatch, home):
    monkeypatch.setattr("lsqgui.cli.commands.open_document", lambda *_: 1 / 0)
    status, _, messages = run("fit", TAX)
    assert status == 1 and "errors.log" in messages and "Traceback" not in messages
    assert "ZeroDivisionError" in (home / "errors.log").read_text()


def test_input_file_is_not_overwritten(run, table):
    path = table(x=[1, 2, 3], y=[1, 2, 4])
    original_bytes = path.read_bytes()
    assert run("fit", path, "-o", path.parent / "." / path.name)[0] == 1
    assert path.read_bytes() == original_bytes


@pytest.mark.parametrize("count", [2, 120])
def test_batch_continues_after_unreadable_file(table, tmp_path, count):
    paths = [table(f"{i}.csv", x=[0, 1, 2], y=[0, i, 2 * i]) for i in range(1, count + 1)]
    paths.insert(1, tmp_path / "absent.csv")
    process = subprocess.run(
        [sys.executable, "-m", "lsqgui", "fit", *paths, "--format", "csv"],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    rows = list(csv.DictReader(io.StringIO(process.stdout)))
    assert process.returncode == 1 and "Cannot open" in rows.pop(1)["error"]
    assert [float(row["c1"]) for row in rows] == list(range(1, count + 1))


def test_rank_command_lists_true_model_first(run, table):
    x = np.linspace(0, 9, 60)
    path = table(x=x, y=np.sin(3 * x) + np.random.default_rng(0).normal(0, 0.05, 60))
    assert json.loads(run("rank", path, "--format", "json")[1])[0]["model"] == "sine"


def test_standard_input_is_fitted_without_loading_qt():
    script = "import sys, lsqgui.cli as c; c.main(['fit', '-']); sys.exit('PySide6' in sys.modules)"
    process = subprocess.run(
        [sys.executable, "-c", script], input=b"1;3\n2;5\n3;7\n", cwd=ROOT, capture_output=True
    )
    assert process.returncode == 0 and "y = 1 + 2·x" in process.stdout.decode()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("display", [{}, {"DISPLAY": ":9876"}])
def test_missing_display_prints_error_message(display):
    process = subprocess.run(
        [sys.executable, "-m", "lsqgui"], env=display, cwd=ROOT, capture_output=True, text=True
    )
    assert process.returncode == 1 and process.stderr.startswith("lsqgui: Th")


def test_fit_file_accepts_options_as_keywords():
    x, y = np.loadtxt(TAX, delimiter=",", skiprows=1).T
    assert_allclose(
        lsqgui.fit_file(TAX, degree=2, exclude=[1]).coefficients, np.polyfit(x[1:], y[1:], 2)[::-1]
    )
