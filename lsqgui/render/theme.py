"""Colours. Those of the series are Okabe and Ito's, which colour-blind readers can tell apart."""

from typing import NamedTuple

from PySide6.QtGui import QColor


class Theme(NamedTuple):
    background: str
    text: str
    grid: str
    grey: str
    selected: str
    edited: str
    warning: str
    series: tuple[str, ...]

    def get_series_colour(self, index: int) -> str:
        return self.series[index % len(self.series)]


LIGHT = Theme(
    background="#ffffff",
    text="#202428",
    grid="#eceef0",
    grey="#989ea4",
    selected="#101010",
    edited="#e69f00",
    warning="#a84300",
    series=("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#56b4e9", "#e69f00", "#555555"),
)
DARK = Theme(
    background="#1c1f23",
    text="#e2e5e8",
    grid="#2b2f35",
    grey="#7b828a",
    selected="#ffffff",
    edited="#f0e442",
    warning="#ffb066",
    series=("#56b4e9", "#f08030", "#20c090", "#cc79a7", "#4088d0", "#e69f00", "#bbbbbb"),
)


def apply_opacity(colour: str, opacity: float) -> QColor:
    translucent = QColor(colour)
    translucent.setAlphaF(opacity)
    return translucent
