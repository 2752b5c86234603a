"""Data sets too large to scan on the GUI thread."""

import gc
import threading
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PySide6.QtCore import QPoint, QRect, Qt

from lsqgui.document import series
from lsqgui.document.document import DELETED, EXCLUDED, INCLUDED
from lsqgui.gui import point_edits
from lsqgui.gui.controller import Change
from tests.gui.driver import CONTROL


def generate_sine_data(count):
    rng = np.random.default_rng(count)
    x = rng.uniform(0, 10, count)
    y = np.sin(x) + rng.normal(0, 0.3, count)
    x[0] = 4
    y[0] = 4
    return x, y


def grab_plot_images(driver):
    plots = driver.wait_until_idle().window.plots
    return [plot.viewport().grab().toImage() for plot in (plots.fit, plots.residuals)]


def assert_matches_full_rebuild(driver, degree):
    """Compare the coefficients and density with numpy, and the pixels with an uncached redraw."""
    x, y = driver.read_columns()
    before = grab_plot_images(driver)
    reference = np.polynomial.Polynomial.fit(x, y, degree).convert().coef
    errors = driver.controller.current_fits[0].result.stderr
    assert (np.abs(driver.read_coefficients() - reference) < 1e-6 * errors).all()
    grid = driver.plot.cache["fit", 0, 0, 0]
    frame = driver.plot.pixel_frame
    edges = [np.arange(side + 1) * grid.cell for side in grid.counts.shape]
    counts = np.histogram2d(
        frame.to_pixel_y(y) - frame.top, frame.to_pixel_x(x) - frame.left, edges
    )[0]
    assert_array_equal(grid.counts, counts)
    driver.plot.cache.clear()
    driver.controller.changed.emit(Change.VIEW)
    assert grab_plot_images(driver) == before


def test_incremental_render_matches_full_rebuild_after_many_edits(show):
    driver = show(*generate_sine_data(210_000), degree=4)
    rng = np.random.default_rng(0)
    controller = driver.controller
    degree = 4
    driver.scroll_wheel(QPoint(300, 250), 1)
    for iteration in range(100):
        row = int(rng.integers(210_000))
        controller.begin_gesture()
        for step in range(20):
            outlier = 1e12 if step == 7 and iteration % 10 == 0 else 0.0
            point_edits.move_point(
                controller, row, {0: rng.uniform(0, 10) + outlier, 1: rng.normal() + outlier}
            )
        controller.end_gesture(cancel=iteration % 7 == 0)
        state = int(rng.choice([INCLUDED, EXCLUDED, DELETED]))
        point_edits.set_state(controller, state, np.unique(rng.integers(210_000, size=3)))
        if iteration % 3 == 0:
            point_edits.add_point(controller, rng.uniform(0, 10), rng.normal())
        if iteration % 4 == 0:
            controller.undo()
        if iteration % 5 == 0:
            driver.wait_until_idle().window.model.degree.box.setValue(
                degree := int(rng.integers(2, 6))
            )
        if iteration % 10 == 9:
            assert_matches_full_rebuild(driver, degree)


def test_excluded_marker_is_painted_in_first_frame(show):
    driver = show(*generate_sine_data(600_000))
    driver.controller.select_rows(np.array([0]))
    position = driver.get_point_pixel(0)
    blue = driver.wait_until_idle().plot.viewport().grab().toImage().pixelColor(position)
    assert blue.name() == driver.plot.theme.get_series_colour(0).lower()
    driver.trigger_action("Exclude")
    first = driver.plot.viewport().grab().toImage()
    assert first.pixelColor(position) != blue
    around = QRect(position - QPoint(12, 12), position + QPoint(12, 12))
    assert first.copy(around) == grab_plot_images(driver)[0].copy(around)


