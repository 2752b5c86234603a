"""Display settings. They are saved with a project and do not affect results."""

from dataclasses import dataclass

from lsqgui.common.problems import UsageError

CHOICES = {
    "residual_marks": ("none", "sticks", "squares"),
    "residuals": ("x", "fitted", "histogram", "qq"),
    "surface": ("predicted", "slice", "contour", "3d"),
}


@dataclass(frozen=True)
class View:
    log_x: bool = False
    log_y: bool = False
    limits: tuple[float, ...] = ()  # left, right, bottom and top, once the user has zoomed
    band: bool = True
    prediction_band: bool = False
    residual_marks: str = "none"
    residuals: str = "x"
    studentised: bool = False
    grid: bool = False  # pinned fits side by side
    truth: str = ""  # the formula that generated the data
    # With several predictors:
    surface: str = "predicted"
    along: int = 0  # index of the predictor on the horizontal axis
    held: tuple[float, ...] = ()  # values of the other predictors, as fractions of their ranges
    turn: tuple[float, ...] = (-0.6, 0.45)  # azimuth and elevation

    def __post_init__(self) -> None:
        for option, choices in CHOICES.items():
            if (value := getattr(self, option)) not in choices:
                raise UsageError("bad_choice", option=option, value=value, choices=choices)
