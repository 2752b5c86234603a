"""`fit`, `fit_file`, `rank_models`, `compare_fits` and `show`."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from lsqgui.api.arrays import ARRAY_OPTIONS, ArrayInput
from lsqgui.api.result import Result
from lsqgui.common.problems import FitError, UsageError
from lsqgui.document.document import Document
from lsqgui.document.fitter import Fitter
from lsqgui.document.series import Series
from lsqgui.engine.live import LiveFit
from lsqgui.engine.options import build_spec_from_options
from lsqgui.engine.pipeline import is_plain_polynomial
from lsqgui.engine.solution import FTest
from lsqgui.engine.spec import AUTO, Spec

if TYPE_CHECKING:
    from PySide6.QtWidgets import QMainWindow

type Model = str | Callable[..., ArrayLike]
type Limits = tuple[float | None, float | None]
type Penalty = float | Literal["auto"]
type Loss = Literal["squares", "absolute", "huber", "bisquare"]
type SolverName = Literal["auto", "normal", "lm", "gd", "adam"]
type ColumnReference = str | int


class ModelOptions(TypedDict, total=False):
    """The keywords of `fit` that do not hold a value for each row."""

    degree: int | Literal["auto"] | None
    model: Model | None
    start: Mapping[str, float] | Sequence[float] | None
    fix: Mapping[str, float] | None
    bound: Mapping[str, Limits | str] | None
    share: str | Sequence[str] | None
    intercept: bool | None
    no_intercept: bool | None
    cross_terms: bool | None
    ridge: Penalty | None
    lasso: Penalty | None
    penalty_on: Literal["scaled", "raw"] | None
    loss: Loss | None
    solver: SolverName | None
    learning_rate: float | None
    epochs: int | None
    relative_sigma: bool | None
    level: float | None
    range: Limits | str | None


class FileOptions(ModelOptions, total=False):
    """The command line's options. Columns are names or positions from 1, and rows count from 1."""

    x: ColumnReference | Sequence[ColumnReference] | ArrayLike
    y: ColumnReference | Sequence[ColumnReference] | ArrayLike
    sigma: ColumnReference | ArrayLike | None
    weights: ColumnReference | ArrayLike | None
    x_sigma: ColumnReference | ArrayLike | None
    group: ColumnReference | ArrayLike | None
    exclude: str | ArrayLike | None
    hold_out: str | ArrayLike | None
    compute: str | Sequence[str] | None
    predict: ArrayLike | None
    invert: ArrayLike | None
    new_sigma: float | None
    new_weight: float | None
    replicates: int | None
    log_x: bool | None
    log_y: bool | None
    sheet: str | None
    table: int | None
    encoding: str | None
    separator: str | None
    decimal: str | None
    header_row: int | None
    date_order: Literal["dmy", "mdy", "ymd"] | None
    orientation: Literal["columns", "rows"] | None
    colon_format: Literal["hh:mm", "mm:ss", "ratio"] | None
    summary_rows: Literal["exclude", "keep"] | None


def _build_spec(data: ArrayInput, options: Mapping[str, Any]) -> Spec:
    given = {k: v for k, v in options.items() if v is not None and k not in ARRAY_OPTIONS}
    if "model" in given:
        from lsqgui.document.models import resolve_model_options

        given = resolve_model_options(given, data.list_finite_x)
    variables = [column.label for column in data.x]
    return build_spec_from_options(given, variables, options.get("sigma"), options.get("weights"))


def _load_single_series(data: ArrayInput, spec: Spec) -> Series:
    document = data.build_document(spec)
    return Series(document, document.setup, document.setup.y[0])


def _get_series(series: Series) -> Series:
    return series


def _fit_document(document: Document) -> Result | list[Result]:
    setup = document.setup
    time = document.get_column(setup.x[0]).time if len(setup.x) == 1 else None
    results = [
        Result.wrap(fitted.result, partial(_get_series, fitted.series), time)
        for fitted in Fitter(document).fit()
    ]
    return results if len(setup.y) > 1 or setup.group is not None else results[0]


