"""Find Best Model."""

from collections.abc import Iterator
from typing import override

from lsqgui.document.series import build_named_spec
from lsqgui.export.ranking import build_ranking_section
from lsqgui.export.record import Record
from lsqgui.export.wording import join_title_parts
from lsqgui.gui.controller import Change, Controller
from lsqgui.gui.point_edits import get_selected_series
from lsqgui.gui.tools.background import BackgroundTable
from lsqgui.gui.widgets.controls import (
    TextLabel,
    create_button,
    create_column,
    create_row,
    format_tooltip,
)
from lsqgui.messages import tr
from lsqgui.output.batch import rank_series


class RankingPage(BackgroundTable):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, tr("Ranked models"))
        search_button = create_button(
            tr("Find Best Model"),
            tr("Fit the polynomials and the whole library, and rank them by evidence."),
            self.start_search,
        )
        self.omitted = TextLabel()
        self._omissions = list[str]()
        header = create_row(
            search_button, (self.note, 3), (self.omitted, 2), (self.progress, 1), self.cancel_button
        )
        self.setLayout(create_column(header, (self.table, 1)))
        self._ranked_key: object = None

    @property
    def _data_key(self) -> object:
        document = self.controller.document
        setup = self.controller.setup
        return id(document), document.revision, setup.data_key, setup.spec.weighting

    def start_search(self) -> None:
        series = get_selected_series(self.controller)
        self._ranked_key = self._data_key
        sample = self.controller.run_blocking_task(lambda: series.build_sample().copy())
        spec = build_named_spec(series.document, series.setup)
        self._omissions = omissions = list[str]()

        def list_stages() -> Iterator[list[Record]]:
            for ranking in rank_series(sample, spec):
                omissions[:] = ranking.omissions
                yield ranking.records

        self.start_task(list_stages)
        self.table.setEnabled(True)
        self.note.show_text(
            join_title_parts(series.name, tr("Click a model. Ties list the simplest first."))
        )

    @override
    def show_records(self) -> None:
        self.table.show_section(build_ranking_section(self.records))
        self.omitted.show_text(tr("Some models are left out.") if self._omissions else "")
        self.omitted.setToolTip(format_tooltip(" ".join(self._omissions)))

    @override
    def apply_record(self, record: Record) -> None:
        setup = self.controller.setup.with_model(record["model"]).with_spec(ridge=0, lasso=0)
        if record["model"] is None:
            setup = setup.with_spec(degree=record["degree"], intercept=True, cross_terms=True)
        self.controller.set_setup(setup, tr("Model"))

    @override
    def refresh_view(self, change: Change) -> None:
        if self._ranked_key is None:
            self.start_search()
        elif self._ranked_key != self._data_key and self.table.isEnabled():
            self.worker.cancel_tasks()
            self.table.setEnabled(False)
            self.note.show_text(tr("The data have changed since this ranking."))
