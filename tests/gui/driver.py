"""Drives a window with mouse and key events."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTableView

LEFT = Qt.MouseButton.LeftButton
NO_MODIFIER = Qt.KeyboardModifier.NoModifier
SHIFT = Qt.KeyboardModifier.ShiftModifier
CONTROL = Qt.KeyboardModifier.ControlModifier


def release_modifiers(widget):
    """Qt keeps the last input event's modifiers for the whole process.

    A Shift left by one test would extend the next test's selection.
    """
    QTest.keyRelease(widget, Qt.Key.Key_F35, NO_MODIFIER)


class Driver:
    def __init__(self, window):
        self.window = window
        self.controller = window.controller

    @property
    def plot(self):
        return self.window.plots.fit

    @property
    def document(self):
        return self.controller.document

    def wait_until_idle(self):
        for _ in range(6000):
            QApplication.processEvents()
            if self.controller.worker.wait_until_idle(0.005) and self.controller.analysis_current:
                return self.wait_until_painted()
            if not self.controller.worker.busy:
                QTest.qWait(5)
        raise TimeoutError(self.controller.worker.busy, self.document.fits)

    def wait_until_painted(self):
        """Wait until the views' workers are idle and every point is painted."""
        plots = self.window.plots
        workers = self.controller.workers
        while True:
            for worker in list(workers.values()):
                worker.wait_until_idle(0.002)
            QApplication.processEvents()
            busy = any(worker.busy for worker in workers.values())
            if not (busy or plots.fit.pending_tasks or plots.residuals.pending_tasks):
                QApplication.processEvents()
                if not (plots.fit.pending_tasks or plots.residuals.pending_tasks):
                    return self

    def map_to_pixel(self, x, y, plot=None):
        """Map view coordinates to a pixel with pyqtgraph's own transform."""
        plot = plot or self.plot
        return plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(x, y)))

    def get_point_pixel(self, row):
        setup = self.controller.setup
        return self.map_to_pixel(
            *(self.document.get_values(j, np.array([row]))[0] for j in (setup.x[0], setup.y[0]))
        )

    def press_mouse(self, position, modifiers=NO_MODIFIER):
        QTest.mousePress(self.plot.viewport(), LEFT, modifiers, position)

    def move_mouse(self, position, modifiers=NO_MODIFIER, buttons=LEFT):
        viewport = self.plot.viewport()
        event = QMouseEvent(
            QEvent.Type.MouseMove,
            position,
            viewport.mapToGlobal(position),
            Qt.MouseButton.NoButton,
            buttons,
            modifiers,
        )
        QApplication.sendEvent(viewport, event)

    def release_mouse(self, position, modifiers=NO_MODIFIER):
        QTest.mouseRelease(self.plot.viewport(), LEFT, modifiers, position)

    def drag_mouse(self, start, end, modifiers=NO_MODIFIER):
        self.press_mouse(start, modifiers)
        self.move_mouse(start + (end - start) / 2, modifiers)
        self.release_mouse(end, modifiers)

    def click_mouse(self, position, modifiers=NO_MODIFIER):
        QTest.mouseClick(self.plot.viewport(), LEFT, modifiers, position)

    def double_click(self, position):
        self.click_mouse(position)
        QTest.mouseDClick(self.plot.viewport(), LEFT, NO_MODIFIER, position)

    def scroll_wheel(self, position, notches):
        event = QWheelEvent(
            position,
            position,
            QPoint(),
            QPoint(0, 120 * notches),
            Qt.MouseButton.NoButton,
            NO_MODIFIER,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(self.plot.viewport(), event)

    def find_action(self, text):
        return next(
            a
            for a in self.window.findChildren(QAction)
            if a.text().startswith(text) and not a.menu()
        )

    def trigger_action(self, text):
        self.find_action(text).trigger()

    def select_choice(self, choice, value):
        choice.setCurrentIndex(index := choice.values.index(value))
        choice.activated.emit(index)

    def read_coefficients(self):
        model = self.window.findChild(QTableView, "coefficients").model()
        return [
            model.index(row, 0).data(Qt.ItemDataRole.EditRole) for row in range(model.rowCount())
        ]

    def read_columns(self):
        rows = np.flatnonzero(self.document.state == 0)
        return [
            self.document.get_values(j, rows)
            for j in (self.controller.setup.x[0], self.controller.setup.y[0])
        ]

    def type_in_cell(self, table, row, column, text):
        table.setCurrentIndex(index := table.model().index(row, column))
        table.edit(index)
        editor = table.indexWidget(index)
        editor.selectAll()
        QTest.keyClicks(editor, text)
        QTest.keyClick(editor, Qt.Key.Key_Return)
        QApplication.processEvents()
        return editor

    def close(self):
        release_modifiers(self.window)
        self.controller.history.setClean()
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
