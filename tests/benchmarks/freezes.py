"""The longest stall of the GUI event loop over a range of user actions."""

import os
import time
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, QTimer

from lsqgui.document.edits import compute_column
from tests.gui.driver import CONTROL


def list_actions(driver):
    window = driver.window
    controller = driver.controller
    project = os.path.join(os.environ["LSQGUI_HOME"], "large.lsq")
    window.saver.prompt_for_output_path = lambda *_: project

    def list_menu_actions(*texts):
        return [(text, partial(driver.trigger_action, text)) for text in texts]

    def create_setup_action(**changes):
        return lambda: controller.set_setup(replace(controller.setup, **changes), "")

    return [
        *list_menu_actions("Reset Zoom"),
        (
            "drag",
            lambda: driver.drag_mouse(
                driver.get_point_pixel(0), driver.get_point_pixel(0) + QPoint(9, 9)
            ),
        ),
        *list_menu_actions("Delete", "Undo", "Put Back", "Insert Row", "Undo"),
        ("add", lambda: driver.double_click(driver.map_to_pixel(2, 3.5))),
        (
            "rubber band",
            lambda: driver.drag_mouse(
                driver.map_to_pixel(1, 3), driver.map_to_pixel(9, -2), CONTROL
            ),
        ),
        *list_menu_actions("Exclude", "Undo", "Delete", "Undo", "Select All", "Exclude", "Undo"),
        ("sort", partial(window.data.table.sort, 1, False)),
        *list_menu_actions(
            "Select All", "Hold Out", "Undo", "Next Point", "Restrict Range", "Undo"
        ),
        *list_menu_actions(
            "Log y", "Log y", "Histogram", "Against x", "Studentised", "Studentised"
        ),
        ("compute", lambda: controller.apply_edit(compute_column(driver.document, "exp(y)"), "")),
        ("columns", create_setup_action(y=(2,))),
        *list_menu_actions("Undo"),
        ("formula", partial(window.model.select_model, "sine")),
        *list_menu_actions("Undo", "Pin This Fit", "Statistics", "Copy Figure", "Save Project As"),
        ("open", partial(window.files.open_path, project)),
    ]


def run_event_loop(milliseconds):
    """Run the event loop for `milliseconds`. Unlike `QTest.qWait`, this lets other threads run."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def measure_longest_stall(driver):
    """Return the longest stall in seconds, and the name of the action that caused it."""
    tick_times = []
    timer = QTimer(interval=2)
    stalls = []
    timer.timeout.connect(lambda: tick_times.append(time.perf_counter()))
    timer.start()
    for name, perform_action in list_actions(driver):
        tick_times[:] = [time.perf_counter()]
        perform_action()
        while not driver.controller.analysis_current:
            run_event_loop(10)
        run_event_loop(400)
        stalls.append((np.diff(tick_times).max(), name))
    return max(stalls)