def _fit_single_series(data: ArrayInput, spec: Spec) -> Result:
    if spec.share:
        raise UsageError("needs_series")
    data, sample = data.copy_to_sample()
    # A polynomial's sums cannot miss a bad number, so it is looked for only if they fail.
    if not is_plain_polynomial(sample, spec) or AUTO in (spec.degree, spec.ridge, spec.lasso):
        data.require_finite()
    try:
        result = LiveFit(sample).fit(spec)
    except FitError:
        data.require_finite()
        raise
    time = data.x[0].time if len(data.x) == 1 else None
    return Result.wrap(result, partial(_load_single_series, data, spec), time)


def fit(
    x: ArrayLike,
    y: ArrayLike,
    degree: int | Literal["auto"] | None = None,
    *,
    model: Model | None = None,
    start: Mapping[str, float] | Sequence[float] | None = None,
    fix: Mapping[str, float] | None = None,
    bound: Mapping[str, Limits | str] | None = None,
    sigma: ArrayLike | None = None,
    relative_sigma: bool | None = None,
    weights: ArrayLike | Literal["1/y", "1/y^2", "1/x", "1/x^2"] | None = None,
    x_sigma: ArrayLike | None = None,
    loss: Loss | None = None,
    group: ArrayLike | None = None,
    share: str | Sequence[str] | None = None,
    exclude: ArrayLike | None = None,
    hold_out: ArrayLike | None = None,
    range: Limits | str | None = None,
    intercept: bool | None = None,
    no_intercept: bool | None = None,
    cross_terms: bool | None = None,
    ridge: Penalty | None = None,
    lasso: Penalty | None = None,
    penalty_on: Literal["scaled", "raw"] | None = None,
    solver: SolverName | None = None,
    learning_rate: float | None = None,
    epochs: int | None = None,
    level: float | None = None,
) -> Result | list[Result]:
    """Fit y against x by least squares. No start values are needed.

    Args:
        x: Shape (n,), or (n, k) for k predictors. Datetimes become the time since the earliest.
            Names of pandas objects label the result, and a formula can use them.
        y: Shape (n,), or (n, m) for m series.
        degree: Of a polynomial: 0 to 30, or "auto". The default is 1.
        model: In place of a polynomial: a library name such as "gaussian", a formula such as
            "a*exp(-k*x)+c", or a function f(x, a, b, ...) as for scipy's `curve_fit`.
        start: Start values by name. For a function, also a sequence in its parameters' order.
        fix: Parameters to hold, with their values.
        bound: Limits (low, high) by name; None leaves an end open.
        sigma: Known standard deviations of y, for each row or one for all.
        relative_sigma: Whether `sigma` is known only up to a factor.
        weights: Relative weights, or a rule. Rules in y use the fitted y.
        x_sigma: Standard deviations of x, for orthogonal-distance regression.
        loss: "squares" (the default), or a robust one.
        group: A label for each row, giving a series for each of up to 50 labels. Rows whose label
            is None or NaN are left out.
        share: Parameters common to all the series.
        exclude: Rows to leave out, as a mask or as indices from 0.
        hold_out: Rows to keep as a test set, in the same forms.
        range: Limits (low, high) of the first predictor; rows outside are left out.
        intercept: False fits a polynomial through the origin.
        no_intercept: True does the same.
        cross_terms: False omits products of predictors from a polynomial.
        ridge: The weight of a ridge penalty, or "auto".
        lasso: The weight of a lasso penalty, or "auto".
        penalty_on: "scaled" (the default for a polynomial) or "raw" coefficients.
        solver: "auto" (the default), or a textbook solver for a polynomial.
        learning_rate: For the solvers "gd" and "adam".
        epochs: For the solvers "gd" and "adam". The default is 2000.
        level: The confidence level. The default is 0.95.

    Returns:
        A result; a list of them if `y` has several columns or `group` is given.

    Raises:
        FitError: The data or the options cannot be fitted. An exception from a model function is
            passed on as it is.
    """
    options = {name: value for name, value in locals().items() if name not in ("x", "y")}
    data = ArrayInput.read(x, y, options)
    spec = _build_spec(data, options)
    if data.is_single_series:
        return _fit_single_series(data, spec)
    data.require_finite()
    return _fit_document(data.build_document(spec))


