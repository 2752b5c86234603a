"""The titles and constructors of the tool pages."""

from lsqgui.gui.controller import Controller
from lsqgui.gui.files.opening import DocumentOpener
from lsqgui.gui.files.saving import Saver
from lsqgui.gui.protocols import Notifier
from lsqgui.gui.tool_names import ToolName
from lsqgui.gui.tools.page import ToolPage
from lsqgui.messages import mark_for_translation

TITLES = {
    ToolName.PREDICT: mark_for_translation("Predict"),
    ToolName.STATISTICS: mark_for_translation("Statistics"),
    ToolName.VALIDATION: mark_for_translation("Validation"),
    ToolName.COMPARE: mark_for_translation("Compare"),
    ToolName.RANKING: mark_for_translation("Best Model"),
    ToolName.SOLVER: mark_for_translation("Solver"),
    ToolName.WORKING: mark_for_translation("Working"),
    ToolName.BATCH: mark_for_translation("Files"),
}
# These have a tab as soon as any tool is open.
DEFAULT_TOOLS = (
    ToolName.PREDICT,
    ToolName.STATISTICS,
    ToolName.VALIDATION,
    ToolName.COMPARE,
    ToolName.RANKING,
)


def create_page(
    controller: Controller, notifier: Notifier, files: DocumentOpener, saver: Saver, name: ToolName
) -> ToolPage:
    """Create the page for `name`. Its module is imported here to keep start-up fast."""
    match name:
        case ToolName.PREDICT:
            from lsqgui.gui.tools.predict import PredictPage

            return PredictPage(controller, notifier)
        case ToolName.STATISTICS:
            from lsqgui.gui.tools.statistics import StatisticsPage

            return StatisticsPage(controller)
        case ToolName.VALIDATION:
            from lsqgui.gui.tools.validation import ValidationPage

            return ValidationPage(controller)
        case ToolName.COMPARE:
            from lsqgui.gui.tools.compare import ComparePage

            return ComparePage(controller)
        case ToolName.RANKING:
            from lsqgui.gui.tools.ranking import RankingPage

            return RankingPage(controller)
        case ToolName.SOLVER:
            from lsqgui.gui.tools.solver import SolverPage

            return SolverPage(controller)
        case ToolName.WORKING:
            from lsqgui.gui.tools.normal_equations import NormalEquationsPage

            return NormalEquationsPage(controller)
        case ToolName.BATCH:
            from lsqgui.gui.tools.batch import BatchPage

            return BatchPage(controller, notifier, files, saver)
