"""Labels and descriptions of a result, shared by the GUI and all exports."""

from collections.abc import Mapping
from typing import Any

from lsqgui.data.table import Index
from lsqgui.document.document import Document
from lsqgui.document.fitter import SeriesFit
from lsqgui.document.series import find_incomplete_rows
from lsqgui.document.setup import Setup
from lsqgui.document.uncertainty import find_propagation
from lsqgui.engine.solution import FTest
from lsqgui.engine.spec import AUTO, Spec
from lsqgui.export.rounding import format_r_squared, format_significant
from lsqgui.messages import format_message, mark_for_translation, tr

# Maps a `Result` attribute to its label and description.
STATISTICS = {
    "n": (mark_for_translation("Points"), mark_for_translation("The number of points in the fit.")),
    "dof": (
        mark_for_translation("Degrees of freedom"),
        mark_for_translation("Points less parameters; effective ones under a penalty."),
    ),
    "r_squared": (
        mark_for_translation("R²"),
        mark_for_translation("The share of the variation in y that the curve explains."),
    ),
    "adjusted_r_squared": (
        mark_for_translation("Adjusted R²"),
        mark_for_translation("R² less what extra parameters would gain by chance."),
    ),
    "residual_sd": (
        mark_for_translation("Residual SD"),
        mark_for_translation("The typical distance of a point from the curve."),
    ),
    "rss": (
        mark_for_translation("RSS"),
        mark_for_translation("The sum of the weighted squared residuals."),
    ),
    "training_error": (
        mark_for_translation("Training error"),
        mark_for_translation("The root mean square of the residuals of the fitted points."),
    ),
    "cv_error": (
        mark_for_translation("Cross-validated error"),
        mark_for_translation(
            "The error in predicting points that the fit has not seen. Lower is better."
        ),
    ),
    "test_error": (
        mark_for_translation("Test error"),
        mark_for_translation("The error on the rows that are held out."),
    ),
    "chi_squared": (
        mark_for_translation("χ²"),
        mark_for_translation("The sum of the squared residuals, each in units of its σ."),
    ),
    "reduced_chi_squared": (
        mark_for_translation("χ²/dof"),
        mark_for_translation("Near 1 when the model and the σ are right."),
    ),
    "chi_squared_p": (
        mark_for_translation("p of χ²"),
        mark_for_translation("The chance of a χ² this large if the model and the σ are right."),
    ),
    "f": (
        mark_for_translation("F"),
        mark_for_translation("The variation explained, against the noise."),
    ),
    "f_p": (
        mark_for_translation("p of F"),
        mark_for_translation("The chance of an F this large if x told nothing about y."),
    ),
    "aicc": (
        mark_for_translation("AICc"),
        mark_for_translation(
            "Misfit plus a charge for each parameter. On the same data, lower is better."
        ),
    ),
    "bic": (
        mark_for_translation("BIC"),
        mark_for_translation("Like AICc, with a heavier charge on large samples."),
    ),
}
_OPTIONAL_STATISTICS = ("test_error", "chi_squared", "reduced_chi_squared", "chi_squared_p")
_MIN_DISPLAYED_P = 1e-15
LOSSES = {
    "squares": mark_for_translation("Least squares"),
    "absolute": mark_for_translation("Least absolute deviations"),
    "huber": mark_for_translation("Huber"),
    "bisquare": mark_for_translation("Bisquare"),
}
SOLVERS = {
    "auto": mark_for_translation("Default"),
    "normal": mark_for_translation("Normal equations"),
    "lm": mark_for_translation("Levenberg-Marquardt"),
    "gd": mark_for_translation("Gradient descent"),
    "adam": mark_for_translation("Adam"),
}
CHANGES = {
    "edited": mark_for_translation("{count} edited"),
    "excluded": mark_for_translation("{count} excluded"),
    "held_out": mark_for_translation("{count} held out"),
    "added": mark_for_translation("{count} added"),
    "deleted": mark_for_translation("{count} deleted"),
}


