"""Conversion between keyword or command-line options and `Spec`."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

from lsqgui.common.problems import UsageError
from lsqgui.engine.models.function import FunctionModel
from lsqgui.engine.spec import RULE_WEIGHTINGS, Spec

_PER_PARAMETER_OPTIONS = ("start", "fix", "bound")
_DATA_DERIVED_FIELDS = {"weighting", "variables", "group_name", "group_value", "function"}
SPEC_OPTIONS = {field.name for field in fields(Spec)} - _DATA_DERIVED_FIELDS
SPEC_OPTIONS |= {"no_intercept", "relative_sigma"}


def parse_weight_rule(weights: object) -> str | None:
    """Return the normalised rule name in `weights`, or None if it is not a rule."""
    if not isinstance(weights, str):
        return None
    rule = weights.lower().replace(" ", "").replace("**", "^").replace("²", "^2")
    return rule if rule in RULE_WEIGHTINGS else None


def parse_range(text: Any) -> tuple[float, float]:
    """Parse a string such as "0:10" or a pair. An omitted limit is infinite."""
    try:
        limits = text.split(":") if isinstance(text, str) else list(text)
        low, high = (
            limit if end is None or end == "" else float(end)
            for end, limit in zip(limits, (-math.inf, math.inf), strict=True)
        )
    except TypeError, ValueError:
        raise UsageError("bad_range", value=text) from None
    if not low < high:
        raise UsageError("bad_range", value=text)
    return low, high


def parse_settings(option: str, assignments: Any) -> tuple[tuple[Any, ...], ...]:
    """Parse `assignments`, a mapping or strings such as "a=1", for `option`."""
    if not isinstance(assignments, Mapping):
        texts: Iterable[Any] = [assignments] if isinstance(assignments, str) else assignments
        pairs = [str(text).partition("=") for text in texts]
        for name, separator, _ in pairs:
            if not separator:
                raise UsageError("bad_assignment", value=name)
        assignments = {name.strip(): value for name, _, value in pairs}
    if option == "bound":
        return tuple((name, *parse_range(limits)) for name, limits in assignments.items())
    settings = []
    for name, value in assignments.items():
        try:
            settings.append((name, float(value)))
        except TypeError, ValueError:
            raise UsageError("bad_setting", name=name, value=value) from None
    return tuple(settings)


def build_spec_from_options(
    options: Mapping[str, Any], variables: Iterable[str], sigma: object, weights: object
) -> Spec:
    """Build a `Spec` from `options`. `sigma` and `weights` only select the weighting mode."""
    arguments = {name: value for name, value in options.items() if value is not None}
    if unknown := sorted(set(arguments) - SPEC_OPTIONS):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    if sigma is not None and weights is not None:
        raise UsageError("either_or", first="sigma", second="weights")
    is_relative = arguments.pop("relative_sigma", False)
    if sigma is not None:
        arguments["weighting"] = "relative sigma" if is_relative else "sigma"
    elif weights is not None:
        arguments["weighting"] = parse_weight_rule(weights) or "weights"
    if arguments.pop("no_intercept", False):
        arguments["intercept"] = False
    if "model" in arguments:
        if isinstance(function := arguments["model"], FunctionModel):
            arguments["model"] = function.title
            arguments["function"] = function
        for name in ("degree", "intercept"):
            if arguments.get(name, True) is not True:
                raise UsageError(
                    "either_or", first="model", second=name.replace("inter", "no-inter")
                )
        arguments.setdefault("penalty_on", "raw")
    for option in _PER_PARAMETER_OPTIONS:
        if option in arguments:
            arguments[option] = parse_settings(option, arguments[option])
    share = arguments.get("share", ())
    arguments["share"] = (share,) if isinstance(share, str) else tuple(share)
    return Spec(**arguments, variables=tuple(variables))


def get_spec_options(spec: Spec) -> dict[str, Any]:
    """Return the non-default options that reproduce `spec`, excluding its weighting."""
    defaults = Spec(penalty_on="scaled" if spec.model is None else "raw")
    excluded = _DATA_DERIVED_FIELDS | (set() if spec.model is None else {"degree", "intercept"})
    names = [field.name for field in fields(Spec) if field.name not in excluded]
    options = {n: getattr(spec, n) for n in names if getattr(spec, n) != getattr(defaults, n)}
    if spec.function:
        options["model"] = spec.function
    for option in options.keys() & _PER_PARAMETER_OPTIONS:
        options[option] = {n: v[0] if len(v) == 1 else tuple(v) for n, *v in options[option]}
    return options
