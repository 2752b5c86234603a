"""Capture the manual's screenshots. Requires a Chinese font, but no display."""

import os
import tempfile
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import lsqgui
from lsqgui.gui import point_edits
from lsqgui.gui.settings import open_settings

ROOT = Path(__file__).resolve().parents[1]


def main() -> None:
    application = QApplication(["lsqgui", "-platform", "offscreen"])
    for language, name in (("en", "window.png"), ("zh_CN", "window-zh.png")):
        open_settings().setValue("language", language)
        window = lsqgui.show(ROOT / "resources" / "examples" / "tax.csv", degree=2, exclude=7)
        window.resize(1280, 720)
        point_edits.move_point(window.controller, 4, {1: 14.6})
        QTest.qWait(300)
        window.grab().save(str(ROOT / "docs" / "images" / name))
        window.controller.history.setClean()
        window.close()
    application.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["LSQGUI_HOME"]:
        main()
