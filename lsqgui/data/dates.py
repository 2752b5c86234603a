"""Parsing dates and times in common formats.

A format is matched once per shape (the text with every digit replaced by 9). The match gives the
offset of each field in all cells of that shape, which are then parsed together.
"""

import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

from lsqgui.data import kinds
from lsqgui.data.kinds import Cells, Characters
from lsqgui.data.table import Array
from lsqgui.data.timescale import DAY

Integers = NDArray[np.int64]
# English, then the German, French and Spanish abbreviations that differ.
_MONTHS = (
    "jan|ene",
    "feb|fév",
    "mar|mär|mrz",
    "apr|avr|abr",
    "may|mai",
    "jun|juin",
    "jul|juil",
    "aug|aoû|ago",
    "sep",
    "oct|okt",
    "nov",
    "dec|dez|déc|dic",
)
_NAME = rf"(?P<name>(?:{'|'.join(_MONTHS)})[^\W\d]{{0,6}})\.?"
_CLOCK = (
    r"(?P<before>[上下]午)? ?(?P<hour>9{1,9})[:时](?P<minute>99?)分?(?::?(?P<second>99?)秒?)?"
    r"(?:[.,:](?P<fraction>9+))? ?(?P<after>[ap]\.?m\.?)?"
    r" ?(?:z|utc|gmt)?(?:(?P<sign>[-+])(?P<zone_hour>99)(?::?(?P<zone_minute>99))?)?"
)
_DATES = (
    r"(?P<year>9999) ?[-/.年] ?(?P<month>99?) ?[-/.月] ?(?P<day>99?)[日号.]?",
    r"(?P<year>9999)[-/年](?P<month>99?)月?",
    r"(?P<month>99?)/(?P<year>9999)",
    r"(?P<year>9999)m(?P<month>99)",
    r"(?P<year>9999)[- ]?q(?P<quarter>9)",
    r"q(?P<quarter>9)[- ](?P<year>9999)",
    r"(?P<first>99?)(?P<mark>[-/.]) ?(?P<middle>99?)(?P=mark) ?(?P<last>9999|99)",
    rf"(?P<day>99?)(?:st|nd|rd|th|\.)?[-/ ]?{_NAME}[-/, ]*(?P<year>9999|99)",
    rf"{_NAME}[-/ ]+(?P<day>99?)(?:st|nd|rd|th)?[-/, ]+(?P<year>9999|99)",
    rf"(?P<year>9999)[-/ ]{_NAME}(?:[-/ ](?P<day>99?))?",
    rf"{_NAME}[-/ ]+(?P<year>9999)",
)
_COMPACT = (
    r"(?P<year>9999)(?P<month>99)(?P<day>99)t(?P<hour>99)(?P<minute>99)(?P<second>99)"
    r"(?:\.(?P<fraction>9+))?z?"
)
_TWO_FIELDS = r"(?P<minus>[-−])?(?P<left>9{1,7}) ?[:：] ?(?P<right>9{1,8}|9{1,3}(?:[, ]999){1,2})"
_ELAPSED = (
    rf"(?P<minus>[-−])?(?:(?P<days>9{{1,6}}) days?,? )?{_CLOCK}",
    # ISO 8601, as in an ods file
    r"(?P<minus>-)?p(?:(?P<days>9{1,6})d)?t(?P<hour>9{1,9})h(?P<minute>99?)m(?P<second>99?)"
    r"(?:\.(?P<fraction>9+))?s",
)
_MONTH_NUMBER = rf"{_NAME}[-/ '’]{{1,2}}(?P<number>99)"


@cache
def _compile_formats() -> list[re.Pattern[str]]:
    weekday = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? )?"
    date_patterns = [rf"{weekday}{date}(?:(?:t|_|,? *){_CLOCK})?" for date in _DATES]
    bodies = (_TWO_FIELDS, *date_patterns, *_ELAPSED, _COMPACT, _MONTH_NUMBER)
    return [re.compile(rf"\s*{body}\s*", re.IGNORECASE) for body in bodies]


def match_shape(shape: str) -> re.Match[str] | None:
    if len(shape) > 64 or not re.search(r"9 ?[-/.:：年时tThHqQM]|[qQ]9|[^\W\d]{3}.*99", shape):
        return None
    return next(filter(None, (pattern.fullmatch(shape) for pattern in _compile_formats())), None)


