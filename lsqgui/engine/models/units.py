"""Detection of units and logarithmic scales in the name of an x column."""

import re
import unicodedata

from lsqgui.engine.expression.tree import Node, make_number, make_variable

ZERO_CELSIUS = make_number(273.15)
_UNIT = r"(?:[°º˚]|\bdeg(?:rees?)?[ ._]?|_deg_?)\s*{0}\b|[(\[/_]\s*o?{0}\s*[)\]]?$"
_CELSIUS = re.compile(_UNIT.format("c") + "|celsius|centigrade|摄氏", re.IGNORECASE)
_FAHRENHEIT = re.compile(_UNIT.format("f") + "|fahrenheit|华氏", re.IGNORECASE)
_KELVIN = re.compile(_UNIT.format("k") + "|kelvin|开尔文", re.IGNORECASE)
_LOGARITHM = re.compile(r"(?<![a-z])(?:log(?![gio])|l[gn](?![a-z]))|对数", re.IGNORECASE)


def express_in_kelvin(column_name: str) -> Node | None:
    """Return the expression for x in kelvin, or None if `column_name` has no temperature unit."""
    name = unicodedata.normalize("NFKC", column_name).strip()
    x = make_variable(0)
    if _CELSIUS.search(name):
        return x + ZERO_CELSIUS
    if _FAHRENHEIT.search(name):
        return (x + make_number(459.67)) / make_number(1.8)
    return x if _KELVIN.search(name) else None


def is_logarithm(column_name: str) -> bool:
    return bool(_LOGARITHM.search(column_name))
