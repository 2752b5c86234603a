"""A solution with its sample and its basic statistics. Undefined values are NaN."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from lsqgui.engine.arrays import convert_to_predictors
from lsqgui.engine.models.polynomial import format_term
from lsqgui.engine.numerics import distributions
from lsqgui.engine.sample import Array, Sample
from lsqgui.engine.solution import Curve, Solution
from lsqgui.engine.solvers.linear import list_spec_terms
from lsqgui.engine.spec import Spec

_INTEGER_TOLERANCE = 1e-12


def divide_or_nan(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator > 0 else math.nan


def make_read_only(array: Array) -> Array:
    """Clear the writeable flag of `array`, which is cached and shared between callers."""
    array.flags.writeable = False
    return array


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """Per-row values are computed lazily for all rows of `sample`, including unused rows."""

    solution: Solution
    spec: Spec
    sample: Sample
    is_degree_chosen: bool = False  # by cross-validation on the same rows

    # The curve

    @property
    def curve(self) -> Curve:
        return self.solution.curve

    def _predictors(self, x: ArrayLike) -> Array:
        return convert_to_predictors(x, self.sample.x.shape[1])

    def predict(self, x: ArrayLike) -> Array:
        """Evaluate the curve at `x`. With one predictor, the result has the shape of `x`."""
        y = self.curve(self._predictors(x))
        return y.reshape(np.shape(x))[()] if y.size == np.size(x) and np.ndim(x) != 2 else y

    # Parameters

    @property
    def names(self) -> tuple[str, ...]:
        return self.solution.names

    @property
    def coefficients(self) -> Array:
        return self.solution.values

    @property
    def penalised(self) -> bool:
        return self.spec.penalised

    @property
    def noise(self) -> float:
        """The scale factor of the standard errors; NaN for the lasso."""
        if self.spec.lasso:
            return math.nan
        return self.reading_noise if self.solution.noise is None else self.solution.noise

    @property
    def reading_noise(self) -> float:
        """The standard deviation of an observation with weight 1."""
        if self.solution.reading_noise is not None:
            return self.solution.reading_noise
        return 1.0 if self.spec.known_sigma else self.residual_sd

    @property
    def noise_dof(self) -> float:
        if self.solution.noise_dof is not None:
            return self.solution.noise_dof
        return math.inf if self.spec.known_sigma else self.dof

    @property
    def critical_value(self) -> float:
        """The half-width of a confidence interval, in standard errors."""
        return distributions.compute_t_critical(self.spec.level, self.noise_dof)

    @cached_property
    def stderr(self) -> Array:
        """Standard errors; under ridge, the standard deviations of the shrunken estimates."""
        noise = float(self.noise)
        fixed = dict(self.spec.fix)
        rows = zip(self.names, self.solution.covariance_factor.tolist())
        return make_read_only(
            np.array([math.nan if n in fixed else math.hypot(*row) * noise for n, row in rows])
        )

    @property
    def covariance(self) -> Array:
        with np.errstate(all="ignore"):
            factor = self.solution.covariance_factor * self.noise
            return factor @ factor.T

    @property
    def correlation(self) -> Array:
        with np.errstate(all="ignore"):
            factor = self.solution.covariance_factor * self.noise / self.stderr[:, None]
            return np.clip(factor @ factor.T, -1, 1)

    @property
    def _testable_stderr(self) -> Array:
        return self.stderr * math.nan if self.penalised else self.stderr

    @property
    def ci(self) -> Array:
        """Confidence intervals, shape (parameters, 2)."""
        with np.errstate(all="ignore"):
            half_width = self.critical_value * self._testable_stderr
            return np.column_stack([self.coefficients - half_width, self.coefficients + half_width])

    @property
    def t(self) -> Array:
        errors = self._testable_stderr
        return self.coefficients / np.where(errors > 0, errors, math.nan)

    @property
    def terms(self) -> tuple[str, ...]:
        """The monomial of each polynomial coefficient; empty for a formula."""
        if self.spec.model is not None:
            return ()
        terms = list_spec_terms(self.spec)[0 if self.spec.intercept else 1 :]
        return tuple(format_term(term, self.spec.variables) for term in terms)

    @property
    def variance_inflation(self) -> Array:
        inflation = self.solution.variance_inflation
        return np.full(len(self.names), math.nan) if inflation is None else inflation

    # Goodness of fit

    @property
    def n(self) -> int:
        return self.solution.n

    @property
    def dof(self) -> float:
        """Residual degrees of freedom; effective ones under a penalty."""
        dof = self.n - self.solution.parameter_count
        return round(dof) if abs(dof - round(dof)) < _INTEGER_TOLERANCE else dof

    @property
    def rss(self) -> float:
        return self.solution.rss

    @property
    def residual_sd(self) -> float:
        return math.sqrt(divide_or_nan(self.rss, self.dof))

    @property
    def r_squared(self) -> float:
        return divide_or_nan(self.solution.explained, self.solution.explained + self.rss)

    @property
    def adjusted_r_squared(self) -> float:
        return 1 - (1 - self.r_squared) * divide_or_nan(self.n - self.solution.centred, self.dof)

    @property
    def chi_squared(self) -> float:
        return self.rss if self.spec.known_sigma and self.spec.loss == "squares" else math.nan

    @property
    def reduced_chi_squared(self) -> float:
        return divide_or_nan(self.chi_squared, self.dof)

    @property
    def chi_squared_p(self) -> float:
        dof = math.nan if self.penalised else self.dof
        return distributions.compute_chi_squared_p_value(self.chi_squared, dof)

    @cached_property
    def log_likelihood(self) -> float:
        if self.spec.known_sigma:
            residual_term = self.rss
        else:
            residual_term = (
                self.n * (math.log(self.rss) - math.log(self.n) + 1) if self.rss > 0 else math.nan
            )
        return (self.solution.log_weights() - self.n * math.log(2 * math.pi) - residual_term) / 2

    @property
    def _estimated_parameter_count(self) -> float:
        return self.solution.parameter_count + (not self.spec.known_sigma)

    @property
    def aicc(self) -> float:
        k = self._estimated_parameter_count
        return -2 * self.log_likelihood + divide_or_nan(2 * k * self.n, self.n - k - 1)

    @property
    def bic(self) -> float:
        return -2 * self.log_likelihood + self._estimated_parameter_count * math.log(self.n)

    # Rows

    @cached_property
    def residuals(self) -> Array:
        return make_read_only(self.curve.residuals(self.sample.x, self.sample.y))

    @property
    def fitted(self) -> Array:
        return self.curve(self.sample.x)

    @property
    def converged(self) -> bool:
        return all(problem.code != "not_converged" for problem in self.solution.problems)
