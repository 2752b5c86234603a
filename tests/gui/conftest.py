import pytest
from PySide6.QtWidgets import QFileDialog

import lsqgui
from tests.gui.driver import Driver
from tests.reference import EXAMPLES


@pytest.fixture
def show(qtbot):
    drivers = []

    def show(*arguments, **options):
        drivers.append(driver := Driver(lsqgui.show(*arguments, **options)))
        driver.window.resize(1280, 720)
        qtbot.waitExposed(driver.window)
        driver.window.activateWindow()
        return driver.wait_until_idle()

    yield show
    for driver in drivers:
        driver.close()


@pytest.fixture
def tax_driver(show):
    return show(EXAMPLES / "tax.csv")


@pytest.fixture
def stub_file_dialogs(monkeypatch):
    """Return a function that sets the paths that file dialogs return."""

    def set_dialog_paths(*paths):
        names = [str(path) for path in paths]
        for name, value in (
            ("getSaveFileName", names[0]),
            ("getOpenFileName", names[0]),
            ("getOpenFileNames", names),
        ):
            monkeypatch.setattr(QFileDialog, name, lambda *_, value=value: (value, ""))

    return set_dialog_paths
