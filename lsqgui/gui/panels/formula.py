"""The formula editor, which refits on each keystroke."""

from PySide6.QtGui import QInputMethodEvent, QTextCharFormat
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from lsqgui.common.problems import FitError
from lsqgui.document.series import build_named_spec
from lsqgui.engine.expression.printing import DisplayPrinter, Printer, get_variable_names
from lsqgui.engine.expression.tree import list_parameter_names, make_parameter, substitute_nodes
from lsqgui.engine.models.function import FunctionModel
from lsqgui.gui.controller import Controller
from lsqgui.gui.widgets.controls import (
    TextLabel,
    create_column,
    describe_widget,
    get_theme,
    set_properties,
)
from lsqgui.messages import tr
from lsqgui.render.theme import apply_opacity


def highlight_error(editor: QLineEdit, error: FitError | None) -> None:
    """Highlight the span of `error`. `QLineEdit` accepts formats only in input method events."""
    attributes = []
    if error and "start" in error.arguments and editor.text():
        text_format = QTextCharFormat()
        text_format.setBackground(apply_opacity(get_theme(editor).warning, 0.4))
        start = min(error.arguments["start"], len(editor.text()) - 1)
        length = max(error.arguments["end"] - start, 1)
        kind = QInputMethodEvent.AttributeType.TextFormat
        attributes = [
            QInputMethodEvent.Attribute(kind, start - editor.cursorPosition(), length, text_format)
        ]
    if not editor.hasSelectedText():
        QApplication.sendEvent(editor, QInputMethodEvent("", attributes))


class FormulaBox(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self._merge_id = 0
        self._typing = False
        self._displayed_key: object = None
        self.editor = set_properties(
            QLineEdit(), objectName="formula", placeholderText="a*exp(-b*x)+c"
        )
        describe_widget(
            self.editor,
            tr("Formula"),
            tr("Any formula in x. Every other name is a parameter; no start values are needed."),
        )
        self.parsed_label = TextLabel()
        self.error_label = TextLabel(warning=True)
        self.setLayout(create_column(self.editor, self.parsed_label, self.error_label))
        self.editor.textEdited.connect(self._handle_text_edited)
        self.editor.editingFinished.connect(self._start_undo_step)

    def _start_undo_step(self) -> None:
        self._merge_id += 1

    def _validate_formula(self, text: str) -> tuple[str, ...] | None:
        """Show the parsed formula or its error, and return its parameter names if it is valid."""
        from lsqgui.engine.expression.parse import GROUP
        from lsqgui.engine.models.formula import parse_model_tree

        spec = build_named_spec(self.controller.document, self.controller.setup.with_model(text))
        variables = spec.variables
        try:
            tree = parse_model_tree(text, variables, spec.group_name)
            error = None
            tree = substitute_nodes(tree, {GROUP: make_parameter(f"[{spec.group_name}]")})
        except FitError as parse_error:
            tree = None
            error = parse_error
        self.parsed_label.show_text(
            "y = " + DisplayPrinter(get_variable_names(len(variables)))(tree) if tree else ""
        )
        self.error_label.show_text(error.message if error and text.strip() else "")
        highlight_error(self.editor, error)
        return list_parameter_names(tree) if tree else None

    def _show_function(self, function: FunctionModel, predictor_count: int) -> None:
        """Show a Python function's expression, which editing turns into a formula."""
        names = get_variable_names(predictor_count)
        self.editor.setText(Printer(names)(function.display_tree))
        self.parsed_label.show_text("y = " + DisplayPrinter(names)(function.display_tree))
        self.error_label.show_text("")
        highlight_error(self.editor, None)

    def _handle_text_edited(self, text: str) -> None:
        if self._typing:
            return
        self._typing = True
        try:
            names = self._validate_formula(text)
            previous_setup = self.controller.setup
            setup = previous_setup.with_model(text)
            if names:  # keep the settings of parameters that remain
                retained_settings = {
                    o: tuple(s for s in getattr(previous_setup.spec, o) if s[0] in names)
                    for o in ("start", "fix", "bound")
                }
                setup = setup.with_spec(
                    **retained_settings,
                    share=tuple(n for n in previous_setup.spec.share if n in names),
                )
            self.controller.set_setup(setup, tr("Formula"), self._merge_id)
        finally:
            self._typing = False

    def refresh_view(self) -> None:
        from lsqgui.engine.models.library import find_model

        setup = self.controller.setup
        spec = build_named_spec(self.controller.document, setup)
        previous_key = self._displayed_key
        self._displayed_key = (spec.model, spec.variables, spec.group_name)
        if (
            previous_key != self._displayed_key
            and not self._typing
            and (model := setup.spec.model) is not None
        ):
            self._typing = True
            self.editor.setText(named.formula if (named := find_model(model)) else model)
            self.editor.setCursorPosition(0)
            if spec.function:
                self._show_function(spec.function, len(spec.variables))
            else:
                self._validate_formula(model)
            self._typing = False
