"""Parsing formatted numbers by shape: the cell text with every digit replaced by 9."""

import re
from typing import NamedTuple

import numpy as np
from fastnumbers import try_array

from lsqgui.data import kinds
from lsqgui.data.kinds import Characters
from lsqgui.data.table import Array

_SIGNS = r"[-+−–‒－＋]"
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥￥₹₩₽元]|USD|EUR|GBP|CNY|RMB|CHF|JPY)"
_SPACE = "[ \u00a0\u202f\u2009'’]"
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")
_POWER = (
    rf"(?P<base>99)(?:(?:\^|\*\*)[({{]?(?P<power>{_SIGNS}?9+)[)}}]?|(?P<raised>[⁺⁻]?[⁰¹²³⁴-⁹]+))"
)
_NUMBER = re.compile(
    rf"\s*'?(?P<bracket>\()?(?P<sign>{_SIGNS})?\s?(?P<prefix>{_CURRENCY})?\s?(?P<sign2>{_SIGNS})?"
    rf"(?:(?P<digits>[9.,．](?:[9.,．]|{_SPACE}(?=999))*)(?:[eEdD](?P<exponent>{_SIGNS}?9+))?)?"
    rf"(?:(?(digits)\s?[×xX*·⋅]\s?){_POWER})?(?P<sign3>[-−])?"
    rf"\s?(?P<suffix>[%％‰]|{_CURRENCY})?(?(bracket)\))\s*"
)


def _build_grouped_pattern(group: str, decimal: str) -> str:
    return rf"9{{1,3}}(?:{group}99)*(?:{group}999)+(?:{decimal}9+)?"  # 99 for Indian lakhs


_DIGITS = [
    (re.compile(pattern), kind, decimal)
    for pattern, kind, decimal in (
        (r"9{1,3}\.999", kinds.POINT_OR_GROUP, "."),
        (r"9{1,3},999", kinds.COMMA_OR_GROUP, ","),
        (rf"9+|9{{1,3}}(?:{_SPACE}999)+", kinds.PLAIN, ""),
        (
            rf"9+\.9*|\.9+|{_build_grouped_pattern(',', '[.]')}|"
            rf"{_build_grouped_pattern(_SPACE, '[.]')}",
            kinds.POINT,
            ".",
        ),
        (
            rf"9*,9+|{_build_grouped_pattern('[.]', ',')}|{_build_grouped_pattern(_SPACE, ',')}",
            kinds.COMMA,
            ",",
        ),
    )
]


class NumberShape(NamedTuple):
    kind: int
    unit: str  # the percent or currency sign, if any
    negative: bool
    pieces: list[int | str]  # the normalised text: character offsets in the cell, and literals
    base: int | None = None  # the offset of the 10 in 2×10³
    group_lead: int | None = None  # the offset of the first digit in 1 000


def match_shape(shape: str) -> NumberShape | None:
    match = _NUMBER.fullmatch(shape) if len(shape) < 400 else None
    if not match or not (match["digits"] or match["base"]):
        return None
    signs = [match[name] for name in ("sign", "sign2", "sign3") if match[name]]
    digits = (match["digits"] or "9").replace("．", ".")
    kind, decimal = next(((k, d) for rule, k, d in _DIGITS if rule.fullmatch(digits)), (0, ""))
    if not kind or len(signs) > 1 or (match["exponent"] and match["base"]):
        return None
    if kind >= kinds.POINT_OR_GROUP and (match["exponent"] or match["base"]):
        kind = kinds.POINT if decimal == "." else kinds.COMMA
    elif kind == kinds.COMMA_OR_GROUP and match["prefix"] not in (None, "€", "EUR", "R$"):
        kind, decimal = kinds.POINT, "."  # $1,234
    pieces: list[int | str] = (
        [
            position if character == "9" else "."
            for position, character in enumerate(digits, match.start("digits"))
            if character in ("9", decimal)
        ]
        if match["digits"]
        else ["1"]
    )
    for name in ("exponent", "power"):
        if exponent := match[name]:
            pieces += ["e", "+" if exponent[0] in "9+＋" else "-"]
            pieces += range(match.end(name) - exponent.count("9"), match.end(name))
    if match["raised"]:
        pieces += "e" + match["raised"].translate(_SUPERSCRIPTS)
    return NumberShape(
        kind,
        match["prefix"] or match["suffix"] or "",
        bool(match["bracket"]) or any(sign not in "+＋" for sign in signs),
        pieces,
        match.start("base") if match["base"] else None,
        match.start("digits") if re.search(_SPACE, digits) else None,
    )


def read_numbers(shape: NumberShape, cells: Characters) -> Array:
    """Rewrite each cell as a float literal and parse that, so the result is correctly rounded.

    A cell whose digits are invalid for `shape` gives NaN.
    """
    literals = np.empty((len(cells), len(shape.pieces) + 1), np.uint8)
    for position, piece in enumerate([*shape.pieces, " "]):
        literals[:, position] = ord(piece) if isinstance(piece, str) else cells[:, piece]
    values = try_array(literals.tobytes().decode().split())
    if shape.base is not None:
        values[(cells[:, shape.base : shape.base + 2] != [ord("1"), ord("0")]).any(axis=1)] = np.nan
    if shape.group_lead is not None:
        values[cells[:, shape.group_lead] == ord("0")] = np.nan
    return -values if shape.negative else values
