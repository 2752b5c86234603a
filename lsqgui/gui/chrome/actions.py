"""Menu actions whose enabled and checked states follow the document."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from lsqgui.gui.controller import Change, Controller
from lsqgui.gui.protocols import Notifier
from lsqgui.gui.widgets.controls import add_action


class Actions:
    def __init__(self, controller: Controller, notifier: Notifier) -> None:
        self.controller = controller
        self._notifier = notifier
        self._enabled: list[tuple[QAction, Callable[[], object]]] = []
        self._checked: list[tuple[QAction, Callable[[], object]]] = []

    def add_action(
        self,
        menu: QMenu,
        text: str,
        callback: Callable[[], object],
        shortcuts: Any = None,
        tooltip_text: str = "",
        is_enabled: Callable[[], object] | None = None,
    ) -> QAction:
        action = add_action(
            menu, text, partial(self._notifier.run_guarded, callback), shortcuts, tooltip_text
        )
        if is_enabled:
            self._enabled.append((action, is_enabled))
        return action

    def add_checkable_action(
        self,
        menu: QMenu,
        text: str,
        callback: Callable[[], object],
        is_checked: Callable[[], object],
        shortcuts: Any = None,
    ) -> QAction:
        action = self.add_action(menu, text, callback, shortcuts)
        action.setCheckable(True)
        self._checked.append((action, is_checked))
        return action

    def add_view_action(
        self, menu: QMenu, text: str, option: str, value: Any = None, shortcuts: Any = None
    ) -> QAction:
        """Add an action that sets view `option` to `value`, or toggles it if `value` is None."""

        def is_checked() -> bool:
            current_value = getattr(self.controller.document.view, option)
            return bool(current_value if value is None else current_value == value)

        def apply_option() -> None:
            zoom = {"limits": ()} if option.startswith("log") else {}
            self.controller.set_view(
                **{option: not is_checked() if value is None else value}, **zoom
            )

        return self.add_checkable_action(menu, text, apply_option, is_checked, shortcuts)

    def refresh_view(self, change: Change) -> None:
        for action, condition in self._enabled:
            action.setEnabled(bool(condition()))
        for action, is_checked in self._checked:
            action.setChecked(bool(is_checked()))
