"""Small widgets that the panels share."""

from collections.abc import Callable, Iterable
from html import escape
from typing import Any, override

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import (
    QAction,
    QFontMetrics,
    QKeyEvent,
    QKeySequence,
    QPalette,
    QStandardItemModel,
)
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

from lsqgui.common.problems import FitError
from lsqgui.data.typed_value import parse_typed_value
from lsqgui.export.wording import collapse_to_line
from lsqgui.render.theme import DARK, LIGHT, Theme

_UNLIMITED = 2**24 - 1  # QWIDGETSIZE_MAX


def set_properties[Made](widget: Made, **properties: Any) -> Made:
    """Set Qt `properties` and return `widget`. The constructors' stubs omit inherited ones."""
    for name, value in properties.items():
        getattr(widget, f"set{name[0].upper()}{name[1:]}")(value)
    return widget


def get_theme(widget: QWidget) -> Theme:
    return DARK if widget.palette().color(QPalette.ColorRole.Window).lightness() < 128 else LIGHT


def format_tooltip(text: str) -> str:
    """Escape `text` as HTML, so that Qt wraps it and does not interpret its tags."""
    return text and "<p>" + escape(text).replace("\n", "<br>") + "</p>"


def escape_menu_text(text: str) -> str:
    return collapse_to_line(text).replace("&", "&&")


class _UndoShortcutFilter(QObject):
    """Passes Undo and Redo shortcuts from a text editor to the document's undo stack."""

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        keys = QKeySequence.StandardKey
        return event.matches(keys.Undo) or event.matches(keys.Redo)


def describe_widget(widget: QWidget, name: str, description: str) -> None:
    widget.setAccessibleName(name)
    widget.setToolTip(format_tooltip(description))
    if isinstance(widget, QLineEdit | QAbstractSpinBox | QPlainTextEdit):
        widget.installEventFilter(_UndoShortcutFilter(widget))


class TextLabel(QLabel):
    """Plain text that wraps, and never widens its panel."""

    def __init__(self, text: str = "", warning: bool = False) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._warning = warning
        self._max_length = 0
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_text(self, text: str, keep_size: bool = False) -> None:
        """Set `text`, and hide the label if it is empty. `keep_size` prevents a relayout."""
        if self._warning and text and not (keep_size and self.text()):
            palette = QPalette()
            for group in (QPalette.ColorGroup.Active, QPalette.ColorGroup.Inactive):
                palette.setColor(group, QPalette.ColorRole.WindowText, get_theme(self).warning)
            self.setPalette(palette)
        if size_fixed := keep_size and not self.isHidden():
            # Qt lays out the whole panel again for a new text, unless the size is fixed.
            self.setFixedSize(self.size())
            self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)  # paints faster
        else:
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            self.setMinimumSize(0, 0)
            self.setMaximumSize(_UNLIMITED, _UNLIMITED)
        self.setText(text)
        if size_fixed and len(text) > self._max_length:
            self.setFixedHeight(max(self.height(), self.heightForWidth(self.width())))
        self._max_length = max(len(text), self._max_length if size_fixed else 0)
        self.setHidden(not (text or size_fixed))


def create_heading(text: str) -> QLabel:
    label = QLabel(text)
    font = label.font()
    font.setBold(True)
    label.setFont(font)
    return label


