import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSpinBox

from lsqgui.document.document import EXCLUDED
from lsqgui.gui import point_edits
from tests.gui.driver import CONTROL, LEFT, SHIFT, release_modifiers


def assert_fitted(driver, degree=1):
    assert_allclose(
        driver.read_coefficients(), np.polyfit(*driver.read_columns(), degree)[::-1], rtol=1e-7
    )


def test_file_is_fitted_on_open(tax_driver):
    assert tax_driver.window.result.equation.text() == "y = -2.260987 + 0.04867774·x"
    QTest.keyClick(tax_driver.window.findChild(QSpinBox, "degree"), Qt.Key.Key_Up)
    assert_fitted(tax_driver.wait_until_idle(), 2)


def test_undo_works_while_a_number_box_has_the_focus(tax_driver, qtbot):
    qtbot.waitUntil(tax_driver.window.isActiveWindow)
    (box := tax_driver.window.model.degree.box).setFocus()
    QTest.keyClick(box, Qt.Key.Key_Up)
    QTest.keyClick(box, Qt.Key.Key_Z, CONTROL)
    assert (box.value(), tax_driver.controller.history.canRedo()) == (1, True)


def test_drag_refits_continuously_and_is_one_undo_step(tax_driver):
    before = tax_driver.read_coefficients()
    limits = tax_driver.plot.limits
    tax_driver.press_mouse(tax_driver.get_point_pixel(4))
    for y in (14, 16, 25):
        tax_driver.move_mouse(tax_driver.map_to_pixel(300, y))
        assert tax_driver.controller.worker.wait_until_idle(5)
        assert_fitted(tax_driver)
        assert tax_driver.plot.limits == limits
    tax_driver.release_mouse(tax_driver.map_to_pixel(280, 17))
    assert_allclose([column[4] for column in tax_driver.read_columns()], [280, 17], rtol=0.004)
    assert "1 edited" in tax_driver.window.status.summary.text()
    tax_driver.trigger_action("Undo")
    assert (
        tax_driver.wait_until_idle().read_coefficients() == before
        and not tax_driver.controller.history.canUndo()
    )


def test_moved_point_can_be_restored(tax_driver):
    tax_driver.drag_mouse(
        tax_driver.get_point_pixel(4), tax_driver.get_point_pixel(4) + QPoint(9, -60), SHIFT
    )
    assert tax_driver.read_columns()[0][4] == 316.24 and tax_driver.read_columns()[1][4] > 14
    assert "12.5" in tax_driver.window.data.table.model().index(4, 1).data(
        Qt.ItemDataRole.ToolTipRole
    )
    tax_driver.trigger_action("Put Back")
    assert tax_driver.read_columns()[1][4] == 12.5 and not tax_driver.document.originals


def test_clicks_pans_escape_and_a_lock_change_no_data(tax_driver):
    tax_driver.drag_mouse(
        tax_driver.get_point_pixel(2), tax_driver.get_point_pixel(2) + QPoint(1, 1)
    )
    assert tax_driver.controller.selection.tolist() == [2]
    tax_driver.press_mouse(tax_driver.get_point_pixel(3))
    tax_driver.move_mouse(tax_driver.map_to_pixel(300, 5))
    QTest.keyClick(tax_driver.plot, Qt.Key.Key_Escape)
    tax_driver.release_mouse(tax_driver.map_to_pixel(300, 5))
    left = tax_driver.plot.limits[0]
    tax_driver.drag_mouse(tax_driver.map_to_pixel(400, 6), tax_driver.map_to_pixel(350, 6))
    assert tax_driver.plot.limits[0] == pytest.approx(left + 50, abs=1)
    tax_driver.trigger_action("Lock Data")
    tax_driver.drag_mouse(tax_driver.get_point_pixel(4), tax_driver.map_to_pixel(300, 5))
    assert not tax_driver.document.originals and not tax_driver.controller.history.canUndo()


