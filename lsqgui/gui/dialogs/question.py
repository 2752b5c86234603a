"""The confirmation dialog for operations that discard changes."""

from collections.abc import Callable, Mapping
from functools import reduce
from operator import or_

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from lsqgui.gui.protocols import Notifier

Buttons = QMessageBox.StandardButton
type QuestionActions = Mapping[Buttons, tuple[str, Callable[[], object]]]


def ask_question(
    parent: QWidget,
    notifier: Notifier,
    text: str,
    detail: str,
    actions: QuestionActions,
) -> None:
    """Open a message box and return immediately.

    `actions` maps each button to a label (empty for Qt's default) and a callback.
    """
    buttons = reduce(or_, actions, Buttons.Cancel)
    box = QMessageBox(QMessageBox.Icon.Warning, "lsqgui", text, buttons, parent)
    box.setInformativeText(detail)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for button, (label, _) in actions.items():
        if label:
            box.button(button).setText(label)

    def handle_answer(code: int) -> None:
        if answer := actions.get(Buttons(code)):
            QTimer.singleShot(0, parent, lambda: notifier.run_guarded(answer[1]))

    box.finished.connect(handle_answer)
    box.open()
