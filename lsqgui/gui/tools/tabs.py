"""The tab widget below the plot. Each page is created when it is first shown."""

from collections.abc import Callable

from PySide6.QtWidgets import QTabWidget, QToolButton, QVBoxLayout, QWidget

from lsqgui.gui.controller import Change
from lsqgui.gui.tool_names import ToolName
from lsqgui.gui.tools.page import ToolPage
from lsqgui.gui.tools.registry import DEFAULT_TOOLS, TITLES
from lsqgui.gui.widgets.controls import describe_widget, set_properties
from lsqgui.messages import tr


class ToolTabs(QTabWidget):
    def __init__(self, create_page: Callable[[ToolName], ToolPage]) -> None:
        super().__init__()
        set_properties(self, documentMode=True, visible=False)
        self._create_page = create_page
        self._names: list[ToolName] = []
        self.pages: dict[ToolName, ToolPage] = {}
        close = set_properties(QToolButton(), text="✕", autoRaise=True)
        describe_widget(close, tr("Close"), tr("Close this panel."))
        close.clicked.connect(self.hide)
        self.setCornerWidget(close)
        self.currentChanged.connect(lambda: self.refresh_view(Change.ALL))

    def open_page(self, name: ToolName) -> ToolPage:
        for requested in (*DEFAULT_TOOLS, name):
            if requested not in self._names:
                self._names.append(requested)
                container = QWidget()
                QVBoxLayout(container).setContentsMargins(6, 4, 6, 4)
                self.addTab(container, tr(TITLES[requested]))
        self.setCurrentIndex(self._names.index(name))
        self.show()
        self.refresh_view(Change.ALL)
        return self.pages[name]

    def refresh_view(self, change: Change) -> None:
        if self.isHidden():
            return
        if (name := self._names[self.currentIndex()]) not in self.pages:
            self.pages[name] = self._create_page(name)
            layout = self.currentWidget().layout()
            assert layout
            layout.addWidget(self.pages[name])
        self.pages[name].refresh_view(change)

    def release_resources(self) -> None:
        for page in self.pages.values():
            page.release_resources()
