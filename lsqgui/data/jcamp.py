"""JCAMP-DX spectra (McDonald and Wilks 1988), with plain, packed or compressed rows."""

import re
from collections.abc import Iterator

import numpy as np

from lsqgui.common import progress
from lsqgui.common.problems import FitError
from lsqgui.data.options import MAX_ROWS
from lsqgui.data.table import Array, Column, Table

# A letter encodes the sign and first digit of a value, a difference or a repeat count.
_SQUEEZED = dict(zip("@ABCDEFGHIabcdefghi", [*"0123456789", *(f"-{d}" for d in range(1, 10))]))
_DIFFERENCES = dict(zip("%JKLMNOPQRjklmnopqr", _SQUEEZED.values()))
_REPEATS = dict(zip("STUVWXYZs", "123456789"))
_PLAIN_TOKEN = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[^\s,;]")
_COMPRESSED_TOKEN = re.compile(r"[-+@%A-Za-s]?[\d.]+(?:[eE][-+]\d+)?|[^\s,;]")
_DATA_LABELS = ("XYDATA", "XYPOINTS", "PEAKTABLE")
_CHECK_VALUE_RTOL = 1e-9

type Labels = dict[str, str]


def is_jcamp(text: str) -> bool:
    """Whether `text`, the start of a file, has JCAMP-DX labels."""
    labels = r"(?im)^\s*##(?:JCAMP-?DX|XY ?DATA|XY ?POINTS|PEAK ?TABLE)\s*="
    return text.lstrip().upper().startswith("##TITLE") and bool(re.search(labels, text))


def _split_blocks(text: str) -> Iterator[Labels]:
    """Yield the labelled records in effect at each data table, with the table under "DATA"."""
    labels: Labels = {}
    for record in re.split(r"(?m)^[ \t]*##", re.sub(r"\$\$.*", "", text))[1:]:
        label, _, value = record.partition("=")
        label = re.sub(r"[-\s/_]", "", label).upper()
        labels = {} if label == "TITLE" else labels
        labels[label] = value.strip()
        if label in _DATA_LABELS:
            yield labels | {"DATA": labels[label]}


def _decode_rows(lines: list[str], token: re.Pattern[str], count: int) -> list[float]:
    """Decode the y values. Raises `ValueError` unless there are `count` and check values match."""
    values: list[float] = []
    step = None  # set while the latest token is a difference
    for index, line in enumerate(lines):
        if index % 1000 == 0:
            progress.report_progress(index / len(lines))
        is_check = step is not None  # after a final difference, the next row repeats the value
        for text in token.findall(line)[1:]:
            prefix, digits = text[0], text[1:]
            if prefix in _REPEATS:
                repeat_count = int(_REPEATS[prefix] + digits) - 1
                if len(values) + repeat_count > count or not values:
                    raise ValueError(f"repeat count {repeat_count + 1}")
                values += [values[-1] + (step or 0) * (i + 1) for i in range(repeat_count)]
            elif prefix in _DIFFERENCES and values:
                step = float(_DIFFERENCES[prefix] + digits)
                values.append(values[-1] + step)
            else:
                value = float("nan" if prefix == "?" else _SQUEEZED.get(prefix, prefix) + digits)
                step = None
                if not is_check:
                    values.append(value)
                elif (
                    abs(value - values[-1]) > _CHECK_VALUE_RTOL * abs(value) and len(values) < count
                ):
                    raise ValueError(f"check value {value:g} after {values[-1]:g}")
            is_check = False
    if len(values) != count:
        raise ValueError(f"{len(values)} points for NPOINTS={count}")
    return values


def _read_number(labels: Labels, label: str, default: str = "") -> float:
    if not (text := labels.get(label, default)):
        raise ValueError(f"no {label}")
    return float(text.split()[0].replace(",", "."))


def _read_points(labels: Labels) -> tuple[Array, Array]:
    form, *lines = labels["DATA"].splitlines()
    if "++" not in form:
        letters = re.sub(r"[^A-Z.]", "", form.upper()).partition(".")[0]
        if letters not in ("XY", "XYW"):
            raise ValueError(form.strip())
        points = np.array(_PLAIN_TOKEN.findall(" ".join(lines)), float).reshape(-1, len(letters))
        return points[:, 0] * _read_number(labels, "XFACTOR", "1"), points[:, 1]
    if not 0 < (count := _read_number(labels, "NPOINTS")) <= MAX_ROWS:
        raise ValueError(f"NPOINTS={count:g}")
    try:  # 1E3 is either one number, or 1 and 53
        y = _decode_rows(lines, _COMPRESSED_TOKEN, int(count))
    except ValueError:
        if re.search(r"[@%A-DF-Za-df-s]", "".join(lines)):
            raise
        y = _decode_rows(lines, _PLAIN_TOKEN, int(count))
    ends = _read_number(labels, "FIRSTX"), _read_number(labels, "LASTX")
    return np.linspace(*ends, len(y)), np.array(y)


def read_jcamp(text: str) -> list[Table]:
    """Return one table per spectrum in `text`."""
    tables = []
    for labels in _split_blocks(text):
        try:
            with np.errstate(all="ignore"):
                x, y = _read_points(labels)
                y = y * _read_number(labels, "YFACTOR", "1")
            if np.isinf(x).any() or np.isinf(y).any() or not len(x):
                raise ValueError("no finite points")
        except (ValueError, IndexError) as error:
            raise FitError("bad_jcamp", reason=str(error)[:100]) from None
        units = (" ".join(labels.get(label, "").split()) for label in ("XUNITS", "YUNITS"))
        tables.append(Table(list(map(Column, "xy", (x, y.copy()), units))))
    if not tables:
        raise FitError("not_a_table", name="JCAMP-DX NTUPLES" if "NTUPLES" in text else "JCAMP-DX")
    return tables
