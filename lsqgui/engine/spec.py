"""The specification of a fit, independent of the data."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Literal

from lsqgui.common.problems import UsageError
from lsqgui.engine.models.function import FunctionModel

MAX_DEGREE = 30
MAX_EPOCHS = 100_000
AUTO: Literal["auto"] = "auto"
# Weights from a column: known σ, σ known up to a factor, or relative weights.
COLUMN_WEIGHTINGS = ("sigma", "relative sigma", "weights")
RULE_WEIGHTINGS = ("1/y", "1/y^2", "1/x", "1/x^2")
CHOICES = {
    "penalty_on": ("scaled", "raw"),
    "weighting": ("none", *COLUMN_WEIGHTINGS, *RULE_WEIGHTINGS),
    "loss": ("squares", "absolute", "huber", "bisquare"),
    "solver": ("auto", "normal", "lm", "gd", "adam"),
}


def _is_number(value: Any) -> bool:
    return isinstance(value, (float, Real)) and not math.isnan(value)


@dataclass(frozen=True)
class Spec:
    degree: Any = 1  # an integer, or AUTO
    intercept: bool = True
    cross_terms: bool = True
    model: str | None = None  # a library name or a formula; None selects the polynomial
    start: tuple[tuple[str, float], ...] = ()
    fix: tuple[tuple[str, float], ...] = ()
    bound: tuple[tuple[str, float, float], ...] = ()
    share: tuple[str, ...] = ()
    ridge: Any = 0.0  # a number, or AUTO
    lasso: Any = 0.0
    penalty_on: str = "scaled"
    weighting: str = "none"
    loss: str = "squares"
    solver: str = "auto"
    learning_rate: float | None = None
    epochs: int = 2000
    level: float = 0.95
    variables: tuple[str, ...] = ("x",)  # the predictors' names
    # The group column, which a formula may reference. `group_value` is None for a text column.
    group_name: str | None = None
    group_value: float | None = None
    function: FunctionModel | None = None  # if set, `model` is only its title

    def __post_init__(self) -> None:
        if self.degree != AUTO:
            if not (
                isinstance(self.degree, (int, Integral)) and 0 <= int(self.degree) <= MAX_DEGREE
            ):
                raise UsageError("bad_degree", value=self.degree, most=MAX_DEGREE)
            object.__setattr__(self, "degree", int(self.degree))
        for name in ("ridge", "lasso"):
            if (value := getattr(self, name)) != AUTO:
                if not (_is_number(value) and 0 <= value < math.inf):
                    raise UsageError("bad_penalty", value=value)
                object.__setattr__(self, name, float(value))
        if not (_is_number(self.level) and 0 < self.level < 1):
            raise UsageError("bad_level", value=self.level)
        for option, choices in CHOICES.items():
            if (value := getattr(self, option)) not in choices:
                raise UsageError("bad_choice", option=option, value=value, choices=choices)
        rate = 1.0 if self.learning_rate is None else self.learning_rate
        are_epochs_valid = (
            isinstance(self.epochs, (int, Integral)) and 1 <= self.epochs <= MAX_EPOCHS
        )
        if not (are_epochs_valid and _is_number(rate) and 0 < rate < math.inf):
            raise UsageError("bad_training", most=MAX_EPOCHS)
        for name, value in (*self.start, *self.fix):
            if not (_is_number(value) and math.isfinite(value)):
                raise UsageError("bad_setting", name=name, value=value)
        for name, low, high in self.bound:
            if not (_is_number(low) and _is_number(high) and low < high):
                raise UsageError("bad_range", value=f"{name}={low}:{high}")

    @property
    def known_sigma(self) -> bool:
        return self.weighting == "sigma"

    @property
    def penalised(self) -> bool:
        return bool(self.ridge or self.lasso)

    def find_conflict(self, x_errors: bool = False) -> UsageError | None:
        """Return the error for the first incompatible combination of options, or None."""
        has_formula = self.model is not None
        is_robust = self.loss != "squares"
        is_textbook_solver = self.solver != "auto" and not (has_formula and self.solver == "lm")
        has_auto_option = AUTO in (self.ridge, self.lasso) or (
            self.degree == AUTO and not has_formula
        )
        conflicts = {
            "needs_formula": not has_formula and bool(self.start or self.fix or self.bound),
            "formula_lasso": has_formula and bool(self.lasso),
            "formula_scaled": has_formula and bool(self.ridge) and self.penalty_on != "raw",
            "formula_solver": has_formula and is_textbook_solver,
            "solver_plain": is_textbook_solver
            and bool(self.lasso or is_robust or x_errors or self.share),
            "x_errors_need_y_errors": x_errors and self.weighting not in COLUMN_WEIGHTINGS,
            "x_errors_plain": x_errors and (is_robust or self.penalised),
            "x_errors_one_x": x_errors and len(self.variables) > 1,
            "share_plain": bool(self.share) and (self.penalised or has_auto_option),
        }
        return next((UsageError(code) for code, applies in conflicts.items() if applies), None)