def compute_epoch_seconds(year: Integers, month: Integers, day: Integers) -> Array:
    """Return seconds since 1970; NaN for an invalid date."""
    start = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    date = start.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    is_valid = (month >= 1) & (month <= 12) & (year >= 1) & (date.astype("datetime64[M]") == start)
    return np.where(is_valid, date.astype(np.int64) * DAY, np.nan)


def expand_year(year: Integers) -> Integers:
    return np.where(year < 69, year + 2000, np.where(year < 100, year + 1900, year))


def parse_in_field_order(cells: Cells, order: str) -> Array:
    """Return seconds since 1970 for dates with ambiguous field order, parsed in `order`."""
    codes = cells.codes.astype(np.int64)
    fields = dict(zip(order, (codes // 10**6, codes // 10**4 % 100, codes % 10**4)))
    return compute_epoch_seconds(expand_year(fields["y"]), fields["m"], fields["d"]) + cells.values


def read_dates(match: re.Match[str], cells: Characters) -> Cells:
    """Parse `cells`, which all have the shape in `match`. An invalid date gives NaN."""
    groups = {name: text for name, text in match.groupdict().items() if text}

    def read_field(name: str, default: int = 0) -> Integers:
        value = np.full(len(cells), 0 if name in groups else default, np.int64)
        for position in range(*match.span(name))[:9] if name in groups else ():
            if match.string[position] == "9":
                value = value * 10 + cells[:, position] - ord("0")
        return value

    def create_cells(kind: int, values: Array, codes: Integers) -> Cells:
        return Cells(np.full(len(cells), kind, np.uint8), values, codes.astype(np.int32))

    sign = -1.0 if "minus" in groups else 1.0
    name = groups.get("name", "").lower()
    named_month = next((i for i, names in enumerate(_MONTHS, 1) if re.match(names, name)), 0)
    if "left" in groups:
        codes = 10 * read_field("right") + groups["right"].count("9")
        return create_cells(kinds.TWO_FIELDS, sign * read_field("left"), codes)
    if "number" in groups:
        codes = 100 * named_month + read_field("number")
        return create_cells(kinds.MONTH_NUMBER, np.zeros(len(cells)), codes)

    has_date = "year" in groups or "first" in groups
    hour, minute, second = read_field("hour"), read_field("minute"), read_field("second")
    if "fraction" in groups and "second" not in groups and not has_date:  # mm:ss.f, as in 01:23.4
        hour, minute, second = second, hour, minute
    elif meridiem := groups.get("before") or groups.get("after"):
        hour = hour % 12 + (12 if meridiem[0] in "pP下" else 0)
    zone = (read_field("zone_hour") * 60 + read_field("zone_minute")) * int(
        groups.get("sign", "") + "60"
    )
    seconds = ((hour * 60 + minute) * 60 + second - zone).astype(np.float64)
    seconds += read_field("fraction") / 10.0 ** len(groups.get("fraction", "")[:9])
    seconds[(second > 60) | (minute > 59) & ("second" in groups) | (hour > 24) & has_date] = np.nan

    kind = kinds.CLOCK
    codes = np.zeros(len(cells), np.int64)
    if "first" in groups:
        kind = kinds.DOTTED_DATE if groups["mark"] == "." else kinds.SLASHED_DATE
        codes = (read_field("first") * 100 + read_field("middle")) * 10**4 + read_field("last")
    elif has_date:
        month = (
            3 * read_field("quarter") - 2
            if "quarter" in groups
            else read_field("month", named_month)
        )
        kind = kinds.DATE
        seconds += compute_epoch_seconds(
            expand_year(read_field("year")), month, read_field("day", 1)
        )
    return create_cells(kind, sign * (seconds + DAY * read_field("days")), codes)


def format_ambiguous_cell(kind: int, value: float, code: int) -> str:
    """Format an ambiguous date or time whose fields are packed in `code`."""
    if kind == kinds.TWO_FIELDS:
        return f"{value:.0f}:{code // 10:0{code % 10}}"
    if kind == kinds.MONTH_NUMBER:
        return f"{_MONTHS[code // 100 - 1][:3].title()}-{code % 100:02}"
    return f"{code // 10**6:02}/{code // 10**4 % 100:02}/{code % 10**4:02}"
