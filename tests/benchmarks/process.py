"""Process time and peak memory (as Linux reports it), from launch to a printed or drawn fit."""

import compileall
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.common import generate_data, print_header, print_row
from tests.reference import EXAMPLES, ROOT

FIT_ARGUMENTS = "-m", "lsqgui", "fit"
PANDAS_SCRIPT = """
import sys, numpy, pandas
table = pandas.read_csv(sys.argv[1])
print(numpy.polyfit(table.iloc[:, 0], table.iloc[:, 1], 1))
"""
STATSMODELS_SCRIPT = """
import sys, pandas, statsmodels.api as sm
for path in sys.argv[1:]:
    table = pandas.read_csv(path).to_numpy()
    fit = sm.OLS(table[:, 1], sm.add_constant(table[:, 0])).fit()
    print(path, fit.params, fit.bse)
"""
EMPTY_WINDOW_SCRIPT = """
import os, PySide6, pyqtgraph
app, plot = pyqtgraph.mkQApp(), pyqtgraph.PlotWidget()
plot.resize(1280, 720); plot.show(); app.processEvents(); plot.repaint(); os._exit(0)
"""
WINDOW_SCRIPT = """
import os, sys
from lsqgui.cli import program
from lsqgui.render import scene
paint = scene.Scene.paint
def painted(self, canvas):
    paint(self, canvas)
    if self.foreground_marks and not canvas.pending_tasks:
        os._exit(0)
scene.Scene.paint = painted
program()
"""
# Linux includes the parent's memory in a child's peak RSS, so a small launcher process is used.
MEASURE_SCRIPT = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def measure_processes(*programs, run_count=7):
    """Time `programs`, each a list of `python` arguments, interleaved after one warm-up round."""
    commands = [
        [sys.executable, "-c", MEASURE_SCRIPT, sys.executable, *map(str, w)] for w in programs
    ]
    measurements = [
        [subprocess.check_output(command, cwd=ROOT).split() for command in commands]
        for _ in range(run_count + 1)
    ]
    return [
        f"{t:.2f} s, {size:.0f} MB" for t, size in np.median(np.array(measurements[1:], float), 0)
    ]


def write_data_file(path, row_count, kind="plain"):
    x, y, _ = generate_data(row_count, "random")
    table = pd.DataFrame({"t": x, "v": y})
    if kind == "gaps":
        table.loc[::50, "v"] = np.nan
    if kind == "dates":
        table["t"] = pd.date_range("2024-01-01", periods=row_count, freq="s")
    locale_options = {"sep": ";", "decimal": ","} if kind == "decimal commas" else {}
    table.to_csv(
        path, index=False, float_format=None if kind == "17 digits" else "%.6f", **locale_options
    )
    return path


def run():
    compileall.compile_dir(ROOT / "lsqgui", quiet=1)  # match an installed package
    print_header("work", "lsqgui", "baseline")
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        tax = EXAMPLES / "tax.csv"
        os.environ["LSQGUI_HOME"] = name
        measurement, baseline = measure_processes(
            ("-c", WINDOW_SCRIPT, tax), ("-c", EMPTY_WINDOW_SCRIPT), run_count=15
        )
        print_row("window, small file", measurement, baseline + " (empty pyqtgraph)")
        measurement, baseline = measure_processes((*FIT_ARGUMENTS, tax), ("-c", PANDAS_SCRIPT, tax))
        print_row("`lsqgui fit`, small file", measurement, baseline + " (pandas)")
        kinds = "plain", "17 digits", "gaps", "decimal commas", "dates"
        files = {
            f"1,000,000 rows, {k}": write_data_file(directory / f"{k}.csv", 10**6, k) for k in kinds
        }
        files["10,000,000 rows, plain"] = write_data_file(directory / "huge.csv", 10**7)
        for title, measurement in zip(
            files,
            measure_processes(*(("-c", WINDOW_SCRIPT, p) for p in files.values()), run_count=3),
        ):
            print_row(f"window, {title}", measurement, "")
        for title, path in files.items():
            if title.endswith(("plain", "digits")):
                measurement, baseline = measure_processes(
                    (*FIT_ARGUMENTS, path), ("-c", PANDAS_SCRIPT, path)
                )
                print_row(f"`lsqgui fit`, {title}", measurement, baseline + " (pandas)")
        paths = [
            write_data_file(directory / f"{index}.csv", 20 + index % 60) for index in range(1000)
        ]
        measurement, baseline = measure_processes(
            (*FIT_ARGUMENTS, *paths, "--format", "csv"),
            ("-c", STATSMODELS_SCRIPT, *paths),
            run_count=3,
        )
        print_row(
            "`lsqgui fit`, 1,000 small files", measurement, baseline + " (pandas, statsmodels)"
        )
