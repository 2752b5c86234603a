import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QScrollBar,
)

import lsqgui
from lsqgui.document.examples import EXAMPLES
from lsqgui.document.saved_models import load_saved_models
from lsqgui.gui.tools.registry import TITLES
from tests.gui.driver import LEFT


def test_failed_fit_shows_error_and_no_coefficients(tax_driver):
    tax_driver.window.model.degree.box.setValue(9)
    result = tax_driver.wait_until_idle().window.result
    assert "distinct x" in result.failure.text() and "distinct x" in tax_driver.plot.content.message
    assert (
        not tax_driver.read_coefficients()
        and result.equation.isHidden()
        and not tax_driver.plot.content.foreground_marks
    )
    assert not QApplication.activeModalWidget()


def test_cells_accept_decimal_commas_and_reject_text(tax_driver):
    table = tax_driver.window.data.table
    tax_driver.type_in_cell(table, 0, 1, "4,5")
    editor = tax_driver.type_in_cell(table, 1, 1, "six")
    assert tax_driver.read_columns()[1][:2].tolist() == [4.5, 5.96]
    assert editor.isVisible() and "not a number" in editor.toolTip()


def test_blocks_are_copied_and_pasted_past_the_end(tax_driver):
    table = tax_driver.window.data.table
    table.setFocus()
    table.selectRow(0)
    tax_driver.trigger_action("Copy Selection")
    assert QApplication.clipboard().text() == "142.08\t3.93\n"
    QApplication.clipboard().setText("1\t2\r\n3\t4,5\r\n")
    table.setCurrentIndex(table.model().index(8, 0))
    tax_driver.trigger_action("Paste")
    assert [column[8:].tolist() for column in tax_driver.read_columns()] == [[1, 3], [2, 4.5]]
    tax_driver.trigger_action("Undo")
    assert table.model().rowCount() == 9 and tax_driver.read_columns()[0][8] == 453.4


def test_header_click_sorts_and_selection_follows_the_row(tax_driver):
    table = tax_driver.window.data.table
    tax_driver.click_mouse(tax_driver.get_point_pixel(0))
    for _ in range(2):
        QTest.mouseClick(table.horizontalHeader().viewport(), LEFT, pos=QPoint(30, 8))
    assert table.model().index(0, 0).data() == "453.4"
    assert {index.row() for index in table.selectedIndexes()} == {8}


def test_fit_follows_a_typed_formula_and_its_settings(tax_driver):
    tax_driver.trigger_action("Type a Formula")
    box = tax_driver.window.model.formula
    x, y = tax_driver.read_columns()
    QTest.keyClicks(box.editor, "p*log(x")
    assert (
        "never closed" in box.error_label.text()
        and not tax_driver.wait_until_idle().read_coefficients()
    )
    QTest.keyClicks(box.editor, ")+q")
    assert box.parsed_label.text() == "y = p·ln(x) + q"
    assert_allclose(tax_driver.wait_until_idle().read_coefficients(), np.polyfit(np.log(x), y, 1))
    assert tax_driver.controller.history.count() == 2
    tax_driver.type_in_cell(tax_driver.window.result.table, 1, 2, "0")
    assert_allclose(
        tax_driver.wait_until_idle().read_coefficients(),
        [np.log(x) @ y / (np.log(x) @ np.log(x)), 0],
    )


def test_library_is_searched(tax_driver):
    tax_driver.trigger_action("Choose Model")
    search = QApplication.activePopupWidget().search
    QTest.keyClicks(search, "menten")
    QTest.keyClick(search, Qt.Key.Key_Return)
    assert tax_driver.wait_until_idle().controller.current_fits[0].result.names == ("vmax", "km")


def test_computed_column_follows_edits(tax_driver):
    tax_driver.trigger_action("Add Computed Column")
    editor = tax_driver.window.findChild(QDialog).findChild(QLineEdit)
    QTest.keyClicks(editor, "ln(y)")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    tax_driver.type_in_cell(tax_driver.window.data.table, 0, 1, "1")
    assert tax_driver.read_columns()[1][0] == 0
    assert_allclose(
        tax_driver.wait_until_idle().read_coefficients(),
        np.polyfit(*tax_driver.read_columns(), 1)[::-1],
    )


def submit_dialog(driver, command, *texts):
    driver.trigger_action(command)
    dialog = next(d for d in driver.window.findChildren(QDialog) if d.isVisible())
    for editor, text in zip(dialog.findChildren(QLineEdit), texts):
        editor.setText(text)
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    driver.wait_until_idle()


def test_form_dialogs_apply_their_input(tax_driver):
    tax_driver.window.menus.pop_up_column(QPoint(5, 5))
    QApplication.activePopupWidget().close()
    submit_dialog(tax_driver, "Rename…", "sales")
    assert tax_driver.controller.has_unsaved_work
    tax_driver.controller.history.setClean()
    submit_dialog(tax_driver, "Type Range", "200", "")
    assert (
        tax_driver.document.get_column(0).name,
        tax_driver.controller.current_fits[0].result.n,
    ) == (
        "sales",
        7,
    )
    tax_driver.trigger_action("Type a Formula")
    submit_dialog(tax_driver.wait_until_idle(), "Save Model", "My line")
    assert load_saved_models() == {"My line": "a+b*x"}
    submit_dialog(tax_driver, "Remove Saved Model")
    assert load_saved_models() == {}
    tax_driver.controller.history.setClean()
    submit_dialog(tax_driver, "Generate Data", "3*x")
    assert len(tax_driver.document) == 30 and tax_driver.read_coefficients()[1] == pytest.approx(
        3, abs=0.2
    )


