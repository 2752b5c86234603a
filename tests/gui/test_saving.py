"""Typed, pasted and saved data are preserved."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

import lsqgui
from lsqgui.export.call import export_shell_command
from lsqgui.gui import point_edits
from lsqgui.gui.widgets.controls import ChoiceBox
from tests.gui.test_files import Buttons, click_dialog_button
from tests.reference import EXAMPLES, FIXTURES


@pytest.fixture
def project(run, table, tmp_path):
    assert run("fit", table(x=[1, 2, 3, 4], y=[1, 2, 4, 3]), "-o", tmp_path / "p.lsq")[0] == 0
    return tmp_path / "p.lsq"


def read_saved_y(path):
    return lsqgui.fit_file(path).sample.y.tolist()


def start_typing(driver, text):
    table = driver.window.data.table
    table.setCurrentIndex(index := table.model().index(0, 1))
    table.edit(index)
    table.indexWidget(index).selectAll()
    QTest.keyClicks(table.indexWidget(index), text)


def test_save_prompts_when_another_window_has_saved(show, project):
    first = show(project)
    second = show(project)
    for driver, value in ((first, 10), (second, 20)):
        point_edits.move_point(driver.controller, 0, {1: value})
        driver.trigger_action("Save Project")
    click_dialog_button(Buttons.Cancel)
    assert read_saved_y(project)[0] == 10 and second.controller.has_unsaved_work
    second.trigger_action("Save Project")
    click_dialog_button(Buttons.Discard)
    assert read_saved_y(project)[0] == 20
    second.trigger_action("Save Project")
    assert QApplication.activeModalWidget() is None


def test_save_data_does_not_replace_the_project(show, project, stub_file_dialogs):
    driver = show(project)
    stub_file_dialogs(project)
    driver.trigger_action("Save Data As")
    assert read_saved_y(project) == [1, 2, 4, 3]


def test_save_commits_open_cell_editor(show, project):
    start_typing(driver := show(project), "7.5")
    QTest.keyClick(driver.window.focusWidget(), Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    assert read_saved_y(project)[0] == 7.5


def test_close_prompts_for_open_cell_editor(show, project):
    start_typing(driver := show(project), "7.5")
    assert not driver.window.close()
    click_dialog_button(Buttons.Save)
    assert read_saved_y(project)[0] == 7.5


def test_close_prompts_about_pasted_data(show):
    QApplication.clipboard().setText("x\ty\n1\t2\n2\t5\n")
    (driver := show()).trigger_action("Paste as New Data")
    assert not driver.window.close()
    click_dialog_button(Buttons.Cancel)


def test_reload_keeps_changes_when_rows_were_appended(show, table):
    driver = show(table(x=[1, 2, 3], y=[1, 2, 4]), exclude=2)
    point_edits.move_point(driver.controller, 0, {1: 10})
    table(x=[1, 2, 3, 4], y=[1, 2, 4, 9])
    driver.trigger_action("Reload")
    assert [column.tolist() for column in driver.wait_until_idle().read_columns()] == [
        [1, 3, 4],
        [10, 4, 9],
    ]
    assert driver.controller.has_unsaved_work


def test_reload_prompts_before_dropping_exclusions(show, table):
    driver = show(table(x=[1, 2, 3], y=[1, 2, 4]), exclude=2)
    table(x=[5, 6, 7], y=[1, 2, 4])
    driver.trigger_action("Reload")
    assert driver.read_columns()[0].tolist() == [1, 3]
    click_dialog_button(Buttons.Discard)
    assert driver.read_columns()[0].tolist() == [5, 6, 7]


def test_reload_reports_missing_column(show, table):
    driver = show(table(x=[1, 2, 3], y=[1, 2, 4], z=[7, 8, 8]))
    table(x=[1, 2, 3], z=[7, 8, 8])
    driver.trigger_action("Reload")
    assert "no column “y”" in driver.window.banner.text.text()


@pytest.mark.parametrize(("unit", "expected"), [("µA", (1500, 4350)), ("V", None)])
def test_reload_converts_or_drops_the_range(show, table, unit, expected):
    driver = show(table(**{"I (mA)": [1, 2, 3, 4], "y": [1, 2, 4, 5]}), range="1.5:4.35")
    table(**{f"I ({unit})": [1000, 2000, 3000, 4000], "y": [1, 2, 4, 5]})
    driver.trigger_action("Reload")
    assert driver.wait_until_idle().controller.setup.range == expected


def test_suffix_is_added_to_name_containing_dot(tax_driver, stub_file_dialogs, tmp_path):
    stub_file_dialogs(tmp_path / "run 2.5 mM")
    tax_driver.trigger_action("Save Project As")
    assert (tmp_path / "run 2.5 mM.lsq").exists()


def test_proposed_code_file_names_are_identifiers(show, table, monkeypatch):
    driver = show(table("2 run-a.csv", x=[1, 2, 3], y=[1, 2, 4]))
    names = []
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *a: (names.append(a[2]) or "", ""))
    for suffix in (".py", ".m"):
        driver.window.saver.prompt_for_output_path("", suffix)
    assert names == ["curve_2_run_a_fit.py", "curve_2_run_a_fit.m"]


def test_saved_labels_open_unchanged(show, table, stub_file_dialogs, tmp_path):
    driver = show(table(g=["-DOX", "+DOX", "=1"], x=[1, 2, 3], y=[1, 2, 4]))
    stub_file_dialogs(copy := tmp_path / "copy.csv")
    driver.trigger_action("Save Data As")
    assert "'-DOX" in copy.read_text()
    assert show(copy).document.get_column(0).texts[1:] == driver.document.get_column(0).texts[1:]


def test_summary_rows_are_restored_in_one_click(show, run):
    driver = show(FIXTURES / "reading/summary_rows.csv")
    assert (
        driver.controller.current_fits[0].result.n == 4 and not driver.controller.has_unsaved_work
    )
    driver.window.banner.buttons[0].click()
    assert driver.wait_until_idle().controller.current_fits[0].result.n == 6
    assert "--summary-rows=keep" in export_shell_command(driver.controller.current_fits)


def test_transpose_applies_to_file_and_edited_data(show):
    driver = show(FIXTURES / "reading/years_across_numeric.csv")
    driver.window.banner.buttons[0].click()
    assert (len(driver.wait_until_idle().document), driver.document.get_column(1).name) == (
        5,
        "2022",
    )
    point_edits.move_point(driver.controller, 0, {1: 150})
    driver.trigger_action("Transpose")
    click_dialog_button(Buttons.Discard)
    assert [values[0] for values in driver.wait_until_idle().read_columns()] == [2022, 150]


def test_stale_robust_fit_is_painted_after_its_weights_are_removed(show):
    driver = show(EXAMPLES / "pearson_york.csv", sigma="sy", loss="huber", degree="auto")
    (weights,) = [
        box for box in driver.window.findChildren(ChoiceBox) if ("none", None) in box.values
    ]
    driver.select_choice(weights, ("none", None))
    driver.window.repaint()
    assert driver.wait_until_idle().controller.current_fits[0].result.spec.weighting == "none"


def test_subnormal_data_are_painted(show):
    tiny = np.array([1, 2, 3, 5]) * 1e-320
    assert len(show(tiny, np.arange(4.0)).document) == len(show(np.arange(4.0), tiny).document)