def format_statistic(values: Mapping[str, Any], key: str) -> tuple[str, str]:
    """Return the label of statistic `key` and its value rounded for display."""
    label = tr(STATISTICS[key][0])
    if key.endswith("r_squared"):
        uncentred = not values["r_squared_centred"]
        return tr("{name} (uncentred)", name=label) if uncentred else label, format_r_squared(
            values[key]
        )
    return label, format_significant(values[key], 4 if key.endswith(("_error", "_sd", "_p")) else 6)


def list_statistic_keys(record: Mapping[str, Any]) -> list[str]:
    return [key for key in STATISTICS if key not in _OPTIONAL_STATISTICS or record[key] is not None]


def format_model_title(spec: Spec) -> str:
    if spec.model is not None:
        from lsqgui.engine.models.library import find_model

        library_model = find_model(spec.model)
        parts = [tr(library_model.title) if library_model else " ".join(spec.model.split())]
        if library_model and ":" in library_model.name and len(library_model.peaks) != 2:
            parts[0] += f" ({len(library_model.peaks)})"
    else:
        parts = [tr("Degree {degree}", degree=spec.degree)]
        if not spec.intercept:
            parts.append(tr("through the origin"))
    for name, value in ((tr("ridge"), spec.ridge), (tr("lasso"), spec.lasso)):
        if value:
            parts.append(f"{name} {value if value == AUTO else format_significant(value, 3)}")
    if spec.loss != "squares":
        parts.append(tr(LOSSES[spec.loss]))
    if spec.solver != "auto":
        parts.append(tr(SOLVERS[spec.solver]))
    return ", ".join(parts)


def translate_derived_name(name: str) -> str:
    """Translate `name`, preserving a numeric suffix such as the 2 in "area 2"."""
    stem, _, number = name.rpartition(" ")
    return f"{tr(stem)} {number}" if number.isdecimal() else tr(name)


def get_error_label(spec: Spec) -> str:
    return tr("Spread") if spec.penalised else tr("Std. error")


def format_band_label(spec: Spec) -> str:
    level = format_significant(100 * spec.level)
    if spec.penalised:
        return tr("{level}% variability band", level=level)
    return tr("{level}% confidence band", level=level)


def describe_error_method(fitted: SeriesFit) -> str:
    spec = fitted.result.spec
    if spec.lasso:
        return tr("The lasso gives no errors or intervals.")
    if spec.ridge:
        return tr("Under ridge the spread shows noise only, not the bias that the penalty adds.")
    if spec.loss == "absolute":
        return tr("Errors from the density of the residuals at zero (Hall and Sheather).")
    if spec.loss != "squares":
        return tr("Errors from Huber's covariance for M-estimates.")
    if spec.known_sigma:
        return tr("Errors from the known σ, not rescaled; intervals from the normal distribution.")
    return tr("Errors scaled by the residual variance; intervals from Student's t.")


def list_propagations(fitted: SeriesFit) -> dict[int, str]:
    """Map each σ column index to a description of its propagation to a computed column."""
    document = fitted.document
    setup = fitted.setup
    descriptions = {}
    y_sigma = None if setup.spec.weighting == "weights" else setup.weighting
    for sigma, target in ((y_sigma, fitted.series.column), (setup.x_sigma, setup.x[0])):
        if sigma is not None and (propagation := find_propagation(document, sigma, target)):
            descriptions[sigma] = tr(
                "“{sigma}” is the σ of “{source}”, propagated to “{target}” to first order.",
                sigma=document.get_column(sigma).label,
                source=document.get_column(propagation.source).label,
                target=document.get_column(target).label,
            )
    return descriptions


def list_transformations(fitted: SeriesFit) -> list[str]:
    """Describe the automatic σ propagation and shift of the x origin."""
    note = fitted.result.equation.note
    return [*list_propagations(fitted).values(), *([note.message] if note else [])]


