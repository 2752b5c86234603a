"""Mapping between document rows and display indices in the table view."""

import numpy as np

from lsqgui.data.table import Index
from lsqgui.document.document import Document


class RowMapping:
    def __init__(self, document: Document) -> None:
        self.rows = document.get_visible_rows()
        self._display_indices: Index | None = None
        if len(document.order):
            self._display_indices = np.zeros(len(document), np.intp)
            self._display_indices[self.rows] = np.arange(len(self.rows))

    def get_display_indices(self, rows: Index) -> Index:
        """Return the display index of each of the document `rows`."""
        if self._display_indices is None:
            return self.rows.searchsorted(rows)
        return self._display_indices.take(rows, mode="clip")

    def get_rows(self, spans: list[slice]) -> Index:
        """Return the rows in `spans` of display indices, without duplicates, in display order."""
        if len(spans) < 2:
            return self.rows[spans[0] if spans else slice(0)]
        is_selected = np.zeros(len(self.rows), bool)
        for span in spans:
            is_selected[span] = True
        return self.rows[is_selected]

    def get_sorted_rows(self, spans: list[slice]) -> Index:
        return (
            self.get_rows(spans) if self._display_indices is None else np.sort(self.get_rows(spans))
        )
