"""Export the shell command or Python call that reproduces a fit."""

import math
import os
import shlex
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from lsqgui.common.problems import FitError
from lsqgui.data.options import SEPARATORS
from lsqgui.document.document import Document
from lsqgui.document.fitter import SeriesFit
from lsqgui.engine.options import get_spec_options
from lsqgui.export.wording import format_row_ranges


def needs_project(document: Document) -> bool:
    """Whether `document` cannot be reproduced from its data file and options alone."""
    changes = document.get_changes()
    is_modified = any(len(changes[key]) for key in ("edited", "added", "deleted"))
    return bool(is_modified or document.project or not document.source.path or document.computed)


def _collect_options(fitted: SeriesFit) -> tuple[str, dict[str, Any]]:
    document = fitted.document
    setup = fitted.setup
    if needs_project(document):
        if not document.project:
            raise FitError("needs_project")
        return document.project, {}
    assert document.source.path
    options = {key: v for key, v in asdict(document.source.options).items() if v is not None}
    if len(document.excluded_summary_rows) < len(document.table.summary_rows):
        options["summary_rows"] = "keep"
    if "separator" in options:
        names = {character: name for name, character in SEPARATORS.items()}
        options["separator"] = names.get(options["separator"], options["separator"])
    options |= {"x": [j + 1 for j in setup.x], "y": [j + 1 for j in setup.y]}
    weighting = setup.spec.weighting
    if setup.weighting is not None:
        options["weights" if weighting == "weights" else "sigma"] = setup.weighting + 1
    elif weighting != "none":
        options["weights"] = weighting
    optional = {
        "relative_sigma": weighting == "relative sigma",
        "x_sigma": setup.x_sigma is not None and setup.x_sigma + 1,
        "group": setup.group is not None and setup.group + 1,
        "range": setup.range,
        "exclude": format_row_ranges(document.get_changes()["excluded"]),
        "hold_out": format_row_ranges(document.get_changes()["held_out"]),
        "predict": [list(point) for point in setup.predict],
        "invert": list(setup.invert),
        "new_sigma": setup.reading.sigma,
        "new_weight": setup.reading.weight,
        "replicates": setup.reading.replicates > 1 and setup.reading.replicates,
    }
    return document.source.path, options | get_spec_options(setup.spec) | {
        k: v for k, v in optional.items() if v
    }


def _format_range(bounds: tuple[float, float]) -> str:
    return ":".join(repr(end) if math.isfinite(end) else "" for end in bounds)


def _format_option(name: str, value: Any) -> list[str]:
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return [f"--{flag}" if value else f"--no-{flag}"]
    if isinstance(value, dict):
        texts = [
            f"{key}={_format_range(v) if isinstance(v, tuple) else v}" for key, v in value.items()
        ]
    elif name == "range":
        texts = [_format_range(value)]
    else:
        values = value if isinstance(value, list | tuple) else [value]
        texts = [",".join(map(repr, v)) if isinstance(v, list) else str(v) for v in values]
    if len(name) == 1:
        return [part for text in texts for part in (f"-{flag}", text)]
    return [f"--{flag}={text}" for text in texts]


def export_shell_command(fits: Sequence[SeriesFit]) -> str:
    path, options = _collect_options(fits[0])
    tokens = [
        "lsqgui",
        "fit",
        path,
        *(w for item in options.items() for w in _format_option(*item)),
    ]
    if os.name == "nt":  # cmd.exe does not interpret metacharacters inside quotes
        return (
            " ".join(w if w.isalnum() else f'"{w.replace(chr(34), chr(34) * 2)}"' for w in tokens)
            + "\n"
        )
    return shlex.join(tokens) + "\n"


def export_python_call(fits: Sequence[SeriesFit]) -> str:
    path, options = _collect_options(fits[0])
    if "range" in options:
        options["range"] = _format_range(options["range"])
    if "bound" in options:
        options["bound"] = {
            name: _format_range(bounds) for name, bounds in options["bound"].items()
        }
    arguments = [repr(path), *(f"{name}={value!r}" for name, value in options.items())]
    return f"import lsqgui\n\nresult = lsqgui.fit_file({', '.join(arguments)})\n"
