"""Formulas, robust losses, multiple predictors, sweeps and projects, each against a baseline."""

import json
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from scipy.optimize import curve_fit
from sklearn.linear_model import RidgeCV

import lsqgui
from lsqgui.document.examples import generate_synthetic_document
from lsqgui.document.fitter import Fitter
from lsqgui.document.opening import open_document
from lsqgui.engine.sample import Points
from lsqgui.engine.solvers.sweep import Design, FactoredDesign
from lsqgui.engine.spec import Spec
from lsqgui.output import formats
from lsqgui.output.batch import rank_series
from tests.benchmarks.common import (
    format_milliseconds,
    generate_data,
    measure_seconds,
    print_header,
    print_row,
)
from tests.reference import SHARED, read_csv_columns


def compare_durations(name, function, baseline_name="", *baselines):
    duration = measure_seconds(function)
    baseline_duration = min(map(measure_seconds, baselines), default=0)
    print_row(
        name,
        format_milliseconds(duration),
        baseline_name,
        *(
            [format_milliseconds(baseline_duration), f"{baseline_duration / duration:.1f}×"]
            if baselines
            else ["", ""]
        ),
    )


def create_fit_task(*arguments, **options):
    return lambda: lsqgui.fit(*arguments, **options).stderr


def benchmark_formulas():
    x, y, _ = generate_data(10**6, "random")
    noise = (y - np.sin(x)) / 3
    for model, curve, true_parameters in (
        ("decay", lambda x, a, k, c: a * np.exp(-k * x) + c, np.array([3, 0.7, 1])),
        (
            "gaussian",
            lambda x, a, m, s, c: a * np.exp(-(((x - m) / s) ** 2) / 2) + c,
            np.array([3, 4, 0.8, 1]),
        ),
    ):
        y = curve(x, *true_parameters) + noise
        compare_durations(
            f"{model}, 10⁶ rows, no starts",
            create_fit_task(x, y, model=model),
            "`curve_fit`, starts 10% off",
            partial(curve_fit, curve, x, y, true_parameters * 1.1),
        )
    if SHARED.exists():
        durations = []
        for name, case in json.loads((SHARED / "nist" / "certified.json").read_text()).items():
            if case["kind"] == "nonlinear":
                table = read_csv_columns(SHARED / "nist" / f"{name}.csv")
                x = np.column_stack([table[column] for column in case["x"]])
                durations.append(
                    measure_seconds(create_fit_task(x, table[case["y"]], model=case["formula"]), 0)
                )
        print_row(
            "NIST nonlinear: median, worst",
            f"{format_milliseconds(np.median(durations))}, {format_milliseconds(max(durations))}",
            "",
            "",
            "",
        )


def benchmark_robust_losses():
    x, y, _ = generate_data(10**5, "random")
    y[::20] += 5
    design = np.vander(x, 4)
    norms = sm.robust.norms
    for loss, norm in (("huber", norms.HuberT), ("bisquare", norms.TukeyBiweight)):
        compare_durations(
            f"{loss} cubic, 10⁵ rows",
            create_fit_task(x, y, 3, loss=loss),
            "`RLM`",
            lambda n=norm: sm.RLM(y, design, n()).fit().bse,
        )
    compare_durations(
        "absolute cubic, 10⁵ rows",
        create_fit_task(x, y, 3, loss="absolute"),
        "`QuantReg`",
        lambda: sm.QuantReg(y, design).fit().bse,
    )


def benchmark_linear_fits():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(10**6, 10))
    y = x.sum(axis=1) + rng.normal(size=len(x))
    design = sm.add_constant(x)
    compare_durations(
        "10⁶ rows, 10 predictors",
        create_fit_task(x, y),
        "`lstsq`, `OLS`",
        partial(np.linalg.lstsq, design, y),
        lambda: sm.OLS(y, design).fit().bse,
    )
    x, y, _ = generate_data(10_000, "random")
    ridges = np.geomspace(1e-8, 100, 50)
    powers = np.vander(x / 5 - 1, 16, increasing=True)
    compare_durations(
        "16 degrees by 50 λ, 10⁴ rows",
        lambda: FactoredDesign(Design(Points(x[:, None], y, None), Spec(), 15)).compute_error_grid(
            range(16), ridges
        ),
        "`RidgeCV` for each degree",
        lambda: [RidgeCV(ridges).fit(powers[:, 1 : degree + 1], y) for degree in range(1, 16)],
    )
    sample = lsqgui.fit(*generate_data(200, "random")[:2]).sample
    compare_durations("ranking the library, 200 rows", lambda: list(rank_series(sample, Spec())))
    x = np.linspace(-1, 1, 100_000)
    for solver in ("gd", "adam"):
        compare_durations(
            f"cubic by {solver}, 10⁵ rows",
            create_fit_task(
                x, np.sin(2 * np.pi * x) + rng.normal(0, 0.1, len(x)), 3, solver=solver
            ),
        )


def benchmark_projects():
    subject = formats.ExportInput(
        Fitter(generate_synthetic_document("x", 10**6, 0, 1, 0.1, 0)).fit_all()
    )
    with tempfile.TemporaryDirectory() as directory:
        path = str(Path(directory) / "big.lsq")
        compare_durations(
            "saving a project, 10⁶ rows",
            lambda: formats.write_export(path, formats.FORMATS["lsq"].export(subject), []),
        )
        compare_durations("opening it", partial(open_document, path, {}))


def run():
    warnings.simplefilter("ignore")
    print_header("work", "lsqgui, ms", "peer", "ms", "ratio")
    for benchmark in (
        benchmark_formulas,
        benchmark_robust_losses,
        benchmark_linear_fits,
        benchmark_projects,
    ):
        benchmark()
