"""User options for exported figures."""

from dataclasses import dataclass

from lsqgui.common.problems import UsageError


@dataclass(frozen=True)
class FigureStyle:
    width: float = 16.0  # centimetres
    height: float = 11.0
    dpi: int = 300
    title: str = ""
    x_label: str = ""  # empty for the column's name
    y_label: str = ""
    legend: bool = True
    equation: bool = False
    residuals: bool = False

    def __post_init__(self) -> None:
        pixel_count = self.width * self.height * (self.dpi / 2.54) ** 2
        is_size_valid = 2 <= self.width <= 100 and 2 <= self.height <= 100
        if not (is_size_valid and 30 <= self.dpi <= 2400 and pixel_count <= 1e8):
            raise UsageError("bad_figure")
