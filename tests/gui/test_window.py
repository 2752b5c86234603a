"""Slow fits, unexpected errors, themes and layout persistence."""

import threading

import numpy as np
from PySide6.QtGui import QColor, QPalette

from lsqgui.common import progress
from lsqgui.gui import analysis
from lsqgui.gui.launch import report_unexpected
from tests.reference import EXAMPLES


def block_fits(monkeypatch):
    """Make fits block, reporting progress, until the returned event is set."""
    release_event = threading.Event()
    fit = analysis.compute_fits

    def fit_after_release(*arguments):
        while not release_event.wait(0.005):
            progress.report_progress(0.5)
        return fit(*arguments)

    monkeypatch.setattr(analysis, "compute_fits", fit_after_release)
    return release_event


def test_slow_fit_is_marked_stale_and_can_be_cancelled(tax_driver, monkeypatch, qtbot):
    release_event = block_fits(monkeypatch)
    status = tax_driver.window.status
    tax_driver.window.model.degree.box.setValue(2)
    assert not tax_driver.window.result.equation.isEnabled()
    qtbot.waitUntil(status.progress.isVisible)
    status.cancel_button.click()
    qtbot.waitUntil(lambda: status.cancel_button.text() == "Fit Again")
    assert tax_driver.controller.stale
    release_event.set()
    status.cancel_button.click()
    assert (
        len(tax_driver.wait_until_idle().read_coefficients()) == 3
        and tax_driver.window.result.equation.isEnabled()
    )


def test_close_during_fit_leaves_no_thread(tax_driver, monkeypatch):
    before = threading.active_count()
    block_fits(monkeypatch)
    tax_driver.window.model.degree.box.setValue(2)
    assert tax_driver.window.close() and threading.active_count() == before


def test_unexpected_error_is_logged_and_shown(tax_driver, home):
    report_unexpected(KeyError, KeyError("lost"), None)
    assert (
        "KeyError" in tax_driver.window.banner.text.text()
        and "lost" in (home / "errors.log").read_text()
    )
    assert np.isfinite(tax_driver.read_coefficients()).all()


def test_plots_follow_a_dark_palette(tax_driver, qtbot):
    tax_driver.window.setPalette(QPalette(QColor("#303030")))
    qtbot.waitUntil(
        lambda: tax_driver.plot.viewport().grab().toImage().pixelColor(3, 3).lightness() < 60
    )


def test_layout_persists_until_reset(show):
    first = show(EXAMPLES / "tax.csv")
    default_width = first.window.data.width()
    first.window.data.parent().setSizes([400, 500, 380])
    first.window.close()
    second = show()
    assert second.window.data.width() > default_width + 80
    second.trigger_action("Reset Layout")
    assert second.window.data.width() < default_width + 20
