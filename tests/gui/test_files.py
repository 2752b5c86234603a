import json
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QMessageBox

import lsqgui
from lsqgui.gui.settings import read_setting_list
from tests.gui.driver import LEFT, NO_MODIFIER
from tests.reference import EXAMPLES, ROOT

Buttons = QMessageBox.StandardButton


def click_dialog_button(button):
    QApplication.activeModalWidget().button(button).click()
    QTest.qWait(20)


def test_dropped_file_is_opened_and_added_to_recent(tax_driver, table, qtbot):
    path = table(a=[1, 2, 3], b=[2, 4, 6])
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    tax_driver.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, NO_MODIFIER)
    )
    qtbot.waitUntil(lambda: tax_driver.read_coefficients() == [0, 2])
    assert read_setting_list("recent") == [str(path)]


def test_invalid_file_preserves_document(tax_driver, tmp_path, stub_file_dialogs):
    document = tax_driver.document
    (tmp_path / "empty.csv").touch()
    stub_file_dialogs(tmp_path / "empty.csv")
    tax_driver.trigger_action("Open…")
    assert tax_driver.document is document and "empty" in tax_driver.window.banner.text.text()


def test_ambiguous_paste_prompts_for_format(tax_driver):
    QApplication.clipboard().setText("x;y\n1;1,234\n2;2,468\n")
    tax_driver.trigger_action("Paste as New Data")
    assert [button.text() for button in tax_driver.window.banner.buttons[:2]] == [
        "Decimals",
        "Thousands",
    ]
    tax_driver.window.banner.buttons[1].click()
    assert tax_driver.wait_until_idle().read_coefficients() == [0, 1234]


def test_import_preview_overrides_the_reader(tax_driver, qtbot):
    tax_driver.trigger_action("Import Preview")
    dialog = tax_driver.window.findChild(QDialog)
    dialog.header.setValue(3)
    qtbot.waitUntil(dialog.open_button.isEnabled)
    dialog.open_button.click()
    assert len(tax_driver.document) == 7


def test_incomplete_rows_are_reported_and_selectable(show, tmp_path):
    (path := tmp_path / "gaps.csv").write_text("A title\nx,y\n1,2\n2,\n3,5\n4,7\n")
    status = (driver := show(path)).window.status
    assert status.summary.toolTip() == "<p>4 rows; 1 title line skipped; 1 row has no y</p>"
    status.details_menu.aboutToShow.emit()
    status.details_menu.actions()[0].trigger()
    assert driver.controller.selection.tolist() == [1]


def test_reload_keeps_the_model_and_finds_the_columns(show, table):
    driver = show(table(t=[1, 2, 3], v=[1, 4, 9]), degree=2)
    table(v=[2, 8, 18, 32], t=[1, 2, 3, 4])
    driver.trigger_action("Reload")
    assert driver.wait_until_idle().read_coefficients() == [0, 0, 2]


def test_unsaved_edits_require_confirmation(tax_driver, tmp_path, stub_file_dialogs):
    tax_driver.drag_mouse(
        tax_driver.get_point_pixel(4), tax_driver.get_point_pixel(4) + QPoint(0, 50)
    )
    edited = tax_driver.wait_until_idle().read_coefficients()
    tax_driver.trigger_action("New")
    click_dialog_button(Buttons.Cancel)
    assert not tax_driver.window.close() and tax_driver.read_coefficients() == edited
    stub_file_dialogs(tmp_path / "kept")
    click_dialog_button(Buttons.Save)
    assert not tax_driver.window.isVisible()
    assert_allclose(lsqgui.fit_file(tmp_path / "kept.lsq").coefficients, edited, rtol=1e-13)


@pytest.mark.parametrize("command", ["Save Data As", "Save Project As"])
def test_opened_file_is_never_written(show, table, stub_file_dialogs, command):
    driver = show(path := table(x=[1, 2, 3], y=[1, 2, 4]))
    before = path.read_bytes()
    stub_file_dialogs(path)
    driver.trigger_action(command)
    assert path.read_bytes() == before and "never written" in driver.window.banner.text.text()


def test_saved_data_include_row_status(show, table, stub_file_dialogs, tmp_path):
    driver = show(table(x=[1, 2, 3, 4], y=[1.5, 2, 4, 3]), exclude=2, hold_out=3)
    stub_file_dialogs(copy := tmp_path / "copy.csv")
    driver.trigger_action("Save Data As")
    assert copy.read_text() == "x,y,status\n1,1.5,\n2,2,excluded\n3,4,held out\n4,3,\n"


def test_coefficients_are_copied_and_exported_at_full_precision(
    tax_driver, tmp_path, stub_file_dialogs, qtbot
):
    tax_driver.trigger_action("Copy Coefficients")
    assert "0.04867773628668" in QApplication.clipboard().text()
    tax_driver.trigger_action("Export")
    dialog = tax_driver.window.findChild(QDialog)
    dialog.format_list.setCurrentRow(2)
    qtbot.waitUntil(lambda: dialog.text.toPlainText().startswith("{"))
    stub_file_dialogs(tmp_path / "out.json")
    qtbot.keyClick(dialog, Qt.Key.Key_Return)
    assert [
        p["value"] for p in json.loads((tmp_path / "out.json").read_text())["parameters"]
    ] == tax_driver.read_coefficients()


def test_apply_to_files(show, table, stub_file_dialogs, qtbot):
    paths = [table(f"{k}.csv", x=[0, 1, 2, 3], y=k * np.arange(4) ** 2) for k in (1, 2)]
    driver = show(paths[0], degree=2)
    stub_file_dialogs(*paths, table("other.csv", p=[1, 2], q=[3, 4]))
    driver.trigger_action("Apply to Files")
    page = driver.window.tools.pages["batch"]
    qtbot.waitUntil(lambda: page.table.rowCount() == 3)
    assert "no column" in page.table.item(2, 6).text()
    page.table.cellClicked.emit(1, 0)
    assert driver.wait_until_idle().read_coefficients() == [0, 0, 2]


UNSAVED_WINDOWS_SCRIPT = """
import sys, lsqgui
from PySide6.QtWidgets import QApplication
from lsqgui.gui import point_edits
app = QApplication()
for value in (100, 200):
    point_edits.move_point(lsqgui.show(sys.argv[1]).controller, 0, {1: value})
app.exec()
"""


def test_unsaved_edits_of_two_windows_are_recovered_after_kill(show, home, qtbot):
    with subprocess.Popen(
        [sys.executable, "-c", UNSAVED_WINDOWS_SCRIPT, EXAMPLES / "tax.csv"], cwd=ROOT
    ) as other:
        try:
            qtbot.waitUntil(lambda: len(list(home.glob("recovery/*.lsq"))) == 2, timeout=60_000)
            assert show().window.banner.isHidden()  # those windows are still alive
        finally:
            other.kill()
    restored = []
    for _ in range(2):
        (driver := show()).window.banner.buttons[0].click()
        assert driver.controller.has_unsaved_work
        restored.append(driver.read_columns()[1][0])
    assert sorted(restored) == [100, 200]
