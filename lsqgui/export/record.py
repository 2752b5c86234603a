"""A fit as a JSON-compatible record, from which the text, CSV and report are also generated."""

import json
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from lsqgui.common.problems import FitError, Problem, UsageError
from lsqgui.common.version import __version__
from lsqgui.document.fitter import SeriesFit
from lsqgui.document.records import to_json
from lsqgui.engine.expression.printing import DisplayPrinter, get_variable_names
from lsqgui.engine.inference.prediction import compute_inversions, compute_predictions
from lsqgui.engine.result import Result
from lsqgui.export import wording

Record = dict[str, Any]


def _describe_problem(problem: Problem) -> Record:
    return {"code": problem.code, "message": problem.advice}


def build_error_record(name: str, error: FitError, series: str = "") -> Record:
    return {
        "file": name,
        "series": series,
        "error": _describe_problem(error) | {"usage": isinstance(error, UsageError)},
    }


def _describe_intervals(result: Result, **intervals: Any) -> Record:
    """Return the interval fields. A penalised fit reports `ci` as "variability" instead."""
    fields = {name: None if np.isnan(pair).all() else pair for name, pair in intervals.items()}
    return dict.fromkeys(fields) | {"variability": fields["ci"]} if result.penalised else fields


def compute_readings(fitted: SeriesFit) -> tuple[list[Record], list[Record], list[Problem]]:
    """Return the predictions and inversions requested in `fitted.setup`, and their warnings."""
    result = fitted.result
    setup = fitted.setup
    time = fitted.document.get_column(setup.x[0]).time
    predictions = []
    inversions = []
    problems = list[Problem]()

    def describe_x(x: Any) -> Record:
        date_field = {"date": time.format_value(float(x[0]))} if time else {}
        return {"x": x if len(x) > 1 else x[0]} | date_field

    if setup.predict:
        prediction = compute_predictions(result, np.array(setup.predict), setup.reading)
        problems += prediction.warnings
        predictions = [
            describe_x(x)
            | {"y": y, "stderr": error}
            | _describe_intervals(result, ci=ci, pi=pi)
            | {"extrapolated": is_extrapolated}
            for x, y, error, ci, pi, is_extrapolated in zip(*prediction[:6])
        ]
    try:
        inverted = (
            compute_inversions(result, np.array(setup.invert), setup.reading)
            if setup.invert
            else []
        )
    except FitError as error:
        inverted = []
        problems = [*problems, error]
    for inversion in inverted:
        problems += inversion.warnings
        solutions = [
            describe_x([x])
            | {"stderr": error}
            | _describe_intervals(result, ci=ci)
            | {"extrapolated": is_extrapolated}
            for x, error, ci, is_extrapolated in zip(*inversion[1:5])
        ]
        inversions.append({"y": inversion.y, "solutions": solutions})
    return to_json(predictions, False), to_json(inversions, False), problems


def _describe_parameters(result: Result) -> list[Record]:
    columns = {"name": result.names, "value": result.coefficients, "stderr": result.stderr}
    columns |= {"ci": [None if np.isnan(bounds).any() else bounds for bounds in result.ci]}
    columns |= {"t": result.t, "p": result.p}
    if result.terms:
        columns["term"] = result.terms
    if result.solution.variance_inflation is not None:
        columns["variance_inflation"] = result.variance_inflation
    return [dict(zip(columns, row)) for row in zip(*columns.values())]


def _describe_centred_form(result: Result) -> Record:
    equation = result.equation
    centred = result.solution.centred_form
    names = get_variable_names(equation.predictor_count)
    form: Record = {
        "formula": DisplayPrinter(names)(equation.tree),
        "parameters": equation.parameters,
    }
    if centred:
        errors = [math.hypot(*row) * result.noise for row in centred.covariance_factor.tolist()]
        form["origin"] = {names[j]: value for j, value in centred.origin.items()}
        form["stderr"] = dict(zip(result.names, errors))
    return form


def build_record(fitted: SeriesFit, name: str | None = None) -> Record:
    """Build the record of `fitted`. `name` overrides the document's file name."""
    document = fitted.document
    setup = fitted.setup
    name = document.source.name if name is None else name
    if isinstance(result := fitted.outcome, FitError):
        return build_error_record(name, result, fitted.series.name)
    spec = result.spec
    equation = result.equation
    predictions, inversions, problems = compute_readings(fitted)
    problems = [*result.warnings, *problems]
    if equation.reason and spec.model is None:  # formulas report the origin under "conventions"
        problems.append(equation.reason)
    axes = dict(zip([*get_variable_names(len(setup.x)), "y"], [*setup.x, fitted.series.column]))
    times = {axis: time for axis, j in axes.items() if (time := document.get_column(j).time)}
    fields = {
        "file": name,
        "series": fitted.series.name,
        "x": list(spec.variables),
        "y": document.get_column(fitted.series.column).label,
        "variables": {axis: wording.describe_column(document, j) for axis, j in axes.items()},
        "time": {a: {"origin": t.format_value(0.0), "unit": t.unit} for a, t in times.items()}
        or None,
        "model": wording.format_model_title(spec),
        "degree": spec.degree if spec.model is None else None,
        **{key: getattr(spec, key) for key in ("ridge", "lasso", "loss", "weighting", "level")},
        "equation": equation.text(),
        "centred_form": equation.reason and _describe_centred_form(result),
        "parameters": _describe_parameters(result),
        "derived": [{"name": key, **value._asdict()} for key, value in result.derived.items()],
        "covariance": result.covariance,
        "correlation": result.correlation,
        **{key: getattr(result, key) for key in wording.STATISTICS},
        "r_squared_centred": result.solution.centred,
        "cv_method": result.cv_method,
        "converged": result.converged,
        "sharing": result.solution.sharing and result.solution.sharing._asdict(),
        "conventions": wording.list_conventions(fitted),
        **document.count_changes(),
        "notes": wording.list_reader_notes(document, setup),
        "predictions": predictions,
        "inversions": inversions,
        "warnings": list(
            {problem.message: _describe_problem(problem) for problem in problems}.values()
        ),
        "version": __version__,
    }
    return to_json(fields, infinite=False)


def export_json(records: Sequence[Record], force_list: bool = False) -> str:
    payload = list(records) if force_list or len(records) != 1 else records[0]
    return json.dumps(payload, indent=2, allow_nan=False) + "\n"
