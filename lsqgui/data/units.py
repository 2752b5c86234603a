"""Parsing and converting the units of measurement found in cells and headers."""

import re
from decimal import Decimal

import numpy as np

from lsqgui.common.problems import FitError
from lsqgui.data.table import Array, Codes

_PREFIXES = dict(zip("fpnuµμmckMG", (-15, -12, -9, -6, -6, -6, -3, -2, 3, 6, 9)))
_PREFIX = f"[{''.join(_PREFIXES)}]?"
_BASE = r"(?:[msgAVWJNKFHTLlCSM]|Hz|Pa|mol|eV|Ω|[oO]hms?|bar|rad|Torr)"
UNIT = (
    rf"(?:{_PREFIX}{_BASE}|min|h|hr|d|yr"
    r"|°[CF]?|℃|[dD]eg ?[CF]?|%|‰|pp[mb]|dB\w{0,2}|rpm|psi|atm|a\.?u\.?|AU|cps|ft"
    r"|in|lbs?|Å|[€$£¥]|1)"
    r"(?:\^?[-⁻]?[1-4¹²³])?"
)
# A cell such as "2.1 mA": the number, and the unit.
QUANTITY = rf"(.*\d)\s?((?!\d){UNIT}(?:[/·]{UNIT})*|[秒米克伏安度])\s*"


_SYNONYMS = {"％": "%", "US$": "$", "USD": "$", "EUR": "€", "GBP": "£"}
_SYNONYMS |= dict.fromkeys(("￥", "元", "CNY", "RMB"), "¥")
_SECONDS = {"s": Decimal(1), "min": Decimal(60), "h": Decimal(3600), "d": Decimal(86400)}
_FRACTIONS = {"%": -2, "‰": -3, "ppm": -6, "ppb": -9}


def _split_prefix(unit: str) -> tuple[int, str]:
    """Return the power of ten and the base unit of `unit`."""
    unit = _SYNONYMS.get(unit, unit)
    if unit in _FRACTIONS:
        return _FRACTIONS[unit], ""
    match = re.fullmatch(f"({_PREFIX})({_BASE}(?:/.+)?)", unit)
    return (_PREFIXES.get(match[1], 0), match[2]) if match else (0, unit)


def split_unit(label: str) -> tuple[str, str]:
    """Return the name and the unit of a `label` such as I (mA), I [mA] or I/mA."""
    match = re.fullmatch(rf"(.+?)\s*(?:[(\[（](.+)[)\]）]|/\s*({UNIT}))", label)
    return (match[1], match[2] or match[3]) if match else (label, "")


def get_conversion_factor(source: str, target: str) -> Decimal | None:
    """Return the factor from `source` to `target`; None if incompatible, 1 if either is empty."""
    if source in _SECONDS and target in _SECONDS:
        return _SECONDS[source] / _SECONDS[target]
    (source_power, source_base), (target_power, target_base) = map(_split_prefix, (source, target))
    if not (source and target):
        return Decimal(1)
    return Decimal(1).scaleb(source_power - target_power) if source_base == target_base else None


def convert_to_one_unit(name: str, values: Array, codes: Codes, texts: list[str]) -> str:
    """Convert `values` in place from the units `texts[codes]` to the smallest; return that unit."""
    is_valid = ~np.isnan(values)
    units = {code: texts[code] for code in np.unique(codes[is_valid]).tolist() if code}
    parts = {code: _split_prefix(unit) for code, unit in units.items()}
    powers = {code: power for code, (power, _) in parts.items()}
    has_unitless_numbers = (is_valid & (values != 0) & (codes == 0)).any()
    if len({base for _, base in parts.values()}) > 1 or (
        len(set(powers.values())) > 1 and has_unitless_numbers
    ):
        raise FitError("mixed_units", name=name, names=[*units.values()][:6])
    smallest = min(powers, key=powers.__getitem__, default=0)
    for code, power in powers.items():
        if shift := power - powers[smallest]:  # in decimal, so that 4.35 A is exactly 4350 mA
            rows = is_valid & (codes == code)
            values[rows] = [Decimal(repr(v)).scaleb(shift) for v in values[rows].tolist()]
    values[np.isinf(values)] = np.nan
    return texts[smallest]
