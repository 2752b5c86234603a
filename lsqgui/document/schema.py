"""The project.json schema: stored keys, decoupled from dataclass field names.

A key never changes. Renaming a field changes only its value in `SCHEMA`.
"""

from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from lsqgui.data.options import ReadOptions
from lsqgui.data.timescale import TimeScale
from lsqgui.document.document import Source
from lsqgui.document.records import to_json
from lsqgui.document.setup import Setup
from lsqgui.document.view import View
from lsqgui.engine.inference.prediction import NewReading
from lsqgui.engine.spec import Spec

_INFINITIES = ("inf", "-inf")

# Stored key to field name, by record type. A missing key takes the field's default.
SCHEMA: dict[type, dict[str, str]] = {
    Source: {
        "name": "name",
        "path": "path",
        "sha256": "sha256",
        "options": "options",
        "sheets": "sheets",
        "tables": "tables",
        "skipped": "skipped",
    },
    ReadOptions: {
        "sheet": "sheet",
        "table": "table",
        "encoding": "encoding",
        "separator": "separator",
        "decimal": "decimal",
        "header_row": "header_row",
        "date_order": "date_order",
        "orientation": "orientation",
        "colon_format": "colon_format",
        "summary_rows": "summary_rows",
    },
    TimeScale: {
        "origin": "origin",
        "unit": "unit",
        "dated": "dated",
        "colon_format": "colon_format",
    },
    Setup: {
        "x": "x",
        "y": "y",
        "weighting": "weighting",
        "x_sigma": "x_sigma",
        "group": "group",
        "range": "range",
        "spec": "spec",
        "predict": "predict",
        "invert": "invert",
        "reading": "reading",
    },
    Spec: {
        "degree": "degree",
        "intercept": "intercept",
        "cross_terms": "cross_terms",
        "model": "model",
        "start": "start",
        "fix": "fix",
        "bound": "bound",
        "share": "share",
        "ridge": "ridge",
        "lasso": "lasso",
        "penalty_on": "penalty_on",
        "weighting": "weighting",
        "loss": "loss",
        "solver": "solver",
        "learning_rate": "learning_rate",
        "epochs": "epochs",
        "level": "level",
        "variables": "variables",
    },
    NewReading: {"sigma": "sigma", "weight": "weight", "replicates": "replicates"},
    View: {
        "log_x": "log_x",
        "log_y": "log_y",
        "limits": "limits",
        "band": "band",
        "prediction_band": "prediction_band",
        "residual_marks": "residual_marks",
        "residuals": "residuals",
        "studentised": "studentised",
        "grid": "grid",
        "truth": "truth",
        "surface": "surface",
        "along": "along",
        "held": "held",
        "turn": "turn",
    },
}


def encode_value(value: object) -> Any:
    """Convert `value` to strict JSON data."""
    if keys := SCHEMA.get(type(value)):
        return {key: encode_value(getattr(value, field)) for key, field in keys.items()}
    if isinstance(value, dict):
        return {key: encode_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [encode_value(item) for item in value]
    return to_json(value)


def decode_value(annotation: Any, value: object) -> Any:
    """Raises `TypeError`, `KeyError` or `ValueError` if `value` does not match `annotation`."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is UnionType:
        return (
            None if value is None and NoneType in arguments else decode_value(arguments[0], value)
        )
    if origin in (list, tuple) and isinstance(value, list):
        is_uniform = origin is list or arguments[-1] is ...
        annotations = [arguments[0]] * len(value) if is_uniform else arguments
        return origin(decode_value(*pair) for pair in zip(annotations, value, strict=True))
    if (keys := SCHEMA.get(annotation)) and isinstance(value, dict):
        hints = get_type_hints(annotation)
        fields = {keys[key]: item for key, item in value.items()}
        return annotation(
            **{name: decode_value(hints[name], item) for name, item in fields.items()}
        )
    if annotation is float and isinstance(value, int | float | str):
        is_number = type(value) in (int, float) or value in _INFINITIES
        return float(value) if is_number else decode_value(None, value)
    if annotation is Any or type(value) is annotation:
        return value
    raise TypeError(f"unexpected value {value!r:.40}")
