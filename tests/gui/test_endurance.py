"""Random actions on the real window. LSQGUI_ACTIONS sets how many."""

import gc
import os
import random
import threading

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lsqgui.document import edits
from lsqgui.document.fitter import Fitter
from lsqgui.document.view import CHOICES
from lsqgui.gui import controller
from lsqgui.gui.tools.registry import TITLES
from tests.gui.driver import CONTROL, NO_MODIFIER, SHIFT

MENU_ITEMS = [
    *["Undo"] * 5,
    *(
        "Redo",
        "Exclude",
        "Include",
        "Hold Out",
        "Delete",
        "Put Back",
        "Insert Row",
        "Next Point",
        "Up",
        "Left",
    ),
    *(
        "Restrict Range",
        "Whole Range",
        "Reset Zoom",
        "Log x",
        "Log y",
        "Prediction Band",
        "Studentised",
    ),
    *(
        "Pin This Fit",
        "Pinned Fits Side",
        "Leverage and",
        "Copy Coefficients",
        "Copy Figure",
        "Save Project As",
    ),
]


class RandomActor:
    def __init__(self, driver, seed):
        self.driver = driver
        self.random = random.Random(seed)
        self.window = driver.window
        self.controller = driver.controller
        self.pick_random = self.random.choice

    def pick_random_pixel(self):
        return QPoint(self.random.randrange(-30, 700), self.random.randrange(-30, 480))

    def pick_point_pixel(self):
        plot = self.driver.plot
        if not (layers := [layer for layer in plot.content.point_layers if len(layer.rows)]):
            return self.pick_random_pixel()
        layer = self.pick_random(layers)
        position = np.nan_to_num(
            layer.compute_pixels(
                plot.pixel_frame, layer.rows[[self.random.randrange(len(layer.rows))]]
            )
        )
        return QPoint(*position.clip(-99, 2000).astype(int).ravel().tolist())

    def do_drag(self):
        self.driver.drag_mouse(
            self.pick_random(
                [self.pick_point_pixel, self.pick_point_pixel, self.pick_random_pixel]
            )(),
            self.pick_random_pixel(),
            self.pick_random([NO_MODIFIER, NO_MODIFIER, SHIFT, CONTROL]),
        )

    def do_abandoned_drag(self):
        self.driver.press_mouse(self.pick_point_pixel())
        self.driver.move_mouse(position := self.pick_random_pixel())
        QTest.keyClick(self.driver.plot, Qt.Key.Key_Escape)
        self.driver.release_mouse(position)

    def do_mouse(self):
        self.driver.move_mouse(self.pick_point_pixel(), buttons=Qt.MouseButton.NoButton)
        self.pick_random(
            [
                self.driver.click_mouse,
                self.driver.double_click,
                lambda position: self.driver.scroll_wheel(position, self.pick_random([-3, 2])),
            ]
        )(self.pick_random_pixel())

    def do_menu(self):
        self.driver.trigger_action(self.pick_random(MENU_ITEMS))

    do_menu_again = do_menu

    def do_cell(self):
        cells = self.window.data.table.model()
        if cells.rowCount():
            index = cells.index(
                self.random.randrange(cells.rowCount()), self.random.randrange(cells.width)
            )
            cells.setData(
                index, self.pick_random(["", "0", "-3", "1e12", "2,5", "7", "word", "1e-9"])
            )

    def do_model(self):
        panel = self.window.model
        options = self.window.model.options
        choice = self.pick_random(
            [
                options.weights,
                options.loss,
                options.x_sigma,
                options.penalty_on,
                self.window.data.x_choice,
                self.window.data.y_choice,
            ]
        )
        allowed = [
            value for i, value in enumerate(choice.values) if choice.model().item(i).isEnabled()
        ]
        self.pick_random(
            [
                lambda: panel.select_model(
                    self.pick_random(
                        [None, None, None, "decay", "power", "a*sin(b*x)", "a*(x", "4pl"]
                    )
                ),
                lambda: panel.degree.box.setValue(self.random.randrange(8)),
                lambda: panel.ridge.slider.setValue(self.pick_random([0, 0, 40, 100])),
                lambda: options.lasso.slider.setValue(self.pick_random([0, 0, 80])),
                self.pick_random([panel.degree.auto, panel.ridge.auto, panel.origin]).click,
                lambda: self.driver.select_choice(
                    choice, self.pick_random([allowed[0], self.pick_random(allowed)])
                ),
            ]
        )()

    def do_columns(self):
        document = self.driver.document
        position = self.random.randrange(4)
        if self.random.random() < 0.3 and len(document.computed) < 2:
            self.controller.apply_edit(edits.compute_column(document, "sqrt(y)"), "")
        elif self.random.random() < 0.5:
            self.window.data.table.sort(position, self.pick_random([False, True]))
        else:
            self.window.data.columns_menu.aboutToShow.emit()
            self.pick_random(self.window.data.columns_menu.actions()).menu().actions()[
                position
            ].trigger()

    def do_view(self):
        option = self.pick_random(list(CHOICES))
        self.controller.set_view(**{option: self.pick_random(CHOICES[option])})

    def do_tool(self):
        page = self.window.open_tool(
            name := self.pick_random([name for name in TITLES if name != "ranking"])
        )
        if name == "predict":
            self.driver.select_choice(page.direction, self.pick_random(page.direction.values))
            page.values.setPlainText(self.pick_random(["", "2", "3\n1e9", "1, 2", "?"]))
        elif name == "solver":
            self.driver.select_choice(
                page.solver, self.pick_random(["auto", "auto", "normal", "adam", "lm"])
            )

    def do_cancel(self):
        self.controller.request_refit()
        self.controller.cancel_fit()
        self.controller.request_refit()

    def perform_random_action(self):
        getattr(self, self.pick_random([name for name in dir(self) if name.startswith("do_")]))()
        QApplication.processEvents()