def test_command_during_drag_is_separate_undo_step(tax_driver):
    before = tax_driver.read_coefficients()
    tax_driver.press_mouse(tax_driver.get_point_pixel(4))
    tax_driver.move_mouse(tax_driver.map_to_pixel(300, 15))
    tax_driver.trigger_action("Exclude")
    tax_driver.release_mouse(tax_driver.map_to_pixel(300, 16))
    for _ in range(3):
        tax_driver.trigger_action("Undo")
    assert tax_driver.wait_until_idle().read_coefficients() == before


def test_press_without_release_event_moves_no_point(tax_driver):
    tax_driver.press_mouse(tax_driver.get_point_pixel(4))
    tax_driver.move_mouse(tax_driver.map_to_pixel(300, 15), buttons=Qt.MouseButton.NoButton)
    tax_driver.release_mouse(tax_driver.map_to_pixel(300, 15))
    assert not tax_driver.document.originals


def test_wheel_zooms_about_cursor_and_reset_restores_limits(tax_driver):
    before = tax_driver.plot.limits
    position = tax_driver.get_point_pixel(4)
    tax_driver.scroll_wheel(position, 3)
    assert np.ptp(tax_driver.plot.limits[:2]) < 0.6 * np.ptp(before[:2])
    assert (tax_driver.get_point_pixel(4) - position).manhattanLength() <= 2
    assert tax_driver.window.plots.residuals.limits[:2] == tax_driver.plot.limits[:2]
    tax_driver.trigger_action("Reset Zoom")
    assert tax_driver.plot.limits == before


def test_rubber_band_selects_for_excluding_and_deleting(tax_driver):
    tax_driver.drag_mouse(
        tax_driver.map_to_pixel(160, 4.5), tax_driver.map_to_pixel(250, 11), CONTROL
    )
    assert sorted({index.row() for index in tax_driver.window.data.table.selectedIndexes()}) == [
        1,
        2,
        3,
    ]
    for command, rows in (("Exclude", 9), ("Delete", 6)):
        tax_driver.trigger_action(command)
        assert_fitted(tax_driver.wait_until_idle())
        assert (
            tax_driver.controller.current_fits[0].result.n,
            tax_driver.window.data.table.model().rowCount(),
        ) == (
            6,
            rows,
        )


def test_delete_key_applies_only_in_plot_and_data_table(tax_driver, qtbot):
    qtbot.waitUntil(tax_driver.window.isActiveWindow)
    tax_driver.click_mouse(tax_driver.get_point_pixel(2))
    for widget, expected in ((tax_driver.window.result.table, 9), (tax_driver.plot, 8)):
        widget.setFocus()
        QTest.keyClick(widget, Qt.Key.Key_Delete)
        assert len(tax_driver.read_columns()[0]) == expected


def test_points_are_added_by_clicking(show, tax_driver):
    tax_driver.double_click(tax_driver.map_to_pixel(400, 8))
    assert_allclose([column[-1] for column in tax_driver.read_columns()], [400, 8], rtol=0.01)
    blank = show()
    assert blank.window.welcome.isVisible()
    for x in (1, 2, 4):
        blank.click_mouse(blank.map_to_pixel(x, x))
    assert_allclose(blank.wait_until_idle().read_coefficients(), [0, 1], atol=0.05)


