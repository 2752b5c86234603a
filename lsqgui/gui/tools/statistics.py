"""Every statistic of the current fit."""

from collections.abc import Callable
from functools import partial
from typing import override

from lsqgui.export import sections
from lsqgui.export.record import Record
from lsqgui.export.sections import Section
from lsqgui.export.wording import STATISTICS, list_statistic_keys
from lsqgui.gui.controller import Change, Controller
from lsqgui.gui.tools.page import ToolPage
from lsqgui.gui.widgets.controls import (
    ChoiceBox,
    TextLabel,
    create_button,
    create_column,
    create_row,
)
from lsqgui.gui.widgets.tables import SectionTable
from lsqgui.messages import tr

_TABLES: dict[str, Callable[..., Section]] = {
    "parameters": sections.build_parameter_section,
    "statistics": sections.build_statistics_section,
    "correlation": partial(sections.build_matrix_section, key="correlation"),
    "covariance": partial(sections.build_matrix_section, key="covariance"),
}


class StatisticsPage(ToolPage):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        titles = tr("Parameters"), tr("Goodness of fit"), tr("Correlation"), tr("Covariance")
        self.kind = ChoiceBox(
            tr("Table"),
            tr("Which numbers to show."),
            lambda _: self._show_table(),
            zip(_TABLES, titles),
        )
        self.series = ChoiceBox(
            tr("Series"), tr("Which series to show."), lambda _: self._show_table()
        )
        self.table = SectionTable(tr("Statistics"))
        self.method = TextLabel()
        copy = create_button(
            tr("Copy"), tr("Copy the table with every digit."), self.table.copy_selection
        )
        self.setLayout(
            create_column(
                create_row((self.kind, 1), (self.series, 1), None, copy),
                (self.table, 1),
                self.method,
            )
        )

    def _list_records(self) -> list[Record]:
        study = self.controller.analysis
        return (
            [r for r in study.records if "error" not in r]
            if study and self.controller.current_fits
            else []
        )

    def _show_table(self) -> None:
        if not (records := self._list_records()):
            self.table.show_section(Section("", [], []))
            self.method.show_text("")
            return
        record = records[self.series.currentIndex()]
        build_section = _TABLES[self.kind.value]
        tooltips = (
            [tr(STATISTICS[key][1]) for key in list_statistic_keys(record)]
            if self.kind.value == "statistics"
            else []
        )
        section = build_section(record, rounded=True)
        section = section._replace(
            rows=[[*line, tooltip_text] for line, tooltip_text in zip(section.rows, tooltips)]
            or section.rows
        )
        self.table.show_section(section, build_section(record, rounded=False), tooltips)
        self.method.show_text(" ".join(record["conventions"]))

    @override
    def refresh_view(self, change: Change) -> None:
        self.table.setEnabled(self.controller.analysis_current)
        if Change.ANALYSIS in change or not self.controller.current_fits:
            names = [record["series"] for record in self._list_records()]
            selected_index = self.series.currentIndex()
            self.series.set_items(enumerate(names))
            self.series.setCurrentIndex(min(max(selected_index, 0), len(names) - 1))
            self.series.setVisible(len(names) > 1)
            self._show_table()
