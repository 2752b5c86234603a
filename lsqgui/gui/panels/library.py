"""The searchable list of models."""

from collections.abc import Callable
from typing import override

import numpy as np
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QListWidgetItem, QWidget

from lsqgui.document.saved_models import load_saved_models
from lsqgui.engine.expression.parse import parse_model
from lsqgui.engine.expression.printing import DisplayPrinter
from lsqgui.engine.expression.tree import Program, list_parameter_names
from lsqgui.engine.models.library import LIBRARY, NamedModel
from lsqgui.gui.widgets.controls import create_column, get_theme, set_properties
from lsqgui.messages import tr

_THUMBNAIL_SIZE = QSize(52, 32)
_MODEL_ROLE = Qt.ItemDataRole.UserRole
_KEYWORDS_ROLE = Qt.ItemDataRole.UserRole + 1


def _render_thumbnail(model: NamedModel, colour: str) -> QIcon:
    pixmap = QPixmap(_THUMBNAIL_SIZE * 2)
    pixmap.setDevicePixelRatio(2)
    pixmap.fill(Qt.GlobalColor.transparent)
    if model.example:
        tree = parse_model(model.formula)
        x = np.linspace(0.3, 10, 70)
        y = Program([tree], list_parameter_names(tree))([x], model.example)[0]
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colour), 1.6))
            painter.drawPolyline([*map(QPointF, 4.8 * x, 28 - 24 * (y - y.min()) / np.ptp(y))])
    return QIcon(pixmap)


class ModelList(QDialog):
    """`on_select` receives a model name, a formula, None for a polynomial, or "" for typing."""

    def __init__(self, parent: QWidget, on_select: Callable[[str | None], None]) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._on_select = on_select
        self.search = set_properties(
            QLineEdit(), placeholderText=tr("Search models"), accessibleName=tr("Search models")
        )
        self.models = set_properties(
            QListWidget(), iconSize=_THUMBNAIL_SIZE, accessibleName=tr("Models")
        )
        self.models.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._add_model(
            None, tr("Polynomial"), NamedModel("", "", "c0+c1*x+c2*x^2+c3*x^3", (0, 21, -5, 0.33))
        )
        self._add_model("", tr("Type a formula…"), NamedModel("", "", "", ()))
        for name, formula in load_saved_models().items():
            self._add_model(formula, name, NamedModel(name, name, formula, ()))
        for model in LIBRARY:
            self._add_model(model.name, tr(model.title), model)
        self.setLayout(create_column(self.search, self.models, margin=4))
        self.search.textChanged.connect(self._filter_models)
        self.models.itemClicked.connect(self._accept_item)
        self.search.setFocus()
        self.resize(390, 480)

    def _add_model(self, value: str | None, title: str, model: NamedModel) -> None:
        formula = DisplayPrinter()(parse_model(model.formula)) if model.example else model.formula
        item = QListWidgetItem(
            _render_thumbnail(model, get_theme(self).get_series_colour(0)),
            f"{title}\n{formula}".strip(),
        )
        item.setData(_MODEL_ROLE, value)
        keywords = title, model.title, model.name, model.aliases, model.formula, *model.derived
        item.setData(_KEYWORDS_ROLE, " ".join(keywords).casefold())
        self.models.addItem(item)

    def _filter_models(self, text: str) -> None:
        items = [self.models.item(i) for i in range(self.models.count())]
        for item in items:
            item.setHidden(
                not all(word in item.data(_KEYWORDS_ROLE) for word in text.casefold().split())
            )
        self.models.setCurrentRow(
            next((i for i, item in enumerate(items) if not item.isHidden()), -1)
        )

    def _accept_item(self, item: QListWidgetItem) -> None:
        value = item.data(_MODEL_ROLE)
        self.close()
        self._on_select(value)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Up) and self.search.hasFocus():
            self.models.keyPressEvent(event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.models.currentItem():
            self._accept_item(self.models.currentItem())
        else:
            super().keyPressEvent(event)
