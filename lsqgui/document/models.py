"""Resolving the `model` option, which may be a saved name or a Python function."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from lsqgui.common.problems import FitError
from lsqgui.data.table import Array
from lsqgui.document.saved_models import resolve_model
from lsqgui.engine.models.function import build_function_model, read_parameter_names
from lsqgui.engine.options import parse_settings


def _is_sequence_of_numbers(start: Any) -> bool:
    return not isinstance(start, Mapping | str) and not any(isinstance(v, str) for v in start)


def resolve_model_options(
    options: Mapping[str, Any], read_x: Callable[[], Array]
) -> dict[str, Any]:
    """Return `options` with `model` and `start` resolved. `read_x` returns the finite rows of x."""
    model = options["model"]
    start = options.get("start", {})
    if isinstance(model, str):
        return {**options, "model": resolve_model(model)}
    if not callable(model):
        raise TypeError(f"model must be a library name, a formula or a function, not {model!r}")
    values = list(start) if _is_sequence_of_numbers(start) else None
    names = read_parameter_names(model, None if values is None else len(values))
    if values is not None:
        if len(values) != len(names):
            raise TypeError(f"start has {len(values)} values, but model takes {', '.join(names)}")
        start = dict(zip(names, values))
    if not len(x := read_x()):
        raise FitError("no_points")
    explicit_values = [
        *parse_settings("start", start),
        *parse_settings("fix", options.get("fix", {})),
    ]
    bounds = parse_settings("bound", options.get("bound", {}))
    bound_midpoints = [
        (name, (low + high) / 2) for name, low, high in bounds if abs(low + high) < math.inf
    ]
    return {
        **options,
        "model": build_function_model(model, names, x, bound_midpoints + explicit_values),
        "start": start,
    }
