"""From a caller's arrays, lists and pandas objects to the columns of a table."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lsqgui.common.problems import FitError
from lsqgui.data.table import Column, Table
from lsqgui.data.timescale import TimeScale
from lsqgui.document.document import EXCLUDED, HELD_OUT, Document
from lsqgui.document.setup import Setup
from lsqgui.engine.arrays import convert_to_floats
from lsqgui.engine.expression.printing import get_variable_names
from lsqgui.engine.options import parse_range, parse_weight_rule
from lsqgui.engine.sample import Array, Mask, Sample
from lsqgui.engine.spec import Spec

ARRAY_OPTIONS = ("sigma", "weights", "x_sigma", "group", "exclude", "hold_out", "range")


def _read_seconds(values: Any) -> tuple[Array, bool] | None:
    """Of datetimes since 1970 in UTC, or of durations, and whether they are datetimes."""
    kind = getattr(getattr(values, "dtype", None), "kind", "O")
    if kind == "O":
        first = next(
            iter(np.ravel(np.asarray(values[:1] if isinstance(values, list) else values))), None
        )
        if getattr(first, "tzinfo", None):  # numpy has no time zones
            return np.vectorize(datetime.timestamp, [float])(np.asarray(values, object)), True
        kind = "M" if isinstance(first, date | np.datetime64) else ""
    if kind not in ("M", "m"):
        return None
    times = np.asarray(values, f"{kind}8[us]")
    return np.where(np.isnat(times), math.nan, times.astype(np.int64) / 1e6), kind == "M"


def convert_times(values: Any, time: TimeScale | None) -> Any:
    """Datetimes or durations as numbers on the scale `time`. Other `values` stay as they are."""
    if time is None or (seconds := _read_seconds(values)) is None:
        return values
    return time.to_value(seconds[0])


def _get_name(values: object, default: str) -> str:
    return name if isinstance(name := getattr(values, "name", None), str) else default


def _read_column(values: Any, name: str, argument: str) -> Column:
    try:
        times = _read_seconds(values)
    except ValueError:  # a ragged list
        times = None
    if times is None or np.isnan(times[0]).all():
        return Column(name, convert_to_floats(values, argument))
    time = TimeScale.from_seconds(*times)
    return Column(name, time.to_value(times[0]), time=time)


def _read_columns(values: Any, argument: str) -> list[Column]:
    """One column for a vector, and k for shape (n, k). `argument` is "x" or "y"."""
    if hasattr(values, "columns") and hasattr(values, "items"):  # a data frame
        columns = [_read_column(column, str(name), argument) for name, column in values.items()]
        if not columns:
            raise FitError("bad_shape", name=argument, shape=str(values.shape), count=len(values))
        if all(isinstance(name, str) for name in values.columns):
            return columns
    else:
        whole = _read_column(values, _get_name(values, argument), argument)
        array = whole.values
        if array.ndim == 1:
            return [whole]
        if array.ndim != 2 or not array.shape[1]:
            raise FitError("bad_shape", name=argument, shape=str(array.shape), count=array.size)
        columns = [replace(whole, values=column) for column in array.T]
    names = [name.replace("x", argument) for name in get_variable_names(len(columns))]
    return [replace(column, name=name) for column, name in zip(columns, names)]


def _check_length(array: Any, name: str, row_count: int) -> None:
    if array.shape not in ((row_count,), (row_count, 1)):
        raise FitError("bad_shape", name=name, shape=str(array.shape), count=row_count)


def _read_errors(values: Any, name: str, row_count: int) -> Column | None:
    """A σ or a weight for each row, or one for all."""
    if values is None or parse_weight_rule(values):
        return None
    array = convert_to_floats(values, name)
    array = np.full(row_count, array) if array.ndim == 0 else array
    _check_length(array, name, row_count)
    return Column(_get_name(values, name), array.reshape(row_count))


def _read_group(values: Any, row_count: int) -> Column | None:
    """Rows whose label is None, NaN or empty belong to no group."""
    if values is None:
        return None
    labels = np.asarray(values, object if isinstance(values, list | tuple) else None)
    _check_length(labels, "group", row_count)
    cells = labels.ravel().tolist()
    indices = {label: index for index, label in enumerate(dict.fromkeys(cells))}
    numbers, codes = np.full(len(indices), math.nan), np.zeros(len(indices), np.int32)
    texts = {"": 0}
    for label, index in indices.items():
        if isinstance(label, Real) and not isinstance(label, bool) and abs(float(label)) < 2**53:
            numbers[index] = label
        elif label is not None and str(label) not in ("nan", "NaT", "<NA>"):
            codes[index] = texts.setdefault(str(label), len(texts))
    rows = np.fromiter(map(indices.__getitem__, cells), np.intp, row_count)
    return Column(_get_name(values, "group"), numbers[rows], codes=codes[rows], texts=list(texts))


def _read_mask(rows: ArrayLike | None, name: str, row_count: int) -> Mask:
    """From a mask, or from indices counted from 0."""
    mask = np.zeros(row_count, bool)
    if rows is None or not (given := np.asarray(rows)).size:
        return mask
    if given.dtype.kind == "b":
        _check_length(given, name, row_count)
        return given.reshape(row_count).copy()
    if given.dtype.kind not in "iu":
        raise FitError("not_indices", name=name)
    if len(outside := given[(given >= row_count) | (given < -row_count)]):
        raise FitError("index_out_of_range", name=name, index=int(outside[0]), count=row_count)
    mask[given] = True
    return mask


@dataclass(frozen=True)
class ArrayInput:
    """Checked columns, which may still share memory with the caller's arrays."""

    x: list[Column]
    y: list[Column]
    weighting: Column | None
    x_sigma: Column | None
    group: Column | None
    is_excluded: Mask
    is_held_out: Mask
    range: tuple[float, float] | None

    @classmethod
    def read(cls, x: Any, y: Any, options: Mapping[str, Any]) -> ArrayInput:
        """Of `options`, those in `ARRAY_OPTIONS` are read."""
        predictors, series = _read_columns(x, "x"), _read_columns(y, "y")
        row_count = len(predictors[0].values)
        _check_length(series[0].values, "y", row_count)
        name = "weights" if options.get("sigma") is None else "sigma"
        if (ends := options.get("range")) is not None:
            if time := predictors[0].time:
                ends = [
                    None if end is None else convert_times(np.ravel(end), time)[0] for end in ends
                ]
            ends = parse_range(ends)
        return cls(
            predictors,
            series,
            _read_errors(options.get(name), name, row_count),
            _read_errors(options.get("x_sigma"), "x_sigma", row_count),
            _read_group(options.get("group"), row_count),
            _read_mask(options.get("exclude"), "exclude", row_count),
            _read_mask(options.get("hold_out"), "hold_out", row_count),
            ends,
        )

    @property
    def is_single_series(self) -> bool:
        return len(self.y) == 1 and self.group is None

    def list_finite_x(self) -> Array:
        x = np.column_stack([column.values for column in self.x])
        return x[np.isfinite(x).all(axis=1)]

    def _find_rows_in_use(self) -> Mask:
        """Those that are fitted or held out."""
        is_in_use = ~self.is_excluded
        if self.range is not None:
            is_in_use &= ~((self.x[0].values < self.range[0]) | (self.x[0].values > self.range[1]))
        return is_in_use

    def require_finite(self) -> None:
        is_fitted = self._find_rows_in_use() & ~self.is_held_out
        for name, columns in (("x", self.x), ("y", self.y)):
            for column in columns:
                if (is_bad := is_fitted & ~np.isfinite(column.values)).any():
                    raise FitError("not_finite", name=name, row=int(is_bad.argmax()) + 1)

    def copy_to_sample(self) -> tuple[ArrayInput, Sample]:
        """The single series as the engine reads it, and this input on the same private memory.

        It equals the sample of `build_document`'s series, without that one's passes over the rows.
        """
        is_in_use = self._find_rows_in_use()
        held_out = self.is_held_out & is_in_use if self.is_held_out.any() else None
        weights, x_errors = (
            None if c is None else c.values for c in (self.weighting, self.x_sigma)
        )
        sample = Sample.copy_columns(
            [column.values for column in self.x],
            self.y[0].values,
            is_in_use if held_out is None else is_in_use & ~held_out,
            weights,
            x_errors,
            held_out,
        )

        def rebind(column: Column | None, values: Array | None) -> Column | None:
            return None if column is None or values is None else Column(column.name, values)

        x = [Column(c.name, values, time=c.time) for c, values in zip(self.x, sample.x.T)]
        y = [Column(self.y[0].name, sample.y, time=self.y[0].time)]
        weighting, x_sigma = (
            rebind(self.weighting, sample.weighting),
            rebind(self.x_sigma, sample.x_sigma),
        )
        return ArrayInput(
            x, y, weighting, x_sigma, None, self.is_excluded, self.is_held_out, self.range
        ), sample

    def build_document(self, spec: Spec) -> Document:
        """With copies of the columns."""
        columns, roles = [*self.x, *self.y], {}
        for role, column in (
            ("weighting", self.weighting),
            ("x_sigma", self.x_sigma),
            ("group", self.group),
        ):
            if column is not None:
                roles[role] = len(columns)
                columns.append(column)
        copies = [
            replace(c, values=np.where(np.isinf(c.values), math.nan, c.values)) for c in columns
        ]
        document = Document(Table(copies))
        document.state[self.is_held_out] = HELD_OUT
        document.state[self.is_excluded] = EXCLUDED
        indices = tuple(range(len(self.x) + len(self.y)))
        x, y = indices[: len(self.x)], indices[len(self.x) :]
        setup = Setup(
            x, y, roles.get("weighting"), roles.get("x_sigma"), roles.get("group"), self.range, spec
        )
        document.fits = (setup,)
        return document
