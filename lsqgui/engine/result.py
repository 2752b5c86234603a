"""A fit with its inference. Undefined values are NaN."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from lsqgui.common.problems import Problem
from lsqgui.engine.arrays import convert_to_floats
from lsqgui.engine.equation import Equation, build_equation
from lsqgui.engine.fit import Fit, divide_or_nan, make_read_only
from lsqgui.engine.inference import cross_validation, diagnostics, prediction
from lsqgui.engine.inference.prediction import Inversion, NewReading, Predictions
from lsqgui.engine.numerics import distributions
from lsqgui.engine.sample import Array
from lsqgui.engine.solution import Estimate, FTest

# Both keep false positives under 8% in `tests/benchmarks/error_rates.py`.
_AUTO_DEGREE_TRIAL_COUNT = 5.0
# A median-based scale estimate has fewer degrees of freedom.
_SCALE_EFFICIENCY = {"huber": 0.5, "bisquare": 0.3}


@dataclass(frozen=True, eq=False, repr=False)
class Result(Fit):
    """Values are computed lazily."""

    # The curve

    def predictions(
        self,
        x: ArrayLike,
        *,
        new_sigma: float | None = None,
        new_weight: float | None = None,
        replicates: int = 1,
    ) -> Predictions:
        """Return the curve at `x` with its confidence and prediction intervals.

        `new_sigma` or `new_weight` gives the uncertainty of one new observation, and `replicates`
        the number of observations averaged.
        """
        reading = NewReading(new_sigma, new_weight, replicates)
        return prediction.compute_predictions(self, self._predictors(x), reading)

    def invert(
        self,
        y: ArrayLike,
        *,
        new_sigma: float | None = None,
        new_weight: float | None = None,
        replicates: int = 1,
    ) -> list[Inversion]:
        """Return, for each measured `y`, every x in the data's range where the curve equals it.

        `new_sigma`, `new_weight` and `replicates` describe the measurement, as in `predictions`.
        """
        reading = NewReading(new_sigma, new_weight, replicates)
        return prediction.compute_inversions(self, convert_to_floats(y, "y").ravel(), reading)

    @cached_property
    def equation(self) -> Equation:
        return build_equation(self)

    # Tests

    @property
    def _trial_count(self) -> float:
        return _AUTO_DEGREE_TRIAL_COUNT if self.is_degree_chosen else 1.0

    @property
    def p(self) -> Array:
        """P-values for each parameter being 0, corrected for a search or for degree selection."""
        dof = self.noise_dof * _SCALE_EFFICIENCY.get(self.spec.loss, 1.0)
        tails = (distributions.compute_t_p_value(t, dof) for t in self.t.tolist())
        p = np.array(
            [distributions.apply_sidak_correction(tail, self._trial_count) for tail in tails]
        )
        if self.spec.model is None or np.isnan(p).all():
            return p
        from lsqgui.engine.inference.significance import correct_parameter_p

        return correct_parameter_p(self, p, self.f_p)

    @property
    def _model_dof(self) -> float:
        """The model degrees of freedom; NaN except for an ordinary least-squares fit."""
        spec = self.spec
        if self.penalised or spec.loss != "squares" or self.solution.noise is not None:
            return math.nan
        count = self.solution.parameter_count
        if spec.model is not None:
            from lsqgui.engine.inference.parameter_count import count_free_parameters

            count = count_free_parameters(self)
        return count - self.solution.centred

    @property
    def f(self) -> float:
        return divide_or_nan(
            divide_or_nan(self.solution.explained, self._model_dof), self.residual_sd**2
        )

    @cached_property
    def f_p(self) -> float:
        p = distributions.compute_f_p_value(self.f, self._model_dof, self.dof)
        if self.spec.model is None:
            return distributions.apply_sidak_correction(p, self._trial_count)
        from lsqgui.engine.inference.significance import correct_overall_p

        return correct_overall_p(FTest(self.f, p, self._model_dof, self.dof), self)

    @cached_property
    def derived(self) -> dict[str, Estimate]:
        """The derived quantities of a library model, such as half-life, area or EC50."""
        if self.spec.model is None:
            return {}
        from lsqgui.engine.inference.derived import compute_derived_quantities

        return compute_derived_quantities(self)

    # Prediction error

    @property
    def training_error(self) -> float:
        """The weighted root mean square of the residuals."""
        return cross_validation.compute_training_error(self)

    @cached_property
    def cv_error(self) -> float:
        """The weighted root mean square of the cross-validation residuals."""
        return cross_validation.compute_cv_error(self, lambda: self.residual_summary)

    @property
    def cv_method(self) -> str:
        return cross_validation.get_method_name(self)

    @property
    def test_error(self) -> float:
        """The weighted root mean square of the residuals of the held-out rows."""
        return cross_validation.compute_held_out_error(self)

    # Rows

    @cached_property
    def influence(self) -> diagnostics.Influence:
        return diagnostics.Influence(
            *map(make_read_only, diagnostics.compute_influence(self, self.sample))
        )

    @cached_property
    def residual_summary(self) -> diagnostics.ResidualSummary:
        return diagnostics.summarise_residuals(self)

    @property
    def leverage(self) -> Array:
        return self.influence.leverage

    @property
    def studentised_residuals(self) -> Array:
        return self.influence.studentised

    @property
    def cooks_distance(self) -> Array:
        return self.influence.cooks_distance

    @property
    def robust_weights(self) -> Array:
        """The robust weight of each row, from 1 (full weight) to 0 (rejected)."""
        return diagnostics.compute_row_robust_weights(self, self.sample)

    @cached_property
    def warnings(self) -> tuple[Problem, ...]:
        """The solver's warnings, followed by those of the residual diagnostics."""
        return (
            *self.solution.problems,
            *diagnostics.run_diagnostics(self, lambda: self.residual_summary),
        )
