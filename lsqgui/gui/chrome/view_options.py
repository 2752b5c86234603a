"""The View menu's options: axes, bands, residuals, language and layout."""

from functools import partial

from PySide6.QtWidgets import QMenu

from lsqgui.gui.chrome.actions import Actions
from lsqgui.gui.panels.table_model import TableModel
from lsqgui.gui.protocols import LayoutHost
from lsqgui.gui.settings import LANGUAGES, open_settings
from lsqgui.messages import tr


def add_view_options(
    actions: Actions, menu: QMenu, residuals_menu: QMenu, cells: TableModel, layout_host: LayoutHost
) -> None:
    for text, option in (
        (tr("Log x"), "log_x"),
        (tr("Log y"), "log_y"),
        (tr("Confidence Band"), "band"),
        (tr("Prediction Band"), "prediction_band"),
        (tr("Pinned Fits Side by Side"), "grid"),
    ):
        actions.add_view_action(menu, text, option)
    for text, value in (
        (tr("Against x"), "x"),
        (tr("Against Fitted Value"), "fitted"),
        (tr("Histogram"), "histogram"),
        (tr("Normal Q-Q Plot"), "qq"),
    ):
        actions.add_view_action(residuals_menu, text, "residuals", value)
    residuals_menu.addSeparator()
    actions.add_view_action(residuals_menu, tr("Studentised"), "studentised")
    residuals_menu.addSeparator()
    for text, value in (
        (tr("Not Drawn on the Fit"), "none"),
        (tr("Drawn as Sticks"), "sticks"),
        (tr("Drawn as Squares"), "squares"),
    ):
        actions.add_view_action(residuals_menu, text, "residual_marks", value)
    menu.addMenu(residuals_menu)
    actions.add_checkable_action(
        menu,
        tr("Leverage and Cook's Distance in the Table"),
        layout_host.toggle_diagnostics,
        lambda: cells.diagnostics,
    )
    menu.addSeparator()
    languages = menu.addMenu(tr("Language"))
    for code, name in {"": tr("System"), **LANGUAGES}.items():
        action = actions.add_action(languages, name, partial(layout_host.set_language, code))
        action.setCheckable(True)
        action.setChecked(open_settings().value("language", "") == code)
    actions.add_action(menu, tr("Reset Layout"), layout_host.reset_layout)
