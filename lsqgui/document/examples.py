"""Synthetic data and the built-in examples."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from lsqgui.common.problems import UsageError
from lsqgui.common.resource_paths import RESOURCES
from lsqgui.data.table import Array, Column, Table
from lsqgui.document.document import Document, Source
from lsqgui.document.opening import apply_options, open_document
from lsqgui.engine.expression.parse import parse_calculation
from lsqgui.engine.expression.tree import Program
from lsqgui.messages import mark_for_translation

_SINE = "sin(2*pi*x)"


class Example(NamedTuple):
    title: str
    note: str  # description shown with the example
    create_document: Callable[[], Document]
    tool: str = ""  # the panel to open with it


def generate_synthetic_document(
    formula: str, count: int, low: float, high: float, noise: float, seed: int
) -> Document:
    """Sample `formula` at `count` evenly spaced x in [`low`, `high`], with normal noise."""
    curve = Program([parse_calculation(formula, {"x": 0})])
    if not low < high:
        raise UsageError("bad_range", value=f"{low}:{high}")
    with np.errstate(all="ignore"):
        x = np.linspace(low, high, count)
        y = curve([x])[0] + noise * np.random.default_rng(seed).normal(size=count)
    document = _create_document(x=x, y=np.where(np.isfinite(y), y, np.nan))
    document.view = replace(document.view, truth=formula)
    apply_options(document, {"x": 1, "y": 2})
    return document


def _create_document(**columns: Array) -> Document:
    return Document.from_table(Table([Column(name, values) for name, values in columns.items()]))


def _open_example_file(name: str) -> Document:
    document = open_document(RESOURCES / "examples" / name, {})
    document.source = Source(name, document.source.path, document.source.sha256)
    return document


def _configure_document(
    document: Document, *pinned: dict[str, Any], view: Any = None, **options: Any
) -> Document:
    apply_options(document, options)
    document.fits += tuple(document.setup.with_spec(**changes) for changes in pinned)
    document.view = replace(document.view, **view or {})
    return document


def _generate_noise(count: int, sigma: float) -> Array:
    return np.random.default_rng(1).normal(0, sigma, count)


def _build_outlier_example() -> Document:
    x = np.arange(1.0, 21)
    y = 2 + 0.5 * x + 0.4 * np.sin(x * x) - 7 * np.isin(x, (16, 19))
    return _configure_document(
        _create_document(x=x, y=y.round(2)), {"loss": "squares"}, loss="bisquare"
    )


def _build_series_example() -> Document:
    dose = np.array([0.05, 0.1, 0.2, 0.4, 0.7, 1, 1.5, 2, 3])
    rates = np.outer([200, 140], dose / (0.3 + dose)) + _generate_noise(18, 4).reshape(2, -1)
    document = _create_document(
        concentration=dose, control=rates[0].round(1), inhibited=rates[1].round(1)
    )
    return _configure_document(document, y=[2, 3], model="michaelis-menten", share="km")


def _build_surface_example() -> Document:
    heat, time = np.random.default_rng(0).uniform([60, 10], [100, 50], (60, 2)).round(1).T
    output = 80 - (heat - 84) ** 2 / 30 - (time - 33) ** 2 / 40 + (heat - 84) * (time - 33) / 60
    document = _create_document(
        temperature=heat, time=time, output=(output + _generate_noise(60, 1)).round(1)
    )
    return _configure_document(document, view={"surface": "3d"}, x=[1, 2], y=3, degree=2)


def _build_sine_example(*pinned: dict[str, Any], **options: Any) -> Document:
    return _configure_document(
        _open_example_file("sine10.csv"),
        *pinned,
        view={"truth": _SINE, "grid": len(pinned) > 1},
        **options,
    )


def _build_training_example(solver: str) -> Document:
    return _configure_document(
        generate_synthetic_document(_SINE, 100_000, -1, 1, 0.1, 0), degree=3, solver=solver
    )


EXAMPLES = (
    Example(
        mark_for_translation("Tax against sales"),
        mark_for_translation(
            "A straight line through nine points. Raise the degree, or drag a point."
        ),
        lambda: _open_example_file("tax.csv"),
    ),
    Example(
        mark_for_translation("Five measurements and their mean"),
        mark_for_translation(
            "The level that makes the total area of the squares least is the mean. Drag a point "
            "to see it follow."
        ),
        lambda: _configure_document(
            _open_example_file("phone_width.csv"), view={"residual_marks": "squares"}, degree=0
        ),
    ),
    Example(
        mark_for_translation("Ten points of a sine"),
        mark_for_translation(
            "Raise the degree to 9 and drag a point. Then tame the curve with ridge λ, or let "
            "Auto choose."
        ),
        _build_sine_example,
    ),
    Example(
        mark_for_translation("Tax at degrees 1, 2, 3 and 6"),
        mark_for_translation(
            "All four follow the points, yet they disagree on the tax for sales of 420. Degree 6 "
            "is closest to the points and predicts worst."
        ),
        lambda: _configure_document(
            _open_example_file("tax.csv"),
            *({"degree": d} for d in (2, 3, 6)),
            view={"grid": True},
            predict=420,
        ),
        "predict",
    ),
    Example(
        mark_for_translation("Sine at degrees 0, 1, 3 and 9"),
        mark_for_translation(
            "Degrees 0 and 1 are too stiff, and degree 9 follows the noise. Degree 3 comes "
            "closest to the true curve."
        ),
        lambda: _build_sine_example(*({"degree": d} for d in (1, 3, 9)), degree=0),
    ),
    Example(
        mark_for_translation("Degree 9 tamed by ridge"),
        mark_for_translation(
            "A small penalty on the coefficients calms the degree 9 curve. Slide λ and watch the "
            "cross-validated error."
        ),
        lambda: _build_sine_example({"ridge": 0}, degree=9, ridge=5e-5, penalty_on="raw"),
        "validation",
    ),
    Example(
        mark_for_translation("A cubic trained by gradient descent"),
        mark_for_translation(
            "Press Play. The loss falls fast and then crawls to the optimum that least squares "
            "finds in one step."
        ),
        lambda: _build_training_example("gd"),
        "solver",
    ),
    Example(
        mark_for_translation("A cubic trained by Adam"),
        mark_for_translation(
            "Press Play. Adam gathers speed, overshoots and swings back to the same optimum."
        ),
        lambda: _build_training_example("adam"),
        "solver",
    ),
    Example(
        mark_for_translation("Outliers"),
        mark_for_translation(
            "Two bad points pull least squares down; the bisquare fit fades them out. Drag any "
            "point far away."
        ),
        _build_outlier_example,
    ),
    Example(
        mark_for_translation("Errors in x and y"),
        mark_for_translation(
            "Pearson's points with York's uncertainties. The line weighs each point's errors in "
            "both directions."
        ),
        lambda: _configure_document(
            _open_example_file("pearson_york.csv"), x="x", y="y", sigma="sy", x_sigma="sx"
        ),
    ),
    Example(
        mark_for_translation("Two series with a shared parameter"),
        mark_for_translation(
            "Both curves share km. Untick it under Shared to fit them apart; the F test says "
            "whether sharing is justified."
        ),
        _build_series_example,
    ),
    Example(
        mark_for_translation("A surface in two predictors"),
        mark_for_translation(
            "Drag to turn the surface. The list above the plot has a contour map and slices."
        ),
        _build_surface_example,
    ),
)
