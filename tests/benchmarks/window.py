"""Latency from a mouse event to the painted result, in a 1280×720 window."""

import os
import tempfile
import time
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import lsqgui
from tests.benchmarks.common import format_milliseconds, generate_data, print_header, print_row
from tests.benchmarks.freezes import measure_longest_stall
from tests.gui.driver import Driver


def measure_frame_times(driver, steps, wait_for_idle=False, exact=True):
    """Return the median and 95th percentile of the time until each step's fit is painted.

    With `exact`, the time includes rebuilding the residual density image. With `wait_for_idle`,
    background work finishes between steps.
    """
    times = []
    for step in steps:
        start = time.perf_counter()
        step()
        while not driver.controller.scheduler.is_current:
            driver.controller.worker.wait_until_idle(0.001)
        driver.wait_until_painted() if exact else QApplication.processEvents()
        times.append(time.perf_counter() - start)
        if wait_for_idle:
            driver.wait_until_idle()
    return np.quantile(times, [0.5, 0.95])


def open_window(row_count, kind="random", **options):
    x, y, sigma = generate_data(row_count, kind)
    x[0], y[0] = 4, 4  # an isolated point to drag
    driver = Driver(lsqgui.show(x, y, sigma=sigma, **options))
    driver.window.resize(1280, 720)
    QTest.qWaitForWindowExposed(driver.window)
    QTest.qWait(300)
    return driver.wait_until_idle()


def measure_drag(driver):
    driver.press_mouse(start := driver.get_point_pixel(0))
    path = [start + QPoint(round(60 * np.sin(i / 9)), 8 + i) for i in range(100)]
    quantiles = measure_frame_times(
        driver, [partial(driver.move_mouse, position) for position in path]
    )
    driver.release_mouse(start)
    driver.wait_until_idle()
    return quantiles


def measure_baseline(row_count, degree):
    import pyqtgraph as pg

    x, y, _ = generate_data(row_count, "random")
    view = pg.GraphicsLayoutWidget(size=(660, 640), show=True)
    times = []
    plots = (view.addPlot(row, 0) for row in (0, 1))
    scatter_items = (pg.ScatterPlotItem(), pg.ScatterPlotItem())
    for plot, scatter_item in zip(plots, scatter_items):
        plot.addItem(scatter_item)
    curve = plot.plot()
    grid = np.linspace(0, 10, 300)
    for _ in range(20 if row_count < 10**5 else 3 if row_count < 10**6 else 1):
        start = time.perf_counter()
        y[0] += 0.01
        coefficients = np.polyfit(x, y, degree)
        scatter_items[0].setData(x, y)
        scatter_items[1].setData(x, y - np.polyval(coefficients, x))
        curve.setData(grid, np.polyval(coefficients, grid))
        QApplication.processEvents()
        view.viewport().repaint()
        times.append(time.perf_counter() - start)
    view.close()
    return np.median(times)


def format_quantiles(quantiles):
    return f"{format_milliseconds(quantiles[0])} / {format_milliseconds(quantiles[1])}"


def measure_edits(row_count, degree):
    driver = open_window(row_count, degree=1)
    steps = [*range(2, degree + 1), *[degree - 1, degree] * 5]
    model = driver.window.model
    controller = driver.controller
    corner = QPoint(500, 30)
    latencies = {
        "degree step": measure_frame_times(
            driver, [partial(model.degree.box.setValue, d) for d in steps], True
        )
    }
    model.ridge.slider.setSliderDown(True)
    latencies["λ slider"] = measure_frame_times(
        driver, [partial(model.ridge.slider.setValue, position) for position in range(60, 160)]
    )
    model.ridge.slider.setSliderDown(False)
    driver.wait_until_idle().trigger_action("Undo")
    controller.select_rows(np.array([5]))
    toggles = [partial(driver.trigger_action, text) for text in ("Exclude", "Include") * 6]
    for suffix, exact in (("", False), (", until the residual cloud is counted afresh", True)):
        latencies["exclude" + suffix] = measure_frame_times(
            driver.wait_until_idle(), toggles, True, exact
        )
        latencies["undo" + suffix] = measure_frame_times(
            driver, [controller.undo] * 12, True, exact
        )
    driver.press_mouse(corner)
    latencies["pan"] = measure_frame_times(
        driver, [partial(driver.move_mouse, corner + QPoint(-i, 0)) for i in range(5, 65, 3)]
    )
    driver.release_mouse(corner)
    latencies["zoom"] = measure_frame_times(
        driver,
        [partial(driver.scroll_wheel, QPoint(300, 250), notch) for notch in (1, 1, -1, -1) * 4],
    )
    stall_seconds, action = measure_longest_stall(driver)
    driver.close()
    return {name: format_quantiles(times) for name, times in latencies.items()} | {
        "longest freeze": f"{format_milliseconds(stall_seconds)} ({action})"
    }


def run():
    os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if os.environ.get("DISPLAY") else "offscreen")
    os.environ["LSQGUI_HOME"] = tempfile.mkdtemp()
    application = QApplication()
    print(
        f"Milliseconds, median / 95th percentile, on Qt's {application.platformName()} platform.\n"
    )
    print_header(
        "drag, points",
        "degree 1",
        "degree 9",
        "degree 9, clustered",
        "degree 9, weighted",
        "baseline, degree 9",
    )
    for row_count in (10, 1000, 4000, 10**4, 10**5, 10**6):
        cells = []
        for kind, degree in (("even", 1), ("random", 9), ("clustered", 9), ("weighted", 9)):
            driver = open_window(row_count, kind, degree=degree)
            rounds = []
            for _ in range(3):  # interleaved, so that machine drift affects both
                rounds.append(
                    [
                        *measure_drag(driver),
                        measure_baseline(row_count, 9) if kind == "random" else 0,
                    ]
                )
            cells.append(np.median(rounds, axis=0))
            driver.close()
        duration, _, baseline_duration = cells[1]
        print_row(
            f"{row_count:,}",
            *map(format_quantiles, cells),
            f"{format_milliseconds(baseline_duration)} ({baseline_duration / duration:.3g}×)",
        )
    print()
    print_header("drag, 10,000 points", "time")
    for options in (
        {"model": "sine"},
        {"model": "gaussians:2"},
        *({"degree": 3, "loss": loss} for loss in ("huber", "bisquare", "absolute")),
    ):
        print_row(
            ", ".join(map(str, options.values())),
            format_quantiles(measure_drag(driver := open_window(10**4, **options))),
        )
        driver.close()
    print()
    columns = measure_edits(10**6, 3), measure_edits(10**6, 9), measure_edits(10**7, 3)
    print_header("edit", "10⁶, degree 3", "10⁶, degree 9", "10⁷, degree 3")
    for name in columns[0]:
        print_row(name, *(column[name] for column in columns))
