"""The configuration of one fit: columns, range, model, and prediction inputs."""

from dataclasses import dataclass, field, replace
from typing import Any

from lsqgui.engine.inference.prediction import NewReading
from lsqgui.engine.spec import Spec

ROW_NUMBER = -1  # pseudo-column index


@dataclass(frozen=True)
class Setup:
    """Columns are 0-based indices into the table."""

    x: tuple[int, ...] = (0,)
    y: tuple[int, ...] = (1,)
    weighting: int | None = None
    x_sigma: int | None = None
    group: int | None = None
    range: tuple[float, float] | None = None  # of the first x
    spec: Spec = field(default_factory=Spec)
    predict: tuple[tuple[float, ...], ...] = ()
    invert: tuple[float, ...] = ()
    reading: NewReading = field(default_factory=NewReading)

    @property
    def data_key(self) -> tuple[object, ...]:
        """A key that is equal for setups that read the same data."""
        is_weight = self.spec.weighting == "weights"  # a σ is propagated, and a weight is not
        return self.x, self.y, self.weighting, is_weight, self.x_sigma, self.group, self.range

    @property
    def columns(self) -> list[int]:
        optional = self.weighting, self.x_sigma, self.group
        return [*self.x, *self.y, *(column for column in optional if column is not None)]

    def with_spec(self, **changes: Any) -> Setup:
        return replace(self, spec=replace(self.spec, **changes))

    def with_model(self, model: str | None) -> Setup:
        """Return a copy with `model`, and with the previous model's settings reset."""
        cleared = self.with_spec(model=model, function=None, start=(), fix=(), bound=(), share=())
        if (model is None) == (self.spec.model is None):
            return cleared
        penalty_on = "scaled" if model is None else "raw"
        return cleared.with_spec(ridge=0, lasso=0, solver="auto", penalty_on=penalty_on)