@pytest.mark.parametrize("count", [3000, 9000])
def test_frame_during_drag_matches_final_frame(show, count):
    x, y = generate_sine_data(count)
    driver = show(x, y, degree=3, sigma=np.full(count, 0.2))
    driver.scroll_wheel(QPoint(300, 250), -1)  # fixes the axis limits
    driver.press_mouse(start := driver.get_point_pixel(0))
    for step in (30, 60):
        driver.move_mouse(end := start + QPoint(step, step))
        during = driver.wait_until_painted().plot.viewport().grab().toImage()
    driver.release_mouse(end)
    pair = during, grab_plot_images(driver)[0]
    first, second = (np.frombuffer(image.constBits(), np.uint8).astype(int) for image in pair)
    pixel_y, pixel_x = np.divmod(np.flatnonzero(np.abs(first - second) > 60) // 4, during.width())
    # Only the dragged point's error bar differs: it has caps.
    assert (np.hypot(pixel_x - end.x(), pixel_y - end.y()) < 20).all()


def test_dragged_range_leaves_no_point_in_the_wrong_layer(show):
    driver = show(*generate_sine_data(120_000), degree=3, range=(0.5, 9.5))
    driver.press_mouse(driver.map_to_pixel(9.5, 3))
    driver.move_mouse(end := driver.map_to_pixel(9, 3))
    driver.wait_until_painted().release_mouse(end)
    low, high = driver.wait_until_idle().controller.setup.range
    x = driver.read_columns()[0]
    assert high == pytest.approx(9, abs=0.03)
    assert driver.plot.cache["fit", 0, 0, 2].counts.sum() == np.sum((x < low) | (x > high))


def test_no_full_scan_runs_on_gui_thread(show, monkeypatch):
    driver = show(*generate_sine_data(600_000))
    threads = set()
    present = series.Series.get_present_mask

    def record_thread(self, *rows):
        if len(mask := present(self, *rows)) > 100_000:
            threads.add(threading.current_thread())
        return mask

    monkeypatch.setattr(series.Series, "get_present_mask", record_thread)
    driver.drag_mouse(driver.map_to_pixel(1, 3), driver.map_to_pixel(9, -2), CONTROL)
    selected_count = len(driver.controller.selection)
    assert driver.plot.content.point_layers  # the plot never goes blank meanwhile
    for action in ("Exclude", "Log y", "Histogram", "Undo", "Delete"):
        driver.trigger_action(action)
        driver.wait_until_idle()
    assert threads and threading.main_thread() not in threads
    assert driver.window.data.table.model().rowCount() == 600_000 - selected_count < 130_000
    assert_allclose(
        driver.read_coefficients(), np.polyfit(*driver.read_columns(), 1)[::-1], rtol=1e-9
    )


def test_sorted_table_maps_view_index_to_row(show, qtbot):
    x, y = generate_sine_data(600_000)
    driver = show(x, y)
    table = driver.window.data.table
    table.sort(1, descending=True)
    table.selectRow(1)
    assert driver.controller.selection.tolist() == [np.argsort(y)[-2]]
    table.selectAll()
    assert_array_equal(driver.controller.selection, np.arange(600_000))
    qtbot.waitUntil(lambda: "600,000 selected" in driver.window.status.summary.text())


def test_isolated_point_supports_hover_and_drag_with_small_undo_step(show):
    driver = show(*generate_sine_data(600_000))
    driver.move_mouse(driver.get_point_pixel(0), buttons=Qt.MouseButton.NoButton)
    assert driver.window.status.hint.text().startswith("Row 1: 4, 4")
    driver.drag_mouse(driver.get_point_pixel(0), driver.map_to_pixel(5, 3.5))
    assert driver.wait_until_idle().document.get_values(1)[0] == pytest.approx(3.5, abs=0.05)
    tracemalloc.start()
    memory_sizes = []
    for _ in range(3):
        for _ in range(5):
            driver.plot.nudge_point(1, 0)
        driver.wait_until_idle()
        driver.window.recovery.worker.wait_until_idle(30)  # a running save holds a copy
        gc.collect()
        memory_sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert memory_sizes[2] - memory_sizes[1] < 600_000
