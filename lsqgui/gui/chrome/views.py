"""The views that menu commands act on."""

from collections.abc import Callable
from dataclasses import dataclass

from lsqgui.gui.chrome.notices import StatusBar
from lsqgui.gui.panels.data import DataPanel
from lsqgui.gui.panels.model import ModelPanel
from lsqgui.gui.plot.area import PlotArea
from lsqgui.gui.tool_names import ToolName
from lsqgui.gui.tools.page import ToolPage
from lsqgui.gui.tools.tabs import ToolTabs


@dataclass(frozen=True)
class Views:
    data: DataPanel
    plots: PlotArea
    model: ModelPanel
    tools: ToolTabs
    status: StatusBar
    open_tool: Callable[[ToolName], ToolPage]
