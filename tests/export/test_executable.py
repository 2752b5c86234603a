"""Each executable export is executed and must reproduce the fitted curve."""

import re
import shutil
import subprocess

import mpmath
import numpy as np
import openpyxl
import pytest

from lsqgui import FitError
from lsqgui.data.table import Column, Table
from lsqgui.document.document import Document
from lsqgui.document.fitter import Fitter
from lsqgui.document.opening import apply_options
from lsqgui.engine.expression.parse import parse_model
from lsqgui.engine.expression.tree import Program, list_parameter_names
from lsqgui.engine.models.library import LIBRARY
from lsqgui.export import code, excel, latex, workbook

INJECTION_LABEL = '=1+1 <b> */ "q" %_\n??/ coding: rot13 \\'


def fit_columns(x, y, **options):
    columns = [
        Column(f"{INJECTION_LABEL}{j}", c.copy())
        for j, c in enumerate([*np.reshape(x, (len(y), -1)).T, y])
    ]
    document = Document.from_table(Table(columns))
    apply_options(document, {"x": range(1, len(columns)), "y": len(columns)} | options)
    return Fitter(document).fit()


@pytest.fixture(scope="module")
def fits():
    rng = np.random.default_rng(0)
    x = np.linspace(0.5, 10, 40)
    library_fits = []
    noise = rng.normal(0, 0.003, 40)
    for model in LIBRARY:
        tree = parse_model(model.formula)
        library_fits.append(
            fit_columns(
                x,
                Program([tree], list_parameter_names(tree))([x], model.example)[0] + noise,
                model=model.name,
            )
        )
    mixed_formula = "-x^2*a + b*abs(x-5)*sign(x-3) + c*min(x,4)/2 + d*log10(x)*atan(x)"
    mixed_formula += " + f*max(sqrt(x),2) + g*log2(x)"
    return [
        *library_fits,
        fit_columns(x, np.sin(x), model=mixed_formula),
        fit_columns(x - 0.5, 1 / (1 + 9 / x**2) + noise, model="4pl"),
        fit_columns(x * 100, (x > 5) + noise, model="logistic", fix={"k": 3}),
        fit_columns(x + 2000, np.exp(-x) + noise, model="exponential-decay"),
        fit_columns(x + 2_460_000, np.sin(x) + noise, model="sine"),
        fit_columns(x, x**2 + 1e-3 * x**4 + noise, model="weibull"),
        fit_columns(x, np.sin(x), model="a*sinc(x-0.5)+b*gamma(x/4)+c*j0(x)+d*j1(x)+f*ln(1+x/1e9)"),
        fit_columns(x, np.sin(x), model="a*x/sqrt(10^23)+b*99999999999*99999999999"),
        fit_columns(x, np.exp(-((x - 5) ** 2)), model="a*sech((x-5)*200)^2+b*sech(x-5)"),
        fit_columns(x, noise, degree=0),
        fit_columns(x + 2000, np.sin(x), degree=6),
        fit_columns(x * 1e7 + 1.7e12, np.sin(x), degree=3),
        fit_columns(x, noise, degree=25),
        fit_columns(rng.uniform(1, 2, (40, 2)), noise, degree=2),
    ]


def get_test_points(fit):
    return fit[0].series.get_x()[::3]


def assert_reproduces(values, fits):
    for actual, fit in zip(values, fits, strict=True):
        expected = fit[0].result.curve(get_test_points(fit))
        assert np.abs(np.array(actual, float) - expected).max() <= 1e-9 * np.ptp(
            fit[0].series.get_y()
        ), fit[0].result.spec


