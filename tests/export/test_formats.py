import csv
import hashlib
import io
import shlex
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtGui import QImage

from lsqgui.document import edits
from lsqgui.document.fitter import Fitter
from lsqgui.document.opening import open_document
from lsqgui.export import call
from lsqgui.export.rounding import format_with_error
from lsqgui.output.formats import FORMATS, ExportInput
from tests.reference import EXAMPLES

MODELS = [
    [],
    ["--degree", "4", "--ridge", "auto", "--sigma", "s"],
    ["--degree", "3", "--lasso", "0.1", "--hold-out", "1-3"],
    ["--model", "gaussian", "--loss", "huber", "--log-x", "--log-y"],
    ["--group", "g", "--share", "c1", "--invert", "3"],
    ["-x", "1", "-x", "s", "--predict", "1,2"],
]


@pytest.fixture
def path(table):
    rng = np.random.default_rng(0)
    x = np.arange(20.0) / 2
    return table(
        **{
            "=1+1": x,
            "<b>y</b>": x / 3 + rng.normal(size=20),
            "s": rng.uniform(1, 2, 20),
            "g": ["@a", "<i>"] * 10,
        }
    )


@pytest.mark.parametrize("options", MODELS, ids=" ".join)
def test_every_format_exports_every_fit_type(run, path, tmp_path, options):
    magic_bytes = {
        ".png": b"\x89PNG",
        ".pdf": b"%PDF",
        ".xlsx": b"PK",
        ".lsq": b"PK",
        ".svg": b"<?xml",
    }
    for name, output_format in FORMATS.items():
        output = tmp_path / f"out{output_format.suffix}"
        assert (
            run("fit", path, "-y", 2, *options, "--format", name, "-o", output, "--dpi", 50)[0] == 0
        )
        assert (
            output.read_bytes().startswith(magic_bytes.get(output_format.suffix, b""))
            and output.stat().st_size > 20
        )


@pytest.mark.parametrize("name", ["csv", "points", "curve"])
def test_csv_cells_are_escaped_against_formula_injection(run, path, name):
    cells = {
        c
        for row in csv.reader(io.StringIO(run("fit", path, "--group", "g", "--format", name)[1]))
        for c in row
    }
    assert {"'=1+1", "'@a"} <= cells and not any(cell.startswith(("=", "@")) for cell in cells)


def test_points_csv_contains_fitted_values_and_status(run, path):
    rows = list(
        csv.DictReader(io.StringIO(run("fit", path, "--exclude", 1, "--format", "points")[1]))
    )
    x, y, fitted = (
        np.array([float(row[key]) for row in rows]) for key in ("'=1+1", "<b>y</b>", "fitted")
    )
    assert_allclose(fitted, np.polyval(np.polyfit(x[1:], y[1:], 1), x))
    assert [row["status"] for row in rows[:2]] == ["excluded", "included"]


def test_report_lists_source_hash_and_edits(qapp, path):
    document = open_document(path, {"exclude": 5})
    original_text = document.table.columns[1].get_cell_text(2)
    edits.set_numbers(2, {1: 99.5}).apply(document)
    html = FORMATS["html"].export(ExportInput(Fitter(document).fit_all()))
    assert "<b>y" not in html and "&lt;b&gt;y" in html
    for expected in (
        hashlib.sha256(path.read_bytes()).hexdigest(),
        f"{original_text} → 99.5",
        "1 edited, 1 excluded",
    ):
        assert expected in html


def test_figures_have_requested_size_and_escaped_text(run, path, tmp_path):
    for name in ("f.png", "f.svg"):
        run(
            "fit",
            path,
            "-o",
            tmp_path / name,
            "--size",
            12.7,
            5.08,
            "--dpi",
            100,
            "--title",
            "<b>&",
            "--equation",
        )
    image = QImage(str(tmp_path / "f.png"))
    assert (image.width(), image.height(), image.pixelColor(0, 0).name()) == (500, 200, "#ffffff")
    assert "<b>&" in "".join(ElementTree.parse(tmp_path / "f.svg").getroot().itertext())


def test_vector_figure_size_is_bounded(qapp):
    from lsqgui.document.examples import generate_synthetic_document

    subject = ExportInput(
        Fitter(generate_synthetic_document("x^2", 1_000_000, 0, 1, 0.1, 0)).fit_all()
    )
    assert all(len(FORMATS[name].export(subject)) < 300_000 for name in ("svg", "pdf"))


@pytest.mark.parametrize(
    "options",
    [
        {
            "degree": 3,
            "ridge": 0.5,
            "intercept": False,
            "exclude": "2-3",
            "range": "-1:400",
            "predict": [-5.0],
        },
        {
            "model": "-a*x^2 + b",
            "bound": {"a": (None, 0)},
            "fix": {"b": 1},
            "weights": "1/x",
            "level": 0.9,
        },
    ],
)
def test_exported_command_and_call_reproduce_fit(fit_json, options):
    fits = Fitter(open_document(EXAMPLES / "tax.csv", options)).fit()
    expected = fits[0].result.coefficients.tolist()
    assert [
        p["value"]
        for p in fit_json(*shlex.split(call.export_shell_command(fits))[2:])["parameters"]
    ] == expected
    exec(call.export_python_call(fits), namespace := {})
    assert namespace["result"].coefficients.tolist() == expected


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (0.0486777, 0.003634, "0.0487 ± 0.0036"),
        (50437.5, 4770.9, "50400 ± 4800"),
        (1.2345e-9, 9.96e-11, "1.23e-9 ± 1.0e-10"),
        (2.5, np.nan, "2.5"),
    ],
)
def test_values_are_rounded_to_their_errors(value, error, text):
    assert format_with_error(value, error) == text