def test_scroll_bar_hides_no_parameter(show):
    x = np.arange(1.0, 9)
    driver = show(
        x, np.column_stack([k * x / (2.3 + x) + np.sin(x) for k in (70, 90, 99)]), model="mm"
    )
    table = driver.window.result.table
    assert table.horizontalScrollBar().maximum() > 0 == table.verticalScrollBar().maximum()


def test_invalid_choices_are_disabled_with_tooltip(tax_driver):
    item = tax_driver.window.model.options.x_sigma.model().item(1)
    assert not item.isEnabled() and "σ or weight column" in item.toolTip()


def test_inverse_prediction_matches_reference(tax_driver):
    page = tax_driver.window.open_tool("predict")
    slope, intercept = np.polyfit(*tax_driver.read_columns(), 1)
    tax_driver.select_choice(page.direction, "invert")
    page.values.setPlainText("10\n99")
    tax_driver.wait_until_idle()
    page.table.copy_selection()
    _, solved, missing = (line.split("\t") for line in QApplication.clipboard().text().splitlines())
    assert float(solved[1]) == pytest.approx((10 - intercept) / slope) and missing[1] == "none"


def test_validation_clicks_set_the_degree(tax_driver, qtbot):
    chart = tax_driver.window.open_tool("validation").by_degree
    qtbot.waitUntil(lambda: bool(chart.content.foreground_marks))
    QApplication.processEvents()
    QTest.mouseClick(
        chart.viewport(), LEFT, pos=tax_driver.map_to_pixel(3, sum(chart.limits[2:]) / 2, chart)
    )
    assert len(tax_driver.wait_until_idle().read_coefficients()) == 4


def test_pinned_fits_update_after_edit(tax_driver):
    tax_driver.trigger_action("Pin This Fit")
    tax_driver.window.model.degree.box.setValue(2)
    tax_driver.wait_until_idle().drag_mouse(
        tax_driver.get_point_pixel(0), tax_driver.get_point_pixel(0) + QPoint(0, -40)
    )
    pinned = tax_driver.wait_until_idle().controller.fits[1][0].result
    assert_allclose(pinned.coefficients, np.polyfit(*tax_driver.read_columns(), 1)[::-1])
    assert "vs. 1:" in tax_driver.window.tools.pages["compare"].table.item(0, 6).text()


def test_click_applies_ranked_model(show, qtbot):
    x = np.linspace(0, 9, 50)
    driver = show(x, np.sin(3 * x) + np.random.default_rng(0).normal(0, 0.05, 50))
    page = driver.window.open_tool("ranking")
    qtbot.waitUntil(lambda: not page.worker.busy, timeout=60_000)
    QTest.mouseClick(page.table.viewport(), LEFT, pos=QPoint(10, 8))
    assert driver.controller.setup.spec.model == "sine"


def test_solver_can_be_scrubbed(tax_driver):
    page = tax_driver.window.open_tool("solver")
    tax_driver.select_choice(page.solver, "gd")
    tax_driver.wait_until_idle()
    page.step_slider.setValue(0)
    assert_allclose(
        tax_driver.controller.preview(np.array([[200.0], [400]])),
        tax_driver.read_columns()[1].mean(),
    )


def test_normal_equations_page_shows_slope(tax_driver, qtbot):
    page = tax_driver.window.open_tool("working")
    qtbot.waitUntil(lambda: "= 0.04867774" in page.text.toPlainText())


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.title)
def test_every_example_opens_with_a_fit_that_fits_the_screen(show, example):
    driver = show()
    driver.trigger_action(example.title)
    assert all(
        fitted.result.converged
        for fit in driver.wait_until_idle().controller.fits
        for fitted in fit
    )
    assert driver.read_coefficients() and driver.window.size().toTuple() == (1280, 720)
    assert driver.window.banner.text.text() == example.note


def test_every_control_has_an_accessible_name(tax_driver):
    for name in TITLES:
        tax_driver.window.open_tool(name)
    for kind in (QComboBox, QAbstractSpinBox, QAbstractSlider):
        assert all(
            w.accessibleName()
            for w in tax_driver.window.findChildren(kind)
            if not isinstance(w, QScrollBar)
        )


def test_peak_narrower_than_a_pixel_is_drawn_at_full_height(show, monkeypatch):
    from lsqgui.render.canvas import Canvas

    heights = []
    draw_line = Canvas.draw_line

    def record_line(canvas, pixel_x, pixel_y, *arguments):
        heights.append(np.nanmin(np.abs(pixel_y - canvas.frame.to_pixel_y(np.array([600.0])))))
        draw_line(canvas, pixel_x, pixel_y, *arguments)

    monkeypatch.setattr(Canvas, "draw_line", record_line)
    x = np.arange(8000.0)
    show(x, 100 + 500 * np.exp(-(((x - 4123.4) / 1.5) ** 2) / 2), model="gaussian")
    assert min(heights) < 1


@pytest.mark.parametrize("convert", [lambda x: x, np.asarray], ids=["traced", "called"])
def test_result_of_a_python_function_is_shown_and_refitted(show, convert):
    def decay(x, tau, a):
        return a * np.exp(-convert(x) / tau)

    x = np.linspace(0, 5, 12)
    driver = show(lsqgui.fit(x, decay(x, 2, 3), model=decay))
    assert driver.read_coefficients() == pytest.approx([2, 3])
    assert driver.window.model.formula.error_label.text() == ""
