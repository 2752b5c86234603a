"""The base class of tool pages."""

from PySide6.QtWidgets import QWidget

from lsqgui.gui.controller import Change, Controller


class ToolPage(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller

    def refresh_view(self, change: Change) -> None:
        """Update the page. Called only while it is visible, with `Change.ALL` when it appears."""

    def release_resources(self) -> None:
        """Stop the page's timers and workers."""
