"""The dialog base class. No dialog runs a nested event loop."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLayout, QPushButton, QWidget

from lsqgui.common.problems import FitError
from lsqgui.common.progress import Cancelled
from lsqgui.gui.widgets.controls import TextLabel, create_button, create_column, create_row
from lsqgui.messages import tr


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.error_label = TextLabel(warning=True)

    def create_accept_button(self, text: str, callback: Callable[[], object]) -> QPushButton:
        """Create a button that calls `callback` and accepts the dialog.

        The dialog stays open if `callback` returns False or raises `FitError`, which is shown.
        """

        def run_and_accept() -> None:
            try:
                if callback() is not False:
                    self.accept()
            except FitError as error:
                self.error_label.show_text(error.message)
            except Cancelled:
                return

        return create_button(text, "", run_and_accept)

    def open_with_layout(self, body: QLayout, *buttons: QPushButton) -> None:
        """Open the dialog with `body` above `buttons`, the last of which is the default."""
        cancel = create_button(tr("Cancel"), "", self.reject)
        self.setLayout(
            create_column(
                (body, 1), self.error_label, create_row(None, cancel, *buttons), margin=10
            )
        )
        buttons[-1].setDefault(True)
        self.open()