def require_executable(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def test_python_export_reproduces_curve(fits):
    values = []
    for fit in fits:
        exec(compile(code.export_python(fit).encode(), "export", "exec"), namespace := {})
        values.append(namespace["fitted_curve"](*get_test_points(fit).T))
    assert_reproduces(values, fits)


def test_c_export_reproduces_curve(fits, tmp_path):
    parts = [code.export_c(fit).replace("fitted_curve", f"f{i}") for i, fit in enumerate(fits)]
    calls = (
        "".join(f'printf("%.17g ", f{i}({str(x)[1:-1]}));' for x in get_test_points(fit).tolist())
        + 'puts("");'
        for i, fit in enumerate(fits)
    )
    (tmp_path / "a.c").write_text(
        "".join(parts) + f"#include <stdio.h>\nint main(void){{{''.join(calls)}}}", "utf-8"
    )
    subprocess.run(
        [require_executable("cc"), "-std=c99", "-Wall", "-Werror", "a.c", "-lm", "-o", "a.exe"],
        cwd=tmp_path,
        check=True,
    )
    assert_reproduces(
        map(str.split, subprocess.check_output(tmp_path / "a.exe", text=True).splitlines()), fits
    )


def test_matlab_export_reproduces_curve(fits, tmp_path):
    script = ""
    for i, fit in enumerate(fits):
        (tmp_path / f"f{i}.m").write_text(
            code.export_matlab(fit).replace("fitted_curve", f"f{i}"), "utf-8"
        )
        script += (
            f"printf('%.17g ', f{i}({str(get_test_points(fit).T.tolist())[1:-1]})); disp('');\n"
        )
    (tmp_path / "main.m").write_text(script)
    output = subprocess.check_output(
        [require_executable("octave-cli"), "-qf", "main.m"], cwd=tmp_path, text=True
    )
    assert_reproduces(map(str.split, output.splitlines()), fits)


def recalculate_workbook(book, directory):
    """Recalculate `book` in LibreOffice. openpyxl saves no cached formula values."""
    book.save(directory / "in.xlsx")
    profile = f"-env:UserInstallation={(directory / 'profile').as_uri()}"
    command = [
        require_executable("soffice"),
        profile,
        "--headless",
        "--convert-to",
        "xlsx",
        "--outdir",
        "out",
        "in.xlsx",
    ]
    subprocess.run(command, cwd=directory, check=True, capture_output=True)
    return openpyxl.load_workbook(directory / "out" / "in.xlsx", data_only=True)


def test_excel_export_reproduces_curve(fits, tmp_path):
    book = openpyxl.Workbook()
    count = len(get_test_points(fits[0]))
    points = [(fit, x) for fit in fits for x in get_test_points(fit).tolist()]
    for row, (fit, x) in enumerate(points, 1):
        text = excel.export_excel(fit).strip().replace("A2", f"A{row}").replace("B2", f"B{row}")
        book.active.append([*x, 0][:2] + [text.replace("GAMMA", "_xlfn.GAMMA")])  # as in a file
    assert_reproduces(
        np.reshape(
            [cell.value for cell in recalculate_workbook(book, tmp_path).active["C"]], (-1, count)
        ),
        fits,
    )


def test_workbook_contains_formulas_and_literal_text(fits, tmp_path):
    (tmp_path / "book.xlsx").write_bytes(workbook.export_workbook([fits[1][0], fits[-4][0]]))
    book = openpyxl.load_workbook(tmp_path / "book.xlsx")
    assert book["Data_1"]["A1"].data_type == "s" and book["Data_1"]["C2"].data_type == "f"
    assert len(book["Fit_1"]._charts) == 1
    recalculated_book = recalculate_workbook(book, tmp_path)
    assert_reproduces(
        [[cell.value for cell in recalculated_book[f"Data_{i}"]["C"][1::3]] for i in (1, 2)],
        [fits[1], fits[-4]],
    )


def test_centred_form_is_exported_with_explanation(fits):
    assert "Plain powers" in code.export_python(fits[-4])
    assert "(x - 2005" in fits[-4][0].result.equation.text(full_precision=False)


def test_latex_is_balanced_and_keeps_text_in_comments(fits):
    for fit in fits:
        *comments, equation = latex.export_latex(fit).splitlines()
        assert all(line.startswith("% ") for line in comments)
        assert equation.count("{") - equation.count("\\{") == equation.count("}")
        assert equation.count("\\left") == equation.count("\\right")


def translate_latex(text):
    """Convert LaTeX `text` to a Python expression, using only standard mathematical notation."""
    replacements = {
        r"\\left\\\{\\begin\{array\}\{ll\}(.*?) & (.*?) \\\\ (.*?) & \\mbox\{otherwise\}"
        r"\\end\{array\}\\right\.": r"where(\2, \1, \3)",
        r"\\left\|": "abs(",
        r"\\right\|": ")",
        r"\\left|\\right": "",
        r"\\mathrm\{(\w+)\}": r"\1",
        r"\\log_\{?(\d+)\}?": r"log\1",
        r"\\cdot|\\times": "*",
        r"_\{(\d)\}|_(\d)": r"\1\2",
        r"\^": "**",
    }
    for pattern, replacement in replacements.items():
        text = re.sub(pattern, replacement, text)
    while "{" in text:  # the innermost groups first
        text = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", text)
        text = re.sub(r"(\*\*|\\sqrt)\{([^{}]*)\}", r"\1(\2)", text)
    return text.replace("\\", "")


@mpmath.workdps(300)
def test_latex_evaluates_to_the_curve(fits):
    functions = vars(mpmath) | {"Gamma": mpmath.gamma, "J0": mpmath.j0, "J1": mpmath.j1}
    functions |= {"where": lambda condition, if_true, if_false: if_true if condition else if_false}
    functions |= {"sinc": mpmath.sincpi, "log2": lambda x: mpmath.log(x, 2)}
    for fit in fits:
        text = latex.export_latex(fit).splitlines()[-1].removeprefix(r"\[ y = ").removesuffix(r"\]")
        x = get_test_points(fit)[1:]
        for row, expected in zip(x.tolist(), fit[0].result.curve(x)):
            variables = dict(zip(("x", "x1", "x2"), map(mpmath.mpf, (row[0], *row))))
            error = eval(translate_latex(text), functions | variables) - expected
            assert abs(error) < 2e-3 * np.ptp(fit[0].series.get_y()), text


def test_matlab_file_is_callable_by_name_for_every_series(run, table, tmp_path):
    path = table(x=[0, 1, 2], p=[1, 3, 5], q=[0, 5, 10])
    assert run("fit", path, "-y", "p", "-y", "q", "-o", tmp_path / "lines.m")[0] == 0
    script = "printf('%g ', lines([3 4], 2), lines([3 4]))"
    process = subprocess.run(
        [require_executable("octave-cli"), "-qf", "--eval", script],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert process.stdout.split() == ["15", "20", "7", "9", "15", "20"]
    assert "does not agree" not in process.stderr
    status, _, messages = run("fit", path, "-o", tmp_path / "my-fit.m")
    assert status == 2 and "my_fit" in messages


def test_formula_exceeding_excel_length_limit(tmp_path):
    rng = np.random.default_rng(0)
    fit = fit_columns(rng.uniform(2000, 2001, (300, 18)) / 3, rng.normal(size=300), degree=2)
    with pytest.raises(FitError, match="8192"):
        excel.export_excel(fit)
    (tmp_path / "a.xlsx").write_bytes(workbook.export_workbook(fit))
    cell = openpyxl.load_workbook(tmp_path / "a.xlsx")["Data"]["T2"]
    assert cell.data_type == "n" or len(cell.value) <= 8192


def test_workbook_contains_predictions_and_inversions(run, table, tmp_path):
    path = table(x=[0, 1, 2, 3], y=[0.1, 1.9, 3.9, 6.1])
    assert run("fit", path, "--predict", 2.25, "--invert", 1.5, "-o", tmp_path / "a.xlsx")[0] == 0
    rows = {row[0]: row[1] for row in openpyxl.load_workbook(tmp_path / "a.xlsx")["Fit"].values}
    assert (rows[2.25], rows[1.5]) == pytest.approx((4.5, 0.75))
