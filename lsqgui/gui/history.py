"""Edits as steps of Qt's undo stack."""

from collections.abc import Callable
from typing import override

from PySide6.QtGui import QUndoCommand

from lsqgui.document.edits import Edit


class UndoStep(QUndoCommand):
    """Stores the inverse of the last applied edit, so undo and redo are the same operation."""

    def __init__(
        self, text: str, inverse: Edit, apply: Callable[[Edit], Edit], merge_id: int = -1
    ) -> None:
        """Consecutive steps with the same `merge_id` merge; -1 disables merging."""
        super().__init__(text)
        self._edit = inverse
        self._apply = apply
        self._merge_id = merge_id
        self._pushed = False

    @override
    def id(self) -> int:
        return self._merge_id

    @override
    def mergeWith(self, other: QUndoCommand) -> bool:
        return True

    @override
    def undo(self) -> None:
        self._edit = self._apply(self._edit)

    @override
    def redo(self) -> None:
        if self._pushed:  # the edit was applied before the step was pushed
            self.undo()
        self._pushed = True