def snapshot_state(document):
    rows = document.get_visible_rows()
    cells = [(c.label, [c.get_cell_text(row) for row in rows]) for c in document.table.columns]
    return cells, document.state[rows].tolist(), document.fits, set(document.originals)


def assert_matches_new_fit(driver):
    """Compare with a new fit. A formula may retain a lower minimum than a new search finds."""
    for displayed, expected in zip(
        driver.wait_until_idle().controller.fits[0], Fitter(driver.document).fit(), strict=True
    ):
        spec = displayed.setup.spec
        if spec.model is None:
            assert displayed.ok == expected.ok
        if displayed.ok and expected.ok and spec.model is None:
            np.testing.assert_allclose(
                displayed.result.coefficients, expected.result.coefficients, rtol=1e-7
            )
        elif (
            displayed.ok
            and expected.ok
            and spec.loss == "squares"
            and not spec.penalised
            and displayed.setup.x_sigma is None
            and "/y" not in spec.weighting
        ):
            assert displayed.result.rss <= expected.result.rss * (1 + 1e-5) + 1e-20


@pytest.mark.parametrize("seed", range(max(int(os.environ.get("LSQGUI_ACTIONS", 400)) // 200, 1)))
@pytest.mark.parametrize("force_large_mode", [False, True])
def test_random_actions(
    show, table, stub_file_dialogs, tmp_path, monkeypatch, seed, force_large_mode
):
    if force_large_mode:  # every full scan runs on a worker, and no view waits for it
        monkeypatch.setattr(controller, "_LARGE_POINT_COUNT", 0)
        monkeypatch.setattr(controller, "_MAX_AWAITED_ROWS", 0)
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 9, count := [25, 8, 60, 25, 400][seed % 5])
    path = table(
        x=x,
        y=np.exp(-x / 3) + rng.normal(0, 0.05, count),
        s=rng.uniform(0.1, 1, count),
        g=rng.integers(2, size=count),
    )
    driver = show(path)
    threads = threading.active_count()
    sizes = []
    actor = RandomActor(driver, seed)
    stub_file_dialogs(project := tmp_path / "work.lsq")
    for _ in range(4):
        start = snapshot_state(driver.document)
        for step in range(50):
            actor.perform_random_action()
            if step % 5 == 4:
                assert_matches_new_fit(driver)
        driver.window.saver.save_project(choose_path=True)
        final_state = snapshot_state(driver.document)
        while driver.controller.history.canUndo():
            driver.controller.undo()
        assert snapshot_state(driver.document) == start
        driver.controller.history.setClean()
        driver.window.files.open_path(project)
        assert snapshot_state(driver.wait_until_idle().document) == final_state
        driver.window.files.open_path(path)
        for name in set(TITLES) - {"ranking"}:
            driver.window.open_tool(name)
        driver.wait_until_idle()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        sizes.append(len(driver.window.findChildren(QObject)))
    driver.window.close()
    assert max(sizes) < sizes[0] + 100 and threading.active_count() <= threads