def test_slider_gesture_is_one_undo_step(tax_driver):
    slider = tax_driver.window.model.degree.slider
    handle = QPoint(slider.width() // 12 + 6, slider.height() // 2)
    QTest.mousePress(slider, LEFT, pos=handle)
    for step in (20, 40, 60):
        QTest.mouseMove(slider, handle + QPoint(step, 0))
    QTest.mouseRelease(slider, LEFT, pos=handle + QPoint(60, 0))
    assert (
        len(tax_driver.wait_until_idle().read_coefficients()) > 3
        and tax_driver.controller.history.count() == 1
    )


def test_range_edges_are_dragged(tax_driver):
    tax_driver.trigger_action("Restrict Range")
    tax_driver.drag_mouse(
        tax_driver.map_to_pixel(tax_driver.controller.setup.range[1], 6),
        tax_driver.map_to_pixel(335, 6),
    )
    assert tax_driver.wait_until_idle().controller.current_fits[
        0
    ].result.solution.domain.ravel().tolist() == [
        204.68,
        332.69,
    ]


def test_keyboard_selects_and_nudges(tax_driver):
    tax_driver.trigger_action("Next Point")
    tax_driver.trigger_action("Up")
    assert (
        tax_driver.read_columns()[0][0] == 142.08 and 3.93 < tax_driver.read_columns()[1][0] < 4.2
    )


def test_dragging_on_log_axes(show):
    driver = show([0, 1, 10, 100], [1, 2, 5, 9], log_x=True, log_y=True)
    driver.drag_mouse(driver.map_to_pixel(1, np.log10(5)), driver.map_to_pixel(1.5, np.log10(3)))
    assert_allclose([column[2] for column in driver.read_columns()], [10**1.5, 3], rtol=0.02)
    assert any("1 point with x ≤ 0" in entry.text for entry in driver.plot.content.legend)


def test_isolated_outlier_is_draggable_and_dense_region_pans(show, qtbot):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 1, 1_000_000)
    y = x + rng.normal(0, 0.1, len(x))
    x[7] = 0.6
    y[7] = 4
    driver = show(x, y)
    blue = QColor(driver.plot.theme.get_series_colour(0))
    qtbot.waitUntil(
        lambda: (
            driver.plot.viewport().grab().toImage().pixelColor(driver.get_point_pixel(7)) == blue
        )
    )
    driver.drag_mouse(driver.get_point_pixel(7), driver.map_to_pixel(0.3, 3))
    driver.drag_mouse(driver.map_to_pixel(0.5, 0.5), driver.map_to_pixel(0.4, 0.5))
    assert driver.document.get_edited_rows().tolist() == [7] and driver.document.view.limits
    assert_fitted(driver.wait_until_idle())


def test_large_document_matches_reference_fit_when_idle(show):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, 60_000)
    driver = show(x, np.sin(x) + rng.normal(0, 0.2, len(x)), degree=5)
    for row in rng.integers(len(x), size=20).tolist():
        driver.controller.begin_gesture()
        for outlier in (*rng.normal(0, 3, 48), 1e12, 0.5):
            point_edits.move_point(
                driver.controller, row, {0: x[row] + outlier if row % 2 else x[row], 1: outlier}
            )
        driver.controller.end_gesture()
        point_edits.set_state(driver.controller, EXCLUDED, np.array([row // 2]))
    driver.trigger_action("Reset Zoom")
    assert_fitted(driver.wait_until_idle(), 5)
    x, y = driver.read_columns()
    (used,) = (
        layer
        for layer in driver.window.plots.residuals.content.point_layers
        if len(layer.rows) == len(x)
    )
    assert_allclose(used.locate(used.rows)[1], y - np.polyval(np.polyfit(x, y, 5), x), atol=1e-8)


def test_points_drag_in_y_with_several_predictors(show):
    x = np.random.default_rng(0).uniform(size=(12, 2))
    driver = show(x, x @ [1, 2])
    y = x[0] @ [1, 2]
    driver.drag_mouse(driver.map_to_pixel(y, y), driver.map_to_pixel(y, y + 0.2))
    assert driver.document.get_values(2)[0] == pytest.approx(y + 0.2, abs=0.02)
    assert driver.document.get_values(0)[0] == x[0, 0]
    driver.controller.set_view(surface="3d")
    turn = driver.document.view.turn
    driver.drag_mouse(QPoint(50, 50), QPoint(150, 50))
    assert driver.document.view.turn[0] > turn[0]


def test_keyboard_modifiers_can_be_released_between_tests(tax_driver):
    tax_driver.click_mouse(tax_driver.get_point_pixel(0), SHIFT)
    assert QApplication.keyboardModifiers() == SHIFT
    release_modifiers(tax_driver.window)
    assert QApplication.keyboardModifiers() == Qt.KeyboardModifier.NoModifier
