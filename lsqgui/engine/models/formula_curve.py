"""A formula with values for its parameters."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lsqgui.common.progress import iterate_blocks
from lsqgui.engine.models.centring import Centring
from lsqgui.engine.models.formula import Formula, stack_outputs, zero_where_undefined
from lsqgui.engine.sample import Array


class Frame(NamedTuple):
    """Data-dependent settings of a fit, which a warm-started fit inherits."""

    centring: Centring | None = None
    default_bounds: tuple[tuple[str, float, float], ...] = ()


@dataclass(frozen=True)
class FormulaCurve:
    formula: Formula
    coordinates: Array  # in the order of the formula's names
    frame: Frame = Frame()  # noqa: RUF009

    def __call__(self, x: Array) -> Array:
        out = np.empty(len(x))
        with np.errstate(all="ignore"):
            for rows in iterate_blocks(len(x)):
                out[rows] = self.formula.value(x[rows].T, self.coordinates)[0]
        return out

    def residuals(self, x: Array, y: Array) -> Array:
        out = self(x)
        with np.errstate(all="ignore"):
            return np.subtract(y, out, out=out)

    def gradient(self, x: Array) -> Array:
        return self.formula.evaluate_jacobian(x, self.coordinates)

    def slope(self, x: Array, predictor: int = 0) -> Array:
        with np.errstate(all="ignore"):
            slope = self.formula.compile_x_derivative(predictor)(x.T, self.coordinates)
            return zero_where_undefined(stack_outputs(slope, (len(x),))[0])

    def moved(self, step: Array) -> FormulaCurve:
        return replace(self, coordinates=self.coordinates + step)