def rank_models(
    x: ArrayLike,
    y: ArrayLike,
    *,
    sigma: ArrayLike | None = None,
    relative_sigma: bool | None = None,
    weights: ArrayLike | Literal["1/y", "1/y^2", "1/x", "1/x^2"] | None = None,
    x_sigma: ArrayLike | None = None,
    exclude: ArrayLike | None = None,
    hold_out: ArrayLike | None = None,
    range: Limits | str | None = None,
    level: float | None = None,
) -> list[Result]:
    """Fit the polynomials and the library to one series, and return the results, best first.

    The arguments are those of `fit`. Fits that did not converge, are undetermined, or have a pole
    between the points are left out.
    """
    options = {name: value for name, value in locals().items() if name not in ("x", "y")}
    from lsqgui.engine.selection.ranking import fit_candidates, group_ties

    data = ArrayInput.read(x, y, options)
    if not data.is_single_series:
        raise FitError("bad_shape", name="y", shape=str(np.shape(y)), count=len(data.is_excluded))
    data.require_finite()
    data, sample = data.copy_to_sample()
    time = data.x[0].time if len(data.x) == 1 else None
    candidates = list(fit_candidates(sample, _build_spec(data, options)))
    results = (candidate.result for tie in group_ties(candidates) for candidate in tie)
    return [Result.wrap(r, partial(_load_single_series, data, r.spec), time) for r in results]


def compare_fits(simple: Result, complex: Result) -> FTest:
    """Test whether a larger model fits better than chance would make it.

    Args:
        simple: A fit whose model is nested in that of `complex`.
        complex: A fit of the same rows and weights.

    Returns:
        `f`, `p`, `df_numerator` and `df_denominator`, all NaN where no test is valid.
    """
    from lsqgui.engine.selection import comparison

    return comparison.compare_fits(simple, complex)


def fit_file(path: str | os.PathLike[str], **options: Unpack[FileOptions]) -> Result | list[Result]:
    """Fit a data file or a project, as `lsqgui fit` does.

    Args:
        path: A text file, a workbook or a project.
        **options: The command line's options with underscores; see `FileOptions`.

    Returns:
        A result; a list of them for several y columns or a group column.
    """
    from lsqgui.document.opening import open_document

    return _fit_document(open_document(path, options))


def _build_array_document(x: Any, y: Any, options: Mapping[str, Any]) -> Document:
    from lsqgui.document.opening import apply_options

    data = ArrayInput.read(x, y, options)
    of_spec = {*ARRAY_OPTIONS, *ModelOptions.__annotations__}
    spec = _build_spec(data, {name: options[name] for name in options.keys() & of_spec})
    document = data.build_document(replace(spec, variables=Spec.variables))
    apply_options(document, {name: options[name] for name in options.keys() - of_spec})
    return document


def show(
    source: Result | str | os.PathLike[str] | ArrayLike | None = None,
    values: ArrayLike | None = None,
    /,
    **options: Unpack[FileOptions],
) -> QMainWindow:
    """Open the window: `show()`, `show(result)`, `show(path, ...)` or `show(x, y, ...)`.

    Args:
        source: A result, a file, or the x of `fit`.
        values: The y of `fit`, if `source` is its x.
        **options: Those of `fit_file` for a file, and those of `fit` for arrays.

    Returns:
        The window: at once if a `QApplication` exists, and otherwise when it is closed.
    """
    from lsqgui.document.opening import apply_options
    from lsqgui.gui.launch import launch

    given: dict[str, Any] = dict(options)
    if source is None and "x" in given and "y" in given:
        source, values = given.pop("x"), given.pop("y")
    if isinstance(source, Result):
        apply_options(document := source.copy_document(), given)
        return launch(document, {})
    if values is not None:
        return launch(_build_array_document(source, values, given), {})
    return launch(source, given)