def _fill_layout(layout: QBoxLayout, parts: Iterable[Any]) -> None:
    for part in parts:
        part, stretch = part if isinstance(part, tuple) else (part, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(QLabel(part) if isinstance(part, str) else part, stretch)


def create_row(*parts: Any) -> QHBoxLayout:
    """Lay out widgets, layouts and strings. None adds a spacer; a pair sets a stretch factor."""
    _fill_layout(layout := QHBoxLayout(), parts)
    layout.setContentsMargins(0, 0, 0, 0)
    return layout


def create_column(*parts: Any, margin: int = 0) -> QVBoxLayout:
    _fill_layout(layout := QVBoxLayout(), parts)
    layout.setContentsMargins(margin, margin, margin, margin)
    return layout


def create_form(*lines: tuple[str, Any]) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for label, field in lines:
        if label:
            layout.addRow(label, field)
        else:
            layout.addRow(field)
    return layout


def wrap_layout(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def create_button(text: str, description: str, callback: Callable[[], object]) -> QPushButton:
    widget = QPushButton(text, autoDefault=False)
    widget.setToolTip(format_tooltip(description))
    widget.clicked.connect(lambda: callback())
    return widget


def create_checkbox(text: str, description: str, callback: Callable[[bool], object]) -> QCheckBox:
    widget = QCheckBox(text)
    widget.setToolTip(format_tooltip(description))
    widget.clicked.connect(lambda: callback(widget.isChecked()))
    return widget


def add_action(
    menu: QMenu,
    text: str,
    callback: Callable[[], object],
    shortcuts: Any = None,
    tooltip_text: str = "",
) -> QAction:
    action = menu.addAction(text)
    action.triggered.connect(lambda: callback())
    action.setToolTip(tooltip_text)
    action.setStatusTip(tooltip_text)
    if shortcuts is not None:
        action.setShortcuts(
            QKeySequence.keyBindings(shortcuts)
            if isinstance(shortcuts, QKeySequence.StandardKey)
            else [QKeySequence(k) for k in shortcuts.split()]
        )
    return action


class ChoiceBox(QComboBox):
    """A combo box of values. `callback` is called only for a selection by the user."""

    def __init__(
        self,
        name: str,
        description: str,
        callback: Callable[[Any], object],
        items: Iterable[tuple[Any, str]] = (),
    ) -> None:
        super().__init__(
            sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.setMinimumContentsLength(5)
        self.values: list[Any] = []
        describe_widget(self, name, description)
        self.set_items(items)
        self.activated.connect(lambda index: callback(self.values[index]))

    @property
    def value(self) -> Any:
        return self.values[self.currentIndex()]

    def set_items(self, items: Iterable[tuple[Any, str]]) -> None:
        pairs = list(items)
        self.clear()
        self.values = [value for value, _ in pairs]
        self.addItems([collapse_to_line(text) for _, text in pairs])

    def select_value(self, value: Any) -> None:
        self.setCurrentIndex(self.values.index(value) if value in self.values else -1)

    def disable_items(self, reason: Callable[[Any], str]) -> None:
        model = self.model()
        assert isinstance(model, QStandardItemModel)
        for index, value in enumerate(self.values):
            model.item(index).setToolTip(format_tooltip(message := reason(value)))
            model.item(index).setEnabled(not message)


class NumberBox(QLineEdit):
    """A number editor; empty text is NaN. `callback` rejects a value by raising `FitError`."""

    def __init__(
        self, name: str, description: str, callback: Callable[[float], object] = float
    ) -> None:
        super().__init__()
        describe_widget(self, name, description)
        self._callback = callback
        self._tooltip = self.toolTip()
        self.setFixedWidth(QFontMetrics(self.font()).horizontalAdvance("0.00e-000") + 6)
        self.editingFinished.connect(self._commit_value)

    @property
    def value(self) -> float:
        return parse_typed_value(self.text(), None)

    def _commit_value(self) -> None:
        if self.isModified():
            self.setModified(False)
            try:
                self._callback(self.value)
                show_validation_error(self, "", self._tooltip)
            except FitError as error:
                show_validation_error(self, error.message)

    def show_text(self, text: str) -> None:
        if text != self.text():
            self.setText(text)
            self.setCursorPosition(0)
            show_validation_error(self, "", self._tooltip)


def show_validation_error(editor: QWidget, reason: str, default_tooltip: str = "") -> None:
    if reason or editor.styleSheet():
        editor.setStyleSheet(
            f"QLineEdit {{ border: 2px solid {get_theme(editor).warning}; }}" if reason else ""
        )
        editor.setToolTip(format_tooltip(reason) or default_tooltip)
        QToolTip.showText(
            editor.mapToGlobal(editor.rect().bottomLeft()), format_tooltip(reason), editor
        )


def call_without_signals(setter: Any, value: Any) -> None:
    """Call a widget's setter without its signals."""
    with QSignalBlocker(setter.__self__):
        setter(value)


class CollapsibleSection(QWidget):
    """A title button that shows or hides its contents."""

    def __init__(self, title: str, contents: QLayout) -> None:
        super().__init__()
        self._title = set_properties(QToolButton(), text=title, autoRaise=True)
        self._title.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._body = wrap_layout(contents)
        self.setLayout(create_column(self._title, self._body))
        self._title.clicked.connect(lambda: self.set_expanded(self._body.isHidden()))
        self.set_expanded(False)

    def set_expanded(self, expanded: bool) -> None:
        self._body.setVisible(expanded)
        self._title.setArrowType(Qt.ArrowType.DownArrow if expanded else Qt.ArrowType.RightArrow)