def describe_test(test: FTest) -> str:
    f = format_significant(test.f, 3)
    p = (
        f"p < {_MIN_DISPLAYED_P}"
        if test.p < _MIN_DISPLAYED_P
        else f"p = {format_significant(test.p, 2)}"
    )
    degrees = ", ".join(map(format_significant, (test.df_numerator, test.df_denominator)))
    return f"F({degrees}) = {f}, {p}"


def list_conventions(fitted: SeriesFit) -> list[str]:
    document = fitted.document
    setup = fitted.setup
    spec = fitted.result.spec
    lines = []
    if setup.weighting is not None:
        rule = "w" if spec.weighting == "weights" else "1/σ²"
        lines.append(
            tr(
                "Weights {rule} from “{name}”.",
                rule=rule,
                name=document.get_column(setup.weighting).label,
            )
        )
    elif spec.weighting != "none":
        lines.append(tr("Weights {rule}.", rule=spec.weighting))
    if setup.x_sigma is not None:
        name = document.get_column(setup.x_sigma).label
        lines.append(
            tr("Orthogonal-distance regression, with the σ of x from “{name}”.", name=name)
        )
    lines += list_transformations(fitted)
    if setup.range is not None:
        low, high = map(document.get_column(setup.x[0]).format_value, setup.range)
        lines.append(tr("Fitted from x = {low} to {high}.", low=low, high=high))
    if spec.penalised:
        is_raw = spec.penalty_on == "raw"
        lines.append(
            tr("The penalty is on the printed coefficients.")
            if is_raw
            else tr("The penalty is on the coefficients of x mapped onto [-1, 1].")
        )
    if test := fitted.result.solution.sharing:
        verdict = (
            tr("the series differ in it") if test.p < 1 - spec.level else tr("the data allow this")
        )
        lines.append(
            tr(
                "Sharing {names}: {test}; {verdict}.",
                names=spec.share,
                test=describe_test(test),
                verdict=verdict,
            )
        )
    return [*lines, describe_error_method(fitted)]


def describe_column(document: Document, column_index: int) -> str:
    """Return the label of column `column_index`, with its time unit and origin if it has them."""
    column = document.get_column(column_index)
    return f"{column.label}, {column.time.describe_unit()}" if column.time else column.label


def format_change_counts(counts: Mapping[str, int], always: bool = False) -> str:
    """Format the non-zero `counts`; with `always`, the edited and excluded counts even if 0."""
    keys = [k for k in CHANGES if counts[k] or (always and k in ("edited", "excluded"))]
    return ", ".join(tr(CHANGES[key], count=counts[key]) for key in keys)


def describe_summary_rows(document: Document) -> list[str]:
    """Return a note on the summary rows that the reader excluded, if any are still excluded."""
    if not len(rows := document.excluded_summary_rows):
        return []
    return [
        format_message("summary_rows", {"count": len(rows), "rows": format_row_ranges(rows[:20])})
    ]


def list_reader_notes(document: Document, setup: Setup) -> list[str]:
    """Return the reader's notes on skipped lines and detected formats, and missing-value counts."""
    return (
        [note.message for note in document.table.notes]
        + describe_summary_rows(document)
        + [
            format_message(
                "rows_without",
                {"count": len(rows), "name": document.get_column(column_index).label},
            )
            for column_index, rows in find_incomplete_rows(document, setup).items()
        ]
    )


def format_row_ranges(rows: Index) -> str:
    """Format the ascending 0-based indices `rows` as 1-based ranges, such as "3,7-9"."""
    breaks = (rows[1:] != rows[:-1] + 1).nonzero()[0]
    range_starts = [*rows[:1], *rows[breaks + 1]]
    range_ends = [*rows[breaks], *rows[-1:]]
    return ",".join(
        f"{a + 1}" if a == b else f"{a + 1}-{b + 1}" for a, b in zip(range_starts, range_ends)
    )


def join_title_parts(*parts: str) -> str:
    """Join the non-empty `parts` with colons, as in "file: series: model"."""
    return ": ".join(filter(None, parts))


def collapse_to_line(text: str) -> str:
    """Replace line breaks and control characters in `text` with spaces, and collapse whitespace."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
