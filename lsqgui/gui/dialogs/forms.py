"""The small dialogs: a name, a computed column, a range, and generated data."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from lsqgui.common.problems import FitError
from lsqgui.data.typed_value import parse_typed_value
from lsqgui.document import examples
from lsqgui.document.document import Document
from lsqgui.document.edits import CompositeEdit, SetColumn, SetFits, compute_column
from lsqgui.document.saved_models import load_saved_models, save_model
from lsqgui.engine.expression.printing import Printer
from lsqgui.engine.options import parse_range
from lsqgui.gui.controller import Controller
from lsqgui.gui.dialogs import Dialog
from lsqgui.gui.panels.formula import highlight_error
from lsqgui.gui.widgets.controls import ChoiceBox, NumberBox, TextLabel, create_form, set_properties
from lsqgui.messages import tr


def _prompt_for_name(
    parent: QWidget, title: str, name: str, callback: Callable[[str], object]
) -> None:
    dialog = Dialog(parent, title)
    editor = set_properties(QLineEdit(name), minimumWidth=280)
    editor.selectAll()
    accept = dialog.create_accept_button(
        tr("OK"), lambda: bool(editor.text().strip()) and callback(editor.text().strip())
    )
    dialog.open_with_layout(create_form((tr("Name"), editor)), accept)


def rename_column(parent: QWidget, controller: Controller, position: int) -> None:
    document = controller.document

    def apply_name(name: str) -> None:
        controller.apply_edit(
            SetColumn(position, name, "", document.computed.get(position)), tr("Rename Column")
        )

    _prompt_for_name(parent, tr("Rename Column"), document.get_column(position).label, apply_name)


def save_user_model(parent: QWidget, formula: str) -> None:
    _prompt_for_name(parent, tr("Save Model"), "", lambda name: save_model(name, formula))


def remove_user_model(parent: QWidget) -> None:
    dialog = Dialog(parent, tr("Remove Saved Model"))
    names = ChoiceBox(tr("Model"), "", str, ((name, name) for name in load_saved_models()))
    names.setMinimumWidth(280)
    dialog.open_with_layout(
        create_form((tr("Model"), names)),
        dialog.create_accept_button(
            tr("Remove"), lambda: save_model(names.value, None) if names.values else None
        ),
    )


def edit_computed_column(
    parent: QWidget, controller: Controller, position: int | None = None
) -> None:
    """Prompt for the formula of the column at `position`, or of a new column if it is None."""
    document = controller.document
    dialog = Dialog(parent, tr("Computed Column"))
    editor = set_properties(QLineEdit(), placeholderText="ln(y)", minimumWidth=340)
    names = [column.label for column in document.table.columns]
    role_choice = ChoiceBox(tr("Use as"), "", str, [("y", "y"), ("x", "x"), ("", tr("neither"))])
    if position is not None:
        editor.setText(Printer(names)(document.computed[position]))
        role_choice.select_value("")

    def apply_formula() -> None:
        try:
            edit = compute_column(document, editor.text(), position)
        except FitError as error:
            highlight_error(editor, error)
            raise
        setup = controller.setup
        if role_choice.value == "x":
            setup = replace(setup, x=(edit.position, *setup.x[1:]), range=None, predict=())
        elif role_choice.value == "y":
            setup = replace(setup, y=(edit.position, *setup.y[1:]), invert=())
        controller.apply_edit(
            CompositeEdit([edit, SetFits((setup, *document.fits[1:]))]), tr("Computed Column")
        )

    hint = TextLabel(
        tr(
            "A formula of x, y or these columns: {names}. It follows every edit.",
            names=names[:position][:12],
        )
    )
    dialog.open_with_layout(
        create_form(("", hint), (tr("Formula"), editor), (tr("Use as"), role_choice)),
        dialog.create_accept_button(tr("OK"), apply_formula),
    )


def prompt_for_range(parent: QWidget, controller: Controller) -> None:

    dialog = Dialog(parent, tr("Range"))
    column = controller.document.get_column(controller.setup.x[0])
    bound_editors = [
        QLineEdit(column.format_value(end) if math.isfinite(end) else "")
        for end in controller.setup.range or (-math.inf, math.inf)
    ]

    def apply_range() -> None:
        values = [
            parse_typed_value(end.text(), column.time) if end.text().strip() else None
            for end in bound_editors
        ]
        bounds = parse_range(values) if values != [None, None] else None
        controller.set_setup(replace(controller.setup, range=bounds), tr("Range"))

    dialog.open_with_layout(
        create_form((tr("From"), bound_editors[0]), (tr("To"), bound_editors[1])),
        dialog.create_accept_button(tr("OK"), apply_range),
    )


def generate_data(parent: QWidget, on_accept: Callable[[Callable[[], Document]], None]) -> None:
    dialog = Dialog(parent, tr("Generate Data"))
    formula = set_properties(QLineEdit("sin(2*pi*x)"), minimumWidth=280)
    count = QSpinBox(minimum=1, maximum=10_000_000, value=30)
    seed = QSpinBox(maximum=999_999)
    boxes = [NumberBox(name, "") for name in (tr("From"), tr("To"), tr("Noise"))]
    for box, text in zip(boxes, ("0", "1", "0.1")):
        box.setText(text)

    def generate_document() -> None:
        low, high, noise = (0 if math.isnan(box.value) else box.value for box in boxes)
        # Validate the inputs while the dialog can still show an error.
        examples.generate_synthetic_document(formula.text(), 1, low, high, noise, 0)
        on_accept(
            partial(
                examples.generate_synthetic_document,
                formula.text(),
                count.value(),
                low,
                high,
                noise,
                seed.value(),
            )
        )

    lines = (
        ("y =", formula),
        (tr("Points"), count),
        *((box.accessibleName(), box) for box in boxes),
        (tr("Seed"), seed),
    )
    dialog.open_with_layout(
        create_form(*lines), dialog.create_accept_button(tr("Generate"), generate_document)
    )
